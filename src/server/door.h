// One UDP port for many matches. A connection request holds its match's number, sealed in its token, and all else that
// comes from the same address then goes where that did. Each room has a socket that gives only its own datagrams.
//
// One thread sorts, and takes the door's lock only for moments. The calls on a mailbox need that lock, but a room's
// socket belongs to whoever runs it.
#ifndef TROUPE_SERVER_DOOR_H
#define TROUPE_SERVER_DOOR_H

#include "base/map.h"
#include "base/thread.h"
#include "net/transport/packet.h"

#include <troupe/detail/array.h>
#include <troupe/net_session.h>

/// The last so many keys, with a value for each. All zero is empty.
typedef struct tr_recent {
    tr_map values;
    TR_ARRAY(uint64_t) keys; // a ring, once it is full
    size_t oldest;
} tr_recent;

/// Adds a key that it does not have.
void tr_recent_add(tr_recent *recent, uint64_t key, uint64_t value);
void tr_recent_free(tr_recent *recent);

typedef struct tr_caller {
    tr_address address;
    uint64_t asked_at;
    size_t waiting; // of the datagrams that are arriving
    bool connected;
} tr_caller;

typedef TR_ARRAY(uint8_t) tr_mail; // datagrams, each after its address and size

/// A room's side of the door.
typedef struct tr_mailbox {
    tr_socket socket;
    tr_socket *outside;
    tr_mail reading;
    size_t read;
    uint64_t bytes_sent;

    // The door's
    uint64_t serial; // differs for each match
    tr_mail arriving;
    size_t waiting; // the datagrams in that
    TR_ARRAY(tr_caller) callers;
} tr_mailbox;

/// Gives the mailbox of a match, which it may start for the purpose. With NULL the client asks again, unless `refused`.
/// It is called with the lock.
typedef tr_mailbox *tr_usher(void *context, uint64_t match, bool *refused);

typedef struct tr_door {
    tr_socket *socket;
    tr_address address; // what tokens name
    tr_token_key key;
    char *key_file;
    uint64_t protocol;
    tr_usher *usher;
    void *context;
    tr_mutex *lock; // NULL where there is only one thread

    uint8_t salt[16];
    tr_map routes;    // the mailbox for the hash of an address
    tr_recent tokens; // where each was first shown, and to which match
    uint64_t serials, denials;

    uint64_t bytes_received, bytes_sent, dropped[TR_DROP_COUNT];
} tr_door;

/// `address_comes_later` stands for a public address. Close the door after a failure too.
bool tr_door_open(tr_door *door, const tr_net_options *options, bool address_comes_later, tr_error *error);
void tr_door_close(tr_door *door);

/// Sorts some of the datagrams that wait into mailboxes, and gives whether there may be more. Call it without the lock.
bool tr_door_sort(tr_door *door, uint64_t now);

/// Gives a socket for a new match, which closing leaves alone; and forgets all about that match.
tr_socket *tr_mailbox_open(tr_door *door, tr_mailbox *box);
void tr_mailbox_close(tr_door *door, tr_mailbox *box);

/// Before a tick: lets the socket read what has come.
void tr_mailbox_collect(tr_mailbox *box);

/// After one: notes who is connected, and forgets those who have gone or never came.
void tr_mailbox_review(tr_door *door, tr_mailbox *box, const tr_endpoint *endpoint, uint64_t now);

#endif
