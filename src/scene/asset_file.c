// Says whether the file of an asset is there, and if not, what was likely meant.
#include <troupe/unstable/authoring.h>

#include "base/file.h"

bool tr_asset_exists(const char *folder, const char *path, tr_error *error) {
    TR_ASSERT(folder && path, "tr_asset_exists: the folder or the path is NULL");
    char *whole = tr_path_join(folder, path);
    const bool is_folder = tr_file_is_folder(whole), found = !is_folder && tr_file_exists(whole);
    if (is_folder) {
        tr_error_set(error, NULL, 0, 0, "\"%s\" is a folder, not a file", path);
    } else if (!found && error) {
        char *hint = tr_file_missing_hint(whole);
        tr_error_set(error, NULL, 0, 0, "the file \"%s\" is missing%s", path, hint);
        tr_free(hint);
    }
    tr_free(whole);
    return found;
}
