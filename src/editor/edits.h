// What can be done to a document's objects. Each call is one step of its history, or a part of the edit that is open.
#ifndef TROUPE_EDITOR_EDITS_H
#define TROUPE_EDITOR_EDITS_H

#include "document.h"

#include <troupe/unstable/draft.h>

/// False and an error if the document is read-only. The calls below then do nothing.
bool edit_is_allowed(const document *doc, tr_error *error);

// ---- Objects ----

/// A new last child of `parent`, or root, with copies of `components`.
tr_obj edit_create(document *doc, tr_obj parent, const char *name, const tr_component *components, size_t count);

/// Makes what suits a file, by its path from the game's folder: an instance of a prefab or a model, or an object with a
/// sprite, a mesh or a sound. `position` is in the world, and may be NULL. Gives no object and an error.
tr_obj edit_instantiate(document *doc, const char *asset, tr_obj parent, const tr_vec3 *position, tr_error *error);

/// Puts a copy of each object after it, and stores it in `copies`, which may be `objects`. One that is inside another
/// of them gets none of its own, and the last of `copies` are then no object.
void edit_duplicate(document *doc, const tr_obj *objects, size_t count, tr_obj *copies);

/// With their descendants. References to them become none, until it is undone.
void edit_delete(document *doc, const tr_obj *objects, size_t count);

/// Makes them children of `parent`, or roots, ahead of `before`, or last. They keep their places in the world. Gives
/// false and an error, with nothing changed, for a cycle.
bool edit_move(document *doc, const tr_obj *objects, size_t count, tr_obj parent, tr_obj before, tr_error *error);

void edit_rename(document *doc, tr_obj obj, const char *name);

/// Adds a scene with one root, such as tr_scene_save_subtree gives. Gives no object and an error.
tr_obj edit_paste(document *doc, const char *text, tr_obj parent, tr_error *error);

// ---- Prefabs. `root` is that of an instance, and an `only` of NULL stands for all of its overrides ----

/// Writes an object and its descendants to a new file, by its path from the game's folder, and makes them an instance
/// of it. Undoing that leaves the file. Gives false and an error.
bool edit_make_prefab(document *doc, tr_obj root, const char *asset, tr_error *error);

/// As tr_draft_overrides. There are none in a running world.
size_t edit_overrides(document *doc, tr_obj root, tr_override *overrides, size_t capacity);

/// Gives the root, which may be another; or no object and an error.
tr_obj edit_revert(document *doc, tr_obj root, const tr_override *only, tr_error *error);

/// Rewrites the prefab's file, as does undoing it, so the world is another afterwards. Gives false and an error.
bool edit_apply(document *doc, tr_obj root, const tr_override *only, tr_error *error);

#endif
