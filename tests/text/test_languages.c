// String tables: choosing one, filling in its strings, and finding its faults.
#include "support/log.h"
#include "support/test.h"
#include "text/fonts.h"
#include "text/languages.h"

#include <troupe/troupe.h>

static tr_assets *assets;
static const char *game; // a new folder for each test

static int set_up(void **state) {
    static int count;
    game = test_format("game%d", count++);
    assets = tr_assets_create(test_scratch_path(game));
    test_log_capture();
    return 0;
}

static int tear_down(void **state) {
    test_log_release();
    tr_assets_destroy(assets);
    return 0;
}

// With single quotes for double ones.
static const char *write_json(const char *name, const char *json) {
    char *text = (char *)test_format("%s", json);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return test_write_text(test_format("%s/%s", game, name), text);
}

static const char *write_table(const char *tag, const char *strings) {
    return write_json(test_format("languages/%s.json", tag), test_format("{'troupe': 1, 'strings': {\n%s}}", strings));
}

static const char *words(const char *text) {
    char buffer[512];
    return test_format("%s", tr_localize(assets, text, buffer, sizeof buffer));
}

static const char *words_in(const char *language, const char *text) {
    tr_assets_set_language(assets, language);
    return words(text);
}

static void each_key_comes_from_the_nearest_table_that_has_it(void **state) {
    write_table("en", "'a': 'en', 'b': 'en', 'c': 'en'");
    write_table("pt", "'a': 'pt', 'b': 'pt'");
    write_table("pt_BR", "'a': 'br'");
    write_table("zh", "'a': '简'");
    write_table("zh-TW", "'a': '繁'");
    static const char *const cases[][3] = {
        {"pt-BR", "a", "br"}, {"pt-BR", "b", "pt"},       {"pt-BR", "c", "en"}, {"pt-BR", "d {{", "d {{"},
        {"pt-PT", "a", "pt"}, {"PT_br.UTF-8", "a", "br"}, {"zh_CN", "a", "简"}, {"zh-HK", "a", "繁"},
        {"de", "a", "en"},    {"C", "a", "en"},           {"../pt", "a", "en"}, {NULL, "a", "en"},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) assert_string_equal(words_in(cases[i][0], cases[i][1]), cases[i][2]);
    assert_string_equal(test_log_text(), "");
}

static void languages_are_listed_and_any_may_be_the_fallback(void **state) {
    write_json("languages/en.json", "{'troupe': 1, 'name': '', 'by': 'Mei', 'strings': {}}");
    write_json("languages/de.json",
               "\xef\xbb\xbf{'troupe': 1, 'name': 'Deutsch', 'fallback': true, // ja\r\n'strings': {'a': 'Ä',}}");
    tr_language all[2];
    assert_int_equal(tr_assets_languages(assets, NULL, 0), 2);
    tr_assets_languages(assets, all, 2);
    assert_string_equal(test_format("%s %s %s %s", all[0].tag, all[0].name, all[1].tag, all[1].name),
                        "de Deutsch en en");
    assert_string_equal(words_in("fr", "a"), "Ä");
    assert_string_equal(tr_assets_language(assets).tag, "de");
    assert_int_equal(test_log_count("unknown key \"by\""), 1);
}

static void values_fill_in_placeholders_and_are_never_a_format(void **state) {
    write_table("en", "'won': '{who} won {{{what}}} in {t:1} s', 'cup': 'the cup of {who}', 'loop': '<{x}>'");
    assert_string_equal(
        words(tr_phrase("won", {"who", .text = "%s{t}"}, {"what", .key = "cup"}, {"t", .number = 1.26})),
        "%s{t} won {the cup of %s{t}} in 1.3 s");
    assert_string_equal(words(tr_phrase("{a} {b}", {"a", .text = "cup\x1f"
                                                                 "b=1"})),
                        "cup b=1 {b}");
    assert_string_equal(words(tr_phrase("loop", {"x", .key = "loop"})), "<<loop>>");
    assert_string_equal(
        words(tr_phrase("{a} {b} {c:2}", {"a", .number = 0.1f}, {"b", .number = -1e6}, {"c", .number = -0.001})),
        "0.1 -1000000 0.00");
    assert_string_equal(tr_phrase("k", {"a", .text = "x"}, {"b", .key = "y"}, {"c", .number = 2.5}),
                        "k\037a=x\037b@y\037c#2.5"); // as saved games hold it
}

static void a_count_chooses_the_plural_form_of_the_table_that_has_the_key(void **state) {
    write_table("en", "'n': {'zero': 'none', 'one': 'one', 'other': '{count}'}");
    write_table("ru", "");
    static const struct {
        double count;
        const char *words;
    } english[] = {{0, "none"}, {1, "one"}, {1.5, "1.5"}, {21, "21"}};
    for (size_t i = 0; i < TR_COUNT(english); i++)
        assert_string_equal(words_in("ru", tr_phrase("n", {"count", .number = english[i].count})), english[i].words);

    // The first letter of the form for each of these.
    static const double counts[] = {0, 1, 2, 5, 11, 12, 21, 22, 100, 103};
    static const char *const rules[][2] = {{"ru", "m1fmmm1fmf"}, {"pl", "m1fmmmmfmf"}, {"cs", "o1fooooooo"},
                                           {"fr", "11oooooooo"}, {"zh", "oooooooooo"}, {"ar", "z1tfmmmmof"}};
    for (size_t i = 0; i < TR_COUNT(rules) * TR_COUNT(counts); i++) {
        const char *const *rule = rules[i / TR_COUNT(counts)];
        const char *form = tr_plural_form(tr_language_tag(rule[0]), counts[i % TR_COUNT(counts)]);
        assert_int_equal(strcmp(form, "one") == 0 ? '1' : *form, rule[1][i % TR_COUNT(counts)]);
    }
}

static void a_phrase_that_is_cut_shows_whole_characters_and_no_wrong_number(void **state) {
    const tr_phrase_value values[] = {{"a", .text = "中文字"}, {"b", .number = 12345}, {0}};
    for (size_t capacity = 1; capacity < 40; capacity++) {
        char buffer[40];
        const char *shown = words(tr_phrase_into(buffer, capacity, "{a}{b}", values));
        assert_true(strlen(buffer) < capacity);
        assert_int_equal(tr_utf8_trim(shown, strlen(shown)), strlen(shown));
        assert_true(!strchr(shown, '1') || strcmp(shown, "中文字12345") == 0);
        if (capacity == 39) assert_string_equal(shown, "中文字12345");
    }
    assert_contains(test_log_text(), "is cut at");
}

static void a_fault_costs_only_its_string_or_its_table(void **state) {
    write_table("en", "'a': 'A', 'b': 'B'");
    write_table("de", "'a': 3,\n'b': 'Be'");
    write_json("languages/fr.json", "{'troupe': 2, 'strings': {'a': 'Ah'}}");
    assert_string_equal(words_in("de", "a"), "A");
    assert_string_equal(words_in("de", "b"), "Be");
    assert_string_equal(words_in("fr", "a"), "A");
    assert_int_equal(test_log_count("de.json:2:6: "), 1);
    assert_int_equal(test_log_count("fr.json:1:12: this table is of version 2"), 1);
}

static void an_edit_is_reloaded_unless_it_is_broken(void **state) {
    write_table("en", "'a': 'A'");
    assert_string_equal(words("a"), "A");
    write_table("en", "'a': 'half");
    assert_int_equal(tr_assets_reload_changed(assets), 0);
    assert_string_equal(words("a"), "A");
    assert_int_equal(test_log_count("keeping what was loaded before"), 1);
    write_table("en", "'a': 'whole'");
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    assert_string_equal(words("a"), "whole");
    assert_int_equal(tr_assets_unload_unused(assets), 0);
    assert_string_equal(words("a"), "whole");
}

TR_STRUCT(Nosy);
static void pry(tr_world *w, tr_obj obj, Nosy *self, float dt) {
    tr_assets_language(assets);
    words("a");
}
TR_COMPONENT(Nosy, .on_update = pry);

static void a_tick_that_asks_for_the_language_is_warned(void **state) {
    tr_world *w = tr_world_create(NULL);
    tr_spawn_with(w, NULL, (Nosy));
    tr_tick(w);
    tr_world_destroy(w);
    assert_int_equal(test_log_count("is called in a tick"), 2);
}

static void the_setting_chooses_the_language(void **state) {
    write_table("en", "");
    write_table("zh", "");
    write_json("troupe.json", "{'troupe': 1}");
    tr_config *config = tr_config_load(test_scratch_path(game), NULL);
    const tr_app_options options = {.headless = true, .settings = test_scratch_path("settings.json")};
    for (int run = 0; run < 2; run++) {
        tr_app *app = tr_app_create(config, &options, NULL);
        tr_assets *own = tr_world_assets(tr_app_world(app));
        assert_string_equal(tr_assets_language(own).tag, run == 0 ? "en" : "zh");
        assert_true(tr_setting_set_text(app, "language", "zh-CN"));
        assert_string_equal(tr_assets_language(own).tag, "zh");
        tr_app_destroy(app);
    }
    tr_config_free(config);
}

static void troupe_check_finds_the_faults_of_tables_and_fonts(void **state) {
    write_json("troupe.json", "{'troupe': 1}");
    write_table("en", "'play': 'Play', 'won': '{who} won', 'quit': 'Quit', 'n': 'N'");
    write_font(test_format("%s/good.ttf", game), 4);
    write_json("good.json", "{'objects': [{'components': [{'type': 'TextRenderer', 'font': 'good.ttf?face=0'}]}]}");
    write_table("en-GB", "'Color': 'Colour'");
    test_process check = test_run_troupe("check", "--strict", test_scratch_path(game));
    assert_string_equal(check.out, "5 files, 0 errors, 0 warnings\n");

    write_table("de", "'paly': 'Los',\n'won': '{wer} siegt',\n'quit': 'Ende {',\n'n': {'one': 'N'}");
    write_json("languages/fr.json", "{'play': 'Jouer'}");
    write_table("klingon", "");
    write_json("bad.ttf", "<html>");
    write_json("bad.json", "{'objects': [{'components': [{'type': 'TextRenderer', 'font': 'bad.ttf'}]}]}");
    check = test_run_troupe("check", test_scratch_path(game));
    assert_int_equal(check.status, 1);
    assert_contains(check.err, "de.json:2:1: en.json has no \"paly\"");
    assert_contains(check.err, "\"play\" is missing");
    assert_contains(check.err, "de.json:3:8: \"won\" has {wer}");
    assert_contains(check.err, "de.json:4:9: a brace");
    assert_contains(check.err, "de.json:5:6: an object here holds plural forms");
    assert_contains(check.err, "fr.json:1:1: ");
    assert_contains(check.err, "klingon.json: a string table is named for its language");
    assert_contains(check.err, "bad.ttf: this is not a TrueType");
    assert_contains(check.out, " 4 errors");
}

#define CASE(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static void a_phrase_with_a_wrong_key_or_value_is_warned_of(void **state) {
    write_table("en", "'coins': '{count} coins', 'braces': '{{x}}'");
    words("plain");
    words("coins");
    words(tr_phrase("braces", {"y", .number = 2}));
    words(tr_phrase("Coins", {"count", .number = 2}));
    words(tr_phrase("x{count}", {"count", .number = 2}));
    assert_string_equal(test_log_text(), "");
    assert_string_equal(words(tr_phrase("coins", {"cnt", .number = 2})), "{count} coins");
    assert_string_equal(words(tr_phrase("coinz", {"count", .number = 2})), "coinz");
    assert_int_equal(test_log_count("\"{count} coins\" is given no value for {count}"), 1);
    assert_int_equal(test_log_count("no string table has the phrase \"coinz\""), 1);
}

TEST_MAIN(CASE(a_phrase_with_a_wrong_key_or_value_is_warned_of),
          CASE(each_key_comes_from_the_nearest_table_that_has_it),
          CASE(languages_are_listed_and_any_may_be_the_fallback),
          CASE(values_fill_in_placeholders_and_are_never_a_format),
          CASE(a_count_chooses_the_plural_form_of_the_table_that_has_the_key),
          CASE(a_phrase_that_is_cut_shows_whole_characters_and_no_wrong_number),
          CASE(a_fault_costs_only_its_string_or_its_table), CASE(an_edit_is_reloaded_unless_it_is_broken),
          CASE(a_tick_that_asks_for_the_language_is_warned), CASE(the_setting_chooses_the_language),
          CASE(troupe_check_finds_the_faults_of_tables_and_fonts))
