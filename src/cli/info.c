// troupe info: says what the engine makes of a file.
#include "cli/command.h"
#include "cli/model_facts.h"
#include "cli/output.h"
#include "cli/project.h"
#include "cli/results.h"
#include "cli/sheet_facts.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/physics.h>
#include <troupe/recording.h>
#include <troupe/save.h>
#include <troupe/unstable/assets.h>
#include <troupe/unstable/draft.h>
#include <troupe/unstable/file.h>
#include <troupe/unstable/json.h>
#include <troupe/unstable/match_recording.h>
#include <troupe/unstable/save.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GAME, JSON, ALL, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [GAME] = {"--game", "GAME", .help = "Use this game's types, assets and prefabs"},
    [JSON] = {"--json", .help = "Print one JSON object, with a \"kind\", and nothing else"},
    [ALL] = {"--all", .help = "Print everything in a saved game, as JSON"},
};

// ---- Facts: a line each, or the members of a JSON object ----

typedef struct facts {
    FILE *to;
    bool json;
} facts;

static void begin_facts(const facts *s, const char *kind) {
    fprintf(s->to, s->json ? "{\"kind\": \"%s\"" : "kind: %s", kind);
}

static void begin_fact(const facts *s, const char *key) {
    fprintf(s->to, s->json ? ", \"%s\": " : "\n%s: ", key);
}

static void put_count(const facts *s, const char *key, uint64_t count) {
    begin_fact(s, key);
    fprintf(s->to, "%" PRIu64, count);
}

// In quotes either way, so that a file's text cannot pose as a line of its own.
static void put_text(const facts *s, const char *key, const char *text) {
    begin_fact(s, key);
    tr_json_print_string(s->to, text);
}

static void put_float(const facts *s, const char *key, float value) {
    begin_fact(s, key);
    tr_json_print_float(s->to, value);
}

// ---- Scenes ----

static void print_components(const facts *s, tr_world *w, tr_obj o) {
    const size_t count = tr_components_of(w, o, NULL, 0);
    tr_component *components = calloc(count + 1, sizeof *components);
    TR_ASSERT(components, "out of memory");
    tr_components_of(w, o, components, count);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : s->json ? "" : ": ", s->to);
        if (s->json)
            tr_json_print_string(s->to, components[i].type->name);
        else
            fprintf(s->to, "%s%s", components[i].type->name,
                    tr_wants_enabling(w, o, components[i].data, NULL) ? "" : " (inactive)");
    }
    free(components);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_object_json(const facts *s, tr_world *w, tr_obj o, size_t depth) {
    fputs("\n  {\"name\": ", s->to);
    tr_json_print_string(s->to, tr_name_of(w, o));
    put_text(s, "tag", tr_tag_of(w, o));
    put_count(s, "depth", depth);
    fprintf(s->to, ", \"active\": %s, \"active_self\": %s", truth(tr_is_active(w, o)), truth(tr_is_active_self(w, o)));
    if (tr_prefab_of(w, o).path.hash) put_text(s, "prefab", tr_name_text(tr_prefab_of(w, o).path));
    begin_fact(s, "world_position");
    print_position(s->to, tr_world_position(w, o));
    fputs(", \"components\": [", s->to);
    print_components(s, w, o);
    fputs("]}", s->to);
}

static void print_object_line(const facts *s, tr_world *w, tr_obj o, size_t depth) {
    enum { DEEPEST_INDENT = 32 };
    fprintf(s->to, "\n  %*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    tr_json_print_string(s->to, tr_name_of(w, o));
    if (tr_prefab_of(w, o).path.hash) {
        fputs(" from ", s->to);
        tr_json_print_string(s->to, tr_name_text(tr_prefab_of(w, o).path));
    }
    fputs(tr_is_active(w, o) ? " at " : " (inactive) at ", s->to);
    print_position(s->to, tr_world_position(w, o));
    print_components(s, w, o);
}

static void print_tree(const facts *s, tr_world *w, tr_obj root, bool is_first) {
    size_t depth = 0;
    for (tr_obj o = root, next; tr_alive(w, o); o = next, is_first = false) {
        if (s->json && !is_first) fputc(',', s->to);
        (s->json ? print_object_json : print_object_line)(s, w, o, depth++);
        next = tr_next_within(w, o, root);
        for (tr_obj above = o; tr_alive(w, next) && !tr_same(above, tr_parent(w, next)); depth--)
            above = tr_parent(w, above);
    }
}

static int by_index(const void *left, const void *right) {
    const uint32_t a = ((const tr_obj *)left)->index, b = ((const tr_obj *)right)->index;
    return (a > b) - (a < b);
}

// A fresh world gives out its handles in the order of the file.
static void print_objects(const facts *s, tr_world *w) {
    tr_obj *roots = calloc(tr_object_count(w) + 1, sizeof *roots);
    TR_ASSERT(roots, "out of memory");
    size_t count = 0;
    tr_each_object (w, o, .inactive = true)
        if (!tr_alive(w, tr_parent(w, o))) roots[count++] = o;
    qsort(roots, count, sizeof *roots, by_index);
    if (s->json)
        fputs(", \"objects\": [", s->to);
    else
        put_count(s, "objects", tr_object_count(w));
    for (size_t i = 0; i < count; i++) print_tree(s, w, roots[i], i == 0);
    if (s->json) fputs(count ? "\n]" : "]", s->to);
    free(roots);
}

static bool describe_scene(const facts *s, const subject *subject, const char *folder, tr_error *error) {
    const tr_scene_options reading = {.prefabs = tr_prefabs_create(folder)};
    tr_scene *scene = tr_scene_read_json(tr_json_root(subject->document), &reading, error);
    tr_prefabs_release(reading.prefabs);
    if (!scene) return false;
    tr_world *w = tr_scene_preview(scene);
    begin_facts(s, "scene");
    print_objects(s, w);
    tr_world_destroy(w);
    tr_scene_free(scene);
    return true;
}

// ---- Maps ----

static size_t nonempty_cells_of(const tr_tiled_layer *layer) {
    size_t count = 0;
    for (size_t i = 0; layer->cells && i < (size_t)layer->columns * (size_t)layer->rows; i++)
        count += (layer->cells[i] & TR_TILE_ID_MASK) != 0;
    return count;
}

static void print_layer(const facts *s, const tr_tiled_layer *layer) {
    static const char *const kinds[] = {[TR_TILED_TILES] = "tiles",
                                        [TR_TILED_OBJECTS] = "objects",
                                        [TR_TILED_IMAGE] = "image",
                                        [TR_TILED_GROUP] = "group"};
    const size_t cells = nonempty_cells_of(layer);
    fputs(s->json ? "\n  {\"name\": " : "\n  ", s->to);
    tr_json_print_string(s->to, layer->name);
    if (s->json)
        fprintf(s->to, ", \"kind\": \"%s\", \"visible\": %s, \"nonempty_cells\": %zu, \"objects\": %zu}",
                kinds[layer->kind], truth(layer->visible), cells, layer->object_count);
    else if (layer->kind == TR_TILED_TILES || layer->kind == TR_TILED_OBJECTS)
        fprintf(s->to, "%s: %zu %s", layer->visible ? "" : " (hidden)", cells + layer->object_count,
                kinds[layer->kind]);
    else
        fprintf(s->to, "%s: %s", layer->visible ? "" : " (hidden)", kinds[layer->kind]);
}

static void describe_map(void *context, const tr_tiled_map *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    const facts *s = context;
    size_t cells = 0, objects = 0;
    for (size_t i = 0; i < map->layer_count; i++) {
        cells += nonempty_cells_of(&map->layers[i]);
        objects += map->layers[i].object_count;
    }
    begin_facts(s, "tilemap");
    put_text(s, "orientation", orientations[map->orientation]);
    put_count(s, "columns", (uint64_t)map->columns);
    put_count(s, "rows", (uint64_t)map->rows);
    put_count(s, "tile_width", (uint64_t)map->tile_width);
    put_count(s, "tile_height", (uint64_t)map->tile_height);
    put_count(s, "tilesets", map->tileset_count);
    put_count(s, "nonempty_cells", cells);
    put_count(s, "objects", objects);
    fputs(s->json ? ", \"layers\": [" : "\nlayers:", s->to);
    for (size_t i = 0; i < map->layer_count; i++) {
        if (s->json && i) fputc(',', s->to);
        print_layer(s, &map->layers[i]);
    }
    if (s->json) fputs("\n]", s->to);
}

// ---- The rest ----

static bool describe_save(const facts *s, const char *path, tr_error *error) {
    tr_save_info info;
    if (!tr_save_inspect(path, &info, error)) return false;
    begin_facts(s, "save");
    put_count(s, "version", (uint64_t)info.version);
    put_count(s, "tick", info.tick);
    put_count(s, "seed", info.seed);
    put_float(s, "dt", info.dt);
    put_count(s, "objects", info.objects);
    put_count(s, "components", info.components);
    return true;
}

static bool describe_recording(const facts *s, const char *path, tr_error *error) {
    tr_recording *recording = tr_recording_open(path, error);
    if (!recording) return false;
    const tr_recording_info *info = tr_recording_info_of(recording);
    begin_facts(s, "recording");
    put_count(s, "version", (uint64_t)info->version);
    put_text(s, "game", info->game);
    put_count(s, "ticks", info->steps);
    put_count(s, "ticks_run", info->ticks);
    put_count(s, "rewinds", info->rewinds);
    put_count(s, "key_frames", info->key_frames);
    put_text(s, "ending", recording_endings[info->ending]);
    if (info->physics_build) {
        const char *own = tr_physics_build(NULL);
        put_text(s, "physics_build", info->physics_build);
        if (!own || strcmp(own, info->physics_build) != 0) put_text(s, "but_this_troupe_has", own ? own : "none");
    }
    tr_recording_close(recording);
    return true;
}

static bool describe_match(const facts *s, const char *path, tr_error *error) {
    tr_match_recording *match = tr_match_recording_open(path, error);
    if (!match) return false;
    const tr_match_recording_info *info = tr_match_recording_info_of(match);
    begin_facts(s, "match");
    put_count(s, "version", (uint64_t)info->recording.version);
    put_text(s, "game", info->recording.game);
    put_text(s, "scene", info->scene);
    put_count(s, "scenes", info->scenes);
    put_count(s, "ticks", info->recording.ticks);
    put_float(s, "seconds", (float)(round((double)info->recording.ticks * (double)info->dt * 100) / 100));
    put_count(s, "key_frames", info->recording.key_frames);
    put_count(s, "bytes", info->recording.size);
    put_text(s, "ending", recording_endings[info->recording.ending]);
    tr_match_recording_close(match);
    return true;
}

static bool describe_game(const facts *s, const char *path, tr_error *error) {
    tr_config *config = tr_config_load(path, error);
    if (!config) return false;
    begin_facts(s, "game");
    put_text(s, "name", config->name);
    put_text(s, "id", config->id);
    put_text(s, "scene", config->scene);
    put_float(s, "tick_rate", (float)config->tick_rate);
    put_count(s, "history", (uint64_t)config->history);
    put_count(s, "threads", (uint64_t)config->threads);
    put_count(s, "seed", config->seed);
    put_count(s, "width", (uint64_t)config->window.width);
    put_count(s, "height", (uint64_t)config->window.height);
    tr_config_free(config);
    return true;
}

static bool describe_image(const facts *s, const char *path, tr_error *error) {
    tr_image image;
    if (!tr_image_load(path, &image, error)) return false;
    begin_facts(s, "image");
    put_count(s, "width", (uint64_t)image.width);
    put_count(s, "height", (uint64_t)image.height);
    tr_image_free(&image);
    return true;
}

static bool describe_sound(const facts *s, const char *path, tr_error *error) {
    tr_sound_levels levels;
    if (!tr_sound_measure(path, &levels, error)) return false;
    begin_facts(s, "sound");
    put_count(s, "rate", (uint64_t)levels.info.rate);
    put_count(s, "channels", (uint64_t)levels.info.channels);
    put_count(s, "frames", (uint64_t)levels.info.frames);
    put_float(s, "seconds", (float)levels.info.seconds);
    put_float(s, "peak", levels.peak);
    put_float(s, "rms", levels.rms);
    return true;
}

static bool describe_sheet(const facts *s, const char *path, tr_error *error) {
    tr_assets *assets;
    const tr_sheet_data *sheet = load_sheet("", path, &assets, error);
    if (sheet) {
        tr_assets_image(assets, sheet->texture); // to say if it is missing
        begin_facts(s, "sheet");
        print_sheet_facts(s->to, s->json, sheet);
    }
    tr_assets_destroy(assets);
    return sheet != NULL;
}

static bool describe_model(const facts *s, const char *path, tr_error *error) {
    tr_assets *assets = tr_assets_create(NULL);
    const tr_model_info *model = tr_assets_model(assets, tr_model_at(path), error);
    if (model) {
        begin_facts(s, "model");
        print_model_facts(s->to, s->json, model);
    } else {
        tr_error_set(error, path, error->line, error->column, "%s", error->message);
    }
    tr_assets_destroy(assets);
    return model != NULL;
}

static bool describe(facts *s, const subject *subject, const char *folder, tr_error *error) {
    switch (subject->kind) {
    case SUBJECT_SCENE:
    case SUBJECT_OTHER: return describe_scene(s, subject, folder, error);
    case SUBJECT_MAP: return subject_load_map(subject, folder, describe_map, s, error);
    case SUBJECT_SAVE: return describe_save(s, subject->path, error);
    case SUBJECT_RECORDING: return describe_recording(s, subject->path, error);
    case SUBJECT_MATCH: return describe_match(s, subject->path, error);
    case SUBJECT_FONT:
    case SUBJECT_STRINGS:
        return tr_error_set(error, subject->path, 0, 0, "this is %s: give it to troupe check",
                            subject_words(subject->kind));
    case SUBJECT_CONFIG: return describe_game(s, subject->path, error);
    case SUBJECT_SOUND: return describe_sound(s, subject->path, error);
    case SUBJECT_SHEET: return describe_sheet(s, subject->path, error);
    case SUBJECT_MATERIAL:
    case SUBJECT_STATESCRIPT:
    case SUBJECT_BEHAVIOR:
    case SUBJECT_SHADER:
        return tr_error_set(error, subject->path, 0, 0, "this is %s: give it to troupe check",
                            subject_words(subject->kind));
    case SUBJECT_MODEL: return describe_model(s, subject->path, error);
    case SUBJECT_IMAGE: return describe_image(s, subject->path, error);
    default:
        return tr_error_set(error, subject->path, 0, 0, "this is %s: ask about a map that uses it",
                            subject_words(subject->kind));
    }
}

static bool print_info(FILE *to, const subject *subject, project *project, const given *given, tr_error *error) {
    if (given[ALL].text) return tr_save_print(subject->path, to, error);
    facts s = {to, given[JSON].text != NULL};
    if (!describe(&s, subject, project_folder_for(project, subject->path), error)) return false;
    fputs(s.json ? "}\n" : "\n", to);
    return finish_output(to, error);
}

static int run(const call *call) {
    FILE *to = reserve_standard_output();
    tr_error error;
    project project;
    subject subject = {call->operand, SUBJECT_CONFIG, NULL};
    const bool ok = project_open_game(&project, call->options[GAME].text, &error) &&
                    (tr_file_is_folder(call->operand) || subject_open(&subject, call->operand, &error)) &&
                    print_info(to, &subject, &project, call->options, &error);
    if (!ok) tr_error_print(&error);
    subject_close(&subject);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command info_command = {
    .name = "info",
    .operand = "FILE",
    .summary = "Say what the engine makes of a file",
    .details =
        "Prints the objects of a scene or a prefab, depth first and with no hook run; the layers of a Tiled map;\n"
        "the frames and tags of an Aseprite sheet; the nodes and clips of a model; or the facts of a saved game, a\n"
        "recording, a game, a sound or an image.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
