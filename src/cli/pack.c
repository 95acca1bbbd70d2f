// troupe pack: makes a folder that plays a game on another machine.
//
// The pack is made in a hidden folder beside its place, and renamed once it is whole.
#include "cli/pack.h"

#include "cli/bundle.h"
#include "cli/check.h"
#include "cli/command.h"
#include "cli/crash.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <troupe/unstable/assets.h>
#include <troupe/unstable/file.h>
#include <troupe/unstable/json.h>

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MODULE "lib/game.so"

enum { OUTPUT, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [OUTPUT] = {"--output", "DIR", .help = "The folder to make: a new or empty one, or an earlier pack",
                .letter = "-o"},
};

typedef struct packer {
    project project;
    pack_contents contents;
    const char *module; // NULL for a game with no code
    char output[PATH_MAX];
    char root[PATH_MAX]; // the folder above the game and all that it names, which becomes data/
    const char *staged;
    bundle bundle;
    texts kept;
} packer;

static const char *staged(packer *p, const char *relative) {
    return texts_add(&p->kept, "%s/%s", p->staged, relative);
}

static const char *place_of(packer *p, const char *file) {
    return texts_add(&p->kept, "data/%s", path_within(p->root, file));
}

static const char *program_name(const packer *p) {
    static const char *const taken[] = {"data", "lib", "licences", PACK_MANIFEST, ""};
    const char *name = tr_path_basename(p->contents.folder);
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (strcmp(name, taken[i]) == 0) return "play";
    return name;
}

// Adds all but the folders in and below `folder`, and follows no link.
static bool list_tree(const char *folder, texts *files, uint64_t *size, tr_error *error) {
    texts inside = {0};
    bool ok = list_folder(folder, &inside, error);
    for (size_t i = 0; ok && i < inside.count; i++) {
        struct stat found;
        if (lstat(inside.at[i], &found) != 0) {
            ok = disk_failed(error, inside.at[i], "read it");
        } else if (S_ISDIR(found.st_mode)) {
            ok = list_tree(inside.at[i], files, size, error);
        } else {
            texts_add(files, "%s", inside.at[i]);
            *size += (uint64_t)found.st_size;
        }
    }
    texts_free(&inside);
    return ok;
}

// ---- The place ----

static bool holds_only(const char *folder, tr_json listed, tr_error *error) {
    texts known = {0}, present = {0};
    texts_add(&known, PACK_MANIFEST);
    for (size_t i = 0; i < tr_json_count(listed); i++)
        if (tr_json_text(tr_json_at(listed, i))) texts_add(&known, "%s", tr_json_text(tr_json_at(listed, i)));
    bool ok = list_tree(folder, &present, &(uint64_t){0}, error);
    for (size_t i = 0; ok && i < present.count; i++)
        ok = texts_have(&known, path_within(folder, present.at[i])) ||
             tr_error_set(error, present.at[i], 0, 0,
                          "this is no part of the earlier pack, and would be lost: move it, or choose another folder");
    texts_free(&known);
    texts_free(&present);
    return ok;
}

static bool check_place(packer *p, tr_error *error) {
    struct stat found;
    if (lstat(p->output, &found) != 0) return true;
    if (!S_ISDIR(found.st_mode)) return tr_error_set(error, p->output, 0, 0, "this is a file, not a folder");
    char game[PATH_MAX];
    if (realpath(p->contents.folder, game) && path_within(p->output, game))
        return tr_error_set(error, p->output, 0, 0, "this folder holds the game itself: choose another");
    texts inside = {0};
    const bool listed = list_folder(p->output, &inside, error), empty = inside.count == 0;
    texts_free(&inside);
    if (!listed || empty) return listed;

    tr_json_document *manifest = tr_json_load(texts_add(&p->kept, "%s/" PACK_MANIFEST, p->output), NULL, NULL);
    const tr_json root = tr_json_root(manifest);
    const bool ok =
        tr_json_exists(tr_json_get(root, "troupe_pack"))
            ? holds_only(p->output, tr_json_get(root, "files"), error)
            : tr_error_set(error, p->output, 0, 0, "this folder is neither empty nor a pack: choose another");
    tr_json_free(manifest);
    return ok;
}

// The earlier pack goes into `work`, and comes back if the new one cannot take its place.
static bool put_in_place(packer *p, const char *work, tr_error *error) {
    if (interrupted()) return tr_error_set(error, NULL, 0, 0, "interrupted");
    if (!check_place(p, error)) return false;
    const char *earlier = texts_add(&p->kept, "%s/earlier", work);
    const bool replaces = tr_file_is_folder(p->output);
    if (replaces && rename(p->output, earlier) != 0) return disk_failed(error, p->output, "replace it");
    if (rename(p->staged, p->output) == 0) return true;
    disk_failed(error, p->output, "make it");
    if (replaces) rename(earlier, p->output);
    return false;
}

// ---- The contents ----

static bool gather(packer *p, tr_error *error) {
    p->project.optimised = true;
    const size_t module = loaded_module_count();
    const tr_code_result code = project_load_code(&p->project, error);
    if (code == TR_CODE_LOADED) p->module = loaded_module_path(module);
    if (code == TR_CODE_FAILED || !gather_files(&p->contents, error) ||
        !gather_named_files(&p->contents, p->module, error))
        return false;
    const texts *files = &p->contents.files;
    const char *scene = p->project.config->scene;
    if (scene && !texts_have(files, scene))
        return tr_error_set(error, scene, 0, 0, "the first scene is missing, or is excluded from the pack");
    if (!check_game_files(&p->project, files->at, files->count))
        return tr_error_set(error, p->contents.folder, 0, 0, "nothing was packed, because of the errors above");

    // State holds paths such as ../common/tree.png, so the files keep their places relative to each other.
    path_parent(p->root, p->contents.folder);
    for (size_t i = 0; i < files->count; i++)
        while (!path_within(p->root, files->at[i])) path_parent(p->root, p->root);
    return true;
}

// A shader goes as SPIR-V alone, so that the compiler can stay behind.
static bool compile_shader(const char *copy, tr_error *error) {
    const bool is_glsl = ends_with_any(copy, (const char *[]){".glsl", NULL});
    if (!is_glsl && !ends_with_any(copy, (const char *[]){".frag", ".fs", ".fsh", ".shader", NULL})) return true;
    // With no compiler here either, SPIR-V that was made earlier will do.
    if (!tr_shader_compile(copy, error)) return !is_glsl || tr_shader_check(copy, NULL);
    return remove(copy) == 0 || disk_failed(error, copy, "remove it");
}

static bool write_data(packer *p, tr_error *error) {
    const texts *files = &p->contents.files;
    bool ok = true;
    for (size_t i = 0; ok && i < files->count && !interrupted(); i++) {
        if (progress_due()) progress_show("copying file %zu of %zu", i + 1, files->count);
        const char *copy = staged(p, place_of(p, files->at[i]));
        ok = make_parents(copy, NULL, error) && copy_file(files->at[i], copy, error);
    }
    for (size_t i = 0; ok && i < files->count && !interrupted(); i++)
        ok = compile_shader(staged(p, place_of(p, files->at[i])), error);
    return ok;
}

// It comes last, since to another file the game's folder, which might be /tmp, means something else.
static bool write_module(packer *p, tr_error *error) {
    texts_add(&p->bundle.forgotten, "%s", p->contents.folder);
    return bundle_add(&p->bundle, p->module, staged(p, MODULE), "$ORIGIN", error);
}

static bool write_programs(packer *p, tr_error *error) {
    bundle *b = &p->bundle;
    const bool *needs = p->contents.needs;
    char path[PATH_MAX];
    b->libraries = staged(p, "lib");
    texts_add(&b->forgotten, "%s", TR_SOURCE_DIR);
    return beside_engine(path, "troupe-player", error) &&
           bundle_add(b, path, staged(p, program_name(p)), "$ORIGIN/lib", error) &&
           (!needs[EXTRA_ASSIMP] || bundle_add_library(b, "libassimp.so.6", error)) &&
           (!needs[EXTRA_SHADERC] || bundle_add_library(b, "libshaderc.so.1", error)) &&
           (!needs[EXTRA_JOLT] || (beside_engine(path, "troupe-jolt.so", error) &&
                                   bundle_add(b, path, staged(p, "lib/troupe-jolt.so"), "$ORIGIN", error))) &&
           (!p->module || write_module(p, error)) && bundle_write_licences(b, staged(p, "licences"), error);
}

static bool write_manifest(packer *p, uint64_t *size, tr_error *error) {
    texts files = {0};
    const char *path = staged(p, PACK_MANIFEST);
    FILE *to = list_tree(p->staged, &files, size, error) ? create_file(path, error) : NULL;
    if (to) {
        fprintf(to, "{\n  \"troupe_pack\": %d,\n  \"game\": ", PACK_VERSION);
        tr_json_print_string(to, place_of(p, p->contents.folder));
        if (p->module)
            fprintf(to, ",\n  \"code\": \"" MODULE "\",\n  \"fingerprint\": \"%016" PRIx64 "\"", tr_code_fingerprint());
        fputs(",\n  \"files\": [", to);
        for (size_t i = 0; i < files.count; i++) {
            fputs(i ? ",\n    " : "\n    ", to);
            tr_json_print_string(to, path_within(p->staged, files.at[i]));
        }
        fputs("\n  ]\n}\n", to);
    }
    texts_free(&files);
    return to && close_file(to, path, error);
}

static bool write_pack(packer *p, uint64_t *size, tr_error *error) {
    catch_interrupts();
    signal(SIGXFSZ, SIG_IGN);
    char work[PATH_MAX];
    texts parents = {0};
    bool ok = path_resolve(work, p->output, "../.troupe-pack-XXXXXX", error) && make_parents(work, &parents, error) &&
              (mkdtemp(work) || disk_failed(error, p->output, "make it"));
    if (ok) {
        p->staged = texts_add(&p->kept, "%s/pack", work);
        ok = write_data(p, error) && write_programs(p, error) && write_manifest(p, size, error) &&
             put_in_place(p, work, error);
        remove_tree(work);
    }
    if (!ok) remove_made(&parents);
    texts_free(&parents);
    return ok;
}

static bool open_game(packer *p, const char *game, tr_error *error) {
    if (!project_open_folder(&p->project, game, error)) return false;
    p->contents.folder = p->project.config->folder;
    return true;
}

static int run(const call *call) {
    const char *output = call->options[OUTPUT].text;
    if (!output) return refuse_call(&pack_command, "say where the pack goes: -o DIR");
    packer p = {0};
    tr_error error;
    uint64_t size = 0;
    const bool ok = open_game(&p, call->operand, &error) && path_locate(p.output, output, &error) &&
                    check_place(&p, &error) && gather(&p, &error) && write_pack(&p, &size, &error);
    progress_end();
    if (ok) {
        printf("Packed %.1f MB, for Linux with glibc 2.%d or later. To play:\n  ", (double)size / 1e6, p.bundle.glibc);
        const char *slash = output[strlen(output) - 1] == '/' ? "" : "/";
        print_shell_word(stdout, texts_add(&p.kept, "%s%s%s", output, slash, program_name(&p)));
        putchar('\n');
    } else {
        tr_error_print(&error);
    }
    bundle_free(&p.bundle);
    texts_free(&p.kept);
    texts_free(&p.contents.files);
    texts_free(&p.contents.excluded);
    project_close(&p.project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command pack_command = {
    .name = "pack",
    .operand = "GAME",
    .summary = "Make a folder to ship",
    .details = "Builds and checks a GAME, and makes a folder that plays it on a machine without troupe: a program,\n"
               "the game's files, the libraries that it needs and their licences. It has no editor and no sources.\n"
               "After a failure, DIR is as it was.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = run,
};
