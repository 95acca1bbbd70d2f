// Events: to one object, up through its ancestors, or to all.
#include "sim/sim.h"

#include <troupe/event.h>

static tr_event event_for(const tr_world *w, tr_obj target, const tr_type *type, const void *data) {
    tr_check_unlocked(w, "tr_send");
    return (tr_event){.type = type, .data = data ? data : type->defaults, .target = target};
}

bool tr_event_send(tr_world *w, tr_obj o, const tr_type *type, const void *data) {
    tr_event event = event_for(w, o, type, data);
    tr_run_hook_on(w, o, TR_EVENT_, &event);
    return event.handled;
}

// The way up is fixed at the start, so it goes on past an object that its own hook destroys, and cannot be led in
// circles.
bool tr_event_bubble(tr_world *w, tr_obj o, const tr_type *type, const void *data) {
    tr_event event = event_for(w, o, type, data);
    const size_t base = w->objects.count;
    for (; tr_alive(w, o); o = tr_parent(w, o)) tr_array_push(&w->objects, o);
    const size_t end = w->objects.count;
    for (size_t i = base; i < end; i++) tr_run_hook_on(w, w->objects.at[i], TR_EVENT_, &event);
    w->objects.count = base;
    return event.handled;
}

bool tr_event_broadcast(tr_world *w, const tr_type *type, const void *data) {
    tr_event event = event_for(w, TR_NO_OBJ, type, data);
    tr_run_hook(w, TR_EVENT_, &event);
    return event.handled;
}
