// HTTP on the system's TCP sockets.
#include "server/http.h"

#include "base/clock.h"
#include "net/transport/native.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { MILLISECOND = 1000000, ANSWER_MS = 2000, MAX_ANSWER = 4 << 20, READ_SIZE = 4096, BACKLOG = 64 };

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

// Adds what has come, if anything. False once the connection has ended.
static bool read_some(int connection, tr_text *text) {
    char bytes[READ_SIZE];
    const ssize_t got = recv(connection, bytes, sizeof bytes, MSG_DONTWAIT);
    if (got > 0) tr_text_add_bytes(text, bytes, (size_t)got);
    return got > 0 || (got < 0 && would_block());
}

// ---- Asking ----

int tr_http_send(uint16_t port, const char *method, const char *path, const char *json) {
    tr_native_address native;
    const socklen_t length =
        tr_to_native(&native, &(tr_address){TR_ADDRESS_IPV4, {127, 0, 0, 1}, port}, TR_ADDRESS_IPV4);
    const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return -1;
    const struct timeval patience = {.tv_sec = ANSWER_MS / 1000};
    (void)setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

    tr_text request = {0};
    tr_text_printf(&request, "%s %s HTTP/1.0\r\nHost: localhost:%u\r\n", method, path, port);
    if (json) tr_text_printf(&request, "Content-Type: application/json\r\nContent-Length: %zu\r\n", strlen(json));
    tr_text_printf(&request, "\r\n%s", json ? json : "");
    const bool sent = connect(connection, &native.any, length) == 0 &&
                      send(connection, request.at, request.count, MSG_NOSIGNAL) == (ssize_t)request.count;
    tr_text_free(&request);
    if (!sent) close(connection);
    return sent ? connection : -1;
}

static bool read_to_end(int connection, tr_text *text) {
    const uint64_t start = tr_clock_now();
    while (read_some(connection, text)) {
        const uint64_t waited = (tr_clock_now() - start) / MILLISECOND;
        if (waited >= ANSWER_MS || text->count > MAX_ANSWER) return false;
        (void)poll(&(struct pollfd){connection, .events = POLLIN}, 1, ANSWER_MS - (int)waited);
    }
    return true;
}

int tr_http_ask(uint16_t port, const char *method, const char *path, const char *json, tr_text *body) {
    tr_text_truncate(body, 0);
    const int connection = tr_http_send(port, method, path, json);
    if (connection < 0) return TR_HTTP_UNSENT;
    tr_text answer = {0};
    const bool whole = read_to_end(connection, &answer);
    close(connection);

    static const char sample[] = "HTTP/1.0 200";
    const char *text = tr_text_string(&answer), *gap = strstr(text, "\r\n\r\n");
    uint64_t status = TR_HTTP_UNANSWERED;
    if (whole && gap && gap - text >= (ptrdiff_t)strlen(sample) && tr_text_starts_with(text, "HTTP/1.") &&
        tr_parse_uint64(text + strlen(sample) - 3, 3, &status))
        tr_text_add(body, gap + 4);
    tr_text_free(&answer);
    return (int)status;
}

bool tr_http_skip(int connection) {
    char bytes[16 * READ_SIZE];
    const ssize_t got = recv(connection, bytes, sizeof bytes, MSG_DONTWAIT);
    return got > 0 || (got < 0 && would_block());
}

// ---- Answering ----

bool tr_http_listen(tr_http_server *server, const tr_address *address, tr_error *error) {
    tr_native_address native;
    socklen_t length = tr_to_native(&native, address, address->family);
    const int file = socket(native.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (file >= 0) (void)setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (file < 0 || bind(file, &native.any, length) != 0 || listen(file, BACKLOG) != 0 ||
        getsockname(file, &native.any, &length) != 0) {
        tr_error_set(error, NULL, 0, 0, "cannot serve metrics on %s: %s", tr_address_text(address),
                     tr_binding_fault(errno));
        if (file >= 0) close(file);
        return false;
    }
    *server = (tr_http_server){.is_open = true, .listener = file, .address = tr_from_native(&native)};
    for (size_t i = 0; i < TR_HTTP_VISITORS; i++) server->visitors[i].connection = -1;
    return true;
}

static void see_out(tr_http_visitor *visitor) {
    if (visitor->connection >= 0) close(visitor->connection);
    tr_text_free(&visitor->text);
    *visitor = (tr_http_visitor){.connection = -1};
}

void tr_http_close(tr_http_server *server) {
    if (!server->is_open) return;
    for (size_t i = 0; i < TR_HTTP_VISITORS; i++) see_out(&server->visitors[i]);
    close(server->listener);
}

// With no place free, the one who has been here longest makes way.
static void let_in(tr_http_server *server) {
    const int connection = accept(server->listener, NULL, NULL);
    if (connection < 0) return;
    (void)fcntl(connection, F_SETFD, FD_CLOEXEC);
    tr_http_visitor *place = server->visitors;
    for (tr_http_visitor *other = place; other < server->visitors + TR_HTTP_VISITORS; other++)
        if (other->since < place->since) place = other;
    see_out(place);
    *place = (tr_http_visitor){.connection = connection, .since = tr_clock_now()};
}

static const char *phrase_of(int status) {
    switch (status) {
    case 200: return "OK";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 431: return "Request Header Fields Too Large";
    default: return "Service Unavailable";
    }
}

static void answer(tr_http_visitor *visitor, tr_http_page *page, void *context) {
    char *request = visitor->text.at;
    const bool wants_body = tr_text_starts_with(request, "GET ");
    tr_text body = {0};
    int status = visitor->text.count > TR_HTTP_MAX_REQUEST ? 431 : 405;
    if (status == 405 && (wants_body || tr_text_starts_with(request, "HEAD "))) {
        char *path = strchr(request, ' ') + 1;
        path[strcspn(path, " ?\r\n")] = '\0';
        status = page(context, path, &body);
    }
    tr_text_truncate(&visitor->text, 0);
    tr_text_printf(&visitor->text,
                   "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                   "Content-Length: %zu\r\nAllow: GET, HEAD\r\nConnection: close\r\n\r\n%s",
                   status, phrase_of(status), body.count, wants_body ? tr_text_string(&body) : "");
    tr_text_free(&body);
    visitor->answered = true;
}

// False once there is no more to do for it.
static bool attend(tr_http_visitor *visitor, tr_http_page *page, void *context) {
    if (!visitor->answered) {
        if (!read_some(visitor->connection, &visitor->text)) return false;
        const char *request = tr_text_string(&visitor->text);
        if (visitor->text.count <= TR_HTTP_MAX_REQUEST && !strstr(request, "\n\r\n") && !strstr(request, "\n\n"))
            return true;
        answer(visitor, page, context);
    }
    const ssize_t sent = send(visitor->connection, visitor->text.at + visitor->sent,
                              visitor->text.count - visitor->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0) return would_block();
    return (visitor->sent += (size_t)sent) < visitor->text.count;
}

void tr_http_serve(tr_http_server *server, int milliseconds, tr_http_page *page, void *context) {
    struct pollfd waits[TR_HTTP_VISITORS + 1];
    for (size_t i = 0; i < TR_HTTP_VISITORS; i++)
        waits[i] =
            (struct pollfd){server->visitors[i].connection, .events = server->visitors[i].answered ? POLLOUT : POLLIN};
    waits[TR_HTTP_VISITORS] = (struct pollfd){server->listener, .events = POLLIN};
    if (poll(waits, server->is_open ? TR_COUNT(waits) : 0, milliseconds) <= 0) return;
    for (size_t i = 0; i < TR_HTTP_VISITORS; i++)
        if (waits[i].revents && !attend(&server->visitors[i], page, context)) see_out(&server->visitors[i]);
    if (waits[TR_HTTP_VISITORS].revents) let_in(server);
}
