// A kind of session that only goes through the motions.
#include "server/extra.h"

#include "base/hash.h"
#include "net/session.h"

#include <troupe/random.h>

enum { LEAD = 4, MOST_LEAD = 12 };     // frames by which its input is ahead of the newest snapshot
enum { HELD_FOR = 24, IDLE_FOR = 36 }; // frames, on average
enum { FULL = 256, YAW = 2, PITCH };   // as input travels

static const float RADIAN = 16384;

typedef struct extra {
    tr_net net;
    tr_rng rng;
    int player;
    tr_outgoing outgoing;
    tr_input_frame input;
    uint32_t newest, received; // as in a mirror
    uint32_t assembling, missing;
    tr_input_receipt receipt; // of the snapshot that is being assembled
    uint64_t snapshots, starved;
} extra;

static void enter_world(extra *e, uint8_t epoch, tr_bit_reader *in) {
    e->player = (int)tr_get_bits(in, 8);
    e->net.epoch = epoch;
    e->net.state = TR_NET_PLAYING;
    e->newest = e->received = e->assembling = 0;
    e->outgoing.receipt = (tr_input_receipt){0};
}

static void take_piece(extra *e, tr_bit_reader *in) {
    const uint32_t frame = tr_get_word(in), piece = (uint32_t)tr_get_bits(in, 8), last = (uint32_t)tr_get_bits(in, 8);
    if (frame <= e->newest || last >= TR_MOST_PIECES || piece > last) return;
    if (frame != e->assembling) e->missing = UINT32_MAX >> (31 - last);
    e->assembling = frame;
    if (piece == 0) e->receipt = tr_get_receipt(in, frame);
    if ((e->missing &= ~(1U << piece))) return;
    e->received = (frame - e->newest < 32 ? e->received << (frame - e->newest) : 0) | 1;
    e->newest = frame;
    e->snapshots++;
    e->starved += e->receipt.frame && e->receipt.frame < frame;
    tr_outgoing_take_receipt(&e->outgoing, &e->net.pool, e->receipt);
}

static void hear(extra *e, const tr_wire_event *event) {
    tr_bit_reader in = {.at = event->data, .size = event->size};
    const uint64_t saying = tr_get_bits(&in, 8), epoch = tr_get_bits(&in, 8);
    if (saying == TR_SAY_WORLD) enter_world(e, (uint8_t)epoch, &in);
    if (saying == TR_SAY_SNAPSHOT && epoch == e->net.epoch) take_piece(e, &in);
}

static void act(extra *e) {
    uint32_t *words = e->input.words, *values = words + TR_INPUT_VALUES;
    tr_input_frame_drop_edges(&e->input);
    words[TR_INPUT_LAG] = (tr_instant)(2 * LEAD * TR_INSTANTS);
    for (uint32_t i = TR_FIRST_ACTION; i < e->outgoing.actions.count; i++) {
        if (!tr_rng_chance(&e->rng, 1 / (float)(values[i] ? HELD_FOR : IDLE_FOR))) continue;
        values[i] = values[i] ? 0 : FULL;
        words[(values[i] ? TR_INPUT_PRESSED : TR_INPUT_RELEASED) + i / 32] |= 1U << i % 32;
    }
    const tr_vec2 turn = tr_rng_in_circle(&e->rng, 0.1f * RADIAN);
    values[YAW] += (uint32_t)(int32_t)turn.x;
    values[PITCH] = (uint32_t)(int32_t)tr_clamp((float)(int32_t)values[PITCH] + turn.y, -0.3f * RADIAN, 0.3f * RADIAN);
}

static void send_input(extra *e) {
    tr_outgoing *out = &e->outgoing;
    if (e->newest && out->newest < e->newest + MOST_LEAD) {
        const uint32_t last = out->newest >= e->newest + LEAD ? out->newest + 1 : e->newest + LEAD;
        for (out->newest = out->newest > e->newest ? out->newest : e->newest; out->newest < last;) {
            act(e);
            e->input.frame = ++out->newest;
            out->frames[out->newest % TR_INPUT_FRAMES] = e->input;
        }
    }
    tr_bit_writer bits = tr_net_say(&e->net, TR_SAY_INPUT, TR_WIRE_MAX_PACKET);
    tr_put_bits(&bits, e->newest, 32);
    if (!tr_put_flag(&bits, e->received == UINT32_MAX)) tr_put_bits(&bits, e->received, 32);
    tr_outgoing_write(out, &e->net.schema, &bits);
    tr_endpoint_send_packet(e->net.endpoint, 0, bits.at, tr_bits_size(&bits));
}

static bool tick(tr_net *net) {
    for (tr_wire_event event; tr_net_hear(net, &event);) hear((extra *)net, &event);
    if (net->state == TR_NET_PLAYING) send_input((extra *)net);
    return net->state == TR_NET_PLAYING;
}

static void status(const tr_net *net, tr_net_status *status) {
    status->player = ((const extra *)net)->player;
}

static bool stats(const tr_net *net, int player, tr_net_stats *stats) {
    tr_net_wire_stats(net, 0, stats);
    stats->frames = ((const extra *)net)->snapshots;
    stats->starved = ((const extra *)net)->starved;
    return true;
}

static void destroy(tr_net *net) {
    tr_outgoing_free(&((extra *)net)->outgoing, &net->pool);
}

tr_net *extra_join(const tr_net_options *options, const char *const *actions, uint64_t seed, tr_error *error) {
    static const tr_net_kind kind = {.tick = tick, .status = status, .stats = stats, .destroy = destroy};
    extra *e = tr_alloc_zero(sizeof *e);
    e->rng = tr_rng_seeded(seed);
    tr_action_table *table = &e->outgoing.actions;
    for (tr_action_table_init(table); actions && *actions && table->count < TR_MAX_SENT_ACTIONS; actions++)
        table->names[table->count++] = tr_name_hash(*actions).hash;
    if (tr_net_open(&e->net, &kind, options, (tr_endpoint_desc){0}, tr_endpoint_connect, error)) return &e->net;
    tr_net_close(&e->net);
    return NULL;
}
