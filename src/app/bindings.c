// Tables of bindings, and working out actions from controls.
#include "app/bindings.h"

#include "base/hash.h"

#include <math.h>

// ---- Tables ----

tr_bindings tr_bindings_copy(const tr_bindings *bindings) {
    tr_bindings copy = {0};
    for (size_t i = 0; i < bindings->actions.count; i++) {
        const tr_binding_list *from = &bindings->actions.at[i].bindings;
        tr_bound_action action = bindings->actions.at[i];
        action.bindings = (tr_binding_list){0};
        for (size_t j = 0; j < from->count; j++) tr_array_push(&action.bindings, from->at[j]);
        tr_array_push(&copy.actions, action);
    }
    return copy;
}

void tr_bindings_free(tr_bindings *bindings) {
    for (size_t i = 0; i < bindings->actions.count; i++) tr_array_free(&bindings->actions.at[i].bindings);
    tr_array_free(&bindings->actions);
}

tr_bound_action *tr_bindings_find(const tr_bindings *bindings, const char *action) {
    const tr_name name = tr_name_hash(action);
    for (size_t i = 0; i < bindings->actions.count; i++) {
        if (tr_name_same(bindings->actions.at[i].name, name)) return &bindings->actions.at[i];
    }
    return NULL;
}

bool tr_bindings_have(const tr_bindings *bindings, const char *action) {
    return tr_bindings_find(bindings, action) ||
           (action && (tr_text_same(action, TR_CONNECTED) || tr_text_same(action, TR_HAS_PAD)));
}

const char *tr_bindings_hint(const tr_bindings *bindings, tr_spelling *spelling) {
    for (size_t i = 0; i < bindings->actions.count; i++)
        tr_spelling_consider(spelling, tr_name_text(bindings->actions.at[i].name));
    return tr_spelling_hint(spelling);
}

// ---- One action's ----

static bool is_among(const tr_binding_list *list, tr_binding binding) {
    for (size_t i = 0; i < list->count; i++) {
        if (tr_binding_same_control(list->at[i], binding) && list->at[i].sign == binding.sign) return true;
    }
    return false;
}

void tr_binding_add(tr_binding_list *list, tr_binding binding) {
    if (!is_among(list, binding)) tr_array_push(list, binding);
}

bool tr_binding_lists_same(const tr_binding_list *a, const tr_binding_list *b) {
    for (size_t i = 0; i < a->count; i++) {
        if (!is_among(b, a->at[i])) return false;
    }
    return a->count == b->count;
}

const char *tr_binding_name(tr_binding binding) {
    if (!tr_control_is_stick(binding.control)) return tr_control_name(binding.control);
    char name[32];
    tr_text_print_into(name, sizeof name, "%s%c", tr_control_name(binding.control), binding.half > 0 ? '+' : '-');
    return tr_name_text(tr_intern(name));
}

// For the names that other engines have.
static const char *control_hint(tr_spelling *spelling) {
    const char *name = spelling->word;
    if (strchr(name, '+')) return "; a binding is one control, never a chord";
    const char *nearest = tr_spelling_hint(spelling);
    if (*nearest) return nearest;
    if (strstr(name, "mouse") || strstr(name, "click")) return "; the mouse's are such as \"mouse.left\"";
    return "; controls are such as \"space\", \"left_shift\", \"mouse.left\" and \"pad.south\"";
}

bool tr_binding_parse(const char *text, tr_binding *binding, tr_error *error) {
    const size_t length = strlen(text);
    const int half = length < 2 ? 0 : (text[length - 1] == '+') - (text[length - 1] == '-');
    char *name = tr_text_copy_bytes(text, half ? length - 1 : length);
    tr_spelling spelling = {.word = name};
    tr_control control = 0;
    bool ok = tr_control_find(&spelling, &control);
    if (!ok)
        tr_error_set(error, NULL, 0, 0, "there is no key, button or axis \"%s\"%s", name, control_hint(&spelling));
    else if (half && !tr_control_is_stick(control))
        ok = tr_error_set(error, NULL, 0, 0,
                          "only a stick takes + or -; to make \"%s\" count down, list it under \"negative\"", name);
    tr_free(name);
    *binding = (tr_binding){control, tr_control_is_stick(control) ? (float)half : 1, 1};
    return ok;
}

// ---- Values ----

// The rest of the travel is stretched, so that the value rises from zero at the zone's edge. A round zone keeps the
// stick's direction, and a corner gives no more than a side.
static float past_dead_zone(float along, float across, float dead_zone) {
    const float distance = sqrtf(along * along + across * across);
    return distance > dead_zone ? along / distance * (fminf(distance, 1) - dead_zone) / (1 - dead_zone) : 0;
}

float tr_bound_value(const tr_bound_action *action, const float controls[TR_CONTROL_COUNT], float dead_zone) {
    if (action->dead_zone >= 0) dead_zone = action->dead_zone;
    float up = 0, down = 0;
    for (size_t i = 0; i < action->bindings.count; i++) {
        const tr_binding *binding = &action->bindings.at[i];
        const bool is_round = action->radial && tr_control_is_stick(binding->control);
        const float across = is_round ? controls[tr_control_across(binding->control)] : 0;
        float *strongest = binding->sign > 0 ? &up : &down;
        *strongest = fmaxf(*strongest, past_dead_zone(controls[binding->control], across, dead_zone) * binding->half);
    }
    return up - down;
}
