// The list of debug shapes.
#include "base/text.h"
#include "sim/sim.h"

enum { MAX_SHAPES = 65536 };

// Empties the list if the world has ticked or rewound since it was last used.
static tr_sim *current(const tr_world *w) {
    tr_sim *sim = w->sim;
    if (sim->debug_epoch != w->epoch) sim->debug_shapes.count = sim->lasting_shapes = 0;
    sim->debug_epoch = w->epoch;
    return sim;
}

static void add(const tr_world *w, const tr_debug_shape *shape) {
    tr_mutex_lock(&w->sim->debug_lock);
    tr_sim *sim = current(w);
    if (sim->debug_shapes.count < MAX_SHAPES) {
        const size_t at = sim->in_frame ? sim->debug_shapes.count : sim->lasting_shapes++;
        tr_array_insert(&sim->debug_shapes, at, *shape);
    }
    tr_mutex_unlock(&sim->debug_lock);
}

void tr_debug_add(const tr_world *w, tr_debug_kind kind, tr_vec3 a, tr_vec3 b, tr_color color) {
    add(w, &(tr_debug_shape){.kind = kind, .a = a, .b = b, .color = color});
}

void tr_debug_add_text(const tr_world *w, tr_vec3 at, tr_color color, const char *format, ...) {
    tr_debug_shape shape = {.kind = TR_DEBUG_TEXT, .a = at, .color = color};
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(shape.text, sizeof shape.text, format, arguments);
    va_end(arguments);
    add(w, &shape);
}

const tr_debug_shape *tr_debug_shapes(const tr_world *w, size_t *count) {
    const tr_sim *sim = current(w);
    *count = sim->debug_shapes.count;
    return sim->debug_shapes.at;
}

void tr_debug_begin_frame(tr_world *w) {
    tr_sim *sim = current(w);
    sim->debug_shapes.count = sim->lasting_shapes;
}
