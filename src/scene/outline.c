// Names an object by its path.
#include "scene/outline.h"

#include "base/text.h"

enum { MOST_STEPS = 5, LONGEST_NAME = 42 };

const char *tr_outline_path(const tr_outline *outline, uint32_t index, tr_object_path *path) {
    const tr_outline_node *steps[MOST_STEPS];
    size_t count = 0;
    for (; index != TR_NO_PARENT && count < MOST_STEPS; index = outline->at[index].parent)
        steps[count++] = &outline->at[index];
    size_t used = tr_text_print_into(path->text, sizeof path->text, "%s", index == TR_NO_PARENT ? "" : ".../");
    while (count-- > 0) {
        const char *name = steps[count]->name ? steps[count]->name : "", *slash = count > 0 ? "/" : "";
        char *end = path->text + used;
        size_t room = sizeof path->text - used, shown = tr_utf8_valid_length(name, strnlen(name, LONGEST_NAME));
        if (name[0])
            used += tr_text_print_into(end, room, "%.*s%s%s", (int)shown, name, name[shown] ? "..." : "", slash);
        else
            used += tr_text_print_into(end, room, "[%u]%s", (unsigned)steps[count]->place, slash);
    }
    return path->text;
}
