// Drafts: scenes that a tool has open, whose changes can be taken back. A draft belongs to the thread that has its
// world.
//
// Its world must not tick. No on_attach or on_detach runs in it, so it holds just what its file does, and a component
// that has an on_attach is never activated. Change it with the ordinary calls, having told the draft:
//
//     tr_draft_touch(draft, gate);
//     tr_add(w, gate, Turret, .range = 12);
//     tr_edit *edit = tr_draft_commit(draft, &error);
//     tr_draft_undo(draft, edit);
#ifndef TROUPE_UNSTABLE_DRAFT_H
#define TROUPE_UNSTABLE_DRAFT_H

#include <troupe/scene.h>

TR_BEGIN_C_

/// A scene that is being edited.
typedef struct tr_draft tr_draft;

// ---- Contents ----

/// One with no world yet, which the caller destroys. Destroying NULL does nothing.
TR_API tr_draft *tr_draft_create(void);
TR_API void tr_draft_destroy(tr_draft *draft);

/// Takes over `w`, which is empty and has its assets and prefabs, and fills it from `size` bytes of a scene. `file` is
/// for errors, and may be NULL. Earlier edits apply only if the draft once held just that. On failure `w` is
/// destroyed, and the draft is as it was. A prefab that is missing gets an empty stand-in, which stays in the world's
/// cache: so do not share that with a game.
TR_API bool tr_draft_load(tr_draft *draft, tr_world *w, const void *text, size_t size, const char *file,
                          tr_error *error);

/// The same from the draft's own contents, after prefabs or types have changed. Earlier edits still apply.
TR_API bool tr_draft_reload(tr_draft *draft, tr_world *w, tr_error *error);

/// Destroys the world, and keeps the contents as text until the next reload. Gives false and an error.
TR_API bool tr_draft_unload(tr_draft *draft, tr_error *error);

/// NULL while it has none. The calls below need one.
TR_API tr_world *tr_draft_world(const tr_draft *draft);

/// The scene as tr_scene_save_text gives it; or, unless it is NULL, the `written_size` bytes of an earlier form of it
/// with only the differences worked in. Where that would not load as the draft, only its comments are kept.
TR_API char *tr_draft_text(tr_draft *draft, const char *written, size_t written_size, size_t *size, tr_error *error);

/// Whether a scene's text has an old name that works only until the process ends, since a reload has guessed what it
/// was renamed to. tr_draft_text writes the new one.
TR_API bool tr_scene_has_guessed_names(const void *text, size_t size);

/// A number from 1 that stands for an object through undoing and loading, which change handles. Zero for a dead one.
TR_API uint64_t tr_draft_key(tr_draft *draft, tr_obj o);
TR_API tr_obj tr_draft_object(const tr_draft *draft, uint64_t key);

/// The root that a save writes after `o`. TR_NO_OBJ comes before the first and after the last.
TR_API tr_obj tr_draft_next_root(const tr_draft *draft, tr_obj o);

// ---- Edits ----

/// Call it before changing an object's name, tag, flag or components; with TR_NO_OBJ, before changing a singleton.
TR_API void tr_draft_touch(tr_draft *draft, tr_obj o);

/// Call it on what was just spawned, cloned or loaded as a root or a last child. It and its descendants get new ids.
TR_API void tr_draft_adopt(tr_draft *draft, tr_obj o);

/// In place of tr_set_parent: ahead of `before`, or last, but never ahead of a part of an instance. Gives false and an
/// error for a cycle, and if `o` is such a part.
TR_API bool tr_draft_move(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj before, tr_error *error);

/// In place of tr_destroy. It visits every component that can refer to an object.
TR_API void tr_draft_delete(tr_draft *draft, const tr_obj *objects, size_t count);

/// What became of the objects that were touched, by the names of types and fields, so that it outlasts new code.
typedef struct tr_edit tr_edit;

/// Gives all that was done since the last commit, which the caller frees. It is no sync point. If a file could not hold
/// the result, it cancels, and gives NULL and an error.
TR_API tr_edit *tr_draft_commit(tr_draft *draft, tr_error *error);
TR_API void tr_draft_cancel(tr_draft *draft);

/// Undo edits from the newest, and redo them from the oldest. Each costs what it touched.
TR_API void tr_draft_undo(tr_draft *draft, const tr_edit *edit);
TR_API void tr_draft_redo(tr_draft *draft, const tr_edit *edit);

/// How much an edit alters.
typedef enum tr_edit_reach {
    TR_EDIT_NOTHING,
    TR_EDIT_VALUES,
    TR_EDIT_OUTLINE, ///< Objects came, went, moved or were renamed.
} tr_edit_reach;
/// Tells a tool what it has to show anew.
TR_API tr_edit_reach tr_edit_reach_of(const tr_edit *edit);

/// NULL does nothing.
TR_API void tr_edit_free(tr_edit *edit);

// ---- Instances of prefabs ----

/// One way in which an instance differs from its prefab, as a save would write it.
typedef struct tr_override {
    enum tr_override_kind {
        TR_OVERRIDE_NAME,
        TR_OVERRIDE_TAG,
        TR_OVERRIDE_ACTIVE,
        TR_OVERRIDE_ENABLED, ///< A component's flag.
        TR_OVERRIDE_FIELD,
        TR_OVERRIDE_ADDED_COMPONENT,
        TR_OVERRIDE_REMOVED_COMPONENT,
        TR_OVERRIDE_ADDED_OBJECT,
        TR_OVERRIDE_REMOVED_OBJECT, ///< `obj` is its parent.
    } kind;
    tr_obj obj;
    size_t component; ///< As tr_components_of counts. For what was removed, its number in the prefab.
    const tr_type *type;
    const tr_field *field;
    const char *name; ///< Of the object, removed or not.
} tr_override;

/// Writes up to `capacity` of the overrides of the instance whose root is `root`, and gives how many it has.
TR_API size_t tr_draft_overrides(tr_draft *draft, tr_obj root, tr_override *overrides, size_t capacity);

/// Lets one override follow the prefab again. With NULL a new instance takes the place of this one, with its id, name,
/// position and rotation and the references to it. Gives the root, or no object and an error.
TR_API tr_obj tr_draft_revert(tr_draft *draft, tr_obj root, const tr_override *only, tr_error *error);

/// Moves one override into `prefab`, a draft of the instance's prefab: save that, and then reload this one. With NULL
/// it moves all but the root's name, position and rotation, and leaves plain objects, to be linked after the reload.
/// After false and an error, cancel.
TR_API bool tr_draft_apply(tr_draft *draft, tr_obj root, const tr_override *only, tr_draft *prefab, tr_error *error);

/// After the reload that follows the applying of an added object: the part that the prefab has gained takes the place
/// of `added`, and the references to it. Gives false and an error.
TR_API bool tr_draft_give_way(tr_draft *draft, tr_obj added, tr_error *error);

/// Makes `root` and its descendants an instance of a prefab that has the same hierarchy. Gives false and an error.
TR_API bool tr_draft_link(tr_draft *draft, tr_obj root, tr_prefab prefab, tr_error *error);

// ---- For tools, on any world ----

/// As tr_scene_save_text, but only `root` and its descendants. References to other objects are null.
TR_API char *tr_scene_save_subtree(tr_world *w, tr_obj root, size_t *size, tr_error *error);

/// The root of the instance of which `o` is the root or a part, or no object.
TR_API tr_obj tr_instance_root(const tr_world *w, tr_obj o);

/// The component that tr_components_of gives at `index`, writable; or NULL.
TR_API void *tr_component_at(tr_world *w, tr_obj o, size_t index);

/// Whether a save would write the component as active. `refusal` gets what its on_enable has against that, or NULL.
TR_API bool tr_wants_enabling(tr_world *w, tr_obj o, const void *component, const char **refusal);

/// Writes up to `capacity` names of the unknown data that a load has kept with `o`, or for TR_NO_OBJ with the
/// singletons, and gives how many there are: a type, "Type.field" or a key. What is unknown in an instance's changes is
/// not among them. The second call drops that of an object.
TR_API size_t tr_unknown_names(const tr_world *w, tr_obj o, tr_name *names, size_t capacity);
TR_API void tr_drop_unknown(tr_world *w, tr_obj o);

/// Writes up to `capacity` of the prefabs that the cache has read, in no order, and gives how many there are.
TR_API size_t tr_prefabs_list(tr_prefabs *prefabs, tr_prefab *list, size_t capacity);

TR_END_C_

#endif
