// Giving the UI the devices' events before the game has them, and its share of each step and frame.
#include "app/ui.h"

#include "app/observing.h"
#include "app/ui_host.h"

#include <troupe/controls.h>
#include <troupe/unstable/app.h>

static tr_ui_scene running_scene(tr_app *app) {
    tr_ui_scene scene = {.world = app->level.world, .paused = app->paused, .by_turns = app->game.ticks_on_demand};
    if (tr_ui_shows(scene.world)) {
        const tr_view view = tr_app_screen_view(app);
        scene.area = tr_view_area(&view);
    }
    return scene;
}

// ---- Devices ----

// By the letter on the key, wherever the layout has it.
static tr_ui_key shortcut_of(tr_control key) {
    const char *letter = tr_control_label(key, 0, TR_PAD_XBOX);
    if (tr_text_same(letter, "A")) return TR_UI_KEY_SELECT_ALL;
    if (tr_text_same(letter, "C")) return TR_UI_KEY_COPY;
    return tr_text_same(letter, "X") ? TR_UI_KEY_CUT : TR_UI_KEY_OTHER;
}

static tr_ui_key key_of(const tr_device_event *event) {
    static const struct {
        const char *name;
        tr_ui_key key;
    } keys[] = {
        {"left", TR_UI_KEY_LEFT},           {"pad.left", TR_UI_KEY_LEFT}, {"right", TR_UI_KEY_RIGHT},
        {"pad.right", TR_UI_KEY_RIGHT},     {"up", TR_UI_KEY_UP},         {"pad.up", TR_UI_KEY_UP},
        {"down", TR_UI_KEY_DOWN},           {"pad.down", TR_UI_KEY_DOWN}, {"page_up", TR_UI_KEY_PAGE_UP},
        {"page_down", TR_UI_KEY_PAGE_DOWN}, {"home", TR_UI_KEY_HOME},     {"end", TR_UI_KEY_END},
        {"backspace", TR_UI_KEY_BACKSPACE}, {"delete", TR_UI_KEY_DELETE}, {"tab", TR_UI_KEY_TAB},
        {"space", TR_UI_KEY_SPACE},         {"enter", TR_UI_KEY_ACCEPT},  {"keypad_enter", TR_UI_KEY_ACCEPT},
        {"pad.south", TR_UI_KEY_ACCEPT},    {"escape", TR_UI_KEY_BACK},   {"pad.east", TR_UI_KEY_BACK},
        {"pad.start", TR_UI_KEY_START},
    };
    const char *name = tr_control_name(event->control);
    for (size_t i = 0; name && i < TR_COUNT(keys); i++)
        if (tr_text_same(name, keys[i].name)) return keys[i].key;
    return event->ctrl && tr_control_is_key(event->control) ? shortcut_of(event->control) : TR_UI_KEY_OTHER;
}

static bool take_mouse(tr_ui *ui, const tr_ui_scene *scene, const tr_device_event *event) {
    const tr_control control = event->control;
    const bool primary = tr_control_is(control, "mouse.left");
    if (event->value == 0) {
        if (primary) tr_ui_pointer_up(ui, scene);
        return false;
    }
    if (control < TR_CONTROL_WHEEL_UP) return tr_ui_pointer_down(ui, scene, primary);
    const int across = (control == TR_CONTROL_WHEEL_RIGHT) - (control == TR_CONTROL_WHEEL_LEFT);
    const int down = (control == TR_CONTROL_WHEEL_DOWN) - (control == TR_CONTROL_WHEEL_UP);
    return tr_ui_wheel(ui, scene, tr_v2((float)across, (float)down));
}

static bool take_control(tr_app *app, const tr_device_event *event) {
    tr_ui *ui = app->ui->ui;
    const tr_ui_scene scene = running_scene(app);
    const bool gamepad = tr_control_is_pad(event->control);
    if (!gamepad && !tr_control_is_key(event->control)) return !app->devices.captured && take_mouse(ui, &scene, event);
    if (tr_control_is(event->control, "pad.left_x")) return tr_ui_stick(ui, &scene, 0, event->value);
    if (tr_control_is(event->control, "pad.left_y")) return tr_ui_stick(ui, &scene, 1, -event->value);
    if (event->value == 0) {
        tr_ui_key_up(ui, key_of(event));
        return false;
    }
    const tr_ui_key key = event->repeat ? TR_UI_KEY_OTHER : key_of(event);
    return tr_ui_key_down(ui, &scene, (tr_ui_stroke){.key = key, .shift = event->shift, .gamepad = gamepad});
}

static bool filter(tr_app *app, const tr_device_event *event) {
    tr_ui *ui = app->ui->ui;
    if (!app->level.world || app->viewer || tr_app_shown_level(app, 0) != &app->level) return false;
    switch (event->kind) {
    case TR_DEVICE_CONTROL: return take_control(app, event);
    case TR_DEVICE_POINTER: tr_ui_point(ui, event->pointer); return false;
    case TR_DEVICE_COMPOSITION: return tr_ui_compose(ui, event->text, event->cursor > 0 ? (size_t)event->cursor : 0);
    case TR_DEVICE_FOCUS_LOST:
    case TR_DEVICE_PAD_REMOVED: tr_ui_let_go(ui); return false;
    case TR_DEVICE_TEXT: {
        const tr_ui_scene scene = running_scene(app);
        return tr_ui_type(ui, &scene, event->text);
    }
    default: return false;
    }
}

void tr_app_use_widget(tr_app *app, const tr_script_widget *line) {
    const tr_ui_scene scene = running_scene(app);
    const tr_ui_value value = {.number = (float)line->number, .text = line->text};
    tr_error error;
    if (tr_ui_use(app->ui->ui, &scene, line->name, line->has_number || line->text ? &value : NULL, &error)) return;
    tr_log(TR_LOG_ERROR, "%s:%d: %s", line->file, line->line, error.message);
    app->failed_lines++;
}

// ---- The app's calls ----

void tr_app_open_ui(tr_app *app) {
    const tr_ui_host host = tr_app_ui_host(app);
    app->ui = tr_alloc_zero(sizeof *app->ui);
    app->ui->ui = tr_ui_create(&host);
    app->devices.filter = filter;
}

void tr_app_close_ui(tr_app *app) {
    tr_ui_destroy(app->ui->ui);
    tr_map_free(&app->ui->slots);
    tr_free(app->ui);
}

void tr_app_step_ui(tr_app *app) {
    const tr_ui_scene scene = running_scene(app);
    if (tr_app_rebinding(app).waiting) tr_ui_let_go(app->ui->ui); // the releases do not come here meanwhile
    tr_ui_step(app->ui->ui, &scene, (float)(1 / (app->config->tick_rate * (app->paused ? 1 : app->time_scale))));
}

void tr_app_draw_ui(tr_app *app, const tr_world *w, tr_frame *frame) {
    const tr_view *view = tr_frame_view(frame);
    if (view->hides_screen) return;
    size_t depth = 0;
    while (tr_app_shown_level(app, depth)->world != w) depth++;
    const tr_ui_scene scene = {
        .world = tr_app_shown_level(app, depth)->world,
        .area = tr_view_area(view),
        .paused = app->paused && !app->viewer,
        .covered = depth > 0 || app->viewer || w == app->highlight.world,
    };
    tr_ui_draw(app->ui->ui, &scene, frame);
}
