// Playing a model's clips, and the numbers that other readers give for public models. No device is needed.
#include "assets/mesh_build.h"
#include "assets/model_data.h"
#include "support/gltf.h"

// ---- A world with one actor, who writes down its events ----

static const char *heard;

TR_STRUCT(Ear);
static void hear(tr_world *world, tr_obj obj, Ear *self, tr_event *event) {
    const tr_animation_event *reached = tr_event_as(event, tr_animation_event);
    if (reached) heard = test_format("%s%s", heard, tr_name_text(reached->name));
    if (tr_clip_ended(event, "walk")) heard = test_format("%s.", heard);
}
TR_COMPONENT(Ear, .on_event = hear);

static tr_assets *assets;
static tr_world *w;
static tr_obj actor;

static void strike(void) {
    if (w) tr_world_destroy(w);
    tr_assets_destroy(assets);
    w = NULL, assets = NULL;
}

static void stage(const char *folder, const char *path) {
    strike();
    assets = tr_assets_create(folder);
    w = tr_world_create(&(tr_world_options){.tick_rate = 4, .history = 16});
    tr_world_set_assets(w, assets);
    tr_prefabs *prefabs = tr_prefabs_create(folder);
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    actor = tr_spawn_prefab(w, tr_prefab_at(path), NULL);
    assert_non_null(tr_add(w, actor, Ear));
    heard = "";
}

static const char *clip_of(const char *name, const char *keying, int values, const char *path, int node) {
    return test_format("{'name': '%s', 'samplers': [{'input': 1, 'output': %d, 'interpolation': '%s'}], "
                       "'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
                       name, values, keying, node, path);
}

// Each clip lasts four ticks. The hip holds the hand, which holds the mesh.
static void stage_figure(void) {
    test_gltf_begin();
    test_gltf_floats(1, 0, 1);
    test_gltf_floats(3, 0, 0, 0, 4, 0, 0);
    test_gltf_floats(3, 0, 8, 0, 0, 8, 0);
    test_gltf_floats(1, 0, -1, 8, 0, 1, 0);
    test_gltf_floats(4, 0, 0, 0, 1, 0, 0, 1, 0);
    test_gltf_bytes(4, "'type': 'VEC4'", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    test_gltf_bytes(4, "'type': 'VEC4', 'normalized': true", 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0);
    test_gltf_write(
        "m.gltf",
        test_format(
            "'nodes': [{'name': 'hip', 'children': [1]}, {'name': 'hand', 'translation': [1, 0, 0]}, {'name': 'face', "
            "'mesh': 0, 'skin': 0}], 'skins': [{'joints': [0, 1]}], 'meshes': [{'weights': [0.5], 'primitives': "
            "[{'attributes': "
            "{'POSITION': 0, 'JOINTS_0': 6, 'WEIGHTS_0': 7}, 'targets': [{'POSITION': 0}]}]}], 'animations': "
            "[%s,%s,%s,%s,%s,%s]",
            clip_of("walk", "LINEAR", 2, "translation", 0), clip_of("hop", "STEP", 2, "translation", 0),
            clip_of("fly", "LINEAR", 3, "translation", 0), clip_of("smile", "CUBICSPLINE", 4, "weights", 2),
            clip_of("turn", "LINEAR", 5, "rotation", 0), clip_of("wave", "LINEAR", 3, "translation", 1)));
    stage(test_scratch_path("."), "m.gltf");
}

static void tick(int count) {
    while (count-- > 0) tr_tick(w);
}

static tr_vec3 place_of(const char *bone) {
    return tr_world_position(w, tr_find_bone(w, actor, bone));
}

static tr_model_animator *animator(void) {
    return tr_mut(w, actor, tr_model_animator);
}

// The box around the actor as it would be drawn.
static tr_bounds3 posed_bounds(void) {
    tr_bounds3 bounds = tr_bounds3_empty();
    tr_each_object (w, o, .type = TR_TYPE(tr_mesh_renderer)) {
        const tr_mesh_data *mesh = tr_assets_mesh(assets, tr_get(w, o, tr_mesh_renderer)->mesh, NULL);
        const tr_skeleton *skeleton = tr_get(w, o, tr_skeleton);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            tr_vec3 at = mesh->vertices[v].position, sum = {0};
            for (size_t t = 0; t < mesh->target_count; t++)
                at = tr_vec3_add(at, tr_vec3_scale(mesh->targets[t * mesh->vertex_count + v].position,
                                                   *tr_list_get(w, &tr_get(w, o, tr_morph)->weights, t)));
            for (size_t i = 0; skeleton && i < 4; i++) {
                const size_t j = mesh->skin[v].joints[i];
                const tr_affine m = tr_affine_mul(tr_world_matrix(w, *tr_list_get(w, &skeleton->joints, j)),
                                                  mesh->joints[j].inverse_bind);
                sum = tr_vec3_add(sum, tr_vec3_scale(tr_affine_point(m, at), mesh->skin[v].weights[i]));
            }
            tr_bounds3_add(&bounds, skeleton ? sum : tr_affine_point(tr_world_matrix(w, o), at));
        }
    }
    return bounds;
}

// ---- Playing ----

static void keys_are_stepped_straight_or_curved(void **state) {
    stage_figure();
    tick(1);
    assert_vec3(posed_bounds().max, 2.5f, 1.5f, 0);
    assert_true(tr_play_clip(w, actor, "walk") && !tr_play_clip(w, actor, "run") && tr_has_clip(w, actor, "5"));
    tick(5);
    assert_vec3(place_of("hip"), 1, 0, 0);
    assert_true(tr_play_clip(w, actor, "walk") && animator()->time == 0.25f);
    tr_play_clip(w, actor, "hop");
    tick(3);
    assert_vec3(place_of("hip"), 0, 0, 0);
    tr_play_clip(w, actor, "turn");
    const tr_obj sword = tr_spawn(w, NULL);
    tr_add(w, sword, tr_transform, .position = tr_v3(1, 0, 0));
    tr_set_parent(w, sword, tr_find_bone(w, actor, "hand"));
    tick(1);
    assert_vec3(tr_world_position(w, sword), sqrtf(2), sqrtf(2), 0);
    tr_play_clip(w, actor, "smile");
    assert_vec3(posed_bounds().max, 1, 0, 0);
    tick(2);
    assert_vec3(posed_bounds().max, 3, 2, 0);
}

static void a_fade_can_interrupt_another_with_no_jump(void **state) {
    stage_figure();
    tr_play_clip(w, actor, "walk");
    assert_true(tr_cross_fade(w, actor, "fly", 1));
    tick(2);
    assert_vec3(place_of("hip"), 1, 4, 0);
    assert_true(tr_cross_fade(w, actor, NULL, 0.5f));
    assert_vec3(place_of("hip"), 1, 4, 0);
    tick(1);
    assert_vec3(place_of("hip"), 0.75f, 2, 0);
    tick(1);
    assert_vec3(place_of("hip"), 0, 0, 0);
    assert_int_equal(animator()->fades.count, 0);
    for (int i = 0; i < 20; i++, tick(1)) tr_cross_fade(w, actor, i % 2 ? "walk" : "fly", 100);
    assert_int_equal(animator()->fades.count, TR_MODEL_MAX_FADES);
}

static void a_layer_replaces_only_its_own_tracks_and_bones(void **state) {
    stage_figure();
    tr_play_clip(w, actor, "walk");
    tr_play_layer(w, actor, "arm", "wave", 0)->weight = 0.5f;
    tick(1);
    assert_vec3(place_of("hand"), 1.5f, 4, 0);
    tr_play_layer(w, actor, "top", "fly", 0)->bone = tr_intern("hand");
    tick(1);
    assert_vec3(place_of("hip"), 2, 0, 0);
    tr_play_layer(w, actor, "top", "fly", 0)->bone = tr_intern("hip");
    assert_true(tr_play_layer(w, actor, "arm", NULL, 0) && !tr_play_layer(w, actor, "arm", "nod", 0));
    tick(1);
    assert_vec3(place_of("hand"), 1, 8, 0);
}

static void events_come_once_each_and_in_order_at_any_speed(void **state) {
    stage_figure();
    tr_model_clip *walk =
        tr_list_push(w, &animator()->clips, tr_model_clip, tr_value(tr_model_clip, .name = tr_intern("walk")));
    const float times[] = {1, 0.5f, 0};
    for (size_t i = 0; i < 3; i++)
        tr_list_push(w, &walk->events, tr_model_event,
                     ((tr_model_event){times[i], tr_intern(test_format("%c", "cba"[i]))}));
    tr_play_clip(w, actor, "walk");
    tick(5);
    assert_string_equal(heard, "abca");
    animator()->speed = 10;
    tick(1);
    assert_string_equal(heard, "abcabcabcab");
    tr_list_mut(w, &animator()->clips, 0)->once = true;
    tick(3);
    assert_string_equal(heard, "abcabcabcabc.");
    assert_true(animator()->finished);
    assert_vec3(place_of("hip"), 4, 0, 0);
}

static void playback_rewinds_and_repeats_exactly(void **state) {
    stage_figure();
    tick(1);
    uint64_t hashes[12];
    for (int pass = 0; pass < 2; pass++) {
        test_random random = {3};
        for (size_t i = 0; i < 12; i++) {
            const char *clip = test_format("%u", test_random_below(&random, 6));
            tick(1);
            if (pass) assert_int_equal(tr_hash(w), hashes[i]);
            hashes[i] = tr_hash(w);
            assert_true(i % 3 ? tr_cross_fade(w, actor, clip, 0.9f)
                              : tr_play_layer(w, actor, "up", clip, 0.6f) != NULL);
        }
        if (!pass) assert_true(tr_rewind(w, 12));
    }
}

// ---- Public models ----

static tr_vec3 vector_in(tr_json json, const char *key) {
    float v[3];
    assert_true(tr_json_floats(tr_json_get(json, key), v, 3, NULL));
    return tr_v3(v[0], v[1], v[2]);
}

static float number_in(tr_json json, const char *key) {
    float value = 0;
    assert_true(tr_json_float(tr_json_get(json, key), &value, NULL));
    return value;
}

static void assert_bounds(tr_bounds3 bounds, tr_json expected) {
    test_assert_vec3(bounds.min, vector_in(expected, "min"), "min", tr_json_place_of(expected).line);
    test_assert_vec3(bounds.max, vector_in(expected, "max"), "max", tr_json_place_of(expected).line);
}

static size_t node_in(const tr_model_info *model, tr_json json) {
    size_t i = 0;
    while (i < model->node_count && (float)model->nodes[i].number != number_in(json, "index")) i++;
    assert_true(i < model->node_count);
    return i;
}

static void assert_sample(const tr_model_info *model, tr_json sample) {
    const tr_json nodes = tr_json_get(sample, "nodes");
    animator()->speed = 0;
    animator()->time = number_in(sample, "time");
    tick(1);
    assert_bounds(posed_bounds(), tr_json_get(sample, "bbox"));
    for (size_t i = 0; i < tr_json_count(nodes); i++) {
        const tr_json node = tr_json_at(nodes, i);
        const tr_affine found = tr_world_matrix(w, *tr_list_get(w, &animator()->nodes, node_in(model, node)));
        const tr_vec3 columns[] = {found.x, found.y, found.z, found.position};
        float m[16];
        assert_true(tr_json_floats(tr_json_get(node, "world_matrix"), m, 16, NULL));
        for (size_t c = 0; c < 4; c++)
            test_assert_vec3(columns[c], tr_v3(m[4 * c], m[4 * c + 1], m[4 * c + 2]), "matrix",
                             tr_json_place_of(node).line);
    }
}

static void assert_model(const tr_model_info *model, tr_json expected) {
    const tr_json named = tr_json_get(expected, "named_nodes"), clips = tr_json_get(expected, "animations");
    const tr_json posed = tr_json_get(expected, "bbox_posed");
    assert_int_equal(model->triangles, number_in(expected, "triangles"));
    assert_int_equal(tr_object_count(w) - 1, number_in(expected, "scene_nodes"));
    assert_int_equal(model->camera_count, number_in(expected, "cameras"));
    assert_int_equal(model->light_count, number_in(expected, "lights"));
    assert_bounds(model->bounds, tr_json_get(expected, "bbox"));
    assert_bounds(posed_bounds(), tr_json_count(posed) ? posed : tr_json_get(expected, "bbox"));
    for (size_t i = 0; i < tr_json_count(named); i++) {
        const tr_model_node_info *node = &model->nodes[node_in(model, tr_json_at(named, i))];
        assert_string_equal(tr_name_text(node->name), tr_json_text(tr_json_get(tr_json_at(named, i), "name")));
        test_assert_vec3(node->matrix.position, vector_in(tr_json_at(named, i), "world_position"), __FILE__, __LINE__);
    }
    assert_int_equal(model->clip_count, tr_json_count(clips));
    for (size_t i = 0; i < model->clip_count; i++) {
        const tr_json clip = tr_json_at(clips, i), samples = tr_json_get(clip, "samples");
        assert_true(tr_name_same(model->clips[i].name, tr_intern(tr_json_text(tr_json_get(clip, "name")))));
        assert_float_equal(model->clips[i].seconds, number_in(clip, "duration"), 1e-5f);
        assert_true(tr_play_clip(w, actor, test_format("%zu", i)) && tr_json_count(samples) > 0);
        for (size_t s = 0; s < tr_json_count(samples); s++) assert_sample(model, tr_json_at(samples, s));
    }
}

static void public_models_give_the_numbers_that_other_readers_do(void **state) {
    strike();
    tr_json_document *expected = tr_json_load(test_data_path("gltf/expected.json"), NULL, NULL);
    const tr_json models = tr_json_get(tr_json_root(expected), "models");
    assert_true(tr_json_count(models) >= 22);
    for (size_t i = 0; i < tr_json_count(models); i++) {
        const char *path = tr_json_text(tr_json_get(tr_json_at(models, i), "path"));
        stage(test_data_path("gltf"), path);
        assert_model(tr_assets_model(assets, tr_model_at(path), NULL), tr_json_at(models, i));
    }
    tr_json_free(expected);
    strike();
}

TEST_MAIN(TEST(keys_are_stepped_straight_or_curved), TEST(a_fade_can_interrupt_another_with_no_jump),
          TEST(a_layer_replaces_only_its_own_tracks_and_bones), TEST(events_come_once_each_and_in_order_at_any_speed),
          TEST(playback_rewinds_and_repeats_exactly), TEST(public_models_give_the_numbers_that_other_readers_do))
