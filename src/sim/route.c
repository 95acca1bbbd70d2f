// A system's route: the chunks that it visits, with their columns, in one flat list.
//
// Following the tables' chains costs several dependent loads for each chunk, which is most of a small one's sweep. From
// the list, a sweep knows where it goes next, and fetches ahead.
#include "sim/sim.h"

void tr_route_lay(const tr_world *w, tr_scheduled *entry) {
    const tr_system *system = entry->system;
    tr_route *route = &entry->route;
    route->stops.count = route->columns.count = 0;
    for (size_t i = 0; i < entry->tables.count; i++) {
        tr_each_chunk(w, entry->tables.at[i], block) {
            tr_array_push(&route->stops, (tr_stop){tr_chunk_at(w, block), block});
            for (size_t j = 0; j < system->siblings.count; j++)
                tr_array_push(&route->columns, tr_column(w, block, w->types.at[system->siblings.at[j].type]));
        }
    }
    route->chunkings = w->chunkings;
}

void tr_route_free(tr_route *route) {
    tr_array_free(&route->stops);
    tr_array_free(&route->columns);
}
