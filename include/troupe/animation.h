// Sprite animation: named clips that set a sprite's source rectangle. It is plain state, and rewinds with the world.
#ifndef TROUPE_ANIMATION_H
#define TROUPE_ANIMATION_H

#include <troupe/sprite.h>

/// A frame that is listed by itself.
TR_STRUCT(tr_clip_frame,
    (tr_rect, source,   .doc = "In pixels from the picture's top left. Empty means the cell")
    (int32_t, cell,     .min = 0, .doc = "A cell of the clip's grid")
    (float,   duration, .min = 0, .doc = "Seconds. Zero means the clip's")
);

/// A named animation: `count` cells of a grid from `first` on, or else the listed `frames`. Cells are counted from the
/// left of `row`, and go on in the next row after `columns`. Zero means the default everywhere.
TR_STRUCT(tr_clip,
    (tr_name,    name)
    (tr_texture, texture,  .doc = "None keeps the sprite's")
    (tr_vec2,    cell,     .doc = "The size of a cell, in pixels")
    (int32_t,    columns,  .min = 0, .doc = "Zero means that a row never ends")
    (int32_t,    row,      .min = 0)
    (int32_t,    first,    .min = 0)
    (int32_t,    count,    .min = 0, .doc = "Zero means 1")
    (float,      duration, .min = 0, .doc = "Of each frame, in seconds. Zero means 0.1")
    (bool,       once,     .doc = "Stops on the last frame instead of looping")
    (tr_list(tr_clip_frame), frames)
);

/// "Animator": plays one of its clips on the object's tr_sprite. The system "tr_animate" advances it in the late phase.
TR_STRUCT(tr_animator,
    (tr_list(tr_clip), clips)
    (tr_name, playing,  .doc = "A clip's name. None leaves the sprite alone")
    (float,   speed,    .init = 1, .min = 0, .doc = "0 pauses")
    (float,   time,     .min = 0, .doc = "Seconds into the clip")
    (int32_t, frame,    .unsaved = true, .doc = "The frame that shows, from 0")
    (bool,    finished, .unsaved = true, .doc = "A clip that plays once has shown its last frame in full")
);

TR_BEGIN_C_

/// Gives an object a copy of `clip`, in place of any of the same name, and a tr_animator if it has none. The first clip
/// starts to play. Gives the copy, valid until the next clip or sync point, or NULL if the object is dead.
///
///     tr_add_clip(w, hero, &(tr_clip){.name = tr_intern("run"), .cell = {32, 32}, .row = 1, .count = 6});
///     tr_clip *hurt = tr_add_clip(w, hero, &(tr_clip){.name = tr_intern("hurt"), .cell = {32, 32}});
///     tr_list_push(w, &hurt->frames, tr_clip_frame, tr_value(tr_clip_frame, .cell = 9, .duration = 0.25f));
TR_API tr_clip *tr_add_clip(tr_world *w, tr_obj obj, const tr_clip *clip);

/// Starts the clip `name`, unless it is the one that is playing or has finished: it may be called on every tick. Gives
/// false, and changes nothing, if the object has no such clip.
TR_API bool tr_play(tr_world *w, tr_obj obj, const char *name);

/// As tr_play, but always from the clip's start.
TR_API bool tr_play_from_start(tr_world *w, tr_obj obj, const char *name);

TR_END_C_

#endif
