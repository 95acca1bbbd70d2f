// The zoo's declarations, values and systems.
#include "zoo.h"

#include "play.h"

#include <stdio.h>
#include <string.h>

const traits zoo[SPECIES_COUNT] = {
    [TRANSFORM] = {.name = "Transform"},
    [MARKER] = {.name = "Marker"},
    [PLAIN] = {.name = "Plain"},
    [LARGE] = {.name = "Large"},
    [BAG] = {.name = "Bag", .multiple = true},
    [AGENT] = {.name = "Agent", .hooks = true},
    [SPARK] = {.name = "Spark", .hooks = true},
    [STACK] = {.name = "Stack", .hooks = true, .multiple = true},
    [SWARM] = {.name = "Swarm", .hooks = true, .multiple = true},
    [SLEEPER] = {.name = "Sleeper", .hooks = true, .starts_inactive = true},
    [RIDER] = {.name = "Rider", .hooks = true, .need_count = 2, .needs = {AGENT, TRANSFORM}},
    [CAPTAIN] = {.name = "Captain", .hooks = true, .need_count = 2, .needs = {RIDER, STACK}},
};

// Defines a component with every simulation hook, each of which hands over to play_hook.
#define HOOKED(T, ...) \
    static void T##_attach(tr_world *w, tr_obj o, T *self) { \
        play_hook(w, ON_ATTACH, o, &self->note, 0); \
    } \
    static void T##_detach(tr_world *w, tr_obj o, T *self) { \
        play_hook(w, ON_DETACH, o, &self->note, 0); \
    } \
    static void T##_input(tr_world *w, tr_obj o, T *self, const tr_input *input) { \
        play_hook(w, ON_INPUT, o, &self->note, play_input_digest(input)); \
    } \
    static void T##_update(tr_world *w, tr_obj o, T *self, float dt) { \
        play_hook(w, ON_UPDATE, o, &self->note, 0); \
    } \
    static void T##_late(tr_world *w, tr_obj o, T *self, float dt) { \
        play_hook(w, ON_LATE_UPDATE, o, &self->note, 0); \
    } \
    static void T##_event(tr_world *w, tr_obj o, T *self, tr_event *event) { \
        event->handled = play_hook(w, ON_EVENT, o, &self->note, tr_event_as(event, Post)->value); \
    } \
    TR_COMPONENT(T, .on_attach = T##_attach, .on_detach = T##_detach, .on_input = T##_input, .on_update = T##_update, \
                 .on_late_update = T##_late, .on_event = T##_event, __VA_ARGS__)

#define SHOWN(T, ...) \
    static void T##_attach(tr_world *w, tr_obj o, T *self) { \
        play_acquire(w, &self->block); \
    } \
    static void T##_detach(tr_world *w, tr_obj o, T *self) { \
        play_release(w, &self->block); \
    } \
    TR_COMPONENT(T, .presentation = true, .on_attach = T##_attach, .on_detach = T##_detach, __VA_ARGS__)

bool zoo_refuses(species kind, uint32_t value) {
    return kind == STACK && value % 4 == 3;
}

static const char *stack_enable(const tr_world *w, tr_obj o, const Stack *self) {
    return zoo_refuses(STACK, self->note.value) ? "it is unlucky" : NULL;
}

TR_COMPONENT(Marker);
TR_COMPONENT(Plain);
TR_COMPONENT(Large);
TR_COMPONENT(Bag, .multiple = true);
HOOKED(Agent, .multiple = false);
HOOKED(Spark, .sparse = true);
HOOKED(Stack, .multiple = true, .on_enable = stack_enable);
HOOKED(Swarm, .multiple = true, .sparse = true);
HOOKED(Sleeper, .starts_inactive = true);
HOOKED(Rider, .needs = TR_TYPES(Agent, tr_transform));
HOOKED(Captain, .needs = TR_TYPES(Rider, Skin, Stack));
SHOWN(Glow, .multiple = true);
SHOWN(Skin, .multiple = false);

const tr_type *zoo_type(species kind) {
    const tr_type *const types[SPECIES_COUNT] = {
        TR_TYPE(tr_transform), TR_TYPE(Marker), TR_TYPE(Plain), TR_TYPE(Large),   TR_TYPE(Bag),   TR_TYPE(Agent),
        TR_TYPE(Spark),        TR_TYPE(Stack),  TR_TYPE(Swarm), TR_TYPE(Sleeper), TR_TYPE(Rider), TR_TYPE(Captain),
    };
    return types[kind];
}

species zoo_species(const tr_type *type) {
    species kind = TRANSFORM;
    while (strcmp(zoo[kind].name, type->name) != 0) kind++;
    return kind;
}

// ---- Systems. model_tick.c says the same in plain loops. ----

TR_SYSTEM(a_siblings, (write, Agent, agent) (read, Stack, stack) (read_optional, Spark, spark)) {
    agent->note.tally += stack->note.value + (spark ? spark->note.value : 7);
}

TR_SYSTEM(b_instances, (write, Stack, stack) (write_optional, Swarm, swarm), .without = TR_TYPES(Sleeper)) {
    stack->note.tally += 3;
    if (swarm) swarm->note.tally += stack->note.value;
}

TR_SYSTEM(c_pooled, (write, Swarm, swarm) (read, Agent, agent), .without = TR_TYPES(Spark)) {
    swarm->note.tally += agent->note.tally;
}

TR_SYSTEM(d_changed, (changed, Plain, plain) (write_single, Ledger, ledger)) {
    ledger->value += plain->note.value + 1;
}

TR_SYSTEM(d_changed_bags, (changed, Bag, bag) (write_single, Ledger, ledger)) {
    ledger->value += bag->note.value + 5;
}

TR_SYSTEM(e_touch, (read, Spark, spark) (write, Plain, plain)) {
    plain->note.tally += spark->note.value;
}

TR_CHUNK_SYSTEM(f_drift, (write, tr_transform, at) (read, Marker, marker)) {
    for (size_t i = 0; i < it.count; i++) at[i].position.x += 1;
}

TR_SYSTEM(g_follow, (write, Large, large) (read_any, tr_transform, transforms), .without = TR_TYPES(Sleeper)) {
    large->note.tally += (uint32_t)(int32_t)tr_world_position_any(transforms, large->note.ref).x;
}

TR_SYSTEM(h_drain, (drain, Post, post) (write_single, Ledger, ledger)) {
    ledger->posts = fold(ledger->posts, post->value);
}

TR_SYSTEM(i_toggle, (read, Plain, plain) (command, tr_commands, commands), .phase = TR_PHASE_LATE) {
    if ((plain->note.value + it.tick) % 4 == 0) tr_command_add(commands, it.obj, Marker);
    if ((plain->note.value + it.tick) % 4 == 2) tr_command_remove(commands, it.obj, Marker);
}

// ---- Values ----

enum { WORDS = sizeof(((Large *)0)->words) / sizeof(uint32_t), TRANSFORM_VALUES = 48 };

tr_transform zoo_transform(Note note) {
    static const tr_quat turns[] = {{0, 0, 0, 1}, {0, 0, 1, 0}, {0.5f, 0.5f, 0.5f, 0.5f}};
    return (tr_transform){.position = {(float)note.tally, (float)note.value, 0},
                          .rotation = turns[note.value % 3],
                          .scale = {note.value % 4 == 3 ? -1.0f : 1.0f, 1, 1}};
}

static void write_large(Large *large, uint32_t value) {
    large->words[large->note.value % WORDS] = 0;
    large->words[value % WORDS] = value;
    (void)snprintf(large->text, sizeof large->text, "%.0u", value);
}

static uint32_t coin_count(uint32_t value, uint32_t pocket) {
    return (value + pocket) % 16 == 15 ? 300 : (value + pocket) % 6;
}

// Each way to change a list gets its turn.
static void write_coins(tr_world *w, Pocket *pocket, uint32_t count, uint32_t value) {
    if (value % 3 == 0) {
        uint32_t *coins = tr_list_resize(w, &pocket->coins, uint32_t, count);
        for (uint32_t i = 0; i < count; i++) coins[i] = value + i;
        return;
    }
    while (pocket->coins.count > count) tr_list_remove(w, &pocket->coins, uint32_t, 0);
    while (pocket->coins.count < count) {
        if (value % 3 == 1)
            tr_list_push(w, &pocket->coins, uint32_t, 0);
        else
            tr_list_insert(w, &pocket->coins, uint32_t, 0, 0);
    }
    for (uint32_t i = 0; i < count; i++) *tr_list_mut(w, &pocket->coins, i) = value + i;
}

static void spell_label(char label[static 100], uint32_t value) {
    (void)snprintf(label, 100, "%*.0u", (int)(value % 90), value);
}

static void write_bag(tr_world *w, Bag *bag, uint32_t value, tr_obj ref) {
    char label[100];
    spell_label(label, value);
    tr_string_set(w, &bag->label, label);
    if (value % 2) tr_list_remove(w, &bag->pockets, Pocket, 0);
    tr_list_resize(w, &bag->pockets, Pocket, value % 5);
    for (uint32_t i = 0; i < value % 5; i++) {
        Pocket *pocket = tr_list_mut(w, &bag->pockets, i);
        pocket->ref = ref;
        write_coins(w, pocket, coin_count(value, i), value);
    }
}

static bool bag_is_sound(const tr_world *w, const Bag *bag) {
    const uint32_t value = bag->note.value;
    char label[100];
    spell_label(label, value);
    if (strcmp(tr_string_get(w, &bag->label), label) != 0 || bag->pockets.count != value % 5) return false;
    for (uint32_t i = 0; i < bag->pockets.count; i++) {
        const Pocket *pocket = tr_list_get(w, &bag->pockets, i);
        if (!tr_same(pocket->ref, bag->note.ref) || pocket->coins.count != coin_count(value, i)) return false;
        const uint32_t *coins = tr_list_items(w, &pocket->coins);
        for (uint32_t j = 0; j < pocket->coins.count; j++)
            if (coins[j] != value + j) return false;
    }
    return true;
}

static bool large_is_sound(const Large *large) {
    Large expected = {0};
    write_large(&expected, large->note.value);
    return strcmp(large->text, expected.text) == 0 && memcmp(large->words, expected.words, sizeof large->words) == 0;
}

Note zoo_first_note(species kind, Note note) {
    if (kind == MARKER) return (Note){0};
    if (kind == TRANSFORM) return (Note){.value = note.value % TRANSFORM_VALUES};
    if (kind == BAG) note.value = 0;
    return note;
}

specimen zoo_specimen(species kind, Note note) {
    specimen made;
    memset(&made, 0, sizeof made);
    made.note = zoo_first_note(kind, note);
    if (kind == TRANSFORM) made.transform = zoo_transform(made.note);
    if (kind == LARGE) write_large(&made.large, note.value);
    return made;
}

void zoo_write(tr_world *w, species kind, void *component, uint32_t value, tr_obj ref) {
    if (kind == MARKER) return;
    if (kind == TRANSFORM) {
        *(tr_transform *)component = zoo_transform(zoo_first_note(kind, (Note){.value = value}));
        return;
    }
    if (kind == LARGE) write_large(component, value);
    if (kind == BAG) write_bag(w, component, value, ref);
    Note *note = component;
    note->value = value;
    note->ref = ref;
}

bool zoo_read(const tr_world *w, species kind, const void *component, Note *note) {
    *note = (Note){0};
    if (kind == MARKER) return true;
    if (kind == TRANSFORM) {
        const tr_transform *at = component;
        *note = (Note){.value = (uint32_t)at->position.y, .tally = (uint32_t)at->position.x};
        const tr_transform expected = zoo_transform(*note);
        return at->rotation.z == expected.rotation.z && at->scale.x == expected.scale.x;
    }
    *note = *(const Note *)component;
    return kind == BAG ? bag_is_sound(w, component) : kind != LARGE || large_is_sound(component);
}
