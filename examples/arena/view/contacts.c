// Marks on walls. Whatever strikes one only pushes a Contact, and this one system decides what is left to see. So it
// can do what no weapon could alone: a scorch mark takes the place of the bullet holes under it.
#include "view/scenery.h"

// Marks lie this far off their surface, and clear of its paint. They write no depth and are drawn in the order in
// which they came, so no two can z-fight.
static const float LIFT = 0.03f;

static const struct {
    const char *texture;
    float seconds;
} LOOKS[] = {
    [MARK_HOLE] = {"assets/pictures/hole.png", 12},
    [MARK_SCORCH] = {"assets/pictures/scorch.png", 10},
};

// ---- Finding a place ----

static bool probe(const tr_world *w, tr_vec3 at, tr_vec3 normal, float reach, tr_physics_hit *hit) {
    const tr_vec3 out = tr_vec3_scale(normal, reach);
    const tr_physics_filter walls = {.layers = LAYER_WORLD};
    return tr_physics_raycast(w, tr_vec3_add(at, out), tr_vec3_sub(at, out), &walls, hit) &&
           !tr_has(w, hit->obj, tr_rigid_body);
}

// A rim that runs into another wall is hidden by that, and does no harm.
static bool is_backed(const tr_world *w, const Contact *contact) {
    const tr_quat facing = tr_quat_look(contact->normal, tr_v3(0, 1, 0));
    for (int i = 0; i < 8; i++) {
        const tr_vec2 way = tr_vec2_scale(tr_vec2_from_angle((float)i * TR_PI / 4), contact->radius * 0.8f);
        const tr_vec3 rim = tr_vec3_add(contact->at, tr_quat_rotate(facing, tr_vec3_from_xy(way)));
        if (!probe(w, rim, contact->normal, 0.1f, &(tr_physics_hit){0})) return false;
    }
    return true;
}

bool fit_contact(const tr_world *w, Contact *contact) {
    tr_physics_hit wall;
    if (tr_vec3_length(contact->normal) == 0 ||
        !probe(w, contact->at, tr_vec3_normalize(contact->normal), 0.35f, &wall))
        return false;
    contact->at = wall.point; // a cue has these only roughly
    contact->normal = wall.normal;
    for (int tries = 0; tries < 4; tries++, contact->radius *= 0.65f)
        if (is_backed(w, contact)) return true;
    return false;
}

// ---- Leaving a mark ----

// A hole on a scorch mark leaves it be.
static bool replaces(const Contact *fresh, const Contact *old) {
    const tr_vec3 apart = tr_vec3_sub(old->at, fresh->at);
    const bool one_plane =
        tr_vec3_dot(fresh->normal, old->normal) > 0.95f && fabsf(tr_vec3_dot(apart, fresh->normal)) < 0.1f;
    const float reach = old->kind == MARK_HOLE ? fresh->radius + old->radius : tr_max(fresh->radius, old->radius);
    return one_plane && fresh->kind >= old->kind && tr_vec3_length(apart) < reach;
}

/// A singleton: how many marks there have been.
TR_STRUCT(MarkCount, (uint32_t, made));

static void erase_mark(tr_world *w, uint64_t cue) {
    tr_each_object (w, o, .type = TR_TYPE(Mark))
        if (tr_get(w, o, Mark)->contact.cue == cue) tr_destroy(w, o);
}

static void make_mark(tr_world *w, const Contact *contact) {
    const uint32_t serial = tr_single(w, MarkCount)->made++;
    tr_each_object (w, o, .type = TR_TYPE(Mark)) {
        const Mark *old = tr_get(w, o, Mark);
        if (replaces(contact, &old->contact) || serial - old->serial >= MOST_MARKS) tr_destroy(w, o);
    }
    const tr_quat twist = tr_quat_from_angle(tr_rng_range(tr_world_rng(w), 0, 2 * TR_PI));
    tr_spawn_with(w, "mark",
                  (tr_transform, .position = tr_vec3_add(contact->at, tr_vec3_scale(contact->normal, LIFT)),
                   .rotation = tr_quat_mul(tr_quat_look(contact->normal, tr_v3(0, 1, 0)), twist))
                  (tr_sprite, .texture = tr_texture_at(LOOKS[contact->kind].texture), .smooth = true, .layer = -1,
                   .size = tr_v2(2 * contact->radius, 2 * contact->radius), .order = (float)serial)
                  (Flare, .life = LOOKS[contact->kind].seconds, .fade = 0.25f)
                  (Mark, .contact = *contact, .serial = serial));
}

TR_SYSTEM(resolve_contacts, (drain, Contact, contact) (world, tr_world, w), .phase = TR_PHASE_LATE, .group = "scenery") {
    if (contact->cancelled)
        erase_mark(w, contact->cue);
    else
        make_mark(w, contact);
}
