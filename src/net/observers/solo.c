// Highlights for a game that runs alone: a server with no socket and no clients, which films a world that another
// ticks. It never writes to that world, so a run has the same hash with it and without.
#include "net/observers/solo.h"

#include "net/observers/observers.h"

typedef struct solo {
    tr_server server;
    uint64_t tick; // the world's, as it was last filmed
} solo;

static void status(const tr_net *net, tr_net_status *status) {
    (void)net, (void)status;
}

static void destroy(tr_net *net) {
    tr_server *server = (tr_server *)net;
    tr_source_free(&server->source);
    tr_realm_close(&server->realm);
}

static const tr_net_kind solo_kind = {.status = status, .destroy = destroy};

tr_net *tr_solo_open(tr_world *w) {
    if (!tr_highlights_declared() || tr_is_online(w)) return NULL;
    solo *s = tr_alloc_zero(sizeof *s);
    tr_server *server = &s->server;
    tr_net *net = &server->net;
    net->kind = &solo_kind;
    net->state = TR_NET_PLAYING;
    tr_schema_init(&net->schema);
    net->observers = tr_observers_create(net, &(tr_net_options){0});
    net->observers->is_solo = true;
    server->host = true;
    server->frame = TR_FIRST_FRAME;
    tr_realm_open(&server->realm, w, &net->schema, &net->pool, TR_NET_ALONE, 0);
    server->realm.server = server;
    server->realm.muted = true;
    tr_source_init(&server->source, &server->realm, 1);
    s->tick = tr_tick_count(w);
    return net;
}

void tr_solo_film(tr_net *net) {
    solo *s = (solo *)net;
    tr_server *server = &s->server;
    const uint64_t tick = tr_tick_count(server->realm.w);
    if (tick != s->tick + 1) tr_observers_leave_world(net->observers); // the film's past is no longer the world's
    s->tick = tick;
    tr_source_capture(&server->source, server->frame, true);
    tr_observe_server(server);
    server->frame++;
    tr_screening_tick(net);
}
