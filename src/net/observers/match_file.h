// The file of a match recording: a container of sections. docs/observers.md describes it, and none of it may change.
#ifndef TROUPE_NET_OBSERVERS_MATCH_FILE_H
#define TROUPE_NET_OBSERVERS_MATCH_FILE_H

#include "base/container.h"
#include "net/observers/film.h"

#include <troupe/observers.h>
#include <troupe/unstable/match_recording.h>

extern const tr_container_format tr_match_format;

enum {
    TR_MATCH_TITLE = 'T', // two texts, the game and the origin; and the description of the schema
    TR_MATCH_BLOCK = 'F', // not compressed: a block's head, and its frames
    TR_MATCH_END = 'E',   // not compressed: a block's head, of no frames
};

/// In bytes, before compression. A reader needs some forty times as much.
enum { TR_MATCH_MOST_TITLE = 4 << 20 };

/// How many words of stills a reader hashes: at any rate, and for each byte that it has read.
enum { TR_MATCH_FREE_WORDS = 1 << 20, TR_MATCH_WORDS_PER_BYTE = 256 };

/// Only the first frame of a block can be a key frame.
typedef struct tr_block_head {
    uint32_t first, count;
    uint64_t hash; // of the last one's still
} tr_block_head;

// ---- match_write.c ----

typedef struct tr_match_writer tr_match_writer;

/// NULL and an error if the file cannot be made.
tr_match_writer *tr_match_writer_open(const tr_recorder_options *options, const tr_schema *schema, tr_error *error);

/// Takes a frame, after which its stream's still is `still`. A failure is logged, and later calls do nothing.
void tr_match_writer_add(tr_match_writer *writer, tr_reader frame, const tr_still *still);

/// Writes the frames that wait, as it must before a key frame. `still` is the last one's.
void tr_match_writer_flush(tr_match_writer *writer, const tr_still *still);

/// Ends the file and frees the writer. False and an error unless all was written.
bool tr_match_writer_close(tr_match_writer *writer, const tr_still *still, tr_error *error);

// ---- match_open.c ----

typedef struct tr_match_block {
    tr_block_head head;
    tr_reader frames;
    uint32_t key; // the block whose key frame it builds on, which may be itself
} tr_match_block;

struct tr_match_recording {
    tr_match_recording_info info;
    char *file; // or NULL
    unsigned char *bytes;
    tr_bytes title;
    tr_reader types;
    TR_ARRAY(tr_match_block) blocks;
    TR_ARRAY(uint64_t) scene_starts;
    char scene[TR_MAX_SCENE];
    tr_error fault;
};

/// A reader of a recording. All zero is at its start.
typedef struct tr_match_cursor {
    tr_coder coder;
    uint32_t next, block;
    tr_reader in;            // at that frame
    uint64_t passed, hashed; // the bytes of the blocks that it has read, and about the words that it has hashed
} tr_match_cursor;

/// Makes the cursor's still that of a frame, from 0, which the recording has. False and an error if that is damaged.
bool tr_match_read(const tr_match_recording *match, tr_match_cursor *cursor, uint32_t frame, tr_error *error);

/// Fills the error for a frame that makes no sense, and gives false.
bool tr_match_damaged(const tr_match_recording *match, uint32_t frame, tr_error *error);

#endif
