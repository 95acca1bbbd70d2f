// Queues of changes to actions, dealt out to steps so that none is lost and none is seen twice.
#include "app/live_input.h"

#include "base/hash.h"
#include "ui/repeat.h"
#include "world/heap.h"

#include <troupe/net.h>

void tr_live_input_free(tr_live_input *input) {
    for (size_t i = 0; i < input->actions.count; i++) tr_array_free(&input->actions.at[i].changes);
    tr_array_free(&input->actions);
    tr_array_free(&input->commands);
    tr_arena_free(&input->command_values);
    tr_map_free(&input->index);
}

static uint64_t key_of(int player, tr_name action) {
    return action.hash ^ tr_mix64((uint64_t)player);
}

const tr_live_action *tr_live_input_find(const tr_live_input *input, int player, const char *action) {
    static const tr_live_action at_rest;
    uint64_t place;
    return tr_map_get(&input->index, key_of(player, tr_name_hash(action)), &place) ? &input->actions.at[place]
                                                                                   : &at_rest;
}

// ---- Changes ----

static tr_live_action *find_or_add(tr_live_input *input, int player, tr_name action) {
    uint64_t place = input->actions.count;
    if (!tr_map_get(&input->index, key_of(player, action), &place)) {
        tr_map_set(&input->index, key_of(player, action), place);
        tr_array_push(&input->actions, (tr_live_action){.name = action, .player = player});
    }
    return &input->actions.at[place];
}

void tr_live_input_action(tr_live_input *input, int player, tr_name action, float value) {
    if (value != 0 || tr_map_get(&input->index, key_of(player, action), NULL))
        tr_array_push(&find_or_add(input, player, action)->changes, value);
}

void tr_live_input_send(tr_live_input *input, int player, const tr_type *type, const void *command) {
    const void *copy = memcpy(tr_arena_alloc(&input->command_values, type->size), command, type->size);
    tr_array_push(&input->commands, (tr_live_command){player, type, copy});
}

static void aim(tr_live_input *input, tr_live_aim *aims, int player, tr_vec2 value) {
    aims[player] = (tr_live_aim){true, value};
    if (player >= input->aiming_players) input->aiming_players = player + 1;
}

void tr_live_input_pointer(tr_live_input *input, int player, tr_vec2 pointer) {
    aim(input, input->pointers, player, pointer);
}

void tr_live_input_view_angles(tr_live_input *input, int player, tr_vec2 angles) {
    aim(input, input->view_angles, player, angles);
    if (player == 0) input->turn = input->turn_of_step = tr_v2(0, 0);
}

void tr_live_input_turn(tr_live_input *input, tr_vec2 by) {
    input->turn = tr_vec2_add(input->turn, by);
}

// ---- Steps ----

static void take_changes(tr_live_action *action) {
    action->now.pressed = action->now.released = false;
    for (; action->taken < action->changes.count; action->taken++) {
        float next = action->changes.at[action->taken];
        bool press = action->now.value == 0 && next != 0, release = action->now.value != 0 && next == 0;
        if ((press && action->now.pressed) || (release && action->now.released)) return;
        if (press) action->press = next;
        action->now.pressed |= press;
        action->now.released |= release;
        action->now.value = next;
    }
    action->taken = action->changes.count = 0;
}

static void repeat(tr_live_action *action, float dt) {
    if (action->now.pressed) action->repeat_in = TR_REPEAT_DELAY;
    action->now.repeated = action->now.pressed || (action->now.value != 0 && tr_repeat_due(&action->repeat_in, dt));
}

void tr_live_input_step(tr_live_input *input, float dt) {
    for (size_t i = 0; i < input->actions.count; i++) {
        take_changes(&input->actions.at[i]);
        repeat(&input->actions.at[i], dt);
    }
    input->turn_of_step = input->turn;
    input->turn = tr_v2(0, 0);
}

void tr_live_input_rest(tr_live_input *input) {
    for (size_t i = 0; i < input->actions.count; i++) input->actions.at[i].now = (tr_action_state){0};
}

void tr_live_input_show(tr_live_input *input, tr_name action, tr_action_state state) {
    find_or_add(input, 0, action)->now = state;
}

// Online, it is the session that says who is in the game, and not the devices.
static bool is_the_sessions(const tr_world *w, tr_name action) {
    return tr_name_same(action, tr_name_hash(TR_CONNECTED)) && tr_is_online(w);
}

// The world finds edges by comparing values, and after a rewind it may hold what the player has long let go. So a press
// is spelled out from rest.
static void apply_action(const tr_live_action *action, tr_world *w, bool new_world) {
    if (is_the_sessions(w, action->name)) return;
    const char *name = tr_name_text(action->name);
    if (new_world && !action->now.pressed) {
        tr_input_hold(w, action->player, name, action->now.value);
        return;
    }
    if (action->now.pressed) {
        tr_input_set(w, action->player, name, 0);
        tr_input_set(w, action->player, name, action->press);
    }
    tr_input_set(w, action->player, name, action->now.value);
}

// A saved game may hold a key that nobody has touched since the program started.
static void release_untouched(const tr_live_input *input, tr_world *w, int players) {
    for (size_t i = 0; i < w->state->actions.count; i++) {
        const tr_action held = ((const tr_action *)tr_span_items(w, w->state->actions))[i];
        const tr_name name = {held.name};
        if (is_the_sessions(w, name)) continue;
        if (held.player < players && *tr_name_text(name) && !tr_map_get(&input->index, key_of(held.player, name), NULL))
            tr_input_set(w, held.player, tr_name_text(name), 0);
    }
}

static void turn_view(tr_world *w, tr_vec2 by) {
    const float steepest = TR_PI / 2 - 0.001f;
    if (by.x == 0 && by.y == 0) return;
    const tr_vec2 to = tr_vec2_add(tr_view_angles(tr_input_of(w, 0)), by);
    tr_input_set_view_angles(w, 0, tr_v2(tr_wrap(to.x, -TR_PI, TR_PI), tr_clamp(to.y, -steepest, steepest)));
}

static void apply(tr_live_input *input, tr_world *w, int players) {
    if (input->new_world) release_untouched(input, w, players);
    for (size_t i = 0; i < input->actions.count; i++)
        if (input->actions.at[i].player < players) apply_action(&input->actions.at[i], w, input->new_world);
    input->new_world = false;
    for (int player = 0; player < input->aiming_players && player < players; player++) {
        if (input->pointers[player].given) tr_input_set_pointer(w, player, input->pointers[player].value);
        if (input->view_angles[player].given) tr_input_set_view_angles(w, player, input->view_angles[player].value);
        input->view_angles[player].given = false;
    }
    turn_view(w, input->turn_of_step);
    input->turn_of_step = tr_v2(0, 0);
    for (size_t i = 0; i < input->commands.count; i++) {
        const tr_live_command *command = &input->commands.at[i];
        if (command->player < players) tr_input_send_value(w, command->player, command->type, command->value);
    }
    if (input->commands.count > 0) tr_arena_reset(&input->command_values);
    input->commands.count = 0;
}

void tr_live_input_apply(tr_live_input *input, tr_world *w) {
    apply(input, w, TR_MAX_PLAYERS);
}

void tr_live_input_apply_first(tr_live_input *input, tr_world *w) {
    apply(input, w, 1);
}

void tr_live_input_withhold(const tr_live_input *input, tr_world *w) {
    for (size_t i = 0; i < input->actions.count; i++)
        if (input->actions.at[i].player == 0) tr_input_set(w, 0, tr_name_text(input->actions.at[i].name), 0);
}
