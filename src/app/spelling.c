// The public face of base's spelling suggestions.
#include <troupe/unstable/spelling.h>

#include "base/text.h"

const char *tr_nearest_word(const char *typed, const char *const *words, size_t count) {
    tr_spelling spelling = {.word = typed};
    for (size_t i = 0; i < count; i++) tr_spelling_consider(&spelling, words[i]);
    return spelling.nearest;
}
