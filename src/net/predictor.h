// Prediction: a client's world, run ahead of the server on the player's own input.
//
// All that comes into a frame from outside is kept with it, so the frame can be run again. When a snapshot differs from
// what was predicted for its frame, the whole world is rewound to there, put right, and ticked back to the present.
#ifndef TROUPE_NET_PREDICTOR_H
#define TROUPE_NET_PREDICTOR_H

#include "base/bytes.h"
#include "net/inputs.h"
#include "net/snapshot.h"

#include <troupe/net_session.h>
#include <troupe/unstable/net_session.h>

/// A client waits rather than run further than this many frames past its newest snapshot.
enum { TR_MOST_LEAD = 96 };

/// Hashes of the predicted objects: the player's own, and the others that all predict. Zero if there are none.
typedef struct tr_prediction {
    uint64_t own, shared;
} tr_prediction;

typedef struct tr_played_frame {
    tr_instant view;                // of the puppets at its end
    tr_prediction prediction;       // then
    double given;                   // when, in the client's own time
    tr_bytes commands;              // player 0's, which may name objects that the server does not know
    TR_ARRAY(tr_held_state *) sent; // those of them that went to the server
    tr_letters letters;
} tr_played_frame;

/// A cue that this client emitted itself, and that the server may send too.
typedef struct tr_own_cue {
    uint64_t key; // zero once it is paired
    uint32_t frame;
} tr_own_cue;

typedef struct tr_drawn_place {
    tr_obj obj;
    uint32_t id;
    tr_vec3 position;
} tr_drawn_place;

typedef struct tr_predictor {
    tr_realm realm;
    tr_mirror mirror;
    tr_outgoing outgoing;
    uint32_t frame; // the last that was played, or zero
    uint32_t floor; // the first that can be gone back to
    tr_played_frame frames[TR_INPUT_FRAMES];

    // The local input, from when it is taken until its frame is played
    tr_input_frame next;
    tr_played_frame taken;

    tr_own_cue own_cues[256];
    uint32_t own_cue_count;
    TR_ARRAY(tr_drawn_place) places;
    uint64_t corrections, rollbacks, replayed;
    tr_net_miss misses[32];
} tr_predictor;

// ---- predictor.c ----

tr_predictor *tr_predictor_create(tr_world *w, const tr_schema *schema, tr_state_pool *pool, int player);
void tr_predictor_destroy(tr_predictor *p);

/// Takes player 0's input out of the world, where a correction would undo it.
void tr_predictor_take_input(tr_predictor *p);

/// Holds the world to the mirror's newest snapshot, once for each. One that is not behind it, the world skips to.
void tr_predictor_reconcile(tr_predictor *p, tr_instant view);

/// Plays the next frame with the input that was taken; or if it is `passing` on the way there, with what was held.
void tr_predictor_play(tr_predictor *p, tr_instant view, double now, bool passing);

/// As the newest snapshot has it.
bool tr_predictor_paused(const tr_predictor *p);

// ---- correction.c ----

/// Of the predicted objects: as they are, after which they are rounded; and as of the newest snapshot.
tr_prediction tr_prediction_now(tr_predictor *p);
tr_prediction tr_prediction_wanted(tr_predictor *p);

/// Counts the first way in which the player's own differ from that snapshot. The world must be at its frame.
void tr_prediction_note_miss(tr_predictor *p);

/// Makes them what that snapshot says, and all others puppets.
void tr_prediction_correct(tr_predictor *p);

// ---- smoothing.c ----

/// Around a correction: what it moves is drawn from where it was. Each frame then takes a part of that away.
void tr_smoothing_begin(tr_predictor *p);
void tr_smoothing_end(tr_predictor *p);
void tr_smoothing_fade(tr_world *w);

// ---- own_cues.c ----

/// Notes the cues of the tick that has just run, but for the first `skipped`.
void tr_own_cues_note(tr_predictor *p, size_t skipped);

/// Whether the client has played this cue of the server's itself. Each of its own stands for one.
bool tr_own_cues_claim(tr_predictor *p, const tr_letter *cue);

#endif
