// Finding what bodies and triggers overlapped during a tick, and telling them.
#ifndef TROUPE_SPATIAL_OVERLAP_H
#define TROUPE_SPATIAL_OVERLAP_H

#include "spatial/motion.h"

/// A body or a trigger during a tick.
typedef struct tr_sensor {
    tr_obj obj;
    uint32_t layers, senses;
    tr_point size;
    size_t first, count; // its lower left corner's points in the shared path, taken to be evenly spaced in time
} tr_sensor;

/// Working memory, which says nothing from one tick to the next. All zero is empty.
typedef struct tr_overlaps {
    tr_path path;
    TR_ARRAY(tr_sensor) sensors; // the bodies, then the triggers
    tr_box_tree bodies, triggers;
    TR_ARRAY(struct tr_sighting) sightings, events;
} tr_overlaps;

/// With this tick's bodies in `sensors` and `path`: sends the tr_overlap events, and empties those two again.
void tr_overlaps_report(tr_overlaps *overlaps, tr_world *w, tr_survey *survey);

void tr_overlaps_free(tr_overlaps *overlaps);

#endif
