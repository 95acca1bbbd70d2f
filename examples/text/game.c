// Text: wrapped, aligned, outlined, in many scripts, and translated. Space changes the language.
#include <troupe/troupe.h>

#include <string.h>

static void card(tr_frame *frame, float x, float y, const char *heading, const char *words, tr_text_style style) {
    tr_draw_rounded_rect(frame, tr_rect_of(x, y, 192, 104), 6, &(tr_pen){.color = {1, 1, 1, 0.06f}, .screen = true});
    tr_draw_text(frame, tr_v2(x + 10, y + 8), heading,
                 &(tr_text_style){.size = 10, .color = {0.4f, 0.85f, 0.9f, 1}, .bold = true, .screen = true});
    style.width = 172;
    style.line_spacing = 1.15f;
    style.screen = true;
    tr_draw_text(frame, tr_v2(x + (style.align == TR_TEXT_CENTER ? 96 : 10), y + 28), words, &style);
}

static void draw(tr_app *app, const tr_world *w, tr_frame *frame) {
    const uint64_t seconds = tr_tick_count(w) / 60;
    // A text that is a key in languages/*.json is translated. Any other is drawn as it is.
    card(frame, 20, 108, "wrapped", "story", (tr_text_style){.align = TR_TEXT_JUSTIFY});
    card(frame, 224, 108, "centred", "verse", (tr_text_style){.align = TR_TEXT_CENTER, .italic = true});
    card(frame, 428, 108, "scripts",
         "Façade, Ελληνικά, Русский\n你好，世界 · こんにちは\nשלום · مرحبا بالعالم\n★ ♥ ♪ ½ € →", (tr_text_style){0});
    card(frame, 20, 224, "pixelated", "verse", (tr_text_style){.pixelated = true, .shadow = {1, 1}});
    card(frame, 224, 224, "values", tr_phrase("found", {"who", .text = "Mei"}, {"count", .number = (double)seconds}),
         (tr_text_style){.size = 18});
    card(frame, 428, 224, "world", "", (tr_text_style){0}); // the scene has a TextRenderer here

    // Measuring fits a button around its words.
    const tr_text_style hint = {.size = 10, .align = TR_TEXT_CENTER, .valign = TR_TEXT_MIDDLE, .screen = true};
    const float width = tr_measure_text(frame, "hint", &hint).x + 20;
    tr_draw_rounded_rect(frame, tr_rect_of(320 - width / 2, 336, width, 16), 8,
                         &(tr_pen){.color = {0.3f, 0.35f, 0.6f, 1}, .screen = true});
    tr_draw_text(frame, tr_v2(320, 344), "hint", &hint);
}

static void between_ticks(tr_app *app, tr_world *w) {
    if (!tr_app_pressed(app, "language")) return;
    const bool english = strcmp(tr_assets_language(tr_world_assets(w)).tag, "en") == 0;
    tr_setting_set_text(app, "language", english ? "zh" : "en");
}

TR_GAME(.between_ticks = between_ticks, .on_draw = draw);
