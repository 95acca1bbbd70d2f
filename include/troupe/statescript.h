// Statescript: abilities, and other rules that unfold over time, as files. See docs/statescript.md.
//
//     when pressed("dash") and not cooldown:
//         cooldown = 6
//         for 0.2: modify Runner.speed *= 4
//
// All that a running script knows is in components, so it is rewound, saved, predicted and replicated with them.
// These calls belong to the thread that has the world.
#ifndef TROUPE_STATESCRIPT_H
#define TROUPE_STATESCRIPT_H

#include <troupe/component.h>
#include <troupe/detail/statescript.h>

/// A script, by its path from the game's folder. Zero is none.
TR_ASSET(tr_statescript_file);

// ---- Variables ----

/// What a variable holds.
TR_ENUM(tr_variable_kind, TR_VARIABLE_NUMBER, TR_VARIABLE_TIMER, TR_VARIABLE_VECTOR, TR_VARIABLE_COLOR,
        TR_VARIABLE_ROTATION, TR_VARIABLE_OBJECT, TR_VARIABLE_TEXT, TR_VARIABLE_UNSET);

/// A script's variable. Its kind says which field has the value.
TR_BUILTIN_STRUCT(tr_variable,
    (tr_name,          name)
    (tr_variable_kind, kind)
    (tr_obj,           obj)
    (double,           number, .doc = "Also a truth, as 0 or 1, and the seconds that a timer has left")
    (tr_vec4,          vector, .doc = "Also a colour or a rotation")
    (tr_name,          text)
);

/// "Variables": those that an object's scripts share with each other, and with code.
TR_BUILTIN_STRUCT(tr_variables,
    (tr_list(tr_variable), shared,    .net = TR_NET_OWNER, .doc = "Only the object's player is sent these")
    (tr_list(tr_variable), published, .net = true, .doc = "Those that are declared public")
    // The engine's.
    (uint32_t,             started,   .net = TR_NET_OWNER, .unsaved = true, .doc = "How many scripts it has had")
);

// ---- Instances ----

/// The engine's: one active state of an instance.
TR_BUILTIN_STRUCT(tr_active_state,
    (uint32_t,             key,    .doc = "Which line it is, in a way that outlasts edits")
    (uint16_t,             node)
    (uint8_t,              phase)
    (uint8_t,              turn)
    (double,               time)
    (tr_obj,               held,   .doc = "The object that it modifies")
    (tr_name,              custom, .doc = "The type of a TR_NODE, whose fields are the memory")
    (tr_list(tr_variable), memory)
);

/// "Statescript": one running script. It runs in on_update, and removing it ends all its states. An object can have
/// several.
TR_BUILTIN_STRUCT(tr_statescript,
    (tr_statescript_file,  script,    .net = true)
    (tr_obj,               master,    .net = true, .doc = "The object whose script spawned or started it")
    (tr_list(tr_variable), variables, .net = TR_NET_OWNER, .doc = "One that is here at the start keeps its value")

    // The engine's. What is local belongs to the `server:` and `client:` blocks.
    (tr_list(tr_active_state), states,          .unsaved = true, .net = TR_NET_OWNER)
    (tr_list(tr_active_state), local_states,    .unsaved = true)
    (tr_list(tr_variable),     local_variables, .unsaved = true)
    (tr_list(uint16_t),        shown,           .unsaved = true, .net = true, .doc = "Its active client blocks")
    (tr_rng,                   rng,             .unsaved = true, .net = TR_NET_OWNER)
    (uint32_t,                 serial,          .unsaved = true, .net = true, .doc = "Among its object's instances")
    (uint32_t,                 edition,         .unsaved = true, .net = TR_NET_OWNER, .doc = "Of the script's text")
    (bool,                     halted,          .unsaved = true, .net = TR_NET_OWNER, .doc = "It looped endlessly")
    (bool,                     bound,           .unsaved = true, .doc = "It lasts as long as a `run`")
);

/// The event that `signal` sends, and `on "name":` hears.
TR_BUILTIN_STRUCT(tr_signal, (tr_name, name) (double, number) (tr_obj, sender));

/// One line of a script that is in force. The texts live as long as the process.
typedef struct tr_state_view {
    const char *text, *file;
    int line, depth;
    bool idle;      ///< It is watching for its moment, and its block is not running.
    double seconds; ///< That are left of it, or zero.
} tr_state_view;

TR_BEGIN_C_

/// Adds an instance of the script at `path`, which starts in the next update. NULL if `o` is dead. tr_detach stops it.
TR_API tr_statescript *tr_start_statescript(tr_world *w, tr_obj o, const char *path);

/// The object's shared variable of that name, or else that of one of its instances. All zero if there is none.
TR_API tr_variable tr_variable_get(const tr_world *w, tr_obj o, const char *name);

/// The same to write, until a script next runs. If there is none it adds a shared number. NULL if `o` is dead.
TR_API tr_variable *tr_variable_mut(tr_world *w, tr_obj o, const char *name);

/// Whether one of the object's scripts is in the `state` of that name. A puppet's are in none but a client block's.
TR_API bool tr_in_state(const tr_world *w, tr_obj o, const char *name);

/// Writes up to `capacity` of an instance's active states in the order of their lines, and gives how many it has.
TR_API size_t tr_statescript_states(const tr_world *w, const tr_statescript *instance, tr_state_view *states,
                                    size_t capacity);

TR_END_C_

// ---- A game's own nodes ----

/// Makes the TR_STRUCT T a word of the language, whose parameters are its fields. It stands in one source file.
///
///     TR_STRUCT(Heal, (tr_obj, target) (float, amount, .init = 10));
///     TR_NODE(Heal, .on_begin = heal);                                  // heal friend, amount: 25
///
///     .name    Its word, if not T's name in lower case with underscores.
///     .waits   The next line waits until it ends.
///
/// Its hooks:
///
///     void compute(const tr_world *w, tr_obj o, T *self)   Alone: sets `result`, for use in expressions.
///     void on_begin(tr_world *w, tr_obj o, T *self)        With this alone, it is an action.
///     bool on_tick(tr_world *w, tr_obj o, T *self)         In each later tick. False ends it.
///     void on_end(tr_world *w, tr_obj o, T *self)          Once, however it ends, rewinds aside.
///
/// `o` is the script's object. With either of the last two hooks it is a state, and `self` is kept between calls. A
/// copy of the object gets a state's `on_begin` too, with the values that `self` has reached. T has at most 512 bytes,
/// and no list, string, nested struct or array other than text.
#define TR_NODE(...) TR_NODE_(__VA_ARGS__, )

#endif
