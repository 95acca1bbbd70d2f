// One view of a clip, whether it is a run of cells, a list of frames or a sheet's tag.
#ifndef TROUPE_ANIM_REEL_H
#define TROUPE_ANIM_REEL_H

#include <troupe/animation.h>
#include <troupe/unstable/sheet.h>

typedef struct tr_reel {
    const tr_clip *clip;         // all zero for a tag that has none
    const tr_clip_frame *listed; // NULL for a run of cells
    const tr_clip_event *events; // the clip's
    const tr_sheet_data *sheet;  // the animator's, or NULL
    const tr_sheet_tag *tag;     // NULL unless the frames are the sheet's
    int32_t count;               // of frames in a cycle
    int64_t total;               // of frames until the end, or zero if it never ends
} tr_reel;

/// Gives false if neither the animator nor its sheet, which may be NULL, has a clip of this name.
bool tr_reel_find(const tr_world *w, const tr_animator *animator, const tr_sheet_data *sheet, tr_name name,
                  tr_reel *reel);

/// The animator's own clip of this name, or NULL.
const tr_clip *tr_own_clip(const tr_world *w, const tr_animator *animator, tr_name name);

/// The frame of the cycle that the animator's time has come to.
int32_t tr_reel_frame(const tr_reel *reel, const tr_animator *animator);

/// Sets its `frame` to that. It drops the cycles that a clip which ends cannot have had, as when `playing` was set.
void tr_reel_settle(const tr_reel *reel, tr_animator *animator);

/// Moves the animator's `time` and `cycles` on, and sets `finished`.
void tr_reel_advance(const tr_reel *reel, tr_animator *animator, float dt);

/// Settles the animator, and sets the sprite to its frame.
void tr_reel_show(const tr_reel *reel, tr_animator *animator, tr_sprite *sprite);

/// Sends `obj` the events of the frames that the animator has come to since the last call.
void tr_reel_announce(const tr_reel *reel, tr_animator *animator, tr_obj obj, tr_commands *commands);

/// The sheet that an animator names, or NULL.
const tr_sheet_data *tr_sheet_of(const tr_world *w, const tr_animator *animator);

#endif
