// Operations, and the blocks that they are written in.
#include "replay/tape.h"

#include "base/hash.h"
#include "base/text.h"
#include "replay/outside.h"

// A block is written once it has either of these: what a killed process loses, against the cost of a section's head.
enum { STEPS_IN_A_BLOCK = 60, BYTES_IN_A_BLOCK = 1 << 16 };

// What ends a salvaged block beside its noise: the CRASH, and the noise's size.
enum { SALVAGE_ROOM = 2 + sizeof(uint32_t) };

const tr_container_format tr_recording_format = {
    {'\x89', 'T', 'R', 'R', 'E', 'C', '\r', '\n'}, TR_RECORDING_VERSION, "recording"};

static void check_memory(tr_tape *tape) {
    if (tape->section.failed || tape->block.failed || tape->noise.failed || tape->last_block.failed)
        tr_outlet_fail(&tape->outlet, "out of memory while recording");
}

// ---- Writing ----

void tr_tape_write_section(tr_tape *tape) {
    check_memory(tape);
    if (tape->unpacked > TR_RECORDING_MAX_SIZE)
        tr_outlet_fail(&tape->outlet, "the recording has reached the limit of %d MiB", TR_RECORDING_MAX_SIZE >> 20);
    tr_outlet_send(&tape->outlet, &tape->section);
    tape->section.count = 0;
}

static void begin_block(tr_tape *tape) {
    tape->block.count = tape->noise.count = tape->waiting_steps = 0;
    tr_bytes_extend(&tape->block, TR_SECTION_HEAD);
    tr_bytes_add_number(&tape->block, tape->blocks);
}

static void end_block(tr_tape *tape) {
    const uint32_t size = (uint32_t)tape->noise.count;
    tr_bytes_add(&tape->block, tape->noise.at, size);
    tr_bytes_add(&tape->block, &size, sizeof size);
}

void tr_tape_flush(tr_tape *tape) {
    end_block(tape);
    check_memory(tape);
    if (tape->outlet.failed) return;
    const size_t size = tape->block.count - TR_SECTION_HEAD;
    tape->unpacked += size;
    if (size <= TR_SECTION_LIMIT)
        tr_section_add(&tape->section, TR_SECTION_STEPS, tape->block.at + TR_SECTION_HEAD, size, &tape->last_block);
    tape->last_block.count = 0;
    tr_bytes_add(&tape->last_block, tape->block.at + TR_SECTION_HEAD, size);
    tr_tape_write_section(tape);
    tape->blocks++;
    begin_block(tape);
}

void tr_tape_prepare_salvage(tr_tape *tape) {
    const size_t room = tape->noise.count + SALVAGE_ROOM;
    if (tr_bytes_extend(&tape->block, room)) tape->block.count -= room;
    check_memory(tape);
}

bool tr_tape_salvage(tr_tape *tape, bool in_tick) {
    if (tape->outlet.failed) return false;
    tr_bytes_add(&tape->block, (unsigned char[]){TR_OP_CRASH, in_tick}, 2);
    end_block(tape);
    tr_section_wrap(tape->block.at, TR_SECTION_CRASH, tape->block.count - TR_SECTION_HEAD);
    return tr_outlet_send_raw(&tape->outlet, tape->block.at, tape->block.count);
}

// ---- Operations ----

void tr_tape_put(tr_tape *tape, tr_operation operation) {
    tape->states += operation >= TR_OP_WORLD && operation <= TR_OP_INPUT && operation != TR_OP_KEY;
    if (tape->states > TR_RECORDING_MAX_STEPS || tape->placings > TR_RECORDING_MAX_STEPS)
        tr_outlet_fail(&tape->outlet, "the recording has reached the limit of %d steps", TR_RECORDING_MAX_STEPS);
    tr_bytes_add(&tape->block, &(unsigned char){(unsigned char)operation}, 1);
}

void tr_tape_number(tr_tape *tape, uint64_t number) {
    tr_bytes_add_number(&tape->block, number);
}

void tr_tape_choose(tr_tape *tape, int layer) {
    if (layer == tape->layer) return;
    tape->layer = layer;
    tr_tape_put(tape, TR_OP_LAYER);
    tr_tape_number(tape, (uint64_t)layer);
}

static size_t channel_of(tr_tape *tape, tr_action action) {
    const uint64_t key = action.name ^ tr_mix64(action.player);
    uint64_t index = tape->courses.count;
    if (tr_map_get(&tape->channels, key, &index)) return (size_t)index;
    tr_map_set(&tape->channels, key, index);
    tr_array_push(&tape->courses, (tr_course){0});

    const char *text = tr_name_text((tr_name){action.name});
    tr_tape_put(tape, TR_OP_CHANNEL);
    tr_tape_number(tape, action.player);
    tr_bytes_add_text(&tape->block, text);
    if (!*text) tr_tape_number(tape, action.name);
    return (size_t)index;
}

void tr_tape_action(tr_tape *tape, tr_action action) {
    const size_t index = channel_of(tape, action);
    const unsigned edges = (action.pressed ? TR_ACTION_PRESSED : 0) | (action.released ? TR_ACTION_RELEASED : 0);
    tr_tape_put(tape, (tr_operation)(TR_OP_ACTION | edges | (index < TR_ACTION_INDEX ? index : TR_ACTION_INDEX)));
    if (index >= TR_ACTION_INDEX) tr_tape_number(tape, index);

    uint32_t bits;
    memcpy(&bits, &action.value, sizeof bits);
    tr_bytes_add_number(&tape->noise, bits ? (uint64_t)tr_course_encode(&tape->courses.at[index], bits) + 1 : 0);
}

static void put_scratch(tr_tape *tape) {
    tr_tape_number(tape, tape->scratch.count);
    tr_bytes_add(&tape->block, tape->scratch.at, tape->scratch.count);
    tape->block.failed |= tape->scratch.failed;
    tape->scratch.count = 0;
}

void tr_tape_commands(tr_tape *tape, const tr_world *w) {
    tr_tape_put(tape, TR_OP_COMMANDS);
    tr_input_pack_commands(w, &tape->scratch);
    put_scratch(tape);
}

void tr_tape_tick(tr_tape *tape, const uint64_t *hash) {
    tr_tape_put(tape, hash ? TR_OP_CHECKED_TICK : TR_OP_TICK);
    if (hash) tr_bytes_add(&tape->noise, &(uint16_t){(uint16_t)*hash}, sizeof(uint16_t));
}

void tr_tape_note(tr_tape *tape, const void *note, size_t size) {
    if (size == tape->note.count && (size == 0 || memcmp(note, tape->note.at, size) == 0)) return;
    if (!tr_array_try_resize(&tape->note, size)) {
        tape->block.failed = true;
        return;
    }
    tr_tape_put(tape, TR_OP_NOTE);
    tr_tape_number(tape, size);
    tr_note_changes(&tape->scratch, tape->note.at, note, size);
    put_scratch(tape);
    if (size) memcpy(tape->note.at, note, size);
}

void tr_tape_step(tr_tape *tape, size_t worlds) {
    tape->placings += (uint32_t)worlds;
    tr_tape_put(tape, TR_OP_STEP);
    const bool first = tape->steps++ == 0;
    if (++tape->waiting_steps >= STEPS_IN_A_BLOCK || tape->block.count >= BYTES_IN_A_BLOCK || first)
        tr_tape_flush(tape);
}

// ---- Opening and closing ----

static void write_scratch(tr_tape *tape, uint8_t kind) {
    tape->section.failed |= tape->scratch.failed;
    tr_section_add(&tape->section, kind, tape->scratch.at, tape->scratch.count, NULL);
    tape->scratch.count = 0;
    tr_tape_write_section(tape);
}

void tr_tape_open(tr_tape *tape, const tr_recorder_options *options) {
    tr_outlet_open(&tape->outlet, options);
    begin_block(tape);
    tr_tape_prepare_salvage(tape);

    tr_container_begin(&tape->section, &tr_recording_format);
    tr_bytes_add_text(&tape->scratch, options->game ? options->game : "");
    tr_bytes_add_text(&tape->scratch, options->origin ? options->origin : "");
    write_scratch(tape, TR_SECTION_TITLE);
}

void tr_tape_name_build(tr_tape *tape, const tr_world *w) {
    const char *build = tape->build_named ? NULL : tr_world_module(w, TR_PHYSICS_BUILD_MODULE);
    if (!build) return;
    tape->build_named = true;
    tr_bytes_add_text(&tape->scratch, build);
    write_scratch(tape, TR_SECTION_BUILD);
}

void tr_tape_close(tr_tape *tape) {
    tr_tape_flush(tape);
    tr_bytes_add_number(&tape->scratch, tape->blocks);
    write_scratch(tape, TR_SECTION_END);
    tr_outlet_close(&tape->outlet);

    for (size_t i = 0; i < tape->bases.count; i++) tr_array_free(&tape->bases.at[i].plain);
    tr_array_free(&tape->bases);
    tr_array_free(&tape->block);
    tr_array_free(&tape->noise);
    tr_array_free(&tape->last_block);
    tr_array_free(&tape->courses);
    tr_array_free(&tape->note);
    tr_array_free(&tape->plain);
    tr_array_free(&tape->section);
    tr_array_free(&tape->scratch);
    tr_map_free(&tape->channels);
}
