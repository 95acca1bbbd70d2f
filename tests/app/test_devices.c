// From SDL's events to ticks, through a window on SDL's offscreen driver.
#include "app/app.h"
#include "app/rig.h"

#include <SDL3/SDL.h>

#define SETTINGS \
    "\"window\": {\"width\": 64, \"height\": 32}, \"vsync\": false, \"input\": {" \
    "\"jump\": [\"space\", \"enter\", \"mouse.left\", \"mouse.wheel_up\", \"pad.south\"]," \
    "\"move\": {\"negative\": \"left\", \"positive\": [\"right\", \"pad.left_y\"], \"dead_zone\": 0.5}}"

static void start_with(const char *settings) {
    test_needs_gpu();
    SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    rig_start(settings, NULL, (tr_app_options){.clock = &rig_clock});
    rig_frames(1, 0);
}

static void start(void) {
    start_with(SETTINGS);
}

static void push(SDL_Event event) {
    assert_true(SDL_PushEvent(&event));
}

static void key(SDL_Scancode code, bool down) {
    push((SDL_Event){.key = {.type = down ? SDL_EVENT_KEY_DOWN : SDL_EVENT_KEY_UP, .scancode = code, .down = down}});
}

static void tap(SDL_Scancode code) {
    key(code, true);
    key(code, false);
}

static seen next_tick(void) {
    int before = rig.ticks;
    rig_frames(1, SECOND / 60);
    assert_int_equal(rig.ticks, before + 1);
    return rig.seen[rig.ticks];
}

static void a_key_press_reaches_the_very_next_tick(void **state) {
    (void)state;
    start();
    key(SDL_SCANCODE_SPACE, true);
    key(SDL_SCANCODE_LEFT, true);
    seen tick = next_tick();
    assert_true(tick.pressed && tick.held && !tick.released && tick.move == -1);

    push(
        (SDL_Event){.key = {.type = SDL_EVENT_KEY_DOWN, .scancode = SDL_SCANCODE_SPACE, .down = true, .repeat = true}});
    tick = next_tick();
    assert_true(!tick.pressed && tick.held);
}

static void a_key_that_goes_down_and_up_within_one_frame_shows_both(void **state) {
    (void)state;
    start();
    tap(SDL_SCANCODE_SPACE);
    seen tick = next_tick();
    assert_true(tick.pressed && tick.released && !tick.held);
    tick = next_tick();
    assert_true(!tick.pressed && !tick.released);
}

static void two_presses_between_ticks_are_seen_by_a_tick_each(void **state) {
    (void)state;
    start();
    tap(SDL_SCANCODE_SPACE);
    tap(SDL_SCANCODE_SPACE);
    assert_true(next_tick().pressed);
    assert_true(next_tick().pressed);
    assert_false(next_tick().pressed);
}

static void each_press_is_seen_by_one_tick_whether_frames_are_faster_or_slower(void **state) {
    (void)state;
    static const uint64_t rates[] = {9, 30, 60, 144, 500};
    test_random random = {5};
    start();
    int presses = 0;
    for (size_t i = 0; i < TR_COUNT(rates); i++) {
        bool down = false;
        for (int frame = 0; frame < 40 || down; frame++) {
            for (uint32_t changes = test_random_below(&random, 4); changes > 0; changes--) {
                key(SDL_SCANCODE_SPACE, down = !down);
                presses += down;
            }
            rig_frames(1, SECOND / rates[i]);
        }
        rig_frames(8, SECOND / 5);
        assert_int_equal(rig.presses, presses);
        assert_int_equal(rig.releases, presses);
    }
}

static void an_action_is_held_while_any_of_its_keys_is(void **state) {
    (void)state;
    start();
    key(SDL_SCANCODE_SPACE, true);
    next_tick();
    key(SDL_SCANCODE_RETURN, true);
    key(SDL_SCANCODE_SPACE, false);
    seen tick = next_tick();
    assert_true(tick.held && !tick.pressed && !tick.released);
}

static void nothing_sticks_when_the_focus_is_lost(void **state) {
    (void)state;
    start();
    key(SDL_SCANCODE_SPACE, true);
    key(SDL_SCANCODE_RIGHT, true);
    next_tick();
    push((SDL_Event){.type = SDL_EVENT_WINDOW_FOCUS_LOST});
    seen tick = next_tick();
    assert_true(tick.released && !tick.held && tick.move == 0);
    key(SDL_SCANCODE_SPACE, true);
    assert_true(next_tick().pressed);
}

static void the_mouse_clicks_scrolls_and_points_into_the_world(void **state) {
    (void)state;
    start();
    push((SDL_Event){.motion = {.type = SDL_EVENT_MOUSE_MOTION, .x = 9, .y = 9}});
    assert_true(next_tick().pointer.x == 0);

    // The default camera shows 22.5 units from bottom to top, about the origin.
    push((SDL_Event){.button = {.type = SDL_EVENT_MOUSE_BUTTON_DOWN, .button = 1, .down = true, .x = 64, .y = 0}});
    push((SDL_Event){.button = {.type = SDL_EVENT_MOUSE_BUTTON_UP, .button = 1, .x = 64, .y = 0}});
    seen tick = next_tick();
    assert_true(tick.pressed);
    assert_float_equal(tick.pointer.x, 22.5f, 1e-3f);
    assert_float_equal(tick.pointer.y, 11.25f, 1e-3f);

    push((SDL_Event){.wheel = {.type = SDL_EVENT_MOUSE_WHEEL, .y = 1, .integer_y = 1}});
    assert_true(next_tick().pressed);
}

static bool shake(void *strength, Uint16 low, Uint16 high) {
    if (strength) *(int *)strength = low;
    return true;
}

// `strength` may be NULL, and gets that of each rumble.
static SDL_Joystick *plug(Uint16 vendor, Uint16 product, int *strength) {
    SDL_VirtualJoystickDesc description;
    SDL_INIT_INTERFACE(&description);
    description.type = SDL_JOYSTICK_TYPE_GAMEPAD;
    description.naxes = SDL_GAMEPAD_AXIS_COUNT;
    description.nbuttons = SDL_GAMEPAD_BUTTON_COUNT;
    description.vendor_id = vendor;
    description.product_id = product;
    description.userdata = strength;
    description.Rumble = shake;
    SDL_JoystickID id = SDL_AttachVirtualJoystick(&description);
    next_tick();
    SDL_Joystick *pad = SDL_GetJoystickFromID(id);
    assert_non_null(pad);
    next_tick();
    return pad;
}

static void unplug(SDL_Joystick *pad) {
    assert_true(SDL_DetachVirtualJoystick(SDL_GetJoystickID(pad)));
}

static void a_gamepad_drives_actions_until_it_is_unplugged(void **state) {
    (void)state;
    start();
    SDL_Joystick *pad = plug(0, 0, NULL);
    SDL_SetJoystickVirtualAxis(pad, SDL_GAMEPAD_AXIS_LEFTY, -12000);
    assert_true(next_tick().move == 0);
    SDL_SetJoystickVirtualAxis(pad, SDL_GAMEPAD_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_SetJoystickVirtualButton(pad, SDL_GAMEPAD_BUTTON_SOUTH, true);
    seen tick = next_tick();
    assert_true(tick.pressed && tick.move == 1);

    unplug(pad);
    tick = next_tick();
    assert_true(!tick.held && tick.move == 0);
}

static bool holds(int player, const char *action) {
    return tr_held(tr_input_of(tr_app_world(rig.app), player), action);
}

static void a_gamepad_that_comes_back_finds_its_player_and_only_it_shakes(void **state) {
    enum { MICROSOFT = 0x045e, XBOX_360 = 0x028e, SONY = 0x054c, DUALSHOCK_4 = 0x05c4 };
    static int strengths[2];
    start_with(SETTINGS ", \"local_players\": 2");
    SDL_Joystick *first = plug(MICROSOFT, XBOX_360, NULL), *second = plug(SONY, DUALSHOCK_4, NULL);
    assert_true(holds(0, TR_HAS_PAD) && holds(1, TR_HAS_PAD));
    unplug(first);
    unplug(second);
    next_tick();
    assert_true(!holds(0, TR_HAS_PAD) && !holds(1, TR_HAS_PAD));

    second = plug(SONY, DUALSHOCK_4, &strengths[1]);
    assert_true(!holds(0, TR_HAS_PAD) && holds(1, TR_HAS_PAD));
    plug(MICROSOFT, XBOX_360, &strengths[0]);
    SDL_SetJoystickVirtualButton(second, SDL_GAMEPAD_BUTTON_SOUTH, true);
    assert_false(next_tick().held);
    assert_true(holds(1, "jump"));
    assert_string_equal(tr_app_control(rig.app, 0, "jump", TR_GAMEPAD, 0).label, "A");
    assert_string_equal(tr_app_control(rig.app, 1, "jump", TR_GAMEPAD, 0).label, "Cross");

    tr_setting_set_number(rig.app, "rumble", 0.5);
    tr_emit(tr_app_world(rig.app), TR_NO_OBJ, tr_rumble, .player = 1, .low = 1);
    next_tick();
    assert_int_equal(strengths[0], 0);
    assert_int_equal(strengths[1], SDL_MAX_UINT16 / 2);
}

static void alt_enter_toggles_full_screen_and_is_no_press(void **state) {
    (void)state;
    start();
    for (int toggles = 1; toggles <= 2; toggles++) {
        push((SDL_Event){
            .key = {.type = SDL_EVENT_KEY_DOWN, .scancode = SDL_SCANCODE_RETURN, .mod = SDL_KMOD_LALT, .down = true}});
        assert_false(next_tick().pressed);
        SDL_WindowFlags flags = SDL_GetWindowFlags(tr_window_handle(rig.app->window));
        assert_int_equal((flags & SDL_WINDOW_FULLSCREEN) != 0, toggles == 1);
    }
}

static void a_window_that_nobody_sees_sleeps_and_keeps_ticking(void **state) {
    (void)state;
    start();
    assert_true(SDL_HideWindow(tr_window_handle(rig.app->window)));
    rig_frames(22, 0);
    assert_int_equal(tr_app_report_of(rig.app).frames, 1);
    assert_true(rig.slept >= SECOND && rig.ticks >= 60);
}

static void closing_the_window_ends_the_game(void **state) {
    (void)state;
    start();
    push((SDL_Event){.type = SDL_EVENT_QUIT});
    rig.now += SECOND;
    assert_false(tr_app_update(rig.app));
    assert_int_equal(rig.ticks, 1);
    assert_null(tr_app_report_of(rig.app).failure);
}

TEST_MAIN(RIG_TEST(a_key_press_reaches_the_very_next_tick),
          RIG_TEST(a_key_that_goes_down_and_up_within_one_frame_shows_both),
          RIG_TEST(two_presses_between_ticks_are_seen_by_a_tick_each),
          RIG_TEST(each_press_is_seen_by_one_tick_whether_frames_are_faster_or_slower),
          RIG_TEST(an_action_is_held_while_any_of_its_keys_is), RIG_TEST(nothing_sticks_when_the_focus_is_lost),
          RIG_TEST(the_mouse_clicks_scrolls_and_points_into_the_world),
          RIG_TEST(a_gamepad_drives_actions_until_it_is_unplugged),
          RIG_TEST(a_gamepad_that_comes_back_finds_its_player_and_only_it_shakes),
          RIG_TEST(alt_enter_toggles_full_screen_and_is_no_press),
          RIG_TEST(a_window_that_nobody_sees_sleeps_and_keeps_ticking), RIG_TEST(closing_the_window_ends_the_game))
