// Drawing a scene's widgets, back to front.
#include "ui/painter.h"

#define DISABLED_OPACITY 0.4f

static tr_rect inside(const tr_ui_painter *p) {
    return tr_inset(p->node->box, tr_ui_padding(p->ui, p->node, 0) * p->node->scale,
                    tr_ui_padding(p->ui, p->node, 1) * p->node->scale);
}

static void paint_panel(const tr_ui_painter *p) {
    const tr_color own = p->node->panel->color, color = tr_color_or(own, p->theme->panel);
    const tr_rect box = p->node->box, area = p->ui->scene.area;
    if (tr_paint_skin(p, box, &p->theme->panel_skin, tr_color_or(own, tr_rgb(1, 1, 1)))) return;
    if (box.width >= area.width - 1 && box.height >= area.height - 1) { // a backdrop has no edge to adorn
        tr_paint_box(p, box, 0, color);
        return;
    }
    const float radius = 1.8f * p->radius;
    if (color.a > 0.9f && radius > 0) tr_paint_shadow(p, box, radius, 1.8f * p->em, 0.4f);
    tr_paint_box(p, box, radius, color);
    tr_paint_outline(p, box, radius, p->hair, tr_color_fade(p->theme->text, 0.08f * color.a));
}

static void paint_image(const tr_ui_painter *p) {
    const tr_ui_image *image = p->node->image;
    const tr_vec2 size = tr_ui_picture_size(p->ui, p->node);
    tr_rect box = inside(p);
    if (!image->stretch && size.x > 0) {
        const float fit = tr_min(box.width / size.x, box.height / size.y);
        box = tr_inset(box, (box.width - fit * size.x) / 2, (box.height - fit * size.y) / 2);
    }
    tr_paint_picture(
        p, box,
        (tr_quad){.texture = image->texture, .source = image->source, .tint = image->tint, .smooth = image->smooth});
}

static void paint_label(const tr_ui_painter *p) {
    tr_text_style style = tr_ui_label_style(p->ui, p->node);
    style.width = tr_ui_label_room(p->ui, p->node);
    style.align = p->node->label->align;
    style.outline_color = p->theme->outline;
    if (style.outline_color.a > 0) style.outline = tr_max(style.size / 12, 1);
    tr_paint_words(p, inside(p), tr_string_get(p->ui->scene.world, &p->node->label->text), style);
}

static void paint_bars(const tr_ui_painter *p) {
    const bool lit =
        !p->ui->scene.covered && (tr_same(p->node->obj, p->ui->grip.obj) || tr_same(p->node->obj, p->ui->tree->focus));
    const float width = 0.3f * p->em,
                spare = tr_ui_gutter(p->ui, p->node, !p->node->scroll->vertical) * p->node->scale - width;
    for (int axis = 0; axis < 2; axis++) {
        if (p->node->spans[axis].overflow == 0) continue;
        tr_rect bars[] = {tr_ui_track(p->ui, p->node, axis), tr_ui_thumb(p->ui, p->node, axis)};
        const tr_color colors[] = {tr_color_fade(p->theme->text, 0.08f),
                                   lit ? p->theme->accent : tr_color_fade(p->theme->text, 0.4f)};
        for (int i = 0; i < 2; i++) {
            const tr_rect r = bars[i];
            tr_paint_box(
                p, axis ? (tr_rect){r.x + spare, r.y, width, r.height} : (tr_rect){r.x, r.y + spare, r.width, width},
                tr_min(p->radius, width / 2), colors[i]);
        }
    }
}

static void paint_node(tr_ui_painter p, tr_ui_node *node) {
    p.node = node;
    p.theme = tr_ui_theme(p.ui, node);
    p.opacity = node->opacity;
    p.em = tr_ui_em(p.ui, node);
    p.radius = p.theme->radius * node->scale;
    p.hair = tr_max(roundf(p.em / 16), 1);
    if (node->panel && node->panel->modal) tr_paint_box(&p, p.ui->scene.area, 0, p.theme->shade);
    // Shadows and text may reach a little past a box.
    if (!(p.opacity > 0) || !tr_rect_overlaps(tr_inset(node->box, -2 * p.em, -2 * p.em), node->clip)) return;

    tr_paint_within(&p, node->clip);
    if (node->panel) paint_panel(&p);
    if (node->disabled) p.opacity *= DISABLED_OPACITY;
    if (node->control.kind) tr_paint_control(&p);
    if (node->image) paint_image(&p);
    if (node->label) paint_label(&p);
    if (node->scroll) paint_bars(&p);
    tr_pop_scissor(p.frame);
}

static void warn_of_strays(const tr_ui *ui, const tr_world *w) {
    tr_each_object (w, o, .type = TR_TYPE(tr_widget), .without = TR_TYPES(tr_theme)) {
        if ((ui->tree && tr_ui_node_of(ui, o)) || tr_ui_canvas_of(w, o).index) continue;
        tr_log_once(TR_LOG_WARN, "the widget \"%s\" does not show: it needs a Canvas, on it or above it",
                    tr_name_of(w, o));
        return;
    }
}

void tr_ui_draw(tr_ui *ui, const tr_ui_scene *scene, tr_frame *frame) {
    const bool shows = tr_ui_open(ui, scene);
    warn_of_strays(ui, scene->world);
    if (!shows) return;
    const tr_view *view = tr_frame_view(frame);
    const float scale = 1 / view->screen_scale;
    const tr_vec3 corner = tr_v3(-scene->area.x * scale, -scene->area.y * scale, 0);
    const tr_ui_painter painter = {
        .ui = ui,
        .frame = frame,
        .to_screen = tr_affine_compose(corner, tr_quat_identity(), tr_v3(scale, scale, 1)),
    };
    for (size_t i = 0; i < ui->tree->nodes.count; i++) paint_node(painter, &ui->tree->nodes.at[i]);
}
