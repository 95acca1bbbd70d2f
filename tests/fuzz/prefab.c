// Scenes with prefabs, on types with every kind of field: loading, spawning, formatting, drafts and merging. The first
// piece is the scene, and the others are prefabs.
#include "../scene/fixture.h"
#include "harness/scenes.h"

#include <troupe/migration.h>
#include <troupe/unstable/authoring.h>
#include <troupe/unstable/draft.h>

TR_STRUCT(Rope, (float, length) (int32_t, knots));
TR_COMPONENT(Rope);

static void migrate_rope(tr_migration *m, int from) {
    double feet;
    if (tr_migration_number(m, "size.feet", &feet)) tr_migration_set_number(m, "length", feet / 4);
    tr_migration_set(m, "knots", tr_migration_get(m, "hitches"));
    tr_migration_remove(m, "size");
    tr_migration_remove(m, "hitches");
}
TR_MIGRATION(Rope, .version = 2, .migrate = migrate_rope);

static tr_prefabs *prefabs; // of the running input

static tr_world *make_world(void) {
    tr_world *w = tr_world_create(NULL);
    tr_world_set_prefabs(w, prefabs);
    return w;
}

static void check_error(void *context, const tr_error *error) {
    tr_error copy = *error;
    fuzz_refused_at_a_place(&copy);
}

static void check_formatting(void) {
    const tr_format_options options = {.rewrite = true, .prefabs = prefabs};
    tr_error error = {0};
    bool differs;
    fuzz_expect(tr_scene_format("in.json", &options, NULL, &error), &error);
    fuzz_expect(tr_scene_format("in.json", &options, &differs, &error), &error);
    assert_false(differs);
}

// Deleting a root and undoing that gives the text back, and the deletion can be worked into the file.
static void check_draft(tr_reader scene) {
    tr_error error = {0};
    tr_draft *draft = tr_draft_create();
    fuzz_expect(tr_draft_load(draft, make_world(), scene.at, scene.left, "in.json", &error), &error);
    size_t size;
    char *before = tr_draft_text(draft, NULL, 0, &size, &error);
    fuzz_expect(before, &error);
    const tr_obj root = tr_draft_next_root(draft, TR_NO_OBJ);
    tr_draft_delete(draft, &root, root.index != 0);
    tr_edit *change = tr_draft_commit(draft, &error);
    fuzz_expect(change, &error);
    char *edited = tr_draft_text(draft, (const char *)scene.at, scene.left, &size, &error);
    fuzz_expect(edited, &error);
    tr_draft_undo(draft, change);
    char *after = tr_draft_text(draft, NULL, 0, &size, &error);
    fuzz_expect(after, &error);
    assert_string_equal(before, after);
    tr_bytes_free(before);
    tr_bytes_free(edited);
    tr_bytes_free(after);
    tr_edit_free(change);
    tr_draft_destroy(draft);
}

static void check_spawning(tr_world *w) {
    tr_clone(w, tr_spawn_prefab(w, tr_prefab_at("in.json"), NULL));
    tr_tick(w);
    tr_world *other = make_world();
    fuzz_check_saving(w, other);
    tr_world_destroy(other);
}

static void check_merging(void) {
    if (tr_scene_merge("level.json", "in.json", "theirs.json", NULL, NULL) == TR_MERGE_REFUSED) return;
    tr_error error = {0};
    tr_json_document *merged = tr_json_load("in.json", NULL, &error);
    fuzz_expect(merged, &error);
    tr_json_free(merged);
}

static bool run(tr_reader input) {
    const tr_reader scene = fuzz_put_input(input, "in.json");
    prefabs = tr_prefabs_create(NULL);
    tr_world *w = make_world();
    const bool loaded = fuzz_load_scene(w, "in.json", make_world);
    if (!loaded) assert_null(tr_scene_read("in.json", &(tr_scene_options){prefabs, .on_error = check_error}, NULL));

    // One of these at a time keeps a run short.
    const size_t turn = input.left % 4;
    if (turn == 0 && loaded) check_spawning(w);
    if (turn == 1 && loaded) check_formatting();
    if (turn == 2 && loaded) check_draft(scene);
    if (turn == 3) check_merging();
    tr_world_destroy(w);
    tr_prefabs_release(prefabs);
    return loaded;
}

static void prepare(void) {
    fuzz_put_files("tests/scene/fixtures/scene-1/*.json tests/scene/fixtures/scene-1/prefabs/*.json");
    fuzz_seed_files("", "tests/scene/fixtures/scene-1/*.json tests/scene/fixtures/scene-1/prefabs/*.json");
    const char *theirs = json("{'objects': [{'id': 'store', 'name': 'Shed', 'children': [{'id': 'castle', 'prefab': "
                              "'prefabs/keep.json', 'changes': [{'type': 'Lamp#2', 'power': 7}]}]}]}");
    fuzz_put_file("theirs.json", theirs, strlen(theirs));
    fuzz_seed_text(theirs);
    fuzz_seed_text(
        json("// first\n{'objects': [{'name': 'a', /* second */ 'odd': [1], 'components': [\n"
             "{'type': 'Cannon', 'radius': 3, 'label': 'ab', 'route': [{'at': [1, 2], 'new': 0}]}, // third\n"
             "{'type': 'Rope', 'size': {'feet': 8}, 'hitches': 2}, {'type': 'Moth'}]}]}"));
    fuzz_seed_text(json(
        "{'objects': [{'id': 'a', 'prefab': 'p.json', 'without': ['Trap'], 'overrides': [{'id': 'c/d', "
        "'changes': [{'type': 'Lamp', 'power': 2}]}]}], 'singletons': [{'type': 'Rules', 'king': 'a/c'}]}" FUZZ_BREAK
        "p.json\n{'objects': [{'id': 'b', 'components': [{'type': 'Trap'}, {'type': 'Spy', 'watched': "
        "'c/d'}], 'children': [{'id': 'c', 'prefab': 'q.json'}]}]}" FUZZ_BREAK
        "q.json\n{'objects': [{'id': 'q', 'children': [{'id': 'd', 'components': [{'type': 'Lamp'}]}]}]}"));
}

const fuzz_target fuzz_this = {prepare, run, "src/scene/*.c"};
