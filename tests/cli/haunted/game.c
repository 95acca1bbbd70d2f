// A game with faults planted in it. Each is a component of its own, so a scene chooses which there are.
#include <troupe/troupe.h>

#include <stdlib.h>

// No fault: it rewinds, edits and loads between ticks.
TR_STRUCT(Walker, (float, x) (uint32_t, luck));
TR_STRUCT(Purse, (int32_t, coins, .init = 3));

static void walk(tr_world *w, tr_obj o, Walker *self, const tr_input *input) {
    (void)o;
    self->x += tr_axis(input, "move");
    self->luck = tr_random(w);
}
TR_COMPONENT(Walker, .on_input = walk);

static void between_ticks(tr_app *app, tr_world *w) {
    if (tr_app_pressed(app, "back")) tr_rewind(w, 4);
    if (tr_app_held(app, "pay")) tr_single(w, Purse)->coins++;
    if (tr_app_pressed(app, "again")) tr_app_load(app, tr_app_scene(app), NULL);
}
TR_GAME(.between_ticks = between_ticks);

// A static variable, which first matters in tick 12.
TR_STRUCT(Spawner, (int32_t, last_serial));

static void spawn(tr_world *w, tr_obj o, Spawner *self, float dt) {
    (void)o, (void)dt;
    static int32_t serial;
    if (tr_tick_count(w) % 12 == 11) self->last_serial = ++serial;
}
TR_COMPONENT(Spawner, .on_update = spawn);

// The C library's random numbers, from tick 1.
TR_STRUCT(Gambler, (int32_t, roll));

static void gamble(tr_world *w, tr_obj o, Gambler *self, float dt) {
    (void)w, (void)o, (void)dt;
    self->roll = rand(); // NOLINT: the fault
}
TR_COMPONENT(Gambler, .on_update = gamble);

// A pointer that is taken in tick 5 and written through in tick 9.
#ifdef SECOND_EDITION
TR_STRUCT(Victim, (uint8_t, armour[2]) (int64_t, health, .init = 10));
#else
TR_STRUCT(Victim, (int32_t, health, .init = 10));
#endif
TR_STRUCT(Archer);
TR_COMPONENT(Victim);

static void shoot(tr_world *w, tr_obj o, Archer *self, float dt) {
    (void)o, (void)self, (void)dt;
    static Victim *target;
    if (tr_tick_count(w) == 4) target = tr_mut(w, tr_find(w, "victim"), Victim);
    if (tr_tick_count(w) == 8) target->health--;
}
TR_COMPONENT(Archer, .on_update = shoot);

// Two random draws in one call's arguments, in tick 20.
TR_STRUCT(Scatterer, (tr_vec2, aim));

static void scatter(tr_world *w, tr_obj o, Scatterer *self, float dt) {
    (void)o, (void)dt;
    if (tr_tick_count(w) == 19) self->aim = tr_v2((float)(tr_random(w) % 1000), (float)(tr_random(w) % 1000));
}
TR_COMPONENT(Scatterer, .on_update = scatter);
