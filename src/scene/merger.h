// The three sides of a scene on their way to being one. Objects, overrides, components and the names in "without" are
// all items, each known by a key that is the same on every side, and each in a list that another item owns.
//
// merge_items.c finds them, merge.c decides which stay and where, and merge_write.c merges their members.
#ifndef TROUPE_SCENE_MERGER_H
#define TROUPE_SCENE_MERGER_H

#include "scene/kept.h"

typedef enum tr_merge_side { TR_BASE, TR_OURS, TR_THEIRS, TR_SIDES } tr_merge_side;

typedef struct tr_item {
    tr_json json[TR_SIDES];   // missing where it is not there
    uint32_t list[TR_SIDES];  // that it is in. Zero where it is not there
    uint32_t place[TR_SIDES]; // in that
    const char *id;           // of an object, or for an override that of its instance
    uint64_t part;            // the key of an override's part
    uint64_t kind;            // of a component: the same for those of its type in its list
    uint32_t lists;           // the first that it owns
    tr_key role;              // the key of its list, with "children" for the roots too

    // In the result.
    uint32_t home, next;
    bool stays, is_rescued, is_placed;
} tr_item;

typedef struct tr_item_list {
    uint32_t owner, next; // of the owner's
    tr_key key;
    bool is_reordered[TR_SIDES];
    uint32_t first, cursor; // items, in the result
} tr_item_list;

/// Item 0 is the file itself, and list 0 is none.
typedef struct tr_merger {
    tr_json_document *documents[TR_SIDES];
    TR_ARRAY(tr_item) items;
    TR_ARRAY(tr_item_list) lists;
    TR_ARRAY(uint32_t) order[TR_SIDES]; // the items of each: owners first, and lists in order
    tr_map by_key;
    tr_map counts[TR_SIDES]; // of each kind of component, and of siblings with no id
    tr_arena ids;

    tr_error error;
    tr_error_handler *handler;
    void *context;
    size_t conflicts;
} tr_merger;

static inline tr_merge_side tr_other_side(tr_merge_side side) {
    return side == TR_OURS ? TR_THEIRS : TR_OURS;
}

/// The key of the object that has this id.
uint64_t tr_merge_key_of(const char *id, size_t size);

/// Whether a member of an item is one of its lists.
bool tr_merge_is_list(const tr_item *item, tr_json member);

/// Lists the items of one side. Gives false and fills the error if it is no scene.
bool tr_merge_find_items(tr_merger *m, tr_merge_side side);

/// Whether an item has the same members on two sides, its lists aside.
bool tr_merge_is_unchanged(const tr_item *item, tr_merge_side from, tr_merge_side to);

void tr_merge_conflict(tr_merger *m, const tr_item *item, tr_json where, const char *format, ...) TR_PRINTF_(4, 5);

/// Writes the result. Gives false and fills the error if it cannot.
bool tr_merge_write(tr_merger *m, const char *path);

#endif
