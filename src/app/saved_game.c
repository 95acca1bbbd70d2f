// What an app attaches to the top world's saved game:
//
//     the version, the game's id, and the number of scenes
//     for each scene from the top down: its path from the game's folder, its map's handle and, but for the top, its
//     world whether the game has a saved state, and then a world with that as its singleton, so that it outlives its
//     struct
#include "app/saved_game.h"

#include "app/app.h"
#include "base/file.h"
#include "base/text.h"
#include "saved/saved.h"

enum { VERSION = 1 };

typedef struct saved_level {
    tr_saved *world;
    const char *path;
    tr_obj map;
} saved_level;

struct tr_saved_stage {
    char *path;
    tr_bytes attachment; // which the texts point into
    const char *game;    // NULL in a file that holds only a world
    saved_level levels[TR_MAX_STACK];
    size_t count;
    tr_saved *state;
};

// ---- Writing ----

static bool add_world(tr_bytes *out, tr_world *w, tr_error *error) {
    tr_bytes plain = {0};
    const bool ok = tr_saved_encode(w, &plain, error);
    tr_bytes_add_number(out, plain.count);
    tr_bytes_add(out, plain.at, plain.count);
    tr_array_free(&plain);
    return ok;
}

static void add_origin(tr_bytes *out, const tr_app *app, const tr_level *level) {
    char *path = level->path ? tr_path_relative(app->config->folder, level->path) : NULL;
    tr_bytes_add_text(out, path ? path : "");
    tr_bytes_add_number(out, level->map.index);
    tr_bytes_add_number(out, level->map.generation);
    tr_free(path);
}

static bool add_state(tr_bytes *out, const tr_app *app, tr_error *error) {
    tr_bytes_add_number(out, app->game.saved_state != NULL);
    if (!app->game.saved_state) return true;
    tr_world *w = tr_world_create(NULL);
    tr_single_set(w, app->game.saved_state, app->state);
    const bool ok = add_world(out, w, error);
    tr_world_destroy(w);
    return ok;
}

static bool write_attachment(tr_bytes *out, tr_app *app, tr_error *error) {
    tr_bytes_add_number(out, VERSION);
    tr_bytes_add_text(out, app->config->id);
    tr_bytes_add_number(out, tr_app_depth(app));
    for (size_t i = 0; i < tr_app_depth(app); i++) {
        add_origin(out, app, tr_app_level(app, i));
        if (i > 0 && !add_world(out, tr_app_level(app, i)->world, error)) return false;
    }
    return add_state(out, app, error) && (!out->failed || tr_error_set(error, NULL, 0, 0, "out of memory"));
}

bool tr_app_save(tr_app *app, const char *path, tr_error *error) {
    TR_ASSERT(app->turn != TR_TURN_WORLD && app->level.world,
              "tr_app_save: call it from between_ticks or from your own loop");
    tr_bytes attachment = {0}, file = {0};
    tr_error cause;
    const bool packed = write_attachment(&attachment, app, &cause) &&
                        tr_saved_pack(app->level.world, attachment.at, attachment.count, &file, &cause);
    const bool ok =
        packed ? tr_file_write(path, file.at, file.count, error) : tr_error_set(error, path, 0, 0, "%s", cause.message);
    tr_array_free(&attachment);
    tr_array_free(&file);
    return ok;
}

// ---- Opening ----

static bool check_whole(const tr_saved_stage *stage, const tr_reader *in, tr_error *error) {
    return !in->failed || tr_error_set(error, stage->path, 0, 0, "the saved game's list of scenes is damaged");
}

static tr_saved *open_world(const tr_saved_stage *stage, tr_reader *in, tr_error *error) {
    const size_t size = tr_read_count(in, 1);
    const void *plain = tr_read_span(in, size);
    return check_whole(stage, in, error) ? tr_saved_open(plain, size, stage->path, error) : NULL;
}

static bool read_attachment(tr_saved_stage *stage, tr_error *error) {
    tr_reader in = {.at = stage->attachment.at, .left = stage->attachment.count};
    const int version = (int)tr_read_number(&in, INT32_MAX);
    if (version > VERSION)
        return tr_error_set(error, stage->path, 0, 0,
                            "the saved game's list of scenes has version %d, and this troupe reads up to %d", version,
                            VERSION);
    stage->game = tr_read_text(&in);
    stage->count = (size_t)tr_read_number(&in, TR_MAX_STACK);
    if (stage->count == 0) tr_reader_fail(&in);
    for (size_t i = 0; i < stage->count; i++) {
        saved_level *level = &stage->levels[i];
        level->path = tr_read_text(&in);
        level->map.index = (uint32_t)tr_read_number(&in, UINT32_MAX);
        level->map.generation = (uint32_t)tr_read_number(&in, UINT32_MAX);
        if (i > 0 && !(level->world = open_world(stage, &in, error))) return false;
    }
    if (tr_read_number(&in, 1) && !(stage->state = open_world(stage, &in, error))) return false;
    return check_whole(stage, &in, error);
}

tr_saved_stage *tr_saved_stage_open(const void *bytes, size_t size, const char *path, tr_error *error) {
    tr_saved_stage *stage = tr_alloc(sizeof *stage);
    *stage = (tr_saved_stage){.path = tr_text_copy(path), .count = 1};
    stage->levels[0].path = stage->path; // unless an attachment knows where the world came from
    stage->levels[0].world = tr_saved_unpack(bytes, size, stage->path, error);
    if (stage->levels[0].world && tr_saved_attachment(bytes, size, path, &stage->attachment, error) &&
        (stage->attachment.count == 0 || read_attachment(stage, error)))
        return stage;
    tr_saved_stage_close(stage);
    return NULL;
}

void tr_saved_stage_close(tr_saved_stage *stage) {
    if (!stage) return;
    for (size_t i = 0; i < TR_MAX_STACK; i++) tr_saved_close(stage->levels[i].world);
    tr_saved_close(stage->state);
    tr_array_free(&stage->attachment);
    tr_free(stage->path);
    tr_free(stage);
}

// ---- Restoring ----

static bool restore_level(tr_app *app, const saved_level *saved, tr_level *level, tr_error *error) {
    *level = (tr_level){.world = tr_app_new_world(app), .map = saved->map};
    if (*saved->path) level->path = tr_path_join(app->config->folder, saved->path);
    const tr_app_turn caller = tr_app_pass_turn(app, TR_TURN_WORLD);
    const bool ok = tr_saved_restore(level->world, saved->world, error);
    app->turn = caller;
    return ok;
}

static bool restore_state(tr_app *app, const tr_saved *saved, tr_error *error) {
    const tr_type *type = app->game.saved_state;
    if (!type) return true;
    tr_world *w = tr_world_create(NULL);
    const bool ok = !saved || tr_saved_restore(w, saved, error);
    if (ok) memcpy(app->state, tr_single_get(w, type), type->size);
    tr_world_destroy(w);
    return ok;
}

bool tr_saved_stage_restore(tr_app *app, const tr_saved_stage *stage, tr_error *error) {
    if (stage->game && strcmp(stage->game, app->config->id) != 0)
        tr_log(TR_LOG_WARN, "%s: this was saved by the game \"%s\", not by \"%s\"", stage->path, stage->game,
               app->config->id);
    tr_level levels[TR_MAX_STACK];
    size_t count = 0;
    bool ok = true;
    for (; ok && count < stage->count; count++) ok = restore_level(app, &stage->levels[count], &levels[count], error);
    ok = ok && restore_state(app, stage->state, error);

    if (ok) tr_app_end_levels(app, tr_app_depth(app));
    while (count-- > 0) {
        if (ok)
            tr_app_begin_level(app, levels[count]);
        else
            tr_level_free(app, &levels[count]);
    }
    return ok;
}
