// Numbers of varying length, text, and columns of numbers as planes.
#include "base/bytes.h"

void tr_bytes_add_number(tr_bytes *bytes, uint64_t number) {
    unsigned char digits[10];
    size_t count = 0;
    for (; number >= 0x80; number >>= 7) digits[count++] = (unsigned char)(number | 0x80);
    digits[count++] = (unsigned char)number;
    tr_bytes_add(bytes, digits, count);
}

uint64_t tr_read_number(tr_reader *reader, uint64_t most) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->left; shift += 7) {
        const unsigned digit = *reader->at++;
        reader->left--;
        number |= (uint64_t)(digit & 0x7f) << shift;
        if (number > most || (shift == 63 && digit > 1)) break;
        if (digit < 0x80) return number;
    }
    return tr_reader_fail(reader);
}

uint32_t tr_read_count(tr_reader *reader, size_t size) {
    const uint32_t count = (uint32_t)tr_read_number(reader, UINT32_MAX);
    return count <= reader->left / size ? count : tr_reader_fail(reader);
}

const char *tr_read_text(tr_reader *reader) {
    const unsigned char *end = reader->left ? memchr(reader->at, 0, reader->left) : NULL;
    if (end) return (const char *)tr_read_span(reader, (size_t)(end - reader->at) + 1);
    tr_reader_fail(reader);
    return "";
}

// ---- Planes ----
// A difference has its sign moved to the lowest bit, so that a small one of either sign leaves the higher planes zero.
// Numbers go through in batches: the loops over a batch have no strides, and so become vector code.

enum { BATCH = 256 };

#define DEFINE_PLANES(T, bits) \
    static void split##bits(tr_planes *planes, const unsigned char *from, size_t count, size_t stride) { \
        T numbers[BATCH + 1], folded[BATCH]; \
        numbers[0] = (T)planes->last; \
        for (size_t i = 0; i < count; i++) memcpy(&numbers[i + 1], from + i * stride, sizeof(T)); \
        for (size_t i = 0; i < count; i++) { \
            const T step = (T)(numbers[i + 1] - numbers[i]); \
            folded[i] = (T)((T)(step << 1) ^ (T)(0 - (step >> ((bits) - 1)))); \
        } \
        for (size_t byte = 0; byte < sizeof(T); byte++) { \
            unsigned char *plane = planes->next + byte * planes->count; \
            for (size_t i = 0; i < count; i++) plane[i] = (unsigned char)(folded[i] >> 8 * byte); \
        } \
        planes->last = numbers[count]; \
    } \
    static void join##bits(const unsigned char *planes, unsigned char *to, size_t total, size_t stride) { \
        T last = 0, steps[BATCH]; \
        for (size_t done = 0; done < total; done += BATCH) { \
            const size_t count = total - done < BATCH ? total - done : BATCH; \
            for (size_t i = 0; i < count; i++) { \
                T folded = 0; \
                for (size_t byte = 0; byte < sizeof(T); byte++) \
                    folded |= (T)((T)planes[byte * total + done + i] << 8 * byte); \
                steps[i] = (T)(folded >> 1 ^ (T)(0 - (folded & 1))); \
            } \
            for (size_t i = 0; i < count; i++) { \
                last += steps[i]; \
                memcpy(to + (done + i) * stride, &last, sizeof last); \
            } \
        } \
    }

DEFINE_PLANES(uint8_t, 8)
DEFINE_PLANES(uint16_t, 16)
DEFINE_PLANES(uint32_t, 32)
DEFINE_PLANES(uint64_t, 64)

void tr_planes_split(tr_planes *planes, const void *numbers, size_t count, size_t stride) {
    const size_t width = planes->width;
    for (size_t done = 0, batch; done < count; done += batch, planes->next += batch) {
        batch = count - done < BATCH ? count - done : BATCH;
        const unsigned char *from = (const unsigned char *)numbers + done * stride;
        (width == 1 ? split8 : width == 2 ? split16 : width == 4 ? split32 : split64)(planes, from, batch, stride);
    }
}

void tr_planes_join(const unsigned char *planes, size_t width, void *numbers, size_t count, size_t stride) {
    (width == 1 ? join8 : width == 2 ? join16 : width == 4 ? join32 : join64)(planes, numbers, count, stride);
}

void tr_bytes_add_column(tr_bytes *bytes, const uint32_t *numbers, size_t count) {
    tr_planes planes = {tr_bytes_extend(bytes, tr_size_of(count, sizeof *numbers)), count, sizeof *numbers, 0};
    if (planes.next) tr_planes_split(&planes, numbers, count, sizeof *numbers);
}

void tr_read_column(tr_reader *reader, uint32_t *numbers, size_t count) {
    const unsigned char *planes = tr_read_span(reader, tr_size_of(count, sizeof *numbers));
    if (planes)
        tr_planes_join(planes, sizeof *numbers, numbers, count, sizeof *numbers);
    else if (count)
        memset(numbers, 0, count * sizeof *numbers);
}
