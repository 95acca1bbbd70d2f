// Playing a client's frames, for the first time or again.
#include "net/predictor.h"

#include "sim/kept_input.h"
#include "sim/sim.h"

#include <troupe/history.h>
#include <troupe/log.h>

enum { LETTERS_PER_FRAME = 256 };

static tr_played_frame *played(tr_predictor *p, uint32_t frame) {
    return &p->frames[frame % TR_INPUT_FRAMES];
}

static void empty(tr_played_frame *frame, tr_state_pool *pool) {
    while (frame->sent.count) tr_state_drop(pool, tr_array_pop(&frame->sent));
    while (frame->letters.count) tr_state_drop(pool, tr_array_pop(&frame->letters).state);
    frame->commands.count = 0;
}

static void free_frame(tr_played_frame *frame, tr_state_pool *pool) {
    empty(frame, pool);
    tr_array_free(&frame->commands);
    tr_array_free(&frame->sent);
    tr_array_free(&frame->letters);
}

tr_predictor *tr_predictor_create(tr_world *w, const tr_schema *schema, tr_state_pool *pool, int player) {
    tr_predictor *p = tr_alloc_zero(sizeof *p);
    tr_journal_lengthen(&w->journal, w->journal.checked ? 2 * TR_MOST_LEAD : TR_MOST_LEAD);
    tr_realm_open(&p->realm, w, schema, pool, TR_NET_CLIENT, player);
    tr_mirror_init(&p->mirror, &p->realm, player);
    tr_action_table_init(&p->outgoing.actions);
    return p;
}

void tr_predictor_destroy(tr_predictor *p) {
    if (!p) return;
    if (p->realm.link) p->realm.w->nudges.count = 0;
    for (size_t i = 0; i < TR_INPUT_FRAMES; i++) free_frame(&p->frames[i], p->realm.pool);
    free_frame(&p->taken, p->realm.pool);
    tr_outgoing_free(&p->outgoing, p->realm.pool);
    tr_mirror_free(&p->mirror);
    tr_realm_close(&p->realm);
    tr_array_free(&p->places);
    tr_free(p);
}

// ---- One frame ----

static const uint32_t *world_head(const tr_predictor *p) {
    static const uint32_t blank[TR_HEAD_END];
    const tr_held_state *state = p->mirror.slots.count ? tr_timeline_newest(&p->mirror.slots.at[0].timeline) : NULL;
    return state ? state->words : blank;
}

bool tr_predictor_paused(const tr_predictor *p) {
    return world_head(p)[TR_HEAD_FLAGS] & TR_HEAD_PAUSED;
}

// The history frees what it takes for old by the tick count, so no rewind may cross a leap in that.
static void follow_tick_count(tr_predictor *p) {
    tr_state *state = p->realm.w->state;
    const uint32_t tick = world_head(p)[TR_HEAD_TICK] + (tr_predictor_paused(p) ? 0 : p->frame - 1);
    if (tick > state->tick) p->floor = p->frame;
    state->tick = tick;
}

// Gives how many cues it emitted.
static size_t feed_frame(tr_predictor *p) {
    tr_realm *realm = &p->realm;
    const tr_played_frame *frame = played(p, p->frame);
    const tr_input_frame *input = &p->outgoing.frames[p->frame % TR_INPUT_FRAMES];
    tr_input_frame_give(input, realm->w, &p->outgoing.actions, 0);
    tr_input_frame_give(input, realm->w, &p->outgoing.actions, p->mirror.player);

    tr_input_drop_commands(realm->w);
    tr_input_send_packed(realm->w, (tr_reader){.at = frame->commands.at, .left = frame->commands.count}, NULL);
    tr_codec as_the_server_will = realm->codec;
    as_the_server_will.strict = true;
    for (size_t i = 0; i < frame->sent.count; i++)
        tr_conform_command(realm, &as_the_server_will, p->mirror.player, frame->sent.at[i]);

    size_t cues = 0;
    for (const tr_letter *letter = frame->letters.at; letter < frame->letters.at + frame->letters.count; letter++) {
        cues += letter->is_cue;
        if (letter->is_cue)
            tr_mirror_emit(&p->mirror, letter);
        else
            tr_conform_command(realm, &realm->codec, 0, letter->state);
    }
    return cues;
}

// A frame of a pause is in the history like any other, so that frames can be counted back.
static void stand_still(tr_world *w) {
    w->epoch++;
    w->epoch_tick = w->state->tick;
    tr_input_end_tick(w);
    tr_sync(w);
    tr_commit_tick(w, NULL);
}

// A replicated object that the player does not predict is for the server to spawn.
static void drop_strays(tr_predictor *p) {
    tr_world *w = p->realm.w;
    for (size_t i = 0; i < p->realm.newcomers.count; i++) {
        const tr_obj o = p->realm.newcomers.at[i].obj;
        const tr_replicated *replicated = tr_get(w, o, tr_replicated);
        if (!replicated || (replicated->predicted && tr_player_of(w, o) == p->mirror.player)) continue;
        if (replicated->predicted && !tr_player_of(w, o))
            tr_log_once(TR_LOG_WARN,
                        "\"%s\" is spawned as predicted, but shows only when the server's comes: "
                        "give its tr_replicated an .owner",
                        tr_name_of(w, o));
        tr_destroy(w, o);
    }
}

// What follows a tick. The history has none of it, so it is done again after a rewind.
static void finish_frame(tr_predictor *p) {
    tr_played_frame *frame = played(p, p->frame);
    tr_realm_call_roll(&p->realm);
    drop_strays(p);
    tr_realm_name_newcomers(&p->realm, p->frame);
    frame->prediction = tr_prediction_now(p);
    tr_mirror_show(&p->mirror, frame->view);
}

static void run_frame(tr_predictor *p) {
    follow_tick_count(p);
    const size_t cues = feed_frame(p);
    const bool paused = tr_predictor_paused(p);
    if (paused)
        stand_still(p->realm.w);
    else
        tr_tick(p->realm.w);
    finish_frame(p);
    if (!paused) tr_own_cues_note(p, cues);
}

// ---- New frames ----

static void send_command(tr_predictor *p, const tr_record *type, const void *value) {
    tr_realm *realm = &p->realm;
    const uint32_t number = tr_schema_number(realm->schema, type);
    if (!number) return; // such as the UI's
    tr_capture_message(realm, &realm->codec, number, value);
    if (realm->words.count > TR_MAX_COMMAND_WORDS)
        tr_log_once(TR_LOG_ERROR, "a %s of over %d KiB is not sent", type->type.c_name, TR_MAX_COMMAND_WORDS / 256);
    else
        tr_array_push(&p->taken.sent, tr_state_make(realm->pool, &realm->words, NULL));
}

void tr_predictor_take_input(tr_predictor *p) {
    const tr_world *w = p->realm.w;
    tr_input_frame_take(&p->next, w, &p->outgoing.actions);
    tr_input_pack_commands(w, &p->taken.commands);
    if (p->taken.commands.failed) tr_out_of_memory(p->taken.commands.count);
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    for (size_t i = 0; i < w->state->commands.count && commands[i].player == 0; i++)
        send_command(p, w->types.at[commands[i].type], tr_cell_data(w, commands[i].cell));
}

// A letter waits for the puppets to reach its frame, since it may speak of them, unless it is a cue of the player's
// own.
static bool is_due(const tr_predictor *p, const tr_letter *letter, tr_instant view) {
    if (!letter->is_cue) return tr_instant_of(letter->frame) <= view && !tr_predictor_paused(p);
    const tr_obj source = tr_realm_object_of(&p->realm, letter->source);
    return source.index ? !tr_is_puppet(p->realm.w, source) || tr_instant_of(letter->frame) <= view
                        : tr_instant_of(letter->frame + (letter->source != 0)) <= view;
}

static void deliver_letters(tr_predictor *p, tr_played_frame *frame) {
    tr_letters *letters = &p->mirror.letters;
    size_t kept = 0;
    for (size_t i = 0; i < letters->count; i++) {
        const tr_letter letter = letters->at[i];
        if (frame->letters.count == LETTERS_PER_FRAME || !is_due(p, &letter, frame->view))
            letters->at[kept++] = letter;
        else if (letter.is_cue && tr_own_cues_claim(p, &letter))
            tr_state_drop(p->realm.pool, letter.state);
        else
            tr_array_push(&frame->letters, letter);
    }
    letters->count = kept;
}

static void keep_taken(tr_predictor *p, tr_played_frame *frame) {
    const tr_played_frame spare = *frame;
    *frame = p->taken;
    p->taken = spare;
    for (size_t i = 0; i < frame->sent.count; i++)
        if (!tr_outgoing_add_command(&p->outgoing, frame->sent.at[i], p->frame))
            tr_log_once(TR_LOG_ERROR, "commands are given faster than the server takes them: some are lost");
}

void tr_predictor_play(tr_predictor *p, tr_instant view, double now, bool passing) {
    const tr_instant seen = played(p, p->frame)->view;
    tr_input_frame input = passing ? p->outgoing.frames[p->outgoing.newest % TR_INPUT_FRAMES] : p->next;
    if (passing) tr_input_frame_drop_edges(&input);
    input.frame = p->outgoing.newest = ++p->frame;
    input.words[TR_INPUT_LAG] = (uint32_t)(tr_instant_of(p->frame) - seen);
    p->outgoing.frames[p->frame % TR_INPUT_FRAMES] = input;

    tr_played_frame *frame = played(p, p->frame);
    empty(frame, p->realm.pool);
    if (!passing) keep_taken(p, frame);
    frame->view = view;
    frame->given = now;
    if (!passing) deliver_letters(p, frame);
    run_frame(p);
    tr_smoothing_fade(p->realm.w);
}

// ---- Corrections ----

static void roll_back(tr_predictor *p, uint32_t frame, bool own) {
    const uint32_t present = p->frame;
    tr_smoothing_begin(p);
    p->realm.muted = true;
    if (tr_rewind(p->realm.w, (int)(present - frame))) p->frame = frame;
    finish_frame(p);
    if (own) tr_prediction_note_miss(p);
    tr_prediction_correct(p);
    for (p->mirror.hurried = true; p->frame < present; p->replayed++) {
        p->frame++;
        run_frame(p);
    }
    p->mirror.hurried = false;
    p->realm.muted = false;
    tr_smoothing_end(p);
}

void tr_predictor_reconcile(tr_predictor *p, tr_instant view) {
    const uint32_t frame = p->mirror.newest;
    if (p->frame < frame) {
        p->frame = p->floor = frame;
        played(p, frame)->view = view;
        finish_frame(p);
        tr_prediction_correct(p);
    } else if (frame >= p->floor) {
        const tr_prediction had = played(p, frame)->prediction, wanted = tr_prediction_wanted(p);
        if (had.own == wanted.own && had.shared == wanted.shared) return;
        const bool own = had.own && had.own != wanted.own;
        p->corrections += own;
        p->rollbacks++;
        roll_back(p, frame, own);
    }
}
