// The frame of every binary file: a signature and a version, then sections, each compressed and checksummed by itself,
// so that a file which was cut short is good up to its last whole one.
#ifndef TROUPE_BASE_CONTAINER_H
#define TROUPE_BASE_CONTAINER_H

#include "base/bytes.h"

enum {
    TR_CONTAINER_HEAD = 12,    // bytes before the first section
    TR_SECTION_HEAD = 20,      // and before each section's data
    TR_SECTION_LIMIT = 1 << 30 // of bytes in a section, unpacked
};

typedef struct tr_container_format {
    char signature[8];
    uint32_t version; // what is written, and the newest that is read
    const char *noun; // for errors: "saved game"
} tr_container_format;

TR_INTERNAL void tr_container_begin(tr_bytes *out, const tr_container_format *format);

/// Passes the head, and gives the file's version. Zero and an error for another kind of file, or a newer one.
TR_INTERNAL uint32_t tr_container_open(tr_reader *in, const tr_container_format *format, const char *file,
                                       tr_error *error);

/// Appends a section of at most TR_SECTION_LIMIT bytes. What the data share with `earlier`, which may be NULL, takes
/// next to no room; unpacking then needs the same bytes.
TR_INTERNAL void tr_section_add(tr_bytes *out, uint8_t kind, const void *data, size_t size, const tr_bytes *earlier);

typedef struct tr_section {
    uint8_t kind;
    bool needs_earlier;
    size_t size;                 // unpacked
    const unsigned char *stored; // points into the file
    size_t stored_size;
} tr_section;

typedef enum tr_section_status {
    TR_SECTION_SOUND,
    TR_SECTION_NONE,    // the file has ended
    TR_SECTION_CUT,     // it ends within the section
    TR_SECTION_DAMAGED, // a checksum is wrong
} tr_section_status;

/// Checks the next section's checksums, and passes it if it is sound.
TR_INTERNAL tr_section_status tr_section_next(tr_reader *in, tr_section *section);

/// Replaces what `out` holds, which is not `earlier`. Sizes past the limits are refused before anything is allocated.
TR_INTERNAL bool tr_section_unpack(const tr_section *section, const tr_bytes *earlier, tr_bytes *out, const char *file,
                                   tr_error *error);

/// Makes the `size` bytes that follow the room at `head` a section as they are. tr_section_unpack is not for such a
/// one: read its `stored`. A signal handler may call it.
TR_INTERNAL void tr_section_wrap(unsigned char *head, uint8_t kind, size_t size);

/// Sets the checksums of the section at `head` from its other bytes, which must all be there.
TR_INTERNAL void tr_section_seal(unsigned char *head);

#endif
