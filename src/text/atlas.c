// Pages are filled shelf by shelf, and emptied whole, the longest idle first.
#include "text/atlas.h"

#include "assets/cache.h"
#include "base/hash.h"
#include "text/grow.h"

#include <troupe/log.h>

enum { MAX_GLYPH_SIDE = 4096, SHELF_STEP = 4 };

// A page that is idle for so many frames, as those of a font that was reloaded stay, makes way even within the budget.
enum { STALE_FRAMES = 600 };

static size_t bytes_of(int width, int height) {
    return (size_t)width * (size_t)height * 4;
}

static void empty_page(tr_atlas *atlas, tr_atlas_page *page) {
    for (size_t i = 0; i < page->glyphs.count; i++) tr_map_remove(&atlas->index, page->glyphs.at[i].key);
    page->glyphs.count = page->shelves.count = 0;
    atlas->bytes -= bytes_of(page->image.width, page->image.height);
    tr_image_free(&page->image);
}

static tr_atlas_page *longest_idle(const tr_atlas *atlas, uint64_t frame) {
    tr_atlas_page *found = NULL;
    for (size_t i = 0; i < atlas->pages.count; i++) {
        tr_atlas_page *page = atlas->pages.at[i];
        if (!page->image.pixels || frame - page->last_frame <= TR_ATLAS_FRAMES_IN_FLIGHT) continue;
        if (!found || page->last_frame < found->last_frame) found = page;
    }
    return found;
}

// So that a banner which showed once, or a font that was reloaded, does not keep its pages for good.
static void drop_stale_pages(tr_atlas *atlas, uint64_t frame) {
    atlas->last_frame = frame;
    for (tr_atlas_page *idle; (idle = longest_idle(atlas, frame)) && frame - idle->last_frame >= STALE_FRAMES;)
        empty_page(atlas, idle);
}

static bool add_page(tr_atlas *atlas, uint64_t frame, int width, int height, size_t *place) {
    const size_t bytes = bytes_of(width, height);
    for (tr_atlas_page *idle; atlas->bytes + bytes > TR_ATLAS_BUDGET && (idle = longest_idle(atlas, frame));)
        empty_page(atlas, idle);
    if (atlas->bytes + bytes > TR_ATLAS_LIMIT) {
        tr_log_once(TR_LOG_WARN, "the text in view needs more than the limit of %d MiB of glyphs: some are left out",
                    TR_ATLAS_LIMIT >> 20);
        return false;
    }
    for (*place = 0; *place < atlas->pages.count && atlas->pages.at[*place]->image.pixels;) ++*place;
    if (*place == atlas->pages.count) tr_array_push(&atlas->pages, tr_alloc_zero(sizeof(tr_atlas_page)));

    tr_image *image = &atlas->pages.at[*place]->image;
    *image = (tr_image){.width = width, .height = height, .pixels = tr_alloc_zero(bytes), .serial = tr_serial_take()};
    atlas->bytes += bytes;
    return true;
}

static bool fit(tr_atlas_page *page, int width, int height, int *x, int *y) {
    if (!page->image.pixels || width > page->image.width) return false;
    int top = 0;
    for (size_t i = 0; i < page->shelves.count; i++) {
        tr_atlas_shelf *shelf = &page->shelves.at[i];
        top += shelf->height;
        const bool is_snug = height <= shelf->height && shelf->height < height + height / 3 + SHELF_STEP;
        if (!is_snug || shelf->filled + width > page->image.width) continue;
        *x = shelf->filled;
        *y = shelf->top;
        shelf->filled += width;
        return true;
    }
    const int rounded = (height + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    if (top + rounded > page->image.height) return false;
    tr_array_push(&page->shelves, (tr_atlas_shelf){top, rounded, width});
    *x = 0;
    *y = top;
    return true;
}

static int side_for(int pixels) {
    return (pixels + TR_ATLAS_SIDE - 1) / TR_ATLAS_SIDE * TR_ATLAS_SIDE;
}

static bool find_room(tr_atlas *atlas, uint64_t frame, int width, int height, size_t *place, int *x, int *y) {
    for (*place = 0; *place < atlas->pages.count; ++*place)
        if (fit(atlas->pages.at[*place], width, height, x, y)) return true;
    return add_page(atlas, frame, side_for(width), side_for(height), place) &&
           fit(atlas->pages.at[*place], width, height, x, y);
}

// A blank glyph takes up one pixel, so that it is forgotten with a page like any other.
static bool add_glyph(tr_atlas *atlas, uint64_t frame, tr_face *face, uint32_t id, const tr_glyph_look *look,
                      uint64_t key) {
    tr_glyph_bitmap bitmap;
    const bool marks =
        tr_face_rasterise(face, id, look, &bitmap) && bitmap.width <= MAX_GLYPH_SIDE && bitmap.height <= MAX_GLYPH_SIDE;
    const float radius = marks ? tr_min(look->outline / bitmap.scale, TR_MAX_OUTLINE) : 0;
    const int margin = 1 + (int)ceilf(radius);
    const int width = marks ? bitmap.width + 2 * margin : 1, height = marks ? bitmap.height + 2 * margin : 1;
    size_t place;
    int x, y;
    if (!find_room(atlas, frame, width, height, &place, &x, &y)) return false;

    tr_atlas_page *page = atlas->pages.at[place];
    tr_atlas_glyph glyph = {.key = key, .source = {(float)x, (float)y, (float)width, (float)height}};
    if (marks) {
        const size_t stride = (size_t)page->image.width * 4;
        x += margin;
        y += margin;
        tr_glyph_bitmap_copy(&bitmap, page->image.pixels + (size_t)y * stride + (size_t)x * 4, stride);
        if (radius > 0) tr_grow(&page->image, x, y, bitmap.width, bitmap.height, radius, look->pixelated);
        page->image.revision++;
        glyph.in_colour = bitmap.in_colour && !(radius > 0);
        glyph.area =
            (tr_rect){(float)(bitmap.left - margin) * bitmap.scale, (float)(bitmap.top - margin) * bitmap.scale,
                      (float)width * bitmap.scale, (float)height * bitmap.scale};
    }
    tr_map_set(&atlas->index, key, (uint64_t)place << 32 | page->glyphs.count);
    tr_array_push(&page->glyphs, glyph);
    atlas->rasterised++;
    return true;
}

const tr_atlas_glyph *tr_atlas_get(tr_atlas *atlas, uint64_t frame, tr_face *face, uint32_t glyph,
                                   const tr_glyph_look *look, const tr_image **image) {
    uint64_t words[2], place = 0;
    _Static_assert(sizeof words == sizeof *look, "all of a look is in the key");
    memcpy(words, look, sizeof words);
    const uint64_t key = tr_mix64(tr_mix64(tr_mix64((uint64_t)face->number << 32 | glyph) ^ words[0]) ^ words[1]);
    if (frame != atlas->last_frame) drop_stale_pages(atlas, frame);
    if (!tr_map_get(&atlas->index, key, &place)) {
        if (!add_glyph(atlas, frame, face, glyph, look, key)) return NULL;
        tr_map_get(&atlas->index, key, &place);
    }
    tr_atlas_page *page = atlas->pages.at[place >> 32];
    const tr_atlas_glyph *found = &page->glyphs.at[(uint32_t)place];
    page->last_frame = frame;
    *image = &page->image;
    return found->area.width > 0 ? found : NULL;
}

void tr_atlas_free(tr_atlas *atlas) {
    for (size_t i = 0; i < atlas->pages.count; i++) {
        tr_atlas_page *page = atlas->pages.at[i];
        tr_image_free(&page->image);
        tr_array_free(&page->shelves);
        tr_array_free(&page->glyphs);
        tr_free(page);
    }
    tr_array_free(&atlas->pages);
    tr_map_free(&atlas->index);
}
