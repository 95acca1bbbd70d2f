// Samples as if each of the image's pixels were a flat square: only a real pixel that lies across the edge between two
// gets a blend of both. So pixel art stays crisp at any scale, and glides instead of crawling as it moves.
#version 450
#define STAGE in
#include "quad.glsl"

layout(set = 2, binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;

void main() {
    vec2 edge = floor(texel + 0.5);
    vec2 place = edge + clamp((texel - edge) * scales.xy, -0.5, 0.5);
    // Never reach past the source, into the next tile of an atlas.
    result = color * textureLod(image, clamp(place, limits.xy, limits.zw) * scales.zw, 0);
}
