// Writing and checking a container's head and sections.
#include "base/container.h"

#include "base/compress.h"
#include "base/hash.h"

// The head has a check of its own, so that a damaged size is not taken for a file that was cut short.
typedef struct section_head {
    uint8_t kind, needs_earlier;
    uint16_t check; // of the head, with zero here
    uint32_t stored_size, size;
    uint32_t checksum[2]; // of the stored bytes
} section_head;

TR_STATIC_ASSERT_(sizeof(section_head) == TR_SECTION_HEAD, "a section's head has no padding");

enum { FREE_SIZE = 1 << 20, MOST_GAIN = 1024 };

static const tr_bytes nothing;

void tr_container_begin(tr_bytes *out, const tr_container_format *format) {
    tr_bytes_add(out, format->signature, sizeof format->signature);
    tr_bytes_add(out, &format->version, sizeof format->version);
}

uint32_t tr_container_open(tr_reader *in, const tr_container_format *format, const char *file, tr_error *error) {
    const size_t seen = in->left < sizeof format->signature ? in->left : sizeof format->signature;
    if (seen == 0) return tr_error_set(error, file, 0, 0, "this is no %s: the file is empty", format->noun);
    if (memcmp(in->at, format->signature, seen) != 0)
        return tr_error_set(error, file, 0, 0, "this is no %s", format->noun);
    uint32_t version;
    tr_read_span(in, sizeof format->signature);
    tr_read_bytes(in, &version, sizeof version);
    if (in->failed) return tr_error_set(error, file, 0, 0, "the %s is cut short", format->noun);
    if (version == 0) return tr_error_set(error, file, 0, 0, "the %s is damaged: it has no version", format->noun);
    if (version <= format->version) return version;
    return tr_error_set(error, file, 0, 0,
                        "this %s has format version %u, and needs a newer troupe: this one reads up to %u",
                        format->noun, version, format->version);
}

// A section is padded to this, and refused below it, so a small file cannot ask for much memory.
static size_t least_stored_size(size_t size, const tr_bytes *earlier) {
    return size > earlier->count + FREE_SIZE ? (size - earlier->count - FREE_SIZE) / MOST_GAIN : 0;
}

static uint16_t check_of(section_head head) {
    head.check = 0;
    return (uint16_t)tr_hash_bytes(&head, sizeof head);
}

void tr_section_seal(unsigned char *head) {
    section_head sealed;
    memcpy(&sealed, head, sizeof sealed);
    const uint64_t checksum = tr_hash_bytes(head + sizeof sealed, sealed.stored_size);
    memcpy(sealed.checksum, &checksum, sizeof checksum);
    sealed.check = check_of(sealed);
    memcpy(head, &sealed, sizeof sealed);
}

void tr_section_wrap(unsigned char *head, uint8_t kind, size_t size) {
    const section_head plain = {.kind = kind, .stored_size = (uint32_t)size, .size = (uint32_t)size};
    memcpy(head, &plain, sizeof plain);
    tr_section_seal(head);
}

// Enough to tell the right earlier buffer from a wrong one.
static uint32_t fingerprint(const tr_bytes *earlier) {
    return (uint32_t)tr_hash_bytes(earlier->at, earlier->count);
}

void tr_section_add(tr_bytes *out, uint8_t kind, const void *data, size_t size, const tr_bytes *earlier) {
    if (!earlier) earlier = &nothing;
    TR_ASSERT(size <= TR_SECTION_LIMIT && earlier->count <= TR_SECTION_LIMIT, "tr_section_add: too many bytes");
    const size_t start = out->count, body = start + TR_SECTION_HEAD;
    tr_bytes_extend(out, TR_SECTION_HEAD);
    if (earlier->count) tr_bytes_add(out, &(uint32_t){fingerprint(earlier)}, sizeof(uint32_t));
    tr_compress(out, data, size, earlier);
    const size_t least = body + least_stored_size(size, earlier);
    if (out->count < least) out->failed |= !tr_array_try_resize(out, least);
    if (out->failed) return;
    const section_head head = {.kind = kind,
                               .needs_earlier = earlier->count != 0,
                               .stored_size = (uint32_t)(out->count - body),
                               .size = (uint32_t)size};
    memcpy(out->at + start, &head, sizeof head);
    tr_section_seal(out->at + start);
}

tr_section_status tr_section_next(tr_reader *in, tr_section *section) {
    section_head head;
    if (in->left < sizeof head) return in->left ? TR_SECTION_CUT : TR_SECTION_NONE;
    memcpy(&head, in->at, sizeof head);
    if (head.check != check_of(head) || head.needs_earlier > 1) return TR_SECTION_DAMAGED;
    if (head.stored_size > in->left - sizeof head) return TR_SECTION_CUT;
    const uint64_t checksum = tr_hash_bytes(in->at + sizeof head, head.stored_size);
    if (memcmp(head.checksum, &checksum, sizeof checksum) != 0) return TR_SECTION_DAMAGED;
    *section = (tr_section){head.kind, head.needs_earlier, head.size, in->at + sizeof head, head.stored_size};
    tr_read_span(in, sizeof head + head.stored_size);
    return TR_SECTION_SOUND;
}

bool tr_section_unpack(const tr_section *section, const tr_bytes *earlier, tr_bytes *out, const char *file,
                       tr_error *error) {
    if (!earlier || !section->needs_earlier) earlier = &nothing;
    tr_reader in = {section->stored, section->stored_size, false};
    out->count = 0;
    out->failed = false;
    if (section->size > TR_SECTION_LIMIT)
        return tr_error_set(error, file, 0, 0, "the file would unpack to more than the limit of %d MiB",
                            TR_SECTION_LIMIT >> 20);
    if (section->needs_earlier) {
        uint32_t wanted;
        tr_read_bytes(&in, &wanted, sizeof wanted);
        if (!earlier->count || wanted != fingerprint(earlier))
            return tr_error_set(error, file, 0, 0, "the file is damaged: a section builds on another that is missing");
    }
    if (section->stored_size < least_stored_size(section->size, earlier))
        return tr_error_set(error, file, 0, 0, "the file would unpack to more than the limit of %d times its size",
                            MOST_GAIN);
    if (tr_decompress(&in, out, section->size, earlier)) return true;
    out->count = 0;
    return tr_error_set(error, file, 0, 0, "%s",
                        out->failed ? "out of memory while reading the file"
                                    : "the file is damaged: a section does not unpack");
}
