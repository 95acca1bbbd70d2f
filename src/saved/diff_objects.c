// Comparing the objects of two worlds, which are paired by handle, and the order that they are kept in.
#include "saved/diff.h"

#include <inttypes.h>

static const tr_saved_shape *shape_of(const tr_saved *saved, uint32_t index) {
    return &saved->shapes.at[saved->slots.at[index].shape];
}

static const tr_type *type_at(const tr_saved *saved, const tr_saved_shape *shape, size_t position) {
    return &saved->types.at[shape->at[position].type].type;
}

static bool in_both(const tr_comparison *c, size_t index) {
    const tr_obj a = tr_saved_handle(c->saved[0], index);
    return a.index && tr_same(a, tr_saved_handle(c->saved[1], index));
}

// ---- Components ----

static bool same_shape(const tr_comparison *c, uint32_t index) {
    const tr_saved_shape *a = shape_of(c->saved[0], index), *b = shape_of(c->saved[1], index);
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->at[i].enabled == b->at[i].enabled && a->at[i].refused == b->at[i].refused &&
               tr_same_type_name(type_at(c->saved[0], a, i), type_at(c->saved[1], b, i));
    return same;
}

static void print_shape(tr_comparison *c, size_t side, uint32_t index) {
    const tr_saved_shape *shape = shape_of(c->saved[side], index);
    tr_text_add_char(&c->values[side], '[');
    for (size_t i = 0; i < shape->count; i++)
        tr_text_printf(&c->values[side], "%s%s%s%s", i ? ", " : "", type_at(c->saved[side], shape, i)->name,
                       shape->at[i].enabled ? "" : " (inactive)", shape->at[i].refused ? " (refused)" : "");
    tr_text_add_char(&c->values[side], ']');
}

// How many of the shape's first `end` components have the type of that at `position`.
static size_t count_like(const tr_saved_shape *shape, size_t position, size_t end) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++) count += shape->at[i].type == shape->at[position].type;
    return count;
}

// Where the object's instance of that ordinal is, or past the end.
static size_t position_of(const tr_saved *saved, uint32_t index, const tr_type *type, size_t ordinal) {
    const tr_saved_shape *shape = shape_of(saved, index);
    size_t i = 0;
    while (i < shape->count && !(tr_same_type_name(type_at(saved, shape, i), type) && ordinal-- == 0)) i++;
    return i;
}

// Instances of one type are paired in attach order, and numbered if there are several.
static void diff_components(tr_comparison *c, tr_obj o, bool alike) {
    const tr_saved *a = c->saved[0], *b = c->saved[1];
    const tr_saved_shape *a_shape = shape_of(a, o.index), *b_shape = shape_of(b, o.index);
    for (size_t i = 0; i < a_shape->count; i++) {
        const tr_type *type = type_at(a, a_shape, i);
        const size_t ordinal = count_like(a_shape, i, i), j = alike ? i : position_of(b, o.index, type, ordinal);
        if (j == b_shape->count) continue;
        const bool several = ordinal || count_like(a_shape, i, a_shape->count) > 1;
        tr_comparison_turn_to(c, TR_DIFFERENCE_COMPONENT, o, type->name);
        tr_diff_values(c, several ? &(tr_trail){.index = ordinal} : NULL,
                       (tr_compared){type, tr_saved_component(a, o.index, i)},
                       (tr_compared){type_at(b, b_shape, j), tr_saved_component(b, o.index, j)});
    }
}

// ---- Objects ----

static void diff_label(tr_comparison *c, uint32_t index, tr_label_kind kind) {
    tr_name names[TR_SIDES] = {{0}};
    tr_obj next[TR_SIDES] = {{0}};
    tr_each_side(side) {
        const tr_saved *saved = c->saved[side];
        const tr_saved_label *label = tr_compared_label(c, side, kind, index);
        if (!label) continue;
        names[side] = label->label;
        if (++label < saved->labels[kind].at + saved->labels[kind].count && tr_name_same(label->label, names[side]))
            next[side] = tr_saved_handle(saved, label->index);
    }
    if (tr_name_same(names[0], names[1])) {
        tr_diff_handles(c, kind == TR_LABEL_NAME ? "next with its name" : "next with its tag", next[0], next[1]);
        return;
    }
    tr_each_side(side) tr_diff_print_name(c, side, names[side]);
    tr_difference_add(c, kind == TR_LABEL_NAME ? "name" : "tag");
}

static void diff_object(tr_comparison *c, tr_obj o) {
    const tr_saved *a = c->saved[0], *b = c->saved[1];
    const tr_saved_slot *in_a = &a->slots.at[o.index], *in_b = &b->slots.at[o.index];
    const bool alike = same_shape(c, o.index);
    diff_components(c, o, alike);
    tr_comparison_turn_to(c, TR_DIFFERENCE_OBJECT, o, "");
    if (!alike) {
        tr_each_side(side) print_shape(c, side, o.index);
        tr_difference_add(c, "components");
    }
    if (in_a->switched_off != in_b->switched_off) {
        tr_each_side(side) tr_text_add(&c->values[side], (side ? in_b : in_a)->switched_off ? "false" : "true");
        tr_difference_add(c, "active");
    }
    for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) diff_label(c, o.index, kind);
    tr_diff_handles(c, "parent", tr_saved_handle(a, in_a->parent), tr_saved_handle(b, in_b->parent));
    if (in_a->parent == in_b->parent)
        tr_diff_handles(c, "next sibling", tr_saved_handle(a, in_a->next), tr_saved_handle(b, in_b->next));
}

static void note_lone_object(tr_comparison *c, size_t side, tr_obj o) {
    tr_comparison_turn_to(c, TR_DIFFERENCE_OBJECT, o, "");
    print_shape(c, side, o.index);
    tr_text_add(&c->values[!side], "no such object");
    tr_difference_add(c, "components");
}

void tr_diff_objects(tr_comparison *c) {
    for (size_t index = 1; index < c->saved[0]->slots.count || index < c->saved[1]->slots.count; index++) {
        if (in_both(c, index)) {
            diff_object(c, tr_saved_handle(c->saved[0], index));
            continue;
        }
        tr_each_side(side) {
            const tr_obj o = tr_saved_handle(c->saved[side], index);
            if (o.index) note_lone_object(c, side, o);
        }
    }
}

// ---- Order ----
// One difference in a sequence shifts all that follows, so only the first is told.

static tr_obj next_handle(const tr_saved *saved, size_t turn) {
    if (turn >= saved->free_slots.count) return TR_NO_OBJ;
    const uint32_t index = saved->free_slots.at[saved->free_slots.count - 1 - turn];
    return (tr_obj){index, saved->slots.at[index].generation};
}

static void diff_next_handles(tr_comparison *c) {
    tr_diff_numbers(c, "indices used", c->saved[0]->slots.count - 1, c->saved[1]->slots.count - 1);
    size_t turn = 0;
    while (next_handle(c->saved[0], turn).index &&
           tr_same(next_handle(c->saved[0], turn), next_handle(c->saved[1], turn)))
        turn++;
    tr_trail_text field;
    tr_trail_print(&(tr_trail){&(tr_trail){.name = "handles to reuse"}, NULL, turn}, &field);
    tr_diff_handles(c, field.text, next_handle(c->saved[0], turn), next_handle(c->saved[1], turn));
}

// Rows, each with its object's index, and in a pool its position among that one's components.
typedef struct rows {
    const uint32_t *owners, *positions;
    size_t count, next;
} rows;

// The rows of an object that is itself not alike say nothing new.
static bool skip_to_alike(const tr_comparison *c, rows *some) {
    while (some->next < some->count &&
           !(in_both(c, some->owners[some->next]) && same_shape(c, some->owners[some->next])))
        some->next++;
    return some->next < some->count;
}

static void diff_rows(tr_comparison *c, const char *type, rows a, rows b) {
    for (;; a.next++, b.next++) {
        const bool more[] = {skip_to_alike(c, &a), skip_to_alike(c, &b)};
        if (!more[0] && !more[1]) return;
        if (more[0] && more[1] && a.owners[a.next] == b.owners[b.next] &&
            (!a.positions || a.positions[a.next] == b.positions[b.next]))
            continue;
        tr_each_side(side) {
            const rows *some = side ? &b : &a;
            const tr_obj o = more[side] ? tr_saved_handle(c->saved[side], some->owners[some->next]) : TR_NO_OBJ;
            tr_diff_print_handle(c, side, o);
            if (o.index && some->positions)
                tr_text_printf(&c->values[side], ", component %" PRIu32, some->positions[some->next]);
        }
        tr_trail_text field;
        tr_comparison_turn_to(c, TR_DIFFERENCE_WORLD, TR_NO_OBJ, type);
        tr_difference_add(c, tr_trail_print(&(tr_trail){&(tr_trail){.name = "rows"}, NULL, a.next}, &field));
        return;
    }
}

static rows pool_rows(const tr_saved *saved, const tr_type *type) {
    for (const tr_saved_pool *pool = saved->pools.at; pool < saved->pools.at + saved->pools.count; pool++)
        if (tr_same_type_name(&saved->types.at[pool->type].type, type))
            return (rows){pool->owners.at, pool->positions.at, pool->owners.count, 0};
    return (rows){0};
}

void tr_diff_order(tr_comparison *c) {
    const tr_saved *a = c->saved[0], *b = c->saved[1];
    tr_comparison_turn_to(c, TR_DIFFERENCE_WORLD, TR_NO_OBJ, "");
    diff_next_handles(c);
    diff_rows(c, "", (rows){a->objects.at, NULL, a->objects.count, 0},
              (rows){b->objects.at, NULL, b->objects.count, 0});
    tr_each_side(side) {
        for (size_t i = 0; i < c->saved[side]->pools.count; i++) {
            const tr_type *type = &c->saved[side]->types.at[c->saved[side]->pools.at[i].type].type;
            if (side == 0 || !pool_rows(a, type).count)
                diff_rows(c, type->name, pool_rows(a, type), pool_rows(b, type));
        }
    }
}
