// What happens between ticks. All that changes the world follows from its tick count, so a saved game can go on alone.
#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

enum { HISTORY = 8, PLAYERS = 2 };

// Ticks from one to the next. They are prime, so that in time each meets the others.
enum { FRAME = 13, MISPREDICTION = 61, SNAPSHOT = 409, SAVED_GAME = 877, NEW_WAVE = 701, SCENE_FILE = 1901 };

void require(bool ok, const tr_error *error) {
    if (ok) return;
    tr_error_print(error);
    exit(EXIT_FAILURE);
}

const char *run_path(const run *r, const char *name) {
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", r->scratch, name);
    return path;
}

static tr_world *with_prefabs(tr_world *w) {
    tr_prefabs *prefabs = tr_prefabs_create("data");
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    return w;
}

tr_world *run_new_world(const run *r) {
    const tr_world_options options = {.threads = r->threads,
                                      .history = r->detours ? HISTORY : 0,
                                      .seed = 1999,
                                      .groups = "server",
                                      .clock = &effort_clock};
    return with_prefabs(tr_world_create(&options));
}

void run_start(run *r, const char *saved) {
    tr_error error;
    r->w = run_new_world(r);
    require(saved ? tr_world_load(r->w, saved, &error) : tr_scene_load(r->w, "data/arena.json", &error), &error);
}

// Another `guess` than zero gives other input, as a peer's prediction would.
static void give_input(tr_world *w, uint64_t guess) {
    tr_rng rng = tr_rng_seeded(tr_tick_count(w) + (guess << 32));
    for (int player = 0; player < PLAYERS; player++) {
        const int32_t roll = tr_rng_int(&rng, 0, guess ? 7 : 39);
        const tr_vec2 point = tr_rng_in_circle(&rng, 10);
        if (roll < 3) tr_input_set(w, player, "move", point.x / 10);
        if (roll == 3 || roll == 4) tr_input_set(w, player, "fire", roll == 3);
        if (roll == 5) tr_input_set_pointer(w, player, point);
        if (roll == 6) tr_input_set_view_angles(w, player, point);
        if (roll == 7) tr_input_send(w, player, Order, .kind = (uint8_t)tr_rng_int(&rng, 0, 3), .at = point);
    }
}

// A cancellation takes away what its start added, so only the cues that really happened are left.
static void hear_cues(run *r) {
    size_t number;
    const tr_cue *cues = tr_cues_take(r->w, &number);
    for (size_t i = 0; i < number; i++) {
        uint64_t digest = stir(cues[i].tick, cues[i].source.index);
        STIR(digest, tr_cue_as(&cues[i], Cry)->pitch);
        r->shown += cues[i].cancelled ? 0 - digest : digest;
    }
}

static void tick(run *r, uint64_t guess) {
    give_input(r->w, guess);
    tr_tick(r->w);
    hear_cues(r);
}

// ---- Detours ----

static void mispredict(run *r) {
    const int ticks = 1 + (int)(tr_tick_count(r->w) % HISTORY);
    if (tr_rewind_reach(r->w) < 0) return;
    for (int i = 0; i < ticks; i++) tick(r, 1);
    TR_ASSERT(tr_rewind(r->w, ticks), "a rewind within the history was refused");
}

static void replace_world(run *r) {
    hear_cues(r); // a rewind may just have cancelled some
    tr_world_destroy(r->w);
    r->w = run_new_world(r);
}

static void move_by_snapshot(run *r) {
    tr_snapshot *snapshot = tr_snapshot_take(r->w);
    if (tr_tick_count(r->w) % 2) {
        replace_world(r);
    } else {
        tick(r, 2);
    }
    tr_snapshot_restore(r->w, snapshot);
    tr_snapshot_free(snapshot);
}

static void move_by_saved_game(run *r) {
    tr_error error;
    const char *path = run_path(r, "存档.save");
    require(tr_world_save(r->w, path, &error), &error);
    replace_world(r);
    require(tr_world_load(r->w, path, &error), &error);
}

// ---- What is shown ----

static void draw(run *r, float alpha) {
    tr_frame frame = {.dt = tr_dt(r->w), .alpha = alpha, .target = &r->shown};
    tr_frame_update(r->w, &frame);
    if (alpha == 0) return;
    tr_frame_render(r->w, &frame);
    tr_each_slice (r->w, slice, .with = TR_TYPES(tr_transform)) {
        tr_affine matrices[TR_MAX_SLICE];
        tr_frame_matrices(&frame, &slice, matrices);
        r->shown += stir_floats(0, matrices, slice.count * sizeof *matrices);
    }
}

static void pass_through_a_scene_file(run *r) {
    tr_error error;
    tr_world *copy = with_prefabs(tr_world_create(NULL));
    const char *path = run_path(r, "scène.json");
    require(tr_scene_save(r->w, path, &error) && tr_scene_load(copy, path, &error), &error);
    r->shown += tr_hash(copy);
    tr_world_destroy(copy);
}

void run_tick(run *r) {
    tr_error error;
    const uint64_t now = tr_tick_count(r->w) + 1;
    if (r->detours && now % MISPREDICTION == 0) mispredict(r);
    if (r->detours && now % SNAPSHOT == 0) move_by_snapshot(r);
    if (r->detours && now % SAVED_GAME == 0) move_by_saved_game(r);
    if (now % NEW_WAVE == 0) require(tr_scene_load(r->w, "data/wave.json", &error), &error);
    if (now % FRAME == 0) draw(r, 0); // from its first frame on, a world remembers where things were
    tick(r, 0);
    if (now % FRAME == 0) draw(r, 0.3f);
    if (now % SCENE_FILE == 0) pass_through_a_scene_file(r);
}
