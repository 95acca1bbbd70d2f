// Loading on a thread. A named pipe stands for a slow disk: whoever reads it waits until the test has written it.
#include "app/theatre.h"

#include "app/app.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_slow(const char *name) {
    const char *path = test_scratch_path(test_format("game/%s", name));
    unlink(path);
    assert_int_equal(mkfifo(path, 0600), 0);
}

// Waits for the reader.
static void deliver(const char *name, const void *bytes, size_t size) {
    const int pipe = open(test_scratch_path(test_format("game/%s", name)), O_WRONLY);
    assert_true(pipe >= 0 && write(pipe, bytes, size) == (ssize_t)size && close(pipe) == 0);
}

static void deliver_text(const char *name, const char *text) {
    deliver(name, text, strlen(text));
}

static const char *const far = "{\"objects\": [{\"name\": \"far\", \"components\": [{\"type\": \"Usher\"}]}]}";

static void start(void) {
    write_hall("near", NULL);
    write_hall("menu", NULL);
    make_slow("far.json");
    open_theatre("near", NULL, (tr_app_options){.clock = &rig_clock});
    while (usher()->ticks < 3) steps(1);
}

static void tick(void) {
    for (const uint64_t before = tr_app_steps(rig.app); tr_app_steps(rig.app) == before;) steps(1);
}

#define tick_until(condition) \
    for (int waited = 0; !(condition); waited++, usleep(1000), tick()) assert_true(waited < 60000)

static size_t waiting(void) {
    return tr_app_loading(rig.app).count;
}

static void ask(tr_change_kind kind, const char *name) {
    order(kind, name, .background = true);
    tick();
}

static void the_game_runs_on_while_the_file_and_its_textures_are_read_and_progress_rises(void **state) {
    start();
    uint8_t pixel[4] = {1, 2, 3, 255};
    assert_true(tr_image_save(&(tr_image){1, 1, .pixels = pixel}, test_scratch_path("game/a.png"), NULL));
    size_t size;
    const void *png = test_read_bytes(test_scratch_path("game/a.png"), &size);
    make_slow("b.png");

    for (int i = 0; i < 5; i++) ask(TR_CHANGE_SWITCH, "far.json");
    assert_true(has("near") && usher()->ticks >= 8 && waiting() == 1 && tr_app_loading(rig.app).progress == 0);
    assert_string_equal(tr_app_loading(rig.app).name, "far.json");

    deliver_text("far.json", "{\"objects\": [{\"components\": [{\"type\": \"Sprite\", \"texture\": \"a.png\"}]},"
                             "{\"name\": \"far\", \"components\": [{\"type\": \"Sprite\", \"texture\": \"b.png\"}]}]}");
    tick_until(tr_app_loading(rig.app).progress == 0.75f);
    assert_true(has("near") && unlink(test_scratch_path("game/a.png")) == 0);
    deliver("b.png", png, size);
    tick_until(has("far"));
    assert_int_equal(waiting(), 0);
    assert_int_equal(tr_assets_image(tr_world_assets(top()), tr_texture_at("a.png"))->pixels[2], 3);
}

static void a_bad_file_leaves_the_game_running_with_the_error(void **state) {
    start();
    ask(TR_CHANGE_SWITCH, "far.json");
    test_log_capture();
    deliver_text("far.json", "{\"objects\": [\n{\"name\": 5}]}");
    tick_until(tr_app_loading(rig.app).failure);
    test_log_release();
    assert_int_equal(tr_app_loading(rig.app).failure->line, 2);
    assert_int_equal(test_log_count("far.json:2:"), 1);
    assert_true(has("near") && usher()->failures == 1 && waiting() == 0);
}

static void cancel(void) {
    ask(TR_CHANGE_CANCEL, NULL);
}
static void rewind_past_it(void) {
    assert_true(tr_rewind(top(), 2));
}
static void restart(void) {
    change(TR_CHANGE_SWITCH, NULL);
}
static void remove_it(void) {
    ask(TR_CHANGE_REMOVE, "far.json");
}

static void a_load_is_called_off_without_waiting_for_the_disk(void **state) {
    void (*const ways[])(void) = {cancel, rewind_past_it, restart, remove_it};
    for (int i = 0; i < 4; i++) {
        start();
        ask(ways[i] == remove_it ? TR_CHANGE_ADD : TR_CHANGE_PUSH, "far.json");
        assert_int_equal(waiting(), 1);
        ways[i]();
        tick();
        assert_int_equal(waiting(), 0);
        deliver_text("far.json", far);
        tick_until(rig.app->cancelled.count == 0);
        assert_true(!has("far") && usher()->failures == 0 && !tr_app_loading(rig.app).failure);
    }
}

static void a_covered_scene_gets_its_loads_in_order_when_it_runs_again(void **state) {
    start();
    write_wing("east");
    ask(TR_CHANGE_ADD, "far.json");
    ask(TR_CHANGE_ADD, "east.json");
    assert_true(waiting() == 2 && !has("east"));
    change(TR_CHANGE_PUSH, "menu.json");
    deliver_text("far.json", "{\"objects\": [{\"name\": \"far\"}]}");
    tick_until(rig.app->beneath.at[0].loads.at[0]->finished);
    tick();
    assert_true(waiting() == 0 && !has("far") && tr_object_count(rig.app->beneath.at[0].world) == 3);
    change(TR_CHANGE_POP, NULL);
    tick_until(has("east"));
    assert_true(has("far") && has("near"));
}

static void an_added_scene_that_a_rewind_takes_away_is_loaded_again(void **state) {
    start();
    write_wing("east");
    ask(TR_CHANGE_ADD, "east.json");
    const uint64_t asked = tr_tick_count(top());
    while (!rig.app->level.loads.at[0]->finished) usleep(1000);
    tick();
    assert_true(has("east") && tr_rewind(top(), (int)(tr_tick_count(top()) - asked)) && !has("east"));
    tick_until(has("east"));
}

static void quitting_at_any_moment_of_a_load_is_clean(void **state) {
    static char crowd[2000 * 64];
    char *end = crowd;
    for (int i = 0; i < 2000; i++) end += sprintf(end, "%s{\"components\": [{\"type\": \"Transform\"}]}", i ? "," : "");
    write_hall("big", crowd);
    for (unsigned delay = 0; delay < 8000; delay += 1000) {
        start();
        ask(TR_CHANGE_ADD, "big.json");
        ask(TR_CHANGE_SWITCH, "big.json");
        assert_true(waiting() > 0);
        usleep(delay);
        test_log_capture();
        rig_stop(NULL);
        test_log_release();
        assert_string_equal(test_log_text(), "");
    }
}

static void with_no_clock_it_takes_effect_before_the_very_next_tick(void **state) {
    write_hall("near", NULL);
    write_hall("other", NULL);
    open_theatre("near", NULL, (tr_app_options){0});
    ask(TR_CHANGE_SWITCH, "other.json");
    assert_true(has("near"));
    tick();
    assert_true(has("other") && usher()->ticks == 1);
}

static void a_recording_keeps_the_step_at_which_a_load_took_effect(void **state) {
    const tr_change_kind kinds[] = {TR_CHANGE_SWITCH, TR_CHANGE_PUSH, TR_CHANGE_ADD};
    for (int i = 0; i < 3; i++) {
        start();
        const char *path = test_scratch_path("load.recording");
        assert_non_null(tr_app_record(rig.app, &(tr_recorder_options){.path = path}, NULL));
        const uint64_t first = tr_app_steps(rig.app);
        ask(kinds[i], "far.json");
        for (int slow = 0; slow < 7; slow++) tick();
        deliver_text("far.json", far);
        while (!rig.app->level.loads.at[0]->finished) usleep(1000);
        const uint64_t before = tr_app_steps(rig.app) - first;
        for (int later = 0; later < 5; later++) tick();
        const uint64_t hash = tr_hash(top());

        open_theatre("near", NULL, (tr_app_options){0}); // which ends the recording. Nobody writes the pipe again
        tr_recording *recording = tr_recording_open(path, NULL);
        const tr_replay *replay = tr_app_replay(rig.app, recording, true, NULL);
        assert_true(tr_app_seek(rig.app, before, NULL) && !has("far"));
        assert_true(tr_app_seek(rig.app, before + 1, NULL) && has("far"));
        assert_true(tr_app_seek(rig.app, UINT64_MAX, NULL) && tr_hash(top()) == hash);
        assert_false(tr_replay_parting(replay)->parted);
        rig_stop(NULL);
        tr_recording_close(recording);
    }
}

TEST_MAIN(RIG_TEST(a_recording_keeps_the_step_at_which_a_load_took_effect),
          RIG_TEST(the_game_runs_on_while_the_file_and_its_textures_are_read_and_progress_rises),
          RIG_TEST(a_bad_file_leaves_the_game_running_with_the_error),
          RIG_TEST(a_load_is_called_off_without_waiting_for_the_disk),
          RIG_TEST(a_covered_scene_gets_its_loads_in_order_when_it_runs_again),
          RIG_TEST(an_added_scene_that_a_rewind_takes_away_is_loaded_again),
          RIG_TEST(quitting_at_any_moment_of_a_load_is_clean),
          RIG_TEST(with_no_clock_it_takes_effect_before_the_very_next_tick))
