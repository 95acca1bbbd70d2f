// Cutting a wave into lanes, for threads to take, if what its systems have cost so far says that this pays.
//
// Time decides only who runs which rows. Lanes are always listed in serial order, and delivered in that order.
#include "sim/sim.h"

enum { RUNS_BETWEEN_SAMPLES = 32 };

static const float worth_sharing_ns = 60e3f; // of work that other threads could do: several times what waking one costs
static const float shortest_lane_ns = 5e3f;
static const float guessed_row_ns = 20;
static const float most_savings_ns = 20e6f; // either way, so that old luck is forgotten
static const float work_per_loss = 32;

static float row_ns(const tr_scheduled *entry) {
    return entry->cost.row_ns > 0 ? entry->cost.row_ns : guessed_row_ns;
}

static void add_whole_lane(tr_world *w, tr_scheduled *entry) {
    const tr_system *system = entry->system;
    if (system->primary) {
        if (entry->route.chunkings != w->chunkings) tr_route_lay(w, entry);
        if (!entry->route.stops.count) return;
    } else {
        entry->items = system->queue ? tr_type_state_of(w, system->queue->type).queue.count : 1;
        if (!entry->items) return;
    }
    tr_lane *lane = tr_array_add(&w->sim->lanes, 1);
    *lane = (tr_lane){.entry = entry, .rows = SIZE_MAX};
}

void tr_lanes_lay(tr_world *w, tr_scheduled *entries, size_t count) {
    w->sim->lanes.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!tr_scheduled_is_idle(&entries[i])) add_whole_lane(w, &entries[i]);
}

// Lanes of `limit` rows, or where chunks cannot be cut, of the fewest chunks that have that many.
static void add_short_lanes(tr_world *w, tr_scheduled *entry, size_t limit) {
    tr_lane *lane = NULL;
    for (uint32_t stop = 0; stop < entry->route.stops.count; stop++) {
        const uint32_t count = entry->route.stops.at[stop].chunk->count;
        for (uint32_t row = 0, taken = 0; row < count; row += taken) {
            if (!lane || lane->rows >= limit) {
                lane = tr_array_add(&w->sim->lanes, 1);
                *lane = (tr_lane){.entry = entry, .stop = stop, .row = row};
            }
            const size_t room = limit - lane->rows;
            taken = entry->system->cuts && room < count - row ? (uint32_t)room : count - row;
            lane->rows += taken;
        }
    }
}

// Counting takes a pass over the chunks, so between samples the last run's count will do.
static size_t likely_rows(const tr_scheduled *entry) {
    if (!entry->system->primary) return entry->items;
    if (entry->cost.runs_to_sample) return entry->cost.rows;
    size_t rows = 0;
    for (size_t i = 0; i < entry->route.stops.count; i++) rows += entry->route.stops.at[i].chunk->count;
    return rows;
}

bool tr_lanes_share(tr_world *w, tr_scheduled *entries, size_t count) {
    tr_sim *sim = w->sim;
    float total = 0, longest = 0; // of the systems that stay on one thread
    for (const tr_lane *lane = sim->lanes.at; lane < sim->lanes.at + sim->lanes.count; lane++) {
        const float cost = row_ns(lane->entry) * (float)likely_rows(lane->entry);
        total += cost;
        if (!lane->entry->system->splits && cost > longest) longest = cost;
    }
    // Room for any cut, so that a change of mind allocates nothing.
    const size_t most = (size_t)sim->outbox_count * TR_LANES_PER_THREAD;
    tr_array_reserve(&sim->lanes, sim->lanes.count + 2 * most);
    if (total - longest < worth_sharing_ns) return false;

    // Where other programs have the cores, sharing loses. Working a loss off alone holds it to a few percent.
    if (sim->savings < 0) {
        sim->savings += total / work_per_loss;
        return false;
    }

    const float lane_ns = tr_max(total / (float)most, shortest_lane_ns);
    sim->lanes.count = 0;
    for (tr_scheduled *entry = entries; entry < entries + count; entry++) {
        const float rows = lane_ns / row_ns(entry);
        if (tr_scheduled_is_idle(entry)) continue;
        if (entry->system->splits && rows < (float)INT32_MAX)
            add_short_lanes(w, entry, (size_t)rows + 1);
        else
            add_whole_lane(w, entry);
    }
    return sim->lanes.count > 1;
}

void tr_lanes_account(tr_sim *sim, uint64_t wall) {
    uint64_t work = 0;
    for (size_t i = 0; i < sim->lanes.count; i++) work += sim->lanes.at[i].ended - sim->lanes.at[i].started;
    const float savings = sim->savings + (float)work - (float)wall;
    sim->savings = tr_clamp(savings, -most_savings_ns, most_savings_ns);
}

// The lower of the last two samples counts, since a thread that lost its core gives one that is far too high.
static void add_sample(tr_cost *cost, float sample) {
    const bool surprising = sample > 2 * cost->last_sample || 2 * sample < cost->last_sample;
    cost->row_ns = cost->last_sample > 0 && cost->last_sample < sample ? cost->last_sample : sample;
    cost->last_sample = sample;
    cost->runs_to_sample = surprising ? 0 : RUNS_BETWEEN_SAMPLES;
}

void tr_lanes_learn(tr_sim *sim) {
    for (const tr_lane *lane = sim->lanes.at, *end = lane + sim->lanes.count; lane < end;) {
        tr_scheduled *entry = lane->entry;
        uint64_t spent = 1; // zero would read as no sample
        for (entry->cost.rows = 0; lane < end && lane->entry == entry; lane++) {
            spent += lane->ended - lane->started;
            entry->cost.rows += lane->rows;
        }
        if (entry->cost.runs_to_sample)
            entry->cost.runs_to_sample--;
        else
            add_sample(&entry->cost, (float)spent / (float)entry->cost.rows);
    }
}
