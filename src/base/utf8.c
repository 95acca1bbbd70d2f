// UTF-8, as RFC 3629 has it: no overlong forms, no surrogates, nothing past U+10FFFF.
#include "base/text.h"

#include <string.h>

// How many bytes a character that starts with this one has. Zero if none does.
static size_t length_from(unsigned char first) {
    return first < 0x80 ? 1 : first < 0xc0 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf8 ? 4 : 0;
}

size_t tr_utf8_decode(const char *text, size_t size, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = size ? length_from((unsigned char)text[0]) : 0;
    if (length == 0 || length > size) return 0;
    uint32_t c = (unsigned char)text[0];
    if (length > 1) c &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!tr_utf8_continues(text[i])) return 0;
        c = c << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    if (c < least[length] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000)) return 0;
    *character = c;
    return length;
}

size_t tr_utf8_encode(uint32_t character, char out[4]) {
    static const uint32_t marks[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6) out[i] = (char)(0x80 | (character & 0x3f));
    out[0] = (char)(marks[length] | character);
    return length;
}

static bool starts_with_16_ascii(const char *text) {
    uint64_t words[2];
    memcpy(words, text, sizeof words);
    return ((words[0] | words[1]) & UINT64_C(0x8080808080808080)) == 0;
}

size_t tr_utf8_valid_length(const char *text, size_t size) {
    size_t i = 0;
    while (i < size) {
        uint32_t c;
        size_t length = size - i >= 16 && starts_with_16_ascii(text + i) ? 16 : tr_utf8_decode(text + i, size - i, &c);
        if (length == 0) break;
        i += length;
    }
    return i;
}

size_t tr_utf8_count(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !tr_utf8_continues(text[i]);
    return count;
}

size_t tr_utf8_trim(const char *text, size_t size) {
    for (size_t back = 1; back <= 3 && back <= size; back++)
        if (!tr_utf8_continues(text[size - back]))
            return length_from((unsigned char)text[size - back]) > back ? size - back : size;
    return size;
}
