// The names of the controls. A key is named for what its position shows on a US keyboard.
#include "platform/controls.h"

#include <SDL3/SDL.h>

TR_STATIC_ASSERT_(TR_CONTROL_KEY + SDL_SCANCODE_COUNT <= TR_CONTROL_MOUSE, "the keys must fit");
TR_STATIC_ASSERT_(TR_CONTROL_PAD_BUTTON + SDL_GAMEPAD_BUTTON_COUNT <= TR_CONTROL_PAD_AXIS, "the buttons must fit");
TR_STATIC_ASSERT_(TR_CONTROL_PAD_AXIS + SDL_GAMEPAD_AXIS_COUNT <= TR_CONTROL_COUNT, "the axes must fit");
TR_STATIC_ASSERT_(TR_CONTROL_LEFT_CTRL == TR_CONTROL_KEY + SDL_SCANCODE_LCTRL &&
                      TR_CONTROL_LEFT_SHIFT == TR_CONTROL_KEY + SDL_SCANCODE_LSHIFT &&
                      TR_CONTROL_RIGHT_CTRL == TR_CONTROL_KEY + SDL_SCANCODE_RCTRL &&
                      TR_CONTROL_RIGHT_SHIFT == TR_CONTROL_KEY + SDL_SCANCODE_RSHIFT,
                  "the modifiers must be where SDL has them");

// clang-format off
#define KEY(name, code) {name, TR_CONTROL_KEY + SDL_SCANCODE_##code}
#define MOUSE(name, code) {"mouse." name, TR_CONTROL_MOUSE + SDL_BUTTON_##code}
#define BUTTON(name, code) {"pad." name, TR_CONTROL_PAD_BUTTON + SDL_GAMEPAD_BUTTON_##code}
#define AXIS(name, code) {"pad." name, TR_CONTROL_PAD_AXIS + SDL_GAMEPAD_AXIS_##code}

static const struct {
    const char *name;
    tr_control control;
} controls[] = {
    KEY("a", A), KEY("b", B), KEY("c", C), KEY("d", D), KEY("e", E), KEY("f", F), KEY("g", G), KEY("h", H), KEY("i", I),
    KEY("j", J), KEY("k", K), KEY("l", L), KEY("m", M), KEY("n", N), KEY("o", O), KEY("p", P), KEY("q", Q), KEY("r", R),
    KEY("s", S), KEY("t", T), KEY("u", U), KEY("v", V), KEY("w", W), KEY("x", X), KEY("y", Y), KEY("z", Z), KEY("0", 0),
    KEY("1", 1), KEY("2", 2), KEY("3", 3), KEY("4", 4), KEY("5", 5), KEY("6", 6), KEY("7", 7), KEY("8", 8), KEY("9", 9),
    KEY("f1", F1), KEY("f2", F2), KEY("f3", F3), KEY("f4", F4), KEY("f5", F5), KEY("f6", F6), KEY("f7", F7),
    KEY("f8", F8), KEY("f9", F9), KEY("f10", F10), KEY("f11", F11), KEY("f12", F12),

    KEY("left", LEFT), KEY("right", RIGHT), KEY("up", UP), KEY("down", DOWN), KEY("space", SPACE), KEY("enter", RETURN),
    KEY("return", RETURN), KEY("escape", ESCAPE), KEY("esc", ESCAPE), KEY("tab", TAB), KEY("backspace", BACKSPACE),
    KEY("insert", INSERT), KEY("delete", DELETE), KEY("home", HOME), KEY("end", END), KEY("page_up", PAGEUP),
    KEY("page_down", PAGEDOWN), KEY("left_shift", LSHIFT), KEY("right_shift", RSHIFT), KEY("left_ctrl", LCTRL),
    KEY("right_ctrl", RCTRL), KEY("left_alt", LALT), KEY("right_alt", RALT), KEY("left_super", LGUI),
    KEY("right_super", RGUI), KEY("menu", APPLICATION), KEY("caps_lock", CAPSLOCK), KEY("num_lock", NUMLOCKCLEAR),
    KEY("scroll_lock", SCROLLLOCK), KEY("print_screen", PRINTSCREEN), KEY("pause", PAUSE), KEY("minus", MINUS),
    KEY("equals", EQUALS), KEY("left_bracket", LEFTBRACKET), KEY("right_bracket", RIGHTBRACKET),
    KEY("backslash", BACKSLASH), KEY("semicolon", SEMICOLON), KEY("apostrophe", APOSTROPHE), KEY("grave", GRAVE),
    KEY("comma", COMMA), KEY("period", PERIOD), KEY("slash", SLASH), KEY("iso_backslash", NONUSBACKSLASH),
    KEY("ro", INTERNATIONAL1), KEY("yen", INTERNATIONAL3),

    KEY("keypad_0", KP_0), KEY("keypad_1", KP_1), KEY("keypad_2", KP_2), KEY("keypad_3", KP_3), KEY("keypad_4", KP_4),
    KEY("keypad_5", KP_5), KEY("keypad_6", KP_6), KEY("keypad_7", KP_7), KEY("keypad_8", KP_8), KEY("keypad_9", KP_9),
    KEY("keypad_plus", KP_PLUS), KEY("keypad_minus", KP_MINUS), KEY("keypad_multiply", KP_MULTIPLY),
    KEY("keypad_divide", KP_DIVIDE), KEY("keypad_period", KP_PERIOD), KEY("keypad_enter", KP_ENTER),

    MOUSE("left", LEFT), MOUSE("middle", MIDDLE), MOUSE("right", RIGHT), MOUSE("back", X1), MOUSE("forward", X2),
    {"mouse.wheel_up", TR_CONTROL_WHEEL_UP}, {"mouse.wheel_down", TR_CONTROL_WHEEL_DOWN},
    {"mouse.wheel_left", TR_CONTROL_WHEEL_LEFT}, {"mouse.wheel_right", TR_CONTROL_WHEEL_RIGHT},

    BUTTON("south", SOUTH), BUTTON("east", EAST), BUTTON("west", WEST), BUTTON("north", NORTH), BUTTON("back", BACK),
    BUTTON("guide", GUIDE), BUTTON("start", START), BUTTON("up", DPAD_UP), BUTTON("down", DPAD_DOWN),
    BUTTON("left", DPAD_LEFT), BUTTON("right", DPAD_RIGHT), BUTTON("left_stick", LEFT_STICK),
    BUTTON("right_stick", RIGHT_STICK), BUTTON("left_shoulder", LEFT_SHOULDER),
    BUTTON("right_shoulder", RIGHT_SHOULDER), BUTTON("touchpad", TOUCHPAD), BUTTON("share", MISC1),
    BUTTON("left_paddle_1", LEFT_PADDLE1), BUTTON("left_paddle_2", LEFT_PADDLE2),
    BUTTON("right_paddle_1", RIGHT_PADDLE1), BUTTON("right_paddle_2", RIGHT_PADDLE2),

    AXIS("left_x", LEFTX), AXIS("left_y", LEFTY), AXIS("right_x", RIGHTX), AXIS("right_y", RIGHTY),
    AXIS("left_trigger", LEFT_TRIGGER), AXIS("right_trigger", RIGHT_TRIGGER),
};
// clang-format on

static bool same_name(const char *typed, const char *name) {
    for (; *name; name++) {
        const bool is_capital = *typed >= 'A' && *typed <= 'Z';
        if ((is_capital ? *typed - 'A' + 'a' : *typed) == *name || (*name == '_' && *typed == ' '))
            typed++;
        else if (*name != '_')
            return false;
    }
    return *typed == 0;
}

bool tr_control_find(tr_spelling *spelling, tr_control *control) {
    for (size_t i = 0; i < TR_COUNT(controls); i++) {
        if (!same_name(spelling->word, controls[i].name)) continue;
        *control = controls[i].control;
        return true;
    }
    for (size_t i = 0; i < TR_COUNT(controls); i++) tr_spelling_consider(spelling, controls[i].name);
    return false;
}

const char *tr_control_name(tr_control control) {
    for (size_t i = 0; i < TR_COUNT(controls); i++) {
        if (controls[i].control == control) return controls[i].name;
    }
    return NULL;
}

bool tr_control_is(tr_control control, const char *name) {
    const char *own = tr_control_name(control);
    return own && tr_text_same(own, name);
}
