// A thousand component types, Kind000 to Kind999, and a system for each of the first five hundred. It is a module that
// only the scale workloads load, so that the other workloads' worlds never hear of them.
#include "multitude.h"

#include <troupe/component.h>
#include <troupe/system.h>

// clang-format off
#define TEN(apply, p) \
    apply(p##0) apply(p##1) apply(p##2) apply(p##3) apply(p##4) \
    apply(p##5) apply(p##6) apply(p##7) apply(p##8) apply(p##9)
#define HUNDRED(apply, p) \
    TEN(apply, p##0) TEN(apply, p##1) TEN(apply, p##2) TEN(apply, p##3) TEN(apply, p##4) \
    TEN(apply, p##5) TEN(apply, p##6) TEN(apply, p##7) TEN(apply, p##8) TEN(apply, p##9)
// clang-format on

#ifdef __clang_analyzer__ // the linter learns as much from one of each
#define FIRST_HALF(apply) apply(000)
#define SECOND_HALF(apply) apply(500)
#else
#define FIRST_HALF(apply) HUNDRED(apply, 0) HUNDRED(apply, 1) HUNDRED(apply, 2) HUNDRED(apply, 3) HUNDRED(apply, 4)
#define SECOND_HALF(apply) HUNDRED(apply, 5) HUNDRED(apply, 6) HUNDRED(apply, 7) HUNDRED(apply, 8) HUNDRED(apply, 9)
#endif

#define DEFINE_TYPE(number) \
    TR_STRUCT(Kind##number, (float, value)); \
    TR_COMPONENT(Kind##number);
FIRST_HALF(DEFINE_TYPE)
SECOND_HALF(DEFINE_TYPE)

#define DEFINE_SYSTEM(number) \
    TR_CHUNK_SYSTEM(age##number, (write, Kind##number, kinds), .group = "multitude") { \
        multitude_age(&kinds->value, it.count, it.dt); \
    }
FIRST_HALF(DEFINE_SYSTEM)

TR_CHUNK_SYSTEM(age_alone, (write, Kind000, kinds), .group = "alone") {
    multitude_age(&kinds->value, it.count, it.dt);
}
