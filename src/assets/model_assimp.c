// The calls into assimp, which is opened for the first model.
#include "assets/confine.h"
#include "assets/library.h"
#include "assets/model_import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <errno.h>

// clang-format off
#define CALLS(X) \
    X(GetVersionMajor) X(ImportFileEx) X(ImportFileFromMemory) X(ReleaseImport) X(GetErrorString) \
    X(GetMaterialFloatArray) X(GetMaterialIntegerArray) X(GetMaterialString)
// clang-format on

static struct {
#define DECLARE(name) __typeof__(&ai##name) name; // NOLINT(bugprone-macro-parentheses)
    CALLS(DECLARE)
} ai;

static bool is_open;

// assimp keeps one last error for all threads.
static tr_mutex lock = TR_MUTEX_INIT;

static bool open_library(void) {
    void *handle = tr_library_open("TROUPE_ASSIMP", TR_ASSIMP, "libassimp.so.6");
#define FIND(name) &&tr_library_find(handle, "ai" #name, (void *)&ai.name)
    return handle CALLS(FIND) && ai.GetVersionMajor() == 6;
}

static void explain(tr_importer *im) {
    const char *cause = ai.GetErrorString();
    if (strstr(cause, "bad_alloc"))
        tr_import_fail(im, "the model is broken, or needs more memory than there is for it");
    else
        tr_import_fail(im, "the model is broken: %.*s", (int)strcspn(cause, "\r\n"), cause);
}

// ---- A file that nothing has checked ----

enum { MIB = 1 << 20, LEAST_SECONDS = 5, SECONDS_FOR_A_MIB = 2, LEAST_BYTES = 256 * MIB, BYTES_FOR_A_BYTE = 100 };

typedef struct reading {
    tr_importer *im;
    tr_model_files files;
    struct aiFileIO io;
    tr_transit transit;
} reading;

// What comes before the scene.
typedef struct report {
    struct aiScene *scene;
    tr_error error, lack;
    bool has_materials;
    char *others;
    size_t others_size;
} report;

static bool move_report(tr_transit *t, report *said) {
    return tr_transit_bytes(t, said, sizeof *said) && tr_transit_block(t, (void *)&said->others, said->others_size) &&
           tr_transit_scene(t, &said->scene);
}

static void read_and_send(void *context, FILE *stream) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_JoinIdenticalVertices | aiProcess_GlobalScale;
    reading *r = context;
    struct aiScene *scene = (struct aiScene *)ai.ImportFileEx(r->im->file, steps, &r->io);
    if (!scene) explain(r->im);
    report said = {
        scene, *r->im->error, r->files.lack, r->files.has_materials, r->files.others.at, r->files.others.count};
    move_report(&(tr_transit){.stream = stream}, &said);
}

static bool receive(void *context, FILE *stream) {
    reading *r = context;
    report said;
    r->transit.stream = stream;
    if (!move_report(&r->transit, &said)) return false;
    r->im->scene = said.scene;
    r->im->scene_is_copy = true;
    if (!said.scene) *r->im->error = said.error;
    r->files.lack = said.lack;
    r->files.has_materials = said.has_materials;
    tr_text_add_bytes(&r->files.others, said.others, said.others_size);
    return true;
}

static void read_confined(reading *r) {
    const size_t size = r->files.size;
    const tr_confinement confinement = {read_and_send, receive, r,
                                        LEAST_SECONDS + (unsigned)(size / MIB) * SECONDS_FOR_A_MIB,
                                        LEAST_BYTES + size * BYTES_FOR_A_BYTE};
    r->transit = (tr_transit){.arena = &r->im->scratch, .room = confinement.bytes};
    const tr_confined_end end = tr_confine(&confinement);
    if (end == TR_CONFINED_UNSTARTED)
        tr_import_fail(r->im, "cannot start a process to read the model: %s", strerror(errno));
    else if (r->transit.is_starved)
        tr_import_fail(r->im, "there is not enough memory for the model");
    else if (end == TR_CONFINED_TOO_SLOW)
        tr_import_fail(r->im, "the model is broken: assimp did not finish it in %u seconds", confinement.seconds);
    else if (end == TR_CONFINED_CRASHED)
        tr_import_fail(r->im, "the model is broken: assimp crashed on it");
}

// ---- Any model ----

bool tr_assimp_read(tr_importer *im, const void *glb, size_t size) {
    reading r = {.im = im};
    if (glb || tr_model_files_open(&r.files, &r.io, im->file, im->error)) {
        tr_mutex_lock(&lock);
        if (!is_open && !(is_open = open_library()))
            tr_import_fail(im,
                           "models need the library assimp 6, which cannot be opened; TROUPE_ASSIMP can name its file");
        else if (!glb)
            read_confined(&r);
        else if (!(im->scene = ai.ImportFileFromMemory(glb, (unsigned)size, 0, "glb")))
            explain(im);
        tr_mutex_unlock(&lock);
    }
    tr_model_files_close(&r.files);
    return im->scene != NULL;
}

void tr_assimp_release(tr_importer *im) {
    if (im->scene && !im->scene_is_copy) ai.ReleaseImport(im->scene);
    im->scene = NULL;
}

bool tr_assimp_floats(const struct aiMaterial *m, const char *key, unsigned slot, float *values, unsigned count) {
    return ai.GetMaterialFloatArray(m, key, slot, 0, values, &count) == aiReturn_SUCCESS;
}

bool tr_assimp_int(const struct aiMaterial *m, const char *key, unsigned slot, int *value) {
    return ai.GetMaterialIntegerArray(m, key, slot, 0, value, &(unsigned){1}) == aiReturn_SUCCESS;
}

bool tr_assimp_text(const struct aiMaterial *m, const char *key, unsigned slot, struct aiString *text) {
    return ai.GetMaterialString(m, key, slot, 0, text) == aiReturn_SUCCESS;
}
