// A small game with some of every kind of state, for the tests of saved games. data/version-1.save holds its world at
// tick 3, so its declarations may change only in ways that saved games survive.
#ifndef TROUPE_TESTS_SCENE_VOYAGE_H
#define TROUPE_TESTS_SCENE_VOYAGE_H

#include <troupe/core.h>
#include <troupe/save.h>

// clang-format off
TR_ENUM(Rank, RANK_HAND, RANK_MATE, RANK_CAPTAIN = 10);
TR_ASSET(Chart);
TR_STRUCT(Crate, (tr_name, goods) (tr_list(uint16_t), weights) (tr_string, mark));
TR_STRUCT(Vessel,
    (bool, afloat) (char, motto[11]) (int8_t, trim) (int16_t, draught) (int32_t, crew, .min = 0, .max = 9)
    (int64_t, debt) (uint64_t, flag) (double, longitude) (tr_vec2, heading) (tr_rect, deck) (tr_color, paint)
    (Chart, chart) (tr_obj, escort) (tr_list(Crate), hold) (uint8_t, mast_count) (float, masts[3], .count = "mast_count")
    (uint32_t, scratch, .unsaved = true));
TR_STRUCT(Sailor, (Rank, rank) (uint32_t, luck));
TR_STRUCT(Tattoo, (uint8_t, motif)); // multiple
TR_STRUCT(Seasick);                  // sparse
TR_STRUCT(Lantern, (bool, broken));  // on_enable refuses a broken one
TR_STRUCT(Logbook, (uint32_t, sightings) (uint32_t, orders) (tr_string, last_entry));
TR_STRUCT(Order, (uint32_t, knots) (tr_string, words)); // a queue item and a command
// clang-format on

// A world with the module "tide", and nothing in it.
tr_world *voyage_create(void);

// One that has run for three ticks, and has input, a queue, a doomed object and changes pending for the next.
tr_world *voyage_begin(void);

// Changes the world as a game would, by what is in it, and ticks.
void voyage_go_on(tr_world *w);

#endif
