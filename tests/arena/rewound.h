// A match of twelve bots on the arena's own map, as `troupe run --check-rewind 8` plays it.
#ifndef TROUPE_TESTS_ARENA_REWOUND_H
#define TROUPE_TESTS_ARENA_REWOUND_H

#include "match/match.h"
#include "support/test.h"

#include <troupe/app.h>

static tr_config *rewound_config;
static tr_app *rewound_app;

static void rewound_step(void) {
    tr_app_update(rewound_app);
    const tr_error *failure = tr_app_report_of(rewound_app).failure;
    if (failure) fail_msg("%s", failure->message);
}

// Gives its world, in the first tick of play.
static tr_world *rewound_open(const char *scene) {
    const tr_app_options options = {.scene = test_source_path(test_format("examples/arena/%s", scene)),
                                    .headless = true,
                                    .steps = UINT32_MAX,
                                    .check_rewind = 8};
    tr_error error;
    rewound_config = tr_config_load(test_source_path("examples/arena"), &error);
    if (!rewound_config || !(rewound_app = tr_app_create(rewound_config, &options, &error)))
        fail_msg("%s", error.message);
    tr_world *w = tr_app_world(rewound_app);
    tr_single(w, Rules)->bots_only = true;
    tr_single(w, Plan)->setup = tr_single(w, Plan)->online_setup = 0;
    do rewound_step();
    while (tr_get_single(w, Rules)->frozen);
    return w;
}

static void rewound_close(void) {
    tr_app_destroy(rewound_app);
    tr_config_free(rewound_config);
}

#endif
