// Drawing the pieces of one widget: in the window's real pixels, at its opacity and on its canvas's layer.
#ifndef TROUPE_UI_PAINTER_H
#define TROUPE_UI_PAINTER_H

#include "ui/state.h"

#include <troupe/camera.h>

typedef struct tr_ui_painter {
    tr_ui *ui;
    tr_frame *frame;
    tr_affine to_screen; ///< From real pixels.
    tr_ui_node *node;
    const tr_theme *theme;
    float opacity;
    float em, radius; ///< The theme's, in real pixels.
    float hair;       ///< The width of a thin line.
} tr_ui_painter;

/// Edges go to whole pixels, so that they are crisp. An outline lies inside.
void tr_paint_box(const tr_ui_painter *p, tr_rect box, float radius, tr_color color);
void tr_paint_outline(const tr_ui_painter *p, tr_rect box, float radius, float width, tr_color color);
void tr_paint_shadow(const tr_ui_painter *p, tr_rect box, float radius, float blur, float strength);
void tr_paint_stroke(const tr_ui_painter *p, const tr_vec2 *points, size_t count, float width, tr_color color);

/// Fills `box` with the quad's picture.
void tr_paint_picture(const tr_ui_painter *p, tr_rect box, tr_quad quad);

/// Gives false, and draws nothing, if the skin has no texture.
bool tr_paint_skin(const tr_ui_painter *p, tr_rect box, const tr_skin *skin, tr_color tint);

/// Text in the middle of the height of `box`, and across it as the style says. The style is in the canvas's units.
void tr_paint_words(const tr_ui_painter *p, tr_rect box, const char *text, tr_text_style style);

/// As tr_push_scissor, which tr_pop_scissor ends.
void tr_paint_within(const tr_ui_painter *p, tr_rect box);

/// The node's control, which is in controls.c.
void tr_paint_control(const tr_ui_painter *p);

static inline tr_rect tr_inset(tr_rect box, float x, float y) {
    return (tr_rect){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

#endif
