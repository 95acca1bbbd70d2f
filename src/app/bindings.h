// Bindings: which controls drive which actions.
#ifndef TROUPE_APP_BINDINGS_H
#define TROUPE_APP_BINDINGS_H

#include "app/config_read.h"
#include "base/array.h"
#include "platform/controls.h"

#include <troupe/controls.h>

enum { TR_MAX_ACTIONS = 1024 };

/// A stick's whole axis is two of these, one for each direction of the action.
typedef struct tr_binding {
    tr_control control;
    float half; ///< 1 or -1: which side of the control counts. Only a stick has both.
    float sign; ///< Which way it drives the action.
} tr_binding;

typedef TR_ARRAY(tr_binding) tr_binding_list;

typedef struct tr_bound_action {
    tr_name name;
    float dead_zone; ///< Negative for the player's setting.
    bool radial;
    tr_binding_list bindings;

    // In play.
    float value;  ///< What the devices last made it.
    bool unsaved; ///< Its bindings have changed since the settings were written.
} tr_bound_action;

/// One player's. Every player has the same actions in the same order. All zero is empty.
typedef struct tr_bindings {
    TR_ARRAY(tr_bound_action) actions;
} tr_bindings;

/// The caller frees the copy.
tr_bindings tr_bindings_copy(const tr_bindings *bindings);
void tr_bindings_free(tr_bindings *bindings);

/// The action of that name, or NULL.
tr_bound_action *tr_bindings_find(const tr_bindings *bindings, const char *action);

/// Whether `action` is listed, with controls or without, or is one of the engine's own.
bool tr_bindings_have(const tr_bindings *bindings, const char *action);

/// What tr_spelling_hint gives once `spelling` has considered every action.
const char *tr_bindings_hint(const tr_bindings *bindings, tr_spelling *spelling);

static inline bool tr_binding_same_control(tr_binding a, tr_binding b) {
    return a.control == b.control && a.half == b.half;
}

/// Appends a binding, unless it is there.
void tr_binding_add(tr_binding_list *list, tr_binding binding);

/// Whether both have the same bindings, in any order.
bool tr_binding_lists_same(const tr_binding_list *a, const tr_binding_list *b);

/// As in files: "pad.left_x-". It lasts as long as the process.
const char *tr_binding_name(tr_binding binding);

/// Reads such a name. `half` is zero for a stick's axis with neither + nor -. The error has no place.
bool tr_binding_parse(const char *text, tr_binding *binding, tr_error *error);

/// An action's value, given each control's: the strongest push one way less the strongest the other way.
float tr_bound_value(const tr_bound_action *action, const float controls[TR_CONTROL_COUNT], float dead_zone);

// ---- bindings_read.c ----

/// Reads a configuration's "input" and "local_players", which may be missing. Free each of `local_players` after a
/// failure too.
bool tr_bindings_read(tr_bindings players[TR_MAX_LOCAL_PLAYERS], int *count, tr_json root, tr_config_faults *faults);

/// Adds an action's controls: a name, a list, or an object with "positive" and "negative".
bool tr_binding_list_read(tr_binding_list *list, tr_json value, tr_error *error);

#endif
