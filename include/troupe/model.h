// Models: glTF, OBJ, FBX, Collada, STL and PLY files. A model is also a prefab and a scene. See docs/models.md. Any
// thread may call these.
#ifndef TROUPE_MODEL_H
#define TROUPE_MODEL_H

#include <troupe/mesh.h>

/// A model's file, by its path from the game's folder. Zero is none.
TR_ASSET(tr_model);

TR_BEGIN_C_

/// The most nodes in a model, and the most bytes in its file.
enum { TR_MODEL_MAX_NODES = 65536, TR_MODEL_MAX_SIZE = 1 << 30 };

/// The model at a path such as "art/fox.glb". It reads no file, and any thread may call it.
TR_API tr_model tr_model_at(const char *path);

TR_END_C_

#endif
