// Keeping the end of each tick, and rewinding to it.
#include "world/parts.h"
#include "world/transforms.h"
#include "world/witness.h"

#include <troupe/history.h>
#include <troupe/log.h>

static void mark_root(tr_world *w) {
    tr_block_write(&w->store, TR_ROOT_BLOCK, w->state, sizeof *w->state);
}

// No rewind can reach further back.
static uint64_t oldest_tick(const tr_world *w) {
    return w->state->tick > w->journal.count ? w->state->tick - w->journal.count : 0;
}

void tr_commit_tick(tr_world *w, tr_workers *workers) {
    w->journal.workers = workers;
    tr_shrink(w);
    if (w->journal.limit) {
        tr_modules_save(w);
        mark_root(w);
        tr_rows_guard(w, false);
        tr_journal_commit(&w->journal, &w->store);
        tr_rows_guard(w, true);
        tr_shown_forget(w, oldest_tick(w));
    }
    tr_shapes_collect(w, oldest_tick(w));
}

void tr_begin_history(tr_world *w) {
    tr_settle(w, "tr_begin_history");
    tr_tell_witness(w, TR_BEFORE_HISTORY);
    tr_commit_tick(w, NULL);
    w->journal.allowed = 0;
    tr_tell_witness(w, TR_AFTER_HISTORY);
}

int tr_rewind_reach(const tr_world *w) {
    if (w->witness && w->witness->feigns_reach) return w->witness->reach;
    if (w->journal.checked) return w->journal.allowed;
    return w->journal.started ? (int)w->journal.count : -1;
}

// A rewind is drawn as smoothly as a tick, from where things are now.
static void keep_poses(void *context, uint32_t block) {
    tr_world *w = context;
    const tr_transform *transforms = (const void *)tr_column(w, block, w->transform);
    if (!transforms) return;
    const tr_chunk_head *chunk = tr_chunk_at(w, block);
    for (uint32_t row = 0; row < chunk->count; row++) tr_pose_keep(w, tr_chunk_objs(chunk)[row], &transforms[row]);
}

void tr_after_time_travel(tr_world *w) {
    tr_world_refresh(w);
    tr_pools_bind(w);
    w->fillings++;
    w->chunkings++;
    tr_watch_refresh(w);
    tr_rows_guard(w, true);
    w->edits++;
    tr_modules_restore(w);
}

void tr_undo(tr_world *w, size_t entries) {
    w->epoch++;
    w->epoch_tick = w->state->tick;
    if (w->drawn) tr_journal_preview(&w->journal, &w->store, entries, keep_poses, w);
    mark_root(w);
    tr_rows_guard(w, false);
    tr_journal_undo(&w->journal, &w->store, entries);
    tr_after_time_travel(w);
    tr_shown_follow_rewind(w);
}

bool tr_rewind(tr_world *w, int ticks) {
    if (w->journal.limit == 0)
        tr_log_once(TR_LOG_WARN, "tr_rewind: this world keeps no history: set its \"history\" to a number of ticks");
    const bool possible = ticks >= 0 && ticks <= tr_rewind_reach(w);
    if (!possible && w->hook_depth == 0) return false; // before the sync point, which could reorder rows
    tr_settle(w, "tr_rewind");
    if (w->journal.checked) w->journal.allowed -= ticks;
    tr_undo(w, (size_t)ticks * (w->journal.checked ? 2 : 1));
    tr_tell_witness(w, TR_AFTER_REWIND);
    return true;
}
