// Comparing two files. Recordings are compared by what they hold, since running both here would hide just what the
// builds that made them did differently.
#include "base/file.h"
#include "base/hash.h"
#include "replay/recorded.h"
#include "saved/diff.h"

#include <troupe/log.h>
#include <troupe/unstable/recording.h>
#include <troupe/unstable/save.h>

#include <inttypes.h>

typedef struct pair {
    tr_comparison *c;
    const tr_recording *of[TR_SIDES];
    tr_error *error;
} pair;

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    return a_size == b_size && (a_size == 0 || memcmp(a, b, a_size) == 0);
}

static tr_saved *open_key(const pair *p, size_t side, uint32_t key) {
    tr_key_reader reader = {0};
    tr_saved *saved = tr_recorded_key_open(p->of[side], key, &reader, p->error);
    tr_key_reader_free(&reader);
    return saved;
}

// ---- What drove them ----

// The input that led to a state: the actions that differ from its parent's, and its commands.
typedef struct drive {
    uint32_t state; // zero for none
    const tr_action *actions;
    const unsigned char *commands;
    size_t action_count, command_size;
} drive;

static drive drive_of(const tr_recording *recording, uint32_t state) {
    const tr_recorded_state *now = &recording->states.at[state], *before = now - 1;
    drive d = {state, .action_count = now->actions_end - before->actions_end,
               .command_size = now->commands_end - before->commands_end};
    if (d.action_count) d.actions = recording->actions.at + before->actions_end;
    if (d.command_size) d.commands = recording->commands.at + before->commands_end;
    return d;
}

// The step's next tick after `state`.
static drive next_tick(const tr_recording *recording, size_t step, uint32_t state) {
    for (state = state ? state + 1 : tr_first_state_of(recording, step); state < recording->steps.at[step].states_end;
         state++)
        if (recording->states.at[state].ticked) return drive_of(recording, state);
    return (drive){0};
}

static const tr_action *find_action(const tr_action *actions, size_t count, tr_action wanted) {
    for (size_t i = 0; i < count; i++)
        if (actions[i].name == wanted.name && actions[i].player == wanted.player) return &actions[i];
    return NULL;
}

// An action as a tick saw it, from the last change to it or else from the key frame that the tick follows from.
static bool action_at(const pair *p, size_t side, uint32_t state, tr_action *action) {
    const tr_recorded_state *states = p->of[side]->states.at;
    const tr_action *found = NULL;
    tr_saved *key = NULL;
    bool ticked_since = false;
    for (uint32_t at = state; at && !found; at = states[at].parent) {
        const drive d = drive_of(p->of[side], at);
        ticked_since |= at != state && states[at].ticked;
        found = find_action(d.actions, d.action_count, *action);
        if (found || states[at].parent || !states[at].key) continue;
        if (!(key = open_key(p, side, states[at].key))) return false;
        found = find_action(key->actions.at, key->actions.count, *action);
    }
    *action = found ? *found : (tr_action){.name = action->name, .player = action->player};
    if (ticked_since) action->pressed = action->released = false;
    tr_saved_close(key);
    return true;
}

static bool diff_ticks(const pair *p, const drive ticks[TR_SIDES]) {
    tr_comparison *cause = p->c->cause;
    tr_each_side(side) {
        for (size_t i = 0; i < ticks[side].action_count && !cause->result.total; i++) {
            tr_action a = ticks[side].actions[i], b = a;
            const bool in_both = find_action(ticks[!side].actions, ticks[!side].action_count, a);
            if (side && in_both) continue;
            if (!action_at(p, 0, ticks[0].state, &a) || !action_at(p, 1, ticks[1].state, &b)) return false;
            tr_diff_actions(cause, &a, 1, &b, 1);
        }
    }
    if (same_bytes(ticks[0].commands, ticks[0].command_size, ticks[1].commands, ticks[1].command_size)) return true;
    tr_each_side(side) {
        const drive *d = &ticks[side];
        if (d->command_size)
            tr_text_printf(&cause->values[side], "%zu bytes with the hash %016" PRIx64, d->command_size,
                           tr_hash_bytes(d->commands, d->command_size));
        else
            tr_text_add(&cause->values[side], "none");
    }
    tr_comparison_turn_to(cause, TR_DIFFERENCE_INPUT, TR_NO_OBJ, "");
    tr_difference_add(cause, "commands");
    return true;
}

// What a step did with time, such as "a rewind to step 40 and 2 ticks".
static void describe_step(const tr_recording *recording, size_t step, tr_text *out) {
    const tr_step_entry *entry = &recording->steps.at[step];
    const tr_recorded_state *states = recording->states.at;
    size_t ticks = 0, layers;
    for (drive d = {0}; (d = next_tick(recording, step, d.state)).state;) ticks++;
    if (entry->replaced) tr_text_add(out, "a load and ");
    if (entry->rewound) {
        const tr_placing *placings = tr_placings_of(recording, step, &layers);
        uint32_t reached = placings[layers - 1].state;
        while (states[reached].step == step && states[reached].parent) reached = states[reached].parent;
        tr_text_printf(out, "a rewind to step %" PRIu32 " and ", states[reached].step);
    }
    tr_text_printf(out, ticks == 1 ? "%zu tick" : "%zu ticks", ticks);
}

static bool diff_drives(const pair *p, size_t step) {
    tr_comparison *cause = p->c->cause;
    drive ticks[TR_SIDES] = {{0}};
    for (;;) {
        tr_each_side(side) ticks[side] = next_tick(p->of[side], step, ticks[side].state);
        if (!ticks[0].state || !ticks[1].state) break;
        if (!diff_ticks(p, ticks)) return false;
    }
    tr_each_side(side) describe_step(p->of[side], step, &cause->values[side]);
    tr_comparison_turn_to(cause, TR_DIFFERENCE_WORLD, TR_NO_OBJ, "");
    if (strcmp(cause->values[0].at, cause->values[1].at) != 0) tr_difference_add(cause, "step");
    tr_each_side(side) tr_text_truncate(&cause->values[side], 0);
    if (cause->result.total) {
        p->c->steps.input = &cause->listed.at[0];
        p->c->steps.input_step = step;
    }
    return true;
}

// ---- What became of them ----

typedef struct verdict {
    bool alike, unlike;      // neither, where a hash is lacking
    uint32_t keys[TR_SIDES]; // that differ
} verdict;

static verdict judge(const pair *p, size_t step) {
    size_t layers[TR_SIDES];
    const tr_placing *in_a = tr_placings_of(p->of[0], step, &layers[0]);
    const tr_placing *in_b = tr_placings_of(p->of[1], step, &layers[1]);
    verdict v = {.alike = true, .unlike = layers[0] != layers[1]};
    for (size_t i = 0; i < layers[0] && i < layers[1]; i++) {
        const tr_recorded_state *a = &p->of[0]->states.at[in_a[i].state], *b = &p->of[1]->states.at[in_b[i].state];
        const bool keyed = a->key && b->key, checked = a->has_check && b->has_check;
        if (keyed && p->of[0]->keys.at[a->key].hash != p->of[1]->keys.at[b->key].hash)
            v = (verdict){.unlike = true, .keys = {a->key, b->key}};
        v.unlike |= checked && a->check != b->check;
        v.alike &= keyed || checked;
    }
    return v;
}

static bool diff_keys(const pair *p, const uint32_t keys[TR_SIDES]) {
    tr_saved *a = open_key(p, 0, keys[0]), *b = a ? open_key(p, 1, keys[1]) : NULL;
    const bool opened = b != NULL;
    if (opened) tr_compare_saved(p->c, a, b);
    tr_saved_close(a);
    tr_saved_close(b);
    return opened;
}

static bool diff_steps(const pair *p) {
    tr_diff_steps *steps = &p->c->steps;
    *steps = (tr_diff_steps){.a_count = p->of[0]->info.steps, .b_count = p->of[1]->info.steps};
    for (size_t step = 0; step <= steps->a_count && step <= steps->b_count; step++) {
        const verdict v = judge(p, step);
        if (!steps->parted) {
            if (!steps->input && !diff_drives(p, step)) return false;
            steps->parted = v.unlike;
            steps->last = step;
            if (v.alike && !v.unlike) steps->first = step + 1;
        }
        if (!v.keys[0]) continue;
        steps->has_key = true;
        steps->key_step = step;
        return diff_keys(p, v.keys);
    }
    if (!steps->parted) steps->first = steps->last = 0;
    return true;
}

// ---- Files ----

typedef struct opened {
    tr_saved *saved;
    tr_bytes attachment;
    tr_recording *recording;
} opened;

static bool open_file(const char *path, opened *file, tr_error *error) {
    size_t size;
    void *bytes = tr_file_read(path, TR_RECORDING_MAX_SIZE, &size, error);
    if (!bytes) return false;
    if (tr_is_saved_game(bytes, size))
        file->saved = tr_saved_attachment(bytes, size, path, &file->attachment, error)
                          ? tr_saved_unpack(bytes, size, path, error)
                          : NULL;
    else if (tr_is_recording(bytes, size))
        file->recording = tr_recording_open_bytes(bytes, size, path, error);
    else
        tr_error_set(error, path, 0, 0, "this is neither a saved game nor a recording");
    tr_free(bytes);

    const tr_error *fault = file->recording ? file->recording->info.fault : NULL;
    if (fault && file->recording->info.ending == TR_RECORDING_DAMAGED)
        return tr_error_set(error, path, 0, 0, "%s", fault->message);
    if (fault) tr_log(TR_LOG_WARN, "%s: %s", path, fault->message);
    return file->saved || file->recording;
}

static tr_diff *diff_saved_games(const opened *a, const opened *b, size_t limit) {
    tr_diff *diff = tr_diff_saved(a->saved, b->saved, limit, false);
    diff->extras_differ = !same_bytes(a->attachment.at, a->attachment.count, b->attachment.at, b->attachment.count);
    diff->same &= !diff->extras_differ;
    return diff;
}

static tr_diff *diff_recordings(const tr_recording *a, const tr_recording *b, size_t limit, tr_error *error) {
    tr_comparison *c = tr_comparison_create(limit);
    c->cause = tr_comparison_create(1);
    const bool compared = diff_steps(&(pair){c, {a, b}, error});
    tr_diff *diff = tr_comparison_finish(c);
    diff->steps = &c->steps;
    diff->same = !c->steps.parted && !c->steps.input && c->steps.a_count == c->steps.b_count;
    if (compared) return diff;
    tr_diff_free(diff);
    return NULL;
}

static tr_diff *diff_opened(const opened files[TR_SIDES], const char *b, size_t limit, tr_error *error) {
    if (files[0].saved && files[1].saved) return diff_saved_games(&files[0], &files[1], limit);
    if (files[0].recording && files[1].recording)
        return diff_recordings(files[0].recording, files[1].recording, limit, error);
    tr_error_set(error, b, 0, 0, "this is a %s, and the other file is not: compare two of one kind",
                 files[1].saved ? "saved game" : "recording");
    return NULL;
}

tr_diff *tr_diff_files(const char *a, const char *b, size_t limit, tr_error *error) {
    opened files[TR_SIDES] = {{0}};
    const bool both = open_file(a, &files[0], error) && open_file(b, &files[1], error);
    tr_diff *diff = both ? diff_opened(files, b, limit, error) : NULL;
    tr_each_side(side) {
        tr_saved_close(files[side].saved);
        tr_array_free(&files[side].attachment);
        tr_recording_close(files[side].recording);
    }
    return diff;
}
