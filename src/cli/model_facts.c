// Describing and checking a model.
#include "cli/model_facts.h"

#include <troupe/unstable/assets.h>
#include <troupe/unstable/json.h>

#include <inttypes.h>
#include <stdlib.h>

void check_3d_asset(findings *findings, tr_assets *assets, const tr_type *type, tr_name path, const tr_asset_use *use) {
    tr_error error;
    if (tr_assets_check(assets, type, path, &error)) return;
    if (use && error.line == 0) {
        if (!findings_is_news(findings, error.file, error.message)) return;
        tr_error_set(&error, use->place.file, use->place.line, use->place.column, "%s%s%s: %s", use->object,
                     *use->object ? ": " : "", error.file, error.message);
    }
    findings_add(findings, &error);
}

// ---- Describing ----

void print_position(FILE *to, tr_vec3 at) {
    const float parts[] = {at.x, at.y, at.z};
    for (size_t i = 0; i < 3; i++) {
        fputs(i ? ", " : "[", to);
        tr_json_print_float(to, parts[i] + 0.0f); // no negative zero
    }
    fputc(']', to);
}

static void print_name(FILE *to, tr_name name) {
    if (name.hash)
        tr_json_print_string(to, tr_name_text(name));
    else
        fputs("null", to);
}

static void begin_item(FILE *to, bool json, size_t place, size_t number, tr_name name) {
    fprintf(to, json ? "%s\n  {\"index\": %zu, \"name\": " : "%s\n  %zu ", json && place ? "," : "", number);
    print_name(to, name);
}

static void print_names(FILE *to, bool json, const char *key, const tr_name *names, size_t count) {
    fprintf(to, json ? ", \"%s\": [" : "\n%s: [", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", to);
        print_name(to, names[i]);
    }
    fputc(']', to);
}

static int by_number(const void *left, const void *right) {
    const uint32_t a = ((const tr_model_node_info *)left)->number, b = ((const tr_model_node_info *)right)->number;
    return (a > b) - (a < b);
}

static void print_nodes(FILE *to, bool json, const tr_model_info *model) {
    tr_model_node_info *named = calloc(model->node_count + 1, sizeof *named);
    TR_ASSERT(named, "out of memory");
    size_t count = 0;
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].name.hash) named[count++] = model->nodes[i];
    qsort(named, count, sizeof *named, by_number);
    fputs(json ? ", \"named_nodes\": [" : "\nnamed_nodes:", to);
    for (size_t i = 0; i < count; i++) {
        begin_item(to, json, i, named[i].number, named[i].name);
        if (json || !tr_name_same(named[i].id, named[i].name)) {
            fputs(json ? ", \"id\": " : " with the id ", to);
            print_name(to, named[i].id);
        }
        fputs(json ? ", \"world_position\": " : " at ", to);
        print_position(to, named[i].matrix.position);
        if (json) fputc('}', to);
    }
    if (json) fputs(count ? "\n]" : "]", to);
    free(named);
}

static void print_clips(FILE *to, bool json, const tr_model_info *model) {
    fputs(json ? ", \"animations\": [" : "\nanimations:", to);
    for (size_t i = 0; i < model->clip_count; i++) {
        begin_item(to, json, i, i, model->clips[i].name);
        fputs(json ? ", \"duration\": " : " for ", to);
        tr_json_print_float(to, model->clips[i].seconds);
        fputs(json ? "}" : " s", to);
    }
    if (json) fputs(model->clip_count ? "\n]" : "]", to);
}

void print_model_facts(FILE *to, bool json, const tr_model_info *model) {
    const char *const keys[] = {"triangles", "scene_nodes", "cameras", "lights"};
    const uint64_t counts[] = {model->triangles, model->node_count, model->camera_count, model->light_count};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        fprintf(to, json ? ", \"%s\": %" PRIu64 : "\n%s: %" PRIu64, keys[i], counts[i]);
    fputs(json ? ", \"bbox\": {\"min\": " : "\nbbox: ", to);
    print_position(to, model->bounds.min);
    fputs(json ? ", \"max\": " : " to ", to);
    print_position(to, model->bounds.max);
    if (json) fputc('}', to);
    print_names(to, json, "meshes", model->meshes, model->mesh_count);
    print_names(to, json, "materials", model->materials, model->material_count);
    print_nodes(to, json, model);
    print_clips(to, json, model);
}
