// Tracing all that collides. The shapes come from the same pieces and descriptions that the simulation uses.
#include "physics/wires.h"

#include "spatial/tile_pieces.h"

#include <stdlib.h>

// The size of the marks on a joint, in units.
static const float JOINT_MARK = 0.25f;

static bool is_in_area(const tr_tracer *t, tr_bounds box) {
    const tr_rect area = t->options.area;
    return !(area.width > 0 && area.height > 0) || tr_bounds_meet(box, tr_bounds_of((tr_vec3){0}, area));
}

// Where an object is to be shown.
static tr_affine matrix_of(const tr_tracer *t, tr_obj o) {
    return t->options.frame ? tr_frame_matrix(t->w, t->options.frame, o) : tr_world_matrix(t->w, o);
}

// ---- Bodies, colliders and triggers in 2D ----

static tr_wire_kind kind_of(const tr_piece *piece) {
    return piece->solid ? TR_WIRE_SOLID : TR_WIRE_PLATFORM;
}

static void trace_edge(tr_tracer *t, tr_point a, tr_point b) {
    tr_trace_line(t, tr_v3((float)a.x, (float)a.y, 0), tr_v3((float)b.x, (float)b.y, 0));
}

static void trace_piece(tr_tracer *t, const tr_piece *piece, tr_wire_kind kind) {
    if (!tr_bounds_sound(piece->box) || !is_in_area(t, piece->box)) return;
    const tr_piece_shape shape = tr_piece_shape_of(piece);
    t->kind = kind;
    for (size_t i = 0; i < shape.count; i++) trace_edge(t, shape.at[i], shape.at[(i + 1) % shape.count]);
}

// Gives the object's origin, at whose depth the lines that follow lie.
static tr_vec3 enter_object(tr_tracer *t, tr_obj o) {
    const tr_vec3 origin = matrix_of(t, o).position;
    t->obj = o;
    t->matrix = tr_affine_identity();
    t->matrix.position.z = origin.z;
    return origin;
}

static void trace_body(tr_tracer *t, tr_obj o) {
    trace_piece(t, &(tr_piece){.box = tr_bounds_of(enter_object(t, o), tr_get(t->w, o, tr_body)->box)}, TR_WIRE_BODY);
}

static void trace_colliders(tr_tracer *t, tr_obj o) {
    const tr_vec3 origin = enter_object(t, o);
    tr_each (t->w, o, tr_collider, collider) {
        const tr_tile_rule rule = {
            .terrain = collider->terrain, .left = collider->left, .right = collider->right, .box = {0, 0, 1, 1}};
        tr_piece piece;
        if (tr_enabled(t->w, o, collider) && rule.terrain != TR_TERRAIN_EMPTY &&
            tr_piece_make(&rule, 0, tr_bounds_of(origin, collider->box), &piece))
            trace_piece(t, &piece, kind_of(&piece));
    }
}

static void trace_triggers(tr_tracer *t, tr_obj o) {
    const tr_vec3 origin = enter_object(t, o);
    tr_each (t->w, o, tr_trigger, trigger)
        if (tr_enabled(t->w, o, trigger))
            trace_piece(t, &(tr_piece){.box = tr_bounds_of(origin, trigger->box)}, TR_WIRE_TRIGGER);
}

// ---- Tiles ----

// The ends are in rising order, and in floats, so that the same edge of two neighbours has the same numbers.
typedef struct edge {
    float numbers[4];
    tr_wire_kind kind;
} edge;

typedef TR_ARRAY(edge) edges;

static int compare_edges(const void *left, const void *right) {
    const edge *a = left, *b = right;
    for (int i = 0; i < 4; i++)
        if (a->numbers[i] != b->numbers[i]) return a->numbers[i] < b->numbers[i] ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static void add_edges(edges *all, const tr_piece *piece, tr_wire_kind kind) {
    const tr_piece_shape shape = tr_piece_shape_of(piece);
    const size_t first = all->count;
    for (size_t i = 0; i < shape.count; i++) {
        const tr_point a = shape.at[i], b = shape.at[(i + 1) % shape.count];
        const edge forth = {{(float)a.x, (float)a.y, (float)b.x, (float)b.y}, kind};
        const edge back = {{(float)b.x, (float)b.y, (float)a.x, (float)a.y}, kind};
        const int order = compare_edges(&forth, &back);
        const edge *rising = order < 0 ? &forth : &back;
        bool fresh = order != 0; // a piece with no thickness runs along its one edge and back
        for (size_t j = first; fresh && j < all->count; j++) fresh = compare_edges(&all->at[j], rising) != 0;
        if (fresh) tr_array_push(all, *rising);
    }
}

// An edge that comes twice lies between two tiles of one kind.
static void trace_outer_edges(tr_tracer *t, edges *all) {
    if (all->count > 0) qsort(all->at, all->count, sizeof *all->at, compare_edges);
    for (size_t first = 0, end = 1; first < all->count; first = end++) {
        while (end < all->count && compare_edges(&all->at[first], &all->at[end]) == 0) end++;
        const float *n = all->at[first].numbers;
        t->kind = all->at[first].kind;
        if (end - first == 1) tr_trace_line(t, tr_v3(n[0], n[1], 0), tr_v3(n[2], n[3], 0));
    }
}

// False if that is nothing, or too much.
static bool part_to_trace(const tr_tracer *t, const tr_grid *grid, tr_bounds *part) {
    const tr_lattice_box whole = tr_lattice_whole(&grid->lattice);
    *part = tr_bounds_grow(tr_bounds_at(grid->origin, (tr_point){whole.width, whole.height}), grid->reach);
    if (t->options.area.width > 0 && t->options.area.height > 0) {
        const tr_bounds area = tr_bounds_of((tr_vec3){0}, t->options.area);
        *part = (tr_bounds){tr_greater(part->left, area.left), tr_greater(part->bottom, area.bottom),
                            tr_lesser(part->right, area.right), tr_lesser(part->top, area.top)};
    }
    const double cells = (part->right - part->left) * (part->top - part->bottom) / (grid->cell.x * grid->cell.y);
    return tr_bounds_sound(*part) && cells <= (double)TR_WIRE_MAX_CELLS;
}

static void trace_tiles(tr_tracer *t, tr_obj o) {
    const tr_vec3 origin = enter_object(t, o);
    tr_grid grid;
    tr_bounds part;
    if (!tr_grid_of(t->w, o, &grid) || grid.rule_count == 0) return;
    grid.origin = (tr_point){origin.x, origin.y};
    if (!part_to_trace(t, &grid, &part)) return;

    tr_pieces pieces = {0};
    edges all = {0};
    tr_grid_find_pieces(&grid, part, 0, &pieces);
    const size_t terrain = pieces.count;
    tr_grid_find_pieces(&grid, part, TR_ALL_LAYERS, &pieces);
    for (size_t i = 0; i < pieces.count; i++)
        add_edges(&all, &pieces.at[i], i < terrain ? kind_of(&pieces.at[i]) : TR_WIRE_TRIGGER);
    trace_outer_edges(t, &all);
    tr_array_free(&all);
    tr_array_free(&pieces);
}

// ---- Rigid bodies ----

static tr_affine placed(tr_rigid_pose pose) {
    return tr_affine_compose(pose.position, tr_quat_normalize(pose.rotation), tr_v3(1, 1, 1));
}

// The object's pose, which has no scale, carried along to where the frame shows it.
static tr_affine pose_of(const tr_tracer *t, tr_obj o, tr_vec3 *scale) {
    const tr_affine pose = placed(tr_rigid_pose_of(t->w, o, scale));
    tr_affine inverse;
    if (!t->options.frame || !tr_affine_invert(tr_world_matrix(t->w, o), &inverse)) return pose;
    return tr_affine_mul(tr_affine_mul(matrix_of(t, o), inverse), pose);
}

// Frees the description.
static void trace_description(tr_tracer *t, tr_description *d, tr_affine pose, tr_obj o, tr_wire_kind kind) {
    t->kind = kind;
    for (size_t i = 0; i < d->parts.count; i++) {
        const tr_rigid_part *part = &d->parts.at[i];
        t->obj = part->obj.index ? part->obj : o;
        t->matrix = tr_affine_mul(pose, placed(part->pose));
        const tr_bounds around =
            tr_bounds_grow(tr_bounds_of(t->matrix.position, (tr_rect){0}), tr_vec3_length(part->size));
        if (part->shape >= TR_COLLIDER_HULL || is_in_area(t, around)) tr_trace_part(t, part, d->points.at);
    }
    tr_description_free(d);
}

static void trace_solids(tr_tracer *t, tr_obj o, const tr_rigid_body *body) {
    tr_description d = {0};
    tr_vec3 scale;
    const tr_affine pose = pose_of(t, o, &scale);
    tr_describe_body(&d, t->w, o, body, scale);
    trace_description(t, &d, pose, o, body && body->motion != TR_MOTION_STATIC ? TR_WIRE_BODY : TR_WIRE_SOLID);
}

// Those that are no part of a body.
static void trace_rigid_colliders(tr_tracer *t, tr_obj o) {
    if (!tr_body_above(t->w, o).index) trace_solids(t, o, NULL);
    tr_each (t->w, o, tr_rigid_collider, collider) {
        if (!collider->trigger || !tr_enabled(t->w, o, collider)) continue;
        tr_description d = {0};
        tr_vec3 scale;
        const tr_affine pose = pose_of(t, o, &scale);
        tr_describe_probe(&d, t->w, o, collider, scale);
        trace_description(t, &d, pose, o, TR_WIRE_TRIGGER);
    }
}

static void trace_character(tr_tracer *t, tr_obj o) {
    tr_description d = {0};
    tr_describe_character(&d, o, tr_get(t->w, o, tr_character_mover));
    trace_description(t, &d, placed((tr_rigid_pose){matrix_of(t, o).position, tr_quat_identity()}), o, TR_WIRE_BODY);
}

// ---- Joints ----

static void trace_cross(tr_tracer *t, tr_vec3 at) {
    const float half = JOINT_MARK / 2;
    const tr_vec3 arms[] = {{half, 0, 0}, {0, half, 0}, {0, 0, half}};
    for (size_t i = 0; i < TR_COUNT(arms); i++) tr_trace_line(t, tr_vec3_sub(at, arms[i]), tr_vec3_add(at, arms[i]));
}

// A cross at the anchor, with lines to both bodies. A hinge has a ring about its axis, and a slider its rail.
static void trace_joint(tr_tracer *t, const tr_rigid_joint *joint, tr_affine own) {
    const tr_vec3 anchor = tr_affine_point(own, joint->anchor);
    const bool to_world = !tr_alive(t->w, joint->other);
    const tr_affine other = to_world ? tr_affine_identity() : matrix_of(t, joint->other);
    trace_cross(t, anchor);
    if (joint->kind == TR_JOINT_DISTANCE) {
        trace_cross(t, tr_affine_point(other, joint->other_anchor));
        tr_trace_line(t, anchor, tr_affine_point(other, joint->other_anchor));
        return;
    }
    tr_trace_line(t, own.position, anchor);
    if (!to_world) tr_trace_line(t, anchor, other.position);
    if (joint->kind == TR_JOINT_FIXED || (joint->kind == TR_JOINT_BALL && joint->upper == 0)) return;

    const tr_vec3 axis = tr_vec3_normalize(tr_quat_rotate(tr_world_rotation(t->w, t->obj), joint->axis));
    const tr_vec3 half = tr_vec3_scale(axis, (joint->kind == TR_JOINT_SLIDER ? 4 : 1) * JOINT_MARK);
    tr_trace_line(t, tr_vec3_sub(anchor, half), tr_vec3_add(anchor, half));
    if (joint->kind != TR_JOINT_HINGE) return;
    const tr_quat turn = tr_quat_between(tr_v3(0, 0, 1), axis);
    tr_trace_arc(t, anchor, tr_quat_rotate(turn, tr_v3(JOINT_MARK, 0, 0)),
                 tr_quat_rotate(turn, tr_v3(0, JOINT_MARK, 0)), 0, 2 * TR_PI);
}

// Whatever their active flags, since a draft never activates a joint.
static void trace_joints(tr_tracer *t, tr_obj o) {
    t->obj = o;
    t->kind = TR_WIRE_JOINT;
    t->matrix = tr_affine_identity();
    tr_each (t->w, o, tr_rigid_joint, joint)
        if (!joint->broken) trace_joint(t, joint, matrix_of(t, o));
}

// ---- All of them ----

static void trace_rigid_body(tr_tracer *t, tr_obj o) {
    trace_solids(t, o, tr_get(t->w, o, tr_rigid_body));
    trace_joints(t, o);
}

typedef void trace_function(tr_tracer *t, tr_obj o);

static void trace_if_active(tr_tracer *t, tr_obj o, const tr_type *type, trace_function *trace) {
    const void *component = tr_component_get(t->w, o, type);
    if (component && tr_is_active(t->w, o) && (type->multiple || tr_enabled(t->w, o, component))) trace(t, o);
}

static void trace_each(tr_tracer *t, const tr_type *type, trace_function *trace) {
    const tr_obj root = t->options.root;
    if (root.index) {
        for (tr_obj o = root; !t->stopped && o.index; o = tr_next_within(t->w, o, root))
            trace_if_active(t, o, type, trace);
        return;
    }
    tr_query query = tr_query_begin(t->w, &(tr_query_options){.type = type});
    for (tr_obj o; !t->stopped && tr_query_next(&query, &o);) trace(t, o);
}

bool tr_wires_visit(const tr_world *w, const tr_wire_options *options, tr_wire_visitor *visitor, void *context) {
    tr_tracer t = {.w = w, .visitor = visitor, .context = context};
    if (options) t.options = *options;
    const tr_obj body = tr_has(w, t.options.root, tr_rigid_collider) ? tr_body_above(w, t.options.root) : TR_NO_OBJ;
    if (!tr_same(body, t.options.root)) trace_if_active(&t, body, TR_TYPE(tr_rigid_body), trace_rigid_body);
    trace_each(&t, TR_TYPE(tr_character_mover), trace_character);
    trace_each(&t, TR_TYPE(tr_tile_layer), trace_tiles);
    trace_each(&t, TR_TYPE(tr_body), trace_body);
    trace_each(&t, TR_TYPE(tr_collider), trace_colliders);
    trace_each(&t, TR_TYPE(tr_trigger), trace_triggers);
    trace_each(&t, TR_TYPE(tr_rigid_body), trace_rigid_body);
    trace_each(&t, TR_TYPE(tr_rigid_collider), trace_rigid_colliders);
    return !t.stopped;
}
