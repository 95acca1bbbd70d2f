// From a world to states.
#include "net/realm.h"

#include "sim/cues.h"

#include <troupe/motion.h>
#include <troupe/prefab.h>

// Gives the state's words, with a blank head.
static uint32_t *begin_head(tr_realm *realm) {
    realm->words.count = realm->names.count = 0;
    uint32_t *head = memset(tr_array_add(&realm->words, TR_HEAD_END), 0, TR_HEAD_END * sizeof *head);
    head[0] = tr_label_for(TR_HEAD_TYPE, TR_EXTENT_OPEN, true, TR_HEAD_END - 1);
    return head;
}

void tr_capture_part(tr_realm *realm, const tr_codec *codec, uint32_t type, tr_extent extent, bool enabled,
                     const void *value) {
    const size_t at = realm->words.count;
    tr_array_push(&realm->words, 0);
    tr_words_capture(codec, &realm->schema->types.at[type].plans[extent], value, &realm->words);
    realm->words.at[at] = tr_label_for(type, extent, enabled, realm->words.count - at - 1);
}

// ---- Objects ----

static void capture_head(tr_realm *realm, tr_obj o, const tr_replicated *replicated, bool owned) {
    const tr_world *w = realm->w;
    const uint32_t word = tr_word_of(w, o.index);
    uint32_t *head = begin_head(realm);
    head[TR_HEAD_ID] = tr_replicated_id(realm, o, replicated);
    head[TR_HEAD_FLAGS] = (replicated->predicted ? TR_HEAD_PREDICTED : 0U) |
                          (replicated->own_look ? TR_HEAD_OWN_LOOK : 0U) |
                          (replicated->predicted_by_all ? TR_HEAD_PREDICTED_BY_ALL : 0U) |
                          (word & TR_WORD_SWITCHED_OFF ? TR_HEAD_SWITCHED_OFF : 0U) | (owned ? TR_HEAD_OWNED : 0U);
    head[TR_HEAD_PLAYER] = replicated->owner;
    head[TR_HEAD_STEP] = tr_word_of_float(replicated->step);
    if (word & TR_WORD_LINKED) head[TR_HEAD_PARENT] = tr_realm_id_of(realm, tr_parent(w, o));
    if (!(word & TR_WORD_LABELLED)) return;
    tr_put_name_words(&realm->codec, head + TR_HEAD_NAME, tr_bearer_at(w, TR_LABEL_NAME, o.index).label);
    tr_put_name_words(&realm->codec, head + TR_HEAD_TAG, tr_bearer_at(w, TR_LABEL_TAG, o.index).label);
    tr_put_name_words(&realm->codec, head + TR_HEAD_PREFAB, tr_prefab_of(w, o).path);
}

// Lists the components that travel, newest first, and gives the transform.
static const tr_transform *list_instances(tr_realm *realm, tr_obj o, bool own_look) {
    const tr_transform *transform = NULL;
    realm->instances.count = 0;
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(realm->w, o.index); tr_cursor_next(&cursor, &instance);) {
        if (instance.type == realm->w->transform) transform = instance.data;
        const tr_net_type *type = &realm->schema->types.at[tr_schema_number(realm->schema, instance.type)];
        if (type->replicated && !(own_look && type->is_look)) tr_array_push(&realm->instances, instance);
    }
    return transform;
}

// Whether whoever predicts the object finds its position and rotation from its path alone.
static bool places_itself(const tr_world *w, tr_obj o, const tr_replicated *replicated) {
    const tr_path_mover *mover = replicated->predicted_by_all ? tr_get(w, o, tr_path_mover) : NULL;
    return mover && mover->points.count > 0 && replicated->step == 0 && !tr_player_of(w, o) && tr_is_active(w, o) &&
           tr_enabled(w, o, mover);
}

void tr_capture_object(tr_realm *realm, tr_obj o, bool owned) {
    const tr_replicated *replicated = tr_get(realm->w, o, tr_replicated);
    capture_head(realm, o, replicated, owned);
    const tr_transform *transform = list_instances(realm, o, replicated->own_look);
    if (transform) {
        uint32_t *part = tr_array_add(&realm->words, 1 + TR_TRANSFORM_WORDS);
        *part = tr_label_for(TR_TRANSFORM_TYPE, TR_EXTENT_OPEN, true, TR_TRANSFORM_WORDS);
        tr_transform_to_words(transform, replicated->step, part + 1);
        if (owned && places_itself(realm->w, o, replicated)) memset(part + 1, 0, TR_POSE_WORDS * sizeof *part);
    }
    const tr_record *controlled = tr_record_of(TR_TYPE(tr_controlled));
    for (size_t i = realm->instances.count; i-- > 0;) {
        const tr_instance *instance = &realm->instances.at[i];
        const uint32_t type = tr_schema_number(realm->schema, instance->type);
        if (instance->type == controlled)
            realm->words.at[TR_HEAD_PLAYER] = ((const tr_controlled *)instance->data)->player;
        // What on_enable refuses here, as for want of a file, it may allow there.
        tr_capture_part(realm, &realm->codec, type,
                        owned && realm->schema->types.at[type].has_owned_fields ? TR_EXTENT_OWNED : TR_EXTENT_OPEN,
                        instance->flags & (TR_PART_ENABLED | TR_PART_WANTED | TR_PART_REFUSED), instance->data);
    }
}

void tr_round_object(tr_realm *realm, tr_obj o) {
    tr_world *w = realm->w;
    const float step = tr_float_of_word(realm->words.at[TR_HEAD_STEP]);
    const tr_transform *transform = step > 0 ? tr_get(w, o, tr_transform) : NULL;
    if (transform) {
        const tr_transform rounded = tr_transform_of_words(realm->words.at + TR_HEAD_END + 1, step);
        uint32_t now[TR_TRANSFORM_WORDS], then[TR_TRANSFORM_WORDS];
        if (memcmp(memcpy(now, transform, sizeof now), memcpy(then, &rounded, sizeof then), sizeof now) != 0)
            *tr_mut(w, o, tr_transform) = rounded;
    }
    for (size_t i = 0; i < realm->instances.count; i++) {
        const tr_instance *instance = &realm->instances.at[i];
        const tr_word_plan *plan =
            &realm->schema->types.at[tr_schema_number(realm->schema, instance->type)].plans[TR_EXTENT_OWNED];
        if (plan->stepped && tr_is_off_step(w, plan, instance->data))
            tr_round_to_steps(w, plan, tr_instance_write(w, o, instance));
    }
}

// ---- Singletons and messages ----

// Any struct may be one. That a client has written one which the server never did must be put right too, but few
// components are also singletons.
static bool is_singleton(const tr_world *w, const tr_net_type *type) {
    return type->record && type->plans[TR_EXTENT_OPEN].ops.count &&
           (tr_type_state_of(w, type->record).singleton ||
            !(type->record->type.component || tr_net_builtin_of(&type->record->type)));
}

void tr_capture_world(tr_realm *realm) {
    begin_head(realm)[TR_HEAD_ID] = TR_WORLD_ID;
    for (uint32_t i = TR_FIRST_NET_TYPE; i < realm->schema->types.count; i++) {
        const tr_net_type *type = &realm->schema->types.at[i];
        if (is_singleton(realm->w, type))
            tr_capture_part(realm, &realm->codec, i, TR_EXTENT_OPEN, true,
                            tr_single_get(realm->w, &type->record->type));
    }
}

void tr_round_singletons(tr_realm *realm) {
    for (size_t i = TR_FIRST_NET_TYPE; i < realm->schema->types.count; i++) {
        const tr_record *record = realm->schema->types.at[i].record;
        const tr_word_plan *plan = &realm->schema->types.at[i].plans[TR_EXTENT_OPEN];
        if (plan->stepped && tr_type_state_of(realm->w, record).singleton &&
            tr_is_off_step(realm->w, plan, tr_single_get(realm->w, &record->type)))
            tr_round_to_steps(realm->w, plan, tr_single_mut(realm->w, &record->type));
    }
}

void tr_capture_message(tr_realm *realm, const tr_codec *codec, uint32_t type, const void *value) {
    realm->words.count = realm->names.count = 0;
    tr_capture_part(realm, codec, type, TR_EXTENT_WHOLE, true, value);
}

size_t tr_cues_of_last_tick(const tr_world *w) {
    const tr_cue_log *log = &w->sim->cues->waiting;
    size_t first = log->entries.count;
    while (first > log->first && log->entries.at[first - 1].tick + 1 == w->state->tick) first--;
    return first;
}
