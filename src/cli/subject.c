// Telling what a file is, and finding those in a folder that are meant for troupe.
#include "cli/subject.h"

#include "cli/project.h"

#include <troupe/save.h>
#include <troupe/unstable/assets.h>
#include <troupe/unstable/file.h>
#include <troupe/unstable/match_recording.h>
#include <troupe/unstable/model.h>
#include <troupe/unstable/recording.h>
#include <troupe/unstable/save.h>
#include <troupe/unstable/sheet.h>
#include <troupe/unstable/tiled.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { HEAD_SIZE = 1024 };

typedef struct head {
    char bytes[HEAD_SIZE + 1];
    size_t size;
} head;

bool is_regular(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISREG(found.st_mode);
}

// Empty for a pipe, which can be read only once.
static head head_of(const char *path) {
    head head = {0};
    FILE *file = is_regular(path) ? fopen(path, "rb") : NULL;
    if (!file) return head;
    head.size = fread(head.bytes, 1, HEAD_SIZE, file);
    fclose(file);
    return head;
}

bool is_match_file(const char *path) {
    const head head = head_of(path);
    return tr_is_match_recording(head.bytes, head.size);
}

// GLSL has no mark of its own, and so goes by its name.
static bool is_shader(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".glsl") == 0 || strcmp(ending, ".spv") == 0);
}

static subject_kind kind_of_bytes(const char *path, const head *head) {
    if (tr_is_saved_game(head->bytes, head->size)) return SUBJECT_SAVE;
    if (tr_is_recording(head->bytes, head->size)) return SUBJECT_RECORDING;
    if (tr_is_match_recording(head->bytes, head->size)) return SUBJECT_MATCH;
    if (tr_is_font_file(head->bytes, head->size)) return SUBJECT_FONT;
    if (memcmp(head->bytes, "\x89PNG", 4) == 0 || memcmp(head->bytes, "\xff\xd8\xff", 3) == 0) return SUBJECT_IMAGE;
    if (tr_is_sound_file(head->bytes, head->size)) return SUBJECT_SOUND;
    if (tr_is_model_file(path)) return SUBJECT_MODEL;
    const char *ending = strrchr(path, '.');
    if (ending && strcasecmp(ending, ".material") == 0) return SUBJECT_MATERIAL;
    if (ending && strcasecmp(ending, ".states") == 0) return SUBJECT_STATESCRIPT;
    if (ending && strcasecmp(ending, ".tree") == 0) return SUBJECT_BEHAVIOR;
    return is_shader(path) ? SUBJECT_SHADER : SUBJECT_OTHER;
}

// Past a byte order mark, and the zeros of UTF-16.
static char first_sign(const head *head) {
    size_t i = 0;
    while (i < head->size && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", head->bytes[i])) i++;
    return head->bytes[i];
}

static bool has(tr_json root, const char *key) {
    return tr_json_exists(tr_json_get(root, key));
}

// A game reads any JSON there as a string table, whatever it holds.
static bool is_among_languages(const char *path) {
    const char *name = strrchr(path, '/'), *folder = name;
    while (name && folder > path && folder[-1] != '/') folder--;
    return name && strncmp(folder, "languages/", strlen("languages/")) == 0;
}

static subject_kind kind_of_json(tr_json root, const char *path) {
    static const char *const settings[] = {"scene", "code", "window", "input", "tick_rate", "history"};
    const char *type = tr_json_text(tr_json_get(root, "type")), *slash = strrchr(path, '/');
    if (strcmp(slash ? slash + 1 : path, "troupe.json") == 0) return SUBJECT_CONFIG;
    if (type ? strcmp(type, "map") == 0 : has(root, "layers") && has(root, "tilesets")) return SUBJECT_MAP;
    if (type && strcmp(type, "tileset") == 0) return SUBJECT_TILESET;
    if (type && strcmp(type, "template") == 0) return SUBJECT_TEMPLATE;
    if (tr_json_kind_of(tr_json_get(root, "objects")) == TR_JSON_ARRAY) return SUBJECT_SCENE;
    if (is_among_languages(path) || (has(root, "troupe") && has(root, "strings"))) return SUBJECT_STRINGS;
    if (tr_is_sheet(root)) return SUBJECT_SHEET;
    if (!has(root, "troupe")) return SUBJECT_OTHER;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (has(root, settings[i])) return SUBJECT_CONFIG;
    return SUBJECT_SCENE;
}

bool subject_open(subject *subject, const char *path, tr_error *error) {
    const head head = head_of(path);
    *subject = (struct subject){path, kind_of_bytes(path, &head), NULL};
    if (subject->kind != SUBJECT_OTHER) return true;
    subject->document = first_sign(&head) == '<' ? tr_tiled_parse(path, error) : tr_sheet_parse(path, error);
    if (subject->document) subject->kind = kind_of_json(tr_json_root(subject->document), path);
    return subject->document != NULL;
}

void subject_close(subject *subject) {
    tr_json_free(subject->document);
}

const char *subject_words(subject_kind kind) {
    static const char *const words[] = {
        [SUBJECT_SCENE] = "a scene",
        [SUBJECT_MAP] = "a Tiled map",
        [SUBJECT_TILESET] = "a Tiled tile set",
        [SUBJECT_TEMPLATE] = "a Tiled template",
        [SUBJECT_CONFIG] = "a game's configuration",
        [SUBJECT_SAVE] = "a saved game",
        [SUBJECT_RECORDING] = "a recording",
        [SUBJECT_MATCH] = "a match recording",
        [SUBJECT_IMAGE] = "an image",
        [SUBJECT_SOUND] = "a sound",
        [SUBJECT_SHADER] = "a shader",
        [SUBJECT_SHEET] = "a sprite sheet",
        [SUBJECT_FONT] = "a font",
        [SUBJECT_STRINGS] = "a string table",
        [SUBJECT_MODEL] = "a model",
        [SUBJECT_MATERIAL] = "a material",
        [SUBJECT_STATESCRIPT] = "a Statescript",
        [SUBJECT_BEHAVIOR] = "a behaviour tree",
        [SUBJECT_OTHER] = "JSON of no known kind",
    };
    return words[kind];
}

bool subject_load_map(const subject *subject, const char *folder, void (*see)(void *context, const tr_tiled_map *map),
                      void *context, tr_error *error) {
    char path[PATH_MAX];
    if (!realpath(subject->path, path))
        return tr_error_set(error, subject->path, 0, 0, "cannot open it: %s", strerror(errno));
    tr_assets *assets = tr_assets_create(folder);
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_prefabs *prefabs = tr_prefabs_create(folder);
    tr_world_set_prefabs(w, prefabs);
    tr_prefabs_release(prefabs);
    const tr_tiled_map *map = tr_tilemap_data(w, tr_tilemap_load(w, path, error));
    if (map && see) see(context, map);
    if (!map && strcmp(error->file, path) == 0)
        tr_error_set(error, subject->path, error->line, error->column, "%s", error->message);
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    return map != NULL;
}

// ---- Folders ----

int choose_game(const command *command, const call *call, const char *stated, const char **game) {
    *game = stated;
    for (size_t i = 0; !stated && i < call->operand_count; i++) {
        const char *operand = call->operands[i];
        if (!folder_holds(operand, "troupe.json")) continue;
        if (*game) return refuse_call(command, "\"%s\" and \"%s\" are both games: take one at a time", *game, operand);
        *game = operand;
    }
    return STATUS_FINE;
}

// A file that does not parse cannot show what it is. Its name or its start can.
static bool is_meant(const char *path, const head *head) {
    static const char *const endings[] = {".json", ".jsonc", ".tmj", ".tsj", ".tj", ".tmx", ".tx", ".scene", ".prefab"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(ending, endings[i]) == 0) return true;
    if (first_sign(head) == '<') return ending && strcasecmp(ending, ".tsx") == 0 && strstr(head->bytes, "<tileset");
    return first_sign(head) == '{' && strstr(head->bytes, "\"objects\"");
}

void visit_found_file(const char *path, subject_visitor *visit, void *context) {
    const head head = head_of(path);
    const bool meant = is_meant(path, &head);
    const subject_kind kind = kind_of_bytes(path, &head);
    const char first = first_sign(&head);
    if (kind == SUBJECT_OTHER && !meant && first != '{' && first != '/' && first != '<') return;
    subject found;
    tr_error error;
    const bool opened = subject_open(&found, path, &error);
    if (opened ? found.kind != SUBJECT_OTHER : meant) visit(context, opened ? &found : NULL, &error);
    subject_close(&found);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void visit_folder(const char *folder, subject_visitor *visit, void *context) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0) {
        tr_error error;
        tr_error_set(&error, folder, 0, 0, "cannot list it: %s", strerror(errno));
        visit(context, NULL, &error);
        return;
    }
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; free(entries[i++])) {
        char path[PATH_MAX];
        struct stat found;
        if (entries[i]->d_name[0] == '.') continue;
        if (snprintf(path, sizeof path, "%s%s%s", folder, slash, entries[i]->d_name) >= PATH_MAX) continue;
        if (is_regular(path)) visit_found_file(path, visit, context);
        if (lstat(path, &found) != 0 || !S_ISDIR(found.st_mode) || folder_holds(path, "CMakeCache.txt")) continue;
        if (folder_holds(path, "troupe.json"))
            tr_log(TR_LOG_INFO, "%s is a game of its own, and is left out", path);
        else
            visit_folder(path, visit, context);
    }
    free((void *)entries);
}

void visit_subjects(const char *path, subject_visitor *visit, void *context) {
    if (tr_file_is_folder(path)) {
        visit_folder(path, visit, context);
        return;
    }
    subject given;
    tr_error error;
    visit(context, subject_open(&given, path, &error) ? &given : NULL, &error);
    subject_close(&given);
}
