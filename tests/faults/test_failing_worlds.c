// Scenes, prefabs, saved games and recordings, with each allocation and file call failing in turn.
// The sweeps try them all under test_iterations.
#include "base/reserve.h"
#include "faults/sweep.h"
#include "support/allocator.h"

#include <troupe/troupe.h>
#include <troupe/unstable/recording.h>

#include <sys/stat.h>

TR_STRUCT(Cargo, (tr_list(uint32_t), weights) (tr_string, label) (tr_obj, owner) (tr_name, port) (tr_prefab, spare));
TR_COMPONENT(Cargo);
TR_STRUCT(Dent, (float, depth));
TR_COMPONENT(Dent, .multiple = true);
TR_STRUCT(Tide, (uint32_t, height));
TR_SYSTEM(rise, (write_single, Tide, tide)) {
    tide->height++;
}

enum { MANY = 30000 };

static const char CRATE[] = "{'objects': [{'id': 'crate', 'components': [{'type': 'Cargo', 'weights': [1, 2]}],"
                            " 'children': [{'id': 'lid', 'name': 'lid', 'components': [{'type': 'Dent'}]}]}]}";
static const char BOAT[] = "{'objects': [{'id': 'boat', 'components': [{'type': 'tr_transform'}],"
                           " 'children': [{'id': 'load', 'prefab': 'crate.json'}]}]}";
static const char HARBOUR[] =
    "{'troupe': 1, 'author': 'Ada', 'singletons': [{'type': 'Tide', 'height': 3}, {'type': 'Weather'}], 'objects': ["
    " {'id': 'a', 'name': 'pier', 'tag': 'fixed', 'note': [1, {}], 'components': [{'type': 'Gull', 'cries': 2},"
    "  {'type': 'Cargo', 'label': 'tea', 'owner': 'b/load/lid', 'port': 'Hull', 'spare': 'crate.json', 'age': 1},"
    "  {'type': 'Dent', 'depth': 1}, {'type': 'Dent', 'active': false}], 'children': [{'name': 'post'}]},"
    " {'id': 'b', 'prefab': 'boat.json', 'overrides': [{'id': 'load/lid', 'name': 'top'}, {'id': 'gone', 'name': "
    "'x'}]}]}";

static const char *scene, *large_scene, *path;
static tr_world *w;

static const char *write_json(const char *name, const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
    return test_write_text(name, copy);
}

static void make_world(void) {
    if (!scene) {
        write_json("crate.json", CRATE);
        write_json("boat.json", BOAT);
        scene = write_json("harbour.json", HARBOUR);
        path = test_scratch_path("file");
    }
    w = tr_world_create(&(tr_world_options){.history = 4});
    tr_spawn_with(w, "resident", (Dent, .depth = 2));
    tr_tick(w);
}

static void make_harbour(void) {
    make_world();
    assert_true(tr_scene_load(w, scene, NULL));
    tr_tick(w);
}

static void make_crowd(void) {
    make_world();
    for (int i = 0; i < MANY; i++) {
        const tr_obj o = tr_spawn_with(w, "one", (tr_transform) (Cargo));
        tr_list_resize(w, &tr_mut(w, o, Cargo)->weights, uint32_t, 20);
    }
}

static void end_world(void) {
    tr_world_destroy(w);
}

static uint64_t world_hash(void) {
    return tr_hash(w);
}

static uint64_t world_and_file(void) {
    return tr_hash(w) ^ digest_of_file(path);
}

static void write_old_file(void) {
    test_write_text("file", "the old one");
    assert_int_equal(chmod(path, 0640), 0);
}

static void harbour_and_old_file(void) {
    make_harbour();
    write_old_file();
}

static void crowd_and_old_file(void) {
    make_crowd();
    write_old_file();
}

// ---- The reserve ----

static void what_cannot_fail_is_served_from_the_reserve_until_that_is_full(void **state) {
    int left = 0;
    test_ration_memory(&left);
    unsigned char *blocks[3];
    for (int i = 0; i < 3; i++) blocks[i] = memset(tr_alloc(TR_RESERVE_SIZE / 4), i + 1, TR_RESERVE_SIZE / 4);
    assert_null(tr_try_alloc(1));
    assert_aborts("out of memory", tr_alloc(TR_RESERVE_SIZE / 4));
    tr_free(blocks[1]);
    assert_ptr_equal(tr_alloc_zero(TR_RESERVE_SIZE / 4), blocks[1]);
    assert_true(blocks[0][TR_RESERVE_SIZE / 4 - 1] == 1 && blocks[1][0] == 0 && blocks[2][0] == 3);
    assert_null(tr_try_realloc(blocks[2], TR_RESERVE_SIZE));

    tr_set_allocator(NULL);
    blocks[2] = tr_realloc(blocks[2], TR_RESERVE_SIZE);
    assert_true(!tr_reserve_holds(blocks[2]) && blocks[2][TR_RESERVE_SIZE / 4 - 1] == 3);
    for (int i = 0; i < 3; i++) tr_free(blocks[i]);
    assert_int_equal(tr_reserve_blocks(), 0);
}

static void new_names_are_interned_with_no_memory_left(void **state) {
    int left = 0;
    test_ration_memory(&left);
    for (int i = 0; i < 1000; i++) {
        const char *text = test_format("a name that is new, number %d", i);
        assert_string_equal(tr_name_text(tr_intern(text)), text);
    }
    tr_set_allocator(NULL);
}

// ---- Scenes and prefabs ----

static bool load_scene(tr_error *error) {
    return tr_scene_load(w, scene, error);
}

static bool load_large_scene(tr_error *error) {
    return tr_scene_load(w, large_scene, error);
}

static bool save_scene(tr_error *error) {
    return tr_scene_save(w, path, error);
}

static bool load_prefab(tr_error *error) {
    return tr_prefabs_load(tr_world_prefabs(w), tr_prefab_at("boat.json"), error) &&
           tr_alive(w, tr_spawn_prefab(w, tr_prefab_at("boat.json"), NULL));
}

static void make_world_with_prefabs(void) {
    make_world();
    tr_prefabs *prefabs = tr_prefabs_create(test_scratch_path("."));
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
}

static void a_scene_loads_wholly_or_not_at_all(void **state) {
    sweep_faults(&(operation){make_world, load_scene, world_hash, end_world, false});
}

static void a_prefab_that_could_not_be_read_can_be_read_later(void **state) {
    sweep_faults(&(operation){make_world_with_prefabs, load_prefab, world_hash, end_world, false});
}

static void a_scene_is_saved_wholly_or_not_at_all(void **state) {
    sweep_faults(&(operation){harbour_and_old_file, save_scene, world_and_file, end_world, false});
}

// ---- Saved games ----

static bool save_game(tr_error *error) {
    return tr_world_save(w, path, error);
}

static bool load_game(tr_error *error) {
    return tr_world_load(w, path, error);
}

static void save_and_end(bool (*save)(tr_error *error)) {
    assert_true(save(NULL));
    end_world();
}

static void a_game_is_saved_wholly_or_not_at_all(void **state) {
    sweep_faults(&(operation){harbour_and_old_file, save_game, world_and_file, end_world, false});
}

static void a_saved_game_loads_wholly_or_not_at_all(void **state) {
    make_harbour();
    save_and_end(save_game);
    sweep_faults(&(operation){make_world, load_game, world_hash, end_world, false});
}

// ---- Recordings ----

enum { STEPS = 5 };

static tr_recorder *recorder;
static tr_recording *recording;

static bool begin_recording(tr_error *error) {
    recorder = tr_recorder_create(&(tr_recorder_options){.path = path, .game = "harbour", .key_interval = 2}, error);
    return recorder != NULL;
}

static void end_recording(void) {
    tr_recorder_finish(recorder, NULL);
    recorder = NULL;
    end_world();
}

// The game goes on whatever becomes of its recording.
static bool record(tr_error *error) {
    tr_world *played = tr_world_create(NULL);
    if (begin_recording(error)) {
        for (int step = 0; step <= STEPS; step++) {
            tr_recorder_step(recorder, &(tr_recorder_view){.world = played, .note = &step, .note_size = 4}, NULL);
            tr_input_set(played, 0, "row", (float)step);
            tr_tick(played);
        }
        assert_int_equal(tr_single(played, Tide)->height, STEPS + 1);
    }
    const bool ok = recorder && tr_recorder_finish(recorder, error);
    recorder = NULL;
    tr_world_destroy(played);
    return ok;
}

// What was written of one that failed must be sound as far as it goes.
static bool is_recorded;

static bool record_and_note(tr_error *error) {
    return is_recorded = record(error);
}

static uint64_t recorded_file(void) {
    tr_recording *written = tr_recording_open(path, NULL);
    assert_true(!written || tr_recording_check(written, NULL));
    tr_recording_close(written);
    return is_recorded ? digest_of_file(path) : 0;
}

static void forget_recording(void) {
    is_recorded = false;
    (void)remove(path);
}

static bool open_recording(tr_error *error) {
    recording = tr_recording_open(path, error);
    tr_replay *replay =
        recording && tr_recording_check(recording, error) ? tr_replay_create(recording, NULL, error) : NULL;
    const bool ok = replay && tr_replay_seek(replay, STEPS, error);
    if (ok) {
        assert_int_equal(tr_recording_info_of(recording)->ending, TR_RECORDING_WHOLE);
        assert_false(tr_replay_parting(replay)->parted);
        tr_spawn_with(w, NULL, (Dent, .depth = (float)tr_single(tr_replay_world(replay), Tide)->height));
    }
    tr_replay_destroy(replay);
    tr_recording_close(recording);
    return ok;
}

static void a_recorder_that_cannot_start_leaves_the_old_file(void **state) {
    sweep_faults(&(operation){harbour_and_old_file, begin_recording, world_and_file, end_recording, false});
}

static void a_recording_that_fails_says_so_and_is_sound_as_far_as_it_goes(void **state) {
    make_world();
    end_world();
    sweep_faults(&(operation){forget_recording, record_and_note, recorded_file, NULL, false});
}

static void a_recording_is_never_taken_for_damaged_for_want_of_memory(void **state) {
    make_world();
    save_and_end(record);
    sweep_faults(&(operation){make_world, open_recording, world_hash, end_world, false});
}

// ---- Worlds that are far larger than the reserve ----

static void a_large_world_in_too_small_a_heap_is_an_error(void **state) {
    if (test_iterations(1) == 1) skip();
    make_crowd();
    assert_true(tr_scene_save(w, large_scene = test_scratch_path("large.json"), NULL));
    save_and_end(save_game);
    sweep_heaps(&(operation){make_world, load_game, world_hash, end_world, false});
    sweep_heaps(&(operation){make_world, load_large_scene, world_hash, end_world, false});
    sweep_heaps(&(operation){crowd_and_old_file, save_scene, world_and_file, end_world, false});
    sweep_heaps(&(operation){crowd_and_old_file, save_game, world_and_file, end_world, false});
}

static void a_small_scene_of_many_instances_in_too_small_a_heap_is_an_error(void **state) {
    if (test_iterations(1) == 1) skip();
    FILE *file = fopen(large_scene = test_scratch_path("fleet.json"), "w");
    assert_non_null(file);
    for (int i = 0; i < MANY; i++) (void)fprintf(file, "%s{\"prefab\": \"boat.json\"}", i ? "," : "{\"objects\": [");
    assert_true(fputs("]}", file) >= 0 && fclose(file) == 0);
    sweep_heaps(&(operation){make_world, load_large_scene, world_hash, end_world, false});
}

TEST_MAIN(TEST(what_cannot_fail_is_served_from_the_reserve_until_that_is_full),
          TEST(new_names_are_interned_with_no_memory_left), TEST(a_scene_loads_wholly_or_not_at_all),
          TEST(a_prefab_that_could_not_be_read_can_be_read_later), TEST(a_scene_is_saved_wholly_or_not_at_all),
          TEST(a_game_is_saved_wholly_or_not_at_all), TEST(a_saved_game_loads_wholly_or_not_at_all),
          TEST(a_recorder_that_cannot_start_leaves_the_old_file),
          TEST(a_recording_that_fails_says_so_and_is_sound_as_far_as_it_goes),
          TEST(a_recording_is_never_taken_for_damaged_for_want_of_memory),
          TEST(a_large_world_in_too_small_a_heap_is_an_error),
          TEST(a_small_scene_of_many_instances_in_too_small_a_heap_is_an_error))
