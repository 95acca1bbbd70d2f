// Match recordings, as their plain sections. An empty title stands for that of today's game, which lists every type.
#include "harness/studio.h"

#include "../net/game.h"
#include "net/observers/match_file.h"

enum { MOST_STEPS = 12 };

// What tests/net/data/first.match has become, so that old types are converted.
TR_STRUCT(Item, (double, count) (tr_name, kind));
TR_STRUCT(Knight, (tr_list(Item), items, .net = true) (float, hits, .net = true) (uint8_t, gold, .net = true)
                  (tr_vec3, aim, .net = true) (Mood, stance, .net = true) (tr_string, title, .net = true)
                  (char, motto[5], .net = true) (int64_t, marks[2], .net = true) (tr_obj, guards, .net = true));
TR_COMPONENT(Knight, .needs = TR_TYPES(tr_transform));

static tr_bytes usual_title; // as a whole section

// NOLINTBEGIN(bugprone-reserved-identifier)

uint64_t __real_tr_still_hash(const tr_still *still);

// The fuzzer could never guess one.
uint64_t __wrap_tr_still_hash(const tr_still *still) {
    __real_tr_still_hash(still);
    return 0;
}

// NOLINTEND(bugprone-reserved-identifier)

static tr_bytes pack(tr_reader input) {
    tr_bytes file = {0};
    tr_container_begin(&file, &tr_match_format);
    tr_reader piece;
    fuzz_next_piece(&input, &piece);
    if (piece.left > 2)
        tr_section_add(&file, TR_MATCH_TITLE, piece.at + 2, piece.left - 2, NULL);
    else
        tr_bytes_add(&file, usual_title.at, usual_title.count);
    while (fuzz_next_piece(&input, &piece)) {
        const uint8_t kind = fuzz_byte(&piece);
        fuzz_byte(&piece);
        const size_t start = file.count, hash = TR_SECTION_HEAD + offsetof(tr_block_head, hash);
        tr_bytes_extend(&file, TR_SECTION_HEAD);
        tr_bytes_add(&file, piece.at, piece.left);
        if (piece.left >= sizeof(tr_block_head)) memset(file.at + start + hash, 0, sizeof(uint64_t));
        tr_section_wrap(file.at + start, kind, piece.left);
    }
    return file;
}

static tr_world *load_scene(void *context, const char *scene, tr_error *error) {
    return load_level(context, error);
}

static bool play(const tr_match_recording *match, tr_error *error) {
    const uint64_t steps = tr_match_recording_info_of(match)->recording.steps;
    tr_match_replay *replay = tr_match_replay_create(match, &(tr_match_replay_options){.load = load_scene}, error);
    bool ok = replay != NULL;
    for (uint64_t step = 1; ok && step <= steps && step <= MOST_STEPS; step++)
        ok = tr_match_replay_seek(replay, step, error);
    if (ok) tr_match_replay_watch(replay, 2);
    ok = ok && tr_match_replay_seek(replay, steps / 2, error) && tr_match_replay_seek(replay, steps, error);
    if (replay) studio_play(tr_match_replay_place(replay).world, 0);
    tr_match_replay_destroy(replay);
    return ok;
}

static bool run(tr_reader input) {
    tr_bytes file = pack(input);
    tr_error error = {0};
    tr_match_recording *match = tr_match_recording_open_bytes(file.at, file.count, "in.match", &error);
    tr_array_free(&file);
    if (!match) return fuzz_refused(&error);
    const bool sound = tr_match_recording_check(match, &error) || fuzz_refused(&error);
    const bool played = play(match, &error) || fuzz_refused(&error);
    tr_match_recording_close(match);
    return sound && played;
}

static bool keep(void *file, const void *bytes, size_t size) {
    tr_bytes_add(file, bytes, size);
    return true;
}

static void seed_with_game(uint64_t seed) {
    tr_bytes file = {0};
    each_tick = stir;
    begin_game((tr_netsim_options){.clients = 2, .seed = seed});
    tr_netsim_run(sim, 0.2 + 0.1 * (double)seed);
    assert_true(tr_net_record(session((int)seed % 2), &(tr_recorder_options){.write = keep, .context = &file}, NULL));
    tr_netsim_run(sim, 0.2);
    end_game(NULL);
    tr_reader in = {file.at + TR_CONTAINER_HEAD, file.count - TR_CONTAINER_HEAD, false};
    assert_int_equal(tr_section_next(&in, &(tr_section){0}), TR_SECTION_SOUND);
    if (!usual_title.count)
        tr_bytes_add(&usual_title, file.at + TR_CONTAINER_HEAD, file.count - TR_CONTAINER_HEAD - in.left);

    tr_bytes untitled = {0};
    tr_container_begin(&untitled, &tr_match_format);
    tr_section_add(&untitled, TR_MATCH_TITLE, "", 0, NULL);
    tr_bytes_add(&untitled, in.at, in.left);
    fuzz_seed_container(untitled.at, untitled.count, 0);
    tr_array_free(&untitled);
    tr_array_free(&file);
}

static void prepare(void) {
    for (uint64_t seed = 0; seed < 4; seed++) seed_with_game(seed);
    size_t size;
    const void *old = test_read_bytes(test_source_path("tests/net/data/first.match"), &size);
    fuzz_seed_container(old, size, 0);
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
