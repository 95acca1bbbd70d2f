// What a Tiled map's properties mean in this game. The engine hands over properties and shapes, and knows none of them.
#include "platformer.h"

#include <string.h>

static const float GRAVITY = 46, MAX_FALL = 20;

typedef struct Reader {
    tr_error *error;
    bool ok;
} Reader;

static bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static void refuse(Reader *reader, const tr_property *property, const char *wanted) {
    reader->ok = tr_error_set(reader->error, property->file, property->line, property->column, "\"%s\" must be %s",
                              property->name, wanted);
}

static bool flag(Reader *reader, tr_properties properties, const char *name, bool otherwise) {
    const tr_property *property = tr_property_find(properties, name);
    if (property && property->kind != TR_PROPERTY_BOOL) refuse(reader, property, "a bool");
    return tr_property_bool(properties, name, otherwise);
}

// ---- Terrain: the same on tiles and on objects ----

static void read_slope(Reader *reader, const tr_property *slope, tr_tile_rule *rule) {
    static const float heights[] = {0, 1, 0.5f};
    const char *text = slope->text;
    if (strlen(text) != 3 || !strchr("012", text[0]) || text[1] != '_' || !strchr("012", text[2])) {
        refuse(reader, slope, "a left and a right height, such as \"0_2\", where 0 is none, 1 full and 2 half");
        return;
    }
    rule->terrain = TR_TERRAIN_SLOPE;
    rule->left = heights[text[0] - '0'];
    rule->right = heights[text[2] - '0'];
}

static tr_rect grown(tr_rect box, float by) {
    return tr_rect_of(box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by);
}

static void read_terrain(Reader *reader, tr_properties properties, tr_tile_rule *rule) {
    if (flag(reader, properties, "solid", false)) rule->terrain = TR_TERRAIN_SOLID;
    if (flag(reader, properties, "unisolid", false)) rule->terrain = TR_TERRAIN_ONE_WAY;
    if (flag(reader, properties, "ladder", false)) rule->terrain = TR_TERRAIN_LADDER;
    const tr_property *slope = tr_property_find(properties, "slope");
    if (slope) read_slope(reader, slope, rule);

    if (!flag(reader, properties, "hazard", false)) return;
    rule->trigger = LAYER_HAZARD;
    // Spikes hurt in less than their box, so that a near miss is a miss.
    float margin = tr_min(0.15f, tr_min(rule->box.width, rule->box.height) / 4);
    if (rule->terrain == TR_TERRAIN_EMPTY) rule->box = grown(rule->box, -margin);
}

static void read_tile(void *reader, tr_tile_rule *rule, const tr_tiled_tile *tile, const tr_tiled_layer *layer) {
    if (same(layer->name, "main")) read_terrain(reader, tile->properties, rule);
}

static void add_prop(tr_world *w, const tr_tilemap_object *object, Reader *reader) {
    const tr_property *tag = tr_property_find(object->properties, "tag");
    if (tag && *tag->text)
        tr_log_once(TR_LOG_WARN, "%s:%d:%d: the tag \"%s\" is none of player, enemy, item and next_level", tag->file,
                    tag->line, tag->column, tag->text);

    tr_tile_rule rule = {.box = object->box};
    read_terrain(reader, object->properties, &rule);
    tr_rect touching = grown(rule.box, 0.01f); // so that a solid one is felt
    if (rule.trigger) tr_add(w, object->obj, tr_trigger, .box = touching, .layers = rule.trigger, .senses = 0);
    if (rule.terrain == TR_TERRAIN_EMPTY) return;
    tr_add(w, object->obj, tr_collider, .box = rule.box, .terrain = rule.terrain, .left = rule.left,
           .right = rule.right);
}

// ---- Actors, items and exits ----

// `drawn` is the way that its sheet faces.
static void add_actor(tr_world *w, tr_tilemap_object *object, Reader *reader, uint32_t layer, float drawn) {
    tr_tilemap_set_origin(w, object, tr_v2(object->box.x + object->box.width / 2, object->box.y));
    float gravity = flag(reader, object->properties, "gravity", true) ? GRAVITY : 0;
    tr_add(w, object->obj, tr_body, .box = object->box, .gravity = gravity, .max_fall = MAX_FALL, .layers = layer,
           .senses = layer == LAYER_PLAYER ? LAYER_ENEMY | LAYER_HAZARD : 0);

    const tr_sprite *sprite = tr_add(w, object->obj, tr_sprite);
    tr_vec2 feet = tr_v2(sprite->flip_x ? 1 - sprite->pivot.x : sprite->pivot.x, sprite->pivot.y);
    tr_add(w, object->obj, Pose, .drawn = drawn, .facing = sprite->flip_x ? -drawn : drawn, .feet = feet);

    const tr_property *health = tr_property_find(object->properties, "health");
    double points = !health ? 1 : health->kind == TR_PROPERTY_INT ? health->number : 0;
    if (points < 1 || points > 99)
        refuse(reader, health, "an int from 1 to 99");
    else
        tr_add(w, object->obj, Health, .points = (int32_t)points, .most = (int32_t)points);
}

static void add_player(tr_world *w, tr_tilemap_object *object, Reader *reader) {
    add_actor(w, object, reader, LAYER_PLAYER, 1);
    tr_add(w, object->obj, Player);
    tr_mut(w, object->obj, Health)->grace = 1.5f;
    tr_mut(w, object->obj, tr_sprite)->order = 1e6f;
    tr_single(w, Level)->player = object->obj;
}

// An enemy's clips tell its kind. With none of these, it stands still.
static void add_enemy(tr_world *w, tr_tilemap_object *object, Reader *reader) {
    tr_obj enemy = object->obj;
    add_actor(w, object, reader, LAYER_ENEMY, -1);
    tr_add(w, enemy, Enemy);
    if (tr_play_clip(w, enemy, "fly")) {
        tr_body *body = tr_mut(w, enemy, tr_body);
        body->gravity = 0;
        body->blocked_by = 0;
        tr_add(w, enemy, Flyer);
    } else if (tr_play_clip(w, enemy, "walk")) {
        tr_add(w, enemy, Walker);
    } else if (tr_play_clip(w, enemy, "jump")) {
        tr_add(w, enemy, Hopper);
    }
}

static void add_goal(tr_world *w, tr_tilemap_object *object) {
    tr_rect box = object->box;
    tr_tilemap_set_origin(w, object, tr_v2(box.x + box.width / 2, box.y + box.height / 2));
    tr_add(w, object->obj, tr_trigger, .box = grown(object->box, 0.2f), .layers = LAYER_GOAL, .senses = LAYER_PLAYER);
}

static void add_item(tr_world *w, tr_tilemap_object *object) {
    bool fruit = same(object->name, "fruit");
    add_goal(w, object);
    tr_single(w, Level)->gems_total += tr_add(w, object->obj, Item, .gems = !fruit, .hearts = fruit)->gems;
}

static void add_exit(tr_world *w, tr_tilemap_object *object, const char *to) {
    add_goal(w, object);
    tr_add(w, object->obj, Exit, .to = tr_intern(to));
}

static bool read_object(void *context, tr_world *w, tr_tilemap_object *object) {
    Reader *reader = context;
    if (!read_clips(w, object, reader->error)) return false;

    const tr_property *sound = tr_property_find(object->properties, "sound");
    if (sound) tr_log_once(TR_LOG_WARN, "%s: its sounds are not played; the game has its own", sound->file);

    const tr_property *property = tr_property_find(object->properties, "tag");
    const char *tag = property ? property->text : "";
    tr_set_tag(w, object->obj, tag);
    if (same(tag, "player"))
        add_player(w, object, reader);
    else if (same(tag, "enemy"))
        add_enemy(w, object, reader);
    else if (same(tag, "item"))
        add_item(w, object);
    else if (same(object->name, "win"))
        add_exit(w, object, NULL);
    else if (same(tag, "next_level") && *object->name)
        add_exit(w, object, object->name);
    else if (same(tag, "next_level"))
        refuse(reader, property, "on an object that has the next map's name");
    else
        add_prop(w, object, reader);
    return reader->ok;
}

// ---- The whole map ----

static void add_walls(tr_world *w, tr_obj map, tr_rect bounds) {
    const float beyond = 100; // too far to jump over or fall under
    tr_rect wall = tr_rect_of(bounds.x - 1, bounds.y - beyond, 1, bounds.height + 2 * beyond);
    tr_add(w, map, tr_collider, .box = wall);
    wall.x = bounds.x + bounds.width;
    tr_add(w, map, tr_collider, .box = wall);
}

static void add_camera(tr_world *w, const tr_tilemap *map, tr_obj player) {
    tr_vec3 top_left = tr_v3(map->bounds.x, map->bounds.y + map->bounds.height, 0);
    tr_obj camera = tr_spawn_with(w, "camera",
        (tr_transform, .position = top_left)
        (tr_camera, .height = 14, .pixel_art = true, .bounds = map->bounds, .background = map->background)
        (tr_follow, .target = player, .offset = tr_v2(0, 1.1f), .dead_zone = tr_v2(1, 3.5f),
                    .look_ahead = tr_v2(0.6f, 0.08f), .smoothing = tr_v2(0.18f, 0.14f)));
    tr_snap_follower(w, camera);
}

bool read_level(tr_world *w, tr_obj map, const char *file, tr_error *error) {
    Reader reader = {.error = error, .ok = true};
    tr_tilemap_set_rules(w, map, read_tile, &reader);
    if (!reader.ok || !tr_tilemap_visit(w, map, read_object, &reader)) return false;

    const tr_tilemap *tilemap = tr_get(w, map, tr_tilemap);
    Level *level = tr_single(w, Level);
    level->bottom = tilemap->bounds.y - 1;
    add_walls(w, map, tilemap->bounds);
    add_camera(w, tilemap, level->player);
    bool night = flag(&reader, tr_tilemap_data(w, map)->properties, "night", false);
    tr_play_music(w, night ? "assets/sounds/night.wav" : "assets/sounds/theme.wav", .volume = 0.5f, .fade = 1);

    if (!tr_alive(w, level->player))
        tr_log(TR_LOG_WARN, "%s: no object has the tag \"player\"", file);
    else if (!tr_alive(w, tr_find(w, "main")))
        tr_log(TR_LOG_WARN, "%s: no tile layer is called \"main\"", file);
    return reader.ok;
}
