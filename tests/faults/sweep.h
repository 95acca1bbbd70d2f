// Failing each allocation and each file call of a load or a save, in turn.
//
// A plain run of the tests tries an even sample of the faults, and one with TROUPE_TEST_SCALE above 1 tries them all.
#ifndef TROUPE_TESTS_FAULTS_SWEEP_H
#define TROUPE_TESTS_FAULTS_SWEEP_H

#include "support/test.h"

#include <troupe/error.h>

typedef struct operation {
    void (*set_up)(void); ///< Before each try, and with no faults. May be NULL, as may `tear_down`.
    bool (*attempt)(tr_error *error);
    uint64_t (*outcome)(void); ///< Sums up all that the attempt may change.
    void (*tear_down)(void);

    /// It may succeed with less than it should, provided that it logs a warning.
    bool may_warn;
} operation;

/// Fails each allocation, alone and then with all later ones, and each file call likewise. Every time the attempt must
/// either do all that it does with no fault, or give an error that names the fault and change nothing, and then succeed
/// when it is tried again. No block, descriptor or temporary file may be left.
void sweep_faults(const operation *op);

/// The same in heaps of ever greater size, for an operation that needs far more than the engine's reserve.
void sweep_heaps(const operation *op);

/// A hash of a file's bytes and permissions, or zero if there is none.
uint64_t digest_of_file(const char *path);

#endif
