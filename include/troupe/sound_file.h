// Sound files: WAV, Ogg, MP3 and FLAC, told apart by content. Nothing here needs a device, and any thread may call it.
#ifndef TROUPE_SOUND_FILE_H
#define TROUPE_SOUND_FILE_H

#include <troupe/assets.h>

TR_BEGIN_C_

/// A sound file, by its path from the game's folder. Zero is none.
TR_ASSET(tr_sound);

/// The sound at a path such as "sounds/jump.wav". It reads no file.
TR_API tr_sound tr_sound_at(const char *path);

/// The limits of a sound file.
enum {
    TR_SOUND_MAX_CHANNELS = 8,  ///< More than two are heard as stereo.
    TR_SOUND_MAX_RATE = 384000, ///< Frames a second.
    TR_SOUND_MAX_SECONDS = 2 * 3600,
    TR_SOUND_MAX_SIZE = 1 << 29, ///< Of the file, in bytes.
};

/// The plain facts of a sound.
typedef struct tr_sound_info {
    int rate, channels;
    int64_t frames; ///< Each has a sample for every channel. Never zero.
    double seconds;
} tr_sound_info;

/// Loads a sound into the cache, which owns the result. NULL for no sound, for no cache, and for a file that cannot be
/// loaded, which is logged once.
TR_API const tr_sound_info *tr_assets_sound(tr_assets *assets, tr_sound sound);

TR_END_C_

#endif
