// A type is the same in every executable and shared library.
#include "support/world.h"

#include <dlfcn.h>

TR_STRUCT(Health, (int32_t, hp, .init = 100));
TR_COMPONENT(Health);

static void a_library_loaded_later_shares_types_and_joins_a_running_world(void **state) {
    const tr_obj o = tr_spawn_with(w, NULL, (Health));
    tr_tick(w);
    const uint64_t before = tr_hash(w);

    void *plugin = dlopen(TEST_MODULE_DIR "/plugin.so", RTLD_NOW | RTLD_LOCAL);
    assert_non_null(plugin);
    const tr_type *(*poison)(tr_world *, tr_obj);
    *(void **)&poison = dlsym(plugin, "plugin_poison");
    assert_ptr_equal(poison(w, o), TR_TYPE(Health));
    tr_tick(w);
    assert_int_equal(tr_get(w, o, Health)->hp, 100 - 10 - 3);
    assert_non_null(tr_component_get(w, o, tr_type_find("Poison")));

    assert_true(tr_rewind(w, 1));
    assert_int_equal(tr_hash(w), before);
}

static void two_layouts_under_one_name_are_an_error_at_start(void **state) {
    assert_aborts("the type Health is declared twice with different fields",
                  dlopen(TEST_MODULE_DIR "/outdated.so", RTLD_NOW | RTLD_LOCAL);
                  tr_world_create(NULL));
}

TEST_MAIN(WORLD_TEST(a_library_loaded_later_shares_types_and_joins_a_running_world),
          TEST(two_layouts_under_one_name_are_an_error_at_start))
