// A comparison under way. Whatever is compared is first opened as a saved game, so one walk serves worlds, files and
// key frames, with or without the code that declared their types.
#ifndef TROUPE_SAVED_DIFF_H
#define TROUPE_SAVED_DIFF_H

#include "saved/saved.h"
#include "scene/value.h"

#include <troupe/object.h>
#include <troupe/unstable/diff.h>

enum { TR_SIDES = 2 };

#define tr_each_side(side) for (size_t side = 0; side < TR_SIDES; side++)

typedef struct tr_comparison {
    tr_diff result; // first, so that a tr_diff leads back here
    size_t limit;
    bool without_input; // as for tr_hash_without_input
    TR_ARRAY(tr_difference) listed;
    tr_arena texts;
    tr_diff_steps steps;
    struct tr_comparison *cause; // of their parting, or NULL

    const tr_saved *saved[TR_SIDES];
    tr_map labels[TR_SIDES][TR_LABEL_KINDS]; // from an object's index to its place in the list of labels

    // What is being compared
    tr_difference_kind kind;
    tr_obj obj;
    const char *type;
    tr_text values[TR_SIDES]; // for the next difference
} tr_comparison;

// One side's value. With no type it is absent.
typedef struct tr_compared {
    const tr_type *type;
    const void *data;
} tr_compared;

// None unless it is alive.
static inline tr_obj tr_saved_handle(const tr_saved *saved, size_t index) {
    const bool alive = index < saved->slots.count && saved->slots.at[index].alive;
    return alive ? (tr_obj){(uint32_t)index, saved->slots.at[index].generation} : TR_NO_OBJ;
}

// NULL if the object has none.
static inline const tr_saved_label *tr_compared_label(const tr_comparison *c, size_t side, tr_label_kind kind,
                                                      uint32_t index) {
    uint64_t at;
    return tr_map_get(&c->labels[side][kind], index, &at) ? &c->saved[side]->labels[kind].at[at] : NULL;
}

// ---- diff_report.c ----

tr_comparison *tr_comparison_create(size_t limit);

// Ends it, and leaves a result that no longer needs what was compared.
tr_diff *tr_comparison_finish(tr_comparison *c);

static inline void tr_comparison_turn_to(tr_comparison *c, tr_difference_kind kind, tr_obj obj, const char *type) {
    c->kind = kind;
    c->obj = obj;
    c->type = type;
}

// Counts a difference between the `values`, which it empties, and lists it if there is room.
void tr_difference_add(tr_comparison *c, const char *field);

// The same of two numbers, and of two handles, if they differ.
void tr_diff_numbers(tr_comparison *c, const char *field, uint64_t a, uint64_t b);
void tr_diff_handles(tr_comparison *c, const char *field, tr_obj a, tr_obj b);

// Add to one side's `values`.
void tr_diff_print_text(tr_comparison *c, size_t side, const char *text, size_t size);
void tr_diff_print_name(tr_comparison *c, size_t side, tr_name name);
void tr_diff_print_handle(tr_comparison *c, size_t side, tr_obj o);

// ---- diff_values.c ----

// The types are a file's, or else the value has nothing in its lists.
void tr_diff_values(tr_comparison *c, const tr_trail *trail, tr_compared a, tr_compared b);

// Adds a value to one side's `values`; a struct or a list only in brief.
void tr_diff_print_value(tr_comparison *c, size_t side, tr_compared value);

static inline bool tr_same_type_name(const tr_type *a, const tr_type *b) {
    return tr_text_same(a->name, b->name);
}

// ---- diff_objects.c ----

void tr_diff_objects(tr_comparison *c);

// The next handles, and the order of rows.
void tr_diff_order(tr_comparison *c);

// ---- diff.c ----

void tr_diff_actions(tr_comparison *c, const tr_action *a, size_t a_count, const tr_action *b, size_t b_count);

void tr_compare_saved(tr_comparison *c, const tr_saved *a, const tr_saved *b);

// As tr_diff_worlds.
TR_INTERNAL tr_diff *tr_diff_saved(const tr_saved *a, const tr_saved *b, size_t limit, bool without_input);

// The same from what tr_saved_encode wrote.
TR_INTERNAL tr_diff *tr_diff_plain(const tr_bytes *a, const tr_bytes *b, size_t limit, bool without_input,
                                   tr_error *error);

#endif
