// Comparing two worlds: the order of the walk, and all that belongs to no object.
#include "saved/diff.h"

#include "sim/kept_input.h"

#include <inttypes.h>

// ---- Singletons, queues and commands ----

// One side's values of one type.
typedef struct run {
    const tr_file_type *type;
    size_t first, count;
} run;

static run run_of(const tr_saved *saved, const tr_saved_values *values) {
    return (run){&saved->types.at[values->type], values->first, values->count};
}

static run run_named(const tr_saved *saved, bool queue, const tr_type *type) {
    const tr_saved_values *all = queue ? saved->queues.at : saved->singletons.at;
    for (size_t i = 0; i < (queue ? saved->queues.count : saved->singletons.count); i++)
        if (tr_same_type_name(&saved->types.at[all[i].type].type, type)) return run_of(saved, &all[i]);
    return (run){0};
}

static tr_compared value_in(run some, size_t index) {
    if (index >= some.count) return (tr_compared){0};
    return (tr_compared){&some.type->type, tr_file_value(some.type, some.first + index)};
}

static void print_whole(tr_text *out, tr_compared singleton) {
    tr_json_writer json = {0};
    tr_json_begin_array(&json, TR_JSON_INLINE);
    const size_t start = json.text.count;
    if (singleton.type) tr_saved_write_value(&json, singleton.type, singleton.data);
    tr_text_add(out, singleton.type ? json.text.at + start : "its defaults");
    tr_json_writer_free(&json);
}

// One that has its defaults is not saved, and only the game's code knows those.
static void diff_singleton(tr_comparison *c, const tr_type *type, run a, run b) {
    const tr_type *known = tr_type_find(type->name);
    const tr_compared defaults = {known, known ? known->defaults : NULL};
    tr_comparison_turn_to(c, TR_DIFFERENCE_SINGLETON, TR_NO_OBJ, type->name);
    const size_t before = c->result.total;
    if (known || (a.count && b.count))
        tr_diff_values(c, NULL, a.count ? value_in(a, 0) : defaults, b.count ? value_in(b, 0) : defaults);
    if (a.count == b.count || c->result.total > before) return;
    tr_each_side(side) print_whole(&c->values[side], value_in(side ? b : a, 0));
    tr_difference_add(c, "");
}

static void diff_queue(tr_comparison *c, const tr_type *type, run a, run b) {
    tr_comparison_turn_to(c, TR_DIFFERENCE_QUEUE, TR_NO_OBJ, type->name);
    tr_diff_numbers(c, "count", a.count, b.count);
    for (size_t i = 0; i < a.count && i < b.count; i++)
        tr_diff_values(c, &(tr_trail){.index = i}, value_in(a, i), value_in(b, i));
}

static void diff_by_type(tr_comparison *c, bool queue) {
    tr_each_side(side) {
        const tr_saved *saved = c->saved[side];
        for (size_t i = 0; i < (queue ? saved->queues.count : saved->singletons.count); i++) {
            const tr_type *type = &saved->types.at[(queue ? saved->queues.at : saved->singletons.at)[i].type].type;
            const run a = run_named(c->saved[0], queue, type), b = run_named(c->saved[1], queue, type);
            if (side == 0 || !a.type) (queue ? diff_queue : diff_singleton)(c, type, a, b);
        }
    }
}

static void diff_commands(tr_comparison *c) {
    const tr_saved *a = c->saved[0], *b = c->saved[1];
    for (size_t i = 0; i < a->commands.count || i < b->commands.count; i++) {
        const tr_trail trail = {&(tr_trail){.name = "commands"}, NULL, i};
        tr_compared values[TR_SIDES] = {{0}};
        tr_each_side(side) {
            const tr_saved *saved = c->saved[side];
            if (i < saved->commands.count) values[side] = value_in(run_of(saved, &saved->commands.at[i]), 0);
        }
        const bool alike = values[0].type && values[1].type && tr_same_type_name(values[0].type, values[1].type) &&
                           a->commands.at[i].player == b->commands.at[i].player;
        tr_comparison_turn_to(c, TR_DIFFERENCE_INPUT, TR_NO_OBJ, alike ? values[0].type->name : "");
        if (alike) {
            tr_diff_values(c, &trail, values[0], values[1]);
            continue;
        }
        tr_each_side(side) {
            tr_diff_print_value(c, side, values[side]);
            if (values[side].type)
                tr_text_printf(&c->values[side], " from player %" PRIu32, c->saved[side]->commands.at[i].player);
        }
        tr_trail_text field;
        tr_difference_add(c, tr_trail_print(&trail, &field));
    }
}

// ---- Actions ----

static void diff_action(tr_comparison *c, tr_action which, tr_action a, tr_action b) {
    static const char *const unnamed[TR_FIRST_NAMED_ACTION] = {"\"\"", "pointer.x", "pointer.y", "view_angles.x",
                                                               "view_angles.y"};
    if (a.value == b.value && a.pressed == b.pressed && a.released == b.released) return;
    tr_text *text = &c->values[0];
    tr_text_printf(text, "player %d ", which.player);
    if (which.name < TR_FIRST_NAMED_ACTION)
        tr_text_add(text, unnamed[which.name]);
    else
        tr_diff_print_name(c, 0, (tr_name){which.name});
    char *field = tr_text_take(text);
    tr_each_side(side) {
        const tr_action action = side ? b : a;
        tr_diff_print_value(c, side, (tr_compared){TR_TYPE(float), &action.value});
        tr_text_printf(&c->values[side], "%s%s", action.pressed ? ", pressed" : "",
                       action.released ? ", released" : "");
    }
    tr_difference_add(c, field);
    tr_free(field);
}

void tr_diff_actions(tr_comparison *c, const tr_action *a, size_t a_count, const tr_action *b, size_t b_count) {
    static const tr_action at_rest;
    tr_comparison_turn_to(c, TR_DIFFERENCE_INPUT, TR_NO_OBJ, "");
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const bool in_a = i < a_count && (j == b_count || !tr_action_comes_before(b[j], a[i]));
        const bool in_b = j < b_count && (i == a_count || !tr_action_comes_before(a[i], b[j]));
        diff_action(c, in_a ? a[i] : b[j], in_a ? a[i] : at_rest, in_b ? b[j] : at_rest);
        i += in_a;
        j += in_b;
    }
}

// ---- The rest ----

static tr_indices raised_in(const tr_saved *saved, uint64_t key, const tr_type *type) {
    for (const tr_saved_watch *watch = saved->watches.at; watch < saved->watches.at + saved->watches.count; watch++)
        if (watch->key == key && tr_same_type_name(&saved->types.at[watch->type].type, type)) return watch->raised;
    return (tr_indices){0};
}

// The objects that a system's `changed` term has yet to see on this side only.
static void diff_watches(tr_comparison *c, size_t side) {
    const tr_saved *saved = c->saved[side];
    for (const tr_saved_watch *watch = saved->watches.at; watch < saved->watches.at + saved->watches.count; watch++) {
        const tr_type *type = &saved->types.at[watch->type].type;
        const tr_indices other = raised_in(c->saved[!side], watch->key, type);
        for (size_t i = 0, j = 0; i < watch->raised.count; i++) {
            while (j < other.count && other.at[j] < watch->raised.at[i]) j++;
            const tr_obj o = tr_saved_handle(saved, watch->raised.at[i]);
            if (j < other.count && other.at[j] == o.index) continue;
            if (!o.index || !tr_same(o, tr_saved_handle(c->saved[!side], o.index))) continue;
            tr_comparison_turn_to(c, TR_DIFFERENCE_OBJECT, o, type->name);
            tr_each_side(each) tr_text_add(&c->values[each], each == side ? "true" : "false");
            tr_difference_add(c, "awaits a `changed` term");
        }
    }
}

static tr_saved_bytes module_of(const tr_saved *saved, uint64_t name) {
    for (size_t i = 0; i < saved->modules.count; i++)
        if (saved->modules.at[i].owner == name) return saved->modules.at[i];
    return (tr_saved_bytes){0};
}

// Its bytes mean nothing here, so the first that differs stands for all.
static void diff_module(tr_comparison *c, uint64_t name, tr_saved_bytes a, tr_saved_bytes b) {
    char hash[17];
    tr_text_print_into(hash, sizeof hash, "%016" PRIx64, name);
    const char *text = tr_name_text((tr_name){name});
    tr_comparison_turn_to(c, TR_DIFFERENCE_MODULE, TR_NO_OBJ, *text ? text : hash);
    tr_diff_numbers(c, "size", a.size, b.size);
    size_t at = 0;
    while (at < a.size && at < b.size && a.at[at] == b.at[at]) at++;
    if (at == a.size || at == b.size) return;
    tr_trail_text field;
    tr_diff_numbers(c, tr_trail_print(&(tr_trail){&(tr_trail){.name = "bytes"}, NULL, at}, &field), a.at[at], b.at[at]);
}

static void diff_modules(tr_comparison *c) {
    tr_each_side(side) {
        for (size_t i = 0; i < c->saved[side]->modules.count; i++) {
            const uint64_t name = c->saved[side]->modules.at[i].owner;
            const tr_saved_bytes a = module_of(c->saved[0], name), b = module_of(c->saved[1], name);
            if (side == 0 || a.owner != name) diff_module(c, name, a, b);
        }
    }
}

static void diff_root(tr_comparison *c) {
    const tr_saved *a = c->saved[0], *b = c->saved[1];
    tr_comparison_turn_to(c, TR_DIFFERENCE_WORLD, TR_NO_OBJ, "");
    tr_diff_numbers(c, "tick", a->tick, b->tick);
    tr_diff_values(c, &(tr_trail){.name = "dt"}, (tr_compared){TR_TYPE(float), &a->dt},
                   (tr_compared){TR_TYPE(float), &b->dt});
    tr_diff_numbers(c, "seed", a->seed, b->seed);
    tr_diff_numbers(c, "random generator", a->rng.state, b->rng.state);
    tr_diff_numbers(c, "to destroy later.count", a->doomed.count, b->doomed.count);
    for (size_t i = 0; i < a->doomed.count && i < b->doomed.count; i++) {
        tr_trail_text field;
        tr_trail_print(&(tr_trail){&(tr_trail){.name = "to destroy later"}, NULL, i}, &field);
        tr_diff_handles(c, field.text, a->doomed.at[i], b->doomed.at[i]);
    }
}

void tr_compare_saved(tr_comparison *c, const tr_saved *a, const tr_saved *b) {
    tr_each_side(side) {
        const tr_saved *saved = c->saved[side] = side ? b : a;
        for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++)
            for (size_t i = 0; i < saved->labels[kind].count; i++)
                tr_map_set(&c->labels[side][kind], saved->labels[kind].at[i].index, i);
    }
    tr_diff_objects(c);
    diff_by_type(c, false);
    diff_by_type(c, true);
    if (!c->without_input) {
        tr_diff_actions(c, a->actions.at, a->actions.count, b->actions.at, b->actions.count);
        diff_commands(c);
    }
    diff_modules(c);
    diff_root(c);
    tr_each_side(side) diff_watches(c, side);
    tr_diff_order(c);
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) tr_each_side(side) tr_map_free(&c->labels[side][kind]);
}

tr_diff *tr_diff_saved(const tr_saved *a, const tr_saved *b, size_t limit, bool without_input) {
    tr_comparison *c = tr_comparison_create(limit);
    c->without_input = without_input;
    tr_compare_saved(c, a, b);
    return tr_comparison_finish(c);
}

tr_diff *tr_diff_plain(const tr_bytes *a, const tr_bytes *b, size_t limit, bool without_input, tr_error *error) {
    tr_saved *first = tr_saved_open(a->at, a->count, NULL, error);
    tr_saved *second = first ? tr_saved_open(b->at, b->count, NULL, error) : NULL;
    tr_diff *diff = second ? tr_diff_saved(first, second, limit, without_input) : NULL;
    tr_saved_close(first);
    tr_saved_close(second);
    return diff;
}

tr_diff *tr_diff_worlds(tr_world *a, tr_world *b, size_t limit, tr_error *error) {
    tr_settle(a, "tr_diff_worlds");
    tr_settle(b, "tr_diff_worlds");
    tr_bytes plain[TR_SIDES] = {{0}};
    const bool encoded = tr_saved_encode(a, &plain[0], error) && tr_saved_encode(b, &plain[1], error);
    tr_diff *diff = encoded ? tr_diff_plain(&plain[0], &plain[1], limit, false, error) : NULL;
    tr_each_side(side) tr_array_free(&plain[side]);
    return diff;
}
