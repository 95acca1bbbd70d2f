// The source of a server's streams: after each tick, the state of every replicated object, and the tick's cues. It is
// captured once, however many feeds read it.
#ifndef TROUPE_NET_SOURCE_H
#define TROUPE_NET_SOURCE_H

#include "net/realm.h"

#include <troupe/input.h>

enum { TR_MAX_ENTITIES = 1 << 16, TR_MAX_EYES = 4 };

/// The factor on the square of its range, for an object that a viewer already has.
#define TR_LINGERING 1.2f

/// A replicated object, in a slot that is small enough to name it on the wire. Slot 0 is the world's own state.
typedef struct tr_entity {
    tr_held_state *open;  // NULL in a free slot
    tr_held_state *owned; // for its player, or for all if all predict it. NULL if that is nobody
    uint64_t shown_to;
    tr_vec3 position;
    float range, priority;
    uint8_t player;
    uint8_t keeper; // that player, or else its nearest ancestor's
    bool predicted, predicted_by_all;
} tr_entity;

/// The rest of it, which feeds do not read.
typedef struct tr_entity_past {
    tr_timeline timeline; // of `open`
    tr_obj obj;
    uint32_t id, jumps;
    uint32_t frame; // in which it was last there
} tr_entity_past;

/// Whom a feed is for. A player who controls nothing keeps the eyes and teams that it last had.
typedef struct tr_recipient {
    int player; // or -1, who owns and predicts nothing
    bool sees_all;
    uint64_t teams;
    tr_vec3 eyes[TR_MAX_EYES];
    uint32_t eye_count;
    uint32_t frame; // of the eyes
} tr_recipient;

typedef struct tr_source_cue {
    tr_held_state *state;
    uint32_t frame;
    uint32_t slot, id; // of its source, or the world's slot and no id
} tr_source_cue;

typedef struct tr_source {
    tr_realm *realm;
    uint32_t frame; // that was last captured
    uint32_t kept;  // how many frames the timelines reach back
    TR_ARRAY(tr_entity) entities;
    TR_ARRAY(tr_entity_past) pasts;
    TR_ARRAY(uint32_t) free_slots;
    tr_map slots; // by id
    TR_ARRAY(tr_source_cue) cues;
    tr_recipient viewers[TR_MAX_PLAYERS];
} tr_source;

void tr_source_init(tr_source *source, tr_realm *realm, uint32_t kept);
void tr_source_free(tr_source *source);

/// Call it once for each frame, after its tick if it `ticked`. It rounds the world to what it captures, unless
/// its realm is an onlooker.
void tr_source_capture(tr_source *source, uint32_t frame, bool ticked);

/// The state that a viewer is to have, or NULL, with its `nearness` from 0 at the end of its range to 1. One that the
/// viewer `has` stays a little further out, so that it does not flicker there.
static inline tr_held_state *tr_entity_for(const tr_entity *entity, const tr_recipient *viewer, bool has,
                                           float *nearness) {
    *nearness = 1;
    if (entity->owned && entity->player == viewer->player) return entity->owned;
    const bool sees_it = viewer->sees_all || (entity->keeper && entity->keeper == viewer->player);
    if (!sees_it && !(entity->shown_to & viewer->teams) && entity->shown_to != UINT64_MAX) return NULL;
    if (!sees_it && entity->range > 0) {
        float least = INFINITY;
        for (uint32_t i = 0; i < viewer->eye_count; i++) {
            const tr_vec3 away = tr_vec3_sub(entity->position, viewer->eyes[i]);
            least = tr_min(least, tr_vec3_dot(away, away));
        }
        const float reach = entity->range * entity->range;
        if (!(least <= (has ? TR_LINGERING * reach : reach))) return NULL;
        *nearness = tr_max(0, 1 - sqrtf(least / reach));
    }
    return entity->predicted_by_all ? entity->owned : entity->open;
}

#endif
