// Shaking a camera. The state is only the trauma: the motion is noise over the world's time, found as a frame is drawn.
#include "draw/shake.h"

#include "draw/view.h"

static void calm(tr_world *w, tr_obj obj, tr_shake *self, float dt) {
    (void)w, (void)obj;
    self->trauma = self->trauma > self->decay * dt ? tr_min(self->trauma - self->decay * dt, 1) : 0;
}
TR_COMPONENT(tr_shake, .on_update = calm);

void tr_add_shake(tr_world *w, tr_obj camera, float trauma) {
    tr_add(w, camera, tr_shake);
    tr_shake *shake = tr_mut(w, camera, tr_shake);
    if (shake && !isnan(trauma)) shake->trauma = tr_clamp(shake->trauma + trauma, 0, 1);
}

// Swings lie on alternate sides and are never small, so that even a short shake is felt.
static float swing(uint64_t seed, uint64_t number) {
    tr_rng rng = tr_rng_seeded(seed << 40 ^ number);
    return tr_rng_range(&rng, 0.3f, 1) * (number % 2 ? 1.0f : -1.0f);
}

// Smooth, and between -1 and 1.
static float noise(uint64_t seed, double phase) {
    const uint64_t number = (uint64_t)phase;
    const float part = (float)(phase - (double)number);
    return tr_lerp(swing(seed, number), swing(seed, number + 1), part * part * (3 - 2 * part));
}

tr_tremor tr_tremor_of(const tr_world *w, const tr_frame *frame, tr_obj obj) {
    const tr_shake *shake = tr_get(w, obj, tr_shake);
    if (!shake || !(shake->trauma > 0) || !tr_enabled(w, obj, shake)) return (tr_tremor){0};
    const double phase = tr_frame_seconds(w, frame) * shake->frequency;
    if (!(phase >= 0 && phase < 1e15) || !isfinite(shake->distance.x + shake->distance.y + shake->angle))
        return (tr_tremor){0};

    const float trauma = tr_min(shake->trauma, 1), strength = trauma * trauma;
    const tr_vec2 reach = {fabsf(shake->distance.x) * strength, fabsf(shake->distance.y) * strength};
    // The three swing at rates of their own, or the view would only ever slide along a diagonal.
    const uint64_t seed = (uint64_t)obj.index * 3;
    return (tr_tremor){
        .offset = {reach.x * noise(seed, phase), reach.y * noise(seed + 1, phase * 0.77 + 0.5)},
        .reach = reach,
        .angle = shake->angle * strength * noise(seed + 2, phase * 0.61 + 0.25),
    };
}
