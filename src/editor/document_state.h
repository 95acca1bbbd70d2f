// What a document is made of. document.c holds its world and its file, document_disk.c watches the disk and keeps
// unsaved work, document_history.c has its edits, and document_preview.c shows first frames.
#ifndef TROUPE_EDITOR_DOCUMENT_STATE_H
#define TROUPE_EDITOR_DOCUMENT_STATE_H

#include "alloc.h"
#include "document.h"

#include <troupe/unstable/draft.h>

typedef enum document_kind {
    KIND_SCENE,
    KIND_MAP,
    KIND_MODEL,
    KIND_LIVE,
} document_kind;

/// A change to the scene, or else to the file of a prefab.
typedef struct act {
    tr_edit *change;
    char *path, *texts[2]; // before and after
    char *scene;           // before, since what another prefab makes of an instance cannot be worked back
} act;

typedef struct step {
    char label[80];
    TR_ARRAY(act) acts;
} step;

/// Enough of a file's status to tell that it was written. All zero if there is none.
typedef struct stamp {
    int64_t seconds, nanoseconds, size, node;
} stamp;

typedef struct watched {
    tr_prefab prefab;
    stamp seen;
    bool is_stand_in; // for a file that was missing
} watched;

/// A component that a preview has changed.
typedef struct covered {
    tr_obj obj;
    const tr_type *type;
    size_t offset; // of its own value in `covered_bytes`
} covered;

struct document {
    document_kind kind;
    tr_draft *draft; // of a scene
    tr_world *world; // the draft's, if that has one
    tr_assets *assets;
    char *path, *folder;
    uint64_t serial, revision, shape_revision;

    TR_ARRAY(step) steps;
    size_t done, saved; // counts of steps. No undoing or redoing leads to SIZE_MAX
    step open;
    int depth;
    uint64_t gesture;
    document_options live;   // for its functions
    uint64_t begun_revision; // as the open edit began

    TR_ARRAY(covered) covered;
    TR_ARRAY(unsigned char) covered_bytes;

    bool is_first_scene, is_prefab;
    bool has_old_names; // in its file, which the next run would not know
    uint64_t hash;      // of the file's bytes, as they were read or written
    stamp seen;
    TR_ARRAY(watched) prefabs;
    double next_look;

    char *recovery_folder;
    bool has_found_work, has_kept_work;
    uint64_t kept_revision;
    double next_keeping;
};

// ---- document.c ----

/// NULL unless the world is a draft's.
tr_draft *document_draft(const document *doc);

/// An empty world with the game's assets, and a cache that has read no prefab yet.
tr_world *document_new_world(const document *doc);

/// Replaces the contents, and leaves the history alone.
bool document_load(document *doc, const char *text, size_t size, tr_error *error);

/// Builds the world again, from the prefabs that are on the disk now.
bool document_refresh(document *doc, tr_error *error);

// ---- document_disk.c ----

uint64_t disk_hash(const char *bytes, size_t size);
stamp disk_stamp(const char *path);

/// Makes the folders above a file.
void disk_make_way(const char *path);

/// Starts to watch the prefabs that the world has read since the last call.
void document_watch_prefabs(document *doc);

void document_look_for_work(document *doc);
void document_drop_kept_work(document *doc);

// ---- document_history.c ----

void document_forget_history(document *doc);

/// Within an edit: replaces a prefab's file, if it still has `before`, and builds the world again. It takes over none
/// of the texts. After false and an error, cancel.
bool document_rewrite_prefab(document *doc, const char *path, const char *before, const char *after, tr_error *error);

#endif
