// Telling a model's format, and what is done for every format: memory, limits, names, and the last checks and sums.
#include "assets/model_import.h"

#include "assets/entries.h"
#include "assets/image_file.h"
#include "assets/mesh_build.h"
#include "base/file.h"
#include "base/posix.h"
#include "base/text.h"

#include <stdlib.h>

enum { LONGEST_ID = 256, MOST_PLACED_VERTICES = 1 << 29 };

// ---- Formats ----

typedef enum file_format { NO_MODEL, GLTF, OTHER_FORMAT } file_format;

static bool starts_as_gltf(const char *head) {
    static const char *const keys[] = {"\"asset\"",   "\"accessors\"", "\"animations\"", "\"buffer",
                                       "\"cameras\"", "\"extensions",  "\"images\"",     "\"materials\"",
                                       "\"meshes\"",  "\"nodes\"",     "\"scene"};
    if (tr_text_starts_with(head, "glTF")) return true;
    const char *first = head + strspn(head, "\xef\xbb\xbf \t\r\n{");
    if (!strstr(head, "\"asset\"") && !strstr(head, "\"bufferView")) return false;
    for (size_t i = 0; i < TR_COUNT(keys); i++)
        if (tr_text_starts_with(first, keys[i])) return true;
    return false;
}

bool tr_has_extension(const char *file, const char *wanted) {
    const char *found = tr_path_extension(file);
    while (*found && (*found | ('a' - 'A')) == *wanted) found++, wanted++;
    return !*found && !*wanted;
}

static file_format format_of(const char *file) {
    static const char *const extensions[] = {".gltf", ".glb", ".obj", ".fbx", ".dae", ".stl", ".ply"};
    char head[TR_ASSET_HEAD + 1];
    struct stat status;
    const bool is_regular = stat(file, &status) == 0 && S_ISREG(status.st_mode); // a pipe can be read only once
    head[is_regular ? tr_file_head(file, head, TR_ASSET_HEAD) : 0] = '\0';
    if (starts_as_gltf(head)) return GLTF;
    for (size_t i = 0; i < TR_COUNT(extensions); i++)
        if (tr_has_extension(file, extensions[i])) return i < 2 ? GLTF : OTHER_FORMAT;
    return NO_MODEL;
}

bool tr_is_model_file(const char *path) {
    return path && format_of(path) != NO_MODEL;
}

// ---- Errors and memory ----

bool tr_import_fail(tr_importer *im, const char *format, ...) {
    char message[sizeof im->error->message];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(message, sizeof message, format, arguments);
    va_end(arguments);
    return tr_error_set(im->error, im->file, 0, 0, "%s", message);
}

bool tr_import_spend(tr_importer *im, size_t count, size_t size) {
    const size_t bytes = tr_size_of(count, size);
    if (bytes > TR_MODEL_MAX_SIZE - im->spent)
        return tr_import_fail(im, "the model unpacks to more than the limit of %d MiB", TR_MODEL_MAX_SIZE >> 20);
    im->spent += bytes;
    return true;
}

static void *zeros_in(tr_importer *im, tr_arena *arena, size_t count, size_t size) {
    if (!tr_import_spend(im, count, size)) return NULL;
    void *block = tr_arena_try_alloc(arena, count * size);
    if (!block) tr_import_fail(im, "there is not enough memory for the model");
    return block ? memset(block, 0, count * size) : NULL;
}

void *tr_import_keep(tr_importer *im, size_t count, size_t size) {
    return zeros_in(im, &im->model->arena, count, size);
}

void *tr_import_borrow(tr_importer *im, size_t count, size_t size) {
    return zeros_in(im, &im->scratch, count, size);
}

bool tr_import_reserve_nodes(tr_importer *im, size_t count) {
    if (count > TR_MODEL_MAX_NODES)
        return tr_import_fail(im, "the model has more nodes than the limit of %d", TR_MODEL_MAX_NODES);
    im->model->info.nodes = im->nodes = tr_import_keep(im, count, sizeof *im->nodes);
    im->model->nodes = tr_import_keep(im, count, sizeof *im->model->nodes);
    return im->nodes && im->model->nodes;
}

bool tr_import_reserve_meshes(tr_importer *im, size_t count) {
    im->model->info.meshes = im->mesh_names = tr_import_keep(im, count, sizeof *im->mesh_names);
    im->model->meshes = tr_import_keep(im, count, sizeof *im->model->meshes);
    return im->mesh_names && im->model->meshes;
}

bool tr_import_reserve_clips(tr_importer *im, size_t count) {
    im->model->info.clips = im->clips = tr_import_keep(im, count, sizeof *im->clips);
    im->model->clips = tr_import_keep(im, count, sizeof *im->model->clips);
    return im->clips && im->model->clips;
}

// ---- Names ----

tr_name tr_import_name(const char *text) {
    char *copy = tr_text_copy(text ? text : "");
    for (size_t size = strlen(copy), at = 0; (at += tr_utf8_valid_length(copy + at, size - at)) < size;) copy[at] = '?';
    tr_name name = {0};
    (void)tr_try_intern(copy, &name, NULL); // one that collides is as good as none
    tr_free(copy);
    return name;
}

static tr_name numbered(const char *prefix, size_t number) {
    char *text = tr_text_format("%s#%zu", prefix, number);
    const tr_name name = tr_intern(text);
    tr_free(text);
    return name;
}

tr_name tr_import_part_name(const tr_importer *im, size_t number) {
    return numbered(im->path, number);
}

tr_texture tr_import_texture_beside(const tr_importer *im, const char *relative) {
    char *folder = tr_path_dirname(im->path), *path = tr_path_join(folder, relative);
    const tr_texture texture = {tr_import_name(path)};
    tr_free(path);
    tr_free(folder);
    return texture;
}

// ---- Nodes ----

tr_model_node *tr_import_add_node(tr_importer *im, const char *name, uint32_t number, uint32_t parent) {
    const uint32_t index = (uint32_t)im->model->info.node_count++;
    im->nodes[index] = (tr_model_node_info){.name = tr_import_name(name), .number = number};
    im->model->nodes[index] =
        (tr_model_node){.parent = parent, .end = index + 1, .mesh = TR_MODEL_NONE, .rest = tr_value(tr_transform)};
    return &im->model->nodes[index];
}

static const tr_model_node_info *parent_of(const tr_importer *im, const tr_model_node_info *node) {
    const uint32_t parent = im->model->nodes[node - im->nodes].parent;
    return parent == TR_MODEL_NONE ? NULL : &im->nodes[parent];
}

static void give_ids(tr_importer *im) {
    tr_map taken = {0};
    for (tr_model_node_info *node = im->nodes; node < im->nodes + im->model->info.node_count; node++) {
        const char *name = tr_name_text(node->name);
        const bool serves = *name && *name != '#' && !strchr(name, '/') && strlen(name) <= LONGEST_ID &&
                            !tr_map_get(&taken, node->name.hash, NULL);
        node->id = serves ? node->name : numbered("", node->number);
        const tr_model_node_info *parent = parent_of(im, node);
        if (parent && parent->number == node->number) // an instance
            node->id = numbered(tr_name_text(numbered("", node->number)), (size_t)(node - parent) - 1);
        tr_map_set(&taken, node->id.hash, 0);
    }
    tr_map_free(&taken);
}

static bool place_nodes(tr_importer *im) {
    tr_model_data *model = im->model;
    for (size_t i = model->info.node_count; i-- > 0;) {
        const tr_model_node *node = &model->nodes[i];
        if (node->parent != TR_MODEL_NONE && model->nodes[node->parent].end < node->end)
            model->nodes[node->parent].end = node->end;
    }
    for (size_t i = 0; i < model->info.node_count; i++) {
        tr_model_node *node = &model->nodes[i];
        tr_affine *matrix = &im->nodes[i].matrix;
        const bool is_finite = tr_all_finite(&node->rest, sizeof node->rest);
        node->rest.rotation = tr_quat_normalize(node->rest.rotation);
        *matrix = tr_affine_compose(node->rest.position, node->rest.rotation, node->rest.scale);
        if (node->parent != TR_MODEL_NONE) *matrix = tr_affine_mul(im->nodes[node->parent].matrix, *matrix);
        if (!is_finite || !tr_all_finite(matrix, sizeof *matrix))
            return tr_import_fail(im, "the transform of the node \"%s\" is not finite", tr_name_text(im->nodes[i].id));
        model->info.camera_count += node->camera != NULL;
        model->info.light_count += node->light != NULL;
    }
    return true;
}

static bool measure(tr_importer *im) {
    tr_model_data *model = im->model;
    tr_bounds3 bounds = tr_bounds3_empty();
    size_t placed = 0;
    for (size_t i = 0; i < model->info.node_count; i++) {
        if (model->nodes[i].mesh == TR_MODEL_NONE) continue;
        const tr_mesh_data *mesh = &model->meshes[model->nodes[i].mesh];
        if ((placed += mesh->vertex_count) > MOST_PLACED_VERTICES)
            return tr_import_fail(im, "the model's nodes show more vertices than the limit of %d",
                                  MOST_PLACED_VERTICES);
        for (size_t p = 0; p < mesh->part_count; p++)
            if (mesh->parts[p].topology == TR_TRIANGLES) model->info.triangles += mesh->parts[p].index_count / 3;
        for (size_t v = 0; v < mesh->vertex_count; v++)
            tr_bounds3_add(&bounds, tr_affine_point(im->nodes[i].matrix, mesh->vertices[v].position));
    }
    if (placed) model->info.bounds = bounds;
    return tr_all_finite(&model->info.bounds, sizeof bounds) || tr_import_fail(im, "the model's size is not finite");
}

// ---- Clips ----

uint32_t tr_channel_width(const tr_model_data *model, uint32_t channel) {
    const uint32_t property = channel % TR_PROPERTY_COUNT, mesh = model->nodes[channel / TR_PROPERTY_COUNT].mesh;
    if (property != TR_WEIGHTS) return property == TR_ROTATION ? 4 : 3;
    return mesh == TR_MODEL_NONE ? 0 : model->meshes[mesh].target_count;
}

static int by_channel(const void *left, const void *right) {
    const uint32_t a = ((const tr_track *)left)->channel, b = ((const tr_track *)right)->channel;
    return (a > b) - (a < b);
}

static const char *fault_of(const tr_track *track) {
    const size_t values = (size_t)track->key_count * track->width * (track->keying == TR_KEYS_CUBIC ? 3 : 1);
    if (!tr_all_finite(track->times, track->key_count * sizeof(float)) ||
        !tr_all_finite(track->values, values * sizeof(float)))
        return "a number that is not finite";
    for (size_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1]) return "keys that go back in time";
    return NULL;
}

static bool finish_clip(tr_importer *im, size_t index, bool *is_animated) {
    const tr_model_tracks *tracks = &im->model->clips[index];
    qsort(tracks->at, tracks->count, sizeof *tracks->at, by_channel);
    for (size_t i = 0; i < tracks->count; i++) {
        const tr_track *track = &tracks->at[i];
        const char *fault = i > 0 && track->channel == track[-1].channel ? "two tracks of one kind" : fault_of(track);
        if (fault)
            return tr_import_fail(im, "clip %zu (\"%s\") has %s for the node \"%s\"", index,
                                  tr_name_text(im->clips[index].name), fault,
                                  tr_name_text(im->nodes[track->channel / TR_PROPERTY_COUNT].id));
        im->clips[index].seconds = tr_max(im->clips[index].seconds, track->times[track->key_count - 1]);
        is_animated[track->channel] = true;
    }
    return true;
}

static bool finish_clips(tr_importer *im) {
    tr_model_data *model = im->model;
    const size_t count = model->info.clip_count ? model->info.node_count * TR_PROPERTY_COUNT : 0;
    bool *is_animated = tr_import_borrow(im, count, sizeof *is_animated);
    if (!is_animated || !(model->channels = tr_import_keep(im, count, sizeof *model->channels))) return false;
    for (size_t i = 0; i < model->info.clip_count; i++)
        if (!finish_clip(im, i, is_animated)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (is_animated[i]) model->channels[model->channel_count++] = i;
    return true;
}

// ---- The whole ----

static bool read_format(tr_importer *im) {
    const file_format found = format_of(im->file);
    if (found == GLTF) return tr_import_gltf(im);
    if (found == OTHER_FORMAT) return tr_import_other(im);
    void *bytes = tr_file_read(im->file, TR_MODEL_MAX_SIZE, NULL, im->error); // which says best why it cannot be read
    if (bytes) tr_import_fail(im, "not a glTF, OBJ, FBX, Collada, STL or PLY model");
    tr_free(bytes);
    return false;
}

tr_model_data *tr_model_import(const char *file, const char *path, tr_error *error) {
    tr_importer im = {.file = file, .path = path, .error = error, .model = tr_alloc_zero(sizeof *im.model)};
    tr_mutex_init(&im.model->lock);
    bool ok = read_format(&im);
    if (ok) give_ids(&im);
    ok = ok && place_nodes(&im) && measure(&im) && finish_clips(&im);
    tr_assimp_release(&im);
    tr_arena_free(&im.scratch);
    if (!ok) tr_model_free(im.model);
    return ok ? im.model : NULL;
}

void tr_model_free(tr_model_data *model) {
    if (!model) return;
    for (size_t i = 0; i < model->info.mesh_count; i++) tr_mesh_free(&model->meshes[i]);
    tr_mesh_free(&model->whole);
    tr_mutex_destroy(&model->lock);
    tr_arena_free(&model->arena);
    tr_free(model);
}
