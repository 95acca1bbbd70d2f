// Beginning a frame's list, and putting it in order at its end.
#include "draw/list.h"

#include "draw/brush.h"

#include <troupe/log.h>

void tr_draw_begin(tr_draw_list *list, tr_world *w, tr_frame *frame, const tr_view *view) {
    list->view = *view;
    if (!list->measuring) list->clip = (tr_rect){0, 0, (float)view->width, (float)view->height};
    list->overflowed = false;
    list->assets = tr_world_assets(w);
    memset(list->recent, 0, sizeof list->recent);
    list->drawn.count = list->entries.count = list->quads.count = list->runs.count = 0;
    frame->target = list;
    tr_frame_render(w, frame);
}

// Merges the sorted entries from `start` to `middle` with those from there to `end`. Of equals, the earlier stays
// first.
static void merge(tr_list_entry *entries, tr_list_entry *scratch, size_t start, size_t middle, size_t end) {
    if (tr_depth_compare(&entries[middle - 1].depth, &entries[middle].depth) <= 0) return;
    size_t count = middle - start;
    memcpy(scratch, entries + start, count * sizeof *entries);
    for (size_t left = 0, right = middle, to = start; left < count; to++) {
        bool from_right = right < end && tr_depth_compare(&entries[right].depth, &scratch[left].depth) < 0;
        entries[to] = from_right ? entries[right++] : scratch[left++];
    }
}

// Unlike qsort, this is stable, allocates nothing in a steady frame, and is linear on what is already in order.
static void sort_entries(tr_draw_list *list) {
    size_t count = list->entries.count;
    tr_array_reserve(&list->scratch, count);
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start + width < count; start += 2 * width) {
            size_t end = start + 2 * width < count ? start + 2 * width : count;
            merge(list->entries.at, list->scratch.at, start, start + width, end);
        }
    }
}

static void add_run(tr_draw_list *list, tr_list_run run) {
    const tr_list_quad *quads = list->drawn.at + run.first;
    run.first = (uint32_t)list->quads.count;
    memcpy(tr_array_add(&list->quads, run.count), quads, run.count * sizeof *quads);

    tr_list_run *last = list->runs.count > 0 ? &list->runs.at[list->runs.count - 1] : NULL;
    if (last && last->image == run.image && last->smooth == run.smooth) {
        last->count += run.count;
    } else {
        tr_array_push(&list->runs, run);
    }
}

void tr_draw_end(tr_draw_list *list, tr_world *w, tr_frame *frame) {
    TR_ASSERT(frame->target == list, "tr_draw_end: call tr_draw_begin first, with the same list and frame");
    frame->target = NULL;
    tr_paint_debug_shapes(list, w);
    if (list->overflowed)
        tr_log_once(TR_LOG_WARN, "a frame has more than %d quads in view: some are left out", TR_LIST_MAX_QUADS);
    sort_entries(list);
    for (size_t i = 0; i < list->entries.count; i++) add_run(list, list->entries.at[i].run);
}

void tr_draw_list_free(tr_draw_list *list) {
    tr_array_free(&list->quads);
    tr_array_free(&list->runs);
    tr_array_free(&list->drawn);
    tr_array_free(&list->entries);
    tr_array_free(&list->scratch);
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
            tr_vec2 corner = list.drawn.at[entry->run.first + n / 4].corners[n % 4];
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
    const tr_draw_list *list = frame->target;
    if (!list) return (tr_rect){0};
    tr_projection projection = tr_projection_of(&list->view, false, matrix);
    return tr_unproject(&projection, list->clip);
}

tr_vec2 tr_screen_size(const tr_frame *frame) {
    const tr_view *view = tr_frame_view(frame);
    if (!view) return tr_v2(0, 0);
    return tr_v2((float)view->width / view->screen_scale, (float)view->height / view->screen_scale);
}
