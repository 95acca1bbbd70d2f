// Playing the platformer inside a test.
#include "play.h"

#include "support/test.h"

static tr_config *config;
static tr_app *app;

// ---- Maps from plans ----

static const char terrain[] = "#=H^/\\";

static const char *tile(int id, const char *name, const char *type, const char *value) {
    return test_format("{\"id\": %d, \"properties\": [{\"name\": \"%s\", \"type\": \"%s\", \"value\": %s}]}", id, name,
                       type, value);
}

static const char *tile_sets(void) {
    return test_format(
        "{\"firstgid\": 1, \"name\": \"terrain\", \"image\": \"%s\", \"imagewidth\": 96, \"imageheight\": 16,\n"
        " \"tilewidth\": 16, \"tileheight\": 16, \"columns\": 6, \"tilecount\": 6, \"tiles\": [%s,%s,%s,%s,%s,%s]},\n"
        "{\"firstgid\": 100, \"source\": \"%s\"}",
        test_source_path("examples/platformer/assets/meadow-tiles.png"), tile(0, "solid", "bool", "true"),
        tile(1, "unisolid", "bool", "true"), tile(2, "ladder", "bool", "true"), tile(3, "hazard", "bool", "true"),
        tile(4, "slope", "string", "\"0_1\""), tile(5, "slope", "string", "\"1_0\""),
        test_source_path("examples/platformer/assets/actors.tsj"));
}

// The members of the object that a character stands for, or NULL.
static const char *object_at(char symbol, int x, int y) {
    static const struct {
        char symbol;
        const char *name;
        int gid, size;
    } kinds[] = {{'@', "player", 100, 32}, {'w', "walker", 101, 32}, {'h', "hopper", 102, 32}, {'f', "flyer", 103, 32},
                 {'*', "gem", 104, 16},    {'+', "fruit", 105, 16},  {'C', "crate", 1, 16},    {'!', "thorn", 4, 16}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (kinds[i].symbol != symbol) continue;
        return test_format("\"name\": \"%s\", \"gid\": %d, \"x\": %d, \"y\": %d, \"width\": %d, \"height\": %d",
                           kinds[i].name, kinds[i].gid, x + 8 - kinds[i].size / 2, y + 16, kinds[i].size,
                           kinds[i].size);
    }
    const char *area = test_format("\"x\": %d, \"y\": %d, \"width\": 16, \"height\": 16", x, y);
    const char *tag = "\"properties\": [{\"name\": \"tag\", \"type\": \"string\", \"value\": \"next_level\"}]";
    if (symbol == '>') return test_format("\"name\": \"next\", %s, %s", area, tag);
    return symbol == 'X' ? test_format("\"name\": \"win\", %s", area) : NULL;
}

const char *play_map(const char *name, const char *plan) {
    const int columns = (int)strcspn(plan, "\n");
    const char *cells = "", *objects = "";
    int count = 0;
    for (const char *at = plan; *at; at++) {
        if (*at == '\n') continue;
        const char *kind = strchr(terrain, *at), *object = object_at(*at, count % columns * 16, count / columns * 16);
        cells = test_format("%s%s%d", cells, count++ ? "," : "", kind ? (int)(kind - terrain) + 1 : 0);
        if (object) objects = test_format("%s%s\n{\"id\": %d, %s}", objects, *objects ? "," : "", count, object);
    }
    assert_int_equal(count % columns, 0);
    const char *size = test_format("\"width\": %d, \"height\": %d", columns, count / columns);
    return test_write_text(
        name,
        test_format("{\"type\": \"map\", \"orientation\": \"orthogonal\", %s, \"tilewidth\": 16, \"tileheight\": 16,\n"
                    "\"tilesets\": [%s],\n\"layers\": [\n"
                    "{\"id\": 1, \"type\": \"tilelayer\", \"name\": \"main\", %s, \"data\": [%s]},\n"
                    "{\"id\": 2, \"type\": \"objectgroup\", \"name\": \"actors\", \"objects\": [%s]}]}\n",
                    size, tile_sets(), size, cells, objects));
}

// ---- The running game ----

static void end_game(void) {
    tr_app_destroy(app);
    tr_config_free(config);
    app = NULL;
    config = NULL;
}

bool play_try(const char *scene, const char *script, int threads, tr_error *error) {
    static bool stops_at_exit;
    if (!stops_at_exit) stops_at_exit = atexit(end_game) == 0;
    end_game();
    config = tr_config_load(test_source_path("examples/platformer"), error);
    if (!config) return false;
    config->threads = threads;
    const char *input = *script ? test_write_text("play.input", script) : NULL;
    const tr_app_options options = {
        .scene = scene, .input = input, .steps = 1000000, .headless = true, .save_folder = test_scratch_path("saves")};
    app = tr_app_create(config, &options, error);
    return app != NULL;
}

void play_start(const char *scene, const char *script) {
    tr_error error;
    if (!play_try(scene, script, 1, &error)) fail_msg("%s:%d: %s", error.file, error.line, error.message);
}

int play_step(void) {
    assert_true(tr_app_update(app));
    return (int)tr_app_steps(app);
}

tr_world *play_until(int step) {
    while ((int)tr_app_steps(app) < step) play_step();
    return play_world();
}

tr_app *play_app(void) {
    return app;
}

tr_world *play_world(void) {
    return tr_app_world(app);
}
