// However a world comes to a state, and on however many threads, its rigid bodies go on alike to the bit.
#include "physics/physics.h"
#include "physics/yard.h"

#include <troupe/mesh_renderer.h>
#include <troupe/nav.h>
#include <troupe/save.h>
#include <troupe/unstable/diff.h>

// ---- A game that does everything to its bodies, before the step and after it ----

TR_STRUCT(Imp, (tr_list(tr_obj), toys) (uint64_t, heard) (int32_t, contacts) (int32_t, sleepers));

static uint32_t below(tr_world *world, uint32_t bound) {
    return tr_random(world) % bound;
}

static tr_vec3 somewhere(tr_world *world) {
    const tr_vec2 spot = tr_rng_vec2(tr_world_rng(world), tr_v2(-4, -3), tr_v2(4, 3));
    return tr_v3(spot.x, tr_rng_range(tr_world_rng(world), 0.6f, 4), spot.y);
}

static void spawn_toy(tr_world *world, Imp *imp) {
    const tr_obj o = tr_spawn_with(world, NULL, (tr_transform, .position = somewhere(world)));
    const uint32_t bits = tr_random(world);
    tr_add(world, o, tr_rigid_body, .planar = bits % 7 == 0, .continuous = bits % 5 == 0, .drag = 1, .angular_drag = 2);
    tr_add(world, o, tr_rigid_collider, .shape = (tr_collider_shape)below(world, 5), .mesh = tr_mesh_at("box"),
           .height = 1.2f);
    if (bits % 3 == 0)
        tr_add(world, o, tr_rigid_collider, .center = tr_v3(0.6f, 0, 0), .bounce = 0.3f, .trigger = bits % 2);
    tr_list_push(world, &imp->toys, tr_obj, o);
}

static void meddle(tr_world *world, tr_obj self, Imp *imp, float dt) {
    const tr_obj o = *tr_list_get(world, &imp->toys, below(world, imp->toys.count));
    const tr_obj other = *tr_list_get(world, &imp->toys, below(world, imp->toys.count));
    const tr_vec3 spot = somewhere(world);
    tr_physics_hit hit;
    if (tr_physics_raycast(world, tr_v3(0, 9, 0), tr_v3(spot.x, -1, spot.z), NULL, &hit))
        imp->heard = imp->heard * 31 + hit.obj.index + (uint64_t)(hit.distance * 1e6f);
    tr_rigid_body *toy = tr_mut(world, o, tr_rigid_body);
    if (!toy || tr_tick_count(world) % 100 > 50) { // a lull, for some to fall asleep in
        imp->sleepers += toy && toy->asleep;
        return;
    }
    switch (below(world, 24)) {
    case 0:
    case 1: spawn_toy(world, imp); break;
    case 2: tr_destroy(world, o); break;
    case 3: tr_teleport(world, o, spot); break;
    case 4: toy->mass = spot.y; break;
    case 5: toy->motion = (tr_motion)below(world, 3); break;
    case 6: tr_mut(world, o, tr_rigid_collider)->friction = spot.y / 4; break;
    case 7: tr_mut(world, o, tr_transform)->scale.y = spot.y / 3; break;
    case 8: tr_add_impulse_at(world, o, tr_vec3_scale(spot, 8), spot); break;
    case 9: tr_add_force(world, o, spot); break;
    case 10: tr_set_active(world, o, !tr_is_active_self(world, o)); break;
    case 11:
        tr_add(world, o, tr_rigid_joint, .kind = (tr_joint_kind)below(world, 5), .other = other, .break_force = 300,
               .upper = tr_max(spot.x, 0) / 2, .spring = tr_max(spot.z, 0));
        break;
    case 12: tr_remove(world, o, tr_rigid_joint); break;
    case 13:
        tr_each_mut (world, o, tr_rigid_joint, joint)
            if (joint->kind == TR_JOINT_HINGE || joint->kind == TR_JOINT_SLIDER)
                joint->motor_force = joint->motor_speed = spot.y;
        break;
    case 14: tr_physics_sync(world); break;
    case 15: toy->asleep = !toy->asleep; break;
    case 16: tr_set_parent_keep_world(world, o, other); break;
    case 17: tr_tile_set(world, tr_find(world, "tiles"), (int)below(world, 4), 0, spot.x > 0 ? '/' : 0); break;
    case 18: tr_translate(world, tr_find(world, "block"), tr_v3(spot.x / 100, 0, 0)); break;
    case 19: tr_mut(world, tr_find(world, "hero"), tr_character_mover)->velocity = spot; break;
    case 20: tr_single(world, tr_physics_settings)->substeps = 1 + (spot.x > 2); break;
    case 21: toy->velocity = tr_vec3_scale(spot, -20); break;
    case 22: tr_single(world, tr_physics_settings)->gravity.x = spot.x > 3 ? 1 : 0; break;
    case 23: tr_mut(world, o, tr_rigid_collider)->trigger = spot.x > 2; break;
    }
}

TR_COMPONENT(Imp, .on_update = meddle, .on_late_update = meddle);

TR_SYSTEM(listen, (drain, tr_rigid_contact, contact) (write_any, Imp, imps), .phase = TR_PHASE_LATE) {
    tr_each_any (imps, o, Imp) {
        Imp *imp = tr_mut_any(imps, o, Imp);
        imp->heard = imp->heard * 31 + contact->other.index + (uint64_t)(fabsf(contact->speed) * 1e4f);
        imp->contacts++;
    }
}

static void set_out(tr_world_options options) {
    restart(options);
    lay_floor();
    lay_floor();
    lay_tiles(4, "- ~~"
                 "^ /#");
    tr_spawn_with(w, "hero", (tr_transform, .position = tr_v3(-2, 0, 0)) (tr_character_mover));
    Imp *imp = tr_add(w, tr_spawn(w, "imp"), Imp);
    for (int i = 0; i < 40; i++) spawn_toy(w, imp);
    for (int i = 0; i < 4; i++) tr_list_push(w, &imp->toys, tr_obj, crate(-9 - 2 * (float)i, 0.5f));
}

// ---- The tests ----

enum { TICKS = 200 };

static void pass_through_a_file(tr_world *to) {
    size_t size;
    void *bytes = tr_world_save_bytes(w, &size, NULL);
    assert_true(tr_world_load_bytes(to, bytes, size, NULL, NULL));
    tr_bytes_free(bytes);
}

static void move_to_a_new_world(bool by_file, int threads) {
    tr_world *next = tr_world_create(&(tr_world_options){.history = 12, .threads = threads});
    tr_snapshot *snapshot = by_file ? NULL : tr_snapshot_take(w);
    by_file ? pass_through_a_file(next) : tr_snapshot_restore(next, snapshot);
    tr_snapshot_free(snapshot);
    tr_world_destroy(w);
    w = next;
}

static void wander(test_random *random) {
    const uint32_t choice = test_random_below(random, 40);
    if (choice < 2) move_to_a_new_world(choice, test_random_int(random, 1, 2));
    if (choice < 4 || choice > 8 || tr_rewind_reach(w) < 0) return;
    if (choice == 8) { // a wrong guess at the future
        tr_random(w);
        run(1);
        assert_true(tr_rewind(w, 1));
    }
    assert_true(tr_rewind(w, test_random_int(random, 0, tr_rewind_reach(w)) / 2));
}

static void fail_with_differences(uint64_t seed) {
    tr_world *parted = w;
    w = tr_world_create(NULL);
    set_out((tr_world_options){.seed = seed});
    run((int)tr_tick_count(parted));
    const tr_diff *diff = tr_diff_worlds(w, parted, 12, NULL);
    for (size_t i = 0; i < diff->count; i++) puts(diff->at[i].text);
    fail_msg("seed %d parts at tick %d", (int)seed, (int)tr_tick_count(w));
}

static void every_way_to_a_tick_gives_the_same_world(void **state) {
    for (uint64_t seed = 1; seed <= (uint64_t)test_iterations(2); seed++) {
        uint64_t hashes[TICKS + 1];
        test_log_capture();
        set_out((tr_world_options){.seed = seed});
        for (int tick = 1; tick <= TICKS; tick++) {
            run(1);
            hashes[tick] = tr_hash(w);
        }
        const Imp *imp = tr_get(w, tr_find(w, "imp"), Imp);
        assert_true(imp->contacts > 200 && imp->sleepers > 0);

        test_random random = {seed};
        set_out((tr_world_options){.seed = seed, .history = 12, .threads = 2});
        while (tr_tick_count(w) < TICKS) {
            run(1);
            if (tr_hash(w) != hashes[tr_tick_count(w)]) fail_with_differences(seed);
            wander(&random);
        }
        test_log_release();
        assert_int_equal(test_log_count("not exactly"), 0);
    }
}

static void a_world_that_is_never_read_goes_on_alike(void **state) {
    set_out((tr_world_options){.seed = 3});
    run(30);
    const uint64_t hash = tr_hash(w);
    set_out((tr_world_options){.seed = 3, .threads = 2});
    tr_check_rewinds(w, 3);
    run(30);
    if (tr_desync_of(w)) fail_msg("%s", tr_desync_of(w)->text);
    assert_int_equal(tr_hash(w), hash);
}

static void a_rewind_crosses_the_first_body_and_a_growing_crowd(void **state) {
    uint64_t hashes[2];
    run(1);
    for (int round = 0; round < 2; round++) {
        lay_floor();
        crate(-5, 0.5f);
        run(2);
        for (int i = 0; i < 1100; i++) crate(2 * (float)(i % 20), 0.5f + 2 * floorf((float)i / 20));
        run(2);
        hashes[round] = tr_hash(w);
        assert_true(tr_rewind(w, 4));
    }
    assert_int_equal(hashes[0], hashes[1]);
}

// The blocks come one by one, so Jolt's trees are not those that a new world would build.
static void a_continuous_body_meets_the_same_side_of_a_seam_in_any_world(void **state) {
    uint64_t hashes[2];
    for (int moved = 0; moved < 2; moved++) {
        restart((tr_world_options){0});
        for (int i = 0; i < 12; i++) {
            block(tr_v3((float)(i * 5 % 12), 0, 0), tr_v3(1, 1, 9));
            run(1);
        }
        if (moved) move_to_a_new_world(false, 1);
        tr_obj shots[11];
        for (int i = 0; i < 11; i++)
            shots[i] = tr_spawn_with(w, NULL, (tr_transform, .position = tr_v3((float)i + 0.5f, 2, 0))
                (tr_rigid_body, .continuous = true, .velocity = tr_v3(0, -200, 0))
                (tr_rigid_collider, .size = tr_v3(0.25f, 0.25f, 0.25f)));
        run(1);
        hashes[moved] = tr_hash(w);
        for (int i = 0; i < 11; i++) assert_about(at(shots[i]).y, 0.625, 0.01);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void the_state_names_its_jolt_and_another_says_so(void **state) {
    const tr_obj o = crate(0, 0);
    run(30);
    tr_physics_memory *memory = tr_single(w, tr_physics_memory);
    assert_string_equal(tr_name_text(memory->build), tr_physics_build(NULL));
    memory->build = tr_intern("Jolt 4");
    move_to_a_new_world(true, 1);
    test_log_capture();
    run(30);
    test_log_release();
    assert_contains(test_log_text(), test_format("simulated by Jolt 4, and this is %s", tr_physics_build(NULL)));
    assert_about(body(o)->velocity.y, -9.6, 0.1);
}

static void spoil(test_random *random, void *bytes, size_t size) {
    if (size > 0)
        ((unsigned char *)bytes)[test_random_below(random, (uint32_t)size)] = (unsigned char)test_random_bits(random);
}

static void a_damaged_state_does_no_harm(void **state) {
    test_random random = {5};
    test_log_capture();
    set_out((tr_world_options){.seed = 1});
    run(50);
    tr_snapshot *sound = tr_snapshot_take(w);
    for (int round = 0; round < test_iterations(30); round++) {
        tr_snapshot_restore(w, sound);
        tr_physics_memory *memory = tr_single(w, tr_physics_memory);
        for (int i = 0; i < 8; i++) {
            tr_rigid_slot *slot = tr_list_mut(w, &memory->slots, test_random_below(&random, memory->slots.count));
            if (round % 2) spoil(&random, tr_list_mut(w, &memory->carried, 0), memory->carried.count);
            if (round % 2) continue;
            spoil(&random, slot, offsetof(tr_rigid_slot, parts));
            spoil(&random, tr_list_mut(w, &slot->parts, 0), slot->parts.count * sizeof(tr_rigid_part));
            spoil(&random, tr_list_mut(w, &memory->links, 0), memory->links.count * sizeof(tr_rigid_link));
        }
        run(2);
        tr_each_object (w, o, .type = TR_TYPE(tr_rigid_body)) assert_true(isfinite(at(o).y));
    }
    test_log_release();
    assert_contains(test_log_text(), "does not fit");
    tr_snapshot_free(sound);
}

// ---- Scenery, which is described again only when its print changes ----

static void rearrange(test_random *random, tr_obj o, tr_obj other) {
    const float amount = test_random_float(random, 0.5f, 2);
    tr_rigid_collider *solid = collider(o);
    switch (test_random_below(random, 14)) {
    case 0: tr_mut(w, o, tr_transform)->position.x = amount; break;
    case 1: tr_mut(w, o, tr_transform)->scale.y = amount; break;
    case 2: tr_set_parent(w, o, amount < 1 ? TR_NO_OBJ : other); break;
    case 3: tr_set_active(w, o, amount > 0.8f); break;
    case 4: tr_enable(w, o, solid, amount > 1); break;
    case 5: solid->size.z = amount; break;
    case 6: solid->trigger = amount < 1; break;
    case 7: solid->layers ^= 3; break;
    case 8: tr_add(w, o, tr_rigid_collider, .shape = TR_COLLIDER_HULL); break;
    case 9: tr_mut(w, o, tr_mesh_renderer)->mesh = tr_mesh_at(amount < 1.2f ? "box" : "sphere"); break;
    case 10:
        solid->shape = TR_COLLIDER_HULL;
        tr_vec3 *points = tr_list_resize(w, &solid->points, tr_vec3, 4);
        points[1].x = points[2].y = points[3].z = amount;
        break;
    case 11:
        if (!tr_remove(w, o, tr_rigid_body)) tr_add(w, o, tr_rigid_body, .motion = TR_MOTION_STATIC);
        break;
    case 12:
        if (tr_has(w, o, tr_rigid_body)) body(o)->motion = amount < 1.2f ? TR_MOTION_STATIC : TR_MOTION_KINEMATIC;
        break;
    default:
        if (!tr_remove(w, o, tr_nav_obstacle)) tr_add(w, o, tr_nav_obstacle);
    }
}

static void any_change_to_scenery_is_seen_as_by_a_world_that_has_never_seen_it(void **state) {
    tr_obj props[4];
    for (size_t i = 0; i < TR_COUNT(props); i++)
        props[i] = tr_spawn_with(w, NULL, (tr_rigid_collider) (tr_mesh_renderer, .mesh = tr_mesh_at("box")));
    tr_spawn_with(w, "map", (tr_nav_surface, .layers = 1));
    test_random random = {1};
    for (int i = 0; i < test_iterations(150); i++) {
        const tr_obj o = props[test_random_below(&random, TR_COUNT(props))];
        rearrange(&random, o, props[(size_t)i % TR_COUNT(props)]);
        tr_snapshot *snapshot = tr_snapshot_take(w);
        tr_world *stranger = tr_world_create(&(tr_world_options){.groups = ""});
        tr_snapshot_restore(stranger, snapshot);
        tr_tick(w), tr_tick(stranger);
        assert_int_equal(tr_hash(w), tr_hash(stranger));
        tr_world_destroy(stranger);
        tr_snapshot_free(snapshot);
    }
}

TEST_MAIN(WORLD_TEST(any_change_to_scenery_is_seen_as_by_a_world_that_has_never_seen_it),
          WORLD_TEST(every_way_to_a_tick_gives_the_same_world), WORLD_TEST(a_world_that_is_never_read_goes_on_alike),
          WORLD_TEST(a_rewind_crosses_the_first_body_and_a_growing_crowd),
          WORLD_TEST(a_continuous_body_meets_the_same_side_of_a_seam_in_any_world),
          WORLD_TEST(the_state_names_its_jolt_and_another_says_so), WORLD_TEST(a_damaged_state_does_no_harm))
