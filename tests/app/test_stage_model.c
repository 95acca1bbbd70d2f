// Random changes and rewinds, against a model in which a scene is a file, a tick count and a set of wings.
#include "app/theatre.h"

#include "app/app.h"

enum { HALLS = 3, WINGS = 4, HISTORY = 40, STEPS = 150 };

typedef struct scene {
    int hall, ticks;
    int first_kept;            // the earliest tick that a rewind reaches
    unsigned wings[STEPS + 2]; // by tick, a bit for each that is wanted at its end
    bool has_hero;
} scene;

typedef struct model {
    scene stack[TR_MAX_STACK];
    int depth;
} model;

static model now, saved;

static scene *running(void) {
    return &now.stack[now.depth - 1];
}

static const char *hall_file(int hall) {
    return test_format("hall%d.json", hall);
}

static void model_tick(void) {
    scene *s = running();
    s->wings[s->ticks + 1] = s->wings[s->ticks];
    if (++s->ticks - s->first_kept > HISTORY) s->first_kept++;
}

static void model_enter(tr_change_kind kind, int hall, bool clear_stack) {
    const bool brings_hero = kind == TR_CHANGE_SWITCH && running()->has_hero;
    now.depth = kind == TR_CHANGE_PUSH ? now.depth + 1 : clear_stack ? 1 : now.depth;
    *running() = (scene){.hall = hall, .first_kept = 1, .has_hero = brings_hero || hall == 0};
}

static void model_restore(void) {
    now = saved;
    for (int i = 0; i < now.depth; i++) now.stack[i].first_kept = now.stack[i].ticks + 1;
}

// What was asked for in the background takes effect at the start of the next step.
static void finish(bool background) {
    if (background) steps(1), model_tick();
}

static void change_wing(test_random *random, bool adds, bool by_hook, bool background) {
    const int wing = test_random_int(random, 0, WINGS - 1);
    act(adds ? TR_CHANGE_ADD : TR_CHANGE_REMOVE, test_format("wing%d.json", wing), .by_hook = by_hook,
        .background = background);
    model_tick();
    unsigned *wings = &running()->wings[running()->ticks];
    *wings = adds ? *wings | 1U << wing : *wings & ~(1U << wing);
}

static void play_one(test_random *random) {
    const int what = test_random_int(random, 0, 11), hall = test_random_int(random, 0, HALLS - 1);
    const bool by_hook = test_random_below(random, 2), background = test_random_below(random, 3) == 0;
    const bool clear_stack = test_random_below(random, 4) == 0;
    if (what < 2) {
        const tr_change_kind kind = what ? TR_CHANGE_PUSH : TR_CHANGE_SWITCH;
        act(kind, hall_file(hall), .by_hook = by_hook, .background = background, .clear_stack = clear_stack);
        model_tick();
        model_enter(kind, hall, clear_stack);
        finish(background);
    } else if (what == 2 && now.depth > 1) {
        act(TR_CHANGE_POP, NULL, .by_hook = by_hook);
        now.depth--;
    } else if (what == 3) {
        act(TR_CHANGE_SAVE, "model", .by_hook = by_hook);
        model_tick();
        saved = now;
    } else if (what == 4 && saved.depth > 0) {
        act(TR_CHANGE_RESTORE, "model", .by_hook = by_hook, .background = background);
        model_restore();
        finish(background);
    } else if (what < 10) {
        change_wing(random, what < 8, by_hook, background);
    } else {
        const int back = test_random_int(random, 0, 4);
        const bool reaches = running()->ticks - back >= running()->first_kept;
        assert_int_equal(tr_rewind(top(), back), reaches);
        if (reaches) running()->ticks -= back;
    }
}

static void compare_scene(const tr_level *level, const scene *s) {
    const tr_world *w = level->world;
    assert_string_equal(strrchr(level->path, '/') + 1, hall_file(s->hall));
    assert_int_equal(tr_get(w, tr_find(w, test_format("hall%d", s->hall)), Usher)->ticks, s->ticks);
    size_t objects = 1 + s->has_hero;
    for (int wing = 0; wing < WINGS; wing++) {
        const tr_obj holder = tr_find_scene(w, test_format("wing%d.json", wing));
        assert_int_equal(tr_alive(w, holder), s->wings[s->ticks] >> wing & 1);
        if (!holder.index) continue;
        const bool is_loaded = tr_get(w, holder, tr_added_scene)->status == TR_SCENE_LOADED;
        assert_string_equal(tr_name_of(w, tr_first_child(w, holder)), is_loaded ? test_format("wing%d", wing) : "");
        objects += 1U + is_loaded;
    }
    assert_int_equal(tr_object_count(w), objects);
}

static void random_changes_and_rewinds_agree_with_the_model(void **state) {
    write_hall("hall0", "{\"name\": \"hero\", \"components\": [{\"type\": \"Persistent\"}]}");
    for (int i = 1; i < HALLS; i++) write_hall(test_format("hall%d", i), NULL);
    for (int i = 0; i < WINGS; i++) write_wing(test_format("wing%d", i));
    for (int seed = 1; seed <= test_iterations(8); seed++) {
        test_random random = {(uint64_t)seed};
        open_theatre("hall1", NULL, (tr_app_options){.check_rewind = seed % 4 == 0 ? 2 : 0});
        now = (model){.stack[0] = {.hall = 1, .first_kept = 1}, .depth = 1};
        saved.depth = 0;
        while (tr_app_steps(rig.app) < STEPS - 3) {
            play_one(&random);
            assert_int_equal(tr_app_depth(rig.app), now.depth);
            for (int i = 0; i < now.depth; i++)
                compare_scene(tr_app_level(rig.app, (size_t)i), &now.stack[now.depth - 1 - i]);
        }
        steps(2); // by when all that is wanted is there
        tr_each_object (top(), holder, .type = TR_TYPE(tr_added_scene))
            assert_int_equal(tr_get(top(), holder, tr_added_scene)->status, TR_SCENE_LOADED);
        assert_int_equal(usher()->failures, 0);
    }
}

TEST_MAIN(RIG_TEST(random_changes_and_rewinds_agree_with_the_model))
