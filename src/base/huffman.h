// The compressor's second stage: shorter codes for commoner bytes.
#ifndef TROUPE_BASE_HUFFMAN_H
#define TROUPE_BASE_HUFFMAN_H

#include "base/bytes.h"

// Appends at least a bit for each byte, and not their number.
void tr_huffman_encode(tr_bytes *out, const unsigned char *data, size_t size);

// False for what tr_huffman_encode cannot have made of `size` bytes.
bool tr_huffman_decode(tr_reader *in, unsigned char *data, size_t size);

#endif
