// What the module of many types and systems holds.
#ifndef TROUPE_BENCH_MULTITUDE_H
#define TROUPE_BENCH_MULTITUDE_H

#include <stddef.h>

/// The types are Kind000 and so on, of one float each. The group "multitude" has a system for each of the first
/// MULTITUDE_SYSTEMS, and the group "alone" has one for Kind000.
enum { MULTITUDE_TYPES = 1000, MULTITUDE_SYSTEMS = 500 };

/// The body of every one of those systems.
void multitude_age(float *values, size_t count, float dt);

#endif
