// The note that an app keeps with each recorded step. Only its changes are stored, so what may change in length is
// last.
#include "app/taping.h"

#include "base/file.h"

#include <math.h>

enum { VERSION = 1, PRESSED = 1, RELEASED = 2 };

#define add(note, value) tr_bytes_add(note, &(value), sizeof(value))
#define take(in, value) tr_read_bytes(in, &(value), sizeof(value))

static size_t kept_state_size(const tr_app *app) {
    return app->game.plain_state && app->game.state_size <= TR_MAX_RECORDED_STATE ? app->game.state_size : 0;
}

// Repeats are left out: they would change the note 28 times a second for as long as any key is held.
static void write_actions(const tr_live_input *input, tr_bytes *note) {
    size_t count = 0;
    for (size_t i = 0; i < input->actions.count; i++) count += input->actions.at[i].player == 0;
    tr_bytes_add_number(note, count);
    for (size_t i = 0; i < input->actions.count; i++) {
        const tr_live_action *action = &input->actions.at[i];
        if (action->player != 0) continue;
        add(note, action->name.hash);
        add(note, action->now.value);
        tr_bytes_add_number(note, (action->now.pressed ? PRESSED : 0) | (action->now.released ? RELEASED : 0));
    }
}

static void show_actions(tr_live_input *input, tr_reader *in) {
    tr_live_input_rest(input);
    for (uint32_t left = tr_read_count(in, 1); left > 0 && input->actions.count <= TR_MAX_ACTIONS; left--) {
        tr_name name;
        float value;
        take(in, name.hash);
        take(in, value);
        const uint64_t edges = tr_read_number(in, PRESSED | RELEASED);
        const tr_action_state state = {value, edges & PRESSED, edges & RELEASED, .repeated = edges & PRESSED};
        if (!in->failed && isfinite(value)) tr_live_input_show(input, name, state);
    }
}

static void write_level(const tr_app *app, const tr_level *level, tr_bytes *note) {
    char *relative = level->path ? tr_path_relative(app->config->folder, level->path) : NULL;
    add(note, level->map);
    tr_bytes_add_text(note, relative ? relative : "");
    tr_free(relative);
}

static void show_level(const tr_app *app, tr_level *level, tr_reader *in) {
    take(in, level->map);
    const char *relative = tr_read_text(in);
    tr_free(level->path);
    level->path = *relative ? tr_path_join(app->config->folder, relative) : NULL;
}

void tr_step_note_write(const tr_app *app, uint64_t first_step, tr_bytes *note) {
    const float time_scale = (float)app->time_scale;
    note->count = 0;
    tr_bytes_add_number(note, VERSION);
    tr_bytes_add_number(note, first_step);
    tr_bytes_add_number(note, app->paused);
    add(note, time_scale);
    tr_bytes_add_number(note, kept_state_size(app));
    tr_bytes_add(note, app->state, kept_state_size(app));
    write_actions(&app->input, note);
    for (size_t i = 0; i < app->beneath.count; i++) write_level(app, &app->beneath.at[i], note);
    write_level(app, &app->level, note);
}

void tr_step_note_show(tr_app *app, uint64_t step, const void *note, size_t size) {
    // A recording from someone's own loop has notes of its own.
    tr_reader in = {.at = note, .left = size};
    if (tr_read_number(&in, UINT64_MAX) != VERSION) tr_reader_fail(&in);
    app->steps = step + tr_read_number(&in, INT64_MAX);
    app->paused = tr_read_number(&in, 1);
    float time_scale;
    take(&in, time_scale);
    tr_app_set_time_scale(app, time_scale > 0 ? time_scale : 1);

    const size_t state_size = tr_read_count(&in, 1);
    const unsigned char *state = tr_read_span(&in, state_size);
    if (state_size && state_size == kept_state_size(app)) memcpy(app->state, state, state_size);
    show_actions(&app->input, &in);
    for (size_t i = 0; i < app->beneath.count; i++) show_level(app, &app->beneath.at[i], &in);
    show_level(app, &app->level, &in);
}
