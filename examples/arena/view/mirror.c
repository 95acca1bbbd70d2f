// Stand-ins: keeping one in the scenery for each object of the match that has a Look, and telling it what that does.
#include "match/match.h"
#include "view/scenery.h"

// A first-person weapon is a small copy, held as much nearer to the eye. It looks the same, and reaches into no wall.
static const float WEAPON_SCALE = 0.25f;

enum { BEAM_SEGMENTS = 10 };

static tr_obj camera_of(const tr_world *w) {
    tr_each_object (w, camera, .type = TR_TYPE(Viewpoint)) return camera;
    return TR_NO_OBJ;
}

StandIn *stand_in_of(Scenery *scenery, tr_obj original) {
    for (StandIn *s = scenery->stand_ins; s < scenery->stand_ins + scenery->count; s++)
        if (tr_same(s->original, original)) return s;
    return NULL;
}

tr_obj muzzle_of(const tr_world *scenery, const StandIn *s) {
    const tr_obj bone = tr_find_bone(scenery, tr_alive(scenery, s->weapon) ? s->weapon : s->look, "muzzle");
    return tr_alive(scenery, bone) ? bone : s->look;
}

tr_vec3 muzzle_position(const tr_world *scenery, const StandIn *s) {
    const tr_vec3 at = tr_world_position(scenery, muzzle_of(scenery, s));
    if (!tr_alive(scenery, s->weapon)) return at;
    return tr_vec3_lerp(tr_world_position(scenery, s->weapon), at, 1 / WEAPON_SCALE);
}

// ---- What the match says ----

static void describe_hero(Likeness *is, const tr_world *w, tr_obj o, const Hero *hero) {
    is->aim = hero->aim;
    is->airborne = hero->airborne;
    is->velocity = tr_get(w, o, Pace)->velocity;
    is->dead = tr_has(w, o, Dead);
}

static void describe_stance(Likeness *is, const tr_world *w, tr_obj o, const Stance *stance) {
    for (int slot = 0; slot < SLOT_COUNT; slot++) is->engaged[slot] = stance->engaged[slot] && !is->dead;
    is->reloading = stance->reloading && !is->dead;
    is->hidden |= stance->phased;
    if (tr_has(w, o, Hero)) return;
    is->aim = aim_angles(tr_alive(w, stance->beam_target) ? tr_vec3_sub(middle_of(w, stance->beam_target), eye_of(w, o))
                                                          : tr_quat_rotate(tr_world_rotation(w, o), tr_v3(0, 0, -1)));
}

static void describe(Likeness *is, const tr_world *w, tr_obj o) {
    const Hero *hero = tr_get(w, o, Hero);
    const Stance *stance = tr_get(w, o, Stance);
    const HealthPack *pack = tr_get(w, o, HealthPack);
    const CapturePoint *point = tr_get(w, o, CapturePoint);
    is->team = point ? point->owners : allegiance_of(w, o).team;
    if (hero) describe_hero(is, w, o, hero);
    if (stance) describe_stance(is, w, o, stance);
    if (pack) is->engaged[0] = pack->ready;
    if (tr_has(w, o, Payload)) {
        is->team = objective_of(w).owners;
        is->engaged[0] = tr_get(w, o, tr_path_mover)->rate != 0;
    }
}

// ---- Keeping them ----

static tr_obj spawn_holder(tr_world *scenery, const char *name, float scale) {
    return tr_spawn_with(scenery, name, (tr_transform, .scale = tr_v3(scale, scale, scale)));
}

static StandIn make_stand_in(tr_world *scenery, tr_obj original, tr_name name) {
    const char *path = tr_format("assets/looks/%s.json", tr_name_text(name));
    StandIn s = {original, name, .place = spawn_holder(scenery, tr_name_text(name), 1)};
    s.look = tr_spawn_prefab(scenery, tr_prefab_at(path), &(tr_spawn_options){.parent = s.place});
    tr_add(scenery, s.look, Repertoire);
    tr_add(scenery, s.look, Likeness);
    dye(scenery, s.look, TEAM_NONE);
    shed_shadows(scenery, s.look, "trim");
    shed_shadows(scenery, s.look, "outline");
    return s;
}

static void arm(tr_world *scenery, StandIn *s, bool first_person) {
    if (!first_person) tr_destroy(scenery, s->weapon);
    if (!first_person || tr_alive(scenery, s->weapon)) return;
    const Likeness *is = tr_get(scenery, s->look, Likeness);
    s->weapon = spawn_holder(scenery, "weapon", WEAPON_SCALE);
    const tr_obj weapon = tr_spawn_prefab(scenery, tr_get(scenery, s->look, Repertoire)->weapon,
                                          &(tr_spawn_options){.parent = s->weapon});
    tr_each_mut (scenery, weapon, Grip, grip) grip->holder = s->look, grip->aim = is->aim;
    shed_shadows(scenery, weapon, NULL);
    dye(scenery, weapon, is->team);
}

static void connect_beam(tr_world *scenery, StandIn *s, const tr_world *w) {
    const Stance *stance = tr_get(w, s->original, Stance);
    const bool joined = stance && tr_is_active(w, stance->beam_target) && is_living(w, s->original);
    const bool mends = joined && allegiance_of(w, stance->beam_target).team == allegiance_of(w, s->original).team;
    if (!joined || mends != s->beam_mends) tr_destroy(scenery, s->beam);
    if (!joined || tr_alive(scenery, s->beam)) return;
    const Repertoire *effects = tr_get(scenery, s->look, Repertoire);
    s->beam = tr_spawn(scenery, "beam");
    s->beam_mends = mends;
    for (int i = 0; i < BEAM_SEGMENTS; i++)
        tr_spawn_prefab(scenery, mends ? effects->mend_beam : effects->burn_beam,
                        &(tr_spawn_options){.parent = s->beam});
}

static void update(tr_world *scenery, StandIn *s, const tr_world *w, tr_obj camera) {
    Likeness *is = tr_mut(scenery, s->look, Likeness);
    if (!is) return; // its look cannot be loaded, which has been logged
    const Likeness was = *is;
    const Viewpoint *view = tr_get(w, camera, Viewpoint);
    const bool first_person = view && tr_same(view->hero, s->original) && !tr_has(w, s->original, Dead);
    is->distance = tr_vec3_distance(eye_of(w, s->original), tr_world_position(w, camera));
    is->hidden = first_person || is->distance < tr_get(scenery, s->look, Repertoire)->clearance;
    describe(is, w, s->original);
    if (is->team != was.team) dye(scenery, s->look, is->team);
    if (is->hidden != was.hidden) hide(scenery, s->look, is->hidden);
    arm(scenery, s, first_person);
    connect_beam(scenery, s, w);
}

// After a rollback, a handle may be another object's.
static bool is_stale(const StandIn *s, const tr_world *w) {
    const Look *look = tr_get(w, s->original, Look);
    return !look || !tr_name_same(look->name, s->name) || !tr_is_active(w, s->original);
}

static void drop_stale(Scenery *scenery, const tr_world *w) {
    for (size_t i = scenery->count; i-- > 0;) {
        StandIn *s = &scenery->stand_ins[i];
        if (!is_stale(s, w)) continue;
        tr_destroy(scenery->world, s->place);
        tr_destroy(scenery->world, s->weapon);
        tr_destroy(scenery->world, s->beam);
        *s = scenery->stand_ins[--scenery->count];
    }
}

void mirror(Scenery *scenery, const tr_world *w) {
    drop_stale(scenery, w);
    const tr_obj camera = camera_of(w);
    tr_each_object (w, o, .type = TR_TYPE(Look)) {
        StandIn *s = stand_in_of(scenery, o);
        if (!s && scenery->count < MOST_STAND_INS) {
            s = &scenery->stand_ins[scenery->count++];
            *s = make_stand_in(scenery->world, o, tr_get(w, o, Look)->name);
        }
        if (s) update(scenery->world, s, w, camera);
    }
}

// ---- Placing them ----

static void put(tr_world *scenery, tr_obj o, tr_vec3 position, tr_quat rotation) {
    tr_each_mut (scenery, o, tr_transform, at) at->rotation = rotation;
    tr_teleport(scenery, o, position); // the frame has already blended it
}

static void put_at(tr_world *scenery, tr_obj o, tr_affine matrix) {
    tr_vec3 position, scale;
    tr_quat rotation;
    tr_affine_decompose(matrix, &position, &rotation, &scale);
    put(scenery, o, position, rotation);
}

// It leaves the way that its holder aims, and bends toward its target.
static void lay_beam(tr_world *scenery, const StandIn *s, const tr_world *w, const tr_frame *frame) {
    const tr_obj target = tr_get(w, s->original, Stance)->beam_target;
    const tr_vec3 middle = tr_vec3_sub(middle_of(w, target), tr_world_position(w, target));
    const tr_vec3 from = muzzle_position(scenery, s),
                  to = tr_vec3_add(tr_frame_matrix(w, frame, target).position, middle);
    const tr_vec3 ahead = aim_direction(tr_get(scenery, s->look, Likeness)->aim);
    const tr_vec3 bend = tr_vec3_add(from, tr_vec3_scale(ahead, tr_vec3_distance(from, to) * 0.6f));
    tr_vec3 start = from;
    float t = 0;
    for (tr_obj o = tr_first_child(scenery, s->beam); tr_alive(scenery, o); o = tr_next_sibling(scenery, o)) {
        t += 1.0f / (float)BEAM_SEGMENTS;
        const tr_vec3 end = tr_vec3_lerp(tr_vec3_lerp(from, bend, t), tr_vec3_lerp(bend, to, t), t);
        const float girth = 0.5f + t + 0.25f * tr_sin(t * 14 - (float)fmod(tr_frame_time(w, frame) * 18, 2 * TR_PI));
        tr_each_mut (scenery, o, tr_transform, at)
            at->scale = tr_v3(girth, girth, tr_max(tr_vec3_distance(start, end), 0.01f));
        put(scenery, o, start, tr_quat_look(tr_vec3_sub(end, start), tr_v3(0, 1, 0)));
        start = end;
    }
}

void place_stand_ins(Scenery *scenery, const tr_world *w, const tr_frame *frame) {
    const tr_view *view = tr_frame_view(frame);
    const tr_affine eye = view ? view->eye : tr_world_matrix(w, camera_of(w));
    for (const StandIn *s = scenery->stand_ins; s < scenery->stand_ins + scenery->count; s++) {
        if (is_stale(s, w)) continue;
        put_at(scenery->world, s->place, tr_frame_matrix(w, frame, s->original));
        put_at(scenery->world, s->weapon, eye);
        if (tr_alive(scenery->world, s->beam)) lay_beam(scenery->world, s, w, frame);
    }
}
