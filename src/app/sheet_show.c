// Laying out a sheet's tags side by side.
#include "app/sheet_show.h"

#include <troupe/unstable/sheet.h>

// In units, with a gap around the largest frame.
static tr_vec2 cell_of(const tr_sheet_data *data) {
    tr_vec2 most = {1, 1};
    for (size_t i = 0; i < data->frame_count; i++)
        most = tr_v2(tr_max(most.x, data->frames[i].size.x), tr_max(most.y, data->frames[i].size.y));
    return tr_v2(ceilf(most.x * 1.25f) / (float)TR_PIXELS_PER_UNIT, ceilf(most.y * 1.25f) / (float)TR_PIXELS_PER_UNIT);
}

// Split layers are children, each over the one before.
static void dress(tr_world *w, tr_obj obj, const tr_sheet_data *data, tr_animator animator) {
    tr_add_value(w, obj, tr_animator, &animator);
    for (size_t i = 1; i < data->split_layer_count; i++) {
        animator.layer = data->split_layers[i];
        const tr_obj layer = tr_spawn(w, tr_name_text(animator.layer));
        tr_set_parent(w, layer, obj);
        tr_add(w, layer, tr_sprite, .order = (float)i);
        tr_add_value(w, layer, tr_animator, &animator);
    }
}

// It keeps room in the view for every frame, however little the first one draws.
static void add_card(tr_world *w, tr_obj obj, tr_vec2 cell) {
    const tr_obj card = tr_spawn(w, NULL);
    tr_set_parent(w, card, obj);
    tr_add(w, card, tr_sprite, .size = tr_v2(cell.x * 0.95f, cell.y * 0.95f), .tint = tr_rgb(0.3f, 0.32f, 0.38f),
           .layer = -1);
}

bool tr_sheet_show(tr_world *w, tr_sheet sheet, tr_obj parent, tr_error *error) {
    const tr_sheet_data *data = tr_assets_sheet(tr_world_assets(w), sheet, error);
    if (!data) return false;
    const tr_vec2 cell = cell_of(data);
    const size_t columns = (size_t)ceilf(sqrtf((float)data->tag_count * 1.5f * cell.y / cell.x));
    const tr_name centred = tr_intern("(no slice)");
    size_t shown = 0;
    for (const tr_sheet_tag *tag = data->tags; tag < data->tags + data->tag_count; tag++) {
        if (tr_sheet_tag_named(data, tag->name) != tag) continue;
        const size_t column = shown % columns, row = shown++ / columns;
        const tr_obj obj = tr_spawn(w, tr_name_text(tag->name));
        tr_set_parent(w, obj, parent);
        tr_add(w, obj, tr_transform, .position = tr_v3((float)column * cell.x, (float)row * -cell.y, 0));
        dress(w, obj, data, (tr_animator){.sheet = sheet, .playing = tag->name, .pivot = centred, .speed = 1});
        add_card(w, obj, cell);
    }
    return true;
}
