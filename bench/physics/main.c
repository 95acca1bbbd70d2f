// physics-bench: a whole tick of 1,000 boxes, beside a step of the same in Jolt alone. The two take
// turns, and must end with every box in the same place. First come twelve characters in a level, and with
// --characters only those.
#include "../frame_times.h"
#include "direct.h"

#include <troupe/physics.h>

#include <stdio.h>
#include <string.h>

enum { SIDE = 10, BOXES = SIDE * SIDE * SIDE, TICKS = 400, EMPTY_TICKS = 1000000 };

typedef struct workload {
    const char *name;
    float spacing, scatter, lift; // of the grid that the boxes start in
    int history;
    bool asleep;
} workload;

static const workload workloads[] = {
    {"heap", 1.5f, 0.24f, 1, 0, false},
    {"heap, with history", 1.5f, 0.24f, 1, 60, false},
    {"stacks", 1.02f, 0, 0.5f, 0, false},
    {"stacks, with history", 1.02f, 0, 0.5f, 60, false},
    {"falling, no contacts", 1.5f, 0, 1000, 0, false},
    {"asleep", 1.02f, 0, 0.5f, 0, true},
};

static void lay_out(const workload *load, tr_vec3 places[BOXES]) {
    tr_rng rng = tr_rng_seeded(1);
    for (int i = 0; i < BOXES; i++) {
        const int x = i % SIDE, z = i / SIDE % SIDE, y = i / (SIDE * SIDE);
        const tr_vec2 off = tr_vec2_scale(tr_rng_vec2(&rng, tr_v2(-1, -1), tr_v2(1, 1)), load->scatter);
        const float shift = load->scatter * 2 * (float)(y % 2);
        places[i] = tr_vec3_add(tr_vec3_scale(tr_v3((float)x, (float)y, (float)z), load->spacing),
                                tr_v3(off.x + shift, load->lift, off.y + shift));
    }
}

static bool measure(const workload *load) {
    static tr_vec3 places[BOXES];
    static tr_obj boxes[BOXES];
    const tr_vec3 floor = tr_v3(200, 1, 200);
    lay_out(load, places);
    direct *heap = direct_create(places, BOXES, floor, load->asleep);
    tr_world *w = tr_world_create(&(tr_world_options){.history = load->history});
    for (int i = 0; i < BOXES; i++)
        boxes[i] = tr_spawn_with(w, NULL, (tr_transform, .position = places[i]) (tr_rigid_body, .can_sleep = load->asleep, .asleep = load->asleep) (tr_rigid_collider));
    tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(0, -floor.y / 2, 0)) (tr_rigid_collider, .size = floor));

    double ours = 0, theirs = 0;
    for (int tick = 0; tick <= TICKS; tick++) {
        const double start = thread_time();
        tr_tick(w);
        const double between = thread_time();
        direct_step(heap, tr_dt(w), load->history > 0);
        if (tick == 0) continue; // which makes the bodies
        ours += between - start;
        theirs += thread_time() - between;
    }
    bool same = true;
    for (int i = 0; i < BOXES; i++)
        same &= tr_vec3_distance(tr_world_position(w, boxes[i]), direct_position(heap, i)) == 0;
    printf("%-22s troupe %6.3f ms   Jolt %6.3f ms   %.2fx%s\n", load->name, ours / (double)TICKS / 1e6,
           theirs / (double)TICKS / 1e6, ours / theirs, same ? "" : "   BUT THE RESULTS DIFFER");
    tr_world_destroy(w);
    direct_destroy(heap);
    return same;
}

// Characters run about and jump among the walls and steps of a level, and each looks 30 units ahead.
static void measure_characters(void) {
    enum { CHARACTERS = 12, BLOCKS = 200, RUN = 6000 };
    tr_world *w = tr_world_create(NULL);
    tr_rng *rng = tr_world_rng(w);
    tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(0, -0.5f, 0)) (tr_rigid_collider, .size = tr_v3(400, 1, 400)));
    for (int i = 0; i < BLOCKS; i++) {
        const tr_vec2 at = tr_rng_vec2(rng, tr_v2(-40, -40), tr_v2(40, 40));
        tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3(at.x, 0, at.y)) (tr_rigid_collider, .size = tr_v3(3, i % 2 ? 6 : 0.4f, 2)));
    }
    tr_obj runners[CHARACTERS];
    for (int i = 0; i < CHARACTERS; i++)
        runners[i] = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3((float)i * 2, 4, 0)) (tr_character_mover));

    double moving = 0, looking = 0;
    for (int tick = 0; tick < RUN; tick++) {
        const double start = thread_time();
        tr_tick(w);
        const double between = thread_time();
        for (int i = 0; i < CHARACTERS; i++) {
            tr_character_mover *mover = tr_mut(w, runners[i], tr_character_mover);
            const tr_vec3 eye = tr_vec3_add(tr_world_position(w, runners[i]), tr_v3(0, 1.5f, 0));
            if ((tick + 5 * i) % 90 == 0) {
                const tr_vec2 goal = tr_rng_vec2(rng, tr_v2(-30, -30), tr_v2(30, 30));
                mover->velocity = tr_vec3_scale(tr_vec3_normalize(tr_v3(goal.x - eye.x, 0, goal.y - eye.z)), 5.5f);
                if (mover->on_ground && goal.x > 15) mover->velocity.y = 5;
            }
            const tr_vec3 ahead = tr_vec3_add(eye, tr_vec3_scale(tr_vec3_normalize(mover->velocity), 30));
            tr_physics_raycast(w, eye, ahead, &(tr_physics_filter){.ignore = runners[i]}, &(tr_physics_hit){0});
        }
        moving += between - start;
        looking += thread_time() - between;
    }
    printf("%-22s troupe %6.3f ms   a ray %5.2f us   state %016llx\n", "12 characters", moving / ((double)RUN * 1e6),
           looking / ((double)(RUN * CHARACTERS) * 1e3), (unsigned long long)tr_hash(w));
    tr_world_destroy(w);
}

// With no bodies, this call is all that the system does.
static void measure_nothing(void) {
    tr_world *w = tr_world_create(NULL);
    tr_spawn_many(w, BOXES, NULL, (tr_transform, NULL));
    tr_tick(w);
    const double start = thread_time();
    for (int i = 0; i < EMPTY_TICKS; i++) tr_physics_sync(w);
    printf("%-22s troupe %6.0f ns\n", "no bodies", (thread_time() - start) / (double)EMPTY_TICKS);
    tr_world_destroy(w);
}

int main(int argc, char **argv) {
    tr_error error;
    if (!tr_physics_build(&error)) {
        tr_error_print(&error);
        return 1;
    }
    puts(tr_physics_build(NULL));
    measure_characters();
    if (argc > 1 && strcmp(argv[1], "--characters") == 0) return 0;
    bool same = true;
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) same &= measure(&workloads[i]);
    measure_nothing();
    return !same;
}
