// A server's frame: the players' input goes in, the world ticks, and each client is sent what has changed.
#include "net/server.h"

#include "net/observers/observers.h"
#include "net/oversights.h"
#include "net/peer/rollback.h"
#include "sim/kept_input.h"

#include <troupe/log.h>

enum { DEFAULT_CLIENTS = 16, DEFAULT_BYTES_PER_SECOND = 40000, LEAST_BUDGET = 24 };
enum { SILENT_PERIOD = 8 }; // frames between snapshots, for a client that has long acknowledged none

// ---- Input ----

// One who leaves and is back within a tick, as in a pause, joins in the next.
static void tell_of_seat(tr_server *server, int player) {
    tr_seat *seat = &server->seats[player];
    const bool there = !seat->left && (player == 0 ? server->host : seat->peer && seat->peer->ready);
    if (there == seat->in_world) return;
    tr_input_put_action(server->realm.w,
                        (tr_action){tr_intern(TR_NET_CONNECTED).hash, there, (uint16_t)player, there, !there});
    seat->in_world = there;
    seat->left = false;
}

typedef struct asker {
    const tr_server *server;
    const tr_peer *peer;
} asker;

// A command cannot name a replicated object that its sender is not shown.
static tr_obj object_known_to(void *context, uint32_t id) {
    const asker *from = context;
    const tr_feed *feed = &from->peer->feed;
    uint64_t slot;
    if (tr_map_get(&from->server->source.slots, id, &slot) && (slot >= feed->slots.count || !feed->slots.at[slot].sent))
        return TR_NO_OBJ;
    return tr_realm_object_of(&from->server->realm, id);
}

static void give_input(tr_server *server, tr_peer *peer) {
    const float dt = tr_dt(server->realm.w);
    const bool came = tr_incoming_advance(&peer->input, server->frame, dt);
    peer->frames += came || peer->frames;
    peer->starved += !came && peer->frames;
    const tr_instant lag = peer->input.now.words[TR_INPUT_LAG];
    peer->lag = lag < tr_most_lag(dt) ? lag : tr_most_lag(dt);
    if (server->paused || !server->seats[peer->player].in_world) return;
    const tr_codec codec = {server->realm.w, .object_of = object_known_to, &(asker){server, peer}, .strict = true,
                            .known_names = true};
    tr_incoming_give(&peer->input, &server->realm, &codec, peer->player, server->frame);
}

static bool as_seen(const void *context, int player, uint32_t id, tr_sample *sample) {
    const tr_server *server = context;
    const tr_peer *peer = player > 0 && player < TR_MAX_PLAYERS ? server->seats[player].peer : NULL;
    if (!peer || !peer->lag || !server->compensates) return false;
    *sample = (tr_sample){0};
    uint64_t slot;
    if (!tr_map_get(&server->source.slots, id, &slot)) return true;
    const tr_entity *entity = &server->source.entities.at[slot];
    if (entity->predicted_by_all || (entity->predicted && entity->player == player)) return false;
    const tr_sample then =
        tr_timeline_sample(&server->source.pasts.at[slot].timeline, tr_instant_of(server->frame) - peer->lag);
    if (then.from && then.from->words[TR_HEAD_ID] == id) *sample = then;
    return true;
}

// ---- Output ----

static void send_posting(tr_server *server, const tr_peer *peer, const tr_posting *posting) {
    tr_net *net = &server->net;
    tr_bit_writer out =
        tr_net_say(net, TR_SAY_LETTER, posting->reliable ? TR_WIRE_MAX_SERVER_MESSAGE / 4 : TR_WIRE_MAX_PACKET);
    tr_put_bits(&out, server->frame, 32);
    server->told.count = 0;
    tr_put_names(&out, posting->state, &peer->feed.known_names, &server->told);
    tr_put_state(&out, &net->schema, NULL, posting->state, net->tally);
    if (!tr_bits_fit(&out))
        tr_log_once(TR_LOG_ERROR, "a %s is not sent: an unreliable message must fit in %d bytes, and another in 1 MiB",
                    net->schema.types.at[tr_label_type(*posting->state->words)].record->type.c_name,
                    TR_WIRE_MAX_PACKET);
    else if (posting->reliable)
        tr_endpoint_send_message(net->endpoint, peer->slot, out.at, tr_bits_size(&out));
    else
        tr_endpoint_send_packet(net->endpoint, peer->slot, out.at, tr_bits_size(&out));
}

static void send_postings(tr_server *server) {
    tr_postings_address(&server->realm);
    for (size_t i = 0; i < server->realm.postings.count; i++) {
        const tr_posting *posting = &server->realm.postings.at[i];
        for (int player = 1; player <= server->max_clients; player++) {
            const tr_peer *peer = server->seats[player].peer;
            if (peer && peer->ready && (posting->to == player || posting->to == TR_EVERYONE))
                send_posting(server, peer, posting);
        }
    }
}

static void send_pieces(tr_server *server, tr_peer *peer, const uint8_t *bytes, size_t size) {
    const size_t last = (size - 1) / TR_PIECE_SIZE;
    for (size_t piece = 0; piece <= last; piece++) {
        const size_t length = piece < last ? TR_PIECE_SIZE : size - last * TR_PIECE_SIZE;
        tr_bit_writer out = tr_net_say(&server->net, TR_SAY_SNAPSHOT, TR_PIECE_HEAD + TR_PIECE_SIZE);
        tr_put_bits(&out, server->frame | (uint64_t)piece << 32 | (uint64_t)last << 40, 48);
        memcpy(out.at + TR_PIECE_HEAD, bytes + piece * TR_PIECE_SIZE, length);
        tr_endpoint_send_packet(server->net.endpoint, peer->slot, out.at, TR_PIECE_HEAD + length);
        peer->last_size += (uint32_t)length + TR_PACKET_OVERHEAD;
    }
}

// Credit that is not used lasts for one more frame, unless it would spill into another packet. Messages take
// at most half of it, so that no flood of them, such as another player's chat, stops the world.
static void send_snapshot(tr_server *server, tr_peer *peer) {
    const float share = (float)server->bytes_per_second * tr_dt(server->realm.w);
    const float most = tr_max(share, tr_min(2 * share, TR_PIECE_SIZE + TR_PACKET_OVERHEAD));
    const uint64_t sent = tr_endpoint_stats(server->net.endpoint, peer->slot).bytes_sent;
    const float spent = tr_min((float)(sent - peer->charged), (float)peer->last_size + share / 2);
    peer->charged = sent;
    peer->last_size = 0;
    peer->credit = tr_clamp(peer->credit + share - spent, -(float)server->bytes_per_second, most);
    if (++peer->unanswered > TR_FEED_MEMORY && peer->unanswered % SILENT_PERIOD) return;

    uint8_t bytes[TR_MOST_PIECES * TR_PIECE_SIZE + TR_BITS_SLACK];
    tr_bit_writer out = tr_bits_into(bytes);
    tr_put_receipt(&out, peer->input.receipt, server->frame);
    const size_t budget = (size_t)tr_max(0, peer->credit - (float)TR_PACKET_OVERHEAD);
    tr_feed_write(&peer->feed, &server->source.viewers[peer->player], budget, &out, server->net.tally);
    send_pieces(server, peer, bytes, tr_bits_size(&out));
}

// ---- The session ----

// No client takes a later frame, and would only see the world stand still.
static void retire(tr_server *server) {
    static const char why[] = "the server has run out of frames, and must be restarted";
    tr_log_once(TR_LOG_ERROR, "%s", why);
    for (int slot = 0; slot < TR_WIRE_MAX_SLOTS; slot++)
        if (server->peers[slot]) tr_server_dismiss(server, server->peers[slot], TR_GOODBYE_CLOSED, why);
}

static bool tick(tr_net *net) {
    tr_server *server = (tr_server *)net;
    TR_ASSERT(server->realm.link, "tr_net_tick: the world was destroyed: call tr_net_set_world first");
    tr_server_receive(server);
    if (server->frame > INT32_MAX) retire(server);
    for (int player = 0; player <= server->max_clients; player++) {
        tr_peer *peer = server->seats[player].peer;
        if (!server->paused) tell_of_seat(server, player);
        if (peer && peer->ready) give_input(server, peer);
    }
    if (!server->paused) tr_tick(server->realm.w);
    tr_source_capture(&server->source, server->frame, !server->paused);
    send_postings(server);
    tr_observe_server(server);
    tr_postings_clear(&server->realm);
    for (int player = 1; player <= server->max_clients; player++) {
        tr_peer *peer = server->seats[player].peer;
        if (peer && peer->ready) send_snapshot(server, peer);
    }
    server->frame++;
    return !server->paused;
}

static void enter(tr_server *server, tr_world *w) {
    tr_realm_open(&server->realm, w, &server->net.schema, &server->net.pool,
                  server->host ? TR_NET_HOST : TR_NET_DEDICATED, 0);
    server->realm.seen = as_seen;
    server->realm.seen_context = server->realm.server = server;
    tr_source_init(&server->source, &server->realm, (uint32_t)(tr_most_lag(tr_dt(w)) / TR_INSTANTS) + 2);
}

static void leave(tr_server *server) {
    for (int slot = 0; slot < TR_WIRE_MAX_SLOTS; slot++)
        if (server->peers[slot]) tr_feed_clear(&server->peers[slot]->feed);
    tr_observers_leave_world(server->net.observers);
    tr_source_free(&server->source);
    tr_realm_close(&server->realm);
}

static void set_world(tr_net *net, tr_world *w, const char *scene) {
    tr_server *server = (tr_server *)net;
    leave(server);
    enter(server, w);
    memmove(net->scene, scene, strlen(scene) + 1);
    net->epoch++;
    for (tr_seat *seat = server->seats; seat <= server->seats + server->max_clients; seat++) {
        seat->in_world = seat->left = false;
        if (seat->peer) tr_server_invite(server, seat->peer);
    }
}

static void status(const tr_net *net, tr_net_status *status) {
    const tr_server *server = (const tr_server *)net;
    status->player = server->host ? 0 : -1;
    status->paused = server->paused;
    status->spectators = net->observers->spectators;
    for (int player = 1; player <= server->max_clients; player++) status->clients += server->seats[player].peer != NULL;
}

static tr_peer *peer_of(const tr_server *server, int player) {
    return player > 0 && player <= server->max_clients ? server->seats[player].peer : NULL;
}

static bool stats(const tr_net *net, int player, tr_net_stats *stats) {
    const tr_server *server = (const tr_server *)net;
    const tr_peer *peer = peer_of(server, player);
    if (!peer) return false;
    tr_net_wire_stats(net, peer->slot, stats);
    stats->client_id = peer->client_id;
    stats->user_data = peer->user_data;
    if (peer->input.receipt.frame) stats->buffer = (float)(int32_t)(peer->input.receipt.frame - (server->frame - 1));
    if (server->realm.link) stats->lag_ms = (float)peer->lag / TR_INSTANTS * tr_dt(server->realm.w) * 1000;
    stats->frames = peer->frames;
    stats->starved = peer->starved;
    stats->refused = peer->refused;
    return true;
}

static void destroy(tr_net *net) {
    tr_server *server = (tr_server *)net;
    for (int slot = 0; slot < TR_WIRE_MAX_SLOTS; slot++)
        if (server->peers[slot]) tr_server_free_peer(server, server->peers[slot]);
    if (server->realm.w) leave(server);
    tr_array_free(&server->told);
}

static void set_paused(tr_net *net, bool paused) {
    ((tr_server *)net)->paused = paused;
}

static void kick(tr_net *net, int player, const char *reason) {
    tr_peer *peer = peer_of((tr_server *)net, player);
    if (peer) tr_server_dismiss((tr_server *)net, peer, TR_GOODBYE_KICKED, reason);
}

static const tr_net_kind server_kind = {tick, set_world, status, stats, destroy, set_paused, kick};

tr_net *tr_net_serve_on(tr_world *w, const tr_net_options *options, tr_endpoint_desc wire, tr_error *error) {
    if (options->rollback.peers) return tr_rollback_host(w, options, wire, error);
    tr_warn_of_misspelled_groups();
    tr_server *server = tr_alloc_zero(sizeof *server);
    server->frame = TR_FIRST_FRAME;
    server->host = options->host;
    server->compensates = !options->no_lag_compensation;
    server->max_clients = options->max_clients ? options->max_clients : DEFAULT_CLIENTS;
    server->bytes_per_second = options->bytes_per_second ? options->bytes_per_second : DEFAULT_BYTES_PER_SECOND;
    wire.slots = (uint32_t)(server->max_clients + options->max_spectators);
    if (!tr_net_open(&server->net, &server_kind, options, wire, tr_endpoint_listen, error)) {
        tr_net_close(&server->net);
        return NULL;
    }
    enter(server, w);
    return &server->net;
}

bool tr_net_check_server_options(const tr_world *w, const tr_net_options *options, tr_error *error) {
    const int least = (int)((float)(TR_PACKET_OVERHEAD + LEAST_BUDGET) / tr_dt(w));
    if (options->max_clients < 0 || options->max_clients >= TR_MAX_PLAYERS)
        return tr_error_set(error, NULL, 0, 0, "a server has from 1 to %d clients, not %d", TR_MAX_PLAYERS - 1,
                            options->max_clients);
    if (options->bytes_per_second && options->bytes_per_second < least)
        return tr_error_set(error, NULL, 0, 0, "at this tick rate a client needs at least %d bytes a second, not %d",
                            least, options->bytes_per_second);
    return tr_check_spectator_options(options, options->max_clients ? options->max_clients : DEFAULT_CLIENTS, error);
}

tr_net *tr_net_serve(tr_world *w, const tr_net_options *options, tr_error *error) {
    static const tr_net_options defaults;
    TR_ASSERT(w, "tr_net_serve: the world is NULL");
    if (!options) options = &defaults;
    return tr_net_check_server_options(w, options, error) ? tr_net_serve_on(w, options, (tr_endpoint_desc){0}, error)
                                                          : NULL;
}

tr_source *tr_net_source(tr_net *net) {
    return net->kind == &server_kind ? &((tr_server *)net)->source : NULL;
}
