// Joining finished draw lists.
#include "draw/cover.h"

#include <troupe/log.h>

static void add_wash(tr_draw_list *list, tr_color color) {
    const float width = (float)list->view.width, height = (float)list->view.height;
    const tr_list_quad wash = {
        .corners = {{0, 0}, {width, 0}, {0, height}, {width, height}},
        .source = {0, 0, 1, 1},
        .greatest = {1, 1},
        .color = tr_premultiply(color),
    };
    tr_array_push(&list->runs, (tr_list_run){.first = (uint32_t)list->order.count, .count = 1});
    tr_array_push(&list->order, (uint32_t)list->quads.count);
    tr_array_push(&list->quads, wash);
}

static void add_quads(tr_draw_list *list, const tr_draw_list *over) {
    for (size_t i = 0; i < over->runs.count; i++) {
        tr_list_run run = over->runs.at[i];
        run.first += (uint32_t)list->order.count;
        tr_array_push(&list->runs, run);
    }
    for (size_t i = 0; i < over->order.count; i++) {
        tr_array_push(&list->order, (uint32_t)list->quads.count);
        tr_array_push(&list->quads, *tr_list_quad_at(over, i));
    }
}

void tr_draw_list_cover(tr_draw_list *list, const tr_draw_list *over) {
    if (list->quads.count + over->quads.count >= TR_LIST_MAX_QUADS) {
        tr_log_once(TR_LOG_WARN, "a frame has more than %d quads in view: the covered scenes are left out",
                    TR_LIST_MAX_QUADS);
        list->quads.count = list->order.count = list->runs.count = 0;
    } else if (over->view.background.a > 0) {
        add_wash(list, over->view.background);
    }
    add_quads(list, over);
    const tr_color background = list->view.background;
    list->view = over->view;
    list->view.background = background;
}
