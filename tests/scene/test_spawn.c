// Prefabs spawned by code, the cache that they come from, and loads in two steps.
#include "prefabs.h"

#include "base/text.h"

#include <troupe/unstable/authoring.h>

#include <pthread.h>

TR_STRUCT(Nest, (tr_prefab, brood) (tr_obj, last));
TR_STRUCT(Hive, (tr_prefab, brood));
TR_STRUCT(Egg, (tr_vec3, laid_at) (int32_t, age));

static void lay(tr_world *w, tr_obj o, Nest *self, float dt) {
    self->last = tr_spawn_prefab(w, self->brood, &(tr_spawn_options){.parent = o, .position = &(tr_vec3){1, 2, 3}});
}

static void egg_attach(tr_world *w, tr_obj o, Egg *self) {
    self->laid_at = tr_world_position(w, o);
}

static void egg_update(tr_world *w, tr_obj o, Egg *self, float dt) {
    self->age++;
}

TR_COMPONENT(Nest, .on_update = lay);
TR_COMPONENT(Hive);
TR_COMPONENT(Note, .multiple = true);
TR_COMPONENT(Egg, .on_attach = egg_attach, .on_update = egg_update);

TR_SYSTEM(swarm, (read, Hive, hive) (command, tr_commands, commands)) {
    const tr_vec3 at = tr_v3((float)it.obj.index, 0, 0);
    const tr_obj cell = tr_command_spawn(commands, "Cell");
    const tr_obj bee =
        tr_command_spawn_prefab(commands, hive->brood, &(tr_spawn_options){.parent = cell, .position = &at});
    tr_command_add(commands, cell, Turret, .target = bee);
    tr_command_set_parent(commands, tr_command_spawn(commands, "Pollen"), bee);
}

static const char *const EGG =
    "{'name': 'Egg', 'components': [{'type': 'Transform', 'scale': [2, 2, 2]}, {'type': 'Egg'}]}";

static void each_spawn_has_objects_lists_and_references_of_its_own(void **state) {
    write_prefabs();
    tr_world *w = empty_world((tr_world_options){0});
    const tr_obj towers[] = {tr_spawn_prefab(w, tr_prefab_at("tower.json"), NULL),
                             tr_spawn_prefab(w, tr_prefab_at("keep.json"), NULL)};
    *tr_list_mut(w, &tr_mut(w, towers[0], Everything)->cells, 0) = 9;
    assert_int_equal(*tr_list_get(w, &tr_get(w, towers[1], Everything)->cells, 0), 1);
    for (size_t i = 0; i < COUNT(towers); i++) {
        const Note *note = tr_list_get(w, &tr_get(w, towers[i], Everything)->notes, 0);
        assert_string_equal(tr_string_get(w, &note->text), "guard");
        assert_true(tr_same(*tr_list_get(w, &note->about, 1), within(w, towers[i], "Sight")));
    }
    tr_clone(w, towers[1]);
    const char *text = save(w);
    assert_contains(text, json("'prefab': 'tower.json',\n      'changes': [\n        {'type': 'Everything', 'cells': "
                               "[9, 2]}\n      ]\n    },"));
    assert_contains(text, json("'prefab': 'keep.json'\n    },"));
    assert_contains(text, json("'prefab': 'keep.json'\n    }\n"));
    tr_world_destroy(w);
}

static void lists_go_to_their_own_components_and_are_rewound_with_them(void **state) {
    write_prefab("board.json",
                 "{'components': [{'type': 'Note', 'text': 'first'}, {'type': 'Everything', 'cells': [4]},"
                 "{'type': 'Note', 'text': 'second'}]}");
    write_prefab("chest.json", "{'components': [{'type': 'Everything', 'cells': [5]}]}");
    tr_world *w = empty_world((tr_world_options){.history = 4});
    const char *paths[] = {"chest.json", "board.json"};
    tr_obj made = TR_NO_OBJ;
    for (int i = 0; i < 4; i++) {
        tr_tick(w);
        made = tr_spawn_prefab(w, tr_prefab_at(paths[i % 2]), NULL);
        tr_tick(w);
        const uint64_t hash = tr_hash(w);
        tr_destroy(w, made);
        tr_tick(w);
        assert_true(tr_rewind(w, 1) && tr_hash(w) == hash);
    }
    assert_string_equal(tr_string_get(w, &tr_get(w, made, Note)->text), "second");
    assert_null(strstr(save(w), "changes"));
    tr_world_destroy(w);
}

static void a_hook_spawns_in_place_and_keeps_its_pointers(void **state) {
    write_prefab("egg.json", EGG);
    tr_world *w =
        load(NULL, scene_with("{'type': 'Transform', 'position': [10, 0, 0]}, {'type': 'Nest', 'brood': 'egg.json'}"));
    for (int i = 0; i < 300; i++) {
        tr_tick(w);
        const tr_obj egg = tr_get(w, tr_find(w, "it"), Nest)->last;
        assert_true(tr_get(w, egg, Egg)->laid_at.x == 11 && tr_get(w, egg, Egg)->age == 0);
        assert_true(tr_get(w, egg, tr_transform)->scale.x == 2);
    }
    assert_int_equal(tr_get(w, tr_find(w, "Egg"), Egg)->age, 299);
    tr_world_destroy(w);
}

static void placing_gives_a_transform_and_a_dead_parent_gives_no_object(void **state) {
    write_prefab("bare.json", "{}");
    tr_world *w = empty_world((tr_world_options){0});
    const tr_quat turn = {0, 0, 1, 0};
    const tr_obj o = tr_spawn_prefab(w, tr_prefab_at("bare.json"), &(tr_spawn_options){.rotation = &turn});
    assert_true(tr_get(w, o, tr_transform)->rotation.z == 1 && tr_get(w, o, tr_transform)->scale.x == 1);
    tr_destroy(w, o);
    const uint64_t hash = tr_hash(w);
    assert_int_equal(tr_spawn_prefab(w, tr_prefab_at("bare.json"), &(tr_spawn_options){.parent = o}).index, 0);
    assert_int_equal(tr_spawn_prefab(w, (tr_prefab){0}, NULL).index, 0);
    assert_true(tr_hash(w) == hash && tr_prefab_of(w, o).path.hash == 0);
    tr_world_destroy(w);
}

static void a_system_spawns_with_a_handle_for_further_commands_on_any_threads(void **state) {
    write_prefab("egg.json", EGG);
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        tr_world *w = empty_world((tr_world_options){.threads = 1 + 3 * i});
        for (int j = 0; j < 2000; j++) tr_add(w, tr_spawn(w, NULL), Hive, .brood = tr_prefab_at("egg.json"));
        tr_tick(w);
        const tr_obj cell = tr_find(w, "Cell"), bee = tr_get(w, cell, Turret)->target;
        assert_true(tr_same(tr_parent(w, bee), cell) && tr_get(w, bee, Egg)->laid_at.x == 1);
        assert_string_equal(tr_name_of(w, tr_first_child(w, bee)), "Pollen");
        assert_int_equal(tr_object_count(w), 8000);
        hashes[i] = tr_hash(w);
        tr_world_destroy(w);
    }
    assert_true(hashes[0] == hashes[1]);
}

static void a_missing_or_broken_prefab_logs_once_and_gives_no_object(void **state) {
    write_prefab("cracked.json", "{'name': 5}");
    tr_world *w = empty_world((tr_world_options){0});
    tr_add(w, tr_spawn(w, NULL), Nest, .brood = tr_prefab_at("cracked.json"));
    tr_add(w, tr_spawn(w, NULL), Hive, .brood = tr_prefab_at("absent.json"));
    test_log_capture();
    for (int i = 0; i < 3; i++) tr_tick(w);
    test_log_release();
    assert_int_equal(test_log_count("cracked.json:1:"), 1);
    assert_int_equal(test_log_count("absent.json spawns nothing"), 1);
    assert_int_equal(tr_object_count(w), 2 + 3 * 2);
    assert_int_equal(tr_parent(w, tr_find(w, "Pollen")).index, 0);
    tr_world_destroy(w);
}

static void ticks_that_run_again_give_the_same_whatever_happens_on_the_disk(void **state) {
    write_prefab("egg.json", EGG);
    tr_world *w = empty_world((tr_world_options){.history = 4});
    tr_add(w, tr_spawn(w, NULL), Nest, .brood = tr_prefab_at("egg.json"));
    tr_add(w, tr_spawn(w, NULL), Nest, .brood = tr_prefab_at("late.json"));
    test_log_capture();
    for (int i = 0; i < 4; i++) tr_tick(w);
    test_log_release();
    const uint64_t hash = tr_hash(w);
    write_prefab("egg.json", "{'name': 'Stone'}");
    write_prefab("late.json", EGG);
    assert_true(tr_prefabs_load(tr_world_prefabs(w), tr_prefab_at("late.json"), NULL));
    assert_true(tr_rewind(w, 3));
    for (int i = 0; i < 3; i++) tr_tick(w);
    assert_true(tr_hash(w) == hash);
    tr_world_destroy(w);
}

static void prefabs_that_fields_name_are_read_with_the_scene_even_in_a_circle(void **state) {
    const char *hen = write_prefab("hen.json", "{'components': [{'type': 'Hive', 'brood': 'chick.json'}]}");
    const char *chick = write_prefab("chick.json", "{'components': [{'type': 'Hive', 'brood': 'hen.json'}]}");
    tr_world *w =
        load(NULL, scene_with("{'type': 'Hive', 'brood': 'hen.json'}, {'type': 'Nest', 'brood': 'absent.json'}"));
    assert_true(remove(hen) == 0 && remove(chick) == 0);
    assert_true(tr_has(w, tr_spawn_prefab(w, tr_prefab_at("chick.json"), NULL), Hive));
    tr_error error;
    assert_false(tr_prefabs_load(tr_world_prefabs(w), tr_prefab_at("absent.json"), &error));
    assert_contains(error.file, "absent.json");
    tr_world_destroy(w);
}

static void an_instance_whose_prefab_cannot_be_read_is_not_saved(void **state) {
    const char *path = write_prefab("brief.json", "{'name': 'Brief'}");
    tr_world *w = load(NULL, scene_of("{'prefab': 'brief.json'}")), *other = empty_world((tr_world_options){0});
    tr_snapshot *snapshot = tr_snapshot_take(w);
    tr_snapshot_restore(other, snapshot);
    assert_string_equal(save(other), save(w));
    tr_prefabs *fresh = tr_prefabs_create(test_scratch_path("."));
    tr_world_set_prefabs(other, fresh);
    assert_int_equal(remove(path), 0);
    tr_error error;
    assert_false(print_to(other, test_scratch_path("out.json"), &error));
    assert_contains(error.message, json("Brief: its prefab 'brief.json' cannot be read"));
    tr_prefabs_release(fresh);
    tr_snapshot_free(snapshot);
    tr_world_destroy(other);
    tr_world_destroy(w);
}

// ---- Two steps ----

typedef struct visitor {
    tr_prefabs *prefabs;
    const char *path;
    uint64_t hash;
} visitor;

static void *load_and_spawn(void *argument) {
    visitor *v = argument;
    tr_scene *scene = tr_scene_read(v->path, &(tr_scene_options){.prefabs = v->prefabs}, NULL);
    tr_world *w = tr_world_create(NULL);
    if (scene && tr_scene_add(w, scene, TR_NO_OBJ, NULL, NULL) &&
        tr_spawn_prefab(w, tr_prefab_at("keep.json"), NULL).index)
        v->hash = tr_hash(w);
    tr_scene_free(scene);
    tr_world_destroy(w);
    return NULL;
}

static void threads_share_one_cache(void **state) {
    write_prefabs();
    const char *path = write_prefab("level.json", "{'prefab': 'tower.json'}");
    for (int round = 0; round < 10; round++) {
        tr_prefabs *prefabs = tr_prefabs_create(test_scratch_path("."));
        visitor visitors[4];
        pthread_t threads[COUNT(visitors)];
        for (size_t i = 0; i < COUNT(visitors); i++) {
            visitors[i] = (visitor){prefabs, path, 0};
            assert_int_equal(pthread_create(&threads[i], NULL, load_and_spawn, &visitors[i]), 0);
        }
        for (size_t i = 0; i < COUNT(visitors); i++) pthread_join(threads[i], NULL);
        for (size_t i = 0; i < COUNT(visitors); i++)
            assert_true(visitors[i].hash && visitors[i].hash == visitors[0].hash);
        tr_prefabs_release(prefabs);
    }
}

static void a_scene_that_was_read_is_added_any_number_of_times_and_gives_its_roots(void **state) {
    write_prefabs();
    tr_scene *scene = tr_scene_read(write_prefab("level.json", "{'prefab': 'gun.json'}, {'name': 'Rock'}"), NULL, NULL);
    tr_world *w = tr_world_create(NULL);
    tr_obj roots[2], holder = tr_spawn(w, NULL);
    assert_int_equal(tr_scene_root_count(scene), 2);
    assert_true(tr_scene_add(w, scene, TR_NO_OBJ, NULL, NULL) && tr_scene_add(w, scene, holder, roots, NULL));
    assert_true(tr_same(tr_first_child(w, holder), roots[0]) && tr_same(tr_next_sibling(w, roots[0]), roots[1]));
    assert_true(tr_same(tr_get(w, roots[0], Turret)->target, tr_first_child(w, roots[0])));
    tr_destroy(w, holder);
    assert_false(tr_scene_add(w, scene, holder, NULL, NULL));
    assert_int_equal(tr_object_count(w), 3);
    tr_scene_free(scene);
    tr_world_destroy(w);
}

static void list_error(void *context, const tr_error *error) {
    tr_text_printf(context, "%s:%d ", strrchr(error->file, '/') + 1, error->line);
}

static void list_asset(void *context, const tr_asset_use *use) {
    tr_text_printf(context, "%s=%s@%s:%d:%s ", use->type->c_name, tr_name_text(use->path),
                   strrchr(use->place.file, '/') + 1, use->place.line, use->object);
}

static void every_error_is_listed_once_with_those_in_prefabs(void **state) {
    write_prefab("worn.json", "{'name': 1,\n'tag': 2}");
    const char *path =
        write_prefab("level.json", "{'id': 'a', 'prefab': 'worn.json', 'overrides': [{'id': 'x', 'children': [{}]}]},\n"
                                   "{'prefab': 'worn.json'},\n{'prefab': 'absent.json'},\n"
                                   "{'components': [{'type': 'Turret', 'target': 'a/x',\n'range': 0}]}");
    tr_text errors = {0};
    tr_error first;
    assert_null(tr_scene_read(path, &(tr_scene_options){.on_error = list_error, .context = &errors}, &first));
    assert_string_equal(errors.at, "worn.json:1 worn.json:2 level.json:3 level.json:5 ");
    assert_contains(first.message, json("'name' must be a string"));
    tr_text_free(&errors);
}

static void assets_are_told_with_their_places_whether_or_not_the_prefab_was_cached(void **state) {
    write_prefab("bell.json", "{'name': 'Bell', 'components': [\n{'type': 'Everything', 'sound': 'ding.ogg'}]}");
    const char *path = write_prefab("level.json", "{'prefab': 'bell.json'}, {'name': 'B', 'prefab': 'bell.json',\n\n"
                                                  "'changes': [{'type': 'Everything', 'sound': 'dong.ogg'}]}");
    tr_prefabs *prefabs = tr_prefabs_create(test_scratch_path("."));
    for (int i = 0; i < 2; i++) {
        tr_text uses = {0};
        tr_scene_free(tr_scene_read(
            path, &(tr_scene_options){.prefabs = prefabs, .on_asset = list_asset, .context = &uses}, NULL));
        assert_string_equal(uses.at, "Sound=ding.ogg@bell.json:2:Bell Sound=dong.ogg@level.json:3:B ");
        tr_text_free(&uses);
    }
    tr_prefabs_release(prefabs);
}

static bool until_most_is_done(void *context, float done) {
    float *last = context;
    assert_true(done >= *last && done <= 1);
    *last = done;
    return done < 0.8f;
}

static void progress_grows_and_can_call_the_reading_off(void **state) {
    tr_text objects = {0};
    for (int i = 0; i < 5000; i++) tr_text_add(&objects, "{},");
    float last = 0;
    tr_error error;
    assert_null(tr_scene_read(write_prefab("level.json", objects.at),
                              &(tr_scene_options){.on_progress = until_most_is_done, .context = &last}, &error));
    assert_contains(error.message, "called off");
    assert_true(last >= 0.8f && last < 0.9f);
    tr_text_free(&objects);
}

static void a_preview_runs_no_hook_and_saves_as_the_file_says(void **state) {
    tr_scene *scene = tr_scene_read(
        test_write_text("spy.json",
                        json("{'$schema': 's.json', 'objects': [{'active': false, 'components': [{'type': 'Spy'}]}]}")),
        NULL, NULL);
    test_log_capture();
    tr_world *w = tr_scene_preview(scene);
    tr_scene_free(scene);
    assert_true(print_to(w, test_scratch_path("out.json"), NULL));
    tr_world_destroy(w);
    test_log_release();
    assert_string_equal(test_log_text(), "");
    const char *text = test_read_text(test_scratch_path("out.json"));
    assert_contains(text, json("'active': false,\n      'components': [\n        {'type': 'Spy', 'watched': null}"));
    assert_contains(text, json("'$schema': 's.json'"));
}

TR_STRUCT(Keel, (int32_t, depth, .init = 7));
TR_COMPONENT(Keel);
TR_STRUCT(Skiff);
TR_COMPONENT(Skiff, .needs = TR_TYPES(Keel));

// A reload of the code frees them, and keeps the prefab.
static void a_prefab_has_its_own_copy_of_the_defaults_of_what_it_only_needs(void **state) {
    const char *text = "{\"objects\": [{\"components\": [{\"type\": \"Skiff\"}]}]}";
    const tr_prefab skiff = tr_prefab_at(test_write_text("skiff.json", text));
    tr_world *world = tr_world_create(NULL);
    assert_true(tr_prefabs_load(tr_world_prefabs(world), skiff, NULL));
    Keel *defaults = (Keel *)TR_TYPE(Keel)->defaults;
    defaults->depth = -1;
    const tr_obj made = tr_spawn_prefab(world, skiff, NULL);
    defaults->depth = 7;
    assert_int_equal(tr_get(world, made, Keel)->depth, 7);
    tr_world_destroy(world);
}

TEST_MAIN(TEST(a_prefab_has_its_own_copy_of_the_defaults_of_what_it_only_needs),
          TEST(each_spawn_has_objects_lists_and_references_of_its_own),
          TEST(lists_go_to_their_own_components_and_are_rewound_with_them),
          TEST(a_hook_spawns_in_place_and_keeps_its_pointers),
          TEST(placing_gives_a_transform_and_a_dead_parent_gives_no_object),
          TEST(a_system_spawns_with_a_handle_for_further_commands_on_any_threads),
          TEST(a_missing_or_broken_prefab_logs_once_and_gives_no_object),
          TEST(ticks_that_run_again_give_the_same_whatever_happens_on_the_disk),
          TEST(prefabs_that_fields_name_are_read_with_the_scene_even_in_a_circle),
          TEST(an_instance_whose_prefab_cannot_be_read_is_not_saved), TEST(threads_share_one_cache),
          TEST(a_scene_that_was_read_is_added_any_number_of_times_and_gives_its_roots),
          TEST(every_error_is_listed_once_with_those_in_prefabs),
          TEST(assets_are_told_with_their_places_whether_or_not_the_prefab_was_cached),
          TEST(progress_grows_and_can_call_the_reading_off), TEST(a_preview_runs_no_hook_and_saves_as_the_file_says))
