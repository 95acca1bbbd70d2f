// Saved games of unchanged types. The model test in tests/core has the random worlds.
#include "voyage.h"

#include "saved/saved.h"
#include "support/log.h"
#include "support/test.h"
#include "world/objects.h"

#include <troupe/unstable/save.h>

static tr_world *reload(tr_world *from, tr_world *into) {
    size_t size;
    void *bytes = tr_world_save_bytes(from, &size, NULL);
    assert_true(tr_is_saved_game(bytes, size) && !tr_is_saved_game(bytes, 7));
    assert_true(tr_world_load_bytes(into, bytes, size, NULL, NULL));
    tr_bytes_free(bytes);
    return into;
}

// Destroys both.
static void assert_go_on_alike(tr_world *a, tr_world *b) {
    for (int tick = 0; tick < 20; tick++) {
        assert_int_equal(tr_hash(a), tr_hash(b));
        voyage_go_on(a);
        voyage_go_on(b);
    }
    tr_world_destroy(a);
    tr_world_destroy(b);
}

static void loading_and_ticking_on_equals_never_having_stopped(void **state) {
    tr_world *w = voyage_begin(), *used = voyage_create();
    for (int i = 0; i < 9; i++) voyage_go_on(used);
    reload(w, used);
    assert_int_equal(tr_rewind_reach(used), -1);
    assert_go_on_alike(w, used);
}

static void a_loaded_world_rewinds(void **state) {
    tr_world *w = voyage_begin(), *loaded = reload(w, voyage_create());
    voyage_go_on(w);
    for (int i = 0; i < 3; i++) voyage_go_on(loaded);
    assert_true(tr_rewind(loaded, 2));
    assert_go_on_alike(w, loaded);
}

// Set TROUPE_TEST_NEW_FIXTURE to a path to get the file for a new version. Never replace an old one.
static void a_file_of_version_1_opens_for_ever(void **state) {
    tr_world *w = voyage_create(), *original = voyage_begin();
    if (getenv("TROUPE_TEST_NEW_FIXTURE"))
        assert_true(tr_world_save(original, getenv("TROUPE_TEST_NEW_FIXTURE"), NULL));
    assert_true(tr_world_load(w, test_source_path("tests/saved/data/version-1.save"), NULL));
    assert_true(tr_tick_count(w) == 3 && tr_dt(w) == 0.02f && *(uint32_t *)tr_world_module(w, "tide") == 2);

    const tr_obj ship = tr_find(w, "海燕"), captain = tr_find_tagged(w, "captain");
    const Vessel *vessel = tr_get(w, ship, Vessel);
    assert_true(vessel->afloat && vessel->trim == -3 && vessel->draught == -300 && vessel->crew == 40);
    assert_true(vessel->debt == INT64_MIN + 1 && vessel->flag == UINT64_MAX && vessel->longitude == -0.1);
    assert_true(vessel->heading.y == INFINITY && vessel->masts[1] == 12.5f && vessel->scratch == 77);
    assert_true(tr_same(vessel->escort, ship) && tr_same(tr_parent(w, captain), ship));
    assert_string_equal(vessel->motto, "Ever on");
    assert_string_equal(tr_name_text(vessel->chart.path), "charts/north.png");
    assert_string_equal(tr_string_get(w, &tr_list_get(w, &vessel->hold, 1)->mark), "this \"side\" up");
    assert_int_equal(*tr_list_get(w, &tr_list_get(w, &vessel->hold, 2)->weights, 1), 2001);
    assert_string_equal(tr_string_get(w, &tr_get_single(w, Logbook)->last_entry), "Land ahead");
    assert_string_equal((const char *)tr_note_get(w, ship, TR_NOTE_IDENTITY, NULL) + 8, "ship");
    assert_int_equal(tr_get(w, captain, Sailor)->rank, RANK_CAPTAIN);
    assert_true(tr_world_position(w, captain).x == 100 && tr_world_position(w, captain).y == 7);
    assert_go_on_alike(original, w);
}

static void padding_the_end_of_a_text_and_the_bits_of_a_nan_do_not_reach_the_file(void **state) {
    tr_bytes plain[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        tr_world *w = voyage_begin();
        Vessel *vessel = tr_mut(w, tr_find(w, "海燕"), Vessel);
        vessel->motto[9] = (char)i;
        ((unsigned char *)&vessel->trim)[1] = (unsigned char)i;
        memcpy(&vessel->masts[0], &(uint32_t){i ? 0xffc00001 : 0x7fc00000}, sizeof(float));
        vessel->longitude = i ? -(double)NAN : (double)NAN;
        assert_true(tr_saved_encode(w, &plain[i], NULL));
        tr_world_destroy(w);
    }
    assert_int_equal(plain[0].count, plain[1].count);
    assert_memory_equal(plain[0].at, plain[1].at, plain[0].count);
    for (int i = 0; i < 2; i++) tr_array_free(&plain[i]);
}

static void a_worn_out_slot_and_a_name_without_text_survive(void **state) {
    tr_world *w = voyage_begin();
    const uint32_t index = tr_spawn(w, NULL).index;
    tr_sync(w);
    tr_slot_write(w, index)->generation = UINT32_MAX;
    tr_destroy(w, tr_handle(w, index));
    tr_mut(w, tr_find(w, "海燕"), Vessel)->chart.path.hash = 12345;
    assert_go_on_alike(w, reload(w, voyage_create()));
}

static void an_empty_world_and_one_of_many_chunks_come_back(void **state) {
    tr_world *w = voyage_create();
    assert_go_on_alike(w, reload(w, voyage_begin()));
    w = voyage_begin();
    tr_obj parent = TR_NO_OBJ;
    for (uint32_t i = 0; i < 20000; i++) {
        const tr_obj o = tr_spawn_with(w, NULL, (Sailor, .luck = i));
        for (uint32_t j = 0; j < i % 3; j++) tr_add(w, o, Tattoo, .motif = (uint8_t)j);
        tr_set_parent(w, o, parent);
        parent = o;
    }
    tr_world *loaded = reload(w, voyage_create());
    assert_int_equal(tr_hash(loaded), tr_hash(w));
    tr_world_destroy(loaded);
    tr_world_destroy(w);
}

static void the_state_of_a_missing_module_is_kept_for_the_next_save(void **state) {
    tr_world *w = voyage_begin(), *without = tr_world_create(NULL);
    tr_set_log_level(TR_LOG_WARN);
    test_log_capture();
    reload(w, without);
    test_log_release();
    assert_contains(test_log_text(), "no module \"tide\"");
    assert_go_on_alike(w, reload(without, voyage_create()));
    tr_world_destroy(without);
}

static void an_attachment_is_read_without_the_world(void **state) {
    tr_world *w = voyage_begin(), *loaded = voyage_create();
    tr_bytes file = {0}, attachment = {0};
    assert_true(tr_saved_pack(w, "level 2", 8, &file, NULL));
    assert_true(tr_saved_attachment(file.at, file.count, NULL, &attachment, NULL));
    assert_string_equal((const char *)attachment.at, "level 2");
    assert_true(tr_world_load_bytes(loaded, file.at, file.count, NULL, NULL));
    assert_true(tr_saved_pack(w, NULL, 0, &file, NULL));
    assert_true(tr_saved_attachment(file.at, file.count, NULL, &attachment, NULL) && attachment.count == 0);
    tr_array_free(&file);
    tr_array_free(&attachment);
    assert_go_on_alike(w, loaded);
}

static void a_save_is_described_from_the_layout_inside_it(void **state) {
    const char *path = test_source_path("tests/saved/data/version-1.save"), *printed = test_scratch_path("printed");
    tr_save_info info;
    assert_true(tr_save_inspect(path, &info, NULL));
    assert_true(info.version == 1 && info.tick == 3 && info.seed == 1492 && info.dt == 0.02f);
    FILE *stream = fopen(printed, "w");
    assert_true(tr_save_print(path, stream, NULL));
    fclose(stream);
    tr_json_document *document = tr_json_load(printed, &(tr_json_options){.strict = true}, NULL);
    assert_int_equal(tr_json_count(tr_json_get(tr_json_root(document), "objects")), info.objects);
    tr_json_free(document);
    const char *text = test_read_text(printed);
    assert_contains(text, "{\"type\": \"Sailor\", \"rank\": \"RANK_CAPTAIN\", \"luck\": 13}");
    assert_contains(text, "{\"goods\": \"tea\", \"weights\": [2000, 2001], \"mark\": \"\"}");
    assert_contains(text, "\"heading\": [-1.5, \"inf\"]");
    assert_contains(text, "\"escort\": \"2:1\"");
    assert_contains(text, "\"words\": \"hard to port\", \"$player\": 2");
}

TR_STRUCT(Meddler, (bool, loads));

static void meddle(tr_world *w, tr_obj o, Meddler *self, float dt) {
    if (self->loads) tr_world_load(w, test_source_path("tests/saved/data/version-1.save"), NULL);
    tr_world_save(w, test_scratch_path("never"), NULL);
}
TR_COMPONENT(Meddler, .on_update = meddle);

static void saving_or_loading_from_a_hook_is_a_programmer_error(void **state) {
    tr_world *w = voyage_create();
    assert_aborts("tr_world_save: called from a hook", tr_spawn_with(w, NULL, (Meddler)); tr_tick(w));
    assert_aborts("tr_world_load: called from a hook", tr_spawn_with(w, NULL, (Meddler, .loads = true)); tr_tick(w));
    tr_world_destroy(w);
}

TEST_MAIN(TEST(loading_and_ticking_on_equals_never_having_stopped), TEST(a_loaded_world_rewinds),
          TEST(a_file_of_version_1_opens_for_ever),
          TEST(padding_the_end_of_a_text_and_the_bits_of_a_nan_do_not_reach_the_file),
          TEST(a_worn_out_slot_and_a_name_without_text_survive), TEST(an_empty_world_and_one_of_many_chunks_come_back),
          TEST(the_state_of_a_missing_module_is_kept_for_the_next_save), TEST(an_attachment_is_read_without_the_world),
          TEST(a_save_is_described_from_the_layout_inside_it),
          TEST(saving_or_loading_from_a_hook_is_a_programmer_error))
