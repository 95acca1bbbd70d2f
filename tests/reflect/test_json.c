// Reading and writing JSON.
#include "reflect/json_writer.h"

#include "support/allocator.h"
#include "support/log.h"
#include "support/test.h"

#include <troupe/unstable/json.h>

#include <dirent.h>
#include <math.h>

static const tr_json_options STRICT = {.strict = true};
static tr_json_document *document;
static tr_error error;

// The root, which lasts until the next call.
static tr_json parse(const char *text) {
    tr_json_free(document);
    document = tr_json_load_text(text, strlen(text), "f.json", NULL, &error);
    return tr_json_root(document);
}

static const char *complaint(void) {
    return test_format("%d:%d: %s", error.line, error.column, error.message);
}

#define assert_fails(call, text) \
    do { \
        assert_false(call); \
        assert_contains(complaint(), text); \
    } while (0)

static void strict_mode_gives_the_verdicts_of_the_json_test_suite(void **state) {
    (void)state;
    const char *folder = test_data_path("json/test_parsing");
    DIR *entries = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (entry->d_name[1] != '_') continue;
        const char *path = test_format("%s/%s", folder, entry->d_name);
        tr_json_document *strict = tr_json_load(path, &STRICT, &error), *lenient = tr_json_load(path, NULL, NULL);
        if ((strict != NULL) != (entry->d_name[0] == 'y')) fail_msg("%s: %s", path, strict ? "accepted" : complaint());
        const bool has_odd_key = strstr(path, "duplicated_key") || strstr(path, "null_in_key");
        if (strict && !lenient && !has_odd_key) fail_msg("%s: only strict mode takes it", path);
        tr_json_free(strict);
        tr_json_free(lenient);
        count++;
    }
    closedir(entries);
    assert_int_equal(count, 281);
}

static void comments_and_trailing_commas_load_unless_strict(void **state) {
    (void)state;
    const char *texts[] = {"// a\r{\"a\": [1] /* b */ } // c", "{\"a\" /**/ : [1,],}", "\xef\xbb\xbf{\"a\": [1]}"};
    for (size_t i = 0; i < TR_COUNT(texts); i++) {
        assert_int_equal(tr_json_count(tr_json_get(parse(texts[i]), "a")), 1);
        assert_int_equal(tr_json_has_comments(document), i < 2);
        assert_null(tr_json_load_text(texts[i], strlen(texts[i]), NULL, &STRICT, NULL));
    }
    assert_string_equal(tr_json_text(parse("\"// \\u95e8\\ud83d\\ude00\\n\\\"/*\"")), "// 门😀\n\"/*");
}

static void an_array_may_start_with_numbers_and_go_on_with_anything(void **state) {
    (void)state;
    tr_json_writer writer = {0};
    tr_json_begin_array(&writer, TR_JSON_INLINE);
    tr_json_write_copy(&writer, parse("[1, -2 /* c */, [3, [4 , 5e1], \"x\"], [], [6,], 7]"));
    assert_string_equal(writer.text.at, "[[1, -2, [3, [4, 5e1], \"x\"], [], [6], 7]");
    tr_json_writer_free(&writer);
}

static void a_syntax_error_says_where_and_what(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", "1:1: expected a value, but the file is empty"},
        {"{\"门\": 1\r\n \"b\": 2}", "2:2: expected ',' or '}', found '\"'"},
        {"{\"门门\": True}", "1:8: expected a value, found True; did you mean true?"},
        {"[1,\n[2,\n3", "3:2: the file ends before the ']' that closes the array from line 2"},
        {"{'a': 1}", "straight double quotes"},
        {"{“a”: 1}", "straight double quotes"},
        {"{\"a\"：1}", "full-width"},
        {"{a: 1}", "1:2: expected a key in double quotes, found a"},
        {"[\"abc\n]", "1:2: this string has no closing quote"},
        {"[\"art\\hero.png\"]", "1:6: this backslash starts no escape"},
        {"[\"\\ud83d\"]", "half of a character"},
        {"[NaN]", "JSON cannot hold"},
        {"[01]", "extra 0"},
        {"[1, 2.]", "1:7: expected a digit"},
        {"[1,,2]", "1:4: expected a value"},
        {"[,]", "1:2: expected a value"},
        {"[1}", "1:3: expected ',' or ']'"},
        {"1 /* x", "1:3: this comment is never closed"},
        {"{\"a\": 1, \"a\\u0000b\": 2}", "1:10: a key cannot hold \\u0000"},
        {"{\"name\\u0000b\": 2}", "1:2: a key cannot hold"},
        {"{} {}", "1:4: expected nothing after"},
        {"{\"a\": 1,\n\"\\u0061\": 2}", "2:1: duplicate key \"a\": this object already has it on line 1"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) assert_fails(tr_json_exists(parse(cases[i][0])), cases[i][1]);
    assert_string_equal(error.file, "f.json");
}

static void places_and_duplicates_are_found_far_into_a_file(void **state) {
    (void)state;
    tr_text text = {0};
    tr_text_add(&text, "{\n");
    for (int i = 0; i < 3000; i++) tr_text_printf(&text, "\"门%04d\": 1,%s", i, i % 500 == 499 ? "\n" : "");
    tr_json root = parse(test_format("%s}", text.at));
    for (int i = 0; i < 3000; i++) {
        tr_json_place key = tr_json_place_of(tr_json_key(root, (size_t)i));
        assert_true(key.line == 2 + i / 500 && key.column == 1 + i % 500 * 11);
        assert_int_equal(tr_json_place_of(tr_json_at(root, (size_t)i)).column, key.column + 9);
    }
    assert_fails(tr_json_exists(parse(test_format("%s\"门0700\": 2}", text.at))), "8:1: duplicate key \"门0700\"");
    assert_contains(error.message, "line 3");
    tr_text_free(&text);
}

static void getters_store_exact_values(void **state) {
    (void)state;
    tr_json root = parse("{\"big\": 18446744073709551615, \"low\": -9223372036854775808, \"on\": true, \"k\": 1e3,"
                         "\"gids\": [0, 4294967295, 2147483649, 2.0], \"at\": [0.1, -2], \"mode\": \"b\"}");
    uint64_t big = 0;
    int64_t low = 0;
    uint32_t gids[4] = {0};
    float at[2] = {0};
    int k = 0, mode = 0, absent = 9;
    bool on = false;
    assert_true(tr_json_uint64(tr_json_get(root, "big"), UINT64_MAX, &big, NULL) && big == UINT64_MAX);
    assert_true(tr_json_int64(tr_json_get(root, "low"), INT64_MIN, 0, &low, NULL) && low == INT64_MIN);
    assert_true(tr_json_bool(tr_json_get(root, "on"), &on, NULL) && on);
    assert_true(tr_json_int(tr_json_get(root, "k"), 0, 1000, &k, NULL) && k == 1000);
    assert_true(tr_json_uint32s(tr_json_get(root, "gids"), gids, 4, NULL));
    assert_true(gids[1] == UINT32_MAX && gids[2] == 0x80000001 && gids[3] == 2);
    assert_true(tr_json_floats(tr_json_get(root, "at"), at, 2, NULL) && at[0] == 0.1f && at[1] == -2);
    assert_true(tr_json_choice(tr_json_get(root, "mode"), (const char *[]){"a", "b"}, 2, &mode, NULL) && mode == 1);
    assert_true(tr_json_int(tr_json_get(tr_json_optional(root, "no"), "such"), 0, 1, &absent, NULL) && absent == 9);
}

static void getters_say_what_was_wanted_and_store_nothing(void **state) {
    (void)state;
    tr_json root =
        parse("{\"widht\": 1.5,\n\"mode\": \"lineer\", \"list\": [1, \"x\"], \"nul\": \"a\\u0000\", \"e\": 1e39}");
    const char *modes[] = {"linear", "nearest"}, *text = NULL;
    int number = 7;
    float parts[3];
    tr_json list = tr_json_get(root, "list");
    assert_fails(tr_json_int(tr_json_at(root, 0), 1, 9, &number, &error),
                 "1:11: \"widht\" must be a whole number from 1 to 9, not 1.5");
    assert_fails(tr_json_int(tr_json_get(root, "width"), 1, 9, &number, &error),
                 "1:1: \"width\" is missing; is \"widht\"");
    assert_fails(tr_json_choice(tr_json_get(root, "mode"), modes, 2, &number, &error),
                 "2:9: \"mode\" must be \"linear\" or \"nearest\", not \"lineer\"; did you mean \"linear\"?");
    assert_fails(tr_json_floats(list, parts, 3, &error), "must be an array of 3 numbers, not an array of 2 items");
    assert_fails(tr_json_floats(list, parts, 2, &error), "2:31: an item of \"list\" must be a number, not \"x\"");
    assert_fails(tr_json_int(tr_json_at(list, 2), 0, 9, &number, &error), "\"list\" has too few items");
    assert_fails(tr_json_int(tr_json_optional(list, "a"), 0, 9, &number, &error), "expected an object in \"list\"");
    assert_fails(tr_json_string(tr_json_get(root, "nul"), &text, &error), "cannot hold \\u0000");
    assert_fails(tr_json_float(tr_json_get(root, "e"), parts, &error), "not 1e39");
    assert_fails(tr_json_only_keys(root, (const char *[]){"width"}, 1, &error), "1:2: unknown key \"widht\"; did you");
    assert_fails(tr_json_string(tr_json_get((tr_json){0}, "a"), &text, &error), "missing");
    assert_true(number == 7 && !text);
    test_log_capture();
    tr_json_warn(list, "odd %d", 1);
    test_log_release();
    assert_string_equal(test_log_text(), "warn: f.json:2:27: odd 1\n");
}

static void nesting_to_the_limit_is_read_and_written_and_past_it_refused(void **state) {
    (void)state;
    static char text[2 * TR_JSON_MAX_DEPTH + 1];
    memset(text, '[', TR_JSON_MAX_DEPTH);
    memset(text + TR_JSON_MAX_DEPTH, ']', TR_JSON_MAX_DEPTH);
    tr_json_writer writer = {0};
    tr_json_write_copy(&writer, parse(text));
    assert_true(document && writer.text.count < 140 * (size_t)TR_JSON_MAX_DEPTH);
    tr_json_writer_free(&writer);
    text[TR_JSON_MAX_DEPTH] = '[';
    assert_fails(tr_json_exists(parse(text)), "deeper than the limit of 250000");
}

static void running_out_of_memory_at_any_point_is_an_error(void **state) {
    (void)state;
    const char *path = test_write_text("memory.json", "{\"a\": [1, 2, 3, 4, 5, [[[[[\"long enough\"]]]]]], \"b\": {}}");
    tr_json_document *loaded = NULL;
    for (int granted = 0; !loaded; granted++) {
        int left = granted;
        test_ration_memory(&left);
        loaded = tr_json_load(path, NULL, &error);
        tr_set_allocator(NULL);
        assert_true(loaded ? granted > 5 : strstr(error.message, "out of memory") != NULL);
    }
    tr_json_free(loaded);
}

static void the_writer_lays_out_and_escapes(void **state) {
    (void)state;
    tr_json_writer writer = {0};
    tr_json_begin_object(&writer, TR_JSON_LINES);
    tr_json_write_key(&writer, "a\"");
    tr_json_begin_array(&writer, TR_JSON_INLINE);
    tr_json_write_int(&writer, INT64_MIN);
    tr_json_write_float(&writer, 0.1f);
    tr_json_write_double(&writer, NAN);
    tr_json_write_string(&writer, "门\n\x01\\\xff");
    tr_json_end(&writer);
    tr_json_write_key(&writer, "b");
    tr_json_write_copy(&writer, parse("[{}, [1.50, false]]"));
    tr_json_end(&writer);
    assert_string_equal(writer.text.at,
                        "{\n  \"a\\\"\": [-9223372036854775808, 0.1, null, \"门\\n\\u0001\\\\\xef\xbf\xbd\"],\n"
                        "  \"b\": [\n    {},\n    [1.50, false]\n  ]\n}\n");
    tr_json_writer_free(&writer);
}

static void damaged_text_is_refused_with_a_place_or_copies_to_strict_json(void **state) {
    (void)state;
    const char sample[] =
        "{\"a\": [1, -2.5e+3, true, null], /* c */ \"b\\u00e9\": {\"门\": \"x\\ty, and longer\"}} // d\n";
    const char damage[] = "\"\\/*{}[],:-+.eE0u \n\x01\xe9";
    test_random random = {7};
    for (int i = 0; i < test_iterations(10000); i++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (int n = test_random_int(&random, 1, 3); n > 0; n--) {
            uint32_t at = test_random_below(&random, sizeof text - 1);
            text[at] = damage[test_random_below(&random, sizeof damage)];
        }
        tr_json root = parse(text);
        assert_true(document || (error.line > 0 && error.column > 0));
        tr_json_writer first = {0}, second = {0};
        tr_json_write_copy(&first, root);
        tr_json_document *copy = tr_json_load_text(first.text.at, first.text.count, NULL, &STRICT, NULL);
        assert_non_null(copy);
        tr_json_write_copy(&second, tr_json_root(copy));
        assert_string_equal(first.text.at, second.text.at);
        tr_json_free(copy);
        tr_json_writer_free(&first);
        tr_json_writer_free(&second);
    }
}

// The parser converts short numbers itself, eight digits at a time. Here each ends the text, or has a space after it.
static void numbers_of_every_length_read_as_the_c_library_reads_them(void **state) {
    test_random random = {11};
    for (int i = 0; i < test_iterations(20000); i++) {
        char text[64] = "-", *at = text + test_random_below(&random, 2);
        const int whole = test_random_int(&random, 0, 11), decimals = test_random_int(&random, 0, 11);
        for (int j = 0; j < whole; j++) *at++ = (char)('0' + test_random_int(&random, j == 0, 9));
        if (whole == 0) *at++ = '0';
        if (decimals > 0) *at++ = '.';
        for (int j = 0; j < decimals; j++) *at++ = (char)('0' + test_random_int(&random, 0, 9));
        *at = ' ';
        tr_json_document *document = tr_json_load_text(text, (size_t)(at - text + i % 2), NULL, NULL, NULL);
        float narrow = 7, expected = strtof(text, NULL);
        int64_t number = 7;
        assert_true(tr_json_float(tr_json_root(document), &narrow, NULL));
        if (narrow != expected || !signbit(narrow) != !signbit(expected)) fail_msg("%s gave %a", text, (double)narrow);
        if (tr_json_int64(tr_json_root(document), INT64_MIN, INT64_MAX, &number, NULL) || decimals == 0)
            assert_int_equal(number, strtoll(text, NULL, 10));
        tr_json_free(document);
    }
}

static void an_object_can_be_opened_with_its_first_member(void **state) {
    tr_json_writer writer = {0};
    tr_json_begin_with(&writer, TR_JSON_LINES, "id", "a\"b");
    tr_json_write_key(&writer, "part");
    tr_json_begin_with(&writer, TR_JSON_ROW, "type", "灯");
    tr_json_end(&writer);
    tr_json_end(&writer);
    assert_string_equal(writer.text.at, "{\n  \"id\": \"a\\\"b\",\n  \"part\": {\"type\": \"灯\"}\n}\n");
    tr_json_writer_free(&writer);
}

static void a_row_may_be_long_or_go_on_in_any_way(void **state) {
    const char *const endings[] = {"}",           " }", ",}", ", \"z\": [1]}", ", \"z\": \"\\n\"}", ",\"z\":null}",
                                   ", \"z\": {}}"};
    const char *row = "{\"k0\": \"[\"";
    for (size_t count = 1; count < 70; row = test_format("%s, \"k%zu\": %zu", row, count, count), count++) {
        const size_t which = count % TR_COUNT(endings);
        const char *text = test_format("[%s%s, 5]", row, endings[which]), *twice = test_format("%s, \"k0\": 1}", row);
        tr_json_document *document = tr_json_load_text(text, strlen(text), NULL, NULL, NULL);
        const tr_json object = tr_json_at(tr_json_root(document), 0);
        int last = 0;
        assert_int_equal(tr_json_count(object), count + (which >= 3));
        assert_string_equal(tr_json_text(tr_json_get(object, "k0")), "[");
        assert_true(count == 1 || tr_json_int(tr_json_at(object, count - 1), 0, 99, &last, NULL));
        assert_int_equal(last, count - 1);
        tr_json_free(document);
        assert_fails(tr_json_load_text(twice, strlen(twice), NULL, NULL, &error), "duplicate key \"k0\"");
    }
}

TEST_MAIN(TEST(a_row_may_be_long_or_go_on_in_any_way), TEST(an_object_can_be_opened_with_its_first_member),
          TEST(numbers_of_every_length_read_as_the_c_library_reads_them),
          TEST(strict_mode_gives_the_verdicts_of_the_json_test_suite),
          TEST(comments_and_trailing_commas_load_unless_strict),
          TEST(an_array_may_start_with_numbers_and_go_on_with_anything), TEST(a_syntax_error_says_where_and_what),
          TEST(places_and_duplicates_are_found_far_into_a_file), TEST(getters_store_exact_values),
          TEST(getters_say_what_was_wanted_and_store_nothing),
          TEST(nesting_to_the_limit_is_read_and_written_and_past_it_refused),
          TEST(running_out_of_memory_at_any_point_is_an_error), TEST(the_writer_lays_out_and_escapes),
          TEST(damaged_text_is_refused_with_a_place_or_copies_to_strict_json))
