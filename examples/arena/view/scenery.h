// The scenery: a world of this machine's own, which holds all the art and is drawn into the match's view. So servers
// load no model, and rollbacks repeat no animation. It follows the match tick by tick, and never writes to it:
//
//     objects with a Look --> mirror.c --> Likeness --> "perform", "animate_figures", "hold_weapons" ...
//     cues --> cues.c --> Play --> "play_effects"
//                     --> Contact --> "resolve_contacts"
//
// Its systems are the group "scenery". What they show is data: assets/looks and assets/effects are prefabs of the
// components below. In those, an object that is named "team" or "outline" takes the colour of its team.
#ifndef ARENA_SCENERY_H
#define ARENA_SCENERY_H

#include "view/view.h"

/// The camera leaves this layer out.
enum { UNSEEN_LAYER = 9 };

// ---- Looks ----

/// On the root of a look: what the match says of the object that it stands for.
TR_STRUCT(Likeness,
    (Team,    team, .init = TEAM_NONE)
    (tr_vec2, aim)
    (tr_vec3, velocity)
    (bool,    airborne)
    (bool,    dead)
    (bool,    reloading)
    (bool,    engaged[SLOT_COUNT], .doc = "Of what is no hero, the first: a pack is ready, or the payload moves")
    (bool,    hidden,   .doc = "The camera is inside it, or it is out of the world")
    (float,   distance, .doc = "From the camera")
    (float,   since_shot, .init = 10)
    (float,   since_hurt, .init = 10)
);

/// The effects of an ability: as it is used, for as long as it is engaged, and as that ends.
TR_STRUCT(Act, (tr_prefab, start) (tr_prefab, during) (tr_prefab, end));

/// The effects that a look has. Any may be left out.
TR_STRUCT(Repertoire,
    (Act,       acts[SLOT_COUNT])
    (tr_prefab, appear)
    (tr_prefab, muzzle,    .doc = "At the bone \"muzzle\", with each shot")
    (tr_prefab, tracer,    .doc = "One unit long, from where the shot ends back along -z")
    (tr_prefab, mend_beam, .doc = "One unit of a beam, along -z")
    (tr_prefab, burn_beam)
    (tr_prefab, reload)
    (tr_prefab, step)
    (tr_prefab, soar,      .doc = "As it is thrown upward")
    (tr_prefab, land)
    (tr_prefab, death)
    (tr_prefab, weapon,    .doc = "What its own player sees, from the eye")
    (float,     stride,    .init = 2, .min = 0.1, .doc = "Metres between footsteps")
    (float,     clearance, .min = 0, .doc = "It is hidden from a camera that is this near")

    // What "perform" remembers.
    (Likeness,  before, .unsaved = true)
    (float,     walked, .unsaved = true)
    (bool,      begun,  .unsaved = true)
);

/// A model with the clips and bones of art/rig.py.
TR_STRUCT(Figure, (tr_obj, outline, .doc = "Its morph thickens it"));

/// Turns a part of a look the way that it aims.
TR_STRUCT(Swivel, (tr_obj, head));

/// A first-person weapon, which moves as its holder does.
TR_STRUCT(Grip,
    (float,   kick,    .init = 0.03f, .doc = "How far a shot throws it back")
    (float,   recover, .init = 0.1f, .min = 0.01, .doc = "In how many seconds it returns")
    (tr_obj,  holder,  .unsaved = true)
    (tr_vec2, aim,     .unsaved = true, .doc = "It trails the holder's")
    (float,   phase,   .unsaved = true, .doc = "Of the walk")
    (float,   bob,     .unsaved = true)
    (float,   lift,    .unsaved = true)
    (float,   lowered, .unsaved = true, .init = 1)
);

TR_STRUCT(Phrase, (Line, line) (tr_name, text) (tr_sound, sound));

/// What a look can say. The map's is the announcer.
TR_STRUCT(Voice, (tr_list(Phrase), phrases));

// ---- Effects ----

/// A queue, which "play_effects" drains.
TR_STRUCT(Play,
    (tr_prefab,   effect)
    (tr_obj,      on,       .doc = "It appears here, in place of `position`")
    (bool,        attached, .doc = "And moves with that")
    (bool,        discreet, .doc = "It is not seen if the look that it comes from is hidden")
    (bool,        lasting,  .doc = "For as long as that one's `slot` is engaged")
    (AbilitySlot, slot)
    (tr_vec3,     position)
    (tr_vec3,     facing)
    (tr_vec3,     scale,    .init = tr_v3(1, 1, 1))
    (Team,        team,     .init = TEAM_NONE)
);

/// On the root of an effect: it sounds as it appears.
TR_STRUCT(Noise,
    (tr_sound, sound)
    (float,    volume,  .init = 1, .min = 0)
    (float,    carries, .init = 5, .min = 0, .doc = "Within how many metres it is at its loudest. Zero is everywhere")
    (float,    detune,  .init = 0.05f, .min = 0, .max = 0.5)
);

/// Its object grows and fades, with its mesh, sprite or light, and is then destroyed. An effect with none on its root
/// is only heard, unless it is lasting.
TR_STRUCT(Flare,
    (float,     life,   .init = 0.2f, .min = 0.001)
    (tr_vec3,   grow,   .init = tr_v3(1, 1, 1), .doc = "What its scale is multiplied by in the end")
    (tr_easing, easing, .init = TR_EASE_OUT_CUBIC)
    (float,     fade,   .init = 1, .min = 0, .max = 1, .doc = "The last part of its life, in which it vanishes")
    (bool,      stays,  .doc = "It is not destroyed")
    (float,     age,      .unsaved = true)
    (tr_vec3,   scale,    .unsaved = true)
    (float,     strength, .unsaved = true)
);

/// Leaves an effect behind, again and again: a trail, or a hum.
TR_STRUCT(Trail, (tr_prefab, effect) (float, period, .init = 0.05f, .min = 0) (float, next_in));

/// Turns its object about its own axes, in radians a second.
TR_STRUCT(Spin, (tr_vec3, speed));

/// Given to a lasting effect.
TR_STRUCT(Lasting, (tr_obj, owner) (AbilitySlot, slot));

// ---- Marks on walls ----

enum { MOST_MARKS = 96 };
TR_ENUM(MarkKind, MARK_HOLE, MARK_SCORCH);

/// A queue, which "resolve_contacts" drains: something has struck a flat surface.
TR_STRUCT(Contact,
    (MarkKind, kind)
    (tr_vec3,  at)
    (tr_vec3,  normal)
    (float,    radius)
    (uint64_t, cue,       .doc = "That told of it")
    (bool,     cancelled, .doc = "That cue was a wrong prediction, so its mark goes")
);

/// What is left of one.
TR_STRUCT(Mark, (Contact, contact) (uint32_t, serial));

/// Settles a contact on the still wall or floor of the match that it is near, and shrinks it until it hangs over no
/// edge. False if there is no such place.
bool fit_contact(const tr_world *w, Contact *contact);

// ---- Between the two worlds ----

/// An object of the match, and what shows it.
typedef struct StandIn {
    tr_obj original;
    tr_name name;
    tr_obj place;  ///< Where the original is drawn.
    tr_obj look;   ///< Its child.
    tr_obj weapon; ///< The holder of the first-person weapon, while the camera is in its head.
    tr_obj beam;
    bool beam_mends;
} StandIn;

enum { MOST_STAND_INS = 256 };

/// A module of the match's world, and so no part of its state.
typedef struct Scenery {
    tr_world *world;
    uint64_t tick; ///< The match's, that it has caught up with.
    StandIn stand_ins[MOST_STAND_INS];
    size_t count;
    struct {
        uint64_t cue, until;
        Line line;
        tr_name text;
    } speech;
} Scenery;

/// NULL until the match is first drawn.
Scenery *scenery_of(const tr_world *w);

/// Ticks the scenery until it has had as many as the match has at `tick`. Its sounds go to `audio`, unless that is
/// NULL.
void catch_up(Scenery *scenery, const tr_world *w, uint64_t tick, tr_audio *audio);

/// Makes, updates and destroys stand-ins, so that there is one for each active Look.
void mirror(Scenery *scenery, const tr_world *w);

/// Puts the stand-ins and their beams where the frame shows the match.
void place_stand_ins(Scenery *scenery, const tr_world *w, const tr_frame *frame);

/// That of an object of the match, or NULL.
StandIn *stand_in_of(Scenery *scenery, tr_obj original);

/// The bone that a stand-in's shots leave from, and where in the world the player takes that to be.
tr_obj muzzle_of(const tr_world *scenery, const StandIn *stand_in);
tr_vec3 muzzle_position(const tr_world *scenery, const StandIn *stand_in);

// ---- subtrees.c. Unlike utilities these write, but only how things are drawn. ----

tr_color glow_of(Team team);

/// Gives all that is named "team" or "outline" in a subtree that team's colour.
void dye(tr_world *w, tr_obj root, Team team);

/// Keeps all of that name in a subtree from casting shadows. NULL stands for any name.
void shed_shadows(tr_world *w, tr_obj root, const char *name);

/// Hides a subtree from the camera or shows it again. Unlike deactivating it, that leaves its systems running.
void hide(tr_world *w, tr_obj root, bool hidden);

#endif
