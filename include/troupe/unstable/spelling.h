// The suggestions that troupe's own errors make, for tools to make too. Any thread may call it.
#ifndef TROUPE_UNSTABLE_SPELLING_H
#define TROUPE_UNSTABLE_SPELLING_H

#include <troupe/detail/compiler.h>

TR_BEGIN_C_

/// Which of `count` words `typed` was most likely meant to be, or NULL if none is near.
TR_API const char *tr_nearest_word(const char *typed, const char *const *words, size_t count);

TR_END_C_

#endif
