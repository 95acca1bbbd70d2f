// Prefabs: scene files with one root, of which scenes and code make instances. An instance remembers its prefab, so a
// save writes only how it differs, and an edit to the prefab reaches every instance at the next start. A call that
// takes a world belongs to the thread that has it.
#ifndef TROUPE_PREFAB_H
#define TROUPE_PREFAB_H

#include <troupe/system.h>

TR_BEGIN_C_

/// The limits of prefabs.
enum {
    TR_PREFAB_MAX_NESTING = 32,     ///< Files in a chain of prefabs that hold each other.
    TR_PREFAB_MAX_OBJECTS = 100000, ///< In one prefab, with those of the prefabs that it holds.
    TR_PREFAB_MAX_ID = 1024,        ///< Bytes in an id within a prefab, with those of the instances around it.
};

/// A prefab, by its path from the game's folder. Zero is none. A component can hold one, and a scene that sets such a
/// field has the prefab read along with it.
TR_ASSET(tr_prefab);

/// The prefab at a path such as "prefabs/orc.json". It reads no file, and any thread may call it.
TR_API tr_prefab tr_prefab_at(const char *path);

// ---- Instances ----

/// Zero means the default. A root that is placed gets a transform, if it has none.
typedef struct tr_spawn_options {
    tr_obj parent;           ///< None.
    const tr_vec3 *position; ///< The root's, within its parent: as the prefab has it.
    const tr_quat *rotation; ///< Likewise.
} tr_spawn_options;

/// Makes an instance and gives its root. `on_attach` runs once all of it is there and in place, parents first. It is no
/// sync point, so hooks may call it. `options` may be NULL.
///
/// Gives no object if `prefab` is none, if the parent is dead or being destroyed, or if the file is missing or broken,
/// which is logged once. A prefab that is not in the world's cache yet is read on the spot.
TR_API tr_obj tr_spawn_prefab(tr_world *w, tr_prefab prefab, const tr_spawn_options *options);

/// The same from a system, with a handle as tr_command_spawn gives. The options are copied.
TR_API tr_obj tr_command_spawn_prefab(tr_commands *commands, tr_prefab prefab, const tr_spawn_options *options);

/// The prefab of which `o` is the root of an instance, or none. A clone of an instance is one too.
TR_API tr_prefab tr_prefab_of(const tr_world *w, tr_obj o);

// ---- The cache ----

/// The prefabs of one game. Any thread may use it, and any number of worlds may share it. It reads each file once, and
/// a prefab that failed to spawn never will: so a tick that is run again gives the same, whatever happens on the disk.
typedef struct tr_prefabs tr_prefabs;

/// An empty cache for paths from `folder`; NULL is the working folder. The caller releases it.
TR_API tr_prefabs *tr_prefabs_create(const char *folder);

/// Gives up the caller's hold. The cache lasts until the worlds and scenes that use it are gone too. NULL does nothing.
TR_API void tr_prefabs_release(tr_prefabs *prefabs);

/// Reads a prefab now, with those that it holds or names in fields, so that no tick waits for the disk. Gives false and
/// an error if it is missing or broken.
TR_API bool tr_prefabs_load(tr_prefabs *prefabs, tr_prefab prefab, tr_error *error);

/// Makes `prefabs` the world's cache. A world that is given none takes that of the first scene that it loads, or else
/// makes one for the working folder when it first needs one.
TR_API void tr_world_set_prefabs(tr_world *w, tr_prefabs *prefabs);

/// The world's cache, which the world holds.
TR_API tr_prefabs *tr_world_prefabs(tr_world *w);

TR_END_C_

#endif
