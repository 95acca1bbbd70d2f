// Which settings there are: the engine's own, a volume for any bus, and those that a game lists.
#include "app/settings.h"

#include "base/text.h"

#include <float.h>

#define VOLUME "volume."

static const struct {
    const char *name;
    tr_setting_kind kind;
    double initial, min, max;
    const char *key; // of troupe.json, if its default has one outside "settings"
} built_in[] = {
    {VOLUME "master", TR_SETTING_NUMBER, 1, 0, 1, "volumes"},
    {VOLUME "music", TR_SETTING_NUMBER, 1, 0, 1, "volumes"},
    {VOLUME "effects", TR_SETTING_NUMBER, 1, 0, 1, "volumes"},
    {"fullscreen", TR_SETTING_BOOL, 0, 0, 1, "window"},
    {"vsync", TR_SETTING_BOOL, 1, 0, 1, "vsync"},
    {"language", TR_SETTING_TEXT, 0, 0, 0, NULL},
    {"dead_zone", TR_SETTING_NUMBER, 0.25, 0, TR_MAX_DEAD_ZONE, NULL},
    {"rumble", TR_SETTING_NUMBER, 1, 0, 1, NULL},
    {"mouse.sensitivity", TR_SETTING_NUMBER, 1, 0.01, 100, NULL},
    {"mouse.invert", TR_SETTING_BOOL, 0, 0, 1, NULL},
};

// ---- Values ----

double tr_setting_widen(float number) {
    char text[TR_NUMBER_SIZE];
    double typed = number;
    tr_parse_double(text, tr_print_float(text, number), &typed);
    return typed;
}

bool tr_setting_values_same(tr_setting_value a, tr_setting_value b) {
    return a.number == b.number && tr_text_same(a.text ? a.text : "", b.text ? b.text : "");
}

void tr_setting_value_put(tr_setting_value *to, tr_setting_value from) {
    from.text = tr_text_copy(from.text);
    tr_free(to->text);
    *to = from;
}

bool tr_setting_read(tr_setting *setting, tr_json object, tr_error *error) {
    if (setting->kind == TR_SETTING_NUMBER)
        return tr_config_number(object, setting->name, setting->min, setting->max, &setting->value.number, error);
    const tr_json value = tr_json_get(object, setting->name);
    bool flag = false;
    const char *text = NULL;
    if (!(setting->kind == TR_SETTING_BOOL ? tr_json_bool(value, &flag, error) : tr_json_string(value, &text, error)))
        return false;
    if (text && strlen(text) > TR_SETTING_MAX_SIZE)
        return tr_json_fail(value, error, "a setting's text can have at most %d bytes", TR_SETTING_MAX_SIZE);
    tr_free(setting->value.text);
    setting->value = (tr_setting_value){flag, tr_text_copy(text)};
    return true;
}

// ---- Lists ----

static tr_setting *add(tr_setting_list *list, const char *name, tr_setting_kind kind, double initial, double min,
                       double max) {
    const tr_setting_value value = {.number = initial};
    tr_array_push(&list->all, (tr_setting){tr_name_text(tr_intern(name)), kind, min, max, value, value, false});
    return &list->all.at[list->all.count - 1];
}

tr_setting_list tr_setting_list_make(void) {
    tr_setting_list list = {0};
    for (size_t i = 0; i < TR_COUNT(built_in); i++)
        add(&list, built_in[i].name, built_in[i].kind, built_in[i].initial, built_in[i].min, built_in[i].max);
    return list;
}

tr_setting_list tr_setting_list_copy(const tr_setting_list *list) {
    tr_setting_list copy = {0};
    for (size_t i = 0; i < list->all.count; i++) {
        tr_setting setting = list->all.at[i];
        setting.value.text = tr_text_copy(setting.value.text);
        setting.initial.text = tr_text_copy(setting.initial.text);
        tr_array_push(&copy.all, setting);
    }
    return copy;
}

void tr_setting_list_free(tr_setting_list *list) {
    for (size_t i = 0; i < list->all.count; i++) {
        tr_free(list->all.at[i].value.text);
        tr_free(list->all.at[i].initial.text);
    }
    tr_array_free(&list->all);
}

const char *tr_setting_bus(const char *name) {
    return name && tr_text_starts_with(name, VOLUME) && name[strlen(VOLUME)] ? name + strlen(VOLUME) : NULL;
}

tr_setting *tr_setting_find(const tr_setting_list *list, const char *name) {
    for (size_t i = 0; name && i < list->all.count; i++) {
        if (tr_text_same(list->all.at[i].name, name)) return &list->all.at[i];
    }
    return NULL;
}

static bool has_room(const tr_setting_list *list) {
    return list->all.count < TR_COUNT(built_in) + TR_MAX_SETTINGS;
}

tr_setting *tr_setting_find_or_add(tr_setting_list *list, const char *name) {
    tr_setting *found = tr_setting_find(list, name);
    return found || !tr_setting_bus(name) || !has_room(list) ? found : add(list, name, TR_SETTING_NUMBER, 1, 0, 1);
}

const char *tr_setting_hint(const tr_setting_list *list, tr_spelling *spelling) {
    for (size_t i = 0; i < list->all.count; i++) tr_spelling_consider(spelling, list->all.at[i].name);
    return tr_spelling_hint(spelling);
}

// ---- A game's ----

static bool check_name(tr_json key, const char *name, tr_error *error) {
    for (size_t i = 0; i < TR_COUNT(built_in); i++) {
        if (built_in[i].key && tr_text_same(built_in[i].name, name))
            return tr_json_fail(key, error, "the default of \"%s\" belongs in the key \"%s\", outside \"settings\"",
                                name, built_in[i].key);
    }
    const bool reserved = !*name || tr_text_same(name, "troupe") || tr_text_starts_with(name, "input.") ||
                          tr_text_starts_with(name, "input@");
    return !reserved || tr_json_fail(key, error, "a setting cannot be called \"%s\"", name);
}

static tr_setting_kind kind_of(tr_json value) {
    switch (tr_json_kind_of(value)) {
    case TR_JSON_NUMBER: return TR_SETTING_NUMBER;
    case TR_JSON_BOOL: return TR_SETTING_BOOL;
    case TR_JSON_STRING: return TR_SETTING_TEXT;
    default: return TR_SETTING_NONE;
    }
}

static bool read_default(tr_setting_list *list, tr_json table, size_t index, tr_error *error) {
    const tr_json key = tr_json_key(table, index), value = tr_json_at(table, index);
    const char *name;
    if (!tr_json_string(key, &name, error) || !check_name(key, name, error)) return false;
    if (kind_of(value) == TR_SETTING_NONE)
        return tr_json_fail(value, error, "the setting \"%s\" must be a number, true, false or a string", name);
    tr_setting *setting = tr_setting_find_or_add(list, name);
    if (!setting) setting = add(list, name, kind_of(value), 0, -DBL_MAX, DBL_MAX);
    if (!tr_setting_read(setting, table, error)) return false;
    tr_setting_value_put(&setting->initial, setting->value);
    return true;
}

bool tr_setting_list_read(tr_setting_list *list, tr_json table, tr_config_faults *faults) {
    if (!tr_json_expect(table, TR_JSON_OBJECT, &faults->error)) return false;
    if (tr_json_count(table) > TR_MAX_SETTINGS)
        return tr_json_fail(table, &faults->error, "a game can have at most %d settings", TR_MAX_SETTINGS);
    for (size_t i = 0; i < tr_json_count(table); i++) {
        if (!tr_config_go_on(faults, read_default(list, table, i, &faults->error))) return false;
    }
    return true;
}
