// The voyage's rules and its first world.
#include "voyage.h"

#include "world/loading.h"

#include <stdlib.h>
#include <string.h>

static const char *light(const tr_world *w, tr_obj o, const Lantern *self) {
    return self->broken ? "it is broken" : NULL;
}

static void obey(tr_world *w, tr_obj o, Vessel *self, const tr_input *input) {
    self->heading.x += tr_axis(input, "steer") + tr_pointer(input).y + (float)tr_pressed(input, "ring");
    tr_each_command (tr_input_for(input, 2), Order, order) self->scratch += order->knots + order->words.length;
}

TR_COMPONENT(Vessel, .needs = TR_TYPES(tr_transform), .on_input = obey);
TR_COMPONENT(Sailor);
TR_COMPONENT(Tattoo, .multiple = true);
TR_COMPONENT(Seasick, .sparse = true);
TR_COMPONENT(Lantern, .on_enable = light);

TR_SYSTEM(sight, (changed, Sailor, sailor) (write_single, Logbook, book)) {
    book->sightings = book->sightings * 31 + sailor->luck + 1;
}

TR_SYSTEM(note_orders, (drain, Order, order) (write_single, Logbook, book)) {
    book->orders = book->orders * 31 + order->knots + order->words.length;
}

static size_t save_tide(void *data, void *bytes, size_t capacity) {
    if (capacity >= sizeof(uint32_t)) memcpy(bytes, data, sizeof(uint32_t));
    return sizeof(uint32_t);
}

static void restore_tide(void *data, const void *bytes, size_t size) {
    memcpy(data, size == sizeof(uint32_t) ? bytes : &(uint32_t){0}, sizeof(uint32_t));
}

tr_world *voyage_create(void) {
    tr_set_log_level(TR_LOG_ERROR);
    tr_world *w = tr_world_create(&(tr_world_options){.history = 2});
    tr_world_add_module(w, &(tr_module){"tide", calloc(1, sizeof(uint32_t)), save_tide, restore_tide, free});
    return w;
}

static tr_obj launch(tr_world *w) {
    const tr_obj o = tr_spawn(w, "海燕");
    Vessel *vessel = tr_add(w, o, Vessel, .afloat = true, tr_text(.motto, "Ever on"), .trim = -3, .draught = -300,
                            .crew = 40, .debt = INT64_MIN + 1, .flag = UINT64_MAX, .longitude = -0.1,
                            .heading = (tr_v2(0, INFINITY)), .deck = ((tr_rect){1, 2, 3, 4}),
                            .paint = ((tr_color){0.25f, 0.5f, 1, 1}), .escort = o, .mast_count = 2, .scratch = 77);
    vessel->chart.path = tr_intern("charts/north.png");
    vessel->masts[1] = 12.5f;
    for (uint16_t i = 0; i < 3; i++) {
        Crate *crate = tr_list_push(w, &vessel->hold, Crate, (Crate){.goods = tr_intern(i ? "tea" : "")});
        for (uint16_t j = 0; j < i; j++) tr_list_push(w, &crate->weights, uint16_t, (uint16_t)(1000 * i + j));
        tr_string_set(w, &crate->mark, i == 1 ? "this \"side\" up" : NULL);
    }
    tr_mut(w, o, tr_transform)->position = tr_v3(100, 0, 0);
    return o;
}

static void hire(tr_world *w, tr_obj vessel, uint8_t number) {
    const tr_obj o = tr_spawn(w, number % 3 ? "hand" : NULL);
    if (number % 2) tr_add(w, o, Tattoo, .motif = number);
    tr_add(w, o, Sailor, .rank = number == 7 ? RANK_CAPTAIN : RANK_HAND, .luck = tr_random(w));
    if (number % 4 == 1) tr_add(w, o, Tattoo, .motif = 100 + number);
    if (number % 3 == 1) tr_add(w, o, Seasick);
    if (number % 5 == 2) tr_add(w, o, Lantern, .broken = number == 7);
    if (number > 3) tr_add(w, o, tr_transform, .position.y = number);
    if (number > 1) tr_set_parent(w, o, number % 4 ? vessel : tr_first_child(w, vessel));
    if (number == 7) tr_set_tag(w, o, "captain");
    if (number == 2) tr_set_active(w, o, false);
}

void voyage_go_on(tr_world *w) {
    ++*(uint32_t *)tr_world_module(w, "tide");
    tr_obj vessel = TR_NO_OBJ, sailor = TR_NO_OBJ;
    tr_each_object (w, o, .with = TR_TYPES(Vessel)) vessel = o;
    tr_each_object (w, o, .with = TR_TYPES(Tattoo, Sailor))
        if (tr_random(w) % 3 == 0) sailor = o;
    tr_destroy(w, tr_find(w, "hand"));
    if (tr_alive(w, sailor)) tr_mut(w, sailor, Sailor)->luck += (uint32_t)(tr_world_position(w, sailor).x > 0);
    tr_remove(w, sailor, Tattoo);
    hire(w, vessel, (uint8_t)(tr_tick_count(w) % 16 + 12));
    tr_tick(w);
}

tr_world *voyage_begin(void) {
    tr_set_log_level(TR_LOG_ERROR);
    tr_world *w = tr_world_create(&(tr_world_options){.seed = 1492, .tick_rate = 50});
    tr_world_add_module(w, &(tr_module){"tide", calloc(1, sizeof(uint32_t)), save_tide, restore_tide, free});
    const tr_obj flotsam = tr_spawn(w, NULL), vessel = launch(w);
    for (uint8_t number = 0; number < 12; number++) hire(w, vessel, number);
    tr_input_set(w, 0, "steer", -0.5f);
    tr_tick(w);
    for (int i = 0; i < 2; i++) voyage_go_on(w);

    tr_destroy(w, flotsam);
    tr_destroy_later(w, tr_find(w, "hand"));
    tr_mut(w, tr_find_tagged(w, "captain"), Sailor)->luck = 13;
    tr_note_set(w, vessel, TR_NOTE_IDENTITY, "\1\0\0\0\0\0\0\0ship", 13);
    tr_string_set(w, &tr_single(w, Logbook)->last_entry, "Land ahead");
    tr_input_set(w, 0, "ring", 1);
    tr_input_set_pointer(w, 0, tr_v2(3, 4));
    Order order = {.knots = 5};
    tr_string_set(w, &order.words, "hard to port");
    tr_input_send_value(w, 2, TR_TYPE(Order), &order);
    tr_queue_push(w, TR_TYPE(Order), &order);
    tr_value_release(w, TR_TYPE(Order), &order);
    return w;
}
