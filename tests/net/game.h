// A small game that uses every kind of replication, and a simulated session of it. Only one file of a test includes it.
#ifndef TROUPE_TESTS_NET_GAME_H
#define TROUPE_TESTS_NET_GAME_H

#include "net/netsim.h"
#include "support/test.h"

#include <troupe/troupe.h>

// ---- The game ----

TR_ENUM(Mood, CALM, ANGRY = 5);
TR_STRUCT(Score, (int32_t, joins, .net = true) (int32_t, leaves, .net = true) (int32_t, secret));
TR_STRUCT(Loot, (tr_name, kind) (float, weight, .step = 0.5) (tr_obj, from));
TR_STRUCT(Chest,
    (tr_list(Loot), loot,     .net = true)
    (tr_string,     note,     .net = true)
    (char,          label[6], .net = true)
    (Mood,          mood,     .net = true)
    (int64_t,       wide,     .net = true)
    (double,        exact,    .net = true)
    (int8_t,        small[3], .net = true)
    (tr_obj,        friend_,  .net = true)
    (int32_t,       secret)
);
TR_COMPONENT(Chest, .needs = TR_TYPES(tr_transform));
TR_STRUCT(Badge, (int32_t, number, .net = true));
TR_COMPONENT(Badge, .multiple = true);
TR_STRUCT(Plot, (int32_t, runs));

static void scheme(tr_world *w, tr_obj o, Plot *self, float dt) {
    self->runs++;
}
TR_COMPONENT(Plot, .group = "server", .on_update = scheme);

TR_STRUCT(Shot, (int32_t, life, .init = 20, .net = true));

static void fly(tr_world *w, tr_obj shot, Shot *self, float dt) {
    tr_translate(w, shot, tr_v3(0, 10 * dt, 0));
    if (self->life > 0 && --self->life == 0) tr_destroy(w, shot);
}
TR_COMPONENT(Shot, .needs = TR_TYPES(tr_transform), .on_update = fly);

TR_STRUCT(Bang, (int32_t, number));
TR_STRUCT(Order, (int32_t, amount, .min = 0, .max = 10) (float, power) (Mood, mood) (tr_obj, target) (tr_list(int32_t), bulk)
          (tr_string, note));
TR_STRUCT(News, (int32_t, number) (tr_obj, about) (tr_string, text));

TR_STRUCT(Hero,
    (float,   speed,   .net = true, .step = 1.0 / 64)
    (int32_t, shots,   .net = TR_NET_OWNER)
    (tr_obj,  shot,    .net = TR_NET_OWNER)
    (int32_t, ordered, .net = TR_NET_OWNER)
    (int32_t, inputs)
);

static void steer(tr_world *w, tr_obj hero, Hero *self, const tr_input *input) {
    self->inputs++;
    self->speed = tr_approach(self->speed, 5 * tr_axis(input, "move"), 0.37f);
    tr_each_command (input, Order, order) self->ordered += order->amount;
    if (!tr_pressed(input, "fire")) return;
    tr_emit(w, hero, Bang, .number = ++self->shots);
    self->shot = tr_spawn_with(w, "shot", (tr_transform, .position = tr_world_position(w, hero)) (Shot)
                               (tr_replicated, .predicted = true, .owner = tr_player_of(w, hero)));
}
TR_COMPONENT(Hero, .needs = TR_TYPES(tr_transform), .on_input = steer);

TR_SYSTEM(walk, (read, Hero, hero) (write, tr_transform, at)) {
    at->position.x += hero->speed * it.dt;
}

TR_SYSTEM(welcome, (world, tr_world, w), .group = "server") {
    tr_each_joining (w, player) {
        tr_spawn_with(w, "hero", (Hero) (tr_controlled, .player = player) (tr_replicated, .predicted = true, .step = 1.0f / 256));
        tr_single(w, Score)->joins++;
    }
    tr_each_leaving (w, player) {
        tr_destroy(w, tr_possessed(w, player));
        tr_single(w, Score)->leaves++;
    }
}

// It goes round a circle, and counts what has run on it here.
TR_STRUCT(Drone, (int32_t, swept) (int32_t, shown));
TR_COMPONENT(Drone, .needs = TR_TYPES(tr_transform));

TR_SYSTEM(circle, (write, Drone, drone) (write, tr_transform, at)) {
    const float angle = (float)(it.tick + 1) * it.dt;
    at->position = tr_v3(6 * tr_cos(angle), 6 * tr_sin(angle), -10);
    drone->swept++;
}

TR_SYSTEM(show, (write, Drone, drone), .group = "client") {
    drone->shown++;
}

// What a test does in each tick, on whichever machine.
static void (*each_tick)(tr_world *w);

TR_SYSTEM(meddle, (world, tr_world, w), .phase = TR_PHASE_EARLY) {
    if (each_tick) each_tick(w);
}

static tr_world *load_level(void *context, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_input_declare(w, "move");
    tr_input_declare(w, "fire");
    const tr_obj ground = tr_spawn(w, "ground");
    tr_set_parent(w, tr_spawn_with(w, "chest", (Chest, .secret = 7) (tr_replicated)), ground);
    tr_spawn_with(w, "drone", (Drone) (tr_replicated));
    return w;
}

// ---- The session ----

static tr_netsim *sim;

static inline void rest(tr_world *w, tr_rng *rng) {}

static inline tr_world *world(int machine) {
    return tr_netsim_world(sim, machine);
}

static inline tr_net *session(int machine) {
    return tr_netsim_session(sim, machine);
}

static inline tr_net_stats stats_of(int machine, int player) {
    tr_net_stats stats;
    assert_true(tr_net_stats_of(session(machine), player, &stats));
    return stats;
}

/// A client's hero, in some machine's world.
static inline tr_obj hero_of(int client, int machine) {
    return tr_possessed(world(machine), tr_local_player(world(client)));
}

static inline int end_game(void **state) {
    each_tick = NULL;
    tr_netsim_destroy(sim);
    sim = NULL;
    return 0;
}

#define GAME_TEST(function) cmocka_unit_test_teardown(function, end_game)

static inline void begin_game(tr_netsim_options options) {
    tr_set_log_level(TR_LOG_WARN);
    if (!options.load) options.load = load_level;
    tr_error error;
    if (!(sim = tr_netsim_create(&options, &error))) fail_msg("%s", error.message);
}

/// Returns once all have their heroes.
#define start_game(...) start_game_with((tr_netsim_options){__VA_ARGS__})
static inline void start_game_with(tr_netsim_options options) {
    begin_game(options);
    for (int client = 1, tries = 0; client <= options.clients;
         client += tr_local_player(world(client)) && hero_of(client, client).index) {
        assert_true(tries++ < 100);
        tr_netsim_run(sim, 0.1);
    }
    tr_netsim_run(sim, 0.5);
    tr_netsim_reset_report(sim);
}

static inline void assert_converges(void) {
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("%s", error.message);
}

// ---- Faults ----

static inline tr_obj any_replicated(tr_world *w) {
    tr_obj chosen = TR_NO_OBJ;
    int32_t met = 0;
    tr_each_object (w, o, .type = TR_TYPE(tr_replicated), .inactive = true)
        if (tr_rng_int(tr_world_rng(w), 0, met++) == 0) chosen = o;
    return chosen;
}

/// Changes the server's world in every way that replication must follow.
static inline void stir(tr_world *w) {
    tr_rng *rng = tr_world_rng(w);
    if (!tr_has_authority(w) || !tr_rng_chance(rng, 0.4f)) return;
    const tr_obj o = any_replicated(w), other = any_replicated(w);
    const int32_t number = tr_rng_int(rng, 0, 7);
    Chest *chest = tr_mut(w, o, Chest);
    tr_replicated *replicated = tr_mut(w, o, tr_replicated);
    switch (replicated ? tr_rng_int(rng, 0, 14) : 0) {
    case 0:
    case 1:
        tr_spawn_with(w, number ? "crate" : NULL, (Chest, .friend_ = other) (tr_replicated, .range = (float)(number % 3) * 4));
        break;
    case 2: tr_destroy(w, tr_has(w, o, Hero) ? TR_NO_OBJ : o); break;
    case 3:
        tr_set_parent(w, o, number < 2 ? tr_find(w, "ground") : number < 5 && !tr_has(w, o, Hero) ? other : TR_NO_OBJ);
        break;
    case 4: tr_set_active(w, o, number > 1); break;
    case 5: tr_add(w, o, Badge, .number = number); break;
    case 6: tr_remove(w, o, Badge); break;
    case 7: tr_enable(w, o, tr_get(w, o, Badge), number % 2); break;
    case 8: tr_teleport(w, o, tr_v3((float)number, 0, 0)); break;
    case 9:
        replicated->shown_to = number < 4 ? UINT64_MAX : (uint64_t)number % 4,
        replicated->team = 1 + (uint64_t)number % 2;
        break;
    case 10:
        replicated->predicted = number % 2, replicated->owner = (uint8_t)(number / 2),
        replicated->predicted_by_all = number == 7;
        break;
    case 11: tr_set_tag(w, o, number ? test_format("tag %d", number) : NULL); break;
    case 12: tr_net_send(w, TR_EVERYONE, News, .about = o); break;
    default:
        if (chest) tr_list_resize(w, &chest->loot, Loot, (size_t)(number == 7 ? 400 : number));
        if (chest)
            tr_list_push(w, &chest->loot, Loot, ((Loot){tr_intern(test_format("loot %d", number)), 1.3f, other}));
    }
}

static inline void play_with_faults(uint64_t seed, double seconds) {
    static const char *const profiles[] = {"clean", "good", "poor", "awful"};
    each_tick = stir;
    begin_game((tr_netsim_options){.clients = 3,
                                   profiles[seed % 4],
                                   seed,
                                   .faults = true,
                                   .server = {.host = seed / 4 % 2, .bytes_per_second = seed % 3 ? 0 : 8000}});
    tr_netsim_run(sim, seconds);
    tr_error error;
    if (!tr_netsim_converge(sim, &error)) fail_msg("seed %llu: %s", (unsigned long long)seed, error.message);
    end_game(NULL);
}

#endif
