// The rules of a tick and of events. The order of objects is the engine's to choose; who runs, and how often, is not.
#include "model.h"

// One phase, or one event on its way to one object or to all.
typedef struct turns {
    tr_obj only; // or none, for every object
    moment start;
    moment ran[MAX_OBJECTS * MAX_PARTS];
    int ran_count;
    tr_obj visited[4 * MAX_OBJECTS];
    int visited_count;
} turns;

static bool is_for(const turns *r, tr_obj handle) {
    return tr_same(r->only, TR_NO_OBJ) || tr_same(r->only, handle);
}

// Object by object, and within an object in attach order: so nobody runs twice.
static void check_order(model *m, turns *r, const object *o, const part *p) {
    if (r->visited_count > 0 && tr_same(r->visited[r->visited_count - 1], o->handle)) {
        EXPECT(m, p->added > r->ran[r->ran_count - 1]);
    } else {
        for (int i = 0; i < r->visited_count; i++) EXPECT(m, !tr_same(r->visited[i], o->handle));
        r->visited[r->visited_count++] = o->handle;
    }
    r->ran[r->ran_count++] = p->added;
}

// All that could run from the start until now must have.
static void check_nobody_was_skipped(model *m, const turns *r) {
    EACH_OBJECT(m, o) {
        for (const part *p = o->parts; is_for(r, o->handle) && p < o->parts + o->part_count; p++) {
            if (!zoo[p->kind].hooks || p->added > r->start || p->last_idle > r->start) continue;
            bool ran = false;
            for (int i = 0; i < r->ran_count; i++) ran |= r->ran[i] == p->added;
            EXPECT(m, ran || !model_can_run(m, o, p) || !p->attached || p->detaching);
        }
    }
}

// True if an event was handled.
static bool run_round(model *m, hook hook, uint32_t argument, tr_obj only) {
    turns r = {.only = only, .start = ++m->now.clock};
    for (const entry *call; (call = model_peek_call(m, hook)) != NULL && is_for(&r, call->obj);) {
        object *o = model_find(m, call->obj);
        EXPECT(m, o && call->position >= 0 && call->position < o->part_count);
        part *p = &o->parts[call->position];
        EXPECT(m, model_can_run(m, o, p) && p->attached && !p->detaching);
        EXPECT(m, (hook == ON_EVENT ? o->spawned : p->added) < r.start);
        check_order(m, &r, o, p);
        if (model_call(m, hook, o, p, argument)) return true;
    }
    check_nobody_was_skipped(m, &r);
    return false;
}

bool model_event(model *m, const operation *op) {
    if (op->verb == BROADCAST) return run_round(m, ON_EVENT, op->value, TR_NO_OBJ);
    tr_obj way[MAX_OBJECTS];
    int length = 0;
    for (const object *o = model_find(m, op->obj); o; o = op->verb == BUBBLE ? model_find(m, o->parent) : NULL)
        way[length++] = o->handle;
    for (int i = 0; i < length; i++)
        if (run_round(m, ON_EVENT, op->value, way[i])) return true;
    return false;
}

// ---- The systems of zoo.c, in the order of their names ----

static void siblings(model *m, object *o, part *agent) {
    const part *stack = model_newest_active(o, STACK), *spark = model_newest_active(o, SPARK);
    if (stack) agent->note.tally += stack->note.value + (spark ? spark->note.value : 7);
}

static void instances(model *m, object *o, part *stack) {
    if (model_newest(o, SLEEPER)) return;
    part *swarm = model_newest_active(o, SWARM);
    stack->note.tally += 3;
    if (swarm) swarm->note.tally += stack->note.value;
}

static void pooled(model *m, object *o, part *swarm) {
    const part *agent = model_newest_active(o, AGENT);
    if (agent && !model_newest(o, SPARK)) swarm->note.tally += agent->note.tally;
}

static void changed(model *m, object *o, part *plain) {
    if (plain->changed) m->now.ledger.value += plain->note.value + 1;
    plain->changed = false;
}

// Of a multiple type, a change to one instance counts for all that its object has.
static void changed_bags(model *m, object *o, part *bag) {
    if (o->bags_changed) m->now.ledger.value += bag->note.value + 5;
    if (bag == model_newest_active(o, BAG)) o->bags_changed = false;
}

static void touch(model *m, object *o, part *spark) {
    part *plain = model_newest_active(o, PLAIN);
    if (!plain) return;
    plain->note.tally += spark->note.value;
    plain->changed = true;
}

static void drift(model *m, object *o, part *transform) {
    if (model_newest_active(o, MARKER)) transform->note.tally++;
}

static void follow(model *m, object *o, part *large) {
    if (model_newest(o, SLEEPER)) return;
    large->note.tally += (uint32_t)(int32_t)tr_affine_point(model_matrix(m, large->note.ref), tr_v3(0, 0, 0)).x;
}

static void toggle(model *m, object *o, part *plain) {
    const uint64_t turn = (plain->note.value + m->now.ticks) % 4;
    if (turn == 0) model_add(m, o->handle, MARKER, (Note){0});
    if (turn == 2) model_remove(m, o, model_newest(o, MARKER));
}

static void sweep(model *m, species primary, void (*body)(model *, object *, part *)) {
    EACH_OBJECT(m, o)
    for (int i = 0; i < o->part_count; i++)
        if (o->parts[i].kind == primary && model_can_run(m, o, &o->parts[i])) body(m, o, &o->parts[i]);
}

static void run_systems(model *m) {
    sweep(m, AGENT, siblings);
    sweep(m, STACK, instances);
    sweep(m, SWARM, pooled);
    sweep(m, PLAIN, changed);
    sweep(m, BAG, changed_bags);
    sweep(m, SPARK, touch);
    sweep(m, TRANSFORM, drift);
    sweep(m, LARGE, follow);
    for (int i = 0; i < m->now.post_count; i++) m->now.ledger.posts = fold(m->now.ledger.posts, m->now.posts[i]);
    m->now.post_count = 0;
    sweep(m, PLAIN, toggle);
}

static uint32_t input_digest(const model_state *state) {
    uint32_t digest = 0;
    for (const seat *s = state->seats; s < state->seats + PLAYER_COUNT; s++)
        digest = fold(fold(fold(fold(digest, s->held), s->pressed), s->released), s->commands);
    return digest;
}

void model_tick(model *m) {
    model_state *state = &m->now;
    run_round(m, ON_INPUT, input_digest(state), TR_NO_OBJ);
    run_round(m, ON_UPDATE, 0, TR_NO_OBJ);
    run_systems(m);
    run_round(m, ON_LATE_UPDATE, 0, TR_NO_OBJ);
    for (int i = 0; i < state->doomed_count; i++) model_destroy(m, state->doomed[i]);
    state->doomed_count = 0;
    for (seat *s = state->seats; s < state->seats + PLAYER_COUNT; s++) *s = (seat){.held = s->held};
    state->ticks++;
    model_forget_addresses(m);
}
