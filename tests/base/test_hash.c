// Hashes and interned names.
#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/vectors.h"
#include "base/workers.h"

#include "support/test.h"

static unsigned char bytes[3000];

static void fill_bytes(void) {
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i * 7 + 1);
}

// The values are those of the reference library, libxxhash.
static void the_byte_hash_is_xxh64(void **state) {
    (void)state;
    static const uint64_t known[][2] = {{0, 0xef46db3751d8e999},  {1, 0x8a4127811b21e730},   {4, 0x22eda2cf6af4c124},
                                        {8, 0xc6f1803a5e0b3222},  {31, 0x6ab1c40e29f50073},  {32, 0x5a0756fbe9ecd3d1},
                                        {45, 0x50a9d30cf5044636}, {1000, 0x6be03acbf959c413}};
    fill_bytes();
    for (size_t i = 0; i < TR_COUNT(known); i++) assert_true(tr_hash_bytes(bytes, known[i][0]) == known[i][1]);
    assert_true(tr_hash_bytes(NULL, 0) == known[0][1]);
    assert_true(tr_intern("jump").hash == 0x9c654ef013f646d6);
}

static uint64_t stream_hash(size_t size) {
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    tr_hasher_add(&hasher, bytes, size);
    return tr_hasher_end(&hasher);
}

// Recordings hold these hashes, so they must not change with the compiler or the machine.
static void a_stream_has_the_same_hash_everywhere(void **state) {
    fill_bytes();
    for (int baseline = 1; baseline >= 0; baseline--) {
        tr_vectors_force_baseline(baseline);
        assert_false(baseline && TR_HAS_AVX2);
        assert_int_equal(stream_hash(1000), 0x6be03acbf959c413);
        assert_int_equal(stream_hash(2048), 0xd0f55ac9fca3efeb);
    }
}

static void any_flipped_bit_moved_bit_or_added_zero_changes_a_stream_hash(void **state) {
    memset(bytes, 0, sizeof bytes);
    tr_map seen = {0};
    for (size_t size = 0; size <= sizeof bytes; size++) tr_map_set(&seen, stream_hash(size), 0);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (unsigned char)(1 << bit % 8);
        tr_map_set(&seen, stream_hash(sizeof bytes), 0);
        bytes[bit / 8] = 0;
    }
    assert_int_equal(seen.count, 9 * sizeof bytes + 1);
    tr_map_free(&seen);
}

static void a_stream_hashes_alike_however_it_is_split(void **state) {
    (void)state;
    fill_bytes();
    test_random random = {3};
    for (int round = 0; round < test_iterations(200); round++) {
        tr_hasher hasher;
        tr_hasher_begin(&hasher);
        for (size_t done = 0, piece;
             done + (piece = test_random_below(&random, round % 2 ? 40 : 2500)) <= sizeof bytes;) {
            tr_hasher_add(&hasher, bytes + done, piece);
            done += piece;
            assert_true(tr_hasher_end(&hasher) == stream_hash(done));
        }
    }
}

static void a_name_gives_its_text_back(void **state) {
    (void)state;
    char text[] = "城门";
    tr_name name = tr_intern(text);
    assert_true(tr_name_same(name, tr_name_hash(text)) && !tr_name_same(name, tr_intern("gate")));
    text[0] = 'x';
    assert_string_equal(tr_name_text(name), "城门");
    assert_true(tr_intern(NULL).hash == 0 && tr_intern("").hash == 0);
    assert_string_equal(tr_name_text(tr_intern("")), "");
    assert_string_equal(tr_name_text(tr_name_hash("never interned")), "");
}

static void two_texts_with_one_hash_are_an_error(void **state) {
    (void)state;
    const char *first = "colliding_name_1", *second = "n0001593EbdE52Rj";
    tr_name name = tr_intern(first);
    tr_error error;
    assert_false(tr_try_intern(second, &name, &error));
    assert_contains(error.message, first);
    assert_contains(error.message, second);
    assert_aborts("the same hash", tr_intern(second));
    assert_string_equal(tr_name_text(name), first);
}

static void intern_one(void *context, size_t index, int worker) {
    (void)worker;
    char text[32];
    (void)snprintf(text, sizeof text, "name %zu", index / 2);
    ((const char **)context)[index] = tr_name_text(tr_intern(text));
}

static void threads_that_intern_one_text_share_one_lasting_copy(void **state) {
    (void)state;
    static const char *texts[20000];
    tr_workers *workers = tr_workers_create(4);
    tr_workers_run(workers, TR_COUNT(texts), intern_one, (void *)texts);
    tr_workers_destroy(workers);
    for (size_t i = 0; i < TR_COUNT(texts); i += 2) {
        assert_ptr_equal(texts[i], texts[i + 1]);
        assert_string_equal(texts[i], test_format("name %zu", i / 2));
    }
}

TEST_MAIN(TEST(the_byte_hash_is_xxh64), TEST(a_stream_has_the_same_hash_everywhere),
          TEST(any_flipped_bit_moved_bit_or_added_zero_changes_a_stream_hash),
          TEST(a_stream_hashes_alike_however_it_is_split), TEST(a_name_gives_its_text_back),
          TEST(two_texts_with_one_hash_are_an_error), TEST(threads_that_intern_one_text_share_one_lasting_copy))
