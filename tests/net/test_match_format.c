// A match recording of version 1, made by an earlier edition of a game, plays in today's.
//
// Compiled with -DFIRST_EDITION, this file is that game, and writes data/first.match to the path that it is given.
#include <troupe/core.h>
#include <troupe/cue.h>
#include <troupe/observers.h>
#include <troupe/unstable/netsim.h>

static tr_world *load_scene(void *context, const char *scene, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_spawn_with(w, "gate", (tr_transform) (tr_replicated));
    return w;
}

#ifdef FIRST_EDITION

TR_ENUM(Stance, STANDS, CROUCHES, FLIES);
TR_STRUCT(Item, (tr_name, kind) (int32_t, count));
TR_STRUCT(Knight,
    (int32_t,       hits,     .net = true)
    (int32_t,       gold,     .net = true)
    (float,         speed,    .net = true, .step = 0.25)
    (tr_vec2,       aim,      .net = true)
    (Stance,        stance,   .net = true)
    (Stance,        wish,     .net = true)
    (char,          title[8], .net = true)
    (tr_string,     motto,    .net = true)
    (int16_t,       marks[3], .net = true)
    (int64_t,       debt,     .net = true)
    (tr_obj,        guards,   .net = true)
    (int32_t,       horse,    .net = true)
    (int32_t,       gone,     .net = true)
    (int32_t,       ammo,     .net = TR_NET_OWNER)
    (tr_list(Item), items,    .net = true)
);
TR_COMPONENT(Knight, .needs = TR_TYPES(tr_transform));
TR_STRUCT(Curse, (int32_t, strength, .net = true));
TR_COMPONENT(Curse);
TR_STRUCT(Clang, (int32_t, loudness));
TR_STRUCT(Hiss, (int32_t, loudness));

TR_SYSTEM(script, (world, tr_world, w)) {
    const int32_t tick = (int32_t)it.tick + 1;
    if (tick == 1)
        tr_spawn_with(w, "knight",
                      (Knight, .gold = 1000, .speed = 2.75f, .aim = tr_v2(3, 4), .stance = CROUCHES, .wish = FLIES,
                       tr_text(.title, "Gawain"), .debt = -5000000000, .guards = tr_find(w, "gate"), .horse = 9, .ammo = 6)
                      (Curse) (tr_controlled, .player = 3) (tr_replicated, .step = 0.125f));
    const tr_obj o = tr_find(w, "knight");
    Knight *knight = tr_mut(w, o, Knight);
    knight->hits = tick;
    knight->marks[tick % 3] = (int16_t)-tick;
    tr_string_set(w, &knight->motto, "ever onward");
    tr_mut(w, o, tr_transform)->position.x = (float)tick / 8;
    if (tick % 100 == 0) tr_list_push(w, &knight->items, Item, ((Item){tr_intern("rusty key"), tick}));
    if (tick == 50) tr_emit(w, o, Clang, .loudness = 11), tr_emit(w, o, Hiss);
    if (tick == 210) tr_destroy(w, tr_find(w, "gate"));
}

static tr_world *load(void *context, tr_error *error) {
    return load_scene(context, "", error);
}

int main(int argc, char **argv) {
    tr_netsim *sim = tr_netsim_create(&(tr_netsim_options){load}, NULL);
    const bool ok =
        argc == 2 && tr_net_record(tr_netsim_session(sim, 0), &(tr_recorder_options){argv[1], .game = "keep"}, NULL);
    tr_netsim_run(sim, 4);
    tr_netsim_destroy(sim);
    return !ok;
}

#else

#include "net/observers/match_file.h"
#include "net/observers/types.h"
#include "support/test.h"

TR_ENUM(Stance, SWIMS, STANDS, CROUCHES);
TR_STRUCT(Item, (float, worth, .init = 1.5f) (double, count) (tr_name, kind));
TR_STRUCT(Paladin,
    (tr_list(Item), items,    .net = true)
    (int32_t,       armour,   .net = true, .init = 7)
    (float,         wounds,   .net = true, .was = "hits")
    (uint8_t,       gold,     .net = true)
    (float,         speed,    .net = true, .step = 0.5)
    (tr_vec3,       aim,      .net = true, .init = tr_v3(0, 0, 1))
    (Stance,        stance,   .net = true)
    (Stance,        wish,     .net = true, .init = STANDS)
    (tr_string,     title,    .net = true)
    (char,          motto[5], .net = true)
    (int64_t,       marks[2], .net = true)
    (int32_t,       debt,     .net = true)
    (tr_obj,        guards,   .net = true)
    (tr_name,       horse,    .net = true)
    (int32_t,       ammo,     .net = true)
);
TR_COMPONENT(Paladin, .was = "Knight", .needs = TR_TYPES(tr_transform));
TR_STRUCT(Clang, (float, pitch, .init = 2) (float, loudness));

TR_STRUCT(Terrain, (uint8_t, heights[30000]));

static tr_match_recording *match;
static tr_match_replay *replay;

static int open_fixture(void **state) {
    tr_error error;
    match = tr_match_recording_open(test_source_path("tests/net/data/first.match"), &error);
    if (!match || !tr_match_recording_check(match, &error) ||
        !(replay = tr_match_replay_create(match, &(tr_match_replay_options){.load = load_scene}, &error)))
        fail_msg("%s", error.message);
    return 0;
}

static int close_fixture(void **state) {
    tr_match_replay_destroy(replay);
    tr_match_recording_close(match);
    return 0;
}

static tr_world *seek(uint64_t step) {
    assert_true(tr_match_replay_seek(replay, step, NULL));
    return tr_match_replay_place(replay).world;
}

static void its_facts_are_known(void **state) {
    const tr_match_recording_info *info = tr_match_recording_info_of(match);
    assert_int_equal(info->recording.version, 1);
    assert_string_equal(info->recording.game, "keep");
    assert_int_equal(info->recording.steps, 240);
    assert_int_equal(info->recording.key_frames, 2);
    assert_int_equal(info->recording.ending, TR_RECORDING_WHOLE);
    assert_true(tr_match_replay_place(replay).types_changed);
}

static void fields_follow_their_names_and_numbers_are_converted(void **state) {
    const tr_world *w = seek(202);
    const tr_obj o = tr_possessed(w, tr_local_player(w));
    const Paladin *paladin = tr_get(w, o, Paladin);
    assert_string_equal(tr_name_of(w, o), "knight");
    assert_true(tr_world_position(w, o).x == 25.25f);
    assert_true(paladin->wounds == 202 && paladin->speed == 3);
    assert_true(paladin->aim.x == 3 && paladin->aim.y == 4 && paladin->aim.z == 1);
    assert_int_equal(paladin->armour, 7);
    assert_int_equal(paladin->gold, 255);
    assert_int_equal(paladin->debt, INT32_MIN);
    assert_int_equal(paladin->ammo, 6);
    assert_int_equal(paladin->stance, CROUCHES);
    assert_int_equal(paladin->wish, STANDS);
    assert_int_equal(paladin->horse.hash, 0);
    assert_string_equal(tr_string_get(w, &paladin->title), "Gawain");
    assert_string_equal(paladin->motto, "ever");
    assert_true(paladin->marks[0] == -201 && paladin->marks[1] == -202);
    assert_true(tr_same(paladin->guards, tr_find(w, "gate")));

    assert_int_equal(paladin->items.count, 2);
    const Item *item = tr_list_get(w, &paladin->items, 1);
    assert_true(item->count == 200 && item->worth == 1.5f);
    assert_string_equal(tr_name_text(item->kind), "rusty key");
}

static void cues_are_converted_and_a_seek_plays_none(void **state) {
    size_t count;
    tr_cues_take(seek(50), &count);
    assert_int_equal(count, 0);
    tr_cues_take(seek(49), &count);
    const tr_cue *cues = tr_cues_take(seek(50), &count);
    assert_int_equal(count, 1);
    assert_true(tr_cue_as(cues, Clang)->loudness == 11 && tr_cue_as(cues, Clang)->pitch == 2);
}

static void going_back_restores_what_the_match_destroyed_of_its_level(void **state) {
    assert_false(tr_find(seek(UINT64_MAX), "gate").index);
    assert_int_equal(tr_match_replay_place(replay).step, 240);
    const tr_world *w = seek(209);
    assert_true(tr_is_active(w, tr_find(w, "gate")));
}

static void another_version_or_kind_of_file_is_refused_by_name(void **state) {
    size_t size;
    const void *bytes = test_read_bytes(test_source_path("tests/net/data/first.match"), &size);
    unsigned char head[12];
    assert_true(tr_is_match_recording(memcpy(head, bytes, sizeof head), sizeof head));
    tr_error error;
    head[8]++;
    assert_null(tr_match_recording_open_bytes(head, sizeof head, NULL, &error));
    assert_contains(error.message, "format version 2, and needs a newer troupe");
    assert_null(tr_match_recording_open_bytes("{}", 2, NULL, &error));
    assert_string_equal(error.message, "this is no match recording");
}

static void a_struct_too_large_to_be_filmed_takes_no_room_in_a_recording(void **state) {
    tr_schema schema;
    tr_schema_init(&schema);
    assert_true(tr_schema_number(&schema, tr_record_of(TR_TYPE(Terrain))));
    tr_bytes description = {0};
    tr_schema_describe(&schema, &description);
    assert_int_in_range(description.count, 1, 100000);
    tr_cast cast;
    assert_true(tr_cast_read(&cast, (tr_reader){description.at, description.count, false}, &schema));
    tr_cast_free(&cast);
    tr_array_free(&description);
    tr_schema_free(&schema);
}

static void a_frame_costs_its_reader_what_changed_in_it_and_not_every_slot(void **state) {
    tr_match_cursor cursor = {0};
    assert_true(tr_match_read(match, &cursor, 0, NULL));
    tr_still still = {0};
    tr_still_begin(&still, 1, 0.01f, "");
    tr_schema schema;
    tr_schema_init(&schema);
    const tr_words *world = &cursor.coder.still.slots.at[0];
    tr_still_put(&still, 0, world->at + TR_SIGHT_END, world->count - TR_SIGHT_END);
    tr_words *last = tr_still_put(&still, TR_MAX_ENTITIES - 1, world->at + TR_SIGHT_END, world->count - TR_SIGHT_END);

    // A word that has leapt is followed for one more frame.
    static const size_t expected[] = {2, 0, 1, 1, 0, 0};
    tr_coder writer = {0}, reader = {0};
    tr_bytes frame = {0};
    for (size_t i = 0; i < TR_COUNT(expected); i++) {
        if (i == 2) last->at[TR_SIGHT_TEAMS] += 1000;
        frame.count = 0;
        tr_coder_write(&writer, &schema, &still, i == 0, &frame);
        assert_true(tr_coder_read(&reader, &(tr_reader){frame.at, frame.count, false}));
        assert_int_equal(tr_still_hash(&reader.still), tr_still_hash(&still));
        size_t changed = 0;
        tr_each_changed_slot (&reader, slot) changed++;
        assert_int_equal(changed, expected[i]);
    }
    tr_array_free(&frame);
    tr_coder_free(&writer);
    tr_coder_free(&reader);
    tr_coder_free(&cursor.coder);
    tr_still_free(&still);
    tr_schema_free(&schema);
}

static bool collect(void *bytes, const void *more, size_t size) {
    tr_bytes_add(bytes, more, size);
    return true;
}

// The world alone, in its first and its last slot. With ticks of a second, each frame is a block.
static tr_match_recording *record_tiny_blocks(uint32_t count) {
    tr_match_cursor first = {0};
    assert_true(tr_match_read(match, &first, 0, NULL));
    const uint32_t *head = first.coder.still.slots.at[0].at + TR_SIGHT_END;
    tr_still still = {0};
    tr_still_begin(&still, 1, 1, "");
    tr_still_put(&still, 0, head, TR_HEAD_END);
    tr_still_put(&still, TR_MAX_ENTITIES - 1, head, TR_HEAD_END);
    tr_schema schema;
    tr_schema_init(&schema);
    tr_bytes file = {0}, frame = {0};
    tr_coder coder = {0};
    tr_match_writer *writer =
        tr_match_writer_open(&(tr_recorder_options){.write = collect, .context = &file}, &schema, NULL);
    for (uint32_t i = 0; i < count; i++) {
        if (i < 2) {
            frame.count = 0;
            tr_coder_write(&coder, &schema, &still, i == 0, &frame);
        }
        tr_match_writer_add(writer, (tr_reader){frame.at, frame.count, false}, &still);
    }
    assert_true(tr_match_writer_close(writer, &still, NULL));
    tr_match_recording *made = tr_match_recording_open_bytes(file.at, file.count, NULL, NULL);
    tr_array_free(&file);
    tr_array_free(&frame);
    tr_coder_free(&coder);
    tr_coder_free(&first.coder);
    tr_still_free(&still);
    tr_schema_free(&schema);
    return made;
}

static void tiny_blocks_of_a_large_still_cost_in_proportion_to_their_bytes(void **state) {
    enum { BLOCKS = 100 };
    tr_match_recording *tiny = record_tiny_blocks(BLOCKS);
    assert_int_equal(tiny->blocks.count, BLOCKS);
    tr_match_cursor cursor = {0};
    assert_true(tr_match_read(tiny, &cursor, BLOCKS - 1, NULL));
    assert_int_in_range(cursor.hashed, TR_MATCH_FREE_WORDS, BLOCKS / 3 * TR_MAX_ENTITIES);
    tr_coder_free(&cursor.coder);
    tr_match_recording_close(tiny);

    match->blocks.at[match->blocks.count - 1].head.hash++; // a server's are all checked
    assert_false(tr_match_recording_check(match, NULL));
}

#define OPENED(function) cmocka_unit_test_setup_teardown(function, open_fixture, close_fixture)

TEST_MAIN(OPENED(its_facts_are_known), OPENED(fields_follow_their_names_and_numbers_are_converted),
          OPENED(cues_are_converted_and_a_seek_plays_none),
          OPENED(going_back_restores_what_the_match_destroyed_of_its_level),
          TEST(a_struct_too_large_to_be_filmed_takes_no_room_in_a_recording),
          OPENED(a_frame_costs_its_reader_what_changed_in_it_and_not_every_slot),
          OPENED(tiny_blocks_of_a_large_still_cost_in_proportion_to_their_bytes),
          TEST(another_version_or_kind_of_file_is_refused_by_name))

#endif
