// What the parts of the game share. Motes follow queens, queens hunt the ship, and the ship burns queens.
#ifndef SWARM_H
#define SWARM_H

#include <troupe/troupe.h>

enum { FEWEST_MOTES = 3125, MOST_MOTES = 400000 };
enum { QUEENS = 1 }; // a layer of the spatial index
enum { SHIELDS = 3, NOVA_COST = 6 };

TR_STRUCT(Arena,
    (int32_t, crowd,  .init = FEWEST_MOTES, .min = FEWEST_MOTES, .max = MOST_MOTES, .doc = "The motes wanted")
    (int32_t, motes,  .unsaved = true)
    (int32_t, queens, .unsaved = true)
    (float,   radius, .unsaved = true)
    (tr_vec2, ship,   .doc = "Where the ship is")
    (float,   dread,  .doc = "Motes this near the ship flee")
    (float,   fury,   .doc = "Makes the queens faster")
);

TR_STRUCT(Mote, (tr_vec2, goal) (float, speed) (int32_t, hue));
TR_STRUCT(Queen, (int32_t, hue) (float, whim));

TR_STRUCT(Ship,
    (tr_obj,  camera)
    (tr_vec2, velocity)
    (tr_vec2, aim,     .init = tr_v2(1, 0))
    (float,   beam,    .doc = "Its length, or zero")
    (float,   energy,  .init = 1)
    (float,   nova,    .doc = "The radius of the shock wave, or zero")
    (float,   safe,    .init = 2, .doc = "Seconds in which nothing hurts")
    (int32_t, shields, .init = SHIELDS)
    (int32_t, charge)
    (int32_t, score)
    (int32_t, best)
);

// The pictures in the atlas.
#define ATLAS "assets/atlas.png"
#define QUEEN_PICTURE ((tr_rect){0, 0, 64, 64})
#define RING_PICTURE ((tr_rect){128, 0, 128, 128})
#define MOTE_PICTURE ((tr_rect){0, 64, 16, 8})
#define BEAM_PICTURE ((tr_rect){32, 64, 64, 32})

#define MOTE_GLOW 0.9f

// A tint that adds light and hides next to nothing: very bright, and nearly transparent.
static inline tr_color glow(tr_color color, float strength) {
    return tr_rgba(color.r * strength * 16, color.g * strength * 16, color.b * strength * 16, 1.0f / 16);
}

// One of a few colours, for any hue from zero up.
tr_color color_of(int32_t hue);

// Bursts a queen, which comes back somewhere far from the ship.
void slay(tr_world *w, tr_obj queen);

#endif
