// The public calls on a session, whichever its kind.
#include "net/session.h"

#include "base/clock.h"
#include "net/observers/observers.h"

#include <stdio.h>
#include <time.h>

static bool keep_text(char *to, size_t size, const char *text, const char *what, tr_error *error) {
    return (size_t)snprintf(to, size, "%s", text ? text : "") < size ||
           tr_error_set(error, NULL, 0, 0, "the name of the %s is over %zu bytes long", what, size - 1);
}

bool tr_net_open(tr_net *net, const tr_net_kind *kind, const tr_net_options *options, tr_endpoint_desc wire,
                 tr_endpoint *(*open)(const tr_endpoint_desc *desc, tr_error *error), tr_error *error) {
    net->kind = kind;
    net->pace = 1;
    const bool serves = open == tr_endpoint_listen;
    net->state = serves ? TR_NET_PLAYING : TR_NET_CONNECTING;
    net->client_id = options->client_id;
    if (!serves && !net->client_id && !options->token)
        memcpy(&net->client_id, tr_token_key_make().bytes, sizeof net->client_id);
    net->rollback = options->rollback.peers != 0;
    net->clock = tr_clock_or_system(options->clock);
    tr_schema_init(&net->schema);
    net->tally = tr_alloc_zero(net->schema.types.count * sizeof *net->tally);
    net->observers = tr_observers_create(net, options);

    tr_link_profile link;
    if (!tr_check_rollback_observers(options, error) ||
        !keep_text(net->build, sizeof net->build, options->build, "build", error) ||
        !keep_text(net->scene, sizeof net->scene, options->scene, "scene", error) ||
        (options->profile && !tr_link_profile_named(&link, options->profile, error))) {
        if (wire.socket) wire.socket->close(wire.socket);
        return false;
    }
    wire.clock = net->clock;
    wire.protocol = options->protocol;
    wire.address = options->address;
    wire.link = options->profile ? &link : NULL;
    wire.link_seed = options->profile_seed;
    wire.key = options->key;
    wire.public_address = options->public_address;
    wire.token = options->token;
    wire.client_id = net->client_id;
    wire.match = options->match;
    if (!(net->endpoint = open(&wire, error))) return false;
    tr_address_text_into(net->address, tr_endpoint_address(net->endpoint));
    return true;
}

void tr_net_close(tr_net *net) {
    if (!net) return;
    tr_endpoint_close(net->endpoint);
    net->kind->destroy(net);
    tr_observers_destroy(net->observers);
    tr_state_pool_free(&net->pool);
    tr_schema_free(&net->schema);
    tr_array_free(&net->buffer);
    tr_free(net->tally);
    tr_free(net);
}

tr_bit_writer tr_net_say(tr_net *net, tr_saying saying, size_t size) {
    tr_array_reserve(&net->buffer, size + TR_BITS_SLACK);
    tr_bit_writer out = {net->buffer.at, size * 8, 0};
    tr_put_bits(&out, saying, 8);
    tr_put_bits(&out, saying == TR_SAY_HELLO ? TR_NET_VERSION + (net->rollback ? TR_NET_ROLLBACK : 0U) : net->epoch, 8);
    return out;
}

bool tr_net_tick(tr_net *net) {
    const bool ticked = net->kind->tick(net);
    tr_endpoint_flush(net->endpoint);
    tr_screening_tick(net);
    return ticked;
}

double tr_net_pace(const tr_net *net) {
    return net->pace;
}

void tr_net_set_world(tr_net *net, tr_world *w, const char *scene) {
    TR_ASSERT(w, "tr_net_set_world: the world is NULL: to end a session, close it");
    TR_ASSERT(!scene || strlen(scene) < TR_MAX_SCENE, "tr_net_set_world: a scene's name has at most %d bytes",
              TR_MAX_SCENE - 1);
    net->kind->set_world(net, w, scene ? scene : "");
}

void tr_net_set_paused(tr_net *net, bool paused) {
    if (net->kind->set_paused) net->kind->set_paused(net, paused);
}

void tr_net_kick(tr_net *net, int player, const char *reason) {
    if (net->kind->kick) net->kind->kick(net, player, reason);
}

// ---- How it is going ----

tr_net_status tr_net_status_of(const tr_net *net) {
    tr_net_status status = {net->state, net->scene, net->address, .reason = net->reason};
    net->kind->status(net, &status);
    return status;
}

void tr_net_wire_stats(const tr_net *net, uint32_t slot, tr_net_stats *stats) {
    const tr_wire_stats wire = tr_endpoint_stats(net->endpoint, slot);
    stats->round_trip_ms = wire.round_trip_ms;
    stats->jitter_ms = wire.jitter_ms;
    stats->loss = wire.loss;
    stats->bytes_sent = wire.bytes_sent;
    stats->bytes_received = wire.bytes_received;
}

bool tr_net_stats_of(const tr_net *net, int player, tr_net_stats *stats) {
    *stats = (tr_net_stats){.client_id = net->client_id};
    return net->state != TR_NET_CONNECTING && net->state != TR_NET_ENDED && net->kind->stats(net, player, stats);
}

size_t tr_net_traffic_of(const tr_net *net, tr_net_traffic *types, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < net->schema.types.count; i++) {
        const tr_record *record = net->schema.types.at[i].record;
        const tr_net_traffic type = {record              ? record->type.name
                                     : i == TR_HEAD_TYPE ? "(objects)"
                                                         : "Transform",
                                     net->tally[i] / 8};
        if (type.bytes == 0) continue;
        size_t at = count;
        for (; at > 0 && types[at - 1].bytes < type.bytes; at--)
            if (at < capacity) types[at] = types[at - 1];
        if (at < capacity) types[at] = type;
        count += count < capacity;
    }
    return count;
}

size_t tr_net_drops_of(const tr_net *net, tr_net_drop *drops, size_t capacity) {
    size_t count = 0;
    for (; count < capacity && count < TR_DROP_COUNT; count++)
        drops[count] = (tr_net_drop){tr_drop_name((tr_drop)count), tr_endpoint_dropped(net->endpoint, (tr_drop)count)};
    return count;
}
