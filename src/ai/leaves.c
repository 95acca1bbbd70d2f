// Registering leaves, and the built-in ones, which are declared just as a game's are.
#include "ai/ai.h"
#include "ai/tree.h"
#include "reflect/record.h"

#include <troupe/log.h>

// ---- Registering ----

static bool has_asset(const tr_type *type) {
    for (size_t i = 0; i < type->field_count; i++)
        if (has_asset(type->fields[i].type)) return true;
    return type->kind == TR_KIND_ASSET;
}

void tr_define_leaf_(const tr_type *type, tr_leaf_definition_ *definition) {
    const tr_record *record = tr_record_of(type);
    TR_ASSERT(definition->tests != definition->acts,
              "TR_LEAF(%s): give it either .test, or some of .on_begin, .on_think and .on_end", type->c_name);
    TR_ASSERT(type->size <= TR_LEAF_MAX_SIZE_ && !record->has_lists && !record->has_opaque && !has_asset(type),
              "TR_LEAF(%s): the struct has more than %d bytes, or a list, a string, an asset or a pointer",
              type->c_name, TR_LEAF_MAX_SIZE_);
    definition->name = tr_script_name_of(type, definition->name);
    // One source file can be linked into several libraries.
    if (!record->leaf) tr_record_to_define(type, "TR_LEAF")->leaf = definition;
}

const tr_leaf_definition_ *tr_leaf_definition_of(const tr_type *type) {
    return tr_record_of(type)->leaf;
}

// ---- Conditions ----

TR_STRUCT(tr_has_target_leaf, (tr_name, name) (float, within, .min = 0, .doc = "Zero means anywhere") (bool, visible));

static bool has_target(const tr_world *w, tr_obj o, const tr_has_target_leaf *self) {
    const tr_percept *target = tr_ai_target(w, o, self->name);
    return target && (target->visible || !self->visible) &&
           (self->within == 0 || tr_vec3_distance(target->position, tr_world_position(w, o)) <= self->within);
}
TR_LEAF(tr_has_target_leaf, .name = "has_target", .test = has_target);

TR_STRUCT(tr_is_seen_leaf, (uint32_t, teams, .doc = "Zero means by anyone"));

static bool is_seen(const tr_world *w, tr_obj o, const tr_is_seen_leaf *self) {
    const tr_perceivable *own = tr_get(w, o, tr_perceivable);
    return own && (self->teams ? own->seen_by_teams & self->teams : own->seen_by.count);
}
TR_LEAF(tr_is_seen_leaf, .name = "is_seen", .test = is_seen);

// ---- Waiting ----

TR_STRUCT(tr_wait_leaf, (float, seconds, .min = 0, .doc = "Zero means for ever") (float, waited));

static tr_leaf_status wait_on(tr_world *w, tr_obj o, tr_wait_leaf *self, float dt) {
    (void)o;
    self->waited += dt;
    return self->seconds > 0 && self->waited + tr_dt(w) / 2 > self->seconds ? TR_LEAF_DONE : TR_LEAF_RUNNING;
}
TR_LEAF(tr_wait_leaf, .name = "wait", .on_think = wait_on);

// ---- Walking ----

static tr_leaf_status walk_to(tr_world *w, tr_obj o, tr_vec3 goal) {
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    if (!agent) {
        tr_log_once(TR_LOG_WARN, "the tree of \"%s\" wants it to walk, but it has no NavAgent", tr_name_of(w, o));
        return TR_LEAF_FAILED;
    }
    // Its status is of the goal that it had.
    const bool is_news = !agent->seeking || tr_vec3_distance(agent->goal, goal) > 0;
    agent->goal = goal;
    agent->seeking = true;
    if (is_news) return TR_LEAF_RUNNING;
    return agent->status == TR_NAV_ARRIVED   ? TR_LEAF_DONE
           : agent->status == TR_NAV_BLOCKED ? TR_LEAF_FAILED
                                             : TR_LEAF_RUNNING;
}

static void stand(tr_world *w, tr_obj o) {
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    if (agent) agent->seeking = false;
}

TR_STRUCT(tr_chase_leaf, (tr_name, name) (float, within, .init = 1, .min = 0));

static tr_leaf_status chase(tr_world *w, tr_obj o, tr_chase_leaf *self, float dt) {
    (void)dt;
    const tr_percept *target = tr_ai_target(w, o, self->name);
    if (!target) return TR_LEAF_FAILED;
    if (tr_vec3_distance(target->position, tr_world_position(w, o)) <= self->within) return TR_LEAF_DONE;
    return walk_to(w, o, target->position);
}

static void end_chase(tr_world *w, tr_obj o, tr_chase_leaf *self) {
    (void)self;
    stand(w, o);
}
TR_LEAF(tr_chase_leaf, .name = "chase", .on_think = chase, .on_end = end_chase);

TR_STRUCT(tr_go_to_point_leaf);

static tr_leaf_status go_to_point(tr_world *w, tr_obj o, tr_go_to_point_leaf *self, float dt) {
    (void)self, (void)dt;
    const tr_point_finder *finder = tr_get(w, o, tr_point_finder);
    if (!finder || finder->status == TR_POINT_IDLE || finder->status == TR_POINT_NONE) return TR_LEAF_FAILED;
    return finder->status == TR_POINT_FOUND ? walk_to(w, o, finder->point) : TR_LEAF_RUNNING;
}

static void end_going(tr_world *w, tr_obj o, tr_go_to_point_leaf *self) {
    (void)self;
    stand(w, o);
}
TR_LEAF(tr_go_to_point_leaf, .name = "go_to_point", .on_think = go_to_point, .on_end = end_going);

// ---- Finding points ----

TR_STRUCT(tr_find_anywhere_leaf, (float, radius, .init = 10, .min = 0, .max = 1e6));

static void find_anywhere(tr_world *w, tr_obj o, tr_find_anywhere_leaf *self) {
    tr_find_point(w, o, tr_world_position(w, o), self->radius, &(tr_point_rule){.test = TR_POINT_RANDOM, .weight = 1},
                  1);
}
TR_LEAF(tr_find_anywhere_leaf, .name = "find_anywhere", .on_begin = find_anywhere);

TR_STRUCT(tr_find_cover_leaf, (tr_name, name) (float, radius, .init = 10, .min = 0, .max = 1e6));

static tr_leaf_status find_cover(tr_world *w, tr_obj o, tr_find_cover_leaf *self, float dt) {
    (void)dt;
    const tr_percept *threat = tr_ai_target(w, o, self->name);
    if (!threat) return TR_LEAF_FAILED;
    const tr_point_rule rules[] = {
        {TR_POINT_HIDDEN, .required = true, .point = tr_vec3_add(threat->position, threat->offset),
         .body = threat->obj},
        {TR_POINT_WALK, .weight = 1},
        {TR_POINT_NEAR, .weight = -0.5f, .point = threat->position},
    };
    tr_find_point(w, o, tr_world_position(w, o), self->radius, rules, TR_COUNT(rules));
    return TR_LEAF_DONE;
}
TR_LEAF(tr_find_cover_leaf, .name = "find_cover", .on_think = find_cover);
