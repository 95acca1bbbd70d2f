// Reading .scen and .map files.
#include "problems.h"

#include <troupe/unstable/file.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t"
#define FAIL(r, ...) tr_error_set((r)->error, (r)->path, (r)->line, (int)((r)->word - (r)->start) + 1, __VA_ARGS__)

enum { MAX_FILE = 1 << 26 };

typedef struct reader {
    const char *path;
    tr_error *error;
    char *text, *rest;       // the whole file, and what follows this line
    char *start, *word, *at; // of this line, of the last word, and what follows that
    int line;
} reader;

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) tr_fail("out of memory");
    return block;
}

// ---- Lines and words ----

static bool open_text(reader *r, const char *path, tr_error *error) {
    size_t size;
    *r = (reader){path, error, .text = tr_file_load(path, MAX_FILE, &size, error)};
    if (!r->text) return false;
    r->rest = r->text + (strncmp(r->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    int line = 1;
    for (const char *at = r->text; *at; at++) line += *at == '\n';
    return strlen(r->text) == size ||
           tr_error_set(error, path, line, 0, "there is a zero byte: save this as UTF-8 text");
}

// Passes over blank ones. At the end it gives false, and an empty line after the last.
static bool next_line(reader *r) {
    for (bool more = true; more;) {
        more = *r->rest;
        r->line++;
        r->start = r->word = r->at = r->rest;
        char *end = r->start + strcspn(r->start, "\r\n");
        r->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        while (end > r->start && strchr(BLANKS, end[-1])) end--;
        *end = '\0';
        if (*r->start) return true;
    }
    return false;
}

static const char *next_word(reader *r, const char *ends) {
    r->word = r->at + strspn(r->at, BLANKS);
    r->at = r->word + strcspn(r->word, ends);
    if (*r->at) *r->at++ = '\0';
    return r->word;
}

static bool read_keyword(reader *r, const char *keyword) {
    return strcmp(next_word(r, BLANKS), keyword) == 0 || FAIL(r, "expected '%s', and found '%.40s'", keyword, r->word);
}

static bool read_int(reader *r, const char *what, int low, int high, int32_t *value) {
    char *end;
    const long number = strtol(next_word(r, BLANKS), &end, 10);
    if (end == r->word || *end || number < low || number > high)
        return FAIL(r, "%s must be a whole number from %d to %d, not '%.40s'", what, low, high, r->word);
    *value = (int32_t)number;
    return true;
}

static bool read_end(reader *r) {
    return !*next_word(r, BLANKS) || FAIL(r, "expected the end of the line, and found '%.40s'", r->word);
}

// ---- Maps ----

static bool read_map_header(reader *r, bench_map *map) {
    next_line(r);
    if (!read_keyword(r, "type") || !read_keyword(r, "octile") || !read_end(r)) return false;
    while (!map->columns || !map->rows) {
        next_line(r);
        const bool width = map->rows || (!map->columns && r->at[strspn(r->at, BLANKS)] == 'w');
        if (!read_keyword(r, width ? "width" : "height") ||
            !read_int(r, r->word, 1, TR_NAV_MAX_SIDE, width ? &map->columns : &map->rows) || !read_end(r))
            return false;
    }
    if (map->columns * map->rows > TR_NAV_MAX_CELLS)
        return FAIL(r, "a map may have %d cells at most", TR_NAV_MAX_CELLS);
    next_line(r);
    return read_keyword(r, "map") && read_end(r);
}

static bool read_cells(reader *r, bench_map *map) {
    uint8_t *cost = map->costs = allocate((size_t)map->columns, (size_t)map->rows);
    for (int row = 0; row < map->rows; row++) {
        if (!next_line(r)) return FAIL(r, "the map ends after %d of its %d rows", row, map->rows);
        r->word += strspn(r->word, ".GS@OTW");
        if (*r->word) return FAIL(r, "a cell must be one of . G S, which are free, or of @ O T W");
        if (r->word - r->start != map->columns)
            return FAIL(r, "this row has %td cells, and the width is %d", r->word - r->start, map->columns);
        for (const char *cell = r->start; *cell; cell++) *cost++ = strchr(".GS", *cell) != NULL;
    }
    return !next_line(r) || FAIL(r, "the map has more rows than its height, %d", map->rows);
}

// The map that the last word names, or NULL and an error.
static bench_map *find_map(const reader *r, bench_problems *problems) {
    for (bench_map *map = problems->maps; map; map = map->next)
        if (strcmp(map->name, r->word) == 0) return map;
    const char *slash = strrchr(r->path, '/'), *inner = strrchr(r->word, '/');
    const int folder = slash ? (int)(slash - r->path) + 1 : 0;
    char path[4096];
    snprintf(path, sizeof path, "%.*s%s", *r->word == '/' ? 0 : folder, r->path, r->word);
    if (inner && access(path, F_OK) != 0) snprintf(path, sizeof path, "%.*s%s", folder, r->path, inner + 1);
    if (!*r->word || strlen(r->word) >= sizeof problems->maps->name || access(path, F_OK) != 0) {
        FAIL(r, "there is no map '%.200s' beside this file", r->word);
        return NULL;
    }
    bench_map *map = allocate(1, sizeof *map);
    map->next = problems->maps;
    problems->maps = map;
    snprintf(map->name, sizeof map->name, "%s", r->word);
    reader file;
    const bool sound = open_text(&file, path, r->error) && read_map_header(&file, map) && read_cells(&file, map);
    tr_bytes_free(file.text);
    return sound ? map : NULL;
}

// ---- Problems ----

static bool read_place(reader *r, const bench_map *map, tr_grid_place *place) {
    if (!read_int(r, "x", 0, map->columns - 1, &place->column) || !read_int(r, "y", 0, map->rows - 1, &place->row))
        return false;
    return map->costs[place->row * map->columns + place->column] ||
           FAIL(r, "the cell at %d, %d is blocked", place->column, place->row);
}

// Where tabs part the fields, a map's name may have spaces.
static bool read_problem(reader *r, bench_problems *problems) {
    const bool tabbed = strchr(r->at, '\t');
    bench_problem problem = {.line = r->line};
    int32_t bucket, columns = 0, rows = 0;
    if (!read_int(r, "the bucket", 0, INT32_MAX, &bucket)) return false;
    next_word(r, tabbed ? "\t" : BLANKS);
    const bench_map *map = problem.map = find_map(r, problems);
    if (!map || !read_int(r, "the width", 1, TR_NAV_MAX_SIDE, &columns) ||
        !read_int(r, "the height", 1, TR_NAV_MAX_SIDE, &rows))
        return false;
    if (columns != map->columns || rows != map->rows)
        return FAIL(r, "%s is %d by %d, not %d by %d", map->name, map->columns, map->rows, columns, rows);
    if (!read_place(r, map, &problem.from) || !read_place(r, map, &problem.to)) return false;
    char *end;
    problem.length = strtod(next_word(r, BLANKS), &end);
    if (end == r->word || *end) return FAIL(r, "the length must be a number, not '%.40s'", r->word);
    problems->at[problems->count++] = problem;
    return read_end(r);
}

static bool read_scenario(reader *r, bench_problems *problems) {
    problems->at = allocate(strlen(r->text) / 16 + 1, sizeof *problems->at); // no line of nine fields is shorter
    next_line(r);
    if (!read_keyword(r, "version")) return false;
    if (strcmp(next_word(r, BLANKS), "1") != 0 && strcmp(r->word, "1.0") != 0)
        return FAIL(r, "only version 1 can be read, not '%.40s'", r->word);
    if (!read_end(r)) return false;
    while (next_line(r))
        if (!read_problem(r, problems)) return false;
    return true;
}

bool bench_problems_load(const char *path, bench_problems *problems, tr_error *error) {
    *problems = (bench_problems){0};
    reader r;
    const bool sound = open_text(&r, path, error) && read_scenario(&r, problems);
    tr_bytes_free(r.text);
    return sound;
}

void bench_problems_free(bench_problems *problems) {
    for (bench_map *map = problems->maps, *next; map; map = next) {
        next = map->next;
        tr_pathfinder_destroy(map->finder);
        free(map->costs);
        free(map);
    }
    free(problems->at);
}
