// The words with which a hero's script asks about the world. None changes it.
#include "arena.h"

// ---- charged(): whether the ultimate is ready ----

TR_STRUCT(Charged, (bool, result));

static void charged(const tr_world *w, tr_obj o, Charged *self) {
    const Seat *seat = seat_at(w, allegiance_of(w, o).seat);
    self->result = seat && seat->charge >= 100;
}
TR_NODE(Charged, .compute = charged);

// ---- heading(): the way that the player is walking, or else looking, on the level ----

TR_STRUCT(Heading, (tr_vec3, result));

static void heading(const tr_world *w, tr_obj o, Heading *self) {
    const tr_input *input = tr_input_of(w, tr_player_of(w, o));
    const tr_vec3 way = wished_way(input);
    self->result = tr_vec3_length(way) > 0 ? tr_vec3_normalize(way) : aim_direction(tr_v2(tr_view_angles(input).x, 0));
}
TR_NODE(Heading, .compute = heading);

// ---- footing(ahead * 2): the floor that far off, or short of a wall ----

TR_STRUCT(Footing, (tr_vec3, offset) (tr_vec3, result));

static void footing(const tr_world *w, tr_obj o, Footing *self) {
    const float clearance = 0.6f;
    const tr_vec3 from = middle_of(w, o), way = tr_vec3_normalize(self->offset);
    float reach = tr_vec3_length(self->offset);
    tr_physics_hit wall;
    if (tr_physics_raycast(w, from, tr_vec3_add(from, tr_vec3_scale(way, reach + clearance)),
                           &(tr_physics_filter){.layers = LAYER_WORLD | LAYER_FENCE}, &wall))
        reach = tr_max(wall.distance - clearance, 0);
    self->result = floor_under(w, tr_vec3_add(from, tr_vec3_scale(way, reach)));
}
TR_NODE(Footing, .compute = footing);

// ---- middle(foe) and is_friend(other) ----

TR_STRUCT(Middle, (tr_obj, of) (tr_vec3, result));

static void middle(const tr_world *w, tr_obj o, Middle *self) {
    self->result = middle_of(w, self->of);
}
TR_NODE(Middle, .compute = middle);

TR_STRUCT(IsFriend, (tr_obj, other) (bool, result));

static void is_friend(const tr_world *w, tr_obj o, IsFriend *self) {
    self->result = allegiance_of(w, self->other).team == allegiance_of(w, o).team;
}
TR_NODE(IsFriend, .compute = is_friend);

// ---- nearest_foe(20): the nearest hero in plain sight, or the one that it has, for as long as that is ----

TR_STRUCT(NearestFoe, (float, range, .min = 0) (tr_obj, current) (tr_obj, result));

static bool is_there(const tr_world *w, tr_obj o) {
    const Stance *stance = tr_get(w, o, Stance);
    return is_living(w, o) && !(stance && stance->phased);
}

static void nearest_foe(const tr_world *w, tr_obj o, NearestFoe *self) {
    const Team team = allegiance_of(w, o).team;
    const tr_vec3 eye = eye_of(w, o);
    float nearest = self->range;
    self->result = TR_NO_OBJ;
    tr_each_object (w, foe, .with = TR_TYPES(Hero)) {
        const tr_vec3 at = middle_of(w, foe);
        const float distance = tr_vec3_distance(eye, at), rank = tr_same(foe, self->current) ? 0 : distance;
        if (distance > self->range || rank >= nearest || allegiance_of(w, foe).team == team || !is_there(w, foe))
            continue;
        if (tr_physics_raycast(w, eye, at, &(tr_physics_filter){.layers = LAYER_WORLD}, NULL)) continue;
        nearest = rank;
        self->result = foe;
    }
}
TR_NODE(NearestFoe, .compute = nearest_foe);

// ---- lock_on(aim, 14): the friend or foe that the player most plainly means, as the player saw them ----

TR_STRUCT(LockOn, (tr_vec3, direction) (float, range, .min = 0) (tr_obj, current) (tr_obj, result));

// How far from the line of sight a target may be, in metres at ten metres. Help is easier to give than harm.
static const float FOE_LEEWAY = 1.1f, FRIEND_LEEWAY = 3.5f, HELD_LEEWAY = 1.6f;

static void lock_on(const tr_world *w, tr_obj o, LockOn *self) {
    const Team team = allegiance_of(w, o).team;
    const tr_vec3 eye = eye_of(w, o);
    float best = 1;
    self->result = TR_NO_OBJ;
    tr_each_object (w, other, .with = TR_TYPES(Health, Allegiance)) {
        const bool friendly = allegiance_of(w, other).team == team;
        if (tr_same(other, o) || !is_there(w, other) || (friendly && !tr_has(w, other, Hero))) continue;
        const tr_vec3 lift = tr_vec3_sub(middle_of(w, other), tr_world_position(w, other));
        const tr_vec3 at = tr_vec3_add(tr_seen_position(w, tr_player_of(w, o), other), lift);
        const float distance = tr_vec3_distance(eye, at);
        if (distance > self->range) continue;

        const float leeway =
            (friendly ? FRIEND_LEEWAY : FOE_LEEWAY) * (tr_same(other, self->current) ? HELD_LEEWAY : 1);
        const float stray = tr_vec3_distance(tr_vec3_add(eye, tr_vec3_scale(self->direction, distance)), at);
        const float miss = stray / (leeway * (0.5f + distance / 20));
        if (miss >= best || !is_exposed(w, other, at, eye, team)) continue;
        best = miss;
        self->result = other;
    }
}
TR_NODE(LockOn, .compute = lock_on);
