// Voices on an OpenAL device. It knows nothing of worlds: it is told how loud each voice is, and from where.
#ifndef TROUPE_AUDIO_MIXER_H
#define TROUPE_AUDIO_MIXER_H

#include "assets/sound_data.h"
#include "sound/timeline.h"

#define TR_MIXER_MAX_GAIN 16.0f

typedef struct tr_mixer tr_mixer;
typedef struct tr_voice tr_voice;

/// How a voice sounds.
typedef struct tr_tone {
    float gain, pitch;
    bool placed;
    tr_vec3 direction; ///< From the listener, who looks along -z. Zero is inside the head.
    tr_sound_loop loop;
} tr_tone;

/// The default device, or the loopback one, with room for `voices`. NULL if it cannot be opened. It prints nothing.
tr_mixer *tr_mixer_open(bool loopback, int voices);

/// Ends every voice at once. NULL does nothing.
void tr_mixer_close(tr_mixer *mixer);

/// Comes before each round of calls on voices, which take effect together at tr_mixer_end. Gives false if the device
/// is gone, and then only closing is left.
bool tr_mixer_begin(tr_mixer *mixer);
void tr_mixer_end(void);

void tr_mixer_render(tr_mixer *mixer, float *samples, size_t frames);

/// Plays `data` from `time` on, and fades in over `fade` seconds. NULL if every voice is in use.
tr_voice *tr_voice_start(tr_mixer *mixer, const tr_sound_data *data, double time, float fade, const tr_tone *tone);

void tr_voice_set(tr_voice *voice, const tr_tone *tone);

/// Fades in or out, at a rate that goes all the way in `seconds`. A voice that has faded out ends.
void tr_voice_fade(tr_voice *voice, bool in, float seconds);

/// How many seconds into its sound it is.
double tr_voice_time(tr_voice *voice);

/// Whether it has faded out, or reached the end of its sound.
bool tr_voice_ended(tr_voice *voice);

/// Hands it back. It plays on until it ends.
void tr_voice_release(tr_voice *voice);

#endif
