// What the list and string macros call. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_LIST_H
#define TROUPE_DETAIL_LIST_H

#include <troupe/row.h>

TR_BEGIN_C_

TR_API const void *tr_list_get_(const tr_world *w, const tr_span_ *list, size_t index, size_t size);
TR_API void *tr_list_mut_(tr_world *w, tr_span_ *list, size_t index, size_t size);
TR_API void *tr_list_insert_(tr_world *w, tr_span_ *list, const tr_type *type, size_t index, const void *item);
TR_API bool tr_list_remove_(tr_world *w, tr_span_ *list, const tr_type *type, size_t index);
TR_API void *tr_list_resize_(tr_world *w, tr_span_ *list, const tr_type *type, size_t count);
TR_API const char *tr_string_get_(const tr_world *w, const tr_string *string);
TR_API void tr_string_set_(tr_world *w, tr_string *string, const char *text);

TR_END_C_

// clang-format off

#define TR_ITEM_(list) __typeof__(*(list)->item_)

// The conditional is there to have the compiler check that this is a list of T.
#define TR_SPAN_(list, T) (&(1 ? (list) : (TR_LIST_OF_(T) *)0)->span_)

#define TR_LIST_INSERT_(v, w, list, T, index, item) (__extension__({ \
    const T v = (item); \
    (T *)tr_list_insert_(TR_WORLD_MUT_(w), TR_SPAN_(list, T), TR_TYPE(T), index, &v); }))

// clang-format on

#endif
