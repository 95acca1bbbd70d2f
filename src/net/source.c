// Capturing a server's world after each tick.
#include "net/source.h"

#include "sim/cues.h"

#include <troupe/log.h>

void tr_source_init(tr_source *source, tr_realm *realm, uint32_t kept) {
    *source = (tr_source){.realm = realm, .kept = kept};
    for (int player = 0; player < TR_MAX_PLAYERS; player++) source->viewers[player] = (tr_recipient){.player = player};
    tr_array_push(&source->entities, (tr_entity){.shown_to = UINT64_MAX, .priority = 1});
    tr_array_push(&source->pasts, (tr_entity_past){.id = TR_WORLD_ID});
    realm->w->drawn = true; // so that it notes teleports
}

static void clear_cues(tr_source *source) {
    while (source->cues.count) tr_state_drop(source->realm->pool, tr_array_pop(&source->cues).state);
}

void tr_source_free(tr_source *source) {
    for (size_t slot = 0; slot < source->entities.count; slot++) {
        tr_state_drop(source->realm->pool, source->entities.at[slot].owned);
        tr_timeline_free(&source->pasts.at[slot].timeline, source->realm->pool);
    }
    clear_cues(source);
    tr_array_free(&source->entities);
    tr_array_free(&source->pasts);
    tr_array_free(&source->free_slots);
    tr_array_free(&source->cues);
    tr_map_free(&source->slots);
}

// ---- States ----

// Takes over the caller's hold, which the timeline then has.
static void set_open(tr_source *source, uint32_t slot, tr_held_state *state) {
    tr_entity *entity = &source->entities.at[slot];
    tr_timeline *timeline = &source->pasts.at[slot].timeline;
    if (entity->open) entity->open->until = source->frame - 1;
    if (timeline->count) timeline->at[timeline->count - 1].until = source->frame - 1;
    tr_timeline_add(timeline, source->realm->pool, source->frame, state, source->frame - source->kept);
    entity->open = state;
}

static void set_owned(tr_source *source, tr_entity *entity, tr_held_state *state) {
    if (entity->owned) entity->owned->until = source->frame - 1;
    tr_state_drop(source->realm->pool, entity->owned);
    entity->owned = state;
}

// Whether the realm's last capture should replace `state`.
static bool is_news(const tr_realm *realm, const tr_held_state *state, tr_obj o) {
    if (realm->words.count <= TR_MAX_OBJECT_WORDS) return !tr_state_is(state, &realm->words);
    tr_log_once(TR_LOG_ERROR, "\"%s\" is not sent while its .net fields take over %d KiB",
                o.index ? tr_name_of(realm->w, o) : "the singletons", TR_MAX_OBJECT_WORDS / 256);
    return false;
}

static void publish(tr_source *source, uint32_t slot) {
    tr_realm *realm = source->realm;
    if (is_news(realm, source->entities.at[slot].open, source->pasts.at[slot].obj))
        set_open(source, slot, tr_state_make(realm->pool, &realm->words, &realm->names));
}

// ---- Objects ----

// Zero if there is no room.
static uint32_t slot_for(tr_source *source, uint32_t id) {
    uint64_t slot;
    if (tr_map_get(&source->slots, id, &slot)) return (uint32_t)slot;
    if (source->free_slots.count) {
        slot = tr_array_pop(&source->free_slots);
    } else if ((slot = source->entities.count) < TR_MAX_ENTITIES) {
        tr_array_resize(&source->entities, slot + 1);
        tr_array_resize(&source->pasts, slot + 1);
    } else {
        tr_log_once(TR_LOG_ERROR, "over %d objects are replicated: the rest are not sent", TR_MAX_ENTITIES - 1);
        return 0;
    }
    source->pasts.at[slot].id = id;
    tr_map_set(&source->slots, id, slot);
    return (uint32_t)slot;
}

// A child is seen by no more than its ancestors are, always by their player, and from as far as the topmost.
static void place(const tr_world *w, tr_obj o, const tr_replicated *replicated, tr_entity *entity) {
    entity->keeper = entity->player;
    entity->shown_to = replicated->shown_to;
    entity->range = replicated->range;
    entity->priority = replicated->priority > 0 ? replicated->priority : 0;
    for (tr_obj above = tr_parent(w, o); above.index; above = tr_parent(w, above)) {
        if (!(replicated = tr_get(w, above, tr_replicated))) continue;
        entity->shown_to &= replicated->shown_to;
        if (!entity->keeper) entity->keeper = tr_player_of(w, above);
        if (replicated->range > 0) entity->range = replicated->range, o = above;
    }
    if (entity->range > 0) entity->position = tr_world_position(w, o);
}

static void lend_eyes(tr_source *source, tr_obj o, const tr_replicated *replicated, uint8_t player) {
    tr_recipient *viewer = &source->viewers[player];
    if (viewer->frame != source->frame) *viewer = (tr_recipient){player, .frame = source->frame};
    viewer->teams |= replicated->team;
    if (viewer->eye_count < TR_MAX_EYES) viewer->eyes[viewer->eye_count++] = tr_world_position(source->realm->w, o);
}

static bool has_jumped(const tr_world *w, tr_obj o) {
    const tr_pose *pose = o.index < w->poses.count ? &w->poses.at[o.index] : NULL;
    return pose && pose->epoch == w->epoch && pose->generation == o.generation && pose->jumped;
}

static void capture_object(tr_source *source, tr_obj o, bool ticked) {
    tr_realm *realm = source->realm;
    const tr_replicated *replicated = tr_get(realm->w, o, tr_replicated);
    const uint32_t slot = slot_for(source, tr_replicated_id(realm, o, replicated));
    if (!slot) return;
    tr_entity *entity = &source->entities.at[slot];
    tr_entity_past *past = &source->pasts.at[slot];
    past->obj = o;
    past->frame = source->frame;
    past->jumps += ticked && has_jumped(realm->w, o);

    tr_capture_object(realm, o, false);
    if (!realm->onlooker) tr_round_object(realm, o);
    realm->words.at[TR_HEAD_JUMPS] = past->jumps;
    entity->player = (uint8_t)realm->words.at[TR_HEAD_PLAYER];
    entity->predicted = replicated->predicted;
    entity->predicted_by_all = replicated->predicted_by_all;
    publish(source, slot);
    place(realm->w, o, replicated, entity);
    if (tr_has(realm->w, o, tr_controlled)) lend_eyes(source, o, replicated, entity->player);

    if (!entity->player && !entity->predicted_by_all) {
        set_owned(source, entity, NULL);
        return;
    }
    tr_capture_object(realm, o, true);
    if (!entity->predicted && !entity->predicted_by_all) realm->words.at[TR_HEAD_JUMPS] = past->jumps;
    if (is_news(realm, entity->owned, o))
        set_owned(source, entity, tr_state_make(realm->pool, &realm->words, &realm->names));
}

// One of the level's leaves a state behind, since whoever joins later will load it again. Those learn of it who would
// have seen the object.
static void retire(tr_source *source, uint32_t slot) {
    tr_entity *entity = &source->entities.at[slot];
    tr_entity_past *past = &source->pasts.at[slot];
    set_owned(source, entity, NULL);
    entity->player = 0;
    entity->predicted = entity->predicted_by_all = false;
    const tr_obj gone = past->obj;
    past->obj = TR_NO_OBJ;
    if (tr_kind_of_id(past->id) == TR_ID_LEVEL) {
        uint32_t head[TR_HEAD_END] = {tr_label_for(TR_HEAD_TYPE, TR_EXTENT_OPEN, true, TR_HEAD_END - 1), past->id,
                                      TR_HEAD_DESTROYED};
        set_open(source, slot, tr_state_make(source->realm->pool, &(tr_words){head, TR_HEAD_END, TR_HEAD_END}, NULL));
        return;
    }
    set_open(source, slot, NULL);
    tr_map_remove(&source->slots, past->id);
    if (source->realm->onlooker) tr_map_remove(&source->realm->level_ids, tr_obj_key(gone));
    tr_array_push(&source->free_slots, slot);
}

// A level's object that goes in the very first tick must leave its state too.
static void seat_level(tr_source *source) {
    const tr_realm *realm = source->realm;
    tr_map_entry entry;
    for (size_t cursor = 0; tr_map_next(&realm->objects, &cursor, &entry);) {
        const uint32_t slot = slot_for(source, (uint32_t)entry.key);
        if (slot) source->pasts.at[slot].obj = (tr_obj){(uint32_t)entry.value, (uint32_t)(entry.value >> 32)};
    }
}

// ---- Cues ----

// Zero if it is not replicated. One that ended in this tick still has its slot.
static uint32_t slot_of_source(const tr_source *source, tr_obj o) {
    uint64_t slot = 0;
    if (tr_is_alive(source->realm->w, o)) {
        tr_map_get(&source->slots, tr_realm_id_of(source->realm, o), &slot);
        return (uint32_t)slot;
    }
    for (slot = source->pasts.count - 1; slot > 0 && !tr_same(source->pasts.at[slot].obj, o);) slot--;
    return (uint32_t)slot;
}

static void capture_cues(tr_source *source) {
    tr_realm *realm = source->realm;
    const tr_cue_log *log = &realm->w->sim->cues->waiting;
    for (size_t i = tr_cues_of_last_tick(realm->w); i < log->entries.count; i++) {
        const tr_cue_entry *entry = &log->entries.at[i];
        const uint32_t type = tr_schema_number(realm->schema, tr_record_of(entry->type));
        const uint32_t slot = entry->source.index ? slot_of_source(source, entry->source) : 0;
        if (!type || (entry->source.index && !slot)) continue;
        tr_capture_message(realm, &realm->codec, type, tr_cue_value(log, entry));
        if (realm->words.count > TR_MAX_OBJECT_WORDS) continue;
        tr_array_push(&source->cues, (tr_source_cue){tr_state_make(realm->pool, &realm->words, &realm->names),
                                                     source->frame, slot, slot ? source->pasts.at[slot].id : 0});
    }
}

void tr_source_capture(tr_source *source, uint32_t frame, bool ticked) {
    tr_realm *realm = source->realm;
    if (source->frame == 0) seat_level(source);
    source->frame = frame;
    clear_cues(source);
    tr_realm_call_roll(realm);
    tr_realm_name_newcomers(realm, frame);
    for (size_t i = 0; i < realm->present.count; i++) capture_object(source, realm->present.at[i], ticked);
    if (ticked) capture_cues(source);
    for (uint32_t slot = 1; slot < source->pasts.count; slot++)
        if (source->pasts.at[slot].obj.index && source->pasts.at[slot].frame != frame) retire(source, slot);

    if (!realm->onlooker) tr_round_singletons(realm);
    tr_capture_world(realm);
    realm->words.at[TR_HEAD_FLAGS] = ticked ? 0 : TR_HEAD_PAUSED;
    realm->words.at[TR_HEAD_TICK] = (uint32_t)realm->w->state->tick - (ticked ? frame : 0);
    publish(source, 0);
}
