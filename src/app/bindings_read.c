// Reading bindings: a configuration's "input" and "local_players".
#include "app/bindings.h"

#include "app/settings.h"

// ---- Controls ----

static bool read_binding(tr_binding_list *list, tr_json value, float sign, tr_error *error) {
    const char *text;
    if (!tr_json_string(value, &text, error)) return false;
    tr_binding read;
    tr_error cause;
    if (!tr_binding_parse(text, &read, &cause)) return tr_json_fail(value, error, "%s", cause.message);
    tr_binding_add(list, (tr_binding){read.control, read.half != 0 ? read.half : 1, sign});
    if (read.half == 0) tr_binding_add(list, (tr_binding){read.control, -1, -sign});
    return true;
}

// One name, or a list of them.
static bool read_side(tr_binding_list *list, tr_json value, float sign, tr_error *error) {
    if (!tr_json_exists(value)) return true;
    if (tr_json_kind_of(value) != TR_JSON_ARRAY) return read_binding(list, value, sign, error);
    for (size_t i = 0; i < tr_json_count(value); i++) {
        if (!read_binding(list, tr_json_at(value, i), sign, error)) return false;
    }
    return true;
}

static bool read_sides(tr_binding_list *list, tr_json value, tr_error *error) {
    if (tr_json_kind_of(value) != TR_JSON_OBJECT) return read_side(list, value, 1, error);
    return read_side(list, tr_json_optional(value, "positive"), 1, error) &&
           read_side(list, tr_json_optional(value, "negative"), -1, error);
}

bool tr_binding_list_read(tr_binding_list *list, tr_json value, tr_error *error) {
    static const char *const sides[] = {"positive", "negative"};
    return (tr_json_kind_of(value) != TR_JSON_OBJECT || tr_json_only_keys(value, sides, TR_COUNT(sides), error)) &&
           read_sides(list, value, error);
}

// ---- Actions ----

static bool read_action(tr_bound_action *action, tr_json value, tr_error *error) {
    double dead_zone = -1;
    const bool ok = tr_json_kind_of(value) != TR_JSON_OBJECT ||
                    (TR_CONFIG_KEYS(value, error, "positive", "negative", "dead_zone", "radial") &&
                     tr_config_number(value, "dead_zone", 0, TR_MAX_DEAD_ZONE, &dead_zone, error) &&
                     tr_json_bool(tr_json_optional(value, "radial"), &action->radial, error));
    action->dead_zone = (float)dead_zone;
    return ok && read_sides(&action->bindings, value, error);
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

static bool read_actions(tr_bindings *bindings, tr_json table, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    if (!tr_json_expect(table, TR_JSON_OBJECT, error)) return false;
    if (tr_json_count(table) > TR_MAX_ACTIONS)
        return tr_json_fail(table, error, "a game can have at most %d actions", TR_MAX_ACTIONS);
    tr_array_resize(&bindings->actions, tr_json_count(table));
    for (size_t i = 0; i < bindings->actions.count; i++) {
        tr_bound_action *action = &bindings->actions.at[i];
        if (!tr_config_go_on(faults, read_action_name(tr_json_key(table, i), &action->name, error)) ||
            !tr_config_go_on(faults, read_action(action, tr_json_at(table, i), error)))
            return false;
    }
    return true;
}

// ---- Players ----

static tr_bindings pad_part_of(const tr_bindings *bindings) {
    tr_bindings part = tr_bindings_copy(bindings);
    for (size_t i = 0; i < part.actions.count; i++) {
        tr_binding_list *list = &part.actions.at[i].bindings;
        for (size_t j = list->count; j-- > 0;) {
            if (!tr_control_is_pad(list->at[j].control)) tr_array_remove(list, j);
        }
    }
    return part;
}

static bool read_own_controls(tr_bindings *bindings, tr_json key, tr_json value, tr_error *error) {
    tr_spelling spelling = {0};
    if (!tr_json_string(key, &spelling.word, error)) return false;
    tr_bound_action *action = tr_bindings_find(bindings, spelling.word);
    if (action) return tr_binding_list_read(&action->bindings, value, error);
    return tr_json_fail(key, error, "\"input\" has no action \"%s\"%s", spelling.word,
                        tr_bindings_hint(bindings, &spelling));
}

// A count, or a table of further controls for each.
static bool read_players(tr_bindings *players, int *count, tr_json value, tr_config_faults *faults) {
    tr_error *error = &faults->error;
    if (tr_json_kind_of(value) != TR_JSON_ARRAY) return tr_json_int(value, 1, TR_MAX_LOCAL_PLAYERS, count, error);
    if (tr_json_count(value) < 1 || tr_json_count(value) > TR_MAX_LOCAL_PLAYERS)
        return tr_json_fail(value, error, "\"local_players\" must list from 1 to %d players", TR_MAX_LOCAL_PLAYERS);
    *count = (int)tr_json_count(value);
    for (size_t player = 0; player < tr_json_count(value); player++) {
        const tr_json table = tr_json_at(value, player);
        if (!tr_json_expect(table, TR_JSON_OBJECT, error)) return false;
        for (size_t i = 0; i < tr_json_count(table); i++) {
            const bool ok = read_own_controls(&players[player], tr_json_key(table, i), tr_json_at(table, i), error);
            if (!tr_config_go_on(faults, ok)) return false;
        }
    }
    return true;
}

bool tr_bindings_read(tr_bindings players[TR_MAX_LOCAL_PLAYERS], int *count, tr_json root, tr_config_faults *faults) {
    if (!tr_config_go_on(faults, read_actions(players, tr_json_optional(root, "input"), faults))) return false;
    for (int player = 1; player < TR_MAX_LOCAL_PLAYERS; player++) players[player] = pad_part_of(players);
    return tr_config_go_on(faults, read_players(players, count, tr_json_optional(root, "local_players"), faults));
}
