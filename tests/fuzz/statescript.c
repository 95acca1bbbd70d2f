// Statescript and behaviour trees: a script is read, run, rewound, edited and ended. Its first word says which it is,
// and a piece called "edited" is its next edition.
#include "harness/studio.h"

#include "saved/saved.h"

#include <troupe/unstable/assets.h>

// A script can make more of itself without end, as any code can.
enum { TICKS = 6, MOST_COMPONENTS = 100 };

TR_ENUM(Mood, CALM, ANGRY = 4);
TR_STRUCT(Runner, (float, speed, .init = 5, .min = 0, .max = 100) (int8_t, small) (bool, can_move) (Mood, mood)
                  (uint64_t, wide) (tr_vec2, size) (float, slots[3]) (tr_color, tint) (tr_name, word) (tr_obj, friend));
TR_COMPONENT(Runner);
TR_STRUCT(Health, (float, points, .init = 100));
TR_COMPONENT(Health);
TR_STRUCT(Untouchable, (float, strength));
TR_COMPONENT(Untouchable);
TR_STRUCT(Damage, (tr_obj, victim) (tr_obj, by) (float, amount));
TR_STRUCT(Dealt, (float, amount));
TR_STRUCT(Flash, (float, spread));

// A state of the game's own.
TR_STRUCT(Glow, (int32_t, ticks, .init = 3));
static int64_t glows_open; // those that have begun and not ended

static void begin_glow(tr_world *w, tr_obj o, Glow *self) {
    glows_open++;
}

static bool glow(tr_world *w, tr_obj o, Glow *self) {
    return self->ticks > 0 && --self->ticks > 0;
}

static void end_glow(tr_world *w, tr_obj o, Glow *self) {
    glows_open--;
}
TR_NODE(Glow, .on_begin = begin_glow, .on_tick = glow, .on_end = end_glow);

static tr_leaf_status think_of_glow(tr_world *w, tr_obj o, Glow *self, float dt) {
    return glow(w, o, self) ? TR_LEAF_RUNNING : TR_LEAF_DONE;
}
TR_LEAF(Glow, .on_begin = begin_glow, .on_think = think_of_glow, .on_end = end_glow);

TR_STRUCT(Near, (tr_vec2, where) (Mood, mood) (tr_name, word) (int8_t, small) (bool, flag));

static bool is_near(const tr_world *w, tr_obj o, const Near *self) {
    return self->flag;
}
TR_LEAF(Near, .test = is_near);

static bool is_crowded(tr_world *w) {
    size_t count = 0;
    tr_each_object (w, o, .inactive = true) count += tr_components_of(w, o, NULL, 0);
    return count > MOST_COMPONENTS;
}

static void tick(tr_world *w) {
    static const char *const actions[] = {"fire", "rocket", "barrier", "recall", "heal", "reload", "ultimate"};
    for (size_t i = 0; i < TR_COUNT(actions); i++) tr_input_set(w, 0, actions[i], (tr_tick_count(w) + i) % 3 != 0);
    if (tr_tick_count(w) == 2) tr_send(w, tr_find(w, "hero"), Dealt, .amount = 100);
    if (!is_crowded(w)) tr_tick(w);
}

static tr_world *make_world(void) {
    tr_world *w = tr_world_create(&(tr_world_options){.tick_rate = 5, .history = 2});
    tr_world_set_assets(w, studio.assets);
    tr_world_set_prefabs(w, studio.prefabs);
    return w;
}

static void end_all(tr_world *w) {
    tr_each_object (w, o, .inactive = true) tr_destroy_later(w, o);
    tick(w);
    tr_world_destroy(w);
}

// Ticks that are run again give the same. Then the saved game goes on with the next edition of the script.
static void play(bool is_tree, tr_bytes *saved) {
    tr_world *w = make_world();
    const tr_obj hero = tr_spawn_with(w, "hero", (tr_transform) (Runner) (Health));
    tr_spawn_with(w, "foe", (tr_transform, .position = tr_v3(1, 0, 0)) (Runner, .friend = hero) (Health));
    if (is_tree)
        tr_add(w, hero, tr_behavior, .tree.path = tr_intern("in.states"));
    else
        tr_start_statescript(w, hero, "in.states");
    for (int i = 0; i < TICKS; i++) tick(w);
    const uint64_t hash = tr_hash(w);
    const int64_t open = glows_open;
    if (tr_tick_count(w) == TICKS && tr_rewind(w, 2)) {
        for (int i = 0; i < 2; i++) tick(w);
        assert_int_equal(tr_hash(w), hash);
    }
    glows_open = open;
    assert_true(tr_saved_encode(w, saved, NULL));
    tr_state_view views[8];
    if (tr_has(w, hero, tr_statescript))
        tr_statescript_states(w, tr_get(w, hero, tr_statescript), views, TR_COUNT(views));
    end_all(w);
    assert_int_equal(glows_open, 0); // whatever was begun has been ended, once
}

static void play_edited(const tr_bytes *edition, const tr_bytes *plain) {
    const tr_bytes copy = *edition;
    fuzz_put_file("in.states", copy.at, copy.count);
    studio_open();
    tr_world *w = make_world();
    tr_error error = {0};
    tr_saved *saved = tr_saved_open(plain->at, plain->count, NULL, &error);
    fuzz_expect(saved && tr_saved_restore(w, saved, &error), &error);
    tr_saved_close(saved);
    for (int i = 0; i < 2; i++) tick(w);
    end_all(w);
    studio_close();
}

static bool run(tr_reader input) {
    fuzz_put_input(input, "in.states");
    studio_open();
    glows_open = 0;
    tr_error error = {0};
    tr_bytes saved = {0};
    const bool is_tree = input.left > 0 && *input.at == 'b';
    const tr_type *kind = is_tree ? TR_TYPE(tr_behavior_file) : TR_TYPE(tr_statescript_file);
    const bool read = tr_assets_check(studio.assets, kind, tr_intern("in.states"), &error);
    if (read) play(is_tree, &saved);
    studio_close();
    if (read && fuzz_file("edited")) play_edited(fuzz_file("edited"), &saved);
    tr_array_free(&saved);
    return read || fuzz_refused_at_a_place(&error);
}

static void prepare(void) {
    fuzz_put_files("tests/statescript/hero/*");
    fuzz_seed_files("", "tests/statescript/hero/*.states tests/fuzz/seeds/*.states tests/ai/guard.tree");
    const char *tree = test_read_text(test_source_path("tests/fuzz/seeds/branches.tree"));
    fuzz_seed_text(test_format("%s" FUZZ_BREAK "edited\n%s", tree, tree));
    const char *text = test_read_text(test_source_path("tests/fuzz/seeds/states.states"));
    fuzz_seed_text(test_format("%s" FUZZ_BREAK "edited\n%s", text, text));
}

const fuzz_target fuzz_this = {prepare, run, "src/statescript/*.c src/ai/tree_read.c src/ai/leaves.c"};
