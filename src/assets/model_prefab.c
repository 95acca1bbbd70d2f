// A model as a prefab: it is written as a scene, so that instances, overrides and saving work as for any other.
#include "assets/model_data.h"

#include "assets/upkeep.h"
#include "base/file.h"
#include "reflect/json_writer.h"
#include "scene/importer.h"

typedef struct scribe {
    tr_json_writer json;
    const tr_model_data *model;
    const char *path;
} scribe;

// ---- Values ----

static void begin_list(scribe *s, const char *key) {
    tr_json_write_key(&s->json, key);
    tr_json_begin_array(&s->json, TR_JSON_INLINE);
}

static void begin_component(scribe *s, const char *type) {
    tr_json_begin_with(&s->json, TR_JSON_INLINE, "type", type);
}

static void put_float(scribe *s, const char *key, float value) {
    tr_json_write_key(&s->json, key);
    tr_json_write_float(&s->json, value);
}

static void put_floats(scribe *s, const char *key, const float *values, size_t count) {
    begin_list(s, key);
    for (size_t i = 0; i < count; i++) tr_json_write_float(&s->json, values[i]);
    tr_json_end(&s->json);
}

static void put_inactive(scribe *s) {
    tr_json_write_key(&s->json, "active");
    tr_json_write_bool(&s->json, false);
}

static void write_reference(scribe *s, uint32_t node) {
    if (node == TR_MODEL_NONE)
        tr_json_write_null(&s->json);
    else
        tr_json_write_string(&s->json, tr_name_text(s->model->info.nodes[node].id));
}

// ---- Components ----

static void write_transform(scribe *s, const tr_transform *t) {
    begin_component(s, "Transform");
    put_floats(s, "position", (float[]){t->position.x, t->position.y, t->position.z}, 3);
    put_floats(s, "rotation", (float[]){t->rotation.x, t->rotation.y, t->rotation.z, t->rotation.w}, 4);
    put_floats(s, "scale", (float[]){t->scale.x, t->scale.y, t->scale.z}, 3);
    tr_json_end(&s->json);
}

static void write_mesh(scribe *s, const tr_model_node *node) {
    const tr_mesh_data *mesh = &s->model->meshes[node->mesh];
    char *name = tr_text_format("%s#%u", s->path, node->mesh);
    begin_component(s, "MeshRenderer");
    tr_json_put_string(&s->json, "mesh", name);
    tr_json_end(&s->json);
    tr_free(name);
    if (node->joints) {
        begin_component(s, "Skeleton");
        begin_list(s, "joints");
        for (size_t j = 0; j < mesh->joint_count; j++) write_reference(s, node->joints[j]);
        tr_json_end(&s->json);
        tr_json_end(&s->json);
    }
    if (!mesh->target_count) return;
    begin_component(s, "Morph");
    put_floats(s, "weights", node->weights, mesh->target_count);
    tr_json_end(&s->json);
}

// It is inactive, or any model that is spawned could take over the view.
static void write_camera(scribe *s, const tr_model_camera *camera) {
    begin_component(s, "Camera");
    put_inactive(s);
    tr_json_put_string(&s->json, "lens", camera->is_orthographic ? "TR_LENS_ORTHOGRAPHIC" : "TR_LENS_PERSPECTIVE");
    put_float(s, camera->is_orthographic ? "height" : "field_of_view", camera->extent);
    put_float(s, "near_plane", camera->near_plane);
    put_float(s, "far_plane", camera->far_plane);
    tr_json_end(&s->json);
}

static void write_light(scribe *s, const tr_model_light *light) {
    static const char *const kinds[] = {[TR_MODEL_POINT] = "TR_LIGHT_POINT",
                                        [TR_MODEL_SPOT] = "TR_LIGHT_SPOT",
                                        [TR_MODEL_DIRECTIONAL] = "TR_LIGHT_DIRECTIONAL"};
    const tr_color color = tr_color_from_linear(tr_v4(light->color.x, light->color.y, light->color.z, 1));
    begin_component(s, "Light");
    tr_json_put_string(&s->json, "kind", kinds[light->kind]);
    put_floats(s, "color", (float[]){color.r, color.g, color.b, color.a}, 4);
    put_float(s, "intensity", light->intensity);
    put_float(s, "range", light->range);
    put_float(s, "cone_inner", 2 * light->inner_angle);
    put_float(s, "cone_outer", 2 * light->outer_angle);
    tr_json_end(&s->json);
}

static void write_animator(scribe *s) {
    begin_component(s, "ModelAnimator");
    tr_json_put_string(&s->json, "model", s->path);
    begin_list(s, "nodes");
    for (uint32_t i = 0; i < s->model->info.node_count; i++) write_reference(s, i);
    tr_json_end(&s->json);
    tr_json_end(&s->json);
}

// ---- Objects ----

// It leaves the object and its list of components open.
static void begin_object(scribe *s, const char *id, const char *name, const tr_model_node *node) {
    tr_json_begin_with(&s->json, TR_JSON_INLINE, "id", id);
    tr_json_put_string(&s->json, "name", name);
    if (node->is_hidden) put_inactive(s);
    begin_list(s, "components");
    write_transform(s, &node->rest);
}

static void begin_children(scribe *s) {
    tr_json_end(&s->json);
    begin_list(s, "children");
}

static void end_object(scribe *s) {
    tr_json_end(&s->json);
    tr_json_end(&s->json);
}

static void write_nodes(scribe *s) {
    const tr_model_data *model = s->model;
    for (uint32_t i = 0; i < model->info.node_count; i++) {
        const tr_model_node *node = &model->nodes[i];
        begin_object(s, tr_name_text(model->info.nodes[i].id), tr_name_text(model->info.nodes[i].name), node);
        if (node->mesh != TR_MODEL_NONE) write_mesh(s, node);
        if (node->camera) write_camera(s, node->camera);
        if (node->light) write_light(s, node->light);
        begin_children(s);
        for (uint32_t done = i; done != TR_MODEL_NONE && model->nodes[done].end == i + 1;
             done = model->nodes[done].parent)
            end_object(s);
    }
}

static void write_scene(scribe *s) {
    const char *base = tr_path_basename(s->path);
    char *name = tr_text_copy_bytes(base, strlen(base) - strlen(tr_path_extension(base)));
    const tr_model_node origin = {.rest = tr_value(tr_transform)};
    tr_json_begin_object(&s->json, TR_JSON_INLINE);
    begin_list(s, "objects");
    begin_object(s, "#", name, &origin);
    if (s->model->info.clip_count) write_animator(s);
    begin_children(s);
    write_nodes(s);
    end_object(s);
    end_object(s);
    tr_free(name);
}

static tr_json_document *document_of(const tr_model_data *model, const char *file, const char *path, tr_error *error) {
    if (!model) return NULL;
    scribe s = {.model = model, .path = path};
    write_scene(&s);
    tr_json_document *document = tr_json_load_text(s.json.text.at, s.json.text.count, file, NULL, error);
    tr_json_writer_free(&s.json);
    return document;
}

// The objects will want the same model for their meshes and clips, so it is taken from their cache if that is known.
static tr_json_document *import(void *assets, const char *file, const char *path, tr_error *error) {
    if (!assets) {
        tr_model_data *model = tr_model_import(file, path, error);
        tr_json_document *document = document_of(model, file, path, error);
        tr_model_free(model);
        return document;
    }
    tr_assets_enter(assets);
    tr_json_document *document = document_of(tr_assets_model_data(assets, tr_model_at(path), error), file, path, error);
    tr_assets_leave(assets);
    return document;
}

__attribute__((constructor)) static void enlist(void) {
    static const tr_scene_importer importer = {tr_is_model_file, import};
    tr_scene_set_importer(&importer);
}
