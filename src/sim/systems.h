// The process's systems: what each declared, what follows from that, and their order.
#ifndef TROUPE_SIM_SYSTEMS_H
#define TROUPE_SIM_SYSTEMS_H

#include "reflect/record.h"

#include <troupe/system.h>

enum { TR_MAX_TERMS = 32 };

typedef struct tr_term {
    tr_access_ access;
    const tr_record *type; // NULL for the terms that name no declared type
} tr_term;

typedef TR_ARRAY(tr_name) tr_names;

typedef struct tr_system {
    const char *name;
    uint64_t key;
    void (*run)(const tr_batch_ *batch);
    bool chunks;
    tr_phase phase;
    TR_ARRAY(tr_term) terms;
    TR_ARRAY(const tr_record *) without;
    tr_names after, before, groups;

    // Worked out once its components are known
    bool examined;
    const tr_term *primary, *queue; // at most one of them
    bool whole_world;
    bool alone;     // it can make the store grow, which nothing else may see happen
    bool splits;    // its chunks can run on different threads
    bool by_object; // a term is pooled, so its rows are not side by side
    bool filtered;  // it has a `changed` term
    bool picky;     // being in the right table is not enough for a row
} tr_system;

typedef TR_ARRAY(const tr_system *) tr_systems;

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

// ---- systems.c ----

// Adds the names in "a, b c".
void tr_names_parse(tr_names *names, const char *text);
bool tr_names_have(const tr_names *names, tr_name name);

// All systems in the order in which they run. Fails an assertion if a declaration is at fault, of a component too.
void tr_systems_list(tr_systems *list);

// ---- order.c ----

// Sorts by phase, then .after and .before, then name.
void tr_systems_sort(tr_systems *systems);

// Whether one of the two says that `first` comes before `second`.
bool tr_system_precedes(const tr_system *first, const tr_system *second);

#endif
