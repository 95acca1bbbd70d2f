// Getting a component only if it is switched on.
#ifndef TROUPE_WORLD_ENABLED_H
#define TROUPE_WORLD_ENABLED_H

#include <troupe/component.h>
#include <troupe/object.h>

/// As tr_get, but NULL if that T is switched off.
#define tr_get_enabled(w, o, T) ((const T *)tr_if_enabled(w, o, tr_get(w, o, T)))

static inline const void *tr_if_enabled(const tr_world *w, tr_obj o, const void *component) {
    return component && tr_enabled(w, o, component) ? component : NULL;
}

/// Whether there is a component, and both it and its object are switched on.
static inline bool tr_is_at_work(const tr_world *w, tr_obj o, const void *component) {
    return tr_if_enabled(w, o, component) && tr_is_active(w, o);
}

#endif
