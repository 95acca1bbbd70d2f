// Ticks a scene three times and prints where its mover ends up: main SCENE [GAME_MODULE].
#include <troupe/core.h>

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc > 2 && !dlopen(argv[2], RTLD_NOW)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    tr_world *w = tr_world_create(NULL);
    tr_error error;
    bool loaded = argc > 1 && tr_scene_load(w, argv[1], &error);
    if (loaded) {
        for (int i = 0; i < 3; i++) tr_tick(w);
        printf("x = %g\n", (double)tr_world_position(w, tr_find(w, "mover")).x);
    }
    tr_world_destroy(w);
    return !loaded;
}
