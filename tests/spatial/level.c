// Levels for tests, drawn as text.
#include "spatial/level.h"

static const tr_tile_rule rules[] = {
    {'#', TR_TERRAIN_SOLID, 0, 0, 0, {0, 0, 1, 1}},    {'-', TR_TERRAIN_ONE_WAY, 0, 0, 0, {0, 0, 1, 1}},
    {'H', TR_TERRAIN_LADDER, 0, 0, 0, {0, 0, 1, 1}},   {'^', TR_TERRAIN_EMPTY, 0, 0, HAZARD, {0, 0, 1, 0.5f}},
    {'/', TR_TERRAIN_SLOPE, 0, 1, 0, {0, 0, 1, 1}},    {'a', TR_TERRAIN_SLOPE, 0, 0.5f, 0, {0, 0, 1, 1}},
    {'b', TR_TERRAIN_SLOPE, 0.5f, 1, 0, {0, 0, 1, 1}},
};

// The other shapes are flips of those.
static uint32_t cell_for(char c) {
    switch (c) {
    case ' ': return 0;
    case '\\': return '/' | TR_TILE_FLIP_X;
    case 'c': return 'b' | TR_TILE_FLIP_X;
    case 'd': return 'a' | TR_TILE_FLIP_X;
    case '7': return '/' | TR_TILE_FLIP_Y;
    case 'F': return '/' | TR_TILE_FLIP_X | TR_TILE_FLIP_Y;
    case 'S': return 'a' | TR_TILE_FLIP_DIAGONAL;
    case 'Z': return 'a' | TR_TILE_FLIP_DIAGONAL | TR_TILE_FLIP_X;
    default: return (uint32_t)c;
    }
}

tr_obj level_add(tr_world *w, const char *const *rows) {
    int columns = (int)strlen(rows[0]), count = 0;
    while (rows[count]) assert_int_equal(strlen(rows[count++]), columns);
    tr_obj layer = tr_spawn(w, "level");
    tr_add(w, layer, tr_tile_layer, .columns = columns, .rows = count);
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) tr_tile_set_rule(w, layer, rules[i]);
    for (int row = 0; row < count; row++)
        for (int column = 0; column < columns; column++)
            tr_tile_set(w, layer, column, count - 1 - row, cell_for(rows[row][column]));
    return layer;
}

tr_obj level_spawn(tr_world *w, float x, float y) {
    tr_obj o = tr_spawn(w, "body");
    tr_add(w, o, tr_transform, .position = tr_v3(x, y, 0));
    tr_add(w, o, tr_body, .box = tr_rect_of(-0.35f, 0, 0.7f, 1.2f));
    return o;
}

void level_walk(tr_world *w, tr_obj body, float speed, int ticks) {
    for (int i = 0; i < ticks; i++) {
        tr_mut(w, body, tr_body)->velocity.x = speed;
        tr_tick(w);
    }
}

void level_climb(tr_world *w, tr_obj o, float speed, int ticks) {
    for (int i = 0; i < ticks; i++) {
        tr_body *body = tr_mut(w, o, tr_body);
        if (speed > 0 ? body->on_ladder : body->over_ladder) body->climbing = true;
        if (body->climbing) body->velocity = tr_v2(0, speed);
        tr_tick(w);
    }
}

void level_read_tile(void *context, tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer) {
    static const float heights[] = {0, 1, 0.5f};
    const char *slope = tr_property_text(tile->properties, "slope", NULL);
    if (tr_property_bool(tile->properties, "solid", false)) rule->terrain = TR_TERRAIN_SOLID;
    if (tr_property_bool(tile->properties, "unisolid", false)) rule->terrain = TR_TERRAIN_ONE_WAY;
    if (tr_property_bool(tile->properties, "ladder", false)) rule->terrain = TR_TERRAIN_LADDER;
    if (tr_property_bool(tile->properties, "hazard", false)) rule->trigger = HAZARD;
    if (slope) {
        rule->terrain = TR_TERRAIN_SLOPE;
        rule->left = heights[slope[0] - '0'];
        rule->right = heights[slope[2] - '0'];
    }
}

const char *level_write_json(const char *name, const char *text) {
    char *json = strdup(text);
    for (char *c = json; (c = strchr(c, '\''));) *c = '"';
    const char *path = test_write_text(name, json);
    free(json);
    return path;
}
