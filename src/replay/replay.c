// The replay: it brings each of its worlds to any recorded state by the shortest way, and compares what it makes with
// what was recorded.
#include "base/text.h"
#include "replay/recorded.h"
#include "saved/saved.h"
#include "sim/cues.h"
#include "world/witness.h"

#include <troupe/cue.h>
#include <troupe/history.h>
#include <troupe/unstable/diff.h>
#include <troupe/unstable/recording.h>

#include <inttypes.h>

typedef struct layer {
    tr_witness witness;
    tr_world *world;
    uint32_t at;             // its state, or zero if that is not known
    TR_ARRAY(uint32_t) past; // those of the ticks that it has run since it was loaded, in rising order
    bool foreign;            // its last key frame did not give the recorded hash
} layer;

struct tr_replay {
    const tr_recording *recording;
    tr_replay_options options;
    layer layers[TR_RECORDING_MAX_WORLDS];
    tr_world *worlds[TR_RECORDING_MAX_WORLDS]; // the layers', for a view
    tr_world *spare;                           // for key frames to be compared in

    size_t step, shown; // the latter counts the step's worlds
    bool astray;        // a seek has failed, so the worlds are at no step
    tr_bytes note;
    uint32_t note_number;
    tr_parting parting;
    tr_cue_log orphans; // the last cues of the worlds that end in this step

    tr_key_reader keys;
    TR_ARRAY(uint32_t) path;
};

static const tr_recorded_state *state_at(const tr_replay *replay, uint32_t number) {
    return &replay->recording->states.at[number];
}

static tr_world *make_world(const tr_replay *replay, int history) {
    if (replay->options.make_world) return replay->options.make_world(replay->options.context);
    return tr_world_create(&(tr_world_options){.history = history});
}

static layer *layer_of(tr_replay *replay, uint32_t state) {
    const size_t index = state_at(replay, state)->layer;
    layer *l = &replay->layers[index];
    if (l->world) return l;
    l->world =
        index == 0 && replay->options.world ? replay->options.world : make_world(replay, replay->recording->history);
    TR_ASSERT(!l->world->witness, "tr_replay_create: that world is being recorded or replayed: give one of its own");
    l->witness.feigns_reach = true;
    l->world->witness = &l->witness;
    replay->worlds[index] = l->world;
    return l;
}

static bool restore_key(tr_replay *replay, uint32_t key, tr_world *w, tr_error *error) {
    tr_saved *saved = tr_recorded_key_open(replay->recording, key, &replay->keys, error);
    const bool restored = saved && tr_saved_restore(w, saved, error);
    tr_saved_close(saved);
    return restored;
}

static bool load(tr_replay *replay, layer *l, uint32_t state, tr_error *error) {
    const uint32_t key = state_at(replay, state)->key;
    if (!restore_key(replay, key, l->world, error)) return false;
    l->at = state;
    l->past.count = 0;
    l->foreign = tr_hash(l->world) != replay->recording->keys.at[key].hash;
    replay->parting.types_changed |= l->foreign;
    return true;
}

// ---- Comparing ----

// The layer's world is not what its state was.
static void part(tr_replay *replay, const layer *l) {
    const tr_recorded_state *last = state_at(replay, l->at), *first = last;
    tr_parting *parting = &replay->parting;
    if (parting->parted && parting->last <= last->step) return;
    for (const tr_recorded_state *above; first->parent; first = above) {
        above = state_at(replay, first->parent);
        if (above->key || (above->has_check && !l->foreign)) break;
    }
    *parting =
        (tr_parting){.types_changed = parting->types_changed, .parted = true, .first = first->step, .last = last->step};
}

static bool fails_check(const tr_replay *replay, const layer *l) {
    const tr_recorded_state *state = state_at(replay, l->at);
    return state->has_check && !l->foreign && (uint16_t)tr_hash_without_input(l->world) != state->check;
}

static void name_field(tr_replay *replay, const layer *l) {
    tr_parting *parting = &replay->parting;
    if (*parting->field) return;
    tr_diff *diff = tr_diff_worlds(replay->spare, l->world, 1, NULL);
    if (diff && diff->count) {
        tr_text_print_into(parting->field, sizeof parting->field, "%s", diff->at[0].text);
        parting->key_step = state_at(replay, l->at)->step;
    }
    tr_diff_free(diff);
}

// The layer has reached a key frame by ticking. If they differ, the key frame wins.
static bool compare_with_key(tr_replay *replay, layer *l, tr_error *error) {
    const tr_recorded_state *state = state_at(replay, l->at);
    const uint64_t made = tr_hash(l->world), recorded = replay->recording->keys.at[state->key].hash;
    if (made == recorded && !replay->options.check_keys) return true;

    if (!replay->spare) replay->spare = make_world(replay, 0);
    if (!restore_key(replay, state->key, replay->spare, error)) return false;
    const uint64_t loaded = tr_hash(replay->spare);
    if (made == recorded && loaded != recorded)
        return tr_error_set(error, replay->recording->file, 0, 0,
                            "the key frame at tick %" PRIu32 " does not hold what its hash says", state->step);
    if (made != loaded) {
        part(replay, l);
        name_field(replay, l);
        return load(replay, l, l->at, error);
    }
    l->foreign = loaded != recorded;
    replay->parting.types_changed |= l->foreign;
    return true;
}

static void describe(tr_parting *parting) {
    tr_text text = {0};
    if (parting->types_changed)
        tr_text_add(&text, "the game's types have changed since the recording, so only key frames can be compared");
    if (parting->types_changed && parting->parted) tr_text_add(&text, "; ");
    if (parting->parted && parting->first == parting->last)
        tr_text_printf(&text, "the runs part at tick %" PRIu64, parting->last);
    else if (parting->parted)
        tr_text_printf(&text, "the runs part between ticks %" PRIu64 " and %" PRIu64, parting->first, parting->last);
    if (parting->key_step)
        tr_text_printf(&text, "; at the key frame of tick %" PRIu64 ", recorded against replayed", parting->key_step);
    if (*parting->field) tr_text_printf(&text, ": %s", parting->field);
    tr_text_print_into(parting->text, sizeof parting->text, "%s", tr_text_string(&text));
    tr_text_free(&text);
}

// ---- Moving a world ----

static bool give_input(const tr_recording *recording, const tr_recorded_state *state, tr_world *w, tr_error *error) {
    const tr_recorded_state *before = state - 1;
    for (uint32_t i = before->actions_end; i < state->actions_end; i++)
        tr_input_put_action(w, recording->actions.at[i]);
    tr_input_drop_commands(w);
    const size_t size = state->commands_end - before->commands_end;
    return size == 0 || tr_input_send_packed(
                            w, (tr_reader){.at = recording->commands.at + before->commands_end, .left = size}, error);
}

// From its parent to `number`.
static void advance(tr_replay *replay, layer *l, uint32_t number, bool checking) {
    const tr_recorded_state *state = state_at(replay, number);
    l->at = number;
    tr_error misfit;
    if (!give_input(replay->recording, state, l->world, &misfit)) {
        part(replay, l);
        if (!*replay->parting.field) memcpy(replay->parting.field, misfit.message, sizeof replay->parting.field);
    }
    if (!state->ticked) return;
    l->witness.reach = state->reach;
    tr_tick(l->world);
    tr_array_push(&l->past, number);
    if (checking && fails_check(replay, l)) part(replay, l);
}

// False if the world's own history does not hold that state.
static bool rewind_to(layer *l, uint32_t state) {
    size_t low = 0;
    for (size_t high = l->past.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (l->past.at[middle] < state)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == l->past.count || l->past.at[low] != state) return false;

    const int ticks = (int)(l->past.count - 1 - low);
    l->witness.feigns_reach = false;
    const bool rewound = ticks <= tr_rewind_reach(l->world) && tr_rewind(l->world, ticks);
    l->witness.feigns_reach = true;
    if (!rewound) return false;
    l->past.count = low + 1;
    l->at = state;
    return true;
}

// Climbs from `target` to the first state that the world is in, can rewind to or can load, and ticks down from there.
static bool go_to(tr_replay *replay, layer *l, uint32_t target, bool checking, tr_error *error) {
    replay->path.count = 0;
    for (uint32_t state = target; state != l->at && !rewind_to(l, state); state = state_at(replay, state)->parent) {
        if (state_at(replay, state)->key) {
            if (!load(replay, l, state, error)) return false;
            break;
        }
        tr_array_push(&replay->path, state);
    }
    if (replay->path.count == 0) return true;
    while (replay->path.count) advance(replay, l, tr_array_pop(&replay->path), checking);
    tr_cues_skip(l->world);
    return true;
}

// A layer's world is used again for the next one, which must not count as going back in time.
static void end_world(tr_replay *replay, size_t index) {
    tr_world *w = replay->layers[index].world;
    if (index >= replay->shown) tr_cues_skip(w); // a seek has left it behind
    tr_cues_orphan(w, &replay->orphans);
}

// Makes these states in the order in which they arose, each from its parent, and checks all that can be.
static bool run_states(tr_replay *replay, uint32_t first, uint32_t end, tr_error *error) {
    for (uint32_t number = first; number < end; number++) {
        const tr_recorded_state *state = state_at(replay, number);
        layer *l = layer_of(replay, number);
        if (state->new_world) end_world(replay, state->layer);
        if (!go_to(replay, l, state->parent ? state->parent : number, false, error)) return false;
        if (!state->parent) continue;
        advance(replay, l, number, true);
        if (state->key && !compare_with_key(replay, l, error)) return false;
    }
    return true;
}

// Hashing only where it lands keeps a seek fast. If that is wrong, it goes the way again to see where that began.
static bool jump(tr_replay *replay, layer *l, uint32_t target, tr_error *error) {
    if (l->at == target) return true;
    if (!go_to(replay, l, target, false, error)) return false;
    const bool known = replay->parting.parted && replay->parting.last <= state_at(replay, target)->step;
    if (known || !fails_check(replay, l)) return true;
    l->at = 0;
    l->past.count = 0;
    return go_to(replay, l, target, true, error);
}

static bool show_step(tr_replay *replay, size_t step, tr_error *error) {
    size_t count;
    const tr_placing *placings = tr_placings_of(replay->recording, step, &count);
    for (size_t i = 0; i < count; i++) {
        layer *l = layer_of(replay, placings[i].state);
        if (!jump(replay, l, placings[i].state, error)) return false;
        l->witness.reach = placings[i].reach;
    }
    for (size_t i = count; i < replay->shown && step == replay->step + 1; i++) end_world(replay, i);
    tr_cues_adopt(replay->worlds[count - 1], &replay->orphans);
    replay->step = step;
    replay->shown = count;
    const uint32_t note = replay->recording->steps.at[step].note;
    if (note != replay->note_number) tr_recorded_note_get(replay->recording, note, &replay->note);
    replay->note_number = note;
    return true;
}

// ---- The public calls ----

bool tr_replay_seek(tr_replay *replay, uint64_t step, tr_error *error) {
    const tr_recording *recording = replay->recording;
    const size_t to = (size_t)(step < recording->info.steps ? step : recording->info.steps);
    const bool next = to == replay->step + 1 && !replay->astray;
    const bool ran =
        !next || run_states(replay, tr_first_state_of(recording, to), recording->steps.at[to].states_end, error);
    replay->astray = !ran || !show_step(replay, to, error);
    describe(&replay->parting);
    return !replay->astray;
}

bool tr_replay_crash(tr_replay *replay, tr_error *error) {
    const tr_recording *recording = replay->recording;
    if (!recording->crashed_in_tick)
        return tr_error_set(error, recording->file, 0, 0, "the recording does not end with a crash within a tick");
    if (!tr_replay_seek(replay, recording->info.steps, error)) return false;
    replay->astray = true;
    return run_states(replay, tr_first_state_of(recording, replay->step + 1), (uint32_t)recording->states.count, error);
}

tr_replay *tr_replay_create(const tr_recording *recording, const tr_replay_options *options, tr_error *error) {
    tr_replay *replay = tr_alloc_zero(sizeof *replay);
    replay->recording = recording;
    if (options) replay->options = *options;
    if (tr_replay_seek(replay, 0, error)) return replay;
    tr_replay_destroy(replay);
    return NULL;
}

void tr_replay_destroy(tr_replay *replay) {
    if (!replay) return;
    for (size_t i = TR_COUNT(replay->layers); i-- > 0;) {
        layer *l = &replay->layers[i];
        if (l->world) l->world->witness = NULL;
        if (l->world != replay->options.world) tr_world_destroy(l->world);
        tr_array_free(&l->past);
    }
    tr_world_destroy(replay->spare);
    tr_key_reader_free(&replay->keys);
    tr_cue_log_free(&replay->orphans);
    tr_array_free(&replay->note);
    tr_array_free(&replay->path);
    tr_free(replay);
}

uint64_t tr_replay_position(const tr_replay *replay) {
    return replay->step;
}

tr_world *tr_replay_world(const tr_replay *replay) {
    return replay->worlds[replay->shown - 1];
}

tr_recorder_view tr_replay_view(const tr_replay *replay) {
    return (tr_recorder_view){tr_replay_world(replay), replay->worlds, replay->shown - 1, replay->note.at,
                              replay->note.count};
}

const tr_parting *tr_replay_parting(const tr_replay *replay) {
    return &replay->parting;
}
