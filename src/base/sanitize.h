// Tells AddressSanitizer which parts of our own pools are off limits. In other builds these do nothing.
#ifndef TROUPE_BASE_SANITIZE_H
#define TROUPE_BASE_SANITIZE_H

#if defined(__SANITIZE_ADDRESS__)
#define TR_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TR_ASAN 1
#endif
#endif

#ifdef TR_ASAN
#include <sanitizer/asan_interface.h>
#define TR_POISON(start, size) __asan_poison_memory_region((start), (size))
#define TR_UNPOISON(start, size) __asan_unpoison_memory_region((start), (size))
#else
#define TR_ASAN 0
#define TR_POISON(start, size) ((void)(start), (void)(size))
#define TR_UNPOISON(start, size) ((void)(start), (void)(size))
#endif

#endif
