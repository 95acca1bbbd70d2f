// Says which part of a path is not there, and what was likely meant.
#include "base/file.h"

#include "base/text.h"

#include <dirent.h>
#include <string.h>

// A hint must stay cheap beside the failed call, however full the folder is.
enum { MOST_NAMES = 4096 };

// Cuts `path` after its first name that does not exist, and gives that name; NULL if all of them exist.
static char *cut_at_first_missing(char *path) {
    for (char *name = path + strspn(path, "/"); *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/"), separator = *end;
        *end = '\0';
        if (!tr_file_exists(path)) return name;
        *end = separator;
        name = end;
    }
    return NULL;
}

static void add_nearest_name(tr_text *hint, const char *folder, const char *name) {
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing) return;
    tr_spelling spelling = {.word = name};
    char nearest[sizeof((struct dirent *)NULL)->d_name];
    const struct dirent *entry;
    for (int i = 0; i < MOST_NAMES && (entry = readdir(listing)); i++) {
        if (entry->d_name[0] == '.') continue;
        tr_spelling_consider(&spelling, entry->d_name);
        if (spelling.nearest != entry->d_name) continue;
        tr_text_print_into(nearest, sizeof nearest, "%s", entry->d_name); // the next entry takes this one's place
        spelling.nearest = nearest;
    }
    closedir(listing);
    tr_text_add(hint, tr_spelling_hint(&spelling));
}

char *tr_file_missing_hint(const char *path) {
    tr_text hint = {0};
    char *start = tr_text_copy(path);
    const char *name = cut_at_first_missing(start);
    if (name) {
        const char *rest = path + strlen(start);
        if (rest[strspn(rest, "/")]) tr_text_printf(&hint, "; there is no folder \"%s\"", name);
        char *folder = tr_text_copy_bytes(start, (size_t)(name - start));
        add_nearest_name(&hint, folder, name);
        tr_free(folder);
    }
    tr_free(start);
    return tr_text_take(&hint);
}
