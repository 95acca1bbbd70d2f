// What a typesetter holds, for the text layer and its tests.
#ifndef TROUPE_TEXT_TYPESETTER_H
#define TROUPE_TEXT_TYPESETTER_H

#include "base/text.h"
#include "text/atlas.h"
#include "text/shaper.h"
#include "text/zoom.h"

/// A generation of layouts ends after this many frames or new bytes. Those that it never asked for are then dropped.
enum { TR_GENERATION_FRAMES = 256, TR_GENERATION_BYTES = 8 << 20 };

struct tr_typesetter {
    tr_shaper shaper;
    tr_atlas atlas;
    tr_zoom zoom;
    tr_text words; ///< Of the text at hand, if it had to be put together.

    TR_ARRAY(struct tr_kept_layout *) layouts;
    tr_map index; ///< From the hash of a setting and words to a place in `layouts`.
    uint64_t generation_start;
    uint64_t own_frames; ///< Of one that belongs to no draw list.
    size_t new_bytes;
    uint64_t shaped; ///< Counts the layouts that were not there.
};

/// Lets a typesetter that belongs to no draw list age, so that it drops the layouts which are no longer asked for.
void tr_typesetter_count_frame(tr_typesetter *t);

/// Pixels to a length of the style's.
static inline float tr_pixels_per_length(const tr_text_style *style) {
    return style->screen ? 1 : TR_PIXELS_PER_UNIT;
}

#endif
