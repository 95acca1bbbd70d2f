// What a draft is made of. draft.c holds its world, draft_change.c its edits, draft_record.c the text that those keep
// of an object, and draft_overrides.c, draft_removed.c and draft_prefab.c deal with instances.
#ifndef TROUPE_SCENE_DRAFTING_H
#define TROUPE_SCENE_DRAFTING_H

#include "scene/saver.h"
#include "world/obj_key.h"
#include "world/value.h"

#include <troupe/unstable/draft.h>

/// What a key stands for.
typedef struct tr_keyed {
    tr_obj obj;
    uint64_t id; // the hash of its id in the file, while it waits for a load to bring it back
} tr_keyed;

/// Objects' indices. Zero stands before the first root and after the last.
typedef struct tr_root_links {
    uint32_t previous, next;
    bool is_listed;
} tr_root_links;

struct tr_draft {
    tr_world *w;
    char *file;
    tr_text unloaded; // the contents, while there is no world

    TR_ARRAY(tr_keyed) keyed; // by key
    tr_map keys;              // from a tr_obj_key

    TR_ARRAY(tr_root_links) roots; // by index
    bool roots_have_moved;         // since their notes were last given their order

    uint64_t id_seed;
    tr_edit *open;  // NULL until something is touched
    tr_map touched; // from a key to its entry in `open`
};

// ---- draft.c ----

void tr_draft_bind(tr_draft *draft, uint64_t key, tr_obj o);

/// Leaves `o` with no parent, and not among the roots.
void tr_draft_take_out(tr_draft *draft, tr_obj o);

/// Puts what was taken out ahead of `next`, or last if that is no child of `parent`.
void tr_draft_put(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj next);

/// Its next sibling, or the next root.
tr_obj tr_draft_next(const tr_draft *draft, tr_obj o);

/// NULL takes the id away, and the other gives one that nobody else will have.
void tr_draft_set_id(tr_draft *draft, tr_obj o, const char *id);
void tr_draft_give_id(tr_draft *draft, tr_obj o);

// ---- draft_change.c ----

/// Touches whatever refers to a key of `heirs`, which is a handle's bits, and has it refer to the value.
void tr_draft_redirect(tr_draft *draft, const tr_map *heirs);

/// As tr_draft_move, with nothing checked, and ahead of a part too.
void tr_draft_place(tr_draft *draft, tr_obj o, tr_obj parent, tr_obj before);

// ---- draft_record.c ----

/// All about an object but its place, or for TR_NO_OBJ about the singletons, as JSON that the caller frees. Gives NULL
/// and an error.
char *tr_draft_record(tr_draft *draft, tr_obj o, tr_error *error);

/// Makes an object, or the singletons, as a record says. The objects that it refers to must be there.
void tr_draft_restore(tr_draft *draft, tr_obj o, const char *record);

/// Takes the object's unknown data from its record. That which a load keeps has ids for references, and a save would
/// bring one back that was cleared since, if it came to lead to a part that its prefab lacks.
void tr_draft_renew_unknown(tr_world *w, tr_obj o, const char *record);

/// Gives an object these components in place of its own, and releases their values.
void tr_replace_components(tr_world *w, tr_obj o, const tr_component *components, const tr_activation *activations,
                           size_t count);

// ---- draft_overrides.c ----

/// An instance beside its prefab, as a save sees them. Each array in it has an item for each object of the prefab.
typedef struct tr_instance_survey {
    tr_saver saver;
    const tr_scene *prefab;
    const tr_obj *objects;      // what stands for it, or none
    tr_json_document *document; // the root's note, or NULL
} tr_instance_survey;

/// The caller ends it either way.
bool tr_survey_begin(tr_instance_survey *survey, tr_world *w, tr_obj root, tr_error *error);
void tr_survey_end(tr_instance_survey *survey);

/// Which object of the prefab `o` stands for.
static inline uint32_t tr_survey_part(const tr_instance_survey *survey, tr_obj o) {
    const tr_save_order *order = &survey->saver.order;
    return order->standings.at[order->nodes.at[o.index]].part;
}

/// Leaves the saver as tr_saver_write_changes does for a part, with what that wrote as its whole text.
bool tr_survey_compare(tr_instance_survey *survey, uint32_t part);

/// Which of its components in the prefab the override is of, or their count.
size_t tr_survey_base(tr_instance_survey *survey, const tr_override *override);

/// Takes back one override, and leaves the survey out of date.
bool tr_survey_revert(tr_instance_survey *survey, tr_draft *draft, const tr_override *override, tr_error *error);

/// Gives `to` one field of `from`, and its count if it has one, and releases `from`.
void tr_take_field(tr_world *w, const tr_type *type, const tr_field *field, void *to, void *from);

// ---- draft_removed.c. Both leave the root's note to the caller ----

/// Gives `o`, which has been touched, the component that the prefab has at `index`. Gives false and an error.
bool tr_survey_restore_component(tr_instance_survey *survey, tr_obj o, size_t index, tr_world *w, tr_error *error);

/// Makes a part and its descendants anew.
void tr_survey_restore_object(tr_instance_survey *survey, tr_draft *draft, uint32_t part);

#endif
