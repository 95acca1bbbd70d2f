// Asking for one-shot sounds and for music. Each loads its file at once, so that a run which nobody hears tells of a
// bad one too.
#include "sim/outbox.h"

#include <troupe/sound.h>
#include <troupe/transform.h>
#include <troupe/world.h>

void tr_play_sound_value(tr_world *w, tr_obj o, tr_sound_cue cue) {
    tr_assets_sound(tr_world_assets(w), cue.sound);
    cue.positional = cue.positional && tr_has(w, o, tr_transform);
    cue.position = tr_world_position(w, o);
    tr_emit_value(w, o, TR_TYPE(tr_sound_cue), &cue);
}

static tr_obj play_as_commanded(tr_world *w, tr_obj o, const tr_type *type, const void *cue) {
    (void)type;
    tr_play_sound_value(w, o, *(const tr_sound_cue *)cue);
    return TR_NO_OBJ;
}

void tr_command_play_sound_value(tr_commands *commands, tr_obj o, tr_sound_cue cue) {
    (void)tr_command_call(commands, play_as_commanded, o, TR_TYPE(tr_sound_cue), &cue);
}

void tr_play_music_value(tr_world *w, tr_music music) {
    tr_assets_sound(tr_world_assets(w), music.sound);
    *tr_single(w, tr_music) = music;
}

void tr_stop_music(tr_world *w, float fade) {
    tr_play_music(w, NULL, .silence = true, .fade = fade);
}
