// Opening an OpenAL device, without the pages that ALSA prints on a machine that has none.
#include "audio/speakers.h"

#include "base/thread.h"

#include <troupe/audio.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef void alsa_handler(const char *file, int line, const char *function, int error, const char *format, ...);

static void ignore(const char *file, int line, const char *function, int error, const char *format, ...) {
    (void)file, (void)line, (void)function, (void)error, (void)format;
}

// OpenAL loads ALSA at run time, and finds this copy, which stays loaded.
static void quiet_alsa(void) {
    if (getenv("ALSOFT_LOGLEVEL")) return; // whoever sets that wants to see what goes wrong
    void *library = dlopen("libasound.so.2", RTLD_NOW);
    void *symbol = library ? dlsym(library, "snd_lib_error_set_handler") : NULL;
    if (!symbol) return;
    int (*set_handler)(alsa_handler *handler);
    memcpy((void *)&set_handler, (const void *)&symbol, sizeof symbol);
    set_handler(ignore);
}

static ALCdevice *open_default(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, quiet_alsa);
    return alcOpenDevice(NULL);
}

bool tr_speakers_open(tr_speakers *speakers, bool loopback, int sources) {
    // A loopback device mixes the same whatever the user's settings prefer, and adds no delay for a limiter.
    const ALCint fixed[][2] = {
        {ALC_MONO_SOURCES, sources},
        {ALC_FREQUENCY, TR_AUDIO_LOOPBACK_RATE},
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_OUTPUT_MODE_SOFT, ALC_STEREO_BASIC_SOFT},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0, 0},
    };
    const ALCint preferred[][2] = {{ALC_MONO_SOURCES, sources}, {ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE}, {0, 0}};
    *speakers = (tr_speakers){.device = loopback ? alcLoopbackOpenDeviceSOFT(NULL) : open_default()};
    if (!speakers->device) return false;
    speakers->context = alcCreateContext(speakers->device, loopback ? *fixed : *preferred);
    if (speakers->context && tr_speakers_use(speakers) && alIsExtensionPresent("AL_SOFT_callback_buffer")) return true;
    tr_speakers_close(speakers);
    return false;
}

void tr_speakers_close(tr_speakers *speakers) {
    tr_speakers_leave();
    if (speakers->context) alcDestroyContext(speakers->context);
    alcCloseDevice(speakers->device);
}

// What the program had set for this thread, while ours stands in for it.
static _Thread_local struct {
    bool is_displaced;
    ALCcontext *context;
} theirs;

bool tr_speakers_use(const tr_speakers *speakers) {
    ALCint connected = ALC_TRUE;
    if (!theirs.is_displaced) theirs.context = alcGetThreadContext();
    theirs.is_displaced = true;
    alcSetThreadContext(speakers->context);
    alcGetIntegerv(speakers->device, ALC_CONNECTED, 1, &connected);
    return connected;
}

void tr_speakers_leave(void) {
    if (theirs.is_displaced) alcSetThreadContext(theirs.context);
    theirs.is_displaced = false;
}
