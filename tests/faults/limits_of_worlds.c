// The limits of worlds, and of the files that hold them.
#include "faults/stated.h"

#include "base/compress.h"
#include "base/container.h"
#include "reflect/columns.h"
#include "saved/saved.h"
#include "world/state.h"

#include <troupe/unstable/match_recording.h>

enum { MIB = 1 << 20 };

TR_STRUCT(Pin, (uint8_t, colour));
TR_COMPONENT(Pin, .multiple = true);
TR_STRUCT(Slab, (uint8_t, bytes[MIB]));
TR_STRUCT(Pallet, (tr_list(Slab), slabs));
TR_COMPONENT(Pallet);
TR_STRUCT(Sack, (tr_list(uint8_t), grains));
TR_COMPONENT(Sack);
TR_STRUCT(Boulder, (uint8_t, bytes[4000000]));
TR_COMPONENT(Boulder);
TR_STRUCT(Rock, (uint8_t, bytes[200000]));
TR_COMPONENT(Rock);
TR_STRUCT(Silo, (tr_list(uint64_t), bulk) (tr_list(uint8_t), rest));

// ---- Worlds ----

static bool spawn_objects(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    for (size_t i = 0; i < amount; i++) {
        tr_spawn(w, NULL);
        if (i % 65536 == 0) tr_sync(w);
    }
    return tr_object_count(w) == amount;
}

static bool add_components(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    const tr_obj o = tr_spawn(w, NULL);
    for (size_t i = 0; i < amount; i++) tr_add(w, o, Pin);
    return tr_components_of(w, o, NULL, 0) == amount;
}

// Types cannot differ by a byte here, so these are 4,000,000 bytes and 4,200,000.
static bool add_megabytes(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    const tr_obj o = tr_spawn(w, NULL);
    tr_component_add(w, o, TR_TYPE(Boulder), TR_TYPE(Boulder)->defaults);
    if (amount > sizeof(Boulder) / 1000000) tr_component_add(w, o, TR_TYPE(Rock), TR_TYPE(Rock)->defaults);
    tr_sync(w);
    return tr_get(w, o, Boulder) != NULL;
}

// Block 0 is none. The objects come first, so that each list then adds one.
static bool add_blocks(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    for (size_t i = 0; i < amount; i++) tr_spawn_with(w, NULL, (Sack));
    tr_sync(w);
    tr_each_object (w, o) {
        if (w->store.views.count <= amount) tr_list_resize(w, &tr_mut(w, o, Sack)->grains, uint8_t, 1025);
    }
    return w->store.views.count == amount + 1;
}

static bool add_modules(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    while (w->modules.count < amount)
        tr_world_add_module(w, &(tr_module){.name = test_format("%zu", (size_t)w->modules.count)});
    return true;
}

static void *refuse(void *context, void *block, size_t size) {
    return NULL;
}

static void release(void *context, void *block) {}

// A block whose size is one short of a multiple of 16 takes the least besides.
static bool use_reserve(size_t amount, tr_error *error) {
    tr_set_allocator(&(tr_allocator){refuse, release, NULL});
    memset(tr_alloc(amount - 17), 1, amount - 17);
    tr_set_allocator(NULL);
    return true;
}

// ---- JSON, scenes and prefabs ----

static bool parse_json(size_t amount, tr_error *error) {
    return tr_json_load(write_pattern("a.json", limit_text, amount), NULL, error);
}

static bool parse_spaces(size_t amount, tr_error *error) {
    return tr_json_load(write_spaced("a.json", "{}", amount), NULL, error);
}

static bool load_scene(size_t amount, tr_error *error) {
    return tr_scene_load(tr_world_create(NULL), write_pattern("scene.json", limit_text, amount), error);
}

static bool read_list(size_t amount, tr_error *error) {
    const char *pattern = "{'objects': [{'components': [{'type': 'Pallet', 'slabs': [<{},>]}]}]}";
    return tr_scene_read(write_pattern("scene.json", pattern, (amount + MIB - 1) / MIB), NULL, error);
}

static void count_line(void *count, tr_log_level level, const char *message) {
    *(size_t *)count += strstr(message, "Unheard") != NULL;
    if (!strstr(message, "Unheard")) (void)fprintf(stderr, "%s\n", message);
}

static bool log_warnings(size_t amount, tr_error *error) {
    size_t count = 0;
    tr_set_log_sink(count_line, &count);
    return load_scene(amount, error) && count == amount;
}

static bool read_instances(size_t amount, tr_error *error) {
    enum { EACH = 1000 };
    write_pattern("many.json", "{'objects': [{'children': [<{},>]}]}", EACH - 1);
    write_pattern("one.json", "{'objects': [{}]}", 0);
    const char *pattern =
        test_format("{'objects': [<{'prefab': 'many.json'},>%s]}", amount % EACH ? "{'prefab': 'one.json'}" : "");
    return tr_scene_read(write_pattern("scene.json", pattern, amount / EACH), NULL, error);
}

static bool load_prefab(const char *name, tr_error *error) {
    return tr_prefabs_load(tr_prefabs_create(test_scratch_path(".")), tr_prefab_at(name), error);
}

static bool nest_prefabs(size_t amount, tr_error *error) {
    write_pattern("1.json", "{'objects': [{}]}", 0);
    for (size_t i = 1; i < amount; i++)
        write_pattern(test_format("%zu.json", i + 1), "{'objects': [{'children': [{'id': 'a', 'prefab': '#.json'}]}]}",
                      i);
    return load_prefab(test_format("%zu.json", amount), error);
}

// The pattern has one of them besides those that it repeats.
static bool fill_prefab(size_t amount, tr_error *error) {
    write_pattern("a.json", limit_text, amount - 1);
    return load_prefab("a.json", error);
}

// ---- Saved games ----

// From 2^21 on, the length of a list takes as many bytes as it will.
static tr_world *world_of_size(size_t size) {
    tr_world *w = tr_world_create(NULL);
    tr_list_resize(w, &tr_single(w, Silo)->bulk, uint64_t, 1 << 21);
    tr_list_resize(w, &tr_single(w, Silo)->rest, uint8_t, 1);
    tr_bytes plain = {0};
    assert_true(tr_saved_encode(w, &plain, NULL));
    tr_list_resize(w, &tr_single(w, Silo)->bulk, uint64_t, (1 << 21) + (size - plain.count) / 8);
    tr_list_resize(w, &tr_single(w, Silo)->rest, uint8_t, 1 + (size - plain.count) % 8);
    return w;
}

static bool save_and_load(size_t amount, tr_error *error) {
    tr_world *w = world_of_size(amount);
    const size_t count = tr_get_single(w, Silo)->bulk.count;
    size_t size;
    const void *bytes = tr_world_save_bytes(w, &size, error);
    tr_world_destroy(w);
    if (bytes)
        return tr_world_load_bytes(w = tr_world_create(NULL), bytes, size, NULL, error) &&
               tr_get_single(w, Silo)->bulk.count == count;
    tr_error of_load;
    assert_false(tr_section_unpack(&(tr_section){.size = amount}, NULL, &(tr_bytes){0}, NULL, &of_load));
    assert_contains(of_load.message, "limit of 1024 MiB");
    return false;
}

static bool unpack_zeros(size_t amount, tr_error *error) {
    enum { STORED = 16384 };
    const size_t size = MIB + amount * STORED;
    tr_bytes packed = {0};
    tr_compress(&packed, calloc(size, 1), size, &(tr_bytes){0});
    assert_true(packed.count <= STORED);
    tr_array_resize(&packed, STORED);
    const tr_section section = {.size = size, .stored = packed.at, .stored_size = STORED};
    return tr_section_unpack(&section, NULL, &(tr_bytes){0}, NULL, error);
}

// Structs within each other, around so many bytes. They are made by hand, since no declaration takes a variable.
static bool describe_type(size_t levels, size_t size, tr_error *error) {
    tr_type types[levels];
    tr_field fields[levels];
    for (size_t i = 0; i < levels; i++) {
        const char *name = test_format("Level%zu", i);
        fields[i] = (tr_field){"inner", i ? &types[i - 1] : TR_TYPE(uint8_t), .length = i ? 0 : size};
        types[i] = (tr_type){name, name, size, TR_KIND_STRUCT, .fields = &fields[i], .field_count = 1, .version = 1};
    }
    tr_columns columns = {0};
    tr_bytes out = {0};
    tr_file_types read;
    tr_columns_type(&columns, &types[levels - 1]);
    return tr_columns_write(&columns, &out, TR_SAVE_MAX_SIZE, error) &&
           tr_columns_read(&(tr_reader){out.at, out.count, false}, &(tr_arena){0}, &read, error) &&
           read.at[read.count - 1].type.size == size;
}

static bool save_large_type(size_t amount, tr_error *error) {
    return describe_type(1, amount, error);
}

static bool save_deep_type(size_t amount, tr_error *error) {
    return describe_type(amount, 1, error);
}

// ---- Recordings ----

static bool discard(void *context, const void *bytes, size_t size) {
    return true;
}

static bool record(tr_recorder_view view, size_t steps, tr_error *error) {
    tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.write = discard}, error);
    view.world = tr_world_create(NULL);
    while (steps > 0 && tr_recorder_step(recorder, &view, NULL)) steps--;
    return tr_recorder_finish(recorder, error);
}

static bool record_steps(size_t amount, tr_error *error) {
    return record((tr_recorder_view){0}, amount, error);
}

static bool record_note(size_t amount, tr_error *error) {
    return record((tr_recorder_view){.note = calloc(amount, 1), .note_size = amount}, 1, error);
}

// Each note differs from the last in every byte, and packs to next to nothing.
static bool record_many_notes(size_t amount, tr_error *error) {
    tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.write = discard}, error);
    void *note = malloc(MIB);
    const tr_recorder_view view = {.world = tr_world_create(NULL), .note = note, .note_size = MIB};
    for (size_t i = 0; i < nearly(amount, MIB) / MIB; i++) {
        memset(note, (int)(1 + i % 2), MIB);
        tr_recorder_step(recorder, &view, NULL);
    }
    return tr_recorder_finish(recorder, error);
}

static bool record_worlds(size_t amount, tr_error *error) {
    tr_world *worlds[amount];
    for (size_t i = 0; i + 1 < amount; i++) worlds[i] = tr_world_create(NULL);
    return record((tr_recorder_view){.beneath = worlds, .beneath_count = amount - 1}, 1, error);
}

// What follows its end is damage, but it opens.
static bool open_recording(size_t amount, tr_error *error) {
    size_t size;
    const void *bytes = test_read_bytes(test_source_path("tests/replay/data/yard-1.rec"), &size);
    return tr_recording_open(write_padded("a.rec", bytes, size, amount), error);
}

static bool open_match(size_t amount, tr_error *error) {
    size_t size;
    const void *bytes = test_read_bytes(test_source_path("tests/net/data/first.match"), &size);
    return tr_match_recording_open(write_padded("a.match", bytes, size, amount), error);
}

const limit world_limits[] = {
    {"Objects in a world", spawn_objects, "!268435455", .seconds = 120, .mebibytes = 9000},
    {"Components on one object", add_components, "!at most 4096 components", .seconds = 5, .mebibytes = 200},
    {"One object's components, apart from sparse and multiple ones", add_megabytes, "!4 MB", .seconds = 2,
     .mebibytes = 200},
    {"Blocks of memory in a world", add_blocks, "!262143", .seconds = 20, .mebibytes = 1500},
    {"Modules of a world", add_modules, .refusal = "!64"},
    {"The [reserve](errors.md#memory) for when memory runs out", use_reserve, .refusal = "!out of memory"},
    {"A JSON file, such as a scene", parse_spaces, "limit of 1024 MiB", .seconds = 40, .mebibytes = 2200},
    {"Nesting in JSON", parse_json, "limit of 250000", .text = "<[><]>"},
    {"A scene's depth", load_scene, "limit of 100000", 3, 200, "{'objects': [<{'children': [><]}>]}"},
    {"Components listed on an object", load_scene, "limit of 2048", 2, 100,
     "{'objects': [{'components': [<{'type': 'Pin'},>]}]}"},
    {"Objects that a scene's instances bring", read_instances, "limit of 4000000", .seconds = 20, .mebibytes = 1000},
    {"One list in a scene", read_list, "at most 1024 items", .seconds = 40, .mebibytes = 2200},
    {"Warnings logged for a file", log_warnings, "more is unknown from here on",
     .text = "{'objects': [{'components': [<{'type': 'Unheard@'},>]}]}"},
    {"Prefabs that hold each other", nest_prefabs, .refusal = "limit of 32"},
    {"Objects in a prefab, with those of the prefabs in it", fill_prefab, "limit of 100000", 2, 100,
     "{'objects': [{'children': [<{},>]}]}"},
    {"An id in a prefab, with those of the instances around it", fill_prefab, "limit of 1024",
     .text = "{'objects': [{'id': 'a<a>'}]}"},
    {"A saved game before compression", save_and_load, "limit of 1024 MiB", .seconds = 60, .mebibytes = 4500},
    {"A saved game before compression|more than ", unpack_zeros, "1024 times its size", .seconds = 2, .mebibytes = 100},
    {"One type in a saved game", save_large_type, "256 MiB", .seconds = 10},
    {"One type in a saved game|and ", save_deep_type, .refusal = "limit of 64 levels"},
    {"A recording's file", record_many_notes, "limit of 1024 MiB", .seconds = 30, .mebibytes = 300},
    {"A recording's file", open_recording, "limit of 1024 MiB", .seconds = 20, .mebibytes = 1100},
    {"A match recording's file", open_match, "limit of 1024 MiB", .seconds = 20, .mebibytes = 1100},
    {"A recording's steps, and its ticks", record_steps, "limit of 33554432", .seconds = 60},
    {"Worlds in one step of a recording", record_worlds, "at most 256 worlds", .seconds = 2, .mebibytes = 100},
    {"A step's note", record_note, .refusal = "limit of 1048576"},
    {0},
};
