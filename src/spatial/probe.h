// A body's box among the terrain around it: what it would hit, what it stands on, and how it gets out of a solid.
#ifndef TROUPE_SPATIAL_PROBE_H
#define TROUPE_SPATIAL_PROBE_H

#include "spatial/survey.h"

/// Beyond this many units from the origin floats are too coarse to move in, and a body stays where it is.
#define TR_BODY_MAX_DISTANCE 1e6

/// The survey's `found` is the probe's, and holds the widened pieces that meet `listed`.
typedef struct tr_probe {
    tr_survey *survey;
    tr_obj self;
    uint32_t layers;
    tr_point at, size; // `at` is the lower left corner
    double slack, max_slope;
    bool climbing; // it passes the platforms that a ladder goes on under
    bool dropping; // it passes all platforms
    tr_bounds listed;
} tr_probe;

typedef struct tr_probe_hit {
    double time;
    tr_point normal;
    tr_piece piece;
} tr_probe_hit;

/// False if the body has no sound box or place.
bool tr_probe_begin(tr_probe *probe, tr_survey *survey, tr_obj self, const tr_body *body, tr_vec3 position);

/// The first thing that would stop it from moving `by`.
bool tr_probe_cast(tr_probe *probe, tr_point by, tr_probe_hit *hit);

/// Whether it can stand on a face with this normal.
static inline bool tr_probe_can_stand(const tr_probe *probe, tr_point normal) {
    return normal.y > 0 && fabs(normal.x) <= (probe->max_slope + 1e-6) * normal.y;
}

/// The piece under its feet that leads on in `direction` (1 or -1); the highest, if several do.
bool tr_probe_floor_ahead(tr_probe *probe, double direction, tr_piece *floor);

/// A ladder behind its middle, and one just under the middle of its feet. `ladder` may be NULL.
bool tr_probe_ladder_behind(tr_probe *probe, tr_piece *ladder);
bool tr_probe_ladder_below(tr_probe *probe, tr_piece *ladder);

/// How much of a climb of `rise` comes before the top of the ladder.
double tr_probe_ladder_room(tr_probe *probe, double rise);

/// Standing on `floor`: how far a slope puts the ground under the middle of its feet.
double tr_probe_ground_gap(tr_probe *probe, const tr_piece *floor);

/// If it is inside something solid, moves it to the nearest free place. False if there is none within 16 units.
bool tr_probe_escape(tr_probe *probe);

#endif
