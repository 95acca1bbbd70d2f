// Two people edit one scene: what git makes of that by lines, and what tr_scene_merge makes of it by objects.
#include "prefabs.h"

#include "base/text.h"

#include <troupe/unstable/authoring.h>

enum { ROOTS = 8, EDITS = 4 };

// A list of structs, a long list and an instance, so that every layout is there.
static const char *level(void) {
    tr_text objects = {0};
    write_prefabs();
    for (int i = 0; i < ROOTS; i++) {
        tr_text_printf(&objects, "{'id': 'o%d', 'name': 'o%d', 'tag': 'thing',", i, i);
        if (i % 4 == 0) tr_text_add(&objects, "'prefab': 'tower.json',");
        if (i % 4 == 1) tr_text_add(&objects, "'components': [{'type': 'Turret'}],");
        if (i % 4 == 2)
            tr_text_add(&objects, "'components': [{'type': 'Everything', 'notes': [{}, {}], 'cells': "
                                  "[0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7]}],");
        tr_text_printf(&objects, "'children': [{'id': 'c%d', 'name': 'c%d'}]},", i, i);
    }
    tr_world *w = load(NULL, scene_of(objects.at));
    const char *text = save(w);
    tr_world_destroy(w);
    tr_text_free(&objects);
    return text;
}

typedef enum verb { SET_VALUE, ADD_COMPONENT, RENAME, ADD_CHILD, DELETE_CHILD, DELETE, ADD_ROOT, VERBS } verb;

typedef struct edit {
    verb verb;
    int target, value;
} edit;

static void apply(tr_world *w, edit e) {
    const tr_obj child = tr_find(w, test_format("c%d", e.target)), o = tr_find(w, test_format("o%d", e.target));
    const char *name = test_format("new %d", e.value);
    if (!tr_alive(w, o)) return;
    switch (e.verb) {
    case SET_VALUE: tr_add(w, o, tr_transform)->position.x = (float)e.value; break;
    case ADD_COMPONENT: tr_add(w, tr_first_child(w, o), Lamp, .power = (float)e.value); break;
    case RENAME: tr_set_tag(w, o, name); break;
    case ADD_CHILD: tr_set_parent(w, tr_spawn(w, name), o); break;
    case DELETE_CHILD: tr_destroy(w, child); break;
    case DELETE: tr_destroy(w, o); break;
    default: tr_set_name(w, tr_spawn_prefab(w, tr_prefab_at("gun.json"), NULL), name); break;
    }
}

static const char *edited(const char *text, const edit *edits, size_t count) {
    tr_world *w = load(NULL, text);
    for (size_t i = 0; i < count; i++) apply(w, edits[i]);
    text = save(w);
    tr_world_destroy(w);
    return text;
}

// Ids that a save made up differ from one world to the next.
static const char *without_fresh_ids(const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *at = copy; (at = strchr(at, '"'));)
        if (strspn(++at, "0123456789abcdef") == 8 && at[8] == '"') memset(at, '?', 8);
    return copy;
}

static void assert_has_both(const char *merged, const char *ours, const edit *theirs, size_t count) {
    assert_string_equal(edited(merged, NULL, 0), merged);
    assert_string_equal(without_fresh_ids(merged), without_fresh_ids(edited(ours, theirs, count)));
}

static void collect(void *context, const tr_error *error) {
    tr_text_printf(context, "%s\n", error->message);
}

typedef struct outcome {
    tr_merge_result result;
    const char *text, *said;
} outcome;

static outcome merge(const char *base, const char *ours, const char *theirs) {
    const char *path = test_write_text("ours.json", json(ours));
    tr_text said = {0};
    outcome made = {.result = tr_scene_merge(test_write_text("base.json", json(base)), path,
                                             test_write_text("theirs.json", json(theirs)), collect, &said)};
    made.text = test_read_text(path);
    made.said = test_format("%s", tr_text_string(&said));
    tr_text_free(&said);
    return made;
}

static void need_git(void) {
    if (test_run((const char *const[]){"env", "git", "--version", NULL}).status == 0) return;
    const char *ci = getenv("CI");
    if (ci && *ci) fail_msg("there is no git, and CI is set");
    print_message("skipped: there is no git\n");
    skip();
}

// Lines cannot tell who added what at one place, and git refuses changes that touch. So with no driver, each side keeps
// to its half, and one of them adds roots.
static void git_merges_edits_to_objects_that_are_not_neighbours(void **state) {
    need_git();
    const char *base = level();
    for (int seed = 0; seed < test_iterations(40); seed++) {
        test_random random = {(uint64_t)seed};
        edit edits[2][EDITS];
        for (int side = 0; side < 2; side++)
            for (int i = 0; i < EDITS; i++)
                edits[side][i] =
                    (edit){(verb)test_random_below(&random, side ? VERBS : ADD_ROOT),
                           side * (ROOTS / 2 + 1) + test_random_int(&random, 0, ROOTS / 2 - 2), 10 * side + i};
        const char *ours = edited(base, edits[0], EDITS);
        const test_process git = test_run((const char *const[]){
            "env", "git", "merge-file", "-p", test_write_text("ours.json", ours), test_write_text("base.json", base),
            test_write_text("theirs.json", edited(base, edits[1], EDITS)), NULL});
        if (git.status != 0) fail_msg("seed %d: %s%s", seed, git.err, git.out);
        assert_has_both(git.out, ours, edits[1], EDITS);
    }
}

static void git_merges_changed_values_of_any_two_objects(void **state) {
    need_git();
    const edit moves[] = {
        {SET_VALUE, 0, 1}, {SET_VALUE, 1, 1}, {SET_VALUE, 2, 1}, {SET_VALUE, 3, 1}, {SET_VALUE, 4, 1}};
    const char *base = edited(level(), moves, COUNT(moves));
    for (int i = 0; i < 16; i++) {
        const edit mine = {i & 1 ? RENAME : SET_VALUE, i / 4, 2}, other = {i & 2 ? RENAME : SET_VALUE, i / 4 + 1, 3};
        const char *ours = edited(base, &mine, 1);
        const test_process git = test_run((const char *const[]){
            "env", "git", "merge-file", "-p", test_write_text("ours.json", ours), test_write_text("base.json", base),
            test_write_text("theirs.json", edited(base, &other, 1)), NULL});
        assert_int_equal(git.status, 0);
        assert_has_both(git.out, ours, &other, 1);
    }
}

static void any_edits_to_different_objects_merge_as_if_made_one_after_the_other(void **state) {
    const char *base = level();
    for (int seed = 0; seed < test_iterations(60); seed++) {
        test_random random = {(uint64_t)seed};
        edit edits[2][EDITS];
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < EDITS; i++) {
                const verb chosen = (verb)test_random_below(&random, VERBS);
                edits[side][i] =
                    (edit){chosen, 2 * test_random_int(&random, 0, ROOTS / 2 - 1) + (side + seed) % 2, 10 * side + i};
            }
        }
        const char *ours = edited(base, edits[0], EDITS);
        const outcome merged = merge(base, ours, edited(base, edits[1], EDITS));
        assert_string_equal(merged.said, "");
        assert_has_both(merged.text, ours, edits[1], EDITS);
    }
}

static void both_sides_can_append_to_one_list_and_edit_one_object(void **state) {
    const char *base = level();
    const edit mine[] = {{ADD_ROOT, 0, 1}, {ADD_CHILD, 1, 2}, {SET_VALUE, 1, 3}, {ADD_CHILD, 0, 4}};
    const edit other[] = {{ADD_ROOT, 0, 5}, {ADD_CHILD, 1, 6}, {RENAME, 1, 7}, {ADD_COMPONENT, 0, 8}};
    const char *ours = edited(base, mine, COUNT(mine));
    const outcome merged = merge(base, ours, edited(base, other, COUNT(other)));
    assert_int_equal(merged.result, TR_MERGE_CLEAN);
    assert_has_both(merged.text, ours, other, COUNT(other));
}

static void fields_moves_and_orders_merge_and_so_does_a_file_with_no_ids_or_no_base(void **state) {
    const char *cases[][4] = {
        {"{'id': 'a', 'components': [{'type': 'X', 'p': 1, 'q': 1}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 2, 'q': 1}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 1, 'r': 3}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 2, 'r': 3}]}"},
        {"{'id': 'a'}, {'id': 'b'}", "{'id': 'a'}, {'id': 'b', 'name': 'B'}", "{'id': 'a', 'children': [{'id': 'b'}]}",
         "{'id': 'a', 'children': [{'id': 'b', 'name': 'B'}]}"},
        {"{'id': 'a'}, {'id': 'b'}", "{'id': 'a'}, {'id': 'c'}, {'id': 'b'}", "{'id': 'b'}, {'id': 'a'}",
         "{'id': 'b'}, {'id': 'a'}, {'id': 'c'}"},
        {"{'id': 'a', 'prefab': 'p'}", "{'id': 'a', 'prefab': 'p', 'without': ['X']}",
         "{'id': 'a', 'prefab': 'p', 'without': ['Y', 'X']}", "{'id': 'a', 'prefab': 'p', 'without': ['Y', 'X']}"},
        {"{'name': 'A'}, {'name': 'B'}", "{'name': 'B'}", "{'name': 'A'}, {'name': 'B', 'tag': 't'}",
         "{'name': 'B', 'tag': 't'}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome merged = merge(scene_of(cases[i][0]), scene_of(cases[i][1]), scene_of(cases[i][2]));
        const char *wanted = scene_of(cases[i][3]);
        assert_string_equal(merged.said, "");
        assert_string_equal(merged.text, merge("", wanted, wanted).text);
    }
    const char *typed = json("{'troupe': 1, 'objects': [{'name': 'A', 'children': [{}, {}]}]}"),
               *saved = edited(typed, NULL, 0);
    assert_string_equal(merge(typed, typed, saved).text, saved);
}

static void a_conflict_is_named_and_loses_no_object(void **state) {
    const char *cases[][5] = {
        {"{'id': 'a', 'name': 'A', 'components': [{'type': 'X', 'p': 1}]}",
         "{'id': 'a', 'name': 'A', 'components': [{'type': 'X', 'p': 2}]}",
         "{'id': 'a', 'name': 'A', 'components': [{'type': 'X', 'p': 3}]}",
         "A (id 'a'): X: both sides changed 'p'; ours is kept", "'p': 2"},
        {"{'id': 'a', 'components': [{'type': 'X'}], 'children': [{'id': 'b'}]}", "",
         "{'id': 'a', 'components': [{'type': 'X'}], 'children': [{'id': 'b', 'tag': 't'}]}",
         "(id 'a'): ours deleted it, and theirs changed it or what is under it", "{'type': 'X'}"},
        {"{'id': 'a'}, {'id': 'b'}", "{'id': 'a', 'children': [{'id': 'b'}]}", "{'id': 'b', 'children': [{'id': 'a'}]}",
         "make a cycle", "'id': 'b'"},
        {"{'id': 'a'}, {'id': 'b'}, {'id': 'c'}", "{'id': 'a', 'children': [{'id': 'c'}]}, {'id': 'b'}",
         "{'id': 'a'}, {'id': 'b', 'children': [{'id': 'c'}]}", "each side put it under another parent", "'id': 'c'"},
        {"{'id': 'a'}, {'id': 'b'}, {'id': 'c'}", "{'id': 'b'}, {'id': 'a'}, {'id': 'c'}",
         "{'id': 'a'}, {'id': 'c'}, {'id': 'b'}", "another order", "'id': 'c'"},
        {"{'id': 'a'}, {'id': 'b'}", "{'id': 'a'}",
         "{'id': 'a', 'components': [{'type': 'X', 'to': ['b/arm']}]}, {'id': 'b'}",
         "one side made 'to' refer to 'b/arm', which the other deleted", "'b/arm'"},
        {"{'id': 'a', 'components': [{'type': 'X', 'p': 1}, {'type': 'X', 'p': 2}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 2}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 1, 'q': 1}, {'type': 'X', 'p': 2}]}",
         "removed another of its type", "{'type': 'X', 'p': 2}"},
        {"{'id': 'a', 'components': [{'type': 'X'}]}", "{'id': 'a', 'components': [{'type': 'X', '$version': 2}]}",
         "{'id': 'a', 'components': [{'type': 'X', 'p': 1}]}", "one also upgraded it", "{'type': 'X', '$version': 2}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome merged = merge(scene_of(cases[i][0]), scene_of(cases[i][1]), scene_of(cases[i][2]));
        assert_contains(merged.said, json(cases[i][3]));
        assert_int_equal(merged.result, TR_MERGE_CONFLICTS);
        assert_contains(merged.text, json(cases[i][4]));
    }
}

static void a_file_that_cannot_be_merged_by_objects_is_left_as_it_is(void **state) {
    const char *fine = "{\"objects\": []}", *cases[][2] = {
                                                {"// Keep me.\n{'objects': []}", "theirs has comments"},
                                                {"{'layers': []}", "'objects' is missing"},
                                                {"{'troupe': 2, 'objects': []}", "'troupe' must be"},
                                                {"{'objects': [{'id': 'a'}, {'id': 'a'}]}", "already taken"},
                                                {"{'objects': [{'components': [{}]}]}", "'type' is missing"},
                                                {"{'objects': [{'children': true}]}", "'children' must be an array"},
                                                {"{'objects': [], 'singletons': {}}", "'singletons' must be an array"},
                                                {"{'objects': [", "the file ends"},
                                            };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome merged = merge(fine, fine, cases[i][0]);
        assert_int_equal(merged.result, TR_MERGE_REFUSED);
        assert_contains(merged.said, json(cases[i][1]));
        assert_string_equal(merged.text, fine);
    }
}

// Each of eight objects is there or not, under any earlier one in a shuffled order.
static const char *any_hierarchy(test_random *random, bool *has) {
    const char *below[8], *roots = "";
    const int shift = test_random_int(random, 0, 7), step = 2 * test_random_int(random, 0, 3) + 1;
    for (int i = 0; i < 8; i++) below[i] = "";
    for (int i = 8; i-- > 0;) {
        const int id = (shift + i * step) % 8, parent = test_random_int(random, -1, i - 1);
        const char **list = parent < 0 ? &roots : &below[parent];
        has[id] = *below[i] || test_random_below(random, 4);
        if (has[id]) *list = test_format("{'id': '%d', 'children': [%s]}, %s", id, below[i], *list);
    }
    return scene_of(roots);
}

static void however_hierarchies_clash_the_result_loads_with_every_object_that_nobody_deleted(void **state) {
    test_random random = {3};
    for (int round = 0; round < test_iterations(150); round++) {
        bool has[3][8];
        const char *base = any_hierarchy(&random, has[0]), *ours = any_hierarchy(&random, has[1]);
        const outcome merged = merge(base, ours, any_hierarchy(&random, has[2]));
        tr_world_destroy(load(NULL, merged.text));
        for (int id = 0; id < 8; id++)
            if (has[1][id] + has[2][id] > has[0][id]) assert_contains(merged.text, test_format("\"id\": \"%d\"", id));
    }
}

TEST_MAIN(TEST(git_merges_edits_to_objects_that_are_not_neighbours), TEST(git_merges_changed_values_of_any_two_objects),
          TEST(any_edits_to_different_objects_merge_as_if_made_one_after_the_other),
          TEST(both_sides_can_append_to_one_list_and_edit_one_object),
          TEST(fields_moves_and_orders_merge_and_so_does_a_file_with_no_ids_or_no_base),
          TEST(a_conflict_is_named_and_loses_no_object), TEST(a_file_that_cannot_be_merged_by_objects_is_left_as_it_is),
          TEST(however_hierarchies_clash_the_result_loads_with_every_object_that_nobody_deleted))
