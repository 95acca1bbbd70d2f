// Reading the "input" table, and working out actions from controls.
#include "app/bindings.h"

#include "base/hash.h"

#include <math.h>

#define DEFAULT_DEAD_ZONE 0.25

// A control's name; an axis may be followed by + or -.
static bool read_binding(tr_bound_action *action, tr_json value, float sign, tr_error *error) {
    const char *text;
    if (!tr_json_string(value, &text, error)) return false;
    size_t length = strlen(text);
    float half = length < 2 ? 0 : (float)((text[length - 1] == '+') - (text[length - 1] == '-'));
    char *name = tr_text_copy_bytes(text, half != 0 ? length - 1 : length);

    tr_spelling spelling = {.word = name};
    tr_binding binding = {.half = half, .sign = sign};
    bool ok = tr_control_find(&spelling, &binding.control) ||
              tr_json_fail(value, error, "there is no key, button or axis \"%s\"%s", name, tr_spelling_hint(&spelling));
    if (ok && half != 0 && !tr_control_is_axis(binding.control))
        ok = tr_json_fail(value, error,
                          "only an axis takes + or -; to make \"%s\" count down, list it under \"negative\"", name);
    if (ok) tr_array_push(&action->bindings, binding);
    tr_free(name);
    return ok;
}

// One name, or a list of them.
static bool read_side(tr_bound_action *action, tr_json value, float sign, tr_error *error) {
    if (!tr_json_exists(value)) return true;
    if (tr_json_kind_of(value) != TR_JSON_ARRAY) return read_binding(action, value, sign, error);
    for (size_t i = 0; i < tr_json_count(value); i++) {
        if (!read_binding(action, tr_json_at(value, i), sign, error)) return false;
    }
    return true;
}

static bool read_action(tr_bound_action *action, tr_json value, tr_error *error) {
    double dead_zone = DEFAULT_DEAD_ZONE;
    bool ok;
    if (tr_json_kind_of(value) == TR_JSON_OBJECT) {
        ok = TR_SETTINGS_KEYS(value, error, "positive", "negative", "dead_zone") &&
             read_side(action, tr_json_optional(value, "positive"), 1, error) &&
             read_side(action, tr_json_optional(value, "negative"), -1, error) &&
             tr_settings_number(value, "dead_zone", 0, 0.99, &dead_zone, error);
    } else {
        ok = read_side(action, value, 1, error);
    }
    action->dead_zone = (float)dead_zone;
    return ok;
}

// A script must be able to spell the name.
static bool read_action_name(tr_json key, tr_name *name, tr_error *error) {
    const char *text;
    if (!tr_json_string(key, &text, error)) return false;
    if (!*text || *text == '@' || strpbrk(text, " \t\r\n#"))
        return tr_json_fail(key, error, "an action's name is one word, with no # and no @ in front, unlike \"%s\"",
                            text);
    return tr_try_intern(text, name, error);
}

bool tr_bindings_read(tr_bindings *bindings, tr_json table, tr_settings_faults *faults) {
    tr_error *error = &faults->error;
    if (!tr_json_expect(table, TR_JSON_OBJECT, error)) return false;
    if (tr_json_count(table) > TR_MAX_ACTIONS)
        return tr_json_fail(table, error, "a game can have at most %d actions", TR_MAX_ACTIONS);
    tr_array_resize(&bindings->actions, tr_json_count(table));
    for (size_t i = 0; i < bindings->actions.count; i++) {
        tr_bound_action *action = &bindings->actions.at[i];
        if (!tr_settings_go_on(faults, read_action_name(tr_json_key(table, i), &action->name, error)) ||
            !tr_settings_go_on(faults, read_action(action, tr_json_at(table, i), error)))
            return false;
    }
    return true;
}

void tr_bindings_free(tr_bindings *bindings) {
    for (size_t i = 0; i < bindings->actions.count; i++) tr_array_free(&bindings->actions.at[i].bindings);
    tr_array_free(&bindings->actions);
}

bool tr_bindings_have(const tr_bindings *bindings, const char *action) {
    tr_name name = tr_name_hash(action);
    for (size_t i = 0; i < bindings->actions.count; i++) {
        if (tr_name_same(bindings->actions.at[i].name, name)) return true;
    }
    return false;
}

const char *tr_bindings_hint(const tr_bindings *bindings, tr_spelling *spelling) {
    for (size_t i = 0; i < bindings->actions.count; i++)
        tr_spelling_consider(spelling, tr_name_text(bindings->actions.at[i].name));
    return tr_spelling_hint(spelling);
}

bool tr_bound_to(const tr_bound_action *action, tr_control control) {
    for (size_t i = 0; i < action->bindings.count; i++) {
        if (action->bindings.at[i].control == control) return true;
    }
    return false;
}

// The rest of the travel is stretched, so that the value rises from zero at the zone's edge.
static float past_dead_zone(float value, float dead_zone) {
    return copysignf(fmaxf(fabsf(value) - dead_zone, 0) / (1 - dead_zone), value);
}

float tr_bound_value(const tr_bound_action *action, const float controls[TR_CONTROL_COUNT]) {
    float up = 0, down = 0;
    for (size_t i = 0; i < action->bindings.count; i++) {
        const tr_binding *binding = &action->bindings.at[i];
        float value = past_dead_zone(controls[binding->control], action->dead_zone);
        if (binding->half != 0) value = fmaxf(value * binding->half, 0);
        value *= binding->sign;
        if (value > up) up = value;
        if (-value > down) down = -value;
    }
    return up - down;
}
