// The recorder: it witnesses worlds, and decides what the tape must hold for each of their states to be made again.
//
// Ticks and rewinds are told to it. Anything else shows as a world that no longer has the hash of its last state, and
// becomes a key frame. So that a large world need not be hashed to learn that nobody touched it, there is a tripwire.
#include "replay/tape.h"
#include "world/heap.h"
#include "world/tripwire.h"
#include "world/witness.h"

#include <troupe/history.h>
#include <troupe/log.h>
#include <troupe/unstable/recording.h>

#include <stdatomic.h>

enum {
    KEY_INTERVAL = 300,
    LONGEST_KEY_INTERVAL = 3600,
    BYTES_IN_AN_OBJECT = 64, // roughly
    SMALL_WORLD = 1 << 20,   // bytes. A world of n times that is hashed, and gets key frames, n times less often
    HASTY_EDITS = 10,        // in a row, which are worth a warning
    WARY_TICKS = 600,        // for which each tick is hashed once the wire has tripped, since it may have done so idly
};

// What is known of one of a world's states.
typedef struct standing {
    uint64_t tick, hash; // without the input
    uint32_t depth;      // ticks since the key frame that it follows from
    bool hashed;
} standing;

// One followed world.
typedef struct layer {
    tr_witness witness; // first, so that it leads to the rest
    tr_recorder *recorder;
    tr_world *world; // NULL once it is gone
    int index;

    standing now;
    TR_ARRAY(standing) past; // at the ends of the ticks that a rewind might reach, the latest last
    uint32_t epoch;
    tr_actions actions; // the input as of the last state
    uint32_t command_count;
    uint32_t since_key, since_hash, wary; // in ticks
    uint32_t hasty_edits;

    tr_tripwire wire;
    bool tripped; // before it was laid again, around a write to the input
    bool was_settled;
} layer;

typedef enum activity { IDLE, TICKING, WRITING, SALVAGED } activity;

struct tr_recorder {
    tr_tape tape;
    TR_ARRAY(layer *) layers;
    int key_interval, hash_interval;
    _Atomic activity activity;
};

// ---- Keeping the tape whole for a salvage ----

static bool begin_writing(tr_recorder *recorder) {
    if (atomic_exchange(&recorder->activity, WRITING) != SALVAGED) return true;
    tr_outlet_fail(&recorder->tape.outlet, "the recording was salvaged, and has ended");
    recorder->activity = SALVAGED;
    return false;
}

static void end_writing(tr_recorder *recorder, activity next) {
    tr_tape_prepare_salvage(&recorder->tape);
    atomic_compare_exchange_strong(&recorder->activity, &(activity){WRITING}, next);
}

bool tr_recorder_salvage(tr_recorder *recorder) {
    const activity was = atomic_exchange(&recorder->activity, SALVAGED);
    return (was == IDLE || was == TICKING) && tr_tape_salvage(&recorder->tape, was == TICKING);
}

// ---- States ----

static uint32_t bulk_of(const layer *l) {
    const size_t objects = l->world->state->object_count / (SMALL_WORLD / BYTES_IN_AN_OBJECT);
    const size_t saved = l->recorder->tape.last_size / SMALL_WORLD;
    return 1 + (uint32_t)(objects > saved ? objects : saved);
}

static uint32_t hash_interval(const layer *l) {
    return l->recorder->hash_interval ? (uint32_t)l->recorder->hash_interval : bulk_of(l);
}

static uint32_t key_interval(const layer *l) {
    if (l->recorder->key_interval) return (uint32_t)l->recorder->key_interval;
    return bulk_of(l) < LONGEST_KEY_INTERVAL / KEY_INTERVAL ? KEY_INTERVAL * bulk_of(l) : LONGEST_KEY_INTERVAL;
}

static void remember_input(layer *l) {
    const tr_state *state = l->world->state;
    tr_array_resize(&l->actions, state->actions.count);
    if (l->actions.count)
        memcpy(l->actions.at, tr_span_items(l->world, state->actions), l->actions.count * sizeof(tr_action));
    l->command_count = state->commands.count;
}

// The world is as the tape says.
static void arrive(layer *l) {
    remember_input(l);
    l->epoch = l->world->epoch;
    l->tripped = false;
    tr_tripwire_lay(&l->wire, l->world);
}

static void put_edit(layer *l, bool new_world) {
    l->hasty_edits = !new_world && l->now.depth <= 1 ? l->hasty_edits + 1 : 0;
    if (l->hasty_edits >= HASTY_EDITS && bulk_of(l) > 1)
        tr_log_once(TR_LOG_WARN, "a large world is written to between all its ticks, and recording that takes a key "
                                 "frame each time: send it a command instead");
    tr_tape *tape = &l->recorder->tape;
    tr_tape_choose(tape, l->index);
    tr_tape_put(tape, new_world ? TR_OP_WORLD : TR_OP_EDIT);
    if (new_world) tr_tape_number(tape, l->world->journal.limit);
    if (new_world) l->past.count = l->since_key = 0;
    tr_tape_number(tape, (uint64_t)((int64_t)tr_rewind_reach(l->world) + 1));
    tr_tape_key(tape, l->world);
    l->now = (standing){.tick = l->world->state->tick, .hash = tr_hash_without_input(l->world), .hashed = true};
    arrive(l);
}

static void put_key(layer *l) {
    tr_tape_choose(&l->recorder->tape, l->index);
    tr_tape_put(&l->recorder->tape, TR_OP_KEY);
    tr_tape_key(&l->recorder->tape, l->world);
    l->now.depth = l->since_key = 0;
}

// Whether a settled world has changed in more than its input. `thorough` also finds writes through stale pointers.
static bool was_edited(layer *l, bool thorough) {
    if (l->epoch != l->world->epoch) return true; // a snapshot or a saved game, which may bring any input
    const bool tripped = l->tripped || tr_tripwire_tripped(&l->wire, l->world);
    if (tripped) l->wary = WARY_TICKS;
    if (!l->now.hashed) return tripped;
    return (tripped || thorough) && tr_hash_without_input(l->world) != l->now.hash;
}

static bool same_action(tr_action a, tr_action b) {
    return a.value == b.value && a.pressed == b.pressed && a.released == b.released;
}

// Puts how the input differs from the last state's, and gives whether it does. Between states, commands only grow.
static bool put_input(layer *l, bool for_tick) {
    tr_tape *tape = &l->recorder->tape;
    const tr_state *state = l->world->state;
    const tr_action *now = tr_span_items(l->world, state->actions), *was = l->actions.at;
    bool differs = state->commands.count != l->command_count;
    for (size_t i = 0, j = 0; i < state->actions.count || j < l->actions.count;) {
        const bool gone = i == state->actions.count || (j < l->actions.count && tr_action_comes_before(was[j], now[i]));
        const bool both = !gone && j < l->actions.count && !tr_action_comes_before(now[i], was[j]);
        if (!both || !same_action(now[i], was[j])) {
            tr_tape_choose(tape, l->index);
            tr_tape_action(tape, gone ? (tr_action){.name = was[j].name, .player = was[j].player} : now[i]);
            differs = true;
        }
        i += !gone;
        j += gone || both;
    }
    if (differs || for_tick) tr_tape_choose(tape, l->index);
    if ((differs || for_tick) && state->commands.count) tr_tape_commands(tape, l->world);
    return differs;
}

// Brings the tape up to a settled world, between ticks.
static void catch_up(layer *l) {
    if (was_edited(l, false)) {
        put_edit(l, false);
        return;
    }
    const bool moved = put_input(l, false);
    if (moved) tr_tape_put(&l->recorder->tape, TR_OP_INPUT);
    if (moved || l->wary) arrive(l);
}

// ---- What a witness hears ----

static void before_tick(layer *l) {
    if (was_edited(l, hash_interval(l) == 1)) put_edit(l, false);
    put_input(l, true);
    tr_tripwire_lift(&l->wire, l->world);
}

static void after_tick(layer *l) {
    tr_world *w = l->world;
    l->now = (standing){.tick = w->state->tick, .depth = l->now.depth + 1};
    l->now.hashed = ++l->since_hash >= hash_interval(l) || l->wary > 0;
    if (l->wary) l->wary--;
    if (l->now.hashed) l->now.hash = tr_hash_without_input(w);
    if (l->now.hashed) l->since_hash = 0;
    tr_tape_choose(&l->recorder->tape, l->index);
    tr_tape_tick(&l->recorder->tape, l->now.hashed ? &l->now.hash : NULL);

    // The depth bounds a seek. The other count sees to it that a world which is often edited is also compared.
    if (++l->since_key >= key_interval(l) || l->now.depth >= key_interval(l)) put_key(l);

    const size_t reachable = w->journal.limit + 1;
    if (l->past.count >= 2 * reachable) {
        memmove(l->past.at, l->past.at + l->past.count - reachable, reachable * sizeof *l->past.at);
        l->past.count = reachable;
    }
    tr_array_push(&l->past, l->now);
    arrive(l);
}

static void after_rewind(layer *l) {
    const uint64_t ticks = l->past.count ? l->past.at[l->past.count - 1].tick - l->world->state->tick : 0;
    if (ticks >= l->past.count) { // to before the recording began
        put_edit(l, true);
        return;
    }
    tr_tape_choose(&l->recorder->tape, l->index);
    tr_tape_put(&l->recorder->tape, TR_OP_REWIND);
    tr_tape_number(&l->recorder->tape, ticks);
    l->past.count -= (size_t)ticks;
    l->since_key -= ticks < l->since_key ? (uint32_t)ticks : l->since_key;
    l->now = l->past.at[l->past.count - 1];
    arrive(l);
}

// Input lies in the world too, but must not trip the wire.
static void step_over_input(layer *l, bool before) {
    if (before) {
        l->tripped = l->tripped || tr_tripwire_tripped(&l->wire, l->world);
        l->was_settled = !l->world->unsettled;
    } else if (!l->tripped) {
        if (l->was_settled) tr_apply_pending(l->world); // which only frees a list that the input has outgrown
        tr_tripwire_lay(&l->wire, l->world);
    }
}

static void let_go(layer *l) {
    if (!l->world) return;
    tr_tripwire_lift(&l->wire, l->world);
    l->world->witness = NULL;
    l->world = NULL;
}

static void notice(tr_witness *witness, tr_witness_moment moment) {
    layer *l = (layer *)witness;
    tr_recorder *recorder = l->recorder;
    if (moment == TR_BEFORE_INPUT || moment == TR_AFTER_INPUT) {
        step_over_input(l, moment == TR_BEFORE_INPUT);
    } else if (moment == TR_BEFORE_HISTORY) {
        tr_tripwire_lift(&l->wire, l->world);
    } else if (moment == TR_BEFORE_DESTROY || recorder->tape.outlet.failed || !begin_writing(recorder)) {
        let_go(l);
    } else {
        if (moment == TR_BEFORE_TICK) before_tick(l);
        if (moment == TR_AFTER_TICK) after_tick(l);
        if (moment == TR_AFTER_REWIND) after_rewind(l);
        if (moment == TR_AFTER_HISTORY) put_edit(l, true);
        end_writing(recorder, moment == TR_BEFORE_TICK ? TICKING : IDLE);
    }
}

// ---- Steps ----

static void follow(layer *l, tr_world *w) {
    TR_ASSERT(!w->witness, "tr_recorder_step: a world is listed twice, or has another recorder or a replay");
    tr_settle(w, "tr_recorder_step");
    l->world = w;
    w->witness = &l->witness;
    put_edit(l, true);
}

static void set_layer_count(tr_recorder *recorder, size_t count) {
    while (recorder->layers.count > count) {
        layer *l = tr_array_pop(&recorder->layers);
        let_go(l);
        tr_array_free(&l->past);
        tr_array_free(&l->actions);
        tr_array_free(&l->wire.marks);
        tr_free(l);
    }
    while (recorder->layers.count < count) {
        layer *l = tr_alloc(sizeof *l);
        *l = (layer){.witness.notice = notice, .recorder = recorder, .index = (int)recorder->layers.count};
        tr_array_push(&recorder->layers, l);
    }
}

static tr_world *world_in(const tr_recorder_view *view, size_t index) {
    return index < view->beneath_count ? view->beneath[index] : view->world;
}

static void put_step(tr_recorder *recorder, const tr_recorder_view *view) {
    const size_t count = view->beneath_count + 1;
    if (count != recorder->layers.count) {
        set_layer_count(recorder, count);
        tr_tape_put(&recorder->tape, TR_OP_LAYERS);
        tr_tape_number(&recorder->tape, count);
    }
    for (size_t i = 0; i < count; i++) {
        const tr_world *w = world_in(view, i);
        TR_ASSERT(w && w->hook_depth == 0, "tr_recorder_step: call it between ticks, with worlds that are not NULL");
        if (recorder->layers.at[i]->world != w) let_go(recorder->layers.at[i]);
    }
    for (size_t i = 0; i < count; i++) {
        layer *l = recorder->layers.at[i];
        if (!l->world)
            follow(l, world_in(view, i));
        else if (!l->world->unsettled)
            catch_up(l);
        tr_tape_name_build(&recorder->tape, l->world);
    }
    tr_tape_note(&recorder->tape, view->note, view->note_size);
    tr_tape_step(&recorder->tape, count);
}

static bool report(const tr_recorder *recorder, tr_error *error) {
    if (recorder->tape.outlet.failed && error) *error = recorder->tape.outlet.failure;
    return !recorder->tape.outlet.failed;
}

bool tr_recorder_step(tr_recorder *recorder, const tr_recorder_view *view, tr_error *error) {
    if (view->beneath_count >= TR_RECORDING_MAX_WORLDS)
        tr_outlet_fail(&recorder->tape.outlet, "a recording holds at most %d worlds at once", TR_RECORDING_MAX_WORLDS);
    if (view->note_size > TR_RECORDING_MAX_NOTE)
        tr_outlet_fail(&recorder->tape.outlet, "a step's note is past the limit of %d bytes", TR_RECORDING_MAX_NOTE);
    if (!recorder->tape.outlet.failed && begin_writing(recorder)) {
        put_step(recorder, view);
        end_writing(recorder, IDLE);
    }
    return report(recorder, error);
}

bool tr_recorder_flush(tr_recorder *recorder, tr_error *error) {
    if (!recorder->tape.outlet.failed && begin_writing(recorder)) {
        tr_tape_flush(&recorder->tape);
        end_writing(recorder, IDLE);
    }
    return report(recorder, error);
}

// ---- Starting and ending ----

tr_recorder *tr_recorder_create(const tr_recorder_options *options, tr_error *error) {
    TR_ASSERT(options && !options->path != !options->write, "tr_recorder_create: give either a `path` or a `write`");
    TR_ASSERT(options->key_interval >= 0 && options->hash_interval >= 0,
              "tr_recorder_create: an interval cannot be negative: use 0 for the default");
    tr_recorder *recorder = tr_alloc_zero(sizeof *recorder);
    recorder->key_interval = options->key_interval;
    recorder->hash_interval = options->hash_interval;
    tr_tape_open(&recorder->tape, options);
    if (!recorder->tape.outlet.failed) return recorder;
    tr_recorder_finish(recorder, error);
    return NULL;
}

// A last key frame gives the final ticks a whole hash, and a changed game something to be compared with.
static void put_closing_key(layer *l) {
    if (!l->world || l->world->unsettled) return;
    catch_up(l);
    if (l->now.depth > 0) put_key(l);
}

bool tr_recorder_finish(tr_recorder *recorder, tr_error *error) {
    if (!recorder) return true;
    if (begin_writing(recorder) && recorder->layers.count)
        put_closing_key(recorder->layers.at[recorder->layers.count - 1]);
    set_layer_count(recorder, 0);
    tr_array_free(&recorder->layers);
    tr_tape_close(&recorder->tape);
    const bool whole = report(recorder, error);
    tr_free(recorder);
    return whole;
}
