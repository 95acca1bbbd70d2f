// References to image files, for components to hold. assets.h loads them. Any thread may call this.
#ifndef TROUPE_TEXTURE_H
#define TROUPE_TEXTURE_H

#include <troupe/declare.h>

TR_BEGIN_C_

/// An image file, by its path from the game's folder. Zero is none.
TR_ASSET(tr_texture);

/// The texture at a path such as "art/shot.png". It reads no file. A path that ends in "?transparent=ff00ff"
/// asks for the image with that colour left out.
TR_API tr_texture tr_texture_at(const char *path);

TR_END_C_

#endif
