// Tiled's JSON: the map and its layers.
#include "assets/tiled_json.h"

#include "assets/tiled_lattice.h"
#include "reflect/json_document.h"

// ---- Cells ----

typedef struct block {
    int column, row, columns, rows;
} block;

static bool read_extent(const tr_tiled_reader *r, tr_json json, int *columns, int *rows) {
    return tr_json_int(tr_json_get(json, "width"), 0, TR_TILED_MAX_SIDE, columns, r->error) &&
           tr_json_int(tr_json_get(json, "height"), 0, TR_TILED_MAX_SIDE, rows, r->error);
}

static bool read_packed_cells(const tr_tiled_reader *r, tr_json layer, tr_json data, uint32_t *cells, size_t count) {
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    int compression = TR_TILED_UNCOMPRESSED;
    const char *text;
    return tr_json_choice(tr_json_optional(layer, "compression"), compressions, TR_COUNT(compressions), &compression,
                          r->error) &&
           tr_json_string(data, &text, r->error) &&
           tr_tiled_blame(r, data, tr_tiled_unpack_cells(r->b, text, (tr_tiled_compression)compression, cells, count));
}

static bool read_listed_cells(const tr_tiled_reader *r, tr_json data, uint32_t *cells, size_t count) {
    const char *text = tr_json_text(data);
    if (text) return tr_tiled_blame(r, data, tr_tiled_split_cells(r->b, text, cells, count));
    if (!tr_json_expect(data, TR_JSON_ARRAY, r->error)) return false;
    if (tr_json_count(data) == count) return tr_json_uint32s(data, cells, count, r->error);
    return tr_json_fail(data, r->error, "the data holds %zu cells, but width x height is %zu", tr_json_count(data),
                        count);
}

// Reads the "data" of `holder`, which is the layer itself or one of its chunks.
static bool read_cells(const tr_tiled_reader *r, tr_json layer, tr_json holder, block place, uint32_t *cells) {
    static const char *const encodings[] = {"csv", "base64"};
    tr_json data = tr_json_get(holder, "data");
    size_t columns = (size_t)place.columns, count = columns * (size_t)place.rows;
    int packed = 0;
    if (!tr_json_choice(tr_json_optional(layer, "encoding"), encodings, TR_COUNT(encodings), &packed, r->error) ||
        !(packed ? read_packed_cells(r, layer, data, cells, count) : read_listed_cells(r, data, cells, count)))
        return false;
    size_t bad = tr_tiled_check_cells(r->b, cells, count);
    if (bad == count) return true;
    tr_tiled_fail(r->b, "%s (column %d, row %d)", r->error->message, place.column + (int)(bad % columns),
                  place.row + (int)(bad / columns));
    return tr_tiled_blame(r, tr_json_text(data) ? data : tr_json_at(data, bad), false);
}

// A whole layer need not say where it is, and only those of early versions of Tiled lie anywhere but at zero.
static bool read_block(const tr_tiled_reader *r, tr_json json, bool is_chunk, block *out) {
    tr_json (*const member)(tr_json, const char *) = is_chunk ? tr_json_get : tr_json_optional;
    return tr_json_expect(json, TR_JSON_OBJECT, r->error) &&
           tr_json_int(member(json, "x"), -TR_TILED_MAX_PIXEL, TR_TILED_MAX_PIXEL, &out->column, r->error) &&
           tr_json_int(member(json, "y"), -TR_TILED_MAX_PIXEL, TR_TILED_MAX_PIXEL, &out->row, r->error) &&
           read_extent(r, json, &out->columns, &out->rows);
}

static void include_range(int *first, int *count, int other_first, int other_count) {
    int end = *first + *count > other_first + other_count ? *first + *count : other_first + other_count;
    if (other_first < *first) *first = other_first;
    *count = end - *first;
}

// Finds the least block that holds every chunk.
static bool measure_chunks(const tr_tiled_reader *r, tr_json chunks, block *all) {
    int64_t cells = 0;
    for (size_t i = 0; i < tr_json_count(chunks); i++) {
        block chunk;
        if (!read_block(r, tr_json_at(chunks, i), true, &chunk)) return false;
        if (i == 0) *all = chunk;
        include_range(&all->column, &all->columns, chunk.column, chunk.columns);
        include_range(&all->row, &all->rows, chunk.row, chunk.rows);
        if ((cells += (int64_t)chunk.columns * chunk.rows) > (int64_t)all->columns * all->rows)
            return tr_json_fail(tr_json_at(chunks, i), r->error, "the layer's chunks overlap");
    }
    return true;
}

static bool read_chunk(const tr_tiled_reader *r, tr_json layer, tr_json json, block all, uint32_t *all_cells) {
    block chunk;
    if (!read_block(r, json, true, &chunk)) return false;
    size_t row_size = (size_t)chunk.columns * sizeof(uint32_t);
    uint32_t *cells = tr_try_alloc(row_size * (size_t)chunk.rows);
    if (!cells) return tr_json_fail(json, r->error, "out of memory for the map");
    bool ok = read_cells(r, layer, json, chunk, cells);
    for (int row = 0; ok && row < chunk.rows; row++) {
        memcpy(&all_cells[(chunk.row + row - all.row) * all.columns + chunk.column - all.column],
               &cells[row * chunk.columns], row_size);
    }
    tr_free(cells);
    return ok;
}

static bool read_tile_layer(const tr_tiled_reader *r, tr_json json, tr_tiled_layer *layer) {
    tr_json chunks = tr_json_optional(json, "chunks");
    const tr_json_kind data = tr_json_kind_of(tr_json_optional(json, "data"));
    const bool chunked = tr_json_exists(chunks) || (r->b->store->map.infinite && data == TR_JSON_MISSING);
    block all = {0};
    if (!tr_json_expect(chunks, TR_JSON_ARRAY, r->error) ||
        !(chunked ? measure_chunks(r, chunks, &all) : read_block(r, json, false, &all)))
        return false;
    uint32_t *cells = tr_tiled_add_cells(r->b, all.columns, all.rows);
    if (!tr_tiled_blame(r, json, cells != NULL)) return false;
    layer->first_column = all.column;
    layer->first_row = all.row;
    layer->columns = all.columns;
    layer->rows = all.rows;
    layer->cells = cells;
    for (size_t i = 0; i < tr_json_count(chunks); i++)
        if (!tr_tiled_go_on(r->b, read_chunk(r, json, tr_json_at(chunks, i), all, cells))) return false;
    return chunked || data == TR_JSON_NULL || read_cells(r, json, json, all, cells);
}

// ---- Layers ----

static bool read_object_layer(const tr_tiled_reader *r, tr_json json, tr_tiled_layer *layer) {
    static const char *const orders[] = {"index", "topdown"};
    int top_down = 1;
    if (!tr_json_choice(tr_json_optional(json, "draworder"), orders, TR_COUNT(orders), &top_down, r->error))
        return false;
    layer->top_down = top_down;
    return tr_tiled_read_objects(r, json, false, &layer->objects, &layer->object_count);
}

static bool read_image_layer(const tr_tiled_reader *r, tr_json json, tr_tiled_layer *layer) {
    return tr_tiled_read_image(r, json, &layer->texture) && tr_tiled_read_flag(r, json, "repeatx", &layer->repeat_x) &&
           tr_tiled_read_flag(r, json, "repeaty", &layer->repeat_y);
}

static bool read_tint(const tr_tiled_reader *r, tr_json json, tr_color *tint) {
    const tr_json value = tr_json_optional(json, "tintcolor");
    const char *text = tr_json_text(value);
    tr_color read = *tint;
    if (!tr_tiled_read_color(r, json, "tintcolor", &read)) return false;
    if (text && *text && *text != '#')
        tr_json_warn(value, "a tint with no # before it is left out, as it is in Tiled");
    else
        *tint = read;
    return true;
}

static bool read_blend(const tr_tiled_reader *r, tr_json value, tr_tiled_blend *blend) {
    static const char *const modes[] = {"normal",     "add",        "multiply",  "screen",      "exclusion",
                                        "overlay",    "darken",     "lighten",   "color-dodge", "color-burn",
                                        "hard-light", "soft-light", "difference"};
    int mode = TR_TILED_NORMAL;
    if (!tr_json_choice(value, modes, TR_COUNT(modes), &mode, r->error)) return false;
    *blend = (tr_tiled_blend)mode;
    return mode <= TR_TILED_EXCLUSION ||
           tr_json_fail(value, r->error,
                        "the blend mode \"%s\" is not supported; add, multiply, screen and exclusion are", modes[mode]);
}

static bool read_look(const tr_tiled_reader *r, tr_json json, tr_tiled_layer *layer) {
    return read_blend(r, tr_json_optional(json, "mode"), &layer->blend) &&
           tr_tiled_read_opacity(r, json, &layer->opacity) && tr_tiled_read_flag(r, json, "visible", &layer->visible) &&
           read_tint(r, json, &layer->tint) && tr_tiled_read_pair(r, json, "offsetx", "offsety", &layer->offset) &&
           tr_tiled_read_pair(r, json, "parallaxx", "parallaxy", &layer->parallax);
}

static bool read_layers(const tr_tiled_reader *r, tr_json list, int parent, int depth);

static bool read_layer(const tr_tiled_reader *r, tr_json json, int parent, int depth) {
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group"};
    tr_tiled_layer layer = {.name = "", .class_name = "", .parent = parent, .visible = true, .opacity = 1};
    layer.tint = tr_rgb(1, 1, 1);
    layer.parallax = tr_v2(1, 1);
    int kind, index = (int)r->b->store->map.layer_count;
    if (!tr_json_expect(json, TR_JSON_OBJECT, r->error) ||
        !tr_json_choice(tr_json_get(json, "type"), kinds, TR_COUNT(kinds), &kind, r->error))
        return false;
    layer.kind = (tr_tiled_layer_kind)kind;
    return tr_json_int(tr_json_optional(json, "id"), 0, INT32_MAX, &layer.id, r->error) &&
           tr_tiled_read_text(r, json, "name", &layer.name) &&
           tr_tiled_read_text(r, json, "class", &layer.class_name) &&
           tr_tiled_go_on(r->b, read_look(r, json, &layer)) && tr_tiled_read_properties(r, json, &layer.properties) &&
           (kind != TR_TILED_TILES || read_tile_layer(r, json, &layer)) &&
           (kind != TR_TILED_OBJECTS || read_object_layer(r, json, &layer)) &&
           (kind != TR_TILED_IMAGE || read_image_layer(r, json, &layer)) &&
           tr_tiled_blame(r, json, tr_tiled_add_layer(r->b, &layer)) &&
           (kind != TR_TILED_GROUP || read_layers(r, tr_json_optional(json, "layers"), index, depth + 1));
}

static bool read_layers(const tr_tiled_reader *r, tr_json list, int parent, int depth) {
    if (depth > TR_TILED_MAX_DEPTH)
        return tr_json_fail(list, r->error, "groups nest deeper than the limit of %d", TR_TILED_MAX_DEPTH);
    if (!tr_json_expect(list, TR_JSON_ARRAY, r->error)) return false;
    for (size_t i = 0; i < tr_json_count(list); i++)
        if (!tr_tiled_go_on(r->b, read_layer(r, tr_json_at(list, i), parent, depth))) return false;
    return true;
}

// ---- The map ----

static bool read_stagger(const tr_tiled_reader *r, tr_json json, tr_tiled_map *map) {
    static const char *const axes[] = {"y", "x"}, *const indices[] = {"odd", "even"};
    int axis = 0, index = 0;
    if (map->orientation != TR_ORIENTATION_STAGGERED && map->orientation != TR_ORIENTATION_HEXAGONAL) return true;
    if (!tr_json_choice(tr_json_optional(json, "staggeraxis"), axes, TR_COUNT(axes), &axis, r->error) ||
        !tr_json_choice(tr_json_optional(json, "staggerindex"), indices, TR_COUNT(indices), &index, r->error))
        return false;
    map->stagger_x = axis;
    map->stagger_even = index;
    return map->orientation == TR_ORIENTATION_STAGGERED ||
           tr_json_int(tr_json_optional(json, "hexsidelength"), 0, TR_IMAGE_MAX_SIDE, &map->hex_side, r->error);
}

static bool read_grid(const tr_tiled_reader *r, tr_json json, tr_tiled_map *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal", "oblique"};
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up"};
    tr_json orientation = tr_json_get(json, "orientation");
    int which, order = 0;
    if (!tr_json_choice(orientation, orientations, TR_COUNT(orientations), &which, r->error)) return false;
    if (which > TR_ORIENTATION_HEXAGONAL)
        return tr_json_fail(orientation, r->error, "oblique maps, from Tiled 1.12, are not supported");
    map->orientation = (tr_orientation)which;
    if (!tr_json_choice(tr_json_optional(json, "renderorder"), orders, TR_COUNT(orders), &order, r->error))
        return false;
    map->draws_leftward = order & 1;
    map->draws_upward = order & 2;
    return read_extent(r, json, &map->columns, &map->rows) &&
           tr_json_int(tr_json_get(json, "tilewidth"), 1, TR_IMAGE_MAX_SIDE, &map->tile_width, r->error) &&
           tr_json_int(tr_json_get(json, "tileheight"), 1, TR_IMAGE_MAX_SIDE, &map->tile_height, r->error) &&
           tr_tiled_read_flag(r, json, "infinite", &map->infinite) && read_stagger(r, json, map);
}

static bool read_tilesets(const tr_tiled_reader *r, tr_json list) {
    if (!tr_json_expect(list, TR_JSON_ARRAY, r->error)) return false;
    for (size_t i = 0; i < tr_json_count(list); i++) {
        tr_json json = tr_json_at(list, i);
        int first_id;
        const bool ok = tr_json_expect(json, TR_JSON_OBJECT, r->error) &&
                        tr_json_int(tr_json_get(json, "firstgid"), 1, TR_TILE_ID_MASK, &first_id, r->error) &&
                        tr_tiled_read_tileset(r, json, (uint32_t)first_id);
        r->b->lacks_tiles |= !ok;
        if (!tr_tiled_go_on(r->b, ok)) return false;
    }
    return true;
}

static bool read_map(const tr_tiled_reader *r, tr_json json, tr_tiled_map *map) {
    map->class_name = "";
    if (!tr_tiled_go_on(r->b, read_grid(r, json, map))) return false;
    const tr_lattice lattice = tr_lattice_of_map(map);
    const tr_lattice_box whole = tr_lattice_whole(&lattice);
    map->size = tr_v2((float)whole.width, (float)whole.height);
    return tr_tiled_read_text(r, json, "class", &map->class_name) &&
           tr_tiled_go_on(r->b, tr_tiled_read_color(r, json, "backgroundcolor", &map->background)) &&
           tr_tiled_read_pair(r, json, "parallaxoriginx", "parallaxoriginy", &map->parallax_origin) &&
           tr_tiled_read_properties(r, json, &map->properties) &&
           read_tilesets(r, tr_json_optional(json, "tilesets")) && read_layers(r, tr_json_get(json, "layers"), -1, 0);
}

bool tr_tiled_read_json(tr_tiled_builder *b, const char *path, const tr_json *parsed) {
    tr_tiled_reader r;
    if (parsed) return tr_tiled_begin(&r, b, path) && read_map(&r, *parsed, &b->store->map);
    bool ok = tr_tiled_open(&r, b, path, "map", (tr_json){0}) && read_map(&r, tr_json_root(r.document), &b->store->map);
    tr_json_free(r.document);
    return ok;
}
