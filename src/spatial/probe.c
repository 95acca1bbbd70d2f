// Questions about one body's box and the pieces near it.
#include "spatial/probe.h"

// Pieces are listed this far around what is asked for, so that one listing serves an ordinary tick.
#define MARGIN 0.25

bool tr_probe_begin(tr_probe *probe, tr_survey *survey, tr_obj self, const tr_body *body, tr_vec3 position) {
    tr_bounds box = tr_bounds_of(position, body->box);
    double distance = tr_greater(fabs(box.left), fabs(box.bottom));
    if (!tr_bounds_sound(box) || distance > TR_BODY_MAX_DISTANCE) return false;
    double slack = tr_greater(0x1p-10, (distance + (double)TR_BODY_MAX_TRAVEL) * 0x1p-20); // 8 float steps or more
    *probe = (tr_probe){
        .survey = survey,
        .self = self,
        .layers = body->blocked_by,
        .at = {box.left, box.bottom},
        // A smaller box would slip between two tiles.
        .size = {tr_greater(body->box.width, 4 * slack), tr_greater(body->box.height, 4 * slack)},
        .slack = slack,
        .max_slope = tr_within(body->max_slope, 0, 8),
        .listed = {INFINITY, INFINITY, -INFINITY, -INFINITY},
    };
    return true;
}

static const tr_pieces *pieces_in(tr_probe *probe, tr_bounds area) {
    tr_pieces *pieces = &probe->survey->found;
    area = tr_bounds_grow(area, 4 * probe->slack);
    if (!tr_bounds_hold(probe->listed, area)) {
        probe->listed = tr_bounds_grow(area, MARGIN);
        tr_survey_find_terrain(probe->survey, probe->listed, probe->layers, probe->self);
        for (size_t i = 0; i < pieces->count; i++) tr_piece_widen(&pieces->at[i], probe->size);
    }
    return pieces;
}

// The widened pieces that the box may meet while it moves `by`. They last until the next call of any kind.
static const tr_pieces *pieces_along(tr_probe *probe, tr_point by) {
    return pieces_in(probe, tr_bounds_join(tr_bounds_at(probe->at, probe->size),
                                           tr_bounds_at(tr_point_along(probe->at, by, 1), probe->size)));
}

static const tr_pieces *pieces_here(tr_probe *probe) {
    return pieces_along(probe, (tr_point){0, 0});
}

// ---- Ladders ----

static bool spans_middle(const tr_probe *probe, const tr_piece *piece) {
    double half = probe->size.x / 2;
    return probe->at.x >= piece->box.left + half && probe->at.x < piece->box.right - half;
}

// A listed ladder that has some part between two heights, in line with the probe's middle.
static bool find_ladder(const tr_probe *probe, double low, double high, tr_piece *ladder) {
    const tr_pieces *pieces = &probe->survey->found;
    for (size_t i = 0; i < pieces->count; i++) {
        const tr_piece *piece = &pieces->at[i];
        if (piece->ladder && spans_middle(probe, piece) && low < piece->box.top &&
            high >= piece->box.bottom + probe->size.y) {
            if (ladder) *ladder = *piece;
            return true;
        }
    }
    return false;
}

static bool find_ladder_under(const tr_probe *probe, double y, tr_piece *ladder) {
    return find_ladder(probe, y - 3 * probe->slack, y - 3 * probe->slack, ladder);
}

bool tr_probe_ladder_behind(tr_probe *probe, tr_piece *ladder) {
    pieces_here(probe);
    return find_ladder(probe, probe->at.y + probe->slack, probe->at.y + probe->size.y - probe->slack, ladder);
}

bool tr_probe_ladder_below(tr_probe *probe, tr_piece *ladder) {
    pieces_here(probe);
    return find_ladder_under(probe, probe->at.y, ladder);
}

double tr_probe_ladder_room(tr_probe *probe, double rise) {
    const tr_pieces *pieces = pieces_along(probe, (tr_point){0, rise});
    for (size_t i = 0; i < pieces->count; i++) {
        const tr_piece *piece = &pieces->at[i];
        double room = piece->box.top - probe->at.y;
        if (piece->ladder && piece->platform && spans_middle(probe, piece) && room > probe->slack)
            rise = tr_lesser(rise, room);
    }
    return rise;
}

// ---- Obstacles and floors ----

static bool blocks(const tr_probe *probe, const tr_piece *piece) {
    if (!piece->platform) return piece->solid;
    return !probe->dropping && !(probe->climbing && find_ladder_under(probe, piece->box.top, NULL));
}

bool tr_probe_cast(tr_probe *probe, tr_point by, tr_probe_hit *hit) {
    const tr_pieces *pieces = pieces_along(probe, by);
    const tr_piece *first = NULL;
    tr_impact best = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        const tr_piece *piece = &pieces->at[i];
        tr_impact impact;
        if (!tr_piece_stops(piece, probe->at, by, probe->slack, &impact) || !blocks(probe, piece)) continue;
        if (!first || impact.order < best.order || (impact.order == best.order && impact.normal.y > best.normal.y)) {
            first = piece;
            best = impact;
        }
    }
    if (first) *hit = (tr_probe_hit){best.time, best.normal, *first};
    return first != NULL;
}

bool tr_probe_floor_ahead(tr_probe *probe, double direction, tr_piece *floor) {
    const tr_pieces *pieces = pieces_here(probe);
    double x = probe->at.x, ahead = x + direction * probe->slack, highest = -INFINITY;
    for (size_t i = 0; i < pieces->count; i++) {
        const tr_piece *piece = &pieces->at[i];
        if (ahead <= piece->box.left || ahead >= piece->box.right) continue;
        double top = tr_piece_top(piece, ahead);
        bool level = top == piece->box.top;
        if (top > highest && fabs(tr_piece_top(piece, x) - probe->at.y) <= probe->slack && blocks(probe, piece) &&
            (level || tr_probe_can_stand(probe, piece->normal))) {
            highest = top;
            *floor = *piece;
        }
    }
    return highest > -INFINITY;
}

double tr_probe_ground_gap(tr_probe *probe, const tr_piece *floor) {
    const tr_pieces *pieces = pieces_here(probe);
    bool sloped = false;
    for (size_t i = 0; i < pieces->count; i++) sloped |= pieces->at[i].normal.y > 0;
    if (!sloped) return 0;

    double half = probe->size.x / 2, reach = half * probe->max_slope + 2 * probe->slack, least = reach, gap = 0;
    pieces = pieces_along(probe, (tr_point){0, -reach});
    for (size_t i = 0; i < pieces->count; i++) {
        const tr_piece *piece = &pieces->at[i];
        if (!blocks(probe, piece) || !spans_middle(probe, piece)) continue;
        // A widened slope has the height of the box's uphill corner, which lies `half` beyond its middle.
        double drop = probe->at.y - tr_piece_top(piece, probe->at.x + (piece->normal.x < 0 ? -half : half));
        if (drop < -probe->slack || drop >= least) continue;
        least = drop;
        gap = drop > probe->slack && (piece->normal.y > 0 || floor->normal.y > 0) ? drop : 0;
    }
    return gap;
}

// ---- Getting out ----

static const tr_point directions[] = {{0, 1}, {-1, 0}, {1, 0}, {0, -1}};

enum { MAX_ESCAPE = 16, MAX_CORNER_PIECES = 8 };

typedef struct escape {
    tr_point to;
    double length; // at first, the most that is looked at
    bool found;
} escape;

// Half the slack, so that a body that is left alone is clear of the depth at which a cast overlooks a piece.
static bool traps(const tr_probe *probe, const tr_piece *piece, tr_point point) {
    return piece->solid && tr_piece_depth(piece, point) > probe->slack / 2;
}

// Tries going straight on from `from`, which is `gone` from the probe, in each direction until nothing is in the way.
static void try_straight(const tr_probe *probe, const tr_pieces *pieces, tr_point from, double gone, escape *best) {
    for (size_t d = 0; d < TR_COUNT(directions); d++) {
        for (double way = 0; gone + way < best->length;) {
            tr_point point = tr_point_along(from, directions[d], way);
            double further = 0;
            for (size_t i = 0; i < pieces->count; i++)
                if (traps(probe, &pieces->at[i], point))
                    further = tr_greater(further, tr_piece_way_out(&pieces->at[i], point, directions[d]));
            if (further == 0) *best = (escape){point, gone + way, true};
            way += further;
        }
    }
}

// In a corner no straight way is short: tries leaving one piece first.
static void try_corners(const tr_probe *probe, const tr_pieces *pieces, escape *best) {
    for (size_t i = 0, tried = 0; i < pieces->count && tried < MAX_CORNER_PIECES; i++) {
        if (!traps(probe, &pieces->at[i], probe->at)) continue;
        tried++;
        for (size_t d = 0; d < TR_COUNT(directions); d++) {
            double way = tr_piece_way_out(&pieces->at[i], probe->at, directions[d]);
            try_straight(probe, pieces, tr_point_along(probe->at, directions[d], way), way, best);
        }
    }
}

bool tr_probe_escape(tr_probe *probe) {
    const tr_pieces *pieces = pieces_here(probe);
    bool trapped = false;
    for (size_t i = 0; i < pieces->count; i++) trapped |= traps(probe, &pieces->at[i], probe->at);
    for (int reach = 1; trapped && reach <= MAX_ESCAPE; reach *= 4) {
        pieces = pieces_in(probe, tr_bounds_grow(tr_bounds_at(probe->at, probe->size), reach));
        escape best = {.length = reach};
        try_straight(probe, pieces, probe->at, 0, &best);
        if (reach < MAX_ESCAPE) try_corners(probe, pieces, &best);
        if (best.found) probe->at = best.to;
        trapped = !best.found;
    }
    return !trapped;
}
