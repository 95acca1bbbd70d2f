// Glyphs' pictures, packed into a bounded set of pages.
#ifndef TROUPE_TEXT_ATLAS_H
#define TROUPE_TEXT_ATLAS_H

#include "base/map.h"
#include "text/face.h"

#include <troupe/assets.h>

enum {
    TR_ATLAS_SIDE = 512,           ///< Of a page, unless a glyph needs a larger one.
    TR_ATLAS_BUDGET = 16 << 20,    ///< Bytes of pixels, past which idle pages make way.
    TR_ATLAS_LIMIT = 128 << 20,    ///< Past this, with no idle page, a glyph is left out.
    TR_ATLAS_FRAMES_IN_FLIGHT = 16 ///< A list is filled once for each view of a frame, and its quads drawn later.
};

typedef struct tr_atlas_glyph {
    uint64_t key;
    tr_rect source; ///< In its page, with a clear pixel all around.
    tr_rect area;   ///< Where that goes, in pixels from the glyph's origin, with y down. Empty if it leaves no mark.
    bool in_colour;
} tr_atlas_glyph;

typedef struct tr_atlas_shelf {
    int top, height, filled;
} tr_atlas_shelf;

typedef struct tr_atlas_page {
    tr_image image;
    uint64_t last_frame;
    TR_ARRAY(tr_atlas_shelf) shelves;
    TR_ARRAY(tr_atlas_glyph) glyphs;
} tr_atlas_page;

/// All zero is empty.
typedef struct tr_atlas {
    TR_ARRAY(tr_atlas_page *) pages; ///< They keep their places. One with no pixels is free.
    tr_map index;                    ///< From a key to a page's place and, in the low half, the glyph's.
    size_t bytes;
    uint64_t last_frame;
    uint64_t rasterised; ///< Counts the glyphs that were not there.
} tr_atlas;

/// A glyph and its page's image; or NULL if it leaves no mark. The glyph lasts until the next call.
const tr_atlas_glyph *tr_atlas_get(tr_atlas *atlas, uint64_t frame, tr_face *face, uint32_t glyph,
                                   const tr_glyph_look *look, const tr_image **image);

void tr_atlas_free(tr_atlas *atlas);

#endif
