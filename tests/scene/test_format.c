// Canonical form: what it keeps, what it changes, and that it is the same however a file was saved.
#include "scene/fixture.h"

#include "base/text.h"

#include <troupe/migration.h>
#include <troupe/unstable/authoring.h>

TR_STRUCT(Crate, (float, width) (float, height));
static void split_size(tr_migration *m, int from) {
    double size;
    if (!tr_migration_number(m, "size", &size)) return;
    tr_migration_set_number(m, "width", size);
    tr_migration_set_number(m, "height", size);
    tr_migration_remove(m, "size");
}
TR_COMPONENT(Crate);
TR_MIGRATION(Crate, .version = 2, .migrate = split_size);

static const char SAMPLE[] = "{'singletons': [{'type': 'Rules', 'king': 'b'}], 'objects': [{'name': '门', 'id': 'a', "
                             "'active': true, 'children': [],"
                             "'components': [{'type': 'Cannon', 'route': [{'wait': 1}, {}], 'radius': 3, 'label': "
                             "'a\\'//'}, {'type': 'Crate', 'size': 2},"
                             "{'type': 'Lamp'}, {'type': 'Plugin', 'x': {'y': [1, [], {}]}}, {'type': 'Lamp', 'power': "
                             "2}]}, {'children': [{'id': 'b',"
                             "'components': [{'type': 'Everything', 'sound': '音效\\\\一.wav', 'tint': '#ff0000', "
                             "'notes': [{'about': ['a']}]}]}]},"
                             "{'prefab': '箱.json', 'changes': [{'type': 'Crate', 'size': 4}]}]}";

static tr_error failure;

// NULL for a file that is refused.
static const char *format_bytes(const void *bytes, size_t size) {
    const char *path = test_write_bytes("关卡.json", bytes, size), *out = test_scratch_path("out.json");
    test_write_text("箱.json", json("{'objects': [{'id': 'box', 'components': [{'type': 'Crate', 'size': 1}]}]}"));
    FILE *stream = fopen(out, "wb");
    test_log_capture();
    const bool ok = tr_scene_format(path, &(tr_format_options){.stream = stream}, NULL, &failure);
    test_log_release();
    fclose(stream);
    return ok ? test_read_text(out) : NULL;
}

// Also checks that formatting the result changes nothing.
static const char *format(const char *text) {
    const char *once = format_bytes(json(text), strlen(text));
    if (!once) fail_msg("%d:%d: %s", failure.line, failure.column, failure.message);
    const char *log = test_log_text(), *twice = format_bytes(once, strlen(once));
    if (!twice) fail_msg("%s\n%d:%d: %s", once, failure.line, failure.column, failure.message);
    assert_string_equal(twice, once);
    assert_null(strstr(log, " sees "));
    return once;
}

static void canonical_form_is_what_a_save_writes(void **state) {
    const char *text = format(SAMPLE);
    tr_world *w = load(NULL, SAMPLE);
    assert_string_equal(text, save(w));
    assert_contains(text, json("{'type': 'Crate', '$version': 2, 'width': 2, 'height': 2}"));
    assert_contains(text, json("{'type': 'Crate', '$version': 2, 'width': 4, 'height': 4}"));
    assert_contains(text, json("'sound': '音效/一.wav'"));
    tr_world_destroy(w);
}

static void no_hook_runs_and_the_schema_key_survives(void **state) {
    const char *text =
        format("{'$schema': '../s.json', 'objects': [{'active': false, 'components': [{'type': 'Spy'}]}]}");
    assert_contains(text, json("'active': false"));
    assert_contains(text, json("'$schema': '../s.json'"));
    assert_string_equal(test_log_text(), "");
}

static void comments_stay_with_what_they_stood_by(void **state) {
    assert_string_equal(
        format("// Head\n"
               "{'objects': [ // Roots\n"
               "/* The gate,\n   in two lines */\n"
               "{'components': [\n"
               "    {'type': 'Lamp', 'power': 2}, // Bright\n"
               "    // {'type': 'Moth'},\n"
               "    {'type': 'Cannon',\n"
               "     'label': 'x' /* short */,\n"
               "     // In metres\n"
               "     'radius': 3, // Tuned\n"
               "    },\n"
               "    {'type': 'Crate', /* Square */ 'size': 1},\n"
               "    {'type': 'Lamp', 'power': 3 // Last\n"
               "    }\n"
               "    // More to come\n"
               "], 'id': 'gate'} // End of gate\n"
               "]}\n"
               "// Foot"),
        json("// Head\n"
             "{\n"
             "  'troupe': 1,\n"
             "  'objects': [ // Roots\n"
             "    /* The gate,\n   in two lines */\n"
             "    {\n"
             "      'id': 'gate',\n"
             "      'components': [\n"
             "        {'type': 'Lamp', 'power': 2}, // Bright\n"
             "        {'type': 'Transform', 'position': [0, 0, 0], 'rotation': [0, 0, 0, 1], 'scale': [1, 1, 1]},\n"
             "        // {'type': 'Moth'},\n"
             "        {'type': 'Turret',\n"
             "          // In metres\n"
             "          'range': 3, // Tuned\n"
             "          'team': 'TEAM_BLUE', 'target': null, 'label': 'x' /* short */, 'route': []},\n"
             "        /* Square */\n"
             "        {'type': 'Crate', '$version': 2, 'width': 1, 'height': 1},\n"
             "        {'type': 'Lamp', 'power': 3} // Last\n"
             "        // More to come\n"
             "      ]\n"
             "    } // End of gate\n"
             "  ]\n"
             "}\n"
             "// Foot\n"));
}

// Gives the number of comments, which are <0>, <1> and so on.
static int sprinkle(tr_text *out, const char *text, test_random *random, uint32_t rarity) {
    static const char *const starts[] = {"/* ", "\n/* ", " // ", "\n  // ", "/*\n", "/*"};
    static const char *const ends[] = {" */", " */\n", "\n", " */ \n", "\n*/ ", "*/\n"};
    int count = 0;
    bool quoted = false;
    for (const char *at = text;; at++) {
        const bool is_gap = !quoted && (at == text || strchr("{}[],:", *at) || strchr("{}[],:", at[-1]));
        while (is_gap && test_random_below(random, rarity) == 0) {
            const uint32_t kind = test_random_below(random, COUNT(starts));
            tr_text_printf(out, "%s<%d>%s", starts[kind], count++, ends[kind]);
        }
        if (!*at) return count;
        quoted ^= *at == '\'' && at[-1] != '\\';
        tr_text_add_char(out, *at);
    }
}

// Without comments and white space.
static const char *bare(const char *text) {
    char *copy = (char *)test_format("%s", text), *out = copy;
    for (bool quoted = false; *text; text++) {
        quoted ^= *text == '"' && text[-1] != '\\';
        if (!quoted && *text == '/')
            text = text[1] == '/' ? strchr(text, '\n') : strstr(text + 2, "*/") + 1;
        else if (quoted || !strchr(" \n", *text))
            *out++ = *text;
    }
    *out = '\0';
    return copy;
}

static void comments_anywhere_are_each_kept_once_and_change_nothing_else(void **state) {
    const char *plain = bare(format(SAMPLE));
    test_random random = {11};
    for (int i = 0; i < test_iterations(60); i++) {
        tr_text text = {0};
        const int count = sprinkle(&text, SAMPLE, &random, 2 + test_random_below(&random, 30));
        const char *formatted = format(text.at);
        assert_string_equal(bare(formatted), plain);
        for (int j = 0; j < count; j++) {
            const char *mark = test_format("<%d>", j), *found = strstr(formatted, mark);
            if (!found || strstr(found + 1, mark)) fail_msg("%s is not once in\n%s", mark, formatted);
        }
        tr_text_free(&text);
    }
}

static void the_result_is_the_same_however_an_editor_saved_the_file(void **state) {
    const char *typed = test_format("// 注释\n%.*s,\n}\n", (int)strlen(SAMPLE) - 1, SAMPLE), *expected = format(typed);
    for (int form = 0; form < 12; form++) {
        const int encoding = form % 3; // UTF-8, and UTF-16 with the low or the high byte first
        const char *text = test_format("%s%s", form / 3 % 2 ? "\xef\xbb\xbf" : "", json(typed));
        tr_text bytes = {0};
        for (size_t i = 0, size; text[i]; i += size) {
            uint32_t c;
            size = tr_utf8_decode(text + i, strlen(text + i), &c);
            if (c == '\n' && form >= 6) tr_text_add_bytes(&bytes, &"\0\r\0"[encoding != 2], encoding ? 2 : 1);
            const char unit[] = {(char)(c >> 8), (char)c, (char)(c >> 8)};
            tr_text_add_bytes(&bytes, encoding ? unit + (encoding == 1) : text + i, encoding ? 2 : size);
        }
        const char *formatted = format_bytes(bytes.at, bytes.count);
        assert_non_null(formatted);
        assert_string_equal(formatted, expected);
        tr_text_free(&bytes);
    }
}

static void a_file_is_rewritten_only_if_it_is_sound_and_differs(void **state) {
    const tr_format_options rewrite = {.rewrite = true};
    const char *path = test_write_text("a.json", json("{'objects': []} // None yet"));
    bool differs = false;
    assert_true(tr_scene_format(path, NULL, &differs, NULL) && differs);
    assert_true(tr_scene_format(path, &rewrite, &differs, NULL) && differs);
    assert_string_equal(test_read_text(path), json("{\n  'troupe': 1,\n  'objects': []\n} // None yet\n"));
    assert_true(tr_scene_format(path, &rewrite, &differs, NULL) && !differs);

    const char *newer = json(scene_with("{'type': 'Crate', '$version': 3}"));
    assert_false(tr_scene_format(test_write_text("a.json", newer), &rewrite, NULL, &failure));
    assert_contains(failure.message, "needs newer code");
    assert_string_equal(test_read_text(path), newer);
}

static void comments_deep_in_unknown_data_are_kept(void **state) {
    enum { DEPTH = 20000 };
    tr_text text = {0};
    tr_text_add(&text, "{'objects': [], 'deep': ");
    for (int i = 0; i < 2 * DEPTH; i++) tr_text_add(&text, i < DEPTH ? "[" : i == DEPTH ? "1 /* here */]" : "]");
    tr_text_add(&text, "}");
    assert_contains(format(text.at), "[1 /* here */]");
    tr_text_free(&text);
}

static void a_mutated_file_is_refused_at_a_place_or_comes_to_a_canonical_form(void **state) {
    static const char *const pieces[] = {"{",
                                         "}",
                                         "[",
                                         "]",
                                         ",",
                                         "\"",
                                         "/*",
                                         "*/",
                                         "//",
                                         "\n",
                                         "-",
                                         "1e99",
                                         "null",
                                         "0",
                                         "\xff",
                                         "\\u0000",
                                         "\"$version\": 1,",
                                         "\"$version\": 9,",
                                         "\"id\": \"a\",",
                                         "\"size\": [],",
                                         "#2",
                                         "/"};
    test_random random = {3};
    int loaded = 0, rounds = test_iterations(400);
    for (int i = 0; i < rounds; i++) {
        tr_text text = {0};
        sprinkle(&text, SAMPLE, &random, 40);
        const char *source = json(text.at);
        const int cut = (int)test_random_below(&random, (uint32_t)text.count), rest = (int)text.count - cut;
        const int dropped = test_random_int(&random, 0, rest < 3 ? rest : 3);
        const char *piece = i % 3 ? pieces[test_random_below(&random, COUNT(pieces))] : "";
        const char *mutated = test_format("%.*s%s%s", cut, source, piece, source + cut + dropped);
        const char *formatted = format_bytes(mutated, strlen(mutated));
        if (!formatted && (failure.line < 1 || failure.column < 1)) fail_msg("no place for: %s", failure.message);
        if (formatted) assert_string_equal(format_bytes(formatted, strlen(formatted)), formatted);
        loaded += formatted != NULL;
        tr_text_free(&text);
    }
    assert_int_in_range(loaded, rounds / 20, rounds * 3 / 4);
}

TEST_MAIN(TEST(canonical_form_is_what_a_save_writes), TEST(no_hook_runs_and_the_schema_key_survives),
          TEST(comments_stay_with_what_they_stood_by),
          TEST(comments_anywhere_are_each_kept_once_and_change_nothing_else),
          TEST(the_result_is_the_same_however_an_editor_saved_the_file),
          TEST(a_file_is_rewritten_only_if_it_is_sound_and_differs), TEST(comments_deep_in_unknown_data_are_kept),
          TEST(a_mutated_file_is_refused_at_a_place_or_comes_to_a_canonical_form))
