// A small game that uses every feature of troupe-core, through its public API alone. Creatures wander, bite, breed and
// die in an arena, with moons about them. Its hashes must be those of golden.txt on every machine.
#ifndef TROUPE_TESTS_PROOF_SCENARIO_H
#define TROUPE_TESTS_PROOF_SCENARIO_H

#include <troupe/core.h>
#include <troupe/cue.h>
#include <troupe/easing.h>
#include <troupe/prefab.h>
#include <troupe/save.h>

// ---- State ----

TR_ENUM(Mood, MOOD_CALM, MOOD_HUNGRY, MOOD_AFRAID = -1);

TR_STRUCT(Creature,
    (tr_vec3, velocity)
    (Mood,    mood)
    (int8_t,  bias)
    (double,  age)
    (tr_obj,  prey)
    (char,    label[7], .text = "éclos")
    (float,   undefined, .unsaved = true) // often a NaN, of whatever sign the processor gives
);
TR_STRUCT(Health, (int32_t, points, .init = 60));
TR_STRUCT(Moon, (tr_easing, curve) (float, phase) (float, speed, .init = 0.4f) (tr_quat, goal, .init = tr_quat_identity()));
TR_STRUCT(Entry, (uint64_t, tick) (tr_obj, by) (tr_name, what) (tr_string, note));
TR_STRUCT(Diary, (tr_list(Entry), entries) (tr_list(uint16_t), deck) (tr_string, title));
TR_STRUCT(Stunned, (uint8_t, ticks, .init = 9));            // sparse
TR_STRUCT(Charm, (float, power, .init = 1) (int16_t, ticks)); // multiple
TR_STRUCT(Spark, (tr_vec2, drift) (float, fading, .init = 1e-30f) (tr_obj, from));
TR_STRUCT(Pilot, (float, speed, .init = 6) (tr_rng, luck));
TR_STRUCT(Keeper, (int32_t, fewest, .init = 20) (int32_t, most, .init = 36));
TR_STRUCT(Glow, (tr_opaque, resource) (float, shown)); // presentation

TR_STRUCT(Bite, (tr_obj, from) (tr_obj, to) (int32_t, depth)); // a queue item
TR_STRUCT(Hurt, (tr_obj, by) (int32_t, depth));              // an event
TR_STRUCT(Alarm, (tr_vec3, at));                           // a broadcast
TR_STRUCT(Order, (uint8_t, kind) (tr_vec2, at));             // a player's command
TR_STRUCT(Cry, (float, pitch));                            // a cue

// What must go on happening, or the scenario would prove less than it claims.
TR_ENUM(Feature, ATTACH, DETACH, REFUSAL, INPUT, ORDER, SEND, BUBBLE, BROADCAST, QUEUE, PEEK, CHANGED, COMMAND, CLONE,
        PREFAB, REPARENT, ACTIVATE, SPARSE, MULTIPLE, LIST, QUERY, WORLD_SYSTEM, MATHS, NOT_A_NUMBER, SUBNORMAL,
        FEATURE_COUNT);

// A singleton. Whatever is stirred into its digest stays in the hash for good.
TR_STRUCT(Tally, (uint32_t, uses[FEATURE_COUNT]) (uint64_t, digest));

static inline void count(tr_world *w, Feature feature) {
    tr_single(w, Tally)->uses[feature]++;
}

// ---- digest.c ----

uint64_t stir(uint64_t digest, uint64_t value);
uint64_t stir_floats(uint64_t digest, const void *floats, size_t size);
#define STIR(digest, ...) \
    __extension__({ \
        const __auto_type stirred_ = (__VA_ARGS__); \
        (digest) = stir_floats(digest, &stirred_, sizeof stirred_); \
    })

// ---- effort.c ----

/// The worlds' clock, which only `work` moves.
extern const tr_clock effort_clock;

/// Call it on the main thread before anything runs.
void effort_begin(int threads);

/// For each row of a system that threads should share.
void work(uint64_t tick);

/// Call it after each tick. It gives how many ticks so far had such rows on more than one thread.
uint64_t effort_count_shared(void);

// ---- hooks.c ----

/// How many Glow components hold their resource.
extern int glowing;

// ---- director.c ----

typedef struct run {
    tr_world *w;
    int threads;
    bool detours;        ///< Whether to go by way of rewinds, snapshots and saved games, which must change nothing.
    const char *scratch; ///< A folder to write in.
    uint64_t shown;      ///< A digest of what has left the simulation: frames, cues and scene files.
} run;

/// An empty world with the run's settings.
tr_world *run_new_world(const run *r);

/// Gives the run a world: the arena, or else the saved game at `saved`.
void run_start(run *r, const char *saved);

/// One tick, with all that comes before and after it.
void run_tick(run *r);

/// The path of a file in the scratch folder, good until the next call.
const char *run_path(const run *r, const char *name);

/// Ends the program with the error, unless `ok`.
void require(bool ok, const tr_error *error);

#endif
