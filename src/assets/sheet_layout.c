// Which of a sheet's frames shows which layer at which moment. Tags count frames on Aseprite's timeline. That is the
// file's order, unless the export split layers or tags, or left out empty frames: then only the frames' names tell.
#include "assets/sheet_reader.h"

#include "base/hash.h"
#include "base/text.h"

// ---- Names ----

// Where the name ends without its extension, which starts with a letter.
static size_t stem_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && dot[1] && !tr_is_digit(dot[1]) && !strpbrk(dot, " )") ? (size_t)(dot - name) : strlen(name);
}

// Each of these takes its part off the end of the first `*end` bytes.
static int32_t take_number(const char *name, size_t *end) {
    size_t start = *end;
    while (start > 0 && tr_is_digit(name[start - 1])) start--;
    if (strstr(name, " #") && start > 0 && name[start - 1] != ' ') return -1; // the end of a tag such as "hit2"
    uint64_t number;
    if (!tr_parse_uint64(name + start, *end - start, &number) || number >= TR_SHEET_MAX_FRAMES) return -1;
    while (start > 0 && strchr(" _-.:/", name[start - 1])) start--;
    *end = start;
    return (int32_t)number;
}

static bool take_tag(tr_sheet_reader *r, const char *name, size_t *end, tr_name *tag) {
    const char *mark = strstr(name, " #");
    if (!mark || (size_t)(mark - name) + 2 > *end) return true;
    const size_t size = *end - (size_t)(mark - name) - 2;
    *end = (size_t)(mark - name);
    return tr_sheet_intern(r, mark + 2, size, tag);
}

static bool take_layer(tr_sheet_reader *r, const char *name, size_t *end, tr_name *layer) {
    if (*end == 0 || name[*end - 1] != ')') return true;
    size_t open = *end - 1;
    for (size_t depth = 1; depth > 0;) {
        if (open-- == 0) return true;
        depth += name[open] == ')';
        depth -= name[open] == '(';
    }
    const size_t size = *end - open - 2;
    *end = open > 0 && name[open - 1] == ' ' ? open - 1 : open;
    return tr_sheet_intern(r, name + open + 1, size, layer);
}

static bool read_label(tr_sheet_reader *r, const char *name, tr_frame_label *label) {
    size_t end = stem_of(name);
    label->number = take_number(name, &end);
    return take_tag(r, name, &end, &label->tag) && take_layer(r, name, &end, &label->layer) &&
           tr_sheet_intern(r, name, end, &label->title);
}

// ---- Layers ----

// A format such as "{layer} {frame}" leaves the layer as the title.
static tr_name layer_of(const tr_frame_label *label) {
    return label->layer.hash ? label->layer : label->title;
}

// Brackets may as well be part of a file's name. They name a layer if the sheet lists it, or lists none.
static bool names_a_layer(const tr_sheet_reader *r, const tr_map *listed, const tr_frame_label *label) {
    if (label->layer.hash && !tr_name_same(label->title, r->labels.at[0].title)) return false;
    return listed->count ? tr_map_get(listed, layer_of(label).hash, NULL) : label->layer.hash != 0;
}

// Fills `rows`, from a name's hash to its place among the split layers.
static bool find_split_layers(tr_sheet_reader *r, tr_map *rows) {
    tr_sheet_data *sheet = &r->store->sheet;
    tr_map listed = {0};
    const bool ok = tr_map_try_reserve(&listed, sheet->layer_count) && tr_map_try_reserve(rows, r->labels.count);
    for (size_t i = 0; ok && i < sheet->layer_count; i++) tr_map_set(&listed, sheet->layers[i].name.hash, i);
    bool split = ok;
    for (size_t i = 0; split && i < r->labels.count; i++) {
        split = names_a_layer(r, &listed, &r->labels.at[i]);
        const uint64_t name = layer_of(&r->labels.at[i]).hash;
        if (!tr_map_get(rows, name, NULL)) tr_map_set(rows, name, rows->count);
    }
    tr_map_free(&listed);
    if (!split || rows->count < 2) tr_map_clear(rows);

    tr_name *names = tr_sheet_grew(r, ok) ? tr_sheet_alloc(r, rows->count, sizeof *names) : NULL;
    tr_map_entry row;
    for (size_t cursor = 0; names && tr_map_next(rows, &cursor, &row);) names[row.value].hash = row.key;
    sheet->split_layer_count = rows->count;
    return (sheet->split_layers = names) != NULL;
}

// ---- Tags ----

// Gives the highest frame number that a tag names. What is wrong with a tag is for its reader to say.
static int survey_tags(const tr_sheet_reader *r, tr_map *names) {
    const tr_json tags = tr_json_get(r->meta, "frameTags");
    int highest = -1;
    for (size_t i = 0; i < tr_json_count(tags); i++) {
        tr_json_int(tr_json_get(tr_json_at(tags, i), "to"), highest, INT32_MAX, &highest, NULL);
        tr_name name;
        if (tr_try_intern(tr_json_text(tr_json_get(tr_json_at(tags, i), "name")), &name, NULL) && name.hash)
            tr_map_set(names, name.hash, i);
    }
    return highest;
}

// An export of one tag lists every tag, by its place on a timeline that is mostly not there. Only its length tells
// which was meant, so each tag of that length gets the frames.
static void find_exported_tag(tr_sheet_reader *r) {
    const tr_json tags = tr_json_get(r->meta, "frameTags");
    for (size_t i = 0; i < tr_json_count(tags); i++) {
        const tr_json tag = tr_json_at(tags, i);
        int from, to;
        const tr_name name = tr_name_hash(tr_json_text(tr_json_get(tag, "name")));
        if (name.hash && tr_json_int(tr_json_get(tag, "from"), 0, TR_SHEET_MAX_FRAMES, &from, NULL) &&
            tr_json_int(tr_json_get(tag, "to"), from + r->length - 1, from + r->length - 1, &to, NULL))
            tr_map_set(&r->split_tags, name.hash, i);
    }
    r->is_one_tag = r->split_tags.count > 0;
    if (r->split_tags.count > 1)
        tr_json_warn(tags,
                     "the frames are those of one tag, but %zu have their length, and all of those play them; "
                     "export all frames, or with Split Tags",
                     r->split_tags.count);
}

// As when empty frames are left out: one title, and rising numbers with some missing.
static bool has_gaps(const tr_sheet_reader *r) {
    const tr_frame_label *labels = r->labels.at;
    for (size_t i = 1; i < r->labels.count; i++)
        if (!tr_name_same(labels[i].title, labels[0].title) || labels[i].number <= labels[i - 1].number) return false;
    return labels[0].number >= 0 && labels[r->labels.count - 1].number - labels[0].number >= (int32_t)r->labels.count;
}

// Each frame's name has the number of its place in the file, so whatever else the names say, nothing was split.
static bool is_in_order(const tr_sheet_reader *r) {
    for (size_t i = 0; i < r->labels.count; i++)
        if (r->labels.at[i].number != r->labels.at[0].number + (int32_t)i) return false;
    return true;
}

// A tool that sorts a hash's keys puts frame 10 before frame 2.
static bool is_shuffled(const tr_sheet_reader *r) {
    uint8_t seen[TR_SHEET_MAX_FRAMES / 8] = {0};
    for (const tr_frame_label *label = r->labels.at; label < r->labels.at + r->labels.count; label++) {
        const int32_t number = label->number;
        if (!tr_name_same(label->title, r->labels.at[0].title) || label->tag.hash || number < 0 ||
            number >= (int32_t)r->labels.count || seen[number / 8] >> number % 8 & 1)
            return false;
        seen[number / 8] |= (uint8_t)(1 << number % 8);
    }
    return tr_json_kind_of(tr_json_get(r->root, "frames")) == TR_JSON_OBJECT;
}

static bool has_several_sprites(const tr_sheet_reader *r) {
    return !tr_name_same(r->labels.at[0].title, r->labels.at[r->labels.count - 1].title) && !is_in_order(r);
}

// ---- Places ----

static uint64_t place_of(uint64_t row, tr_name tag, int32_t number) {
    return tag.hash ^ (row * TR_SHEET_MAX_FRAMES + (uint64_t)number);
}

// Names may count from 1. Without numbers, each layer's or tag's frames count up in the file's order.
static bool place_frames(tr_sheet_reader *r, const tr_map *rows) {
    int32_t least = TR_SHEET_MAX_FRAMES, next = 0;
    for (size_t i = 0; i < r->labels.count; i++)
        if (r->labels.at[i].number < least) least = r->labels.at[i].number;
    if (!tr_sheet_grew(r, tr_map_try_reserve(&r->places, r->labels.count))) return false;
    const int32_t first = least == 1 && !strstr(r->store->sheet.frames[0].name, ".ase");
    uint64_t run = 0;
    r->length = 0;
    for (size_t i = 0; i < r->labels.count; i++) {
        const tr_frame_label *label = &r->labels.at[i];
        const tr_name tag = tr_map_get(&r->split_tags, label->tag.hash, NULL) ? label->tag : (tr_name){0};
        uint64_t row = 0;
        tr_map_get(rows, layer_of(label).hash, &row);
        if (place_of(row, tag, 0) != run) next = 0;
        run = place_of(row, tag, 0);
        const int32_t number = least < 0 ? next++ : label->number - first;
        tr_map_set(&r->places, place_of(row, tag, number), i);
        if (number >= r->length) r->length = number + 1;
    }
    return true;
}

static bool lay_out(tr_sheet_reader *r, tr_map *rows, tr_map *tags) {
    const tr_json listed = tr_json_get(r->meta, "frameTags");
    if (!find_split_layers(r, rows) || !tr_sheet_grew(r, tr_map_try_reserve(tags, tr_json_count(listed)) &&
                                                             tr_map_try_reserve(&r->split_tags, tr_json_count(listed))))
        return false;
    const int highest = survey_tags(r, tags);
    r->length = (int32_t)r->labels.count;
    if (!rows->count && highest < r->length && is_in_order(r)) return true;
    for (size_t i = 0; i < r->labels.count; i++)
        if (tr_map_get(tags, r->labels.at[i].tag.hash, NULL)) tr_map_set(&r->split_tags, r->labels.at[i].tag.hash, i);

    const bool by_name = rows->count || r->split_tags.count || is_shuffled(r) || (highest >= r->length && has_gaps(r));
    if (by_name && !place_frames(r, rows)) return false;
    if (highest >= r->length && !r->split_tags.count) find_exported_tag(r);
    if (by_name || highest < 0 || !strstr(r->store->sheet.frames[0].name, ".ase")) return true;
    if (has_several_sprites(r))
        tr_json_warn(listed, "the tags do not say which of the sprites they belong to; export a sheet for each");
    else if (has_gaps(r)) // some versions of Aseprite shift their tags to match, and some do not
        tr_json_warn(listed, "empty frames were left out, so tags may be off; export without \"Ignore Empty\"");
    return true;
}

bool tr_sheet_lay_out(tr_sheet_reader *r) {
    const tr_sheet_data *sheet = &r->store->sheet;
    bool ok = tr_sheet_grew(r, tr_array_try_resize(&r->labels, sheet->frame_count));
    for (size_t i = 0; ok && i < sheet->frame_count; i++) ok = read_label(r, sheet->frames[i].name, &r->labels.at[i]);
    tr_map rows = {0}, tags = {0};
    ok = ok && lay_out(r, &rows, &tags);
    tr_map_free(&rows);
    tr_map_free(&tags);
    return ok;
}

int32_t tr_sheet_frame_at(const tr_sheet_reader *r, size_t layer, tr_name tag, int32_t number) {
    uint64_t index;
    if (r->places.count == 0) return number;
    if (r->is_one_tag) tag = (tr_name){0};
    return tr_map_get(&r->places, place_of(layer, tag, number), &index) ? (int32_t)index : -1;
}
