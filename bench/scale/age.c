// The one part of the module that is worth optimising.
#include "multitude.h"

void multitude_age(float *values, size_t count, float dt) {
    for (size_t i = 0; i < count; i++) values[i] += dt;
}
