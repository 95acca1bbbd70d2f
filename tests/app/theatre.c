// The game that the tests of scene management play.
#include "app/theatre.h"

static tr_scene_change change_for(const Order *order) {
    return (tr_scene_change){order->kind, order->name.hash ? tr_name_text(order->name) : NULL, order->background,
                             order->clear_stack};
}

static void attend(tr_world *w, tr_obj obj, Usher *self, const tr_input *input) {
    self->ticks++;
    tr_each_command (input, tr_change_failed, failure) {
        self->failures++;
        self->failed = failure->kind;
        self->failed_name = failure->name;
    }
    tr_each_command (input, Order, order) {
        const tr_scene_change change = change_for(order);
        if (order->by_hook) tr_ask(w, &change);
    }
}
TR_COMPONENT(Usher, .on_input = attend);

TR_SYSTEM(pass_orders_on, (input, tr_input, input) (command, tr_commands, commands)) {
    tr_each_command (input, Order, order) {
        const tr_scene_change change = change_for(order);
        if (!order->by_hook) tr_command_ask(commands, &change);
    }
}

void write_hall(const char *name, const char *more) {
    test_write_text(test_format("game/%s.json", name),
                    test_format("{\"objects\": [{\"name\": \"%s\", \"components\": [{\"type\": \"Usher\"}]}%s%s]}",
                                name, more ? ",\n" : "", more ? more : ""));
}

void write_wing(const char *name) {
    test_write_text(test_format("game/%s.json", name), test_format("{\"objects\": [{\"name\": \"%s\"}]}", name));
}

tr_app *open_theatre(const char *first, const char *script, tr_app_options options) {
    options.headless = true;
    options.steps = 1000000;
    if (!options.save_folder) options.save_folder = test_scratch_path("saves");
    return rig_start(test_format("\"history\": 40, \"scene\": \"%s.json\"", first), script, options);
}

const Usher *usher(void) {
    tr_each_object (top(), obj, .type = TR_TYPE(Usher)) return tr_get(top(), obj, Usher);
    fail_msg("%s has no usher", running_file());
    return NULL;
}

const char *running_file(void) {
    const char *slash = strrchr(tr_app_scene(rig.app), '/');
    return slash ? slash + 1 : "";
}

void change(tr_change_kind kind, const char *name) {
    tr_error error;
    if (!tr_app_change(rig.app, &(tr_scene_change){.kind = kind, .name = name}, &error))
        fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
}
