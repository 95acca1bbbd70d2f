// Overlaps are looked for along the whole of each body's path, so that a fast one misses no trigger. Those of the last
// tick are kept in the world, and the difference gives the events.
#include "spatial/overlap.h"

#include <stdlib.h>

// Boxes that only touch do not overlap, however their positions were rounded.
#define TOUCH 0x1p-10

TR_STRUCT(tr_contact, (tr_obj, obj) (tr_obj, other) (uint32_t, layers));
TR_STRUCT(tr_contacts, (tr_list(tr_contact), sorted, .unsaved = true));

typedef struct tr_sighting {
    tr_contact contact;
    bool parting; // they overlapped as the tick began, and not as it ended
    tr_overlap_phase phase;
} tr_sighting;

// ---- Two paths ----

static bool inside(tr_point point, tr_bounds box) {
    return point.x > box.left && point.x < box.right && point.y > box.bottom && point.y < box.top;
}

// Narrows the part of a move during which one coordinate is between `low` and `high`.
static void clip(double from, double by, double low, double high, double *begins, double *ends) {
    if (by == 0) {
        if (from <= low || from >= high) *ends = -1;
        return;
    }
    *begins = tr_greater(*begins, ((by > 0 ? low : high) - from) / by);
    *ends = tr_lesser(*ends, ((by > 0 ? high : low) - from) / by);
}

static bool crosses(tr_point from, tr_point to, tr_bounds box) {
    double begins = 0, ends = 1;
    clip(from.x, to.x - from.x, box.left, box.right, &begins, &ends);
    clip(from.y, to.y - from.y, box.bottom, box.top, &begins, &ends);
    return begins < ends;
}

static tr_point position_at(const tr_point *points, size_t count, double time) {
    double place = time * (double)(count - 1);
    size_t i = (size_t)place;
    if (i + 1 >= count) return points[count - 1];
    return tr_point_along(points[i], tr_point_between(points[i], points[i + 1]), place - (double)i);
}

static double time_of(size_t point, size_t count) {
    return point + 1 < count ? (double)point / (double)(count - 1) : 1;
}

static void compare_paths(tr_overlaps *o, const tr_sensor *a, const tr_sensor *b) {
    const tr_point *a_points = o->path.at + a->first, *b_points = o->path.at + b->first;
    tr_bounds box = tr_bounds_grow((tr_bounds){-a->size.x, -a->size.y, b->size.x, b->size.y}, -TOUCH);
    tr_point from = tr_point_between(b_points[0], a_points[0]);
    bool began = inside(from, box), met = false;
    double time = 0;
    for (size_t i = 1, j = 1; time < 1;) {
        time = tr_lesser(time_of(i, a->count), time_of(j, b->count));
        i += time_of(i, a->count) == time;
        j += time_of(j, b->count) == time;
        tr_point to = tr_point_between(position_at(b_points, b->count, time), position_at(a_points, a->count, time));
        met = met || crosses(from, to, box);
        from = to;
    }
    if (met) {
        tr_array_push(&o->sightings,
                      (tr_sighting){.contact = {a->obj, b->obj, b->layers}, .parting = began && !inside(from, box)});
    }
}

// ---- Finding ----

static tr_bounds bounds_of_path(const tr_overlaps *o, const tr_sensor *sensor) {
    tr_bounds bounds = tr_bounds_at(o->path.at[sensor->first], sensor->size);
    for (size_t i = 1; i < sensor->count; i++)
        bounds = tr_bounds_join(bounds, tr_bounds_at(o->path.at[sensor->first + i], sensor->size));
    return bounds;
}

static void add_triggers(tr_overlaps *o, const tr_world *w, tr_obj obj) {
    tr_vec3 origin = tr_world_position(w, obj);
    tr_each (w, obj, tr_trigger, trigger) {
        tr_bounds box = tr_bounds_of(origin, trigger->box);
        if (!tr_bounds_sound(box) || !tr_enabled(w, obj, trigger)) continue;
        tr_point size = {trigger->box.width, trigger->box.height};
        tr_array_push(&o->sensors, (tr_sensor){obj, trigger->layers, trigger->senses, size, o->path.count, 1});
        tr_array_push(&o->path, (tr_point){box.left, box.bottom});
    }
}

static void index_sensors(tr_overlaps *o, tr_box_tree *tree, size_t first, size_t end) {
    tree->entries.count = 0;
    for (size_t i = first; i < end; i++) {
        const tr_sensor *sensor = &o->sensors.at[i];
        tr_array_push(&tree->entries, (tr_box_entry){bounds_of_path(o, sensor), sensor->layers, (uint32_t)i});
    }
    tr_box_tree_build(tree);
}

static void sense(tr_overlaps *o, const tr_sensor *sensor, tr_box_tree *tree) {
    tr_box_tree_find(tree, bounds_of_path(o, sensor), sensor->senses);
    for (size_t i = 0; i < tree->found.count; i++) {
        const tr_sensor *other = &o->sensors.at[tree->found.at[i]];
        if (!tr_same(other->obj, sensor->obj)) compare_paths(o, sensor, other);
    }
}

// A solid tile cannot be overlapped, so touching it is enough.
static bool touches_tile(tr_piece tile, tr_point size, tr_point from, tr_point to) {
    double depth = tile.solid ? -2 * TOUCH : TOUCH;
    tr_piece_widen(&tile, size);
    tr_impact impact;
    tile.solid = true;
    return tr_piece_depth(&tile, from) > depth || tr_piece_depth(&tile, to) > depth ||
           (tr_piece_stops(&tile, from, tr_point_between(from, to), TOUCH, &impact) &&
            crosses(from, to, tr_bounds_grow(tile.box, -TOUCH)));
}

static void sense_tiles(tr_overlaps *o, const tr_sensor *body, tr_survey *survey) {
    const tr_point *points = o->path.at + body->first, start = points[0], end = points[body->count - 1];
    for (size_t i = body->count > 1; i < body->count; i++) {
        tr_point from = points[i - (i > 0)], to = points[i];
        tr_bounds area = tr_bounds_join(tr_bounds_at(from, body->size), tr_bounds_at(to, body->size));
        tr_survey_find_triggers(survey, tr_bounds_grow(area, 2 * TOUCH), body->senses);
        for (size_t j = 0; j < survey->found.count; j++) {
            tr_piece tile = survey->found.at[j];
            if (!touches_tile(tile, body->size, from, to)) continue;
            bool parting = touches_tile(tile, body->size, start, start) && !touches_tile(tile, body->size, end, end);
            tr_array_push(&o->sightings,
                          (tr_sighting){.contact = {body->obj, tile.owner, tile.layers}, .parting = parting});
        }
    }
}

static void find_sightings(tr_overlaps *o, const tr_world *w, tr_survey *survey) {
    size_t body_count = o->sensors.count;
    o->sightings.count = 0;
    if (body_count == 0) return;
    tr_each_object (w, obj, .type = TR_TYPE(tr_trigger)) add_triggers(o, w, obj);
    index_sensors(o, &o->bodies, 0, body_count);
    index_sensors(o, &o->triggers, body_count, o->sensors.count);
    for (size_t i = 0; i < o->sensors.count; i++) {
        sense(o, &o->sensors.at[i], &o->bodies);
        if (i >= body_count) continue;
        sense(o, &o->sensors.at[i], &o->triggers);
        sense_tiles(o, &o->sensors.at[i], survey);
    }
}

// ---- Comparing with the last tick ----

// Also compares sightings, which start with their contact.
static int compare_contacts(const void *left, const void *right) {
    const tr_contact *a = left, *b = right;
    const uint32_t keys[][2] = {{a->obj.index, b->obj.index},
                                {a->obj.generation, b->obj.generation},
                                {a->other.index, b->other.index},
                                {a->other.generation, b->other.generation},
                                {a->layers, b->layers}};
    for (size_t i = 0; i < TR_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void sort_sightings(tr_overlaps *o) {
    if (o->sightings.count < 2) return;
    tr_sighting *all = o->sightings.at;
    qsort(all, o->sightings.count, sizeof *all, compare_contacts);
    size_t last = 0;
    for (size_t i = 1; i < o->sightings.count; i++) {
        if (compare_contacts(&all[last], &all[i]) == 0)
            all[last].parting &= all[i].parting;
        else
            all[++last] = all[i];
    }
    o->sightings.count = last + 1;
}

static void list_events(tr_overlaps *o, const tr_contact *old, size_t old_count) {
    o->events.count = 0;
    for (size_t i = 0, j = 0; i < old_count || j < o->sightings.count;) {
        int order = i == old_count ? 1 : j == o->sightings.count ? -1 : compare_contacts(&old[i], &o->sightings.at[j]);
        tr_sighting event = order < 0 ? (tr_sighting){.contact = old[i], .parting = true} : o->sightings.at[j];
        event.phase = order > 0 ? TR_OVERLAP_ENTER : event.parting ? TR_OVERLAP_LEAVE : TR_OVERLAP_STAY;
        tr_array_push(&o->events, event);
        i += order <= 0;
        j += order >= 0;
    }
}

static void remember(const tr_overlaps *o, tr_world *w) {
    size_t lasting = 0;
    bool changed = false;
    for (size_t i = 0; i < o->events.count; i++) {
        lasting += o->events.at[i].phase != TR_OVERLAP_LEAVE;
        changed |= o->events.at[i].phase != TR_OVERLAP_STAY;
    }
    if (!changed) return;
    tr_contacts *contacts = tr_single(w, tr_contacts);
    tr_contact *next = tr_list_resize(w, &contacts->sorted, tr_contact, lasting);
    for (size_t i = 0; i < o->events.count; i++)
        if (o->events.at[i].phase != TR_OVERLAP_LEAVE) *next++ = o->events.at[i].contact;
}

void tr_overlaps_report(tr_overlaps *o, tr_world *w, tr_survey *survey) {
    find_sightings(o, w, survey);
    o->sensors.count = o->path.count = 0;
    sort_sightings(o);
    const tr_contacts *old = tr_get_single(w, tr_contacts);
    list_events(o, tr_list_items(w, &old->sorted), old->sorted.count);
    remember(o, w);
    for (size_t i = 0; i < o->events.count; i++) {
        const tr_sighting *event = &o->events.at[i];
        tr_overlap overlap = {event->phase, event->contact.other, event->contact.layers};
        tr_event_send(w, event->contact.obj, TR_TYPE(tr_overlap), &overlap);
    }
}

void tr_overlaps_free(tr_overlaps *o) {
    tr_array_free(&o->path);
    tr_array_free(&o->sensors);
    tr_array_free(&o->sightings);
    tr_array_free(&o->events);
    tr_box_tree_free(&o->bodies);
    tr_box_tree_free(&o->triggers);
}
