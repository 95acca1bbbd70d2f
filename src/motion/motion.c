// A world's scratch for the motion layer, and how its events go out.
#include "motion/motion.h"

#include "world/modules.h"

#define MODULE "motion"

static void destroy(void *data) {
    tr_motion_scratch *scratch = data;
    tr_array_free(&scratch->visitors);
    tr_map_free(&scratch->visitor_places);
    tr_array_free(&scratch->volumes);
    tr_array_free(&scratch->passings);
    tr_array_free(&scratch->crossings);
    tr_array_free(&scratch->launches);
    tr_array_free(&scratch->hits);
    tr_free(scratch);
}

tr_motion_scratch *tr_motion_scratch_of(tr_world *w) {
    return tr_world_scratch(w, MODULE, sizeof(tr_motion_scratch), destroy);
}

void tr_motion_tell(tr_world *w, const tr_type *type, const void *event, tr_obj first, tr_obj second) {
    tr_queue_push(w, type, event);
    tr_event_send(w, first, type, event);
    tr_event_send(w, second, type, event);
}
