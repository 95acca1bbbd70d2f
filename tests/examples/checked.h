// Playing an example's demo with the rewind check and without.
#ifndef TROUPE_TESTS_EXAMPLES_CHECKED_H
#define TROUPE_TESTS_EXAMPLES_CHECKED_H

#include "support/test.h"

#include <troupe/troupe.h>

// Zero `steps` plays all of it.
static uint64_t hash_after_demo(const char *example, uint64_t steps, int check_rewind) {
    const char *game = test_source_path(test_format("examples/%s", example));
    const tr_app_options options = {
        .headless = true, .input = test_format("%s/demo.input", game), .steps = steps, .check_rewind = check_rewind};
    tr_config *config = tr_config_load(game, NULL);
    tr_app *app = tr_app_create(config, &options, NULL);
    assert_non_null(app);
    while (tr_app_update(app)) continue;
    assert_null(tr_app_report_of(app).failure);
    const uint64_t hash = tr_hash(tr_app_world(app));
    tr_app_destroy(app);
    tr_config_free(config);
    return hash;
}

#endif
