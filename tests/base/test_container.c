// The compressor, and the container around it.
#include "base/compress.h"
#include "base/container.h"

#include "support/allocator.h"
#include "support/test.h"

// Stretches of noise, of few values, of one value, and of what came before.
static tr_bytes make_data(test_random *random, size_t size) {
    tr_bytes data = {0};
    unsigned char *at = tr_bytes_extend(&data, size);
    for (size_t i = 0; i < size;) {
        const uint32_t style = test_random_below(random, 5), back = test_random_below(random, (uint32_t)i + 1);
        const size_t end = i + 1 + test_random_below(random, test_random_below(random, 4) ? 40 : 40000);
        for (; i < end && i < size; i++) {
            const uint64_t bits = test_random_bits(random);
            const uint64_t choices[] = {bits, bits % 3, (uint64_t)__builtin_ctzll(bits | 1 << 30), 7,
                                        back ? at[i - back] : 0};
            at[i] = (unsigned char)choices[style];
        }
    }
    return data;
}

// Gives the size of the section.
static size_t assert_round_trip(const tr_bytes *data, const tr_bytes *earlier) {
    tr_bytes file = {0}, back = {0};
    tr_section_add(&file, 9, data->at, data->count, earlier);
    tr_reader in = {file.at, file.count, false};
    tr_section section;
    assert_int_equal(tr_section_next(&in, &section), TR_SECTION_SOUND);
    assert_int_equal(tr_section_next(&in, &section), TR_SECTION_NONE);
    assert_true(section.kind == 9 && tr_section_unpack(&section, earlier, &back, NULL, NULL));
    assert_int_equal(back.count, data->count);
    if (data->count) assert_memory_equal(back.at, data->at, data->count);
    const size_t size = file.count;
    tr_array_free(&file);
    tr_array_free(&back);
    return size;
}

static void any_data_come_back_and_barely_grow(void **state) {
    test_random random = {1};
    for (int i = 0; i < test_iterations(150); i++) {
        const size_t size = i < 40 ? (size_t)i : test_random_below(&random, i % 10 ? 3000 : 200000);
        tr_bytes data = make_data(&random, size), earlier = make_data(&random, test_random_below(&random, 3000));
        assert_true(assert_round_trip(&data, NULL) <= size + size / 100 + 32);
        assert_round_trip(&data, &earlier);
        tr_array_free(&data);
        tr_array_free(&earlier);
    }
}

static void two_bits_of_news_in_a_byte_take_little_more_than_two_bits(void **state) {
    test_random random = {2};
    tr_bytes data = {0};
    for (int i = 0; i < 100000; i++) tr_bytes_add_number(&data, test_random_below(&random, 4));
    assert_true(assert_round_trip(&data, NULL) < data.count * 3 / 8);
    tr_array_free(&data);
}

static void what_an_earlier_buffer_has_takes_next_to_no_room_even_where_it_has_moved(void **state) {
    test_random random = {3};
    tr_bytes earlier = {0}, data = {0};
    for (int i = 0; i < 500000; i++) tr_bytes_add_number(&earlier, test_random_below(&random, 128));
    for (size_t at = 0; at < earlier.count; at += 10000) {
        tr_bytes_add(&data, earlier.at + at, 10000 - at % 7);
        data.at[data.count - 5000] ^= 1;
    }
    assert_true(assert_round_trip(&data, &earlier) < 700);
    tr_array_free(&data);
    tr_array_free(&earlier);
}

static void a_section_refuses_the_wrong_earlier_buffer(void **state) {
    tr_bytes right = {0}, wrong = {0}, file = {0}, back = {0};
    tr_bytes_add_text(&right, "the first key frame");
    tr_bytes_add_text(&wrong, "the other key frame");
    tr_section_add(&file, 1, right.at, right.count, &right);
    tr_section section;
    tr_error error;
    assert_int_equal(tr_section_next(&(tr_reader){file.at, file.count, false}, &section), TR_SECTION_SOUND);
    assert_false(tr_section_unpack(&section, NULL, &back, NULL, NULL));
    assert_false(tr_section_unpack(&section, &wrong, &back, NULL, &error));
    assert_contains(error.message, "builds on another");
    tr_array_free(&right);
    tr_array_free(&wrong);
    tr_array_free(&file);
}

static void a_cut_is_told_from_damage_at_every_byte(void **state) {
    tr_bytes file = {0}, data = make_data(&(test_random){4}, 300);
    tr_section_add(&file, 1, data.at, data.count, NULL);
    tr_section section;
    for (size_t size = 1; size < file.count; size++)
        assert_int_equal(tr_section_next(&(tr_reader){file.at, size, false}, &section), TR_SECTION_CUT);
    for (size_t bit = 0; bit < 8 * file.count; bit++) {
        file.at[bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_int_equal(tr_section_next(&(tr_reader){file.at, file.count, false}, &section), TR_SECTION_DAMAGED);
        file.at[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    tr_array_free(&data);
    tr_array_free(&file);
}

static void damaged_streams_are_refused_or_stay_in_bounds(void **state) {
    test_random random = {5};
    int refused = 0;
    for (int i = 0; i < test_iterations(30); i++) {
        tr_bytes data = make_data(&random, 4000), earlier = make_data(&random, (size_t)i % 2 * 500), packed = {0};
        tr_compress(&packed, data.at, data.count, &earlier);
        for (int j = 0; j < 100; j++) {
            unsigned char *copy = memcpy(malloc(packed.count), packed.at, packed.count);
            copy[test_random_below(&random, (uint32_t)packed.count)] = (unsigned char)test_random_bits(&random);
            tr_bytes back = {0};
            refused +=
                !tr_decompress(&(tr_reader){copy, packed.count - (j % 10 == 0), false}, &back, data.count, &earlier);
            tr_array_free(&back);
            free(copy);
        }
        tr_array_free(&data);
        tr_array_free(&earlier);
        tr_array_free(&packed);
    }
    assert_true(refused >= test_iterations(300));
}

static void a_bomb_is_refused_before_any_memory_is_asked_for(void **state) {
    tr_bytes zeros = {0}, bomb = {0}, back = {0};
    tr_array_resize(&zeros, 8 << 20);
    assert_round_trip(&zeros, NULL); // an honest one is padded
    tr_compress(&bomb, zeros.at, zeros.count, &back);
    tr_section section = {.size = zeros.count, .stored = bomb.at, .stored_size = bomb.count};
    tr_error errors[2];
    int left = 0;
    test_ration_memory(&left);
    assert_false(tr_section_unpack(&section, NULL, &back, NULL, &errors[0]));
    section.size = UINT32_MAX;
    assert_false(tr_section_unpack(&section, NULL, &back, NULL, &errors[1]));
    tr_set_allocator(NULL);
    assert_int_equal(left, 0);
    assert_contains(errors[0].message, "limit of 1024 times its size");
    assert_contains(errors[1].message, "limit of 1024 MiB");
    tr_array_free(&zeros);
    tr_array_free(&bomb);
}

static void numbers_come_back_and_overlong_ones_are_refused(void **state) {
    const uint64_t numbers[] = {0, 127, 128, UINT32_MAX, UINT64_MAX};
    tr_bytes bytes = {0};
    for (size_t i = 0; i < TR_COUNT(numbers); i++) tr_bytes_add_number(&bytes, numbers[i]);
    tr_reader in = {bytes.at, bytes.count, false};
    for (size_t i = 0; i < TR_COUNT(numbers); i++) assert_true(tr_read_number(&in, numbers[i]) == numbers[i]);
    assert_true(!in.failed && in.left == 0);
    bytes.at[bytes.count - 1] = 2;
    in = (tr_reader){bytes.at + bytes.count - 10, 10, false};
    assert_true(tr_read_number(&in, UINT64_MAX) == 0 && in.failed);
    tr_array_free(&bytes);
}

TEST_MAIN(TEST(any_data_come_back_and_barely_grow), TEST(two_bits_of_news_in_a_byte_take_little_more_than_two_bits),
          TEST(what_an_earlier_buffer_has_takes_next_to_no_room_even_where_it_has_moved),
          TEST(a_section_refuses_the_wrong_earlier_buffer), TEST(a_cut_is_told_from_damage_at_every_byte),
          TEST(damaged_streams_are_refused_or_stay_in_bounds), TEST(a_bomb_is_refused_before_any_memory_is_asked_for),
          TEST(numbers_come_back_and_overlong_ones_are_refused))
