// What machines do differently with floats, and a world does not show: the bits of a NaN, and the thread's mode.
#include "support/log.h"
#include "support/test.h"

#include <troupe/core.h>

#include <fenv.h>

TR_STRUCT(Inner, (uint8_t, small) (tr_color, tint) (double, wide[2]));
TR_STRUCT(Padded, (int32_t, whole) (Inner, inner[2]) (tr_list(float), history) (uint64_t, bits));
TR_STRUCT(Dense, (tr_vec2, at) (int32_t, whole));
TR_COMPONENT(Padded);
TR_COMPONENT(Dense);

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t hash_with(uint32_t narrow, uint64_t wide, int32_t whole) {
    tr_world *w = tr_world_create(NULL);
    for (int i = 0; i < 300; i++) {
        const tr_obj o = tr_spawn(w, NULL);
        tr_add(w, o, Dense, .at = tr_v2(1, i % 97 == 96 ? float_of(narrow) : 2), .whole = i == 5 ? whole : 0);
        Padded *padded = tr_add(w, o, Padded, .whole = -1, .bits = UINT64_MAX);
        padded->inner[i % 2].tint.a = float_of(narrow);
        padded->inner[1].wide[i % 2] = double_of(wide);
        tr_list_push(w, &padded->history, float, float_of(narrow));
    }
    tr_single(w, Dense)->at.x = float_of(narrow);
    const uint64_t hash = tr_hash(w);
    tr_world_destroy(w);
    return hash;
}

static void all_nans_hash_alike_and_nothing_else_counts_as_one(void **state) {
    const uint32_t narrow = 0x7fc00000;
    const uint64_t wide = 0x7ff8000000000000, usual = hash_with(narrow, wide, -1);
    assert_uint_equal(hash_with(0xffc00000, 0xfff8000000000000, -1), usual);
    assert_uint_equal(hash_with(0x7f800001, 0x7ff0000000000001, -1), usual);
    assert_uint_not_equal(hash_with(0x7f800000, wide, -1), usual);
    assert_uint_not_equal(hash_with(narrow, 0x7ff0000000000000, -1), usual);
    assert_uint_not_equal(hash_with(narrow, wide, -2), usual);
    assert_uint_not_equal(hash_with(narrow, 0x40000000ffffffff, -1), hash_with(narrow, 0x40000000fffffffe, -1));
    assert_uint_not_equal(hash_with(narrow, 0x7fe0000000000001, -1), usual);
}

TR_STRUCT(Fading, (float, tiny, .init = 1e-37f) (float, third, .init = 1));
TR_COMPONENT(Fading);
TR_SYSTEM(fade, (write, Fading, self)) {
    self->tiny *= 0.7f;
    self->third /= 3;
}

// As a library that was linked with -ffast-math does when it loads.
static void flush_subnormals(void) {
#if defined(__SSE2__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
}

static void round_down(void) {
    fesetround(FE_DOWNWARD);
}

static uint64_t hash_when_disturbed(void (*disturb)(void)) {
    if (disturb) disturb();
    tr_world *w = tr_world_create(&(tr_world_options){.threads = 4});
    tr_spawn_many(w, 20000, NULL, (Fading, NULL));
    for (int i = 0; i < 10; i++) {
        if (disturb) disturb();
        tr_tick(w);
    }
    const uint64_t hash = tr_hash(w);
    tr_world_destroy(w);
    return hash;
}

static void another_librarys_floating_point_mode_changes_no_result(void **state) {
    const uint64_t usual = hash_when_disturbed(NULL);
    test_log_capture();
    assert_uint_equal(hash_when_disturbed(flush_subnormals), usual);
    assert_uint_equal(hash_when_disturbed(round_down), usual);
    test_log_release();
    assert_int_equal(test_log_count("-ffast-math"), 1);
}

TEST_MAIN(TEST(all_nans_hash_alike_and_nothing_else_counts_as_one),
          TEST(another_librarys_floating_point_mode_changes_no_result))
