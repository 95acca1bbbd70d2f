// Suggests the word that was meant, by edit distance over characters, with case and width ignored and a swap as one
// edit.
#include "base/text.h"

#include <string.h>

enum { LONGEST_WORD = 96 };

typedef struct letters {
    uint32_t at[LONGEST_WORD];
    size_t count;
} letters;

// Gives false for a word too long to be a slip of the hand.
static bool split(const char *text, letters *word) {
    word->count = 0;
    for (size_t i = 0; text[i];) {
        if (word->count == LONGEST_WORD) return false;
        uint32_t c = (unsigned char)text[i];
        size_t length = tr_utf8_decode(text + i, strnlen(text + i, 4), &c);
        if (c > 0xff00 && c < 0xff5f) c -= 0xff00 - ' '; // the full-width forms of ASCII
        word->at[word->count++] = c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
        i += length ? length : 1;
    }
    return true;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const letters *a, const letters *b) {
    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b->count; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a->count; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b->count; j++) {
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + (a->at[i - 1] != b->at[j - 1]));
            if (i > 1 && j > 1 && a->at[i - 1] == b->at[j - 2] && a->at[i - 2] == b->at[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->count % 3][b->count];
}

// Whether `part` is how `whole` starts or ends, as "pos" is of "position" and "red" of "TEAM_RED".
static bool abbreviates(const letters *part, const letters *whole) {
    if (part->count < 3 || part->count > whole->count) return false;
    size_t size = part->count * sizeof *part->at;
    return memcmp(part->at, whole->at, size) == 0 ||
           memcmp(part->at, whole->at + (whole->count - part->count), size) == 0;
}

void tr_spelling_consider(tr_spelling *spelling, const char *candidate) {
    letters typed, valid;
    if (!spelling->word || !candidate || !split(spelling->word, &typed) || !split(candidate, &valid)) return;
    if (typed.count == 0 || strcmp(spelling->word, candidate) == 0) return;
    size_t distance = edit_distance(&typed, &valid);
    size_t longer = typed.count > valid.count ? typed.count : valid.count;
    bool is_near = distance <= (longer + 1) / 3 || abbreviates(&typed, &valid) || abbreviates(&valid, &typed);
    if (!is_near) return;
    if (spelling->nearest &&
        (distance != spelling->distance ? distance > spelling->distance : strcmp(candidate, spelling->nearest) > 0))
        return;
    spelling->nearest = candidate;
    spelling->distance = distance;
}

const char *tr_spelling_hint(tr_spelling *spelling) {
    if (!spelling->nearest) return "";
    tr_text_print_into(spelling->hint, sizeof spelling->hint, "; did you mean \"%s\"?", spelling->nearest);
    return spelling->hint;
}
