// The components, and a map's tick. It is a hook and not a system, so that a world with no map runs none of it.
#include "nav/nav.h"

#include <stdlib.h>

// ---- Records ----

const tr_nav_record *tr_nav_record_of(const tr_world *w, tr_obj map) {
    const tr_nav_memory *memory = tr_get_single(w, tr_nav_memory);
    const tr_nav_record *records = tr_list_items(w, &memory->records);
    for (size_t i = 0; i < memory->records.count; i++)
        if (!map.index || tr_same(records[i].map, map)) return &records[i];
    return NULL;
}

// Drops the record of `gone`, and those of all that are maps no more.
static void forget(tr_world *w, tr_obj gone) {
    for (size_t i = tr_get_single(w, tr_nav_memory)->records.count; i-- > 0;) {
        const tr_obj map = tr_list_get(w, &tr_get_single(w, tr_nav_memory)->records, i)->map;
        if (tr_same(map, gone) || !tr_nav_is_map(w, map))
            tr_list_remove(w, &tr_single(w, tr_nav_memory)->records, tr_nav_record, i);
    }
}

static tr_nav_record *record_for(tr_world *w, tr_obj map) {
    forget(w, TR_NO_OBJ);
    tr_nav_memory *memory = tr_single(w, tr_nav_memory);
    for (size_t i = 0; i < memory->records.count; i++)
        if (tr_same(tr_list_get(w, &memory->records, i)->map, map)) return tr_list_mut(w, &memory->records, i);
    return tr_list_push(w, &memory->records, tr_nav_record, (tr_nav_record){.map = map});
}

// Gives whether anything has changed, and where.
static bool survey(tr_world *w, tr_nav_record *record, tr_nav_area *changed) {
    const tr_nav_surface *surface = tr_get_enabled(w, record->map, tr_nav_surface);
    const tr_nav_grid *grid = tr_get(w, record->map, tr_nav_grid);
    const bool rebuilt = surface ? tr_nav_survey_surface(w, record, surface) : tr_nav_survey_grid(w, record, grid);
    *changed = rebuilt ? TR_NAV_EVERYWHERE : (tr_nav_area){{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    tr_nav_chart_renew(w, record);
    return tr_nav_survey_extras(w, record, surface ? surface->layers : grid->layers, changed) || rebuilt;
}

// ---- Walkers ----

static bool is_sound(const tr_nav_agent *agent, tr_vec3 position) {
    return tr_nav_is_sound(position) && agent->speed >= 0 && agent->speed <= 1e4f && agent->acceleration > 0 &&
           agent->acceleration <= 1e6f && agent->radius > 0 && agent->radius <= 1e3f && agent->stop_distance >= 0 &&
           (!agent->seeking || tr_nav_is_sound(agent->goal));
}

// What it remembers may have come from a saved game, or been written by a script.
static bool has_sound_memory(const tr_nav_agent *agent) {
    const tr_nav_notes *notes = &agent->notes;
    return tr_nav_is_sound(agent->velocity) && tr_nav_is_sound(notes->goal) && tr_nav_is_sound(notes->position) &&
           tr_nav_is_sound(notes->rest) && tr_nav_is_sound(notes->motion) &&
           isfinite(notes->gained + notes->seconds + notes->yielding + agent->stalled) &&
           (!notes->crossing || (agent->next > 0 && agent->next < agent->path.count));
}

static void stand_down(tr_world *w, tr_obj o) {
    tr_nav_agent *agent = tr_mut(w, o, tr_nav_agent);
    tr_nav_halt(w, o, agent);
    tr_nav_reset(w, agent);
}

static int by_x(const void *left, const void *right) {
    const tr_nav_walker *a = left, *b = right;
    if (a->at.x != b->at.x) return a->at.x < b->at.x ? -1 : 1;
    return (a->obj.index > b->obj.index) - (a->obj.index < b->obj.index);
}

// Gives whether any is the map's own.
static bool gather_walkers(tr_nav_turn *t) {
    const tr_nav_terms *terms = &t->record->terms;
    bool any = false;
    tr_each_object (t->w, o, .type = TR_TYPE(tr_nav_agent), .inactive = true) {
        const tr_nav_agent *agent = tr_get(t->w, o, tr_nav_agent);
        // One that is switched off gets no hook, and would leave its mover running.
        const bool on = tr_enabled(t->w, o, agent);
        if (on ? !has_sound_memory(agent) : agent->status != TR_NAV_IDLE) stand_down(t->w, o);
        if (!on || !tr_is_active(t->w, o)) continue;
        const tr_nav_record *record = tr_nav_record_of(t->w, agent->map);
        if (!record || record->terms.level != terms->level) continue;
        const tr_vec3 position = tr_world_position(t->w, o);
        if (!is_sound(agent, position)) {
            tr_physics_complain(t->w, o, "its position, or a setting of its NavAgent, is not a number or out of range",
                                "it stays still");
            tr_nav_halt(t->w, o, tr_mut(t->w, o, tr_nav_agent));
            continue;
        }
        any |= record == t->record;
        t->widest = tr_max(t->widest, agent->radius);
        tr_array_push(&t->walkers, (tr_nav_walker){o, agent, record == t->record, tr_nav_flip(terms, position),
                                                   tr_nav_flip(terms, agent->notes.goal),
                                                   tr_nav_xy(tr_nav_flip(terms, agent->notes.motion)),
                                                   agent->avoids && agent->status == TR_NAV_MOVING,
                                                   agent->status == TR_NAV_ARRIVED});
    }
    if (t->walkers.count > 1) qsort(t->walkers.at, t->walkers.count, sizeof *t->walkers.at, by_x);
    return any;
}

// ---- A tick ----

// With no `dt` it only looks, and builds the graph even if no agent needs it.
static void take_turn(tr_world *w, tr_obj map, float dt) {
    tr_nav_turn t = {w, record_for(w, map), .dt = dt};
    tr_nav_area area;
    const bool changed = survey(w, t.record, &area);
    if (gather_walkers(&t) || dt == 0) {
        t.chart = tr_nav_chart_open(w, t.record);
        t.graph = &t.chart->graph;
        if (changed) tr_nav_check_paths(&t, area);
        if (dt > 0) tr_nav_plan(&t);
        for (size_t i = 0; dt > 0 && i < t.walkers.count; i++)
            if (t.walkers.at[i].own) tr_nav_follow(&t, &t.walkers.at[i]);
        tr_nav_chart_close(t.chart);
    }
    tr_array_free(&t.walkers);
}

void tr_nav_sync(tr_world *w) {
    forget(w, TR_NO_OBJ);
    tr_each_object (w, o, .type = TR_TYPE(tr_nav_surface)) take_turn(w, o, 0);
    tr_each_object (w, o, .type = TR_TYPE(tr_nav_grid)) take_turn(w, o, 0);
}

// ---- The components ----

static void update_surface(tr_world *w, tr_obj o, tr_nav_surface *self, float dt) {
    (void)self;
    take_turn(w, o, dt);
}

static void update_grid(tr_world *w, tr_obj o, tr_nav_grid *self, float dt) {
    (void)self;
    if (tr_get_enabled(w, o, tr_nav_surface))
        tr_physics_complain(w, o, "it has both a NavSurface and a NavGrid", "give the grid an object of its own");
    else
        take_turn(w, o, dt);
}

static void detach_surface(tr_world *w, tr_obj o, tr_nav_surface *self) {
    (void)self;
    forget(w, o);
}

static void detach_grid(tr_world *w, tr_obj o, tr_nav_grid *self) {
    (void)self;
    forget(w, o);
}

// A copy finds its own way.
static void attach_agent(tr_world *w, tr_obj o, tr_nav_agent *self) {
    (void)o;
    tr_nav_reset(w, self);
}

// No map will stop an agent that has lost its own.
static void watch_map(tr_world *w, tr_obj o, tr_nav_agent *self, float dt) {
    (void)dt;
    const tr_nav_record *record = tr_nav_record_of(w, self->map);
    if (record && tr_nav_is_map(w, record->map)) return;
    if (self->seeking && self->status == TR_NAV_WAITING && !self->notes.map.index && !record)
        tr_physics_complain(w, o, "its NavAgent has no active NavGrid or NavSurface", "it waits for one");
    stand_down(w, o);
    if (self->seeking) self->status = TR_NAV_WAITING;
}

TR_COMPONENT(tr_nav_surface, .on_late_update = update_surface, .on_detach = detach_surface);
TR_COMPONENT(tr_nav_grid, .on_late_update = update_grid, .on_detach = detach_grid);
TR_COMPONENT(tr_nav_obstacle, .needs = TR_TYPES(tr_transform), .multiple = true);
TR_COMPONENT(tr_nav_link, .multiple = true);
TR_COMPONENT(tr_nav_agent, .needs = TR_TYPES(tr_transform), .on_attach = attach_agent, .on_detach = tr_nav_halt,
             .on_update = watch_map);
