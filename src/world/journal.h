// The journal: what it takes to undo the last ticks, at a cost that follows what they changed.
//
// Every block has a shadow that holds it as of the last tick. When a tick ends, what the marked lines were goes from
// the shadow to that tick's entry, and the shadow catches up. Where much of a page changed, the entry takes the whole
// shadow page instead, so that even a world in which everything moves costs one copy. So does undoing any number
// of such ticks: their pages go back to being the shadow, and the block is copied from the last of them.
#ifndef TROUPE_WORLD_JOURNAL_H
#define TROUPE_WORLD_JOURNAL_H

#include "world/pages.h"

// A line or a page of a block, as it was before a tick.
typedef struct tr_old_line {
    uint32_t block, line;
    unsigned char bytes[TR_LINE];
} tr_old_line;

typedef struct tr_old_page {
    uint32_t block, page;
    unsigned char *bytes;
} tr_old_page;

// How to undo one tick.
typedef struct tr_journal_entry {
    TR_ARRAY(tr_old_line) lines;
    TR_ARRAY(tr_old_page) pages;
    TR_ARRAY(uint32_t) born, buried;
} tr_journal_entry;

typedef struct tr_journal {
    size_t limit; // of ticks that can be undone; zero keeps no history at all
    bool started; // a tick has ended, so there are shadows
    TR_ARRAY(tr_journal_entry) ring;
    size_t oldest, count;
    tr_workers *workers; // which share large copies, or NULL

    // Empty between calls
    TR_ARRAY(tr_old_page) listed; // pages that may need a copy
    TR_ARRAY(tr_page_copy) copies;

    // Under the rewind check each tick has two entries, of which the first holds what was done before it, and there are
    // more than the game may undo. The check also reports unmarked writes itself.
    bool checked;
    int allowed; // ticks that the game may undo, or -1
} tr_journal;

// Raises the limit to at least this.
TR_INTERNAL void tr_journal_lengthen(tr_journal *journal, size_t limit);

// Ends a tick.
void tr_journal_commit(tr_journal *journal, tr_store *store);

// Undoes what was done since the last commit, and `ticks` commits, which the journal must have.
void tr_journal_undo(tr_journal *journal, tr_store *store, size_t ticks);

// Calls `visit` at least once on each live block that such an undo would change.
void tr_journal_preview(const tr_journal *journal, const tr_store *store, size_t ticks,
                        void (*visit)(void *context, uint32_t block), void *context);

// Forgets all ticks and frees their memory. The store must be cleared next.
void tr_journal_clear(tr_journal *journal, tr_store *store);

// ---- history.c ----

// Makes the present the first state of a history that has not started, so that the next tick can be undone.
TR_INTERNAL void tr_begin_history(tr_world *w);

// As tr_rewind in a settled world, but by entries of the journal, which it must have.
void tr_undo(tr_world *w, size_t entries);

#endif
