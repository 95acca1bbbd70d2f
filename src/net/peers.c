// A server's connections: admitting them, seating them as players, and reading what they say.
#include "net/server.h"

#include "net/observers/observers.h"

#include <troupe/log.h>

#include <inttypes.h>

enum { MOST_HEARD = 32, MOST_TOLD = 4 }; // packets and messages, from one peer in a frame
static const float HELLO_TIME = 10;      // seconds

void tr_server_dismiss(tr_server *server, tr_peer *peer, tr_goodbye goodbye, const char *detail) {
    peer->dismissed = true;
    tr_endpoint_disconnect(server->net.endpoint, peer->slot, goodbye, detail);
}

void tr_server_free_peer(tr_server *server, tr_peer *peer) {
    server->peers[peer->slot] = NULL;
    tr_cut_end(server->net.observers, peer->slot);
    tr_feed_clear(&peer->feed);
    tr_incoming_clear(&peer->input, &server->net.pool);
    tr_free(peer);
}

void tr_server_invite(tr_server *server, tr_peer *peer) {
    peer->ready = false;
    peer->unanswered = 0;
    tr_incoming_clear(&peer->input, &server->net.pool);
    tr_bit_writer out = tr_net_say(&server->net, TR_SAY_WORLD, 2 * TR_MAX_SCENE);
    tr_put_bits(&out, (uint64_t)peer->player, 8);
    tr_put_bits(&out, tr_word_of_float(tr_dt(server->realm.w)), 32);
    tr_put_text(&out, server->net.scene);
    tr_endpoint_send_message(server->net.endpoint, peer->slot, out.at, tr_bits_size(&out));
}

// ---- Coming and going ----

static void admit(tr_server *server, const tr_wire_event *event) {
    tr_peer *peer = server->peers[event->slot] = tr_alloc_zero(sizeof *peer);
    peer->slot = event->slot;
    peer->client_id = event->client_id;
    peer->since = server->frame;
    peer->feed.source = &server->source;
    memcpy(peer->user_data, event->data, event->size < sizeof peer->user_data ? event->size : sizeof peer->user_data);
}

// The numbers can all be taken if its slot was meant for a spectator.
static void greet(tr_server *server, tr_peer *peer, uint32_t saying, uint32_t version, tr_bit_reader *in) {
    tr_error error;
    if (!tr_net_check_hello(&server->net, saying, version, in, &error)) {
        tr_server_dismiss(server, peer, TR_GOODBYE_WRONG_VERSION, error.message);
        return;
    }
    if (tr_spectator_greet(server, peer, in)) return;
    bool returns;
    const int player = tr_lineup_join(&server->lineup, 1, server->max_clients, peer->client_id, &returns);
    if (player < 0) {
        tr_server_dismiss(server, peer, TR_GOODBYE_FULL, NULL);
        return;
    }
    // What the last one saw is none of its business.
    if (!returns) server->source.viewers[player] = (tr_recipient){.player = player};
    peer->player = player;
    server->seats[player].peer = peer;
    tr_server_invite(server, peer);
}

// Lets go of its actions with no edges, since the game hears of the leaving itself.
static void see_off(tr_server *server, tr_peer *peer, const char *reason) {
    if (peer->player) {
        tr_seat *seat = &server->seats[peer->player];
        *seat = (tr_seat){.in_world = seat->in_world, .left = seat->in_world};
        tr_input_frame_give(&(tr_input_frame){0}, server->realm.w, &peer->input.actions, peer->player);
    }
    if (peer->spectates)
        tr_log(TR_LOG_INFO, "client %016" PRIx64 " spectates no more: %s", peer->client_id, reason);
    else
        tr_lineup_leave(&server->lineup, peer->player ? peer->player : -1, peer->client_id, reason);
    tr_server_free_peer(server, peer);
}

// ---- What they say ----

static bool read_input(tr_server *server, tr_peer *peer, tr_bit_reader *in) {
    const uint32_t newest = tr_get_word(in), received = tr_get_flag(in) ? UINT32_MAX : tr_get_word(in);
    if (in->failed) return false;
    peer->ready = true;
    const uint32_t acked = peer->feed.acked_frame;
    for (uint32_t age = 32; age-- > 0;)
        if (received >> age & 1) tr_feed_acknowledge(&peer->feed, newest - age);
    if (peer->feed.acked_frame != acked) peer->unanswered = 0;
    return tr_incoming_read(&peer->input, &server->realm, in, server->frame);
}

static bool hear(tr_server *server, tr_peer *peer, const tr_wire_event *event) {
    tr_bit_reader in = {.at = event->data, .size = event->size};
    const uint32_t saying = (uint32_t)tr_get_bits(&in, 8), epoch = (uint32_t)tr_get_bits(&in, 8);
    const bool reliable = event->kind == TR_WIRE_MESSAGE;
    if (peer->spectates) return reliable && ++peer->heard <= MOST_HEARD && tr_spectator_hear(server, peer, saying, &in);
    if (!peer->player) {
        if (reliable) greet(server, peer, saying, epoch, &in);
        return reliable;
    }
    if (in.failed) return false;
    if (saying == TR_SAY_REQUEST) return reliable && tr_server_hear_request(peer, &in);
    if (epoch != server->net.epoch) return true;            // for the world before
    if (reliable && ++peer->told > MOST_TOLD) return false; // an honest client waits for the receipt of each
    if (reliable)
        return saying == TR_SAY_COMMAND && tr_incoming_read_large(&peer->input, &server->realm, &in, server->frame);
    if (++peer->heard > MOST_HEARD) return false;
    if (saying == TR_SAY_LETTER) return tr_incoming_read_unreliable(&peer->input, &server->realm, &in);
    return saying == TR_SAY_INPUT && read_input(server, peer, &in);
}

void tr_server_receive(tr_server *server) {
    for (tr_wire_event event; tr_endpoint_poll(server->net.endpoint, &event);) {
        tr_peer *peer = server->peers[event.slot];
        if (event.kind == TR_WIRE_CONNECTED)
            admit(server, &event);
        else if (peer && event.kind == TR_WIRE_DISCONNECTED)
            see_off(server, peer, event.reason);
        else if (peer && !peer->dismissed && event.kind != TR_WIRE_ACKED)
            peer->refused += !hear(server, peer, &event);
    }
    for (int slot = 0; slot < server->max_clients + server->net.observers->max_spectators; slot++) {
        tr_peer *peer = server->peers[slot];
        if (!peer) continue;
        peer->heard = peer->told = 0;
        if (!peer->player && !peer->spectates && !peer->dismissed &&
            (float)(server->frame - peer->since) * tr_dt(server->realm.w) > HELLO_TIME)
            tr_server_dismiss(server, peer, TR_GOODBYE_MISBEHAVED, "it never said which build it is");
    }
}
