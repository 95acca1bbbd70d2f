// What a session has for those who watch: its film, its recording, the cuts that a server sends, and the highlight that
// a player is shown.
#ifndef TROUPE_NET_OBSERVERS_OBSERVERS_H
#define TROUPE_NET_OBSERVERS_OBSERVERS_H

#include "net/observers/match_file.h"
#include "net/observers/projector.h"
#include "net/server.h"

/// The third byte of a TR_SAY_FILM, before its frames.
enum {
    TR_FILM_BEGINS = 1, // a highlight, in place of any other. With no frames it only ends that
    TR_FILM_ENDS = 2,
    TR_FILM_PAUSED = 4, // for a spectator
    TR_FILM_HEAD = 3,   // bytes
};

/// A stream for one viewer: the film from some frame on, less what the viewer may not see.
typedef struct tr_cut {
    tr_film_cursor cursor;
    tr_coder coder;
    uint64_t next, end; // of the film's frames
    int player, viewer; // the second is -1 for a spectator
    tr_reveal reveals;
    bool told_paused;
} tr_cut;

/// A highlight on its viewer's machine.
typedef struct tr_screening {
    bool begun, complete;
    bool ticking, skipped; // its own world may skip it, which takes effect after that tick
    tr_inbox inbox;
    tr_coder coder;
    tr_projector projector;
} tr_screening;

/// The place among the cuts of a host's own.
enum { TR_HOST_CUT = TR_WIRE_MAX_SLOTS };

typedef struct tr_observers {
    tr_net *net;
    uint32_t world; // counts the session's
    tr_film film;
    tr_still still; // that is being made
    tr_match_writer *writer;
    tr_screening screening;

    // A client's, while it records
    uint32_t filmed;    // the last frame
    tr_letters letters; // that wait for theirs
    size_t letters_seen;

    // A server's
    bool is_solo;         // see solo.h
    float history, delay; // in seconds
    int max_spectators, spectators;
    tr_spectator_rule *rule;
    void *rule_context;
    tr_cut *cuts[TR_HOST_CUT + 1]; // by the transport's slot
    uint64_t teams;
    tr_bytes message;
} tr_observers;

/// The nearest count. Whatever is not above zero gives none.
static inline uint32_t tr_frames_in(float seconds, float dt) {
    return seconds > 0 ? (uint32_t)tr_min(seconds / dt + 0.5f, 1e9f) : 0;
}

// ---- observers.c ----

/// Whether the game has TR_HIGHLIGHTS.
bool tr_highlights_declared(void);

tr_observers *tr_observers_create(tr_net *net, const tr_net_options *options);

/// While the session's schema and pool are there. NULL does nothing.
void tr_observers_destroy(tr_observers *observers);

/// Ends the highlights.
void tr_observers_leave_world(tr_observers *observers);

/// Adds a still to the film and the recording.
void tr_observers_film(tr_observers *observers, const tr_still *still);

/// After each of a server's frames, while its postings are there: films a tick, and sends the cuts on.
void tr_observe_server(tr_server *server);

/// Before and after a client plays a frame.
void tr_observe_letters(tr_observers *observers, const tr_mirror *mirror);
void tr_observe_view(tr_observers *observers, tr_mirror *mirror, tr_instant view);

// ---- cuts.c ----

/// Takes the place of any that the slot has.
tr_cut *tr_cut_begin(tr_observers *observers, uint32_t slot, tr_cut cut);
void tr_cut_end(tr_observers *observers, uint32_t slot);

/// Sends a TR_SAY_FILM with no frames.
void tr_cut_say(tr_server *server, uint32_t slot, uint8_t flags);

void tr_cuts_advance(tr_server *server);

// ---- highlights.c ----

/// Takes a TR_SAY_FILM, whole. False if it is damaged.
bool tr_screening_hear(tr_screening *screening, const uint8_t *message, size_t size);
void tr_screening_tick(tr_net *net);
void tr_screening_end(tr_screening *screening);

// ---- spectators.c: the server's side ----

/// Peers send no state, and so have no spectators.
bool tr_check_rollback_observers(const tr_net_options *options, tr_error *error);
bool tr_check_spectator_options(const tr_net_options *options, int max_clients, tr_error *error);

/// Reads the end of a hello. False if it is a player's. Otherwise the peer is admitted or dismissed.
bool tr_spectator_greet(tr_server *server, tr_peer *peer, tr_bit_reader *in);

/// Takes a spectator's message. False if it is damaged.
bool tr_spectator_hear(tr_server *server, tr_peer *peer, uint32_t saying, tr_bit_reader *in);

// ---- spectator.c: the client's ----

tr_net *tr_net_spectate_on(tr_world *w, const tr_net_options *options, tr_endpoint_desc wire, tr_error *error);

#endif
