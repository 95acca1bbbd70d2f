// Tiled's JSON: objects, and the templates that they start from.
#include "assets/tiled_json.h"

#include "assets/cache.h"
#include "base/file.h"
#include "base/hash.h"

static const tr_tiled_object blank = {.name = "", .class_name = "", .opacity = 1, .visible = true};

// ---- One object ----

static bool read_points(const tr_tiled_reader *r, tr_json list, tr_tiled_shape kind, tr_tiled_object *object) {
    if (!tr_json_exists(list)) return true;
    size_t count = tr_json_count(list);
    tr_vec2 *points = tr_tiled_alloc(r->b, count, sizeof *points);
    if (!tr_tiled_blame(r, list, points != NULL) || !tr_json_expect(list, TR_JSON_ARRAY, r->error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!tr_tiled_read_pair(r, tr_json_at(list, i), "x", "y", &points[i])) return false;
    object->kind = kind;
    object->points = points;
    object->point_count = count;
    return true;
}

static bool read_label(const tr_tiled_reader *r, tr_json json, tr_tiled_object *object) {
    static const char *const across[] = {"left", "center", "right", "justify"}, *const down[] = {"top", "center",
                                                                                                 "bottom"};
    enum { JUSTIFY = 3 };
    if (!tr_json_exists(json)) return true;
    tr_tiled_text *text = tr_tiled_alloc(r->b, 1, sizeof *text);
    if (!tr_tiled_blame(r, json, text != NULL) || !tr_json_expect(json, TR_JSON_OBJECT, r->error)) return false;
    *text = (tr_tiled_text){.text = "", .family = "sans-serif", .color = tr_rgb(0, 0, 0)};
    int x = 0, y = 0;
    if (!tr_json_choice(tr_json_optional(json, "halign"), across, TR_COUNT(across), &x, r->error) ||
        !tr_json_choice(tr_json_optional(json, "valign"), down, TR_COUNT(down), &y, r->error) ||
        !tr_tiled_read_number(r, json, "pixelsize", &text->size))
        return false;
    if (text->size <= 0) text->size = 16;
    text->justify = x == JUSTIFY;
    text->alignment = tr_v2(text->justify ? 0 : (float)x / 2, (float)y / 2);
    object->kind = TR_TILED_SHAPE_TEXT;
    object->text = text;
    return tr_tiled_read_text(r, json, "text", &text->text) &&
           tr_tiled_read_text(r, json, "fontfamily", &text->family) &&
           tr_tiled_read_color(r, json, "color", &text->color) && tr_tiled_read_flag(r, json, "wrap", &text->wrap) &&
           tr_tiled_read_flag(r, json, "bold", &text->bold) && tr_tiled_read_flag(r, json, "italic", &text->italic);
}

static bool read_shape(const tr_tiled_reader *r, tr_json json, tr_tiled_object *object) {
    bool ellipse = false, point = false, capsule = false;
    if (!tr_tiled_read_flag(r, json, "ellipse", &ellipse) || !tr_tiled_read_flag(r, json, "point", &point) ||
        !tr_tiled_read_flag(r, json, "capsule", &capsule))
        return false;
    if (capsule) object->kind = TR_TILED_SHAPE_CAPSULE;
    if (ellipse) object->kind = TR_TILED_SHAPE_ELLIPSE;
    if (point) object->kind = TR_TILED_SHAPE_POINT;
    return read_label(r, tr_json_optional(json, "text"), object) &&
           read_points(r, tr_json_optional(json, "polygon"), TR_TILED_SHAPE_POLYGON, object) &&
           read_points(r, tr_json_optional(json, "polyline"), TR_TILED_SHAPE_POLYLINE, object);
}

// Reads all but the tile, over what `object` already holds.
static bool read_fields(const tr_tiled_reader *r, tr_json json, tr_tiled_object *object) {
    tr_properties own = {0};
    tr_vec2 size = object->size;
    bool ok = tr_tiled_read_pair(r, json, "x", "y", &object->position) &&
              tr_tiled_read_pair(r, json, "width", "height", &size) &&
              tr_json_int(tr_json_optional(json, "id"), 0, INT32_MAX, &object->id, r->error) &&
              tr_tiled_read_text(r, json, "name", &object->name) &&
              tr_tiled_read_text(r, json, "class", &object->class_name) && // as Tiled 1.9 alone calls it
              tr_tiled_read_text(r, json, "type", &object->class_name) &&
              tr_tiled_read_number(r, json, "rotation", &object->rotation) &&
              tr_tiled_read_opacity(r, json, &object->opacity) &&
              tr_tiled_read_flag(r, json, "visible", &object->visible) && read_shape(r, json, object) &&
              tr_tiled_read_properties(r, json, &own) &&
              tr_tiled_blame(r, json, tr_tiled_inherit(r->b, &own, object->properties));
    object->properties = own;
    if (size.x != 0 || size.y != 0) object->size = size; // some tools write zeros where a template's size stands
    return ok;
}

// A template numbers the tiles of its one `set` from `first_id`. A map has no such set.
static bool read_tile(const tr_tiled_reader *r, tr_json json, const tr_tiled_tileset *set, uint32_t first_id,
                      tr_tiled_object *object) {
    tr_json value = tr_json_optional(json, "gid");
    int64_t cell = 0; // a tool with signed ints makes a flipped tile negative
    if (!tr_json_int64(value, INT32_MIN, UINT32_MAX, &cell, r->error)) return false;
    uint32_t id = (uint32_t)cell & TR_TILE_ID_MASK;
    if (id == 0) return true;
    object->kind = TR_TILED_SHAPE_TILE;
    object->flips = (uint32_t)cell & (TR_TILE_FLIP_X | TR_TILE_FLIP_Y | TR_TILE_FLIP_DIAGONAL);
    object->tile = set ? tr_tiled_tile_in(set, id - first_id + set->first_id) : tr_tiled_tile_of(&r->b->store->map, id);
    return object->tile || r->b->lacks_tiles ||
           tr_json_fail(value, r->error, "tile %u is in none of the tile sets", id);
}

// ---- Templates ----

static const tr_tiled_tileset *find_or_read_tileset(const tr_tiled_reader *r, tr_json json) {
    const char *path;
    uint64_t known;
    if (!tr_tiled_read_path(r, tr_json_get(json, "source"), &path)) return NULL;
    if (tr_map_get(&r->b->tileset_files, tr_name_hash(path).hash, &known)) return (void *)(uintptr_t)known;
    return tr_tiled_read_tileset(r, json, tr_tiled_next_id(r->b));
}

bool tr_tiled_read_template(const tr_tiled_reader *r, tr_json root, bool is_shape, tr_tiled_object *object) {
    tr_json json = tr_json_get(root, "object");
    *object = blank;
    if (!read_fields(r, json, object)) return false;
    if (is_shape || !tr_json_exists(tr_json_optional(json, "gid"))) return true;

    tr_json tileset = tr_json_get(root, "tileset");
    int first_id;
    if (!tr_json_expect(tileset, TR_JSON_OBJECT, r->error) ||
        !tr_json_int(tr_json_get(tileset, "firstgid"), 1, TR_TILE_ID_MASK, &first_id, r->error))
        return false;
    const tr_tiled_tileset *set = find_or_read_tileset(r, tileset);
    return set && read_tile(r, json, set, (uint32_t)first_id, object);
}

// A tile set is often shared without the templates of its collision shapes, and Tiled opens it all the same.
static bool is_left_behind(const tr_tiled_reader *r, tr_json name, const char *path) {
    char *location = tr_assets_locate(r->b->assets, path);
    const bool missing = !tr_file_exists(location);
    if (missing)
        tr_json_warn(name, "the template %s is missing, so its collision shapes have only their own values", location);
    tr_free(location);
    return missing;
}

static const tr_tiled_object *find_or_read_template(const tr_tiled_reader *r, tr_json name, bool is_shape) {
    const char *path;
    if (!tr_tiled_read_path(r, name, &path)) return NULL;
    uint64_t key = tr_name_hash(path).hash + is_shape, known;
    if (tr_map_get(&r->b->template_files, key, &known)) return (void *)(uintptr_t)known;
    if (is_shape && is_left_behind(r, name, path)) {
        tr_map_set(&r->b->template_files, key, (uintptr_t)&blank);
        return &blank;
    }

    tr_tiled_object *object = tr_tiled_alloc(r->b, 1, sizeof *object);
    if (!tr_tiled_blame(r, name, object != NULL)) return NULL;
    tr_tiled_reader file;
    bool ok = tr_tiled_open(&file, r->b, path, "template", name) &&
              tr_tiled_read_template(&file, tr_json_root(file.document), is_shape, object);
    tr_json_free(file.document);
    tr_map_set(&r->b->template_files, key, (uintptr_t)(ok ? object : &blank)); // a check reads a bad one once
    return ok ? object : NULL;
}

// ---- Lists ----

// A collision shape never has a tile, so tile sets and templates cannot name each other in a circle.
static bool read_object(const tr_tiled_reader *r, tr_json json, bool is_shape, tr_tiled_object *object) {
    tr_json name = tr_json_optional(json, "template");
    const tr_tiled_object *start = tr_json_exists(name) ? find_or_read_template(r, name, is_shape) : &blank;
    if (!start) return false;
    const tr_json_place place = tr_json_place_of(json);
    *object = *start;
    object->id = 0; // a template's is that of the object that it was made from
    object->file = r->location;
    object->line = place.line;
    object->column = place.column;
    if (!read_fields(r, json, object) || (!is_shape && !read_tile(r, json, NULL, 0, object))) return false;
    // It may have another shape than its template.
    if (object->kind != TR_TILED_SHAPE_POLYGON && object->kind != TR_TILED_SHAPE_POLYLINE) object->point_count = 0;
    if (object->kind != TR_TILED_SHAPE_TEXT) object->text = NULL;
    return tr_tiled_blame(r, json, tr_tiled_complete_object(r->b, object));
}

bool tr_tiled_read_objects(const tr_tiled_reader *r, tr_json group, bool are_shapes, const tr_tiled_object **out,
                           size_t *count) {
    tr_json list = tr_json_optional(group, "objects");
    if (!tr_json_expect(list, TR_JSON_ARRAY, r->error)) return false;
    *count = tr_json_count(list);
    if (*count == 0) return true;
    tr_tiled_object *objects = tr_tiled_alloc(r->b, *count, sizeof *objects);
    if (!tr_tiled_blame(r, list, objects != NULL)) return false;
    for (size_t i = 0; i < *count; i++)
        if (!tr_tiled_go_on(r->b, read_object(r, tr_json_at(list, i), are_shapes, &objects[i]))) return false;
    *out = objects;
    return true;
}
