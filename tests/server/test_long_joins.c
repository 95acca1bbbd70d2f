// A soak: players come and go, and matches start and end, while the server's memory stays flat.
#include "server/rig.h"

#include <malloc.h>

enum { AT_ONCE = 20, ROUNDS = 50, SETTLING = 10, SLACK = 16 << 10 };

static atomic_llong held;

static void *reallocate(void *context, void *block, size_t size) {
    const long long before = (long long)malloc_usable_size(block);
    void *moved = realloc(block, size);
    if (moved) held += (long long)malloc_usable_size(moved) - before;
    return moved;
}

static void release(void *context, void *block) {
    held -= (long long)malloc_usable_size(block);
    free(block);
}

static int rooms_ready(rig *r) {
    tr_mutex_lock(&r->hosting->lock);
    const int count = tr_rooms_that_are(r->hosting, TR_ROOM_READY);
    tr_mutex_unlock(&r->hosting->lock);
    return count;
}

// Two matches last throughout, and a third starts and ends in each round.
static void play_round(rig *r, uint64_t round) {
    tr_net *players[AT_ONCE];
    for (uint64_t i = 0; i < AT_ONCE; i++) players[i] = bring(r, token_for(r, 1 + i % 2), "run");
    tr_net *loser = bring(r, token_for(r, 100 + round), "resign");
    for (size_t i = 0; i < AT_ONCE; i++) until(r, snapshots_of(players[i]) >= 10);
    expect_end(r, loser, "the match has ended");
    leave(r, loser);
    for (size_t i = 0; i < AT_ONCE; i++) leave(r, players[i]);
    until(r, status(r).players == 0 && rooms_ready(r) == 1);
}

// The least of several rounds, since a world's history holds the last few.
static long long least_held(rig *r, uint64_t first, uint64_t count) {
    long long least = INT64_MAX;
    for (uint64_t round = first; round < first + count; round++) {
        play_round(r, round);
        if (held < least) least = held;
    }
    return least;
}

static void a_thousand_joins_and_leaves_leave_memory_flat(void **state) {
    tr_set_allocator(&(tr_allocator){reallocate, release, NULL});
    rig r;
    start(&r, (tr_hosting_options){.matches = 3, .threads = 2, .idle = 1000});
    least_held(&r, 0, SETTLING);
    const long long early = least_held(&r, SETTLING, 5);
    least_held(&r, SETTLING + 5, ROUNDS - 5);
    const long long late = least_held(&r, SETTLING + ROUNDS, 5);
    print_message("%lld bytes early, and %lld after %d more joins\n", early, late, ROUNDS * AT_ONCE);
    assert_true(early > 1 << 20);
    assert_true(late <= early + SLACK);
    assert_int_equal(metric(&r, "troupe_matches_ended_total{cause=\"quit\"}"), SETTLING + ROUNDS + 5);
    finish(&r);
}

TEST_MAIN(TEST(a_thousand_joins_and_leaves_leave_memory_flat))
