// What the parts of the sheet's reader share. Each call that can fail gives false or NULL, and fills the reader's
// error.
#ifndef TROUPE_ASSETS_SHEET_READER_H
#define TROUPE_ASSETS_SHEET_READER_H

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include <troupe/sheet.h>
#include <troupe/unstable/sheet.h>

enum { TR_SHEET_USUAL_MILLISECONDS = 100 };

/// A sheet, with the memory that it points into.
typedef struct tr_sheet_store {
    tr_sheet_data sheet; // first, so that the two have one address
    tr_arena arena;
    tr_map tags, slices; // from a name's hash to the index of the first that has it
} tr_sheet_store;

/// What a frame's name says. Aseprite writes "title (layer) #tag number.aseprite", less the parts that do not apply.
typedef struct tr_frame_label {
    tr_name title, layer, tag;
    int32_t number; // or -1
} tr_frame_label;

typedef struct tr_sheet_reader {
    tr_sheet_store *store;
    tr_json root, meta;
    tr_error *error;

    TR_ARRAY(tr_frame_label) labels; // one for each frame
    tr_map places;                   // from a layer, a tag and a number to a frame, unless the number is the index
    tr_map split_tags;               // the names of those that have frames of their own
    bool is_one_tag;                 // all frames are one tag's, though their names do not say so
    int32_t length;                  // of Aseprite's timeline
} tr_sheet_reader;

/// Zeroed memory, a copy of an optional string, and a name.
void *tr_sheet_alloc(tr_sheet_reader *r, size_t count, size_t size);
bool tr_sheet_read_text(tr_sheet_reader *r, tr_json value, const char **text);
bool tr_sheet_intern(tr_sheet_reader *r, const char *text, size_t size, tr_name *name);

/// Passes on whether an attempt to grow something worked.
bool tr_sheet_grew(tr_sheet_reader *r, bool grew);

/// The steps of reading, in order: frames, layers and slices; which frame is which; and tags.
bool tr_sheet_read_parts(tr_sheet_reader *r);
bool tr_sheet_lay_out(tr_sheet_reader *r);
bool tr_sheet_read_tags(tr_sheet_reader *r);

/// The index of the frame with this number, or -1. `layer` counts split layers. Where `tag` is not zero, it is one of
/// the split tags, and numbers count from its start.
int32_t tr_sheet_frame_at(const tr_sheet_reader *r, size_t layer, tr_name tag, int32_t number);

#endif
