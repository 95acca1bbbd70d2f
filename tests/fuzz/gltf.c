// glTF, as text and as GLB. The second piece is a buffer. A model is spawned, animated and drawn.
#include "harness/studio.h"

#include "assets/mesh_data.h"
#include "support/gltf.h"

#include <troupe/unstable/model.h>

enum { MOST_TRIANGLES = 1000 };

static void check_mesh(const tr_mesh_data *mesh) {
    for (uint32_t i = 0; i < mesh->index_count; i++) assert_true(mesh->indices[i] < mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const tr_vec3 at = mesh->vertices[i].position;
        assert_true(isfinite(at.x) && isfinite(at.y) && isfinite(at.z));
        for (int j = 0; mesh->skin && j < 4; j++) assert_true(mesh->skin[i].joints[j] < mesh->joint_count);
    }
    for (uint32_t i = 0; i < mesh->part_count; i++)
        assert_true(mesh->parts[i].first_index + mesh->parts[i].index_count <= mesh->index_count);
}

static void play(const tr_model_info *model) {
    for (size_t i = 0; i < model->mesh_count && i < 4; i++) {
        char name[32];
        tr_text_print_into(name, sizeof name, "in.gltf#%zu", i);
        const tr_mesh_data *mesh = tr_assets_mesh(studio.assets, tr_mesh_at(name), NULL);
        if (mesh) check_mesh(mesh);
    }
    tr_world *w = studio_world();
    const tr_obj root = tr_spawn_prefab(w, tr_prefab_at("in.gltf"), NULL);
    if (model->clip_count) tr_cross_fade(w, root, "0", 0.01f);
    studio_play(w, 2);
    tr_world_destroy(w);
}

static bool run(tr_reader input) {
    fuzz_put_input(input, "in.gltf");
    studio_open();
    tr_error error = {0};
    const tr_model_info *model = tr_assets_model(studio.assets, tr_model_at("in.gltf"), &error);
    if (model && model->triangles <= MOST_TRIANGLES) play(model);
    studio_close();
    return model || fuzz_refused(&error);
}

static void seed_as_glb(const char *json) {
    const char *uri = strstr(json, "\"uri\": \"m%201.bin\", ");
    const char *text = test_format("%.*s%s", (int)(uri - json), json, strchr(uri, ',') + 1);
    const uint32_t sizes[] = {(uint32_t)strlen(text), (uint32_t)test_gltf.size};
    tr_bytes seed = {0};
    tr_bytes_add(&seed, "glTF", 4);
    tr_bytes_add(&seed, (uint32_t[]){2, 28 + sizes[0] + sizes[1], sizes[0]}, 12);
    tr_bytes_add(&seed, "JSON", 4);
    tr_bytes_add(&seed, text, sizes[0]);
    tr_bytes_add(&seed, &sizes[1], 4);
    tr_bytes_add(&seed, "BIN", 4);
    tr_bytes_add(&seed, test_gltf.bytes, sizes[1]);
    fuzz_seed_bytes(&seed);
}

static void seed_with(const char *members) {
    const char *json = test_read_text(test_gltf_write("in.gltf", members));
    tr_bytes seed = {0};
    tr_bytes_add(&seed, json, strlen(json));
    fuzz_add_piece(&seed, "m 1.bin\n", strlen("m 1.bin\n"));
    tr_bytes_add(&seed, test_gltf.bytes, test_gltf.size);
    fuzz_seed_bytes(&seed);
    if (fuzz_seeds.count == 1) seed_as_glb(json);
}

static void seed_with_surfaces(void) {
    test_gltf_begin();
    test_gltf_bytes(1, "'type': 'SCALAR'", 0, 1, 2);
    test_gltf_floats(2, 0, 0, 1, 0, 0, 1);
    test_gltf_bytes(4,
                    "'type': 'VEC4', 'normalized': true, 'sparse': {'count': 1, 'indices': {'bufferView': 1, "
                    "'componentType': 5121}, 'values': {'bufferView': 2}}",
                    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    seed_with(
        "'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'name': 'a', 'scale': [1, 2, 1]}], 'meshes': "
        "[{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 0, 'TEXCOORD_0': 2, 'COLOR_0': 3}, 'indices': 1, "
        "'mode': 4, 'material': 0}]}], 'materials': [{'alphaMode': 'MASK', 'normalTexture': {'index': 1}, "
        "'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 1], 'baseColorTexture': {'index': 0, 'extensions': "
        "{'KHR_texture_transform': {'scale': [2, 2]}}}}}], 'textures': [{'source': 0, 'sampler': 0}, {'source': 1}], "
        "'samplers': [{'wrapS': 33071}], 'images': [{'uri': 'a.png'}, {'uri': 'data:image/png;base64,AAAA'}]");
}

static void seed_with_motion(void) {
    test_gltf_begin();
    test_gltf_bytes(4, "'type': 'VEC4'", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    test_gltf_floats(4, 0, 0, 0, 1, 0.5f, 0.5f, 0, 0, 1, 0, 0, 0);
    test_gltf_floats(1, 0, 0.02f, 1);
    seed_with(
        "'nodes': [{'mesh': 0, 'skin': 0, 'children': [1]}, {'children': [2], 'rotation': [0, 0, 0, 1]}, "
        "{'translation': [1, 0, 0]}], 'skins': [{'joints': [1, 2]}], 'meshes': [{'weights': [0.5], 'primitives': "
        "[{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}, 'targets': [{'POSITION': 0}]}]}], "
        "'animations': [{'samplers': [{'input': 3, 'output': 2, 'interpolation': 'LINEAR'}, {'input': 3, 'output': "
        "3}], 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'rotation'}}, {'sampler': 1, 'target': "
        "{'node': 0, 'path': 'weights'}}]}]");
}

static void seed_with_fittings(void) {
    test_gltf_begin();
    seed_with("'nodes': [{'camera': 0, 'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]}, {'extensions': "
              "{'KHR_lights_punctual': {'light': 0}}}, {'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': "
              "{'attributes': {'TRANSLATION': 0}}}}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
              "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}}], 'extensions': "
              "{'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {'outerConeAngle': 1}, 'range': 9}]}}");
}

static void prepare(void) {
    studio_put_picture("a.png");
    seed_with_surfaces();
    seed_with_motion();
    seed_with_fittings();
}

const fuzz_target fuzz_this = {prepare, run,
                               "src/assets/gltf*.c src/assets/model_materials.c src/assets/model_fittings.c"};
