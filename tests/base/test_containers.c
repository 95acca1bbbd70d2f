// Allocation, the array, the map and the arena.
#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

#include "support/allocator.h"
#include "support/test.h"

typedef TR_ARRAY(int) int_array;

static void aligned_blocks_are_aligned_and_whole(void **state) {
    (void)state;
    for (size_t size = 0; size < 300; size += 7) {
        void *block = memset(tr_alloc_aligned(size), 0xab, size);
        assert_int_equal((uintptr_t)block % TR_CACHE_LINE, 0);
        tr_free_aligned(block);
    }
    assert_null(tr_try_alloc(tr_size_of(SIZE_MAX / 2, 4)));
}

static void a_replaced_allocator_is_used_and_its_refusal_is_a_clear_abort(void **state) {
    (void)state;
    int left = 1;
    test_ration_memory(&left);
    unsigned char *block = tr_alloc_zero(100);
    assert_int_equal(left, 0);
    assert_int_equal(block[0] | block[99], 0);
    assert_null(tr_try_realloc(block, 200));
    assert_aborts("out of memory: could not get 12345 bytes", for (;;) tr_alloc(12345));
    tr_free(block);
    tr_set_allocator(NULL);
}

static void an_array_does_what_a_plain_one_does(void **state) {
    (void)state;
    test_random random = {1};
    int_array array = {0};
    int model[4096] = {0};
    size_t count = 0;
    for (int step = 0; step < 3000; step++) {
        size_t at = test_random_below(&random, (uint32_t)count + 1);
        uint32_t choice = test_random_below(&random, 6);
        if (choice == 0) tr_array_push(&array, model[count++] = step);
        if (choice == 1) *tr_array_add(&array, 1) = model[count++] = step;
        if (choice == 2) {
            memmove(model + at + 1, model + at, (count++ - at) * sizeof *model);
            tr_array_insert(&array, at, model[at] = step);
        }
        if (choice == 3 && at < count) {
            memmove(model + at, model + at + 1, (--count - at) * sizeof *model);
            tr_array_remove(&array, at);
        }
        if (choice == 4 && count > 0) assert_true(tr_array_pop(&array) == model[--count]);
        if (choice == 5) {
            model[count++] = 0;
            tr_array_resize(&array, count);
        }
        assert_int_equal(array.count, count);
        if (count > 0) assert_memory_equal(array.at, model, count * sizeof *model);
    }
    tr_array_free(&array);
    assert_true(!array.at && array.count == 0 && array.capacity == 0);
}

static void array_macros_evaluate_their_arguments_once_and_before_growing(void **state) {
    (void)state;
    int_array arrays[2] = {{0}}, *next = arrays;
    int value = 5;
    tr_array_push(next++, value++);
    assert_true(next == arrays + 1 && value == 6);
    for (int i = 0; i < 1000; i++) tr_array_push(&arrays[0], arrays[0].at[0]);
    assert_int_equal(arrays[0].at[1000], 5);
    assert_non_null(tr_array_try_add(&arrays[1], 0));
    assert_aborts("the array is empty", (void)tr_array_pop(&arrays[1]));
    assert_aborts("past the end", tr_array_remove(&arrays[0], 1001));
    tr_array_free(&arrays[0]);
    tr_array_free(&arrays[1]);
}

static void containers_that_cannot_grow_stay_as_they_were(void **state) {
    (void)state;
    int_array array = {0};
    tr_map map = {0};
    tr_arena arena = {0};
    int left = 2;
    test_ration_memory(&left);
    while (tr_array_try_push(&array, 7) && array.count < array.capacity) continue;
    uint64_t keys = 0;
    while (tr_map_try_set(&map, keys + 1, 9)) keys++;
    assert_false(tr_array_try_push(&array, 8) || tr_array_try_resize(&array, 99) || tr_array_try_add(&array, SIZE_MAX));
    assert_null(tr_arena_try_alloc(&arena, 1));
    assert_true(tr_map_try_set(&map, 1, 10));
    tr_set_allocator(NULL);
    assert_true(array.count == array.capacity && array.at[array.count - 1] == 7);
    assert_true(keys > 0 && map.count == keys && tr_map_get(&map, keys, NULL) && !tr_map_get(&map, keys + 1, NULL));
    assert_null(tr_arena_try_alloc(&arena, SIZE_MAX - 3));
    tr_array_free(&array);
    tr_map_free(&map);
}

static void a_map_does_what_a_table_does(void **state) {
    (void)state;
    enum { KEYS = 300 };
    const uint64_t strides[] = {1, UINT64_C(1) << 32, UINT64_C(1) << 55, UINT64_MAX};
    test_random random = {2};
    for (size_t s = 0; s < TR_COUNT(strides); s++) {
        tr_map map = {0};
        uint64_t model[KEYS] = {0}, value = 0, sum = 0;
        for (uint64_t step = 1; step < 20000; step++) {
            uint32_t i = test_random_below(&random, KEYS);
            assert_int_equal(tr_map_get(&map, i * strides[s], &value) ? value : 0, model[i]);
            bool removes = test_random_below(&random, 2);
            if (removes)
                assert_int_equal(tr_map_remove(&map, i * strides[s]), model[i] != 0);
            else
                tr_map_set(&map, i * strides[s], step);
            model[i] = removes ? 0 : step;
        }
        tr_map_set(&map, 0, model[0] = 77);
        size_t visited = 0;
        tr_map_entry entry;
        for (size_t cursor = 0; tr_map_next(&map, &cursor, &entry); visited++) sum += entry.value;
        for (size_t i = 0; i < KEYS; i++) sum -= model[i];
        assert_true(sum == 0 && visited == map.count);
        tr_map_clear(&map);
        for (uint64_t i = 0; i < KEYS; i++) assert_false(tr_map_get(&map, i * strides[s], NULL));
        tr_map_free(&map);
    }
}

static void arena_blocks_stay_put_and_a_reset_reuses_their_memory(void **state) {
    (void)state;
    tr_arena arena = {0};
    unsigned char *blocks[200];
    for (int round = 0; round < 2; round++) {
        int left = round == 0 ? 1000 : 0;
        test_ration_memory(&left);
        for (size_t i = 0; i < TR_COUNT(blocks); i++) blocks[i] = memset(tr_arena_alloc(&arena, i * i), (int)i, i * i);
        tr_set_allocator(NULL);
        for (size_t i = 1; i < TR_COUNT(blocks); i++)
            assert_true((uintptr_t)blocks[i] % 16 == 0 && blocks[i][0] == i && blocks[i][i * i - 1] == i);
        tr_arena_reset(&arena);
#if TR_ASAN
        assert_true(__asan_address_is_poisoned(blocks[1]) && __asan_address_is_poisoned(blocks[199]));
#endif
    }
    memset(tr_arena_alloc(&arena, 3 << 20), 1, 3 << 20);
    tr_arena_free(&arena);
}

TEST_MAIN(TEST(aligned_blocks_are_aligned_and_whole),
          TEST(a_replaced_allocator_is_used_and_its_refusal_is_a_clear_abort),
          TEST(an_array_does_what_a_plain_one_does),
          TEST(array_macros_evaluate_their_arguments_once_and_before_growing),
          TEST(containers_that_cannot_grow_stay_as_they_were), TEST(a_map_does_what_a_table_does),
          TEST(arena_blocks_stay_put_and_a_reset_reuses_their_memory))
