// States and frames of input, as bits and back.
#include "game.h"

#include "net/server.h"

static void frames_of_input_arrive_whole_however_their_angles_move(void **state) {
    enum { FRAMES = 24, COUNT = TR_INPUT_VALUES + TR_FIRST_ACTION + 3 };
    test_random random = {5};
    for (int round = 0; round < test_iterations(200); round++) {
        uint32_t frames[FRAMES][TR_INPUT_WORDS] = {0};
        uint8_t bytes[16384];
        tr_bit_writer out = tr_bits_into(bytes);
        tr_frame_code code = {0};
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < COUNT; i++) {
                const uint32_t change = (uint32_t)test_random_bits(&random) >> test_random_below(&random, 32);
                frames[frame][i] =
                    frames[frame - (frame > 0)][i] + ((int)test_random_below(&random, 8) < round % 8 ? change : 0);
            }
            tr_put_input(&out, &code, frames[frame]);
        }
        tr_bit_reader in = {.at = bytes, .size = tr_bits_size(&out)};
        code = (tr_frame_code){0};
        for (int frame = 0; frame < FRAMES; frame++) {
            tr_get_input(&in, &code);
            assert_memory_equal(code.words, frames[frame], sizeof code.words);
        }
        assert_true(!in.failed && in.count == out.count);
    }
}

static void words_that_come_or_go_in_the_middle_of_a_part_cost_none_of_those_after_them(void **state) {
    enum { LENGTH = 200, MOST = 9 };
    start_game(.clients = 1, .bot = rest);
    tr_net *net = session(0);
    test_random random = {6};
    for (int round = 0; round < test_iterations(100); round++) {
        const size_t added = 1 + test_random_below(&random, MOST), at = 1 + test_random_below(&random, LENGTH);
        uint32_t longer[1 + LENGTH + MOST], shorter[1 + LENGTH];
        for (size_t i = 1; i <= LENGTH + added; i++) longer[i] = (uint32_t)test_random_bits(&random);
        for (size_t i = 1; i <= LENGTH; i++) shorter[i] = longer[i < at ? i : i + added];
        longer[0] = tr_label_for(TR_HEAD_TYPE, TR_EXTENT_OPEN, true, LENGTH + added);
        shorter[0] = tr_label_for(TR_HEAD_TYPE, TR_EXTENT_OPEN, true, LENGTH);
        tr_held_state *states[2] = {tr_state_make(&net->pool, &(tr_words){longer, 1 + LENGTH + added, 0}, NULL),
                                    tr_state_make(&net->pool, &(tr_words){shorter, 1 + LENGTH, 0}, NULL)};
        const tr_held_state *base = states[round % 2], *sent = states[1 - round % 2];

        uint8_t bytes[2048];
        tr_bit_writer out = tr_bits_into(bytes);
        tr_put_state(&out, &net->schema, base, sent, NULL);
        assert_true(tr_bits_size(&out) <= 10 + 5 * added);
        tr_words got_words = {0};
        tr_get_state(&(tr_bit_reader){.at = bytes, .size = tr_bits_size(&out)}, &net->schema, base, 1000, &got_words,
                     NULL);
        assert_true(tr_state_is(sent, &got_words));
        tr_array_free(&got_words);
        for (int i = 0; i < 2; i++) tr_state_drop(&net->pool, states[i]);
    }
}

TEST_MAIN(TEST(frames_of_input_arrive_whole_however_their_angles_move),
          GAME_TEST(words_that_come_or_go_in_the_middle_of_a_part_cost_none_of_those_after_them))
