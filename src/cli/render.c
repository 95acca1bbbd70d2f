// troupe render: draws a map or a scene into a PNG file.
#include "cli/output.h"
#include "cli/project.h"
#include "cli/subject.h"

#include <troupe/picture.h>
#include <troupe/unstable/spelling.h>
#include <troupe/unstable/tiled.h>

#include <stdlib.h>
#include <string.h>

enum { OUTPUT, REGION, HIDE, TIME, OPTION_COUNT };
enum { MOST_SECONDS = 3600, FARTHEST_PIXEL = 1 << 24 };

// Tiled times its animations in milliseconds.
enum { MAP_TICK_RATE = 1000 };

static const option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "PNG", .help = "Write the picture here", .letter = "-o"},
    [REGION] = {"--region", "X,Y,W,H", .help = "Draw this part of a map, in Tiled's pixels"},
    [HIDE] = {"--hide", "LAYER", .help = "Leave out a map's layer or a scene's object; repeatable", .repeats = true},
    [TIME] = {"--time", "SECONDS", .help = "Let this much time pass first"},
};

typedef struct job {
    const call *call;
    tr_rect region; // zero for all
    double seconds;
} job;

// ---- The call ----

static bool read_region(const char *text, tr_rect *region) {
    float parts[4];
    for (int i = 0; i < 4; i++) {
        char *end;
        const long part = strtol(text, &end, 10);
        if (end == text || *end != (i < 3 ? ',' : '\0') || part < (i < 2 ? -FARTHEST_PIXEL : 1) ||
            part > FARTHEST_PIXEL)
            return false;
        parts[i] = (float)part;
        text = end + 1;
    }
    *region = tr_rect_of(parts[0], parts[1], parts[2], parts[3]);
    return true;
}

static int read_job(const call *call, job *job) {
    const char *region = call->options[REGION].text, *time = call->options[TIME].text;
    char *end = NULL;
    *job = (struct job){call, .seconds = time ? strtod(time, &end) : 0};
    if (!call->options[OUTPUT].text) return refuse_call(&render_command, "say where the picture goes: -o PNG");
    if (time && (*end || !(job->seconds >= 0 && job->seconds <= (double)MOST_SECONDS)))
        return refuse_call(&render_command, "--time takes a number from 0 to %d, not \"%s\"", MOST_SECONDS, time);
    if (region && !read_region(region, &job->region))
        return refuse_call(&render_command, "--region takes four whole numbers, the last two above 0, not \"%s\"",
                           region);
    return STATUS_FINE;
}

// ---- The world ----

static bool can_hide(const tr_world *w, tr_obj o, bool is_map) {
    const tr_tilemap_entry *entry = tr_get(w, o, tr_tilemap_entry);
    return !is_map || (entry && entry->index < 0);
}

// All of that name, since Tiled's need not be unique.
static bool hide(tr_world *w, const char *name, bool is_map, const char *file, tr_error *error) {
    const char *nearest = NULL;
    bool found = false;
    tr_each_object (w, o, .inactive = true) {
        if (!can_hide(w, o, is_map)) continue;
        const char *own = tr_name_of(w, o),
                   *near = tr_nearest_word(name, (const char *[]){own, nearest}, nearest ? 2 : 1);
        if (near) nearest = near;
        if (strcmp(own, name) != 0) continue;
        tr_set_active(w, o, false);
        found = true;
    }
    return found ||
           tr_error_set(error, file, 0, 0, "there is no %s \"%s\" to hide%s%s%s", is_map ? "layer" : "object", name,
                        nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
}

static bool prepare(tr_world *w, const job *job, bool is_map, double tick_rate, tr_error *error) {
    const call *call = job->call;
    for (long ticks = (long)(job->seconds * tick_rate + 0.5); ticks > 0; ticks--) tr_tick(w);
    for (size_t i = 0; i < call->repeated_count; i++)
        if (!hide(w, call->repeated[i], is_map, call->operand, error)) return false;
    return true;
}

// ---- Drawing ----

static bool draw_map(tr_world *w, tr_obj map, const job *job, tr_error *error) {
    const tr_tiled_map *data = tr_tilemap_data(w, map);
    const tr_rect area = job->region.width > 0 ? job->region : tr_tiled_extent(tr_world_assets(w), data);
    const float scale = tr_get(w, map, tr_tilemap)->pixels_per_unit;
    const tr_view view = {
        .width = (int)tr_min(area.width, 1e9f),
        .height = (int)tr_min(area.height, 1e9f),
        .center = {(area.x + area.width / 2) / scale, (data->size.y - area.y - area.height / 2) / scale},
        .right = {1, 0},
        .scale = scale,
        .screen_scale = 1,
        .pixel_art = true,
    };
    tr_each_object (w, o, .type = TR_TYPE(tr_parallax)) tr_remove(w, o, tr_parallax);
    tr_sync(w);
    tr_image image;
    if (!tr_picture_take(w, &view, &image, error)) {
        const char *advice = strstr(error->message, "limit") ? "; choose a part with --region" : "";
        return tr_error_set(error, job->call->operand, 0, 0, "%s%s", error->message, advice);
    }
    const bool ok = tr_image_save(&image, job->call->options[OUTPUT].text, error);
    tr_image_free(&image);
    return ok;
}

static tr_obj map_of(const tr_world *w) {
    tr_each_object (w, o, .type = TR_TYPE(tr_tilemap))
        if (!tr_alive(w, tr_parent(w, o))) return o;
    return TR_NO_OBJ;
}

static bool draw(const job *job, project *project, bool is_map, tr_error *error) {
    if (is_map) project->config->tick_rate = MAP_TICK_RATE;
    const tr_app_options app_options = {.scene = project->file, .headless = true, .fit_view = true};
    tr_app *app = tr_app_create(project->config, &app_options, error);
    tr_world *w = app ? tr_app_world(app) : NULL;
    const bool ok =
        w && prepare(w, job, is_map, project->config->tick_rate, error) &&
        (is_map ? draw_map(w, map_of(w), job, error) : tr_app_screenshot(app, job->call->options[OUTPUT].text, error));
    tr_app_destroy(app);
    return ok;
}

static bool render(const job *job, tr_error *error) {
    const char *path = job->call->operand;
    if (!check_picture_output(job->call->options[OUTPUT].text, error)) return false;
    subject subject;
    const bool opened = subject_open(&subject, path, error);
    subject_close(&subject);
    if (!opened) return false;
    if (subject.kind != SUBJECT_MAP && subject.kind != SUBJECT_SCENE && subject.kind != SUBJECT_SAVE &&
        subject.kind != SUBJECT_SHEET && subject.kind != SUBJECT_MODEL)
        return tr_error_set(error, path, 0, 0, "this is %s: give a map or a scene, or a sheet or a model",
                            subject_words(subject.kind));
    if (subject.kind != SUBJECT_MAP && job->region.width > 0)
        return tr_error_set(error, path, 0, 0, "--region is for maps, and this is %s", subject_words(subject.kind));
    project project;
    const bool ok = project_open(&project, path, error) && draw(job, &project, subject.kind == SUBJECT_MAP, error);
    project_close(&project);
    return ok;
}

static int run(const call *call) {
    job job;
    tr_error error;
    const int status = read_job(call, &job);
    if (status != STATUS_FINE || render(&job, &error)) return status;
    tr_error_print(&error);
    return STATUS_BAD_DATA;
}

const command render_command = {
    .name = "render",
    .operand = "FILE",
    .summary = "Draw a map, a scene or a sheet into a PNG file",
    .details = "Draws a Tiled map as Tiled exports it: at one pixel per pixel, on transparency and without parallax.\n"
               "Draws a scene through its camera, or else fitted into the view, and a sheet's tags side by side. No\n"
               "game code runs, and no display is needed.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
