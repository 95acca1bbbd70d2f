// Revisions of a struct under a running world. The "library" is made up as the test goes, so no compiler is needed.
#include "support/log.h"
#include "support/test.h"

#include "saved/revision.h"
#include "world/loading.h"

#include <troupe/core.h>

#include <malloc.h>

enum { MOST_FIELDS = 12, MOST_NAMES = 400, OBJECTS = 20 };

typedef enum sort { INT16, INT32, INT64, FLOAT, DOUBLE, SORTS } sort;

typedef struct field {
    int name, was; // numbers, of which zero is none
    sort sort;
    int init;
} field;

typedef struct layout {
    field fields[MOST_FIELDS];
    int count; // zero for a library that declares nothing
    bool sparse, multiple, faulty;
    const char *name; // if not "Thing"
} layout;

// What would lie in the library's memory.
static struct {
    layout layout;
    tr_declaration_ declaration;
    tr_entry_ entry;
} library;

static const tr_type *type_of(sort s) {
    const tr_type *types[] = {TR_TYPE(int16_t), TR_TYPE(int32_t), TR_TYPE(int64_t), TR_TYPE(float), TR_TYPE(double)};
    return types[s];
}

static const char *name_of(int name) {
    char text[16];
    snprintf(text, sizeof text, "f%d", name);
    return name ? tr_name_text(tr_intern(text)) : NULL;
}

static void put(const tr_type *type, void *at, int64_t number) {
    if (type == TR_TYPE(float))
        *(float *)at = (float)number;
    else if (type == TR_TYPE(double))
        *(double *)at = (double)number;
    else
        memcpy(at, &number, type->size);
}

static void describe(tr_type *type) {
    for (int i = 0; i < library.layout.count; i++) {
        const field *f = &library.layout.fields[i];
        const tr_field_options_ options = {.min = library.layout.faulty, .was = name_of(f->was)};
        int64_t init = 0;
        put(type_of(f->sort), &init, f->init);
        tr_describe_field_(type, name_of(f->name), type_of(f->sort), 8 * (size_t)i, type_of(f->sort)->size, &options,
                           &init);
    }
}

static void declare(void) {
    tr_define_component_(
        tr_resolve_(&library.declaration),
        &(tr_component_definition_){.sparse = library.layout.sparse, .multiple = library.layout.multiple});
}

static bool revise(layout next, tr_error *error) {
    tr_revision *revision = tr_revision_begin((tr_address_range){(uintptr_t)&library, (uintptr_t)(&library + 1)});
    library.layout = next;
    library.declaration = (tr_declaration_){next.name ? next.name : "Thing", 8 * (size_t)next.count, TR_KIND_STRUCT,
                                            .describe = describe};
    library.entry = (tr_entry_){.version = TR_VERSION, .run = declare};
    if (next.count > 0) tr_enlist_(&library.entry);
    test_log_capture();
    const bool ok = tr_revision_check(revision, error) && tr_revision_apply(revision, error);
    test_log_release();
    tr_revision_end(revision);
    return ok;
}

// ---- A world, and what it should hold ----

static tr_world *w;
static tr_obj objects[OBJECTS];
static int values[OBJECTS][MOST_NAMES]; // by the field's name

static void *field_at(tr_obj o, int index) {
    return (char *)tr_component_mut(w, o, tr_type_find("Thing")) + 8 * index;
}

// Never a default, which would follow its field's.
static void play(const layout *l, test_random *random) {
    for (int o = 0; o < OBJECTS; o++) {
        const int i = (int)test_random_below(random, (uint32_t)l->count);
        values[o][l->fields[i].name] = test_random_int(random, 100, 30000);
        put(type_of(l->fields[i].sort), field_at(objects[o], i), values[o][l->fields[i].name]);
    }
    tr_tick(w);
}

static void assert_values(const layout *l) {
    assert_int_equal(tr_type_find("Thing")->field_count, l->count);
    for (int o = 0; o < OBJECTS; o++) {
        assert_true(tr_same(tr_parent(w, objects[o]), o ? objects[o / 2] : TR_NO_OBJ));
        for (int i = 0; i < l->count; i++) {
            const field *f = &l->fields[i];
            int64_t expected = 0;
            put(type_of(f->sort), &expected, values[o][f->name] ? values[o][f->name] : f->init);
            assert_memory_equal(field_at(objects[o], i), &expected, type_of(f->sort)->size);
        }
    }
}

static layout start(void) {
    const layout first = {.fields = {{1, 0, INT32, 1}, {2, 0, FLOAT, 2}}, .count = 2};
    assert_true(revise(first, NULL));
    memset(values, 0, sizeof values);
    w = tr_world_create(&(tr_world_options){.history = 8});
    for (int o = 0; o < OBJECTS; o++) {
        tr_destroy(w, tr_spawn(w, NULL)); // so that generations differ
        tr_component_add(w, objects[o] = tr_spawn(w, NULL), tr_type_find("Thing"), NULL);
        if (o > 0) tr_set_parent(w, objects[o], objects[o / 2]);
    }
    return first;
}

// ---- Edits ----

static bool has_field(const layout *l, int name) {
    for (int i = 0; i < l->count; i++)
        if (l->fields[i].name == name) return true;
    return false;
}

static void rename_field(field *f, int name) {
    for (int o = 0; o < OBJECTS; o++) {
        values[o][name] = values[o][f->name];
        values[o][f->name] = 0;
    }
    f->name = name;
}

static void swap_fields(layout *l, int a, int b) {
    const field kept = l->fields[a];
    l->fields[a] = l->fields[b];
    l->fields[b] = kept;
}

// `names` counts those used. A field that was removed may come back, and should then have its values again.
static void edit(layout *l, test_random *random, int *names, field *removed) {
    for (int i = 0; i < l->count; i++) l->fields[i].was = 0;
    const int at = (int)test_random_below(random, (uint32_t)l->count);
    field *f = &l->fields[at];
    const uint32_t kind = test_random_below(random, 9);
    if (kind <= 1 && l->count < MOST_FIELDS) {
        const bool returns = kind == 1 && removed->name && !has_field(l, removed->name);
        l->fields[l->count++] = returns ? *removed : (field){++*names, 0, test_random_below(random, SORTS), 7};
        if (returns) removed->name = 0;
        swap_fields(l, at, l->count - 1);
    } else if (kind == 2 && l->count > 1) {
        *removed = *f;
        *f = l->fields[--l->count];
    } else if (kind == 3) {
        swap_fields(l, at, 0);
    } else if (kind == 4) {
        f->sort = test_random_below(random, SORTS);
    } else if (kind == 5) {
        rename_field(f, ++*names);
    } else if (kind == 6) {
        f->was = f->name;
        f->sort = test_random_below(random, SORTS);
        rename_field(f, ++*names);
        swap_fields(l, at, 0);
    } else if (kind == 7) {
        f->init = test_random_int(random, 0, 99);
    } else {
        l->sparse = !l->sparse;
    }
}

// ---- Tests ----

static void any_series_of_edits_keeps_every_value_and_handle(void **state) {
    for (int seed = 0; seed < test_iterations(5); seed++) {
        test_random random = {(uint64_t)seed};
        layout l = start();
        field removed = {0};
        for (int step = 0, names = 2; step < 40; step++) {
            play(&l, &random);
            if (test_random_below(&random, 8) == 0) {
                assert_true(revise((layout){0}, NULL));
                assert_null(tr_type_find("Thing"));
                tr_tick(w);
            } else {
                edit(&l, &random, &names, &removed);
            }
            assert_true(revise(l, NULL));
            assert_values(&l);
        }
        tr_world_destroy(w);
    }
}

static void the_same_types_keep_the_history_and_others_empty_it(void **state) {
    layout l = start();
    for (int i = 0; i < 3; i++) play(&l, &(test_random){(uint64_t)i});
    const uint64_t hash = tr_hash(w);
    assert_true(revise(l, NULL));
    assert_true(tr_hash(w) == hash && tr_rewind_reach(w) == 2);
    l.fields[0].sort = INT64;
    assert_true(revise(l, NULL));
    assert_true(tr_rewind_reach(w) == -1 && tr_tick_count(w) == 3);
    tr_world_destroy(w);
}

static void a_snapshot_is_converted_with_the_worlds(void **state) {
    layout l = start();
    play(&l, &(test_random){1});
    tr_snapshot *snapshot = tr_snapshot_take(w);
    tr_destroy(w, objects[0]);
    swap_fields(&l, 0, 1);
    l.fields[l.count++] = (field){3, 0, DOUBLE, 9};
    assert_true(revise(l, NULL));
    tr_snapshot_restore(w, snapshot);
    assert_values(&l);
    tr_snapshot_free(snapshot);
    tr_world_destroy(w);
}

static void a_number_that_no_longer_fits_is_rounded_or_starts_anew(void **state) {
    layout l = start();
    *(int32_t *)field_at(objects[0], 0) = 70000;
    *(float *)field_at(objects[0], 1) = 2.75f;
    l.fields[0].sort = l.fields[1].sort = INT16;
    assert_true(revise(l, NULL));
    assert_true(*(int16_t *)field_at(objects[0], 0) == 1 && *(int16_t *)field_at(objects[0], 1) == 3);
    assert_contains(test_log_text(), "Thing.f1 is 70000, which no longer fits");
    assert_contains(test_log_text(), "Thing.f2 is rounded");
    tr_world_destroy(w);
}

static void a_faulty_declaration_is_refused_and_changes_nothing(void **state) {
    const layout l = start();
    play(&l, &(test_random){1});
    const uint64_t hash = tr_hash(w);
    tr_error error;
    assert_false(revise((layout){.fields = {{5, 0, DOUBLE, 0}}, .count = 1, .faulty = true}, &error));
    assert_contains(error.message, "TR_STRUCT(Thing): the .min of f5 is above its .max");
    assert_true(tr_hash(w) == hash);
    assert_values(&l);
    tr_world_destroy(w);
}

static void a_struct_with_another_name_and_the_same_fields_was_renamed(void **state) {
    layout l = start();
    play(&l, &(test_random){1});
    l.name = "Item";
    assert_true(revise(l, NULL));
    assert_string_equal(tr_type_find("Thing")->name, "Item");
    assert_values(&l);
    tr_world_destroy(w);
}

static void a_world_that_cannot_be_converted_refuses_the_revision(void **state) {
    layout l = start();
    l.multiple = true;
    assert_true(revise(l, NULL));
    tr_component_add(w, objects[3], tr_type_find("Thing"), NULL);
    const uint64_t hash = tr_hash(w);
    l.multiple = false;
    tr_error error;
    assert_false(revise(l, &error));
    assert_contains(error.message, "more than one Thing");
    assert_true(tr_type_find("Thing")->multiple && tr_hash(w) == hash);
    tr_tick(w);
    tr_world_destroy(w);
}

static void *counted_reallocate(void *bytes, void *block, size_t size) {
    *(size_t *)bytes -= malloc_usable_size(block);
    void *moved = realloc(block, size);
    *(size_t *)bytes += malloc_usable_size(moved);
    return moved;
}

static void counted_release(void *bytes, void *block) {
    *(size_t *)bytes -= malloc_usable_size(block);
    free(block);
}

static void a_thousand_revisions_take_no_more_memory_than_a_few(void **state) {
    layout layouts[4] = {start(),
                         {.fields = {{2, 0, DOUBLE, 2}}, .count = 1},
                         {.count = 0},
                         {.fields = {{.name = 1}}, .count = 1, .faulty = true}};
    size_t bytes = 0, after_a_few = 0;
    tr_set_allocator(&(tr_allocator){counted_reallocate, counted_release, &bytes});
    for (int i = 1; i <= 1000; i++) {
        assert_true(revise(layouts[i % 4], NULL) != layouts[i % 4].faulty);
        if (i == 12) after_a_few = bytes;
    }
    tr_set_allocator(NULL);
    assert_true((ptrdiff_t)(bytes - after_a_few) < 4096); // malloc rounds as it pleases
    assert_values(&layouts[0]);
    tr_world_destroy(w);
}

TEST_MAIN(TEST(any_series_of_edits_keeps_every_value_and_handle),
          TEST(the_same_types_keep_the_history_and_others_empty_it), TEST(a_snapshot_is_converted_with_the_worlds),
          TEST(a_number_that_no_longer_fits_is_rounded_or_starts_anew),
          TEST(a_faulty_declaration_is_refused_and_changes_nothing),
          TEST(a_struct_with_another_name_and_the_same_fields_was_renamed),
          TEST(a_world_that_cannot_be_converted_refuses_the_revision),
          TEST(a_thousand_revisions_take_no_more_memory_than_a_few))
