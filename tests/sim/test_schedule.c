// A schedule says what runs when, and why.
#include "support/world.h"

#include <troupe/unstable/schedule.h>

TR_STRUCT(Place, (float, x));
TR_STRUCT(Aim, (float, x));
TR_STRUCT(Buff, (float, x));
TR_STRUCT(Sign, (tr_string, text));
TR_STRUCT(Hit, (tr_obj, who));
TR_STRUCT(Score, (int32_t, points));

static void idle(tr_world *world, tr_obj o, Aim *self, float dt) {}
TR_COMPONENT(Place);
TR_COMPONENT(Aim, .on_update = idle, .on_late_update = idle);
TR_COMPONENT(Buff, .multiple = true);
TR_COMPONENT(Sign);

TR_SYSTEM(a_move, (write, Place, place), .group = "access") {}
TR_SYSTEM(b_turn, (write, Aim, aim), .group = "access") {}
TR_SYSTEM(c_shoot, (read, Aim, aim) (read_any, Place, places) (push, Hit, hits), .group = "access") {}
TR_SYSTEM(d_trap, (read, Buff, buff) (push, Hit, hits), .group = "access") {}
TR_SYSTEM(e_count, (drain, Hit, hit) (write_single, Score, score), .group = "access") {}

TR_SYSTEM(second, (read, Place, place), .after = "third", .group = "rules") {}
TR_SYSTEM(third, (read, Place, place), .group = "rules") {}
TR_SYSTEM(zeroth, (read_single, Score, score), .before = "third", .group = "rules") {}
TR_SYSTEM(label, (write, Sign, sign), .phase = TR_PHASE_LATE, .group = "rules") {}
TR_SYSTEM(rule, (world, tr_world, all), .phase = TR_PHASE_LATE, .group = "rules") {}

// A line for each entry and each wait. The world is gone by the time that they are read.
static const char *described(const char *groups) {
    static const char *const sharing[] = {"split", "one", "alone"};
    restart((tr_world_options){.groups = groups});
    tr_schedule *schedule = tr_schedule_describe(w);
    tear_down_world(NULL);
    const char *text = "";
    for (const tr_schedule_entry *e = schedule->entries; e < schedule->entries + schedule->count; e++) {
        text = test_format("%s%s %d %s %s (%s)\n", text, e->phase, e->wave, e->name, sharing[e->sharing], e->reason);
        for (size_t i = 0; i < e->wait_count; i++)
            text = test_format("%s  %s: %s\n", text, e->waits[i].system, e->waits[i].reason);
    }
    tr_schedule_free(schedule);
    return text;
}

static void each_wait_names_the_access_that_forces_it(void **state) {
    assert_string_equal(described("access"),
                        "on_update 0 Aim.on_update alone (it is a hook)\n"
                        "update 1 a_move split ()\n"
                        "update 1 b_turn split ()\n"
                        "update 2 c_shoot split ()\n"
                        "  a_move: a_move writes Place, and c_shoot reads any Place\n"
                        "  b_turn: b_turn writes Aim, and c_shoot reads Aim\n"
                        "update 2 d_trap one (it reads Buff, of which an object can have several)\n"
                        "  c_shoot: each pushes to the Hit queue, and c_shoot's come first\n"
                        "update 3 e_count one (it drains the Hit queue)\n"
                        "  c_shoot: c_shoot pushes to the Hit queue, and e_count drains the Hit queue\n"
                        "  d_trap: d_trap pushes to the Hit queue, and e_count drains the Hit queue\n"
                        "on_late_update 0 Aim.on_late_update alone (it is a hook)\n");
}

static void constraints_and_running_alone_are_reasons_too(void **state) {
    assert_contains(described("rules"), "update 1 zeroth one (it runs once)\n"
                                        "update 2 third split ()\n"
                                        "  zeroth: zeroth has .before third\n"
                                        "update 3 second split ()\n"
                                        "  third: second has .after third\n"
                                        "late 1 label alone (it writes Sign, whose lists or strings may grow)\n"
                                        "late 2 rule alone (it has the whole world)\n"
                                        "  label: label runs alone\n");
}

TEST_MAIN(WORLD_TEST(each_wait_names_the_access_that_forces_it),
          WORLD_TEST(constraints_and_running_alone_are_reasons_too))
