// Each tick's input. It is kept in the state, because what counts as a press depends on what was held before.
#include "base/hash.h"
#include "base/text.h"
#include "sim/kept_input.h"
#include "sim/sim.h"
#include "world/value.h"
#include "world/witness.h"

#include <troupe/log.h>

#include <math.h>

TR_COMPONENT(tr_controlled);

// The pointer and the view angles are pairs of actions, under numbers that are as unlikely to be a name's hash as any.
enum { POINTER = 1, VIEW_ANGLES = 3 };

// Added to the player of an action or a command that waits for the end of the running tick, and so comes last.
enum { POSTED = TR_MAX_PLAYERS };

const tr_input *tr_input_of(const tr_world *w, int player) {
    return &w->sim->inputs[tr_checked_player(player, "tr_input_of")];
}

const tr_input *tr_input_for(const tr_input *input, int player) {
    return &input->w->sim->inputs[tr_checked_player(player, "tr_input_for")];
}

// Whether the action is in the list. Either way, `at` is where it goes.
static bool locate(const tr_world *w, uint16_t player, uint64_t name, size_t *at) {
    const tr_action *actions = tr_span_items(w, w->state->actions);
    size_t low = 0, high = w->state->actions.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (actions[middle].player != player ? actions[middle].player < player : actions[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    *at = low;
    return low < w->state->actions.count && actions[low].player == player && actions[low].name == name;
}

static tr_action action_of(const tr_input *input, uint64_t name) {
    size_t at;
    if (!locate(input->w, input->player, name, &at)) return (tr_action){0};
    return ((const tr_action *)tr_span_items(input->w, input->w->state->actions))[at];
}

void tr_input_declare(tr_world *w, const char *action) {
    tr_map_set(&w->declared_actions, tr_intern(action).hash, true);
}

static TR_COLD_ void warn_of_undeclared(const tr_world *w, const char *action) {
    tr_spelling spelling = {.word = action ? action : ""};
    tr_map_entry declared;
    for (size_t cursor = 0; tr_map_next(&w->declared_actions, &cursor, &declared);)
        tr_spelling_consider(&spelling, tr_name_text((tr_name){declared.key}));
    tr_log_once(TR_LOG_WARN, "the game has no action \"%s\"%s", spelling.word, tr_spelling_hint(&spelling));
}

static tr_action action_named(const tr_input *input, const char *action) {
    const tr_map *declared = &input->w->declared_actions;
    const uint64_t name = tr_name_hash(action).hash;
    if (declared->count && !tr_map_get(declared, name, NULL)) warn_of_undeclared(input->w, action);
    return action_of(input, name);
}

tr_action tr_input_optional(const tr_input *input, const char *action) {
    return action_of(input, tr_name_hash(action).hash);
}

float tr_axis(const tr_input *input, const char *action) {
    return action_named(input, action).value;
}

bool tr_held(const tr_input *input, const char *action) {
    return tr_axis(input, action) != 0;
}

bool tr_pressed(const tr_input *input, const char *action) {
    return action_named(input, action).pressed;
}

bool tr_released(const tr_input *input, const char *action) {
    return action_named(input, action).released;
}

tr_vec2 tr_pointer(const tr_input *input) {
    return tr_v2(action_of(input, POINTER).value, action_of(input, POINTER + 1).value);
}

tr_vec2 tr_view_angles(const tr_input *input) {
    return tr_v2(action_of(input, VIEW_ANGLES).value, action_of(input, VIEW_ANGLES + 1).value);
}

const void *tr_next_command_(tr_command_cursor_ *cursor, const tr_type *type) {
    const tr_world *w = cursor->input->w;
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    while (cursor->next < w->state->commands.count) {
        const tr_input_command command = commands[cursor->next++];
        if (command.player == cursor->input->player && command.type == tr_record_of(type)->id)
            return tr_cell_data(w, command.cell);
    }
    return NULL;
}

static uint16_t checked_write(const tr_world *w, int player, const char *call) {
    TR_ASSERT(w->hook_depth == 0 || w->sim->ticking,
              "%s: called from a hook outside any tick: call it between ticks, or within one", call);
    return tr_checked_player(player, call);
}

static void store(tr_world *w, tr_action action) {
    tr_span_ *actions = &w->state->actions;
    size_t at;
    const bool listed = locate(w, action.player, action.name, &at);
    if (tr_action_at_rest(action)) {
        if (listed) tr_span_erase(w, actions, at, 1, sizeof action);
    } else if (listed) {
        *(tr_action *)tr_span_write(w, *actions, at, 1, sizeof action) = action;
    } else {
        *(tr_action *)tr_span_insert(w, actions, at, 1, sizeof action) = action;
    }
}

void tr_input_put_action(tr_world *w, tr_action action) {
    tr_tell_witness(w, TR_BEFORE_INPUT);
    store(w, action);
    tr_tell_witness(w, TR_AFTER_INPUT);
}

// The action as the next tick would find it, under the player that it is kept by until then.
static tr_action coming(const tr_world *w, uint16_t player, uint64_t name) {
    tr_action action = action_of(&w->sim->inputs[player], name);
    action.name = name, action.player = player;
    if (!w->sim->ticking) return action;
    const uint16_t posted = (uint16_t)(POSTED + player);
    size_t at;
    if (locate(w, posted, name, &at)) return ((const tr_action *)tr_span_items(w, w->state->actions))[at];
    return (tr_action){.name = name, .value = action.value, .player = posted};
}

static void set(tr_world *w, uint16_t player, uint64_t name, float value, bool may_press) {
    if (!isfinite(value) || value == 0) value = 0; // and never minus zero
    const tr_action was = coming(w, player, name);
    const bool pressed = may_press && (was.pressed || (was.value == 0 && value != 0));
    if (value == was.value && pressed == was.pressed) return;
    const tr_action now = {name, value, was.player, pressed, was.released || (value == 0 && was.value != 0)};
    (w->sim->ticking ? store : tr_input_put_action)(w, now);
}

void tr_input_set(tr_world *w, int player, const char *action, float value) {
    set(w, checked_write(w, player, "tr_input_set"), tr_intern(action).hash, value, true);
}

void tr_input_hold(tr_world *w, int player, const char *action, float value) {
    set(w, checked_write(w, player, "tr_input_hold"), tr_intern(action).hash, value, false);
}

void tr_input_set_pointer(tr_world *w, int player, tr_vec2 pointer) {
    const uint16_t whose = checked_write(w, player, "tr_input_set_pointer");
    set(w, whose, POINTER, pointer.x, true);
    set(w, whose, POINTER + 1, pointer.y, true);
}

void tr_input_set_view_angles(tr_world *w, int player, tr_vec2 angles) {
    const uint16_t whose = checked_write(w, player, "tr_input_set_view_angles");
    set(w, whose, VIEW_ANGLES, angles.x, true);
    set(w, whose, VIEW_ANGLES + 1, angles.y, true);
}

// Commands are kept by player, so that the order in which the players' packets came decides nothing.
static void add_command(tr_world *w, uint32_t player, const tr_type *type, const void *command) {
    const tr_record *record = tr_admit(w, type);
    tr_check_plain(record, "tr_input_send");
    const uint32_t cell = tr_cell_add(w, type->size);
    tr_value_copy(w, record, tr_cell_data(w, cell), command);
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    size_t at = w->state->commands.count;
    while (at && commands[at - 1].player > player) at--;
    *(tr_input_command *)tr_span_insert(w, &w->state->commands, at, 1, sizeof *commands) =
        (tr_input_command){player, record->id, cell};
}

void tr_input_post(tr_world *w, int player, const tr_type *type, const void *command) {
    if (w->sim->ticking) {
        add_command(w, POSTED + (uint32_t)player, type, command);
        return;
    }
    tr_tell_witness(w, TR_BEFORE_INPUT);
    add_command(w, (uint32_t)player, type, command);
    tr_tell_witness(w, TR_AFTER_INPUT);
}

void tr_input_send_value(tr_world *w, int player, const tr_type *type, const void *command) {
    tr_input_post(w, checked_write(w, player, "tr_input_send"), type, command);
}

void tr_input_drop_commands(tr_world *w) {
    tr_span_ *span = &w->state->commands;
    uint32_t kept = 0;
    for (size_t i = 0; i < span->count; i++) {
        tr_input_command command = ((const tr_input_command *)tr_span_items(w, *span))[i];
        if (command.player >= POSTED) {
            command.player -= POSTED;
            *(tr_input_command *)tr_span_write(w, *span, kept++, 1, sizeof command) = command;
        } else {
            tr_value_release(w, &w->types.at[command.type]->type, tr_cell_data(w, command.cell));
            tr_cell_drop(w, command.cell);
        }
    }
    span->count = kept;
}

// What the tick has set takes effect. Its entries are the last of the list.
static void take_up_posted(tr_world *w) {
    tr_span_ *span = &w->state->actions;
    while (span->count) {
        tr_action action = ((const tr_action *)tr_span_items(w, *span))[span->count - 1];
        if (action.player < POSTED) return;
        span->count--;
        action.player -= POSTED;
        store(w, action);
    }
}

void tr_input_end_tick(tr_world *w) {
    tr_state *state = w->state;
    tr_action *actions = tr_span_write(w, state->actions, 0, state->actions.count, sizeof *actions);
    uint32_t held = 0;
    for (size_t i = 0; i < state->actions.count; i++)
        if (actions[i].player >= POSTED)
            actions[held++] = actions[i];
        else if (actions[i].value != 0)
            actions[held++] =
                (tr_action){.name = actions[i].name, .value = actions[i].value, .player = actions[i].player};
    state->actions.count = held;
    take_up_posted(w);
    tr_input_drop_commands(w);
}
