// What a fuzz target is written with. docs/fuzzing.md says how to run one.
//
// A target checks with cmocka's assertions, which end the program here, since no test is running.
#ifndef TROUPE_TESTS_FUZZ_FUZZ_H
#define TROUPE_TESTS_FUZZ_FUZZ_H

#include "base/container.h"
#include "base/text.h"
#include "support/test.h"

#include <troupe/world.h>

typedef struct fuzz_target {
    /// Called once. It gives sound inputs to fuzz_seed, and may put files in place that inputs can refer to.
    void (*prepare)(void);

    /// Tries one input, and gives whether the engine took it. It must take every seed.
    bool (*run)(tr_reader input);

    /// For text: patterns of source files, with spaces between. Their quoted words are the dictionary.
    const char *words;
} fuzz_target;

/// Each program defines this.
extern const fuzz_target fuzz_this;

// ---- Inputs ----

/// An input may be several pieces with this between them: files, sections or packets. Unlike a size before each, it
/// stays right when bytes come and go.
#define FUZZ_BREAK "\n\f\f\n"

/// Takes the next piece, unless there is none.
bool fuzz_next_piece(tr_reader *input, tr_reader *piece);

/// Appends a break, unless `input` is empty, and then the bytes.
void fuzz_add_piece(tr_bytes *input, const void *bytes, size_t size);

/// Takes a byte, or gives zero at the end.
uint8_t fuzz_byte(tr_reader *input);

// ---- Seeds ----

void fuzz_seed(const void *bytes, size_t size);
void fuzz_seed_text(const char *text);

/// The same, and empties `input`.
void fuzz_seed_bytes(tr_bytes *input);

/// Each file of the checkout that the patterns match, after `prefix`. Large ones are left out, as they slow the search.
void fuzz_seed_files(const char *prefix, const char *patterns);

/// The paths in the checkout that match, then NULL. There must be some. They last until the next call.
char **fuzz_find(const char *patterns);

typedef TR_ARRAY(tr_bytes) fuzz_list;
extern fuzz_list fuzz_seeds;

/// Runs the target's `prepare`, with a quiet log.
void fuzz_prepare(void);

/// Runs the target, and then forgets the input's files.
bool fuzz_run(const void *bytes, size_t size);

// ---- Files ----
// The engine's calls in base/file.h are linked to these, so no input reads or writes the disk. Only a file's last name
// counts.

/// One that is put during `prepare` stays, behind any later one of its name.
void fuzz_put_file(const char *name, const void *bytes, size_t size);

/// Puts the files of the checkout that the patterns match.
void fuzz_put_files(const char *patterns);

/// Puts the input's first piece as `name`, and each other as what its first line says. Gives the first.
tr_reader fuzz_put_input(tr_reader input, const char *name);

/// Puts JSON that is written with ' for ".
void fuzz_put_json(const char *name, const char *text);

/// The newest of that name, or NULL.
const tr_bytes *fuzz_file(const char *path);

void fuzz_keep_files(void);
void fuzz_forget_files(void);

// ---- Containers ----
// As an input, a container is a piece for each section: its kind, how many sections back the one is that it builds on,
// and its plain bytes.

/// Seeds with a sound file's sections. Only those of the kind `chained` go on building on others.
void fuzz_seed_container(const void *file, size_t size, int chained);

/// Compresses and checksums the pieces. Those of the kind `plain` are not compressed. The caller frees the result.
tr_bytes fuzz_pack(tr_reader input, const tr_container_format *format, int plain);

// ---- Checks ----

/// Fails with the error, unless `ok`.
void fuzz_expect(bool ok, const tr_error *error);

/// An error has a cause and a file. Gives false, and clears it for the next call.
bool fuzz_refused(tr_error *error);

/// The same for one that also has a line and a column, unless it is about a whole file that is not there.
bool fuzz_refused_at_a_place(tr_error *error);

/// Fails unless the world's saved game loads into `other`, which then has its hash and saves to the same bytes.
void fuzz_check_saving(tr_world *w, tr_world *other);

/// A stream that takes anything.
FILE *fuzz_sink(void);

#endif
