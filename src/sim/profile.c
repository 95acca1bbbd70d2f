// Measuring: a tree of what ran inside what, with totals, and a ring of the latest spans.
#include "sim/profile.h"

#include "base/hash.h"
#include "base/text.h"

static const char *const hook_names[TR_HOOK_COUNT_] = {
    [TR_ATTACH_] = "on_attach", [TR_DETACH_] = "on_detach", [TR_ENABLE_] = "on_enable",
    [TR_INPUT_] = "on_input",   [TR_UPDATE_] = "on_update", [TR_LATE_UPDATE_] = "on_late_update",
    [TR_EVENT_] = "on_event",   [TR_FRAME_] = "on_frame",   [TR_RENDER_] = "on_render",
};

static const char *const stage_names[] = {
    [TR_STAGE_TICK] = "tick",           [TR_STAGE_ON_INPUT] = "on_input",
    [TR_STAGE_ON_UPDATE] = "on_update", [TR_STAGE_EARLY] = "early",
    [TR_STAGE_UPDATE] = "update",       [TR_STAGE_PHYSICS] = "physics",
    [TR_STAGE_LATE] = "late",           [TR_STAGE_ON_LATE_UPDATE] = "on_late_update",
    [TR_STAGE_CLEANUP] = "cleanup",     [TR_STAGE_HISTORY] = "history",
    [TR_STAGE_ON_FRAME] = "on_frame",   [TR_STAGE_ON_RENDER] = "on_render",
    [TR_STAGE_DELIVER] = "deliver",     [TR_STAGE_COMMANDS] = "commands",
    [TR_STAGE_SYNC] = "sync",
};

const char *tr_stage_name(tr_stage stage) {
    return stage_names[stage];
}

const char *tr_hook_name(const tr_record *type, tr_hook_ hook) {
    char *text = tr_text_format("%s.%s", type->type.c_name, hook_names[hook]);
    const tr_name name = tr_intern(text);
    tr_free(text);
    return tr_name_text(name);
}

tr_profile *tr_profile_create(const tr_profile_options *options) {
    tr_profile *profile = tr_alloc_zero(sizeof *profile);
    profile->span_limit = options ? options->trace_spans : 0;
    profile->spans = tr_alloc(tr_size_of(profile->span_limit, sizeof *profile->spans));
    tr_array_push(&profile->nodes, (tr_profile_node){.entry.depth = -1});
    return profile;
}

void tr_profile_destroy(tr_profile *profile) {
    if (!profile) return;
    tr_array_free(&profile->nodes);
    tr_map_free(&profile->node_of);
    tr_free(profile->spans);
    tr_array_free(&profile->outline);
    tr_free(profile);
}

void tr_world_set_profile(tr_world *w, tr_profile *profile) {
    TR_ASSERT(w->hook_depth == 0, "tr_world_set_profile: called from a hook or a system: call it between ticks");
    w->sim->profile = profile;
    w->timed_call = profile ? tr_profile_call_hook : NULL;
}

// The nodes stay, so that a display which resets every second allocates nothing.
void tr_profile_reset(tr_profile *profile) {
    TR_ASSERT(profile->depth == 0, "tr_profile_reset: called from a hook or a system: call it between ticks");
    for (tr_profile_node *node = profile->nodes.at; node < profile->nodes.at + profile->nodes.count; node++)
        node->entry =
            (tr_profile_entry){.name = node->entry.name, .kind = node->entry.kind, .depth = node->entry.depth};
    profile->ticks = profile->span_count = 0;
}

uint64_t tr_profile_ticks(const tr_profile *profile) {
    return profile->ticks;
}

// The node for a thing inside the running call, which has no name yet if it is new.
static tr_profile_node *node_for(tr_profile *profile, tr_profile_kind kind, uint64_t thing) {
    const uint32_t parent = profile->depth ? profile->calls[profile->depth - 1].node : 0;
    const uint64_t key = tr_mix64(thing) + ((uint64_t)parent << 2 | kind);
    uint64_t index = profile->nodes.count;
    if (!tr_map_get(&profile->node_of, key, &index)) {
        const tr_profile_entry entry = {.kind = kind, .depth = (int)profile->depth};
        tr_array_push(&profile->nodes, (tr_profile_node){.entry = entry, .stage = TR_STAGE_GAME, .parent = parent});
        tr_map_set(&profile->node_of, key, index);
    }
    return &profile->nodes.at[index];
}

static tr_profile_node *node_for_system(tr_profile *profile, const tr_system *system) {
    tr_profile_node *node = node_for(profile, TR_PROFILE_SYSTEM, system->key);
    node->entry.name = system->name;
    return node;
}

static uint32_t index_of(const tr_profile *profile, const tr_profile_node *node) {
    return (uint32_t)(node - profile->nodes.at);
}

// Counts a call that is too deep to be measured.
static bool is_too_deep(tr_profile *profile) {
    if (profile->depth < TR_PROFILE_DEPTH) return false;
    profile->depth++;
    return true;
}

static void enter(const tr_world *w, const tr_profile_node *node) {
    tr_profile *profile = w->sim->profile;
    profile->lap += profile->depth == 0;
    profile->calls[profile->depth++] = (tr_profile_call){index_of(profile, node), tr_sim_now(w->sim), profile->surplus};
}

void tr_profile_enter_stage(const tr_world *w, tr_stage stage) {
    if (is_too_deep(w->sim->profile)) return;
    tr_profile_node *node = node_for(w->sim->profile, TR_PROFILE_PHASE, stage);
    node->entry.name = stage_names[stage];
    node->stage = stage;
    enter(w, node);
}

void tr_profile_enter_system(const tr_world *w, const tr_system *system) {
    if (!is_too_deep(w->sim->profile)) enter(w, node_for_system(w->sim->profile, system));
}

void tr_profile_enter_hook(const tr_world *w, const tr_record *type, tr_hook_ hook) {
    if (is_too_deep(w->sim->profile)) return;
    tr_profile_node *node = node_for(w->sim->profile, TR_PROFILE_HOOK, type->key + hook);
    if (!node->entry.name) node->entry.name = tr_hook_name(type, hook);
    enter(w, node);
}

static void add_time(const tr_profile *profile, tr_profile_node *node, uint64_t wall, uint64_t cpu, uint64_t amount) {
    tr_profile_entry *entry = &node->entry;
    entry->calls += entry->kind == TR_PROFILE_HOOK ? amount : 1;
    if (entry->kind == TR_PROFILE_SYSTEM) entry->rows += amount;
    entry->wall_ns += wall;
    entry->cpu_ns += cpu;
    node->lap_ns = (node->lap == profile->lap ? node->lap_ns : 0) + wall;
    node->lap = profile->lap;
    if (node->lap_ns > entry->worst_ns) entry->worst_ns = node->lap_ns;
}

// Calls of one hook in a row make one span, or a crowd would fill the ring in a tick.
static void keep_span(tr_profile *profile, tr_profile_span span) {
    if (!profile->span_limit) return;
    const tr_profile_node *node = &profile->nodes.at[span.node];
    if (profile->span_count && node->entry.kind == TR_PROFILE_HOOK && node->parent) {
        tr_profile_span *last = &profile->spans[(profile->span_count - 1) % profile->span_limit];
        if (last->node == span.node) {
            last->end = span.end;
            last->amount += span.amount;
            return;
        }
    }
    profile->spans[profile->span_count++ % profile->span_limit] = span;
}

void tr_profile_leave(const tr_world *w, uint64_t amount) {
    tr_profile *profile = w->sim->profile;
    if (--profile->depth >= TR_PROFILE_DEPTH) return;
    const tr_profile_call call = profile->calls[profile->depth];
    const uint64_t end = tr_sim_now(w->sim), wall = end - call.start;
    tr_profile_node *node = &profile->nodes.at[call.node];
    add_time(profile, node, wall, wall + profile->surplus - call.surplus, amount);
    if (node->stage == TR_STAGE_TICK) {
        profile->ticks++;
        amount = w->state->tick;
    }
    keep_span(profile, (tr_profile_span){call.start, end, call.node, 0, amount});
}

const char *tr_profile_call_hook(const tr_record *type, tr_hook_ hook, tr_world *w, tr_obj o, void *self,
                                 void *argument) {
    tr_profile_enter_hook(w, type, hook);
    const char *refusal = type->call(hook, w, o, self, argument);
    tr_profile_leave(w, 1);
    return refusal;
}

// Returns the lane after the system's last.
static const tr_lane *add_system(tr_profile *profile, const tr_lane *lane, const tr_lane *end) {
    const tr_scheduled *entry = lane->entry;
    tr_profile_node *node = node_for_system(profile, entry->system);
    uint64_t started = lane->started, ended = lane->ended, cpu = 0, rows = 0;
    for (; lane < end && lane->entry == entry; lane++) {
        if (lane->started < started) started = lane->started;
        if (lane->ended > ended) ended = lane->ended;
        cpu += lane->ended - lane->started;
        rows += lane->rows;
        keep_span(profile, (tr_profile_span){lane->started, lane->ended, index_of(profile, node),
                                             (uint32_t)lane->worker, lane->rows});
    }
    add_time(profile, node, ended - started, cpu, rows);
    return lane;
}

void tr_profile_add_lanes(const tr_world *w, uint64_t start) {
    tr_profile *profile = w->sim->profile;
    const tr_lane *lanes = w->sim->lanes.at, *end = lanes + w->sim->lanes.count;
    if (profile->depth >= TR_PROFILE_DEPTH) return;

    // This thread worked until its last lane ended, and has waited since.
    uint64_t idle_since = start;
    for (const tr_lane *lane = lanes; lane < end; lane++) {
        if (lane->worker == 0)
            idle_since = lane->ended;
        else
            profile->surplus += lane->ended - lane->started;
    }
    profile->surplus -= tr_sim_now(w->sim) - idle_since;
    while (lanes < end) lanes = add_system(profile, lanes, end);
}
