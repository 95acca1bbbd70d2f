// The flag, behind calls since not every platform can share a thread's variable between libraries.
#include "base/simulating.h"

static _Thread_local bool flag;

bool tr_is_simulating(void) {
    return flag;
}

bool tr_set_simulating(bool simulating) {
    const bool was = flag;
    flag = simulating;
    return was;
}
