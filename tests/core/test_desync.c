// Over seeded runs of random operations: worlds have a named difference just when their hashes differ, and the rewind
// check changes nothing in a sound game.
#include "play.h"

#include "support/test.h"

#include <troupe/unstable/diff.h>

static operation choose(const player *p, tr_rng *rng) {
    static const verb outside[] = {TICK, TICK, TICK, SYNC, SET_INPUT, SEND_INPUT, ADD_GLOW, DRAW};
    operation op = play_choose(p, rng, TR_NO_OBJ);
    if (tr_rng_next(rng) % 4 == 0) op.verb = outside[tr_rng_next(rng) % (sizeof outside / sizeof *outside)];
    return op;
}

static void step(player *p, tr_rng *rng) {
    const operation op = choose(p, rng);
    play(p, &op);
}

static void copy(player *to, player *from) {
    tr_snapshot *snapshot = tr_snapshot_take(from->world);
    tr_snapshot_restore(to->world, snapshot);
    tr_snapshot_free(snapshot);
    to->writable_count = from->writable_count = 0;
}

// The least differences are the likeliest to be missed: one operation, or two in the other order.
static void worlds_have_a_named_difference_just_when_their_hashes_differ(void **state) {
    tr_set_log_level(TR_LOG_ERROR); // the zoo's refusals
    int firsts[TR_DIFFERENCE_WORLD + 1] = {0}, alike = 0;
    for (int seed = 0; seed < test_iterations(2); seed++) {
        tr_rng rng = tr_rng_seeded((uint64_t)seed);
        player a, b;
        play_begin(&a, NULL);
        play_begin(&b, NULL);
        for (int round = 0; round < 200; round++) {
            step(&a, &rng);
            copy(&b, &a);
            const operation first = choose(&a, &rng), second = choose(&a, &rng);
            play(&a, &first);
            if (round % 2) {
                play(&a, &second);
                play(&b, &second);
                play(&b, &first);
            }
            tr_diff *diff = tr_diff_worlds(a.world, b.world, 3, NULL);
            a.writable_count = 0;
            if (diff->same != (tr_hash(a.world) == tr_hash(b.world)))
                fail_msg("seed %d, round %d: %s", seed, round, diff->same ? "only the hashes differ" : diff->at->text);
            for (size_t i = 0; i < diff->count; i++) assert_string_not_equal(diff->at[i].a, diff->at[i].b);
            ++*(diff->same ? &alike : &firsts[diff->at->kind]);
            tr_diff_free(diff);
        }
        play_end(&a);
        play_end(&b);
    }
    assert_true(alike > 100);
    for (tr_difference_kind kind = 0; kind <= TR_DIFFERENCE_WORLD; kind++)
        assert_true(firsts[kind] > 0 || kind == TR_DIFFERENCE_MODULE);
}

static void play_both(player players[2], operation op) {
    for (int i = 0; i < 2; i++) play(&players[i], &op);
}

static void go_back(player players[2], tr_rng *rng, tr_snapshot **snapshot) {
    const int ticks = (int)(tr_rng_next(rng) % 5);
    play_both(players, (operation){.verb = SYNC});
    if (tr_rng_next(rng) % 4) {
        assert_true(tr_rewind(players[0].world, ticks) == tr_rewind(players[1].world, ticks));
    } else if (*snapshot && ticks % 2) {
        for (int i = 0; i < 2; i++) tr_snapshot_restore(players[i].world, *snapshot);
    } else {
        tr_snapshot_free(*snapshot);
        *snapshot = tr_snapshot_take(players[1].world);
    }
}

static void a_checked_world_runs_as_an_unchecked_one_through_edits_and_rewinds(void **state) {
    tr_set_log_level(TR_LOG_ERROR); // the zoo's refusals
    for (int seed = 0; seed < test_iterations(3); seed++) {
        tr_rng rng = tr_rng_seeded((uint64_t)seed);
        tr_snapshot *snapshot = NULL;
        player players[2];
        for (int i = 0; i < 2; i++)
            play_begin(&players[i], &(tr_world_options){.history = seed % 3 * 3 + (seed % 3 > 1)});
        tr_check_rewinds(players[1].world, 1 + seed % 4);
        for (int round = 0; round < 50; round++) {
            const uint32_t roll = tr_rng_next(&rng) % 8;
            for (int edits = round == 0 ? 60 : roll < 2 ? 4 : 0; edits > 0; edits--)
                play_both(players, choose(&players[0], &rng));
            if (roll == 2 && seed % 3) go_back(players, &rng, &snapshot);
            play_both(players,
                      (operation){.verb = roll % 2 ? SET_INPUT : SEND_INPUT, .on = roll < 5, .pick = roll / 2});
            play_both(players, (operation){.verb = TICK});

            const tr_desync *desync = tr_desync_of(players[1].world);
            if (desync) fail_msg("seed %d: %s", seed, desync->text);
            assert_true(tr_hash(players[0].world) == tr_hash(players[1].world));
            assert_int_equal(tr_rewind_reach(players[0].world), tr_rewind_reach(players[1].world));
        }
        tr_snapshot_free(snapshot);
        for (int i = 0; i < 2; i++) play_end(&players[i]);
    }
}

TEST_MAIN(TEST(worlds_have_a_named_difference_just_when_their_hashes_differ),
          TEST(a_checked_world_runs_as_an_unchecked_one_through_edits_and_rewinds))
