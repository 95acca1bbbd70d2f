// Chooses operations, does them through the public API, and keeps the trace.
#include "play.h"

#include "support/test.h"
#include "view.h"

enum { ROSTER_SIZE = 40, CROWDED = 36, MAX_DEPTH = 3 };

// The latest objects, alive or not. It is in the world, so that hooks choose alike in twins and after a rewind.
TR_STRUCT(Roster, (tr_obj, objects[ROSTER_SIZE]));

const char *const labels[LABEL_COUNT] = {"", "ant", "蜂", "a name that is much too long for any small buffer at all"};

void play_begin(player *p, const tr_world_options *options) {
    *p = (player){.world = tr_world_create(options)};
    tr_world_add_module(p->world, &(tr_module){.name = "player", .data = p});
}

void play_end(player *p) {
    if (p->world) play(p, &(operation){.verb = END_WORLD});
    free(p->trace);
    assert_int_equal(p->blocks, 0);
}

int play_parts(const tr_world *w, tr_obj o, tr_component parts[static MAX_PARTS]) {
    tr_component all[4 * MAX_PARTS];
    const size_t total = tr_components_of(w, o, all, sizeof all / sizeof *all);
    assert_true(total <= sizeof all / sizeof *all);
    int count = 0;
    for (size_t i = 0; i < total; i++)
        if (!all[i].type->presentation && count < MAX_PARTS) parts[count++] = all[i];
    return count;
}

// ---- The trace ----

static size_t record(player *p, entry e) {
    if (p->trace_count == p->trace_capacity) {
        p->trace_capacity = 2 * p->trace_capacity + 64;
        entry *grown = realloc(p->trace, p->trace_capacity * sizeof *grown);
        assert_non_null(grown);
        p->trace = grown;
    }
    p->trace[p->trace_count] = e;
    return p->trace_count++;
}

// Hooks may rearrange a clone, so its objects are written down before the first of them acts.
static void record_copies(player *p, tr_obj copy) {
    if (!p->cloning) return;
    p->cloning = false;
    const tr_world *w = p->world;
    while (tr_alive(w, copy) && !tr_same(tr_parent(w, copy), p->clone_parent)) copy = tr_parent(w, copy);
    for (tr_obj o = copy; tr_alive(w, o); o = tr_next_within(w, o, copy)) record(p, (entry){.kind = COPIED, .obj = o});
}

#define AS_TEXT(name) #name,

void play_print_trace(const player *p, size_t mark) {
    static const char *const verbs[] = {VERBS(AS_TEXT)};
    static const char *const hooks[] = {"attach", "detach", "input", "update", "late_update", "event"};
    int depth = 0;
    for (size_t i = 0; i < p->trace_count && i < mark + 8; i++) {
        const entry *e = &p->trace[i];
        const operation *op = &e->operation;
        if (e->kind == END) depth--;
        if (e->kind == END && i != mark) continue;
        print_error("%c %*s", i == mark ? '>' : ' ', 2 * depth, "");
        if (e->kind == DID) {
            print_error("%s %u.%u other %u.%u %s pick %u on %d -> %u %u.%u\n", verbs[op->verb], op->obj.index,
                        op->obj.generation, op->other.index, op->other.generation, zoo[op->kind].name, op->pick, op->on,
                        e->result, e->obj.index, e->obj.generation);
        } else {
            const char *what = e->kind == CALLED ? hooks[e->hook] : e->kind == END ? "end" : "copy";
            print_error("%s %u.%u #%d\n", what, e->obj.index, e->obj.generation, e->position);
        }
        if (e->kind == DID || e->kind == CALLED) depth++;
    }
}

// ---- Choosing ----

static uint32_t below(tr_rng *rng, uint32_t bound) {
    return tr_rng_next(rng) % bound;
}

static tr_obj choose_object(const tr_world *w, tr_rng *rng, tr_obj self) {
    const uint32_t roll = below(rng, 16);
    if (tr_alive(w, self) && roll < 6) return self;
    if (tr_alive(w, self) && roll < 8) return tr_parent(w, self);
    if (tr_alive(w, self) && roll < 10) return roll == 8 ? tr_first_child(w, self) : tr_next_sibling(w, self);
    const Roster *roster = tr_get_single(w, Roster);
    tr_obj o = roster->objects[below(rng, ROSTER_SIZE)];
    for (int tries = 0; tries < 6 && !tr_alive(w, o); tries++) o = roster->objects[below(rng, ROSTER_SIZE)];
    return o;
}

static size_t subtree_size(const tr_world *w, tr_obj root) {
    size_t size = 0;
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root)) size++;
    return size;
}

static bool fits(const tr_world *w, const operation *op) {
    tr_component parts[MAX_PARTS];
    if (op->verb == SPAWN || op->verb == SPAWN_WITH) return tr_object_count(w) < CROWDED;
    if (op->verb == DESTROY || op->verb == DESTROY_LATER) return tr_object_count(w) > op->value % CROWDED;
    if (op->verb == CLONE) return tr_object_count(w) + subtree_size(w, op->obj) < CROWDED + 12;
    return op->verb != ADD || play_parts(w, op->obj, parts) < MAX_PARTS / 2;
}

static void choose_list(operation *op, tr_rng *rng) {
    for (int tries = 0; tries < MAX_LISTED; tries++) {
        const species kind =
            (species)below(rng, op->on ? SPECIES_COUNT : BAG); // those before it go straight into a row
        bool repeated = false;
        for (int i = 0; i < op->listed_count; i++) repeated |= op->listed[i] == kind;
        if (!repeated || kind == SWARM || kind == BAG) op->listed[op->listed_count++] = kind;
    }
}

operation play_choose(const player *p, tr_rng *rng, tr_obj self) {
    // clang-format off
    static const verb verbs[] = {
        SPAWN, SPAWN_WITH, SPAWN_WITH, CLONE, DESTROY, DESTROY, DESTROY_LATER, SET_PARENT, SET_PARENT, SET_PARENT,
        SET_PARENT, SET_ACTIVE, SET_ACTIVE, SET_NAME, SET_TAG, ADD, ADD, ADD, ADD, ADD, ADD, ADD, REMOVE, REMOVE,
        DETACH, DETACH, ENABLE, ENABLE, WRITE, WRITE, WRITE, WRITE, WRITE, SEND, BUBBLE, DEFER, WRITE_SINGLE, LOOK,
        LOOK, LOOK,
    };
    // clang-format on
    operation op = {.verb = verbs[below(rng, sizeof verbs / sizeof *verbs)]};
    if (p->depth < 2 && below(rng, 200) == 0) op.verb = BROADCAST;
    op.obj = choose_object(p->world, rng, self);
    op.other = choose_object(p->world, rng, self);
    op.kind = (species)below(rng, SPECIES_COUNT);
    op.value = below(rng, 1000000);
    op.pick = below(rng, 5040);
    op.on = below(rng, 4) > 0;
    if (op.verb == SET_PARENT && below(rng, 8) == 0) op.other = TR_NO_OBJ;
    if (op.verb == SET_PARENT && below(rng, 4) == 0) op.other = tr_parent(p->world, op.obj);
    choose_list(&op, rng);

    // Many instances of one type are stored in another way than a few.
    tr_component parts[MAX_PARTS];
    const int count = play_parts(p->world, op.obj, parts);
    if (count > 0 && op.pick % 3 == 0) op.kind = zoo_species(parts[count - 1].type);
    if (!fits(p->world, &op)) op.verb = LOOK;
    return op;
}

// ---- Doing ----

static tr_obj enrol(player *p, tr_obj o) {
    tr_obj *objects = tr_single(p->world, Roster)->objects;
    int place = 0;
    while (place < ROSTER_SIZE && tr_alive(p->world, objects[place])) place++;
    objects[place < ROSTER_SIZE ? place : (int)(o.index % ROSTER_SIZE)] = o;
    return o;
}

// Hooks of a tick keep none, as they are not told of the sync points between them.
static void *keep_writable(player *p, void *component) {
    if (component && p->depth == 0 && p->writable_count < MAX_HELD) p->writable[p->writable_count++] = component;
    return component;
}

// A pointer that is still good is used again with no word to the engine, which has to notice the write all the same.
static void *writable(player *p, tr_obj o, tr_component part) {
    for (int i = 0; i < p->writable_count; i++)
        if (p->writable[i] == part.data) return p->writable[i];
    tr_each_mut (p->world, part.type == TR_TYPE(Bag) ? o : TR_NO_OBJ, Bag, bag) // a system watches these
        if (bag == part.data) return keep_writable(p, bag);
    tr_each_mut (p->world, o, Stack, stack)
        if (stack == part.data) return keep_writable(p, stack);
    tr_each_mut (p->world, o, Swarm, swarm)
        if (swarm == part.data) return keep_writable(p, swarm);
    void *component = tr_component_mut(p->world, o, part.type);
    assert_ptr_equal(component, part.data);
    return keep_writable(p, component);
}

static uint32_t do_to_part(player *p, const operation *op) {
    tr_component parts[MAX_PARTS];
    const int count = play_parts(p->world, op->obj, parts);
    if (count == 0) return false;
    const tr_component part = parts[op->pick % (uint32_t)count];
    if (op->verb == DETACH) return tr_detach(p->world, op->obj, part.data);
    if (op->verb == ENABLE) return tr_enable(p->world, op->obj, part.data, op->on) == NULL;
    zoo_write(p->world, zoo_species(part.type), writable(p, op->obj, part), op->value, op->other);
    return true;
}

static uint32_t do_add(player *p, const operation *op) {
    const specimen value = zoo_specimen(op->kind, (Note){.value = op->value, .ref = op->other});
    return keep_writable(p, tr_component_add(p->world, op->obj, zoo_type(op->kind), &value)) != NULL;
}

static tr_obj do_spawn_with(player *p, const operation *op) {
    specimen values[MAX_LISTED];
    tr_component components[1 + MAX_LISTED] = {{TR_TYPE(Glow), NULL}};
    size_t count = op->glowing;
    for (int i = 0; i < op->listed_count; i++) {
        values[i] = zoo_specimen(op->listed[i], (Note){.value = op->value + (uint32_t)i, .ref = op->other});
        components[count++] = (tr_component){zoo_type(op->listed[i]), &values[i]};
    }
    return tr_spawn_components(p->world, labels[op->pick % LABEL_COUNT], components, count);
}

static tr_obj do_clone(player *p, tr_obj o) {
    p->cloning = true;
    p->clone_parent = tr_parent(p->world, o);
    const tr_obj copy = tr_clone(p->world, o);
    record_copies(p, copy);
    return copy;
}

static void do_draw(tr_world *w, const operation *op) {
    tr_frame frame = {.dt = 0.01f, .alpha = 0.5f};
    tr_frame_update(w, &frame);
    tr_frame_render(w, &frame);
    (void)tr_frame_matrix(w, &frame, op->obj);
    if (op->on) tr_update_transforms(w);
}

static uint32_t do_verb(player *p, const operation *op, tr_obj *made) {
    tr_world *w = p->world;
    const char *label = labels[op->pick % LABEL_COUNT];
    const int seat = (int)(op->pick % PLAYER_COUNT);
    switch (op->verb) {
    case SPAWN: *made = enrol(p, tr_spawn(w, label)); break;
    case SPAWN_WITH: *made = enrol(p, do_spawn_with(p, op)); break;
    case CLONE: *made = enrol(p, do_clone(p, op->obj)); break;
    case DESTROY: tr_destroy(w, op->obj); break;
    case DESTROY_LATER: tr_destroy_later(w, op->obj); break;
    case SET_PARENT: return tr_set_parent(w, op->obj, op->other);
    case SET_ACTIVE: tr_set_active(w, op->obj, op->on); break;
    case SET_NAME: tr_set_name(w, op->obj, label); break;
    case SET_TAG: tr_set_tag(w, op->obj, label); break;
    case ADD: return do_add(p, op);
    case REMOVE: return tr_component_remove(w, op->obj, zoo_type(op->kind));
    case DETACH:
    case ENABLE:
    case WRITE: return do_to_part(p, op);
    case SEND: return tr_send(w, op->obj, Post, .value = op->value);
    case BUBBLE: return tr_bubble(w, op->obj, Post, .value = op->value);
    case BROADCAST: return tr_broadcast(w, Post, .value = op->value);
    case DEFER: tr_defer(w, Post, .value = op->value); break;
    case WRITE_SINGLE: tr_single(w, Ledger)->value = op->value; break;
    case LOOK: return view_digest(w, op->obj);
    case SET_INPUT: tr_input_set(w, seat, "fire", op->on ? 1.0f : 0.0f); break;
    case SEND_INPUT: tr_input_send(w, seat, Post, .value = op->value); break;
    case SYNC: tr_sync(w); break;
    case TICK: tr_tick(w); break;
    case ADD_GLOW: return tr_add(w, op->obj, Glow) != NULL;
    case REMOVE_GLOW: return tr_remove(w, op->obj, Glow);
    case DRAW: do_draw(w, op); break;
    case END_WORLD: tr_world_destroy(w); break;
    }
    return 0;
}

static void perform(player *p, const operation *op) {
    const size_t at = record(p, (entry){.kind = DID, .operation = *op});
    tr_obj made = TR_NO_OBJ;
    const uint32_t result = do_verb(p, op, &made);
    p->trace[at].result = result;
    p->trace[at].obj = made;
    record(p, (entry){.kind = END});
}

void play(player *p, const operation *op) {
    p->trace_count = 0;
    if (op->verb == SYNC || op->verb == TICK || op->verb == END_WORLD) p->writable_count = 0;
    perform(p, op);
    if (op->verb == END_WORLD) p->world = NULL;
}

// ---- Hooks ----

bool play_hook(tr_world *w, hook hook, tr_obj o, Note *self, uint32_t argument) {
    player *p = tr_world_module(w, "player");
    record_copies(p, o);
    tr_component parts[MAX_PARTS];
    int position = play_parts(w, o, parts) - 1;
    while (position >= 0 && parts[position].data != self) position--;
    const bool handled = hook == ON_EVENT && below(tr_world_rng(w), 8) == 0;
    record(
        p,
        (entry){.kind = CALLED, .hook = hook, .obj = o, .position = position, .argument = argument, .result = handled});

    const uint32_t odds = hook == ON_ATTACH || hook == ON_DETACH ? 3 : hook == ON_EVENT ? 5 : 16;
    p->depth++;
    while (p->depth <= MAX_DEPTH && below(tr_world_rng(w), odds) == 0) {
        operation op = play_choose(p, tr_world_rng(w), o);
        if (hook == ON_DETACH && op.pick % 8 == 0)
            op = (operation){.verb = DESTROY, .obj = op.on ? tr_parent(w, o) : o};
        perform(p, &op);
    }
    p->depth--;
    self->tally++; // whatever has become of it
    record(p, (entry){.kind = END});
    return handled;
}

uint32_t play_input_digest(const tr_input *input) {
    uint32_t digest = 0;
    for (int seat = 0; seat < PLAYER_COUNT; seat++) {
        const tr_input *theirs = tr_input_for(input, seat);
        digest = fold(digest, tr_held(theirs, "fire"));
        digest = fold(digest, tr_pressed(theirs, "fire"));
        digest = fold(digest, tr_released(theirs, "fire"));
        uint32_t commands = 0;
        tr_each_command (theirs, Post, post) commands = fold(commands, post->value);
        digest = fold(digest, commands);
    }
    return digest;
}

void play_acquire(tr_world *w, tr_opaque *block) {
    player *p = tr_world_module(w, "player");
    assert_null(block->pointer);
    block->pointer = malloc(1);
    p->blocks++;
}

void play_release(tr_world *w, tr_opaque *block) {
    player *p = tr_world_module(w, "player");
    assert_non_null(block->pointer);
    free(block->pointer);
    p->blocks--;
}
