// Changes to an input that keep its syntax, so that most get past the first line of a parser.
#ifndef TROUPE_TESTS_FUZZ_MUTATE_H
#define TROUPE_TESTS_FUZZ_MUTATE_H

#include "fuzz.h"

/// Fills the dictionary with the names of the declared types, and the short strings in the files that match.
void fuzz_learn_words(const char *patterns);

/// Each changes `input`, perhaps with something from `donor`. The first knows the numbers, strings, words, brackets and
/// lines of any of our text formats. The second drops, repeats or brings in a piece.
void fuzz_mutate_text(tr_bytes *input, const tr_bytes *donor, test_random *random);
void fuzz_mutate_pieces(tr_bytes *input, const tr_bytes *donor, test_random *random);

#endif
