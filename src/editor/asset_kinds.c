// Tells a game's files apart.
#include "asset_kinds.h"

#include "words.h"

#include <troupe/troupe.h>
#include <troupe/unstable/file.h>

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *extensions;
} KINDS[ASSET_KINDS] = {
    [ASSET_OTHER] = {"file", ""},
    [ASSET_SCENE] = {"scene", ""},
    [ASSET_MODEL] = {"model", "gltf glb obj fbx dae stl ply"},
    [ASSET_MAP] = {"map", "tmx tmj"},
    [ASSET_TEXTURE] = {"picture", "png jpg jpeg"},
    [ASSET_SHEET] = {"sheet", ""},
    [ASSET_MATERIAL] = {"material", "material"},
    [ASSET_SHADER] = {"shader", "frag glsl spv"},
    [ASSET_SOUND] = {"sound", "wav ogg flac mp3 opus aiff"},
    [ASSET_FONT] = {"font", "ttf otf ttc"},
    [ASSET_STATESCRIPT] = {"script", "states"},
    [ASSET_BEHAVIOR] = {"tree", "tree"},
};

// By the first key that only one kind has near its start, so that a large file costs no more than a small one.
static asset_kind kind_of_json(const char *folder, const char *path) {
    static const struct {
        const char *key;
        asset_kind kind;
    } SIGNS[] = {{"\"objects\"", ASSET_SCENE},
                 {"\"singletons\"", ASSET_SCENE},
                 {"\"frames\"", ASSET_SHEET},
                 {"\"layers\"", ASSET_MAP},
                 {"\"tilesets\"", ASSET_MAP}};
    char start[4096], *whole = words_format("%s/%s", folder, path);
    FILE *file = fopen(whole, "rb");
    size_t size = 0;
    for (int c; file && size + 1 < sizeof start && (c = getc(file)) != EOF;)
        if (c != 0) start[size++] = (char)c; // UTF-16 has a zero beside each such letter
    start[size] = '\0';
    if (file) fclose(file);
    free(whole);
    const char *first = start + size;
    asset_kind kind = ASSET_OTHER;
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++) {
        const char *found = strstr(start, SIGNS[i].key);
        if (found && found < first) first = found, kind = SIGNS[i].kind;
    }
    return kind;
}

asset_kind asset_kind_of(const char *folder, const char *path) {
    for (asset_kind kind = ASSET_OTHER; kind < ASSET_KINDS; kind++)
        if (words_has_extension(path, KINDS[kind].extensions)) return kind;
    const bool is_json = words_has_extension(path, "json prefab") && strcmp(tr_path_basename(path), "troupe.json") != 0;
    return is_json ? kind_of_json(folder, path) : ASSET_OTHER;
}

const char *asset_kind_name(asset_kind kind) {
    return KINDS[kind].name;
}

bool asset_fits(asset_kind kind, const tr_type *type) {
    if (type == TR_TYPE(tr_prefab)) return kind == ASSET_SCENE || kind == ASSET_MODEL;
    if (type == TR_TYPE(tr_mesh) || type == TR_TYPE(tr_model)) return kind == ASSET_MODEL;
    if (type == TR_TYPE(tr_tiled_file)) return kind == ASSET_MAP;
    if (type == TR_TYPE(tr_texture)) return kind == ASSET_TEXTURE;
    if (type == TR_TYPE(tr_sheet)) return kind == ASSET_SHEET;
    if (type == TR_TYPE(tr_material)) return kind == ASSET_MATERIAL;
    if (type == TR_TYPE(tr_shader)) return kind == ASSET_SHADER;
    if (type == TR_TYPE(tr_sound)) return kind == ASSET_SOUND;
    if (type == TR_TYPE(tr_statescript_file)) return kind == ASSET_STATESCRIPT;
    if (type == TR_TYPE(tr_behavior_file)) return kind == ASSET_BEHAVIOR;
    return type != TR_TYPE(tr_font) || kind == ASSET_FONT;
}
