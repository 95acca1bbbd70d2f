// What controls look like.
#include "ui/painter.h"

// Seconds for a transition, and for the caret to blink off and on.
#define TRANSITION 0.1f
#define BLINK 1.1f

static const tr_color white = {1, 1, 1, 1};

static float brightness(tr_color color) {
    return 0.3f * color.r + 0.6f * color.g + 0.1f * color.b;
}

// Whichever of the theme's colours reads better on its accent.
static tr_color on_accent(const tr_theme *theme) {
    const float accent = brightness(theme->accent);
    const bool text = fabsf(brightness(theme->text) - accent) > fabsf(brightness(theme->panel) - accent);
    return text ? theme->text : tr_rgb(theme->panel.r, theme->panel.g, theme->panel.b);
}

// What lies sunk into a row: the back of a text field or a key.
static tr_color well(const tr_theme *theme) {
    return brightness(theme->text) > 0.5f ? tr_rgba(0, 0, 0, 0.32f) : tr_rgba(1, 1, 1, 0.6f);
}

static bool is(const tr_ui_painter *p, tr_obj o) {
    return !p->ui->scene.covered && p->ui->running == p->ui->tree->serial && tr_same(p->node->obj, o);
}

static void ease(const tr_ui_painter *p, float *value, bool on) {
    const bool at_once = !p->node->memory.drawn || !(p->frame->dt > 0);
    *value = tr_approach(*value, on, at_once ? 1 : p->frame->dt / TRANSITION);
}

static void paint_caption(const tr_ui_painter *p, tr_text_align align, tr_color color) {
    tr_text_style style = tr_ui_text_style(p->ui, p->node);
    style.width = tr_ui_caption_room(p->ui, p->node);
    style.align = align;
    style.color = color;
    const tr_rect box = tr_inset(p->node->box, tr_ui_padding(p->ui, p->node, 0) * p->node->scale, 0);
    tr_paint_words(p, box, tr_string_get(p->ui->scene.world, p->node->control.text), style);
}

// One line in the middle of `box`, made smaller if it would not fit.
static void paint_value(const tr_ui_painter *p, tr_rect box, const char *text, tr_color color) {
    tr_text_style style = tr_ui_text_style(p->ui, p->node);
    const float width = tr_ui_typeset(p->ui, text, &style)->size.x * p->node->scale;
    if (width > box.width && !style.pixelated) style.size *= tr_max(box.width / width, 0.6f);
    style.align = TR_TEXT_CENTER;
    style.color = color;
    tr_paint_within(p, tr_inset(box, -p->hair, -p->em));
    tr_paint_words(p, box, text, style);
    tr_pop_scissor(p->frame);
}

static void paint_button(const tr_ui_painter *p) {
    const tr_theme *theme = p->theme;
    const tr_ui_memory *memory = &p->node->memory;
    const bool held = is(p, p->ui->grip.obj) && is(p, p->ui->hovered);
    const float down = 1 - 0.2f * (held ? 1 : memory->flash);
    const tr_rect box = p->node->box;
    tr_color text = theme->text;
    if (!tr_paint_skin(p, box, &theme->button_skin, tr_rgb(down, down, down))) {
        tr_color fill =
            tr_color_lerp(theme->control, theme->accent, theme->focus_skin.texture.path.hash ? 0 : memory->glow);
        tr_paint_box(p, box, p->radius, tr_rgba(fill.r * down, fill.g * down, fill.b * down, fill.a));
        tr_paint_outline(p, box, p->radius, p->hair, tr_color_fade(theme->text, 0.07f * fill.a));
        if (!theme->focus_skin.texture.path.hash) text = tr_color_lerp(text, on_accent(theme), memory->glow);
    } else if (!theme->focus_skin.texture.path.hash) {
        tr_paint_outline(p, box, p->radius, 2 * p->hair, tr_color_fade(theme->accent, memory->glow));
    }
    tr_paint_skin(p, box, &theme->focus_skin, tr_rgba(down, down, down, memory->glow));
    paint_caption(p, TR_TEXT_CENTER, text);
}

static void paint_row(const tr_ui_painter *p) {
    const float glow = p->node->memory.glow;
    if (!tr_paint_skin(p, p->node->box, &p->theme->focus_skin, tr_color_fade(white, glow))) {
        tr_paint_box(p, p->node->box, p->radius, tr_color_fade(p->theme->control, 0.7f * glow));
        tr_paint_outline(p, p->node->box, p->radius, p->hair, tr_color_fade(p->theme->accent, glow));
    }
    paint_caption(p, TR_TEXT_LEFT, p->theme->text);
}

// A theme with square corners has square knobs too.
static float pill(const tr_ui_painter *p, tr_rect box) {
    return p->radius > 0 ? box.height / 2 : 0;
}

static void paint_knob(const tr_ui_painter *p, float x, tr_rect along, float size, tr_color color) {
    const tr_rect knob = {x - size / 2, along.y + (along.height - size) / 2, size, size};
    if (p->radius > 0) tr_paint_shadow(p, knob, size / 2, size / 3, 0.3f);
    tr_paint_box(p, knob, pill(p, knob), color);
}

static tr_color knob_color(const tr_theme *theme) {
    return brightness(theme->text) > 0.5f ? theme->text : white;
}

// Where nobody can move it, it is a bar.
static void paint_slider(const tr_ui_painter *p) {
    const tr_slider *slider = p->node->control.slider;
    const bool is_bar = p->node->canvas->takes == TR_TAKES_NOTHING;
    const float fraction = (tr_ui_number(p->ui, p->node) - slider->min) / (slider->max - slider->min);
    const tr_rect part = tr_ui_part(p->ui, p->node), travel = is_bar ? part : tr_ui_travel(p->ui, p->node);
    const float x = travel.x + travel.width * (fraction > 0 ? tr_min(fraction, 1) : 0);
    const tr_rect track = tr_inset(part, 0, part.height / 2 - (is_bar ? 0.35f : 0.17f) * p->em);
    tr_paint_box(p, track, pill(p, track), is_bar ? p->theme->control : tr_color_fade(p->theme->text, 0.17f));
    tr_paint_box(p, (tr_rect){track.x, track.y, x - track.x, track.height}, pill(p, track), p->theme->accent);
    if (!is_bar) paint_knob(p, x, part, p->em, knob_color(p->theme));
}

static void paint_toggle(const tr_ui_painter *p) {
    ease(p, &p->node->memory.knob, tr_ui_number(p->ui, p->node) != 0);
    const float on = tr_smoothstep(0, 1, p->node->memory.knob);
    const tr_rect part = tr_ui_part(p->ui, p->node), track = tr_inset(part, 0, part.height / 2 - 0.62f * p->em);
    tr_paint_box(p, track, pill(p, track), tr_color_lerp(tr_color_fade(p->theme->text, 0.17f), p->theme->accent, on));
    const float x = track.x + tr_lerp(track.height / 2, track.width - track.height / 2, on);
    paint_knob(p, x, track, roundf(track.height) - 2 * roundf(0.14f * p->em), knob_color(p->theme));
}

static void paint_choice(const tr_ui_painter *p) {
    const tr_rect part = tr_ui_part(p->ui, p->node);
    const tr_color color = tr_color_lerp(tr_color_fade(p->theme->text, 0.55f), p->theme->accent, p->node->memory.glow);
    const float y = part.y + part.height / 2, reach = 0.28f * p->em;
    for (int side = -1; side <= 1; side += 2) {
        const float tip = part.x + part.width / 2 + (float)side * (part.width / 2 - reach),
                    back = tip - (float)side * reach;
        tr_paint_stroke(p, (tr_vec2[]){{back, y - reach}, {tip, y}, {back, y + reach}}, 3, 0.13f * p->em, color);
    }
    const int32_t index = tr_to_int(tr_ui_number(p->ui, p->node));
    const char *label;
    if (index >= 0 && tr_ui_option(p->ui, p->node, (size_t)index, &label))
        paint_value(p, tr_inset(part, 0.9f * p->em, 0), label, p->theme->text);
}

static void paint_well(const tr_ui_painter *p, bool listening) {
    const tr_rect part = tr_ui_part(p->ui, p->node);
    tr_paint_box(p, part, 0.7f * p->radius, well(p->theme));
    tr_paint_outline(p, part, 0.7f * p->radius, p->hair, tr_color_fade(p->theme->text, listening ? 0.4f : 0.1f));
}

static void paint_field(const tr_ui_painter *p) {
    const tr_ui_edit *edit = &p->ui->edit;
    const bool editing = is(p, edit->obj);
    const tr_rect line = tr_inset(tr_ui_line(p->ui, p->node), 0, 0.2f * p->em);
    tr_ui_typed typed = {.start = line.x};
    if (editing) tr_ui_show_typed(p->ui, p->node, &typed);
    const char *text = editing ? typed.text : tr_ui_text(p->ui, p->node);
    tr_text_style style = tr_ui_text_style(p->ui, p->node);
    style.verbatim = *text;
    if (!*text) style.color.a *= 0.4f;

    paint_well(p, editing);
    tr_paint_within(p, tr_inset(line, -p->hair, -0.2f * p->em));
    tr_rect marked = {typed.start + tr_min(typed.from, typed.to), line.y, fabsf(typed.to - typed.from), line.height};
    if (*edit->composition) marked = (tr_rect){marked.x, line.y + line.height - p->hair, marked.width, p->hair};
    tr_paint_box(p, marked, 0, tr_color_fade(p->theme->accent, *edit->composition ? 1 : 0.35f));
    tr_paint_words(p, (tr_rect){typed.start, line.y, 0, line.height},
                   *text ? text : tr_name_text(p->node->control.field->hint), style);
    if (editing && (!(p->frame->dt > 0) || fmodf(edit->idle, BLINK) < BLINK / 2))
        tr_paint_box(p, (tr_rect){typed.start + typed.caret, line.y, p->hair, line.height}, 0, p->theme->accent);
    tr_pop_scissor(p->frame);
}

// The dots and the dash need no translation.
static void paint_rebind(const tr_ui_painter *p) {
    const char *label = p->ui->host.binding(p->ui->host.context, p->node->controls_of, p->node->control.rebind);
    const tr_rect line = tr_ui_line(p->ui, p->node);
    paint_well(p, false);
    if (!label) {
        tr_paint_box(p, tr_ui_part(p->ui, p->node), 0.7f * p->radius, p->theme->accent);
        paint_value(p, line, ". . .", on_accent(p->theme));
    } else {
        paint_value(p, line, *label ? label : "-", tr_color_fade(p->theme->text, *label ? 1 : 0.4f));
    }
}

void tr_paint_control(const tr_ui_painter *p) {
    tr_ui_memory *memory = &p->node->memory;
    const tr_control_kind kind = p->node->control.kind;
    const bool has_focus = p->node->canvas->takes == TR_TAKES_ALL ? is(p, p->ui->tree->focus) : is(p, p->ui->hovered);
    ease(p, &memory->glow, has_focus || is(p, p->ui->edit.obj));
    ease(p, &memory->flash, false);
    if (kind != TR_BUTTON) paint_row(p);
    switch (kind) {
    case TR_BUTTON: paint_button(p); break;
    case TR_SLIDER: paint_slider(p); break;
    case TR_TOGGLE: paint_toggle(p); break;
    case TR_CHOICE: paint_choice(p); break;
    case TR_TEXT_FIELD: paint_field(p); break;
    case TR_REBIND_BUTTON: paint_rebind(p); break;
    case TR_NO_CONTROL: break;
    }
    memory->drawn = true;
}
