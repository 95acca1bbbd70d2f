// Finding what is drawn where. Flat drawing is asked by drawing it, into a list that notes whose each quad is, so the
// answer is right for any hook, order, group or parallax.
#include <troupe/unstable/pick.h>

#include "draw/lineage.h"
#include "draw/pick.h"
#include "draw/pictures.h"
#include "sim/render_one.h"
#include "world/enabled.h"
#include "world/objects.h"

// A picture's pixel with less opacity than this, out of 255, is seen through.
enum { LEAST_OPACITY = 8 };

// What a question has found out about an object.
enum { UNSEEN, SEEN, OUTSIDE };

struct tr_picker {
    tr_draw_list list;
    TR_ARRAY(uint8_t) marks; // by object
    TR_ARRAY(tr_pick) picks;
    TR_ARRAY(tr_obj) objs;
};

tr_picker *tr_picker_create(void) {
    tr_picker *picker = tr_alloc_zero(sizeof *picker);
    picker->list.picking = picker->list.hides_debug = true;
    return picker;
}

void tr_picker_destroy(tr_picker *picker) {
    if (!picker) return;
    tr_draw_list_free(&picker->list);
    tr_array_free(&picker->marks);
    tr_array_free(&picker->picks);
    tr_array_free(&picker->objs);
    tr_free(picker);
}

static uint8_t *mark_of(tr_picker *picker, uint32_t index) {
    if (index >= picker->marks.count) tr_array_resize(&picker->marks, (size_t)index + 1);
    return &picker->marks.at[index];
}

// Begins a question: draws what reaches into `clip`, which counts from the view's corner.
static void draw(tr_picker *picker, tr_world *w, tr_frame frame, const tr_view *view, tr_rect clip) {
    picker->marks.count = picker->picks.count = picker->objs.count = 0;
    picker->list.clip = clip;
    tr_draw_begin(&picker->list, w, &frame, view);
    tr_draw_end(&picker->list, w, &frame);
}

// A quad's corner as x and y in the view's pixels, both times w, and z and w as in clip space.
static tr_vec4 corner_of(const tr_draw_list *list, const tr_list_run *run, uint32_t quad, int corner) {
    if (!run->deep) return tr_v4(list->quads.at[quad].corners[corner].x, list->quads.at[quad].corners[corner].y, 0, 1);
    const tr_vec4 c = list->deep.at[quad].corners[corner];
    return tr_v4((c.w + c.x) * (float)list->view.width / 2, (c.w - c.y) * (float)list->view.height / 2, c.z, c.w);
}

static bool shows_mesh(const tr_world *w, const tr_frame *frame, const tr_view *view, tr_obj obj, tr_posed *posed) {
    return !(view->hidden_layers & TR_LAYER(tr_get(w, obj, tr_mesh_renderer)->layer)) &&
           tr_pose_renderer(w, frame, obj, posed);
}

// ---- At a pixel ----

// Whether the triangle covers the pixel. If so, gives the share that each corner has in that point.
static bool covers(const tr_vec4 corners[3], tr_vec2 pixel, float shares[3]) {
    double x[3], y[3], areas[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        x[i] = corners[i].x - (double)pixel.x * corners[i].w;
        y[i] = corners[i].y - (double)pixel.y * corners[i].w;
    }
    for (int i = 0; i < 3; i++) sum += areas[i] = x[(i + 1) % 3] * y[(i + 2) % 3] - y[(i + 1) % 3] * x[(i + 2) % 3];
    if (sum == 0) return false;
    for (int i = 0; i < 3; i++) shares[i] = (float)(areas[i] / sum);
    return shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0;
}

// `place` runs from 0 to 1 across the quad's source.
static bool is_clear(const tr_image *image, const tr_list_quad *quad, tr_vec2 place) {
    if (!image || !image->pixels) return false;
    const float x = tr_clamp(quad->source.x + place.x * quad->source.width, quad->least.x, quad->greatest.x);
    const float y = tr_clamp(quad->source.y + place.y * quad->source.height, quad->least.y, quad->greatest.y);
    const size_t column = (size_t)tr_to_int(tr_clamp(x, 0, (float)image->width - 1));
    const size_t row = (size_t)tr_to_int(tr_clamp(y, 0, (float)image->height - 1));
    return image->pixels[(row * (size_t)image->width + column) * 4 + 3] < LEAST_OPACITY;
}

// Whether the quad leaves a mark at the pixel. In a 3D scene, `depth` gets how far before the eye that is.
static bool marks(const tr_draw_list *list, const tr_list_run *run, uint32_t quad, tr_vec2 pixel, float *depth) {
    for (int first = 0; first < 2; first++) {
        tr_vec4 corners[3], at = {0};
        tr_vec2 place = {0};
        float shares[3];
        for (int i = 0; i < 3; i++) corners[i] = corner_of(list, run, quad, first + i);
        if (!covers(corners, pixel, shares)) continue;
        for (int i = 0; i < 3; i++) {
            at = tr_vec4_add(at, tr_vec4_scale(corners[i], shares[i]));
            place = tr_vec2_add(place, tr_v2((first + i) & 1 ? shares[i] : 0, (first + i) & 2 ? shares[i] : 0));
        }
        *depth = list->optics.perspective ? at.w : tr_lerp(list->optics.far_plane, list->optics.near_plane, at.z);
        return at.z >= 0 && at.z <= at.w && !is_clear(run->image, &list->quads.at[quad], place);
    }
    return false;
}

static tr_vec3 point_at(const tr_view *view, tr_ray ray, float depth) {
    if (view->lens == TR_LENS_2D) return tr_v3(ray.origin.x, ray.origin.y, 0);
    const float distance = tr_max(depth - view->near_plane, 0) / -tr_vec3_dot(view->eye.z, ray.direction);
    return tr_ray_point(ray, distance);
}

static void pick_quads(tr_picker *picker, const tr_world *w, tr_ray ray, tr_vec2 pixel) {
    const tr_draw_list *list = &picker->list;
    for (size_t i = list->runs.count; i-- > 0;) {
        const tr_list_run *run = &list->runs.at[i];
        for (uint32_t place = run->first + run->count; place-- > run->first;) {
            const uint32_t quad = list->order.at[place], owner = list->owners.at[quad];
            float depth;
            if (!owner || *mark_of(picker, owner) || !marks(list, run, quad, pixel, &depth)) continue;
            *mark_of(picker, owner) = SEEN;
            tr_array_push(&picker->picks,
                          (tr_pick){tr_handle(w, owner), point_at(&list->view, ray, run->deep ? depth : 0)});
        }
    }
}

// A mesh goes before the first thing from `first` on that it hides.
static void pick_meshes(tr_picker *picker, const tr_world *w, const tr_frame *frame, tr_ray ray, size_t first) {
    tr_each_object (w, obj, .type = TR_TYPE(tr_mesh_renderer)) {
        tr_posed posed;
        tr_mesh_hit hit = {.distance = INFINITY};
        if (!shows_mesh(w, frame, &picker->list.view, obj, &posed) || !tr_posed_meets_nearer(ray, &posed, &hit) ||
            *mark_of(picker, obj.index))
            continue;
        size_t place = first;
        while (place < picker->picks.count &&
               tr_vec3_distance(picker->picks.at[place].point, ray.origin) <= hit.distance)
            place++;
        tr_array_insert(&picker->picks, place, (tr_pick){obj, tr_ray_point(ray, hit.distance)});
    }
}

const tr_pick *tr_pick_at(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view, tr_vec2 pixel,
                          size_t *count) {
    const tr_vec2 inside = tr_v2(pixel.x - (float)view->x, pixel.y - (float)view->y);
    *count = 0;
    if (!tr_rect_contains((tr_rect){0, 0, (float)view->width, (float)view->height}, inside)) return NULL;
    const tr_ray ray = tr_view_ray(view, pixel);
    draw(picker, w, *frame, view, (tr_rect){inside.x - 1, inside.y - 1, 2, 2});
    pick_quads(picker, w, ray, inside);
    pick_meshes(picker, w, frame, ray, view->lens == TR_LENS_2D ? picker->picks.count : 0);
    *count = picker->picks.count;
    return picker->picks.at;
}

// ---- Inside a rectangle ----

static void note(tr_picker *picker, uint32_t index, bool inside) {
    uint8_t *mark = mark_of(picker, index);
    if (*mark != OUTSIDE) *mark = inside ? SEEN : OUTSIDE;
}

static void note_quads(tr_picker *picker, tr_rect rect) {
    const tr_draw_list *list = &picker->list;
    for (const tr_list_run *run = list->runs.at; run && run < list->runs.at + list->runs.count; run++) {
        for (uint32_t i = 0; i < run->count * 4; i++) {
            const uint32_t quad = list->order.at[run->first + i / 4];
            const tr_vec4 c = corner_of(list, run, quad, (int)(i % 4));
            note(picker, list->owners.at[quad], c.w > 0 && tr_rect_contains(rect, tr_v2(c.x / c.w, c.y / c.w)));
        }
    }
}

static bool lies_within(const tr_posed *posed, const tr_view *view, tr_rect pixels) {
    tr_vec2 pixel;
    const tr_vec3 first = tr_affine_point(posed->matrix, posed->mesh->vertices[0].position);
    const bool rigid = !posed->skinned && !posed->morphed; // so that one vertex can rule it out
    if (rigid && !(tr_view_project(view, first, &pixel) && tr_rect_contains(pixels, pixel))) return false;

    const tr_mat4 to_clip = tr_optics_of(view).to_clip;
    tr_vec3 *points = tr_posed_vertices(posed);
    bool inside = true;
    for (uint32_t i = 0; inside && i < posed->mesh->vertex_count; i++) {
        const tr_vec4 c = tr_mat4_apply(to_clip, tr_v4(points[i].x, points[i].y, points[i].z, 1));
        pixel = tr_v2((float)view->x + (1 + c.x / c.w) * (float)view->width / 2,
                      (float)view->y + (1 - c.y / c.w) * (float)view->height / 2);
        inside = c.w > 0 && tr_rect_contains(pixels, pixel);
    }
    tr_free(points);
    return inside;
}

const tr_obj *tr_pick_within(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view, tr_rect pixels,
                             size_t *count) {
    draw(picker, w, *frame, view, (tr_rect){0, 0, (float)view->width, (float)view->height});
    note_quads(picker, (tr_rect){pixels.x - (float)view->x, pixels.y - (float)view->y, pixels.width, pixels.height});
    tr_each_object (w, obj, .type = TR_TYPE(tr_mesh_renderer)) {
        tr_posed posed;
        if (shows_mesh(w, frame, view, obj, &posed)) note(picker, obj.index, lies_within(&posed, view, pixels));
    }
    for (uint32_t index = 1; index < picker->marks.count; index++)
        if (picker->marks.at[index] == SEEN) tr_array_push(&picker->objs, tr_handle(w, index));
    *count = picker->objs.count;
    return picker->objs.at;
}

// ---- One object's box ----

// `into` leads from the world to the object's own space.
static tr_bounds3 flat_bounds(tr_draw_list *list, tr_world *w, tr_frame frame, tr_obj obj, const tr_affine *into) {
    const float scale = TR_PIXELS_PER_UNIT, reach = 1 << 24;
    const tr_view view = {.right = {1, 0}, .scale = scale, .screen_scale = 1, .hides_screen = true};
    tr_draw_reset(list, &view, (tr_rect){-reach, -reach, 2 * reach, 2 * reach}, tr_world_assets(w));
    frame.target = list;
    tr_groups_begin(w, &frame);
    list->measuring = true;
    const tr_sprite *sprite = tr_get_enabled(w, obj, tr_sprite);
    const tr_affine identity = tr_affine_identity();
    if (sprite) tr_paint_crowd(list, &(tr_crowd){&obj, &identity, sprite, 1}, NULL, NULL);
    list->reference = into;
    tr_frame_render_one(w, &frame, obj);
    list->reference = NULL;
    list->measuring = false;

    tr_bounds3 box = tr_bounds3_empty();
    for (size_t i = 0; i < list->entries.count; i++) {
        const tr_list_entry *entry = &list->entries.at[i];
        for (size_t n = 0; entry->depth.plane == TR_PLANE_WORLD && n < entry->run.count * 4; n++) {
            const tr_vec2 corner = list->quads.at[entry->run.first + n / 4].corners[n % 4];
            const tr_vec3 point = tr_v3(corner.x / scale, -corner.y / scale, 0);
            tr_bounds3_add(&box, point);
        }
    }
    return box;
}

static tr_bounds3 mesh_bounds(const tr_world *w, const tr_frame *frame, tr_obj obj, const tr_affine *into) {
    tr_posed posed;
    tr_bounds3 box = tr_bounds3_empty();
    if (!tr_get_enabled(w, obj, tr_mesh_renderer) || !tr_pose_renderer(w, frame, obj, &posed)) return box;
    if (!posed.skinned && !posed.morphed) return posed.mesh->bounds;
    tr_vec3 *points = tr_posed_vertices(&posed);
    for (uint32_t i = 0; i < posed.mesh->vertex_count; i++) {
        const tr_vec3 point = tr_affine_point(*into, points[i]);
        tr_bounds3_add(&box, point);
    }
    tr_free(points);
    return box;
}

static tr_affine drawn_matrix(tr_draw_list *list, const tr_world *w, tr_frame frame, const tr_view *view, tr_obj obj) {
    tr_draw_reset(list, view, (tr_rect){0}, tr_world_assets(w));
    list->optics = tr_optics_of(view);
    frame.target = list;
    return tr_draw_matrix(w, &frame, obj);
}

bool tr_drawn_box_of(tr_picker *picker, tr_world *w, const tr_frame *frame, const tr_view *view, tr_obj obj,
                     tr_drawn_box *box) {
    tr_affine matrix = tr_frame_matrix(w, frame, obj), into;
    if (tr_vec3_length(matrix.z) == 0) matrix.z = tr_vec3_cross(matrix.x, matrix.y); // flat drawing needs no depth
    if (!tr_is_active(w, obj) || !tr_affine_invert(matrix, &into)) return false;
    const tr_bounds3 flat = flat_bounds(&picker->list, w, *frame, obj, &into), mesh = mesh_bounds(w, frame, obj, &into);
    if (tr_bounds3_is_empty(flat) && tr_bounds3_is_empty(mesh)) return false;
    if (tr_bounds3_is_empty(mesh)) matrix = drawn_matrix(&picker->list, w, *frame, view, obj);
    *box = (tr_drawn_box){matrix, tr_bounds3_join(flat, mesh)};
    return true;
}
