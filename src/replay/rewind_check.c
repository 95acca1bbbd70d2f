// The rewind check: after each tick the world goes back, runs the same ticks again, and must pass through the same
// states. It is the world itself that goes back, by its own journal, since that is part of what is being checked.
//
// What was done between two ticks cannot be done again, so a repeat starts no earlier than just after it. For that the
// journal gets an entry before each tick as well as after it.
#include "saved/diff.h"
#include "sim/cues.h"
#include "sim/kept_input.h"
#include "sim/tick.h"
#include "world/unmarked.h"

#include <troupe/desync.h>
#include <troupe/log.h>
#include <troupe/profile.h>

#include <inttypes.h>

enum { LISTED = 10, ENTRIES_PER_TICK = 2 };

// The world at the end of a tick, or at the start of one that followed a change.
typedef struct moment {
    uint64_t hash;       // without the input
    tr_bytes plain;      // as it would be saved
    tr_kept_input input; // of the tick that led to it
    tr_cue_log cues;     // that the first run of that tick emitted
    bool ends_tick;
} moment;

typedef struct check {
    tr_tick_check base;
    int history;     // that the game asked for
    moment *moments; // a ring
    size_t capacity, oldest, count;
    uint32_t epoch; // the world's, after the last tick
    bool stopped;
    tr_cue_log repeated_cues;

    tr_desync desync;
    tr_diff *diff;
    char *summary, *text;
} check;

static moment *moment_at(const check *self, size_t age) {
    const size_t at = self->oldest + age;
    return &self->moments[at < self->capacity ? at : at - self->capacity];
}

static void give_up(check *self, const tr_error *cause) {
    tr_log(TR_LOG_ERROR, "rewinds are no longer checked: %s", cause->message);
    self->stopped = true;
}

static moment *add_moment(check *self) {
    if (self->count < self->capacity)
        self->count++;
    else if (++self->oldest == self->capacity)
        self->oldest = 0;
    return moment_at(self, self->count - 1);
}

static void keep_state(check *self, tr_world *w, moment *now, bool ends_tick) {
    tr_error error;
    now->hash = tr_hash_without_input(w);
    now->ends_tick = ends_tick;
    if (!tr_saved_encode(w, &now->plain, &error)) give_up(self, &error);
}

// ---- Reporting ----

typedef struct fault {
    tr_desync_kind kind;
    const char *what, *sides; // of the tick, and of the two values
} fault;

static const fault not_repeated = {TR_DESYNC_REPEAT, "differs when it is run again", "first run != repeat"},
                   not_undone = {TR_DESYNC_REWIND, "is not undone by a rewind", "before it != after the rewind"},
                   unseen_edit = {TR_DESYNC_REWIND, "is followed by a write that no rewind would undo",
                                  "after the write != before it"};

static const char *likely_cause(tr_desync_kind kind, const tr_diff *diff) {
    if (diff->count && diff->at[0].kind == TR_DIFFERENCE_MODULE)
        return "The likely cause is in that module: its `restore` must take back all that its `save` writes, and equal "
               "states must give equal bytes.";
    if (kind == TR_DESYNC_REWIND)
        return "The likely cause is a write through a stale or const pointer, which the history does not see: get a "
               "fresh pointer from tr_mut after each sync point.";
    return "The likely cause is state outside the world: a static or global variable, rand(), a clock, or memory that "
           "was never set.";
}

static void report(check *self, tr_world *w, const fault *sort, uint64_t tick, const moment *expected) {
    tr_error error;
    tr_bytes found = {0};
    if (tr_saved_encode(w, &found, &error)) self->diff = tr_diff_plain(&expected->plain, &found, LISTED, true, &error);
    tr_array_free(&found);
    if (!self->diff) { // the hashes differ all the same
        give_up(self, &error);
        self->diff = tr_comparison_finish(tr_comparison_create(0));
    }
    const tr_diff *diff = self->diff;
    const char *what = sort->what;
    self->summary = tr_text_format("tick %" PRIu64 " %s: %s", tick, what, diff->count ? diff->at[0].text : "the hash");

    tr_text text = {0};
    tr_text_printf(&text, "tick %" PRIu64 " %s (%s):\n", tick, what, sort->sides);
    for (size_t i = 0; i < diff->count; i++) tr_text_printf(&text, "  %s\n", diff->at[i].text);
    if (diff->total > diff->count) tr_text_printf(&text, "  and %zu more\n", diff->total - diff->count);
    tr_text_add(&text, likely_cause(sort->kind, diff));
    self->text = tr_text_take(&text);
    self->desync =
        (tr_desync){.kind = sort->kind, .tick = tick, .summary = self->summary, .text = self->text, .diff = diff};
    self->stopped = true;
}

static void compare(check *self, tr_world *w, const fault *if_not, uint64_t tick, const moment *expected) {
    if (!self->stopped && tr_hash_without_input(w) != expected->hash) report(self, w, if_not, tick, expected);
}

// The states agree, so the diff is empty.
static void compare_cues(check *self, uint64_t tick, moment *expected) {
    bool is_of_first;
    const tr_cue_entry *odd = tr_cue_logs_differ(&expected->cues, &self->repeated_cues, &is_of_first);
    if (!odd || self->stopped) return;
    tr_text text = {0};
    tr_text_printf(&text, "tick %" PRIu64 " %s: only the %s emits this cue: %s", tick, not_repeated.what,
                   is_of_first ? "first run" : "repeat", odd->type->name);
    if (odd->source.index)
        tr_text_printf(&text, " from %s%s(%" PRIu32 ":%" PRIu32 ")", tr_name_text(odd->name), odd->name.hash ? " " : "",
                       odd->source.index, odd->source.generation);
    self->diff = tr_comparison_finish(tr_comparison_create(0));
    self->summary = tr_text_take(&text);
    self->text = tr_text_format("%s\n%s", self->summary, likely_cause(TR_DESYNC_REPEAT, self->diff));
    self->desync = (tr_desync){TR_DESYNC_REPEAT, tick, self->summary, self->text, .diff = self->diff};
    self->stopped = true;
}

// ---- Ticking ----

static void run_tick(tr_world *w, tr_cue_log *emitted) {
    tr_cue_log_empty(emitted);
    w->sim->cues->copy = emitted;
    tr_run_tick(w);
    w->sim->cues->copy = NULL;
}

// It runs to the present whatever it finds, so that the game can go on.
static void repeat(check *self, tr_world *w) {
    const uint64_t present = w->state->tick;
    const moment *start = moment_at(self, 0);
    // The last tick is undone by itself, since an earlier one that wrote to the same line would cover for it.
    tr_undo(w, 1);
    compare(self, w, &not_undone, present, moment_at(self, self->count - 2));
    const size_t earlier = (self->count - 1) * ENTRIES_PER_TICK - !start->ends_tick - 1;
    if (earlier) {
        tr_undo(w, earlier);
        compare(self, w, &not_undone, present, start);
    }
    for (size_t age = 1; age < self->count; age++) {
        if (moment_at(self, age - 1)->ends_tick) {
            tr_input_put(w, &moment_at(self, age)->input);
            tr_apply_pending(w);
            tr_commit_tick(w, w->sim->workers);
        }
        run_tick(w, &self->repeated_cues);
        compare(self, w, &not_repeated, w->state->tick, moment_at(self, age));
        compare_cues(self, w->state->tick, moment_at(self, age));
    }
}

// No recorder, profile or listener to cues learns of it.
static void repeat_unseen(check *self, tr_world *w) {
    struct tr_witness *witness = w->witness;
    tr_profile *profile = w->sim->profile;
    w->witness = NULL;
    w->sim->cues->suspended = true;
    tr_world_set_profile(w, NULL);
    repeat(self, w);
    tr_world_set_profile(w, profile);
    w->sim->cues->suspended = false;
    w->witness = witness;
}

// What was done between ticks cannot be undone and done again, but all of it must be in the history.
static void check_edit(check *self, tr_world *w, const moment *edited) {
    tr_unmarked lines = tr_unmarked_find(w);
    if (lines.count) {
        tr_unmarked_swap(w, &lines);
        compare(self, w, &unseen_edit, w->state->tick, edited);
        tr_unmarked_swap(w, &lines);
    }
    tr_array_free(&lines);
}

static void tick_and_check(check *self, tr_world *w) {
    const bool follows =
        self->count && self->epoch == w->epoch && tr_hash_without_input(w) == moment_at(self, self->count - 1)->hash;
    if (!follows) {
        self->count = 0;
        keep_state(self, w, add_moment(self), false);
        check_edit(self, w, moment_at(self, 0));
    }
    moment *end = add_moment(self);
    tr_input_keep(w, &end->input);
    run_tick(w, &end->cues);
    keep_state(self, w, end, true);
    if (!self->stopped) repeat_unseen(self, w);
    self->epoch = w->epoch;
}

static void tick(tr_world *w) {
    check *self = (check *)w->sim->check;
    tr_commit_tick(w, w->sim->workers);
    if (self->stopped)
        tr_run_tick(w);
    else
        tick_and_check(self, w);
    if (self->history && w->journal.allowed < self->history) w->journal.allowed++;
}

static void destroy(tr_tick_check *base) {
    check *self = (check *)base;
    for (size_t i = 0; i < self->capacity; i++) {
        tr_array_free(&self->moments[i].plain);
        tr_kept_input_free(&self->moments[i].input);
        tr_cue_log_free(&self->moments[i].cues);
    }
    tr_cue_log_free(&self->repeated_cues);
    tr_free(self->moments);
    tr_diff_free(self->diff);
    tr_free(self->summary);
    tr_free(self->text);
    tr_free(self);
}

void tr_check_rewinds(tr_world *w, int ticks) {
    TR_ASSERT(ticks >= 1 && ticks <= TR_CHECK_MAX_TICKS, "tr_check_rewinds: cannot go back %d ticks: use 1 to %d",
              ticks, TR_CHECK_MAX_TICKS);
    TR_ASSERT(!w->sim->check && !w->journal.started && w->hook_depth == 0,
              "tr_check_rewinds: the world has begun its history: call it once, before the first tick");
    check *self = tr_alloc(sizeof *self);
    *self = (check){.base = {tick, destroy}, .history = (int)w->journal.limit, .capacity = (size_t)ticks + 1};
    self->moments = tr_alloc_zero(self->capacity * sizeof *self->moments);
    w->sim->check = &self->base;
    w->journal.limit = (size_t)(ticks > self->history ? ticks : self->history) * ENTRIES_PER_TICK;
    w->journal.checked = true;
    w->journal.allowed = -1;
}

const tr_desync *tr_desync_of(const tr_world *w) {
    const check *self = (const check *)w->sim->check;
    return self && self->text ? &self->desync : NULL;
}
