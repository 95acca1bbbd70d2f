// Data go in pieces, each with a canonical code of its own, or as they are where no code would pay.
//
// A piece is the size of its bits, or zero if it is stored; the length of each byte's code, in half a byte; the bits.
#include "base/huffman.h"

#include <stdlib.h>

enum {
    PIECE = 1 << 15,
    SYMBOLS = 256,
    LONGEST = 11, // bits in a code
    TABLE = 1 << LONGEST,
    PER_WORD = 5, // codes that fit in 64 bits beside a part of a byte
    LENGTHS_SIZE = SYMBOLS / 2,
};

// Gives each symbol its code, with the first bit lowest. False unless the codes use up exactly all strings of bits.
static bool assign_codes(const uint8_t lengths[SYMBOLS], uint16_t codes[SYMBOLS]) {
    uint32_t next[16] = {0}, used = 0;
    for (size_t i = 0; i < SYMBOLS; i++) {
        if (lengths[i] > LONGEST) return false;
        next[lengths[i]]++;
    }
    for (unsigned length = 1; length <= LONGEST; length++) {
        const uint32_t share = next[length] << (LONGEST - length);
        next[length] = used >> (LONGEST - length);
        used += share;
    }
    for (size_t i = 0; i < SYMBOLS; i++) {
        const uint32_t code = next[lengths[i]]++;
        codes[i] = 0;
        for (unsigned bit = 0; bit < lengths[i]; bit++)
            codes[i] = (uint16_t)((unsigned)codes[i] << 1 | (code >> bit & 1));
    }
    return used == TABLE;
}

// ---- Encoding ----

static void count_symbols(const unsigned char *data, size_t size, uint32_t counts[SYMBOLS]) {
    uint32_t lanes[4][SYMBOLS] = {{0}}; // so that a run of one byte does not wait on its own counter
    size_t i = 0;
    for (; i + 4 <= size; i += 4)
        for (size_t lane = 0; lane < 4; lane++) lanes[lane][data[i + lane]]++;
    for (; i < size; i++) lanes[0][data[i]]++;
    for (i = 0; i < SYMBOLS; i++) counts[i] = lanes[0][i] + lanes[1][i] + lanes[2][i] + lanes[3][i];
}

static int compare_leaves(const void *a, const void *b) {
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

// Each leaf is a count above a symbol, and they rise. None weighs less than `least`. Gives the longest length.
static unsigned build_tree(const uint32_t *leaves, size_t count, uint32_t least, uint8_t lengths[SYMBOLS]) {
    uint32_t weights[2 * SYMBOLS] = {0};
    uint16_t parents[2 * SYMBOLS] = {0};
    for (size_t i = 0; i < count; i++) weights[i] = leaves[i] >> 8 > least ? leaves[i] >> 8 : least;
    for (size_t made = count, leaf = 0, branch = count; made < 2 * count - 1; made++) {
        for (int side = 0; side < 2; side++) {
            const bool takes_leaf = leaf < count && (branch == made || weights[leaf] <= weights[branch]);
            const size_t lightest = takes_leaf ? leaf++ : branch++;
            weights[made] += weights[lightest];
            parents[lightest] = (uint16_t)made;
        }
    }
    uint8_t depths[2 * SYMBOLS] = {0};
    for (size_t i = 2 * count - 2; i-- > 0;) depths[i] = depths[parents[i]] + 1;
    for (size_t i = 0; i < count; i++) lengths[leaves[i] & 0xff] = depths[i];
    return depths[0];
}

// Gives the bytes that the codes of the data come to. Rare symbols count as commoner until no code is too long.
static size_t choose_lengths(const unsigned char *data, size_t size, uint8_t lengths[SYMBOLS]) {
    uint32_t counts[SYMBOLS], leaves[SYMBOLS];
    count_symbols(data, size, counts);
    size_t count = 0, bits = 0;
    for (uint32_t i = 0; i < SYMBOLS; i++)
        if (counts[i]) leaves[count++] = counts[i] << 8 | i;
    if (count == 1) leaves[count++] = data[0] ^ 1U; // a tree needs two
    qsort(leaves, count, sizeof *leaves, compare_leaves);
    for (uint32_t least = (uint32_t)size / TABLE + 1; build_tree(leaves, count, least, lengths) > LONGEST;) least *= 2;
    for (size_t i = 0; i < SYMBOLS; i++) bits += (size_t)counts[i] * lengths[i];
    return (bits + 7) / 8;
}

// It may write eight bytes past the last code.
static void write_codes(unsigned char *to, const unsigned char *data, size_t size, const uint8_t lengths[SYMBOLS]) {
    uint16_t codes[SYMBOLS];
    assign_codes(lengths, codes);
    uint64_t word = 0;
    unsigned held = 0;
    for (size_t i = 0; i < size;) {
        for (const size_t end = size - i < PER_WORD ? size : i + PER_WORD; i < end; i++) {
            word |= (uint64_t)codes[data[i]] << held;
            held += lengths[data[i]];
        }
        memcpy(to, &word, sizeof word);
        to += held / 8;
        word >>= held & ~7U;
        held %= 8;
    }
}

static void encode_piece(tr_bytes *out, const unsigned char *data, size_t size) {
    uint8_t lengths[SYMBOLS] = {0};
    const size_t coded = size > LENGTHS_SIZE ? choose_lengths(data, size, lengths) : size;
    if (coded + LENGTHS_SIZE + size / 32 >= size) {
        tr_bytes_add_number(out, 0);
        tr_bytes_add(out, data, size);
        return;
    }
    tr_bytes_add_number(out, coded);
    unsigned char *to = tr_bytes_extend(out, LENGTHS_SIZE + coded + sizeof(uint64_t));
    if (!to) return;
    for (size_t i = 0; i < LENGTHS_SIZE; i++) to[i] = (unsigned char)(lengths[2 * i] | lengths[2 * i + 1] << 4);
    write_codes(to + LENGTHS_SIZE, data, size, lengths);
    out->count -= sizeof(uint64_t);
}

void tr_huffman_encode(tr_bytes *out, const unsigned char *data, size_t size) {
    for (size_t done = 0; done < size; done += PIECE)
        encode_piece(out, data + done, size - done < PIECE ? size - done : PIECE);
}

// ---- Decoding ----

// For each string of the longest length: the symbol whose code starts it, above the length of that code.
static bool fill_table(const unsigned char *packed, uint16_t table[TABLE]) {
    uint8_t lengths[SYMBOLS];
    uint16_t codes[SYMBOLS];
    for (size_t i = 0; i < SYMBOLS; i++) lengths[i] = packed[i / 2] >> i % 2 * 4 & 15;
    if (!assign_codes(lengths, codes)) return false;
    for (size_t i = 0; i < SYMBOLS; i++)
        for (size_t at = codes[i]; lengths[i] && at < TABLE; at += (size_t)1 << lengths[i])
            table[at] = (uint16_t)(i << 8 | lengths[i]);
    return true;
}

static bool decode_piece(tr_reader *in, unsigned char *data, size_t size) {
    const size_t coded = (size_t)tr_read_number(in, size);
    if (coded == 0) {
        tr_read_bytes(in, data, size);
        return !in->failed;
    }
    uint16_t table[TABLE];
    const unsigned char *lengths = tr_read_span(in, LENGTHS_SIZE + coded);
    if (!lengths || !fill_table(lengths, table)) return false;
    const unsigned char *bits = lengths + LENGTHS_SIZE;
    size_t used = 0;
    for (size_t i = 0; i < size;) {
        uint64_t word = 0;
        if (TR_LIKELY_(used / 8 + sizeof word <= coded))
            memcpy(&word, bits + used / 8, sizeof word);
        else if (used / 8 < coded)
            memcpy(&word, bits + used / 8, coded - used / 8);
        word >>= used % 8;
        for (const size_t end = size - i < PER_WORD ? size : i + PER_WORD; i < end; i++) {
            const unsigned entry = table[word % TABLE];
            data[i] = (unsigned char)(entry >> 8);
            word >>= entry & 63;
            used += entry & 63;
        }
    }
    return (used + 7) / 8 == coded;
}

bool tr_huffman_decode(tr_reader *in, unsigned char *data, size_t size) {
    for (size_t done = 0; done < size; done += PIECE)
        if (!decode_piece(in, data + done, size - done < PIECE ? size - done : PIECE)) return false;
    return true;
}
