// Effects in the scenery: what sets them off, the one system that spawns them, and how they move and end.
#include "view/scenery.h"

static const float THROWN = 11; // metres a second: more than any jump

// ---- What sets them off ----

TR_SYSTEM(perform, (write, Repertoire, can) (write, Likeness, is) (push, Play, plays), .group = "scenery") {
    const Likeness *was = &can->before;
    const bool walks = !is->airborne && !is->dead;
    can->walked += walks ? tr_min(level_length(is->velocity), 9) * it.dt : 0;
    const struct {
        bool due;
        tr_prefab effect;
    } changes[] = {
        {!can->begun && it.tick > 0, can->appear}, // what the first tick finds was there already
        {can->walked >= can->stride, can->step},
        {was->airborne && walks && was->velocity.y < -4, can->land},
        {is->velocity.y > THROWN && was->velocity.y <= THROWN, can->soar},
        {is->reloading && !was->reloading, can->reload},
        {is->dead && !was->dead && can->begun, can->death},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (changes[i].due) tr_push(plays, Play, .effect = changes[i].effect, .on = it.obj);
    for (AbilitySlot slot = SLOT_WEAPON; slot <= SLOT_ULTIMATE; slot++) {
        const bool on = is->engaged[slot];
        if (on != was->engaged[slot])
            tr_push(plays, Play, .effect = on ? can->acts[slot].during : can->acts[slot].end, .on = it.obj,
                    .attached = on, .discreet = on, .lasting = on, .slot = slot);
    }
    if (can->walked >= can->stride) can->walked = 0;
    can->before = *is;
    can->begun = true;
    is->since_shot += it.dt;
    is->since_hurt += it.dt;
}

TR_SYSTEM(leave_trails, (write, Trail, trail) (push, Play, plays), .group = "scenery") {
    if ((trail->next_in -= it.dt) > 0) return;
    trail->next_in += trail->period;
    tr_push(plays, Play, .effect = trail->effect, .on = it.obj, .discreet = true);
}

// ---- Spawning ----

static void make_noise(tr_world *w, const Noise *noise, tr_vec3 at) {
    const float pitch = 1 + tr_rng_range(tr_world_rng(w), -noise->detune, noise->detune);
    tr_emit(w, TR_NO_OBJ, tr_sound_cue, .sound = noise->sound, .volume = noise->volume, .pitch = pitch, .position = at,
            .positional = noise->carries > 0, .min_distance = noise->carries, .max_distance = noise->carries * 10);
}

static const Likeness *likeness_above(const tr_world *w, tr_obj o) {
    while (tr_alive(w, o) && !tr_has(w, o, Likeness)) o = tr_parent(w, o);
    return tr_get(w, o, Likeness);
}

TR_SYSTEM(play_effects, (drain, Play, play) (world, tr_world, w), .phase = TR_PHASE_LATE, .after = "tr_animate_models",
          .group = "scenery") {
    if (play->on.index && !tr_alive(w, play->on)) return;
    const tr_vec3 at = play->on.index ? tr_world_position(w, play->on) : play->position;
    const tr_quat rotation =
        play->on.index ? tr_world_rotation(w, play->on) : tr_quat_look(play->facing, tr_v3(0, 1, 0));
    const tr_spawn_options attached = {.parent = play->on}, loose = {.position = &at, .rotation = &rotation};
    const tr_obj effect = tr_spawn_prefab(w, play->effect, play->attached ? &attached : &loose);

    tr_each_mut (w, effect, tr_transform, own) own->scale = tr_vec3_mul(own->scale, play->scale);
    tr_each (w, effect, Noise, noise) make_noise(w, noise, at);
    const Likeness *source = likeness_above(w, play->on);
    dye(w, effect, source ? source->team : play->team);
    if (play->discreet && source && source->hidden) hide(w, effect, true);
    if (play->lasting)
        tr_add(w, effect, Lasting, .owner = play->on, .slot = play->slot);
    else if (!tr_has(w, effect, Flare))
        tr_destroy(w, effect);
}

// ---- Their lives ----

TR_SYSTEM(burn_out,
          (write, Flare, flare) (write, tr_transform, at) (write_optional, tr_mesh_renderer, mesh)
          (write_optional, tr_sprite, sprite) (write_optional, tr_light, light) (command, tr_commands, later),
          .group = "scenery") {
    float *strength = mesh ? &mesh->color.a : sprite ? &sprite->tint.a : light ? &light->intensity : NULL;
    if (flare->age == 0) {
        flare->scale = at->scale;
        flare->strength = strength ? *strength : 0;
    }
    const float part = tr_min((flare->age += it.dt) / flare->life, 1);
    at->scale = tr_vec3_lerp(flare->scale, tr_vec3_mul(flare->scale, flare->grow), tr_ease(flare->easing, part));
    if (strength && flare->fade > 0) *strength = flare->strength * tr_min((1 - part) / flare->fade, 1);
    if (part >= 1 && !flare->stays) tr_command_destroy(later, it.obj);
}

TR_SYSTEM(end_lasting, (read, Lasting, lasting) (read_any, Likeness, likenesses) (command, tr_commands, later),
          .group = "scenery") {
    const Likeness *owner = tr_get_any(likenesses, lasting->owner, Likeness);
    if (!owner || !owner->engaged[lasting->slot]) tr_command_destroy(later, it.obj);
}

TR_SYSTEM(turn_about, (read, Spin, spin) (write, tr_transform, at), .group = "scenery") {
    const tr_quat step = tr_quat_from_euler(tr_vec3_scale(spin->speed, it.dt));
    at->rotation = tr_quat_normalize(tr_quat_mul(at->rotation, step));
}
