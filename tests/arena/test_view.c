// What a player sees and hears, down to the draw list and the mixer.
#include "draw/list.h"
#include "match/match.h"
#include "range.h"
#include "support/log.h"
#include "view/scenery.h"

#include <troupe/unstable/netsim.h>

#include <dirent.h>

static const tr_vec3 ORIGIN = {0}, OUTWARD = {0, 0, 1};

static tr_world *w, *stage;
static tr_obj camera;
static tr_draw_list list;

static void draw(void) {
    tr_frame frame = {.alpha = 1};
    const tr_view view = tr_camera_view(w, &frame, 320, 180);
    tr_draw_begin(&list, w, &frame, &view);
    tr_draw_end(&list, w, &frame);
}

static void pass_cues_on(void) {
    size_t count;
    const tr_cue *cues = tr_cues_take(w, &count);
    for (size_t i = 0; i < count; i++) view_cue(NULL, w, &cues[i]);
}

// As an app would, though it draws only at the end.
static void watch(double seconds) {
    for (int ticks = (int)(seconds * 60 + 0.5); ticks > 0; ticks--) {
        tr_tick(w);
        pass_cues_on();
    }
    draw();
}

static int open_view(void **state) {
    test_log_capture();
    w = range_open();
    camera = tr_spawn_with(w, "camera",
                           (Viewpoint) (tr_camera, .lens = TR_LENS_PERSPECTIVE, .hidden_layers = TR_LAYER(UNSEEN_LAYER)));
    draw();
    stage = scenery_of(w)->world;
    return 0;
}

static int close_view(void **state) {
    test_log_release();
    tr_draw_list_free(&list);
    list = (tr_draw_list){0};
    if (test_log_count("warn: ") + test_log_count("error: ") > 0) fail_msg("%s", test_log_text());
    return 0;
}

// The hero of whoever sits at this machine.
static tr_obj own_hero(int card) {
    const tr_obj hero = range_hero(0, card, ORIGIN);
    tr_mut(w, seat_object(w, 0), Seat)->player = tr_mut(w, hero, tr_controlled)->player = 0;
    watch(0.05);
    return hero;
}

static void fire_at(tr_obj hero, tr_vec3 point) {
    range_aim(hero, point);
    range_hold(hero, "fire", 1);
    watch(1.0 / 60);
    range_hold(hero, "fire", 0);
    watch(0.4);
}

static const StandIn *stand_in(tr_obj original) {
    return stand_in_of(scenery_of(w), original);
}

// ---- Contacts ----

static int marks_near(MarkKind kind, tr_vec3 point, float reach) {
    int count = 0;
    tr_each_object (stage, o, .type = TR_TYPE(Mark)) {
        const Contact *contact = &tr_get(stage, o, Mark)->contact;
        count += contact->kind == kind && tr_vec3_distance(contact->at, point) < reach;
    }
    return count;
}

static void a_scorch_mark_replaces_the_bullet_holes_under_it_and_no_others(void **state) {
    const tr_vec3 target = {0, 3, -8}, beside = {0.4f, 3.2f, -8}, away = {4, 3, -8}, behind = {0, 3, -8.2f};
    range_wall(tr_v3(0, 3, -8.1f), tr_v3(12, 6, 0.2f));
    const tr_obj gunner = own_hero(FLICKER), tank = range_hero(2, ANVIL, tr_v3(1, 0, 0));
    fire_at(gunner, target);
    fire_at(gunner, beside);
    fire_at(gunner, away);
    fire_at(range_hero(4, FLICKER, tr_v3(0, 0, -16)), behind);
    assert_int_equal(marks_near(MARK_HOLE, target, 9), 4);

    fire_at(tank, target);
    assert_int_equal(marks_near(MARK_SCORCH, target, 0.5f), 1);
    assert_int_equal(marks_near(MARK_HOLE, target, 9), 2);
    assert_int_equal(marks_near(MARK_HOLE, away, 0.1f) + marks_near(MARK_HOLE, behind, 0.1f), 2);

    fire_at(gunner, target);
    assert_int_equal(marks_near(MARK_HOLE, target, 0.1f) + marks_near(MARK_SCORCH, target, 0.5f), 2);
}

static void marks_that_overlap_lie_off_the_wall_and_are_drawn_oldest_first(void **state) {
    test_random random = {5};
    for (int i = 0; i < 400; i++) {
        const bool scorches = test_random_below(&random, 25) == 0;
        const float x = test_random_float(&random, -4, 4), y = test_random_float(&random, 0, 3);
        tr_defer(stage, Contact, .kind = scorches ? MARK_SCORCH : MARK_HOLE, .at = tr_v3(x, y, 0), .normal = OUTWARD,
                 .radius = scorches ? 0.8f : 0.07f);
        if (i % 50 == 49) tr_tick(stage);
    }
    assert_int_in_range(marks_near(MARK_HOLE, ORIGIN, 9) + marks_near(MARK_SCORCH, ORIGIN, 9), 40, MOST_MARKS);
    int overlaps = 0;
    tr_each_object (stage, under, .type = TR_TYPE(Mark)) {
        assert_true(tr_world_position(stage, under).z > 0.02f);
        tr_each_object (stage, over, .type = TR_TYPE(Mark)) {
            const Mark *a = tr_get(stage, under, Mark), *b = tr_get(stage, over, Mark);
            const float gap = tr_vec3_distance(a->contact.at, b->contact.at) - a->contact.radius - b->contact.radius;
            if (a->serial >= b->serial || gap >= 0) continue;
            overlaps++;
            assert_int_equal(a->contact.kind, MARK_SCORCH);
            assert_true(tr_get(stage, under, tr_sprite)->order < tr_get(stage, over, tr_sprite)->order);
        }
    }
    assert_true(overlaps > 0);
}

static void a_mark_shrinks_from_an_edge_and_none_is_left_on_what_moves(void **state) {
    const tr_obj wall = range_wall(tr_v3(0, 5, -1), tr_v3(4, 4, 2));
    Contact middle = {MARK_SCORCH, {0, 5, 0.1f}, {0.125f, 0, 1}, .radius = 1},
            edge = {MARK_SCORCH, {1.5f, 5, 0}, OUTWARD, .radius = 1};
    assert_true(fit_contact(w, &middle) && fit_contact(w, &edge));
    assert_true(middle.radius == 1 && fabsf(middle.at.z) < 1e-3f && middle.normal.z > 0.9999f);
    assert_true(edge.radius > 0.3f && edge.radius < 0.6f);
    assert_false(fit_contact(w, &(Contact){MARK_SCORCH, {0, 5, 2}, OUTWARD, .radius = 1}));

    tr_add(w, wall, tr_rigid_body, .motion = TR_MOTION_KINEMATIC);
    tr_tick(w);
    assert_false(fit_contact(w, &middle));
}

static void the_hole_of_a_shot_that_did_not_happen_goes_and_the_others_stay(void **state) {
    const tr_vec3 first = {0, 3, -8}, second = {2, 3, -8};
    range_wall(tr_v3(0, 3, -8.1f), tr_v3(12, 6, 0.2f));
    const tr_obj gunner = own_hero(FLICKER);
    fire_at(gunner, first);
    tr_snapshot *before = tr_snapshot_take(w);
    fire_at(gunner, second);
    assert_int_equal(marks_near(MARK_HOLE, second, 0.1f), 1);

    tr_snapshot_restore(w, before);
    tr_snapshot_free(before);
    watch(0.05);
    assert_int_equal(marks_near(MARK_HOLE, second, 0.1f), 0);
    assert_int_equal(marks_near(MARK_HOLE, first, 0.1f), 1);
}

// ---- Looks ----

static void a_world_that_never_ticks_shows_its_looks_as_they_are_edited(void **state) {
    tr_world *running = w;
    w = tr_world_create(NULL);
    tr_world_set_assets(w, tr_world_assets(running));
    tr_world_set_prefabs(w, tr_world_prefabs(running));
    tr_spawn_with(w, "camera", (Viewpoint) (tr_camera, .lens = TR_LENS_ORTHOGRAPHIC));
    draw();
    const tr_obj jars = tr_spawn_with(w, "jars", (tr_transform) (Look, .name = tr_intern("jars")));
    draw();
    tr_translate(w, jars, tr_v3(0, 0, -5));
    draw();
    assert_true(tr_world_position(scenery_of(w)->world, stand_in(jars)->look).z == -5);
    assert_int_equal(list.worlds.count, 2);
    tr_destroy(w, jars);
    draw();
    assert_null(stand_in(jars));
    tr_world_destroy(w);
}

static const char *clip_of(tr_obj hero) {
    return tr_name_text(tr_get(stage, stand_in(hero)->look, tr_model_animator)->playing);
}

static void a_stand_in_moves_as_its_hero_does_and_goes_with_it(void **state) {
    const tr_obj hero = range_hero(1, WREN, tr_v3(0, 0, -9));
    const struct {
        const char *action, *clip;
        float value;
    } moves[] = {{"walk", "idle", 0},
                 {"walk", "run", 1},
                 {"walk", "run_back", -1},
                 {"strafe", "run_left", -1},
                 {"jump", "jump", 1}};
    for (size_t i = 0; i < TR_COUNT(moves); i++) {
        range_hold(hero, moves[i].action, moves[i].value);
        watch(0.25);
        range_hold(hero, moves[i].action, 0);
        assert_string_equal(clip_of(hero), moves[i].clip);
        assert_true(tr_vec3_distance(tr_world_position(stage, stand_in(hero)->look), tr_world_position(w, hero)) <
                    1e-4f);
    }
    const tr_color color = tr_get(stage, tr_find_bone(stage, stand_in(hero)->look, "team"), tr_mesh_renderer)->color;
    assert_true(color.r > 2 * color.b);

    range_hurt(hero, 999, NO_SEAT);
    watch(0.05);
    assert_string_equal(clip_of(hero), "die");
    const tr_obj look = stand_in(hero)->look;
    tr_destroy(w, hero);
    watch(0.05);
    assert_false(stand_in(hero) || tr_alive(stage, look));
}

static void the_camera_is_in_its_heros_head_until_that_dies_and_then_faces_the_killer(void **state) {
    const tr_obj hero = own_hero(ANVIL), killer = range_hero(1, FLICKER, tr_v3(20, 0, 0));
    range_aim(hero, tr_v3(0, 9, -9));
    watch(0.3);
    assert_true(tr_vec3_distance(list.view.eye.position, eye_of(w, hero)) < 0.01f);
    assert_true(tr_vec3_dot(list.view.eye.z, aim_direction(tr_get(w, hero, Hero)->aim)) < -0.9999f);
    assert_true(tr_get(stage, stand_in(hero)->look, Likeness)->hidden && tr_alive(stage, stand_in(hero)->weapon));
    assert_true(tr_vec3_distance(tr_world_position(stage, muzzle_of(stage, stand_in(hero))), eye_of(w, hero)) <
                tr_get(w, hero, tr_character_mover)->radius);

    range_hurt(hero, 999, 1);
    watch(1.5);
    assert_false(tr_get(stage, stand_in(hero)->look, Likeness)->hidden || tr_alive(stage, stand_in(hero)->weapon));
    const tr_obj shown[] = {hero, killer};
    for (size_t i = 0; i < TR_COUNT(shown); i++) {
        tr_vec2 pixel;
        assert_true(tr_view_project(&list.view, middle_of(w, shown[i]), &pixel));
        assert_true(tr_rect_contains((tr_rect){0, 0, 320, 180}, pixel));
    }
}

static void every_ability_shows_and_leaves_nothing_behind_and_the_match_as_it_was(void **state) {
    tr_obj heroes[] = {own_hero(FLICKER), range_hero(1, ANVIL, tr_v3(0, 0, -12)), range_hero(2, WREN, tr_v3(3, 0, -4))};
    tr_single(w, Rules)->truce = true;
    for (AbilitySlot slot = SLOT_WEAPON; slot <= SLOT_ULTIMATE; slot++) {
        for (size_t i = 0; i < TR_COUNT(heroes); i++) {
            range_charge(heroes[i]);
            range_hold(heroes[i], ability_action(slot), 1);
        }
        watch(0.2);
        for (size_t i = 0; i < TR_COUNT(heroes); i++) range_hold(heroes[i], ability_action(slot), 0);
        assert_true(list.meshes.blended.count > 0 || list.order.count > 0);
        watch(0.4);
    }
    tr_tick(w);
    const uint64_t hash = tr_hash(w);
    draw();
    assert_int_equal(tr_hash(w), hash);

    tr_each_object (w, o, .type = TR_TYPE(Look)) tr_remove(w, o, Look);
    mirror(scenery_of(w), w);
    for (int i = 0; i < 70; i++) tr_tick(stage);
    tr_each_object (stage, o) assert_true(tr_has(stage, o, Mark));
}

static int spawn_each_in(const char *folder) {
    DIR *files = opendir(test_source_path(test_format("examples/arena/%s", folder)));
    assert_non_null(files);
    int count = 0;
    for (const struct dirent *file; (file = readdir(files));)
        if (file->d_name[0] != '.')
            count +=
                tr_alive(stage, tr_spawn_prefab(stage, tr_prefab_at(test_format("%s/%s", folder, file->d_name)), NULL));
    closedir(files);
    return count;
}

static void every_look_and_effect_loads_with_its_sounds_and_no_complaint(void **state) {
    assert_true(spawn_each_in("assets/looks") > 15 && spawn_each_in("assets/effects") > 30);
    tr_each_object (stage, o) {
        tr_each (stage, o, Noise, noise) assert_non_null(tr_assets_sound(tr_world_assets(w), noise->sound));
        tr_each (stage, o, Voice, voice)
            for (size_t i = 0; i < voice->phrases.count; i++)
                assert_non_null(tr_assets_sound(tr_world_assets(w), tr_list_get(stage, &voice->phrases, i)->sound));
    }
    watch(0.05);
}

// ---- Sound ----

static void footsteps_are_heard_from_where_they_fall(void **state) {
    own_hero(FLICKER);
    const tr_obj walker = range_hero(1, ANVIL, tr_v3(4, 0, 1));
    tr_audio *audio = tr_audio_create(&(tr_audio_options){.output = TR_AUDIO_LOOPBACK});
    range_hold(walker, "walk", 1);
    float samples[2 * 800], energy[2] = {0};
    for (int tick = 0; tick < 40; tick++) {
        tr_tick(w);
        catch_up(scenery_of(w), w, tr_tick_count(w), audio);
        tr_audio_update(audio, &(tr_audio_frame){(const tr_world *[]){w}, 1, .dt = tr_dt(w)});
        tr_audio_render(audio, samples, 800);
        for (size_t i = 0; i < TR_COUNT(samples); i++) energy[i % 2] += samples[i] * samples[i];
    }
    tr_audio_destroy(audio);
    assert_true(energy[1] > 1 && energy[1] > 2 * energy[0]);
}

static const char *hear(tr_obj speaker, Line line) {
    tr_emit(w, speaker, VoiceLine, .line = line);
    watch(1.0 / 60);
    return view_subtitle(w);
}

static void a_more_important_line_cuts_in_and_a_lesser_one_is_dropped(void **state) {
    const tr_obj own = own_hero(FLICKER), tank = range_hero(1, ANVIL, tr_v3(0, 0, -5));
    watch(0.05);
    assert_string_equal(hear(own, LINE_HELP), "Flicker: Need a hand!");
    assert_string_equal(hear(tank, LINE_BOAST), "Flicker: Need a hand!");
    assert_string_equal(hear(tank, LINE_ULTIMATE), "Anvil: Let it burn!");
    for (int i = 0; i < 4; i++) watch(0.5);
    assert_null(view_subtitle(w));
}

static void a_wounded_hero_calls_to_its_own_team_and_not_again_at_once(void **state) {
    own_hero(FLICKER);
    const tr_obj foe = range_hero(1, FLICKER, tr_v3(0, 0, -5)), ally = range_hero(2, WREN, tr_v3(3, 0, 0));
    watch(0.05);
    range_hurt(foe, range_health(foe) - 30, NO_SEAT);
    watch(0.05);
    assert_null(view_subtitle(w));
    range_hurt(ally, range_health(ally) - 30, NO_SEAT);
    watch(0.05);
    assert_string_equal(view_subtitle(w), "Wren: Cover me!");
    for (int i = 0; i < 4; i++) watch(0.5);
    range_hurt(ally, 5, NO_SEAT);
    watch(0.05);
    assert_null(view_subtitle(w));
}

// ---- Online ----

static tr_world *load_range(void *context, tr_error *error) {
    tr_world *loaded = tr_world_create(NULL), *model = context;
    tr_world_set_assets(loaded, tr_world_assets(model));
    tr_world_set_prefabs(loaded, tr_world_prefabs(model));
    assert_true(tr_scene_load(loaded, test_source_path("tests/arena/data/range.json"), error));
    tr_spawn_with(loaded, "camera", (Viewpoint) (tr_camera, .lens = TR_LENS_PERSPECTIVE));
    return loaded;
}

static void walk_on(tr_world *client, tr_rng *rng) {
    tr_input_set(client, 0, "walk", 1);
}

static void a_client_sees_from_its_predicted_hero_and_is_shown_the_shots_of_others(void **state) {
    tr_netsim *sim = tr_netsim_create(
        &(tr_netsim_options){.load = load_range, .context = w, .clients = 1, .profile = "good", .bot = walk_on}, NULL);
    tr_netsim_run(sim, 1);
    tr_world *server = tr_netsim_world(sim, 0);
    Seat *other = tr_mut(server, seat_object(server, 3), Seat);
    other->bot = false;
    other->player = 9;
    other->choice = FLICKER;
    w = tr_netsim_world(sim, 1);
    for (int tick = 0; tick < 60; tick++) {
        tr_input_set_view_angles(server, 9, tr_v2(0, -0.5f));
        tr_input_set(server, 9, "fire", 1);
        tr_netsim_run(sim, 1.0 / 60);
        pass_cues_on();
        draw();
    }
    stage = scenery_of(w)->world;
    const tr_obj puppet = seat_at(w, 3)->hero;
    assert_true(tr_is_puppet(w, puppet) && !tr_get(stage, stand_in(puppet)->look, Likeness)->hidden);
    assert_true(marks_near(MARK_HOLE, tr_world_position(w, puppet), 4) > 0);
    assert_true(tr_vec3_distance(list.view.eye.position, eye_of(w, viewed_hero(w))) < 0.01f);
    assert_true(tr_alive(stage, stand_in(viewed_hero(w))->weapon));
    assert_string_equal(clip_of(viewed_hero(w)), "run");
    tr_netsim_destroy(sim);
}

#define VIEW_TEST(function) cmocka_unit_test_setup_teardown(function, open_view, close_view)

TEST_MAIN(VIEW_TEST(a_scorch_mark_replaces_the_bullet_holes_under_it_and_no_others),
          VIEW_TEST(marks_that_overlap_lie_off_the_wall_and_are_drawn_oldest_first),
          VIEW_TEST(a_mark_shrinks_from_an_edge_and_none_is_left_on_what_moves),
          VIEW_TEST(the_hole_of_a_shot_that_did_not_happen_goes_and_the_others_stay),
          VIEW_TEST(a_world_that_never_ticks_shows_its_looks_as_they_are_edited),
          VIEW_TEST(a_stand_in_moves_as_its_hero_does_and_goes_with_it),
          VIEW_TEST(the_camera_is_in_its_heros_head_until_that_dies_and_then_faces_the_killer),
          VIEW_TEST(every_ability_shows_and_leaves_nothing_behind_and_the_match_as_it_was),
          VIEW_TEST(every_look_and_effect_loads_with_its_sounds_and_no_complaint),
          VIEW_TEST(footsteps_are_heard_from_where_they_fall),
          VIEW_TEST(a_more_important_line_cuts_in_and_a_lesser_one_is_dropped),
          VIEW_TEST(a_wounded_hero_calls_to_its_own_team_and_not_again_at_once),
          VIEW_TEST(a_client_sees_from_its_predicted_hero_and_is_shown_the_shots_of_others))
