// Working the UI with a keyboard or a gamepad.
#include "ui/repeat.h"
#include "ui/state.h"

// A stick must go this far to count as a key, and come back this far to let go of it.
#define STICK_PRESS 0.6f
#define STICK_RELEASE 0.4f

static void move(tr_ui *ui, tr_ui_node *focus, int axis, int direction, bool repeat) {
    const tr_control_kind kind = focus->control.kind;
    if (axis == 0 && (kind == TR_SLIDER || kind == TR_CHOICE))
        tr_ui_nudge(ui, focus, direction);
    else if (kind || !tr_ui_scroll_by(ui, focus, axis, 2 * tr_ui_em(ui, focus) * (float)direction))
        tr_ui_focus(ui, tr_ui_neighbour(ui, focus, axis, direction, axis == 1 && !repeat), true);
}

// Moves by so many heights of the list that the focus is in, or else of the window.
static void leap(tr_ui *ui, tr_ui_node *focus, float pages) {
    if (!focus->control.kind && tr_ui_scroll_by(ui, focus, 1, pages * focus->box.height)) return;
    const float way = fabsf(pages) * focus->clip.height;
    tr_ui_node *last = focus;
    for (size_t i = 0; i < ui->tree->nodes.count && fabsf(last->box.y - focus->box.y) + last->box.height < way; i++) {
        tr_ui_node *next = tr_ui_neighbour(ui, last, 1, pages > 0 ? 1 : -1, false);
        if (!next || next->clip.y != focus->clip.y) break;
        last = next;
    }
    tr_ui_focus(ui, last, true);
}

static bool go_back(tr_ui *ui) {
    for (size_t i = ui->tree->nodes.count; i-- > 0;) {
        tr_ui_node *node = &ui->tree->nodes.at[i];
        if (node->control.kind != TR_BUTTON || !node->control.button->back || !tr_ui_focusable(ui, node)) continue;
        tr_ui_press(ui, node);
        return true;
    }
    return false;
}

static bool navigate(tr_ui *ui, tr_ui_node *focus, tr_ui_stroke stroke) {
    switch (stroke.key) {
    case TR_UI_KEY_LEFT: move(ui, focus, 0, -1, stroke.repeat); return true;
    case TR_UI_KEY_RIGHT: move(ui, focus, 0, 1, stroke.repeat); return true;
    case TR_UI_KEY_UP: move(ui, focus, 1, -1, stroke.repeat); return true;
    case TR_UI_KEY_DOWN: move(ui, focus, 1, 1, stroke.repeat); return true;
    case TR_UI_KEY_TAB: tr_ui_focus(ui, tr_ui_next(ui, focus, stroke.shift ? -1 : 1), true); return true;
    case TR_UI_KEY_PAGE_UP: leap(ui, focus, -1); return true;
    case TR_UI_KEY_PAGE_DOWN: leap(ui, focus, 1); return true;
    case TR_UI_KEY_BACK: return go_back(ui);
    case TR_UI_KEY_START: return ui->tree->modal && go_back(ui);
    case TR_UI_KEY_ACCEPT:
    case TR_UI_KEY_SPACE:
        tr_ui_focus(ui, focus, true);
        if (focus->control.kind != TR_TEXT_FIELD) tr_ui_press(ui, focus);
        return true;
    default: return false;
    }
}

static bool strike(tr_ui *ui, tr_ui_stroke stroke) {
    tr_ui_node *field = tr_ui_node_of(ui, ui->edit.obj), *focus = tr_ui_node_of(ui, ui->tree->focus);
    if (field && tr_ui_edit_key(ui, field, stroke)) return true;
    if (focus && navigate(ui, focus, stroke)) {
        ui->pointing = false;
        return true;
    }
    return ui->tree->modal || (field && !stroke.gamepad);
}

bool tr_ui_key_down(tr_ui *ui, const tr_ui_scene *scene, tr_ui_stroke stroke) {
    if (!tr_ui_listen(ui, scene) || !strike(ui, stroke)) return false;
    tr_ui_ask_for_text(ui);
    if (stroke.key == TR_UI_KEY_OTHER) return true;
    ui->held = stroke.key <= TR_UI_KEY_DELETE ? stroke : (tr_ui_stroke){0};
    ui->held.repeat = true;
    ui->repeat_in = TR_REPEAT_DELAY;
    return true;
}

void tr_ui_key_up(tr_ui *ui, tr_ui_key key) {
    if (ui->held.key == key) ui->held.key = TR_UI_KEY_OTHER;
}

void tr_ui_repeat(tr_ui *ui, float dt) {
    if (ui->held.key == TR_UI_KEY_OTHER || !tr_repeat_due(&ui->repeat_in, dt)) return;
    if (!strike(ui, ui->held)) ui->held.key = TR_UI_KEY_OTHER;
}

// ---- The stick ----

static float push_toward(const tr_ui *ui, tr_ui_key key) {
    const int way = (int)key - TR_UI_KEY_LEFT;
    return key == TR_UI_KEY_OTHER ? 0 : ui->stick[way / 2] * (way % 2 ? 1.0f : -1.0f);
}

bool tr_ui_stick(tr_ui *ui, const tr_ui_scene *scene, int axis, float value) {
    ui->stick[axis] = value;
    const bool taken = tr_ui_listen(ui, scene) && (ui->tree->modal || ui->tree->focus.index);
    if (push_toward(ui, ui->stick_key) > STICK_RELEASE) return taken;

    tr_ui_key_up(ui, ui->stick_key);
    ui->stick_key = TR_UI_KEY_OTHER;
    for (tr_ui_key key = TR_UI_KEY_LEFT; key <= TR_UI_KEY_DOWN; key++)
        if (push_toward(ui, key) > tr_max(STICK_PRESS, push_toward(ui, ui->stick_key))) ui->stick_key = key;
    if (ui->stick_key) tr_ui_key_down(ui, scene, (tr_ui_stroke){.key = ui->stick_key, .gamepad = true});
    return taken;
}
