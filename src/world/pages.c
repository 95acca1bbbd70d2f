// Copying many whole pages. They lie apart, so the processor cannot guess the next, and each copy asks for it. That
// makes these loops quicker than a memcpy for each page.
#include "world/pages.h"

#include "base/vectors.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    SHARED_PAGES = 256, // fewer take less time than waking a thread
    PAGES_PER_JOB = 64,
    HEAD = 8 * TR_LINE, // of a page: enough for the processor to go on by itself
};

typedef void line_mover(unsigned char *to, const unsigned char *from);

TR_ALWAYS_INLINE void move_line(unsigned char *to, const unsigned char *from) {
    memcpy(to, from, TR_LINE);
}

// Writing past the caches saves reading what is about to be overwritten.
#ifdef __x86_64__
TR_ALWAYS_INLINE void stream_line(unsigned char *to, const unsigned char *from) {
    for (size_t at = 0; at < TR_LINE; at += sizeof(__m128i))
        _mm_stream_si128((void *)(to + at), _mm_load_si128((const void *)(from + at)));
}

static void finish_streaming(void) {
    _mm_sfence();
}
#else
#define stream_line move_line
static void finish_streaming(void) {}
#endif

#if TR_MAY_HAVE_AVX2
TR_AVX2 TR_ALWAYS_INLINE void stream_line_with_avx2(unsigned char *to, const unsigned char *from) {
    for (size_t at = 0; at < TR_LINE; at += sizeof(__m256i))
        _mm256_stream_si256((void *)(to + at), _mm256_load_si256((const void *)(from + at)));
}
#else
#define stream_line_with_avx2 stream_line
#endif

typedef struct task {
    const tr_page_copy *copies;
    size_t count;
    bool past_caches;
} task;

// From the last to the first, since a sweep of the world goes the other way, and leaves its end in the caches.
TR_ALWAYS_INLINE void copy_range(const task *all, size_t first, size_t end, line_mover *stream) {
    const bool past_caches = all->past_caches;
    for (size_t i = end; i-- > first;) {
        const tr_page_copy copy = all->copies[i], next = all->copies[i > first ? i - 1 : i];
        for (size_t at = 0; at < HEAD; at += TR_LINE) __builtin_prefetch(next.from + at);
        for (size_t at = 0; past_caches && at < TR_PAGE; at += TR_LINE) stream(copy.to + at, copy.from + at);
        for (size_t at = 0; !past_caches && at < TR_PAGE; at += TR_LINE) {
            __builtin_prefetch(next.to + at, 1);
            move_line(copy.to + at, copy.from + at);
        }
    }
    if (past_caches) finish_streaming();
}

TR_AVX2 static void copy_range_with_avx2(const task *all, size_t first, size_t end) {
    copy_range(all, first, end, stream_line_with_avx2);
}

static void copy_some(const task *all, size_t first, size_t end) {
    if (TR_HAS_AVX2)
        copy_range_with_avx2(all, first, end);
    else
        copy_range(all, first, end, stream_line);
}

static void run_job(void *context, size_t index, int worker) {
    (void)worker;
    const task *all = context;
    const size_t first = index * PAGES_PER_JOB;
    copy_some(all, first, all->count - first < PAGES_PER_JOB ? all->count : first + PAGES_PER_JOB);
}

void tr_pages_copy(const tr_page_copy *copies, size_t count, bool past_caches, tr_workers *workers) {
    task all = {copies, count, past_caches};
    if (count >= SHARED_PAGES && tr_workers_count(workers) > 1)
        tr_workers_run(workers, (count + PAGES_PER_JOB - 1) / PAGES_PER_JOB, run_job, &all);
    else if (count)
        copy_some(&all, 0, count);
}
