// Cutting away the parts of a frame that would change no pixel, for a device on which every pixel is dear.
#ifndef TROUPE_DRAW_OVERDRAW_H
#define TROUPE_DRAW_OVERDRAW_H

#include "draw/list.h"

/// All zero is empty. It keeps its memory from frame to frame.
typedef struct tr_overdraw {
    tr_draw_list pieces;
    TR_ARRAY(uint16_t) covered; // a bit for each pixel, set once something opaque is known to lie there
    int columns;                // words to a row of `covered`
} tr_overdraw;

/// A list that draws the same picture as the finished `list`, less what is transparent or lies behind something opaque.
/// It is valid until the next call, and may be `list` itself.
const tr_draw_list *tr_overdraw_trim(tr_overdraw *overdraw, const tr_draw_list *list);

void tr_overdraw_free(tr_overdraw *overdraw);

#endif
