// Events go to components now. Queue items go to one system later. Either can be any TR_STRUCT. The calls belong to the
// thread that has the world.
#ifndef TROUPE_EVENT_H
#define TROUPE_EVENT_H

#include <troupe/detail/component.h>

TR_BEGIN_C_

/// What `on_event` gets. It lasts for the call.
struct tr_event {
    const tr_type *type;
    const void *data;
    bool handled;  ///< Set it to stop the event.
    tr_obj target; ///< The object that it was sent to; none for a broadcast.
};

/// The event's data if it is a T, else NULL.
#define tr_event_as(event, T) ((const T *)tr_event_data(event, TR_TYPE(T)))

/// `tr_send(w, o, T, .field = value, ...)` offers a T to the object's active components in attach order, until one
/// handles it. True if one did.
#define tr_send(w, o, ...) (TR_CALL2_(tr_event_send, tr_world *, w, tr_obj, o, TR_TYPE, __VA_ARGS__, ))

/// As tr_send, and then to each ancestor in turn.
#define tr_bubble(w, o, ...) (TR_CALL2_(tr_event_bubble, tr_world *, w, tr_obj, o, TR_TYPE, __VA_ARGS__, ))

/// `tr_broadcast(w, T, ...)`: as tr_send, to every object that is there when it starts.
#define tr_broadcast(w, ...) (TR_CALL_(tr_event_broadcast, tr_world *, w, TR_TYPE, __VA_ARGS__, ))

/// `tr_defer(w, T, .field = value, ...)` pushes a T on its queue, for the system that drains it. What comes after the
/// drain waits for the next tick. A queue that no system drains is emptied when the tick ends.
#define tr_defer(w, ...) (TR_CALL_(tr_queue_push, tr_world *, w, TR_TYPE, __VA_ARGS__, ))

// ---- The same by tr_type, and with a whole value ----

/// What tr_send, tr_bubble, tr_broadcast and tr_defer do. A queued item is copied.
TR_API bool tr_event_send(tr_world *w, tr_obj o, const tr_type *type, const void *data);
TR_API bool tr_event_bubble(tr_world *w, tr_obj o, const tr_type *type, const void *data);
TR_API bool tr_event_broadcast(tr_world *w, const tr_type *type, const void *data);
TR_API void tr_queue_push(tr_world *w, const tr_type *type, const void *item);

/// tr_event_as by tr_type.
static inline const void *tr_event_data(const tr_event *event, const tr_type *type) {
    return event->type == type ? event->data : NULL;
}

TR_END_C_

#endif
