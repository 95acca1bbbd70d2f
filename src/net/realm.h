// A realm is a world as the network sees it: its objects by ids that all machines share, and their states.
//
// A server captures states from its realm, and a client or a recording's player makes its realm conform to them.
#ifndef TROUPE_NET_REALM_H
#define TROUPE_NET_REALM_H

#include "base/map.h"
#include "net/players.h"
#include "net/state.h"
#include "world/obj_key.h"
#include "world/parts.h"

/// An id's top bits say where it comes from. The world's own state has the first of the counted ones.
enum { TR_ID_KIND_SHIFT = 30, TR_WORLD_ID = 1 };
typedef enum tr_id_kind {
    TR_ID_COUNTED,   // by the server
    TR_ID_PREDICTED, // from its player and frame, so that a client gives a predicted spawn the id that the server will
    TR_ID_LEVEL,     // from its place in the level, which each machine has loaded. It need not be replicated
} tr_id_kind;

static inline tr_id_kind tr_kind_of_id(uint32_t id) {
    return (tr_id_kind)(id >> TR_ID_KIND_SHIFT);
}

typedef TR_ARRAY(tr_obj) tr_objs;

typedef struct tr_newcomer {
    tr_obj obj;
    uint32_t birth;
} tr_newcomer;

/// A message from the simulation that waits for the end of the tick. Until then its ids are places in `mentioned`.
typedef struct tr_posting {
    int to;
    bool reliable;
    tr_held_state *state;
} tr_posting;

typedef struct tr_realm tr_realm;
struct tr_realm {
    tr_world *w;
    struct tr_realm_link *link; // the world's way here, or NULL once the world is gone
    const tr_schema *schema;
    tr_state_pool *pool;
    tr_codec codec;

    tr_map level_ids, level_objects; // of the level's objects that are not replicated, and back
    tr_map objects;                  // the replicated ones by id, as of the last roll call
    tr_map objects_before;           // and of the one before that
    tr_objs present;                 // the same
    TR_ARRAY(tr_newcomer) newcomers; // those that had no id then, the oldest first
    uint32_t last_counted;

    tr_words words;     // of the last capture
    tr_name_list names; // in those
    TR_ARRAY(tr_instance) instances;
    TR_ARRAY(unsigned char) value;
    tr_objs unannounced;

    TR_ARRAY(tr_posting) postings;
    tr_objs mentioned;
    bool onlooker; // it never writes to its world, and so has the replicated objects' ids in `level_ids` too
    bool muted;    // frames are being run again, which have sent their messages

    /// How `player` saw a replicated object in this tick. False if as it is now. Any thread may call it.
    bool (*seen)(const void *context, int player, uint32_t id, tr_sample *sample);
    const void *seen_context;
    struct tr_server *server; // whose it is, or NULL
};

// ---- realm.c ----

/// Gives the world its role, and the level's objects their ids. The realm must not move. TR_NET_ALONE makes an
/// onlooker, of which a world can have one after another.
void tr_realm_open(tr_realm *realm, tr_world *w, const tr_schema *schema, tr_state_pool *pool, tr_net_role role,
                   int player);
void tr_realm_close(tr_realm *realm);

/// NULL for a world that is in no session.
tr_realm *tr_realm_of(const tr_world *w);

/// Finds the replicated objects anew.
void tr_realm_call_roll(tr_realm *realm);

/// Gives an object that has no id this one, and makes it present.
void tr_realm_enrol(tr_realm *realm, tr_obj o, uint32_t id);

/// Enrols the newcomers of the tick `frame`.
void tr_realm_name_newcomers(tr_realm *realm, uint32_t frame);

/// Zero, or no object, for what this machine alone has or lacks.
uint32_t tr_realm_id_of(const tr_realm *realm, tr_obj o);
tr_obj tr_realm_object_of(const tr_realm *realm, uint32_t id);

// ---- capture.c ----

/// Each replaces the realm's `words` and `names`. Capturing an object also lists the `instances` of its parts.
void tr_capture_object(tr_realm *realm, tr_obj o, bool owned);
void tr_capture_world(tr_realm *realm);
void tr_capture_message(tr_realm *realm, const tr_codec *codec, uint32_t type, const void *value);

/// Appends one part to the realm's words.
void tr_capture_part(tr_realm *realm, const tr_codec *codec, uint32_t type, tr_extent extent, bool enabled,
                     const void *value);

/// Rounds the stepped numbers of the object that was last captured, or of the singletons, to what was captured.
void tr_round_object(tr_realm *realm, tr_obj o);
void tr_round_singletons(tr_realm *realm);

/// Where, among the world's waiting cues, those of the tick that has just run begin.
size_t tr_cues_of_last_tick(const tr_world *w);

// ---- conform.c ----

/// A new, enrolled object for a state, which has yet to conform to it.
tr_obj tr_conform_spawn(tr_realm *realm, const uint32_t *words);

/// Makes an object what a state says. The components that it gains wait for tr_conform_announce.
void tr_conform_object(tr_realm *realm, tr_obj o, const uint32_t *words, size_t count);
void tr_conform_singletons(tr_realm *realm, const uint32_t *words, size_t count);

/// Runs their on_attach. True if there were any, since those may have changed what was conformed.
bool tr_conform_announce(tr_realm *realm);

/// A value with its defaults and a part's fields. It lasts until tr_conform_release, and there is one at a time.
void *tr_conform_value(tr_realm *realm, const tr_codec *codec, const uint32_t *part);
void tr_conform_release(tr_realm *realm, const uint32_t *part);

/// Adds a message to a player's input for the next tick.
void tr_conform_command(tr_realm *realm, const tr_codec *codec, int player, const tr_held_state *message);

// ---- mismatch.c ----

/// The type is "" for what belongs to no component. All zero is none.
typedef struct tr_mismatch {
    const char *type, *field;
} tr_mismatch;

tr_mismatch tr_mismatch_between(const tr_schema *schema, const tr_words *server, const tr_words *client);

// ---- messages.c ----

/// Puts ids into the postings, once the tick's newcomers have theirs; and forgets them all, once they are sent.
void tr_postings_address(tr_realm *realm);
void tr_postings_clear(tr_realm *realm);

/// As tr_realm_id_of, for an object whose `replicated` is at hand.
static inline uint32_t tr_replicated_id(const tr_realm *realm, tr_obj o, const tr_replicated *replicated) {
    return realm->onlooker ? tr_realm_id_of(realm, o) : replicated->id;
}

#endif
