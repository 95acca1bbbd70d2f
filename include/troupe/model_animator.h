// A model's skeletal and morph clips. Playback is state, and rewinds with the world. The calls and events of
// animation.h, such as tr_play_clip and tr_clip_reached, serve here too. See docs/models.md. The calls belong to the
// thread that has the world.
#ifndef TROUPE_MODEL_ANIMATOR_H
#define TROUPE_MODEL_ANIMATOR_H

#include <troupe/animation.h>
#include <troupe/model.h>

/// A moment in a clip, at which its object is sent a tr_animation_event.
TR_BUILTIN_STRUCT(tr_model_event, (float, time, .min = 0, .doc = "Seconds into the clip") (tr_name, name));

/// What a game adds to the model's clip of this name. A clip that is not listed loops, and has no events.
TR_BUILTIN_STRUCT(tr_model_clip,
    (tr_name, name)
    (bool,    once, .doc = "Stops at its end instead of looping")
    (tr_list(tr_model_event), events)
);

/// A further clip, which replaces those beneath it in all that it has tracks for.
TR_BUILTIN_STRUCT(tr_model_layer,
    (tr_name, name)
    (tr_name, playing)
    (tr_name, bone,     .doc = "Moves only the node of this name and its descendants. None means all")
    (float,   weight,   .init = 1, .min = 0, .max = 1)
    (float,   speed,    .init = 1, .min = 0, .doc = "Times the animator's")
    (float,   time,     .min = 0)
    (bool,    finished, .unsaved = true)
);

/// The engine's: a clip that is being faded out. The one that plays has the weight that these leave.
TR_BUILTIN_STRUCT(tr_model_fade,
    (tr_name, layer, .doc = "None is the animator's own")
    (tr_name, clip)
    (float,   time,   .min = 0)
    (float,   weight, .min = 0, .max = 1)
    (float,   rate,   .min = 0, .doc = "The weight lost in a second")
);

/// "ModelAnimator": a model with clips has one on its root. The system "tr_animate_models" advances it in the late
/// phase, and sets each position, rotation, scale and Morph that any of the model's clips has a track for.
TR_BUILTIN_STRUCT(tr_model_animator,
    (tr_model, model)
    (tr_list(tr_obj), nodes, .doc = "The objects that stand for the model's nodes, depth first")
    (tr_list(tr_model_clip), clips)
    (tr_name, playing,  .doc = "A clip's name or number. With none here or in a layer, the nodes are left alone")
    (float,   speed,    .init = 1, .min = 0, .doc = "0 pauses")
    (float,   time,     .min = 0, .doc = "Seconds into the clip")
    (bool,    finished, .unsaved = true, .doc = "A clip that plays once has come to its end")
    (tr_list(tr_model_layer), layers, .doc = "From the lowest up")
    // The engine's.
    (tr_list(tr_model_fade), fades)
);

TR_BEGIN_C_

/// The most clips that fade out at once in a layer. One more drops the faintest.
enum { TR_MODEL_MAX_FADES = 7 };

/// As tr_play_clip, but blends from what shows now over `seconds`. NULL for `clip` fades to the model's rest pose.
TR_API bool tr_cross_fade(tr_world *w, tr_obj obj, const char *clip, float seconds);

/// The same in the layer `layer`, which is added on top if it is new. NULL for `clip` fades to what is beneath. Gives
/// the layer, valid until the next layer is added or the next sync point, or NULL if there is no such clip.
///
///     tr_model_layer *arm = tr_play_layer(w, hero, "arm", "wave", 0.2f);
///     if (arm) arm->bone = tr_intern("shoulder");
TR_API tr_model_layer *tr_play_layer(tr_world *w, tr_obj obj, const char *layer, const char *clip, float seconds);

/// The first object of this name under `root`, depth first, or none. What is made its child moves with it.
TR_API tr_obj tr_find_bone(const tr_world *w, tr_obj root, const char *name);

TR_END_C_

#endif
