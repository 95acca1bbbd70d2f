// Starting troupe run from a saved game.
#include "support/test.h"

#include <unistd.h>

static const char *hash_after(const char *scene, const char *ticks, const char *save) {
    const test_process run =
        test_run_troupe("run", "game", "--headless", "--json", "--scene", scene, "--ticks", ticks, "--save", save);
    if (run.status != 0) fail_msg("status %d: %s", run.status, run.err);
    assert_contains(run.out, "\"objects\": 2");
    return test_format("%.26s", strstr(run.out, "\"hash\""));
}

static void a_saved_game_is_told_from_a_scene_by_its_content_and_goes_on_where_it_stopped(void **state) {
    assert_int_equal(chdir(test_scratch_path(".")), 0);
    test_write_text("game/troupe.json", "{\"troupe\": 1}");
    test_write_text("game/fall.json",
                    "{\"objects\": [{\"components\": [{\"type\": \"AddedScene\", \"file\": \"rock.json\"}]}]}");
    test_write_text("game/rock.json", "{\"objects\": [{\"components\": [{\"type\": \"Body\", \"gravity\": 9}]}]}");
    const char *straight = hash_after("fall.json", "30", "end.save");
    assert_string_not_equal(hash_after("fall.json", "10", "early.save"), straight);
    assert_true(rename("early.save", "early.json") == 0 && unlink("game/rock.json") == 0);
    assert_string_equal(hash_after("early.json", "20", "end.save"), straight);
}

TEST_MAIN(TEST(a_saved_game_is_told_from_a_scene_by_its_content_and_goes_on_where_it_stopped))
