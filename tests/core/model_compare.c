// Compares a real world with the model.
#include "model.h"

#include "support/test.h"

void model_forget_addresses(model *m) {
    EACH_OBJECT(m, o)
    for (int i = 0; i < o->part_count; i++) o->parts[i].address = NULL;
}

static void compare_object(model *m, const tr_world *w, object *o) {
    const view engine = view_object(w, o->handle), expected = model_view(m, o->handle);
    const bool views_agree = memcmp(&engine, &expected, sizeof engine) == 0;
    if (!views_agree) {
        view_print(test_format("the engine's %u.%u", o->handle.index, o->handle.generation), &engine);
        view_print("the model's", &expected);
    }
    EXPECT(m, views_agree);

    tr_component parts[MAX_PARTS];
    const int count = play_parts(w, o->handle, parts);
    for (int i = 0; i < count; i++) {
        EXPECT(m, !o->parts[i].address || o->parts[i].address == parts[i].data);
        o->parts[i].address = parts[i].data;
    }
}

// Gives the number of blocks that the object's presentation components own.
static int compare_presentation(model *m, const tr_world *w, object *o) {
    int glows = 0;
    tr_each (w, o->handle, Glow, glow) glows++;
    EXPECT(m, glows == o->glows);
    EXPECT(m, !model_newest(o, CAPTAIN) || tr_has(w, o->handle, Skin));
    return glows + tr_has(w, o->handle, Skin);
}

static bool matches(model *m, object *o, species with, species without, bool inactive) {
    if (model_newest(o, without)) return false;
    return inactive ? model_newest(o, with) != NULL : model_newest_active(o, with) && model_active(m, o);
}

static void compare_query(model *m, const tr_world *w, species with, bool sparse, bool inactive) {
    const species without = sparse ? SPARK : SLEEPER;
    const tr_types excluded = sparse ? TR_TYPES(Spark) : TR_TYPES(Sleeper);
    bool seen[MAX_OBJECTS] = {0};
    tr_each_object (w, handle, .type = zoo_type(with), .without = excluded, .inactive = inactive) {
        const object *o = model_find(m, handle);
        EXPECT(m, o && !seen[o - m->now.objects]);
        seen[o - m->now.objects] = true;
    }
    EACH_OBJECT(m, o) EXPECT(m, seen[o - m->now.objects] == matches(m, o, with, without, inactive));
}

void model_compare(model *m, const player *p) {
    const tr_world *w = p->world;
    size_t count = 0, found = 0;
    int blocks = 0;
    EACH_OBJECT(m, o) {
        compare_object(m, w, o);
        blocks += compare_presentation(m, w, o);
        count++;
    }
    tr_each_object (w, o, .inactive = true) found++;
    EXPECT(m, tr_object_count(w) == count && found == count);
    EXPECT(m, p->blocks == blocks);
    for (uint32_t label = 0; label < LABEL_COUNT; label++) {
        EXPECT(m, tr_same(tr_find(w, labels[label]), model_labelled_after(m, false, label, 0)));
        EXPECT(m, tr_same(tr_find_tagged(w, labels[label]), model_labelled_after(m, true, label, 0)));
    }
    for (int variant = 0; variant < 4; variant++)
        compare_query(m, w, (species)((m->step + 5 * variant) % SPECIES_COUNT), variant & 1, variant & 2);
    EXPECT(m, tr_tick_count(w) == m->now.ticks);
    EXPECT(m, tr_get_single(w, Ledger)->value == m->now.ledger.value);
    EXPECT(m, tr_get_single(w, Ledger)->posts == m->now.ledger.posts);
}

uint32_t model_digest(model *m) {
    const model_state *state = &m->now;
    uint32_t digest = 0;
    EACH_OBJECT(m, o) {
        const view v = model_view(m, o->handle);
        const part *plain = model_newest(o, PLAIN);
        bool doomed = false;
        for (int i = 0; i < state->doomed_count; i++) doomed |= tr_same(state->doomed[i], o->handle);
        const uint32_t next_named = model_labelled_after(m, false, o->name, o->named).index;
        digest += view_fold(fold(fold(fold(o->handle.index, next_named), doomed), plain && plain->changed), &v);
    }
    for (int i = 0; i < state->post_count; i++) digest = fold(digest, state->posts[i]);
    for (const seat *s = state->seats; s < state->seats + PLAYER_COUNT; s++)
        digest = fold(fold(fold(fold(digest, s->held), s->pressed), s->released), s->commands);
    return fold(fold(fold(digest, state->ledger.value), state->ledger.posts), (uint32_t)state->ticks);
}
