// One finished draw list over another, so that several worlds make one frame.
#ifndef TROUPE_DRAW_COVER_H
#define TROUPE_DRAW_COVER_H

#include "draw/list.h"

/// Adds to `list` a wash of the background of `over`, and then its quads. Both have the same size. `list` keeps its
/// background, and takes the rest of the view of `over`.
void tr_draw_list_cover(tr_draw_list *list, const tr_draw_list *over);

#endif
