// What the editor remembers from one run to the next, whatever the game: the panels' sizes and the view's settings.
#include "shell.h"

#include "document_state.h"
#include "viewport.h"
#include "words.h"

#include <troupe/unstable/file.h>
#include <troupe/unstable/json.h>

#include <unistd.h>

#define VERSION_KEY "troupe_editor"

enum { VERSION = 1, CHOICE_COUNT = 11 };

static const float LARGEST = 10000; // of the numbers

// A flag or a number.
typedef struct choice {
    const char *key;
    bool *flag;
    float *number;
    float least;
    float kept; // as the file has it
} choice;

typedef struct preferences {
    char *path; // NULL if nothing is to be written
    choice choices[CHOICE_COUNT];
} preferences;

static float value_of(const choice *c) {
    return c->flag ? (float)*c->flag : *c->number;
}

static bool read_choice(const choice *c, tr_json json, tr_error *error) {
    if (!tr_json_exists(json)) return true;
    if (c->flag) return tr_json_bool(json, c->flag, error);
    float number = 0;
    if (!tr_json_float(json, &number, error)) return false;
    *c->number = tr_clamp(number, c->least, LARGEST);
    return true;
}

static bool read_file(const preferences *p, tr_error *error) {
    tr_json_document *file = tr_json_load(p->path, NULL, error);
    const tr_json root = tr_json_root(file);
    bool ok = file && tr_json_int(tr_json_get(root, VERSION_KEY), 1, VERSION, &(int){0}, error);
    for (const choice *c = p->choices; ok && c < p->choices + CHOICE_COUNT; c++)
        ok = read_choice(c, tr_json_get(root, c->key), error);
    tr_json_free(file);
    return ok;
}

// A file that is broken, or of a later version, is left as it is.
static void give_up(preferences *p, const tr_error *error) {
    tr_log(TR_LOG_WARN, "%s: %s; so the editor's settings are not kept", p->path, error->message);
    free(p->path);
    p->path = NULL;
}

preferences *preferences_load(editor *ed, const char *path) {
    shell *s = ed->shell;
    view_settings *view = &viewport_of(ed)->settings;
    preferences *p = editor_alloc(sizeof *p);
    *p = (preferences){
        .path = path ? words_format("%s", path) : NULL,
        .choices = {{"left", .number = &s->left},
                    {"right", .number = &s->right},
                    {"bottom", .number = &s->bottom},
                    {"local", .flag = &view->local},
                    {"snap", .flag = &view->snapping},
                    {"move_step", .number = &view->steps[GIZMO_MOVE], .least = 0.0001f},
                    {"rotate_step", .number = &view->steps[GIZMO_ROTATE], .least = 0.1f},
                    {"scale_step", .number = &view->steps[GIZMO_SCALE], .least = 0.001f},
                    {"grid", .flag = &view->grid},
                    {"colliders", .flag = &view->colliders},
                    {"icons", .flag = &view->icons}},
    };
    tr_error error;
    if (path && access(path, F_OK) == 0 && !read_file(p, &error)) give_up(p, &error);
    for (choice *c = p->choices; c < p->choices + CHOICE_COUNT; c++) c->kept = value_of(c);
    return p;
}

void preferences_free(preferences *p) {
    free(p->path);
    free(p);
}

static bool write_file(const preferences *p, tr_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    if (!to) return tr_error_set(error, NULL, 0, 0, "out of memory");
    fprintf(to, "{\n  \"" VERSION_KEY "\": %d", VERSION);
    for (const choice *c = p->choices; c < p->choices + CHOICE_COUNT; c++) {
        fprintf(to, ",\n  \"%s\": ", c->key);
        if (c->flag)
            fputs(*c->flag ? "true" : "false", to);
        else
            tr_json_print_float(to, *c->number);
    }
    fputs("\n}\n", to);
    fclose(to);
    disk_make_way(p->path);
    const bool ok = tr_file_save(p->path, text, size, error);
    free(text);
    return ok;
}

void preferences_save(preferences *p) {
    bool has_changed = false;
    for (choice *c = p->choices; c < p->choices + CHOICE_COUNT; c++) {
        has_changed |= c->kept != value_of(c);
        c->kept = value_of(c);
    }
    tr_error error;
    if (has_changed && p->path && !write_file(p, &error)) give_up(p, &error);
}
