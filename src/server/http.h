// As much HTTP as a server needs: asking a sidecar on loopback, and answering GET. Each connection carries one request
// and ends with its answer, so there are no chunks to read.
#ifndef TROUPE_SERVER_HTTP_H
#define TROUPE_SERVER_HTTP_H

#include "base/text.h"
#include "net/transport/socket.h"

// ---- Asking ----

enum { TR_HTTP_UNSENT = -1, TR_HTTP_UNANSWERED = 0 };

/// Sends a request to a port of 127.0.0.1, with `json` as its body unless that is NULL. Gives the connection, or -1.
int tr_http_send(uint16_t port, const char *method, const char *path, const char *json);

/// The same, and waits two seconds at most for the answer, whose body replaces `body`. Gives its status, or one of the
/// two above: an unanswered request may have been carried out.
int tr_http_ask(uint16_t port, const char *method, const char *path, const char *json, tr_text *body);

/// Reads and drops what has come on a connection. False once that has ended.
bool tr_http_skip(int connection);

// ---- Answering ----

enum { TR_HTTP_VISITORS = 16, TR_HTTP_MAX_REQUEST = 8192 };

/// Writes the plain text at `path`, and gives the status.
typedef int tr_http_page(void *context, const char *path, tr_text *body);

typedef struct tr_http_visitor {
    int connection; // -1 if the place is free
    uint64_t since;
    tr_text text; // the request so far, and then the answer
    bool answered;
    size_t sent;
} tr_http_visitor;

/// All zero is closed.
typedef struct tr_http_server {
    bool is_open;
    int listener;
    tr_address address;
    tr_http_visitor visitors[TR_HTTP_VISITORS];
} tr_http_server;

bool tr_http_listen(tr_http_server *server, const tr_address *address, tr_error *error);
void tr_http_close(tr_http_server *server);

/// Waits so long at most for something to do, and does it. No visitor can hold it up, or keep another out.
void tr_http_serve(tr_http_server *server, int milliseconds, tr_http_page *page, void *context);

#endif
