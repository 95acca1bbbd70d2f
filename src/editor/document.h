// A scene or a prefab that is open: its world, its file, and the history of its edits. It has no GUI.
//
// The world is a draft (see troupe/unstable/draft.h): it never ticks, and no on_attach or on_detach runs in it. Change
// it with the engine's ordinary calls, inside an edit, and touch each object first:
//
//     document_begin(doc, "Move");
//     document_touch(doc, obj);
//     tr_mut(document_world(doc), obj, tr_transform)->position = to; // as often as you like, over any number of frames
//     document_end(doc);
//
// Touching and ending keep component pointers alive, and in a draft so does beginning. All else may be a sync point.
#ifndef TROUPE_EDITOR_DOCUMENT_H
#define TROUPE_EDITOR_DOCUMENT_H

#include <troupe/assets.h>
#include <troupe/core.h>

typedef struct document document;

// ---- The file ----

/// Whether a scene's file has a name that the code has lost, and that works only until the editor ends. A document
/// whose file has one is dirty.
bool disk_has_old_names(const char *path);

typedef struct document_options {
    const char *folder;      ///< The game's.
    tr_assets *assets;       ///< For the world, or NULL. It must outlive the document.
    const char *recovery;    ///< The folder in which unsaved work is kept, or NULL for none.
    const char *first_scene; ///< The game's, or NULL.

    /// For whoever keeps the history of a running world, or NULL. Each is called once for an edit, with its outermost
    /// level. `label` is NULL if the edit was cancelled or touched nothing.
    void (*before_live_edit)(void *context);
    void (*after_live_edit)(void *context, const char *label, uint64_t gesture);
    void *context;
} document_options;

/// Opens a scene or a prefab. With no `path` it is an empty scene that has no file yet. A Tiled map or a model opens
/// read-only. Gives NULL and an error.
document *document_open(const char *path, const document_options *options, tr_error *error);

/// A document with no file over a running world, which it does not own. Edits apply at once, run the hooks, and have no
/// history here.
document *document_over(tr_world *world, const document_options *options);

/// Drops unsaved work, and what was kept to recover it. NULL does nothing.
void document_close(document *doc);

/// As document_close, but unsaved work is kept for the next run.
void document_abandon(document *doc);

/// It is another one after the file, a prefab or the game's types were read again. The serial number then goes up.
tr_world *document_world(const document *doc);
uint64_t document_world_serial(const document *doc);

const char *document_path(const document *doc);   ///< Absolute, or NULL.
const char *document_folder(const document *doc); ///< The game's, absolute.
bool document_is_dirty(const document *doc);
bool document_is_live(const document *doc); ///< It came from document_over.

/// Whether its file has had one root, and so could be instantiated, since it was read, and is not the first scene.
bool document_is_prefab(const document *doc);

/// Why it cannot be changed, or NULL.
const char *document_read_only(const document *doc);

/// The scene in canonical form, for playing it. The caller frees it with tr_bytes_free. Gives NULL and an error.
char *document_text(document *doc, size_t *size, tr_error *error);

typedef enum document_saved {
    DOCUMENT_SAVED,
    DOCUMENT_CONFLICT, ///< The file has changed since it was read, or another is in the way. Ask, and then overwrite.
    DOCUMENT_FAILED,
} document_saved;

/// Writes the document, with the comments and the layout of its file, to `path`, which becomes its file; NULL is the
/// present one. Unless it gives DOCUMENT_SAVED, nothing is written and `error` says why.
document_saved document_save(document *doc, const char *path, bool overwrite, tr_error *error);

/// Reads the file again, which drops unsaved work and the history. After a failure the document is as it was.
bool document_revert(document *doc, tr_error *error);

typedef enum document_news {
    DOCUMENT_QUIET,
    DOCUMENT_RELOADED, ///< The file changed and nothing was unsaved, or a prefab changed: the world is another.
    DOCUMENT_OUTDATED, ///< The file changed under unsaved work. It is said once for each change.
    DOCUMENT_TROUBLE,  ///< See `error`: a changed file does not load, or unsaved work cannot be kept.
} document_news;

/// Once a frame, with any steady time: now and then it looks at the disk, and keeps unsaved work for a crash.
document_news document_upkeep(document *doc, double seconds, tr_error *error);

/// Keeps unsaved work at once, before something that may well crash. A failure is logged.
void document_keep_work(document *doc);

/// Whether a run that did not close this document left unsaved work. It stays until it is recovered or discarded.
bool document_can_recover(const document *doc);
bool document_recover(document *doc, tr_error *error);
void document_discard_recovery(document *doc);

/// Around a swap of the game's code. Between the two the document has no world, and holds nothing of any type. If the
/// scene does not fit the new code, waking gives false and an error: the document is then empty and read-only, and the
/// next swap tries again.
void document_sleep(document *doc);
bool document_wake(document *doc, tr_error *error);

/// Has the animators of a draft show their first frames, which their on_attach would, until the next call here or to
/// anything that edits or saves. Without `models` only sprites change, so every transform is still the file's.
void document_preview(document *doc, bool models);
void document_end_preview(document *doc);

// ---- Which object is which ----

/// Stands for one object for as long as the document is open: through deleting and undoing, and from one world to the
/// next, all of which change handles. Keep a selection as keys. Zero is none.
typedef uint64_t document_key;

document_key document_key_of(document *doc, tr_obj obj);
tr_obj document_object(const document *doc, document_key key); ///< None while it does not exist.

/// Visits the roots in their order, and gives an object's next sibling or the next root, which for TR_NO_OBJ is the
/// first. A running world's roots have none.
void document_each_root(const document *doc, void (*visit)(void *context, tr_obj root), void *context);
tr_obj document_next(const document *doc, tr_obj obj);

/// Goes up with every change, and `shape` with each one to the hierarchy or to a name.
uint64_t document_revision(const document *doc);
uint64_t document_shape_revision(const document *doc);

// ---- Edits ----

/// Opens an edit, which may stay open over many frames. Edits nest, and the outermost gives the step its label.
void document_begin(document *doc, const char *label);

/// Before an object's name, tag, flag or components change. It is cheap to repeat. To spawn, destroy or reparent, use
/// edits.h.
void document_touch(document *doc, tr_obj obj);
void document_touch_singleton(document *doc, const tr_type *type);

/// Makes one step of the history, unless nothing changed. An edit that leaves what a file cannot hold, such as NaN, is
/// taken back and logged.
void document_end(document *doc);

/// As document_end, but joins the last step if that ended with the same `gesture`, unless that is zero.
void document_end_merging(document *doc, uint64_t gesture);

/// Closes the edit, at every level, and puts back what it touched.
void document_cancel(document *doc);

bool document_is_editing(const document *doc);

/// The label of the step that each would take, or NULL if there is none or an edit is open.
const char *document_undo_label(const document *doc);
const char *document_redo_label(const document *doc);

/// Each gives false and an error if the step cannot be taken.
bool document_undo(document *doc, tr_error *error);
bool document_redo(document *doc, tr_error *error);

#endif
