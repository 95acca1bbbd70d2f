// `troupe run --record` and `troupe replay`, as a user calls them.
#include "replay/outside.h"
#include "support/test.h"

#include <troupe/troupe.h>

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

// The two %s are further fields, and further rules.
static const char CODE[] = //
    "#include <troupe/troupe.h>\n"
    "#include <signal.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "__attribute__((constructor)) static void announce(void) { fputs(\"the code runs\\n\", stderr); }\n"
    "TR_STRUCT(Miner, (int32_t, gold) %s);\n"
    "static void dig(tr_world *w, tr_obj o, Miner *self, const tr_input *input) {\n"
    "    if (tr_pressed(input, \"abort\")) abort();\n"
    "    if (tr_pressed(input, \"kill\")) raise(SIGKILL);\n"
    "    self->gold += tr_held(input, \"dig\") * (int32_t)(tr_random(w) %% 9);\n"
    "    %s\n"
    "}\n"
    "TR_COMPONENT(Miner, .on_input = dig);\n"
    "static void between_ticks(tr_app *app, tr_world *w) {\n"
    "    if (tr_app_held(app, \"rewind\") && tr_rewind(w, 1)) tr_app_skip_tick(app);\n"
    "    if (tr_app_pressed(app, \"restart\")) tr_app_load(app, \"scene.json\", NULL);\n"
    "}\n"
    "TR_GAME(.between_ticks = between_ticks);\n";

static void write_game(const char *folder, const char *fields, const char *rules) {
    test_write_text(test_format("%s/troupe.json", folder), "{\"troupe\": 1, \"name\": \"Mine\", \"history\": 50}");
    test_write_text(test_format("%s/scene.json", folder),
                    "{\"objects\": [{\"name\": \"Ada\", \"components\": [{\"type\": \"Miner\"}]}]}");
    test_write_text(test_format("%s/game.c", folder), test_format(CODE, fields, rules));
}

static const char *hash_of(test_process process) {
    if (process.status != 0) fail_msg("status %d: %s", process.status, process.err);
    tr_json_document *document =
        tr_json_load_text(process.out, strlen(process.out), NULL, &(tr_json_options){.strict = true}, NULL);
    const char *hash = tr_json_text(tr_json_get(tr_json_root(document), "hash"));
    assert_non_null(hash);
    hash = test_format("%s", hash);
    tr_json_free(document);
    return hash;
}

#define run_mine(...) test_run_troupe("run", "mine", "--headless", "--json", "--input", __VA_ARGS__)
#define replay(...) test_run_troupe("replay", "--json", __VA_ARGS__)

static const char *final_hash;

static int set_up(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("cache"), 1);
    setenv("TMPDIR", test_scratch_path("."), 1);
    if (final_hash) return 0;
    assert_int_equal(chdir(test_scratch_path(".")), 0);
    write_game("mine", "", "");
    test_write_text("play.input", "5 dig 1\n40 rewind 1\n60 rewind 0\n100 restart 1\n450 dig 0\n500 end\n");
    final_hash = hash_of(run_mine("play.input", "--record", "play.rec", "--save", "run.save"));
    return 0;
}
#define REPLAY_TEST(function) cmocka_unit_test_setup(function, set_up)

static void assert_refused(test_process process, const char *message) {
    assert_contains(process.err, message);
    assert_int_equal(process.status, 1);
}

static void a_recording_finds_its_game_and_ends_as_the_run_did(void **state) {
    assert_string_equal(hash_of(run_mine("play.input")), final_hash);
    const test_process verified = replay("play.rec", "--verify", "--threads", "2", "--save", "replay.save");
    assert_string_equal(hash_of(verified), final_hash);
    assert_contains(verified.out, "\"ticks\": 500,");
    assert_contains(verified.out, "\"ending\": \"whole\", \"types_changed\": false, \"parting\": null");
    assert_int_equal(test_run((const char *const[]){"cmp", "run.save", "replay.save", NULL}).status, 0);
    assert_string_equal(test_run_troupe("replay", "play.rec", "--verify").out,
                        "play.rec: all 500 ticks play as they were recorded\n");
}

static void a_seek_gives_what_a_run_of_so_many_ticks_does(void **state) {
    static const char *const ticks[] = {"0", "50", "100", "433"};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++)
        assert_string_equal(hash_of(replay("play.rec", "--headless", "--seek", ticks[i])),
                            hash_of(run_mine("play.input", "--ticks", ticks[i])));
    assert_refused(replay("play.rec", "--headless", "--seek", "501"), "no tick 501: the recording ends at tick 500");
}

static void no_code_runs_for_a_strangers_recording_though_its_game_lies_where_it_was_made(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("another user's cache"), 1);
    assert_int_equal(test_run((const char *const[]){"cp", "play.rec", "mine/bug.rec", NULL}).status, 0);
    // Showing one of its scenes is no consent either.
    hash_of(test_run_troupe("run", "mine/scene.json", "--headless", "--json", "--ticks", "1", "--record", "scene.rec"));
    const test_process refused = replay("mine/bug.rec", "--verify");
    assert_refused(refused, "\"Mine\", which has moved or which you have not run here: name its folder with --game");
    assert_null(strstr(refused.err, "the code runs"));
    assert_int_not_equal(access(test_scratch_path("another user's cache/troupe/known/games"), F_OK), 0);

    const test_process of_scene = replay("scene.rec", "--verify");
    hash_of(of_scene);
    assert_null(strstr(of_scene.err, "the code runs"));

    write_game("另一个 folder", "", "");
    assert_string_equal(hash_of(replay("mine/bug.rec", "--verify", "--game", "另一个 folder")), final_hash);
    const test_process found = replay("mine/bug.rec", "--verify");
    assert_string_equal(hash_of(found), final_hash);
    assert_contains(found.err, "另一个 folder");
}

static void with_no_cache_to_write_in_a_private_temporary_folder_knows_the_game(void **state) {
    setenv("XDG_CACHE_HOME", test_scratch_path("play.input/is no folder"), 1);
    hash_of(run_mine("play.input", "--record", "homeless.rec"));
    assert_string_equal(hash_of(replay("homeless.rec", "--verify")), final_hash);

    // Others could have put a game of their own in it.
    const char *folder = test_format("troupe-%u", (unsigned)geteuid());
    assert_int_equal(chmod(folder, 0777), 0);
    assert_refused(replay("homeless.rec", "--verify"), "name its folder with --game");
}

static void a_parting_that_no_key_frame_shows_says_how_to_see_it(void **state) {
    write_game("early", "", "static int once; if (tr_tick_count(w) == 9 && !once++) self->gold++;");
    assert_refused(replay("play.rec", "--verify", "--game", "early"),
                   "the runs part at tick 10, and no key frame shows how: to see the fields, replay it with "
                   "--headless --seek 10 --save FILE");
}

static void changed_rules_are_told_the_tick_and_the_field_and_still_show_key_frames(void **state) {
    write_game("richer", "", "if (tr_tick_count(w) == 149) self->gold++;");
    const test_process verified = replay("play.rec", "--verify", "--game", "richer");
    assert_refused(verified, "play.rec: the runs part at tick 250; at the key frame of tick 400");
    assert_contains(verified.err, "Miner.gold");
    assert_contains(verified.out, "\"parting\": {\"first\": 250, \"last\": 250, \"field\": \"");
    const test_process played = replay("play.rec", "--headless", "--game", "richer");
    assert_string_equal(hash_of(played), final_hash);
    assert_contains(played.err, "the runs part at tick 250");

    // The game that it was made with comes before one that was run later.
    assert_string_equal(hash_of(replay("play.rec", "--verify")), final_hash);
}

static void with_changed_types_the_key_frames_are_compared(void **state) {
    write_game("wider", "(int32_t, steps)", "if (tr_tick_count(w) == 149) self->gold++;");
    const test_process verified = replay("play.rec", "--verify", "--game", "wider");
    assert_refused(verified, "only key frames can be compared; the runs part between ticks 101 and 400");
    assert_contains(verified.err, "Miner.gold");
    write_game("wider", "(int32_t, steps)", "");
    assert_refused(replay("play.rec", "--verify", "--game", "wider"), "be compared, and those are as recorded");
}

static void a_crash_leaves_every_tick_and_can_be_run_again(void **state) {
    test_write_text("abort.input", "5 dig 1\n100 abort 1\n200 end\n");
    const test_process crashed = run_mine("abort.input", "--record", "abort.rec");
    assert_int_equal(crashed.status, 128 + SIGABRT);
    assert_contains(crashed.err, "All up to this moment is in the recording abort.rec");
    const test_process verified = replay("abort.rec", "--verify");
    assert_contains(verified.err, "the recording was cut short by a crash, and plays up to tick 99");
    assert_string_equal(hash_of(verified), hash_of(run_mine("abort.input", "--ticks", "99")));
    assert_int_equal(replay("abort.rec", "--crash").status, 128 + SIGABRT);
}

static void a_killed_game_leaves_its_whole_blocks(void **state) {
    test_write_text("kill.input", "5 dig 1\n150 kill 1\n200 end\n");
    assert_int_equal(run_mine("kill.input", "--record", "kill.rec").status, 128 + SIGKILL);
    const test_process verified = replay("kill.rec", "--verify");
    assert_contains(verified.err, "the recording was cut short, and plays up to tick 120");
    assert_string_equal(hash_of(verified), hash_of(run_mine("kill.input", "--ticks", "120")));
}

static void a_damaged_recording_is_refused_by_verify_and_else_plays_up_to_the_damage(void **state) {
    size_t size;
    unsigned char *bytes = (unsigned char *)test_read_bytes("play.rec", &size);
    bytes[size * 3 / 4] ^= 1;
    test_write_bytes("bad.rec", bytes, size);
    assert_refused(replay("bad.rec", "--verify"), "bad.rec: the recording is damaged in the block at byte");
    assert_contains(replay("bad.rec", "--headless").out, "\"ending\": \"damaged\"");
    assert_refused(replay("play.input"), "play.input: this is no recording");
}

static void when_the_file_can_grow_no_more_that_is_reported_and_the_game_goes_on(void **state) {
    test_write_text("long.input", "5 dig 1\n3000 end\n");
    const test_process limited = test_run((const char *const[]){
        "bash", "-c", "ulimit -f 4; exec \"$0\" run mine --headless --json --input long.input --record full.rec",
        test_troupe_path(), NULL});
    assert_refused(limited, "full.rec: cannot write the recording: File too large; the game goes on unrecorded");
    assert_contains(limited.out, hash_of(run_mine("long.input")));
    assert_contains(replay("full.rec", "--verify").out, "\"ending\": \"cut\"");
}

static void a_recording_of_rigid_bodies_names_its_jolt_and_another_build_says_so(void **state) {
    test_write_text("drop.json", "{\"objects\": [{\"components\": [{\"type\": \"RigidBody\"}]}]}");
    hash_of(test_run_troupe("run", "drop.json", "--headless", "--json", "--ticks", "3", "--record", "drop.rec"));
    const char *own = tr_physics_build(NULL), *said = test_run_troupe("info", "drop.rec").out;
    assert_contains(said, test_format("physics_build: \"%s\"", own));
    assert_null(strstr(said, "this_troupe"));
    hash_of(replay("drop.rec", "--verify"));

    tr_world *w = tr_world_create(NULL);
    tr_world_add_module(w, &(tr_module){.name = TR_PHYSICS_BUILD_MODULE, .data = (char[]){"Jolt 4"}});
    tr_recorder *recorder = tr_recorder_create(&(tr_recorder_options){.path = "old.rec"}, NULL);
    assert_true(tr_recorder_step(recorder, &(tr_recorder_view){.world = w}, NULL) &&
                tr_recorder_finish(recorder, NULL));
    tr_world_destroy(w);
    assert_contains(test_run_troupe("info", "old.rec").out,
                    test_format("\"Jolt 4\"\nbut_this_troupe_has: \"%s\"", own));
    const char *verdict = test_format("simulated by Jolt 4, and this troupe has %s", own);
    const test_process played = replay("old.rec", "--game", "mine", "--headless"),
                       verified = replay("old.rec", "--verify");
    assert_contains(played.err, verdict);
    assert_contains(verified.err, verdict);
    assert_true(played.status == 0 && verified.status == 1);
}

static void a_result_never_replaces_a_file_of_another_kind(void **state) {
    assert_refused(run_mine("play.input", "--record", "play.input"), "this file is no recording, and would be lost");
    assert_refused(replay("play.rec", "--headless", "--save", "play.rec"), "this file is no saved game");
    assert_refused(run_mine("play.input", "--record", "both", "--save", "both"), "two results cannot go in one file");
    assert_string_equal(hash_of(replay("play.rec", "--headless")), final_hash);
}

TEST_MAIN(REPLAY_TEST(a_recording_finds_its_game_and_ends_as_the_run_did),
          REPLAY_TEST(a_seek_gives_what_a_run_of_so_many_ticks_does),
          REPLAY_TEST(no_code_runs_for_a_strangers_recording_though_its_game_lies_where_it_was_made),
          REPLAY_TEST(with_no_cache_to_write_in_a_private_temporary_folder_knows_the_game),
          REPLAY_TEST(a_parting_that_no_key_frame_shows_says_how_to_see_it),
          REPLAY_TEST(changed_rules_are_told_the_tick_and_the_field_and_still_show_key_frames),
          REPLAY_TEST(with_changed_types_the_key_frames_are_compared),
          REPLAY_TEST(a_crash_leaves_every_tick_and_can_be_run_again),
          REPLAY_TEST(a_killed_game_leaves_its_whole_blocks),
          REPLAY_TEST(a_damaged_recording_is_refused_by_verify_and_else_plays_up_to_the_damage),
          REPLAY_TEST(when_the_file_can_grow_no_more_that_is_reported_and_the_game_goes_on),
          REPLAY_TEST(a_recording_of_rigid_bodies_names_its_jolt_and_another_build_says_so),
          REPLAY_TEST(a_result_never_replaces_a_file_of_another_kind))
