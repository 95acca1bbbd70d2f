// What net-bench and arena-bench share. A call that cannot do its job ends the program.
#ifndef TROUPE_BENCH_NET_PROBES_H
#define TROUPE_BENCH_NET_PROBES_H

#include <troupe/observers.h>
#include <troupe/troupe.h>
#include <troupe/unstable/netsim.h>

/// A game that its clients have joined, with a fixed seed and an empty report.
tr_netsim *warm_up(tr_netsim_options options);

/// Destroys it, after making sure that it converges.
void finish(tr_netsim *sim);

/// A bot.
void play_nothing(tr_world *w, tr_rng *rng);

/// Adds a host, makes every prediction of the first client wrong, and prints what its steps then cost.
void time_rollbacks(tr_netsim_options options, const char *name);

/// Records the next minute, and prints its size and how long seeks take in worlds that `game` loads.
tr_netsim_report record_minute(tr_netsim *sim, const tr_netsim_options *game, const char *name);

typedef struct bench_part {
    const char *name;
    void (*run)(void);
} bench_part;

/// Runs the part that the argument names, or all, and gives the exit status. The list ends with one of zeros.
int run_parts(const bench_part *parts, int argc, char **argv);

#endif
