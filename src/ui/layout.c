// Anchors, stacks and scrolling. For the widths and then for the heights, each widget says what it wants, children
// first, and is then told what it gets, parents first. Widths come first since they decide how text wraps.
#include "text/typesetter.h"
#include "ui/state.h"

// In lines of text: what a scrolling widget shrinks to at most.
#define LEAST_SCROLLED 3

// Code, unlike a file, can put anything into a field.
static float sane(float value) {
    return isfinite(value) ? value : 0;
}

static float own_size(const tr_ui_node *node, int axis) {
    return tr_max(sane(tr_along(node->widget->size, axis)), 0);
}

static float growth(const tr_ui_node *node, int axis) {
    return tr_max(sane(tr_along(node->widget->grow, axis)), 0);
}

static bool stacks(const tr_ui_node *node, int axis) {
    return node->stack && node->stack->row == (axis == 0);
}

static bool scrolls(const tr_ui_node *node, int axis) {
    return node->scroll && (axis ? node->scroll->vertical : node->scroll->horizontal);
}

// ---- What each wants ----

static void measure(const tr_ui *ui, tr_ui_node *node, int axis) {
    float wanted = 0, least = 0, gap = 0;
    tr_ui_each_child(ui, node, child) {
        if (child->widget->floating) continue;
        const tr_ui_span *span = &child->spans[axis];
        wanted = stacks(node, axis) ? wanted + gap + span->wanted : tr_max(wanted, span->wanted);
        least = stacks(node, axis) ? least + gap + span->least : tr_max(least, span->least);
        if (node->stack) gap = sane(node->stack->gap);
    }

    const float around = 2 * tr_ui_padding(ui, node, axis) + tr_ui_gutter(ui, node, axis), size = own_size(node, axis);
    tr_ui_span span = tr_ui_measure(ui, node, axis);
    span.content = wanted;
    span.wanted = size > 0 ? size : tr_max(span.wanted, wanted + around);
    span.least = size > 0 ? size : tr_max(span.least, least + around);
    if (scrolls(node, axis))
        span.least = tr_min(span.least, around + LEAST_SCROLLED * tr_ui_theme(ui, node)->text_size);
    node->spans[axis] = span;
}

// ---- What each gets ----

static float fraction_for(tr_ui_align align) {
    return align == TR_ALIGN_CENTER ? 0.5f : align == TR_ALIGN_END ? 1 : 0;
}

// `stack` is the one that it lies across, if any.
static void anchor(tr_ui_node *child, int axis, const tr_stack *stack, float start, float room) {
    tr_ui_span *span = &child->spans[axis];
    const bool fills = stack && stack->align == TR_ALIGN_FILL;
    const float share = growth(child, axis) > 0 ? growth(child, axis) : fills && own_size(child, axis) == 0 ? 1 : 0;
    span->length = tr_max(share > 0 ? room * tr_min(share, 1) : tr_min(span->wanted, room), span->least);
    const float place = stack && !fills ? fraction_for(stack->align) : sane(tr_along(child->widget->anchor, axis));
    span->start = start + (room - span->length) * place;
}

// The length for each share of growth. One that wants more than its shares keeps that, and leaves less to the others.
static float length_of_a_share(const tr_ui *ui, tr_ui_node *node, int axis, float spare) {
    for (float unit = FLT_MAX;;) {
        float room = spare, shares = 0;
        tr_ui_each_child(ui, node, child) {
            const float grow = child->widget->floating ? 0 : growth(child, axis);
            if (grow == 0 || child->spans[axis].wanted / grow > unit) continue;
            room += child->spans[axis].wanted;
            shares += grow;
        }
        if (shares == 0) return 0;
        if (!(room / shares < unit)) return unit;
        unit = room / shares;
    }
}

static void line_up(const tr_ui *ui, tr_ui_node *node, int axis, float start, float room) {
    float spare = room - node->spans[axis].content, give = 0, count = 0;
    tr_ui_each_child(ui, node, child) {
        if (child->widget->floating) continue;
        give += child->spans[axis].wanted - child->spans[axis].least;
        count++;
    }
    const float unit = spare > 0 ? length_of_a_share(ui, node, axis, spare) : 0;
    const float squeeze = spare < 0 && give > 0 ? tr_min(-spare / give, 1) : 0;
    tr_ui_each_child(ui, node, child) {
        if (child->widget->floating) continue;
        tr_ui_span *span = &child->spans[axis];
        span->length = tr_max(tr_lerp(span->wanted, span->least, squeeze), unit * growth(child, axis));
        spare -= span->length - span->wanted;
    }

    float gap = sane(node->stack->gap);
    if (node->stack->justify == TR_ALIGN_FILL && count > 1) gap += tr_max(spare, 0) / (count - 1);
    start += spare * fraction_for(node->stack->justify);
    tr_ui_each_child(ui, node, child) {
        if (child->widget->floating) continue;
        child->spans[axis].start = start;
        start += child->spans[axis].length + gap;
    }
}

static float canvas_scale(const tr_ui *ui, const tr_canvas *canvas) {
    const float fit = tr_min(ui->scene.area.width / tr_max(sane(canvas->size.x), 1),
                             ui->scene.area.height / tr_max(sane(canvas->size.y), 1));
    return canvas->pixel_art && fit > 1 ? floorf(fit) : tr_max(fit, FLT_EPSILON);
}

static void arrange(const tr_ui *ui, tr_ui_node *node, int axis) {
    tr_ui_span *span = &node->spans[axis];
    if (!tr_ui_parent(ui, node)) span->length = tr_length_along(ui->scene.area, axis) / canvas_scale(ui, node->canvas);
    const float start = tr_ui_padding(ui, node, axis);
    const float inside = tr_max(span->length - 2 * start - tr_ui_gutter(ui, node, axis), 0);
    // Less than this is a rounding error, and no reason for a scroll bar.
    span->overflow = scrolls(node, axis) && span->content - inside > 0.01f ? span->content - inside : 0;
    const float room = inside + span->overflow;

    if (stacks(node, axis)) line_up(ui, node, axis, start, room);
    tr_ui_each_child(ui, node, child) {
        if (child->widget->floating)
            anchor(child, axis, NULL, start, inside);
        else if (!stacks(node, axis))
            anchor(child, axis, node->stack, start, room);
    }
}

void tr_ui_lay_out(tr_ui *ui) {
    tr_typesetter_count_frame(ui->typesetter);
    const tr_ui_nodes *nodes = &ui->tree->nodes;
    for (int axis = 0; axis < 2; axis++) {
        for (size_t i = nodes->count; i-- > 0;) measure(ui, &nodes->at[i], axis);
        for (size_t i = 0; i < nodes->count; i++) arrange(ui, &nodes->at[i], axis);
    }
}

// ---- Where that is in the window ----

static tr_rect intersection(tr_rect a, tr_rect b) {
    const float x = tr_max(a.x, b.x), y = tr_max(a.y, b.y);
    return (tr_rect){x, y, tr_max(tr_min(a.x + a.width, b.x + b.width) - x, 0),
                     tr_max(tr_min(a.y + a.height, b.y + b.height) - y, 0)};
}

static void place(tr_ui_node *node, const tr_ui_node *parent) {
    const float scale = tr_max(sane(node->widget->scale), 0);
    float start[2], length[2];
    node->scale = parent->scale * scale;
    for (int axis = 0; axis < 2; axis++) {
        const tr_ui_span *span = &node->spans[axis];
        const float units = span->start + sane(tr_along(node->widget->offset, axis)) -
                            (node->widget->floating ? 0 : parent->memory.scrolled[axis]) +
                            span->length * (1 - scale) * sane(tr_along(node->widget->anchor, axis));
        start[axis] = tr_start_along(parent->box, axis) + units * parent->scale;
        length[axis] = span->length * node->scale;
        node->memory.scrolled[axis] = tr_clamp(sane(node->memory.scrolled[axis]), 0, span->overflow);
    }
    node->box = (tr_rect){start[0], start[1], length[0], length[1]};
    node->clip = parent->scroll ? intersection(parent->clip, parent->box) : parent->clip;
}

void tr_ui_place(tr_ui *ui) {
    const tr_rect window = ui->scene.area;
    for (size_t i = 0; i < ui->tree->nodes.count; i++) {
        tr_ui_node *node = &ui->tree->nodes.at[i];
        const tr_ui_node *parent = tr_ui_parent(ui, node);
        if (parent)
            place(node, parent);
        else
            place(node, &(tr_ui_node){.box = window, .clip = window, .scale = canvas_scale(ui, node->canvas)});
    }
}
