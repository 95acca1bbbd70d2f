// Spawning a prefab from a system.
#include "reflect/record.h"
#include "sim/outbox.h"

#include <troupe/prefab.h>

typedef struct spawn {
    tr_prefab prefab;
    tr_vec3 position;
    tr_quat rotation;
    bool has_position, has_rotation;
} spawn;

// Of plain bytes a command needs only the size. A declared type would show among those of the game.
static const tr_record plain_spawn = {.type.size = sizeof(spawn)};

static tr_obj carry_out(tr_world *w, tr_obj parent, const tr_type *type, const void *value) {
    (void)type;
    const spawn *asked = value;
    const tr_spawn_options options = {parent, asked->has_position ? &asked->position : NULL,
                                      asked->has_rotation ? &asked->rotation : NULL};
    return tr_spawn_prefab(w, asked->prefab, &options);
}

tr_obj tr_command_spawn_prefab(tr_commands *commands, tr_prefab prefab, const tr_spawn_options *options) {
    static const tr_spawn_options defaults;
    if (!options) options = &defaults;
    spawn asked = {.prefab = prefab, .has_position = options->position, .has_rotation = options->rotation};
    if (options->position) asked.position = *options->position;
    if (options->rotation) asked.rotation = *options->rotation;
    return tr_command_call(commands, carry_out, options->parent, &plain_spawn.type, &asked);
}
