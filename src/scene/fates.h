// What an instance or an override makes of an object of the prefab, and of its components. Loading and saving both
// ask here, so they agree on what applies and what has lost its target.
#ifndef TROUPE_SCENE_FATES_H
#define TROUPE_SCENE_FATES_H

#include "scene/contents.h"

typedef struct tr_fate {
    tr_json change; // the first entry that sets its fields, or missing
    bool is_dropped;
} tr_fate;

/// Fills one for each of the object's components. One that a staying component needs is not dropped.
void tr_fates_of(const tr_source *base, tr_json json, tr_fate *fates);

/// Which of the object's components a name such as "Turret" or "Lamp#2" means, or their count.
size_t tr_target_of(const tr_source *base, const char *name);

/// Which of them an entry in "components" changes, being of a single type that the object has; or their count.
size_t tr_target_of_added(const tr_source *base, const tr_fate *fates, const tr_type *type);

/// The name by which tr_target_of finds a component, which the caller frees.
char *tr_target_name(const tr_source *base, size_t index);

/// The index in a prefab, which may be NULL, of the part that an override is for; or zero.
uint32_t tr_part_for(const tr_scene *prefab, tr_json override);

/// Whether an override removes its part.
bool tr_is_removal(tr_json override);

#endif
