// Sprite animation: named clips, or a sheet's tags, that set a sprite's picture. It is state, and rewinds with the
// world. The calls belong to the thread that has the world.
#ifndef TROUPE_ANIMATION_H
#define TROUPE_ANIMATION_H

#include <troupe/event.h>
#include <troupe/sheet.h>
#include <troupe/sprite.h>

/// A frame that is listed by itself.
TR_BUILTIN_STRUCT(tr_clip_frame,
    (tr_rect, source,   .doc = "In pixels from the picture's top left. Empty means the cell")
    (int32_t, cell,     .min = 0, .doc = "A cell of the clip's grid")
    (float,   seconds,  .min = 0, .doc = "Zero means the clip's")
);

/// A named animation: `count` cells of a grid from `first` on, or else the listed `frames`. Cells are counted from the
/// left of `row`, and go on in the next row after `columns`. Zero means the default everywhere.
/// One with no `cell` and no `frames` plays the sheet's tag of its name, and adds its `texture`, `once` and `events`.
TR_BUILTIN_STRUCT(tr_clip,
    (tr_name,    name)
    (tr_texture, texture,  .doc = "None keeps the sprite's")
    (tr_vec2,    cell,     .doc = "The size of a cell, in pixels")
    (int32_t,    columns,  .min = 0, .doc = "Zero means that a row never ends")
    (int32_t,    row,      .min = 0)
    (int32_t,    first,    .min = 0)
    (int32_t,    count,    .min = 0, .doc = "Zero means 1")
    (float,      seconds,  .min = 0, .doc = "Of each frame. Zero means 0.1")
    (bool,       once,     .doc = "Stops on the last frame instead of looping")
    (tr_list(tr_clip_frame), frames)
    (tr_list(tr_clip_event), events)
);

/// "Animator": plays one of its clips on the object's tr_sprite. The system "tr_animate" advances it in the late phase.
TR_BUILTIN_STRUCT(tr_animator,
    (tr_sheet, sheet,    .doc = "Its tags are clips too, and the first plays at the start unless another is named")
    (tr_list(tr_clip), clips)
    (tr_name,  playing,  .doc = "A clip's name. None leaves the sprite alone")
    (tr_name,  layer,    .doc = "Which to show, of a sheet with split layers. None means the lowest")
    (tr_name,  pivot,    .doc = "The sheet's slice that sets the sprite's pivot. None means the one named pivot, if any")
    (float,    speed,    .init = 1, .min = 0, .doc = "0 pauses")
    (float,    time,     .min = 0, .doc = "Seconds into the clip's cycle")
    (uint32_t, cycles,   .doc = "Those that came before this one")
    (int32_t,  frame,    .unsaved = true, .doc = "The frame of the cycle that shows, from 0")
    (int64_t,  reached,  .unsaved = true, .doc = "How many frames have had their events sent, in all cycles")
    (bool,     finished, .unsaved = true, .doc = "A clip that ends has shown its last frame in full")
);

/// Sent to an animator's object when the late phase ends, for each event of each frame that its clip has come to or
/// passed, in the order of playing.
TR_BUILTIN_STRUCT(tr_animation_event, (tr_obj, obj) (tr_name, clip) (tr_name, name) (int32_t, frame));

/// Sent in the same way when a clip finishes, after all of its events.
TR_BUILTIN_STRUCT(tr_clip_end, (tr_obj, obj) (tr_name, clip));

/// The most cycles whose events are sent in one tick.
enum { TR_ANIMATION_MAX_CYCLES = 256 };

TR_BEGIN_C_

/// Gives an object a copy of `clip`, in place of any of the same name, and a tr_animator if it has none. The first clip
/// starts to play. Gives the copy, valid until the next clip or sync point, or NULL if the object is dead.
///
///     tr_add_clip(w, hero, &(tr_clip){.name = tr_intern("run"), .cell = {32, 32}, .row = 1, .count = 6});
///     tr_clip *hurt = tr_add_clip(w, hero, &(tr_clip){.name = tr_intern("hurt"), .cell = {32, 32}});
///     tr_list_push(w, &hurt->frames, tr_clip_frame, tr_value(tr_clip_frame, .cell = 9, .seconds = 0.25f));
TR_API tr_clip *tr_add_clip(tr_world *w, tr_obj obj, const tr_clip *clip);

/// Starts the clip `name`, unless it is the one that is playing or has finished: it may be called on every tick. Gives
/// false, and changes nothing, if the object has no such clip.
TR_API bool tr_play_clip(tr_world *w, tr_obj obj, const char *name);

/// As tr_play_clip, but always from the clip's start.
TR_API bool tr_restart_clip(tr_world *w, tr_obj obj, const char *name);

/// Whether the object has a clip of this name, of its own or in its sheet.
TR_API bool tr_has_clip(const tr_world *w, tr_obj obj, const char *name);

/// For `on_event`: whether this is the tr_animation_event `name`, or the tr_clip_end of `clip`.
TR_API bool tr_clip_reached(const tr_event *event, const char *name);
TR_API bool tr_clip_ended(const tr_event *event, const char *clip);

/// Finds the sheet's slice `name`, such as a hit box, on the frame that shows. Stores its area and its pivot in the
/// object's own space, as the sprite is sized and flipped; either may be NULL. Gives false if the frame has none.
TR_API bool tr_find_slice(const tr_world *w, tr_obj obj, const char *name, tr_rect *area, tr_vec2 *pivot);

TR_END_C_

#endif
