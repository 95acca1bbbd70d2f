// Bringing assimp's scene from the process that made it. One walk serves both ends: where it meets a pointer, the
// sender writes what that leads to, and the receiver reads it into new memory and points there. What troupe never looks
// at, such as metadata, is left behind.
#include "assets/model_import.h"

bool tr_transit_bytes(tr_transit *t, void *bytes, size_t size) {
    return (t->arena ? fread(bytes, 1, size, t->stream) : fwrite(bytes, 1, size, t->stream)) == size;
}

bool tr_transit_block(tr_transit *t, void *pointer, size_t size) {
    void *block;
    memcpy((void *)&block, pointer, sizeof block);
    if (!block) return true;
    if (t->arena) {
        if (size > t->room) return false;
        t->room -= size;
        t->is_starved = !(block = tr_arena_try_alloc(t->arena, size));
        memcpy(pointer, (const void *)&block, sizeof block);
    }
    return block && tr_transit_bytes(t, block, size);
}

// NOLINTNEXTLINE(bugprone-sizeof-expression)
#define MOVE(items, count) tr_transit_block(t, (void *)&(items), tr_size_of(count, sizeof *(items)))

// A list of pointers and the struct that each leads to, for which `rest` must then hold of `item`.
#define MOVE_EACH(list, count, rest) \
    __extension__({ \
        bool moved = MOVE(list, count); \
        for (size_t n = 0; moved && n < (count); n++) { \
            moved = (list) && (list)[n] && MOVE((list)[n], 1); \
            __attribute__((unused)) __auto_type item = moved ? (list)[n] : NULL; \
            moved = moved && (rest); \
        } \
        moved; \
    })

static bool move_target(tr_transit *t, struct aiAnimMesh *target) {
    const size_t count = target->mNumVertices;
    return MOVE(target->mVertices, count) && MOVE(target->mNormals, count) && MOVE(target->mTangents, count);
}

static bool move_mesh(tr_transit *t, struct aiMesh *mesh) {
    const size_t count = mesh->mNumVertices;
    bool ok = MOVE(mesh->mVertices, count) && MOVE(mesh->mNormals, count) && MOVE(mesh->mTangents, count) &&
              MOVE(mesh->mBitangents, count) && MOVE(mesh->mColors[0], count) && MOVE(mesh->mTextureCoords[0], count) &&
              MOVE(mesh->mTextureCoords[1], count) && MOVE(mesh->mFaces, mesh->mNumFaces);
    for (size_t i = 0; ok && i < mesh->mNumFaces; i++) ok = MOVE(mesh->mFaces[i].mIndices, mesh->mFaces[i].mNumIndices);
    return ok && MOVE_EACH(mesh->mBones, mesh->mNumBones, MOVE(item->mWeights, item->mNumWeights)) &&
           MOVE_EACH(mesh->mAnimMeshes, mesh->mNumAnimMeshes, move_target(t, item));
}

static bool move_material(tr_transit *t, struct aiMaterial *material) {
    return MOVE_EACH(material->mProperties, material->mNumProperties, MOVE(item->mData, item->mDataLength));
}

static bool move_clip(tr_transit *t, struct aiAnimation *clip) {
    return MOVE_EACH(clip->mChannels, clip->mNumChannels,
                     MOVE(item->mPositionKeys, item->mNumPositionKeys) &&
                         MOVE(item->mRotationKeys, item->mNumRotationKeys) &&
                         MOVE(item->mScalingKeys, item->mNumScalingKeys));
}

// Only a file is taken, and not bare pixels.
static bool move_image(tr_transit *t, struct aiTexture *image) {
    return tr_transit_block(t, (void *)&image->pcData, image->mHeight == 0 ? image->mWidth : 0);
}

// The sender's stack is a copy of the receiver's, so a tree that is too deep for it never arrives.
static bool move_node(tr_transit *t, struct aiNode *node, struct aiNode *parent) {
    node->mParent = parent;
    return MOVE(node->mMeshes, node->mNumMeshes) &&
           MOVE_EACH(node->mChildren, node->mNumChildren, move_node(t, item, node));
}

bool tr_transit_scene(tr_transit *t, struct aiScene **pointer) {
    if (!MOVE(*pointer, 1)) return false;
    struct aiScene *scene = *pointer;
    return !scene ||
           (MOVE(scene->mRootNode, 1) && (!scene->mRootNode || move_node(t, scene->mRootNode, NULL)) &&
            MOVE_EACH(scene->mMeshes, scene->mNumMeshes, move_mesh(t, item)) &&
            MOVE_EACH(scene->mMaterials, scene->mNumMaterials, move_material(t, item)) &&
            MOVE_EACH(scene->mAnimations, scene->mNumAnimations, move_clip(t, item)) &&
            MOVE_EACH(scene->mTextures, scene->mNumTextures, move_image(t, item)) &&
            MOVE_EACH(scene->mCameras, scene->mNumCameras, true) && MOVE_EACH(scene->mLights, scene->mNumLights, true));
}
