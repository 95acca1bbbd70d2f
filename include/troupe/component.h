// Components: declaring them, and adding, finding and removing them. Every change is visible at once.
//
// A component pointer stays valid until the next sync point (see tr_sync), whatever is spawned, added, removed or
// destroyed meanwhile. Beyond that, keep the object's handle. The calls belong to the thread that has the world.
#ifndef TROUPE_COMPONENT_H
#define TROUPE_COMPONENT_H

#include <troupe/detail/access.h>
#include <troupe/detail/component.h>
#include <troupe/object.h>

TR_BEGIN_C_

/// Makes the TR_STRUCT T a component, and registers it. It stands in one source file.
///
///     TR_COMPONENT(Turret, .needs = TR_TYPES(tr_transform), .on_update = aim);
///
///     .name .was        Its name in files, if not that of T, and its former ones.
///     .needs            Types that are added before it, and cannot be removed while it is there.
///     .multiple         An object can have several.
///     .sparse           Kept beside the rows: quicker to add and remove, slower to sweep.
///     .starts_inactive  Left for tr_enable to activate.
///     .presentation     No part of the simulation: not hashed or rewound, and free to own outside resources.
///     .group            As for a system: the worlds in which its input, update and event hooks run.
///
///     void on_attach(tr_world *w, tr_obj o, T *self)      Each is matched by one on_detach, rewinds aside.
///     void on_detach(tr_world *w, tr_obj o, T *self)
///     const char *on_enable(const tr_world *w, tr_obj o, const T *self)   NULL, or why it cannot be activated.
///     void on_input(tr_world *w, tr_obj o, T *self, const tr_input *input)
///     void on_update(tr_world *w, tr_obj o, T *self, float dt)            Before the systems.
///     void on_late_update(tr_world *w, tr_obj o, T *self, float dt)       After them.
///     void on_event(tr_world *w, tr_obj o, T *self, tr_event *event)
///     void on_frame(const tr_world *w, tr_obj o, T *self, const tr_frame *frame)   Presentation components only.
///     void on_render(const tr_world *w, tr_obj o, const T *self, tr_frame *frame)
///
/// Hooks run object by object, and within an object in attach order. One attached during a phase first runs in the
/// next.
#define TR_COMPONENT(...) TR_COMPONENT_(__VA_ARGS__, )

/// `tr_add(w, o, T, .field = value, ...)` adds what T needs, then a T with its defaults and the given fields; runs its
/// `on_attach`; and activates it. If T is single and `o` has one, it returns that one unchanged. NULL if `o` is dead or
/// being destroyed, or if a hook removed the component or something that it needs.
#define tr_add(w, o, ...) TR_ADD_(w, o, __VA_ARGS__, )
#define TR_ADD_(w, o, T, ...) \
    ((T *)TR_CALL2_(tr_component_add, tr_world *, w, tr_obj, o, TR_TYPE_OF_COMPONENT_, T, __VA_ARGS__))

/// As tr_add, with a copy of the whole `const T *value`, its lists and strings included.
#define tr_add_value(w, o, T, value) ((T *)tr_component_add(w, o, TR_TYPE_OF_COMPONENT_(T), 1 ? (value) : (const T *)0))

/// Spawns an object with its components, which is faster than adding them one by one. `on_attach` runs once all are
/// there, and a needed component takes its values from the list if it is in it.
///
///     tr_spawn_with(w, "shot", (tr_transform, .position = at) (Bullet, .speed = 20) (Hostile));
#define tr_spawn_with(w, name, components) TR_SPAWN_WITH_(TR_UNIQUE_, w, name, components)

/// Spawns `count` unnamed objects as tr_spawn_with would, only faster, and writes their handles to `objects` unless
/// that is NULL. Each type comes with `count` values, or NULL for its defaults.
///
///     tr_spawn_many(w, 1000, NULL, (tr_transform, places) (Bullet, NULL));
#define tr_spawn_many(w, count, objects, columns) TR_SPAWN_MANY_(w, count, objects, columns)

/// The object's T, active or not, to read or to write; the newest, if it has several. NULL if it has none. Write only
/// through what was handed out writable: that is how the world learns what to rewind.
#define tr_get(w, o, T) ((const T *)tr_get_(w, o, TR_DECLARATION_(T), sizeof(T)))
#define tr_mut(w, o, T) ((T *)tr_mut_(w, o, TR_DECLARATION_(T), sizeof(T)))
#define tr_has(w, o, T) (tr_get(w, o, T) != NULL)

/// Loops over the object's instances of T, newest first, as `it`. The body may add and remove them.
#define tr_each(w, o, T, it) TR_EACH_INSTANCE_(TR_UNIQUE_, tr_instances_get_(w, o, TR_TYPE(T)), const T *, it)
#define tr_each_mut(w, o, T, it) TR_EACH_INSTANCE_(TR_UNIQUE_, tr_instances_mut_(w, o, TR_TYPE(T)), T *, it)

/// Runs `on_detach` on the object's newest T, and removes it. False if there is none, if it is the last of a type that
/// another component needs, or if it or the object is already on its way out.
#define tr_remove(w, o, T) tr_component_remove(w, o, TR_TYPE(T))

/// As tr_remove, for this very instance.
TR_API bool tr_detach(tr_world *w, tr_obj o, const void *component);

/// Activates or deactivates a component of `o`. NULL if it is now as asked; otherwise why not, which is also logged.
TR_API const char *tr_enable(tr_world *w, tr_obj o, const void *component, bool on);

/// The component's own active flag. False if it is not attached to `o`.
TR_API bool tr_enabled(const tr_world *w, tr_obj o, const void *component);

// ---- The same by tr_type, for tools and bindings ----

/// A value and its type. The world owns the data of one that it gives, until the next sync point.
typedef struct tr_component {
    const tr_type *type;
    const void *data; ///< Where one is passed in, NULL means the defaults.
} tr_component;

/// What tr_add_value, tr_get, tr_mut, tr_remove, tr_spawn_with and tr_spawn_many do. Values are copied.
TR_API void *tr_component_add(tr_world *w, tr_obj o, const tr_type *type, const void *value);
TR_API const void *tr_component_get(const tr_world *w, tr_obj o, const tr_type *type);
TR_API void *tr_component_mut(tr_world *w, tr_obj o, const tr_type *type);
TR_API bool tr_component_remove(tr_world *w, tr_obj o, const tr_type *type);
TR_API tr_obj tr_spawn_components(tr_world *w, const char *name, const tr_component *components, size_t count);
TR_API void tr_spawn_columns(tr_world *w, size_t count, tr_obj *objects, const tr_component *columns, size_t width);

/// Writes up to `capacity` of the object's components in attach order, and returns how many it has.
TR_API size_t tr_components_of(const tr_world *w, tr_obj o, tr_component *components, size_t capacity);

TR_END_C_

#endif
