// Judging the load.
#include "server/strain.h"

static const double MEMORY = 2;       // seconds, about
static const double MOST_LATE = 0.25; // of ticks, which one hitch does not come to
static const double RELIEF = 0.9;     // of each limit, to which it must fall before matches are taken again

void tr_strain_note_tick(tr_strain *strain, double took, double length, bool late) {
    strain->busy += took;
    strain->played += length;
    strain->ticks++;
    strain->late += late;
}

void tr_strain_pass(tr_strain *strain, double seconds, int threads) {
    const double kept = MEMORY / (MEMORY + seconds);
    strain->time = (strain->time + seconds * threads) * kept;
    strain->busy *= kept;
    strain->ticks *= kept;
    strain->late *= kept;
    strain->played *= kept;
}

double tr_strain_share(const tr_strain *strain) {
    return strain->time > 0 ? strain->busy / strain->time : 0;
}

// Matches that are far too slow never get much play done, and their time tells enough.
static bool knows_cost(const tr_strain *strain) {
    return strain->played >= TR_STRAIN_EVIDENCE || strain->busy >= TR_STRAIN_EVIDENCE;
}

// A match counts in full from its start, so that a rush of them is not let in on the strength of an idle past.
bool tr_strain_judge(tr_strain *strain, int matches, int threads, double limit) {
    if (matches == 0 || limit >= 1 || !knows_cost(strain)) return strain->overloaded = false;
    const double needed = strain->busy / strain->played * (matches + 1) / threads,
                 margin = strain->overloaded ? RELIEF : 1;
    return strain->overloaded = needed > limit * margin || strain->late > strain->ticks * MOST_LATE * margin;
}

// A match that has a thread to itself holds up no other. Beyond that their number may double, and then be measured.
bool tr_strain_is_unsure(const tr_strain *strain, int matches, int young, int threads, double limit) {
    if (limit >= 1 || matches < threads) return false;
    return !knows_cost(strain) || young >= matches - young;
}
