// Behaviour trees: files that say what a character does first, and what when that fails. See docs/ai.md.
//
//     selector
//         while has_target
//             chase
//         sequence
//             find_anywhere radius=8
//             go_to_point
//
// All that a running tree knows is in its component, so it is rewound and saved with that.
#ifndef TROUPE_BEHAVIOR_H
#define TROUPE_BEHAVIOR_H

#include <troupe/component.h>

/// What an action's `on_think` gives.
typedef enum tr_leaf_status { TR_LEAF_FAILED, TR_LEAF_DONE, TR_LEAF_RUNNING } tr_leaf_status;

#include <troupe/detail/behavior.h>

/// A tree, by its path from the game's folder. Zero is none.
TR_ASSET(tr_behavior_file);

/// "Behavior": runs a tree for its object, from the top again whenever that has ended. Removing it, or giving it
/// another tree, ends what is running.
TR_BUILTIN_STRUCT(tr_behavior,
    (tr_behavior_file, tree)
    (float,            interval, .init = 0.1f, .min = 0, .max = 1e3, .doc = "Seconds between thoughts")
    (tr_name,          doing,    .unsaved = true, .doc = "The line of the first leaf that is running")
    (uint64_t,         due,      .unsaved = true, .doc = "The tick of its next thought. Zero has it think at once")

    // The engine's.
    (uint64_t,                   edition,  .unsaved = true, .doc = "Of the tree that the rest is for")
    (uint64_t,                   thought,  .unsaved = true, .doc = "The tick of the last")
    (tr_list(tr_branch_state_),  branches, .unsaved = true)
    (tr_list(tr_leaf_state_),    leaves,   .unsaved = true, .doc = "Those that are running")
    (bool,                       thinking, .unsaved = true)
);

/// Makes the TR_STRUCT T a leaf, whose parameters are its fields. It stands in one source file.
///
///     TR_STRUCT(IsHurt, (float, below, .init = 0.5f));
///     TR_LEAF(IsHurt, .test = is_hurt);                       // while is_hurt below=0.3
///
///     .name    Its word, if not T's name in lower case with underscores.
///
/// A condition has the first of these hooks, and an action some of the others:
///
///     bool test(const tr_world *w, tr_obj o, const T *self)
///     void on_begin(tr_world *w, tr_obj o, T *self)                    With no on_think, it is then done.
///     tr_leaf_status on_think(tr_world *w, tr_obj o, T *self, float dt)   At once, and in each thought while it runs.
///     void on_end(tr_world *w, tr_obj o, T *self)                      Once, however it ends, rewinds aside.
///
/// `o` is the tree's object, and `dt` the seconds since the leaf's last thought: zero at first. `self` starts as the
/// file has it, and is kept while the leaf runs. T has at most 64 bytes, and no list, string or asset.
#define TR_LEAF(...) TR_LEAF_(__VA_ARGS__, )

#endif
