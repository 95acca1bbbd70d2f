// Describing and checking a sheet.
#include "cli/sheet_facts.h"

#include <troupe/unstable/json.h>

#include <string.h>

// ---- Loading and checking ----

const tr_sheet_data *load_sheet(const char *folder, const char *path, tr_assets **assets, tr_error *error) {
    char whole[PATH_MAX], above[PATH_MAX];
    *assets = NULL;
    if (!join_path(whole, folder, path)) {
        tr_error_set(error, path, 0, 0, "the path is too long");
        return NULL;
    }
    const char *slash = strrchr(whole, '/'), *name = slash ? slash + 1 : whole;
    snprintf(above, sizeof above, "%.*s.", (int)(name - whole), whole);
    *assets = tr_assets_create(above);
    const tr_sheet_data *sheet = tr_assets_sheet(*assets, tr_sheet_at(name), error);
    if (!sheet) tr_error_set(error, whole, error->line, error->column, "%s", error->message);
    return sheet;
}

void check_sheet(findings *findings, const char *folder, const char *path) {
    char whole[PATH_MAX];
    if (join_path(whole, folder, path) && !findings_is_news(findings, whole, " has been played")) return;
    tr_assets *assets;
    tr_error error;
    const tr_sheet_data *sheet = load_sheet(folder, path, &assets, &error);
    const char *picture = sheet ? tr_name_text(sheet->texture.path) : NULL;
    if (!sheet)
        findings_add(findings, &error);
    else if (findings_expect_file(findings, (tr_json_place){.file = whole}, "", tr_assets_root(assets), picture))
        findings_expect_image(findings, tr_assets_root(assets), picture);
    tr_assets_destroy(assets);
}

// ---- Describing ----

typedef struct printer {
    FILE *to;
    bool json;
} printer;

static void begin_list(const printer *p, const char *key) {
    fprintf(p->to, p->json ? ", \"%s\": [" : "\n%s:", key);
}

static void end_list(const printer *p, size_t count) {
    if (p->json) fputs(count ? "\n]" : "]", p->to);
}

static void begin_item(const printer *p, size_t index, const char *name) {
    fputs(!p->json ? "\n  " : index ? ",\n  {\"name\": " : "\n  {\"name\": ", p->to);
    tr_json_print_string(p->to, name);
}

static void end_item(const printer *p) {
    if (p->json) fputc('}', p->to);
}

static void put_key(const printer *p, const char *key) {
    fprintf(p->to, p->json ? ", \"%s\": " : ", %s ", key);
}

static void put_number(const printer *p, const char *key, long long number) {
    put_key(p, key);
    fprintf(p->to, "%lld", number);
}

static void put_pair(const printer *p, const char *key, tr_vec2 pair) {
    put_key(p, key);
    fprintf(p->to, "[%d, %d]", (int)pair.x, (int)pair.y);
}

static void put_rect(const printer *p, const char *key, tr_rect rect) {
    put_key(p, key);
    fprintf(p->to, "[%d, %d, %d, %d]", (int)rect.x, (int)rect.y, (int)rect.width, (int)rect.height);
}

static void print_frame(const printer *p, const tr_sheet_frame *frame) {
    put_rect(p, "rect", frame->rect);
    put_pair(p, "offset", frame->offset);
    put_pair(p, "source_size", frame->size);
    put_number(p, "duration_ms", frame->milliseconds);
}

static void print_tag(const printer *p, const tr_sheet_tag *tag) {
    put_key(p, "cycle");
    for (int32_t i = 0; i < tag->step_count; i++) fprintf(p->to, "%s%d", i ? ", " : "[", (int)tag->steps[i].frame);
    fputc(']', p->to);
    put_number(p, "cycle_ms", (long long)(tag->seconds * 1000 + 0.5));
    if (tag->repeat) put_number(p, "repeat", tag->repeat);
    if (tag->event_count == 0) return;
    put_key(p, "events");
    for (size_t i = 0; i < tag->event_count; i++) {
        fprintf(p->to, p->json ? "%s{\"frame\": %d, \"name\": " : "%s%d: ", i ? ", " : "[", (int)tag->events[i].frame);
        tr_json_print_string(p->to, tr_name_text(tag->events[i].name));
        end_item(p);
    }
    fputc(']', p->to);
}

static void print_tags(const printer *p, const char *key, const tr_sheet_tag *tags, size_t count) {
    begin_list(p, key);
    for (size_t i = 0; i < count; i++) {
        begin_item(p, i, tr_name_text(tags[i].name));
        print_tag(p, &tags[i]);
        end_item(p);
    }
    end_list(p, count);
}

static void print_parts(const printer *p, const tr_sheet_data *sheet) {
    if (p->json || sheet->slice_count) begin_list(p, "slices");
    for (size_t i = 0; i < sheet->slice_count; i++) {
        begin_item(p, i, tr_name_text(sheet->slices[i].name));
        put_number(p, "keys", (long long)sheet->slices[i].key_count);
        end_item(p);
    }
    end_list(p, sheet->slice_count);
    if (p->json || sheet->split_layer_count) begin_list(p, "split_layers");
    for (size_t i = 0; i < sheet->split_layer_count; i++) {
        begin_item(p, i, tr_name_text(sheet->split_layers[i]));
        end_item(p);
    }
    end_list(p, sheet->split_layer_count);
}

void print_sheet_facts(FILE *to, bool json, const tr_sheet_data *sheet) {
    const printer p = {to, json};
    fputs(json ? ", \"image\": " : "\nimage: ", to);
    tr_json_print_string(to, tr_name_text(sheet->texture.path));
    begin_list(&p, "frames");
    for (size_t i = 0; i < sheet->frame_count; i++) {
        begin_item(&p, i, sheet->frames[i].name);
        print_frame(&p, &sheet->frames[i]);
        end_item(&p);
    }
    end_list(&p, sheet->frame_count);
    print_tags(&p, "tags", sheet->tags, sheet->untagged ? 0 : sheet->tag_count);
    if (sheet->untagged) print_tags(&p, "titles", sheet->tags, sheet->tag_count);
    print_parts(&p, sheet);
}
