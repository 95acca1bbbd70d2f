// Recording the changes of each tick, and undoing them.
#include "world/journal.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LINES_PER_PAGE = TR_PAGE / TR_LINE,
    PAGES_AHEAD = 16,    // whose lines are asked for before the first is needed
    CACHED_PAGES = 1024, // in a tick: the history of a world that changes more will not stay in the caches anyway
};

static tr_journal_entry *entry_at(const tr_journal *journal, size_t age) {
    return &journal->ring.at[(journal->oldest + age) % journal->ring.count];
}

static inline uint64_t eight_at(const unsigned char *bytes) {
    uint64_t eight;
    memcpy(&eight, bytes, sizeof eight);
    return eight;
}

// Clears a page's marks, and returns them as a bit for each line.
static inline uint64_t take_marks(unsigned char *marks) {
    uint64_t any = 0, lines = 0;
    for (size_t i = 0; i < LINES_PER_PAGE; i += 8) any |= eight_at(marks + i);
    if (!any) return 0;
    // The product gathers the low bits of eight bytes in the top one.
    for (size_t i = 0; i < LINES_PER_PAGE; i += 8)
        lines |= (eight_at(marks + i) * UINT64_C(0x0102040810204080)) >> 56 << i;
    memset(marks, 0, LINES_PER_PAGE);
    return lines;
}

// The offset of the lowest line in a set.
static size_t first_line(uint64_t lines) {
    return (size_t)__builtin_ctzll(lines) * TR_LINE;
}

static inline bool same_line(const unsigned char *a, const unsigned char *b) {
    uint64_t differ = 0;
    for (size_t i = 0; i < TR_LINE; i += 8) differ |= eight_at(a + i) ^ eight_at(b + i);
    return differ == 0;
}

// Writing past the caches saves reading the page that is about to be overwritten.
static unsigned char *copy_page(unsigned char *to, const unsigned char *from, bool past_caches) {
#ifdef __SSE2__
    for (size_t at = 0; past_caches && at < TR_PAGE; at += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(void *)(to + at), _mm_load_si128((const __m128i *)(const void *)(from + at)));
    if (past_caches) return to;
#endif
    (void)past_caches;
    // Given a constant size, gcc would use a string instruction, which is slower here than the C library.
    size_t size = TR_PAGE;
    __asm__("" : "+r"(size));
    return memcpy(to, from, size);
}

static void finish_copies(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

// Baseline x86-64 has no instruction that counts bits, and most pages have few.
static inline bool is_much(uint64_t lines) {
    for (int i = 0; i < LINES_PER_PAGE / 4 && lines; i++) lines &= lines - 1;
    return lines != 0;
}

// Much that is handed out writable is not changed, so this compares before it keeps anything.
static void record_page(tr_journal_entry *entry, tr_store *store, uint32_t block, uint32_t page, uint64_t marked) {
    const unsigned char *now = tr_block_data(store, block) + (size_t)page * TR_PAGE;
    unsigned char **shadow = &store->infos.at[block].shadow[page];
    tr_change change = {.block = block, .page = page};
    if (is_much(marked)) {
        const size_t first = first_line(marked);
        if (same_line(*shadow + first, now + first) && memcmp(*shadow, now, TR_PAGE) == 0) return;
        change.whole = *shadow;
        *shadow = copy_page(tr_page_take(store), now, ++entry->whole_pages > CACHED_PAGES);
    } else {
        for (; marked; marked &= marked - 1) {
            const size_t at = first_line(marked);
            if (same_line(*shadow + at, now + at)) continue;
            memcpy(tr_array_add(&entry->lines, 1), *shadow + at, TR_LINE);
            memcpy(*shadow + at, now + at, TR_LINE);
            change.lines |= marked & (0 - marked);
        }
        if (!change.lines) return;
    }
    tr_array_push(&entry->changes, change);
}

static void record_block(tr_journal_entry *entry, tr_store *store, uint32_t block) {
    tr_block_ *view = &store->views.at[block];
    const tr_block_info info = store->infos.at[block];
    const uint32_t pages = (uint32_t)(info.size / TR_PAGE);
    for (uint32_t first = 0; first < pages; first += PAGES_AHEAD) {
        uint64_t marked[PAGES_AHEAD];
        const uint32_t count = pages - first < PAGES_AHEAD ? pages - first : PAGES_AHEAD;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t lines = marked[i] = take_marks(view->marks + (size_t)(first + i) * LINES_PER_PAGE);
            for (int wanted = 4; lines && wanted; lines &= lines - 1, wanted--) {
                __builtin_prefetch(info.shadow[first + i] + first_line(lines), 1);
                __builtin_prefetch(view->data + (size_t)(first + i) * TR_PAGE + first_line(lines));
            }
        }
        for (uint32_t i = 0; i < count; i++)
            if (marked[i]) record_page(entry, store, block, first + i, marked[i]);
    }
    view->marked = 0;
}

// A write that nobody marked would survive a rewind. Finding one takes a pass over the world, so only debug builds
// look.
static void check_shadow(const tr_store *store, uint32_t block) {
#ifdef NDEBUG
    (void)store, (void)block;
#else
    const tr_block_info *info = &store->infos.at[block];
    for (size_t page = 0; page < info->size / TR_PAGE; page++)
        TR_ASSERT(memcmp(info->shadow[page], tr_block_data(store, block) + page * TR_PAGE, TR_PAGE) == 0,
                  "tr_tick: state was written through a const or stale pointer, which a rewind would miss: get a "
                  "fresh pointer from tr_mut after each sync point");
#endif
}

// An entry keeps its memory for the next tick, unless that is far more than this one used.
static void empty(tr_journal_entry *entry) {
    enum { SMALL = 1024 };
    if (entry->changes.capacity > 4 * entry->changes.count + SMALL) tr_array_free(&entry->changes);
    if (entry->lines.capacity > 4 * entry->lines.count + SMALL) tr_array_free(&entry->lines);
    entry->whole_pages = entry->changes.count = entry->lines.count = entry->born.count = entry->buried.count = 0;
}

static void forget_oldest(tr_journal *journal, tr_store *store) {
    tr_journal_entry *entry = entry_at(journal, 0);
    for (size_t i = 0; i < entry->changes.count; i++)
        if (entry->changes.at[i].whole) tr_page_give(store, entry->changes.at[i].whole);
    for (size_t i = 0; i < entry->buried.count; i++) tr_block_release(store, entry->buried.at[i]);
    empty(entry);
    journal->oldest = (journal->oldest + 1) % journal->ring.count;
    journal->count--;
}

void tr_journal_commit(tr_journal *journal, tr_store *store) {
    if (journal->limit == 0) return;
    if (!journal->started) {
        for (uint32_t block = 1; block < store->infos.count; block++)
            if (store->infos.at[block].status == TR_BLOCK_LIVE) tr_block_shadow(store, block);
        journal->started = true;
        return;
    }
    // The ring only grows before it first wraps.
    if (journal->count == journal->limit)
        forget_oldest(journal, store);
    else if (journal->count == journal->ring.count)
        tr_array_resize(&journal->ring, journal->count + 1);
    tr_journal_entry *entry = entry_at(journal, journal->count++);

    for (uint32_t block = 1; block < store->infos.count; block++) {
        tr_block_info *info = &store->infos.at[block];
        if (info->status == TR_BLOCK_DROPPED) {
            info->status = TR_BLOCK_BURIED; // with its marks, which say what to undo if it comes back
            tr_array_push(&entry->buried, block);
        } else if (info->status == TR_BLOCK_LIVE && !info->shadow) {
            tr_block_shadow(store, block);
            tr_array_push(&entry->born, block);
        } else if (info->status == TR_BLOCK_LIVE) {
            if (store->views.at[block].marked) record_block(entry, store, block);
            if (!journal->checked) check_shadow(store, block);
        }
    }
    finish_copies();
}

// Makes a block live, and what its shadow is.
static void revive(tr_store *store, uint32_t block) {
    tr_block_ *view = &store->views.at[block];
    tr_block_info *info = &store->infos.at[block];
    info->status = TR_BLOCK_LIVE;
    if (!view->marked) return;
    for (size_t page = 0; page < info->size / TR_PAGE; page++) {
        unsigned char *now = view->data + page * TR_PAGE;
        for (uint64_t lines = take_marks(view->marks + page * LINES_PER_PAGE); lines; lines &= lines - 1)
            memcpy(now + first_line(lines), info->shadow[page] + first_line(lines), TR_LINE);
    }
    view->marked = 0;
}

static void undo_entry(tr_journal_entry *entry, tr_store *store) {
    const tr_line *line = entry->lines.at;
    for (size_t i = 0; i < entry->changes.count; i++) {
        const tr_change change = entry->changes.at[i];
        unsigned char *now = tr_block_data(store, change.block) + (size_t)change.page * TR_PAGE;
        unsigned char **shadow = &store->infos.at[change.block].shadow[change.page];
        if (change.whole) {
            tr_page_give(store, *shadow);
            *shadow = change.whole;
            copy_page(now, change.whole, false);
        }
        for (uint64_t lines = change.lines; lines; lines &= lines - 1, line++) {
            memcpy(now + first_line(lines), line, TR_LINE);
            memcpy(*shadow + first_line(lines), line, TR_LINE);
        }
    }
    for (size_t i = 0; i < entry->born.count; i++) tr_block_release(store, entry->born.at[i]);
    for (size_t i = 0; i < entry->buried.count; i++) revive(store, entry->buried.at[i]);
    empty(entry);
}

void tr_journal_undo(tr_journal *journal, tr_store *store, size_t ticks) {
    for (uint32_t block = 1; block < store->infos.count; block++) {
        const tr_block_info *info = &store->infos.at[block];
        if (info->status != TR_BLOCK_LIVE && info->status != TR_BLOCK_DROPPED) continue;
        if (info->shadow)
            revive(store, block);
        else
            tr_block_release(store, block);
    }
    for (; ticks; ticks--) undo_entry(entry_at(journal, --journal->count), store);
}

void tr_journal_preview(const tr_journal *journal, const tr_store *store, size_t ticks,
                        void (*visit)(void *context, uint32_t block), void *context) {
    const tr_block_info *infos = store->infos.at;
    for (uint32_t block = 1; block < store->infos.count; block++)
        if (infos[block].status == TR_BLOCK_LIVE && (store->views.at[block].marked || !infos[block].shadow))
            visit(context, block);
    for (size_t age = journal->count - ticks; age < journal->count; age++) {
        const tr_journal_entry *entry = entry_at(journal, age);
        for (size_t i = 0; i < entry->changes.count; i++) {
            const uint32_t block = entry->changes.at[i].block;
            const bool repeated = i > 0 && entry->changes.at[i - 1].block == block;
            if (!repeated && infos[block].status == TR_BLOCK_LIVE) visit(context, block);
        }
        for (size_t i = 0; i < entry->born.count; i++)
            if (infos[entry->born.at[i]].status == TR_BLOCK_LIVE) visit(context, entry->born.at[i]);
    }
}

void tr_journal_clear(tr_journal *journal, tr_store *store) {
    while (journal->count) forget_oldest(journal, store);
    for (size_t i = 0; i < journal->ring.count; i++) {
        tr_array_free(&journal->ring.at[i].changes);
        tr_array_free(&journal->ring.at[i].lines);
        tr_array_free(&journal->ring.at[i].born);
        tr_array_free(&journal->ring.at[i].buried);
    }
    tr_array_free(&journal->ring);
    *journal = (tr_journal){.limit = journal->limit, .checked = journal->checked, .allowed = -1};
}
