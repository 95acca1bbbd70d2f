// Registering node types, and the built-in ones, which are declared just as a game's are.
#include "statescript/graph.h"

#include "reflect/record.h"

#include <troupe/event.h>
#include <troupe/log.h>
#include <troupe/net.h>
#include <troupe/prefab.h>
#include <troupe/sound.h>
#include <troupe/transform.h>

// ---- Registering ----

void tr_define_node_(const tr_type *type, tr_node_definition_ *definition) {
    const bool is_state = definition->ticks || definition->ends;
    TR_ASSERT(definition->computes != (definition->begins || is_state),
              "TR_NODE(%s): give it either .compute, or some of .on_begin, .on_tick and .on_end", type->c_name);
    TR_ASSERT(!definition->waits || definition->ticks, "TR_NODE(%s): .waits needs an .on_tick to end it", type->c_name);
    TR_ASSERT(type->size <= TR_NODE_MAX_SIZE, "TR_NODE(%s): the struct has more than %d bytes", type->c_name,
              TR_NODE_MAX_SIZE);
    for (const tr_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const tr_spot spot = tr_spot_of_field(type, field);
        TR_ASSERT(tr_spot_kind(&spot) != TR_VARIABLE_UNSET,
                  "TR_NODE(%s): %s is no number, vector, colour, rotation, object or text", type->c_name, field->name);
    }
    definition->name = tr_script_name_of(type, definition->name);
    // One source file can be linked into several libraries.
    if (!tr_record_of(type)->node) tr_record_to_define(type, "TR_NODE")->node = definition;
}

const tr_node_definition_ *tr_node_definition_of(const tr_type *type) {
    return tr_record_of(type)->node;
}

// ---- Objects ----

#define NOWHERE FLT_MAX

// clang-format off
#define SPAWNING \
    (tr_prefab, prefab) \
    (tr_vec3,   at,     .init = tr_v3(NOWHERE, 0, 0), .doc = "By default, where its parent or else the script's object is") \
    (tr_vec3,   facing, .doc = "Where its -z points") \
    (tr_obj,    parent) \
    (tr_obj,    result)
// clang-format on
TR_STRUCT(tr_spawn_node, SPAWNING);
TR_STRUCT(tr_keep_node, SPAWNING);

static void spawn(tr_world *w, tr_obj o, tr_spawn_node *self) {
    const bool is_placed = self->at.x != NOWHERE, is_turned = tr_vec3_length(self->facing) > 0;
    const tr_vec3 position = is_placed ? self->at : tr_world_position(w, o);
    const tr_quat rotation = is_turned ? tr_quat_look(self->facing, tr_v3(0, 1, 0)) : tr_quat_identity();
    const tr_spawn_options options = {self->parent, is_placed || !self->parent.index ? &position : NULL,
                                      is_turned ? &rotation : NULL};
    const tr_obj made = self->result = tr_spawn_prefab(w, self->prefab, &options);
    tr_each_mut (w, made, tr_statescript, instance) instance->master = o;
    tr_replicated *replicated = tr_mut(w, made, tr_replicated);
    if (replicated && !replicated->owner) replicated->owner = tr_player_of(w, o);
}
TR_NODE(tr_spawn_node, .name = "spawn", .on_begin = spawn);

// It tells a copy of the keeper whether what it keeps was copied along.
TR_STRUCT(tr_kept_by, (tr_obj, keeper, .unsaved = true));
TR_COMPONENT(tr_kept_by, .sparse = true, .group = "server");

static void begin_keeping(tr_world *w, tr_obj o, tr_keep_node *self) {
    const tr_kept_by *kept = tr_get(w, self->result, tr_kept_by);
    if (self->result.index && (!kept || tr_same(kept->keeper, o))) return; // it is gone, or is the copy's own
    tr_spawn_node spawning = {self->prefab, self->at, self->facing, self->parent, TR_NO_OBJ};
    spawn(w, o, &spawning);
    self->result = spawning.result;
    if (tr_has_authority(w)) tr_add(w, self->result, tr_kept_by, .keeper = o);
}

static void destroy_unless_puppet(tr_world *w, tr_obj o) {
    if (!tr_is_puppet(w, o)) tr_destroy(w, o);
}

static void end_keeping(tr_world *w, tr_obj o, tr_keep_node *self) {
    (void)o;
    destroy_unless_puppet(w, self->result);
}
TR_NODE(tr_keep_node, .name = "keep", .on_begin = begin_keeping, .on_end = end_keeping);

TR_STRUCT(tr_destroy_node, (tr_obj, target));

static void destroy(tr_world *w, tr_obj o, tr_destroy_node *self) {
    (void)o;
    destroy_unless_puppet(w, self->target);
}
TR_NODE(tr_destroy_node, .name = "destroy", .on_begin = destroy);

TR_STRUCT(tr_teleport_node, (tr_obj, target) (tr_vec3, to));

static void teleport(tr_world *w, tr_obj o, tr_teleport_node *self) {
    (void)o;
    if (!tr_is_puppet(w, self->target)) tr_teleport(w, self->target, self->to);
}
TR_NODE(tr_teleport_node, .name = "teleport", .on_begin = teleport);

// ---- Other scripts ----

TR_STRUCT(tr_start_node, (tr_obj, target) (tr_statescript_file, script));
TR_STRUCT(tr_run_node, (tr_obj, target) (tr_statescript_file, script) (uint32_t, serial));

static tr_statescript *start_on(tr_world *w, tr_obj target, tr_statescript_file script, tr_obj master) {
    return tr_is_puppet(w, target) ? NULL : tr_add(w, target, tr_statescript, .script = script, .master = master);
}

static void start(tr_world *w, tr_obj o, tr_start_node *self) {
    start_on(w, self->target, self->script, o);
}
TR_NODE(tr_start_node, .name = "start", .on_begin = start);

static void begin_running(tr_world *w, tr_obj o, tr_run_node *self) {
    tr_statescript *started = start_on(w, self->target, self->script, o);
    if (started) started->bound = true;
    self->serial = started ? started->serial : 0;
}

static void end_running(tr_world *w, tr_obj o, tr_run_node *self) {
    (void)o;
    tr_each (w, self->target, tr_statescript, instance)
        if (instance->serial == self->serial && !tr_is_puppet(w, self->target)) tr_detach(w, self->target, instance);
}
TR_NODE(tr_run_node, .name = "run", .on_begin = begin_running, .on_end = end_running);

TR_STRUCT(tr_signal_node, (tr_obj, target) (tr_name, name) (double, number));

static void send_signal(tr_world *w, tr_obj o, tr_signal_node *self) {
    tr_send(w, self->target, tr_signal, .name = self->name, .number = self->number, .sender = o);
}
TR_NODE(tr_signal_node, .name = "signal", .on_begin = send_signal);

// ---- Seeing and telling ----

TR_STRUCT(tr_raycast_node,
    (tr_vec3,  from)
    (tr_vec3,  to)
    (uint32_t, layers, .doc = "Zero is all")
    (tr_obj,   result)
    (tr_vec3,  point,  .doc = "With no hit, the ray's end")
    (tr_vec3,  normal)
    (float,    distance)
);

static void raycast(const tr_world *w, tr_obj o, tr_raycast_node *self) {
    const tr_physics_filter filter = {self->layers, o};
    tr_physics_hit hit;
    if (!tr_seen_raycast(w, tr_player_of(w, o), self->from, self->to, &filter, &hit))
        hit = (tr_physics_hit){.point = self->to, .distance = tr_vec3_distance(self->from, self->to)};
    self->result = hit.obj, self->point = hit.point, self->normal = hit.normal, self->distance = hit.distance;
}
TR_NODE(tr_raycast_node, .name = "raycast", .compute = raycast);

TR_STRUCT(tr_sound_node,
    (tr_sound, sound)
    (float,    volume, .init = 1, .min = 0)
    (float,    pitch,  .init = 1, .min = 0)
    (tr_name,  bus)
);

static void play(tr_world *w, tr_obj o, tr_sound_node *self) {
    tr_play_sound_value(
        w, o,
        tr_value(tr_sound_cue, .sound = self->sound, .volume = self->volume, .pitch = self->pitch, .bus = self->bus));
}
TR_NODE(tr_sound_node, .name = "sound", .on_begin = play);

TR_STRUCT(tr_log_node, (tr_name, text) (double, number, .init = (double)NOWHERE));

static void say(tr_world *w, tr_obj o, tr_log_node *self) {
    char number[TR_NUMBER_SIZE] = "";
    if (self->number != (double)NOWHERE) tr_print_float(number, tr_narrow(self->number));
    const char *name = tr_name_of(w, o);
    tr_log(TR_LOG_INFO, "%s%s%s%s%s", name, *name ? ": " : "", tr_name_text(self->text), *number ? " " : "", number);
}
TR_NODE(tr_log_node, .name = "log", .on_begin = say);
