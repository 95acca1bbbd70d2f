// Tiled's text objects. The words are on a child, since ours align about their object and Tiled's within a box.
#include "spatial/tilemap_object.h"

#include <troupe/text.h>

static tr_font font_of(const tr_tiled_object *object) {
    const tr_property *font = tr_property_find(object->properties, "font");
    return tr_font_at(font && font->kind == TR_PROPERTY_FILE ? font->text : "");
}

tr_obj tr_object_spawn_text(tr_world *w, tr_obj parent, const tr_tiled_object *object, float pixels_per_unit) {
    static const tr_text_align across[] = {TR_TEXT_LEFT, TR_TEXT_CENTER, TR_TEXT_RIGHT};
    static const tr_text_valign down[] = {TR_TEXT_TOP, TR_TEXT_MIDDLE, TR_TEXT_BOTTOM};
    const tr_tiled_text *text = object->text;
    const tr_vec2 size = tr_vec2_scale(object->size, 1 / pixels_per_unit);
    const tr_obj o = tr_spawn(w, NULL);
    tr_set_parent(w, o, parent);
    tr_add(w, o, tr_transform, .position = tr_v3(size.x * text->alignment.x, 0 - size.y * text->alignment.y, 0));
    tr_text_renderer *label = tr_add(w, o, tr_text_renderer, .font = font_of(object), .color = text->color);
    label->size = tr_max(text->size / pixels_per_unit, 0.001f);
    label->width = text->wrap ? tr_max(size.x, 0) : 0;
    label->align = text->justify ? TR_TEXT_JUSTIFY : across[(int)(text->alignment.x * 2)];
    label->valign = down[(int)(text->alignment.y * 2)];
    label->bold = text->bold;
    label->italic = text->italic;
    tr_string_set(w, &label->text, text->text);
    return o;
}
