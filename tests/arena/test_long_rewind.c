// Whole matches, each tick of which is run again eight times.
#include "rewound.h"

static void play_to_the_end(const char *scene) {
    const tr_world *w = rewound_open(scene);
    int deaths = 0;
    for (; !match_is_over(w); rewound_step())
        for (int number = 0; number < SEAT_COUNT; number++)
            deaths += !is_living(w, seat_at(w, number)->hero) && seat_at(w, number)->exact_respawn_in < tr_dt(w) * 1.5f;
    assert_true(deaths > SEAT_COUNT);
    rewound_close();
}

static void a_whole_capture_survives_the_rewind_check(void **state) {
    play_to_the_end("match/capture.json");
}

static void a_whole_escort_survives_the_rewind_check(void **state) {
    play_to_the_end("match/escort.json");
}

TEST_MAIN(TEST(a_whole_capture_survives_the_rewind_check), TEST(a_whole_escort_survives_the_rewind_check))
