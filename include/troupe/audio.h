// Making worlds heard. An app does this by itself, and a game needs only the volumes, through tr_app_audio. The rest is
// for a loop of your own, and for tests. A tr_audio is used by one thread at a time, and changes no world.
#ifndef TROUPE_AUDIO_H
#define TROUPE_AUDIO_H

#include <troupe/sound.h>

TR_BEGIN_C_

/// A mixer, with its voices and buses.
typedef struct tr_audio tr_audio;

/// Where the mix goes.
typedef enum tr_audio_output {
    /// The system's, opened when there is first something to play. If there is none, that is logged once.
    TR_AUDIO_DEVICE,
    TR_AUDIO_LOOPBACK, ///< Mixes only when tr_audio_render asks.
    TR_AUDIO_NONE,     ///< Keeps the volumes, and does nothing else.
} tr_audio_output;

/// The most sounds that are heard at once, and the frames a second that tr_audio_render mixes.
enum { TR_AUDIO_MAX_VOICES = 256, TR_AUDIO_LOOPBACK_RATE = 48000 };

/// Zero means the default.
typedef struct tr_audio_options {
    tr_audio_output output;
    int voices; ///< How many sounds are heard at once, up to TR_AUDIO_MAX_VOICES: 32.
} tr_audio_options;

/// Never fails. `options` may be NULL. The caller destroys it, before the asset caches of the worlds that it has heard.
TR_API tr_audio *tr_audio_create(const tr_audio_options *options);

/// NULL does nothing.
TR_API void tr_audio_destroy(tr_audio *audio);

// ---- Volumes ----

/// A bus's volume, from 0 to 1, and 1 until it is set. "master" scales all the others: "music", "effects", and any
/// that a sound names.
TR_API void tr_audio_set_volume(tr_audio *audio, const char *bus, float volume);
TR_API float tr_audio_volume(const tr_audio *audio, const char *bus);

// ---- In your own loop ----

/// Takes a cue of `w` from tr_cues_take, and ignores it unless it is a tr_sound_cue. It is heard from the next update.
TR_API void tr_audio_cue(tr_audio *audio, const tr_world *w, const tr_cue *cue);

/// The moment that is to be heard.
typedef struct tr_audio_frame {
    const tr_world *const *worlds; ///< The stack of scenes: the running one, then those that it covers.
    size_t world_count;
    float dt;          ///< Seconds of real time since the last update.
    float speed;       ///< The time scale. Zero means 1.
    bool paused;       ///< Holds the sources, and the one-shot sounds that had begun.
    bool music_paused; ///< Holds the music.
    int width, height; ///< Of the window, which decides what a camera has in the middle. Zero means 16 by 9.
} tr_audio_frame;

/// Brings what is heard into line with the worlds. Call it once a frame, between ticks.
TR_API void tr_audio_update(tr_audio *audio, const tr_audio_frame *frame);

/// For TR_AUDIO_LOOPBACK: mixes the next `frames`, and writes a left and a right sample for each.
TR_API void tr_audio_render(tr_audio *audio, float *samples, size_t frames);

/// How many sounds had a voice after the last update, not counting those that were fading out.
TR_API int tr_audio_voices(const tr_audio *audio);

TR_END_C_

#endif
