// Sprite sheets as Aseprite exports them: a picture, and a JSON file of frames, tags and slices. animation.h plays
// them. Any thread may call this.
#ifndef TROUPE_SHEET_H
#define TROUPE_SHEET_H

#include <troupe/assets.h>

/// A name that is announced whenever a clip comes to one of its frames.
TR_BUILTIN_STRUCT(tr_clip_event,
    (int32_t, frame, .min = 0, .doc = "Counted from 0, in the order of playing")
    (tr_name, name)
);

TR_BEGIN_C_

/// A sheet's JSON file, by its path from the game's folder. Zero is none.
TR_ASSET(tr_sheet);

/// The sheet at a path such as "art/hero.json". It reads no file, and any thread may call it.
TR_API tr_sheet tr_sheet_at(const char *path);

/// The most frames in a sheet, and the most steps and events in all of its tags.
enum { TR_SHEET_MAX_FRAMES = 1 << 16, TR_SHEET_MAX_STEPS = 1 << 22 };

TR_END_C_

#endif
