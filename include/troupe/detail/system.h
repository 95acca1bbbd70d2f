// What TR_SYSTEM expands to. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_SYSTEM_H
#define TROUPE_DETAIL_SYSTEM_H

#include <troupe/detail/component.h>
#include <troupe/random.h>
#include <troupe/row.h>

TR_BEGIN_C_

typedef struct tr_outbox tr_commands;

typedef enum tr_access_ {
    TR_ACCESS_READ_,
    TR_ACCESS_WRITE_,
    TR_ACCESS_CHANGED_,
    TR_ACCESS_READ_OPTIONAL_,
    TR_ACCESS_WRITE_OPTIONAL_,
    TR_ACCESS_READ_SINGLE_,
    TR_ACCESS_WRITE_SINGLE_,
    TR_ACCESS_READ_ANY_,
    TR_ACCESS_WRITE_ANY_,
    TR_ACCESS_PUSH_,
    TR_ACCESS_DRAIN_,
    TR_ACCESS_PEEK_,
    TR_ACCESS_COMMAND_,
    TR_ACCESS_INPUT_,
    TR_ACCESS_RANDOM_,
    TR_ACCESS_WORLD_
} tr_access_;

// Neighbouring rows for a system to run on, with a pointer for each of its terms.
typedef struct tr_batch_ {
    tr_chunk rows;
    void *const *pointers;
    uint64_t seed, seed_step; // rows that have no objects of their own differ by the step
} tr_batch_;

typedef struct tr_system_options_ {
    int phase;
    const char *after, *before, *group;
    tr_types without;
} tr_system_options_;

typedef struct tr_system tr_system_;
typedef void tr_run_(const tr_batch_ *batch);

TR_API tr_system_ *tr_define_system_(const char *name, tr_run_ *run, tr_run_ *run_avx2, bool chunks);
TR_API void tr_define_term_(tr_system_ *system, tr_access_ access, const tr_type *type);
TR_API void tr_define_option_(tr_system_ *system, const tr_system_options_ *option);
TR_API void tr_push_(struct tr_outbox *outbox, const tr_type *type, const void *item);

static inline tr_rng *tr_seed_row_(tr_rng *rng, const tr_batch_ *batch, size_t row) {
    const tr_obj o = batch->rows.objs[row];
    *rng = tr_rng_seeded(batch->seed + batch->seed_step * row + ((uint64_t)o.generation << 32 | o.index));
    return rng;
}

TR_END_C_

// clang-format off

// One line for each kind of term: its access; the type described; what the body gets; how that is made from the
// batch's pointer; and how it is stepped to a row.
#define TR_TERM_read(m, T, n)           m(n, READ_,           TR_TYPE(T), const T *__restrict, TR_CAST_, TR_AT_ROW_)
#define TR_TERM_write(m, T, n)          m(n, WRITE_,          TR_TYPE(T), T *__restrict,       TR_CAST_, TR_AT_ROW_)
#define TR_TERM_changed(m, T, n)        m(n, CHANGED_,        TR_TYPE(T), const T *__restrict, TR_CAST_, TR_AT_ROW_)
#define TR_TERM_read_optional(m, T, n)  m(n, READ_OPTIONAL_,  TR_TYPE(T), const T *__restrict, TR_CAST_, TR_IF_ANY_)
#define TR_TERM_write_optional(m, T, n) m(n, WRITE_OPTIONAL_, TR_TYPE(T), T *__restrict,       TR_CAST_, TR_IF_ANY_)
#define TR_TERM_read_single(m, T, n)    m(n, READ_SINGLE_,    TR_TYPE(T), const T *__restrict, TR_CAST_, TR_AS_IS_)
#define TR_TERM_write_single(m, T, n)   m(n, WRITE_SINGLE_,   TR_TYPE(T), T *__restrict,       TR_CAST_, TR_AS_IS_)
#define TR_TERM_read_any(m, T, n)       m(n, READ_ANY_,       TR_TYPE(T), tr_reader_##T,       TR_REACH_, TR_AS_IS_)
#define TR_TERM_write_any(m, T, n)      m(n, WRITE_ANY_,      TR_TYPE(T), tr_writer_##T,       TR_REACH_, TR_AS_IS_)
#define TR_TERM_push(m, T, n)           m(n, PUSH_,           TR_TYPE(T), tr_queue_##T,        TR_QUEUE_, TR_AS_IS_)
#define TR_TERM_drain(m, T, n)          m(n, DRAIN_,          TR_TYPE(T), const T *__restrict, TR_CAST_, TR_AT_ROW_)
#define TR_TERM_peek(m, T, n)           m(n, PEEK_,           TR_TYPE(T), const T *__restrict, TR_CAST_, TR_AT_ROW_)
#define TR_TERM_command(m, T, n)        m(n, COMMAND_,        NULL,       tr_commands *,       TR_CAST_, TR_AS_IS_)
#define TR_TERM_input(m, T, n)          m(n, INPUT_,          NULL,       const tr_input *,    TR_CAST_, TR_AS_IS_)
#define TR_TERM_random(m, T, n)         m(n, RANDOM_,         NULL,       tr_rng *,            TR_CAST_, TR_SEEDED_)
#define TR_TERM_world(m, T, n)          m(n, WORLD_,          NULL,       tr_world *,          TR_CAST_, TR_AS_IS_)

#define TR_CAST_(n, pointer) (__typeof__(1 ? n : NULL))(pointer)
#define TR_REACH_(n, pointer) {(tr_world *)(pointer)}
#define TR_QUEUE_(n, pointer) {(struct tr_outbox *)(pointer)}

#define TR_AT_ROW_(n) n + row_
#define TR_IF_ANY_(n) n ? n + row_ : NULL
#define TR_AS_IS_(n) n
#define TR_SEEDED_(n) tr_seed_row_(&rng_, &batch_, row_)

#define TR_PARAMETER_(n, access, type, Type, make, step) , TR_UNUSED_ Type n
#define TR_ARGUMENT_(n, access, type, Type, make, step) , step(n)
#define TR_NAME_(n, access, type, Type, make, step) , n
#define TR_BIND_(n, access, type, Type, make, step) Type n = make(n, *next_++);
#define TR_DEFINE_(n, access, type, Type, make, step) tr_define_term_(system_, TR_ACCESS_##access, type);

#define TR_PARAMETER_A_(how, T, n) TR_TERM_##how(TR_PARAMETER_, T, n) TR_PARAMETER_B_
#define TR_PARAMETER_B_(how, T, n) TR_TERM_##how(TR_PARAMETER_, T, n) TR_PARAMETER_A_
#define TR_PARAMETER_A_END
#define TR_PARAMETER_B_END
#define TR_ARGUMENT_A_(how, T, n) TR_TERM_##how(TR_ARGUMENT_, T, n) TR_ARGUMENT_B_
#define TR_ARGUMENT_B_(how, T, n) TR_TERM_##how(TR_ARGUMENT_, T, n) TR_ARGUMENT_A_
#define TR_ARGUMENT_A_END
#define TR_ARGUMENT_B_END
#define TR_NAME_A_(how, T, n) TR_TERM_##how(TR_NAME_, T, n) TR_NAME_B_
#define TR_NAME_B_(how, T, n) TR_TERM_##how(TR_NAME_, T, n) TR_NAME_A_
#define TR_NAME_A_END
#define TR_NAME_B_END
#define TR_BIND_A_(how, T, n) TR_TERM_##how(TR_BIND_, T, n) TR_BIND_B_
#define TR_BIND_B_(how, T, n) TR_TERM_##how(TR_BIND_, T, n) TR_BIND_A_
#define TR_BIND_A_END
#define TR_BIND_B_END
#define TR_DEFINE_A_(how, T, n) TR_TERM_##how(TR_DEFINE_, T, n) TR_DEFINE_B_
#define TR_DEFINE_B_(how, T, n) TR_TERM_##how(TR_DEFINE_, T, n) TR_DEFINE_A_
#define TR_DEFINE_A_END
#define TR_DEFINE_B_END

// Options are handed over one at a time, so that a second .after adds to the first.
#define TR_SYSTEM_OPTION_0(x, a)
#define TR_SYSTEM_OPTION_1(x, a) { tr_system_options_ x = TR_ZERO_; x a; tr_define_option_(system_, &x); }
#define TR_SYSTEM_OPTION_2(x, a) TR_STATIC_ASSERT_(0, "no commas between terms: write (read, A, a) (write, B, b)");

// An optimised x86-64 build compiles each loop twice, and the engine runs the second copy where the processor has AVX2.
// That allows no fused arithmetic, so both give the same bits. MinGW's gcc misaligns the stack for such code.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX2__) && !defined(_WIN32) && !defined(TR_NO_AVX2)
#define TR_LOOPS_(loop, id, terms) \
    TR_RUN_(, loop, id, id, terms) TR_RUN_(__attribute__((target("avx2"))), loop, id, id##_avx2_, terms)
#define TR_RUN_AVX2_(id) tr_run_##id##_avx2_
#else
#define TR_LOOPS_(loop, id, terms) TR_RUN_(, loop, id, id, terms)
#define TR_RUN_AVX2_(id) NULL
#endif

// The loop is never inlined, because gcc then forgets `restrict` and does not vectorise it.
#define TR_RUN_(target, loop, id, copy, terms) \
    target __attribute__((noinline)) static void tr_loop_##copy(const tr_batch_ *given_ TR_WALK_(TR_PARAMETER_A_ terms)) { \
        loop(id, terms) \
    } \
    static void tr_run_##copy(const tr_batch_ *batch_) { \
        TR_UNUSED_ void *const *next_ = batch_->pointers; \
        TR_WALK_(TR_BIND_A_ terms) \
        tr_loop_##copy(batch_ TR_WALK_(TR_NAME_A_ terms)); \
    }

#define TR_BY_ROW_(id, terms) \
    const tr_batch_ batch_ = *given_; \
    for (size_t row_ = 0; row_ < batch_.rows.count; row_++) { \
        const tr_row it_ = {batch_.rows.objs[row_], batch_.rows.dt, batch_.rows.tick, batch_.rows.world_}; \
        TR_UNUSED_ tr_rng rng_; \
        tr_body_##id(it_ TR_WALK_(TR_ARGUMENT_A_ terms)); \
    }

#define TR_BY_CHUNK_(id, terms) tr_body_##id(given_->rows TR_WALK_(TR_NAME_A_ terms));

#define TR_BODY_(id, It, terms) \
    __attribute__((always_inline)) static inline void tr_body_##id(TR_UNUSED_ const It it TR_WALK_(TR_PARAMETER_A_ terms))

// The external function makes two systems of one name in one program a link error.
#define TR_DEFINE_SYSTEM_(id, It, loop, chunks, terms, ...) \
    TR_BODY_(id, It, terms); \
    TR_LOOPS_(loop, id, terms) \
    TR_EXTERN_ void tr_system_named_##id(void); \
    void tr_system_named_##id(void) {} \
    static void tr_define_system_##id(void) { \
        TR_UNUSED_ tr_system_ *system_ = tr_define_system_(#id, tr_run_##id, TR_RUN_AVX2_(id), chunks); \
        TR_WALK_(TR_DEFINE_A_ terms) \
        TR_NAMED_(TR_SYSTEM_OPTION_, option_, __VA_ARGS__) \
    } \
    TR_ENLIST_(tr_define_system_##id) \
    TR_BODY_(id, It, terms)

#define TR_SYSTEM_(id, terms, ...) TR_DEFINE_SYSTEM_(id, tr_row, TR_BY_ROW_, false, terms, __VA_ARGS__)
#define TR_CHUNK_SYSTEM_(id, terms, ...) TR_DEFINE_SYSTEM_(id, tr_chunk, TR_BY_CHUNK_, true, terms, __VA_ARGS__)

#define TR_PUSH_(term, T, ...) (TR_CALL_(tr_push_, struct tr_outbox *, (term).may_push_##T, TR_TYPE, T, __VA_ARGS__))

// clang-format on

#endif
