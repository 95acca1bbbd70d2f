// Takes the steps of docs/first-game.md that are in the editor, with the page's own code, labels and keys.
// docs/first_game.sh takes the others.
#include "editor/driver.h"
#include "support/test.h"

#include <troupe/unstable/code.h>

static const char *page;

// The text from the next `open` after `*from` up to `close`.
static const char *next_between(const char **from, const char *open, const char *close) {
    assert_contains(*from, open);
    const char *start = strstr(*from, open) + strlen(open), *end = strstr(start, close);
    assert_non_null(end);
    *from = end + strlen(close);
    return test_format("%.*s", (int)(end - start), start);
}

static const char *next_in_bold(void) {
    return next_between(&page, "**", "**");
}

static void build_and_load(const char *game) {
    tr_error error;
    tr_config *config = tr_config_load(game, &error);
    const tr_build_options options = {
        .compiler = getenv("CC"),
        .include_folder = test_source_path("include"),
        .cache_folder = test_scratch_path("cache"),
    };
    if (!config || tr_code_load(config, &options, &error) != TR_CODE_LOADED) fail_msg("%s", error.message);
    tr_config_free(config);
}

static void the_new_component_is_added_tuned_played_and_saved(void **state) {
    page = test_read_text(test_source_path("docs/first-game.md"));
    const char *game = test_scratch_path("firefly");
    assert_int_equal(test_run_troupe("new", game).status, 0);
    test_write_text("firefly/wander.c", next_between(&page, "```c\n", "```"));
    build_and_load(game);
    const char *before = test_read_text(test_scratch_path("firefly/scene.json"));

    editor *ed = drive_open(game);
    drive_click(test_format("Hierarchy/%s", next_in_bold()));
    drive_click(test_format("Inspector/%s", next_in_bold()));
    const char *component = next_in_bold();
    drive_type(component);
    drive_keys("Enter");
    const char *field = test_format("Inspector/%s/%s", component, next_in_bold());
    drive_fill(field, next_in_bold());

    const char *play = next_in_bold();
    drive_keys(play);
    drive_frames(20);
    tr_world *w = ed->world;
    assert_true(tr_world_position(w, tr_find(w, "star")).x > 8);
    drive_keys(play);
    drive_keys(next_in_bold());
    drive_close();

    const char *after = test_read_text(test_scratch_path("firefly/scene.json"));
    const char *line = test_format(",\n%*s%s", 8, "", next_between(&page, "```json\n", "\n"));
    assert_contains(after, line);
    const char *place = strstr(after, line);
    assert_string_equal(test_format("%.*s%s", (int)(place - after), after, place + strlen(line)), before);
}

TEST_MAIN(TEST(the_new_component_is_added_tuned_played_and_saved))
