// The hooks of a drawn frame. They take the world as it is, settled or not: a sync point here would make the simulation
// depend on when it was drawn.
#include "sim/sim.h"
#include "world/transforms.h"

#include <troupe/frame.h>

static void present(tr_world *w, tr_hook_ hook, tr_frame *frame, const char *call) {
    TR_ASSERT(w->hook_depth == 0, "%s: called from a hook or a system: call it between ticks", call);
    w->drawn = w->sim->in_frame = true;
    w->locked = "a frame or render hook, which may only read the simulation";
    tr_run_hook(w, hook, frame);
    w->locked = NULL;
    w->sim->in_frame = false;
}

void tr_frame_update(tr_world *w, const tr_frame *frame) {
    tr_frame copy = *frame;
    tr_debug_begin_frame(w);
    present(w, TR_FRAME_, &copy, "tr_frame_update");
}

void tr_frame_render(tr_world *w, tr_frame *frame) {
    present(w, TR_RENDER_, frame, "tr_frame_render");
}

tr_affine tr_frame_matrix(const tr_world *w, const tr_frame *frame, tr_obj o) {
    return tr_matrix_between(w, o, frame->alpha);
}
