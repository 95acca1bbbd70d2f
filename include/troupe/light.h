// Lights and the sky, which shine on meshes. See docs/3d.md.
#ifndef TROUPE_LIGHT_H
#define TROUPE_LIGHT_H

#include <troupe/declare.h>

/// The most lights that shine in one view. Past it, those that matter least there are left out.
enum { TR_MAX_LIGHTS = 64 };

/// Whether a light shines all around, in a cone, or in parallel from far away.
TR_ENUM(tr_light_kind, TR_LIGHT_POINT, TR_LIGHT_SPOT, TR_LIGHT_DIRECTIONAL);

/// "Light": shines from its object, along -z unless it is a point. An object can have several. The units are glTF's:
/// an intensity of pi lights a white surface fully, from one unit away or, if it is directional, from anywhere.
TR_BUILTIN_STRUCT(tr_light,
    (tr_light_kind, kind)
    (tr_color, color,      .init = tr_rgb(1, 1, 1))
    (float,    intensity,  .init = 3, .min = 0, .doc = "Candela, or lux if it is directional")
    (float,    range,      .min = 0, .doc = "Where it has faded out. Zero is where it gets too faint to see")
    (float,    cone_inner, .init = 0.8f, .min = 0, .max = 3.1416, .doc = "A spot's width in radians at full strength")
    (float,    cone_outer, .init = 1.2f, .min = 0, .max = 3.1416, .doc = "Its whole width")
    (tr_vec3,  offset,     .doc = "From the object, along its axes")
    (bool,     shadows,    .doc = "Only a spot or a directional light casts any")
);

/// "Sky": what lies behind the meshes, and lights them from all around. A world that has none shows its camera's
/// background, and has a dim, grey light. If it has no tr_light either, a lamp shines from behind the camera.
TR_BUILTIN_STRUCT(tr_sky,
    (tr_color, zenith,  .init = tr_rgb(0.3f, 0.5f, 0.85f))
    (tr_color, horizon, .init = tr_rgb(0.75f, 0.82f, 0.9f))
    (tr_color, ground,  .init = tr_rgb(0.35f, 0.33f, 0.3f))
    (float,    ambient, .init = 0.6f, .min = 0, .doc = "How strongly these colours light the meshes")
    (bool,     visible, .init = true, .doc = "False leaves the camera's background, and keeps the light")
);

#endif
