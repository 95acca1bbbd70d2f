// Stills, and their code.
#include "net/observers/still.h"

#include "base/hash.h"
#include "net/observers/types.h"

#include <stdio.h>

TR_STATIC_ASSERT_(TR_HEAD_TICK == 4 && TR_HEAD_NAME == 7 && TR_HEAD_END == 13 && TR_LABEL_LENGTH_BITS == 17 &&
                      TR_HEAD_PAUSED == 32 && TR_FIRST_NET_TYPE == 2,
                  "match recordings hold states as they are: another layout needs another TR_MATCH_RECORDING_VERSION");

enum {
    MOST_IDLE = 8, // frames, after which a word is no mover
    LONGEST_RUN = TR_SIGHT_END + TR_MAX_OBJECT_WORDS,
    MOST_LETTER_WORDS = 1 << 20,
    MOST_RESERVED_WORDS = 1 << 25,
    NAME_ALLOWANCE = 16 << 20,
    BYTES_PER_WORD = 24, // that it can take in a frame, as a mover's miss and a difference
};

// ---- Stills ----

void tr_still_begin(tr_still *still, uint32_t world, float dt, const char *scene) {
    still->world = world;
    still->dt = dt;
    if (strcmp(still->scene, scene) != 0) snprintf(still->scene, sizeof still->scene, "%s", scene);
    for (size_t slot = 0; slot < still->slots.count; slot++) still->slots.at[slot].count = 0;
    still->letters.count = 0;
}

void tr_still_free(tr_still *still) {
    for (size_t slot = 0; slot < still->slots.count; slot++) tr_array_free(&still->slots.at[slot]);
    tr_array_free(&still->slots);
    tr_array_free(&still->letters);
}

tr_words *tr_still_put(tr_still *still, size_t slot, const uint32_t *state, size_t count) {
    if (slot >= still->slots.count) tr_array_resize(&still->slots, slot + 1);
    tr_words *words = &still->slots.at[slot];
    words->count = 0;
    tr_array_resize(words, TR_SIGHT_END);
    tr_words_append(words, state, count);
    return words;
}

void tr_still_add_letter(tr_still *still, uint32_t slot, uint32_t source, const uint32_t *state, size_t count) {
    if (count > TR_MAX_OBJECT_WORDS || still->letters.count + LONGEST_RUN > MOST_LETTER_WORDS) return;
    tr_words_append(&still->letters, (uint32_t[]){(uint32_t)(TR_LETTER_END + count), slot, source}, 1 + TR_LETTER_END);
    tr_words_append(&still->letters, state, count);
}

uint64_t tr_still_hash(const tr_still *still) {
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    for (size_t slot = 0; slot < still->slots.count; slot++) {
        const tr_words *words = &still->slots.at[slot];
        if (words->count) tr_hasher_add64(&hasher, (uint64_t)slot << 32 | words->count);
        tr_hasher_add(&hasher, words->at, words->count * sizeof *words->at);
    }
    tr_hasher_add(&hasher, still->letters.at, still->letters.count * sizeof *still->letters.at);
    return tr_hasher_end(&hasher);
}

// ---- What both ends do alike ----

static void make_slots(tr_coder *coder, size_t count) {
    if (count <= coder->movers.count) return;
    tr_array_resize(&coder->still.slots, count);
    tr_array_resize(&coder->movers, count);
    tr_array_resize(&coder->changed, (count + 63) / 64);
}

static void forget_all(tr_coder *coder) {
    for (size_t slot = 0; slot < coder->movers.count; slot++)
        coder->still.slots.at[slot].count = coder->movers.at[slot].count = 0;
    for (size_t i = 0; i < TR_COUNT(coder->patterns); i++) coder->patterns[i].count = 0;
    tr_map_clear(&coder->told);
    coder->begun = true;
}

// A large change is likely to be the only one, so it has one frame to show that it is not.
static void wake(tr_movers *movers, size_t word, unsigned width) {
    if (movers) tr_array_push(movers, (tr_mover){0, (uint16_t)word, (uint8_t)width, width > 2 ? MOST_IDLE - 1 : 0});
}

// Gives whether it is still a mover.
static bool move(tr_mover *mover, uint32_t *words, uint32_t miss) {
    const unsigned width = tr_top_bit(miss | 1);
    mover->trend += tr_unfold_sign(miss);
    mover->order = (uint8_t)((mover->order + width + (width > mover->order)) / 2);
    mover->idle = mover->trend ? 0 : (uint8_t)(mover->idle + 1);
    words[mover->word] += mover->trend;
    return mover->idle < MOST_IDLE;
}

// Runs of one length are mostly objects of one kind.
static tr_words *pattern_for(tr_coder *coder, size_t count) {
    tr_words *pattern = &coder->patterns[count % TR_COUNT(coder->patterns)];
    tr_array_resize(pattern, count);
    return pattern;
}

static void replace_slot(tr_coder *coder, size_t slot, const tr_words *run) {
    tr_words *words = &coder->still.slots.at[slot];
    coder->reserved -= words->capacity;
    words->count = coder->movers.at[slot].count = 0;
    tr_words_append(words, run->at, run->count);
    coder->reserved += words->capacity;
}

// ---- Writing ----

// Makes `have` what is wanted.
static void put_differences(tr_bit_writer *out, tr_words *have, const uint32_t *wanted, tr_movers *movers) {
    for (size_t i = 0, next = 0; i < have->count; i++) {
        if (have->at[i] == wanted[i]) continue;
        wake(movers, i, tr_put_change(out, i - next, wanted[i] - have->at[i]));
        have->at[i] = wanted[i];
        next = i + 1;
    }
    tr_put_flag(out, false);
}

static const tr_words *put_run(tr_coder *coder, tr_bit_writer *out, const uint32_t *words, size_t count) {
    tr_words *pattern = pattern_for(coder, count);
    tr_put_small(out, (uint32_t)count);
    put_differences(out, pattern, words, NULL);
    return pattern;
}

static bool goes_on(const tr_still *before, const tr_still *after, size_t slot) {
    return tr_still_slot(before, slot)->count == tr_still_slot(after, slot)->count &&
           tr_still_id(before, slot) == tr_still_id(after, slot);
}

static bool is_unchanged(const tr_still *before, const tr_still *after, size_t slot) {
    const tr_words *had = tr_still_slot(before, slot), *has = tr_still_slot(after, slot);
    return had->count == has->count && (!had->count || memcmp(had->at, has->at, had->count * sizeof *had->at) == 0);
}

static void put_misses(tr_coder *coder, tr_bit_writer *out, const tr_still *still, size_t slot) {
    tr_movers *movers = &coder->movers.at[slot];
    uint32_t *words = coder->still.slots.at[slot].at;
    const uint32_t *wanted = goes_on(&coder->still, still, slot) ? tr_still_slot(still, slot)->at : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < movers->count; i++) {
        tr_mover mover = movers->at[i];
        const uint32_t miss = wanted ? tr_fold_sign(wanted[mover.word] - words[mover.word] - mover.trend) : 0;
        tr_put_small(out, miss >> mover.order);
        tr_put_bits(out, miss & ((1U << mover.order) - 1), mover.order);
        if (move(&mover, words, miss)) movers->at[kept++] = mover;
    }
    movers->count = kept;
}

static void put_news(tr_coder *coder, tr_bit_writer *out, const tr_still *still) {
    for (size_t slot = 0, next = 0; slot < coder->movers.count; slot++) {
        if (is_unchanged(&coder->still, still, slot)) continue;
        const tr_words *wanted = tr_still_slot(still, slot);
        tr_put_flag(out, true);
        tr_put_small(out, (uint32_t)(slot - next));
        if (tr_put_flag(out, goes_on(&coder->still, still, slot)))
            put_differences(out, &coder->still.slots.at[slot], wanted->at, &coder->movers.at[slot]);
        else
            replace_slot(coder, slot, put_run(coder, out, wanted->at, wanted->count));
        next = slot + 1;
    }
    tr_put_flag(out, false);
}

// Lists the names that the reader lacks, and gives the most bytes that the frame can take.
static size_t survey(tr_coder *coder, const tr_schema *schema, const tr_still *still) {
    size_t words = still->letters.count;
    coder->names.count = 0;
    for (size_t slot = 0; slot < coder->movers.count; slot++) {
        const tr_words *wanted = tr_still_slot(still, slot);
        words += 1 + wanted->count + coder->movers.at[slot].count;
        if (wanted->count && !is_unchanged(&coder->still, still, slot))
            tr_state_new_names(schema, wanted->at + TR_SIGHT_END, wanted->count - TR_SIGHT_END, &coder->told,
                               &coder->names);
    }
    tr_each_letter(still, at) {
        const uint32_t *letter = still->letters.at + at;
        tr_state_new_names(schema, letter + TR_LETTER_END, letter[-1] - TR_LETTER_END, &coder->told, &coder->names);
    }
    return (words + 1) * BYTES_PER_WORD + (coder->names.count + 1) * (TR_MAX_SCENE + BYTES_PER_WORD);
}

static void put_names(const tr_coder *coder, tr_bit_writer *out) {
    for (size_t i = 0; i < coder->names.count; i++) {
        const char *text = tr_name_text(coder->names.at[i]);
        if (!*text || strlen(text) >= TR_MAX_SCENE) continue;
        tr_put_flag(out, true);
        tr_put_text(out, text);
    }
    tr_put_flag(out, false);
}

void tr_coder_write(tr_coder *coder, const tr_schema *schema, const tr_still *still, bool key, tr_bytes *to) {
    if (key) {
        forget_all(coder);
        tr_still_begin(&coder->still, still->world, still->dt, still->scene);
    }
    make_slots(coder, still->slots.count);
    const size_t room = survey(coder, schema, still);
    tr_array_reserve(&coder->bits, room + TR_BITS_SLACK);
    tr_bit_writer out = {coder->bits.at, room * 8, 0};
    if (tr_put_flag(&out, key)) {
        tr_put_small(&out, still->world);
        tr_put_bits(&out, tr_word_of_float(still->dt), 32);
        tr_put_text(&out, still->scene);
    }
    put_names(coder, &out);
    for (size_t slot = 0; slot < coder->movers.count; slot++)
        if (coder->movers.at[slot].count) put_misses(coder, &out, still, slot);
    put_news(coder, &out, still);
    tr_each_letter(still, at) {
        tr_put_flag(&out, true);
        put_run(coder, &out, still->letters.at + at, still->letters.at[at - 1]);
    }
    tr_put_flag(&out, false);
    coder->still.letters.count = 0;
    tr_words_append(&coder->still.letters, still->letters.at, still->letters.count);

    tr_bytes_add_number(to, tr_bits_size(&out));
    tr_bytes_add(to, out.at, tr_bits_size(&out));
    if (to->failed) tr_out_of_memory(to->count);
}

// ---- Reading. Nothing here trusts the writer. ----

static void get_differences(tr_bit_reader *in, tr_words *words, tr_movers *movers) {
    unsigned width;
    for (size_t i = 0; tr_get_change(in, words->at, words->count, &i, &width); i++) wake(movers, i, width);
}

// One that is not empty is longer than `head`.
static const tr_words *get_run(tr_coder *coder, tr_bit_reader *in, size_t head) {
    tr_words *pattern = pattern_for(coder, tr_get_small(in, LONGEST_RUN));
    if (pattern->count && pattern->count <= head) tr_bits_fail(in);
    get_differences(in, pattern, NULL);
    return pattern;
}

static void get_misses(tr_bit_reader *in, tr_movers *movers, uint32_t *words) {
    size_t kept = 0;
    for (size_t i = 0; i < movers->count; i++) {
        tr_mover mover = movers->at[i];
        const uint32_t high = tr_get_small(in, UINT32_MAX >> mover.order);
        if (move(&mover, words, high << mover.order | (uint32_t)tr_get_bits(in, mover.order)))
            movers->at[kept++] = mover;
    }
    movers->count = kept;
}

static void get_news(tr_coder *coder, tr_bit_reader *in) {
    for (size_t slot = 0; tr_get_flag(in); slot++) {
        slot += tr_get_small(in, TR_MAX_ENTITIES);
        if (slot >= TR_MAX_ENTITIES || coder->reserved > MOST_RESERVED_WORDS) tr_bits_fail(in);
        if (in->failed) return;
        make_slots(coder, slot + 1);
        coder->changed.at[slot / 64] |= UINT64_C(1) << slot % 64;
        if (tr_get_flag(in))
            get_differences(in, &coder->still.slots.at[slot], &coder->movers.at[slot]);
        else
            replace_slot(coder, slot, get_run(coder, in, TR_SIGHT_END));
    }
}

static void get_letters(tr_coder *coder, tr_bit_reader *in) {
    tr_words *letters = &coder->still.letters;
    letters->count = 0;
    while (tr_get_flag(in)) {
        const tr_words *run = get_run(coder, in, TR_LETTER_END);
        if (run->count == 0 || letters->count > MOST_LETTER_WORDS) tr_bits_fail(in);
        tr_array_push(letters, (uint32_t)run->count);
        tr_words_append(letters, run->at, run->count);
    }
}

bool tr_read_key(tr_bit_reader *frame, tr_still *still) {
    if (!tr_get_flag(frame)) return false;
    still->world = tr_get_small(frame, UINT32_MAX);
    still->dt = tr_float_of_word(tr_get_word(frame));
    tr_get_text(frame, still->scene, sizeof still->scene);
    return (still->dt >= 1e-6f && still->dt <= 1e6f && !frame->failed) || tr_bits_fail(frame);
}

size_t tr_coder_next_changed(const tr_coder *coder, size_t from) {
    for (size_t word = from / 64, passed = from % 64; word < coder->changed.count; word++, passed = 0) {
        const uint64_t bits = coder->changed.at[word] >> passed;
        if (bits) return word * 64 + passed + (size_t)__builtin_ctzll(bits);
    }
    return SIZE_MAX;
}

bool tr_coder_read(tr_coder *coder, tr_reader *from) {
    tr_bit_reader in = tr_read_frame(from);
    if (tr_read_key(&in, &coder->still)) forget_all(coder);
    if (!coder->begun) return false;
    size_t allowance = NAME_ALLOWANCE - coder->name_bytes;
    tr_get_names(&in, &allowance);
    coder->name_bytes = NAME_ALLOWANCE - allowance;
    tr_each_changed_slot (coder, slot) { // no other has movers
        if (coder->movers.at[slot].count == 0) coder->changed.at[slot / 64] &= ~(UINT64_C(1) << slot % 64);
        get_misses(&in, &coder->movers.at[slot], coder->still.slots.at[slot].at);
    }
    get_news(coder, &in);
    get_letters(coder, &in);
    return coder->begun = !in.failed;
}

void tr_coder_free(tr_coder *coder) {
    for (size_t slot = 0; slot < coder->movers.count; slot++) tr_array_free(&coder->movers.at[slot]);
    for (size_t i = 0; i < TR_COUNT(coder->patterns); i++) tr_array_free(&coder->patterns[i]);
    tr_still_free(&coder->still);
    tr_array_free(&coder->movers);
    tr_array_free(&coder->changed);
    tr_array_free(&coder->names);
    tr_array_free(&coder->bits);
    tr_map_free(&coder->told);
    *coder = (tr_coder){0};
}
