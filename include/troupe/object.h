// Objects: their lifetimes, names, tags, active flags and hierarchy. Every change is visible at once. With a dead or
// zero handle, reads give nothing and writes do nothing. The calls belong to the thread that has the world.
#ifndef TROUPE_OBJECT_H
#define TROUPE_OBJECT_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// No object.
static const tr_obj TR_NO_OBJ = {0, 0};

/// Whether two handles are equal. Two dead ones may be.
static inline bool tr_same(tr_obj a, tr_obj b) {
    return a.index == b.index && a.generation == b.generation;
}

// ---- Lifetime ----

/// A new, active root with no components. `name` may be NULL. No object, while the world is being destroyed.
TR_API tr_obj tr_spawn(tr_world *w, const char *name);

/// Copies `o` and its descendants under the same parent. References into the subtree point to the copies. `on_attach`
/// runs once all are there, parents first. No object, if `o` is dead or its parent is being destroyed.
TR_API tr_obj tr_clone(tr_world *w, tr_obj o);

/// Destroys `o` and its descendants now: children before their parent, and on each object `on_detach` in reverse attach
/// order. In those hooks the object is still whole, but takes no new components, children or parent, and loses none.
TR_API void tr_destroy(tr_world *w, tr_obj o);

/// Destroys `o` at the end of this tick, or of the next one if none is running.
TR_API void tr_destroy_later(tr_world *w, tr_obj o);

/// Whether `o` has been spawned and not destroyed; and how many objects that is true of, active or not.
TR_API bool tr_alive(const tr_world *w, tr_obj o);
TR_API size_t tr_object_count(const tr_world *w);

// ---- Names and tags ----

/// Neither need be unique. NULL or "" is none. The text that comes back lives as long as the process, and is "" for
/// none.
TR_API void tr_set_name(tr_world *w, tr_obj o, const char *name);
TR_API void tr_set_tag(tr_world *w, tr_obj o, const char *tag);
TR_API const char *tr_name_of(const tr_world *w, tr_obj o);
TR_API const char *tr_tag_of(const tr_world *w, tr_obj o);

/// The living object that has held this name, or this tag, the longest. Inactive objects count.
TR_API tr_obj tr_find(const tr_world *w, const char *name);
TR_API tr_obj tr_find_tagged(const tr_world *w, const char *tag);

/// The object that took the same tag next after `o`.
TR_API tr_obj tr_next_tagged(const tr_world *w, tr_obj o);

// ---- Active flags ----

/// Sets the object's own flag. The components of an inactive object get no hooks but attach and detach, and no systems.
TR_API void tr_set_active(tr_world *w, tr_obj o, bool active);

/// Whether `o` and all its ancestors are active.
TR_API bool tr_is_active(const tr_world *w, tr_obj o);

/// The object's own flag.
TR_API bool tr_is_active_self(const tr_world *w, tr_obj o);

// ---- Hierarchy ----

/// Makes `child` the last child of `parent`, or a root if that is TR_NO_OBJ, and keeps its local transform. False, with
/// nothing changed, for a cycle or if either is dead or being destroyed.
TR_API bool tr_set_parent(tr_world *w, tr_obj child, tr_obj parent);

/// The objects next to `o` in the hierarchy, or no object.
TR_API tr_obj tr_parent(const tr_world *w, tr_obj o);
TR_API tr_obj tr_first_child(const tr_world *w, tr_obj o);
TR_API tr_obj tr_next_sibling(const tr_world *w, tr_obj o); ///< Roots have none.

/// The object after `o` in a walk of `root`'s subtree, parents first, which starts at `root`.
TR_API tr_obj tr_next_within(const tr_world *w, tr_obj o, tr_obj root);

TR_END_C_

#endif
