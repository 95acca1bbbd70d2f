// Meshes, materials and models: what is built in, made, imported and refused. No device is needed.
#include "assets/model_data.h"
#include "support/gltf.h"
#include "support/log.h"

#include <troupe/unstable/assets.h>

#define TRIANGLE "'meshes': [{'name': 'sail', 'primitives': [{'attributes': {'POSITION': 0}}]}]"
#define ONE_NODE "'nodes': [{'mesh': 0}]"

static tr_assets *assets;
static tr_error error;

static void begin(void) {
    tr_assets_destroy(assets);
    assets = tr_assets_create(test_scratch_path("."));
    test_gltf_begin();
}

static const tr_mesh_data *mesh_at(const char *path) {
    const tr_mesh_data *mesh = tr_assets_mesh(assets, tr_mesh_at(path), &error);
    if (!mesh) fail_msg("%s: %s", path, error.message);
    return mesh;
}

static const tr_material_options *material_at(const char *path) {
    const tr_material_data *material = tr_assets_material(assets, tr_material_at(path), &error);
    if (!material) fail_msg("%s: %s", path, error.message);
    return &material->options;
}

static const char *refusal_of(const char *path) {
    assert_null(tr_model_import(path, "m", &error));
    return test_format("%d: %s", error.line, error.message);
}

static const char *refusal(const char *members) {
    return refusal_of(test_gltf_write("bad.gltf", members));
}

// Each triangle faces as its normals do, and each tangent leads to the right in the texture, with up as glTF has it.
static float volume_of(const tr_mesh_data *mesh) {
    float volume = 0;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3) {
        const tr_mesh_vertex a = mesh->vertices[at[0]], b = mesh->vertices[at[1]], c = mesh->vertices[at[2]];
        const tr_vec3 edge = tr_vec3_sub(b.position, a.position), along = {a.tangent.x, a.tangent.y, a.tangent.z};
        const tr_vec3 face = tr_vec3_cross(edge, tr_vec3_sub(c.position, a.position));
        const tr_vec3 up = tr_vec3_scale(tr_vec3_cross(a.normal, along), a.tangent.w);
        const tr_vec2 step = tr_vec2_sub(b.uv[0], a.uv[0]);
        assert_true(tr_vec3_dot(tr_vec3_normalize(face), a.normal) > 0.95f);
        assert_true(tr_vec3_dot(edge, along) * step.x - tr_vec3_dot(edge, up) * step.y >= 0);
        volume += tr_vec3_dot(a.position, face) / 6;
    }
    return volume;
}

// ---- Meshes and materials ----

static void built_in_meshes_are_closed_and_need_no_cache(void **state) {
    const char *const names[] = {"box", "sphere", "capsule", "cylinder", "plane"};
    const float volumes[] = {1, TR_PI / 6, TR_PI / 6 + TR_PI / 4, TR_PI / 4, 0}, tops[] = {0.5f, 0.5f, 1, 0.5f, 0};
    for (size_t i = 0; i < 5; i++) {
        const tr_mesh_data *mesh = tr_assets_mesh(NULL, tr_mesh_at(names[i]), NULL);
        assert_float_equal(volume_of(mesh), volumes[i], 0.02f);
        assert_vec3(mesh->bounds.max, 0.5f, tops[i], 0.5f);
        assert_true(tr_serial_is_live(mesh->serial) && tr_assets_material(NULL, mesh->parts[0].material, NULL));
    }
    begin();
    assert_null(tr_assets_mesh(assets, tr_mesh_at("spere"), &error));
    assert_contains(error.message, "did you mean \"sphere\"?");
    assert_null(tr_assets_material(assets, tr_material_at("wood"), &error));
    assert_contains(error.message, "built in are matte, plastic, metal");
}

static void a_mesh_from_code_is_checked_completed_and_kept(void **state) {
    begin();
    tr_vec3 points[] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}};
    tr_mesh_options options = {.vertex_count = 3, .positions = points};
    const tr_mesh made = tr_assets_add_mesh(assets, "ramp", &options, NULL);
    const uint64_t serial = mesh_at("ramp")->serial;
    assert_vec3(mesh_at("ramp")->vertices[1].normal, 0, 0, 1);
    tr_assets_unload_unused(assets);
    assert_vec3(tr_mesh_bounds(assets, made).max, 2, 3, 0);

    options.indices = (uint32_t[]){0, 1, 3};
    options.index_count = 3;
    assert_int_equal(tr_assets_add_mesh(assets, "ramp", &options, &error).path.hash, 0);
    assert_string_equal(error.message, "index 2 is 3, but there are only 3 vertices");
    options.indices = NULL;
    points[1].y = NAN;
    assert_int_equal(tr_assets_add_mesh(assets, "ramp", &options, &error).path.hash, 0);
    assert_true(strstr(error.message, "vertex 1") && mesh_at("ramp")->serial == serial);
    points[1].y = 0;
    tr_assets_add_mesh(assets, "ramp", &options, NULL);
    assert_false(tr_serial_is_live(serial));
}

static void a_material_file_states_only_what_differs(void **state) {
    begin();
    test_write_quoted("a.material",
                      "\xef\xbb\xbf{'troupe': 1, 'color': '#808080', 'color_map': 'art/a.png', // brick\r\n"
                      "'normal_map': {'texture': 'n.png', 'scale': [4, 2]}, 'alpha': 'TR_ALPHA_CUTOUT',}");
    const tr_material_options *a = material_at("a.material");
    assert_string_equal(tr_name_text(a->color_map.texture.path), "art/a.png");
    assert_true(a->normal_map.scale.x == 4 && a->color_map.scale.x == 1 && a->alpha == TR_ALPHA_CUTOUT);
    assert_float_equal(tr_assets_material(assets, tr_material_at("a.material"), NULL)->color.x, 0.21586f, 1e-4f);
    assert_false(tr_assets_check(assets, TR_TYPE(tr_material), tr_intern("a.material"), &error));
    assert_contains(error.file, "art/a.png");

    test_write_quoted("b.material", "{\n'roughnes': 1}");
    assert_null(tr_assets_material(assets, tr_material_at("b.material"), &error));
    assert_true(error.line == 2 && strstr(error.message, "\"roughness\"?"));
    test_write_quoted("b.material", "{'troupe': 2}");
    assert_null(tr_assets_material(assets, tr_material_at("b.material"), &error));
    assert_contains(error.message, "version 2");
    tr_assets_add_material(assets, "gold", tr_value(tr_material_options, .metallic = 1));
    tr_assets_unload_unused(assets);
    assert_true(material_at("gold")->metallic == 1);
}

// ---- Importing ----

static void packed_attributes_and_every_kind_of_part_are_read(void **state) {
    begin();
    test_gltf_bytes(2, "'type': 'VEC2', 'normalized': true", 0, 255, 255, 255, 0, 0);
    test_gltf_bytes(3, "'type': 'VEC3', 'normalized': true", 255, 0, 0, 0, 255, 0, 0, 0, 255);
    test_gltf_write("m.gltf", ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, "
                                       "'COLOR_0': 2}}, {'attributes': {'POSITION': 0}, 'mode': 2}, "
                                       "{'attributes': {'POSITION': 0}, 'mode': 0}]}]");
    const tr_mesh_data *mesh = mesh_at("m.gltf#0");
    const tr_mesh_vertex *v = &mesh->vertices[1];
    assert_true(v->uv[0].x == 1 && v->uv[0].y == 1 && v->tangent.x == 1 && v->tangent.w == 1 && v->normal.z == 1);
    assert_memory_equal(v->color, ((uint16_t[]){0, 65535, 0, 65535}), sizeof v->color);
    assert_true(mesh->part_count == 3 && mesh->parts[1].topology == TR_LINES && mesh->parts[1].index_count == 6);
    assert_true(mesh->parts[2].topology == TR_POINTS && mesh->indices[mesh->parts[2].first_index] == 6);
    assert_int_equal(tr_assets_model(assets, tr_model_at("m.gltf"), NULL)->triangles, 1);
}

static void materials_keep_their_samplers_transforms_and_images(void **state) {
    begin();
    size_t size;
    tr_image_save(&(tr_image){.width = 1, .height = 1, .pixels = (uint8_t[]){9, 8, 7, 255}}, test_scratch_path("p.png"),
                  NULL);
    const void *png = test_read_bytes(test_scratch_path("p.png"), &size);
    test_gltf_add(png, size, size, "'componentType': 5121, 'type': 'SCALAR'");
    test_gltf_write(
        "kit #1/m.gltf", ONE_NODE
        ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], "
        "'extensionsUsed': ['KHR_texture_transform', 'KHR_materials_unlit'], 'materials': [{'name': 'brass', "
        "'doubleSided': true, 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'extensions': {'KHR_materials_unlit': {}}, "
        "'normalTexture': {'index': 1, 'scale': 2}, 'pbrMetallicRoughness': {'baseColorFactor': [0.5, 1, 0, 1], "
        "'roughnessFactor': 0.5, 'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions': "
        "{'KHR_texture_transform': {'offset': [0.25, 0.5], 'rotation': 1, 'scale': [2, 3]}}}}}], "
        "'textures': [{'source': 0, 'sampler': 0}, {'source': 1}], 'samplers': [{'wrapS': 33071, 'wrapT': 33648, "
        "'magFilter': 9728}], 'images': [{'bufferView': 1}, {'uri': '../a%20b.png'}]");
    const tr_material_options *m = material_at("kit #1/m.gltf#brass");
    const tr_material_map *map = &m->color_map;
    assert_ptr_equal(m, material_at(tr_name_text(mesh_at("kit #1/m.gltf#0")->parts[0].material.path)));
    assert_true(m->two_sided && m->unlit && m->alpha == TR_ALPHA_CUTOUT && m->cutoff == 0.25f && m->metallic == 1);
    assert_true(m->roughness == 0.5f && m->normal_strength == 2 && fabsf(m->color.r - 0.73536f) < 1e-4f);
    assert_true(map->edge_u == TR_EDGE_CLAMP && map->edge_v == TR_EDGE_MIRROR && map->pixelated && map->uv_set == 1);
    tr_vec3 rows[2];
    tr_material_map_rows(map, rows);
    assert_vec3(rows[0], 2 * tr_cos(1), 3 * tr_sin(1), 0.25f);
    assert_vec3(rows[1], -2 * tr_sin(1), 3 * tr_cos(1), 0.5f);
    assert_int_equal(tr_assets_image(assets, map->texture)->pixels[0], 9);
    assert_string_equal(tr_name_text(m->normal_map.texture.path), "a b.png");
}

#define PAINTED \
    ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], " \
             "'images': [{'uri': 'plain.png'}, {'uri': 'packed.bin'}], "

static void an_image_in_an_optional_format_gives_way_to_its_fallback(void **state) {
    const char *const extensions[] = {"EXT_texture_webp", "KHR_texture_basisu"};
    for (size_t i = 0; i < TR_COUNT(extensions); i++) {
        begin();
        test_gltf_write("m.gltf",
                        test_format(PAINTED "'materials': [{'name': 'a', 'emissiveTexture': {'index': 0}}], "
                                            "'textures': [{'source': 0, 'extensions': {'%s': {'source': 1}}}], "
                                            "'extensionsUsed': ['%s']",
                                    extensions[i], extensions[i]));
        assert_string_equal(tr_name_text(material_at("m.gltf#a")->emissive_map.texture.path), "plain.png");
    }
}

#define TRANSFORMED(set, transform) \
    PAINTED "'extensionsUsed': ['KHR_texture_transform'], 'textures': [{'source': 0}], 'materials': [{'name': 'a', " \
            "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': " #set ", 'extensions': " \
            "{'KHR_texture_transform': {" transform "}}}}}]"

static void a_texture_transform_may_name_its_own_coordinates(void **state) {
    begin();
    test_gltf_write("up.gltf", TRANSFORMED(0, "'texCoord': 1"));
    test_gltf_write("down.gltf", TRANSFORMED(1, "'texCoord': 0"));
    assert_int_equal(material_at("up.gltf#a")->color_map.uv_set, 1);
    assert_int_equal(material_at("down.gltf#a")->color_map.uv_set, 0);
    assert_contains(refusal(TRANSFORMED(0, "'offset': [1]")), "2 numbers");
}

static void a_primitive_with_no_positions_is_passed_over(void **state) {
    begin();
    test_gltf_write("m.gltf", ONE_NODE
                    ", 'meshes': [{'primitives': [{'attributes': {'NORMAL': 0}}, {'attributes': {'POSITION': 0}}]}]");
    assert_int_equal(mesh_at("m.gltf#0")->part_count, 1);
    assert_contains(refusal(ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'NORMAL': 0}}]}]"), "POSITION");
}

static void a_later_gltf_is_read_unless_it_says_that_it_cannot_be(void **state) {
    begin();
    test_write_quoted("later.gltf", "{'asset': {'version': '2.1', 'minVersion': '2.0'}, 'nodes': [{}]}");
    assert_true(tr_assets_check(assets, TR_TYPE(tr_model), tr_intern("later.gltf"), &error));
    test_write_quoted("later.gltf", "{'asset': {'version': '2.1', 'minVersion': '2.1'}, 'nodes': [{}]}");
    assert_contains(refusal_of(test_scratch_path("later.gltf")), "needs glTF 2.1");
}

static void a_whole_model_is_one_mesh_that_no_mirror_turns_inside_out(void **state) {
    begin();
    test_gltf_write("m.gltf",
                    TRIANGLE ", 'nodes': [{'mesh': 0}, {'mesh': 0, 'scale': [-2, 1, 1], 'translation': [0, 0, 3]}]");
    const tr_mesh_data *whole = mesh_at("m.gltf");
    assert_vec3(whole->bounds.min, -2, 0, 0);
    assert_float_equal(volume_of(whole), 1, 1e-5f);
    assert_ptr_equal(mesh_at("m.gltf#sail"), mesh_at("m.gltf#0"));
    assert_null(tr_assets_mesh(assets, tr_mesh_at("m.gltf#saill"), &error));
    assert_contains(error.message, "no mesh \"saill\" among its 1; did you mean \"sail\"?");
}

static void meshes_follow_their_model_as_it_is_reloaded_and_unloaded(void **state) {
    begin();
    test_gltf_write("m.gltf", TRIANGLE ", " ONE_NODE);
    const uint64_t serial = mesh_at("m.gltf#0")->serial;
    const float grown[] = {0, 0, 0, 5, 0, 0, 0, 1, 0, 0};
    test_write_bytes("m 1.bin", grown, sizeof grown);
    test_log_capture();
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    test_log_release();
    assert_true(mesh_at("m.gltf#0")->bounds.max.x == 5 && !tr_serial_is_live(serial));
    assert_int_equal(tr_assets_unload_unused(assets), 2);
}

static void other_formats_are_read_too(void **state) {
    begin();
    test_write_text("m.mtl", "newmtl red\nKd 1 0 0\nd 0.5\nmap_Kd art\\red.png\n");
    test_write_text("M.OBJ", "mtllib m.mtl\no tile\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl red\nf 1 2 3 4\n");
    assert_true(mesh_at("M.OBJ#tile")->index_count == 6 && mesh_at("M.OBJ")->bounds.max.x == 2);
    const tr_material_options *red = material_at("M.OBJ#red");
    assert_true(red->color.g == 0 && red->color.a == 0.5f && red->alpha == TR_ALPHA_BLEND && red->metallic == 0);
    assert_string_equal(tr_name_text(red->color_map.texture.path), "art/red.png");
    assert_contains(refusal_of(test_write_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")), "broken");
}

static void write_utf16(const char *name, const char *text) {
    uint8_t bytes[256] = {0xff, 0xfe};
    for (size_t i = 0; text[i]; i++) bytes[2 + 2 * i] = (uint8_t)text[i];
    test_write_bytes(name, bytes, 2 + 2 * strlen(text));
}

static void an_obj_file_and_its_materials_load_however_they_were_saved(void **state) {
    begin();
    write_utf16("wide.obj", "mtllib wide.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nusemtl red\r\nf 1 2 3\r\n");
    write_utf16("wide.mtl", "newmtl red\r\nKd 1 0 0\r\nmap_Kd C:\\art\\red.png\r\n");
    test_write_text("textures/red.png", "");
    assert_true(mesh_at("wide.obj")->bounds.max.x == 2 && material_at("wide.obj#red")->color.g == 0);
    assert_string_equal(tr_name_text(material_at("wide.obj#red")->color_map.texture.path), "textures/red.png");
    test_write_text("wide.mtl", "\xef\xbb\xbfnewmtl red\nKd 1 1 0\nd 0\n");
    assert_true(tr_assets_reload_changed(assets) > 0 && material_at("wide.obj#red")->color.g == 1);
    assert_int_equal(material_at("wide.obj#red")->alpha, TR_ALPHA_OPAQUE);

    test_write_text("wide.mtl", "newmtl red\nKd 0 0 0\nmap_Kd a leaf.png \nmap_d a leaf.png\n");
    tr_assets_reload_changed(assets);
    const tr_material_options *leaf = material_at("wide.obj#red");
    assert_string_equal(tr_name_text(leaf->color_map.texture.path), "a leaf.png");
    assert_true(leaf->color.r == 1 && leaf->alpha == TR_ALPHA_CUTOUT);

    test_log_capture();
    test_write_text("old.obj", "# cr\xe9\xe9 \xe0 la main\nmtllib lost.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nf 1 2 3\n");
    assert_int_equal(mesh_at("old.obj")->index_count, 3);
    test_log_release();
    assert_contains(test_log_text(), "old.obj: its materials are plain, for want of ");
    assert_contains(test_log_text(), "lost.mtl");
}

static void a_collada_file_brings_its_camera_and_its_light(void **state) {
    begin();
    test_write_quoted(
        "m.dae",
        "<?xml version='1.0'?><COLLADA version='1.4.1'><library_cameras><camera id='c' name='c'><optics>"
        "<technique_common><perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>50</zfar>"
        "</perspective></technique_common></optics></camera></library_cameras><library_lights><light id='l'>"
        "<technique_common><point><color>1000 500 0</color></point></technique_common></light></library_lights>"
        "<library_visual_scenes><visual_scene id='s'><node id='eye' name='eye'><translate>0 0 5</translate>"
        "<instance_camera url='#c'/></node><node id='lamp' name='lamp'><translate>0 4 0</translate>"
        "<instance_light url='#l'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    if (!tr_scene_load(w, test_scratch_path("m.dae"), &error)) fail_msg("%s", error.message);
    const tr_obj eye = tr_find(w, "eye camera");
    assert_vec3(tr_affine_point(tr_world_matrix(w, eye), tr_v3(0, 1, -1)), 0, 1, 4);
    assert_float_equal(tr_get(w, eye, tr_camera)->field_of_view, 2 * atanf(0.5f), 1e-4f);
    const tr_light *light = tr_get(w, tr_find(w, "lamp light"), tr_light);
    assert_float_equal(light->intensity, 16 * TR_PI, 1e-3f);
    assert_true(light->color.r == 1 && light->color.b == 0);
    tr_world_destroy(w);
}

static void instances_become_children_and_a_hidden_node_is_inactive(void **state) {
    begin();
    test_gltf_floats(3, 0, 0, 0, 5, 0, 0);
    test_gltf_floats(3, 1, 1, 1, 2, 2, 2);
    test_gltf_write("m.gltf", TRIANGLE
                    ", 'extensionsRequired': ['EXT_mesh_gpu_instancing', 'KHR_node_visibility'], "
                    "'nodes': [{'name': 'grove', 'mesh': 0, 'translation': [0, 1, 0], 'children': [1], 'extensions': "
                    "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 1, 'SCALE': 2}}}}, "
                    "{'name': 'ghost', 'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}}}]");
    assert_int_equal(mesh_at("m.gltf")->index_count, 6);
    assert_vec3(mesh_at("m.gltf")->bounds.max, 7, 3, 0);
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    const char *scene = test_write_quoted(
        "s.json", "{'objects': [{'prefab': 'm.gltf', 'overrides': [{'id': '#0#1', 'name': 'oak'}]}]}");
    if (!tr_scene_load(w, scene, &error)) fail_msg("%s", error.message);
    assert_vec3(tr_world_position(w, tr_find(w, "oak")), 5, 1, 0);
    assert_false(tr_has(w, tr_find(w, "grove"), tr_mesh_renderer));
    assert_true(tr_has(w, tr_find(w, "ghost"), tr_mesh_renderer) && !tr_is_active(w, tr_find(w, "ghost")));
    tr_world_destroy(w);
}

static void normals_that_are_not_finite_are_made_anew(void **state) {
    begin();
    test_gltf_floats(3, NAN, NAN, NAN, 0, 0, 1, 0, 0, 1);
    test_gltf_write("m.gltf", ONE_NODE ", 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1}}]}]");
    assert_vec3(mesh_at("m.gltf#0")->vertices[0].normal, 0, 0, 1);
}

static void a_game_reads_a_model_once_for_its_prefab_and_its_meshes(void **state) {
    begin();
    test_gltf_write("once/m.gltf", TRIANGLE ", " ONE_NODE);
    test_write_text("once/troupe.json", "{}");
    tr_config *config = tr_config_load(test_scratch_path("once"), NULL);
    tr_app *app = tr_app_create(config, &(tr_app_options){.headless = true}, NULL);
    tr_world *w = tr_app_world(app);
    assert_true(tr_prefabs_load(tr_world_prefabs(w), tr_prefab_at("m.gltf"), NULL));
    remove(test_scratch_path("once/m 1.bin"));
    assert_non_null(tr_assets_mesh(tr_world_assets(w), tr_mesh_at("m.gltf#0"), NULL));
    tr_app_destroy(app);
    tr_config_free(config);
}

static void a_broken_model_is_refused_with_its_cause(void **state) {
    begin();
    test_gltf_bytes(1, "'type': 'SCALAR'", 0, 1, 3);
    test_gltf_floats(3, 0, 0, 0, 1, NAN, 0, 0, 1, 0);
    test_gltf_floats(1, 0, 2, 1);
#define PRIMITIVE(text) ONE_NODE ", 'meshes': [{'primitives': [{" text "}]}]"
    assert_contains(refusal(PRIMITIVE("'attributes': {'POSITION': 0}, 'indices': 1")),
                    "is 3, but there are only 3 vertices");
    assert_contains(refusal(PRIMITIVE("'attributes': {'POSITION': 2}")), "3: element 1 of this accessor is not finite");
    assert_contains(refusal(PRIMITIVE("'attributes': {'POSITION': 9}")), "2: this refers to number 9");
    assert_contains(refusal(PRIMITIVE("'attributes': {'POSITION': 3}")), "holds SCALAR");
    assert_contains(refusal(PRIMITIVE("'attributes': {'POSITION': 0}, 'mode': 1")), "do not make whole lines");
    assert_contains(refusal("'nodes': [{'children': [1]}, {'children': [0]}], 'scenes': [{'nodes': [0]}]"),
                    "node 0 is in a cycle");
    assert_contains(refusal("'nodes': [{'children': [0]}]"), "in a cycle");
    assert_contains(refusal("'nodes': [{'scale': [1e30, 1, 1], 'children': [1]}, {'scale': [1e30, 1, 1]}]"),
                    "not finite");
    assert_contains(refusal("'extensionsRequired': ['KHR_draco_mesh_compression']"), "needs Draco compression");
    assert_contains(refusal("'images': [{'uri': 'https://example.com/a.png'}]"), "is not the path of a file");
    assert_contains(refusal("'nodes': [{}], 'animations': [{'samplers': [{'input': 3, 'output': 0}], 'channels': "
                            "[{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}]}]"),
                    "go back in time");

    const char *path = test_gltf_write("bad.gltf", TRIANGLE ", " ONE_NODE);
    test_write_bytes("m 1.bin", "abc", 3);
    assert_contains(refusal_of(path), "cut short: it has 3 of");
    remove(test_scratch_path("m 1.bin"));
    assert_contains(refusal_of(path), "the buffer \"m 1.bin\"");
    assert_contains(refusal_of(test_write_bytes("cut.glb", "glTF\2\0\0\0\xff\0\0\0\2\0\0\0JSON{}", 22)), "22 of 255");
    test_gltf.accessors = "{'count': 60000000, 'bufferView': 0, 'componentType': 5126, 'type': 'VEC3'}";
    assert_contains(refusal(TRIANGLE), "but their buffer view has only 36");
}

static void no_damage_to_a_model_does_worse_than_fail(void **state) {
    size_t size;
    const uint8_t *whole = test_read_bytes(test_source_path("examples/models/figure.glb"), &size);
    const uint32_t text_size = whole[12] | (uint32_t)whole[13] << 8;
    uint8_t *copy = malloc(size);
    test_random random = {7};
    int loaded = 0;
    for (int i = 0; i < test_iterations(40); i++) {
        memcpy(copy, whole, size);
        uint32_t at = test_random_below(&random, i % 4 ? text_size : (uint32_t)size);
        while (i % 4 > 1 && at < text_size && (copy[at] < '0' || copy[at] > '9')) at++;
        copy[at] = (uint8_t)(i % 4 > 1 ? '0' + test_random_below(&random, 10) : test_random_below(&random, 256));
        error.message[0] = '\0';
        tr_model_data *model = tr_model_import(test_write_bytes("damaged.glb", copy, size), "m", &error);
        assert_true(model || error.message[0]);
        loaded += model != NULL;
        tr_model_free(model);
    }
    free(copy);
    assert_int_in_range(loaded, 1, test_iterations(40) - 1);
}

// ---- As a prefab ----

static void a_model_is_a_prefab_with_overrides_that_saves_as_one(void **state) {
    begin();
    test_gltf_write("art/m.gltf", TRIANGLE
                    ", 'nodes': [{'name': 'arm', 'translation': [1, 0, 0], 'children': [1, 2]}, "
                    "{'name': 'arm', 'mesh': 0, 'camera': 0}, {'name': 'a/b', 'extensions': {'KHR_lights_punctual': "
                    "{'light': 0}}}], 'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 2, "
                    "'znear': 0, 'zfar': 9}}], 'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', "
                    "'intensity': 7, 'spot': {'outerConeAngle': 0.5}}]}}");
    const char *scene = test_write_quoted(
        "s.json",
        "{'objects': [{'id': 'm', 'prefab': 'art/m.gltf', 'changes': [{'type': 'Transform', 'position': [0, 5, 0]}], "
        "'overrides': [{'id': '#1', 'name': 'hand', 'children': [{'name': 'sword'}]}]}]}");
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    if (!tr_scene_load(w, scene, &error)) fail_msg("%s", error.message);
    const tr_obj hand = tr_find(w, "hand");
    const tr_light *light = tr_get(w, tr_find(w, "a/b"), tr_light);
    const tr_camera *camera = tr_get(w, hand, tr_camera);
    assert_vec3(tr_world_position(w, tr_find(w, "sword")), 1, 5, 0);
    assert_string_equal(tr_name_text(tr_get(w, hand, tr_mesh_renderer)->mesh.path), "art/m.gltf#0");
    assert_true(camera->height == 4 && camera->lens == TR_LENS_ORTHOGRAPHIC && !tr_enabled(w, hand, camera));
    assert_true(light->kind == TR_LIGHT_SPOT && light->intensity == 7 && light->cone_outer == 1);
    char *saved = tr_scene_save_text(w, NULL, NULL);
    assert_true(strstr(saved, "art/m.gltf") && strstr(saved, "sword") && !strstr(saved, "MeshRenderer"));
    tr_bytes_free(saved);
    assert_string_equal(tr_name_of(w, tr_spawn_prefab(w, tr_prefab_at("art/m.gltf"), NULL)), "m");
    assert_true(tr_scene_load(w, test_scratch_path("art/m.gltf"), NULL) && tr_object_count(w) == 13);
    tr_world_destroy(w);
}

static void info_describes_a_model_and_check_finds_its_faults(void **state) {
    begin();
    const char *path =
        test_gltf_write("game/m.gltf", TRIANGLE ", 'nodes': [{'name': 'a', 'mesh': 0, 'translation': [1, 2, 3]}]");
    const test_process info = test_run_troupe("info", path, "--json");
    assert_contains(info.out, "{\"kind\": \"model\", \"triangles\": 1,");
    assert_contains(info.out, "\"bbox\": {\"min\": [1, 2, 3], \"max\": [2, 3, 3]}");
    assert_contains(info.out, "\"name\": \"a\", \"id\": \"a\", \"world_position\": [1, 2, 3]}");
    test_write_text("game/cut.glb", "glTF");
    test_write_text("game/PLAIN.MATERIAL", "{}");
    test_write_quoted("game/s.json", "{'objects': [{'prefab': 'm.gltf'}, {'components': [{'type': 'MeshRenderer', "
                                     "'mesh': 'box', 'material': 'metl'}]}]}");
    const test_process check = test_run_troupe("check", test_scratch_path("game"));
    assert_contains(check.out, "4 files, 2 errors");
    assert_contains(check.err, "cut.glb: the file is cut short");
    assert_contains(check.err, "did you mean \"metal\"?");
    tr_assets_destroy(assets);
    assets = NULL;
}

TEST_MAIN(TEST(built_in_meshes_are_closed_and_need_no_cache), TEST(a_mesh_from_code_is_checked_completed_and_kept),
          TEST(a_material_file_states_only_what_differs), TEST(packed_attributes_and_every_kind_of_part_are_read),
          TEST(materials_keep_their_samplers_transforms_and_images),
          TEST(an_image_in_an_optional_format_gives_way_to_its_fallback),
          TEST(a_texture_transform_may_name_its_own_coordinates), TEST(a_primitive_with_no_positions_is_passed_over),
          TEST(a_later_gltf_is_read_unless_it_says_that_it_cannot_be),
          TEST(a_whole_model_is_one_mesh_that_no_mirror_turns_inside_out),
          TEST(meshes_follow_their_model_as_it_is_reloaded_and_unloaded), TEST(other_formats_are_read_too),
          TEST(an_obj_file_and_its_materials_load_however_they_were_saved),
          TEST(a_collada_file_brings_its_camera_and_its_light),
          TEST(instances_become_children_and_a_hidden_node_is_inactive),
          TEST(normals_that_are_not_finite_are_made_anew),
          TEST(a_game_reads_a_model_once_for_its_prefab_and_its_meshes), TEST(a_broken_model_is_refused_with_its_cause),
          TEST(no_damage_to_a_model_does_worse_than_fail), TEST(a_model_is_a_prefab_with_overrides_that_saves_as_one),
          TEST(info_describes_a_model_and_check_finds_its_faults))
