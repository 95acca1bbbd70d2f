// Looks at a real object through the public API.
#include "view.h"

#include "support/test.h"

static uint32_t label_number(const char *text) {
    uint32_t number = 0;
    while (number < LABEL_COUNT && strcmp(labels[number], text) != 0) number++;
    return number;
}

void view_set_matrix(view *v, tr_affine matrix) {
    static const tr_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 4; i++) {
        const tr_vec3 image = tr_affine_point(matrix, points[i]);
        v->matrix[i][0] = (int32_t)image.x;
        v->matrix[i][1] = (int32_t)image.y;
        v->matrix[i][2] = (int32_t)image.z;
    }
}

// The ways to reach a component by its type must agree with the list in attach order.
static void check_lookups(const tr_world *w, tr_obj o, const tr_component *parts, int count) {
    const void *newest[SPECIES_COUNT] = {0};
    for (int i = 0; i < count; i++) newest[zoo_species(parts[i].type)] = parts[i].data;
    for (species kind = 0; kind < SPECIES_COUNT; kind++)
        assert_ptr_equal(tr_component_get(w, o, zoo_type(kind)), newest[kind]);
    assert_ptr_equal(tr_get(w, o, tr_transform), newest[TRANSFORM]);
    assert_ptr_equal(tr_get(w, o, Spark), newest[SPARK]);
    assert_ptr_equal(tr_get(w, o, Stack), newest[STACK]);

    int at = count;
    tr_each (w, o, Stack, stack) {
        do at--;
        while (at >= 0 && parts[at].type != TR_TYPE(Stack));
        assert_true(at >= 0 && parts[at].data == stack);
    }
    while (--at >= 0) assert_true(parts[at].type != TR_TYPE(Stack));
}

view view_object(const tr_world *w, tr_obj o) {
    view v = {
        .alive = tr_alive(w, o),
        .active_self = tr_is_active_self(w, o),
        .active = tr_is_active(w, o),
        .name = label_number(tr_name_of(w, o)),
        .tag = label_number(tr_tag_of(w, o)),
        .parent = tr_parent(w, o),
        .first_child = tr_first_child(w, o),
        .next_sibling = tr_next_sibling(w, o),
        .next_tagged = tr_next_tagged(w, o),
    };
    view_set_matrix(&v, tr_world_matrix(w, o));
    tr_component parts[MAX_PARTS];
    const int count = play_parts(w, o, parts);
    for (int i = 0; i < count; i++) {
        struct view_part *part = &v.parts[v.part_count++];
        part->kind = zoo_species(parts[i].type);
        part->enabled = tr_enabled(w, o, parts[i].data);
        if (!zoo_read(w, (species)part->kind, parts[i].data, &part->note)) part->note.value = UINT32_MAX;
    }
    check_lookups(w, o, parts, count);
    return v;
}

uint32_t view_fold(uint32_t digest, const view *v) {
    const size_t size = offsetof(view, parts) + v->part_count * sizeof *v->parts;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)v + at, sizeof word);
        digest = fold(digest, word);
    }
    return digest;
}

uint32_t view_digest(const tr_world *w, tr_obj o) {
    const view v = view_object(w, o);
    return view_fold(0, &v);
}

void view_print(const char *title, const view *v) {
    print_error("%s: alive %u, active %u (self %u), name %u, tag %u (next %u), parent %u, child %u, sibling %u, "
                "at %d %d %d\n",
                title, v->alive, v->active, v->active_self, v->name, v->tag, v->next_tagged.index, v->parent.index,
                v->first_child.index, v->next_sibling.index, v->matrix[0][0], v->matrix[0][1], v->matrix[0][2]);
    for (uint32_t i = 0; i < v->part_count; i++) {
        const struct view_part *part = &v->parts[i];
        print_error("    %s, enabled %u, value %u, tally %u, ref %u.%u\n", zoo[part->kind].name, part->enabled,
                    part->note.value, part->note.tally, part->note.ref.index, part->note.ref.generation);
    }
}
