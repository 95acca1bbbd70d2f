// Making stills: from a server's source, or from a client's mirror.
#include "net/observers/film.h"

#include "base/hash.h"

// What has come within whose range is worked out once in so many ticks, and one more for so many players. A change of
// teams counts at once, and so does going out of sight, or the film would tell where a teleport has led.
enum { RANGE_INTERVAL = 3, PLAYERS_PER_TICK = 8 };

typedef struct onlookers {
    const tr_recipient *at[TR_MAX_PLAYERS];
    size_t count;
    bool changed;
} onlookers;

static void list_onlookers(onlookers *all, const tr_source *source, uint64_t *teams) {
    uint64_t hash = 0;
    all->count = 0;
    for (const tr_recipient *viewer = source->viewers; viewer < source->viewers + TR_MAX_PLAYERS; viewer++) {
        if (!viewer->frame) continue;
        all->at[all->count++] = viewer;
        hash = tr_mix64(tr_mix64(hash + viewer->teams) + (uint64_t)viewer->player + 1);
    }
    all->changed = hash != *teams;
    *teams = hash;
}

static uint32_t bearer_of(const tr_world *w, tr_obj o) {
    for (; o.index; o = tr_parent(w, o)) {
        const tr_controlled *controlled = tr_get(w, o, tr_controlled);
        if (controlled) return controlled->player + 1U;
    }
    return 0;
}

// `had` is the slot's words in the tick before, or NULL.
static void fill_sight(uint32_t *words, const uint32_t *had, const tr_source *source, size_t slot,
                       const onlookers *all) {
    const tr_entity *entity = &source->entities.at[slot];
    const size_t player = TR_SIGHT_END + TR_HEAD_PLAYER, interval = RANGE_INTERVAL + all->count / PLAYERS_PER_TICK;
    words[TR_SIGHT_LIMITED] = 1;
    memcpy(words + TR_SIGHT_TEAMS, &entity->shown_to, sizeof entity->shown_to);
    const bool is_due = !had || all->changed || (source->frame + slot) % interval == 0 ||
                        had[player] != words[player] ||
                        memcmp(had + TR_SIGHT_TEAMS, &entity->shown_to, sizeof entity->shown_to) != 0;
    if (is_due || had[TR_SIGHT_BEARER])
        words[TR_SIGHT_BEARER] = bearer_of(source->realm->w, source->pasts.at[slot].obj);
    for (size_t i = 0; i < all->count; i++) {
        const int viewer = all->at[i]->player;
        const bool saw = had && tr_sight_has(had, viewer);
        if ((is_due || saw) && tr_entity_for(entity, all->at[i], saw, &(float){0}))
            words[TR_SIGHT_PLAYERS + viewer / 32] |= 1U << viewer % 32;
    }
}

// A host's own fields are sent to nobody, so the source lacks them.
static tr_words *put_whole(tr_still *still, const tr_source *source, size_t slot) {
    tr_realm *realm = source->realm;
    const tr_entity *entity = &source->entities.at[slot];
    const tr_obj o = source->pasts.at[slot].obj;
    if (!entity->owned && source->viewers[0].frame == source->frame && tr_has(realm->w, o, tr_controlled)) {
        tr_capture_object(realm, o, true);
        if (realm->words.count <= TR_MAX_OBJECT_WORDS)
            return tr_still_put(still, slot, realm->words.at, realm->words.count);
    }
    const tr_held_state *state = entity->owned ? entity->owned : entity->open;
    tr_words *put = tr_still_put(still, slot, state->words, state->count);
    if (tr_lacks_pose(state->words, state->count)) // an onlooker predicts nothing
        memcpy(put->at + TR_SIGHT_END + TR_HEAD_END + 1, entity->open->words + TR_HEAD_END + 1,
               TR_POSE_WORDS * sizeof *put->at);
    return put;
}

void tr_still_capture(tr_still *still, const tr_still *before, const tr_source *source, uint64_t *teams) {
    onlookers all;
    list_onlookers(&all, source, teams);
    for (size_t slot = 0; slot < source->entities.count; slot++) {
        const tr_entity *entity = &source->entities.at[slot];
        if (!entity->open) continue;
        uint32_t *words = put_whole(still, source, slot)->at;
        words[TR_SIGHT_END + TR_HEAD_JUMPS] = entity->open->words[TR_HEAD_JUMPS];
        if (slot == 0) {
            words[TR_SIGHT_ALL] = 1;
            words[TR_SIGHT_END + TR_HEAD_TICK] += source->frame;
        } else if (entity->range > 0 || entity->shown_to != UINT64_MAX) {
            const bool known = before->world == still->world && tr_still_id(before, slot) == tr_still_id(still, slot) &&
                               before->slots.at[slot].at[TR_SIGHT_LIMITED];
            fill_sight(words, known ? before->slots.at[slot].at : NULL, source, slot, &all);
        }
    }
    for (size_t i = 0; i < source->cues.count; i++) {
        const tr_source_cue *cue = &source->cues.at[i];
        tr_still_add_letter(still, cue->slot, cue->id, cue->state->words, cue->state->count);
    }
    for (size_t i = 0; i < source->realm->postings.count; i++) {
        const tr_posting *posting = &source->realm->postings.at[i];
        if (posting->to == TR_EVERYONE)
            tr_still_add_letter(still, TR_LETTER_MESSAGE, 0, posting->state->words, posting->state->count);
    }
}

bool tr_still_sample(tr_still *still, tr_mirror *mirror, uint32_t frame) {
    for (size_t slot = 0; slot < mirror->slots.count; slot++) {
        const tr_sample sample = tr_timeline_sample(&mirror->slots.at[slot].timeline, tr_instant_of(frame));
        if (slot == 0 && (!sample.from || sample.from->words[TR_HEAD_FLAGS] & TR_HEAD_PAUSED)) return false;
        if (!sample.from) continue;
        const uint32_t *state = tr_sample_words(mirror->realm->schema, sample, &mirror->words);
        uint32_t *words = tr_still_put(still, slot, state, sample.from->count)->at;
        if (slot > 0) continue;
        words[TR_SIGHT_WATCHED] = (uint32_t)mirror->player;
        words[TR_SIGHT_END + TR_HEAD_TICK] += frame;
    }
    return mirror->slots.count > 0;
}
