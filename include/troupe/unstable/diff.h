// Comparing worlds, saved games and recordings field by field, as `troupe diff` does. A call that takes a world belongs
// to the thread that has it.
#ifndef TROUPE_UNSTABLE_DIFF_H
#define TROUPE_UNSTABLE_DIFF_H

#include <troupe/declare.h>
#include <troupe/error.h>

TR_BEGIN_C_

/// The part of the state in which a difference lies.
typedef enum tr_difference_kind {
    TR_DIFFERENCE_COMPONENT, ///< A field of a component.
    TR_DIFFERENCE_OBJECT,    ///< Whether an object exists, or its name, tag, flag, links or list of components.
    TR_DIFFERENCE_SINGLETON,
    TR_DIFFERENCE_QUEUE,
    TR_DIFFERENCE_INPUT,
    TR_DIFFERENCE_MODULE,
    TR_DIFFERENCE_WORLD, ///< The tick, the random numbers, the next handles, or the order of rows.
} tr_difference_kind;

/// One value that is not the same on both sides. A text that does not apply is "".
typedef struct tr_difference {
    tr_difference_kind kind;
    tr_obj obj;
    const char *object; ///< Its name, after those of its nearest ancestors: "Level/Gate". One with none is "#12".
    const char *type;   ///< The component, singleton, queue, command or module.
    const char *field;  ///< Such as "route[1].position.x".
    const char *a, *b;  ///< Both values, exactly: they are never the same text.
    const char *text;   ///< All of that on one line.
} tr_difference;

/// Where two recordings part, by what they hold. Nothing is simulated, so each speaks for the build that made it.
typedef struct tr_diff_steps {
    uint64_t a_count, b_count; ///< Those that both have are compared.

    bool parted;          ///< Their states differ from one of the steps `first` to `last`.
    uint64_t first, last; ///< The same, where each step has a hash.

    /// The first difference in what drove them: input, or a tick, rewind or load. NULL for none up to `last`.
    const tr_difference *input;
    uint64_t input_step;

    bool has_key;      ///< Both have a key frame that differs, from `last` on. The differences are those of the first.
    uint64_t key_step; ///< Its step.
} tr_diff_steps;

/// The result of a comparison, which owns all that it points to.
typedef struct tr_diff {
    bool same;
    const tr_difference *at;    ///< The objects by index, then singletons and queues, and then the world's own state.
    size_t count, total;        ///< Of those listed, and of all.
    const tr_diff_steps *steps; ///< For recordings; otherwise NULL.
    bool extras_differ; ///< Of saved games: in the bytes that an app keeps beside the world, such as further scenes.
} tr_diff;

/// Compares all that tr_hash covers, and lists up to `limit` differences. Objects are paired by handle. It is a sync
/// point in both worlds. Gives NULL and an error only if a world is too large to save.
TR_API tr_diff *tr_diff_worlds(tr_world *a, tr_world *b, size_t limit, tr_error *error);

/// The same for two saved games or two recordings. It needs none of the game's code: types and fields are paired by
/// name. Gives NULL and an error for a bad file. Any thread may call it.
TR_API tr_diff *tr_diff_files(const char *a, const char *b, size_t limit, tr_error *error);

/// NULL does nothing.
TR_API void tr_diff_free(tr_diff *diff);

TR_END_C_

#endif
