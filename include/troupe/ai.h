// What characters know, and what they choose: sight, hearing and memory, targets, influence maps and scored points.
// behavior.h has the trees that act on these. See docs/ai.md.
//
// All of it is plain data, which these systems of the early phase keep up, in this order: "tr_hear", "tr_perceive",
// "tr_spread_influence", "tr_choose_targets", "tr_run_behaviors", "tr_find_points". Points are in world space, and
// teams are bits whose meaning is the game's. A call that writes belongs to the thread that has the world.
#ifndef TROUPE_AI_H
#define TROUPE_AI_H

#include <troupe/nav.h>

TR_BEGIN_C_

/// "AiSettings", a singleton. Work that a tick's budget does not cover waits its turn.
TR_BUILTIN_STRUCT(tr_ai_settings,
    (int32_t, sight_rays,      .init = 24, .min = 1, .doc = "In a tick, for all senses together")
    (int32_t, point_rays,      .init = 16, .min = 1, .doc = "In a tick, for all point finders together")
    (int32_t, influence_spots, .init = 400, .min = 1, .doc = "How many each influence map spreads over in a tick")
    (int32_t, thoughts,        .init = 64, .min = 1, .doc = "How many behaviour trees run in a tick")
    (float,   spacing,         .init = 2, .min = 0.01, .max = 1e4, .doc = "Of the spots that are scored and influenced")
);

// ---- Sight and hearing ----

/// "Perceivable": senses notice this object. While it is switched off, or has no team, they forget it at once.
TR_BUILTIN_STRUCT(tr_perceivable,
    (uint32_t, teams,      .init = 1)
    (tr_vec3,  center,     .doc = "Where it is looked for, as an offset in world space")
    (tr_vec3,  top,        .doc = "Where else, if its centre is hidden. Zero means nowhere")
    (float,    visibility, .init = 1, .min = 0, .doc = "Scales the range from which it is seen")
    (float,    priority,   .doc = "Is added to its score as a target")

    (tr_list(tr_obj), seen_by,       .unsaved = true)
    (uint32_t,        seen_by_teams, .unsaved = true, .doc = "The teams of those of them that are perceivable")
    (tr_vec3,         position,      .unsaved = true, .doc = "As this tick began")
    (tr_vec3,         velocity,      .unsaved = true, .doc = "Over the last tick")
    // The engine's.
    (uint64_t,        noted,         .unsaved = true, .doc = "One more than the tick that those are of")
);

/// What senses know of one object, as of the last time that they noticed it.
TR_BUILTIN_STRUCT(tr_percept,
    (tr_obj,   obj,       .doc = "None for the last noise that had no source")
    (uint32_t, teams)
    (bool,     visible)
    (bool,     heard,     .doc = "What is known of it came from a noise")
    (tr_vec3,  position)
    (tr_vec3,  offset,    .doc = "From there to the part that was seen")
    (tr_vec3,  velocity,  .doc = "Zero unless it was seen")
    (float,    age,       .doc = "Seconds since it was noticed. Zero while it is visible")
    (float,    seen_for,  .doc = "Seconds for which it has been visible without a break")
    (float,    known_for, .doc = "Seconds since it was new")
    (float,    bias,      .doc = "The game's. It is added to its score as a target")
);

/// "Senses": its object sees, hears and remembers.
TR_BUILTIN_STRUCT(tr_senses,
    (uint32_t, notices,       .init = TR_ALL_LAYERS, .doc = "The teams that it sees and hears")
    (tr_vec3,  eye,           .doc = "As an offset in world space")
    (tr_vec3,  facing,        .doc = "In world space. Zero means along its object's -z")
    (float,    range,         .init = 30, .min = 0)
    (float,    field_of_view, .init = 2.1f, .min = 0, .max = 6.3, .doc = "The whole angle of a cone, in radians")
    (float,    close_range,   .init = 1, .min = 0, .doc = "Within this it sees all around")
    (float,    hearing,       .init = 1, .min = 0, .doc = "Scales the range of noises")
    (float,    memory,        .init = 5, .min = 0, .doc = "Seconds until it forgets what it no longer notices")
    (float,    interval,      .init = 0.1f, .min = 0, .max = 1e3, .doc = "Seconds between looks")
    (uint32_t, blocked_by,    .init = TR_ALL_LAYERS, .doc = "The layers of the rigid colliders that block its sight")
    (tr_obj,   walls,         .doc = "A NavGrid whose walls block its sight in their place")

    (tr_list(tr_percept), percepts, .unsaved = true, .doc = "In the order in which they became known")
    // The engine's.
    (uint64_t,            due,      .unsaved = true, .doc = "The tick of its next look")
);

/// Push one on its queue, and senses within `range` hear it at the start of the next tick, through walls too.
TR_BUILTIN_STRUCT(tr_noise,
    (tr_obj,   source)
    (tr_vec3,  position)
    (float,    range, .init = 10, .min = 0)
    (uint32_t, teams, .doc = "Zero means those of its source, or if that is not perceivable, all")
);

/// What the senses of `observer` know of `o`, or NULL. It lasts until they next notice or forget something.
TR_API const tr_percept *tr_percept_of(const tr_world *w, tr_obj observer, tr_obj o);

/// Tells `observer` where the perceivable `o` is now, as a hit or a friend's call would, and gives its percept to
/// write. NULL if either lacks its component.
TR_API tr_percept *tr_make_aware(tr_world *w, tr_obj observer, tr_obj o);

// ---- Targets ----

/// "Targeting": chooses the best of what its object's senses know. An object can have several, by name. A candidate's
/// score is its `priority` and `bias`, and the four weights here.
TR_BUILTIN_STRUCT(tr_targeting,
    (tr_name,  name)
    (uint32_t, teams,    .init = TR_ALL_LAYERS)
    (float,    range,    .init = 30, .min = 0)
    (float,    reaction, .min = 0, .doc = "Seconds for which a candidate must have been known")
    (float,    patience, .init = 3, .min = 0, .doc = "The greatest age of a candidate that is out of sight")
    (float,    nearness, .init = 1, .doc = "For being right here. It falls to nothing at the range")
    (float,    ahead,    .init = 0.5f, .doc = "For being straight ahead. It falls to nothing straight behind")
    (float,    sight,    .init = 2, .doc = "For being visible")
    (float,    loyalty,  .init = 0.3f, .doc = "For being the target already")

    (tr_obj,   target,   .unsaved = true)
    (float,    score,    .unsaved = true)
    (float,    held_for, .unsaved = true, .doc = "Seconds since the target changed")
);

/// The percept of what the tr_targeting of that name has chosen, or NULL. No name is NULL or "".
TR_API const tr_percept *tr_chosen_target(const tr_world *w, tr_obj o, const char *name);

// ---- Influence ----

/// "InfluenceMap": a number for each spot of a navigation map. It is the sum of what its sources spread there, or if
/// that is more, what is left of an earlier sum. An object can have several.
TR_BUILTIN_STRUCT(tr_influence_map,
    (tr_name, name)
    (tr_obj,  map,       .doc = "The NavGrid or NavSurface. None means any")
    (float,   interval,  .init = 0.25f, .min = 0, .max = 1e3, .doc = "Seconds between renewals")
    (float,   half_life, .init = 2, .min = 0, .doc = "Of what is left, in seconds. Zero leaves nothing")

    // The engine's.
    (tr_list(float), values,  .unsaved = true)
    (tr_list(float), sums,    .unsaved = true, .doc = "Of the renewal that is under way")
    (uint64_t,       stamp,   .unsaved = true, .doc = "Of the spots")
    (uint64_t,       renewed, .unsaved = true, .doc = "The tick of the last")
    (uint32_t,       next,    .unsaved = true, .doc = "The least index of an object that has yet to spread")
);

/// "Influence": spreads from its object over the influence maps called `name`, along the ground and around walls, and
/// falls evenly to nothing at `radius`. An object can have several.
TR_BUILTIN_STRUCT(tr_influence,
    (tr_name, name)
    (float,   strength, .init = 1, .min = 0, .max = 1e9)
    (float,   radius,   .init = 10, .min = 0, .max = 1e6)
);

/// The influence of that name at the spot that a point stands for, or zero. In a system, `w` is `it`.
TR_API float tr_influence_at(const tr_world *w, const char *name, tr_vec3 point);
#define tr_influence_at(w, ...) (tr_influence_at)(TR_WORLD_(w), __VA_ARGS__)

/// Spreads influence once, outside the budget, as for a death. It shows from the next renewal, and then fades.
TR_API void tr_add_influence(tr_world *w, const char *name, tr_vec3 point, float strength, float radius);

// ---- Finding points ----

/// How a rule rates a spot. All but influence give from 0 to 1.
///
///     TR_POINT_NEAR       1 at `distance` from `point`, and 0 if it is `slack` nearer or further.
///     TR_POINT_ABOVE      0 at the height of `point`, and 1 if it is `slack` higher.
///     TR_POINT_WALK       1 where the search is centred, and 0 after a walk of its radius.
///     TR_POINT_INFLUENCE  The value of the influence map called `name`.
///     TR_POINT_RANDOM     By chance.
///     TR_POINT_SEES       1 if the finder's senses would have a clear line from there to `point`.
///     TR_POINT_HIDDEN     1 if they would not.
TR_ENUM(tr_point_test, TR_POINT_NEAR, TR_POINT_ABOVE, TR_POINT_WALK, TR_POINT_INFLUENCE, TR_POINT_RANDOM, TR_POINT_SEES,
        TR_POINT_HIDDEN);

/// One way in which a finder rates spots.
TR_BUILTIN_STRUCT(tr_point_rule,
    (tr_point_test, test)
    (float,         weight,   .doc = "Its rating times this is added to the score. It may be negative")
    (bool,          required, .doc = "A spot that it rates 0 is left out")
    (tr_vec3,       point)
    (float,         distance)
    (float,         slack,    .doc = "Zero means the radius of the search")
    (tr_name,       name)
    (tr_obj,        body,     .doc = "One that is at the point, and does not block the line to it")
);

/// How far a search has come.
TR_ENUM(tr_point_status, TR_POINT_IDLE, TR_POINT_ASKED, TR_POINT_SEARCHING, TR_POINT_FOUND, TR_POINT_NONE);

/// The engine's: a spot whose lines of sight are yet to be tested.
TR_BUILTIN_STRUCT(tr_point_candidate, (tr_vec3, point) (float, score));

/// "PointFinder": finds the spot with the best score, among those within a walk of `radius` from `around`. It searches
/// the map of its object's NavAgent, or any, once its `status` is TR_POINT_ASKED.
TR_BUILTIN_STRUCT(tr_point_finder,
    (tr_vec3,                around)
    (float,                  radius, .init = 10, .min = 0, .max = 1e6)
    (tr_list(tr_point_rule), rules)
    (tr_point_status,        status)

    (tr_vec3,                     point,      .unsaved = true, .doc = "Once it is found")
    (float,                       score,      .unsaved = true)
    // The engine's.
    (tr_list(tr_point_candidate), candidates, .unsaved = true, .doc = "The most promising last")
    (uint64_t,                    due,        .unsaved = true, .doc = "The tick in which the search was taken up")
);

/// Starts a search in place of any other, and adds a tr_point_finder if `o` has none. The rules are copied.
TR_API void tr_find_point(tr_world *w, tr_obj o, tr_vec3 around, float radius, const tr_point_rule *rules,
                          size_t count);

/// Adds debug lines for what the object senses, targets and has found, for what its tree is doing, and for its
/// influence maps. Not from a parallel system.
TR_API void tr_ai_show(const tr_world *w, tr_obj o);

TR_END_C_

#endif
