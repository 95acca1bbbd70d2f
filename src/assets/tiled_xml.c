// Translating the tree of Tiled's XML to Tiled's JSON. Nothing is checked here: a value that is not what its name
// promises becomes a string, which the reader then refuses. Elements that mean nothing to a game are left out.
#include "assets/tiled_xml.h"

#include "reflect/json_writer.h"

typedef tr_xml_element element;
typedef tr_xml_attribute attribute;

typedef struct translation {
    tr_json_writer json;
    bool infinite;
    const element *embedded_image; // the first, which ends in a refusal
} translation;

typedef void element_writer(translation *t, const element *e);

#define SPACE " \t\n\r"

// ---- Finding ----

// `words` has a space before and after each.
static bool is_among(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static const attribute *attribute_of(const element *e, const char *name) {
    for (size_t i = 0; i < e->attribute_count; i++)
        if (tr_text_same(e->attributes[i].name, name)) return &e->attributes[i];
    return NULL;
}

static const char *value_of(const element *e, const char *name, const char *otherwise) {
    const attribute *found = attribute_of(e, name);
    return found ? found->value : otherwise;
}

static const element *child_of(const element *e, const char *name) {
    const element *child = e->first_child;
    while (child && !tr_text_same(child->name, name)) child = child->next;
    return child;
}

// ---- Values ----

// What is written next stands for this byte of the XML.
static void place(translation *t, size_t offset) {
    const tr_json_origin origin = {(uint32_t)t->json.text.count, (uint32_t)offset};
    if (!tr_array_try_push(&t->json.origins, origin)) t->json.text.failed = true;
}

static void write_key(translation *t, size_t offset, const char *key) {
    place(t, offset);
    tr_json_write_key(&t->json, key);
}

static void write_number(translation *t, const char *text, size_t size) {
    int64_t whole;
    double real;
    if (tr_parse_int64(text, size, &whole))
        tr_json_write_int(&t->json, whole);
    else if (tr_parse_double(text, size, &real))
        tr_json_write_double(&t->json, real);
    else
        tr_json_write_string_bytes(&t->json, text, size);
}

static void write_flag(translation *t, const char *text) {
    const bool on = tr_text_same(text, "1") || tr_text_same(text, "true");
    if (on || tr_text_same(text, "0") || tr_text_same(text, "false"))
        tr_json_write_bool(&t->json, on);
    else
        tr_json_write_string(&t->json, text);
}

static void write_attribute(translation *t, const attribute *a, const char *key) {
    if (!a) return;
    write_key(t, a->offset, key);
    if (is_among(a->name,
                 " name type class propertytype source template trans color tintcolor backgroundcolor fontfamily "))
        tr_json_write_string(&t->json, a->value);
    else if (is_among(a->name, " visible infinite repeatx repeaty wrap bold italic "))
        write_flag(t, a->value);
    else
        write_number(t, a->value, strlen(a->value));
}

static void write_attributes(translation *t, const element *e) {
    for (size_t i = 0; i < e->attribute_count; i++) write_attribute(t, &e->attributes[i], e->attributes[i].name);
}

static void write_text(translation *t, const element *e, const char *key, const char *text) {
    write_key(t, e->offset, key);
    tr_json_write_string(&t->json, text);
}

// ---- Elements ----

static void write_element(translation *t, const element *e, element_writer *write) {
    place(t, e->offset);
    tr_json_begin_object(&t->json, TR_JSON_INLINE);
    write(t, e);
    tr_json_end(&t->json);
}

// The child called `key`, as a member.
static void write_child(translation *t, const element *e, const char *key, element_writer *write) {
    const element *child = child_of(e, key);
    if (!child) return;
    write_key(t, child->offset, key);
    write_element(t, child, write);
}

// The children with any of `names`, as an array. `e` may be NULL.
static void write_children(translation *t, const element *e, const char *key, const char *names,
                           element_writer *write) {
    if (!e) return;
    write_key(t, e->offset, key);
    tr_json_begin_array(&t->json, TR_JSON_INLINE);
    for (const element *child = e->first_child; child; child = child->next)
        if (is_among(child->name, names)) write_element(t, child, write);
    tr_json_end(&t->json);
}

// The members of a class keep their types, so they are listed as properties are.
static void write_property(translation *t, const element *e) {
    const char *type = value_of(e, "type", "string");
    const attribute *value = attribute_of(e, "value");
    const char *text = value ? value->value : e->text;
    write_attribute(t, attribute_of(e, "name"), "name");
    write_attribute(t, attribute_of(e, "type"), "type");
    write_attribute(t, attribute_of(e, "propertytype"), "propertytype");
    if (is_among(type, " class list ")) {
        const element *members = child_of(e, "properties");
        write_children(t, members ? members : e, "value", " property item ", write_property);
        return;
    }
    write_key(t, value ? value->offset : e->offset, "value");
    if (is_among(type, " int float object "))
        write_number(t, *text ? text : "0", *text ? strlen(text) : 1);
    else if (tr_text_same(type, "bool"))
        write_flag(t, *text ? text : "false");
    else if (tr_text_same(type, "file") && !value && !*text)
        tr_json_write_string(&t->json, "."); // the format's default. A file that was left unset has an empty value
    else
        tr_json_write_string(&t->json, text);
}

static void write_common(translation *t, const element *e) {
    write_attributes(t, e);
    write_children(t, child_of(e, "properties"), "properties", " property ", write_property);
}

static void write_image(translation *t, const element *owner) {
    const element *image = child_of(owner, "image");
    if (!image) return;
    if (child_of(image, "data") && !t->embedded_image) t->embedded_image = image;
    write_attribute(t, attribute_of(image, "source"), "image");
    write_attribute(t, attribute_of(image, "width"), "imagewidth");
    write_attribute(t, attribute_of(image, "height"), "imageheight");
    write_attribute(t, attribute_of(image, "trans"), "transparentcolor");
}

// ---- Objects ----

// From "0,0 8,-4.5".
static void write_points(translation *t, const element *e) {
    const attribute *points = attribute_of(e, "points");
    write_key(t, points ? points->offset : e->offset, e->name);
    tr_json_begin_array(&t->json, TR_JSON_INLINE);
    for (const char *at = points ? points->value : ""; *(at += strspn(at, SPACE));) {
        const size_t x_size = strcspn(at, "," SPACE);
        const char *y = at + x_size + (at[x_size] == ',');
        const size_t y_size = strcspn(y, SPACE);
        tr_json_begin_object(&t->json, TR_JSON_INLINE);
        tr_json_write_key(&t->json, "x");
        write_number(t, at, x_size);
        tr_json_write_key(&t->json, "y");
        write_number(t, y, y_size);
        tr_json_end(&t->json);
        at = y + y_size;
    }
    tr_json_end(&t->json);
}

static void write_label(translation *t, const element *e) {
    write_attributes(t, e);
    write_text(t, e, "text", e->text);
}

static void write_object(translation *t, const element *e) {
    write_common(t, e);
    write_child(t, e, "text", write_label);
    for (const element *shape = e->first_child; shape; shape = shape->next) {
        if (is_among(shape->name, " polygon polyline ")) write_points(t, shape);
        if (!is_among(shape->name, " ellipse point capsule ")) continue;
        write_key(t, shape->offset, shape->name);
        tr_json_write_bool(&t->json, true);
    }
}

// ---- Layers ----

static void write_chunk(translation *t, const element *e) {
    write_attributes(t, e);
    write_text(t, e, "data", e->text);
}

// An empty layer may have no <data> at all.
static void write_cells(translation *t, const element *layer) {
    const element *data = child_of(layer, "data");
    if (!data) {
        if (t->infinite) return;
        write_key(t, layer->offset, "data");
        tr_json_write_null(&t->json);
        return;
    }
    write_attribute(t, attribute_of(data, "encoding"), "encoding");
    write_attribute(t, attribute_of(data, "compression"), "compression");
    if (child_of(data, "chunk") || (t->infinite && !data->text[strspn(data->text, SPACE)]))
        write_children(t, data, "chunks", " chunk ", write_chunk);
    else
        write_text(t, data, "data", data->text);
}

#define LAYERS " layer objectgroup imagelayer group "

static void write_layer(translation *t, const element *e) {
    if (tr_text_same(e->name, "imagelayer")) { // its offset was once its position. Of two keys, the later wins
        write_attribute(t, attribute_of(e, "x"), "offsetx");
        write_attribute(t, attribute_of(e, "y"), "offsety");
        write_image(t, e);
    }
    write_common(t, e);
    write_text(t, e, "type", tr_text_same(e->name, "layer") ? "tilelayer" : e->name);
    if (tr_text_same(e->name, "layer")) write_cells(t, e);
    if (tr_text_same(e->name, "objectgroup")) write_children(t, e, "objects", " object ", write_object);
    if (tr_text_same(e->name, "group")) write_children(t, e, "layers", LAYERS, write_layer);
}

// ---- Tile sets ----

static void write_tile(translation *t, const element *e) {
    write_common(t, e);
    write_image(t, e);
    write_child(t, e, "objectgroup", write_layer);
    write_children(t, child_of(e, "animation"), "animation", " frame ", write_attributes);
}

static void write_tileset(translation *t, const element *e) {
    write_common(t, e);
    write_image(t, e);
    write_child(t, e, "tileoffset", write_attributes);
    write_child(t, e, "grid", write_attributes);
    write_children(t, e, "tiles", " tile ", write_tile);
}

// ---- Files ----

static void write_root(translation *t, const element *e) {
    if (tr_text_same(e->name, "map")) {
        t->infinite = is_among(value_of(e, "infinite", "0"), " 1 true ");
        write_common(t, e);
        write_children(t, e, "tilesets", " tileset ", write_tileset);
        write_children(t, e, "layers", LAYERS, write_layer);
    } else if (tr_text_same(e->name, "tileset")) {
        write_tileset(t, e);
    } else {
        write_child(t, e, "tileset", write_tileset);
        write_child(t, e, "object", write_object);
    }
    write_text(t, e, "type", e->name);
}

static tr_json_document *translate(const tr_json_document *source, const element *root, tr_error *error) {
    if (!is_among(root->name, " map tileset template ")) {
        tr_xml_fail(source, root->offset, error, "this XML is not Tiled's: expected <map>, <tileset> or <template>");
        return NULL;
    }
    translation t = {.json = {.text.may_fail = true, .source = source}};
    write_element(&t, root, write_root);
    if (!t.embedded_image) return tr_json_derived(&t.json, error);
    tr_xml_fail(source, t.embedded_image->offset, error, "embedded images are not supported; save it as a PNG file");
    tr_json_writer_free(&t.json);
    return NULL;
}

tr_json_document *tr_tiled_translate(char *text, size_t size, const char *file, tr_error *error) {
    tr_json_document *source = tr_alloc_zero(sizeof *source);
    source->file = tr_text_copy(file);
    source->text = text;
    source->size = size;
    tr_arena arena = {0};
    const element *root = tr_xml_parse(source, &arena, error);
    tr_json_document *document = root ? translate(source, root, error) : NULL;
    tr_arena_free(&arena);
    if (document)
        document->owned_source = source;
    else
        tr_json_free(source);
    return document;
}
