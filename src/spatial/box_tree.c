// A tree of boxes, halved at the median of each run's longer side.
#include "spatial/box_tree.h"

enum { LEAF_SIZE = 8 };

static double key(const tr_box_entry *entry, bool upright) {
    return upright ? entry->box.bottom + entry->box.top : entry->box.left + entry->box.right;
}

// Quickselect: afterwards no entry before the middle one has a greater key, and none after it a lesser.
static void halve(tr_box_entry *entries, size_t count, bool upright) {
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2;
    while (low < high) {
        double pivot = key(&entries[middle], upright);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (key(&entries[i], upright) < pivot) i++;
            while (key(&entries[j], upright) > pivot) j--;
            if (i > j) break;
            tr_box_entry swapped = entries[i];
            entries[i++] = entries[j];
            entries[j--] = swapped;
        }
        if (j < middle) low = i;
        if (i > middle) high = j;
    }
}

static void build(tr_box_tree *tree, size_t node, tr_box_entry *entries, size_t count) {
    tr_box_entry all = entries[0];
    tr_bounds centers = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double x = key(&entries[i], false), y = key(&entries[i], true);
        centers = tr_bounds_join(centers, (tr_bounds){x, y, x, y});
        all.box = tr_bounds_join(all.box, entries[i].box);
        all.layers |= entries[i].layers;
    }
    if (node >= tree->nodes.count) tr_array_resize(&tree->nodes, node + 1);
    tree->nodes.at[node] = all;
    if (count <= LEAF_SIZE) return;
    halve(entries, count, centers.top - centers.bottom > centers.right - centers.left);
    build(tree, 2 * node, entries, count / 2);
    build(tree, 2 * node + 1, entries + count / 2, count - count / 2);
}

void tr_box_tree_build(tr_box_tree *tree) {
    if (tree->entries.count > 0) build(tree, 1, tree->entries.at, tree->entries.count);
}

static bool matches(const tr_box_entry *entry, const tr_box_entry *wanted) {
    return (entry->layers & wanted->layers) && tr_bounds_meet(entry->box, wanted->box);
}

static void find(tr_box_tree *tree, size_t node, const tr_box_entry *entries, size_t count,
                 const tr_box_entry *wanted) {
    if (!matches(&tree->nodes.at[node], wanted)) return;
    if (count > LEAF_SIZE) {
        find(tree, 2 * node, entries, count / 2, wanted);
        find(tree, 2 * node + 1, entries + count / 2, count - count / 2, wanted);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (matches(&entries[i], wanted)) tr_array_push(&tree->found, entries[i].index);
}

void tr_box_tree_find(tr_box_tree *tree, tr_bounds area, uint32_t layers) {
    tree->found.count = 0;
    if (tree->entries.count > 0)
        find(tree, 1, tree->entries.at, tree->entries.count, &(tr_box_entry){.box = area, .layers = layers});
}

void tr_box_tree_free(tr_box_tree *tree) {
    tr_array_free(&tree->entries);
    tr_array_free(&tree->nodes);
    tr_array_free(&tree->found);
}
