// The test rig for apps.
#include "app/rig.h"

rig_state rig;

static void watch(tr_world *w, tr_obj obj, Runner *self, const tr_input *input) {
    (void)self;
    tr_mut(w, obj, tr_transform)->position.x += 1;
    seen now = {tr_pressed(input, "jump"), tr_released(input, "jump"), tr_held(input, "jump"), tr_axis(input, "move"),
                tr_pointer(input)};
    if (++rig.ticks <= RIG_MAX_TICKS) rig.seen[rig.ticks] = now;
    rig.presses += now.pressed;
    rig.releases += now.released;
    rig.now += rig.tick_cost;
}
TR_COMPONENT(Runner, .needs = TR_TYPES(tr_transform), .on_input = watch);

static uint64_t tell(void *context) {
    (void)context;
    return rig.now;
}

static void pass(void *context, uint64_t nanoseconds) {
    (void)context;
    rig.now += nanoseconds;
    rig.slept += nanoseconds;
}

const tr_clock rig_clock = {.now = tell, .sleep = pass};

tr_app *rig_start(const char *settings, const char *script, tr_app_options options) {
    rig_stop(NULL);
    rig.now = 1000 * SECOND;
    test_write_text("game/scene.json",
                    "{\"objects\": [{\"name\": \"runner\", \"components\": [{\"type\": \"Runner\"}]}]}");
    tr_error error;
    rig.config =
        tr_config_load(test_write_text("game/troupe.json", test_format("{\"troupe\": 1, %s}", settings)), &error);
    if (script) options.input = test_write_text("play.input", script);
    if (rig.config) rig.app = tr_app_create(rig.config, &options, &error);
    if (!rig.app) fail_msg("%s:%d:%d: %s", error.file, error.line, error.column, error.message);
    return rig.app;
}

void rig_frames(int count, uint64_t period) {
    for (int i = 0; i < count; i++) {
        rig.now += period;
        assert_true(tr_app_update(rig.app));
    }
}

void rig_finish(void) {
    for (int turns = 0; tr_app_update(rig.app); turns++) assert_true(turns < 100000);
}

float rig_x(void) {
    tr_world *w = tr_app_world(rig.app);
    return tr_world_position(w, tr_find(w, "runner")).x;
}

int rig_stop(void **state) {
    (void)state;
    tr_app_destroy(rig.app);
    tr_config_free(rig.config);
    memset(&rig, 0, sizeof rig);
    return 0;
}
