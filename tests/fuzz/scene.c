// Scenes of the engine's own components, which then tick and are drawn. prefab.c goes deeper into the format.
#include "harness/scenes.h"
#include "harness/studio.h"

static bool run(tr_reader input) {
    fuzz_put_input(input, "in.json");
    studio_open();
    tr_world *w = studio_world();
    const bool loaded = fuzz_load_scene(w, "in.json", studio_world);
    if (loaded) studio_play(w, 2);
    tr_world_destroy(w);
    studio_close();
    return loaded;
}

// A save writes every field, for the fuzzer to change.
static void seed_with_component(const tr_type *type) {
    tr_world *w = studio_world();
    const tr_obj o = tr_spawn(w, "it");
    tr_add(w, o, tr_transform);
    if (type != TR_TYPE(tr_transform)) tr_component_add(w, o, type, type->defaults);
    size_t size;
    char *text = tr_scene_save_text(w, &size, NULL);
    if (text) fuzz_seed(text, size);
    tr_bytes_free(text);
    tr_world_destroy(w);
}

static void prepare(void) {
    studio_put_picture("a.png");
    fuzz_put_files("tests/fuzz/seeds/sheet.json tests/fuzz/seeds/map.tmj");
    fuzz_seed_files("", "tests/fuzz/seeds/scene-*.json examples/physics/scene.json examples/particles/scene.json");
    studio_open();
    for (size_t i = 0; i < tr_type_count(); i++)
        if (tr_type_at(i)->component) seed_with_component(tr_type_at(i));
    studio_close();
}

const fuzz_target fuzz_this = {prepare, run, "src/scene/read.c"};
