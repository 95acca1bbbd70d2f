// Ad hoc queries, for hooks and tools. A system is the fast way to visit many objects. The calls belong to the thread
// that has the world.
#ifndef TROUPE_QUERY_H
#define TROUPE_QUERY_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// Loops over the objects that match, as `obj`, in a deterministic order. With no options, over all active objects.
///
///     tr_each_object(w, enemy, .with = TR_TYPES(Enemy, Health), .without = TR_TYPES(Asleep)) tr_destroy(w, enemy);
///
/// The body may change anything, but not reach a sync point. No object comes twice or after it has stopped matching.
/// One that starts to match meanwhile may or may not come.
#define tr_each_object(w, ...) TR_EACH_OBJECT_(TR_UNIQUE_, w, __VA_ARGS__, )

/// Which objects match. Zero means the default.
typedef struct tr_query_options {
    tr_types with;       ///< It has an active instance of each of these. No presentation types.
    tr_types without;    ///< It has no instance of any of these, active or not.
    const tr_type *type; ///< One more for `with`, chosen at run time.
    bool inactive;       ///< Inactive objects and components match too.
} tr_query_options;

/// A query in progress. It owns nothing, so it can be dropped at any point.
typedef struct tr_query {
    tr_query_options options_;
    const tr_world *world_;
    uint32_t stage_, table_, chunk_, row_, last_chunk_, last_rows_, pending_, pending_limit_, match_;
} tr_query;

/// What tr_each_object is made of. tr_query_next is false at the end.
TR_API tr_query tr_query_begin(const tr_world *w, const tr_query_options *options);
TR_API bool tr_query_next(tr_query *query, tr_obj *obj);

// ---- Many at a time ----

/// As tr_each_object, but `slice` is a tr_slice: some objects whose components lie side by side. It is how a hook reads
/// a crowd at the speed of a system, between sync points too. The body must not change the objects.
///
///     tr_each_slice(w, slice, .with = TR_TYPES(Health)) {
///         const Health *healths = tr_slice_get(&slice, Health);
///         for (size_t i = 0; i < slice.count; i++) total += healths[i].hp;
///     }
#define tr_each_slice(w, ...) TR_EACH_SLICE_(TR_UNIQUE_, w, __VA_ARGS__, )

/// The most objects in a tr_slice, so that an array with an item for each fits on the stack.
enum { TR_MAX_SLICE = 128 };

/// Objects with the same components. One that has a sparse or multiple component, or has gained or lost one since the
/// last sync point, may come alone. It can be copied, and is good until the world changes.
typedef struct tr_slice {
    const tr_obj *objs;
    size_t count;
    bool linked; ///< They have parents or children. Otherwise their transforms are in world space.
    uint32_t place_;
    const tr_world *world_;
} tr_slice;

/// What tr_get would give for each of the objects, as one array. NULL if they have no T. No presentation types.
#define tr_slice_get(slice, T) ((const T *)tr_slice_column(slice, TR_TYPE(T)))

/// What those two are made of. tr_query_next_slice is false at the end.
TR_API bool tr_query_next_slice(tr_query *query, tr_slice *slice);
TR_API const void *tr_slice_column(const tr_slice *slice, const tr_type *type);

TR_END_C_

// clang-format off
#define TR_QUERY_(v, w, ...) \
    for (tr_query v = __extension__({ \
             tr_query_options TR_JOIN_(v, _options) = TR_ZERO_; \
             TR_ASSIGN_(TR_JOIN_(v, _options), __VA_ARGS__) \
             tr_query_begin(w, &TR_JOIN_(v, _options)); }); \
         v.world_; v.world_ = NULL)
#define TR_EACH_OBJECT_(v, w, obj, ...) TR_QUERY_(v, w, __VA_ARGS__) for (tr_obj obj; tr_query_next(&v, &obj);)
#define TR_EACH_SLICE_(v, w, slice, ...) \
    TR_QUERY_(v, w, __VA_ARGS__) for (tr_slice slice; tr_query_next_slice(&v, &slice);)
// clang-format on

#endif
