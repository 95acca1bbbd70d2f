// A world's terrain at one moment, indexed so that the pieces in a small area are quick to list.
#ifndef TROUPE_SPATIAL_SURVEY_H
#define TROUPE_SPATIAL_SURVEY_H

#include "spatial/box_tree.h"
#include "spatial/piece.h"

/// All zero is empty. It points into the world's tile layers, so it lasts until one of those changes.
typedef struct tr_survey {
    TR_ARRAY(struct tr_grid) grids;
    tr_pieces colliders;
    tr_box_tree tree; // of the colliders
    tr_pieces found;
} tr_survey;

/// Notes the active tile layers, and the active colliders that meet `area`; NULL is everywhere.
void tr_survey_take(tr_survey *survey, const tr_world *w, const tr_bounds *area);

/// Replaces `found` with the terrain on `layers` that meets `area`, less the colliders of `self`.
void tr_survey_find_terrain(tr_survey *survey, tr_bounds area, uint32_t layers, tr_obj self);

/// Replaces `found` with the tiles that meet `area` and have one of these trigger bits, which become their `layers`.
void tr_survey_find_triggers(tr_survey *survey, tr_bounds area, uint32_t layers);

void tr_survey_free(tr_survey *survey);

#endif
