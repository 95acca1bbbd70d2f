// What the steps of an import share.
//
// assimp makes the meshes and the materials of every format, and all the rest of any but glTF. It trusts a glTF file
// too far, binds its nodes by names that need not differ, and drops how morph weights are keyed. So a glTF file is
// checked here first, assimp is handed its meshes and materials in one plain form, and its nodes and clips are read
// directly. Nothing checks the other formats first, so assimp reads those in a copy of the process.
#ifndef TROUPE_ASSETS_MODEL_IMPORT_H
#define TROUPE_ASSETS_MODEL_IMPORT_H

#include "assets/model_data.h"

#include "base/map.h"
#include "base/text.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <stdio.h>

typedef struct tr_importer {
    const char *file, *path;
    tr_error *error;
    tr_model_data *model;
    tr_arena scratch;
    size_t spent; // bytes, of TR_MODEL_MAX_SIZE

    // The arrays of the model's `info`, to fill.
    tr_model_node_info *nodes;
    tr_name *mesh_names, *material_names;
    tr_model_clip_info *clips;

    const struct aiScene *scene;
    bool scene_is_copy;            // in `scratch`, and not assimp's to free
    const tr_texture *gltf_images; // NULL for other formats
    size_t gltf_image_count;
} tr_importer;

// ---- model_import.c ----

/// Fills the error and gives false.
bool tr_import_fail(tr_importer *im, const char *format, ...) TR_PRINTF_(2, 3);

/// Counts bytes toward the limit on a model's size.
bool tr_import_spend(tr_importer *im, size_t count, size_t size);

/// Zeros that last as long as the model, or as the import; or NULL and an error.
void *tr_import_keep(tr_importer *im, size_t count, size_t size);
void *tr_import_borrow(tr_importer *im, size_t count, size_t size);

/// Each makes room for up to so many. The caller counts in `info` those that it fills.
bool tr_import_reserve_nodes(tr_importer *im, size_t count);
bool tr_import_reserve_meshes(tr_importer *im, size_t count);
bool tr_import_reserve_clips(tr_importer *im, size_t count);

/// A name from a file, in which what is not UTF-8 becomes "?". `text` may be NULL.
tr_name tr_import_name(const char *text);

/// "PATH#NUMBER".
tr_name tr_import_part_name(const tr_importer *im, size_t number);

/// The texture at `relative`, from the model's folder.
tr_texture tr_import_texture_beside(const tr_importer *im, const char *relative);

/// Adds a node with nothing on it, after its parent and all of its elder siblings' descendants.
tr_model_node *tr_import_add_node(tr_importer *im, const char *name, uint32_t number, uint32_t parent);

// ---- model_files.c ----

typedef struct tr_model_files {
    char *path, *bytes; // of the model's own
    size_t size;
    bool has_materials;
    tr_error lack;  // why the first library of those could not be read
    tr_text others; // the paths of the other files that were asked for, each with its zero
} tr_model_files;

/// Reads the model's file, and makes `io` the way for assimp to that and any others. Close it after a failure too.
struct aiFileIO;
bool tr_model_files_open(tr_model_files *files, struct aiFileIO *io, const char *path, tr_error *error);
void tr_model_files_close(tr_model_files *files);

// ---- model_transit.c ----

/// One end of a stream between two copies of this process.
typedef struct tr_transit {
    FILE *stream;
    tr_arena *arena; // the receiver's. NULL for the sender
    size_t room;     // that the receiver may still take of it
    bool is_starved; // it had no more to give
} tr_transit;

/// Each sends or receives: bytes that both ends have room for; what the pointer at `pointer` leads to, if the sender's
/// is not NULL; and a scene likewise. The pointer itself must have come before. They give whether all came through.
bool tr_transit_bytes(tr_transit *t, void *bytes, size_t size);
bool tr_transit_block(tr_transit *t, void *pointer, size_t size);
bool tr_transit_scene(tr_transit *t, struct aiScene **pointer);

// ---- model_assimp.c ----

/// Sets `scene` from the model's file, or from `size` bytes of GLB if those are given. assimp is opened at first use.
bool tr_assimp_read(tr_importer *im, const void *glb, size_t size);
void tr_assimp_release(tr_importer *im);

/// A material's property. Each leaves the value alone, and gives false, if there is none. `slot` is an aiTextureType.
bool tr_assimp_floats(const struct aiMaterial *m, const char *key, unsigned slot, float *values, unsigned count);
bool tr_assimp_int(const struct aiMaterial *m, const char *key, unsigned slot, int *value);
bool tr_assimp_text(const struct aiMaterial *m, const char *key, unsigned slot, struct aiString *text);

static inline tr_affine tr_affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (tr_affine){{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static inline tr_vec3 tr_vec3_from_assimp(struct aiVector3D v) {
    return tr_v3(v.x, v.y, v.z);
}

// ---- The steps ----

/// Converts the scene's materials. Meshes need them.
bool tr_import_materials(tr_importer *im);

/// Adds one mesh that is made of all those of a node. `joints` gets the names of its joints, unless it is NULL.
bool tr_import_mesh(tr_importer *im, const struct aiNode *node, const char *name, const tr_name **joints);

/// Adds a node under `parent`, which was made of `from`, for its camera and for its light, if it has those.
bool tr_import_fittings(tr_importer *im, const struct aiNode *from, uint32_t parent);

/// All of a model.
bool tr_import_gltf(tr_importer *im);
bool tr_import_other(tr_importer *im);

#endif
