// The scenario's components and their hooks.
#include "scenario.h"

#include <stdio.h>

// ---- Creatures ----

static void hatch(tr_world *w, tr_obj o, Creature *self) {
    self->bias = (int8_t)tr_rng_int(tr_world_rng(w), INT8_MIN, INT8_MAX);
    tr_set_tag(w, o, "creature");
    count(w, ATTACH);
}

static void perish(tr_world *w, tr_obj o, Creature *self) {
    tr_defer(w, Bite, .from = o, .to = self->prey, .depth = 3);
    count(w, DETACH);
}

static void react(tr_world *w, tr_obj o, Creature *self, tr_event *event) {
    const Alarm *alarm = tr_event_as(event, Alarm);
    const Hurt *hurt = tr_event_as(event, Hurt);
    if (alarm && tr_vec3_distance(alarm->at, tr_world_position(w, o)) < 9) {
        self->mood = MOOD_AFRAID;
        count(w, BROADCAST);
    } else if (hurt) {
        self->prey = hurt->by;
        if (hurt->depth % 2) tr_add(w, o, Stunned);
        if (hurt->depth > 3) tr_add(w, o, Charm, .power = (float)hurt->depth / 7, .ticks = (int16_t)(hurt->depth * 19));
        event->handled = true;
        count(w, tr_same(event->target, o) ? SEND : BUBBLE);
    }
}

static void grow(tr_world *w, tr_obj o, Creature *self, float dt) {
    self->age += dt;
    if (isnan(self->undefined)) count(w, NOT_A_NUMBER);
    if (!tr_alive(w, self->prey)) self->prey = tr_next_tagged(w, o);
    int charms = 0;
    tr_each_mut (w, o, Charm, charm) {
        if (++charms > 1) count(w, MULTIPLE);
        if (--charm->ticks <= 0) tr_detach(w, o, charm);
    }
}

TR_COMPONENT(Health);
TR_COMPONENT(Creature, .needs = TR_TYPES(tr_transform, Health, Glow), .on_attach = hatch, .on_detach = perish,
             .on_event = react, .on_update = grow);

static void recover(tr_world *w, tr_obj o, Stunned *self, float dt) {
    (void)dt;
    if (--self->ticks == 0 && tr_remove(w, o, Stunned)) count(w, SPARSE);
}
TR_COMPONENT(Stunned, .sparse = true, .on_update = recover);

static const char *judge(const tr_world *w, tr_obj o, const Charm *self) {
    return self->power < 0.6f && tr_has(w, o, Diary) ? "too weak for a diarist" : NULL;
}
static void charm(tr_world *w, tr_obj o, Charm *self) {
    if (judge(w, o, self)) count(w, REFUSAL);
}
TR_COMPONENT(Charm, .multiple = true, .on_attach = charm, .on_enable = judge);

static void write_entry(tr_world *w, tr_obj o, Diary *self, tr_event *event) {
    const Hurt *hurt = tr_event_as(event, Hurt);
    if (!hurt) return;
    if (self->entries.count > tr_random(w) % 8) tr_list_remove(w, &self->entries, Entry, 0);
    const tr_name what = tr_intern(hurt->depth > 2 ? "伤" : "scratch");
    Entry *entry = tr_list_push(w, &self->entries, Entry, tr_value(Entry, .tick = tr_tick_count(w), .by = hurt->by));
    entry->what = what;
    char text[64];
    (void)snprintf(text, sizeof text, "%.20s \"%d\"\n½", tr_name_of(w, o), (int)hurt->depth);
    tr_string_set(w, &entry->note, text);
    tr_string_set(w, &self->title, hurt->depth % 3 ? tr_name_of(w, hurt->by) : NULL);

    const size_t cards = 1 + tr_random(w) % 40;
    uint16_t *deck = tr_list_resize(w, &self->deck, uint16_t, cards);
    deck[0] = (uint16_t)tr_random(w);
    tr_rng_shuffle(tr_world_rng(w), deck, cards, sizeof *deck);
    count(w, LIST);
}
TR_COMPONENT(Diary, .on_event = write_entry);

// ---- Moons and sparks ----

static void orbit(tr_world *w, tr_obj o, Moon *self, float dt) {
    tr_rotate(w, o, tr_v3(1, 2, 3), self->speed * dt);
    if (tr_random(w) % 256 != 0) return;
    tr_bubble(w, o, Hurt, .by = tr_find_tagged(w, "creature"), .depth = 4);
    tr_look_at(w, o, tr_world_position(w, tr_find(w, "first pilot")), tr_v3(0, 1, 0));
    STIR(tr_single(w, Tally)->digest, tr_world_rotation(w, o));
}
TR_COMPONENT(Moon, .needs = TR_TYPES(tr_transform), .on_late_update = orbit);

static void burn_out(tr_world *w, tr_obj o, Spark *self, float dt) {
    (void)dt;
    if (self->fading > 0 && self->fading < FLT_MIN) count(w, SUBNORMAL);
    if (self->fading == 0) tr_destroy_later(w, o);
}
TR_COMPONENT(Spark, .needs = TR_TYPES(tr_transform), .on_late_update = burn_out);

// ---- Players ----

static void obey(tr_world *w, tr_obj o, const Order *order) {
    const tr_vec3 at = tr_v3(order->at.x, order->at.y, 0);
    if (order->kind == 0) tr_teleport(w, o, at);
    if (order->kind == 1) tr_broadcast(w, Alarm, .at = at);
    if (order->kind == 2) tr_spawn_many(w, 3, NULL, (Spark, NULL));
    if (order->kind == 3 &&
        tr_alive(w, tr_spawn_prefab(w, tr_prefab_at("brood.json"), &(tr_spawn_options){.position = &at})))
        count(w, PREFAB);
    count(w, ORDER);
}

static void steer(tr_world *w, tr_obj o, Pilot *self, const tr_input *input) {
    const tr_vec2 way = tr_vec2_rotate(tr_v2(tr_axis(input, "move"), 0), tr_view_angles(input).x);
    tr_translate(w, o, tr_vec3_scale(tr_v3(way.x, way.y, 0), self->speed * tr_dt(w)));
    if (tr_held(input, "fire")) tr_look_at_2d(w, o, tr_pointer(input));
    if (tr_pressed(input, "fire")) {
        tr_spawn_with(w, "shot", (tr_transform, .position = tr_world_position(w, o)) (Spark, .drift = way, .from = o));
        tr_emit(w, o, Cry, .pitch = tr_rng_normal(&self->luck, 440, 20));
        count(w, INPUT);
    }
    if (tr_released(input, "fire")) tr_send(w, tr_find_tagged(w, "creature"), Hurt, .by = o, .depth = 2);
    tr_each_command (input, Order, order) obey(w, o, order);
}
TR_COMPONENT(Pilot, .needs = TR_TYPES(tr_transform), .on_input = steer);

// ---- The keeper, who holds the numbers steady and stirs the hierarchy ----

static tr_obj any_with(tr_world *w, const tr_type *type) {
    tr_obj chosen = TR_NO_OBJ;
    uint32_t seen = 0;
    tr_each_object (w, o, .type = type, .inactive = true)
        if (tr_random(w) % ++seen == 0) chosen = o;
    return chosen;
}

static int32_t number_of(const tr_world *w, const tr_type *type) {
    size_t number = 0;
    tr_each_slice (w, slice, .type = type, .inactive = true) number += slice.count;
    return (int32_t)number;
}

static void breed(tr_world *w) {
    const tr_obj o = tr_spawn(w, tr_random(w) % 2 ? "Ærø" : NULL);
    if (tr_random(w) % 2) tr_add(w, o, Diary);
    tr_add(w, o, Creature, .velocity = tr_rng_direction3(tr_world_rng(w)));
}

static void keep_moons(tr_world *w, tr_obj creature) {
    const tr_obj moon = any_with(w, TR_TYPE(Moon)), other = any_with(w, TR_TYPE(Moon));
    if (number_of(w, TR_TYPE(Moon)) > 24) {
        tr_destroy(w, moon);
    } else {
        const tr_easing curve = (tr_easing)tr_rng_int(tr_world_rng(w), TR_EASE_LINEAR, TR_EASE_IN_OUT_BOUNCE);
        tr_set_parent(w, tr_spawn_with(w, "moon", (Moon, .curve = curve)), tr_random(w) % 2 ? creature : moon);
    }
    if (tr_set_parent_keep_world(w, other, tr_random(w) % 4 ? creature : moon)) count(w, REPARENT);
    tr_set_active(w, other, tr_random(w) % 5 != 0);
    if (!tr_is_active(w, other)) count(w, ACTIVATE);
}

static void keep(tr_world *w, tr_obj o, Keeper *self, float dt) {
    (void)o, (void)dt;
    if (tr_tick_count(w) % 16 != 0) return;
    const int32_t creatures = number_of(w, TR_TYPE(Creature));
    const tr_obj chosen = any_with(w, TR_TYPE(Creature));
    if (creatures < self->fewest || tr_random(w) % 4 == 0) breed(w);
    if (creatures > self->most)
        tr_destroy(w, chosen);
    else if (tr_random(w) % 4 == 0 && tr_alive(w, tr_clone(w, chosen)))
        count(w, CLONE);
    keep_moons(w, chosen);
    count(w, QUERY);
}
TR_COMPONENT(Keeper, .on_update = keep);

// ---- Presentation ----

int glowing;

static void light(tr_world *w, tr_obj o, Glow *self) {
    (void)w, (void)o;
    self->resource.pointer = &glowing;
    glowing++;
}
static void douse(tr_world *w, tr_obj o, Glow *self) {
    (void)w, (void)o;
    --*(int *)self->resource.pointer;
}
static void flicker(const tr_world *w, tr_obj o, Glow *self, const tr_frame *frame) {
    (void)w, (void)o;
    self->shown += frame->dt;
}
static void shine(const tr_world *w, tr_obj o, const Glow *self, tr_frame *frame) {
    (void)self;
    uint64_t digest = o.index;
    *(uint64_t *)frame->target += STIR(digest, tr_frame_matrix(w, frame, o));
}
TR_COMPONENT(Glow, .presentation = true, .on_attach = light, .on_detach = douse, .on_frame = flicker,
             .on_render = shine);
