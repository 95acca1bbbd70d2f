// Reading a pack's manifest.
#include "cli/packed.h"

#include "cli/disk.h"
#include "cli/pack.h"

#include <stdlib.h>

static bool read_place(tr_json value, const char *pack, char out[PATH_MAX], tr_error *error) {
    const char *path = NULL;
    return tr_json_string(value, &path, error) && (!path || path_resolve(out, pack, path, error));
}

// For a game with no code, `module` stays as it is.
static bool read_manifest(const char *pack, char game[PATH_MAX], packed_code *code, tr_error *error) {
    char path[PATH_MAX];
    tr_json_document *manifest =
        path_resolve(path, pack, PACK_MANIFEST, error) ? tr_json_load(path, NULL, error) : NULL;
    const tr_json root = tr_json_root(manifest);
    const bool ok = manifest && tr_json_int(tr_json_get(root, "troupe_pack"), 1, PACK_VERSION, &(int){0}, error) &&
                    read_place(tr_json_get(root, "game"), pack, game, error) &&
                    read_place(tr_json_optional(root, "code"), pack, code->module, error);
    const char *fingerprint = tr_json_text(tr_json_optional(root, "fingerprint"));
    if (fingerprint) code->options.fingerprint = strtoull(fingerprint, NULL, 16);
    tr_json_free(manifest);
    return ok;
}

tr_config *load_packed_game(const char *folder, packed_code *code, tr_error *error) {
    *code = (packed_code){0};
    char pack[PATH_MAX], game[PATH_MAX];
    if (!realpath(folder, pack)) {
        disk_failed(error, folder, "open it");
        return NULL;
    }
    tr_config *config = read_manifest(pack, game, code, error) ? tr_config_load(game, error) : NULL;
    if (*code->module) code->list[0] = code->module;
    if (config) config->code = code->list;
    return config;
}
