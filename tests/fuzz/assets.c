// The smaller kinds of asset: Aseprite's sheets, materials, string tables and phrases, and the heads of pictures and
// of compiled shaders. The first byte chooses.
#include "harness/studio.h"

#include "assets/image_file.h"
#include "assets/material_data.h"
#include "assets/shader_code.h"
#include "text/languages.h"

#include <troupe/unstable/sheet.h>

static bool play_sheet(tr_error *error) {
    const tr_sheet_data *sheet = tr_assets_sheet(studio.assets, tr_sheet_at("en.json"), error);
    if (!sheet) return false;
    assert_true(sheet->tag_count > 0);
    tr_world *w = studio_world();
    for (size_t i = 0; i < sheet->tag_count && i < 4; i++) {
        const tr_sheet_tag *tag = &sheet->tags[i];
        for (int32_t j = 0; j < tag->step_count; j++) assert_true(tag->steps[j].frame < (int64_t)sheet->frame_count);
        const tr_name layer = i < sheet->split_layer_count ? sheet->split_layers[i] : (tr_name){0};
        const tr_obj o = tr_spawn(w, NULL);
        tr_add(w, o, tr_animator, .sheet = tr_sheet_at("en.json"), .playing = tag->name, .layer = layer, .speed = 7);
    }
    studio_play(w, 3);
    tr_each_object (w, o, .with = TR_TYPES(tr_animator))
        for (size_t i = 0; i < sheet->slice_count; i++)
            tr_find_slice(w, o, tr_name_text(sheet->slices[i].name), &(tr_rect){0}, &(tr_vec2){0});
    tr_world_destroy(w);
    return true;
}

static void note_fault(void *context, const tr_error *fault, bool is_error) {
    tr_error copy = *fault;
    fuzz_refused(&copy);
}

// Each string is filled in as a phrase would be.
static bool read_language(void) {
    tr_string_table table;
    tr_language_check("en.json", note_fault, NULL);
    if (!tr_string_table_read(&table, "en.json", note_fault, NULL)) return false;
    for (size_t i = 0; i < tr_json_count(table.strings) && i < 8; i++) {
        const char *key = tr_json_text(tr_json_key(table.strings, i));
        const char *text = tr_json_text(tr_json_at(table.strings, i));
        if (!key || !text) continue;
        char words[64];
        tr_localize(NULL, text, words, sizeof words);
        tr_localize(NULL, tr_phrase(text, {"count", .number = 2.5}, {"name", .text = key}), words, sizeof words);
        assert_int_equal(tr_utf8_valid_length(words, strlen(words)), strlen(words));
        tr_plural_form(tr_language_tag(key), 22);
    }
    tr_string_table_free(&table);
    return true;
}

static bool read_shader(tr_reader input, tr_error *error) {
    tr_shader_code code = {.words = tr_alloc(input.left), .count = input.left / sizeof(uint32_t)};
    tr_read_bytes(&input, code.words, input.left);
    const bool sound = tr_spirv_check("in.spv", &code, &(uint64_t){0}, error);
    tr_free(code.words);
    return sound;
}

static bool run(tr_reader input) {
    const uint8_t kind = fuzz_byte(&input);
    fuzz_put_file(kind == 'M' ? "in.material" : "en.json", input.at, input.left);
    if (kind == 'L') return read_language();
    if (kind == 'P') return tr_image_measure("en.json", &(int){0}, &(int){0});
    studio_open();
    tr_error error = {0};
    const bool taken = kind == 'M'   ? tr_assets_material(studio.assets, tr_material_at("in.material"), &error) != NULL
                       : kind == 'V' ? read_shader(input, &error)
                                     : play_sheet(&error);
    studio_close();
    return taken || fuzz_refused(&error);
}

static void seed_with_shader(void) {
    tr_shader_code code;
    tr_error error = {0};
    fuzz_expect(tr_glsl_compile("in.glsl", "vec4 shade(vec2 uv) { return image(uv); }", &code, &error), &error);
    tr_bytes seed = {0};
    tr_bytes_add(&seed, "V", 1);
    tr_bytes_add(&seed, code.words, code.count * sizeof *code.words);
    fuzz_seed_bytes(&seed);
    tr_free(code.words);
}

static void prepare(void) {
    static const char *const pictures[] = {"a.png", "fire.png", "tiles.png", "tiles-normal.png"};
    for (size_t i = 0; i < TR_COUNT(pictures); i++) studio_put_picture(pictures[i]);
    fuzz_seed_files("S", "tests/fuzz/seeds/sheet*.json");
    fuzz_seed_files("M", "examples/lighting/*.material");
    fuzz_seed_files("L", "examples/text/languages/*.json");
    fuzz_seed_files("P", "examples/loading/art/flag.png");
    seed_with_shader();
}

const fuzz_target fuzz_this = {prepare, run, "src/assets/sheet*.c src/assets/material.c src/text/string_table.c"};
