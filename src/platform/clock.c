// The system's steady clock. It needs no part of SDL to be started.
#include "platform/clock.h"

#include <SDL3/SDL_timer.h>

uint64_t tr_clock_now(void) {
    return SDL_GetTicksNS();
}

void tr_clock_sleep(uint64_t nanoseconds) {
    SDL_DelayNS(nanoseconds);
}
