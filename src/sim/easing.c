// Easing curves. Each family is written once, easing in, and its other two forms are that turned about.
#include <troupe/easing.h>

// Scaled to start from 0 itself, where a bare power of two would jump by a thousandth.
static float exponential(float t) {
    return (tr_exp2(10 * t) - 1) / 1023;
}

// A ball's fall backwards. Time is in elevenths: the fall takes four, and each bounce is half as long as the last.
static float bounce(float t) {
    const float time = 11 * t;
    const float half = time < 1 ? 0.5f : time < 3 ? 1 : time < 7 ? 2 : 4, from_top = time - (3 * half - 1);
    return (half * half - from_top * from_top) / 16;
}

static float ease_in(tr_easing curve, float t) {
    const float overshoot = 1.70158f, period = 0.3f; // the first takes it a tenth too far
    switch (curve) {
    case TR_EASE_IN_SINE: return 1 - tr_cos(t * (TR_PI / 2));
    case TR_EASE_IN_QUAD: return t * t;
    case TR_EASE_IN_CUBIC: return t * t * t;
    case TR_EASE_IN_QUART: return t * t * (t * t);
    case TR_EASE_IN_QUINT: return t * t * (t * t) * t;
    case TR_EASE_IN_EXPO: return exponential(t);
    case TR_EASE_IN_CIRC: return 1 - sqrtf((1 - t) * (1 + t));
    case TR_EASE_IN_BACK: return t * t * (t + overshoot * (t - 1));
    case TR_EASE_IN_ELASTIC: return exponential(t) * tr_cos((1 - t) * (2 * TR_PI / period));
    default: return bounce(t);
    }
}

float tr_ease(tr_easing curve, float t) {
    if (!(t > 0 && t < 1)) return t >= 1 ? 1 : 0;
    if (curve < TR_EASE_IN_SINE || curve > TR_EASE_IN_OUT_BOUNCE) return t;
    const int form = ((int)curve - TR_EASE_IN_SINE) % 3;
    const tr_easing family = (tr_easing)((int)curve - form);
    if (form == 0) return ease_in(family, t);
    if (form == 1) return 1 - ease_in(family, 1 - t);
    return t < 0.5f ? ease_in(family, 2 * t) / 2 : 1 - ease_in(family, 2 - 2 * t) / 2;
}

static double bezier(double first, double second, double along) {
    const double left = 1 - along;
    return along * (3 * left * (left * first + along * second) + along * along);
}

// Halving finds the place even where the curve is upright, which Newton's method would not.
float tr_ease_bezier(tr_vec2 first, tr_vec2 second, float t) {
    if (!(t > 0 && t < 1)) return t >= 1 ? 1 : 0;
    const double first_x = tr_clamp(first.x, 0, 1), second_x = tr_clamp(second.x, 0, 1);
    double along = 0.5, step = 0.25;
    for (int i = 0; i < 26; i++, step /= 2) along += bezier(first_x, second_x, along) < t ? step : -step;
    return (float)bezier(first.y, second.y, along);
}
