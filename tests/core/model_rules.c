// The rules of objects and components. Each function applies one call to the model, and takes from the trace exactly
// the hooks that the rules ask for. A hook can change anything, so objects and parts are looked up again after one.
#include "model.h"

#include <string.h>

static void follow_operation(model *m);

static moment now(model *m) {
    return ++m->now.clock;
}

static const entry *peek(const model *m) {
    return &m->player->trace[m->cursor];
}

static const entry *take(model *m, entry_kind kind) {
    EXPECT(m, peek(m)->kind == kind);
    return &m->player->trace[m->cursor++];
}

const entry *model_peek_call(const model *m, hook hook) {
    return peek(m)->kind == CALLED && peek(m)->hook == hook ? peek(m) : NULL;
}

bool model_call(model *m, hook hook, object *o, part *p, uint32_t argument) {
    if (!zoo[p->kind].hooks) return false;
    const entry *call = model_peek_call(m, hook);
    EXPECT(m, call && tr_same(call->obj, o->handle) && call->position == p - o->parts);
    EXPECT(m, call->argument == argument);
    const moment added = p->added;
    take(m, CALLED);
    while (peek(m)->kind == DID) follow_operation(m);
    take(m, END);
    p = model_part(model_find(m, call->obj), added);
    if (p) p->note.tally++;
    return call->result;
}

// Whoever cannot run now is excused from the phases and events that are under way.
static void note_idle(model *m) {
    EACH_OBJECT(m, o)
    for (int i = 0; i < o->part_count; i++)
        if (!model_can_run(m, o, &o->parts[i])) o->parts[i].last_idle = now(m);
}

// ---- Components ----

static void place(model *m, object *o, species kind, Note note, bool enabled) {
    EXPECT(m, o->part_count < MAX_PARTS);
    part *p = &o->parts[o->part_count++];
    *p = (part){.kind = kind, .note = note, .starts_enabled = enabled, .changed = true};
    p->added = now(m);
    o->bags_changed |= kind == BAG;
    if (zoo[kind].hooks) return;
    p->attached = true; // there is nothing to wait for
    p->enabled = enabled;
    p->starts_enabled = false;
}

static bool enable(model *m, part *p, bool on) {
    if (on || !p->attached) p->starts_enabled = false;
    p->refused = on && !p->enabled && zoo_refuses(p->kind, p->note.value);
    if (p->refused) return false;
    if (!p->enabled) p->last_idle = now(m);
    p->enabled = on;
    return true;
}

// Runs on_attach and then activates. False if the part is gone by then.
static bool attach(model *m, tr_obj handle, moment added) {
    object *o = model_find(m, handle);
    part *p = model_part(o, added);
    if (!p) return false;
    p->attached = true;
    model_call(m, ON_ATTACH, o, p, 0);
    p = model_part(model_find(m, handle), added);
    if (p && p->starts_enabled) enable(m, p, true);
    return p != NULL;
}

static int staying(const object *o, species kind) {
    int count = 0;
    for (int i = 0; i < o->part_count; i++) count += o->parts[i].kind == kind && !o->parts[i].detaching;
    return count;
}

static bool is_needed(const object *o, species kind) {
    for (int i = 0; i < o->part_count; i++)
        for (int j = 0; j < zoo[o->parts[i].kind].need_count; j++)
            if (zoo[o->parts[i].kind].needs[j] == kind) return true;
    return false;
}

static object *open_object(model *m, tr_obj handle) {
    object *o = model_find(m, handle);
    return o && !o->dying ? o : NULL;
}

bool model_add(model *m, tr_obj handle, species kind, Note note) {
    const traits *type = &zoo[kind];
    object *o = open_object(m, handle);
    for (int i = 0; o && i < type->need_count; i++) {
        if (!model_newest(o, type->needs[i])) model_add(m, handle, type->needs[i], (Note){0});
        o = open_object(m, handle);
    }
    if (!o) return false;
    part *there = type->multiple ? NULL : model_newest(o, kind);
    if (there) return there->changed = true;
    for (int i = 0; i < type->need_count; i++)
        if (!staying(o, type->needs[i])) return false;
    place(m, o, kind, note, !type->starts_inactive);
    return attach(m, handle, model_newest(o, kind)->added);
}

static void detach(model *m, object *o, part *p) {
    if (p->detaching) return;
    p->detaching = true;
    if (p->attached) model_call(m, ON_DETACH, o, p, 0);
}

bool model_remove(model *m, object *o, part *p) {
    if (!p || o->dying || p->detaching || (staying(o, p->kind) == 1 && is_needed(o, p->kind))) return false;
    const tr_obj handle = o->handle;
    const moment added = p->added;
    detach(m, o, p);
    o = model_find(m, handle);
    p = model_part(o, added);
    if (p) memmove(p, p + 1, (size_t)(o->parts + --o->part_count - p) * sizeof *p);
    return true;
}

static bool change_part(model *m, object *o, const operation *op) {
    if (!o || o->part_count == 0) return false;
    part *p = &o->parts[op->pick % (uint32_t)o->part_count];
    if (op->verb == DETACH) return model_remove(m, o, p);
    if (op->verb == ENABLE) return enable(m, p, op->on);
    const Note note = {.value = op->value, .tally = p->note.tally, .ref = op->other};
    p->note = p->kind == BAG ? note : zoo_first_note(p->kind, note);
    o->bags_changed |= p->kind == BAG;
    return p->changed = true;
}

// ---- Making objects ----

static object *spawn(model *m, tr_obj handle, uint32_t name) {
    EXPECT(m, !tr_same(handle, TR_NO_OBJ) && !model_find(m, handle));
    object *o = m->now.objects;
    while (!tr_same(o->handle, TR_NO_OBJ)) o++;
    if (o == m->now.objects + m->now.extent) m->now.extent++;
    EXPECT(m, m->now.extent < MAX_OBJECTS);
    *o = (object){.handle = handle, .name = name, .active = true};
    o->spawned = o->named = o->tagged = o->adopted = now(m);
    return o;
}

// Attaches, in order, the parts of an object that were placed up to a moment.
static void attach_placed(model *m, tr_obj handle, moment until) {
    for (;;) {
        object *o = open_object(m, handle);
        int i = 0;
        while (o && i < o->part_count && (o->parts[i].attached || o->parts[i].detaching)) i++;
        if (!o || i == o->part_count || o->parts[i].added > until) return;
        attach(m, handle, o->parts[i].added);
    }
}

static void place_listed(model *m, object *o, const operation *op, species kind, int index, bool *placed) {
    for (int i = 0; i < zoo[kind].need_count; i++) {
        const species need = zoo[kind].needs[i];
        int listed = op->listed_count - 1;
        while (listed >= 0 && op->listed[listed] != need) listed--;
        if (!model_newest(o, need)) place_listed(m, o, op, need, listed, placed);
    }
    const Note note = {.value = op->value + (uint32_t)index, .ref = op->other};
    place(m, o, kind, index < 0 ? (Note){0} : zoo_first_note(kind, note), !zoo[kind].starts_inactive);
    if (index >= 0) placed[index] = true;
}

static void spawn_with(model *m, const operation *op, tr_obj handle) {
    object *o = spawn(m, handle, op->pick % LABEL_COUNT);
    o->glows = op->glowing;
    bool placed[MAX_LISTED] = {0};
    for (int i = 0; i < op->listed_count; i++)
        if (!placed[i]) place_listed(m, o, op, op->listed[i], i, placed);
    attach_placed(m, handle, now(m));
}

typedef struct copies {
    tr_obj from[MAX_OBJECTS], to[MAX_OBJECTS];
    int count;
} copies;

static void copy_subtree(model *m, const object *source, tr_obj parent, copies *made) {
    object *o = spawn(m, take(m, COPIED)->obj, source->name);
    made->from[made->count] = source->handle;
    made->to[made->count++] = o->handle;
    o->parent = parent;
    o->tag = source->tag;
    o->active = source->active;
    o->glows = source->glows;
    for (const part *p = source->parts; p < source->parts + source->part_count; p++)
        place(m, o, p->kind, p->note, p->enabled || p->starts_enabled || p->refused);
    for (const object *child = model_child_after(m, source->handle, 0); child;
         child = model_child_after(m, source->handle, child->adopted))
        copy_subtree(m, child, o->handle, made);
}

static void clone(model *m, const object *source, tr_obj result) {
    const object *parent = source ? model_find(m, source->parent) : NULL;
    if (!source || (parent && parent->dying)) {
        EXPECT(m, tr_same(result, TR_NO_OBJ));
        return;
    }
    copies made = {0};
    copy_subtree(m, source, source->parent, &made);
    EXPECT(m, tr_same(result, made.to[0]));
    for (int i = 0; i < made.count; i++) {
        object *o = model_find(m, made.to[i]);
        for (part *p = o->parts; p < o->parts + o->part_count; p++)
            for (int j = 0; j < made.count; j++)
                if (tr_same(p->note.ref, made.from[j])) p->note.ref = made.to[j];
    }
    const moment until = now(m);
    for (int i = 0; i < made.count; i++) attach_placed(m, made.to[i], until);
}

// ---- Destroying them ----

static void tear_down(model *m, object *o) {
    EACH_OBJECT(m, other) other->dying |= model_within(m, other, o->handle);
    for (object *child; (child = model_child_after(m, o->handle, 0)) != NULL;) tear_down(m, child);
    for (int i = o->part_count - 1; i >= 0; i--) detach(m, o, &o->parts[i]);
    o->handle = TR_NO_OBJ;
}

void model_destroy(model *m, tr_obj handle) {
    object *root = open_object(m, handle);
    if (!root) return;
    bool waits = false;
    EACH_OBJECT(m, o) waits |= o->dying && model_within(m, o, handle);
    if (waits) {
        m->waiting[m->waiting_count++] = handle;
        return;
    }
    m->destroying++;
    tear_down(m, root);
    if (m->destroying == 1) {
        for (int i = 0; i < m->waiting_count; i++)
            if ((root = model_find(m, m->waiting[i])) != NULL) tear_down(m, root);
        m->waiting_count = 0;
    }
    m->destroying--;
}

// ---- The rest ----

static bool set_parent(model *m, object *child, tr_obj parent) {
    const object *adopter = open_object(m, parent);
    if (!child || child->dying || (!adopter && !tr_same(parent, TR_NO_OBJ))) return false;
    if (model_within(m, adopter, child->handle)) return false;
    child->parent = parent;
    child->adopted = now(m);
    return true;
}

static void relabel(model *m, uint32_t *label, moment *since, uint32_t pick) {
    if (*label != pick % LABEL_COUNT) *since = now(m);
    *label = pick % LABEL_COUNT;
}

static void set_input(seat *s, bool held) {
    s->pressed |= held && !s->held;
    s->released |= !held && s->held;
    s->held = held;
}

static uint32_t apply_to_living(model *m, object *o, const operation *op) {
    switch (op->verb) {
    case DESTROY_LATER: m->now.doomed[m->now.doomed_count++] = op->obj; return 0;
    case SET_ACTIVE: o->active = op->on; return 0;
    case SET_NAME: relabel(m, &o->name, &o->named, op->pick); return 0;
    case SET_TAG: relabel(m, &o->tag, &o->tagged, op->pick); return 0;
    case REMOVE: return model_remove(m, o, model_newest(o, op->kind));
    case ADD_GLOW: return ++o->glows > 0;
    case REMOVE_GLOW: return o->glows > 0 && o->glows-- > 0;
    default: return 0;
    }
}

static uint32_t look(model *m, tr_obj handle) {
    const view v = model_view(m, handle);
    return view_fold(0, &v);
}

static uint32_t apply(model *m, const operation *op, tr_obj made) {
    object *o = model_find(m, op->obj);
    seat *s = &m->now.seats[op->pick % PLAYER_COUNT];
    EXPECT(m, m->now.post_count < MAX_WAITING && m->now.doomed_count < MAX_WAITING);
    switch (op->verb) {
    case SPAWN: spawn(m, made, op->pick % LABEL_COUNT); return 0;
    case SPAWN_WITH: spawn_with(m, op, made); return 0;
    case CLONE: clone(m, o, made); return 0;
    case DESTROY: model_destroy(m, op->obj); return 0;
    case SET_PARENT: return set_parent(m, o, op->other);
    case ADD: return model_add(m, op->obj, op->kind, zoo_first_note(op->kind, (Note){op->value, 0, op->other}));
    case DETACH:
    case ENABLE:
    case WRITE: return change_part(m, o, op);
    case SEND:
    case BUBBLE:
    case BROADCAST: return model_event(m, op);
    case DEFER: m->now.posts[m->now.post_count++] = op->value; return 0;
    case WRITE_SINGLE: m->now.ledger.value = op->value; return 0;
    case LOOK: return look(m, op->obj);
    case SET_INPUT: set_input(s, op->on); return 0;
    case SEND_INPUT: s->commands = fold(s->commands, op->value); return 0;
    case SYNC: model_forget_addresses(m); return 0;
    case TICK: model_tick(m); return 0;
    default: return o ? apply_to_living(m, o, op) : 0;
    }
}

static void follow_operation(model *m) {
    const entry *did = take(m, DID);
    const verb verb = did->operation.verb;
    const bool may_wake = verb == SET_ACTIVE || verb == SET_PARENT;
    if (may_wake) note_idle(m);
    const uint32_t result = apply(m, &did->operation, did->obj);
    EXPECT(m, result == did->result);
    take(m, END);
}

void model_follow(model *m, const player *p) {
    m->player = p;
    m->cursor = 0;
    follow_operation(m);
}
