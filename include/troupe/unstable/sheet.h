// All that an Aseprite sheet's file says. All measures are in pixels, from the top left. Any thread may call these.
#ifndef TROUPE_UNSTABLE_SHEET_H
#define TROUPE_UNSTABLE_SHEET_H

#include <troupe/assets.h>
#include <troupe/json.h>
#include <troupe/sheet.h>

TR_BEGIN_C_

/// One picture of a sheet.
typedef struct tr_sheet_frame {
    const char *name;
    tr_rect rect;   ///< As the file gives it.
    tr_rect source; ///< Where it lies in the picture: `rect` less any inner padding, and turned if it is rotated.
    tr_vec2 offset; ///< Where the source starts within the whole frame, which differ if it was trimmed.
    tr_vec2 size;   ///< Of the whole frame.
    bool rotated;   ///< The picture holds it turned a quarter clockwise.
    int32_t milliseconds;
} tr_sheet_frame;

/// One frame of a tag's cycle.
typedef struct tr_sheet_step {
    int32_t frame;  ///< An index into the sheet's frames, or -1 where the export left an empty one out.
    int32_t number; ///< On Aseprite's timeline, from 0. Cels and slices go by this.
    double start;   ///< Seconds into the cycle.
} tr_sheet_step;

/// A named run of frames, which plays as a clip.
typedef struct tr_sheet_tag {
    tr_name name;
    const char *data;           ///< The user data, or "".
    const tr_sheet_step *steps; ///< One cycle, in the order of playing; then the same for each further split layer.
    int32_t step_count;         ///< In one cycle. Ping-pong does not repeat its end frames.
    double seconds;             ///< Of one cycle.
    bool ping_pong;
    int32_t repeat;              ///< How often it plays, where each way of a ping-pong counts. Zero is for ever.
    const tr_clip_event *events; ///< By step.
    size_t event_count;
} tr_sheet_tag;

/// A cel that has user data.
typedef struct tr_sheet_cel {
    int32_t number;
    const char *data;
} tr_sheet_cel;

/// A layer, with its user data.
typedef struct tr_sheet_layer {
    tr_name name;
    const char *data;
    const tr_sheet_cel *cels;
    size_t cel_count;
} tr_sheet_layer;

/// A slice as it is from the frame `number` on.
typedef struct tr_sheet_key {
    int32_t number;
    tr_rect bounds; ///< Within the whole frame.
    tr_rect center; ///< Of a nine-patch, within the bounds. Otherwise empty.
    tr_vec2 pivot;  ///< Within the bounds. Their middle, unless it `has_pivot`.
    bool has_pivot;
} tr_sheet_key;

/// A named area, such as a hit box, and how it changes from frame to frame.
typedef struct tr_sheet_slice {
    tr_name name;
    const char *data;
    const tr_sheet_key *keys;
    size_t key_count;
} tr_sheet_slice;

/// What a sheet's file says, all in the file's order.
typedef struct tr_sheet_data {
    tr_texture texture;
    const tr_sheet_frame *frames;
    const tr_sheet_tag *tags;
    const tr_sheet_layer *layers;
    const tr_name *split_layers; ///< The layers that have frames of their own, from the bottom. None in a flat sheet.
    const tr_sheet_slice *slices;
    size_t frame_count, tag_count, layer_count, split_layer_count, slice_count;
    bool untagged; ///< The file has no tags. In their place, each run of frames with one title has one of that name.
} tr_sheet_data;

/// The sheet, which the cache owns and has at least one tag. Gives NULL for one that cannot be loaded, with an error,
/// or else logged once.
TR_API const tr_sheet_data *tr_assets_sheet(tr_assets *assets, tr_sheet sheet, tr_error *error);

/// The first tag of this name, or NULL.
TR_API const tr_sheet_tag *tr_sheet_tag_named(const tr_sheet_data *sheet, tr_name name);

/// The slice `name` as it is in the frame `number`. NULL if there is none, or it is empty there.
TR_API const tr_sheet_key *tr_sheet_slice_in(const tr_sheet_data *sheet, tr_name name, int32_t number);

/// For tools that tell files apart: whether the root of a JSON file is a sheet's, and reading a file that may
/// be one. That is tr_json_load, but it takes a sheet's frames of one name, and knows Aseprite's own files.
TR_API bool tr_is_sheet(tr_json root);
TR_API tr_json_document *tr_sheet_parse(const char *path, tr_error *error);

TR_END_C_

#endif
