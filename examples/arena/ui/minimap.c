// The minimap. It is drawn from the level's tagged colliders, so it follows any edit to the map.
#include "ui/hud.h"

static const tr_rect FRAME = {20, 16, 232, 128};
static const float PADDING = 6;

// From the bottom up.
static const struct {
    const char *tag;
    tr_color color;
} LEVELS[] = {
    {"ground", {1, 1, 1, 0.1f}},         {"ramp", {0.34f, 0.39f, 0.5f, 1}},  {"deck", {0.39f, 0.45f, 0.56f, 1}},
    {"cover", {0.55f, 0.61f, 0.71f, 1}}, {"wall", {0.66f, 0.72f, 0.81f, 1}},
};

typedef struct Chart {
    tr_vec2 middle; // x and z
    float scale;
} Chart;

static tr_vec2 place_on(const Chart *chart, tr_vec3 point) {
    return tr_v2(FRAME.x + FRAME.width / 2 + (point.x - chart->middle.x) * chart->scale,
                 FRAME.y + FRAME.height / 2 + (point.z - chart->middle.y) * chart->scale);
}

static void find_corners(const tr_world *w, tr_obj o, const tr_rigid_collider *box, tr_vec3 corners[4]) {
    const tr_affine matrix = tr_world_matrix(w, o);
    for (int i = 0; i < 4; i++) {
        const tr_vec3 half =
            tr_v3(box->size.x * (i == 1 || i == 2 ? 0.5f : -0.5f), 0, box->size.z * (i < 2 ? -0.5f : 0.5f));
        corners[i] = tr_affine_point(matrix, tr_vec3_add(box->center, tr_quat_rotate(box->rotation, half)));
    }
}

// It fits the ground into the frame. With none, its scale is zero.
static Chart chart_of(const tr_world *w) {
    tr_vec2 least = tr_v2(INFINITY, INFINITY), most = tr_v2(-INFINITY, -INFINITY);
    for (tr_obj o = tr_find_tagged(w, "ground"); tr_alive(w, o); o = tr_next_tagged(w, o)) {
        tr_each (w, o, tr_rigid_collider, box) {
            tr_vec3 corners[4];
            find_corners(w, o, box, corners);
            for (int i = 0; i < 4; i++) {
                least = tr_v2(tr_min(least.x, corners[i].x), tr_min(least.y, corners[i].z));
                most = tr_v2(tr_max(most.x, corners[i].x), tr_max(most.y, corners[i].z));
            }
        }
    }
    if (!(most.x > least.x && most.y > least.y)) return (Chart){0};
    return (Chart){tr_vec2_lerp(least, most, 0.5f), tr_min((FRAME.width - 2 * PADDING) / (most.x - least.x),
                                                           (FRAME.height - 2 * PADDING) / (most.y - least.y))};
}

static void draw_collider(const Hud *hud, const Chart *chart, tr_obj o, const tr_rigid_collider *solid,
                          tr_color color) {
    if (solid->shape == TR_COLLIDER_BOX) {
        tr_vec3 corners[4];
        tr_vec2 points[4];
        find_corners(hud->w, o, solid, corners);
        for (int i = 0; i < 4; i++) points[i] = place_on(chart, corners[i]);
        paint_polygon(hud, points, 4, color);
    } else if (solid->shape < TR_COLLIDER_HULL) {
        const tr_vec3 middle = tr_affine_point(tr_world_matrix(hud->w, o), solid->center);
        paint_disc(hud, place_on(chart, middle), solid->radius * chart->scale, color);
    }
}

static void draw_level(const Hud *hud, const Chart *chart) {
    const tr_world *w = hud->w;
    for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++)
        for (tr_obj o = tr_find_tagged(w, LEVELS[i].tag); tr_alive(w, o); o = tr_next_tagged(w, o))
            tr_each (w, o, tr_rigid_collider, solid) draw_collider(hud, chart, o, solid, LEVELS[i].color);
    tr_each_object (w, o, .type = TR_TYPE(SpawnRoom)) {
        const SpawnRoom *room = tr_get(w, o, SpawnRoom);
        const tr_vec2 corner = place_on(chart, tr_vec3_sub(tr_world_position(w, o), tr_vec3_scale(room->size, 0.5f)));
        paint_box(hud, tr_rect_of(corner.x, corner.y, room->size.x * chart->scale, room->size.z * chart->scale), 2,
                  dimmed(ui_team_color(room->team), 0.45f));
    }
    tr_each_object (w, o, .type = TR_TYPE(HealthPack))
        if (tr_get(w, o, HealthPack)->ready)
            paint_icon(hud, "cross", place_on(chart, tr_world_position(w, o)), 8, UI_GREEN);
}

static void draw_goal(const Hud *hud, const Chart *chart) {
    const Objective objective = objective_of(hud->w);
    if (!tr_alive(hud->w, objective.obj)) return;
    const tr_path_mover *mover = tr_get(hud->w, objective.obj, tr_path_mover);
    const tr_color color = ui_team_color(objective.owners);
    for (size_t i = 1; mover && i < mover->points.count; i++)
        paint_line(hud, place_on(chart, tr_list_get(hud->w, &mover->points, i - 1)->position),
                   place_on(chart, tr_list_get(hud->w, &mover->points, i)->position), 1.5f, UI_GOLD);
    const tr_vec2 at = place_on(chart, objective.position);
    paint_disc(hud, at, objective.radius * chart->scale, tr_color_fade(color, 0.3f));
    paint_ring(hud, at, objective.radius * chart->scale, 1.5f, 0, 1, color);
}

static void draw_arrow(const Hud *hud, tr_vec2 at, float yaw, float size, tr_color color) {
    const tr_vec2 ahead = tr_v2(-tr_sin(yaw) * size, -tr_cos(yaw) * size),
                  side = tr_v2(-ahead.y * 0.7f, ahead.x * 0.7f);
    const tr_vec2 back = tr_vec2_sub(at, tr_vec2_scale(ahead, 0.7f));
    const tr_vec2 points[] = {tr_vec2_add(at, ahead), tr_vec2_add(back, side), tr_vec2_lerp(at, back, 0.45f),
                              tr_vec2_sub(back, side)};
    paint_polygon(hud, points, 4, color);
}

// A foe gives itself away by firing. One who only watches sees everybody.
static void draw_heroes(const Hud *hud, const Chart *chart) {
    for (int number = 0; number < SEAT_COUNT; number++) {
        const Seat *seat = seat_at(hud->w, number);
        const Stance *stance = seat ? tr_get(hud->w, seat->hero, Stance) : NULL;
        if (!stance || seat == hud->seat || !is_living(hud->w, seat->hero)) continue;
        if (seat->team != hud->team && !stance->engaged[SLOT_WEAPON] && own_seat(hud->app)) continue;
        const tr_vec2 at = place_on(chart, tr_world_position(hud->w, seat->hero));
        paint_disc(hud, at, 4, UI_INK);
        paint_disc(hud, at, 3, ui_team_color(seat->team));
    }
    const Hero *hero = tr_get(hud->w, hud->seat->hero, Hero);
    if (!hero) return;
    const tr_vec2 at = place_on(chart, tr_world_position(hud->w, hud->seat->hero));
    draw_arrow(hud, at, hero->aim.x, 9, UI_INK);
    draw_arrow(hud, at, hero->aim.x, 6.5f, UI_GOLD);
}

void draw_minimap(const Hud *hud) {
    const Chart chart = chart_of(hud->w);
    if (chart.scale == 0) return;
    paint_box(hud, FRAME, 8, UI_PANEL);
    draw_level(hud, &chart);
    draw_goal(hud, &chart);
    draw_heroes(hud, &chart);
}
