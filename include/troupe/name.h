// Interned text: a name is eight bytes of plain data that compare in one instruction. Any thread may call these.
#ifndef TROUPE_NAME_H
#define TROUPE_NAME_H

#include <troupe/error.h>

TR_BEGIN_C_

/// A fixed 64-bit hash of a text, the same in every process and on every machine. Zero is the empty text.
typedef struct tr_name {
    uint64_t hash;
} tr_name;

/// The name of `text`, which is copied and kept until the process ends. NULL and "" give zero. Aborts if another text
/// has the same hash.
TR_API tr_name tr_intern(const char *text);

/// As tr_intern, for text from a file or a peer: a collision or a lack of memory gives false and an error.
TR_API bool tr_try_intern(const char *text, tr_name *name, tr_error *error);

/// The text of `name`, valid until the process ends. Gives "" for zero, and for a name not interned in this process.
TR_API const char *tr_name_text(tr_name name);

/// Whether two names stand for the same text.
static inline bool tr_name_same(tr_name a, tr_name b) {
    return a.hash == b.hash;
}

TR_END_C_

#endif
