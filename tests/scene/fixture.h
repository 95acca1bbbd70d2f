// The types and helpers that the scene tests share. Each test program includes it once.
#ifndef TROUPE_TESTS_SCENE_FIXTURE_H
#define TROUPE_TESTS_SCENE_FIXTURE_H

#include "support/log.h"
#include "support/test.h"

#include <troupe/core.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

TR_ENUM(Team, TEAM_RED, TEAM_GREEN, TEAM_BLUE);
TR_ASSET(Sound);
TR_STRUCT(Waypoint, (tr_vec2, at) (float, wait, .init = 2, .min = 0));
TR_STRUCT(Turret,
    (float,    range, .init = 8, .min = 0.1, .max = 50, .was = "radius")
    (Team,     team,  .init = TEAM_BLUE)
    (tr_obj,   target)
    (char,     label[8])
    (Waypoint, route[3], .count = "stops")
    (int32_t,  stops)
    (int32_t,  heat, .unsaved = true)
);
TR_STRUCT(Lamp, (float, power, .init = 1));
TR_STRUCT(Moth);
TR_STRUCT(Trap, (bool, armed));
TR_STRUCT(Spy, (tr_obj, watched));
TR_STRUCT(Glow, (float, phase) (tr_opaque, device));
TR_STRUCT(Note, (tr_string, text) (tr_list(tr_obj), about));
TR_STRUCT(Everything,
    (bool,              flag)
    (int8_t,            tiny)
    (uint16_t,          few[3], .max = 1000)
    (int64_t,           low)
    (uint64_t,          high)
    (double,            fine)
    (tr_rect,           box)
    (tr_color,          tint)
    (tr_name,           mood)
    (Sound,             sound)
    (Waypoint,          home)
    (tr_list(uint32_t), cells)
    (tr_list(Note),     notes)
    (float,             reach, .init = INFINITY)
);
TR_STRUCT(Rules, (int32_t, multiplier, .init = 2) (int32_t, lives, .init = 3) (tr_obj, king) (int32_t, cache, .unsaved = true));

// Logs what it can see of the scene.
static void spy_attach(tr_world *w, tr_obj o, Spy *self) {
    tr_log(TR_LOG_INFO, "%s sees %s%s x%d", tr_name_of(w, o), tr_name_of(w, self->watched),
           tr_has(w, self->watched, Lamp) ? " lit" : "", (int)tr_get_single(w, Rules)->multiplier);
    tr_set_active(w, o, true);
}

TR_COMPONENT(Turret, .needs = TR_TYPES(tr_transform), .was = "Cannon");
TR_COMPONENT(Lamp, .multiple = true);
TR_COMPONENT(Moth, .needs = TR_TYPES(Lamp));
TR_COMPONENT(Trap, .starts_inactive = true, .sparse = true);
TR_COMPONENT(Spy, .on_attach = spy_attach);
TR_COMPONENT(Glow, .presentation = true);
TR_COMPONENT(Everything);

/// The text with " for each ', so that JSON in C is readable.
static inline const char *json(const char *text) {
    char *copy = (char *)test_format("%s", text);
    for (char *at = copy; (at = strchr(at, '\''));) *at = '"';
    return copy;
}

/// A scene of one object called "it", with these components.
static inline const char *scene_with(const char *components) {
    return test_format("{'objects': [{'name': 'it', 'components': [%s]}]}", components);
}

/// Loads into `w`, or into a new world if that is NULL. What it logs is then in test_log_text.
static inline tr_world *load(tr_world *w, const char *text) {
    if (!w) w = tr_world_create(&(tr_world_options){.history = 4});
    tr_error error;
    test_log_capture();
    bool ok = tr_scene_load(w, test_write_text("in.json", json(text)), &error);
    test_log_release();
    if (!ok) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    return w;
}

// Unlike tr_scene_save, this does not wait for the disk.
static inline bool print_to(tr_world *w, const char *path, tr_error *error) {
    size_t size;
    char *text = tr_scene_save_text(w, &size, error);
    if (!text) return false;
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(text, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
    tr_bytes_free(text);
    return true;
}

static inline void note_line(void *context, const tr_error *error) {
    const char **lines = (const char **)context;
    *lines = test_format("%s%d ", *lines, error->line);
}

/// The line of each error in a file, with a space after it.
static inline const char *lines_of_errors(const char *path) {
    const char *lines = "";
    tr_scene_free(tr_scene_read(path, &(tr_scene_options){.on_error = note_line, .context = (void *)&lines}, NULL));
    return lines;
}

/// The saved scene. Also checks that saving left the hash alone, and that the file loads and saves to the same bytes.
static inline const char *save(tr_world *w) {
    const char *path = test_scratch_path("out.json"), *again = test_scratch_path("again.json");
    uint64_t hash = tr_hash(w);
    tr_error error;
    tr_world *other = tr_world_create(NULL);
    test_log_capture();
    bool ok = print_to(w, path, &error) && tr_scene_load(other, path, &error) && print_to(other, again, &error);
    test_log_release();
    tr_world_destroy(other);
    if (!ok) fail_msg("%d:%d: %s", error.line, error.column, error.message);
    const char *text = test_read_text(path);
    assert_string_equal(test_read_text(again), text);
    assert_true(tr_hash(w) == hash);
    return text;
}

#endif
