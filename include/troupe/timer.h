// Timers. They are components, so they rewind, are saved, end with their object, and wait while it is inactive.
//
//     if (tr_pressed(input, "fire") && !tr_timer_left(w, ship, "reload")) tr_start_timer(w, ship, "reload", 0.25f);
//
// The calls belong to the thread that has the world.
#ifndef TROUPE_TIMER_H
#define TROUPE_TIMER_H

#include <troupe/component.h>
#include <troupe/event.h>

/// As a number of `times`: without end.
enum { TR_FOREVER = -1 };

/// What becomes of the object when a timer or a tween has run for the last time.
TR_ENUM(tr_then, TR_THEN_NOTHING, TR_THEN_DEACTIVATE, TR_THEN_DESTROY);

/// "Timer": runs out as a tick ends, after the systems, and removes itself after the last time. The tick in which it
/// starts counts in full. An object can have several.
TR_BUILTIN_STRUCT(tr_timer,
    (tr_name, name,    .doc = "With none, it sends no event")
    (float,   seconds, .init = 1, .min = 0)
    (int32_t, times,   .init = 1, .min = -1, .doc = "How often it has yet to run out. -1 is for ever")
    (tr_then, then)
    (double,  elapsed, .min = 0, .doc = "Seconds since it started, or last ran out")
);

/// Sent to the object, and pushed on the queue of this type, each time that a named timer or tween runs out.
TR_BUILTIN_STRUCT(tr_timeout,
    (tr_obj,  obj)
    (tr_name, name)
    (bool,    last, .doc = "It will not run again")
);

/// `tr_start_timer(w, o, "wave", 10, .times = TR_FOREVER)` starts a timer, in place of any of the same name, which may
/// be NULL for none. Gives it, or NULL if the object is dead.
#define tr_start_timer(w, o, name, ...) TR_START_TIMER_(w, o, name, __VA_ARGS__, )

TR_BEGIN_C_

/// Removes the timer of that name, with no event. False if there was none.
TR_API bool tr_stop_timer(tr_world *w, tr_obj o, const char *name);

/// The seconds until it next runs out. Zero only if there is no such timer.
TR_API float tr_timer_left(const tr_world *w, tr_obj o, const char *name);

/// For `on_event`: whether this is the tr_timeout of the timer or tween of that name.
TR_API bool tr_timed_out(const tr_event *event, const char *name);

/// What the macro calls.
TR_API tr_timer *tr_start_timer_value(tr_world *w, tr_obj o, tr_timer timer);

TR_END_C_

#define TR_START_TIMER_(w, o, text, length, ...) \
    tr_start_timer_value(w, o, tr_value(tr_timer, .name = tr_intern(text), .seconds = (length), __VA_ARGS__))

#endif
