// A game's fragment shaders: references for components to hold. effect.h draws with them.
//
// A shader is a GLSL file that defines one function, from a place in the picture to a colour:
//
//     vec4 shade(vec2 uv) {
//         vec4 seen = image(uv);
//         return vec4(mix(seen.rgb, color.rgb, values[0]), seen.a);
//     }
//
// It is compiled on first use, unless a current FILE.spv lies beside it. A path that ends in .spv is SPIR-V itself. Any
// thread may call these.
#ifndef TROUPE_SHADER_H
#define TROUPE_SHADER_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// The most bytes in a shader's file.
enum { TR_SHADER_MAX_SIZE = 1 << 22 };

/// A shader file, by its path from the game's folder. Zero is none.
TR_ASSET(tr_shader);

/// The shader at a path such as "shaders/flash.glsl". It reads no file, and any thread may call it.
TR_API tr_shader tr_shader_at(const char *path);

TR_END_C_

#endif
