// Setting text in lines, and the fonts that it is set in.
#include "support/log.h"
#include "support/test.h"
#include "text/font.h"
#include "text/fonts.h"
#include "text/typesetter.h"

#include <troupe/unstable/assets.h>

static tr_assets *assets;
static tr_typesetter *typesetter;
static tr_font blocks; // each character is 4 wide

static int set_up(void **state) {
    blocks = write_font("blocks.ttf", 4);
    assets = tr_assets_create(test_scratch_path("."));
    typesetter = tr_typesetter_create();
    test_log_capture();
    return 0;
}

static int tear_down(void **state) {
    test_log_release();
    tr_typesetter_destroy(typesetter);
    tr_assets_destroy(assets);
    return 0;
}

static const tr_text_layout *set(const char *text, tr_text_style style) {
    style.screen = true;
    return tr_typeset(typesetter, assets, text, &style);
}

static const tr_text_layout *set_blocks(const char *text, int columns, tr_text_align align) {
    return set(text, (tr_text_style){.font = blocks, .size = 8, .width = (float)(4 * columns), .align = align});
}

static float width_in(tr_font font) {
    return set("ab", (tr_text_style){.font = font, .size = 8})->size.x;
}

// The text with a bar where each line but the first starts.
static const char *wrapped(const char *text, int columns) {
    const tr_text_layout *layout = set_blocks(text, columns, TR_TEXT_LEFT);
    const char *marked = "";
    for (size_t i = 0; i + 1 < layout->stops.count; i++) {
        const tr_caret_stop *stop = &layout->stops.at[i];
        marked = test_format("%s%.*s%s", marked, (int)(stop[1].offset - stop->offset), text + stop->offset,
                             stop[1].line > stop->line ? "|" : "");
    }
    return marked;
}

// The offsets of the clusters, each as a digit, from left to right.
static const char *visual_order(const char *text) {
    const tr_text_layout *layout = set_blocks(text, 0, TR_TEXT_LEFT);
    char order[16] = {0};
    for (size_t i = 0; i + 1 < layout->stops.count; i++)
        order[(int)tr_min(layout->stops.at[i].start, layout->stops.at[i].end) / 4] = (char)('0' + i);
    return test_format("%s", order);
}

// ---- Lines ----

static void a_text_measures_its_widest_line_and_all_its_lines(void **state) {
    const tr_text_layout *layout = set_blocks("ab\r\nabcde\r\tx\n", 0, TR_TEXT_LEFT);
    assert_true(layout->lines == 4 && layout->size.x == 20 && layout->size.y == 32 && layout->baseline == 6);
    layout = set("a\nb", (tr_text_style){.font = blocks, .size = 16, .line_spacing = 1.5f});
    assert_true(layout->size.x == 8 && layout->size.y == 16 + 24);
    layout = set_blocks(NULL, 3, TR_TEXT_CENTER);
    assert_true(layout->lines == 1 && layout->size.x == 0 && layout->size.y == 8);
}

static void lines_wrap_between_words(void **state) {
    assert_string_equal(wrapped("one two three", 7), "one two |three");
    assert_string_equal(wrapped("one    two", 4), "one    |two");
    assert_string_equal(wrapped("well-known", 7), "well-|known");
    assert_string_equal(wrapped("at -5", 4), "at |-5");
    assert_string_equal(wrapped("a 5\u00a0km", 5), "a |5\u00a0km");
    assert_string_equal(wrapped("ah oui !", 7), "ah |oui !");
    assert_string_equal(wrapped("abcdefg", 3), "abc|def|g");
    assert_string_equal(wrapped("abe\u0301d", 3), "abe\u0301|d");
    assert_string_equal(wrapped("ab\u00adcdef", 5), "ab\u00ad|cdef");
    assert_true(set_blocks("ab\u00adc", 9, TR_TEXT_LEFT)->size.x == 12);
    assert_true(set_blocks("abcd\u00adef", 5, TR_TEXT_LEFT)->size.x == 20);  // now with its hyphen
    assert_true(set_blocks("abcd\u00ad ef", 5, TR_TEXT_LEFT)->size.x == 16); // and without, where no word is split
}

static void chinese_and_japanese_wrap_anywhere_but_beside_their_punctuation(void **state) {
    assert_string_equal(wrapped("你好世界你好", 4), "你好世界|你好");
    assert_string_equal(wrapped("你好世界。再见", 4), "你好世|界。再见");
    assert_string_equal(wrapped("他说了「你好」", 4), "他说了|「你好」");
    assert_string_equal(wrapped("按下Space键", 5), "按下|Space|键");
    assert_string_equal(wrapped("得分100", 4), "得分|100");
    assert_string_equal(wrapped("これちょっと", 4), "これ|ちょっと");
}

static void lines_are_aligned_each_by_itself(void **state) {
    const tr_text_layout *layout = set_blocks("abcd\nab", 0, TR_TEXT_CENTER);
    assert_true(layout->lead == 8 && layout->glyphs.at[0].origin.x == 0 && layout->glyphs.at[4].origin.x == 4);
    layout = set_blocks("abcd ab", 5, TR_TEXT_RIGHT);
    assert_true(layout->lead == 16 && layout->glyphs.at[0].origin.x == 0 && layout->glyphs.at[4].origin.x == 8);
    layout = set_blocks("a b c d e", 6, TR_TEXT_JUSTIFY);
    assert_true(layout->glyphs.at[1].origin.x == 10 && layout->glyphs.at[2].origin.x == 20);
    assert_true(layout->glyphs.at[4].origin.x == 8); // the last line is not widened
}

static void right_to_left_runs_are_reversed_but_not_their_numbers(void **state) {
    assert_string_equal(visual_order("a אבג b"), "0143256");
    assert_string_equal(visual_order("אב 12"), "34210");
    assert_string_equal(visual_order("א(ab)"), "42310");
}

static void a_caret_stands_between_clusters(void **state) {
    const tr_text_layout *layout = set_blocks("e\u0301中\nx", 0, TR_TEXT_LEFT);
    assert_int_equal(tr_layout_step(layout, 0, 1), 3);
    assert_int_equal(tr_layout_step(layout, 7, -2), 3);
    assert_int_equal(tr_layout_step(layout, 0, 99), 8);
    assert_true(tr_layout_caret(layout, 4).x == 4 && tr_layout_caret(layout, 7).y == 8);
    assert_int_equal(tr_layout_hit(layout, tr_v2(99, 3)), 6);
    assert_int_equal(tr_layout_hit(layout, tr_v2(1, 99)), 7);
}

static void bad_bytes_take_up_a_character_each_and_a_long_text_is_cut(void **state) {
    assert_true(set_blocks("a\xff\xc3z\xed\xa0\x80", 0, TR_TEXT_LEFT)->size.x == 7 * 4);
    assert_true(set_blocks(test_format("%70000s", "x"), 0, TR_TEXT_LEFT)->size.x == TR_TEXT_MAX_SIZE * 4);
    assert_int_equal(test_log_count("limit of 65536 bytes"), 1);
}

static const char *random_text(test_random *random) {
    static const char *const pieces[] = {"a",  "fi", "AV", " ",  " ",  "-",      "\n",     "\r",     "\t",   "(",
                                         ")",  "12", "中", "。", "「", "\u0301", "\u00ad", "\u200d", "\xff", "\xe4\xb8",
                                         "של", "مر", "😀", "🇫",  "क्",  "\x01",   "\u200f", "{"};
    const char *text = "";
    for (int n = test_random_int(random, 0, 30); n > 0; n--)
        text = test_format("%s%s", text, pieces[test_random_below(random, TR_COUNT(pieces))]);
    return text;
}

static void any_text_fits_its_width_and_keeps_its_order(void **state) {
    test_random random = {6};
    for (int i = 0; i < test_iterations(200); i++) {
        const char *text = random_text(&random);
        tr_text_style style = {.font = i % 2 ? blocks : tr_font_at(NULL),
                               .size = test_random_float(&random, 6, 14),
                               .align = (tr_text_align)test_random_below(&random, 3),
                               .bold = i % 3 == 0,
                               .pixelated = i % 5 == 0};
        const tr_text_layout free = *set(text, style);
        style.width = free.size.x;
        assert_int_equal(set(text, style)->lines, free.lines);

        style.width = test_random_float(&random, 90, 160); // more than any cluster
        const tr_text_layout *layout = set(text, style);
        assert_true(layout->size.x <= style.width + 0.02f);
        assert_int_equal(layout->stops.count, free.stops.count);
        assert_int_equal(layout->stops.at[layout->stops.count - 1].offset, strlen(text));
        for (const tr_caret_stop *stop = layout->stops.at + 1; stop < layout->stops.at + layout->stops.count; stop++)
            assert_true(stop->offset > stop[-1].offset && stop->line - stop[-1].line <= 1);
    }
}

// ---- Fonts ----

static void what_a_font_lacks_comes_from_the_default_and_then_the_system(void **state) {
    const tr_text_layout *layout = set_blocks("aЖ", 0, TR_TEXT_LEFT);
    assert_ptr_equal(layout->glyphs.at[0].face->file, tr_font_file(assets, blocks));
    assert_ptr_equal(layout->glyphs.at[1].face->file, tr_default_font());
    assert_int_not_equal(layout->glyphs.at[1].id, 0);

    set("\U0010fffd\U0010fffc", (tr_text_style){0});
    assert_int_equal(test_log_count("no font has"), 1);

    layout = set("a中", (tr_text_style){0});
    if (test_log_count("script Hani") > 0 && !getenv("CI")) skip();
    assert_ptr_not_equal(layout->glyphs.at[1].face->file, tr_default_font());
    assert_int_not_equal(layout->glyphs.at[1].id, 0);
}

static void a_font_that_cannot_be_used_is_logged_once_and_the_default_stands_in(void **state) {
    static const char *const cases[][2] = {{"absent.ttf", "absent.ttf"},
                                           {"empty.ttf", "empty.ttf: this is not a TrueType"},
                                           {"cut.ttf", "cut.ttf: this font is cut short"},
                                           {"web.woff2", "web font"},
                                           {"blocks.ttf?face=1", "there is no face 1"}};
    test_write_text("empty.ttf", "");
    test_write_text("web.woff2", "wOF2....");
    size_t size;
    const void *whole = test_read_bytes(test_scratch_path("blocks.ttf"), &size);
    test_write_bytes("cut.ttf", whole, size - 4);
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        test_log_capture();
        for (int n = 0; n < 2; n++) assert_true(width_in(tr_font_at(cases[i][0])) == width_in((tr_font){0}));
        assert_int_equal(test_log_count("using the default font"), 1);
        assert_contains(test_log_text(), cases[i][1]);
        assert_false(tr_font_check(test_scratch_path(cases[i][0]), NULL));
    }
}

static void a_font_is_preloaded_reloaded_and_unloaded(void **state) {
    const tr_font whole = write_font("fonts/a.ttf", 4), first = tr_font_at("fonts/a.ttf?face=0");
    tr_assets_preload(assets, "fonts");
    while (tr_assets_status_of(assets).pending > 0) continue;
    assert_int_equal(tr_assets_status_of(assets).loaded, 1);
    assert_true(width_in(whole) == 8 && width_in(first) == 8);

    write_font("wider.ttf", 6);
    assert_int_equal(rename(test_scratch_path("wider.ttf"), test_scratch_path("fonts/a.ttf")), 0);
    assert_int_equal(tr_assets_reload_changed(assets), 2);
    assert_true(width_in(whole) == 12 && width_in(first) == 12);

    tr_assets_end_preload(assets, "fonts");
    assert_int_equal(tr_assets_unload_unused(assets), 2);
    assert_true(width_in(whole) == 12);
}

static void a_damaged_font_is_refused_or_drawn_within_bounds(void **state) {
    size_t size, drawn = 0;
    const char *whole = test_read_bytes(test_scratch_path("blocks.ttf"), &size);
    test_random random = {9};
    for (int i = 0; i < test_iterations(100); i++) {
        char bytes[1024];
        memcpy(bytes, whole, size);
        for (int n = 0; n < 3; n++) bytes[test_random_below(&random, (uint32_t)size)] = (char)test_random_bits(&random);
        test_write_bytes(test_format("damaged/%d.ttf", i), bytes, size);
        const tr_font font = tr_font_at(test_format("damaged/%d.ttf", i));
        const tr_text_layout *layout = set("La L", (tr_text_style){.font = font, .width = 30, .pixelated = i % 2});
        assert_true(isfinite(layout->size.x) && isfinite(layout->size.y));
        const tr_placed_glyph *glyph = &layout->glyphs.at[0];
        const tr_glyph_look look = {.size = 12, .outline = 2, .bold = true, .pixelated = i % 2};
        const tr_image *page;
        const tr_atlas_glyph *found = tr_atlas_get(&typesetter->atlas, 1, glyph->face, glyph->id, &look, &page);
        if (found) assert_true(found->source.width < 400 && found->source.height < 400);
        drawn += found && glyph->face->file != tr_default_font();
    }
    assert_true(drawn > 10);
}

// ---- What is kept ----

static void layouts_and_glyphs_are_made_once_and_old_glyphs_make_way(void **state) {
    const tr_placed_glyph ell = set_blocks("L", 0, TR_TEXT_LEFT)->glyphs.at[0];
    set_blocks("L", 0, TR_TEXT_LEFT);
    assert_int_equal(typesetter->shaped, 1);

    tr_atlas *atlas = &typesetter->atlas;
    const tr_image *page;
    for (uint64_t frame = 1; frame <= 40; frame++) {
        assert_non_null(tr_atlas_get(atlas, frame * 4, ell.face, ell.id, &(tr_glyph_look){.size = 8}, &page));
        const tr_glyph_look large = {.size = 512, .shift = (float)frame / 64}; // two to a page
        assert_non_null(tr_atlas_get(atlas, frame * 4, ell.face, ell.id, &large, &page));
        assert_true(atlas->bytes <= TR_ATLAS_BUDGET);
    }
    assert_int_equal(atlas->bytes, TR_ATLAS_BUDGET);
    assert_int_equal(atlas->rasterised, 41);

    // Pages that are no longer used go in time, though nothing needs their room.
    for (uint64_t frame = 200; frame <= 1000; frame += 100)
        assert_non_null(tr_atlas_get(atlas, frame, ell.face, ell.id, &(tr_glyph_look){.size = 8}, &page));
    assert_int_equal(atlas->bytes, TR_ATLAS_SIDE * TR_ATLAS_SIDE * 4);
    assert_int_equal(atlas->rasterised, 41);
}

#define CASE(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

TEST_MAIN(CASE(a_text_measures_its_widest_line_and_all_its_lines), CASE(lines_wrap_between_words),
          CASE(chinese_and_japanese_wrap_anywhere_but_beside_their_punctuation), CASE(lines_are_aligned_each_by_itself),
          CASE(right_to_left_runs_are_reversed_but_not_their_numbers), CASE(a_caret_stands_between_clusters),
          CASE(bad_bytes_take_up_a_character_each_and_a_long_text_is_cut),
          CASE(any_text_fits_its_width_and_keeps_its_order),
          CASE(what_a_font_lacks_comes_from_the_default_and_then_the_system),
          CASE(a_font_that_cannot_be_used_is_logged_once_and_the_default_stands_in),
          CASE(a_font_is_preloaded_reloaded_and_unloaded), CASE(a_damaged_font_is_refused_or_drawn_within_bounds),
          CASE(layouts_and_glyphs_are_made_once_and_old_glyphs_make_way))
