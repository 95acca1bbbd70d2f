// Finding a figure in the manual, and running its tries.
#include "faults/stated.h"

#include "faults/bounds.h"

#include <ctype.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REFUSED = 3, QUICK_SECONDS = 1, QUICK_MEBIBYTES = 64 };

const char *limit_text;
size_t limit_figure;

bool held_to(size_t reached, size_t amount) {
    if (reached != limit_figure) tr_fail("%zu was reached", reached);
    return reached == amount;
}

size_t nearly(size_t amount, size_t margin) {
    return amount > limit_figure ? limit_figure + margin : limit_figure - margin;
}

// ---- The manual ----

// Gives what follows it, or NULL.
static const char *after(const char *text, const char *anchor) {
    const char *at = text ? strstr(text, anchor) : NULL;
    return at ? at + strlen(anchor) : NULL;
}

static const char *place_of(const char *name) {
    static const char *table;
    if (!table) table = test_read_text(test_source_path("docs/limits.md"));
    const char *own = strstr(name, ".md: "), *within = after(name, "|");
    if (own)
        return after(test_read_text(test_source_path(test_format("docs/%.*s.md", (int)(own - name), name))),
                     after(own, ": "));
    const char *row = after(table, test_format("\n| %.*s |", (int)strcspn(name, "|"), name));
    return row && within ? after(test_format("%.*s", (int)strcspn(row, "\n"), row), within) : row;
}

static size_t figure_of(const char *name) {
    const char *at = place_of(name);
    if (!at) fail_msg("the manual does not state the limit \"%s\"", name);
    size_t figure = 0;
    while (*at && !isdigit(*at)) at++;
    if (!strncmp(at, "2^", 2)) return (size_t)1 << strtoul(at + 2, NULL, 10);
    for (; isdigit(*at) || (*at == ',' && isdigit(at[1])); at++)
        if (*at != ',') figure = figure * 10 + (size_t)(*at - '0');
    const int shift = !strncmp(at, " KiB", 4) ? 10 : !strncmp(at, " MiB", 4) ? 20 : !strncmp(at, " GiB", 4) ? 30 : 0;
    return figure << shift;
}

// ---- Running ----

// Gives the exit status, and all that it said.
static int try_apart(const limit *tried, size_t amount, const char **said) {
    const char *output = test_scratch_path(".child-err");
    if (test_fork()) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); // or a failure would go on to the next test in here
        limit_text = tried->text;
        tr_error error = {0};
        bounds_begin(tried->name, tried->seconds ? tried->seconds : QUICK_SECONDS,
                     tried->mebibytes ? tried->mebibytes : QUICK_MEBIBYTES);
        const bool ok = tried->try(amount, &error);
        bounds_end();
        tr_error_print(&error);
        _Exit(ok ? 0 : REFUSED);
    }
    int status;
    struct rusage used;
    assert_true(wait3(&status, 0, &used) > 0);
    if (getenv("TROUPE_TEST_VERBOSE"))
        print_message("%s: %zu took %ld ms and %ld MiB\n", tried->name, amount,
                      (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000 +
                          (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000,
                      used.ru_maxrss / 1024);
    *said = test_read_text(output);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool holds(const limit *tried) {
    const size_t figure = limit_figure = figure_of(tried->name);
    const char *said;
    if (try_apart(tried, figure, &said) != 0) {
        print_message("%s: %zu is not taken: %.400s\n", tried->name, figure, said);
        return false;
    }
    const int status = try_apart(tried, figure + 1, &said);
    const bool is_assertion = *tried->refusal == '!';
    if ((is_assertion ? status != 0 : status == REFUSED) && strstr(said, tried->refusal + is_assertion)) return true;
    print_message("%s: %zu gives the status %d, and says: %.400s\n", tried->name, figure + 1, status, said);
    return false;
}

void try_limits(const limit *limits, bool slow) {
    const char *only = getenv("TROUPE_TEST_LIMIT");
    int broken = 0;
    tr_world_destroy(tr_world_create(NULL)); // which checks all types, and spares each try that
    for (const limit *tried = limits; tried->name; tried++)
        if ((tried->seconds > 0) == slow && (!only || strstr(only, tried->name))) broken += !holds(tried);
    assert_int_equal(broken, 0);
}

// ---- Files ----

static void write_part(FILE *file, const char *from, const char *to, size_t amount, size_t index) {
    for (; from < to; from++)
        (void)(*from == '#' || *from == '@' ? fprintf(file, "%zu", *from == '#' ? amount : index)
                                            : putc_unlocked(*from == '\'' ? '"' : *from, file));
}

const char *write_pattern(const char *name, const char *pattern, size_t amount) {
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    while (*pattern) {
        const bool repeats = *pattern == '<';
        const char *from = pattern + repeats, *to = from + strcspn(from, "<>");
        for (size_t i = 0; i < (repeats ? amount : 1); i++) write_part(file, from, to, amount, i);
        pattern = to + repeats;
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_padded(const char *name, const void *bytes, size_t count, size_t size) {
    const char *path = test_write_bytes(name, bytes, count);
    assert_int_equal(truncate(path, (off_t)size), 0);
    return path;
}

const char *write_spaced(const char *name, const char *text, size_t size) {
    static char spaces[1 << 16];
    const char *path = write_pattern(name, text, 0);
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    memset(spaces, ' ', sizeof spaces);
    for (size_t left = size - strlen(text), step; left > 0; left -= step)
        assert_true((step = fwrite(spaces, 1, left < sizeof spaces ? left : sizeof spaces, file)) > 0);
    assert_int_equal(fclose(file), 0);
    return path;
}
