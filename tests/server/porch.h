// A door with a few mailboxes, on a socket in memory that gives what the test has queued.
#ifndef TROUPE_TESTS_SERVER_PORCH_H
#define TROUPE_TESTS_SERVER_PORCH_H

#include "server/door.h"
#include "support/test.h"

enum { PORCH_ROOMS = 2 };

static struct {
    tr_socket socket;
    tr_mutex lock;
    tr_door door;
    tr_mailbox boxes[PORCH_ROOMS]; // for the matches from 1 on. Others are refused.
    size_t ushered, answers;

    tr_datagram coming;
    size_t copies;
    void (*on_socket)(void); // at each send and receive
} porch;

static tr_mailbox *porch_usher(void *context, uint64_t match, bool *refused) {
    porch.ushered++;
    *refused = match > PORCH_ROOMS;
    return *refused ? NULL : &porch.boxes[match - 1];
}

static void porch_send(tr_socket *self, const tr_address *to, const void *bytes, size_t size) {
    if (porch.on_socket) porch.on_socket();
    porch.answers++;
}

static bool porch_receive(tr_socket *self, tr_address *from, uint8_t bytes[TR_MAX_DATAGRAM], size_t *size) {
    if (porch.on_socket) porch.on_socket();
    if (!porch.copies) return false;
    porch.copies--;
    *from = porch.coming.from;
    memcpy(bytes, porch.coming.bytes, *size = porch.coming.size);
    return true;
}

/// Its lock gives an error to a thread that takes it twice, or lets go of what it does not hold.
static inline void porch_open(void) {
    memset(&porch, 0, sizeof porch);
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&porch.lock.handle, &checked);
    pthread_mutexattr_destroy(&checked);
    porch.socket = (tr_socket){.send = porch_send, .receive = porch_receive};
    porch.door = (tr_door){
        .socket = &porch.socket,
        .address = {TR_ADDRESS_IPV4, {127, 0, 0, 1}, 1},
        .key = tr_token_key_make(),
        .protocol = TR_TOKEN_PROTOCOL,
        .usher = porch_usher,
        .lock = &porch.lock,
    };
    for (size_t i = 0; i < PORCH_ROOMS; i++) tr_mailbox_open(&porch.door, &porch.boxes[i]);
}

static inline void porch_close(void) {
    for (size_t i = 0; i < PORCH_ROOMS; i++) tr_mailbox_close(&porch.door, &porch.boxes[i]);
    porch.door.socket = NULL;
    tr_door_close(&porch.door);
    tr_mutex_destroy(&porch.lock);
}

/// With a fresh token.
static inline tr_datagram porch_request(uint64_t match) {
    const tr_token_options desc = {&porch.door.key, (const char *[]){"127.0.0.1:1"}, 1, .match = match};
    tr_token token;
    tr_token_public contents;
    assert_true(tr_token_make(&desc, &token, NULL) && tr_token_read(&contents, &token, NULL));
    tr_datagram request = {.size = TR_REQUEST_SIZE};
    tr_request_write(request.bytes, &contents.sealed);
    return request;
}

static inline tr_datagram porch_payload(size_t size) {
    return (tr_datagram){.size = size, .bytes = {TR_PACKET_PAYLOAD}};
}

/// Has the door sort so many copies, from the caller of that number.
static inline void porch_knock(uint16_t caller, tr_datagram datagram, size_t copies) {
    porch.coming = datagram;
    porch.coming.from = (tr_address){TR_ADDRESS_IPV4, {127, 0, 0, 2}, caller};
    for (porch.copies = copies; porch.copies;) tr_door_sort(&porch.door, 0);
}

/// Empties a match's mailbox, and gives how many were from that caller.
static inline size_t porch_read(uint64_t match, uint16_t caller) {
    tr_socket *socket = &porch.boxes[match - 1].socket;
    tr_mailbox_collect(&porch.boxes[match - 1]);
    size_t count = 0;
    for (tr_datagram got; socket->receive(socket, &got.from, got.bytes, &got.size);) count += got.from.port == caller;
    return count;
}

#endif
