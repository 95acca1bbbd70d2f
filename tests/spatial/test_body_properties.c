// What holds for any body in any level: seeded levels and moves, judged by geometry that is not the engine's.
#include "spatial/level.h"

enum { COLUMNS = 24, ROWS = 18, FLOOR = 8, BODIES = 12 };

// Bodies that start above the row FLOOR, which is all one-way or solid, never drop through it.
typedef struct level {
    char cells[ROWS][COLUMNS + 1]; // top first
    tr_vec2 origin;
    tr_obj bodies[BODIES];
} level;

static char cell_at(const level *l, int column, int row) {
    return column < 0 || column >= COLUMNS || row < 0 || row >= ROWS ? '#' : l->cells[ROWS - 1 - row][column];
}

static bool is_solid(char cell, double x, double y) {
    switch (cell) {
    case '#': return true;
    case '/': return y < x;
    case '\\': return y < 1 - x;
    case 'a': return y < x / 2;
    case 'b': return y < 0.5 + x / 2;
    case 'c': return y < 1 - x / 2;
    case 'd': return y < 0.5 - x / 2;
    case '7': return y > 1 - x;
    case 'F': return y > x;
    case 'S': return y < 2 * x - 1;
    case 'Z': return y < 1 - 2 * x;
    default: return false;
    }
}

// A box meets a shape with one slanted side exactly if a corner of its part of that cell is in the shape.
static bool meets_solid(const level *l, tr_rect box, double inset) {
    double left = (double)box.x - l->origin.x + inset, right = left + box.width - 2 * inset;
    double bottom = (double)box.y - l->origin.y + inset, top = bottom + box.height - 2 * inset;
    for (int row = (int)floor(bottom); row < top; row++)
        for (int column = (int)floor(left); column < right; column++)
            for (int corner = 0; corner < 4; corner++)
                if (is_solid(cell_at(l, column, row), corner & 1 ? fmin(right - column, 1) : fmax(left - column, 0),
                             corner & 2 ? fmin(top - row, 1) : fmax(bottom - row, 0)))
                    return true;
    return false;
}

TR_STRUCT(Wanderer, (float, speed) (float, climb));

static void wander(tr_world *w, tr_obj o, Wanderer *self, float dt) {
    static const float scales[] = {0.02f, 2, 8, 8, 20, 200, 20000};
    test_random random = {tr_random(w)};
    tr_body *body = tr_mut(w, o, tr_body);
    float scale = scales[test_random_below(&random, 7)];
    switch (test_random_below(&random, 40)) {
    case 0:
    case 1:
    case 2: self->speed = test_random_float(&random, -scale, scale); break;
    case 3:
    case 4: body->velocity.y = test_random_float(&random, -scale, scale); break;
    case 5: self->climb = test_random_float(&random, -scale, scale); break;
    case 6: body->climbing = !body->climbing; break;
    case 7:
        body->drop_through =
            body->on_ground && tr_world_position(w, o).y > tr_world_position(w, body->ground).y + (float)FLOOR + 1.5f;
        break;
    }
    body->velocity.x = self->speed;
    if (body->climbing) body->velocity.y = self->climb;
}
TR_COMPONENT(Wanderer, .on_update = wander);

static void build(level *l, tr_world *w, uint64_t seed) {
    static const char kinds[] = "####--HH//\\\\abcd7FSZ^";
    test_random random = {seed};
    const char *rows[ROWS + 1] = {0};
    uint32_t density = 10 + test_random_below(&random, 30);
    for (int row = 0; row < ROWS; row++) {
        char *cells = l->cells[ROWS - 1 - row];
        for (int column = 0; column < COLUMNS; column++) {
            char any = kinds[test_random_below(&random, sizeof kinds - 1)];
            cells[column] = test_random_below(&random, 100) < density ? any : ' ';
            if (row == FLOOR) cells[column] = seed % 2 ? '-' : '#';
            if (row == 0 || row == ROWS - 1 || column == 0 || column == COLUMNS - 1) cells[column] = '#';
        }
        cells[COLUMNS] = '\0';
        rows[ROWS - 1 - row] = cells;
    }
    float far = seed % 3 ? 1 : 700;
    l->origin.x = test_random_float(&random, -far, far);
    l->origin.y = test_random_float(&random, -far, far);
    tr_obj layer = level_add(w, rows);
    tr_translate(w, layer, tr_v3(l->origin.x, l->origin.y, 0));

    for (int i = 0; i < BODIES; i++) {
        tr_rect box;
        do {
            box.x = l->origin.x + test_random_float(&random, 1, COLUMNS - 1);
            box.y = l->origin.y + test_random_float(&random, FLOOR + 1, ROWS - 1);
            box.width = i % 4 ? test_random_float(&random, 0.1f, 2) : 1;
            box.height = i % 4 ? test_random_float(&random, 0.1f, 2) : 1;
        } while (meets_solid(l, box, 0));
        l->bodies[i] = level_spawn(w, box.x, box.y);
        tr_body *body = tr_mut(w, l->bodies[i], tr_body);
        body->box = tr_rect_of(0, 0, box.width, box.height);
        body->max_fall = 1e6f;
        body->max_slope = (float[]){1.5f, 0.75f, 3}[i % 3];
        body->step_height = (float[]){0, 0.1f, 0.1f, 0.6f, 0.1f}[i % 5];
        tr_add(w, l->bodies[i], Wanderer);
        if (i % 2) tr_set_parent_keep_world(w, l->bodies[i], layer);
    }
}

static const char *fault_of(const level *l, const tr_body *body, tr_rect box) {
    if (meets_solid(l, box, 0.002)) return "is inside a solid";
    if (box.y - l->origin.y < (float)FLOOR + 1 - 0.002f) return "is through the floor";
    if (body->on_ground && body->velocity.y != 0) return "falls while on the ground";
    if (body->on_ground && !body->on_one_way && !meets_solid(l, box, -0.01)) return "stands on nothing";
    return NULL;
}

static void no_body_is_ever_inside_a_solid_or_through_the_floor(void **state) {
    for (int seed = 1; seed <= test_iterations(24); seed++) {
        level l;
        tr_world *w = tr_world_create(&(tr_world_options){.seed = (uint64_t)seed});
        build(&l, w, (uint64_t)seed);
        for (int tick = 0; tick < 300; tick++) {
            tr_tick(w);
            for (int i = 0; i < BODIES; i++) {
                tr_rect box = tr_body_bounds(w, l.bodies[i]);
                const char *fault = fault_of(&l, tr_get(w, l.bodies[i], tr_body), box);
                if (fault)
                    fail_msg("seed %d, tick %d: body %d at (%g, %g) %s", seed, tick, i, box.x - l.origin.x,
                             box.y - l.origin.y, fault);
            }
        }
        tr_world_destroy(w);
    }
}

// Whatever a body was doing, once it is left alone it stops, and then its position keeps the very same bits.
static void every_body_comes_to_a_perfect_rest(void **state) {
    static const int wedges[] = {13, 94, 201, 265, 352}; // levels in which a body ends between steep faces
    for (int round = 0; round < 5 + test_iterations(8); round++) {
        int seed = round < 5 ? wedges[round] : round;
        level l;
        tr_world *w = tr_world_create(&(tr_world_options){.seed = (uint64_t)seed});
        build(&l, w, (uint64_t)seed);
        for (int tick = 0; tick < 60; tick++) tr_tick(w);
        for (int i = 0; i < BODIES; i++) {
            tr_remove(w, l.bodies[i], Wanderer);
            tr_mut(w, l.bodies[i], tr_body)->velocity = tr_v2(0, 0);
            tr_mut(w, l.bodies[i], tr_body)->climbing = false;
        }
        for (int tick = 0; tick < 180; tick++) tr_tick(w);
        tr_rect rests[BODIES];
        for (int i = 0; i < BODIES; i++) rests[i] = tr_body_bounds(w, l.bodies[i]);
        for (int tick = 0; tick < 10; tick++) {
            tr_tick(w);
            for (int i = 0; i < BODIES; i++) {
                tr_rect box = tr_body_bounds(w, l.bodies[i]);
                if (!tr_get(w, l.bodies[i], tr_body)->on_ground || box.x != rests[i].x || box.y != rests[i].y)
                    fail_msg("seed %d: body %d is restless at (%g, %g)", seed, i, box.x - l.origin.x,
                             box.y - l.origin.y);
            }
        }
        tr_world_destroy(w);
    }
}

static void threads_and_rewinds_change_no_hash(void **state) {
    for (int seed = 1; seed <= test_iterations(4); seed++) {
        level l;
        tr_world *plain = tr_world_create(&(tr_world_options){.seed = (uint64_t)seed});
        tr_world *other = tr_world_create(&(tr_world_options){.seed = (uint64_t)seed, .threads = 2, .history = 8});
        build(&l, plain, (uint64_t)seed);
        build(&l, other, (uint64_t)seed);
        for (int tick = 1; tick <= 120; tick++) {
            tr_tick(plain);
            tr_tick(other);
            if (tick % 10 == 0) {
                assert_true(tr_rewind(other, 7));
                for (int i = 0; i < 7; i++) tr_tick(other);
            }
            assert_int_equal(tr_hash(plain), tr_hash(other));
        }
        tr_world_destroy(plain);
        tr_world_destroy(other);
    }
}

TEST_MAIN(TEST(no_body_is_ever_inside_a_solid_or_through_the_floor), TEST(every_body_comes_to_a_perfect_rest),
          TEST(threads_and_rewinds_change_no_hash))
