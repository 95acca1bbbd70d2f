// What one caller at the door cannot do to the others.
#include "server/porch.h"

static void end_match(uint64_t match) {
    tr_mailbox_close(&porch.door, &porch.boxes[match - 1]);
    tr_mailbox_open(&porch.door, &porch.boxes[match - 1]);
}

static void a_token_starts_no_match_unless_it_is_used_up_by_that(void **state) {
    porch_open();
    porch_knock(7, porch_request(1), 1);
    porch.boxes[0].callers.at[0].connected = true;
    const tr_datagram second = porch_request(2);
    porch_knock(7, second, 3);
    assert_int_equal(porch.ushered, 1);
    assert_int_equal(porch.door.dropped[TR_DROP_UNEXPECTED], 3);

    // It is good once its player has left the first match, and once only.
    end_match(1);
    porch_knock(7, second, 2);
    assert_int_equal(porch_read(2, 7), 2);
    end_match(2);
    porch_knock(7, second, 1);
    porch_knock(8, second, 1);
    assert_int_equal(porch.ushered, 2);
    assert_int_equal(porch.door.dropped[TR_DROP_TOKEN_REUSED], 2);
    porch_close();
}

static void callers_who_flood_a_match_leave_room_for_the_others(void **state) {
    enum { FLOODERS = 8, PLAYER = 100, NEWCOMER };
    porch_open();
    tr_datagram requests[FLOODERS];
    for (uint16_t i = 0; i < (uint16_t)FLOODERS; i++) porch_knock(i, requests[i] = porch_request(1), 1);
    porch_knock(PLAYER, porch_request(1), 1);
    porch_read(1, PLAYER);
    for (int kind = 0; kind < 3; kind++) {
        for (uint16_t i = 0; i < (uint16_t)FLOODERS; i++)
            porch_knock(i, kind == 2 ? requests[i] : porch_payload(kind ? TR_MAX_DATAGRAM : 1), 300);
        porch_knock(PLAYER, porch_payload(TR_MAX_DATAGRAM), 16);
        assert_true(porch.boxes[0].arriving.count < 3 << 19);
        assert_int_equal(porch_read(1, PLAYER), 16);
    }
    for (uint16_t i = 0; i < (uint16_t)FLOODERS; i++) porch_knock(i, porch_payload(TR_MAX_DATAGRAM), 300);
    porch_knock(NEWCOMER, porch_request(1), 1);
    assert_int_equal(porch_read(1, NEWCOMER), 1);

    // A burst gets through where there is room, but a new token buys no second one.
    porch_knock(PLAYER, porch_payload(1), 300);
    porch_knock(PLAYER, porch_request(1), 1);
    porch_knock(PLAYER, porch_payload(1), 300);
    assert_int_equal(porch_read(1, PLAYER), 256);
    porch_close();
}

// As a match's thread might, from the first datagram until there is none.
static void hold_the_lock_throughout(void) {
    if (porch.copies == 100) assert_int_equal(pthread_mutex_lock(&porch.lock.handle), 0);
    if (porch.copies == 0) assert_int_equal(pthread_mutex_unlock(&porch.lock.handle), 0);
}

static void find_the_lock_free(void) {
    assert_int_equal(pthread_mutex_lock(&porch.lock.handle), 0);
    tr_mutex_unlock(&porch.lock);
}

static void forged_requests_and_the_socket_never_wait_for_the_matches_lock(void **state) {
    porch_open();
    tr_datagram forged = porch_request(1);
    forged.bytes[500] ^= 1;
    porch.on_socket = hold_the_lock_throughout;
    porch_knock(7, forged, 100);
    assert_int_equal(porch.door.dropped[TR_DROP_FORGED], 100);

    porch.on_socket = find_the_lock_free;
    porch_knock(7, porch_request(PORCH_ROOMS + 1), 2);
    assert_int_equal(porch.answers, 2);
    porch_close();
}

TEST_MAIN(TEST(a_token_starts_no_match_unless_it_is_used_up_by_that),
          TEST(callers_who_flood_a_match_leave_room_for_the_others),
          TEST(forged_requests_and_the_socket_never_wait_for_the_matches_lock))
