// From a bot's wishes to a player's input. This is the only way in which a bot touches the match.
#include "bots/bots.h"

#include <troupe/bot.h>

static const char *button_action(int button) {
    return button == BUTTON_JUMP ? "jump" : button == BUTTON_RELOAD ? "reload" : ability_action((AbilitySlot)button);
}

static void give_input(tr_world *w, int player, const Wish *wish) {
    tr_input_set_view_angles(w, player, wish->angles);
    tr_input_set(w, player, "strafe", wish->stick.x);
    tr_input_set(w, player, "walk", wish->stick.y);
    for (int button = 0; button < BUTTON_COUNT; button++)
        tr_input_set(w, player, button_action(button), wish->presses[button] > FINGER_UP ? 1 : 0);
    if (wish->choice >= 0) tr_input_send(w, player, ChooseHero, .choice = (uint8_t)wish->choice);
}

TR_SYSTEM(lift_fingers, (write, Wish, wish), .phase = TR_PHASE_EARLY, .before = "tr_run_behaviors") {
    for (int button = 0; button < BUTTON_COUNT; button++)
        if (wish->presses[button]) wish->presses[button]--;
    wish->choice = -1;
}

// What a tick sets is the next tick's input. While a person has its seat, a bot looks where they do with its hands off
// the keys, so that it can take over with no jolt.
TR_SYSTEM(press_buttons, (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "use_abilities", .group = "server") {
    tr_each_object (w, o, .type = TR_TYPE(Seat)) {
        const Seat *seat = tr_get(w, o, Seat);
        const Wish *wish = tr_get(w, seat->hero, Wish);
        const Hero *hero = tr_get(w, seat->hero, Hero);
        if (wish && seat->bot) give_input(w, seat->player, wish);
        if (hero && !seat->bot) give_input(w, FIRST_BOT + seat->number, &(Wish){.angles = hero->aim, .choice = -1});
    }
}

// Plays a client of `troupe netsim` or of a load test. Its mind runs in its own world, on what it is sent.
static void play_by_autopilot(tr_world *w, tr_rng *rng) {
    if (!tr_get_single(w, BotOptions)->autopilot) tr_single(w, BotOptions)->autopilot = true;
    const Wish *wish = tr_get(w, tr_possessed(w, tr_local_player(w)), Wish);
    if (wish) give_input(w, 0, wish);
}
TR_BOT(play_by_autopilot);
