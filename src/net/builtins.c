// The engine's types that travel. A game cannot mark their fields, so they are sent whole but for what is listed here.
// Cameras, widgets and tile layers are not among them: each machine has its own.
#include "net/schema.h"

static const tr_net_builtin builtins[] = {
    {.type = "tr_controlled"},
    {"tr_timer", .owned = "elapsed"},
    {"tr_tween", .owned = "elapsed, start, started, returning"},

    // A puppet's sprite comes from the server, so only an owner needs all that animates it.
    {"tr_sprite", .is_look = true},
    {"tr_animator", .owned = "clips, time, cycles", .is_look = true},
    {"tr_tile_animation", .owned = "frames", .is_look = true},
    {.type = "tr_nine_slice"},
    {.type = "tr_sort_group"},
    {.type = "tr_parallax"},
    {.type = "tr_billboard"},
    {.type = "tr_effect"},
    {.type = "tr_text_renderer"},
    {.type = "tr_light"},
    {.type = "tr_mesh_renderer"},

    // These run everywhere. A model's nodes come with its prefab.
    {"tr_model_animator", .local = "nodes"},
    {"tr_particles", .local = "state"},
    {"tr_audio_source", .local = "time, finished"},

    {.type = "tr_indexed"},
    {.type = "tr_body"},
    {.type = "tr_collider"},
    {.type = "tr_trigger"},
    {.type = "tr_rigid_body"},
    {.type = "tr_rigid_collider"},
    {.type = "tr_rigid_joint"},
    {"tr_character_mover", .owned = "velocity"},

    // Singletons, cues and commands
    {.type = "tr_physics_settings"},
    {.type = "tr_music"},
    {.type = "tr_sound_cue"},
    {.type = "tr_typed"},
};

const tr_net_builtin *tr_net_builtin_of(const tr_type *type) {
    for (size_t i = 0; i < TR_COUNT(builtins); i++)
        if (strcmp(builtins[i].type, type->c_name) == 0) return &builtins[i];
    return NULL;
}

static bool is_listed(const char *list, const char *name) {
    while (list && *(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ", ");
        if (strncmp(list, name, length) == 0 && !name[length]) return true;
        list += length;
    }
    return false;
}

uint8_t tr_net_builtin_mark(const tr_net_builtin *builtin, const tr_field *field) {
    if (is_listed(builtin->local, field->name)) return TR_NET_NONE;
    return field->unsaved || is_listed(builtin->owned, field->name) ? TR_NET_OWNER : TR_NET_ALL;
}
