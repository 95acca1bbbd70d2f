// Menus and a HUD. The menus are in scene.json and need no code: this builds the HUD, and hears what the player does.
#include <troupe/troupe.h>

TR_STRUCT(Mine, (int32_t, gold) (tr_obj, purse) (tr_obj, progress));

static void build_hud(tr_world *w, tr_obj o, Mine *self) {
    tr_obj hud = tr_ui_add(w, TR_NO_OBJ, "hud", (tr_canvas, .takes = TR_TAKES_NOTHING, .layer = 50));
    tr_obj corner = tr_ui_add(w, hud, "corner",
                              (tr_stack, .gap = 0)(tr_panel, .padding = tr_v2(6, 6))(tr_widget, .anchor = tr_v2(0, 0),
                                                                                     .offset = tr_v2(12, 12)));
    self->purse = tr_ui_add(w, corner, "purse", (tr_label, .bold = true, .align = TR_TEXT_CENTER));
    self->progress = tr_ui_add(w, corner, "", (tr_slider, .max = 20));
}

static void dig(tr_world *w, Mine *self) {
    self->gold += 1 + 2 * tr_get(w, tr_find(w, "Tool"), tr_choice)->value;
}

// A widget's events bubble up to its ancestors, and this component is on the canvas.
static void hear_menu(tr_world *w, tr_obj o, Mine *self, tr_event *event) {
    if (tr_ui_event_from(event, "Dig")) dig(w, self);
}

static void hear_keys(tr_world *w, tr_obj o, Mine *self, const tr_input *input) {
    if (tr_pressed(input, "dig")) dig(w, self);
}

static void show_gold(tr_world *w, tr_obj o, Mine *self, float dt) {
    const char *name = tr_get(w, tr_find(w, "Name"), tr_text_field)->value;
    const char *key = *name ? "named_purse" : "purse";
    tr_ui_set_text(w, self->purse, "%s", tr_phrase(key, {"name", .text = name}, {"count", .number = self->gold}));
    tr_mut(w, self->progress, tr_slider)->value = (float)(self->gold % 20);
}

TR_COMPONENT(Mine, .on_attach = build_hud, .on_event = hear_menu, .on_input = hear_keys, .on_update = show_gold);
