// Filming a session, and recording that.
#include "net/observers/observers.h"

#include "base/error_text.h"

#include <troupe/log.h>

// How many seconds further than its delay a spectator can be behind.
static const float SPARE_HISTORY = 10;

static float declared_history;

void tr_register_highlights(float seconds) {
    declared_history = seconds;
}

bool tr_highlights_declared(void) {
    return declared_history > 0;
}

tr_observers *tr_observers_create(tr_net *net, const tr_net_options *options) {
    tr_observers *observers = tr_alloc_zero(sizeof *observers);
    observers->net = net;
    observers->history = options->highlight_seconds != 0 ? options->highlight_seconds : declared_history;
    observers->delay = options->spectator_delay;
    observers->max_spectators = options->max_spectators;
    return observers;
}

static void drop_letters(tr_observers *observers) {
    while (observers->letters.count) tr_state_drop(&observers->net->pool, tr_array_pop(&observers->letters).state);
}

void tr_observers_destroy(tr_observers *observers) {
    if (!observers) return;
    tr_error error;
    if (!tr_net_stop_recording(observers->net, &error)) tr_log(TR_LOG_ERROR, "%s", tr_error_text(&error));
    for (uint32_t slot = 0; slot <= TR_HOST_CUT; slot++) tr_cut_end(observers, slot);
    tr_screening_end(&observers->screening);
    tr_film_free(&observers->film);
    tr_still_free(&observers->still);
    tr_array_free(&observers->letters);
    tr_array_free(&observers->message);
    tr_free(observers);
}

void tr_observers_leave_world(tr_observers *observers) {
    for (uint32_t slot = 0; slot <= TR_HOST_CUT; slot++)
        if (observers->cuts[slot] && observers->cuts[slot]->viewer >= 0) tr_cut_end(observers, slot);
    tr_screening_end(&observers->screening);
    drop_letters(observers);
    observers->letters_seen = 0;
    observers->filmed = 0;
    observers->world++;
}

// ---- Recording ----

bool tr_net_record(tr_net *net, const tr_recorder_options *options, tr_error *error) {
    TR_ASSERT(options && (options->path || options->write), "tr_net_record: give options with a `path` or a `write`");
    tr_observers *observers = net->observers;
    if (net->rollback)
        return tr_error_set(error, options->path, 0, 0, "a game with peer rollback has no match recordings");
    if (observers->writer) return tr_error_set(error, options->path, 0, 0, "the match is being recorded already");
    observers->writer = tr_match_writer_open(options, &net->schema, error);
    observers->film.coder.begun = false;
    return observers->writer != NULL;
}

bool tr_net_stop_recording(tr_net *net, tr_error *error) {
    tr_observers *observers = net->observers;
    tr_match_writer *writer = observers->writer;
    observers->writer = NULL;
    drop_letters(observers);
    return !writer || tr_match_writer_close(writer, &observers->film.coder.still, error);
}

// ---- Filming ----

void tr_observers_film(tr_observers *observers, const tr_still *still) {
    tr_film *film = &observers->film;
    const bool key = tr_film_needs_key(film, still);
    if (key && observers->writer) tr_match_writer_flush(observers->writer, &film->coder.still);
    const tr_reader frame = tr_film_add(film, &observers->net->schema, still, key);
    if (observers->writer) tr_match_writer_add(observers->writer, frame, still);

    const bool serves = observers->is_solo || tr_net_source(observers->net);
    const float needed = serves && observers->max_spectators ? observers->delay + SPARE_HISTORY : 0;
    tr_film_trim(film, serves ? tr_frames_in(observers->history, still->dt) : 0, tr_frames_in(needed, still->dt));
}

void tr_observe_server(tr_server *server) {
    tr_observers *observers = server->net.observers;
    if (!server->paused && (observers->history > 0 || observers->max_spectators || observers->writer)) {
        tr_still_begin(&observers->still, observers->world, tr_dt(server->realm.w), server->net.scene);
        tr_still_capture(&observers->still, &observers->film.coder.still, &server->source, &observers->teams);
        tr_observers_film(observers, &observers->still);
    }
    tr_cuts_advance(server);
}

void tr_observe_letters(tr_observers *observers, const tr_mirror *mirror) {
    for (size_t i = observers->letters_seen; observers->writer && i < mirror->letters.count; i++) {
        tr_array_push(&observers->letters, mirror->letters.at[i]);
        tr_state_hold(mirror->letters.at[i].state);
    }
}

static void add_due_letters(tr_observers *observers, uint32_t frame) {
    size_t kept = 0;
    for (size_t i = 0; i < observers->letters.count; i++) {
        const tr_letter letter = observers->letters.at[i];
        if (letter.frame > frame) {
            observers->letters.at[kept++] = letter;
            continue;
        }
        tr_still_add_letter(&observers->still, letter.is_cue ? 0 : TR_LETTER_MESSAGE, letter.source,
                            letter.state->words, letter.state->count);
        tr_state_drop(&observers->net->pool, letter.state);
    }
    observers->letters.count = kept;
}

// The puppets' moment is the latest of which all that will come has come. A long silence is left out.
void tr_observe_view(tr_observers *observers, tr_mirror *mirror, tr_instant view) {
    const uint32_t last = view > 0 ? (uint32_t)(view / TR_INSTANTS) : 0;
    observers->letters_seen = mirror->letters.count;
    if (!observers->writer || last > observers->filmed + TR_MOST_LEAD) observers->filmed = last - !!observers->writer;
    while (observers->filmed < last) {
        tr_still_begin(&observers->still, observers->world, tr_dt(mirror->realm->w), observers->net->scene);
        if (!tr_still_sample(&observers->still, mirror, ++observers->filmed)) continue;
        add_due_letters(observers, observers->filmed);
        tr_observers_film(observers, &observers->still);
    }
}
