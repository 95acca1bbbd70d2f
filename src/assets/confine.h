// Running a library that trusts its input in a copy of the process, where it can crash, spin or eat memory in peace.
// This contains accidents. It is no sandbox: the copy has all the rights of the original.
#ifndef TROUPE_ASSETS_CONFINE_H
#define TROUPE_ASSETS_CONFINE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct tr_confinement {
    /// Runs in the copy, which has no other thread, and writes its result. It may take no lock that another could hold.
    void (*work)(void *context, FILE *result);
    /// Reads that, here. Gives whether it was all there.
    bool (*receive)(void *context, FILE *result);
    void *context;
    unsigned seconds; ///< Of the processor's time.
    size_t bytes;     ///< Beyond what the process has now.
} tr_confinement;

typedef enum tr_confined_end {
    TR_CONFINED_RECEIVED,
    TR_CONFINED_UNSTARTED, ///< errno has the cause.
    TR_CONFINED_TOO_SLOW,
    TR_CONFINED_CRASHED,
} tr_confined_end;

tr_confined_end tr_confine(const tr_confinement *confinement);

#endif
