// Saved games that are damaged, and loads that run out of memory.
#include "voyage.h"

#include "base/container.h"
#include "saved/saved.h"
#include "support/allocator.h"
#include "support/test.h"

#include <troupe/unstable/save.h>

static tr_world *w;
static uint64_t hash; // of `w`, which differs from what is saved
static tr_bytes plain, file;
static tr_error error;

static int set_up(void **state) {
    w = voyage_begin();
    assert_true(tr_saved_encode(w, &plain, NULL) && tr_saved_pack(w, "extra", 5, &file, NULL));
    voyage_go_on(w);
    hash = tr_hash(w);
    return 0;
}

static int tear_down(void **state) {
    tr_world_destroy(w);
    tr_array_free(&plain);
    tr_array_free(&file);
    return 0;
}

static void assert_refused(const void *bytes, size_t size, const char *cause) {
    error.message[0] = '\0';
    assert_false(tr_world_load_bytes(w, bytes, size, "slot 1", &error));
    assert_false(tr_world_load_bytes(w, bytes, size, NULL, NULL));
    assert_contains(error.message, cause);
    assert_string_equal(error.file, "slot 1");
    assert_int_equal(tr_hash(w), hash);
}

static void other_files_and_newer_ones_are_refused_by_name(void **state) {
    assert_refused(NULL, 0, "this is no saved game: the file is empty");
    assert_refused("{\"objects\": []}", 15, "this is no saved game");
    assert_false(tr_world_load(w, test_scratch_path("absent.save"), &error));
    assert_contains(error.message, "No such file");
    tr_bytes_add(&file, "\n", 1);
    assert_refused(file.at, file.count, "it goes on after the world");
    file.at[8] = 2;
    assert_refused(file.at, file.count, "format version 2, and needs a newer troupe: this one reads up to 1");
}

static void every_cut_and_every_changed_byte_is_found(void **state) {
    for (size_t size = 1; size < file.count; size++) assert_refused(file.at, size, "cut short");
    for (size_t i = 0; i < file.count; i++) {
        file.at[i] ^= (unsigned char)(1 << i % 8);
        assert_refused(file.at, file.count, i < 8 ? "no saved game" : i < TR_CONTAINER_HEAD ? "version" : "damaged");
        file.at[i] ^= (unsigned char)(1 << i % 8);
    }
}

static size_t count_subtree(const tr_world *world, tr_obj root) {
    size_t count = 0;
    for (tr_obj o = root; tr_alive(world, o) && count <= tr_object_count(world); o = tr_next_within(world, o, root)) {
        const tr_obj parent = tr_parent(world, o);
        assert_int_equal(tr_is_active(world, o),
                         tr_is_active_self(world, o) && (!parent.index || tr_is_active(world, parent)));
        assert_true(!tr_has(world, o, Vessel) || tr_has(world, o, tr_transform));
        count++;
    }
    return count;
}

// Each object is under one root, new handles are new, the world saves to what loads alike, and it can be played.
static void assert_consistent(tr_world *world) {
    size_t rows = 0, reached = 0;
    tr_each_object (world, o, .inactive = true) {
        rows++;
        if (!tr_parent(world, o).index) reached += count_subtree(world, o);
    }
    assert_true(rows == tr_object_count(world) && reached == rows);

    tr_bytes again = {0};
    assert_true(tr_saved_encode(world, &again, NULL));
    const uint64_t before = tr_hash(world);
    tr_saved *saved = tr_saved_open(again.at, again.count, NULL, NULL);
    assert_true(saved && tr_saved_restore(world, saved, NULL));
    assert_int_equal(tr_hash(world), before);
    for (int i = 0; i < 4; i++) {
        const uint32_t index = tr_spawn(world, NULL).index;
        assert_true(index >= saved->slots.count || !saved->slots.at[index].alive);
    }
    tr_saved_close(saved);
    tr_array_free(&again);
    for (int i = 0; i < 2; i++) voyage_go_on(world);
    tr_each_object (world, o, .inactive = true) tr_destroy_later(world, o);
    tr_tick(world);
    assert_int_equal(tr_object_count(world), 0);
}

static void mutate(test_random *random, tr_bytes *bytes) {
    static const unsigned char telling[] = {0, 1, 2, 3, 0x7f, 0x80, 0xff};
    // The objects' structure comes first, and has the most to break.
    const size_t reach = test_random_below(random, 2) ? bytes->count / 3 : bytes->count;
    unsigned char *at = bytes->at + test_random_below(random, (uint32_t)reach);
    switch (test_random_below(random, 5)) {
    case 0: *at = telling[test_random_below(random, sizeof telling)]; break;
    case 1: *at ^= (unsigned char)(1 << test_random_below(random, 8)); break;
    case 2: *at = bytes->at[test_random_below(random, (uint32_t)bytes->count)]; break;
    case 3: *at += (unsigned char)test_random_int(random, -2, 2); break;
    default: memmove(at, at + 1, (size_t)(bytes->at + bytes->count - at - 1));
    }
}

// Gives whether it loaded. The checksums are right, so only the checks of the content can refuse it.
static bool load_mutant(test_random *random, const tr_bytes *original, FILE *sink) {
    tr_bytes mutant = {0}, packed = {0};
    tr_bytes_add(&mutant, original->at, original->count);
    do mutate(random, &mutant);
    while (test_random_below(random, 3) == 0);
    tr_bytes_add(&packed, file.at, TR_CONTAINER_HEAD);
    tr_section_add(&packed, 1, mutant.at, mutant.count, NULL);
    error.message[0] = '\0';
    const bool loaded = tr_world_load_bytes(w, packed.at, packed.count, NULL, &error);
    assert_true(loaded || (error.message[0] && tr_hash(w) == hash));
    if (loaded && test_random_below(random, 8) == 0)
        assert_true(tr_save_print(test_write_bytes("mutant", packed.at, packed.count), sink, NULL));
    if (loaded && test_random_below(random, 4) == 0)
        tr_bytes_free(tr_scene_save_text(w, NULL, NULL)); // which reads the notes
    if (loaded) assert_consistent(w);
    hash = tr_hash(w);
    tr_array_free(&mutant);
    tr_array_free(&packed);
    return loaded;
}

static void misspell(tr_bytes *bytes, const char *word) {
    for (size_t i = 0; i + strlen(word) < bytes->count; i++)
        if (memcmp(bytes->at + i, word, strlen(word) + 1) == 0) bytes->at[i] = 'X';
}

// The second original has leftovers: a component, a singleton and a field that the game does not know.
static void mutants_are_refused_or_make_a_consistent_world(void **state) {
    tr_bytes originals[2] = {plain, {0}};
    tr_bytes_add(&originals[1], plain.at, plain.count);
    misspell(&originals[1], "Tattoo");
    misspell(&originals[1], "Logbook");
    misspell(&originals[1], "hold");
    tr_saved *saved = tr_saved_open(originals[1].at, originals[1].count, NULL, NULL);
    assert_true(tr_saved_restore(w, saved, NULL) && tr_saved_encode(w, &originals[1], NULL));
    tr_saved_close(saved);
    for (size_t i = 0; i + 6 < originals[1].count; i++)
        if (memcmp(originals[1].at + i, "Xattoo", 6) == 0) originals[1].at[i] = 'T';
    hash = tr_hash(w);

    test_random random = {1};
    FILE *sink = fopen(test_scratch_path("printed"), "w");
    int loaded = 0;
    const int count = test_iterations(1200);
    for (int i = 0; i < count; i++) {
        loaded += load_mutant(&random, &originals[i % 2], sink);
        assert_int_equal(fseek(sink, 0, SEEK_SET), 0);
    }
    fclose(sink);
    tr_array_free(&originals[1]);
    assert_true(loaded > count / 10 && loaded < count * 9 / 10);
}

static void saving_and_opening_without_memory_are_errors(void **state) {
    bool ok = false;
    for (int ration = 0; !ok; ration++) {
        int left = ration;
        size_t size;
        test_ration_memory(&left);
        void *bytes = tr_world_save_bytes(w, &size, &error);
        tr_saved *saved = bytes ? tr_saved_unpack(bytes, size, NULL, &error) : NULL;
        tr_set_allocator(NULL);
        ok = saved != NULL;
        if (!ok) assert_contains(error.message, "out of memory");
        assert_true(!ok || ration > 20);
        tr_bytes_free(bytes);
        tr_saved_close(saved);
    }
}

// ---- A heap of a fixed size, for the blocks that are made while it is in force ----

static tr_map sizes;
static size_t room;

static void heap_release(void *context, void *block) {
    uint64_t size = 0;
    tr_map_get(&sizes, (uintptr_t)block, &size);
    tr_map_remove(&sizes, (uintptr_t)block);
    room += (size_t)size;
    free(block);
}

static void *heap_reallocate(void *context, void *block, size_t size) {
    if (size > room) return NULL;
    uint64_t old = 0;
    tr_map_get(&sizes, (uintptr_t)block, &old);
    tr_map_remove(&sizes, (uintptr_t)block);
    void *made = realloc(block, size);
    tr_map_set(&sizes, (uintptr_t)made, size);
    room += (size_t)old - size;
    return made;
}

static void a_load_into_a_heap_that_is_too_small_is_an_error(void **state) {
    tr_world *large = voyage_begin();
    const tr_obj vessel = tr_find(large, "海燕");
    for (int i = 0; i < 6000; i++) {
        const tr_obj o = tr_spawn_with(large, "boat", (Vessel) (Tattoo));
        tr_list_resize(large, &tr_mut(large, o, Vessel)->hold, Crate, 12);
        tr_set_parent(large, o, vessel);
    }
    assert_true(tr_saved_pack(large, NULL, 0, &file, NULL) && tr_map_try_reserve(&sizes, 1 << 14));
    bool ok = false;
    for (size_t heap = 0; !ok; heap += 1500000) {
        room = heap;
        tr_set_allocator(&(tr_allocator){heap_reallocate, heap_release, NULL});
        ok = tr_world_load_bytes(w, file.at, file.count, NULL, &error);
        tr_set_allocator(NULL);
        if (!ok) assert_contains(error.message, "out of memory");
        assert_int_equal(tr_hash(w), ok ? tr_hash(large) : hash);
    }
    tr_map_free(&sizes);
    tr_world_destroy(large);
}

#define DAMAGE_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(DAMAGE_TEST(other_files_and_newer_ones_are_refused_by_name),
          DAMAGE_TEST(every_cut_and_every_changed_byte_is_found),
          DAMAGE_TEST(mutants_are_refused_or_make_a_consistent_world),
          DAMAGE_TEST(saving_and_opening_without_memory_are_errors),
          DAMAGE_TEST(a_load_into_a_heap_that_is_too_small_is_an_error))
