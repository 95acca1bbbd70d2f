// Trying a limit that the manual states, at its figure and one past. The figure is read from the manual.
#ifndef TROUPE_TESTS_FAULTS_STATED_H
#define TROUPE_TESTS_FAULTS_STATED_H

#include "support/test.h"

#include <troupe/troupe.h>

typedef struct limit {
    /// The first cell of its row in docs/limits.md, for the row's first figure. "CELL|TEXT" is for the first figure
    /// after that text in the row, and "PAGE.md: TEXT" for the same on another page.
    const char *name;

    /// Does something that takes `amount`, in a process of its own, and gives whether all of it was done.
    bool (*try)(size_t amount, tr_error *error);

    const char *refusal; ///< What the error or the log says past it; or, after a !, the failed assertion.
    int seconds;         ///< Zero for one that is quick, and takes under 64 MiB.
    size_t mebibytes;
    const char *text; ///< For `try`, as limit_text.
} limit;

/// Each ends with one that has no name.
extern const limit world_limits[], asset_limits[], game_limits[], frame_limits[], motion_limits[], wire_limits[];

/// Tries those that are quick, or the others. TROUPE_TEST_LIMIT in the environment can name some, and
/// TROUPE_TEST_VERBOSE prints what each try took.
void try_limits(const limit *limits, bool slow);

// ---- For the tries ----

extern const char *limit_text;
extern size_t limit_figure;

/// For what is cut down and not refused: fails unless the figure was reached, and gives whether that was all.
bool held_to(size_t reached, size_t amount);

/// For what cannot be made to the byte: so much below the figure, or as much past it.
size_t nearly(size_t amount, size_t margin);

/// Writes a file in the scratch folder, and gives its path. In `pattern` a ' stands for ", and # for `amount`.
/// What is between < and > is written `amount` times, with @ counting from 0.
const char *write_pattern(const char *name, const char *pattern, size_t amount);

/// Writes `count` bytes and then zeros up to `size`, which take no room on the disk.
const char *write_padded(const char *name, const void *bytes, size_t count, size_t size);

/// Writes `text` and then spaces up to `size`.
const char *write_spaced(const char *name, const char *text, size_t size);

#endif
