// An OpenAL Soft device with its context.
#ifndef TROUPE_AUDIO_SPEAKERS_H
#define TROUPE_AUDIO_SPEAKERS_H

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

#include <stdbool.h>

typedef struct tr_speakers {
    ALCdevice *device;
    ALCcontext *context;
} tr_speakers;

/// Opens the default device or a loopback one, with room for `sources`, and uses it. Failure prints nothing.
bool tr_speakers_open(tr_speakers *speakers, bool loopback, int sources);
void tr_speakers_close(tr_speakers *speakers);

/// Directs this thread's OpenAL calls to it, and gives whether it is still connected.
bool tr_speakers_use(const tr_speakers *speakers);

/// Directs them back to where the program, if it uses OpenAL itself, had them.
void tr_speakers_leave(void);

#endif
