// A library built from an older header, whose Health has the same size but another field.
#include <troupe/core.h>

TR_STRUCT(Health, (float, hp));
