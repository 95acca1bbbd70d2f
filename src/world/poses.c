// Interpolation. Each transform is copied the first time that a tick hands it out, so what rests costs nothing.
#include "world/hierarchy.h"
#include "world/transforms.h"

void tr_poses_reserve(tr_world *w) {
    if (w->drawn && w->poses.count < w->state->slot_count) tr_array_resize(&w->poses, w->state->slot_count);
}

static bool is_current(const tr_world *w, const tr_pose *pose, tr_obj o) {
    return pose->epoch == w->epoch && pose->generation == o.generation;
}

void tr_pose_keep(tr_world *w, tr_obj o, const tr_transform *transform) {
    if (!w->drawn) return;
    if (o.index >= w->poses.count) tr_poses_reserve(w);
    tr_pose *pose = &w->poses.at[o.index];
    if (!is_current(w, pose, o)) *pose = (tr_pose){o.generation, w->epoch, false, *transform};
}

void tr_pose_jump(tr_world *w, tr_obj o) {
    if (!w->drawn) return;
    tr_poses_reserve(w);
    w->poses.at[o.index] = (tr_pose){.generation = o.generation, .epoch = w->epoch, .jumped = true};
}

// Where the object came from, or NULL if it is to be drawn where it is.
static const tr_transform *origin_of(const tr_world *w, tr_obj o) {
    const tr_pose *pose = o.index < w->poses.count ? &w->poses.at[o.index] : NULL;
    return pose && is_current(w, pose, o) && !pose->jumped ? &pose->transform : NULL;
}

typedef struct blending {
    float alpha;
    tr_transform result;
} blending;

// Unlike a weighted sum, this leaves alone a value that has not changed.
static tr_vec3 toward(tr_vec3 from, tr_vec3 to, float alpha) {
    return tr_vec3_add(from, tr_vec3_scale(tr_vec3_sub(to, from), alpha));
}

static const tr_transform *blended(const tr_world *w, tr_obj o, void *context) {
    blending *blend = context;
    const tr_transform *now = tr_get(w, o, tr_transform), *before = origin_of(w, o);
    if (!now || !before) return now;
    const tr_quat a = before->rotation, b = now->rotation;
    const bool turned = a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
    blend->result = (tr_transform){.position = toward(before->position, now->position, blend->alpha),
                                   .rotation = turned ? tr_quat_nlerp(a, b, blend->alpha) : b,
                                   .scale = toward(before->scale, now->scale, blend->alpha)};
    return &blend->result;
}

tr_affine tr_matrix_between(const tr_world *w, tr_obj o, float alpha) {
    for (uint32_t index = alpha < 1 && tr_is_alive(w, o) ? o.index : 0; index; index = tr_links_of(w, index).parent)
        if (origin_of(w, tr_handle(w, index))) return tr_matrix_with(w, o.index, blended, &(blending){.alpha = alpha});
    return tr_world_matrix(w, o);
}
