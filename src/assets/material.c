// Materials as assets: built in, from a file of their own or a model's, or made by code.
#include "assets/cache.h"
#include "assets/model_data.h"

#include "base/hash.h"
#include "base/text.h"
#include "reflect/json_writer.h"

#include <troupe/scene.h>

#include <pthread.h>

enum { FILE_VERSION = 1 };

tr_material tr_material_at(const char *path) {
    return (tr_material){tr_asset_name(path)};
}

// ---- Numbers ----

float tr_srgb_to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : value == 1 ? 1 : tr_pow((value + 0.055f) / 1.055f, 2.4f);
}

float tr_linear_to_srgb(float value) {
    return value <= 0.0031308f ? value * 12.92f : value == 1 ? 1 : 1.055f * tr_pow(value, 1 / 2.4f) - 0.055f;
}

tr_vec4 tr_color_to_linear(tr_color color) {
    return tr_v4(tr_srgb_to_linear(color.r), tr_srgb_to_linear(color.g), tr_srgb_to_linear(color.b), color.a);
}

tr_color tr_color_from_linear(tr_vec4 linear) {
    return tr_rgba(tr_linear_to_srgb(linear.x), tr_linear_to_srgb(linear.y), tr_linear_to_srgb(linear.z), linear.w);
}

void tr_material_map_rows(const tr_material_map *map, tr_vec3 rows[2]) {
    const tr_vec2 turn = map->rotation == 0 ? tr_v2(1, 0) : tr_vec2_from_angle(map->rotation);
    rows[0] = tr_v3(turn.x * map->scale.x, turn.y * map->scale.y, map->offset.x);
    rows[1] = tr_v3(-turn.y * map->scale.x, turn.x * map->scale.y, map->offset.y);
}

tr_material_data tr_material_data_of(const tr_material_options *options) {
    const tr_vec4 glow = tr_vec4_scale(tr_color_to_linear(options->emissive), options->emissive_strength);
    return (tr_material_data){*options, tr_color_to_linear(options->color), tr_v3(glow.x, glow.y, glow.z)};
}

// ---- Built in ----

static const struct {
    const char *name;
    float metallic, roughness, opacity;
    bool unlit;
} recipes[] = {{"matte", 0, 0.8f, 1, false},
               {"plastic", 0, 0.35f, 1, false},
               {"metal", 1, 0.3f, 1, false},
               {"glass", 0, 0.08f, 0.3f, false},
               {"unlit", 0, 1, 1, true}};

static tr_material_data built_ins[TR_COUNT(recipes)];

static void make_built_ins(void) {
    for (size_t i = 0; i < TR_COUNT(recipes); i++) {
        const tr_material_options options =
            tr_value(tr_material_options, .color.a = recipes[i].opacity, .metallic = recipes[i].metallic,
                     .roughness = recipes[i].roughness, .unlit = recipes[i].unlit,
                     .alpha = recipes[i].opacity < 1 ? TR_ALPHA_BLEND : TR_ALPHA_OPAQUE);
        built_ins[i] = tr_material_data_of(&options);
    }
}

static const tr_material_data *built_in(tr_name name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_built_ins);
    for (size_t i = 0; i < TR_COUNT(recipes); i++)
        if (tr_name_same(name, tr_name_hash(recipes[i].name))) return &built_ins[i];
    return NULL;
}

static void *refuse_name(const char *path, tr_error *error) {
    tr_spelling spelling = {.word = path};
    for (size_t i = 0; i < TR_COUNT(recipes); i++) tr_spelling_consider(&spelling, recipes[i].name);
    const char *hint = tr_spelling_hint(&spelling);
    tr_error_set(error, path, 0, 0, "no material of this name is built in or has been made%s",
                 *hint ? hint : "; built in are matte, plastic, metal, glass and unlit");
    return NULL;
}

// ---- Files ----

// Leaves out the version, and spells out each map that is given as a path alone.
static tr_json_document *in_full(tr_json root, tr_error *error) {
    tr_json_writer writer = tr_json_derive_from(root);
    tr_json_begin_object(&writer, TR_JSON_INLINE);
    for (size_t i = 0; i < tr_json_count(root); i++) {
        const char *key = tr_json_text(tr_json_key(root, i));
        if (tr_text_same(key, "troupe")) continue;
        if (!tr_text_ends_with(key, "_map") || !tr_json_text(tr_json_at(root, i))) {
            tr_json_write_member_copy(&writer, root, i);
            continue;
        }
        tr_json_take_place_of(&writer, tr_json_key(root, i));
        tr_json_write_key(&writer, key);
        tr_json_begin_object(&writer, TR_JSON_INLINE);
        tr_json_write_key(&writer, "texture");
        tr_json_write_copy(&writer, tr_json_at(root, i));
        tr_json_end(&writer);
    }
    tr_json_end(&writer);
    return tr_json_derived(&writer, error);
}

static bool check_version(tr_json root, tr_error *error) {
    int version = FILE_VERSION;
    return tr_json_expect(root, TR_JSON_OBJECT, error) &&
           tr_json_int(tr_json_optional(root, "troupe"), 1, INT32_MAX, &version, error) &&
           (version <= FILE_VERSION ||
            tr_json_fail(tr_json_get(root, "troupe"), error,
                         "this material is of version %d; this troupe reads up to %d", version, FILE_VERSION));
}

static bool read_file(const char *file, tr_material_options *options, tr_error *error) {
    tr_json_document *typed = tr_json_load(file, NULL, error), *full = NULL;
    if (typed && check_version(tr_json_root(typed), error)) full = in_full(tr_json_root(typed), error);
    const bool ok = full && tr_value_from_json(TR_TYPE(tr_material_options), tr_json_root(full), options, error);
    tr_json_free(full);
    tr_json_free(typed);
    return ok;
}

// ---- The kind ----

typedef struct material_asset {
    tr_model_part part;
    tr_material_data own; // if it is no part
} material_asset;

static material_asset *asset_of(const tr_material_options *options) {
    material_asset *asset = tr_alloc_zero(sizeof *asset);
    asset->own = tr_material_data_of(options);
    return asset;
}

static void *load_part(tr_assets *assets, const tr_model_part *part, tr_error *error) {
    if (!tr_model_part_material(assets, part, error)) return NULL;
    material_asset *asset = tr_alloc(sizeof *asset);
    *asset = (material_asset){.part = *part};
    return asset;
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    if (built_in(tr_intern(path))) return tr_alloc_zero(sizeof(material_asset)); // for tr_assets_check
    if (tr_is_bare_name(path)) return refuse_name(path, error);
    const tr_model_part part = tr_model_part_at(assets, path);
    if (part.model.path.hash) return load_part(assets, &part, error);
    tr_material_options options = tr_value(tr_material_options);
    char *file = tr_assets_locate(assets, path);
    const bool ok = read_file(file, &options, error);
    tr_free(file);
    return ok ? asset_of(&options) : NULL;
}

void tr_material_list_textures(const tr_material_data *material, tr_asset_visitor *visit, void *context) {
    const tr_material_options *o = &material->options;
    const tr_material_map *maps[] = {&o->color_map, &o->metallic_roughness_map, &o->normal_map, &o->occlusion_map,
                                     &o->emissive_map};
    for (size_t i = 0; i < TR_COUNT(maps); i++) visit(context, TR_TYPE(tr_texture), maps[i]->texture.path);
}

static void refers_to(const void *data, tr_asset_visitor *visit, void *context) {
    const material_asset *asset = data;
    visit(context, TR_TYPE(tr_model), asset->part.model.path);
    tr_material_list_textures(&asset->own, visit, context);
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)head, (void)size;
    return tr_has_extension(path, ".material");
}

TR_ASSET_KIND(material_kind, tr_material, .load = load, .release = tr_free, .fallback = "it is not drawn",
              .claims = claims, .refers_to = refers_to, .is_virtual = tr_is_bare_name);

const tr_material_data *tr_assets_material(tr_assets *assets, tr_material material, tr_error *error) {
    const tr_material_data *found = built_in(material.path);
    if (found || !tr_assets_can_find(assets, material.path, "material", error)) return found;
    const material_asset *asset = tr_assets_get(assets, &material_kind, material.path, NULL, error);
    if (!asset) return NULL;
    return asset->part.model.path.hash ? tr_model_part_material(assets, &asset->part, error) : &asset->own;
}

tr_material tr_assets_add_material(tr_assets *assets, const char *name, tr_material_options options) {
    const tr_material material = tr_material_at(name);
    TR_ASSERT(assets && material.path.hash, "tr_assets_add_material: it needs a cache and a name");
    TR_ASSERT(!built_in(material.path), "tr_assets_add_material: \"%s\" is built in; choose another name", name);
    tr_assets_put(assets, &material_kind, material.path, asset_of(&options));
    return material;
}
