// What a host of many matches reads: HTTP requests, its sidecar's answers, and the datagrams at its door. The first
// byte chooses, and each piece is what one read gives.
#include "harness/fuzz.h"

#include "server/door.h"
#include "server/http.h"

#include <poll.h>
#include <unistd.h>

static tr_reader coming;

// ---- HTTP, on a connection that is only a number ----

static tr_text said;

// NOLINTBEGIN(bugprone-reserved-identifier)

int __wrap_socket(int domain, int type, int protocol) {
    return dup(fileno(fuzz_sink()));
}

int __wrap_connect(int connection, const void *address, unsigned size) {
    return 0;
}

int __wrap_poll(struct pollfd *waits, nfds_t count, int milliseconds) {
    waits->revents = waits->events;
    return 1;
}

ssize_t __wrap_recv(int connection, void *bytes, size_t capacity, int flags) {
    tr_reader piece;
    fuzz_next_piece(&coming, &piece);
    const size_t size = piece.left < capacity ? piece.left : capacity;
    tr_read_bytes(&piece, bytes, size);
    return (ssize_t)size;
}

ssize_t __wrap_send(int connection, const void *bytes, size_t size, int flags) {
    tr_text_add_bytes(&said, bytes, size);
    return (ssize_t)size;
}

// NOLINTEND(bugprone-reserved-identifier)

static int page(void *context, const char *path, tr_text *body) {
    assert_null(strpbrk(path, " ?\r\n"));
    tr_text_add(body, "text\n");
    return tr_text_same(path, "/metrics") ? 200 : 404;
}

static bool answer_request(void) {
    tr_http_server server = {.is_open = true, .listener = -1, .visitors = {{.connection = __wrap_socket(0, 0, 0)}}};
    while (server.visitors[0].connection >= 0) {
        assert_true(server.visitors[0].answered || server.visitors[0].text.count <= TR_HTTP_MAX_REQUEST);
        tr_http_serve(&server, 0, page, NULL);
    }
    assert_true(said.count == 0 || (tr_text_starts_with(said.at, "HTTP/1.1 ") && strstr(said.at, "\r\n\r\n")));
    return said.count > 0;
}

static bool read_answer(void) {
    tr_text body = {0};
    const int status = tr_http_ask(1, "GET", "/gameserver", NULL, &body);
    tr_text_free(&body);
    return status == 200;
}

// ---- The door ----

enum { ROOMS = 2, TOKENS = 4, END_MATCH = 6 };

static const tr_address own_address = {TR_ADDRESS_IPV4, {127, 0, 0, 1}, 1};
static const tr_token_key key = {{1}};
static uint8_t requests[TOKENS][TR_REQUEST_SIZE]; // each for the match of its number
static tr_mailbox boxes[ROOMS];
static tr_door door;
static size_t heard, answered;

static tr_mailbox *usher(void *context, uint64_t match, bool *refused) {
    *refused = match == TOKENS;
    return match <= ROOMS ? &boxes[match - 1] : NULL;
}

// A piece's first byte has who sends it, and above that whether the rest is changes to a request.
static bool receive(tr_socket *self, tr_address *from, uint8_t bytes[TR_MAX_DATAGRAM], size_t *size) {
    tr_reader piece;
    if (!fuzz_next_piece(&coming, &piece)) return false;
    const uint8_t first = fuzz_byte(&piece), kind = first / 4 % 8;
    *from = (tr_address){TR_ADDRESS_IPV4, {127, 0, 0, 2}, first % 4};
    *size = kind < TOKENS ? TR_REQUEST_SIZE : piece.left;
    for (size_t i = 0; i < *size && i < TR_MAX_DATAGRAM; i++)
        bytes[i] = fuzz_byte(&piece) ^ (kind < TOKENS ? requests[kind][i] : 0);
    if (kind >= END_MATCH) {
        tr_mailbox_close(&door, &boxes[kind - END_MATCH]);
        tr_mailbox_open(&door, &boxes[kind - END_MATCH]);
    }
    heard += *size;
    return true;
}

static void send_back(tr_socket *self, const tr_address *to, const void *bytes, size_t size) {
    answered += size;
}

// A match is given no sound request that is for another.
static size_t read_mail(size_t room) {
    tr_mailbox_collect(&boxes[room]);
    size_t count = 0;
    for (tr_datagram got; boxes[room].socket.receive(&boxes[room].socket, &got.from, got.bytes, &got.size); count++)
        if (got.bytes[0] == TR_PACKET_REQUEST) assert_memory_equal(got.bytes, requests[room], TR_REQUEST_SIZE);
    return count;
}

static bool sort_datagrams(void) {
    tr_socket socket = {.send = send_back, .receive = receive};
    door = (tr_door){&socket, own_address, key, .protocol = TR_TOKEN_PROTOCOL, .usher = usher};
    heard = answered = 0;
    for (size_t room = 0; room < ROOMS; room++) tr_mailbox_open(&door, &boxes[room]);
    tr_door_sort(&door, 0);
    assert_true(answered <= heard);
    size_t delivered = 0;
    for (size_t room = 0; room < ROOMS; room++) {
        delivered += read_mail(room);
        tr_mailbox_close(&door, &boxes[room]);
    }
    assert_int_equal(door.routes.count, 0);
    door.socket = NULL;
    tr_door_close(&door);
    return delivered > 0;
}

static bool run(tr_reader input) {
    const uint8_t kind = fuzz_byte(&input);
    coming = input;
    tr_text_free(&said);
    return kind == 'D' ? sort_datagrams() : kind == 'A' ? read_answer() : answer_request();
}

static void prepare(void) {
    for (size_t i = 0; i < TOKENS; i++) {
        tr_token token;
        tr_token_public contents;
        const tr_token_options desc = {&key, (const char *[]){"127.0.0.1:1"}, 1, .lifetime = UINT32_MAX,
                                       .match = i + 1};
        assert_true(tr_token_make(&desc, &token, NULL) && tr_token_read(&contents, &token, NULL));
        tr_request_write(requests[i], &contents.sealed);
    }
    fuzz_seed_text("RGET /metrics?a=1 HTTP/1.1\r\nHost: local" FUZZ_BREAK "host\r\n\r\n");
    fuzz_seed_text("RHEAD /health HTTP/1.0\n\n");
    fuzz_seed_text("AHTTP/1.0 200 OK\r\nContent-Type: application/json\r\n" FUZZ_BREAK "\r\n{}");
    fuzz_seed_text("D\x01" FUZZ_BREAK "\x11\x15payload" FUZZ_BREAK "\x06" FUZZ_BREAK "\x0f" FUZZ_BREAK "\x1c" FUZZ_BREAK
                   "\x06");
}

const fuzz_target fuzz_this = {.prepare = prepare, .run = run};
