// The particles component in the simulation: it keeps a clock, and a record of the batches that may still be alive. One
// at rest only lengthens its last batch, and one that moves adds a batch a tick.
#include "draw/particles.h"
#include "world/obj_key.h"

#include <string.h>

enum { MOST_BATCHES = 1 << 14, MOST_IN_A_BATCH = 1 << 30 };

static const float most_a_second = 1000000;
static const double never = -1;

static tr_vec2 flat(tr_vec3 v) {
    return tr_v2(v.x, v.y);
}

// A batch that starts now, with no particles yet.
static tr_particle_batch batch_now(const tr_world *w, tr_obj obj, const tr_particles *self) {
    const tr_affine matrix = self->local ? tr_affine_identity() : tr_world_matrix(w, obj);
    return (tr_particle_batch){
        .start = self->state.age,
        .direction = self->direction,
        .speed = self->speed,
        .position = flat(matrix.position),
        .velocity = self->state.velocity,
        .x_axis = flat(matrix.x),
        .y_axis = flat(matrix.y),
    };
}

static bool has_died_out(const tr_particles *self, const tr_particle_batch *batch) {
    return !(batch->start + batch->interval * (batch->count - 1.0) + tr_longest_life(self) >= self->state.age);
}

static void drop_oldest(tr_world *w, tr_particle_state *state, size_t count) {
    const size_t left = state->batches.count - count;
    tr_particle_batch *batches = tr_list_resize(w, &state->batches, tr_particle_batch, state->batches.count);
    memmove(batches, batches + count, left * sizeof *batches);
    tr_list_resize(w, &state->batches, tr_particle_batch, left);
}

// Half of them at a time, so that most ticks move none.
static void drop_dead(tr_world *w, tr_particles *self) {
    const size_t half = (self->state.batches.count + 1) / 2;
    if (half && has_died_out(self, tr_list_get(w, &self->state.batches, half - 1))) drop_oldest(w, &self->state, half);
}

static bool same_vec2(tr_vec2 a, tr_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool continues(const tr_particle_batch *last, const tr_particle_batch *next) {
    return last->interval == next->interval && last->seed + last->count == next->seed &&
           last->count < MOST_IN_A_BATCH && fabs(last->start + last->interval * last->count - next->start) < 1e-5 &&
           same_vec2(last->position, next->position) && same_vec2(last->velocity, tr_v2(0, 0)) &&
           same_vec2(next->velocity, tr_v2(0, 0)) && same_vec2(last->x_axis, next->x_axis) &&
           same_vec2(last->y_axis, next->y_axis) && last->direction == next->direction &&
           same_vec2(last->speed, next->speed);
}

static void let_out(tr_world *w, tr_particle_state *state, tr_particle_batch batch, uint32_t count) {
    batch.count = count;
    batch.seed = state->seed;
    state->seed += count;
    const size_t kept = state->batches.count;
    if (kept && continues(tr_list_get(w, &state->batches, kept - 1), &batch)) {
        tr_list_mut(w, &state->batches, kept - 1)->count += count;
        return;
    }
    if (kept >= MOST_BATCHES) drop_oldest(w, state, kept / 2);
    tr_list_push(w, &state->batches, tr_particle_batch, batch);
}

static void burst(tr_world *w, tr_particle_state *state, tr_particle_batch batch, int32_t count) {
    if (count > 0) let_out(w, state, batch, count < TR_MAX_PARTICLES ? (uint32_t)count : TR_MAX_PARTICLES);
}

// Lets out those that are due between two ages. `batch` is as of the end of this tick, which is `dt` long.
static void flow(tr_world *w, tr_particles *self, tr_particle_batch batch, double from, double to, float dt) {
    tr_particle_state *state = &self->state;
    const double rate = tr_min(self->rate, most_a_second), due = rate * (to - from);
    const double count = ceil(due - state->wait - 1e-4); // 100 a second for 0.1f seconds is 10, and not 11
    if (count >= 1 && count < (double)MOST_IN_A_BATCH) {
        batch.interval = 1 / rate;
        batch.start = from + state->wait / rate;
        batch.position =
            tr_vec2_add(batch.position, tr_vec2_scale(batch.velocity, (float)(batch.start - state->age - dt)));
        let_out(w, state, batch, (uint32_t)count);
    }
    state->wait += count - due;
}

static bool will_burst(const tr_particles *self) {
    return self->burst > 0 && self->state.next_burst != never;
}

static bool will_emit(const tr_particles *self) {
    return self->emitting && (self->rate > 0 || will_burst(self)) &&
           !(self->seconds > 0 && self->state.age >= self->seconds);
}

// The burst comes first, so that batches die out in their order.
static void emit(tr_world *w, tr_particles *self, tr_particle_batch batch, float dt) {
    tr_particle_state *state = &self->state;
    const double now = state->age, end = self->seconds > 0 && now + dt > self->seconds ? self->seconds : now + dt;
    if (will_burst(self) && state->next_burst < end) {
        burst(w, state, batch, self->burst);
        const double due = state->next_burst > now ? state->next_burst : now;
        state->next_burst = self->burst_interval > 0 ? due + self->burst_interval : never;
    }
    if (self->rate > 0) flow(w, self, batch, now == 0 && self->prewarm ? -tr_longest_life(self) : now, end, dt);
}

static void advance(tr_world *w, tr_obj obj, tr_particles *self, float dt) {
    tr_particle_state *state = &self->state;
    tr_particle_batch batch = batch_now(w, obj, self);
    if (state->age > 0) batch.velocity = tr_vec2_scale(tr_vec2_sub(batch.position, state->position), 1 / dt);
    state->position = batch.position;
    state->velocity = batch.velocity;

    drop_dead(w, self);
    if (self->once && !state->batches.count && !will_emit(self)) {
        tr_destroy(w, obj);
        return;
    }
    if (will_emit(self)) emit(w, self, batch, dt);
    state->age += dt;
}

static void start_anew(tr_world *w, tr_particle_state *state) {
    tr_list_resize(w, &state->batches, tr_particle_batch, 0);
    state->age = state->wait = state->next_burst = 0;
    state->velocity = tr_v2(0, 0);
}

// It draws nothing from the world's generator, so an effect that is added leaves a game's own numbers as they were.
static void start(tr_world *w, tr_obj obj, tr_particles *self) {
    start_anew(w, &self->state); // a clone comes with its original's particles
    self->state.seed = tr_mix_(tr_mix_(tr_obj_key(obj)) + tr_tick_count(w));
}

static void leave_behind(tr_world *w, tr_obj obj, tr_particles *self) {
    if (!self->linger || !self->state.batches.count || !tr_is_active(w, obj)) return;
    const tr_obj heir = tr_spawn(w, "particles");
    tr_transform *place = tr_add(w, heir, tr_transform);
    if (!place) return; // the world is ending
    tr_affine_decompose(tr_world_matrix(w, obj), &place->position, &place->rotation, &place->scale);
    tr_particles *rest = tr_add_value(w, heir, tr_particles, self);
    rest->emitting = rest->linger = false;
    rest->once = true;
    rest->state.age = self->state.age;
    const size_t count = self->state.batches.count;
    tr_particle_batch *batches = tr_list_resize(w, &rest->state.batches, tr_particle_batch, count);
    memcpy(batches, tr_list_items(w, &self->state.batches), count * sizeof *batches);
}

TR_COMPONENT(tr_particles, .needs = TR_TYPES(tr_transform), .on_attach = start, .on_detach = leave_behind,
             .on_late_update = advance, .on_render = tr_paint_particles, .group = "everywhere");

void tr_burst_particles(tr_world *w, tr_obj obj, int32_t count) {
    tr_particles *self = tr_mut(w, obj, tr_particles);
    if (self) burst(w, &self->state, batch_now(w, obj, self), count);
}

void tr_restart_particles(tr_world *w, tr_obj obj) {
    tr_particles *self = tr_mut(w, obj, tr_particles);
    if (self) start_anew(w, &self->state);
}
