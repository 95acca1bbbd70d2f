// Writing a match recording, a block at a time.
#include "net/observers/match_file.h"

#include "base/error_text.h"
#include "base/text.h"
#include "net/observers/types.h"
#include "replay/outlet.h"

#include <troupe/log.h>

// What a killed process loses, in seconds.
static const float BLOCK_TIME = 1;

enum { BLOCK_START = TR_SECTION_HEAD + sizeof(tr_block_head) };

const tr_container_format tr_match_format = {
    {'\x89', 'T', 'R', 'M', 'A', 'T', '\r', '\n'}, TR_MATCH_RECORDING_VERSION, "match recording"};

struct tr_match_writer {
    tr_outlet outlet;

    tr_bytes block; // room for the two heads, and then the frames that wait
    tr_block_head head;
};

// Writes all of the block.
static void send(tr_match_writer *writer) {
    if (writer->head.first > TR_RECORDING_MAX_STEPS)
        tr_outlet_fail(&writer->outlet, "the recording has reached the limit of %d ticks", TR_RECORDING_MAX_STEPS);
    tr_outlet_send(&writer->outlet, &writer->block);
    writer->block.count = 0;
    tr_bytes_extend(&writer->block, BLOCK_START);
}

static void send_block(tr_match_writer *writer, uint8_t kind) {
    if (writer->outlet.failed) return;
    if (!writer->block.failed) {
        memcpy(writer->block.at + TR_SECTION_HEAD, &writer->head, sizeof writer->head);
        tr_section_wrap(writer->block.at, kind, writer->block.count - TR_SECTION_HEAD);
    }
    writer->head = (tr_block_head){.first = writer->head.first + writer->head.count};
    send(writer);
}

tr_match_writer *tr_match_writer_open(const tr_recorder_options *options, const tr_schema *schema, tr_error *error) {
    tr_match_writer *writer = tr_alloc_zero(sizeof *writer);
    tr_outlet_open(&writer->outlet, options);
    tr_bytes title = {0};
    tr_bytes_add_text(&title, options->game ? options->game : "");
    tr_bytes_add_text(&title, options->origin ? options->origin : "");
    tr_schema_describe(schema, &title);
    if (title.count > TR_MATCH_MOST_TITLE)
        tr_outlet_fail(&writer->outlet,
                       "cannot make the recording: the description of the game's types takes over 4 MiB");

    writer->block.failed = title.failed;
    tr_container_begin(&writer->block, &tr_match_format);
    tr_section_add(&writer->block, TR_MATCH_TITLE, title.at, title.count, NULL);
    tr_array_free(&title);
    send(writer);
    if (!writer->outlet.failed) return writer;
    tr_match_writer_close(writer, NULL, error);
    return NULL;
}

void tr_match_writer_flush(tr_match_writer *writer, const tr_still *still) {
    if (writer->outlet.failed || writer->head.count == 0) return;
    const uint32_t whole = writer->head.first;
    writer->head.hash = tr_still_hash(still);
    send_block(writer, TR_MATCH_BLOCK);
    if (writer->outlet.failed)
        tr_log(TR_LOG_ERROR, "%s; it ends after %u ticks, and the game goes on", tr_error_text(&writer->outlet.failure),
               whole);
}

void tr_match_writer_add(tr_match_writer *writer, tr_reader frame, const tr_still *still) {
    if (writer->outlet.failed) return;
    tr_bytes_add(&writer->block, frame.at, frame.left);
    if ((float)++writer->head.count * still->dt >= BLOCK_TIME) tr_match_writer_flush(writer, still);
}

bool tr_match_writer_close(tr_match_writer *writer, const tr_still *still, tr_error *error) {
    tr_match_writer_flush(writer, still);
    send_block(writer, TR_MATCH_END);
    tr_outlet_close(&writer->outlet);

    const bool whole = !writer->outlet.failed;
    if (!whole && error) *error = writer->outlet.failure;
    tr_array_free(&writer->block);
    tr_free(writer);
    return whole;
}
