// The round trip of a scene.
#include "scenes.h"

#include <troupe/history.h>
#include <troupe/scene.h>

bool fuzz_load_scene(tr_world *w, const char *path, tr_world *(*make_world)(void)) {
    tr_error error = {0};
    const uint64_t before = tr_hash(w);
    if (!tr_scene_load(w, path, &error)) {
        assert_int_equal(tr_hash(w), before);
        return fuzz_refused_at_a_place(&error);
    }
    const uint64_t loaded = tr_hash(w);
    size_t size;
    char *first = tr_scene_save_text(w, &size, &error);
    fuzz_expect(first, &error);
    assert_int_equal(tr_hash(w), loaded);

    tr_world *other = make_world();
    fuzz_expect(tr_scene_load_text(other, first, size, "saved.json", &error), &error);
    char *second = tr_scene_save_text(other, NULL, &error);
    fuzz_expect(second, &error);
    assert_string_equal(first, second);
    tr_bytes_free(first);
    tr_bytes_free(second);
    tr_world_destroy(other);
    return true;
}
