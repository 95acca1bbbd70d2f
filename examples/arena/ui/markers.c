// What is pinned to things in the world: heroes' name plates, and the way to the objective.
#include "ui/hud.h"

// Seconds for which a foe shows its plate after a hit; and from how near, in metres, a friend shows more than a mark.
static const float STRUCK_SECONDS = 3, PLATE_RANGE = 16;

static bool is_in_sight(const Hud *hud, tr_vec3 point) {
    const tr_vec3 eye = tr_frame_view(hud->frame)->eye.position;
    return !tr_physics_raycast(hud->w, eye, point, &(tr_physics_filter){.layers = LAYER_WORLD}, NULL);
}

static void draw_pointer(const Hud *hud, tr_vec2 at, tr_color color) {
    paint_polygon(hud, (tr_vec2[]){{at.x - 7, at.y - 8}, {at.x + 7, at.y - 8}, {at.x, at.y + 1}}, 3,
                  tr_color_fade(UI_INK, 0.5f));
    paint_polygon(hud, (tr_vec2[]){{at.x - 5, at.y - 7}, {at.x + 5, at.y - 7}, {at.x, at.y - 1}}, 3, color);
}

// Friends show through walls. A foe shows only in plain sight, and then only if it was just hit or is aimed at.
static void draw_plate(const Hud *hud, const Seat *seat) {
    const tr_character_mover *body = tr_get(hud->w, seat->hero, tr_character_mover);
    const Health *health = tr_get(hud->w, seat->hero, Health);
    const tr_vec3 feet = tr_frame_matrix(hud->w, hud->frame, seat->hero).position;
    tr_vec2 at, middle;
    if (!body || !project(hud, tr_vec3_add(feet, tr_v3(0, body->height + 0.3f, 0)), &at) ||
        !project(hud, tr_vec3_add(feet, tr_v3(0, body->height / 2, 0)), &middle))
        return;

    const bool is_friend = seat->team == hud->team;
    const bool is_aimed_at = tr_vec2_distance(middle, hud->center) < tr_max(middle.y - at.y, 30);
    const bool is_near = tr_vec3_distance(feet, tr_frame_view(hud->frame)->eye.position) < PLATE_RANGE;
    const float struck = fade_of(since_step(hud, hud->session->visit.feedback.struck[seat->number]), STRUCK_SECONDS);
    const float opacity = is_aimed_at || (is_friend && is_near) ? 1 : struck;
    const tr_color color = ui_team_color(seat->team), light = tr_color_lerp(color, UI_WHITE, 0.45f);
    if (is_friend) draw_pointer(hud, at, health_fraction(health) < 0.5f ? UI_GOLD : color);
    if (opacity == 0 || !is_in_sight(hud, eye_of(hud->w, seat->hero))) return;

    const Hud plate = fainter(hud, opacity);
    const float y = at.y - (is_friend ? 18 : 8);
    paint_box(&plate, tr_rect_of(at.x - 35.5f, y - 1.5f, 70, 10), 2, tr_color_fade(UI_INK, 0.7f));
    paint_health(&plate, tr_rect_of(at.x - 34, y, 68, 7), health, is_friend ? UI_WHITE : color);
    paint_text(&plate, tr_v2(at.x, y - 11),
               (Type){.size = 13, .color = light, .align = TR_TEXT_CENTER, .bold = true, .edged = true}, "%s",
               seat_name(hud->w, seat->number));
}

// Out of view it keeps to the side on which the objective lies, and it fades under the crosshair.
static void draw_waypoint(const Hud *hud) {
    const Objective objective = objective_of(hud->w);
    if (!tr_alive(hud->w, objective.obj) || match_is_over(hud->w)) return;
    const tr_affine eye = tr_frame_view(hud->frame)->eye;
    const tr_vec3 point = tr_vec3_add(tr_frame_matrix(hud->w, hud->frame, objective.obj).position, tr_v3(0, 3, 0));
    const tr_vec3 away = tr_vec3_sub(point, eye.position);
    const float distance = level_length(away);
    if (distance < objective.radius) return;

    tr_vec2 at;
    if (!project(hud, point, &at)) at = tr_v2(tr_vec3_dot(away, eye.x) < 0 ? 0 : hud->width, hud->center.y);
    at = tr_v2(tr_clamp(at.x, 48, hud->width - 48), tr_clamp(at.y, 190, hud->height - 190));
    const Hud marker = fainter(hud, tr_max(tr_vec2_distance(at, hud->center) / 110, 0.35f));
    const bool is_point = tr_has(hud->w, objective.obj, CapturePoint);
    const tr_color color = ui_team_color(objective.owners);
    paint_disc(&marker, at, 16, tr_color_fade(UI_INK, 0.6f));
    paint_ring(&marker, at, 16, 2.5f, 0, 1, color);
    paint_icon(&marker, is_point ? "flag" : "payload", at, 19, color);
    paint_text(&marker, tr_v2(at.x, at.y + 26),
               (Type){.size = 12, .align = TR_TEXT_CENTER, .bold = true, .edged = true}, "%d m", (int)distance);
}

void draw_markers(const Hud *hud) {
    for (int number = 0; number < SEAT_COUNT; number++) {
        const Seat *seat = seat_at(hud->w, number);
        const Stance *stance = seat && seat != hud->seat ? tr_get(hud->w, seat->hero, Stance) : NULL;
        if (stance && !stance->phased && is_living(hud->w, seat->hero)) draw_plate(hud, seat);
    }
    if (tr_audience_of(hud->w) != TR_AUDIENCE_HIGHLIGHT) draw_waypoint(hud);
}
