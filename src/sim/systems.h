// The process's systems: what each declared, what follows from that, and their order.
#ifndef TROUPE_SIM_SYSTEMS_H
#define TROUPE_SIM_SYSTEMS_H

#include "base/address_range.h"
#include "reflect/record.h"

#include <troupe/system.h>

enum { TR_MAX_TERMS = 32 };

typedef struct tr_term {
    tr_access_ access;
    const tr_record *type; // NULL for the terms that name no declared type
} tr_term;

// A term for a component of the row's own object, with all that a sweep asks of it in one place.
typedef struct tr_sibling {
    uint32_t type, size;
    uint8_t term;
    bool writes;
} tr_sibling;

typedef TR_ARRAY(tr_name) tr_names;

typedef struct tr_system {
    const char *name;
    uint64_t key;
    tr_run_ *run, *run_avx2; // the second may be NULL
    bool chunks;
    tr_phase phase;
    TR_ARRAY(tr_term) terms;
    TR_ARRAY(const tr_record *) without;
    tr_names after, before, groups;

    // Worked out once its components are known
    bool examined;
    const tr_term *primary, *queue; // at most one of them
    TR_ARRAY(tr_sibling) siblings;
    bool whole_world;
    const tr_term *alone;   // through which it can make the store grow, which nothing else may see happen
    const tr_term *unsplit; // that keeps it on one thread
    bool splits;            // its chunks can run on different threads
    bool cuts;              // so can the rows of one chunk
    bool by_object;         // a term is pooled, so its rows are not side by side
    bool filtered;          // it has a `changed` term
    bool picky;             // being in the right table is not enough for a row

    // Sets of tr_type_bit, which rule out most tables and most conflicts at once
    uint64_t needs; // in a table
    uint64_t touches, changes;
} tr_system;

typedef TR_ARRAY(const tr_system *) tr_systems;

// One of 64 bits. Types may share theirs. NULL stands for commands.
static inline uint64_t tr_type_bit(const tr_record *type) {
    return UINT64_C(1) << (type ? type->id % 64 : 0);
}

static inline bool tr_term_is_required(const tr_term *term) {
    return term->access == TR_ACCESS_READ_ || term->access == TR_ACCESS_WRITE_ || term->access == TR_ACCESS_CHANGED_;
}

// Whether it is a component of the row's own object.
static inline bool tr_term_is_sibling(const tr_term *term) {
    return tr_term_is_required(term) || term->access == TR_ACCESS_READ_OPTIONAL_ ||
           term->access == TR_ACCESS_WRITE_OPTIONAL_;
}

static inline bool tr_term_writes(const tr_term *term) {
    return term->access == TR_ACCESS_WRITE_ || term->access == TR_ACCESS_WRITE_OPTIONAL_ ||
           term->access == TR_ACCESS_WRITE_SINGLE_ || term->access == TR_ACCESS_WRITE_ANY_;
}

static inline bool tr_names_have(const tr_names *names, tr_name name) {
    for (size_t i = 0; i < names->count; i++)
        if (tr_name_same(names->at[i], name)) return true;
    return false;
}

// Whether one of the two says that `first` comes before `second`.
static inline bool tr_system_precedes(const tr_system *first, const tr_system *second) {
    return tr_names_have(&second->after, (tr_name){first->key}) ||
           tr_names_have(&first->before, (tr_name){second->key});
}

// ---- systems.c ----

// Adds the names in "a, b c".
TR_INTERNAL void tr_names_parse(tr_names *names, const char *text);

// All systems in the order in which they run. Fails an assertion if a declaration is at fault, of a component too.
TR_INTERNAL void tr_systems_list(tr_systems *list);

// All that were defined, and those of them that run.
typedef struct tr_system_set {
    TR_ARRAY(tr_system *) defined;
    tr_systems sorted;
} tr_system_set;

// For a reload. The first keeps the present systems in `other`, and goes on without those of the library at `old`. The
// last frees those that only `other` has.
void tr_systems_set_aside(tr_system_set *other, tr_address_range old);
void tr_systems_exchange(tr_system_set *other);
void tr_systems_discard(tr_system_set *other);

// ---- order.c ----

// Sorts by phase, then .after and .before, then name.
void tr_systems_sort(tr_systems *systems);

#endif
