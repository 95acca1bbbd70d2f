// Playing a match recording in a world.
#include "net/observers/match_file.h"
#include "net/observers/projector.h"

#include <troupe/cue.h>
#include <troupe/history.h>

struct tr_match_replay {
    const tr_match_recording *match;
    tr_match_replay_options options;
    tr_schema schema;
    tr_state_pool pool;
    tr_cast cast;
    tr_match_cursor cursor;

    tr_projector projector;
    uint32_t world;      // the recording's number for the projector's
    tr_snapshot *loaded; // that world before any still, with the objects that the match has destroyed since
    uint64_t step;
    uint32_t shown; // the frames up to the one that the world has, or zero if it has to be shown anew
};

static void unload(tr_match_replay *replay) {
    tr_world *w = replay->projector.realm.w;
    if (!w) return;
    tr_projector_close(&replay->projector);
    tr_snapshot_free(replay->loaded);
    if (replay->options.unload)
        replay->options.unload(replay->options.context, w);
    else
        tr_world_destroy(w);
}

static bool load(tr_match_replay *replay, const tr_still *still, tr_error *error) {
    tr_error unwanted;
    tr_world *w = replay->options.load(replay->options.context, still->scene, error ? error : &unwanted);
    if (!w) return false;
    unload(replay);
    tr_projector_open(&replay->projector, w, &replay->schema, &replay->pool, TR_AUDIENCE_RECORDING);
    replay->loaded = tr_snapshot_take(w);
    replay->world = still->world;
    return true;
}

static bool show(tr_match_replay *replay, uint32_t frame, tr_error *error) {
    const tr_still *still = &replay->cursor.coder.still;
    const bool is_next = frame == replay->shown && (frame > 0 || !replay->loaded);
    if (!tr_match_read(replay->match, &replay->cursor, frame, error)) return false;
    if (!replay->loaded || still->world != replay->world) {
        if (!load(replay, still, error)) return false;
    } else if (!is_next) {
        tr_snapshot_restore(replay->projector.realm.w, replay->loaded);
    }
    const bool sound = tr_projector_show(&replay->projector, still);
    if (!is_next) tr_cues_skip(replay->projector.realm.w);
    replay->shown = sound ? frame + 1 : 0;
    return sound || tr_match_damaged(replay->match, frame, error);
}

bool tr_match_replay_seek(tr_match_replay *replay, uint64_t step, tr_error *error) {
    if (step > replay->match->info.recording.steps) step = replay->match->info.recording.steps;
    const uint32_t frame = step ? (uint32_t)step - 1 : 0;
    if (replay->shown != frame + 1 && !show(replay, frame, error)) return false;
    replay->step = step;
    return true;
}

tr_match_replay *tr_match_replay_create(const tr_match_recording *match, const tr_match_replay_options *options,
                                        tr_error *error) {
    TR_ASSERT(options && options->load, "tr_match_replay_create: give the options a `load`, which makes each world");
    tr_match_replay *replay = tr_alloc_zero(sizeof *replay);
    replay->match = match;
    replay->options = *options;
    replay->projector.cast = &replay->cast;
    tr_schema_init(&replay->schema);
    tr_cast_read(&replay->cast, match->types, &replay->schema); // opening has found it sound
    if (tr_match_replay_seek(replay, 0, error)) return replay;
    tr_match_replay_destroy(replay);
    return NULL;
}

void tr_match_replay_destroy(tr_match_replay *replay) {
    if (!replay) return;
    unload(replay);
    tr_coder_free(&replay->cursor.coder);
    tr_cast_free(&replay->cast);
    tr_state_pool_free(&replay->pool);
    tr_schema_free(&replay->schema);
    tr_free(replay);
}

void tr_match_replay_watch(tr_match_replay *replay, int player) {
    TR_ASSERT(player >= 0 && player < TR_MAX_PLAYERS, "tr_match_replay_watch: there is no player %d", player);
    if (player != replay->projector.watched) replay->shown = 0;
    replay->projector.watched = player;
}

tr_match_place tr_match_replay_place(const tr_match_replay *replay) {
    return (tr_match_place){replay->projector.realm.w, replay->step, replay->cast.changed};
}
