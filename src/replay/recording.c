// Opening a recording: its sections are checked and its steps read. Key frames stay packed until they are needed.
#include "base/file.h"
#include "base/text.h"
#include "replay/recording_format.h"
#include "replay/recording_steps.h"
#include "saved/saved.h"

#include <troupe/unstable/recording.h>

#include <inttypes.h>

typedef struct opening {
    tr_step_reader steps;
    tr_bytes block, last_block;
    size_t unpacked;
    bool ended;
} opening;

bool tr_is_recording(const void *bytes, size_t size) {
    const size_t length = sizeof tr_recording_format.signature;
    return size >= length && memcmp(bytes, tr_recording_format.signature, length) == 0;
}

// ---- Sections ----

// These texts get printed, so a stranger's file must not bring a terminal's escapes or bytes that are no UTF-8.
const char *tr_read_printable(tr_reader *in) {
    char *text = (char *)tr_read_text(in);
    for (size_t at = 0, size = strlen(text); at < size;) {
        uint32_t c;
        const size_t length = tr_utf8_decode(text + at, size - at, &c);
        if (length && c >= ' ' && (c < 0x7f || c > 0x9f))
            at += length;
        else
            text[at++] = '?';
    }
    return text;
}

static bool read_title(tr_recording *recording, const tr_section *section) {
    if (section->kind != TR_SECTION_TITLE || !tr_section_unpack(section, NULL, &recording->head, NULL, NULL))
        return false;
    tr_reader in = {.at = recording->head.at, .left = recording->head.count};
    recording->info.game = tr_read_printable(&in);
    recording->info.origin = tr_read_printable(&in);
    return !in.failed;
}

static bool read_build(tr_recording *recording, const tr_section *section) {
    if (recording->info.physics_build || !tr_section_unpack(section, NULL, &recording->build, NULL, NULL)) return false;
    tr_reader in = {.at = recording->build.at, .left = recording->build.count};
    recording->info.physics_build = tr_read_printable(&in);
    return !in.failed;
}

static bool unpack_block(opening *o, const tr_section *section) {
    o->steps.too_large = section->size > TR_RECORDING_MAX_SIZE - o->unpacked;
    if (o->steps.too_large) return false;
    o->unpacked += section->size;
    const tr_bytes spare = o->last_block;
    o->last_block = o->block;
    o->block = spare;
    const bool unpacked = tr_section_unpack(section, &o->last_block, &o->block, NULL, NULL);
    o->steps.too_large = o->block.failed;
    return unpacked;
}

static bool read_section(opening *o, const tr_section *section) {
    tr_recording *recording = o->steps.recording;
    if (!recording->info.origin) return read_title(recording, section);
    if (o->ended || o->steps.crashed) return false;
    if (section->kind == TR_SECTION_BUILD) return read_build(recording, section);
    if (section->kind == TR_SECTION_KEY) {
        o->steps.too_large = !tr_array_try_push(&recording->keys, (tr_recorded_key){.section = *section});
        return !o->steps.too_large;
    }
    if (section->kind == TR_SECTION_CRASH)
        return tr_read_steps(&o->steps, section->stored, section->stored_size) && o->steps.crashed;
    if (!unpack_block(o, section)) return false;
    if (section->kind == TR_SECTION_STEPS) return tr_read_steps(&o->steps, o->block.at, o->block.count);

    tr_reader in = {.at = o->block.at, .left = o->block.count};
    o->ended = true;
    return section->kind == TR_SECTION_END && tr_read_number(&in, UINT32_MAX) == o->steps.blocks && !in.failed &&
           o->steps.named_keys + 1 == recording->keys.count;
}

// Leaves `in` at the section where it stopped.
static tr_recording_ending read_sections(opening *o, tr_reader *in) {
    for (;;) {
        tr_reader rest = *in;
        tr_section section;
        const tr_section_status status = tr_section_next(&rest, &section);
        if (status == TR_SECTION_NONE && o->ended) return TR_RECORDING_WHOLE;
        if (status == TR_SECTION_NONE && o->steps.crashed) return TR_RECORDING_CRASHED;
        if (status == TR_SECTION_NONE || (status == TR_SECTION_CUT && !o->ended)) return TR_RECORDING_CUT;
        if (status != TR_SECTION_SOUND || !read_section(o, &section)) return TR_RECORDING_DAMAGED;
        *in = rest;
    }
}

void tr_describe_fault(const tr_recording_info *info, size_t offset, bool plays, const char *file, tr_error *fault) {
    char cause[96], rest[64] = "and not even its start can be played";
    if (info->ending == TR_RECORDING_DAMAGED)
        tr_text_print_into(cause, sizeof cause, "is damaged in the block at byte %" PRIu64, (uint64_t)offset);
    else
        tr_text_print_into(cause, sizeof cause, "was cut short%s",
                           info->ending == TR_RECORDING_CUT ? "" : " by a crash");
    if (plays) tr_text_print_into(rest, sizeof rest, "and plays up to tick %" PRIu64, info->steps);
    tr_error_set(fault, file, 0, 0, "the recording %s, %s", cause, rest);
}

static bool read_all(tr_recording *recording, tr_error *error) {
    tr_recording_info *info = &recording->info;
    tr_reader in = {.at = recording->bytes, .left = info->size};
    if (!(info->version = (int)tr_container_open(&in, &tr_recording_format, recording->file, error))) return false;
    tr_array_resize(&recording->states, 1);
    tr_array_resize(&recording->keys, 1);

    opening o = {.steps.recording = recording};
    info->ending = read_sections(&o, &in);
    tr_step_reader_free(&o.steps);
    tr_array_free(&o.block);
    tr_array_free(&o.last_block);
    if (o.steps.too_large || recording->head.failed || recording->build.failed)
        return tr_error_set(error, recording->file, 0, 0,
                            "the recording is too large for the memory, or past the limits of %d steps and %d MiB",
                            TR_RECORDING_MAX_STEPS, TR_RECORDING_MAX_SIZE >> 20);

    info->steps = recording->steps.count ? recording->steps.count - 1 : 0;
    info->key_frames = o.steps.named_keys;
    if (info->ending != TR_RECORDING_WHOLE) {
        tr_describe_fault(info, info->size - in.left, recording->steps.count > 0, recording->file, &recording->fault);
        info->fault = &recording->fault;
    }
    return recording->steps.count > 0 ||
           tr_error_set(error, recording->file, 0, 0, "%s",
                        info->fault ? info->fault->message : "the recording is empty: it was given no step");
}

// ---- Opening and closing ----

// Takes `bytes`.
static tr_recording *open_owned(unsigned char *bytes, size_t size, const char *file, tr_error *error) {
    tr_recording *recording = tr_alloc_zero(sizeof *recording);
    recording->bytes = bytes;
    recording->info.size = size;
    recording->file = tr_text_copy(file);
    if (read_all(recording, error)) return recording;
    tr_recording_close(recording);
    return NULL;
}

tr_recording *tr_recording_open(const char *path, tr_error *error) {
    size_t size;
    unsigned char *bytes = tr_file_read(path, TR_RECORDING_MAX_SIZE, &size, error);
    return bytes ? open_owned(bytes, size, path, error) : NULL;
}

unsigned char *tr_copy_recording(const void *bytes, size_t size, const char *file, tr_error *error) {
    unsigned char *copy = size <= TR_RECORDING_MAX_SIZE ? tr_try_alloc(size) : NULL;
    if (!copy) {
        tr_error_set(error, file, 0, 0, "the recording is too large for the memory, or past the limit of %d MiB",
                     TR_RECORDING_MAX_SIZE >> 20);
        return NULL;
    }
    if (size) memcpy(copy, bytes, size);
    return copy;
}

tr_recording *tr_recording_open_bytes(const void *bytes, size_t size, const char *file, tr_error *error) {
    unsigned char *copy = tr_copy_recording(bytes, size, file, error);
    return copy ? open_owned(copy, size, file, error) : NULL;
}

void tr_recording_close(tr_recording *recording) {
    if (!recording) return;
    tr_array_free(&recording->head);
    tr_array_free(&recording->build);
    tr_array_free(&recording->steps);
    tr_array_free(&recording->placings);
    tr_array_free(&recording->states);
    tr_array_free(&recording->keys);
    tr_array_free(&recording->actions);
    tr_array_free(&recording->commands);
    tr_array_free(&recording->notes);
    tr_array_free(&recording->note_bytes);
    tr_free(recording->bytes);
    tr_free(recording->file);
    tr_free(recording);
}

// ---- Looking inside ----

const tr_recording_info *tr_recording_info_of(const tr_recording *recording) {
    return &recording->info;
}

tr_recorded_step tr_recording_step(const tr_recording *recording, uint64_t step) {
    if (step >= recording->steps.count) return (tr_recorded_step){0};
    size_t count;
    const tr_placing *placings = tr_placings_of(recording, (size_t)step, &count);
    const tr_recorded_state *state = &recording->states.at[placings[count - 1].state];
    const tr_step_entry *entry = &recording->steps.at[step];
    return (tr_recorded_step){state->key != 0, entry->replaced, entry->rewound, state->has_check};
}

tr_saved *tr_recorded_key_open(const tr_recording *recording, uint32_t key, tr_key_reader *reader, tr_error *error) {
    const tr_recorded_key *keys = recording->keys.at;
    const uint32_t base = keys[key].base ? keys[key].base : key;
    if (reader->base_key != base) {
        reader->base_key = 0;
        if (!tr_section_unpack(&keys[base].section, NULL, &reader->base, recording->file, error)) return NULL;
        reader->base_key = base;
    }
    if (base != key && !tr_section_unpack(&keys[key].section, &reader->base, &reader->plain, recording->file, error))
        return NULL;
    const tr_bytes *plain = base == key ? &reader->base : &reader->plain;
    return tr_saved_open(plain->at, plain->count, recording->file, error);
}

void tr_key_reader_free(tr_key_reader *reader) {
    tr_array_free(&reader->base);
    tr_array_free(&reader->plain);
}

bool tr_recording_check(const tr_recording *recording, tr_error *error) {
    if (recording->info.ending == TR_RECORDING_DAMAGED)
        return tr_error_set(error, recording->file, 0, 0, "%s", recording->fault.message);
    tr_key_reader reader = {0};
    bool sound = true;
    for (uint32_t key = 1; sound && key <= recording->info.key_frames; key++) {
        tr_saved *saved = tr_recorded_key_open(recording, key, &reader, error);
        sound = saved != NULL;
        tr_saved_close(saved);
    }
    tr_key_reader_free(&reader);
    return sound;
}
