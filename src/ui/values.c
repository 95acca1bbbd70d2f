// Reading and changing what controls hold: by commands in the world's input, or through the host.
#include "base/text.h"
#include "ui/state.h"

// Where a slider has no step of its own, so many presses of a key take it from end to end.
#define KEY_STEPS 20

static const char *setting_of(const tr_ui_node *node) {
    return tr_name_text(node->control.setting);
}

static tr_ui_value setting_value(const tr_ui *ui, const tr_ui_node *node) {
    tr_ui_value value = {0};
    ui->host.get_setting(ui->host.context, setting_of(node), &value);
    return value;
}

static bool suits_setting(const tr_ui *ui, const tr_ui_node *node) {
    const tr_control_kind kind = node->control.kind;
    const char *name = tr_name_of(ui->scene.world, node->obj);
    tr_ui_value value = {0};
    if (!ui->host.get_setting(ui->host.context, setting_of(node), &value)) {
        tr_spelling spelling = {.word = setting_of(node)};
        tr_log_once(TR_LOG_WARN, "the widget \"%s\" is disabled: there is no setting \"%s\"%s", name, spelling.word,
                    ui->host.setting_hint(ui->host.context, &spelling));
        return false;
    }
    if (kind == TR_CHOICE || (kind == TR_TEXT_FIELD) == (value.text != NULL)) return true;
    tr_log_once(TR_LOG_WARN, "the widget \"%s\" is disabled: the setting \"%s\" is %s", name, setting_of(node),
                value.text ? "text, which takes a Choice or a TextField" : "no text, so it takes no TextField");
    return false;
}

bool tr_ui_can_act(const tr_ui *ui, const tr_ui_node *node) {
    const tr_ui_control *control = &node->control;
    if (control->setting.hash) return suits_setting(ui, node);
    const tr_button *button = control->kind == TR_BUTTON ? control->button : NULL;
    if (button && button->restore.hash && !ui->host.has_saved(ui->host.context, button->restore)) return false;
    if (button && (button->action.hash || button->reset_controls)) return true;
    return !ui->scene.paused || control->kind == TR_NO_CONTROL || control->kind == TR_REBIND_BUTTON ||
           node->canvas->takes == TR_TAKES_NOTHING;
}

void tr_ui_play(const tr_ui *ui, tr_sound sound) {
    if (sound.path.hash) ui->host.play(ui->host.context, sound);
}

// ---- Reading ----

const char *tr_ui_option(const tr_ui *ui, const tr_ui_node *node, size_t index, const char **label) {
    const tr_choice *choice = node->control.choice;
    if (choice->options.count == 0) return ui->host.option(ui->host.context, setting_of(node), index, label);
    const tr_name *option = tr_list_get(ui->scene.world, &choice->options, index);
    return option ? *label = tr_name_text(*option) : NULL;
}

static size_t option_count(const tr_ui *ui, const tr_ui_node *node) {
    size_t count = node->control.choice->options.count;
    for (const char *label; tr_ui_option(ui, node, count, &label);) count++;
    return count;
}

static const tr_ui_command *waiting_change(const tr_ui *ui, const tr_ui_node *node) {
    const tr_ui_command *last = NULL;
    tr_each_command (tr_input_of(ui->scene.world, node->player), tr_ui_command, command)
        if (command->act == TR_UI_CHANGE && tr_same(command->widget, node->obj)) last = command;
    return last;
}

static float index_of(const tr_ui *ui, const tr_ui_node *node, const char *text) {
    const char *option, *label;
    for (size_t i = 0; (option = tr_ui_option(ui, node, i, &label)) != NULL; i++)
        if (tr_text_same(option, text)) return (float)i;
    return -1;
}

float tr_ui_number(const tr_ui *ui, const tr_ui_node *node) {
    const tr_ui_control *control = &node->control;
    if (control->setting.hash) {
        const tr_ui_value value = setting_value(ui, node);
        return value.text && control->kind == TR_CHOICE ? index_of(ui, node, value.text) : value.number;
    }
    const tr_ui_command *waiting = waiting_change(ui, node);
    if (waiting) return waiting->value;
    if (control->kind == TR_SLIDER) return control->slider->value;
    return control->kind == TR_TOGGLE ? (float)control->toggle->value : (float)control->choice->value;
}

const char *tr_ui_text(const tr_ui *ui, const tr_ui_node *node) {
    if (node->control.setting.hash) {
        const char *text = setting_value(ui, node).text;
        return text ? text : "";
    }
    const tr_ui_command *waiting = waiting_change(ui, node);
    const char *text = waiting ? waiting->text : node->control.field->value;
    return memchr(text, '\0', TR_UI_TEXT_SIZE) ? text : "";
}

// ---- Changing ----

static void send(const tr_ui *ui, const tr_ui_node *node, tr_ui_act act, tr_ui_value value) {
    if (ui->scene.paused || node->control.setting.hash) return;
    tr_input_send(ui->scene.world, node->player, tr_ui_command, .act = act, .widget = node->obj, .value = value.number,
                  tr_text(.text, value.text ? value.text : ""));
}

static void change(const tr_ui *ui, const tr_ui_node *node, tr_ui_value value) {
    if (node->control.setting.hash) ui->host.set_setting(ui->host.context, setting_of(node), value);
    send(ui, node, TR_UI_CHANGE, value);
}

void tr_ui_set_number(tr_ui *ui, const tr_ui_node *node, float number) {
    const tr_slider *slider = node->control.kind == TR_SLIDER ? node->control.slider : NULL;
    const float was = tr_ui_number(ui, node);
    tr_ui_value value = {.number = slider ? tr_slider_nearest(slider, number) : number};
    if (value.number == was) return;
    const char *label;
    if (node->control.kind == TR_CHOICE && node->control.setting.hash && setting_value(ui, node).text)
        value.text = tr_ui_option(ui, node, (size_t)tr_to_int(number), &label);
    change(ui, node, value);

    // A slider that is dragged ticks as it passes the keys' steps.
    const float notch = slider ? (slider->max - slider->min) / KEY_STEPS : 1;
    if (!tr_same(ui->grip.obj, node->obj) || roundf(value.number / notch) != roundf(was / notch))
        tr_ui_play(ui, tr_ui_theme(ui, node)->change_sound);
}

void tr_ui_set_typed(tr_ui *ui, const tr_ui_node *node, const char *text) {
    if (!tr_text_same(text, tr_ui_text(ui, node))) change(ui, node, (tr_ui_value){.text = text});
}

void tr_ui_nudge(tr_ui *ui, const tr_ui_node *node, int direction) {
    const float now = tr_ui_number(ui, node);
    if (node->control.kind == TR_CHOICE) {
        const float last = (float)option_count(ui, node) - 1, next = floorf(now) + (float)direction;
        if (last >= 0) tr_ui_set_number(ui, node, next < 0 ? last : next <= last ? next : 0);
        return;
    }
    const tr_slider *slider = node->control.slider;
    const float range = slider->max - slider->min;
    const float steps = slider->step > 0 ? fabsf(range) / slider->step : KEY_STEPS;
    // To the next whole step, so that errors do not add up. One that is all but reached counts as reached.
    const float at = (now - slider->min) / range * steps * (float)direction;
    const float next = (floorf(at + 0.01f) + 1) * (float)direction;
    if (isfinite(next)) tr_ui_set_number(ui, node, slider->min + range * next / steps);
}

static bool acts_only_outside(const tr_button *button) {
    return (button->action.hash || button->reset_controls) && !button->hide.index && !button->show.index &&
           !button->pop && !button->save.hash && !button->restore.hash && !button->restart && !button->switch_to.hash &&
           !button->push.hash && !button->quit;
}

void tr_ui_press(tr_ui *ui, tr_ui_node *node) {
    const tr_ui_host *host = &ui->host;
    const tr_ui_control *control = &node->control;
    switch (control->kind) {
    case TR_NO_CONTROL:
    case TR_SLIDER: return;
    case TR_TOGGLE: tr_ui_set_number(ui, node, tr_ui_number(ui, node) == 0); return;
    case TR_CHOICE: tr_ui_nudge(ui, node, 1); return;
    case TR_REBIND_BUTTON: host->rebind(host->context, node->controls_of, control->rebind); break;
    case TR_TEXT_FIELD: send(ui, node, TR_UI_SUBMIT, (tr_ui_value){0}); break;
    case TR_BUTTON:
        if (control->button->action.hash) host->tap(host->context, node->controls_of, control->button->action);
        if (control->button->reset_controls) host->reset_controls(host->context, node->controls_of);
        if (!ui->scene.by_turns || !acts_only_outside(control->button)) send(ui, node, TR_UI_PRESS, (tr_ui_value){0});
        break;
    }
    node->memory.flash = 1;
    tr_ui_play(ui, tr_ui_theme(ui, node)->press_sound);
}

// ---- By name ----

static tr_ui_node *find_usable(const tr_ui *ui, const char *name, tr_error *error) {
    tr_spelling spelling = {.word = name};
    const char *obstacle = NULL;
    for (size_t i = ui->tree ? ui->tree->nodes.count : 0; i-- > 0;) {
        tr_ui_node *node = &ui->tree->nodes.at[i];
        const char *its = tr_name_of(ui->scene.world, node->obj);
        if (!node->control.kind) continue;
        tr_spelling_consider(&spelling, its);
        if (!tr_text_same(its, name)) continue;
        if (tr_ui_usable(ui, node)) return node;
        obstacle = node->disabled ? "is disabled" : "takes no input now";
    }
    if (obstacle)
        tr_error_set(error, NULL, 0, 0, "the widget \"%s\" %s", name, obstacle);
    else
        tr_error_set(error, NULL, 0, 0, "no control called \"%s\" is showing%s", name, tr_spelling_hint(&spelling));
    return NULL;
}

static bool give(tr_ui *ui, const tr_ui_node *node, const tr_ui_value *value) {
    const tr_control_kind kind = node->control.kind;
    if (kind == TR_TEXT_FIELD && value->text) {
        char text[TR_UI_TEXT_SIZE];
        tr_text_field_admit(node->control.field, "", value->text, strlen(value->text), text);
        tr_ui_set_typed(ui, node, text);
    } else if (kind == TR_CHOICE) {
        const float index = value->text ? index_of(ui, node, value->text) : floorf(value->number);
        if (!(index >= 0 && index < (float)option_count(ui, node))) return false;
        tr_ui_set_number(ui, node, index);
    } else if ((kind == TR_SLIDER || kind == TR_TOGGLE) && !value->text) {
        tr_ui_set_number(ui, node, kind == TR_SLIDER ? value->number : (float)(value->number != 0));
    } else {
        return false;
    }
    return true;
}

bool tr_ui_use(tr_ui *ui, const tr_ui_scene *scene, const char *name, const tr_ui_value *value, tr_error *error) {
    static const char *const takes[] = {
        [TR_BUTTON] = "no value",
        [TR_SLIDER] = "a number",
        [TR_TOGGLE] = "0 or 1",
        [TR_CHOICE] = "one of its options, or an index",
        [TR_TEXT_FIELD] = "text in quotes",
        [TR_REBIND_BUTTON] = "no value",
    };
    tr_ui_listen(ui, scene);
    tr_ui_node *node = find_usable(ui, name, error);
    if (!node) return false;
    if (value ? !give(ui, node, value) : node->control.kind == TR_SLIDER)
        return tr_error_set(error, NULL, 0, 0, "the widget \"%s\" takes %s", name, takes[node->control.kind]);
    tr_ui_focus(ui, node, true);
    ui->edit.obj = TR_NO_OBJ;
    if (!value) tr_ui_press(ui, node);
    return true;
}
