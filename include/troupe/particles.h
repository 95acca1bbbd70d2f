// Particles. None is stored: the state holds only when and where some were let out, and a frame works out the rest from
// their ages. So they rewind, pause, replay and are saved with the game, and a tick costs the same for any number.
//
//     tr_spawn_with(w, "blast", (tr_transform, .position = at) (tr_particles, .burst = 40, .once = true));
//
// The calls belong to the thread that has the world.
#ifndef TROUPE_PARTICLES_H
#define TROUPE_PARTICLES_H

#include <troupe/draw.h>

/// The most particles that one emitter shows, which are its newest; and the longest that one lives, in seconds.
enum { TR_MAX_PARTICLES = 250000, TR_PARTICLES_MAX_LIFETIME = 120 };

/// Where in their `area` particles start: anywhere in it, in the ellipse that fits it, or on that ellipse's edge.
TR_ENUM(tr_particle_shape, TR_PARTICLES_BOX, TR_PARTICLES_DISC, TR_PARTICLES_RING);

/// The engine's: `count` particles that left an emitter `interval` seconds apart, and how it stood then.
TR_BUILTIN_STRUCT(tr_particle_batch,
    (double, start) (double, interval) (uint64_t, seed) (uint32_t, count)
    (float, direction) (tr_vec2, speed)
    (tr_vec2, position) (tr_vec2, velocity) (tr_vec2, x_axis) (tr_vec2, y_axis)
);

/// The engine's: what an emitter remembers.
TR_BUILTIN_STRUCT(tr_particle_state,
    (double, age) (double, wait) (double, next_burst) (uint64_t, seed)
    (tr_vec2, position) (tr_vec2, velocity)
    (tr_list(tr_particle_batch), batches)
);

/// "Particles": an emitter. Of a range, such as `speed`, each particle takes a value between the two at random.
/// Changing when they come, `direction` or `speed` affects only later particles. Any other change, even of `lifetime`,
/// affects all.
TR_BUILTIN_STRUCT(tr_particles,
    // When they come
    (float,    rate,           .min = 0, .max = 1000000, .doc = "Particles a second")
    (int32_t,  burst,          .min = 0, .max = TR_MAX_PARTICLES, .doc = "Particles all at once, at the start")
    (float,    burst_interval, .min = 0, .doc = "Seconds until the burst comes again. Zero is never")
    (float,    seconds,        .min = 0, .doc = "Seconds until it stops emitting. Zero is never")
    (tr_vec2,  lifetime,       .init = tr_v2(1, 1), .doc = "A range of seconds")
    (bool,     emitting,       .init = true, .doc = "Off lets out no more, and leaves those that live")
    (bool,     prewarm,        .doc = "Starts as if its rate had been flowing for long")
    (bool,     once,           .doc = "Destroys the object when no particle is left or still to come")
    (bool,     linger,         .doc = "If the emitter goes, its particles live on in an object of their own")
    // How they move
    (tr_particle_shape, shape)
    (tr_vec2,  area,           .doc = "The size of the shape in which they start. Zero is a point")
    (float,    direction,      .init = TR_PI / 2, .doc = "Radians from the object's x axis toward its y axis")
    (float,    spread,         .init = 2 * TR_PI, .doc = "The whole angle of the fan around that direction")
    (tr_vec2,  speed,          .init = tr_v2(2, 4), .doc = "A range of units a second. Negative flies backwards")
    (float,    inherit,        .doc = "The share of the emitter's velocity that they start with")
    (tr_vec2,  gravity,        .doc = "Units a second, each second")
    (float,    drag,           .min = 0, .doc = "At 1, they lose 63% of their speed in a second")
    (float,    sway,           .doc = "Units that they drift to each side, as snow does")
    (tr_vec2,  angle,          .doc = "A range of radians")
    (tr_vec2,  spin,           .doc = "A range of radians a second")
    (float,    stretch,        .doc = "Lengthens them by this many seconds of their motion, and aligns them")
    (bool,     align,          .doc = "Turns their x axis the way that they move")
    (bool,     outward,        .doc = "They fly away from the area's centre instead of along the direction")
    (bool,     local,          .doc = "They move, turn and scale with the object, and so does their gravity")
    // How they look
    (bool,     smooth,         .doc = "Blends the texture's pixels. With no texture, makes soft dots of squares")
    (tr_texture, texture)
    (tr_rect,  source,         .doc = "The first frame, in pixels from the picture's top left. Empty means all of it")
    (int32_t,  frames,         .min = 0, .doc = "How many follow each other in rows, to be played over a lifetime")
    (bool,     random_frame,   .doc = "Each shows one of the frames instead")
    (tr_vec2,  size,           .doc = "A range of widths. Zero means the source's, or with no texture 0.25")
    (float,    end_scale,      .init = 1, .doc = "What the size is multiplied by at the end of a life")
    (tr_easing, size_curve)
    (tr_color, color,          .init = tr_rgb(1, 1, 1))
    (tr_color, other_color,    .doc = "Unless all zero, each starts between color and this")
    (tr_color, end_color,      .doc = "Unless all zero, what each turns into")
    (tr_easing, color_curve)
    (float,    fade_in,        .min = 0, .max = 1, .doc = "The part of a life in which they appear")
    (float,    fade_out,       .init = 0.5f, .min = 0, .max = 1, .doc = "The part of a life in which they vanish")
    (tr_blend_mode, blend)
    (int32_t,  layer)
    (float,    order)
    // The engine's.
    (tr_particle_state, state, .unsaved = true)
);

TR_BEGIN_C_

/// Lets out `count` particles from where the object is now, even if it is not `emitting`. These two do nothing to an
/// object that has no emitter.
TR_API void tr_burst_particles(tr_world *w, tr_obj obj, int32_t count);

/// Removes the emitter's particles and starts it anew: after a teleport, or to play it again.
TR_API void tr_restart_particles(tr_world *w, tr_obj obj);

TR_END_C_

#endif
