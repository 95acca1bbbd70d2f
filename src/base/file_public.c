// What tools outside the library get of base/file.h.
#include <troupe/unstable/file.h>

#include "base/file.h"

char *tr_file_load(const char *path, size_t limit, size_t *size, tr_error *error) {
    TR_ASSERT(path, "tr_file_load: the path is NULL");
    return tr_file_read(path, limit, size, error);
}

bool tr_file_save(const char *path, const void *bytes, size_t size, tr_error *error) {
    TR_ASSERT(path && (bytes || size == 0), "tr_file_save: the path or the bytes are NULL");
    return tr_file_write(path, bytes, size, error);
}
