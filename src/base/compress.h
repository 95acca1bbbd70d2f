// A small, fast compressor. The same data give the same bytes on every machine.
#ifndef TROUPE_BASE_COMPRESS_H
#define TROUPE_BASE_COMPRESS_H

#include "base/bytes.h"

/// Appends the data, and not their size, which is at most 1 GiB. So is that of `earlier`, which may be empty: what the
/// data share with it takes next to no room.
TR_INTERNAL void tr_compress(tr_bytes *out, const void *data, size_t size, const tr_bytes *earlier);

/// Appends the `size` bytes that were compressed. False if `in` holds anything else, or if `out` has failed.
TR_INTERNAL bool tr_decompress(tr_reader *in, tr_bytes *out, size_t size, const tr_bytes *earlier);

#endif
