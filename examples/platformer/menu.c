// The pause menu: scenes/pause.json, in a world of its own over the level. All that it does, it asks for from a hook.
#include "session.h"

#include <stdio.h>

TR_ENUM(Choice, RESUME, START_OVER, LOAD, SAVE_AND_QUIT, QUIT);
TR_STRUCT(Entry, (char, label[24]) (Choice, choice));
TR_STRUCT(Menu, (tr_list(Entry), entries) (uint32_t, selected, .unsaved = true));

// Changes are made in order, so what follows a pop is done to the level. If the save fails, the game does not quit.
static void choose(tr_world *w, Choice choice) {
    if (choice == RESUME || choice == START_OVER || choice == SAVE_AND_QUIT) tr_pop_scene(w);
    if (choice == START_OVER) tr_switch_scene(w, NULL);
    if (choice == LOAD) tr_restore_game(w, SLOT);
    if (choice == SAVE_AND_QUIT) tr_save_game(w, SLOT);
    if (choice == SAVE_AND_QUIT || choice == QUIT) tr_quit_game(w);
}

static void navigate(tr_world *w, tr_obj menu, Menu *self, const tr_input *input) {
    const uint32_t count = self->entries.count, before = self->selected;
    if (count == 0 || tr_pressed(input, "pause")) {
        choose(w, RESUME);
        return;
    }
    self->selected = (self->selected + count + tr_pressed(input, "move_down") - tr_pressed(input, "move_up")) % count;
    if (self->selected != before) tr_play_sound(w, menu, "assets/sounds/select.wav");
    if (tr_pressed(input, "jump")) choose(w, tr_list_get(w, &self->entries, self->selected)->choice);
}

static void draw(const tr_world *w, tr_obj menu, const Menu *self, tr_frame *frame) {
    (void)menu;
    const tr_vec2 screen = tr_screen_size(frame);
    const float top = screen.y / 2 - 62;
    draw_centered(frame, "Paused", top, 2, WHITE);
    for (uint32_t i = 0; i < self->entries.count; i++) {
        char line[32];
        snprintf(line, sizeof line, i == self->selected ? "> %s <" : "%s", tr_list_get(w, &self->entries, i)->label);
        draw_centered(frame, line, top + 36 + 16 * (float)i, 1, i == self->selected ? GOLD : WHITE);
    }
    draw_centered(frame, "Space: choose   F5: quick save   F9: quick load", screen.y - 16, 1, AQUA);
}

TR_COMPONENT(Menu, .on_input = navigate, .on_render = draw);
