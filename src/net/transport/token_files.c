// Keys and tokens in files.
#include "net/transport/tokens.h"

#include "base/file.h"
#include "base/posix.h"
#include "base/text.h"
#include "platform/folder.h"

#include <sodium.h>

enum { MAX_FILE_SIZE = 64 << 10 };

// ---- Reading ----

static bool decode(void *secret, size_t size, const char *text, size_t length) {
    static const char spaces[] = " \t\n";
    static const int alphabets[] = {sodium_base64_VARIANT_ORIGINAL, sodium_base64_VARIANT_ORIGINAL_NO_PADDING,
                                    sodium_base64_VARIANT_URLSAFE, sodium_base64_VARIANT_URLSAFE_NO_PADDING};
    size_t got;
    if (sodium_hex2bin(secret, size, text, length, spaces, &got, NULL) == 0 && got == size) return true;
    for (size_t i = 0; i < TR_COUNT(alphabets); i++)
        if (sodium_base642bin(secret, size, text, length, spaces, &got, NULL, alphabets[i]) == 0 && got == size)
            return true;
    return false;
}

static bool load(void *secret, size_t size, const char *kind, const char *path, tr_error *error) {
    size_t count, length;
    void *bytes = tr_file_read(path, MAX_FILE_SIZE, &count, error);
    if (!bytes) return false;
    // Text of just the right length is a password or a part of a key, and not the random bytes of one.
    char *text = tr_file_decode_text(bytes, count, path, &length, NULL);
    const bool plain = count == size && !(text && length == count);
    if (plain) memcpy(secret, bytes, size);
    const bool ok = plain || (text && decode(secret, size, text, length));
    sodium_memzero(bytes, count);
    if (text) sodium_memzero(text, length);
    tr_free(bytes);
    tr_free(text);
    return ok || tr_error_set(error, path, 0, 0,
                              "this is no %s, which is %zu bytes, in base64, in hexadecimal or as they are; "
                              "troupe token makes one",
                              kind, size);
}

bool tr_token_key_load(const char *path, tr_token_key *key, tr_error *error) {
    tr_token_key loaded;
    if (!load(&loaded, sizeof loaded, "key", path, error)) return false;
    *key = loaded;
    return true;
}

bool tr_token_load(const char *path, tr_token *token, tr_error *error) {
    tr_token loaded;
    tr_token_public contents;
    tr_error fault;
    if (!load(&loaded, sizeof loaded, "token", path, error)) return false;
    if (!tr_token_read(&contents, &loaded, &fault)) return tr_error_set(error, path, 0, 0, "%s", fault.message);
    *token = loaded;
    return true;
}

// ---- Writing ----

// The file is made with its permissions, so that nobody else can ever have opened it.
static FILE *create_private(const char *path) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file < 0 ? NULL : fdopen(file, "w");
}

static bool save(const void *secret, size_t size, const char *path, tr_error *error) {
    FILE *to = path ? create_private(path) : stdout;
    if (!to)
        return tr_error_set(error, path, 0, 0, "cannot make the file: %s",
                            errno == EEXIST ? "there is one already, which is kept" : strerror(errno));
    char line[sodium_base64_ENCODED_LEN(sizeof(tr_token), sodium_base64_VARIANT_ORIGINAL)];
    sodium_bin2base64(line, sizeof line, secret, size, sodium_base64_VARIANT_ORIGINAL);
    const bool printed = fprintf(to, "%s\n", line) > 0;
    if ((path ? fclose(to) : fflush(to)) == 0 && printed) return true;
    tr_error_set(error, path ? path : "standard output", 0, 0, "cannot write: %s", strerror(errno));
    if (path) unlink(path);
    return false;
}

bool tr_token_key_save(const tr_token_key *key, const char *path, tr_error *error) {
    return save(key, sizeof *key, path, error);
}

bool tr_token_save(const tr_token *token, const char *path, tr_error *error) {
    struct stat status;
    if (path && lstat(path, &status) == 0 && S_ISREG(status.st_mode) && tr_token_load(path, &(tr_token){0}, NULL))
        unlink(path);
    return save(token, sizeof *token, path, error);
}

// ---- Local keys ----

static char *local_key_path(const tr_address *server, tr_error *error) {
    char *data = tr_folder_for_data();
    char *path = data ? tr_text_format("%s/troupe/servers/%s.key", data, tr_address_text(server)) : NULL;
    if (!path) tr_error_set(error, NULL, 0, 0, "with neither HOME nor XDG_DATA_HOME set, a key must be given");
    tr_free(data);
    return path;
}

char *tr_local_key_leave(const tr_token_key *key, const tr_address *server, tr_error *error) {
    char *path = local_key_path(server, error);
    if (!path) return NULL;
    char *folder = tr_path_dirname(path);
    // Whichever server left a key for this port has ended, since the port is ours.
    const bool ok = tr_folder_make(folder, error) && tr_file_remove(path, error) && tr_token_key_save(key, path, error);
    tr_free(folder);
    if (ok) return path;
    tr_free(path);
    return NULL;
}

bool tr_local_key_find(tr_token_key *key, const tr_address *server, tr_error *error) {
    char *path = local_key_path(server, error);
    if (!path) return false;
    const bool ok = tr_file_exists(path)
                        ? tr_token_key_load(path, key, error)
                        : tr_error_set(error, NULL, 0, 0,
                                       "no server of yours is running at %s; if one with a key is, give that key or a "
                                       "token",
                                       tr_address_text(server));
    tr_free(path);
    return ok;
}
