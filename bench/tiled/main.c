// tiled-bench FOLDER: writes a map of 4,096 x 4,096 random tiles there in each encoding, and times loading it into a
// world. Each figure is the least of three rounds.
#include <troupe/troupe.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 4096, CELLS = SIDE * SIDE, TILES = 256, ROUNDS = 3 };

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void write_listed(FILE *file, const uint32_t *cells) {
    for (size_t i = 0; i < CELLS; i++) fprintf(file, "%s%s%u", i ? "," : "", i % SIDE ? "" : "\n", cells[i]);
}

static void write_base64(FILE *file, const uint32_t *cells) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)cells;
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < CELLS * sizeof *cells; i++) {
        bits = bits << 8 | bytes[i];
        for (held += 8; held >= 6; held -= 6) putc(digits[bits >> (held - 6) & 63], file);
    }
    fprintf(file, "%c==", digits[bits << (6 - held) & 63]);
}

#define XML(encoding) \
    "<map orientation='orthogonal' width='4096' height='4096' tilewidth='16' tileheight='16'><tileset firstgid='1' " \
    "tilewidth='16' tileheight='16'><image source='a.png' width='256' height='256'/></tileset>" \
    "<layer width='4096' height='4096'><data encoding='" encoding "'>"
#define JSON(data) \
    "{\"orientation\": \"orthogonal\", \"width\": 4096, \"height\": 4096, \"tilewidth\": 16, \"tileheight\": 16, " \
    "\"tilesets\": [{\"firstgid\": 1, \"tilewidth\": 16, \"tileheight\": 16, \"image\": \"a.png\", " \
    "\"imagewidth\": 256, \"imageheight\": 256}], " \
    "\"layers\": [{\"type\": \"tilelayer\", \"width\": 4096, \"height\": 4096, " data

typedef struct form {
    const char *name, *head, *tail;
    void (*write_cells)(FILE *file, const uint32_t *cells);
} form;

static const form forms[] = {
    {"csv.tmx", XML("csv"), "</data></layer></map>", write_listed},
    {"base64.tmx", XML("base64"), "</data></layer></map>", write_base64},
    {"array.tmj", JSON("\"data\": ["), "]}]}", write_listed},
    {"base64.tmj", JSON("\"encoding\": \"base64\", \"data\": \""), "\"}]}", write_base64},
};

static bool write_map(const char *path, const form *form, const uint32_t *cells) {
    FILE *file = fopen(path, "wx");
    if (!file) return false;
    fputs(form->head, file);
    form->write_cells(file, cells);
    fputs(form->tail, file);
    return fclose(file) == 0;
}

// Negative if it fails, or the last cell comes out wrong.
static double time_load(const char *folder, const char *name, uint32_t last_cell) {
    tr_assets *assets = tr_assets_create(folder);
    tr_world *w = tr_world_create(NULL);
    tr_world_set_assets(w, assets);
    tr_error error;
    const double start = milliseconds();
    const tr_obj map = tr_tilemap_load(w, name, &error);
    const double time = milliseconds() - start;
    if (!tr_alive(w, map)) tr_error_print(&error);
    const bool right = tr_tile_get(w, tr_first_child(w, map), SIDE - 1, 0) == last_cell;
    tr_world_destroy(w);
    tr_assets_destroy(assets);
    return right ? time : -1;
}

static bool measure(const char *folder, const form *form, const uint32_t *cells) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, form->name);
    if (!write_map(path, form, cells)) {
        perror(path);
        return false;
    }
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) least = fmin(least, time_load(folder, form->name, cells[CELLS - 1]));
    remove(path);
    if (least >= 0) printf("%-12s %5.0f ms of processor time\n", form->name, least);
    return least >= 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: tiled-bench FOLDER\n", stderr);
        return 2;
    }
    static uint32_t cells[CELLS];
    uint64_t state = 1;
    for (size_t i = 0; i < CELLS; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        cells[i] = 1 + (uint32_t)(state >> 33) % TILES;
    }
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (!measure(argv[1], &forms[i], cells)) return 1;
    return 0;
}
