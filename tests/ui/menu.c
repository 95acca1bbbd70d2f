// The test rig for the UI.
#include "ui/menu.h"

#include "app/app.h"
#include "app/ui_host.h"

enum { PAD = 1 };

menu_state menu;

static void hear_actions(tr_world *w, tr_obj o, Ears *self, const tr_input *input) {
    self->presses += tr_pressed(input, "jump");
    self->held = tr_held(input, "jump");
    self->move = tr_axis(input, "move");
}

static void hear_widgets(tr_world *w, tr_obj o, Ears *self, tr_event *event) {
    const tr_ui_event *used = tr_event_as(event, tr_ui_event);
    if (!used) return;
    self->events++;
    const size_t length = strlen(self->heard);
    char *end = self->heard + length;
    const char *name = tr_name_text(used->name);
    if (used->act == TR_UI_CHANGE)
        snprintf(end, sizeof self->heard - length, "change %s %g;", name, (double)used->value);
    else
        snprintf(end, sizeof self->heard - length, "%s %s;", used->act == TR_UI_PRESS ? "press" : "submit", name);
}
TR_COMPONENT(Ears, .on_input = hear_actions, .on_event = hear_widgets);

static uint64_t tell(void *context) {
    return menu.now;
}

static void no_wait(void *context, uint64_t nanoseconds) {}

const tr_clock menu_clock = {.now = tell, .sleep = no_wait};

void menu_start(tr_app_options options) {
    static int games;
    menu_stop(NULL);
    test_write_text("game/scene.json", "{\"objects\": [{\"name\": \"canvas\", \"components\": "
                                       "[{\"type\": \"Canvas\"}, {\"type\": \"Ears\"}]}]}");
    test_write_text("game/languages/en.json", "{\"troupe\": 1, \"name\": \"English\", \"strings\": {\"go\": \"Go\"}}");
    test_write_text("game/languages/zh.json",
                    "{\"troupe\": 1, \"name\": \"中文\", \"strings\": {\"go\": \"A far longer way to say it\"}}");
    const char *path =
        test_write_text("game/troupe.json",
                        "{\"troupe\": 1, \"window\": {\"width\": 640, \"height\": 360}, \"history\": 8,"
                        "\"local_players\": 2,"
                        "\"settings\": {\"hints\": true, \"nickname\": \"Bo\"}, \"input\": {"
                        "\"jump\": [\"space\", \"enter\", \"x\", \"mouse.left\", \"mouse.wheel_down\", \"pad.south\"],"
                        "\"move\": {\"negative\": \"left\", \"positive\": [\"right\", \"pad.left_x\"]}}}");
    options.headless = true;
    options.steps = UINT32_MAX;
    options.save_folder = test_scratch_path(test_format("saves %d", games++));
    tr_error error;
    if ((menu.config = tr_config_load(path, &error))) menu.app = tr_app_create(menu.config, &options, &error);
    if (!menu.app) fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
    menu.w = tr_app_world(menu.app);
    menu.canvas = tr_find(menu.w, "canvas");
    menu_send((tr_device_event){.kind = TR_DEVICE_PAD_ADDED, .pad = PAD});
}

void menu_resize(int width, int height) {
    menu.config->window.width = width;
    menu.config->window.height = height;
}

int menu_stop(void **state) {
    tr_app_destroy(menu.app);
    tr_config_free(menu.config);
    menu = (menu_state){0};
    test_log_release();
    return 0;
}

tr_obj menu_page_of(const char *name, const char *const *buttons) {
    const tr_obj page = ADD(menu.canvas, name, (tr_panel)(tr_stack));
    for (; *buttons; buttons++) ADD(page, *buttons, (tr_button));
    return page;
}

void menu_add_options(tr_obj choice, const char *const *options) {
    for (; *options; options++)
        tr_list_push(menu.w, &tr_mut(menu.w, choice, tr_choice)->options, tr_name, tr_intern(*options));
}

// ---- Playing ----

void menu_steps(int count) {
    for (int i = 0; i < count; i++) {
        menu.now += 1000000000 / 60 + 1;
        assert_true(tr_app_update(menu.app));
    }
    menu.w = tr_app_world(menu.app);
    menu.canvas = tr_find(menu.w, "canvas");
}

void menu_send(tr_device_event event) {
    tr_app_take_event(menu.app, &event);
}

void menu_push(const char *control, float value) {
    tr_device_event event = {.value = value};
    assert_true(tr_control_find(&(tr_spelling){.word = control}, &event.control));
    event.pad = tr_control_is_pad(event.control) ? PAD : 0;
    menu_send(event);
    menu_steps(1);
}

void menu_tap(const char *control) {
    menu_push(control, 1);
    menu_push(control, 0);
}

void menu_chord(const char *modifier, const char *control) {
    menu_push(modifier, 1);
    menu_tap(control);
    menu_push(modifier, 0);
}

void menu_type(const char *text) {
    menu_send((tr_device_event){.kind = TR_DEVICE_TEXT, .text = text});
    menu_steps(1);
}

void menu_point(tr_vec2 pixel) {
    menu_send((tr_device_event){.kind = TR_DEVICE_POINTER, .pointer = pixel});
    menu_steps(1);
}

void menu_click(tr_vec2 pixel) {
    menu_point(pixel);
    menu_tap("mouse.left");
}

// ---- Looking ----

tr_ui *menu_ui(void) {
    const tr_rect window = {0, 0, (float)menu.config->window.width, (float)menu.config->window.height};
    tr_ui_open(menu.app->ui->ui, &(tr_ui_scene){.world = menu.w, .area = window, .paused = tr_app_paused(menu.app)});
    return menu.app->ui->ui;
}

tr_ui_node *menu_node(const char *name) {
    tr_ui_node *node = tr_ui_node_of(menu_ui(), tr_find(menu.w, name));
    if (!node) fail_msg("the widget \"%s\" does not show", name);
    return node;
}

tr_vec2 menu_middle(tr_rect box) {
    return tr_v2(box.x + box.width / 2, box.y + box.height / 2);
}

const char *menu_focus(void) {
    const tr_obj focus = menu_ui()->tree->focus;
    return tr_alive(menu.w, focus) ? tr_name_of(menu.w, focus) : "";
}

const Ears *menu_ears(void) {
    return tr_get(menu.w, menu.canvas, Ears);
}

const char *menu_heard(void) {
    const char *heard = test_format("%s", menu_ears()->heard);
    memset(tr_mut(menu.w, menu.canvas, Ears)->heard, 0, sizeof menu_ears()->heard);
    return heard;
}
