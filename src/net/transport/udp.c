// The system's UDP sockets.
#include "net/transport/native.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 4 << 20 }; // asked for, so that a long tick loses nothing; the system may give less

typedef struct udp {
    tr_socket socket;
    int file;
} udp;

// An IPv6 socket knows an IPv4 address as these bytes and then its own four.
static const uint8_t mapped_prefix[12] = {[10] = 0xff, 0xff};

socklen_t tr_to_native(tr_native_address *native, const tr_address *address, tr_address_family of_socket) {
    if (of_socket == TR_ADDRESS_IPV4) {
        native->four = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(address->port)};
        memcpy(&native->four.sin_addr, address->host, 4);
        return sizeof native->four;
    }
    native->six = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(address->port)};
    uint8_t *host = native->six.sin6_addr.s6_addr;
    if (address->family == TR_ADDRESS_IPV4) {
        memcpy(host, mapped_prefix, sizeof mapped_prefix);
        memcpy(host + sizeof mapped_prefix, address->host, 4);
    } else {
        memcpy(host, address->host, 16);
    }
    return sizeof native->six;
}

tr_address tr_from_native(const tr_native_address *native) {
    tr_address address = {.family = TR_ADDRESS_IPV4};
    if (native->any.sa_family == AF_INET) {
        address.port = ntohs(native->four.sin_port);
        memcpy(address.host, &native->four.sin_addr, 4);
        return address;
    }
    address = (tr_address){.family = TR_ADDRESS_IPV6, .port = ntohs(native->six.sin6_port)};
    memcpy(address.host, native->six.sin6_addr.s6_addr, 16);
    tr_address_unmap(&address);
    return address;
}

static void udp_send(tr_socket *self, const tr_address *to, const void *data, size_t size) {
    if (self->address.family == TR_ADDRESS_IPV4 && to->family != TR_ADDRESS_IPV4) return;
    tr_native_address native;
    const socklen_t length = tr_to_native(&native, to, self->address.family);
    (void)sendto(((udp *)self)->file, data, size, 0, &native.any, length);
}

static bool udp_receive(tr_socket *self, tr_address *from, uint8_t data[TR_MAX_DATAGRAM], size_t *size) {
    tr_native_address native = {0};
    socklen_t length = sizeof native;
    const ssize_t got = recvfrom(((udp *)self)->file, data, TR_MAX_DATAGRAM, MSG_TRUNC, &native.any, &length);
    if (got < 0) return false;
    *from = tr_from_native(&native);
    *size = (size_t)got;
    return true;
}

static void udp_close(tr_socket *self) {
    close(((udp *)self)->file);
    tr_free(self);
}

static void set_option(int file, int level, int name, int value) {
    (void)setsockopt(file, level, name, &value, sizeof value);
}

const char *tr_binding_fault(int cause) {
    return cause == EADDRINUSE      ? "another program has that port"
           : cause == EADDRNOTAVAIL ? "this machine has no such address"
                                    : strerror(cause);
}

tr_socket *tr_udp_open(const tr_address *address, tr_error *error) {
    tr_native_address native;
    socklen_t length = tr_to_native(&native, address, address->family);
    const int file = socket(native.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (file >= 0) {
        if (address->family == TR_ADDRESS_IPV6) set_option(file, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        set_option(file, SOL_SOCKET, SO_RCVBUF, BUFFER_SIZE);
        set_option(file, SOL_SOCKET, SO_SNDBUF, BUFFER_SIZE);
    }
    if (file < 0 || bind(file, &native.any, length) != 0 || getsockname(file, &native.any, &length) != 0) {
        const int cause = errno;
        if (file >= 0) close(file);
        tr_error_set(error, NULL, 0, 0, "cannot open a socket on %s: %s", tr_address_text(address),
                     tr_binding_fault(cause));
        return NULL;
    }
    udp *opened = tr_alloc(sizeof *opened);
    *opened = (udp){{udp_send, udp_receive, udp_close, tr_from_native(&native)}, file};
    return &opened->socket;
}
