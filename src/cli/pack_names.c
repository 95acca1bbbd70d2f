// Following the names in a game's files and code, to find what it needs from outside its folder.
//
// Any text that leads to a file counts, wherever it stands. So this needs to know no format well, and it serves a
// game's own kinds of JSON too. Taking a file too many does no harm.
#define _GNU_SOURCE // NOLINT: for memmem
#include "cli/binary.h"
#include "cli/pack.h"
#include "cli/project.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/unstable/file.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The file that is being read.
typedef struct reading {
    pack_contents *contents;
    const char *file;
    char folder[PATH_MAX];
    tr_json_place place; // of the text at hand, if the file is JSON
    bool is_exported;    // it is a sheet, or part of a model
    tr_error *error;
} reading;

// ---- One name ----

static bool has_extension(const char *path) {
    const char *dot = strrchr(tr_path_basename(path), '.');
    return dot && isalpha((unsigned char)dot[1]);
}

// Whether the way to `path` from the nearest folder that it shares with the game passes a hidden name.
static bool is_hidden_outside(const char *game, const char *path) {
    if (path_within(game, path)) return false;
    char shared[PATH_MAX];
    path_parent(shared, game);
    while (!path_within(shared, path)) path_parent(shared, shared);
    return strstr(path_within(shared, path) - 1, "/.") != NULL;
}

static bool take_from(const reading *r, const char *folder, const char *name) {
    pack_contents *contents = r->contents;
    char path[PATH_MAX];
    if (!path_resolve(path, folder, name, NULL) || texts_have(&contents->files, path) || stays_behind(contents, path) ||
        !is_regular(path))
        return true;
    if (is_hidden_outside(contents->folder, path))
        return tr_error_set(r->error, r->file, r->place.line, r->place.column,
                            "\"%s\" is hidden and outside the game: to ship it, list it under pack.include", name);
    if (!path_within(contents->folder, path))
        tr_log(TR_LOG_INFO, "taking %s, which %s names", path, tr_path_basename(r->file));
    texts_add(&contents->files, "%s", path);
    return true;
}

// A sheet or a model may say where a picture lay on the artist's machine, so their loaders look in these places too.
static bool take_namesakes(const reading *r, const char *name, bool *found) {
    static const char *const places[] = {".", "textures", "../textures"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char folder[PATH_MAX];
        if (!path_resolve(folder, r->folder, places[i], NULL) || !folder_holds(folder, tr_path_basename(name)))
            continue;
        *found = true;
        if (!take_from(r, folder, tr_path_basename(name))) return false;
    }
    return true;
}

static bool tolerate_absolute(const reading *r, const char *name) {
    if (!is_regular(name) || stays_behind(r->contents, name)) return true;
    if (r->place.line > 0)
        return tr_error_set(r->error, r->file, r->place.line, r->place.column,
                            "players do not have \"%s\": write a relative path", name);
    tr_log(TR_LOG_WARN, "%s names \"%s\", which players do not have", r->file, name);
    return true;
}

// A name may lead from its file's folder or from the game's.
static bool take_path(const reading *r, const char *name) {
    if (!has_extension(name)) return true;
    bool has_namesake = false;
    if (r->is_exported && !take_namesakes(r, name, &has_namesake)) return false;
    if (*name == '/') return has_namesake || tolerate_absolute(r, name);
    return take_from(r, r->folder, name) && take_from(r, r->contents->folder, name);
}

// glTF writes a space as %20.
static void unescape(char *name) {
    for (char *at = name; (at = strchr(at, '%')); at++) {
        if (!isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2])) continue;
        const char code = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
        if (!code) continue;
        *at = code;
        memmove(at + 1, at + 3, strlen(at + 3) + 1);
    }
}

static bool take_name(const reading *r, const char *text, size_t length) {
    char name[PATH_MAX];
    if (length >= sizeof name - sizeof ".spv" || !memchr(text, '.', length)) return true;
    for (size_t i = 0; i < length; i++) name[i] = (char)(text[i] == '\\' ? '/' : text[i]);
    name[length] = '\0';
    if (!take_path(r, name)) return false;
    // As in "robot.glb#arm" and "ship.png?transparent=ff00ff".
    for (size_t end = length; end-- > 0;) {
        if (name[end] != '#' && name[end] != '?') continue;
        name[end] = '\0';
        if (!take_path(r, name)) return false;
    }
    if (ends_with_any(name, (const char *[]){".glsl", NULL})) memcpy(strchr(name, '\0'), ".spv", sizeof ".spv");
    unescape(name);
    return take_path(r, name);
}

// ---- JSON, and Tiled's XML ----

static bool names_rigid_type(const char *text) {
    if (!strcasestr(text, "rigid") && !strcasestr(text, "mover")) return false;
    const tr_type *type = tr_type_find(text);
    return type == TR_TYPE(tr_rigid_body) || type == TR_TYPE(tr_rigid_collider) || type == TR_TYPE(tr_rigid_joint) ||
           type == TR_TYPE(tr_character_mover);
}

static bool read_text(reading *r, tr_json value) {
    const char *text = tr_json_text(value);
    if (!text) return true;
    r->contents->needs[EXTRA_JOLT] |= names_rigid_type(text);
    if (!strchr(text, '.')) return true;
    r->place = tr_json_place_of(value);
    return take_name(r, text, strlen(text));
}

// It keeps its own stack, since a scene may nest very deeply.
static bool read_json(reading *r, tr_json root) {
    struct level {
        tr_json value;
        size_t next;
    } *levels = calloc(TR_JSON_MAX_DEPTH + 2, sizeof *levels), *top = levels;
    TR_ASSERT(levels, "out of memory");
    top->value = root;
    bool ok = true;
    while (ok && (top > levels || top->next < tr_json_count(root))) {
        if (top->next == tr_json_count(top->value)) {
            top--;
            continue;
        }
        const tr_json key = tr_json_key(top->value, top->next), value = tr_json_at(top->value, top->next++);
        const bool is_setting = top == levels && tr_json_text(key) && strcmp(tr_json_text(key), "pack") == 0;
        ok = read_text(r, key) && read_text(r, value);
        if (tr_json_count(value) > 0 && !is_setting) *++top = (struct level){value, 0};
    }
    free(levels);
    return ok;
}

// ---- Models and code ----

// What the code goes on to make of such a name cannot be known.
static void warn_of_unfinished(const reading *r, const char *text, size_t length) {
    char name[PATH_MAX], path[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (!starts_with(name, "../") || (has_extension(name) && !strchr(name, '%'))) return;
    name[strcspn(name, "%")] = '\0';
    if (!path_resolve(path, r->contents->folder, name, NULL)) return;
    for (size_t i = 0; i < r->contents->files.count; i++)
        if (starts_with(r->contents->files.at[i], path)) return;
    tr_log(TR_LOG_WARN, "%s names \"%.*s\", which leads out of the game: list what it needs there under pack.include",
           r->file, (int)length, text);
}

// Takes each run of text between quotes, brackets or ends of lines. In a model, as in `map_Kd -s 2 2 old wood.png`, a
// name may start after any space.
static bool read_runs(const reading *r, const char *bytes, size_t size, bool is_code) {
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < size; start = ++end) {
        while (end < size && (unsigned char)bytes[end] >= ' ' && !strchr("\"<>", bytes[end])) end++;
        size_t last = end;
        while (last > start && bytes[last - 1] == ' ') last--;
        if (last - start < strlen("a.b") || last - start >= PATH_MAX) continue;
        if (is_code) warn_of_unfinished(r, bytes + start, last - start);
        for (size_t at = start; ok && at < last; at++) {
            // In code, any constant may lie just before a text.
            const bool may_start =
                at == start ||
                (is_code ? starts_with(bytes + at, "../") && !strchr("/.", bytes[at - 1]) : bytes[at - 1] == ' ');
            if (may_start) ok = take_name(r, bytes + at, last - at);
        }
    }
    return ok;
}

// An optimised module has the names of just those of the engine's types and calls that it uses.
static bool mentions_rigid_type(const char *bytes, size_t size) {
    static const char *const rigid[] = {"tr_rigid_", "tr_character_mover", "tr_physics_", "Rigid", "CharacterMover"};
    for (size_t i = 0; i < sizeof rigid / sizeof *rigid; i++)
        if (memmem(bytes, size, rigid[i], strlen(rigid[i]))) return true;
    return false;
}

// UTF-8, or NULL unless the bytes are UTF-16 with a byte order mark. The caller frees it.
static char *from_utf16(const char *bytes, size_t size) {
    const bool is_big_endian = starts_with(bytes, "\xfe\xff");
    if (!is_big_endian && !starts_with(bytes, "\xff\xfe")) return NULL;
    char *text = calloc(size, 2), *end = text;
    TR_ASSERT(text, "out of memory");
    for (uint32_t i = 2, high = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)(uint8_t)bytes[i + !is_big_endian] << 8 | (uint8_t)bytes[i + is_big_endian];
        if ((code & 0xfc00) == 0xd800) {
            high = code & 0x3ff;
            continue;
        }
        if ((code & 0xfc00) == 0xdc00) code = 0x10000 + (high << 10 | (code & 0x3ff));
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *end++ = (char)(more ? 0xff80U >> more | code >> 6 * more : code);
        while (more-- > 0) *end++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return text;
}

// A script can attach a component that no scene has.
static bool read_script(const reading *r) {
    size_t size;
    char *bytes = tr_file_load(r->file, ANY_SIZE, &size, r->error);
    if (!bytes) return false;
    char *converted = from_utf16(bytes, size);
    const char *text = converted ? converted : bytes;
    r->contents->needs[EXTRA_JOLT] |= mentions_rigid_type(text, strlen(text));
    const bool ok = read_runs(r, text, strlen(text), false);
    free(converted);
    tr_bytes_free(bytes);
    return ok;
}

static bool read_model(const reading *r) {
    size_t size;
    char *bytes = tr_file_load(r->file, ANY_SIZE, &size, r->error);
    const bool ok = bytes && read_runs(r, bytes, size, false);
    tr_bytes_free(bytes);
    return ok;
}

static bool read_code(pack_contents *contents, const char *path, tr_error *error) {
    reading r = {.contents = contents, .file = "the game's code", .error = error};
    snprintf(r.folder, sizeof r.folder, "%s", contents->folder);
    binary module;
    const bool ok = binary_open(&module, path, error) && read_runs(&r, module.bytes, module.loaded_size, true);
    contents->needs[EXTRA_JOLT] |= ok && mentions_rigid_type(module.bytes, module.loaded_size);
    binary_close(&module);
    return ok;
}

// ---- Files ----

static bool take_sheets_namesake(const reading *r) {
    char name[PATH_MAX];
    const char *own = tr_path_basename(r->file), *dot = strrchr(own, '.');
    snprintf(name, sizeof name, "%.*s.png", (int)(dot ? (size_t)(dot - own) : strlen(own)), own);
    return take_from(r, r->folder, name);
}

static bool read_names(pack_contents *contents, const char *file, tr_error *error) {
    reading r = {.contents = contents, .file = file, .error = error};
    path_parent(r.folder, file);
    subject found;
    subject_open(&found, file, NULL);
    contents->needs[EXTRA_ASSIMP] |= found.kind == SUBJECT_MODEL;
    contents->needs[EXTRA_JOLT] |=
        found.kind == SUBJECT_SAVE || found.kind == SUBJECT_RECORDING; // they may hold any type
    if (found.kind == SUBJECT_MATERIAL ||
        (found.kind == SUBJECT_MODEL && ends_with_any(file, (const char *[]){".gltf", NULL})))
        found.document = tr_json_load(file, NULL, NULL);
    const bool is_model = found.kind == SUBJECT_MODEL || ends_with_any(file, (const char *[]){".mtl", NULL});
    r.is_exported = is_model || found.kind == SUBJECT_SHEET;

    bool ok = found.kind != SUBJECT_SHEET || take_sheets_namesake(&r);
    if (ok && found.document)
        ok = read_json(&r, tr_json_root(found.document));
    else if (is_model)
        ok = read_model(&r);
    else if (found.kind == SUBJECT_STATESCRIPT)
        ok = read_script(&r);
    subject_close(&found);
    return ok;
}

bool gather_named_files(pack_contents *contents, const char *module, tr_error *error) {
    bool ok = !module || read_code(contents, module, error);
    for (size_t i = 0; ok && i < contents->files.count; i++) {
        if (progress_due()) progress_show("reading file %zu of %zu", i + 1, contents->files.count);
        ok = read_names(contents, contents->files.at[i], error);
    }
    return ok;
}
