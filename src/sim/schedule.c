// A world's schedule: its systems, put in waves by what they access so that a wave can run in any order.
#include "sim/sim.h"

#include <stdlib.h>

// What a later system owes an earlier one.
typedef enum bond_kind {
    FREE,
    NOT_BEFORE, // both leave letters, which are delivered in order after each wave
    AFTER,
} bond_kind;

typedef enum term_realm { NONE, COMPONENTS, SINGLETONS, QUEUES, COMMANDS } term_realm;

static term_realm realm_of(const tr_term *term) {
    switch (term->access) {
    case TR_ACCESS_READ_SINGLE_:
    case TR_ACCESS_WRITE_SINGLE_: return SINGLETONS;
    case TR_ACCESS_PUSH_:
    case TR_ACCESS_DRAIN_:
    case TR_ACCESS_PEEK_: return QUEUES;
    case TR_ACCESS_COMMAND_: return COMMANDS;
    default: return term->type ? COMPONENTS : NONE;
    }
}

static bond_kind bond_of_terms(const tr_term *a, const tr_term *b) {
    const term_realm realm = realm_of(a);
    if (realm == NONE || realm != realm_of(b) || a->type != b->type) return FREE;
    if (realm == COMMANDS || (a->access == TR_ACCESS_PUSH_ && b->access == TR_ACCESS_PUSH_)) return NOT_BEFORE;
    if (realm == QUEUES) return a->access == TR_ACCESS_PEEK_ && b->access == TR_ACCESS_PEEK_ ? FREE : AFTER;
    return tr_term_writes(a) || tr_term_writes(b) ? AFTER : FREE;
}

static bond_kind bond_of(const tr_system *earlier, const tr_system *later) {
    if (earlier->alone || later->alone || tr_system_precedes(earlier, later)) return AFTER;
    bond_kind strongest = FREE;
    for (size_t i = 0; i < earlier->terms.count; i++) {
        for (size_t j = 0; j < later->terms.count; j++) {
            const bond_kind bond = bond_of_terms(&earlier->terms.at[i], &later->terms.at[j]);
            if (bond > strongest) strongest = bond;
        }
    }
    return strongest;
}

static bool is_chosen(const tr_sim *sim, const tr_system *system) {
    for (size_t i = 0; i < system->groups.count; i++)
        if (tr_names_have(&sim->groups, system->groups.at[i])) return true;
    return sim->all_groups || system->groups.count == 0;
}

static void note_drain(tr_sim *sim, const tr_system *system) {
    if (!system->queue || system->queue->access != TR_ACCESS_DRAIN_) return;
    const tr_record *type = system->queue->type;
    uint64_t other;
    if (tr_map_get(&sim->drained, type->id, &other))
        tr_fail("the systems %s and %s both drain %s: let one of them peek, or put them in different groups",
                tr_name_text((tr_name){other}), system->name, type->type.c_name);
    tr_map_set(&sim->drained, type->id, system->key);
}

static void add(tr_sim *sim, const tr_system *system) {
    tr_scheduled entry = {.system = system, .order = (uint32_t)sim->schedule.count};
    for (size_t i = 0; i < sim->schedule.count; i++) {
        const tr_scheduled *earlier = &sim->schedule.at[i];
        const bond_kind bond = earlier->system->phase == system->phase ? bond_of(earlier->system, system) : FREE;
        if (bond != FREE && entry.wave < earlier->wave + (bond == AFTER)) entry.wave = earlier->wave + (bond == AFTER);
    }
    entry.fixed = (void **)tr_alloc_zero(system->terms.count * sizeof *entry.fixed);
    entry.flags = tr_alloc_zero(system->terms.count * sizeof *entry.flags);
    tr_array_push(&sim->schedule, entry);
    note_drain(sim, system);
}

static int by_wave(const void *a, const void *b) {
    const tr_scheduled *x = a, *y = b;
    if (x->system->phase == y->system->phase && x->wave != y->wave) return x->wave < y->wave ? -1 : 1;
    return (x->order > y->order) - (x->order < y->order);
}

void tr_schedule_update(tr_world *w) {
    tr_sim *sim = w->sim;
    const uint32_t version = tr_registry_settle();
    if (version == sim->version) return;
    tr_schedule_free(sim);
    tr_systems systems = {0};
    tr_systems_list(&systems);
    tr_admit_types(w);
    for (size_t i = 0; i < systems.count; i++)
        if (is_chosen(sim, systems.at[i])) add(sim, systems.at[i]);
    tr_array_free(&systems);
    if (sim->schedule.count) qsort(sim->schedule.at, sim->schedule.count, sizeof *sim->schedule.at, by_wave);
    sim->version = version;
}

void tr_schedule_free(tr_sim *sim) {
    for (size_t i = 0; i < sim->schedule.count; i++) {
        tr_array_free(&sim->schedule.at[i].tables);
        tr_free((void *)sim->schedule.at[i].fixed);
        tr_free(sim->schedule.at[i].flags);
    }
    tr_array_free(&sim->schedule);
    tr_map_free(&sim->drained);
}

static bool matches(const tr_system *system, const tr_table *table) {
    if (system->primary->type->pooled) return table->pool && table->types[0] == system->primary->type;
    if (table->pool) return false;
    for (size_t i = 0; i < system->terms.count; i++) {
        const tr_term *term = &system->terms.at[i];
        if (tr_term_is_required(term) && !term->type->pooled && !tr_table_has(table, term->type)) return false;
    }
    for (size_t i = 0; i < system->without.count; i++)
        if (tr_table_has(table, system->without.at[i])) return false;
    return true;
}

static int by_table_key(const void *a, const void *b) {
    const uint64_t x = (*(const tr_table *const *)a)->key, y = (*(const tr_table *const *)b)->key;
    return (x > y) - (x < y);
}

void tr_schedule_match(const tr_world *w, tr_scheduled *entry) {
    if (entry->catalogue != w->catalogue) {
        entry->catalogue = w->catalogue;
        entry->tables.count = 0;
        entry->tables_seen = 1;
    }
    const size_t before = entry->tables.count;
    for (; entry->tables_seen < w->tables.count; entry->tables_seen++)
        if (matches(entry->system, w->tables.at[entry->tables_seen]))
            tr_array_push(&entry->tables, w->tables.at[entry->tables_seen]);
    if (entry->tables.count > before)
        qsort((void *)entry->tables.at, entry->tables.count, sizeof *entry->tables.at, by_table_key);
}
