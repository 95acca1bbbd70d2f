// Moving one body for one tick.
#ifndef TROUPE_SPATIAL_MOTION_H
#define TROUPE_SPATIAL_MOTION_H

#include "spatial/probe.h"

typedef TR_ARRAY(tr_point) tr_path;

/// Moves the probe as `body` would in `dt` seconds, after its ground has `carried` it, and updates the body's velocity
/// and flags. Appends to `path` where it started and the end of each straight stretch.
void tr_move(tr_probe *probe, tr_body *body, tr_point carried, double dt, tr_path *path);

/// Whether the probe stands on ground, and still would after walking `distance` to the right.
bool tr_ground_lasts(tr_probe *probe, const tr_body *body, double distance);

#endif
