// Easing curves, which turn even progress from 0 to 1 into progress that speeds up, slows down, overshoots or bounces.
// They give the same bits on every machine, and any thread may call them.
//
//     at->position = tr_vec3_lerp(self->from, self->to, tr_ease(self->curve, self->time / self->seconds));
#ifndef TROUPE_EASING_H
#define TROUPE_EASING_H

#include <troupe/declare.h>

// clang-format off
/// A curve. It can be a field, and files hold it by name. IN has its effect at the start, OUT is that backwards, and
/// IN_OUT is one and then the other, each in half the time. BACK and ELASTIC go beyond 0 and 1.
TR_ENUM(tr_easing,
    TR_EASE_LINEAR,
    TR_EASE_IN_SINE,    TR_EASE_OUT_SINE,    TR_EASE_IN_OUT_SINE,
    TR_EASE_IN_QUAD,    TR_EASE_OUT_QUAD,    TR_EASE_IN_OUT_QUAD,
    TR_EASE_IN_CUBIC,   TR_EASE_OUT_CUBIC,   TR_EASE_IN_OUT_CUBIC,
    TR_EASE_IN_QUART,   TR_EASE_OUT_QUART,   TR_EASE_IN_OUT_QUART,
    TR_EASE_IN_QUINT,   TR_EASE_OUT_QUINT,   TR_EASE_IN_OUT_QUINT,
    TR_EASE_IN_EXPO,    TR_EASE_OUT_EXPO,    TR_EASE_IN_OUT_EXPO,
    TR_EASE_IN_CIRC,    TR_EASE_OUT_CIRC,    TR_EASE_IN_OUT_CIRC,
    TR_EASE_IN_BACK,    TR_EASE_OUT_BACK,    TR_EASE_IN_OUT_BACK,
    TR_EASE_IN_ELASTIC, TR_EASE_OUT_ELASTIC, TR_EASE_IN_OUT_ELASTIC,
    TR_EASE_IN_BOUNCE,  TR_EASE_OUT_BOUNCE,  TR_EASE_IN_OUT_BOUNCE
);
// clang-format on

TR_BEGIN_C_

/// The curve's value at `t`: exactly 0 up to t = 0, and for NaN; exactly 1 from t = 1 on. An unknown curve is linear.
TR_API float tr_ease(tr_easing curve, float t);

/// The same for a curve of your own, from (0, 0) to (1, 1) with two control points, as in CSS's cubic-bezier(). Their x
/// is held between 0 and 1.
TR_API float tr_ease_bezier(tr_vec2 first, tr_vec2 second, float t);

TR_END_C_

#endif
