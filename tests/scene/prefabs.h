// The prefabs that the tests of instances share. Each test program includes it once.
#ifndef TROUPE_TESTS_SCENE_PREFABS_H
#define TROUPE_TESTS_SCENE_PREFABS_H

#include "fixture.h"

/// A file with these roots.
static inline const char *scene_of(const char *objects) {
    return test_format("{'objects': [%s]}", objects);
}

static inline const char *write_prefab(const char *name, const char *root) {
    return test_write_text(name, json(scene_of(root)));
}

/// A gun, a tower that holds one, and a variant of that.
static inline void write_prefabs(void) {
    write_prefab("gun.json",
                 "{'id': 'gun', 'name': 'Gun', 'components': [{'type': 'Turret', 'range': 5, 'target': 'sight'}],\n"
                 "'children': [{'id': 'sight', 'name': 'Sight', 'components': [{'type': 'Lamp', 'power': 2}]}]}");
    write_prefab(
        "tower.json",
        "{'id': 'tower', 'name': 'Tower', 'tag': 'fort', 'components': [{'type': 'Transform'}, {'type': 'Lamp', "
        "'power': 3},\n"
        "{'type': 'Lamp', 'power': 4}, {'type': 'Trap'}, {'type': 'Everything', 'cells': [1, 2], 'home': {'wait': 7},\n"
        "'notes': [{'text': 'guard', 'about': ['door', 'top/sight']}]}],\n"
        "'children': [{'id': 'door', 'name': 'Door', 'children': [{'id': 'bolt', 'name': 'Bolt'}]},\n"
        "{'id': 'top', 'prefab': 'gun.json', 'changes': [{'type': 'Turret', 'team': 'TEAM_RED'}]}]}");
    write_prefab("keep.json", "{'id': 'keep', 'prefab': 'tower.json', 'name': 'Keep', 'without': ['Trap'],\n"
                              "'overrides': [{'id': 'bolt', 'removed': true},\n"
                              "{'id': 'top', 'changes': [{'type': 'Turret', 'range': 9, 'target': 'flag'}]}],\n"
                              "'children': [{'id': 'flag', 'name': 'Flag', 'components': [{'type': 'Glow'}]}]}");
}

/// The first object of that name at or under `root`.
static inline tr_obj within(const tr_world *w, tr_obj root, const char *name) {
    tr_obj o = root;
    while (o.index && strcmp(tr_name_of(w, o), name) != 0) o = tr_next_within(w, o, root);
    return o;
}

/// A world whose prefabs are those in the scratch folder.
static inline tr_world *empty_world(tr_world_options options) {
    tr_world *w = tr_world_create(&options);
    tr_prefabs *prefabs = tr_prefabs_create(test_scratch_path("."));
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    return w;
}

#endif
