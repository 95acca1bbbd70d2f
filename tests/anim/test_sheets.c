// Aseprite's sheets: reading them, playing their tags, and animation events. No device is needed.
#include "support/log.h"
#include "support/test.h"

#include <troupe/troupe.h>

// ---- Sheets ----

// Frame `i` lies at x = 10 i.
static const char *frame_of(int i, int milliseconds) {
    return test_format("\"frame\": {\"x\": %d, \"y\": 0, \"w\": 10, \"h\": 10}, \"duration\": %d", 10 * i,
                       milliseconds);
}

// `names` has a bar after each. Each frame lasts one tick of `stage`.
static const char *hash_of(const char *names, const char *meta) {
    const char *frames = "";
    for (int i = 0; *names; i++, names = strchr(names, '|') + 1)
        frames = test_format("%s%s\"%.*s\": {%s}", frames, i ? ",\n" : "", (int)strcspn(names, "|"), names,
                             frame_of(i, 100));
    return test_format("{\"frames\": {%s},\n\"meta\": {%s}}", frames, meta);
}

static const char *four_frames(const char *meta) {
    return hash_of("a 0.aseprite|a 1.aseprite|a 2.aseprite|a 3.aseprite|", meta);
}

static const char *tag_of(int from, int to, const char *rest) {
    return test_format("\"frameTags\": [{\"name\": \"t\", \"from\": %d, \"to\": %d, %s}]", from, to, rest);
}

static void write_picture(const char *name, int width) {
    static uint8_t pixels[100 * 10 * 4];
    assert_true(
        tr_image_save(&(tr_image){.width = width, .height = 10, .pixels = pixels}, test_scratch_path(name), NULL));
}

// ---- A world with one actor, who writes down its events ----

TR_STRUCT(Ear, (tr_list(tr_name), heard));

static void hear(tr_world *w, tr_obj obj, Ear *self, tr_event *event) {
    const tr_animation_event *reached = tr_event_as(event, tr_animation_event);
    if (reached) assert_true(tr_same(reached->obj, obj) && tr_clip_reached(event, tr_name_text(reached->name)));
    if (reached) tr_list_push(w, &self->heard, tr_name, reached->name);
    if (tr_clip_ended(event, "t")) tr_list_push(w, &self->heard, tr_name, tr_intern("."));
}
TR_COMPONENT(Ear, .on_event = hear);

static tr_assets *assets;
static tr_world *w;
static tr_obj actor;

static void strike(void) {
    if (w) tr_world_destroy(w);
    tr_assets_destroy(assets);
    w = NULL, assets = NULL;
}

static void stage(const char *sheet) {
    strike();
    test_write_text("s.json", sheet);
    assets = tr_assets_create(test_scratch_path("."));
    w = tr_world_create(&(tr_world_options){.tick_rate = 10, .history = 8});
    tr_world_set_assets(w, assets);
    actor = tr_spawn(w, NULL);
    tr_add(w, actor, tr_animator, .sheet = tr_sheet_at("s.json"));
    tr_add(w, actor, Ear);
}

// The frame that shows after each tick, as a digit, or a dash for none.
static const char *watch(int ticks) {
    const char *seen = "";
    while (ticks-- > 0) {
        tr_tick(w);
        const tr_rect source = tr_get(w, actor, tr_sprite)->source;
        seen = test_format("%s%c", seen, source.width > 0 && source.width < 0.01f ? '-' : '0' + (int)source.x / 10);
    }
    return seen;
}

static const char *heard(void) {
    static char all[4096];
    const Ear *ear = tr_get(w, actor, Ear);
    const tr_name *names = tr_list_items(w, &ear->heard);
    assert_true(ear->heard.count < sizeof all);
    for (size_t i = 0; i < ear->heard.count; i++) all[i] = *tr_name_text(names[i]);
    all[ear->heard.count] = '\0';
    return all;
}

static void assert_plays(const char *clip, const char *frames) {
    assert_true(tr_restart_clip(w, actor, clip));
    assert_string_equal(watch((int)strlen(frames)), frames);
}

// ---- Tags ----

static void tags_play_in_each_direction_as_often_as_they_say(void **state) {
    const char *const cases[][4] = {
        {"forward", "0", "123123123", ""},           {"reverse", "0", "321321321", ""},
        {"pingpong", "0", "123212321", ""},          {"pingpong_reverse", "0", "321232123", ""},
        {"forward", "2", "123123333", "."},          {"reverse", "1", "321111111", "."},
        {"pingpong", "1", "123333333", "."},         {"pingpong", "2", "123211111", "."},
        {"pingpong_reverse", "3", "321232111", "."},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stage(four_frames(
            tag_of(1, 3, test_format("\"direction\": \"%s\", \"repeat\": \"%s\"", cases[i][0], cases[i][1]))));
        assert_string_equal(watch(9), cases[i][2]);
        assert_string_equal(heard(), cases[i][3]);
        assert_int_equal(tr_get(w, actor, tr_animator)->finished, *cases[i][3] != '\0');
    }
}

static void a_clip_with_no_frames_adds_to_the_tag_of_its_name(void **state) {
    stage(four_frames(tag_of(0, 2, "\"direction\": \"pingpong\", \"data\": \"a\"")));
    tr_clip *clip = tr_add_clip(w, actor, &(tr_clip){.name = tr_intern("t"), .once = true});
    tr_list_push(w, &clip->events, tr_clip_event, tr_value(tr_clip_event, .frame = 3, .name = tr_intern("c")));
    tr_list_push(w, &clip->events, tr_clip_event, tr_value(tr_clip_event, .frame = 1, .name = tr_intern("b")));
    tr_mut(w, actor, tr_animator)->speed = 9;
    assert_string_equal(watch(2), "00");
    assert_string_equal(heard(), "abca.");

    tr_add_clip(w, actor, &(tr_clip){.name = tr_intern("own"), .cell = {10, 10}, .first = 7});
    tr_add_clip(w, actor, &(tr_clip){.name = tr_intern("misspelt"), .once = true});
    assert_true(tr_has_clip(w, actor, "t") && !tr_has_clip(w, actor, "misspelt") && !tr_has_clip(w, TR_NO_OBJ, "t"));
    assert_plays("own", "77");
}

static void names_tell_the_frames_of_split_sorted_and_thinned_exports(void **state) {
    const char *tags =
        "\"frameTags\": [{\"name\": \"t\", \"from\": 1, \"to\": 2}, {\"name\": \"u2\", \"from\": 3, \"to\": 3}]";
    stage(hash_of("a #t 0.ase|a #t 1.ase|a #u2.ase|", tags));
    assert_plays("t", "010");
    assert_plays("u2", "22");

    stage(hash_of("a # 0.ase|a #t 1.ase|a #t 2.ase|a #u2 3.ase|", tags));
    assert_plays("t", "121");

    stage(hash_of("a 0.ase|a 3.ase|a 1.ase|a 2.ase|", tags));
    assert_plays("t", "232");

    stage(hash_of("a 0.ase|a 1.ase|a 3.ase|", tags));
    assert_plays("t", "1-1");
    assert_plays("u2", "22");

    stage(hash_of("a (body) 0.ase|a (body) 1.ase|a (hat) 1.ase|", tag_of(0, 1, "")));
    assert_plays("t", "010");
    tr_mut(w, actor, tr_animator)->layer = tr_intern("hat");
    assert_plays("t", "-2-");
}

static void an_export_of_one_tag_plays_the_tag_of_its_length(void **state) {
    const char *tags = "\"frameTags\": [{\"name\": \"idle\", \"from\": 0, \"to\": 1}, "
                       "{\"name\": \"t\", \"from\": 0, \"to\": 8}, {\"name\": \"hit\", \"from\": 5, \"to\": 6}, "
                       "{\"name\": \"t\", \"from\": 2, \"to\": 5, \"direction\": \"reverse\"}], "
                       "\"layers\": [{\"name\": \"body\", \"cels\": [{\"frame\": 4, \"data\": \"x\"}]}, "
                       "{\"name\": \"hat\"}]";
    test_log_capture();
    stage(four_frames(tags));
    assert_string_equal(watch(5), "32103");
    assert_string_equal(heard(), "x");
    assert_false(tr_has_clip(w, actor, "idle"));
    assert_string_equal(test_log_text(), "");

    stage(hash_of("a (body) 0.ase|a (body) 1.ase|a (hat) 0.ase|a (hat) 1.ase|", tags));
    tr_mut(w, actor, tr_animator)->layer = tr_intern("hat");
    assert_plays("idle", "232");
    assert_plays("hit", "232");
    assert_int_equal(test_log_count("2 have their length"), 1);
    test_log_release();
}

static void with_no_tags_each_title_is_a_clip_even_if_keys_repeat(void **state) {
    stage(hash_of("coin|coin|coin|door.png|run_1.png|run_2.png|", ""));
    assert_string_equal(watch(4), "0120");
    assert_plays("door", "33");
    assert_plays("run", "454");
}

// ---- Events ----

typedef struct random_tag {
    int milliseconds[8], order[64], length; // the frames in the order of playing, as far as the end
    const char *sheet;
} random_tag;

// Each frame's event is its digit.
static random_tag make_tag(test_random *random) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    random_tag tag = {0};
    const char *frames = "", *cels = "";
    for (int i = 0; i < 8; i++) {
        tag.milliseconds[i] = test_random_int(random, 1, 150);
        frames = test_format("%s{%s},", frames, frame_of(i, tag.milliseconds[i]));
        cels = test_format("%s{\"frame\": %d, \"data\": \"%d\"},", cels, i, i);
    }
    const int from = test_random_int(random, 0, 7), to = test_random_int(random, from, 7);
    const int direction = test_random_int(random, 0, 3), repeat = test_random_int(random, 1, 6);
    const bool turns = direction >= 2 && to > from;
    for (int way = 0; way < repeat; way++) {
        const bool backward = (direction + (turns ? way : 0)) % 2;
        for (int i = turns && way > 0; i <= to - from; i++) tag.order[tag.length++] = backward ? to - i : from + i;
    }
    const char *rest = test_format("\"direction\": \"%s\", \"repeat\": %d", directions[direction], repeat);
    tag.sheet = test_format("{\"frames\": [%s], \"meta\": {%s, \"layers\": [{\"name\": \"l\", \"cels\": [%s]}]}}",
                            frames, tag_of(from, to, rest), cels);
    return tag;
}

static void at_any_speed_and_across_rewinds_each_frame_is_announced_once_in_order(void **state) {
    test_random random = {6};
    for (int round = 0; round < test_iterations(100); round++) {
        const random_tag tag = make_tag(&random);
        stage(tag.sheet);
        const int speed = test_random_int(&random, 1, 24);
        tr_mut(w, actor, tr_animator)->speed = (float)speed / 4;
        char expected[66] = "";
        for (int now = 0, next = 0, start = 0; !tr_get(w, actor, tr_animator)->finished; now += 25 * speed) {
            while (next < tag.length && start <= now) start += tag.milliseconds[tag.order[next++]];
            assert_int_equal(*watch(1), '0' + tag.order[next - 1]);
            if (!tr_get(w, actor, tr_animator)->finished) assert_int_equal(strlen(heard()), next);
            const uint64_t hash = tr_hash(w);
            const int back = test_random_int(&random, 1, 4);
            if (now < 25 * speed * back || !tr_rewind(w, back)) continue;
            watch(back);
            assert_int_equal(tr_hash(w), hash);
        }
        for (int i = 0; i < tag.length; i++) expected[i] = (char)('0' + tag.order[i]);
        expected[tag.length] = '.';
        watch(2);
        assert_string_equal(heard(), expected);
    }
}

static void a_late_start_or_a_jump_back_sends_only_that_frames_events(void **state) {
    stage(four_frames(tag_of(0, 3, "\"data\": \"0:a, 1: b; 2:c, 3:d\"")));
    tr_mut(w, actor, tr_animator)->time = 0.2f;
    watch(2);
    tr_mut(w, actor, tr_animator)->cycles = 0;
    tr_mut(w, actor, tr_animator)->time = 0.1f;
    tr_mut(w, actor, tr_animator)->speed = 0;
    watch(3);
    assert_string_equal(heard(), "cdb");
    tr_mut(w, actor, tr_animator)->speed = 1e30f;
    watch(2);
    assert_int_equal(strlen(heard()), 3 + 4 * TR_ANIMATION_MAX_CYCLES);
}

// ---- Frames and slices ----

static void trimmed_frames_and_slices_follow_the_sprite(void **state) {
    stage("{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 8, \"h\": 6}, \"sourceSize\": {\"w\": 32, \"h\": 16},"
          "  \"spriteSourceSize\": {\"x\": 3, \"y\": 5, \"w\": 6, \"h\": 4}}, {\"frame\": {\"x\": 9, \"y\": 0, \"w\": "
          "1, \"h\": 1}}],"
          "\"meta\": {\"slices\": ["
          "  {\"name\": \"pivot\", \"keys\": [{\"frame\": 0, \"bounds\": {\"x\": 4, \"y\": 8, \"w\": 8, \"h\": 8}, "
          "\"pivot\": {\"x\": 4, \"y\": 8}}]},"
          "  {\"name\": \"hit\", \"keys\": [{\"frame\": 0, \"bounds\": {\"x\": 16, \"y\": 0, \"w\": 16, \"h\": 4}},"
          "                               {\"frame\": 1, \"bounds\": {\"x\": 0, \"y\": 0, \"w\": 0, \"h\": 0}}]}]}}");
    const tr_sprite *sprite = tr_get(w, actor, tr_sprite);
    assert_memory_equal(&sprite->source, (&(tr_rect){1, 1, 6, 4}), sizeof(tr_rect));
    assert_memory_equal(&sprite->trim, (&(tr_border){3, 5, 23, 7}), sizeof(tr_border));
    assert_true(sprite->pivot.x == 0.25f && sprite->pivot.y == 0);
    tr_rect area;
    tr_vec2 pivot;
    assert_true(tr_find_slice(w, actor, "hit", &area, &pivot) && !tr_find_slice(w, actor, "miss", NULL, NULL));
    assert_memory_equal(&area, (&(tr_rect){0.5f, 0.75f, 1, 0.25f}), sizeof area);
    assert_true(pivot.x == 1 && pivot.y == 0.875f);

    tr_mut(w, actor, tr_sprite)->flip_x = true;
    tr_tick(w);
    assert_true(tr_find_slice(w, actor, "hit", &area, NULL));
    assert_memory_equal(&area, (&(tr_rect){-1.5f, 0.75f, 1, 0.25f}), sizeof area);
    tr_tick(w);
    assert_false(tr_find_slice(w, actor, "hit", &area, NULL));
}

// ---- Files ----

static void a_sheet_is_preloaded_kept_and_reloaded_with_its_picture(void **state) {
    write_picture("art/hero.png", 40);
    test_write_text("art/hero.json", four_frames("\"image\": \"C:\\\\Users\\\\me\\\\hero.png\""));
    stage(four_frames(""));
    tr_mut(w, actor, tr_animator)->sheet = tr_sheet_at("art/hero.json");
    tr_assets_preload(assets, "art/hero.json");
    while (tr_assets_status_of(assets).pending > 0) continue;
    assert_int_equal(tr_assets_status_of(assets).loaded, 3);
    tr_assets_end_preload(assets, "art/hero.json");
    assert_int_equal(tr_assets_unload_unused(assets), 1);
    assert_string_equal(watch(3), "012");
    assert_string_equal(tr_name_text(tr_get(w, actor, tr_sprite)->texture.path), "art/hero.png");

    test_write_text("art/hero.json", hash_of("a 0|a 1|", ""));
    test_log_capture();
    assert_int_equal(tr_assets_reload_changed(assets), 1);
    test_log_release();
    assert_string_equal(watch(4), "1010");
}

static void a_bad_sheet_says_where_and_why_and_its_animator_is_inactive(void **state) {
    const char *const cases[][2] = {
        {four_frames(tag_of(2, 4, "")), "s.json:5:55: the tag \"t\" ends at frame 4, but the last frame is 3"},
        {four_frames(tag_of(0, 1, "\"direction\": \"pingpang\"")), "did you mean \"pingpong\"?"},
        {four_frames(tag_of(0, 1, "\"repeat\": \"often\"")), "\"repeat\" must be a whole number"},
        {four_frames("\"image\": \"narrow.png\""), "s.json:4:27: frame 3 reaches outside \"narrow.png\""},
        {"{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 9, \"h\": 9}, "
         "\"spriteSourceSize\": {\"x\": 65530, \"y\": 0, \"w\": 9, \"h\": 9}}]}",
         "s.json:1:13: the whole frame has more than the limit"},
        {"{\"frames\": []}", "s.json:1:12: the sheet has no frames"},
    };
    write_picture("narrow.png", 39);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_log_capture();
        stage(cases[i][0]);
        watch(2);
        test_log_release();
        assert_contains(test_log_text(), cases[i][1]);
        assert_false(tr_enabled(w, actor, tr_get(w, actor, tr_animator)));
    }
}

static void a_damaged_sheet_plays_or_is_refused(void **state) {
    const char *whole = test_read_text(test_source_path("examples/animation/smith.json"));
    const size_t size = strlen(whole);
    test_random random = {7};
    int played = 0;
    for (int round = 0; round < test_iterations(300); round++) {
        char *text = (char *)test_format("%s", whole);
        for (int changes = 0; changes < 4;) {
            char *at = &text[test_random_below(&random, (uint32_t)size)];
            if (*at >= '0' && *at <= '9') *at = "0123456789 #(-"[test_random_below(&random, 14)], changes++;
        }
        test_log_capture();
        stage(text);
        played += tr_play_clip(w, actor, "strike");
        watch(8);
        tr_find_slice(w, actor, "hammer", NULL, NULL);
        test_log_release();
        assert_true(tr_has_clip(w, actor, "strike") || strstr(test_log_text(), "s.json:"));
    }
    assert_true(played > 0);
    strike();
}

TEST_MAIN(TEST(tags_play_in_each_direction_as_often_as_they_say),
          TEST(a_clip_with_no_frames_adds_to_the_tag_of_its_name),
          TEST(names_tell_the_frames_of_split_sorted_and_thinned_exports),
          TEST(an_export_of_one_tag_plays_the_tag_of_its_length),
          TEST(with_no_tags_each_title_is_a_clip_even_if_keys_repeat),
          TEST(at_any_speed_and_across_rewinds_each_frame_is_announced_once_in_order),
          TEST(a_late_start_or_a_jump_back_sends_only_that_frames_events),
          TEST(trimmed_frames_and_slices_follow_the_sprite),
          TEST(a_sheet_is_preloaded_kept_and_reloaded_with_its_picture),
          TEST(a_bad_sheet_says_where_and_why_and_its_animator_is_inactive), TEST(a_damaged_sheet_plays_or_is_refused))
