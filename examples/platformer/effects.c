// Dust, poofs and sparkles. Anything may ask for one through the queue; only this file knows what they look like.
#include "platformer.h"

TR_STRUCT(Fleeting);
TR_COMPONENT(Fleeting);

// Each kind is a row of the sheet.
TR_SYSTEM(start_effects, (drain, Effect, effect) (world, tr_world, w), .phase = TR_PHASE_LATE) {
    tr_vec2 pivot = tr_v2(0.5f, effect->kind == DUST ? 0 : 0.5f);
    tr_obj puff =
        tr_spawn_with(w, "effect",
        (tr_transform, .position = effect->at)
        (tr_sprite, .texture = tr_texture_at("assets/effects.png"), .pivot = pivot)
        (Fleeting));
    if (tr_is_online(w)) tr_add(w, puff, tr_replicated, .predicted = true, .owner = tr_player_of(w, effect->by));
    tr_clip clip = {.name = tr_intern("play"), .cell = {32, 32}, .count = 6, .seconds = 0.055f, .once = true};
    clip.row = (int32_t)effect->kind;
    tr_add_clip(w, puff, &clip);
}

TR_SYSTEM(end_effects, (read, Fleeting, fleeting) (read, tr_animator, animator) (command, tr_commands, commands)) {
    if (animator->finished) tr_command_destroy(commands, it.obj);
}
