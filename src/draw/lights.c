// The light and sky components, and choosing the lights of a view.
#include "draw/lights.h"

#include <troupe/log.h>

TR_COMPONENT(tr_light, .needs = TR_TYPES(tr_transform), .multiple = true);
TR_COMPONENT(tr_sky);

// A light with no range ends where it would bring this much to a surface that faces it.
static const float FAINTEST = 0.01f;

// Code, unlike a file, can put anything into a field.
static float amount(float value) {
    return value > 0 && isfinite(value) ? value : 0;
}

static tr_vec3 linear(tr_color color, float strength) {
    const tr_vec3 unit = {tr_srgb_to_linear(amount(color.r)), tr_srgb_to_linear(amount(color.g)),
                          tr_srgb_to_linear(amount(color.b))};
    return tr_vec3_scale(unit, amount(strength));
}

static float brightness(const tr_list_light *light) {
    return tr_max(light->color.x, tr_max(light->color.y, light->color.z));
}

// ---- The sky ----

// Of several, that of the lowest index, which stays as it is when rows move.
static const tr_sky *sky_of(const tr_world *w) {
    tr_obj first = TR_NO_OBJ;
    tr_each_object (w, obj, .type = TR_TYPE(tr_sky))
        if (tr_same(first, TR_NO_OBJ) || obj.index < first.index) first = obj;
    return tr_get(w, first, tr_sky);
}

static tr_list_sky shine_of(const tr_sky *sky) {
    if (!sky) return (tr_list_sky){{1, 1, 1}, {0.7f, 0.7f, 0.7f}, {0.35f, 0.35f, 0.35f}, 0.35f, false};
    return (tr_list_sky){linear(sky->zenith, 1), linear(sky->horizon, 1), linear(sky->ground, 1), amount(sky->ambient),
                         sky->visible};
}

// ---- Choosing ----

typedef struct candidate {
    tr_list_light light;
    float claim;
    uint32_t owner;
    bool shadows;
} candidate;

// Those that matter most come first. The one more is for the loser.
typedef struct choice {
    candidate at[TR_MAX_LIGHTS + 1];
    uint32_t count;
} choice;

static bool beats(const candidate *a, const candidate *b) {
    const bool sun = a->light.kind == TR_LIGHT_DIRECTIONAL;
    if (sun != (b->light.kind == TR_LIGHT_DIRECTIONAL)) return sun;
    return a->claim != b->claim ? a->claim > b->claim : a->owner < b->owner;
}

static void enter(choice *c, const candidate *next) {
    uint32_t place = c->count;
    for (; place > 0 && beats(next, &c->at[place - 1]); place--) c->at[place] = c->at[place - 1];
    c->at[place] = *next;
    if (c->count < TR_MAX_LIGHTS)
        c->count++;
    else
        tr_log_once(TR_LOG_WARN, "more than %d lights are in view: the faintest are left out", TR_MAX_LIGHTS);
}

static tr_list_light placed(const tr_light *light, tr_affine matrix) {
    const float outer = tr_clamp(amount(light->cone_outer), 0.02f, TR_PI) / 2;
    tr_list_light result = {
        .kind = light->kind,
        .position = tr_affine_point(matrix, light->offset),
        .direction = tr_vec3_normalize(tr_vec3_scale(matrix.z, -1)),
        .color = linear(light->color, light->intensity),
        .cos_outer = tr_cos(outer),
    };
    result.cos_inner = tr_max(tr_cos(tr_min(amount(light->cone_inner) / 2, outer)), result.cos_outer + 1e-5f);
    result.range = amount(light->range) > 0 ? light->range : sqrtf(brightness(&result) / FAINTEST);
    return result;
}

static bool is_sound(const tr_world *w, tr_obj obj, const tr_list_light *light) {
    const bool finite = isfinite(tr_vec3_length(light->position) + tr_vec3_length(light->direction) + light->range);
    const bool aimed = light->kind == TR_LIGHT_POINT || tr_vec3_length(light->direction) > 0;
    if (!finite || !aimed)
        tr_log_once(TR_LOG_ERROR, "the light of \"%s\" does not shine: %s", tr_name_of(w, obj),
                    finite ? "its scale is zero" : "its place or its strength is not a finite number");
    return finite && aimed;
}

static bool reaches(const tr_list_light *light, const tr_frustum *frustum) {
    const tr_vec4 at = {light->position.x, light->position.y, light->position.z, 1};
    for (int i = 0; light->kind != TR_LIGHT_DIRECTIONAL && i < frustum->count; i++)
        if (tr_vec4_dot(frustum->planes[i], at) < -light->range) return false;
    return true;
}

static void choose(choice *c, const tr_mesh_list *list, const tr_world *w, const tr_frame *frame, tr_vec3 viewer) {
    const tr_frustum frustum = tr_frustum_of(list->to_clip);
    tr_each_object (w, obj, .type = TR_TYPE(tr_light)) {
        const tr_affine matrix = tr_frame_matrix(w, frame, obj);
        tr_each (w, obj, tr_light, light) {
            candidate next = {placed(light, matrix), .owner = obj.index, .shadows = light->shadows};
            next.claim = brightness(&next.light);
            if (!tr_enabled(w, obj, light) || !(next.claim > 0) || !is_sound(w, obj, &next.light)) continue;
            const float distance = tr_vec3_distance(viewer, next.light.position);
            if (light->kind != TR_LIGHT_DIRECTIONAL) next.claim /= 1 + distance * distance;
            if (reaches(&next.light, &frustum)) enter(c, &next);
        }
    }
}

bool tr_any_in(tr_worlds worlds, const tr_query_options *query) {
    for (size_t i = 0; i < worlds.count; i++) {
        tr_query search = tr_query_begin(worlds.at[i], query);
        if (tr_query_next(&search, &(tr_obj){0})) return true;
    }
    return false;
}

// From over the viewer's left shoulder.
static tr_list_light stand_in(const tr_affine *eye) {
    const tr_vec3 direction = tr_vec3_normalize(tr_affine_direction(*eye, tr_v3(0.5f, -0.6f, -1)));
    return (tr_list_light){TR_LIGHT_DIRECTIONAL, .direction = direction, .color = {2.2f, 2.2f, 2.2f}};
}

void tr_find_lights(tr_mesh_list *list, tr_worlds worlds, const tr_frame *frame, const tr_view *view) {
    const tr_sky *sky = NULL;
    for (size_t i = 0; !sky && i < worlds.count; i++) sky = sky_of(worlds.at[i]);
    list->sky = shine_of(sky);
    list->sky.visible &= view->lens != TR_LENS_2D;
    const tr_camera *camera = tr_get(worlds.at[0], view->camera, tr_camera);
    list->exposure = camera ? amount(camera->exposure) : 1;

    choice c;
    c.count = 0;
    const tr_vec3 viewer = view->lens == TR_LENS_2D ? tr_v3(view->center.x, view->center.y, 0) : view->eye.position;
    for (size_t i = 0; i < worlds.count; i++) choose(&c, list, worlds.at[i], frame, viewer);
    list->light_count = c.count;
    list->shadow_count = 0;
    const float unset = view->lens == TR_LENS_2D ? tr_value(tr_camera).shadow_distance : view->far_plane;
    for (uint32_t i = 0; i < c.count; i++) {
        list->lights[i] = c.at[i].light;
        if (view->dimming > 0) list->lights[i].color = tr_vec3_scale(c.at[i].light.color, tr_exp2(-view->dimming));
        if (c.at[i].shadows) tr_add_shadows(list, &list->lights[i], view, camera ? camera->shadow_distance : unset);
    }
    if (!sky && c.count == 0 && !tr_any_in(worlds, &(tr_query_options){.type = TR_TYPE(tr_light), .inactive = true}))
        list->lights[list->light_count++] = stand_in(&list->eye);
}

float tr_light_on(const tr_world *w, tr_vec3 middle, float radius) {
    float lux = 0;
    tr_each_object (w, obj, .type = TR_TYPE(tr_light)) {
        tr_each (w, obj, tr_light, light) {
            const tr_list_light shown = placed(light, tr_world_matrix(w, obj));
            const float distance =
                light->kind == TR_LIGHT_DIRECTIONAL ? 1 : tr_max(tr_vec3_distance(middle, shown.position), radius);
            if (tr_enabled(w, obj, light)) lux += amount(brightness(&shown) / (distance * distance));
        }
    }
    return lux;
}
