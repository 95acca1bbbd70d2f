// Finding the meshes that a view and its shadows show, a slice of the world at a time.
#include "base/vectors.h"
#include "draw/lights.h"
#include "draw/mesh_work.h"

#include <troupe/log.h>
#include <troupe/mesh_renderer.h>

enum { MOST_COMPLAINTS = 8 }; // in a frame

// Spares most instances the map of looks.
enum { RECENT_LOOKS = 256 };
typedef struct recent_look {
    uint64_t mesh, material;
    uint32_t number;
    int32_t onlookers; // a bit for each that may show it
} recent_look;

typedef struct survey {
    tr_mesh_list *list;
    tr_mesh_work *work;
    const tr_world *w;
    const tr_frame *frame;
    uint64_t hidden_layers;
    int complaints;
    recent_look recent[RECENT_LOOKS];
} survey;

// A slice on its way into the list. The numbers of the boxes lie apart, so that four are worked on at once.
typedef struct batch {
    const tr_slice *slice;
    const tr_mesh_renderer *renderers;
    tr_affine matrices[TR_MAX_SLICE];
    uint32_t looks[TR_MAX_SLICE];
    int32_t wanted[TR_MAX_SLICE]; // a bit for each onlooker that may show it
    float middle[3][TR_MAX_SLICE], half[3][TR_MAX_SLICE];
    float volume[TR_MAX_SLICE]; // the determinant; NaN if the box is not finite
} batch;

// ---- Looks ----

static uint32_t add_look(survey *s, const tr_mesh_renderer *renderer) {
    tr_assets *assets = tr_world_assets(s->w);
    tr_mesh_look look = {renderer->mesh,
                         renderer->material,
                         tr_assets_mesh(assets, renderer->mesh, NULL),
                         .first_material = (uint32_t)s->work->materials.count,
                         .first_joint = TR_UNDEFORMED,
                         .first_weight = TR_UNDEFORMED};
    if (look.mesh) look.extent = tr_extent_of(look.mesh->bounds);
    for (uint32_t i = 0; look.mesh && i < look.mesh->part_count; i++) {
        const tr_mesh_part *part = &look.mesh->parts[i];
        const tr_material_data *material =
            tr_assets_material(assets, look.material.path.hash ? look.material : part->material, NULL);
        tr_array_push(&s->work->materials, material);
        if (!material) continue;
        const bool blends = material->options.alpha == TR_ALPHA_BLEND;
        look.has_blended |= blends;
        look.has_opaque |= !blends;
        look.has_casters |= !blends && part->topology == TR_TRIANGLES;
    }
    tr_array_push(&s->work->looks, look);
    return (uint32_t)s->work->looks.count - 1;
}

static bool has_look(const tr_mesh_renderer *renderer, const tr_mesh_look *look) {
    return renderer->mesh.path.hash == look->name.path.hash && renderer->material.path.hash == look->material.path.hash;
}

static uint32_t find_look(survey *s, const tr_mesh_renderer *renderer, uint64_t key) {
    uint64_t number;
    if (!tr_map_get(&s->work->look_numbers, key, &number) || !has_look(renderer, &s->work->looks.at[number]))
        tr_map_set(&s->work->look_numbers, key, number = add_look(s, renderer));
    return (uint32_t)number;
}

static const recent_look *look_of(survey *s, const tr_mesh_renderer *renderer) {
    const uint64_t mesh = renderer->mesh.path.hash, material = renderer->material.path.hash, key = mesh * 31 + material;
    recent_look *recent = &s->recent[key % RECENT_LOOKS];
    if (TR_UNLIKELY_(recent->mesh != mesh || recent->material != material || !recent->onlookers)) {
        const uint32_t number = find_look(s, renderer, key);
        const tr_mesh_look *look = &s->work->looks.at[number];
        const int32_t all = (2 << s->list->shadow_count) - 1;
        *recent = (recent_look){mesh, material, number, look->has_casters ? all : look->mesh != NULL};
    }
    return recent;
}

static void find_looks(survey *s, batch *b) {
    const uint64_t hidden = s->hidden_layers;
    const tr_mesh_renderer *renderer = b->renderers;
    for (size_t i = 0, count = b->slice->count; i < count; i++, renderer++) {
        tr_prefetch(renderer, TR_MAX_SLICE * sizeof *renderer);
        const recent_look *look = look_of(s, renderer);
        int32_t wanted = look->onlookers;
        if (!renderer->casts_shadow || renderer->color.a < 1) wanted &= 1;
        if (TR_UNLIKELY_(!(renderer->color.a > 0) || (hidden && hidden & TR_LAYER(renderer->layer)))) wanted = 0;
        b->looks[i] = look->number;
        b->wanted[i] = wanted;
    }
}

// ---- Skeletons and morphs ----

static void put_rows(tr_vec4 rows[3], const tr_affine *m) {
    tr_four parts[4] = {tr_four_at(&m->x), tr_four_at(&m->y), tr_four_at(&m->z), tr_four_at(&m->z.z)};
    parts[3] = __builtin_shufflevector(parts[3], parts[3], 1, 2, 3, 3);
    tr_four_transpose(parts);
    memcpy(rows, parts, 3 * sizeof *parts);
}

// Gives the box around the mesh in the world, and says whether most of it is mirrored.
static tr_extent add_joints(tr_mesh_list *list, const tr_posed *posed, bool *mirrored) {
    tr_bounds3 box = tr_bounds3_empty();
    float sum = 0, lean = 0;
    for (uint32_t i = 0; i < posed->mesh->joint_count; i++) {
        const tr_affine m = tr_posed_joint(posed, i);
        put_rows(tr_array_add(&list->joints, 1)->rows, &m);
        if (tr_bounds3_is_empty(posed->mesh->joints[i].bounds)) continue;
        const tr_bounds3 own = tr_bounds_under(m, posed->mesh->joints[i].bounds);
        box = tr_bounds3_join(box, own);
        sum += tr_vec3_distance(own.min, own.max);
        lean += tr_sign(tr_vec3_dot(tr_vec3_cross(m.x, m.y), m.z));
    }
    *mirrored = lean < 0;
    return isfinite(sum) ? tr_extent_of(box) : (tr_extent){{NAN, NAN, NAN}, {0, 0, 0}};
}

// Gives how many times further than weights from 0 to 1 these may move a vertex.
static float add_weights(tr_mesh_list *list, const tr_posed *posed) {
    float excess = 0;
    for (uint32_t i = 0; i < posed->mesh->target_count; i++) {
        const float weight = tr_posed_weight(posed, i);
        tr_array_push(&list->weights, weight);
        excess = tr_max(excess, tr_max(-weight, weight - 1));
    }
    return excess;
}

// A skinned mesh is given in the world, and so its matrix becomes the identity. Gives whether it is mirrored then.
static bool deform(survey *s, batch *b, size_t row) {
    tr_mesh_look look = s->work->looks.at[b->looks[row]];
    const tr_posed posed = tr_posed_of(s->w, s->frame, b->slice->objs[row], look.mesh, b->matrices[row]);
    if (!posed.skinned && !posed.morphed) return false;
    bool mirrored = false;
    look.extent = tr_extent_of(look.mesh->reach);
    if (posed.skinned) {
        look.first_joint = (uint32_t)s->list->joints.count;
        look.extent = add_joints(s->list, &posed, &mirrored);
        b->matrices[row] = tr_affine_identity();
    }
    if (posed.morphed) {
        look.first_weight = (uint32_t)s->list->weights.count;
        look.extent.half = tr_vec3_scale(look.extent.half, 1 + 2 * add_weights(s->list, &posed));
    }
    b->looks[row] = (uint32_t)s->work->looks.count;
    tr_array_push(&s->work->looks, look);
    return mirrored;
}

// ---- Culling ----

TR_ALWAYS_INLINE tr_four magnitude(tr_four v) {
    return (tr_four)((tr_four_flags)v & INT32_MAX);
}

// Four floats from each of four places, regrouped so that `lanes[n]` has the nth of each.
TR_ALWAYS_INLINE void gather(tr_four lanes[4], const void *const from[4], size_t offset) {
    for (int i = 0; i < 4; i++) lanes[i] = tr_four_at((const char *)from[i] + offset);
    tr_four_transpose(lanes);
}

// The boxes in the world of four rows.
TR_ALWAYS_INLINE void measure(batch *b, const tr_mesh_look *looks, size_t row) {
    const void *matrices[4], *extents[4];
    for (size_t i = 0; i < 4; i++) matrices[i] = &b->matrices[row + i], extents[i] = &looks[b->looks[row + i]].extent;
    tr_four m[12], middle[4], half[4]; // the last of `middle` and the first of `half` belong to the other
    for (size_t i = 0; i < 12; i += 4) gather(m + i, matrices, i * sizeof(float));
    gather(middle, extents, 0);
    gather(half, extents, 2 * sizeof(float));

    tr_four volume =
        m[0] * (m[4] * m[8] - m[5] * m[7]) + m[1] * (m[5] * m[6] - m[3] * m[8]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
    for (int axis = 0; axis < 3; axis++) {
        const tr_four x = m[axis], y = m[3 + axis], z = m[6 + axis];
        const tr_four at = x * middle[0] + y * middle[1] + z * middle[2] + m[9 + axis];
        const tr_four reach = magnitude(x) * half[1] + magnitude(y) * half[2] + magnitude(z) * half[3];
        memcpy(&b->middle[axis][row], &at, sizeof at);
        memcpy(&b->half[axis][row], &reach, sizeof reach);
        volume += (at + reach) * 0;
    }
    memcpy(&b->volume[row], &volume, sizeof volume);
}

// Takes `bit` from the rows that lie wholly outside a plane. The compiler vectorises this.
TR_ALWAYS_INLINE void cut(batch *b, size_t rows, tr_vec4 plane, int32_t bit) {
    const tr_vec3 reach = {fabsf(plane.x), fabsf(plane.y), fabsf(plane.z)};
    for (size_t i = 0; i < rows; i++) {
        const float inside = (plane.x * b->middle[0][i] + plane.y * b->middle[1][i]) +
                             (plane.z * b->middle[2][i] + reach.x * b->half[0][i]) +
                             (reach.y * b->half[1][i] + reach.z * b->half[2][i]);
        b->wanted[i] &= inside < -plane.w ? ~bit : -1;
    }
}

TR_ALWAYS_INLINE void cull(const survey *s, batch *b) {
    const size_t rows = (b->slice->count + 7) / 8 * 8;
    for (size_t i = b->slice->count; i < rows; i++)
        b->matrices[i] = b->matrices[0], b->looks[i] = b->looks[0], b->wanted[i] = 0;
    for (size_t i = 0; i < rows; i += 4) measure(b, s->work->looks.at, i);
    for (uint32_t i = 0; i <= s->list->shadow_count; i++) {
        const tr_frustum *frustum = &s->work->onlookers[i].frustum;
        for (int plane = 0; plane < frustum->count; plane++) cut(b, rows, frustum->planes[plane], 1 << i);
    }
}

TR_AVX2 static void cull_with_avx2(const survey *s, batch *b) {
    cull(s, b);
}

// ---- Keeping what shows ----

static void complain(survey *s, const batch *b, size_t row) {
    if (!s->work->looks.at[b->looks[row]].mesh || !(b->renderers[row].color.a > 0) ||
        s->complaints++ >= MOST_COMPLAINTS)
        return;
    tr_log_once(TR_LOG_ERROR, "the mesh %s of \"%s\" is not drawn: %s", tr_name_text(b->renderers[row].mesh.path),
                tr_name_of(s->w, b->slice->objs[row]),
                b->volume[row] == 0 ? "its scale, or a parent's, is zero along an axis"
                                    : "its transform, or a parent's or a joint's, is not a finite number");
}

// Gives whether the camera also sees opaque parts of it.
static bool keep_blended(survey *s, const batch *b, size_t row, tr_sighting seen) {
    const float depth = tr_depth_before(&s->list->eye, tr_v3(b->middle[0][row], b->middle[1][row], b->middle[2][row]));
    tr_array_push(&s->work->blended, (tr_blended_sighting){seen, depth, b->slice->objs[row].index});
    return b->renderers[row].color.a >= 1 && s->work->looks.at[b->looks[row]].has_opaque;
}

static void keep(survey *s, const batch *b) {
    const size_t rows = b->slice->count, first = s->list->instances.count;
    tr_array_reserve(&s->list->instances, first + rows);
    tr_mesh_instance *instances = s->list->instances.at + first;
    const tr_mesh_renderer *renderers = b->renderers;
    const tr_mesh_look *looks = s->work->looks.at;
    tr_sighting seen[TR_MAX_SLICE];
    int32_t shown_to[TR_MAX_SLICE], any = 0;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        const float volume = b->volume[i];
        int32_t wanted = b->wanted[i];
        if (TR_UNLIKELY_(!(fabsf(volume) > 0 && isfinite(volume)))) {
            complain(s, b, i);
            continue;
        }
        if (!wanted) continue;
        const tr_sighting sighting = {(uint32_t)(first + count), b->looks[i] * 2 + (volume < 0)};
        const bool blends = renderers[i].color.a < 1 || looks[b->looks[i]].has_blended;
        if (TR_UNLIKELY_(blends) && wanted & 1 && !keep_blended(s, b, i, sighting)) wanted &= ~1;
        tr_prefetch(&instances[count], 32 * sizeof *instances);
        put_rows(instances[count].rows, &b->matrices[i]);
        instances[count].color = renderers[i].color;
        seen[count] = sighting;
        any |= shown_to[count++] = wanted;
    }
    s->list->instances.count += count;

    for (; any; any &= any - 1) {
        const int bit = __builtin_ctz((unsigned)any);
        tr_onlooker *onlooker = &s->work->onlookers[bit];
        tr_sighting *next = tr_array_add(&onlooker->sightings, count);
        for (size_t i = 0; i < count; next += shown_to[i++] >> bit & 1) *next = seen[i]; // a branch would be a toss
        onlooker->sightings.count = (size_t)(next - onlooker->sightings.at);
    }
}

static void add_slice(survey *s, const tr_slice *slice) {
    batch b;
    b.slice = slice;
    b.renderers = tr_slice_get(slice, tr_mesh_renderer);
    tr_frame_matrices(s->frame, slice, b.matrices);
    find_looks(s, &b);

    const size_t deformable = tr_slice_get(slice, tr_skeleton) || tr_slice_get(slice, tr_morph) ? slice->count : 0;
    bool mirrored[TR_MAX_SLICE];
    for (size_t i = 0; i < deformable; i++) mirrored[i] = b.wanted[i] && deform(s, &b, i);
    if (TR_HAS_AVX2)
        cull_with_avx2(s, &b);
    else
        cull(s, &b);
    for (size_t i = 0; i < deformable; i++) b.volume[i] *= mirrored[i] ? -1 : 1;
    keep(s, &b);
}

// ---- The list ----

static void begin(tr_mesh_list *list, tr_worlds worlds, const tr_frame *frame, const tr_view *view) {
    const tr_optics optics = tr_optics_of(view);
    list->eye = optics.eye;
    list->perspective = optics.perspective;
    list->from_clip = list->to_clip = optics.to_clip;
    tr_mat4_invert(list->to_clip, &list->from_clip);
    list->instances.count = list->picks.count = list->joints.count = list->weights.count = list->draws.count = 0;
    tr_find_lights(list, worlds, frame, view);

    if (!list->work) list->work = tr_alloc_zero(sizeof *list->work);
    tr_mesh_work *work = list->work;
    work->blended.count = work->looks.count = work->materials.count = 0;
    tr_map_clear(&work->look_numbers);
    for (uint32_t i = 0; i <= list->shadow_count; i++) {
        const tr_mat4 to_clip = i ? list->shadows[i - 1].to_clip : list->to_clip;
        work->onlookers[i].frustum = tr_frustum_of(to_clip);
        work->onlookers[i].sightings.count = 0;
    }
    // The sun is behind all that might cast a shadow, however far that is from the view.
    for (const tr_list_light *light = list->lights; light < list->lights + list->light_count; light++)
        for (uint32_t i = 1; light->kind == TR_LIGHT_DIRECTIONAL && i <= light->shadow_count; i++)
            work->onlookers[light->first_shadow + i].frustum.count--;
}

static void add_world(survey *s, const tr_world *w) {
    s->w = w;
    tr_each_slice (w, slice, .type = TR_TYPE(tr_mesh_renderer)) {
        if (slice.count > TR_LIST_MAX_INSTANCES - s->list->instances.count) {
            tr_log_once(TR_LOG_WARN, "more than %d meshes are in view: some are left out", TR_LIST_MAX_INSTANCES);
            return;
        }
        add_slice(s, &slice);
    }
}

void tr_mesh_list_fill(tr_mesh_list *list, tr_worlds worlds, const tr_frame *frame, const tr_view *view) {
    list->shown =
        view->hidden_layers != UINT64_MAX &&
        (view->lens != TR_LENS_2D || tr_any_in(worlds, &(tr_query_options){.type = TR_TYPE(tr_mesh_renderer)}));
    if (!list->shown) return;

    begin(list, worlds, frame, view);
    survey s = {list, list->work, NULL, frame, view->hidden_layers, .complaints = 0};
    for (size_t i = 0; i < worlds.count; i++) add_world(&s, worlds.at[i]);
    tr_make_mesh_draws(list);
}

void tr_mesh_list_free(tr_mesh_list *list) {
    tr_array_free(&list->instances);
    tr_array_free(&list->picks);
    tr_array_free(&list->joints);
    tr_array_free(&list->weights);
    tr_array_free(&list->draws);
    tr_mesh_work *work = list->work;
    if (!work) return;
    for (size_t i = 0; i < TR_COUNT(work->onlookers); i++) tr_array_free(&work->onlookers[i].sightings);
    tr_array_free(&work->blended);
    tr_array_free(&work->looks);
    tr_array_free(&work->materials);
    tr_array_free(&work->ends);
    tr_map_free(&work->look_numbers);
    tr_free(work);
    list->work = NULL;
}
