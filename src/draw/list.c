// Beginning and ending a frame's list.
#include "draw/list.h"

#include "draw/brush.h"
#include "draw/lineage.h"

#include <troupe/log.h>

void tr_draw_reset(tr_draw_list *list, const tr_view *view, tr_rect clip, tr_assets *assets) {
    list->view = *view;
    list->clip = clip;
    list->overflowed = false;
    list->assets = assets;
    memset(list->recent, 0, sizeof list->recent);
    list->entries.count = list->quads.count = list->order.count = list->runs.count = list->owners.count = 0;
    list->styles.count = list->clips.count = list->facets.count = list->deep.count = list->turns.count =
        list->deep_runs = 0;
    list->meshes.shown = false;
    list->worlds.count = list->groups = 0;
    list->grouped_world = NULL;
    list->frame++;
}

static void open_scene(tr_draw_list *list) {
    list->optics = tr_optics_of(&list->view);
    tr_view_section(&list->view, list->optics.near_plane, list->scene_corners);
    tr_view_section(&list->view, list->optics.far_plane, list->scene_corners + 4);
    for (int i = 0; i < 8; i++) list->scene_corners[i] = tr_affine_point(list->optics.eye, list->scene_corners[i]);
}

static void paint_world(tr_draw_list *list, tr_world *w, tr_frame *frame) {
    list->frame++; // lineages go by index, which another world has too
    tr_groups_begin(w, frame);
    tr_frame_render(w, frame);
    if (list->view.hidden_layers != UINT64_MAX) tr_paint_sprites(w, frame);
}

void tr_draw_world(tr_frame *frame, tr_world *other) {
    tr_draw_list *list = frame->target;
    if (!list || !other || list->picking || list->worlds.count == 0) return;
    TR_ASSERT(tr_world_assets(other) == list->assets,
              "tr_draw_world: the two worlds have different asset caches: share one with tr_world_set_assets");
    for (size_t i = 0; i < list->worlds.count; i++)
        if (list->worlds.at[i] == other) return;
    tr_array_push(&list->worlds, other);
}

void tr_draw_begin(tr_draw_list *list, tr_world *w, tr_frame *frame, const tr_view *view) {
    const tr_rect whole = {0, 0, (float)view->width, (float)view->height};
    tr_draw_reset(list, view, list->measuring || list->picking ? list->clip : whole, tr_world_assets(w));
    if (view->lens != TR_LENS_2D) open_scene(list);
    frame->target = list;
    tr_array_push(&list->worlds, w);
    paint_world(list, w, frame);
}

void tr_draw_end(tr_draw_list *list, tr_world *w, tr_frame *frame) {
    TR_ASSERT(frame->target == list, "tr_draw_end: call tr_draw_begin first, with the same list and frame");
    for (size_t i = 1; i < list->worlds.count; i++) paint_world(list, list->worlds.at[i], frame);
    const tr_worlds worlds = {(const tr_world *const *)list->worlds.at, list->worlds.count};
    if (!list->measuring && !list->picking) tr_mesh_list_fill(&list->meshes, worlds, frame, &list->view);
    frame->target = NULL;
    if (!list->hides_debug) tr_paint_debug_shapes(list, w);
    if (list->overflowed)
        tr_log_once(TR_LOG_WARN, "a frame has more than %d quads in view: some are left out", TR_LIST_MAX_QUADS);
    tr_draw_sort(list);
    tr_draw_take_turns(list);
}

void tr_draw_list_free(tr_draw_list *list) {
    for (size_t i = 0; i < list->shares.count; i++) {
        tr_draw_list_free(&list->shares.at[i].list);
        tr_array_free(&list->shares.at[i].entries);
    }
    if (list->typesetter) list->free_typesetter(list->typesetter);
    tr_mesh_list_free(&list->meshes);
    tr_array_free(&list->worlds);
    tr_array_free(&list->deep);
    tr_array_free(&list->turns);
    tr_array_free(&list->facets);
    tr_array_free(&list->styles);
    tr_array_free(&list->clips);
    tr_array_free(&list->shares);
    tr_array_free(&list->slices);
    tr_array_free(&list->quads);
    tr_array_free(&list->runs);
    tr_array_free(&list->order);
    tr_array_free(&list->owners);
    tr_array_free(&list->keys);
    tr_array_free(&list->lineages);
    tr_array_free(&list->path);
    tr_array_free(&list->entries);
    tr_array_free(&list->spans);
    tr_array_free(&list->owner_keys);
}

tr_rect tr_draw_extent(tr_world *w) {
    // Through this view a pixel is a unit, and only y is turned over.
    const tr_view view = {.right = {1, 0}, .scale = 1, .screen_scale = 1 / TR_PIXELS_PER_UNIT};
    const float reach = 1 << 20;
    tr_draw_list list = {.measuring = true, .clip = {-reach, -reach, 2 * reach, 2 * reach}};
    tr_draw_begin(&list, w, &(tr_frame){.alpha = 1}, &view);

    tr_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < list.entries.count; i++) {
        const tr_list_entry *entry = &list.entries.at[i];
        if (entry->depth.plane != TR_PLANE_WORLD) continue;
        for (size_t n = 0; n < entry->run.count * 4; n++) {
            tr_vec2 corner = list.quads.at[entry->run.first + n / 4].corners[n % 4];
            low = tr_v2(tr_min(low.x, corner.x), tr_min(low.y, -corner.y));
            high = tr_v2(tr_max(high.x, corner.x), tr_max(high.y, -corner.y));
        }
    }
    tr_draw_list_free(&list);
    return low.x <= high.x ? (tr_rect){low.x, low.y, high.x - low.x, high.y - low.y} : (tr_rect){0};
}

// ---- What hooks may ask ----

const tr_view *tr_frame_view(const tr_frame *frame) {
    const tr_draw_list *list = frame->target;
    return list ? &list->view : NULL;
}

tr_rect tr_visible_rect(const tr_frame *frame, const tr_affine *matrix) {
    tr_draw_list *list = frame->target;
    if (!list || list->view.hidden_layers == UINT64_MAX) return (tr_rect){0}; // the latter draws screen space alone
    tr_brush brush = {.list = list};
    tr_brush_place(&brush, matrix);
    return tr_unproject(&brush.projection, tr_brush_clip(&brush));
}

tr_vec2 tr_screen_size(const tr_frame *frame) {
    const tr_view *view = tr_frame_view(frame);
    if (!view) return tr_v2(0, 0);
    return tr_v2((float)view->width / view->screen_scale, (float)view->height / view->screen_scale);
}
