// Running a world by its ledger, which is the same for a host and a guest.
#include "net/peer/rollback.h"

#include "saved/saved.h"
#include "sim/kept_input.h"

#include <troupe/history.h>
#include <troupe/stage.h>
#include <troupe/unstable/diff.h>

#include <inttypes.h>

enum { DEFAULT_PREDICTION = 20 };

static bool is_within(int value, int least, int most, const char *what, tr_error *error) {
    return (value >= least && value <= most) ||
           tr_error_set(error, NULL, 0, 0, "rollback's %s is from %d to %d, not %d", what, least, most, value);
}

bool tr_rollback_open(tr_rollback *r, const tr_net_kind *kind, const tr_net_options *options, tr_endpoint_desc wire,
                      tr_endpoint *(*open)(const tr_endpoint_desc *desc, tr_error *error), tr_error *error) {
    const tr_rollback_options rules = options->rollback;
    r->input_delay = (uint32_t)rules.input_delay;
    r->prediction = rules.prediction ? (uint32_t)rules.prediction : DEFAULT_PREDICTION;
    r->ledger.schema = &r->net.schema;
    return tr_net_open(&r->net, kind, options, wire, open, error) &&
           is_within(rules.peers, 2, TR_MAX_PEERS, "number of peers", error) &&
           is_within(rules.input_delay, 0, TR_MAX_INPUT_DELAY, "input delay", error) &&
           is_within((int)r->prediction, 1, TR_MAX_PREDICTION, "prediction", error);
}

tr_rollback *tr_rollback_of(tr_net *net) {
    return net->rollback ? (tr_rollback *)net : NULL;
}

// ---- The world ----

void tr_rollback_enter(tr_rollback *r, tr_world *w, int seats) {
    tr_seat_peer(w, r->seat);
    tr_journal_lengthen(&w->journal, w->journal.checked ? 2 * TR_PEER_HISTORY : TR_PEER_HISTORY);
    tr_sync(w);
    tr_commit_tick(w, NULL);
    tr_ledger_start(&r->ledger, w, seats);
    r->w = w;
    r->first = r->now = r->ran = r->granted = (uint32_t)w->state->tick;
    r->local = (tr_turn){0};
    r->posted = w->state->commands.count;
}

static void return_to(tr_rollback *r, uint32_t tick) {
    const bool reached = r->w->state->tick == r->ran && tr_rewind(r->w, (int)(r->ran - tick));
    TR_ASSERT(reached, "tr_net_tick: with rollback, only the session may tick, rewind or restore its world");
    r->ran = tick;
}

static void run_frame(tr_rollback *r) {
    tr_ledger_give(&r->ledger, r->w);
    tr_tick(r->w);
    r->hashes[r->ran++ % TR_LEDGER_FRAMES] = (uint32_t)tr_hash(r->w);
}

void tr_rollback_begin_step(tr_rollback *r) {
    tr_turn_take(&r->local, &r->ledger, r->w, r->posted);
    return_to(r, r->ran);
}

void tr_rollback_end_step(tr_rollback *r) {
    const tr_turn held = tr_turn_held(&r->local);
    tr_input_frame_give(&held.input, r->w, &r->ledger.actions, 0);
    r->posted = r->w->state->commands.count;
}

// ---- Time ----

uint32_t tr_rollback_settled(const tr_rollback *r) {
    const uint32_t final = tr_ledger_final(&r->ledger);
    return final < r->ran ? final : r->ran;
}

bool tr_rollback_advance(tr_rollback *r) {
    if (r->now >= tr_rollback_settled(r) + r->prediction) return false;
    r->now++;
    r->frames++;
    return true;
}

void tr_rollback_play(tr_rollback *r) {
    while (r->ledger.ends[r->seat] < r->now + r->input_delay) {
        tr_ledger_add(&r->ledger, r->seat, &r->local);
        r->local = tr_turn_held(&r->local);
    }
}

static bool asks_for_change(const tr_rollback *r) {
    tr_scene_change changes[TR_MAX_CHANGES];
    return r->ran > r->granted && tr_changes_asked(r->w, 1, changes, TR_MAX_CHANGES) > 0;
}

// A change of scene cannot be taken back. So the world waits at a tick that asks for one until that tick is final, and
// only then is the caller told of it.
bool tr_rollback_run(tr_rollback *r, uint32_t goal) {
    const uint32_t before = r->ran, surprise = r->ledger.surprise;
    r->ledger.surprise = UINT32_MAX;
    r->corrections += surprise < before;
    if (surprise < before || goal < before) return_to(r, surprise < goal ? surprise : goal);
    while (r->ran < goal && !asks_for_change(r)) {
        r->replayed += r->ran < before;
        run_frame(r);
    }
    if (!asks_for_change(r)) return r->ran > before;
    if (r->ran > tr_ledger_final(&r->ledger)) return false;
    r->granted = r->ran;
    return true;
}

bool tr_rollback_save(tr_rollback *r, uint32_t tick, bool plain, tr_bytes *out, tr_error *error) {
    const uint32_t present = r->ran;
    if (tick < r->first || tick > tr_rollback_settled(r) || present - tick > TR_PEER_HISTORY ||
        (int)(present - tick) > tr_rewind_reach(r->w))
        return tr_error_set(error, NULL, 0, 0, "tick %" PRIu32 " is out of reach", tick);
    return_to(r, tick);
    const bool saved = plain ? tr_saved_encode(r->w, out, error) : tr_saved_pack(r->w, NULL, 0, out, error);
    while (r->ran < present) run_frame(r);
    return saved;
}

// ---- How it is going ----

void tr_rollback_stats(const tr_rollback *r, tr_net_stats *stats) {
    stats->frames = r->frames;
    stats->corrections = stats->rollbacks = r->corrections;
    stats->replayed = r->replayed;
    if (r->w) stats->lag_ms = (float)(r->ran - tr_rollback_settled(r)) * tr_dt(r->w) * 1000;
}

bool tr_rollback_agrees(tr_rollback *host, tr_rollback *guest, tr_error *error) {
    if (!guest->w || tr_rollback_settled(guest) != host->now || tr_rollback_settled(host) != host->now ||
        guest->ran != host->now)
        return tr_error_set(error, NULL, 0, 0, "player %d has not reached the host's tick, %" PRIu32, guest->seat,
                            host->now);
    tr_rollback_begin_step(host);
    tr_rollback_begin_step(guest);
    tr_diff *diff = tr_diff_worlds(host->w, guest->w, 1, error);
    const bool same = diff && (diff->same || tr_error_set(error, NULL, 0, 0, "player %d differs from the host: %s",
                                                          guest->seat, diff->count ? diff->at->text : ""));
    tr_diff_free(diff);
    tr_rollback_end_step(host);
    tr_rollback_end_step(guest);
    return same;
}
