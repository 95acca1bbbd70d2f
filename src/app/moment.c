// Snapshots of a whole game: its stack of scenes, and its own state.
#include "app/app.h"

#include "world/state.h"

#include <troupe/unstable/app.h>

typedef struct kept_level {
    tr_snapshot *snapshot;
    char *path;
    tr_obj map;
} kept_level;

struct tr_moment {
    TR_ARRAY(kept_level) levels; // top first
    TR_ARRAY(unsigned char) state;
    uint32_t state_edition;
    size_t size;
    bool paused, captured;
};

static size_t kept_state_size(const tr_game *game) {
    return game->plain_state ? game->state_size : game->saved_state ? game->saved_state->size : 0;
}

tr_moment *tr_moment_take(tr_app *app) {
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_moment_take: the game is running this code; call it from a tool");
    tr_moment *moment = tr_alloc_zero(sizeof *moment);
    moment->size = app->state ? kept_state_size(&app->game) : 0;
    if (moment->size > 0) memcpy(tr_array_add(&moment->state, moment->size), app->state, moment->size);
    for (size_t depth = 0; depth < tr_app_depth(app); depth++) {
        const tr_level *level = tr_app_level(app, depth);
        tr_array_push(&moment->levels,
                      (kept_level){tr_snapshot_take(level->world), tr_text_copy(level->path), level->map});
        moment->size += level->world->store.used_bytes;
    }
    moment->state_edition = app->state_edition;
    moment->paused = app->paused;
    moment->captured = app->devices.captured;
    return moment;
}

void tr_moment_free(tr_moment *moment) {
    if (!moment) return;
    for (size_t i = 0; i < moment->levels.count; i++) {
        tr_snapshot_free(moment->levels.at[i].snapshot);
        tr_free(moment->levels.at[i].path);
    }
    tr_array_free(&moment->levels);
    tr_array_free(&moment->state);
    tr_free(moment);
}

size_t tr_moment_size(const tr_moment *moment) {
    return moment->size;
}

static void restore_level(tr_app *app, tr_level *level, const kept_level *kept) {
    while (level->loads.count > 0) tr_loads_cancel(&level->loads, level->loads.count - 1, &app->cancelled);
    tr_free(level->path);
    level->path = tr_text_copy(kept->path);
    level->map = kept->map;
    app->turn = TR_TURN_WORLD;
    tr_snapshot_restore(level->world, kept->snapshot);
    app->turn = TR_TURN_HOST;
}

void tr_moment_restore(tr_app *app, const tr_moment *moment) {
    TR_ASSERT(app->turn == TR_TURN_HOST, "tr_moment_restore: the game is running this code; call it from a tool");
    const size_t depth = moment->levels.count;
    if (tr_app_depth(app) > depth) tr_app_end_levels(app, tr_app_depth(app) - depth);
    tr_app_drop_retired(app);
    while (tr_app_depth(app) < depth) tr_app_begin_level(app, (tr_level){.world = tr_app_new_world(app)});
    for (size_t i = 0; i < depth; i++) restore_level(app, tr_app_level(app, i), &moment->levels.at[i]);

    if (app->state && moment->state.count > 0 && moment->state.count == kept_state_size(&app->game) &&
        moment->state_edition == app->state_edition)
        memcpy(app->state, moment->state.at, moment->state.count);
    tr_app_set_paused(app, moment->paused);
    tr_app_capture_pointer(app, moment->captured);
    app->input.new_world = true; // it holds the keys of that time
    app->moving = false;
}
