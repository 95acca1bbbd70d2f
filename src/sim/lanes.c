// Cutting a wave into lanes, for threads to take, if what its systems have cost so far says that this pays.
//
// Time decides only who runs which rows. Tasks are always listed in serial order, and delivered in that order.
#include "sim/sim.h"

enum {
    WORTH_SHARING_NS = 60000, // of work that other threads could do: several times what waking one costs
    SHORTEST_LANE_NS = 5000,
    GUESSED_ROW_NS = 20,
    RUNS_BETWEEN_SAMPLES = 16,
};

static float row_ns(const tr_scheduled *entry) {
    return entry->cost.row_ns > 0 ? entry->cost.row_ns : GUESSED_ROW_NS;
}

static tr_lane *open_lane(tr_sim *sim, tr_scheduled *entry) {
    tr_lane *lane = tr_array_add(&sim->lanes, 1);
    *lane = (tr_lane){.entry = entry, .first = sim->tasks.count};
    return lane;
}

static void add_task(tr_sim *sim, tr_lane *lane, uint32_t block, uint32_t first_row, uint32_t end_row) {
    *tr_array_add(&sim->tasks, 1) =
        (tr_task){.entry = lane->entry, .block = block, .first_row = first_row, .end_row = end_row};
    lane->count++;
    lane->rows += end_row - first_row;
}

// Gives the entry lanes of about `limit` rows, and returns how many rows it has.
static size_t add_lanes(tr_world *w, tr_scheduled *entry, size_t limit) {
    tr_sim *sim = w->sim;
    const tr_system *system = entry->system;
    if (!system->primary) {
        entry->items = system->queue ? tr_type_state_of(w, system->queue->type).queue.count : 1;
        if (entry->items) add_task(sim, open_lane(sim, entry), 0, 0, (uint32_t)entry->items);
        return entry->items;
    }
    size_t rows = 0;
    tr_lane *lane = NULL;
    for (size_t i = 0; i < entry->tables.count; i++) {
        tr_each_chunk(w, entry->tables.at[i], block) {
            const uint32_t count = tr_chunk_at(w, block)->count;
            for (uint32_t first = 0, end = 0; first < count; first = end) {
                if (!lane || lane->rows >= limit) lane = open_lane(sim, entry);
                const size_t room = limit - lane->rows;
                end = system->cuts && room < count - first ? first + (uint32_t)room : count;
                add_task(sim, lane, block, first, end);
            }
            rows += count;
        }
    }
    return rows;
}

void tr_lanes_lay(tr_world *w, tr_scheduled *entries, size_t count) {
    tr_sim *sim = w->sim;
    sim->tasks.count = sim->lanes.count = 0;
    for (tr_scheduled *entry = entries; entry < entries + count; entry++)
        entry->rows = entry->tables.count || !entry->system->primary ? add_lanes(w, entry, SIZE_MAX) : 0;
    if (sim->tasks.count > sim->peaks.tasks) sim->peaks.tasks = sim->tasks.count;
}

bool tr_lanes_share(tr_world *w, tr_scheduled *entries, size_t count) {
    tr_sim *sim = w->sim;
    float total = 0, longest = 0; // of the systems that stay on one thread
    for (const tr_lane *lane = sim->lanes.at; lane < sim->lanes.at + sim->lanes.count; lane++) {
        const float cost = row_ns(lane->entry) * (float)lane->rows;
        total += cost;
        if (!lane->entry->system->splits && cost > longest) longest = cost;
    }
    // Room for any cut, so that a change of mind allocates nothing.
    const size_t most = (size_t)sim->outbox_count * TR_LANES_PER_THREAD;
    tr_array_reserve(&sim->tasks, sim->tasks.count + most + 1);
    tr_array_reserve(&sim->lanes, sim->lanes.count + most + 1);
    if (total - longest < WORTH_SHARING_NS) return false;

    const float lane_ns = total / (float)most > SHORTEST_LANE_NS ? total / (float)most : SHORTEST_LANE_NS;
    sim->tasks.count = sim->lanes.count = 0;
    for (tr_scheduled *entry = entries; entry < entries + count; entry++) {
        const float rows = lane_ns / row_ns(entry);
        const bool whole = !entry->system->splits || rows >= (float)entry->rows;
        if (entry->rows) add_lanes(w, entry, whole ? SIZE_MAX : (size_t)rows + 1);
    }
    return sim->lanes.count > 1;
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
        for (; lane < end && lane->entry == entry; lane++) spent += lane->ended - lane->started;
        if (entry->cost.runs_to_sample)
            entry->cost.runs_to_sample--;
        else
            add_sample(&entry->cost, (float)spent / (float)entry->rows);
    }
}
