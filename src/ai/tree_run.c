// Running trees. A leaf may do anything to the world, even destroy its own object. So a thought works on a copy of the
// component's lists, and stops at once if the component goes.
#include "ai/ai.h"
#include "ai/tree.h"
#include "reflect/record.h"
#include "world/enabled.h"

typedef struct thought {
    tr_world *w;
    tr_obj o;
    const tr_tree_node *nodes;
    const tr_behavior *behavior;
    uint64_t now;
    float dt;
    TR_ARRAY(uint32_t) outranked;        // running nodes, in whose place selectors are trying earlier ones
    TR_ARRAY(tr_branch_state_) branches; // by node
    TR_ARRAY(tr_leaf_state_) leaves;
} thought;

static bool is_over(const thought *t) {
    return tr_get(t->w, t->o, tr_behavior) != t->behavior || !t->behavior->thinking;
}

// ---- Leaves ----

static bool holds(const thought *t, const tr_tree_node *node) {
    void *values = (void *)node->values; // which a test takes as const
    return (tr_leaf_definition_of(node->leaf)->call(TR_LEAF_TEST_, t->w, t->o, values, 0) == TR_LEAF_DONE) !=
           node->denied;
}

// Its memory is hashed as plain bytes, so the padding must be zero.
static void copy_fields(const tr_type *type, const void *from, void *to) {
    for (const tr_field *field = type->fields; field < type->fields + type->field_count; field++)
        for (size_t i = 0, at = field->offset; i < tr_field_elements(field); i++, at += field->type->size)
            if (field->type->kind == TR_KIND_STRUCT)
                copy_fields(field->type, (const char *)from + at, (char *)to + at);
            else
                memcpy((char *)to + at, (const char *)from + at, field->type->size);
}

// It needs no tree, which may have been edited. One whose struct has changed since it began gets the defaults.
static void end_leaf(tr_world *w, tr_obj o, tr_leaf_state_ leaf) {
    for (size_t i = 0; i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        if (tr_record_of(type)->key != leaf.kind || !tr_leaf_definition_of(type)) continue;
        if (tr_record_of(type)->layout != leaf.layout) memcpy(leaf.memory, type->defaults, type->size);
        tr_leaf_definition_of(type)->call(TR_LEAF_END_, w, o, leaf.memory, 0);
        return;
    }
}

// Ends all that runs in a range of nodes, the last begun first.
static void halt_range(thought *t, uint32_t first, uint32_t end) {
    for (uint32_t n = first; n < end && n < t->branches.count; n++) t->branches.at[n].running = false;
    for (size_t i = t->leaves.count; i-- > 0;) {
        const tr_leaf_state_ leaf = t->leaves.at[i];
        if (leaf.node < first || leaf.node >= end) continue;
        tr_array_remove(&t->leaves, i);
        end_leaf(t->w, t->o, leaf);
    }
}

static void halt(thought *t, uint32_t n) {
    if (t->branches.at[n].running) halt_range(t, n, n + t->nodes[n].size);
}

static tr_leaf_status act(thought *t, uint32_t n) {
    const tr_tree_node *node = &t->nodes[n];
    const tr_leaf_definition_ *definition = tr_leaf_definition_of(node->leaf);
    // So that no on_end undoes the work of the leaf that comes after it.
    for (size_t i = 0; i < t->outranked.count; i++) halt(t, t->outranked.at[i]);
    size_t slot = 0;
    while (slot < t->leaves.count && t->leaves.at[slot].node != n) slot++;
    const bool begins = slot == t->leaves.count;
    uint64_t self[TR_LEAF_MAX_SIZE_ / 8];
    memcpy(self, begins ? node->values : t->leaves.at[slot].memory, sizeof self);
    if (begins) definition->call(TR_LEAF_BEGIN_, t->w, t->o, self, 0);
    const tr_leaf_status status =
        is_over(t) ? TR_LEAF_FAILED : definition->call(TR_LEAF_THINK_, t->w, t->o, self, begins ? 0 : t->dt);
    if (status != TR_LEAF_RUNNING) {
        if (!begins) tr_array_remove(&t->leaves, slot);
        definition->call(TR_LEAF_END_, t->w, t->o, self, 0);
        return status == TR_LEAF_DONE ? status : TR_LEAF_FAILED;
    }
    const tr_record *record = tr_record_of(node->leaf);
    if (begins) tr_array_push(&t->leaves, (tr_leaf_state_){.kind = record->key, .layout = record->layout, .node = n});
    copy_fields(node->leaf, self, t->leaves.at[slot].memory);
    return status;
}

// ---- Branches ----

static tr_leaf_status run(thought *t, uint32_t n);

#define EACH_CHILD(t, n, child) \
    for (uint32_t child = (n) + 1; child < (n) + (t)->nodes[n].size; child += (t)->nodes[child].size)

// Zero if there is none.
static uint32_t running_child(const thought *t, uint32_t n) {
    EACH_CHILD(t, n, child) if (t->branches.at[child].running) return child;
    return 0;
}

static tr_leaf_status run_in_turn(thought *t, uint32_t n) {
    const uint32_t resumed = running_child(t, n);
    EACH_CHILD(t, n, child) {
        const tr_leaf_status status = child < resumed ? TR_LEAF_DONE : run(t, child);
        if (status != TR_LEAF_DONE) return status;
    }
    return TR_LEAF_DONE;
}

// A child that only tests and fails disturbs nothing. Once it begins an action, what it outranks has ended.
static tr_leaf_status select_child(thought *t, uint32_t n) {
    EACH_CHILD(t, n, child) {
        const uint32_t running = running_child(t, n);
        if (running > child) tr_array_push(&t->outranked, running);
        const tr_leaf_status status = run(t, child);
        if (running > child) t->outranked.count--;
        if (status == TR_LEAF_FAILED) continue;
        if (running > child) halt(t, running);
        return status;
    }
    return TR_LEAF_FAILED;
}

static tr_leaf_status run_together(thought *t, uint32_t n) {
    EACH_CHILD(t, n, child) {
        const tr_leaf_status status = run(t, child);
        if (status != TR_LEAF_RUNNING) return status;
    }
    return TR_LEAF_RUNNING;
}

static tr_leaf_status run_any(thought *t, uint32_t n) {
    uint32_t chosen = running_child(t, n);
    int32_t count = 0;
    if (chosen) return run(t, chosen);
    EACH_CHILD(t, n, child) if (tr_rng_int(tr_world_rng(t->w), 0, count++) == 0) chosen = child;
    return run(t, chosen);
}

// A pass takes at least a thought, so no loop is endless.
static tr_leaf_status run_again(thought *t, uint32_t n) {
    tr_branch_state_ *state = &t->branches.at[n];
    if (!state->running) state->passes = 0;
    const tr_leaf_status status = run_in_turn(t, n);
    if (status != TR_LEAF_DONE) return status;
    const float most = t->nodes[n].number;
    return most > 0 && (float)++state->passes >= most ? TR_LEAF_DONE : TR_LEAF_RUNNING;
}

static tr_leaf_status run_timed(thought *t, uint32_t n) {
    tr_branch_state_ *state = &t->branches.at[n];
    const uint64_t end = t->now + tr_ai_ticks(t->w, t->nodes[n].number);
    if (t->nodes[n].verb == TR_TREE_TIMEOUT) {
        if (!state->running) state->until = end;
        return t->now < state->until ? run_in_turn(t, n) : TR_LEAF_FAILED;
    }
    if (!state->running && t->now < state->until) return TR_LEAF_FAILED;
    const tr_leaf_status status = run_in_turn(t, n);
    if (status != TR_LEAF_FAILED || state->running) state->until = end;
    return status;
}

static tr_leaf_status run_verb(thought *t, uint32_t n) {
    const tr_tree_node *node = &t->nodes[n];
    switch (node->verb) {
    case TR_TREE_CONDITION: return holds(t, node) ? TR_LEAF_DONE : TR_LEAF_FAILED;
    case TR_TREE_ACTION: return act(t, n);
    case TR_TREE_SELECTOR: return select_child(t, n);
    case TR_TREE_PARALLEL: return run_together(t, n);
    case TR_TREE_RANDOM: return run_any(t, n);
    case TR_TREE_SEQUENCE: return run_in_turn(t, n);
    case TR_TREE_IF: return t->branches.at[n].running || holds(t, node) ? run_in_turn(t, n) : TR_LEAF_FAILED;
    case TR_TREE_WHILE: return holds(t, node) ? run_in_turn(t, n) : TR_LEAF_FAILED;
    case TR_TREE_TRY: return run_in_turn(t, n) == TR_LEAF_RUNNING ? TR_LEAF_RUNNING : TR_LEAF_DONE;
    case TR_TREE_REPEAT: return run_again(t, n);
    case TR_TREE_COOLDOWN:
    case TR_TREE_TIMEOUT: return run_timed(t, n);
    }
    return TR_LEAF_FAILED;
}

// A node that ends leaves nothing running under it.
static tr_leaf_status run(thought *t, uint32_t n) {
    const tr_leaf_status status = is_over(t) ? TR_LEAF_FAILED : run_verb(t, n);
    if (status == TR_LEAF_RUNNING) {
        t->branches.at[n].running = true;
        return status;
    }
    EACH_CHILD(t, n, child) halt(t, child);
    t->branches.at[n].running = false;
    return status;
}

// ---- A thought ----

static void take_out(thought *t, const tr_behavior *behavior) {
    const tr_branch_state_ *branches = tr_list_items(t->w, &behavior->branches);
    const tr_leaf_state_ *leaves = tr_list_items(t->w, &behavior->leaves);
    tr_array_resize(&t->branches, behavior->branches.count);
    tr_array_resize(&t->leaves, behavior->leaves.count);
    if (branches && t->branches.at) memcpy(t->branches.at, branches, t->branches.count * sizeof *branches);
    if (leaves && t->leaves.at) memcpy(t->leaves.at, leaves, t->leaves.count * sizeof *leaves);
}

static void put_back(const thought *t, tr_behavior *behavior) {
    tr_branch_state_ *branches = tr_list_resize(t->w, &behavior->branches, tr_branch_state_, t->branches.count);
    for (size_t i = 0; i < t->branches.count; i++) branches[i] = t->branches.at[i];
    tr_leaf_state_ *leaves = tr_list_resize(t->w, &behavior->leaves, tr_leaf_state_, t->leaves.count);
    uint32_t first = UINT32_MAX;
    for (size_t i = 0; i < t->leaves.count; i++) {
        leaves[i] = t->leaves.at[i];
        if (leaves[i].node < first) first = leaves[i].node;
    }
    behavior->doing = first < t->branches.count ? t->nodes[first].line : (tr_name){0};
}

// `t` lends its lists.
static void think(thought *t, tr_obj o) {
    tr_behavior *behavior = tr_mut(t->w, o, tr_behavior);
    if (!tr_is_at_work(t->w, o, behavior)) return;
    const tr_tree *tree = tr_tree_of(t->w, behavior->tree);
    const uint64_t edition = tree ? tree->edition : 0;
    const size_t size = tree ? tree->nodes.count : 0;
    t->o = o, t->behavior = behavior, t->nodes = tree ? tree->nodes.at : NULL;
    t->dt = (float)(t->now - behavior->thought) * tr_dt(t->w);
    take_out(t, behavior);
    if (behavior->edition != edition) t->branches.count = 0;
    behavior->edition = edition;
    behavior->thought = t->now;
    behavior->due = tr_ai_next_turn(t->w, o, behavior->interval);
    behavior->thinking = true;
    if (t->branches.count != size || !tree) {
        halt_range(t, 0, UINT32_MAX);
        tr_array_resize(&t->branches, size);
    }
    if (tree) run(t, 0);
    if (is_over(t)) {
        halt_range(t, 0, UINT32_MAX);
        return;
    }
    behavior->thinking = false;
    put_back(t, behavior);
}

TR_SYSTEM(tr_run_behaviors, (world, tr_world, w), .phase = TR_PHASE_EARLY, .after = "tr_choose_targets") {
    tr_ai_turns turns = {0};
    tr_each_object (w, o, .type = TR_TYPE(tr_behavior)) {
        const uint64_t due = tr_get(w, o, tr_behavior)->due;
        if (due <= it.tick && !tr_is_simulated_elsewhere(w, o)) tr_array_push(&turns, (tr_ai_turn){due, o});
    }
    if (!turns.count) return;
    tr_ai_sort_turns(&turns);
    thought t = {.w = w, .now = it.tick};
    const int64_t budget = tr_get_single(w, tr_ai_settings)->thoughts;
    for (size_t i = 0; i < turns.count && ((int64_t)i < budget || i == 0); i++) think(&t, turns.at[i].obj);
    tr_array_free(&t.outranked);
    tr_array_free(&t.branches);
    tr_array_free(&t.leaves);
    tr_array_free(&turns);
}

// ---- The component ----

// A copy starts from the top.
static void attach(tr_world *w, tr_obj o, tr_behavior *self) {
    (void)o;
    tr_list_resize(w, &self->branches, tr_branch_state_, 0);
    tr_list_resize(w, &self->leaves, tr_leaf_state_, 0);
    self->doing = (tr_name){0};
    self->due = 0;
    self->thinking = false;
}

// A thought that is under way has the newer lists, and ends its leaves itself.
static void detach(tr_world *w, tr_obj o, tr_behavior *self) {
    for (size_t i = self->leaves.count; !self->thinking && i-- > 0;) end_leaf(w, o, *tr_list_get(w, &self->leaves, i));
}

TR_COMPONENT(tr_behavior, .on_attach = attach, .on_detach = detach);
