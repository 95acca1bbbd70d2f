// What TR_LEAF expands to, and what a running tree is made of. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_BEHAVIOR_H
#define TROUPE_DETAIL_BEHAVIOR_H

#include <troupe/declare.h>

TR_BEGIN_C_

enum { TR_LEAF_MAX_SIZE_ = 64 };

TR_BUILTIN_STRUCT(tr_branch_state_, (uint64_t, until) (uint32_t, passes) (bool, running));
TR_BUILTIN_STRUCT(tr_leaf_state_,
    (uint64_t, kind) (uint64_t, layout) (uint32_t, node) (uint64_t, memory[TR_LEAF_MAX_SIZE_ / 8])
);

typedef enum tr_leaf_hook_ { TR_LEAF_TEST_, TR_LEAF_BEGIN_, TR_LEAF_THINK_, TR_LEAF_END_ } tr_leaf_hook_;

typedef struct tr_leaf_definition_ {
    const char *name;
    bool tests, acts;
    tr_leaf_status (*call)(tr_leaf_hook_ hook, tr_world *w, tr_obj o, void *self, float dt);
} tr_leaf_definition_;

// Keeps the pointer, for as long as the code that declared the type is loaded.
TR_API void tr_define_leaf_(const tr_type *type, tr_leaf_definition_ *definition);

TR_END_C_

// clang-format off
#define TR_LEAF_(T, ...) \
    typedef struct { \
        const char *name; \
        bool (*test)(const tr_world *, tr_obj, const T *); \
        void (*on_begin)(tr_world *, tr_obj, T *); \
        tr_leaf_status (*on_think)(tr_world *, tr_obj, T *, float); \
        void (*on_end)(tr_world *, tr_obj, T *); \
    } tr_leaf_options_##T; \
    static tr_leaf_options_##T tr_leaf_options_of_##T(void) { \
        tr_leaf_options_##T options_ = TR_ZERO_; \
        TR_ASSIGN_(options_, __VA_ARGS__) \
        return options_; \
    } \
    static tr_leaf_status tr_leaf_call_##T(tr_leaf_hook_ hook_, tr_world *w_, tr_obj o_, void *self_, float dt_) { \
        const tr_leaf_options_##T t_ = tr_leaf_options_of_##T(); \
        if (t_.test && hook_ == TR_LEAF_TEST_ && !t_.test(w_, o_, (const T *)self_)) return TR_LEAF_FAILED; \
        if (t_.on_begin && hook_ == TR_LEAF_BEGIN_) t_.on_begin(w_, o_, (T *)self_); \
        if (t_.on_end && hook_ == TR_LEAF_END_) t_.on_end(w_, o_, (T *)self_); \
        return t_.on_think && hook_ == TR_LEAF_THINK_ ? t_.on_think(w_, o_, (T *)self_, dt_) : TR_LEAF_DONE; \
    } \
    static void tr_define_leaf_##T(void) { \
        static tr_leaf_definition_ kept_; \
        const tr_leaf_options_##T t_ = tr_leaf_options_of_##T(); \
        const tr_leaf_definition_ definition_ = { \
            t_.name, !!t_.test, t_.on_begin || t_.on_think || t_.on_end, tr_leaf_call_##T}; \
        kept_ = definition_; \
        tr_define_leaf_(TR_TYPE(T), &kept_); \
    } \
    TR_ENLIST_(tr_define_leaf_##T) \
    TR_SEMICOLON_
// clang-format on

#endif
