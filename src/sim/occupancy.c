// Which tables each system and each hook has to visit, so that a tick pays nothing for those without rows.
//
// A table is listed once it has rows, and stays so until a trim finds it empty. Visiting an empty table does nothing,
// so it makes no difference to the simulation which of those are listed.
#include "sim/sim.h"

#include <stdlib.h>

static bool has_rows(const tr_world *w, const tr_table *table) {
    return tr_chain_of(w, table).first != 0;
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

static int by_key(const void *a, const void *b) {
    const uint64_t x = ((const tr_arrival *)a)->table->key, y = ((const tr_arrival *)b)->table->key;
    return (x > y) - (x < y);
}

static void find_arrivals(tr_world *w, tr_occupancy *occupancy) {
    tr_array_resize(&occupancy->listed, w->tables.count);
    occupancy->arrivals.count = 0;
    for (size_t id = 1; id < w->tables.count; id++) {
        if (occupancy->listed.at[id] || !tr_side_read(w, w->state->chains, tr_chain, id).first) continue;
        occupancy->listed.at[id] = true;
        tr_arrival arrival = {.table = w->tables.at[id]};
        for (size_t i = 0; i < arrival.table->type_count; i++) arrival.types |= tr_type_bit(arrival.table->types[i]);
        tr_array_push(&occupancy->arrivals, arrival);
    }
    if (occupancy->arrivals.count) qsort(occupancy->arrivals.at, occupancy->arrivals.count, sizeof(tr_arrival), by_key);
}

// Moves the tables of one sorted list to their places in another.
static void merge(tr_tables *list, tr_tables *more) {
    size_t old = list->count;
    tr_array_resize(list, old + more->count);
    for (size_t to = list->count; more->count;) {
        const bool stays_last = old && list->at[old - 1]->key > more->at[more->count - 1]->key;
        list->at[--to] = stays_last ? list->at[--old] : more->at[--more->count];
    }
}

static void list_arrivals(tr_sim *sim) {
    tr_occupancy *occupancy = &sim->occupancy;
    const tr_arrival *first = occupancy->arrivals.at, *end = first + occupancy->arrivals.count;
    for (tr_hook_ hook = TR_INPUT_; hook < TR_HOOK_COUNT_; hook++) {
        for (const tr_arrival *arrival = first; arrival < end; arrival++)
            if (!arrival->table->pool && (arrival->table->hooks & TR_HOOK_BIT(hook)))
                tr_array_push(&occupancy->chosen, arrival->table);
        merge(&occupancy->hooked[hook], &occupancy->chosen);
    }
    for (size_t i = 0; i < sim->schedule.count; i++) {
        const tr_system *system = sim->schedule.at[i].system;
        for (const tr_arrival *arrival = first; system->primary && arrival < end; arrival++)
            if (!(system->needs & ~arrival->types) && matches(system, arrival->table))
                tr_array_push(&occupancy->chosen, arrival->table);
        if (occupancy->chosen.count) sim->schedule.at[i].route.chunkings = 0;
        merge(&sim->schedule.at[i].tables, &occupancy->chosen);
    }
}

void tr_occupancy_refresh(tr_world *w) {
    tr_sim *sim = w->sim;
    tr_occupancy *occupancy = &sim->occupancy;
    if (occupancy->passes) return;
    if (occupancy->catalogue != w->catalogue) {
        occupancy->listed.count = 0;
        for (size_t i = 0; i < TR_HOOK_COUNT_; i++) occupancy->hooked[i].count = 0;
        for (size_t i = 0; i < sim->schedule.count; i++) sim->schedule.at[i].tables.count = 0;
    }
    occupancy->catalogue = w->catalogue;
    occupancy->fillings = w->fillings;
    find_arrivals(w, occupancy);
    if (occupancy->arrivals.count) list_arrivals(sim);
}

static void keep_listed(const tr_occupancy *occupancy, tr_tables *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (occupancy->listed.at[list->at[i]->id]) list->at[kept++] = list->at[i];
    list->count = kept;
}

void tr_occupancy_trim(tr_world *w) {
    tr_sim *sim = w->sim;
    tr_occupancy *occupancy = &sim->occupancy;
    tr_occupancy_update(w);
    bool emptied = false;
    for (size_t id = 1; id < occupancy->listed.count; id++) {
        if (!occupancy->listed.at[id] || has_rows(w, w->tables.at[id])) continue;
        occupancy->listed.at[id] = false;
        emptied = true;
    }
    if (!emptied) return;
    for (size_t i = 0; i < TR_HOOK_COUNT_; i++) keep_listed(occupancy, &occupancy->hooked[i]);
    for (size_t i = 0; i < sim->schedule.count; i++) keep_listed(occupancy, &sim->schedule.at[i].tables);
}

void tr_occupancy_free(tr_occupancy *occupancy) {
    tr_array_free(&occupancy->listed);
    for (size_t i = 0; i < TR_HOOK_COUNT_; i++) tr_array_free(&occupancy->hooked[i]);
    tr_array_free(&occupancy->arrivals);
    tr_array_free(&occupancy->chosen);
    *occupancy = (tr_occupancy){0};
}
