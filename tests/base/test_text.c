// Strings, UTF-8 and spelling.
#include "base/text.h"

#include "support/allocator.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/format.h>

static void a_builder_always_holds_a_string(void **state) {
    (void)state;
    tr_text text = {0};
    assert_string_equal(tr_text_string(&text), "");
    tr_text_add(&text, "ab");
    tr_text_add_char(&text, 'c');
    tr_text_printf(&text, "%500d", 1);
    assert_true(text.count == 503 && strlen(text.at) == 503);
    tr_text_truncate(&text, 3);
    char *taken = tr_text_take(&text);
    assert_string_equal(taken, "abc");
    assert_null(text.at);
    tr_free(taken);
}

static void a_builder_that_may_fail_says_so_and_stops(void **state) {
    (void)state;
    tr_text text = {.may_fail = true};
    int left = 1;
    test_ration_memory(&left);
    tr_text_add(&text, "a");
    tr_text_printf(&text, "%100d", 1);
    tr_text_add(&text, "b");
    tr_set_allocator(NULL);
    assert_true(text.failed);
    assert_string_equal(text.at, "a");
    tr_text_free(&text);
}

static void every_character_encodes_and_decodes(void **state) {
    (void)state;
    for (uint32_t c = 0; c <= 0x10ffff; c++) {
        char bytes[4];
        uint32_t back = 0;
        size_t length = tr_utf8_encode(c, bytes), expected = c >= 0xd800 && c < 0xe000 ? 0 : length;
        if (tr_utf8_decode(bytes, length, &back) != expected || (expected && back != c) ||
            tr_utf8_decode(bytes, length - 1, &back) != 0 || tr_utf8_trim(bytes, length - 1) != 0)
            fail_msg("U+%04X", (unsigned)c);
    }
}

static void what_is_not_utf8_is_found(void **state) {
    (void)state;
    const char *bad[] = {"\x80", "\xc0\x80", "\xe0\x9f\xbf", "\xf4\x90\x80\x80", "\xe9!", "\xff"};
    for (size_t i = 0; i < TR_COUNT(bad); i++) {
        const char *text = test_format("more than sixteen bytes of 文 text%s and as many bytes again", bad[i]);
        assert_int_equal(tr_utf8_valid_length(text, strlen(text)), 35);
    }
    assert_int_equal(tr_utf8_count("a门é", 6), 3);
}

static const char *suggestion(const char *word) {
    const char *valid[] = {"rotation", "position", "scale", "TEAM_RED", "hp", "城门口", "stale"};
    tr_spelling spelling = {.word = word};
    for (size_t i = 0; i < TR_COUNT(valid); i++) tr_spelling_consider(&spelling, valid[i]);
    return spelling.nearest ? spelling.nearest : "";
}

static void slips_get_a_suggestion_and_other_words_none(void **state) {
    (void)state;
    const char *cases[][2] = {{"positon", "position"},
                              {"sacle", "scale"},
                              {"SCALE", "scale"},
                              {"pos", "position"},
                              {"red", "TEAM_RED"},
                              {"ph", "hp"},
                              {"城门", "城门口"},
                              {"sxale", "scale"},
                              {"velocity", ""},
                              {"x", ""},
                              {"", ""}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) assert_string_equal(suggestion(cases[i][0]), cases[i][1]);
    assert_string_equal(suggestion(test_format("position%0500d", 0)), "");
}

static void formatted_texts_last_side_by_side_and_a_long_one_is_cut_between_characters(void **state) {
    (void)state;
    test_log_capture();
    const char *first = tr_format("%d points", 7), *second = tr_format("%s!", first);
    assert_string_equal(first, "7 points");
    assert_string_equal(second, "7 points!");
    assert_int_equal(strlen(tr_format("%*s", TR_FORMAT_SIZE - 1, "")), TR_FORMAT_SIZE - 1);
    assert_string_equal(test_log_text(), "");

    char small[7];
    for (int i = 0; i < 2; i++) assert_string_equal(tr_format_into(small, sizeof small, "%d城门", i + 8) + 1, "城");
    test_log_release();
    assert_int_equal(test_log_count("is cut at 6 bytes"), 1);
}

TEST_MAIN(TEST(formatted_texts_last_side_by_side_and_a_long_one_is_cut_between_characters),
          TEST(a_builder_always_holds_a_string), TEST(a_builder_that_may_fail_says_so_and_stops),
          TEST(every_character_encodes_and_decodes), TEST(what_is_not_utf8_is_found),
          TEST(slips_get_a_suggestion_and_other_words_none))
