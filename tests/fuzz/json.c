// JSON, text encodings and numbers.
#include "harness/fuzz.h"

#include "base/file.h"
#include "reflect/json_writer.h"

static void check_number(tr_json number) {
    char text[TR_NUMBER_SIZE];
    double wide, wide_again;
    if (tr_json_double(number, &wide, NULL)) {
        assert_true(tr_parse_double(text, tr_print_double(text, wide), &wide_again));
        assert_memory_equal(&wide, &wide_again, sizeof wide);
        assert_true(strtod(text, NULL) == wide);
    }
    float narrow, narrow_again;
    if (tr_json_float(number, &narrow, NULL)) {
        assert_true(tr_parse_float(text, tr_print_float(text, narrow), &narrow_again));
        assert_memory_equal(&narrow, &narrow_again, sizeof narrow);
    }
    int64_t whole;
    if (tr_json_int64(number, INT64_MIN, INT64_MAX, &whole, NULL)) assert_true((double)whole == wide);
    uint64_t natural;
    if (tr_json_uint64(number, UINT64_MAX, &natural, NULL)) assert_true((double)natural == wide);
}

static void visit(tr_json value, int depth) {
    static const char *const names[] = {"objects", "name"};
    const tr_json_place place = tr_json_place_of(value);
    assert_true(place.line > 0 && place.column > 0);
    tr_error error = {0};
    const char *text;
    if (!tr_json_string(value, &text, &error))
        fuzz_refused_at_a_place(&error);
    else
        assert_int_equal(tr_utf8_valid_length(text, strlen(text)), strlen(text));
    if (tr_json_kind_of(value) == TR_JSON_NUMBER) check_number(value);
    if (depth == 1 && !tr_json_only_keys(value, names, TR_COUNT(names), &error)) fuzz_refused_at_a_place(&error);
    for (size_t i = 0; i < tr_json_count(value) && i < 8 && depth < 4; i++) visit(tr_json_at(value, i), depth + 1);
}

// What is written is strict JSON, and is written again as it is.
static void check_writing(const tr_json_document *document) {
    tr_json_writer first = {0}, second = {0};
    tr_error error = {0};
    tr_json_write_copy(&first, tr_json_root(document));
    tr_json_document *again =
        tr_json_load_text(first.text.at, first.text.count, NULL, &(tr_json_options){true}, &error);
    fuzz_expect(again, &error);
    tr_json_write_copy(&second, tr_json_root(again));
    assert_string_equal(first.text.at, second.text.at);
    tr_json_free(again);
    tr_json_writer_free(&first);
    tr_json_writer_free(&second);
}

static void check_as_text(tr_reader input) {
    tr_error error = {0};
    size_t size;
    char *text = tr_file_decode_text(input.at, input.left, "in.json", &size, &error);
    if (!text) fuzz_refused_at_a_place(&error);
    assert_true(!text || (strlen(text) == size && tr_utf8_valid_length(text, size) == size && !strchr(text, '\r')));
    tr_free(text);
}

static void check_as_number(tr_reader input) {
    char text[512] = "";
    double wide;
    float narrow;
    if (input.left == 0 || input.left >= sizeof text) return;
    memcpy(text, input.at, input.left);
    if (tr_parse_double((const char *)input.at, input.left, &wide)) assert_true(wide == strtod(text, NULL));
    if (tr_parse_float((const char *)input.at, input.left, &narrow)) assert_true(narrow == strtof(text, NULL));
}

static bool run(tr_reader input) {
    check_as_text(input);
    check_as_number(input);
    fuzz_put_file("in.json", input.at, input.left);
    tr_error error = {0};
    tr_json_document *strict = tr_json_load_text(input.at, input.left, "in.json", &(tr_json_options){true}, &error);
    if (!strict) fuzz_refused_at_a_place(&error);
    tr_json_document *document = tr_json_load("in.json", NULL, &error);
    fuzz_expect(document || !strict || strstr(error.message, "key"), &error);
    tr_json_free(strict);
    if (!document) return fuzz_refused_at_a_place(&error);
    visit(tr_json_root(document), 0);
    check_writing(document);
    tr_json_free(document);
    return true;
}

static void prepare(void) {
    static const char utf16[] = "\xff\xfe[\0\"\0\x3d\xd8\x00\xde\"\0,\0\r\0\n\0001\0]\0";
    fuzz_seed_files("", "examples/s*/troupe.json examples/ui/languages/*.json tests/scene/fixtures/*/*.json");
    fuzz_seed_text("\xef\xbb\xbf// a\r\n{\"\\u00e9\\n\\ud83d\\ude00\": [null, true, -0.5e+3, /* b */ {},],}");
    fuzz_seed_text("[18446744073709551615, 2.2250738585072011e-308, 1e23, 3.4028235677973366e38]");
    fuzz_seed_text("9007199254740993.00000000000000000000001");
    fuzz_seed(utf16, sizeof utf16 - 1);
}

const fuzz_target fuzz_this = {prepare, run, "src/reflect/json_parse.c"};
