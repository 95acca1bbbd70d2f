// How busy the threads are, and whether they could take another match.
#ifndef TROUPE_SERVER_STRAIN_H
#define TROUPE_SERVER_STRAIN_H

#include <stdbool.h>

/// The seconds of play below which a cost is unknown.
#define TR_STRAIN_EVIDENCE 0.5

/// Sums in which the past fades. All zero is idle.
typedef struct tr_strain {
    double time;        // seconds that the threads have had
    double busy;        // of those, the ones in ticks, even if the system ran something else meanwhile
    double ticks, late; // and those that began over a tick late
    double played;      // seconds of matches that those ticks were
    bool overloaded;
} tr_strain;

void tr_strain_note_tick(tr_strain *strain, double took, double length, bool late);
void tr_strain_pass(tr_strain *strain, double seconds, int threads);

/// The share of their time that the threads are busy.
double tr_strain_share(const tr_strain *strain);

/// Sets and gives `overloaded`: whether one match more than are running would pass `limit`, a share of the threads'
/// time.
bool tr_strain_judge(tr_strain *strain, int matches, int threads, double limit);

/// Whether one more match should wait until more is known. `young` of them have run for less than TR_STRAIN_EVIDENCE.
bool tr_strain_is_unsure(const tr_strain *strain, int matches, int young, int threads, double limit);

#endif
