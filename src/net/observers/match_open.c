// Opening a match recording: its blocks are checked and listed. Frames stay as they are until they are needed.
#include "net/observers/match_file.h"

#include "base/file.h"
#include "base/text.h"
#include "net/observers/types.h"
#include "replay/recording_format.h"

bool tr_is_match_recording(const void *bytes, size_t size) {
    const size_t length = sizeof tr_match_format.signature;
    return size >= length && memcmp(bytes, tr_match_format.signature, length) == 0;
}

// ---- Sections ----

typedef struct opening {
    tr_match_recording *match;
    tr_still key; // the last
    bool ended;
} opening;

static bool read_title(tr_match_recording *match, const tr_section *section) {
    if (section->kind != TR_MATCH_TITLE || section->size > TR_MATCH_MOST_TITLE ||
        !tr_section_unpack(section, NULL, &match->title, NULL, NULL))
        return false;
    match->types = (tr_reader){.at = match->title.at, .left = match->title.count};
    match->info.recording.game = tr_read_printable(&match->types);
    match->info.recording.origin = tr_read_printable(&match->types);
    tr_cast cast;
    const bool sound = tr_cast_read(&cast, match->types, NULL);
    tr_cast_free(&cast);
    return sound;
}

static bool add_block(opening *o, tr_match_block block) {
    tr_match_recording *match = o->match;
    const uint32_t world = o->key.world, index = (uint32_t)match->blocks.count;
    tr_bit_reader first = tr_read_frame(&(tr_reader){block.frames.at, block.frames.left, false});
    const bool is_key = tr_read_key(&first, &o->key);
    if (first.failed || block.head.count == 0 || (!is_key && index == 0)) return false;
    block.key = is_key ? index : match->blocks.at[index - 1].key;
    const uint64_t end = (uint64_t)block.head.first + block.head.count;
    if (end > TR_RECORDING_MAX_STEPS ||
        end - (is_key ? block.head : match->blocks.at[block.key].head).first > TR_LONGEST_STRETCH)
        return false;

    if (index == 0) {
        memcpy(match->scene, o->key.scene, sizeof match->scene);
        match->info.scene = tr_read_printable(&(tr_reader){(unsigned char *)match->scene, sizeof match->scene, false});
        match->info.dt = o->key.dt;
    }
    tr_array_push(&match->blocks, block);
    if (index == 0 || o->key.world != world) tr_array_push(&match->scene_starts, block.head.first + 1);
    match->info.scene_starts = match->scene_starts.at;
    match->info.scenes = match->scene_starts.count;
    match->info.recording.key_frames += is_key;
    match->info.recording.steps = match->info.recording.ticks = end;
    return true;
}

static bool read_section(opening *o, const tr_section *section) {
    if (!o->match->info.recording.origin) return read_title(o->match, section);
    tr_match_block block = {.frames = {section->stored, section->stored_size, false}};
    tr_read_bytes(&block.frames, &block.head, sizeof block.head);
    if (o->ended || block.frames.failed || block.head.first != o->match->info.recording.steps) return false;
    o->ended = section->kind == TR_MATCH_END;
    return o->ended || (section->kind == TR_MATCH_BLOCK && add_block(o, block));
}

// Leaves `in` at the section where it stopped.
static tr_recording_ending read_sections(tr_match_recording *match, tr_reader *in) {
    for (opening o = {.match = match};;) {
        tr_reader rest = *in;
        tr_section section;
        const tr_section_status status = tr_section_next(&rest, &section);
        if (status == TR_SECTION_NONE && o.ended) return TR_RECORDING_WHOLE;
        if (status == TR_SECTION_NONE || (status == TR_SECTION_CUT && !o.ended)) return TR_RECORDING_CUT;
        if (status != TR_SECTION_SOUND || !read_section(&o, &section)) return TR_RECORDING_DAMAGED;
        *in = rest;
    }
}

static bool read_all(tr_match_recording *match, tr_error *error) {
    tr_recording_info *info = &match->info.recording;
    tr_reader in = {.at = match->bytes, .left = info->size};
    if (!(info->version = (int)tr_container_open(&in, &tr_match_format, match->file, error))) return false;
    info->ending = read_sections(match, &in);
    if (match->title.failed) return tr_error_set(error, match->file, 0, 0, "out of memory while reading the file");
    if (info->ending != TR_RECORDING_WHOLE) {
        tr_describe_fault(info, info->size - in.left, info->steps > 0, match->file, &match->fault);
        info->fault = &match->fault;
    }
    return info->steps > 0 ||
           tr_error_set(error, match->file, 0, 0, "%s",
                        info->fault ? info->fault->message : "the recording is empty: it ended before the match began");
}

// ---- Opening and closing ----

// Takes `bytes`.
static tr_match_recording *open_owned(unsigned char *bytes, size_t size, const char *file, tr_error *error) {
    tr_match_recording *match = tr_alloc_zero(sizeof *match);
    match->bytes = bytes;
    match->info.recording.size = size;
    match->file = tr_text_copy(file);
    if (read_all(match, error)) return match;
    tr_match_recording_close(match);
    return NULL;
}

tr_match_recording *tr_match_recording_open(const char *path, tr_error *error) {
    size_t size;
    unsigned char *bytes = tr_file_read(path, TR_RECORDING_MAX_SIZE, &size, error);
    return bytes ? open_owned(bytes, size, path, error) : NULL;
}

tr_match_recording *tr_match_recording_open_bytes(const void *bytes, size_t size, const char *file, tr_error *error) {
    unsigned char *copy = tr_copy_recording(bytes, size, file, error);
    return copy ? open_owned(copy, size, file, error) : NULL;
}

void tr_match_recording_close(tr_match_recording *match) {
    if (!match) return;
    tr_array_free(&match->title);
    tr_array_free(&match->blocks);
    tr_array_free(&match->scene_starts);
    tr_free(match->bytes);
    tr_free(match->file);
    tr_free(match);
}

const tr_match_recording_info *tr_match_recording_info_of(const tr_match_recording *match) {
    return &match->info;
}

// ---- Frames ----

bool tr_match_damaged(const tr_match_recording *match, uint32_t frame, tr_error *error) {
    return tr_error_set(error, match->file, 0, 0, "the recording is damaged at tick %u", frame + 1);
}

static const tr_match_block *block_of(const tr_match_recording *match, uint32_t frame) {
    size_t low = 0;
    for (size_t high = match->blocks.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(match->blocks.at[middle].head.first <= frame ? &low : &high) = middle;
    }
    return &match->blocks.at[low];
}

// A block of a few bytes can stand for a still of any size. So that a file costs in proportion to its length, some of
// many such go unchecked. A server's blocks, of a second each, are far larger than that.
static bool has_its_hash(tr_match_cursor *cursor, const tr_match_block *block) {
    cursor->passed += sizeof block->head + block->frames.left;
    if (cursor->hashed > TR_MATCH_FREE_WORDS + cursor->passed * TR_MATCH_WORDS_PER_BYTE) return true;
    cursor->hashed += cursor->coder.reserved + cursor->coder.still.slots.count;
    return tr_still_hash(&cursor->coder.still) == block->head.hash;
}

static bool read_next(const tr_match_recording *match, tr_match_cursor *cursor) {
    const tr_match_block *block = &match->blocks.at[cursor->block];
    const bool is_first = cursor->next == block->head.first;
    if (is_first) cursor->in = block->frames;
    tr_bit_reader frame = tr_read_frame(&(tr_reader){cursor->in.at, cursor->in.left, false});
    const bool is_key = tr_get_flag(&frame);
    if ((is_key && !is_first) || !tr_coder_read(&cursor->coder, &cursor->in)) return false;
    if (cursor->next + 1 - block->head.first == block->head.count) {
        if (cursor->in.left || !has_its_hash(cursor, block)) return false;
        cursor->block++;
    }
    cursor->next++;
    return true;
}

bool tr_match_read(const tr_match_recording *match, tr_match_cursor *cursor, uint32_t frame, tr_error *error) {
    const uint32_t key = block_of(match, frame)->key, start = match->blocks.at[key].head.first;
    if (cursor->next <= start || cursor->next > frame + 1) {
        cursor->next = start;
        cursor->block = key;
    }
    while (cursor->next <= frame) {
        if (read_next(match, cursor)) continue;
        tr_match_damaged(match, cursor->next, error);
        cursor->next = 0;
        return false;
    }
    return true;
}

// The rest of the still was checked with an earlier frame.
static bool fits_types(const tr_coder *coder, tr_cast *cast, tr_words *scratch) {
    const tr_still *still = &coder->still;
    tr_each_changed_slot (coder, slot) {
        const tr_words *words = &still->slots.at[slot];
        if (words->count && !tr_cast_convert(cast, words->at + TR_SIGHT_END, words->count - TR_SIGHT_END, scratch))
            return false;
    }
    tr_each_letter(still, at) {
        const uint32_t *letter = still->letters.at + at;
        if (!tr_cast_convert(cast, letter + TR_LETTER_END, letter[-1] - TR_LETTER_END, scratch)) return false;
    }
    return true;
}

bool tr_match_recording_check(const tr_match_recording *match, tr_error *error) {
    if (match->info.recording.ending == TR_RECORDING_DAMAGED)
        return tr_error_set(error, match->file, 0, 0, "%s", match->fault.message);
    tr_match_cursor cursor = {0};
    tr_words scratch = {0};
    tr_cast cast;
    bool sound = tr_cast_read(&cast, match->types, NULL);
    for (uint32_t frame = 0; sound && frame < match->info.recording.steps; frame++)
        sound = tr_match_read(match, &cursor, frame, error) &&
                (fits_types(&cursor.coder, &cast, &scratch) || tr_match_damaged(match, frame, error));
    tr_cast_free(&cast);
    tr_array_free(&scratch);
    tr_coder_free(&cursor.coder);
    return sound;
}
