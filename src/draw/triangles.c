// Triangles with a colour at each corner, as GUI libraries make them.
#include "draw/brush.h"

#include "assets/cache.h"

#include <troupe/unstable/triangles.h>

// What takes a quad's place in a run of triangles; shaders/triangle.vert has the same layout.
typedef struct triangle {
    tr_vec2 corners[3], uvs[3];
    uint8_t colors[3][4];
    uint32_t padding[5];
} triangle;

_Static_assert(sizeof(triangle) == sizeof(tr_list_quad), "a list and its buffer hold either");

tr_image tr_image_make(int width, int height) {
    TR_ASSERT(width > 0 && height > 0 && width <= TR_IMAGE_MAX_SIDE && height <= TR_IMAGE_MAX_SIDE,
              "tr_image_make: each side must be from 1 to %d pixels", TR_IMAGE_MAX_SIDE);
    uint8_t *pixels = tr_alloc_zero((size_t)width * (size_t)height * 4);
    return (tr_image){.width = width, .height = height, .pixels = pixels, .serial = tr_serial_take()};
}

void tr_draw_triangles(tr_frame *frame, const tr_image *image, const tr_vertex *vertices, const uint16_t *indices,
                       size_t count) {
    tr_draw_list *list = frame->target;
    if (!list || list->measuring || count < 3) return;
    count /= 3;
    if (count > TR_LIST_MAX_QUADS - list->quads.count) {
        list->overflowed = true;
        return;
    }
    const tr_brush brush = tr_brush_of(list, &(tr_pen){.screen = true}, NULL);
    const tr_list_run run = {.image = image,
                             .first = (uint32_t)list->quads.count,
                             .count = (uint32_t)count,
                             .smooth = true,
                             .style = brush.style,
                             .triangles = true};
    tr_array_push(&list->entries, (tr_list_entry){brush.depth, run});
    tr_list_quad *places = tr_array_add(&list->quads, count);
    tr_array_resize(&list->owners, list->quads.count);
    for (size_t i = 0; i < count; i++) {
        triangle made = {0};
        for (size_t corner = 0; corner < 3; corner++) {
            const tr_vertex *vertex = &vertices[indices[3 * i + corner]];
            made.corners[corner] = tr_project(&brush.projection, vertex->position);
            made.uvs[corner] = vertex->uv;
            memcpy(made.colors[corner], vertex->color, sizeof vertex->color);
        }
        memcpy(&places[i], &made, sizeof made);
    }
}
