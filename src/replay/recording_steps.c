// The operations of a recording, read. Every number is checked here, so that a replay can trust the lists.
#include "replay/recording_steps.h"

#include <troupe/input.h>

#include <math.h>

// A whole note is kept once the changes since the last are this many times its size, which bounds the work to get one.
enum { CHANGES_TO_A_NOTE = 4, LEAST_NOTE = 256 };

static bool fits(tr_step_reader *r, bool room) {
    r->too_large |= !room;
    return room;
}

static uint32_t read_number(tr_step_reader *r, uint64_t most) {
    return (uint32_t)tr_read_number(&r->in, most);
}

static tr_reader read_bytes(tr_step_reader *r) {
    const size_t size = tr_read_count(&r->in, 1);
    return (tr_reader){.at = tr_read_span(&r->in, size), .left = size};
}

// ---- States ----

static bool add_state(tr_step_reader *r, tr_recorded_state state) {
    tr_recording *recording = r->recording;
    state.step = (uint32_t)recording->steps.count;
    state.layer = (uint8_t)r->chosen;
    state.actions_end = (uint32_t)recording->actions.count;
    state.commands_end = (uint32_t)recording->commands.count;
    if (!fits(r, recording->states.count <= TR_RECORDING_MAX_STEPS + 1 && tr_array_try_push(&recording->states, state)))
        return false;
    r->layers[r->chosen].state = (uint32_t)recording->states.count - 1;
    return true;
}

// Gives its number, or zero.
static uint32_t read_key(tr_step_reader *r) {
    const uint32_t number = read_number(r, (uint64_t)r->named_keys + 1);
    if (number <= r->named_keys) return number;
    if (number >= r->recording->keys.count) return 0;
    tr_recorded_key *keys = r->recording->keys.at, *key = &keys[number];
    key->base = read_number(r, r->named_keys++);
    tr_read_bytes(&r->in, &key->hash, sizeof key->hash);
    return !r->in.failed && !keys[key->base].base && key->section.needs_earlier == (key->base != 0) ? number : 0;
}

static bool read_edit(tr_step_reader *r, tr_read_layer *layer, bool new_world) {
    layer->reach = (int32_t)((int64_t)read_number(r, (uint64_t)layer->history + 1) - 1);
    const uint32_t key = read_key(r);
    return key && add_state(r, (tr_recorded_state){.key = key, .new_world = new_world});
}

static bool read_world(tr_step_reader *r, tr_read_layer *layer) {
    *layer = (tr_read_layer){.history = (int32_t)read_number(r, INT32_MAX)};
    if (layer->history > r->recording->history) r->recording->history = layer->history;
    r->step.replaced = true;
    return read_edit(r, layer, true);
}

static bool read_passing_key(tr_step_reader *r, const tr_read_layer *layer) {
    const uint32_t key = read_key(r);
    tr_recorded_state *state = &r->recording->states.at[layer->state];
    if (!state->key) state->key = key;
    return key != 0;
}

static bool read_tick(tr_step_reader *r, tr_read_layer *layer, bool checked) {
    tr_recorded_state state = {
        .parent = layer->state,
        .earlier = layer->last_tick,
        .reach = layer->reach,
        .ticked = true,
        .has_check = checked,
    };
    if (checked) tr_read_bytes(&r->noise, &state.check, sizeof state.check);
    if (r->noise.failed || !add_state(r, state)) return false;
    layer->last_tick = layer->state;
    if (layer->history > 0 && layer->reach < layer->history) layer->reach++;
    r->recording->info.ticks++;
    return true;
}

static bool read_rewind(tr_step_reader *r, tr_read_layer *layer) {
    if (layer->reach < 0) return false;
    uint32_t ticks = read_number(r, (uint64_t)layer->reach);
    layer->reach -= (int32_t)ticks;
    for (; ticks && layer->last_tick; ticks--) layer->last_tick = r->recording->states.at[layer->last_tick].earlier;
    layer->state = layer->last_tick;
    r->step.rewound = true;
    r->recording->info.rewinds++;
    return layer->state != 0;
}

// ---- Input ----

static bool read_channel(tr_step_reader *r) {
    tr_read_channel channel = {.player = (uint16_t)read_number(r, TR_MAX_PLAYERS - 1)};
    const char *text = tr_read_text(&r->in);
    tr_name name = {*text ? 0 : tr_read_number(&r->in, UINT64_MAX)};
    if (*text && !tr_try_intern(text, &name, NULL)) return false;
    channel.name = name.hash;
    return fits(r, r->channels.count < TR_RECORDING_MAX_STEPS && tr_array_try_push(&r->channels, channel));
}

static bool read_action(tr_step_reader *r, unsigned operation) {
    uint32_t index = operation & TR_ACTION_INDEX;
    if (index == TR_ACTION_INDEX) index = read_number(r, UINT32_MAX);
    const uint64_t change = tr_read_number(&r->noise, (uint64_t)UINT32_MAX + 1);
    if (index >= r->channels.count || r->noise.failed) return false;

    tr_read_channel *channel = &r->channels.at[index];
    const uint32_t bits = change ? tr_course_decode(&channel->course, (uint32_t)(change - 1)) : 0;
    tr_action action = {channel->name, 0, channel->player, (operation & TR_ACTION_PRESSED) != 0,
                        (operation & TR_ACTION_RELEASED) != 0};
    memcpy(&action.value, &bits, sizeof bits);
    tr_actions *actions = &r->recording->actions;
    return isfinite(action.value) &&
           fits(r, actions->count < TR_RECORDING_MAX_SIZE / sizeof action && tr_array_try_push(actions, action));
}

static bool read_commands(tr_step_reader *r) {
    const tr_reader commands = read_bytes(r);
    tr_bytes_add(&r->recording->commands, commands.at, commands.left);
    return fits(r, !r->recording->commands.failed);
}

// ---- Steps ----

static bool read_note(tr_step_reader *r) {
    const uint32_t size = read_number(r, TR_RECORDING_MAX_NOTE);
    tr_reader stored = read_bytes(r);
    r->note_changes += stored.left + 1;
    const bool whole =
        size != r->note.count || !r->step.note || r->note_changes > CHANGES_TO_A_NOTE * ((size_t)size + LEAST_NOTE);
    if (!fits(r, tr_array_try_resize(&r->note, size)) || !tr_note_change(&r->note, stored)) return false;
    if (whole) {
        stored = (tr_reader){.at = r->note.at, .left = size};
        r->note_changes = 0;
    }

    tr_recording *recording = r->recording;
    const tr_recorded_note note = {(uint32_t)recording->note_bytes.count, (uint32_t)stored.left, size, whole};
    if (!fits(r, stored.left <= TR_RECORDING_MAX_SIZE - recording->note_bytes.count)) return false;
    tr_bytes_add(&recording->note_bytes, stored.at, stored.left);
    r->step.note++;
    return fits(r, !recording->note_bytes.failed && r->step.note <= TR_RECORDING_MAX_STEPS &&
                       tr_array_try_push(&recording->notes, note));
}

static bool read_layer_count(tr_step_reader *r) {
    const uint32_t count = read_number(r, TR_RECORDING_MAX_WORLDS);
    for (uint32_t i = r->layer_count; i < count; i++) r->layers[i] = (tr_read_layer){0};
    r->layer_count = count;
    r->step.replaced = true;
    return true;
}

static bool end_step(tr_step_reader *r) {
    tr_recording *recording = r->recording;
    if (r->layer_count == 0 || !fits(r, recording->placings.count + r->layer_count <= TR_RECORDING_MAX_STEPS))
        return false;
    for (uint32_t i = 0; i < r->layer_count; i++) {
        const tr_placing placing = {r->layers[i].state, r->layers[i].reach};
        if (!placing.state || !fits(r, tr_array_try_push(&recording->placings, placing))) return false;
    }
    r->step.states_end = (uint32_t)recording->states.count;
    r->step.placings_end = (uint32_t)recording->placings.count;
    if (!fits(r, tr_array_try_push(&recording->steps, r->step))) return false;
    r->step = (tr_step_entry){.note = r->step.note};
    return true;
}

static bool read_for_layer(tr_step_reader *r, unsigned operation) {
    tr_read_layer *layer = &r->layers[r->chosen];
    if (r->chosen >= r->layer_count) return false;
    if (operation == TR_OP_WORLD) return read_world(r, layer);
    if (!layer->state) return false;
    switch (operation) {
    case TR_OP_EDIT: return read_edit(r, layer, false);
    case TR_OP_KEY: return read_passing_key(r, layer);
    case TR_OP_TICK: return read_tick(r, layer, false);
    case TR_OP_CHECKED_TICK: return read_tick(r, layer, true);
    case TR_OP_INPUT: return add_state(r, (tr_recorded_state){.parent = layer->state});
    case TR_OP_REWIND: return read_rewind(r, layer);
    case TR_OP_COMMANDS: return read_commands(r);
    default: return false;
    }
}

static bool read_crash(tr_step_reader *r) {
    const bool in_tick = read_number(r, 1);
    r->crashed = true;
    r->recording->crashed_in_tick = in_tick && read_for_layer(r, TR_OP_TICK);
    return r->in.left == 0 && r->recording->crashed_in_tick == in_tick;
}

static bool read_operation(tr_step_reader *r, unsigned operation) {
    switch (operation) {
    case TR_OP_STEP: return end_step(r);
    case TR_OP_LAYERS: return read_layer_count(r);
    case TR_OP_LAYER: r->chosen = read_number(r, TR_RECORDING_MAX_WORLDS - 1); return true;
    case TR_OP_CHANNEL: return read_channel(r);
    case TR_OP_NOTE: return read_note(r);
    case TR_OP_CRASH: return read_crash(r);
    default: return operation & TR_OP_ACTION ? read_action(r, operation) : read_for_layer(r, operation);
    }
}

bool tr_read_steps(tr_step_reader *r, const unsigned char *block, size_t size) {
    uint32_t noise;
    if (size < sizeof noise) return false;
    size -= sizeof noise;
    memcpy(&noise, block + size, sizeof noise);
    if (noise > size) return false;
    r->in = (tr_reader){.at = block, .left = size - noise};
    r->noise = (tr_reader){.at = block + r->in.left, .left = size - r->in.left};

    if (read_number(r, UINT32_MAX) != r->blocks++) return false;
    while (r->in.left > 0)
        if (!read_operation(r, *tr_read_span(&r->in, 1))) return false;
    return !r->in.failed && r->noise.left == 0;
}

void tr_step_reader_free(tr_step_reader *r) {
    tr_array_free(&r->channels);
    tr_array_free(&r->note);
}
