// Checks a glTF file's meshes, and hands them to assimp as a GLB in the one form that it reads rightly: attributes as
// floats, nothing sparse, a node for each mesh after a first that stands for every joint, and images named by number.
#include "assets/gltf.h"

#include "base/text.h"
#include "reflect/json_writer.h"

enum { TRIANGLES = 4, LAST_MODE = 6, DEEPEST_NESTING = 64 };
enum { DEEPEST_MAP = 3 }; // in a material: "extensions", one of them, and its texture

typedef struct packer {
    tr_gltf *g;
    tr_json_writer json;
    tr_text views, accessors, binary; // the first two are the items of JSON arrays
    uint32_t count;                   // of each
    tr_map packed;                    // from an accessor's number and its use to its number here
} packer;

/// How an attribute is packed: as floats, unless it has a `limit`.
typedef struct use {
    uint32_t narrowest, width;
    uint32_t count; // that it must have, unless this is zero
    size_t limit;
    const char *of_what;
    bool forgiving; // exporters leave NaN in the normals, tangents and coordinates of triangles that have no area
} use;

// ---- Accessors ----

// Gives room for a new accessor's bytes, zeroed, until the next; or NULL and an error.
static void *add_accessor(packer *p, uint32_t count, uint32_t width, int component) {
    const size_t size = (size_t)count * width * (component == TR_GLTF_U16 ? 2 : 4), at = p->binary.count;
    if (!tr_import_spend(p->g->im, size, 1)) return NULL;
    char *room = tr_text_room(&p->binary, size);
    if (!room) {
        tr_import_fail(p->g->im, "there is not enough memory for the model");
        return NULL;
    }
    tr_text_end_at(&p->binary, room + size);
    const char *comma = p->count ? "," : "";
    const char *type = width == 1 ? "SCALAR" : width == 2 ? "VEC2" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    tr_text_printf(&p->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", comma, at, size);
    tr_text_printf(&p->accessors, "%s{\"bufferView\":%u,\"componentType\":%d,\"count\":%u,\"type\":\"%s\"}", comma,
                   p->count++, component, count, type);
    return memset(room, 0, size);
}

static bool pack_floats(packer *p, const tr_gltf_accessor *a, uint32_t width) {
    float *floats = add_accessor(p, a->count, width, TR_GLTF_FLOAT);
    for (size_t i = 0; floats && a->width < width && i < a->count; i++) floats[i * width + 3] = 1; // opacity
    return floats && tr_gltf_read_floats(p->g, a, floats, width);
}

static bool pack_indices(packer *p, const tr_gltf_accessor *a, const use *u) {
    if (a->width == 1) {
        uint32_t *indices = add_accessor(p, a->count, 1, TR_GLTF_U32);
        return indices && tr_gltf_read_indices(p->g, a, indices, u->limit, u->of_what);
    }
    uint32_t *wide = tr_import_borrow(p->g->im, a->count, 4 * sizeof *wide);
    uint16_t *joints = wide ? add_accessor(p, a->count, 4, TR_GLTF_U16) : NULL;
    if (!joints || !tr_gltf_read_indices(p->g, a, wide, u->limit, u->of_what)) return false;
    for (size_t i = 0; i < 4 * (size_t)a->count; i++) joints[i] = (uint16_t)wide[i];
    return true;
}

// Writes the member `key` anew, if `holder` has it.
static bool pack(packer *p, tr_json holder, const char *key, use u) {
    const tr_json reference = tr_json_get(holder, key);
    tr_gltf_accessor a;
    uint32_t number;
    if (!tr_json_exists(reference)) return true;
    if (!tr_gltf_accessor_at(p->g, reference, u.narrowest, u.width, &a) ||
        !tr_gltf_index(p->g, reference, tr_gltf_list(p->g, "accessors"), &number))
        return false;
    if (u.count && a.count != u.count)
        return tr_json_fail(reference, p->g->error, "\"%s\" has %u elements, but \"POSITION\" has %u", key, a.count,
                            u.count);
    a.forgiving = u.forgiving;
    uint64_t place = p->count, known = (uint64_t)number << 32 | (uint64_t)u.limit << 6 | u.width << 1 | u.forgiving;
    if (!tr_map_get(&p->packed, known, &place) && !(u.limit ? pack_indices(p, &a, &u) : pack_floats(p, &a, u.width)))
        return false;
    tr_map_set(&p->packed, known, place);
    tr_json_put_uint(&p->json, key, place);
    return true;
}

// ---- Primitives ----

static void begin_list(packer *p, const char *key) {
    tr_json_write_key(&p->json, key);
    tr_json_begin_array(&p->json, TR_JSON_INLINE);
}

static bool has(tr_json holder, const char *key) {
    return tr_json_exists(tr_json_get(holder, key));
}

// The sets are numbered from 0 with no gaps, or else are left out.
static bool pack_skin(packer *p, tr_json from, uint32_t vertices, size_t joints) {
    static const char *const keys[][2] = {{"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}};
    for (size_t i = 0; joints && i < TR_COUNT(keys) && has(from, keys[i][0]) && has(from, keys[i][1]); i++)
        if (!pack(p, from, keys[i][0], (use){4, 4, vertices, joints, .of_what = "joints in the skin"}) ||
            !pack(p, from, keys[i][1], (use){4, 4, .count = vertices}))
            return false;
    return true;
}

static bool pack_attributes(packer *p, tr_json from, uint32_t n, size_t joints) {
    tr_json_write_key(&p->json, "attributes");
    tr_json_begin_object(&p->json, TR_JSON_INLINE);
    const bool ok = pack(p, from, "POSITION", (use){3, 3, .count = n}) &&
                    pack(p, from, "NORMAL", (use){3, 3, n, .forgiving = true}) &&
                    pack(p, from, "TANGENT", (use){4, 4, n, .forgiving = true}) &&
                    pack(p, from, "COLOR_0", (use){3, 4, .count = n}) &&
                    pack(p, from, "TEXCOORD_0", (use){2, 2, n, .forgiving = true}) &&
                    (!has(from, "TEXCOORD_0") || pack(p, from, "TEXCOORD_1", (use){2, 2, n, .forgiving = true})) &&
                    pack_skin(p, from, n, joints);
    tr_json_end(&p->json);
    return ok;
}

static bool pack_targets(packer *p, tr_json targets, uint32_t vertices) {
    static const char *const keys[] = {"POSITION", "NORMAL", "TANGENT"};
    if (tr_json_count(targets) > TR_MESH_MAX_TARGETS)
        return tr_json_fail(targets, p->g->error, "there are more morph targets than the limit of %d",
                            TR_MESH_MAX_TARGETS);
    begin_list(p, "targets");
    for (size_t t = 0; t < tr_json_count(targets); t++) {
        tr_json_begin_object(&p->json, TR_JSON_INLINE);
        for (size_t i = 0; i < TR_COUNT(keys); i++)
            if (!pack(p, tr_json_at(targets, t), keys[i], (use){3, 3, vertices, .forgiving = i > 0})) return false;
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
    return true;
}

// What assimp will make of the primitive counts toward the limit too, since many can share one accessor.
static bool check_counts(const packer *p, tr_json from, int mode, uint32_t vertices) {
    static const uint32_t fewest[] = {1, 2, 2, 2, 3, 3, 3}, steps[] = {1, 2, 1, 1, 3, 1, 1};
    tr_gltf_accessor indices = {.count = vertices};
    if (has(from, "indices") && !tr_gltf_accessor_at(p->g, tr_json_get(from, "indices"), 1, 1, &indices)) return false;
    if (vertices > TR_MESH_MAX_VERTICES)
        return tr_json_fail(from, p->g->error, "this has %u vertices; the limit is %d", vertices, TR_MESH_MAX_VERTICES);
    if (indices.count < fewest[mode] || indices.count % steps[mode])
        return tr_json_fail(from, p->g->error, "%u corners do not make whole %s", indices.count,
                            mode < TRIANGLES ? "lines" : "triangles");
    const size_t used = indices.count < vertices ? indices.count : vertices;
    return tr_import_spend(p->g->im, indices.count, 2 * sizeof(uint32_t)) &&
           tr_import_spend(p->g->im, used, tr_json_count(tr_json_get(from, "targets")) * sizeof(tr_vec3));
}

static bool pack_primitive(packer *p, tr_json from, size_t joints) {
    tr_gltf *g = p->g;
    const tr_json attributes = tr_json_get(from, "attributes");
    tr_gltf_accessor positions;
    uint32_t material;
    int mode = TRIANGLES;
    if (!tr_gltf_accessor_at(g, tr_json_get(attributes, "POSITION"), 3, 3, &positions) ||
        !tr_json_int(tr_json_optional(from, "mode"), 0, LAST_MODE, &mode, g->error) ||
        !tr_gltf_index(g, tr_json_optional(from, "material"), tr_gltf_list(g, "materials"), &material) ||
        !check_counts(p, from, mode, positions.count))
        return false;
    tr_json_begin_object(&p->json, TR_JSON_INLINE);
    tr_json_put_uint(&p->json, "mode", (uint64_t)mode);
    if (material != TR_MODEL_NONE) tr_json_put_uint(&p->json, "material", material);
    const bool ok = pack(p, from, "indices", (use){1, 1, 0, positions.count, .of_what = "vertices"}) &&
                    pack_attributes(p, attributes, positions.count, joints) &&
                    pack_targets(p, tr_json_get(from, "targets"), positions.count);
    if (ok) tr_json_end(&p->json);
    return ok;
}

// ---- Meshes, skins and nodes ----

static tr_json joints_of(const tr_gltf *g, uint32_t skin) {
    return tr_json_get(tr_json_at(tr_gltf_list(g, "skins"), skin), "joints");
}

// One with no positions is valid, and is not drawn.
static bool pack_primitives(packer *p, tr_json mesh, size_t joints) {
    const tr_json all = tr_json_get(mesh, "primitives");
    size_t drawn = 0;
    begin_list(p, "primitives");
    for (size_t i = 0; i < tr_json_count(all); i++) {
        if (!has(tr_json_get(tr_json_at(all, i), "attributes"), "POSITION")) continue;
        if (!pack_primitive(p, tr_json_at(all, i), joints)) return false;
        drawn++;
    }
    tr_json_end(&p->json);
    return drawn || tr_json_fail(mesh, p->g->error, "this mesh has no \"primitives\" with a \"POSITION\"");
}

static bool pack_meshes(packer *p) {
    const tr_gltf *g = p->g;
    begin_list(p, "meshes");
    for (size_t m = 0; m < g->pairings.count; m++) {
        const tr_gltf_pairing pairing = g->pairings.at[m];
        const tr_json mesh = tr_json_at(tr_gltf_list(g, "meshes"), pairing.mesh);
        tr_json_begin_object(&p->json, TR_JSON_INLINE);
        if (!pack_primitives(p, mesh, tr_json_count(joints_of(g, pairing.skin)))) return false;
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
    return true;
}

static bool pack_bind_pose(packer *p, tr_json skin, uint32_t joints) {
    const tr_json reference = tr_json_get(skin, "inverseBindMatrices");
    tr_gltf_accessor given;
    tr_json_put_uint(&p->json, "inverseBindMatrices", p->count);
    if (!tr_json_exists(reference)) {
        float *floats = add_accessor(p, joints, 16, TR_GLTF_FLOAT);
        for (size_t i = 0; floats && i < 16 * (size_t)joints; i++) floats[i] = i % 16 % 5 == 0;
        return floats != NULL;
    }
    if (!tr_gltf_accessor_at(p->g, reference, 16, 16, &given)) return false;
    if (given.count < joints)
        return tr_json_fail(reference, p->g->error, "the skin has %u joints, but only %u matrices", joints,
                            given.count);
    return pack_floats(p, &given, 16);
}

static bool pack_skins(packer *p) {
    const tr_json skins = tr_gltf_list(p->g, "skins");
    begin_list(p, "skins");
    for (uint32_t s = 0; s < tr_json_count(skins); s++) {
        const size_t joints = tr_json_count(joints_of(p->g, s));
        if (joints == 0 || joints > TR_MESH_MAX_JOINTS)
            return tr_json_fail(tr_json_at(skins, s), p->g->error, "a skin must have from 1 to %d \"joints\"",
                                TR_MESH_MAX_JOINTS);
        tr_json_begin_object(&p->json, TR_JSON_INLINE);
        if (!pack_bind_pose(p, tr_json_at(skins, s), (uint32_t)joints)) return false;
        begin_list(p, "joints");
        for (size_t j = 0; j < joints; j++) tr_json_write_uint(&p->json, 0);
        tr_json_end(&p->json);
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
    return true;
}

static void pack_nodes(packer *p) {
    const size_t count = p->g->pairings.count;
    begin_list(p, "nodes");
    for (size_t i = 0; i <= count; i++) {
        const uint32_t skin = i ? p->g->pairings.at[i - 1].skin : TR_MODEL_NONE;
        tr_json_begin_object(&p->json, TR_JSON_INLINE);
        if (i) tr_json_put_uint(&p->json, "mesh", i - 1);
        if (skin != TR_MODEL_NONE) tr_json_put_uint(&p->json, "skin", skin);
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
    begin_list(p, "scenes");
    tr_json_begin_object(&p->json, TR_JSON_INLINE);
    begin_list(p, "nodes");
    for (size_t i = 0; i <= count; i++) tr_json_write_uint(&p->json, i);
    for (int i = 0; i < 3; i++) tr_json_end(&p->json);
}

// ---- Materials ----

static void copy_member(packer *p, tr_json holder, const char *key) {
    if (!has(holder, key)) return;
    tr_json_write_key(&p->json, key);
    tr_json_write_copy(&p->json, tr_json_get(holder, key));
}

// Copies a material, or an object in it. assimp misses a texture transform's own set of coordinates, so that takes the
// place of the one beside it. Nor does it count a transform's numbers.
static bool pack_material(packer *p, tr_json from, int depth) {
    const tr_json transform = tr_json_get(tr_json_get(from, "extensions"), "KHR_texture_transform");
    float pair[2];
    if ((has(transform, "offset") && !tr_json_floats(tr_json_get(transform, "offset"), pair, 2, p->g->error)) ||
        (has(transform, "scale") && !tr_json_floats(tr_json_get(transform, "scale"), pair, 2, p->g->error)))
        return false;
    tr_json_begin_object(&p->json, TR_JSON_INLINE);
    copy_member(p, has(transform, "texCoord") ? transform : from, "texCoord");
    for (size_t i = 0; i < tr_json_count(from); i++) {
        const char *key = tr_json_text(tr_json_key(from, i));
        const tr_json value = tr_json_at(from, i);
        if (!key || tr_text_same(key, "texCoord")) continue;
        tr_json_write_key(&p->json, key);
        if (depth == DEEPEST_MAP || tr_json_kind_of(value) != TR_JSON_OBJECT || tr_text_same(key, "extras"))
            tr_json_write_copy(&p->json, value);
        else if (!pack_material(p, value, depth + 1))
            return false;
    }
    tr_json_end(&p->json);
    return true;
}

// Without their extensions, or assimp would take a WebP or KTX2 image over the PNG or JPEG that is its fallback.
static void pack_textures(packer *p) {
    const tr_json textures = tr_gltf_list(p->g, "textures");
    begin_list(p, "textures");
    for (size_t i = 0; i < tr_json_count(textures); i++) {
        tr_json_begin_object(&p->json, TR_JSON_INLINE);
        copy_member(p, tr_json_at(textures, i), "source");
        copy_member(p, tr_json_at(textures, i), "sampler");
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
}

static bool pack_materials(packer *p) {
    const tr_json materials = tr_gltf_list(p->g, "materials");
    begin_list(p, "materials");
    for (size_t i = 0; i < tr_json_count(materials); i++)
        if (!pack_material(p, tr_json_at(materials, i), 0)) return false;
    tr_json_end(&p->json);
    pack_textures(p);
    copy_member(p, p->g->root, "samplers");
    copy_member(p, p->g->root, "extensionsUsed");
    begin_list(p, "images");
    for (size_t i = 0; i < p->g->im->gltf_image_count; i++) {
        char number[TR_NUMBER_SIZE];
        tr_text_print_into(number, sizeof number, "%zu", i);
        tr_json_begin_with(&p->json, TR_JSON_INLINE, "uri", number);
        tr_json_end(&p->json);
    }
    tr_json_end(&p->json);
    return p->json.deepest <= DEEPEST_NESTING ||
           tr_import_fail(p->g->im, "its materials are nested deeper than the limit of %d", DEEPEST_NESTING);
}

// ---- The whole ----

static void add_word(tr_text *text, size_t word) {
    for (int i = 0; i < 4; i++) tr_text_add_char(text, (char)(word >> 8 * i));
}

// The JSON's outermost object is still open.
static bool hand_over(packer *p) {
    tr_text *json = &p->json.text, glb = {.may_fail = true};
    tr_text_printf(json, ",\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":%zu}],", p->binary.count);
    tr_text_printf(json, "\"bufferViews\":[%s],\"accessors\":[%s]}", tr_text_string(&p->views),
                   tr_text_string(&p->accessors));
    while (json->count % 4) tr_text_add_char(json, ' ');
    tr_text_add(&glb, "glTF");
    add_word(&glb, 2);
    add_word(&glb, 28 + json->count + p->binary.count);
    add_word(&glb, json->count);
    tr_text_add(&glb, "JSON");
    tr_text_add_bytes(&glb, json->at, json->count);
    add_word(&glb, p->binary.count);
    tr_text_add_bytes(&glb, "BIN", 4);
    tr_text_add_bytes(&glb, p->binary.at, p->binary.count);
    tr_text_free(&p->binary);
    const bool ok = glb.failed ? tr_import_fail(p->g->im, "there is not enough memory for the model")
                               : tr_assimp_read(p->g->im, glb.at, glb.count);
    tr_text_free(&glb);
    return ok;
}

static bool have_assimp_read(tr_gltf *g) {
    packer p = {.g = g, .binary.may_fail = true};
    tr_json_begin_object(&p.json, TR_JSON_INLINE);
    pack_nodes(&p);
    const bool ok = pack_skins(&p) && pack_meshes(&p) && pack_materials(&p) && hand_over(&p);
    tr_json_writer_free(&p.json);
    tr_text_free(&p.views);
    tr_text_free(&p.accessors);
    tr_text_free(&p.binary);
    tr_map_free(&p.packed);
    return ok;
}

bool tr_gltf_add_meshes(tr_gltf *g) {
    tr_importer *im = g->im;
    if (g->pairings.count == 0) return true;
    if (!tr_import_reserve_meshes(im, g->pairings.count) || !have_assimp_read(g) || !tr_import_materials(im))
        return false;
    if (im->scene->mRootNode->mNumChildren != g->pairings.count + 1)
        return tr_import_fail(im, "assimp has lost a mesh");
    for (size_t i = 0; i < g->pairings.count; i++) {
        const tr_json name = tr_json_get(tr_json_at(tr_gltf_list(g, "meshes"), g->pairings.at[i].mesh), "name");
        if (!tr_import_mesh(im, im->scene->mRootNode->mChildren[i + 1], tr_json_text(name), NULL)) return false;
    }
    return true;
}
