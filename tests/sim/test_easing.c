// Easing curves.
#include "support/test.h"

#include <troupe/core.h>
#include <troupe/easing.h>

TR_STRUCT(Door, (tr_easing, curve));
TR_COMPONENT(Door);

static void every_curve_runs_from_zero_to_one_without_a_jump(void **state) {
    for (tr_easing curve = TR_EASE_LINEAR; curve <= TR_EASE_IN_OUT_BOUNCE; curve++) {
        assert_true(tr_ease(curve, 0) == 0 && tr_ease(curve, -1) == 0 && tr_ease(curve, NAN) == 0);
        assert_true(tr_ease(curve, 1) == 1 && tr_ease(curve, INFINITY) == 1);
        const bool circle = curve >= TR_EASE_IN_CIRC && curve <= TR_EASE_IN_OUT_CIRC; // which is upright at one end
        for (int i = 0; i < 16384; i++) {
            const float step = tr_ease(curve, (float)(i + 1) / 16384) - tr_ease(curve, (float)i / 16384);
            assert_true(fabsf(step) < (circle ? 0.012f : 0.00095f) && (step >= 0 || curve >= TR_EASE_IN_BACK));
        }
    }
}

static void each_family_has_its_known_shape_in_all_three_forms(void **state) {
    // Easing in, at t = 0.75.
    const float known[] = {0.617317f, 0.5625f,   0.421875f, 0.316406f, 0.237305f,
                           0.175972f, 0.338562f, 0.182590f, 0.087986f, 0.527344f};
    for (int family = 0; family < 10; family++) {
        const int in = TR_EASE_IN_SINE + 3 * family;
        assert_float_equal(tr_ease((tr_easing)in, 0.75f), known[family], 1e-5f);
        assert_float_equal(tr_ease((tr_easing)(in + 1), 0.25f), 1 - known[family], 1e-5f);
        assert_float_equal(tr_ease((tr_easing)(in + 2), 0.375f), known[family] / 2, 1e-5f);
        assert_float_equal(tr_ease((tr_easing)(in + 2), 0.625f), 1 - known[family] / 2, 1e-5f);
    }
    assert_true(tr_ease(TR_EASE_LINEAR, 0.3f) == 0.3f && tr_ease((tr_easing)31, 0.3f) == 0.3f);
}

static void a_bezier_curve_is_that_of_css(void **state) {
    assert_float_equal(tr_ease_bezier(tr_v2(0.25f, 0.1f), tr_v2(0.25f, 1), 0.5f), 0.802403f, 1e-5f);
    for (int i = 0; i <= 100; i++) {
        const float t = (float)i / 100;
        assert_float_equal(tr_ease_bezier(tr_v2(1.0f / 3, 0), tr_v2(2.0f / 3, 0), t), t * t * t, 1e-6f);
        assert_float_equal(tr_ease_bezier(tr_v2(5, 1), tr_v2(-5, 0), t), t, 1e-6f);
    }
}

static void a_scene_names_a_curve(void **state) {
    const char *text = "{\"objects\": [{\"name\": \"door\", \"components\": "
                       "[{\"type\": \"Door\", \"curve\": \"TR_EASE_OUT_BOUNCE\"}]}]}";
    tr_world *w = tr_world_create(NULL);
    tr_error error;
    if (!tr_scene_load_text(w, text, strlen(text), NULL, &error)) fail_msg("%s", error.message);
    assert_int_equal(tr_get(w, tr_find(w, "door"), Door)->curve, TR_EASE_OUT_BOUNCE);
    tr_world_destroy(w);
}

TEST_MAIN(TEST(every_curve_runs_from_zero_to_one_without_a_jump),
          TEST(each_family_has_its_known_shape_in_all_three_forms), TEST(a_bezier_curve_is_that_of_css),
          TEST(a_scene_names_a_curve))
