// Sound as the simulation knows it: one-shot sounds, which are cues, and sources and music, which are state. Nothing
// here asks a device, so a world's hash is the same whether or not it is heard. audio.h makes it heard. The calls
// belong to the thread that has the world.
#ifndef TROUPE_SOUND_H
#define TROUPE_SOUND_H

#include <troupe/cue.h>
#include <troupe/sound_file.h>

/// The distances that sounds have by default. They suit the default camera, which shows some 40 units across.
enum { TR_SOUND_NEAR = 8, TR_SOUND_FAR = 60 };

// ---- One-shot sounds ----

/// The cue of a sound that plays once. A repeated tick does not play it again, and it stops if its tick is undone.
TR_BUILTIN_STRUCT(tr_sound_cue,
    (tr_sound, sound)
    (tr_name,  bus,          .doc = "None is the bus \"effects\"")
    (float,    volume,       .init = 1, .min = 0)
    (float,    pitch,        .init = 1, .min = 0, .doc = "2 is twice as fast, and an octave up")
    (int32_t,  priority,     .doc = "Where voices are short, a higher one wins however loud the other is")
    (bool,     positional,   .init = true, .doc = "False is heard alike from everywhere")
    (tr_vec3,  position,     .doc = "In world space. It follows its object from there, while that lives")
    (float,    min_distance, .init = TR_SOUND_NEAR, .min = 0, .doc = "Within this it has its full volume")
    (float,    max_distance, .init = TR_SOUND_FAR, .min = 0, .doc = "Beyond this it is silent")
    (bool,     real_time,    .doc = "Takes no notice of pauses and the time scale, as suits a menu")
);

/// `tr_play_sound(w, o, "jump.wav", .volume = 0.5f)` plays a sound once, from a hook or between ticks. It comes from
/// the object, or from everywhere if that is TR_NO_OBJ or has no transform. The options are a tr_sound_cue's fields.
#define tr_play_sound(w, o, ...) TR_PLAY_(tr_play_sound_value, w, o, __VA_ARGS__, )

/// The same from a system, in its turn among the commands.
#define tr_command_play_sound(commands, o, ...) TR_PLAY_(tr_command_play_sound_value, commands, o, __VA_ARGS__, )

/// Plays a sound at a point in world space. A system passes a tr_sound_cue to tr_command_emit instead.
#define tr_play_sound_at(w, point, ...) TR_PLAY_AT_(w, point, __VA_ARGS__, )

// ---- Sources ----

/// "AudioSource": a sound that lasts, at its object's transform. Its playback is state, which advances in
/// on_late_update: write `playing` to pause and resume, and `time` to seek. An object can have several. It refuses to
/// activate if its file cannot be loaded.
TR_BUILTIN_STRUCT(tr_audio_source,
    (tr_sound, sound)
    (tr_name,  bus,          .doc = "None is the bus \"effects\"")
    (float,    volume,       .init = 1, .min = 0)
    (float,    pitch,        .init = 1, .min = 0, .doc = "2 is twice as fast, and an octave up")
    (int32_t,  priority,     .doc = "Where voices are short, a higher one wins however loud the other is")
    (bool,     playing,      .init = true)
    (double,   time,         .min = 0, .doc = "Seconds into the sound")
    (bool,     finished,     .unsaved = true, .doc = "It has played to its end, and stopped at its start")
    (bool,     loop)
    (double,   loop_start,   .min = 0, .doc = "Seconds. What comes before is played once")
    (double,   loop_end,     .min = 0, .doc = "Seconds. Zero is the sound's end")
    (float,    fade_to,      .min = 0, .doc = "The volume that it will have when fade_time has run out")
    (float,    fade_time,    .min = 0, .doc = "Seconds that are left of a fade")
    (bool,     positional,   .init = true, .doc = "False is heard alike from everywhere")
    (float,    min_distance, .init = TR_SOUND_NEAR, .min = 0, .doc = "Within this it has its full volume")
    (float,    max_distance, .init = TR_SOUND_FAR, .min = 0, .doc = "Beyond this it is silent")
    (float,    cone_inner,   .min = 0, .doc = "The width in radians, about -z or in 2D about x, that has full volume")
    (float,    cone_outer,   .min = 0, .doc = "The width outside which it has cone_volume. Zero is no cone")
    (float,    cone_volume,  .min = 0, .max = 1)
    (float,    doppler,      .init = 1, .min = 0, .doc = "Scales the Doppler shift, which only 3D has")
);

/// How a listener places sounds. By default in 2D if its world has a 2D Camera, and otherwise in 3D.
TR_ENUM(tr_hearing, TR_HEARING_AUTOMATIC, TR_HEARING_2D, TR_HEARING_3D);

/// "AudioListener": the ears, with x to the right and in 3D looking along -z. The active one of highest priority hears.
/// A world that has none is heard from its 3D camera, or else in 2D from the middle of its view.
TR_BUILTIN_STRUCT(tr_audio_listener,
    (tr_hearing, hearing)
    (float,      pan_distance,   .init = 40, .min = 0.001, .doc = "In 2D, a sound this far aside is in one ear only")
    (float,      speed_of_sound, .init = 343, .min = 0.001, .doc = "Units a second, for the Doppler shift")
    (int32_t,    priority)
);

// ---- Music ----

/// The singleton "Music": the track that a scene wants. Which track is state, but how far it has come is not: it plays
/// on through pauses, rewinds, and switches to a scene that wants the same.
TR_BUILTIN_STRUCT(tr_music,
    (tr_sound, sound,      .doc = "None leaves it to the scene beneath")
    (float,    volume,     .init = 1, .min = 0)
    (float,    fade,       .min = 0, .doc = "Seconds in which it takes over from the track before")
    (bool,     loop,       .init = true)
    (double,   loop_start, .min = 0, .doc = "Seconds. What comes before is played once")
    (double,   loop_end,   .min = 0, .doc = "Seconds. Zero is the sound's end")
    (bool,     silence,    .doc = "No music at all, not even that of the scene beneath")
);

/// `tr_play_music(w, "theme.ogg", .fade = 2)` sets the world's tr_music. A track that is playing goes on.
#define tr_play_music(w, ...) TR_PLAY_MUSIC_(w, __VA_ARGS__, )

TR_BEGIN_C_

/// Fades the music out over `fade` seconds.
TR_API void tr_stop_music(tr_world *w, float fade);

/// What the macros call. The first two set the cue's `position`.
TR_API void tr_play_sound_value(tr_world *w, tr_obj o, tr_sound_cue cue);
TR_API void tr_command_play_sound_value(tr_commands *commands, tr_obj o, tr_sound_cue cue);
TR_API void tr_play_music_value(tr_world *w, tr_music music);

TR_END_C_

#define TR_PLAY_(call, in, o, path, ...) call(in, o, tr_value(tr_sound_cue, .sound = tr_sound_at(path), __VA_ARGS__))
#define TR_PLAY_AT_(w, point, path, ...) \
    tr_emit(w, TR_NO_OBJ, tr_sound_cue, .position = (point), .sound = tr_sound_at(path), __VA_ARGS__)
#define TR_PLAY_MUSIC_(w, path, ...) tr_play_music_value(w, tr_value(tr_music, .sound = tr_sound_at(path), __VA_ARGS__))

#endif
