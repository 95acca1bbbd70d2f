// How what is drawn meets what lies under it: blend modes, and a game's own fragment shaders.
#ifndef TROUPE_EFFECT_H
#define TROUPE_EFFECT_H

#include <troupe/shader.h>
#include <troupe/texture.h>

/// In each mode, less opacity means less change.
///
///     ALPHA      covers
///     ADD        light: fire, sparks
///     MULTIPLY   shade: white changes nothing
///     SCREEN     light that never burns out
///     SUBTRACT   takes its colour away
///     EXCLUSION  white inverts
///     ERASE      cuts a hole in a render target
TR_ENUM(tr_blend_mode, TR_BLEND_ALPHA, TR_BLEND_ADD, TR_BLEND_MULTIPLY, TR_BLEND_SCREEN, TR_BLEND_SUBTRACT,
        TR_BLEND_EXCLUSION, TR_BLEND_ERASE);

/// How many numbers a shader is given.
enum { TR_EFFECT_VALUES = 8 };

/// "Effect": draws its object's sprite with a shader, which reads the other fields by the names in their notes. Quads,
/// tiles and cameras take the same struct. With no shader it does nothing.
TR_BUILTIN_STRUCT(tr_effect,
    (tr_shader,  shader)
    (float,      values[TR_EFFECT_VALUES], .doc = "The shader's values[0] to values[7]")
    (tr_color,   color,                    .doc = "The shader's color")
    (tr_texture, texture,                  .doc = "What the shader's second(uv) reads. None is white")
);

#endif
