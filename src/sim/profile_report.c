// What a profile has measured, as an outline and as a table.
#include "base/text.h"
#include "sim/profile.h"

#include <inttypes.h>
#include <stdlib.h>

typedef const tr_profile_node *node_pointer;

static int by_parent_and_rank(const void *a, const void *b) {
    const tr_profile_node *x = *(const node_pointer *)a, *y = *(const node_pointer *)b;
    if (x->parent != y->parent) return x->parent < y->parent ? -1 : 1;
    if (x->stage != y->stage) return x->stage < y->stage ? -1 : 1;
    if (x->entry.wall_ns != y->entry.wall_ns) return x->entry.wall_ns > y->entry.wall_ns ? -1 : 1;
    return strcmp(x->entry.name, y->entry.name);
}

// `sorted` has each node's children side by side, from `first_child` on, and ends with NULL.
static void add_children(tr_profile *profile, const node_pointer *sorted, const size_t *first_child, size_t parent) {
    for (const node_pointer *child = sorted + first_child[parent]; *child && (*child)->parent == parent; child++) {
        if ((*child)->entry.calls) tr_array_push(&profile->outline, (*child)->entry);
        add_children(profile, sorted, first_child, (size_t)(*child - profile->nodes.at));
    }
}

const tr_profile_entry *tr_profile_entries(tr_profile *profile, size_t *count) {
    const size_t nodes = profile->nodes.count;
    node_pointer *sorted = (node_pointer *)tr_alloc_zero(nodes * sizeof *sorted);
    size_t *first_child = tr_alloc_zero(nodes * sizeof *first_child);
    for (size_t i = 1; i < nodes; i++) sorted[i - 1] = &profile->nodes.at[i];
    qsort((void *)sorted, nodes - 1, sizeof *sorted, by_parent_and_rank);
    for (size_t i = nodes - 1; i-- > 0;) first_child[sorted[i]->parent] = i;

    profile->outline.count = 0;
    add_children(profile, sorted, first_child, 0);
    tr_free((void *)sorted);
    tr_free(first_child);
    *count = profile->outline.count;
    return profile->outline.at;
}

// With one decimal, which %f would write as the game's locale does.
static void print_ratio(FILE *to, int width, uint64_t above, uint64_t below) {
    const uint64_t tenths = (uint64_t)((double)above * 10 / (double)below + 0.5);
    fprintf(to, "%*" PRIu64 ".%" PRIu64, width - 2, tenths / 10, tenths % 10);
}

static int width_of(const tr_profile_entry *entry) {
    return 2 * entry->depth + (int)tr_utf8_count(entry->name, strlen(entry->name));
}

void tr_profile_print(tr_profile *profile, FILE *to) {
    size_t count;
    const tr_profile_entry *entries = tr_profile_entries(profile, &count);
    if (profile->ticks == 0) {
        fputs("No tick was measured.\n", to);
        return;
    }
    int width = 0;
    for (size_t i = 0; i < count; i++)
        if (width_of(&entries[i]) > width) width = width_of(&entries[i]);

    const uint64_t ticks = profile->ticks, tick_ns = entries[0].wall_ns ? entries[0].wall_ns : 1;
    fprintf(to, "%" PRIu64 " tick%s, with times in microseconds for one:\n", ticks, ticks == 1 ? "" : "s");
    fprintf(to, "%*s%11s%9s%11s%11s%11s%12s\n", width, "", "wall", "share", "cpu", "worst", "calls", "rows/call");
    for (const tr_profile_entry *entry = entries; entry < entries + count; entry++) {
        fprintf(to, "%*s%s%*s", 2 * entry->depth, "", entry->name, width - width_of(entry), "");
        print_ratio(to, 11, entry->wall_ns, 1000 * ticks);
        print_ratio(to, 8, 100 * entry->wall_ns, tick_ns);
        fputc('%', to);
        print_ratio(to, 11, entry->cpu_ns, 1000 * ticks);
        print_ratio(to, 11, entry->worst_ns, 1000);
        fprintf(to, "%11" PRIu64, entry->calls);
        if (entry->kind == TR_PROFILE_SYSTEM) print_ratio(to, 12, entry->rows, entry->calls);
        fputc('\n', to);
    }
}
