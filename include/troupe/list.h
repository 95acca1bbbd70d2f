// Growable lists and strings that are kept inside the world, and so are hashed, rewound, cloned and saved.
//
//     TR_STRUCT(Patrol, (tr_list(tr_vec2), route) (tr_string, orders));
//
//     tr_list_push(w, &self->route, tr_vec2, tr_v2(3, 4));
//
// `w` is the world, or in a system `it`. `list` points to the field, and all zero is empty. The struct that holds a
// list owns its items, and the engine copies them wherever it copies that struct: never assign a list or a string
// yourself. An item pointer is good until its list changes length, or the next sync point.
#ifndef TROUPE_LIST_H
#define TROUPE_LIST_H

#include <troupe/detail/list.h>

/// All `list->count` items, to read. NULL if there are none.
#define tr_list_items(w, list) ((const TR_ITEM_(list) *)tr_list_get_(TR_WORLD_(w), &(list)->span_, 0, 0))

/// One item, to read or to write. NULL past the end.
#define tr_list_get(w, list, index) \
    ((const TR_ITEM_(list) *)tr_list_get_(TR_WORLD_(w), &(list)->span_, index, sizeof(TR_ITEM_(list))))
#define tr_list_mut(w, list, index) \
    ((TR_ITEM_(list) *)tr_list_mut_(TR_WORLD_MUT_(w), &(list)->span_, index, sizeof(TR_ITEM_(list))))

/// Adds a copy of `item`, a T, at the end or before `index`, and returns it writable.
#define tr_list_push(w, list, T, item) TR_LIST_INSERT_(TR_UNIQUE_, w, list, T, SIZE_MAX, item)
#define tr_list_insert(w, list, T, index, item) TR_LIST_INSERT_(TR_UNIQUE_, w, list, T, index, item)

/// Removes one item and keeps the order of the rest. False past the end.
#define tr_list_remove(w, list, T, index) tr_list_remove_(TR_WORLD_MUT_(w), TR_SPAN_(list, T), TR_TYPE(T), index)

/// Sets the count. New items have T's defaults. Returns all the items, writable; NULL if there are none.
#define tr_list_resize(w, list, T, count) ((T *)tr_list_resize_(TR_WORLD_MUT_(w), TR_SPAN_(list, T), TR_TYPE(T), count))

/// The text of a `const tr_string *`, never NULL; and setting it, where NULL is "".
#define tr_string_get(w, string) tr_string_get_(TR_WORLD_(w), string)
#define tr_string_set(w, string, text) tr_string_set_(TR_WORLD_MUT_(w), string, text)

#endif
