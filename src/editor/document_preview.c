// The first frames of a draft's animators. They are written into its world, and the file's values are put back before
// anything else reads those.
#include "document_state.h"

#include <troupe/troupe.h>
#include <troupe/unstable/sheet.h>

// Of a morph it keeps the weights. No other value here has a list that a preview changes.
static void cover(document *doc, tr_obj obj, const tr_type *type) {
    const void *value = tr_alive(doc->world, obj) ? tr_component_get(doc->world, obj, type) : NULL;
    if (!value) return;
    const tr_morph *morph = type == TR_TYPE(tr_morph) ? value : NULL;
    const size_t size = morph ? morph->weights.count * sizeof(float) : type->size;
    tr_array_push(&doc->covered, (covered){obj, type, doc->covered_bytes.count});
    if (size > 0)
        memcpy(tr_array_add(&doc->covered_bytes, size), morph ? tr_list_items(doc->world, &morph->weights) : value,
               size);
}

void document_end_preview(document *doc) {
    while (doc->covered.count > 0) {
        const covered last = tr_array_pop(&doc->covered);
        const size_t size = doc->covered_bytes.count - last.offset;
        void *value = tr_component_mut(doc->world, last.obj, last.type);
        if (last.type == TR_TYPE(tr_morph))
            value = tr_list_resize(doc->world, &((tr_morph *)value)->weights, float, size / sizeof(float));
        if (size > 0) memcpy(value, doc->covered_bytes.at + last.offset, size);
        doc->covered_bytes.count = last.offset;
    }
}

// As in a game, one with no clip plays its sheet's first, unless the sprite has a source of its own.
static void show_sprite(document *doc, tr_obj obj) {
    tr_world *w = doc->world;
    const tr_animator *animator = tr_get(w, obj, tr_animator);
    tr_name clip = animator->playing;
    if (!clip.hash && animator->sheet.path.hash && doc->assets && tr_get(w, obj, tr_sprite)->source.width == 0) {
        const tr_sheet_data *sheet = tr_assets_sheet(doc->assets, animator->sheet, NULL);
        if (sheet) clip = sheet->tags[0].name;
    }
    if (!clip.hash || !tr_has_clip(w, obj, tr_name_text(clip))) return;
    cover(doc, obj, TR_TYPE(tr_animator));
    cover(doc, obj, TR_TYPE(tr_sprite));
    tr_restart_clip(w, obj, tr_name_text(clip));
}

// Starting a clip would drop the fades.
static void show_model(document *doc, tr_obj obj) {
    tr_world *w = doc->world;
    const tr_model_animator *animator = tr_get(w, obj, tr_model_animator);
    const char *clip = tr_name_text(animator->playing);
    if (!*clip || animator->fades.count > 0 || tr_get(w, obj, tr_animator) || !tr_has_clip(w, obj, clip)) return;
    cover(doc, obj, TR_TYPE(tr_model_animator));
    for (size_t i = 0; i < animator->nodes.count; i++) {
        const tr_obj node = *tr_list_get(w, &animator->nodes, i);
        cover(doc, node, TR_TYPE(tr_transform));
        cover(doc, node, TR_TYPE(tr_morph));
    }
    tr_restart_clip(w, obj, clip);
}

static void show_all(document *doc, const tr_type *type, void (*show)(document *doc, tr_obj obj)) {
    TR_ARRAY(tr_obj) found = {0};
    tr_each_object (doc->world, obj, .type = type, .inactive = true) tr_array_push(&found, obj);
    for (size_t i = 0; i < found.count; i++) show(doc, found.at[i]);
    tr_array_free(&found);
}

void document_preview(document *doc, bool models) {
    if (!document_draft(doc)) return;
    document_end_preview(doc);
    show_all(doc, TR_TYPE(tr_animator), show_sprite);
    if (models) show_all(doc, TR_TYPE(tr_model_animator), show_model);
}
