// The stand-in's HTTP, which shares no code with the server's.
#include "server/sidecar.h"

#include "support/test.h"

#include <troupe/json.h>

#include <arpa/inet.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SIZE = 2048 };

static void say(int connection, const char *text) {
    (void)send(connection, text, strlen(text), MSG_NOSIGNAL);
}

static void describe(const sidecar_facts *f, char out[SIZE]) {
    char counters[128] = "", external[128] = "";
    if (f->has_counter)
        snprintf(counters, sizeof counters, "\"rooms\":{\"count\":\"%" PRId64 "\",\"capacity\":\"%" PRId64 "\"}",
                 f->count, f->capacity);
    if (f->external) snprintf(external, sizeof external, ",{\"type\":\"ExternalIP\",\"address\":\"%s\"}", f->external);
    snprintf(out, SIZE,
             "{\"object_meta\":{\"name\":\"arena-x\",\"generation\":\"1\",\"annotations\":{},\"labels\":{}},"
             "\"spec\":{\"health\":{\"disabled\":false,\"period_seconds\":5}},"
             "\"status\":{\"state\":\"%s\",\"address\":\"%s\","
             "\"addresses\":[{\"type\":\"InternalIP\",\"address\":\"127.0.0.9\"}%s],"
             "\"ports\":[{\"name\":\"admin\",\"port\":1},{\"name\":\"game\",\"port\":%d}],"
             "\"players\":null,\"counters\":{%s},\"lists\":{}}}",
             f->state, f->address, external, f->game_port, counters);
}

void sidecar_publish(sidecar *s) {
    char text[SIZE];
    if (!s->facts.batches) {
        s->facts.count += s->facts.waiting;
        s->facts.waiting = 0;
    }
    describe(&s->facts, text);
    if (s->watcher < 0) return;
    say(s->watcher, "{\"result\":");
    say(s->watcher, text);
    say(s->watcher, "}\n");
}

static int64_t number_at(tr_json object, const char *key, int64_t otherwise) {
    const char *text = tr_json_text(tr_json_get(object, key));
    return text ? strtoll(text, NULL, 10) : otherwise;
}

// Setting the count would undo an allocation that crossed it, so that counts as wrong too.
static bool update_counter(sidecar_facts *f, const char *body) {
    tr_json_document *document = tr_json_load_text(body, strlen(body), NULL, &(tr_json_options){.strict = true}, NULL);
    const tr_json root = tr_json_root(document);
    const int64_t difference = number_at(root, "countDiff", 0), capacity = number_at(root, "capacity", -1);
    const bool sets = tr_json_exists(tr_json_get(root, "count"));
    tr_json_free(document);
    if (sets || (difference == 0 && capacity < 0) || f->count + f->waiting + difference < 0) return false;
    f->waiting += difference;
    if (capacity >= 0) f->capacity = capacity;
    if (f->count + f->waiting > f->capacity) f->waiting = f->capacity - f->count;
    return true;
}

static bool asks(const char *request, const char *start) {
    return strncmp(request, start, strlen(start)) == 0 && strncmp(request + strlen(start), " HTTP/1.", 8) == 0;
}

static bool post(sidecar_facts *f, const char *request) {
    if (asks(request, "POST /health")) return ++f->healths;
    if (asks(request, "POST /ready")) return f->state = "Ready", ++f->readies;
    if (asks(request, "POST /allocate")) return f->state = "Allocated", ++f->allocates;
    if (asks(request, "POST /shutdown")) return f->state = "Shutdown", ++f->shutdowns;
    return false;
}

// Fills `out` with the body of the answer, or gives false for a request that is wrong.
static bool carry_out(sidecar *s, const char *request, const char *body, char out[SIZE]) {
    sidecar_facts *f = &s->facts;
    const bool patches = asks(request, "PATCH /v1beta1/counters/rooms");
    if (asks(request, "GET /gameserver")) return describe(f, out), true;
    if (patches || asks(request, "GET /v1beta1/counters/rooms")) {
        if (!f->has_counter || (patches && !update_counter(f, body))) return false;
        snprintf(out, SIZE, "{\"name\":\"rooms\", \"count\":\"%" PRId64 "\", \"capacity\":\"%" PRId64 "\"}",
                 f->count + f->waiting, f->capacity);
    } else if (strcmp(body, "{}") != 0 || !post(f, request)) {
        return false;
    }
    if (*request == 'P' && !asks(request, "POST /health")) sidecar_publish(s);
    return true;
}

// Gives whether the connection is kept.
static bool answer(sidecar *s, int connection, const char *request, const char *body) {
    sidecar_facts *f = &s->facts;
    char out[SIZE] = "{}";
    f->wrong += f->shutdowns > 0;
    const bool fails = f->failures > 0 && f->failures--;
    if (!fails && asks(request, "GET /watch/gameserver")) {
        if (s->watcher >= 0) close(s->watcher);
        say(s->watcher = connection, "HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n");
        f->watches++;
        sidecar_publish(s);
        return true;
    }
    const bool ok = !fails && carry_out(s, request, body, out);
    f->wrong += !fails && !ok && f->has_counter;
    if (f->loses_answer && strstr(body, "countDiff")) return f->loses_answer = false;
    say(connection, ok ? "HTTP/1.0 200 OK\r\n" : "HTTP/1.0 500 Internal Server Error\r\n");
    say(connection, "Content-Type: application/json\r\n\r\n");
    say(connection, ok ? out : "{\"code\":2, \"message\":\"it went wrong\", \"details\":[]}");
    return false;
}

static const char *read_request(int connection, char request[SIZE]) {
    for (size_t size = 0;;) {
        const ssize_t got = recv(connection, request + size, SIZE - 1 - size, 0);
        if (got <= 0) return NULL;
        request[size += (size_t)got] = '\0';
        const char *gap = strstr(request, "\r\n\r\n"), *length = strstr(request, "Content-Length: ");
        if (gap && strlen(gap + 4) >= (length ? strtoul(length + 16, NULL, 10) : 0)) return length ? gap + 4 : "";
    }
}

static void *serve(void *argument) {
    sidecar *s = argument;
    for (int connection; (connection = accept(s->listener, NULL, NULL)) >= 0;) {
        char request[SIZE];
        const char *body = read_request(connection, request);
        pthread_mutex_lock(&s->lock);
        if (!body || !answer(s, connection, request, body)) close(connection);
        pthread_mutex_unlock(&s->lock);
    }
    return NULL;
}

void sidecar_open(sidecar *s) {
    *s = (sidecar){.listener = socket(AF_INET, SOCK_STREAM, 0),
                   .watcher = -1,
                   .facts = {"Scheduled", "127.0.0.1", .game_port = 7777, .has_counter = true, .capacity = 10}};
    pthread_mutex_init(&s->lock, NULL);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(s->listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(s->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    s->port = ntohs(address.sin_port);
}

void sidecar_start(sidecar *s) {
    assert_int_equal(listen(s->listener, 16), 0);
    assert_int_equal(pthread_create(&s->thread, NULL, serve, s), 0);
    s->started = true;
}

void sidecar_close(sidecar *s) {
    shutdown(s->listener, SHUT_RDWR);
    if (s->started) pthread_join(s->thread, NULL);
    if (s->watcher >= 0) close(s->watcher);
    close(s->listener);
    pthread_mutex_destroy(&s->lock);
}

sidecar_facts sidecar_look(sidecar *s) {
    pthread_mutex_lock(&s->lock);
    const sidecar_facts facts = s->facts;
    pthread_mutex_unlock(&s->lock);
    return facts;
}

bool sidecar_allocate(sidecar *s) {
    bool has_room;
    sidecar_change(s, {
        has_room = f->count < f->capacity;
        f->count += has_room;
        if (has_room) f->state = "Allocated";
    });
    return has_room;
}
