// What runs refer to: images, effects and clip rectangles.
#include "draw/list.h"

#include "assets/shader_code.h"

TR_COMPONENT(tr_effect);

const tr_image *tr_list_find_image(const tr_draw_list *list, tr_texture texture) {
    for (const tr_list_target *target = list->targets; target; target = target->next)
        if (tr_name_same(target->texture.path, texture.path)) return &target->image;
    return tr_assets_image(list->assets, texture);
}

// Equal values with other bits only cost a draw call.
static bool same_style(const tr_list_style *a, const tr_list_style *b) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    return memcmp(&a->effect, &b->effect, sizeof a->effect) == 0 && memcmp(&a->clip, &b->clip, sizeof a->clip) == 0;
}

uint32_t tr_list_add_style(tr_draw_list *list, bool screen, const tr_effect *effect) {
    tr_list_style style = {.clip = list->clip};
    if (screen && list->clips.count) style.clip = list->clips.at[list->clips.count - 1];
    if (effect && effect->shader.path.hash) {
        style.effect = *effect;
        style.code = tr_assets_shader(list->assets, effect->shader);
        style.second = tr_list_image(list, effect->texture);
    }
    if (!list->styles.count || !same_style(&list->styles.at[list->styles.count - 1], &style))
        tr_array_push(&list->styles, style);
    return (uint32_t)list->styles.count;
}

void tr_push_scissor(tr_frame *frame, tr_rect rect) {
    tr_draw_list *list = frame->target;
    if (!list) return;
    const tr_rect outer = list->clips.count ? list->clips.at[list->clips.count - 1] : list->clip;
    const float scale = list->view.screen_scale;
    const float left = tr_max(rect.x * scale, outer.x), top = tr_max(rect.y * scale, outer.y);
    const float right = tr_min((rect.x + rect.width) * scale, outer.x + outer.width);
    const float bottom = tr_min((rect.y + rect.height) * scale, outer.y + outer.height);
    const bool shows = rect.width > 0 && rect.height > 0 && left < right && top < bottom;
    tr_array_push(&list->clips, shows ? (tr_rect){left, top, right - left, bottom - top} : (tr_rect){0});
}

void tr_pop_scissor(tr_frame *frame) {
    tr_draw_list *list = frame->target;
    if (!list) return;
    TR_ASSERT(list->clips.count, "tr_pop_scissor: no clip is left; call it once for each tr_push_scissor");
    list->clips.count--;
}
