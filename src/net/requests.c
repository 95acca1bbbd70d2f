// Requests: lines of text from a client to the program that serves, which pass both worlds by.
#include "net/requests.h"

#include "base/text.h"
#include "net/server.h"

bool tr_is_plain_text(const char *text) {
    const char *end = text + strlen(text);
    for (uint32_t character = 0; text < end;) {
        const size_t length = tr_utf8_decode(text, (size_t)(end - text), &character);
        if (!length || character < ' ' || (character >= 0x7f && character < 0xa0)) return false;
        text += length;
    }
    return true;
}

bool tr_net_request(tr_net *net, const char *text) {
    TR_ASSERT(text, "tr_net_request: the text is NULL");
    if (!tr_net_predictor(net) || strlen(text) >= TR_NET_REQUEST_SIZE || !tr_is_plain_text(text)) return false;
    tr_bit_writer out = tr_net_say(net, TR_SAY_REQUEST, TR_WIRE_MAX_PACKET);
    tr_put_text(&out, text);
    return tr_endpoint_send_message(net->endpoint, 0, out.at, tr_bits_size(&out));
}

bool tr_server_hear_request(tr_peer *peer, tr_bit_reader *in) {
    if (peer->request_count == TR_COUNT(peer->requests)) return false;
    char *text = peer->requests[peer->request_count];
    tr_get_text(in, text, sizeof *peer->requests);
    if (in->failed || !tr_is_plain_text(text)) return false;
    peer->request_count++;
    return true;
}

bool tr_net_take_request(tr_net *net, tr_net_asked *asked) {
    const tr_server *server = tr_net_source(net) ? (tr_server *)net : NULL;
    for (int player = 1; server && player <= server->max_clients; player++) {
        tr_peer *peer = server->seats[player].peer;
        if (!peer || peer->dismissed || peer->request_count == 0) continue;
        *asked = (tr_net_asked){.player = player, .client_id = peer->client_id};
        memcpy(asked->text, peer->requests[0], sizeof asked->text);
        memmove(peer->requests[0], peer->requests[1], --peer->request_count * sizeof *peer->requests);
        return true;
    }
    return false;
}
