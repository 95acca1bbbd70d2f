// Saved games, as their plain bytes.
#include "harness/fuzz.h"

#include "saved/saved.h"
#include "saved/voyage.h"

#include <troupe/unstable/diff.h>
#include <troupe/unstable/save.h>

static const tr_container_format format = {
    {'\x89', 'T', 'R', 'S', 'A', 'V', '\r', '\n'}, TR_SAVE_VERSION, "saved game"};

// A load that fails must leave it as it is, so it need not be made anew.
static tr_world *w;
static uint64_t hash;

static void renew_world(void) {
    tr_world_destroy(w);
    w = voyage_create();
    tr_add(w, tr_spawn(w, "resident"), Sailor);
    hash = tr_hash(w);
}

// What needs none of the game's code.
static void look_inside(tr_reader plain) {
    tr_bytes file = {0};
    tr_error error = {0};
    tr_container_begin(&file, &format);
    tr_section_add(&file, 1, plain.at, plain.left, NULL);
    fuzz_put_file("in.save", file.at, file.count);
    tr_array_free(&file);
    fuzz_expect(tr_save_print("in.save", fuzz_sink(), &error), &error);
    tr_diff *diff = tr_diff_files("in.save", "version-1.save", 8, &error);
    fuzz_expect(diff, &error);
    tr_diff_free(diff);
}

static void play(void) {
    tr_world *twin = voyage_create();
    fuzz_check_saving(w, twin);
    tr_bytes_free(tr_scene_save_text(w, NULL, NULL)); // which reads the notes
    voyage_go_on(w);
    voyage_go_on(twin);
    const uint64_t played = tr_hash(w);
    assert_int_equal(tr_hash(twin), played);
    tr_world_destroy(twin);
    tr_each_object (w, o, .inactive = true) tr_destroy_later(w, o);
    tr_tick(w);
    assert_int_equal(tr_object_count(w), 0);
    assert_true(tr_rewind(w, 1));
    assert_int_equal(tr_hash(w), played);
}

static bool run(tr_reader input) {
    tr_error error = {0};
    tr_saved *saved = tr_saved_open(input.at, input.left, "in.save", &error);
    if (!saved) return fuzz_refused(&error);
    look_inside(input);
    const bool loaded = tr_saved_restore(w, saved, &error);
    tr_saved_close(saved);
    if (!loaded) {
        assert_int_equal(tr_hash(w), hash);
        return fuzz_refused(&error);
    }
    play();
    renew_world();
    return true;
}

static void seed_with(tr_world *world) {
    tr_bytes plain = {0};
    assert_true(tr_saved_encode(world, &plain, NULL));
    fuzz_seed_bytes(&plain);
}

// The last seed, with words changed so that the game no longer knows a component, a singleton and a field.
static void seed_with_leftovers(void) {
    static const char *const names[] = {"Tattoo", "Logbook", "hold"};
    const tr_bytes *last = &fuzz_seeds.at[fuzz_seeds.count - 1];
    tr_bytes plain = {0};
    tr_bytes_add(&plain, last->at, last->count);
    for (size_t n = 0; n < TR_COUNT(names); n++)
        for (size_t i = 0; i + strlen(names[n]) < plain.count; i++)
            if (strcmp((const char *)plain.at + i, names[n]) == 0) plain.at[i] = 'X';
    tr_saved *saved = tr_saved_open(plain.at, plain.count, NULL, NULL);
    assert_true(saved && tr_saved_restore(w, saved, NULL));
    tr_saved_close(saved);
    fuzz_seed_bytes(&plain);
    seed_with(w);
}

static void prepare(void) {
    fuzz_put_files("tests/saved/data/version-1.save");
    renew_world();
    seed_with(w);
    tr_world *voyage = voyage_begin();
    seed_with(voyage);
    tr_world_destroy(voyage);
    seed_with_leftovers();

    // This brings notes of ids, instances and unknown data.
    renew_world();
    fuzz_put_json("boat.json", "{'objects': [{'id': 'b', 'children': [{'id': 'c'}]}]}");
    fuzz_put_json("in.json", "{'objects': [{'id': 'a', 'prefab': 'boat.json', 'odd': 1, 'components': [{'type': "
                             "'Sailor', 'age': 3}, {'type': 'Ghost'}]}], 'singletons': [{'type': 'Fog'}]}");
    tr_error error = {0};
    fuzz_expect(tr_scene_load(w, "in.json", &error), &error);
    seed_with(w);
    renew_world();
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
