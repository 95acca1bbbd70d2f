// A world's cache of graphs. It keeps one more than there are maps, so that rewinding back and forth over a change
// builds nothing again.
#include "base/doubles.h"
#include "base/hash.h"
#include "base/thread.h"
#include "nav/nav.h"
#include "nav/solids.h"

#define MODULE "nav"

typedef struct tr_nav_charts {
    tr_mutex lock;
    TR_ARRAY(tr_nav_chart *) all; // the last used first
    tr_map surveys;               // by the index of a map's object: its last print, mixed with the stamp that gave
} tr_nav_charts;

// ---- Building ----

static bool has_sound_cells(const tr_nav_terms *terms) {
    return tr_is_between(tr_vec2_length(terms->across), 0.005f, 1e4f) &&
           tr_is_between(tr_vec2_length(terms->along), 0.005f, 1e4f) &&
           tr_vec2_cross(terms->across, terms->along) > 0 && terms->across.x > 0 && tr_nav_is_sound(terms->origin) &&
           tr_is_between(terms->radius, 0, 1e3f);
}

static const char *build_grid(tr_nav_graph *g, const tr_world *w, const tr_nav_record *record) {
    const tr_nav_terms *terms = &record->terms;
    if (!has_sound_cells(terms)) return "the position, cell_size or radius of its NavGrid is out of range";
    if (terms->columns == 0) return NULL; // the survey has said why
    if (tr_nav_size_fault(terms->columns, terms->rows) ||
        record->costs.count != (uint32_t)(terms->columns * terms->rows))
        return "its NavGrid must have from 1 to 32,768 columns and rows, and at most 4,194,304 cells";
    tr_nav_graph_of_grid(g, terms, tr_list_items(w, &record->costs));
    return NULL;
}

// The physics reports the colliders that are left out.
static const char *build_surface(tr_nav_graph *g, const tr_world *w, const tr_nav_record *record) {
    const tr_nav_terms *t = &record->terms;
    if (!(has_sound_cells(t) && tr_is_between(t->height, 0.02f, 1e3f) && tr_is_between(t->step, 0, 1e3f) &&
          tr_is_between(t->slope, 0, 8) && tr_is_between(t->jump_height, 0, 1e3f) &&
          tr_is_between(t->jump_distance, 0, 1e3f) && tr_is_between(t->drop, 0, 1e3f)))
        return "a setting of its NavSurface is not a number, or out of range";
    const tr_vec3 *points = tr_list_items(w, &record->points);
    tr_nav_faces faces = {0};
    for (size_t i = 0; i < record->parts.count; i++) {
        const tr_rigid_part *part = tr_list_get(w, &record->parts, i);
        if (!tr_part_fault(w, part, points, record->points.count)) tr_nav_add_faces(&faces, w, part, points);
    }
    const char *fault = tr_nav_graph_of_surface(g, *t, &faces);
    tr_array_free(&faces);
    return fault;
}

static uint64_t meshes_of(const tr_world *w, const tr_nav_record *record) {
    return tr_meshes_hash(w, tr_list_items(w, &record->parts), record->parts.count);
}

static tr_nav_chart *build(tr_nav_charts *charts, const tr_world *w, const tr_nav_record *record) {
    tr_nav_chart *chart = tr_alloc(sizeof *chart);
    *chart = (tr_nav_chart){record->map, record->stamp, meshes_of(w, record), .owner = charts};
    chart->graph.terms = (tr_nav_terms){.level = record->terms.level, .across = {1, 0}, .along = {0, 1}};
    chart->graph.pitch = 1;
    const char *fault = (record->terms.surface ? build_surface : build_grid)(&chart->graph, w, record);
    if (fault) tr_physics_complain(w, record->map, fault, "nothing can be walked on");
    tr_nav_overlay_init(&chart->present, &chart->graph);
    return chart;
}

static void free_chart(tr_nav_chart *chart) {
    tr_array_free(&chart->course.points);
    tr_nav_search_free(&chart->quick);
    tr_nav_search_free(&chart->budgeted);
    tr_nav_overlay_free(&chart->present);
    tr_nav_overlay_free(&chart->requested);
    tr_nav_graph_free(&chart->graph);
    tr_free(chart);
}

// ---- The cache ----

static void destroy(void *data) {
    tr_nav_charts *charts = data;
    for (size_t i = 0; i < charts->all.count; i++) free_chart(charts->all.at[i]);
    tr_array_free(&charts->all);
    tr_map_free(&charts->surveys);
    tr_mutex_destroy(&charts->lock);
    tr_free(charts);
}

static tr_nav_charts *charts_of(const tr_world *w) {
    static tr_mutex lock = TR_MUTEX_INIT;
    tr_nav_charts *charts = tr_world_module(w, MODULE);
    if (charts) return charts;
    tr_mutex_lock(&lock);
    if (!(charts = tr_world_module(w, MODULE))) {
        charts = tr_alloc_zero(sizeof *charts);
        tr_mutex_init(&charts->lock);
        // A cache is no part of what is const.
        tr_world_add_module((tr_world *)w, &(tr_module){MODULE, charts, .destroy = destroy});
    }
    tr_mutex_unlock(&lock);
    return charts;
}

// Takes the record's chart out of the list, if it has one.
static tr_nav_chart *take(tr_nav_charts *charts, const tr_nav_record *record) {
    for (size_t i = 0; i < charts->all.count; i++) {
        tr_nav_chart *chart = charts->all.at[i];
        if (chart->stamp != record->stamp || !tr_same(chart->map, record->map)) continue;
        tr_array_remove(&charts->all, i);
        return chart;
    }
    return NULL;
}

// Gives whether that changed the overlay.
static bool lay(const tr_world *w, tr_nav_overlay *overlay, const tr_nav_extras *extras) {
    if (overlay->stamp == extras->stamp) return false;
    overlay->stamp = extras->stamp;
    tr_nav_overlay_lay(overlay, tr_list_items(w, &extras->blocks), extras->blocks.count,
                       tr_list_items(w, &extras->bridges), extras->bridges.count);
    return true;
}

// Of those that no record has now, only the last used stays.
static void trim(tr_nav_charts *charts, const tr_world *w) {
    for (size_t i = 0, spares = 0; i < charts->all.count; i++) {
        const tr_nav_record *record = tr_nav_record_of(w, charts->all.at[i]->map);
        if ((record && record->stamp == charts->all.at[i]->stamp) || ++spares == 1) continue;
        free_chart(charts->all.at[i]);
        tr_array_remove(&charts->all, i--);
    }
}

tr_nav_chart *tr_nav_chart_open(const tr_world *w, const tr_nav_record *record) {
    tr_nav_charts *charts = charts_of(w);
    tr_mutex_lock(&charts->lock);
    tr_nav_chart *chart = take(charts, record);
    if (!chart) {
        trim(charts, w);
        chart = build(charts, w, record);
    }
    tr_array_insert(&charts->all, 0, chart);
    lay(w, &chart->present, &record->extras);
    return chart;
}

void tr_nav_chart_close(tr_nav_chart *chart) {
    tr_mutex_unlock(&chart->owner->lock);
}

void tr_nav_chart_lay_request(const tr_world *w, tr_nav_chart *chart, const tr_nav_request *request) {
    if (!chart->requested.graph) tr_nav_overlay_init(&chart->requested, &chart->graph);
    if (lay(w, &chart->requested, &request->extras)) chart->budgeted.overlay = NULL; // which starts it anew
}

void tr_nav_chart_renew(const tr_world *w, const tr_nav_record *record) {
    tr_nav_charts *charts = charts_of(w);
    tr_nav_chart *chart = take(charts, record);
    if (chart && chart->meshes == meshes_of(w, record))
        tr_array_insert(&charts->all, 0, chart);
    else if (chart)
        free_chart(chart);
}

void tr_nav_note_survey(const tr_world *w, const tr_nav_record *record, uint64_t print) {
    tr_map_set(&charts_of(w)->surveys, record->map.index, tr_mix64(print) + record->stamp);
}

bool tr_nav_was_surveyed(const tr_world *w, const tr_nav_record *record, uint64_t print) {
    uint64_t last;
    return tr_map_get(&charts_of(w)->surveys, record->map.index, &last) && last == tr_mix64(print) + record->stamp;
}
