// Tweens: components that move a field of another component to a value, over time. They rewind and are saved.
//
//     tr_tween_to(w, coin, tr_sprite, tint.a, 0, .seconds = 0.3f, .then = TR_THEN_DESTROY);
//     tr_tween_by(w, lift, tr_transform, position.y, 4, .seconds = 2, .times = TR_FOREVER, .ping_pong = true);
//
// The calls belong to the thread that has the world.
#ifndef TROUPE_TWEEN_H
#define TROUPE_TWEEN_H

#include <troupe/easing.h>
#include <troupe/timer.h>
#include <troupe/transform.h>

/// "Tween": sets its field in on_update, and removes itself when it is done. After its delay it starts from the value
/// that the field has then, and ends any other tween that is moving the same numbers. An object can have several.
TR_BUILTIN_STRUCT(tr_tween,
    (tr_name,   field,     .doc = "Such as Transform.position.x: a number, a vector, a colour or a rotation")
    (double,    value[4],  .doc = "Where it goes, with as many parts as the field has")
    (bool,      relative,  .doc = "The value is added to where it starts")
    (float,     seconds,   .init = 1, .min = 0)
    (float,     delay,     .min = 0, .doc = "Seconds before it starts")
    (tr_easing, curve)
    (int32_t,   times,     .init = 1, .min = -1, .doc = "How often it has yet to run. -1 is for ever")
    (bool,      ping_pong, .doc = "Every second run goes back")
    (tr_then,   then)
    (tr_name,   name,      .doc = "With one, it sends a tr_timeout after each run")
    (double,    elapsed,   .doc = "Seconds into the delay, and then into the run")
    // The engine's.
    (double,    start[4],  .doc = "The field's value when it started")
    (bool,      started)
    (bool,      returning, .doc = "This run goes back")
);

/// `tr_tween_to(w, o, T, field, value, .seconds = 2, ...)` moves a field of the object's T to `value`, and tr_tween_by
/// moves it by that much. `field` is written as in C, such as `position` or `tint.a`, and `value` has its type. Gives
/// the tween, or NULL if the object is dead or has no T.
#define tr_tween_to(w, o, T, field, ...) TR_TWEEN_(TR_UNIQUE_, w, o, T, field, false, __VA_ARGS__, )
#define tr_tween_by(w, o, T, field, ...) TR_TWEEN_(TR_UNIQUE_, w, o, T, field, true, __VA_ARGS__, )

/// `tr_tween_turn(w, o, radians, ...)` turns the object about z, any number of times round. A tween of a whole
/// `rotation` takes the shortest way instead. Files call this field "Transform.rotation.angle".
#define tr_tween_turn(w, o, ...) TR_TWEEN_TURN_(w, o, __VA_ARGS__, )

TR_BEGIN_C_

/// Removes the object's tweens of that name, or with NULL all of them, with no event. The fields stay as they are.
/// False if there were none.
TR_API bool tr_stop_tweens(tr_world *w, tr_obj o, const char *name);

/// What the macros call. `value` is NULL, or points to one of the field's type, for `tween.value`.
TR_API tr_tween *tr_start_tween(tr_world *w, tr_obj o, const tr_type *type, const char *field, const void *value,
                                tr_tween tween);

TR_END_C_

// clang-format off
#define TR_TWEEN_(v, w, o, T, field, by, goal, ...) __extension__({ \
    const __typeof__(((T *)0)->field) v = goal; \
    tr_start_tween(w, o, TR_TYPE_OF_COMPONENT_(T), #field, &v, tr_value(tr_tween, .relative = by, __VA_ARGS__)); })
#define TR_TWEEN_TURN_(w, o, radians, ...) tr_start_tween(w, o, TR_TYPE(tr_transform), "rotation.angle", NULL, \
    tr_value(tr_tween, .value[0] = (radians), .relative = true, __VA_ARGS__))
// clang-format on

#endif
