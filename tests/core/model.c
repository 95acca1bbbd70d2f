// Questions about the model's state, each answered in the slowest and plainest way.
#include "model.h"

#include "support/test.h"

void model_fail(const model *m, const char *condition, const char *file, int line) {
    play_print_trace(m->player, m->cursor);
    fail_msg("%s:%d: seed %llu, step %d: expected %s", file, line, (unsigned long long)m->seed, m->step, condition);
    abort();
}

object *model_next(model *m, object *o) {
    for (o = o ? o + 1 : m->now.objects; o < m->now.objects + m->now.extent; o++)
        if (!tr_same(o->handle, TR_NO_OBJ)) return o;
    return NULL;
}

object *model_find(model *m, tr_obj handle) {
    if (handle.index == 0 && handle.generation == 0) return NULL;
    for (object *o = m->now.objects; o < m->now.objects + m->now.extent; o++)
        if (o->handle.index == handle.index && o->handle.generation == handle.generation) return o;
    return NULL;
}

part *model_newest(object *o, species kind) {
    for (int i = o->part_count - 1; i >= 0; i--)
        if (o->parts[i].kind == kind) return &o->parts[i];
    return NULL;
}

part *model_newest_active(object *o, species kind) {
    for (int i = o->part_count - 1; i >= 0; i--)
        if (o->parts[i].kind == kind && o->parts[i].enabled) return &o->parts[i];
    return NULL;
}

part *model_part(object *o, moment added) {
    for (int i = 0; o && i < o->part_count; i++)
        if (o->parts[i].added == added) return &o->parts[i];
    return NULL;
}

object *model_child_after(model *m, tr_obj parent, moment after) {
    object *next = NULL;
    if (tr_same(parent, TR_NO_OBJ)) return NULL;
    EACH_OBJECT(m, o)
    if (o->adopted > after && tr_same(o->parent, parent) && (!next || o->adopted < next->adopted)) next = o;
    return next;
}

tr_obj model_labelled_after(model *m, bool tag, uint32_t label, moment after) {
    tr_obj next = TR_NO_OBJ;
    moment earliest = UINT32_MAX;
    EACH_OBJECT(m, o) {
        const moment since = tag ? o->tagged : o->named;
        if (label == 0 || (tag ? o->tag : o->name) != label || since <= after || since > earliest) continue;
        next = o->handle;
        earliest = since;
    }
    return next;
}

bool model_within(model *m, const object *o, tr_obj root) {
    return o && (tr_same(o->handle, root) || model_within(m, model_find(m, o->parent), root));
}

bool model_active(model *m, const object *o) {
    return !o || (o->active && model_active(m, model_find(m, o->parent)));
}

bool model_can_run(model *m, const object *o, const part *p) {
    return p->enabled && model_active(m, o);
}

tr_affine model_matrix(model *m, tr_obj handle) {
    object *o = model_find(m, handle);
    if (!o) return tr_affine_identity();
    const part *transform = model_newest(o, TRANSFORM);
    const tr_transform local = zoo_transform(transform ? transform->note : (Note){0});
    return tr_affine_mul(model_matrix(m, o->parent), tr_affine_compose(local.position, local.rotation, local.scale));
}

static tr_obj handle_of(const object *o) {
    return o ? o->handle : TR_NO_OBJ;
}

view model_view(model *m, tr_obj handle) {
    view v = {0};
    view_set_matrix(&v, model_matrix(m, handle));
    const object *o = model_find(m, handle);
    if (!o) return v;
    v.alive = true;
    v.active_self = o->active;
    v.active = model_active(m, o);
    v.name = o->name;
    v.tag = o->tag;
    v.parent = o->parent;
    v.first_child = handle_of(model_child_after(m, handle, 0));
    v.next_sibling = handle_of(model_child_after(m, o->parent, o->adopted));
    v.next_tagged = model_labelled_after(m, true, o->tag, o->tagged);
    for (int i = 0; i < o->part_count; i++)
        v.parts[v.part_count++] = (struct view_part){o->parts[i].kind, o->parts[i].enabled, o->parts[i].note};
    return v;
}
