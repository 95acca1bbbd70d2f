// Addresses as the system's sockets have them.
#ifndef TROUPE_NET_TRANSPORT_NATIVE_H
#define TROUPE_NET_TRANSPORT_NATIVE_H

#include "net/transport/socket.h"

#include <netinet/in.h>
#include <sys/socket.h>

typedef union tr_native_address {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} tr_native_address;

/// Gives its length.
socklen_t tr_to_native(tr_native_address *native, const tr_address *address, tr_address_family of_socket);
tr_address tr_from_native(const tr_native_address *native);

/// Why a socket could not be bound, for an errno.
const char *tr_binding_fault(int cause);

#endif
