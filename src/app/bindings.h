// Bindings: which controls drive which actions.
#ifndef TROUPE_APP_BINDINGS_H
#define TROUPE_APP_BINDINGS_H

#include "app/settings.h"
#include "base/array.h"
#include "base/text.h"
#include "platform/controls.h"

#include <troupe/json.h>
#include <troupe/name.h>

enum { TR_MAX_ACTIONS = 1024 };

typedef struct tr_binding {
    tr_control control;
    float half; ///< 1 or -1 to take only that side of an axis, as a positive value; 0 to take all of it.
    float sign; ///< Which way it drives the action.
} tr_binding;

typedef struct tr_bound_action {
    tr_name name;
    float dead_zone;
    TR_ARRAY(tr_binding) bindings;
} tr_bound_action;

/// All zero is empty.
typedef struct tr_bindings {
    TR_ARRAY(tr_bound_action) actions;
} tr_bindings;

/// Reads a configuration's "input" table, which may be optional and missing. Free `bindings` after a failure too.
bool tr_bindings_read(tr_bindings *bindings, tr_json table, tr_settings_faults *faults);

void tr_bindings_free(tr_bindings *bindings);

/// Whether `action` is listed, with controls or without.
bool tr_bindings_have(const tr_bindings *bindings, const char *action);

/// What tr_spelling_hint gives once `spelling` has considered every action.
const char *tr_bindings_hint(const tr_bindings *bindings, tr_spelling *spelling);

/// Whether `control` is among an action's.
bool tr_bound_to(const tr_bound_action *action, tr_control control);

/// An action's value, given each control's: the strongest push one way less the strongest the other way.
float tr_bound_value(const tr_bound_action *action, const float controls[TR_CONTROL_COUNT]);

#endif
