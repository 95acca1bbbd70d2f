// A world and a loopback device, run in step. Its folder has these sounds:
//
//     a.wav, b.wav  a second at 600 Hz, and at 1500 Hz
//     scale.wav     a quarter of a second each at 400, 800, 1200 and 1600 Hz
//     left.wav      as a.wav, in stereo with nothing on the right
#ifndef TROUPE_TESTS_AUDIO_BOOTH_H
#define TROUPE_TESTS_AUDIO_BOOTH_H

#include "support/log.h"
#include "support/sounds.h"

#include <troupe/troupe.h>

typedef struct booth_state {
    tr_assets *assets;
    tr_world *world;
    tr_audio *audio;
    tr_audio_frame frame;
} booth_state;
extern booth_state booth;

/// The level of a mono test_tone in the middle, at full volume.
#define MIDDLE 0.8426

#define ORIGIN tr_v3(0, 0, 0)

/// Starts afresh, and gives the world.
tr_world *booth_open(tr_audio_options options);

/// A cmocka setup, with the loopback device, and a teardown.
int booth_start(void **state);
int booth_stop(void **state);
#define BOOTH_TEST(function) cmocka_unit_test_setup_teardown(function, booth_start, booth_stop)

/// Passes on the cues, and updates the audio.
void booth_update(void);

/// Runs frames of 1/60 s, each with a tick, and gives what they sounded like; and the same with no ticks.
test_heard run(int frames);
test_heard stand(int frames);

/// Runs long enough for a change to be heard in full, and then gives what three frames sound like.
test_heard settled(void);

/// Spawns an object with a looping AudioSource: hum("a.wav", tr_v3(1, 0, 0), .volume = 0.5f).
#define hum(...) HUM_(__VA_ARGS__, )
#define HUM_(path, at, ...) \
    booth_spawn(at, tr_value(tr_audio_source, .sound = tr_sound_at(path), .loop = true, __VA_ARGS__))
tr_obj booth_spawn(tr_vec3 position, tr_audio_source source);

#endif
