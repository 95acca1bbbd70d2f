// Random steps, and the checks after each.
#include "walk.h"

#include "model.h"
#include "support/test.h"

#include <troupe/save.h>

enum { HISTORY = 5, SNAPSHOTS = 3, MAX_SCRIPT = 2 * WALK_MAX_STEPS, MAX_HANDLES = 512 };

// A moment to go back to.
typedef struct mark {
    model_state state;
    uint64_t hash; // zero if it was not taken, since taking it is a sync point and may hide a fault
    int script_length;
} mark;

typedef struct saved {
    tr_snapshot *snapshot;
    void *bytes; // the same as a saved game
    size_t size;
    mark mark;
    operation script[MAX_SCRIPT];
} saved;

struct walk {
    tr_rng rng;
    model model;
    player players[2]; // snapshots move the walk from one world to the other
    player *player;
    operation script[MAX_SCRIPT]; // what led to the present, without the undone futures and the presentation
    int script_length;
    mark ticks[HISTORY + 1]; // a ring of the last ticks' ends, by tick count
    int reach;
    saved saves[SNAPSHOTS];
    tr_obj handles[MAX_HANDLES]; // that were seen lately, alive or not
    int handle_count;
};

static uint32_t below(walk *r, uint32_t bound) {
    return tr_rng_next(&r->rng) % bound;
}

static void step(walk *r, operation op) {
    op.glowing = below(r, 3) == 0;
    play(r->player, &op);
    model_follow(&r->model, r->player);
    for (size_t i = 0; i < r->player->trace_count; i++) {
        const entry *e = &r->player->trace[i];
        if (e->kind != CALLED && !tr_same(e->obj, TR_NO_OBJ)) r->handles[r->handle_count++ % MAX_HANDLES] = e->obj;
    }
    EXPECT(&r->model, r->script_length < MAX_SCRIPT);
    op.glowing = false;
    if (op.verb != ADD_GLOW && op.verb != REMOVE_GLOW && op.verb != DRAW) r->script[r->script_length++] = op;
}

static void step_verb(walk *r, verb verb) {
    operation op = play_choose(r->player, &r->rng, TR_NO_OBJ);
    op.verb = verb;
    step(r, op);
}

static void compare(walk *r) {
    model_compare(&r->model, r->player);
    for (int i = 0; i < r->handle_count && i < MAX_HANDLES; i += 1 + (int)below(r, 16))
        EXPECT(&r->model, tr_alive(r->player->world, r->handles[i]) == (model_find(&r->model, r->handles[i]) != NULL));
}

static uint64_t hash(walk *r) {
    step_verb(r, SYNC);
    return tr_hash(r->player->world);
}

// ---- Going back ----

static void tick(walk *r) {
    step_verb(r, TICK);
    const uint64_t taken = below(r, 4) ? tr_hash(r->player->world) : 0;
    r->ticks[r->model.now.ticks % (HISTORY + 1)] = (mark){r->model.now, taken, r->script_length};
    if (r->reach < HISTORY) r->reach++;
}

static void return_to(walk *r, const mark *target, bool keep_glows) {
    model *m = &r->model;
    static model_state earlier;
    earlier = target->state;
    for (object *o = earlier.objects; o < earlier.objects + earlier.extent; o++) {
        const object *present = model_find(m, o->handle);
        o->glows = present && keep_glows ? present->glows : 0;
    }
    m->now = earlier;
    model_forget_addresses(m);
    r->script_length = target->script_length;
    r->player->writable_count = 0;
    if (target->hash && below(r, 4)) EXPECT(m, tr_hash(r->player->world) == target->hash);
}

static void rewind_some(walk *r) {
    const int ticks = (int)below(r, below(r, 2) ? 3 : HISTORY + 3);
    EXPECT(&r->model, tr_rewind_reach(r->player->world) == r->reach);
    EXPECT(&r->model, tr_rewind(r->player->world, ticks) == (ticks <= r->reach));
    if (ticks > r->reach) return;
    r->reach -= ticks;
    return_to(r, &r->ticks[(r->model.now.ticks - (uint64_t)ticks) % (HISTORY + 1)], true);
}

static void save(walk *r) {
    saved *s = &r->saves[below(r, SNAPSHOTS)];
    const uint64_t taken = hash(r);
    tr_snapshot_free(s->snapshot);
    s->snapshot = tr_snapshot_take(r->player->world);
    tr_bytes_free(s->bytes);
    s->bytes = tr_world_save_bytes(r->player->world, &s->size, NULL);
    s->mark = (mark){r->model.now, taken, r->script_length};
    memcpy(s->script, r->script, (size_t)r->script_length * sizeof *r->script);
}

static void restore(walk *r) {
    const saved *s = &r->saves[below(r, SNAPSHOTS)];
    if (!s->snapshot) return;
    r->player = &r->players[below(r, 2)];
    if (below(r, 2))
        tr_snapshot_restore(r->player->world, s->snapshot);
    else
        EXPECT(&r->model, tr_world_load_bytes(r->player->world, s->bytes, s->size, NULL, NULL));
    memcpy(r->script, s->script, (size_t)s->mark.script_length * sizeof *r->script);
    r->reach = -1;
    return_to(r, &s->mark, false);
}

// ---- Hashes ----

static uint32_t order_digest(const tr_world *w) {
    uint32_t digest = 0;
    tr_each_object (w, o, .inactive = true) digest = fold(fold(digest, o.index), o.generation);
    tr_each_object (w, o, .with = TR_TYPES(Swarm)) digest = fold(digest, o.index);
    return digest;
}

static bool save_alike(tr_world *a, tr_world *b) {
    size_t sizes[2];
    void *bytes[] = {tr_world_save_bytes(a, &sizes[0], NULL), tr_world_save_bytes(b, &sizes[1], NULL)};
    const bool same = bytes[0] && sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0;
    for (int i = 0; i < 2; i++) tr_bytes_free(bytes[i]);
    return same;
}

void walk_compare_with_twin(walk *r) {
    const uint64_t expected = hash(r);
    player twin;
    play_begin(&twin, &(tr_world_options){.seed = r->model.seed, .threads = 1 + (int)below(r, 3)});
    for (int i = 0; i < r->script_length; i++) play(&twin, &r->script[i]);
    EXPECT(&r->model, order_digest(twin.world) == order_digest(r->player->world));
    EXPECT(&r->model, tr_hash(twin.world) == expected);
    EXPECT(&r->model, save_alike(twin.world, r->player->world));
    play_end(&twin);
}

static void any_step(walk *r) {
    static const verb from_outside[] = {SET_INPUT, SET_INPUT, SEND_INPUT, ADD_GLOW, ADD_GLOW, REMOVE_GLOW, DRAW};
    if (below(r, 7) == 0)
        step_verb(r, from_outside[below(r, sizeof from_outside / sizeof *from_outside)]);
    else
        step(r, play_choose(r->player, &r->rng, TR_NO_OBJ));
}

// Objects that share a table show a fault in the order of rows.
static void spawn_alike(walk *r) {
    operation op = play_choose(r->player, &r->rng, TR_NO_OBJ);
    op.verb = SPAWN_WITH;
    for (int i = 0; i < 3 && tr_object_count(r->player->world) < MAX_OBJECTS / 3; i++) step(r, op);
}

// The second write goes through the pointer of the first, after everything has been read.
static void write_twice(walk *r) {
    operation op = play_choose(r->player, &r->rng, TR_NO_OBJ);
    op.verb = WRITE;
    tr_component parts[MAX_PARTS];
    for (int i = play_parts(r->player->world, op.obj, parts) - 1; op.on && i >= 0; i--)
        if (parts[i].type == TR_TYPE(tr_transform)) op.pick = (uint32_t)i;
    for (int i = 0; i < 2; i++, op.value++) {
        step(r, op);
        compare(r);
    }
}

static void check_that_the_hash_notices(walk *r) {
    const uint64_t before = hash(r);
    const uint32_t digest = model_digest(&r->model);
    const int script_length = r->script_length;
    any_step(r);
    const bool presentation = r->script_length == script_length;
    const uint64_t after = hash(r);
    if (model_digest(&r->model) != digest) EXPECT(&r->model, after != before);
    if (presentation) EXPECT(&r->model, after == before);
}

// ---- A walk ----

// The order of the roots is open, so here hooks are counted and not followed.
static void check_the_end_of_the_world(walk *r) {
    model *m = &r->model;
    int hooked = 0;
    EACH_OBJECT(m, o)
    for (int i = 0; i < o->part_count; i++) hooked += zoo[o->parts[i].kind].hooks;
    play(r->player, &(operation){.verb = END_WORLD});
    for (m->cursor = 0; m->cursor < r->player->trace_count; m->cursor++) {
        const entry *e = &r->player->trace[m->cursor];
        if (e->kind == CALLED)
            hooked += (e->hook == ON_ATTACH) - (e->hook == ON_DETACH);
        else
            EXPECT(m, tr_same(e->obj, TR_NO_OBJ));
    }
    EXPECT(m, hooked == 0);
}

void walk_step(walk *r) {
    r->model.step++;
    const uint32_t roll = below(r, 200);
    if (roll < 16)
        tick(r);
    else if (roll < 21)
        rewind_some(r);
    else if (roll < 22)
        save(r);
    else if (roll < 24)
        restore(r);
    else if (roll < 28)
        step_verb(r, SYNC);
    else if (roll < 34)
        check_that_the_hash_notices(r);
    else if (roll < 37)
        spawn_alike(r);
    else if (roll < 40)
        write_twice(r);
    else
        any_step(r);
    if (roll < 24 ? below(r, 4) > 0 : below(r, 6) == 0) compare(r);
}

walk *walk_begin(uint64_t seed) {
    walk *r = calloc(1, sizeof *r);
    assert_non_null(r);
    walk_reseed(r, seed);
    r->model.seed = seed;
    r->reach = -1;
    play_begin(&r->players[0], &(tr_world_options){.seed = seed, .history = HISTORY});
    play_begin(&r->players[1], &(tr_world_options){.seed = seed + 1, .history = HISTORY, .threads = 2});
    r->model.player = r->player = &r->players[0];
    for (uint64_t i = 0; i < seed % 4 * 8; i++) step_verb(r, SPAWN_WITH);
    return r;
}

void walk_reseed(walk *r, uint64_t seed) {
    r->rng = tr_rng_seeded(~seed);
}

void walk_end(walk *r) {
    compare(r);
    check_the_end_of_the_world(r);
    for (int i = 0; i < SNAPSHOTS; i++) tr_snapshot_free(r->saves[i].snapshot);
    for (int i = 0; i < SNAPSHOTS; i++) tr_bytes_free(r->saves[i].bytes);
    for (int i = 0; i < 2; i++) play_end(&r->players[i]);
    free(r);
}
