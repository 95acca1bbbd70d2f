// The game of first_edition.c a year later, and without the mod.
#include <troupe/core.h>
#include <troupe/migration.h>

#include <string.h>

TR_ENUM(Team, TEAM_NONE, TEAM_BLUE = 7, TEAM_RED);
TR_ENUM_MEMBER(Team, TEAM_RED, .was = "RED");
TR_ENUM_MEMBER(Team, TEAM_BLUE, .was = "BLUE");
TR_STRUCT(Turret, (tr_string, motto) (double, range, .was = "radius") (Team, team) (int32_t, shots) (float, heat, .init = 3));
TR_STRUCT(Score, (int64_t, seen));
TR_COMPONENT(Turret, .was = "Cannon", .sparse = true, .needs = TR_TYPES(tr_transform));

TR_SYSTEM(look, (changed, Turret, turret) (write_single, Score, score)) {
    score->seen++;
}

// Only the gate's turret has changed since `look` last ran.
TR_API bool edition_play(tr_world *w);
bool edition_play(tr_world *w) {
    tr_tick(w);
    const tr_obj gate = tr_find(w, "gate");
    Turret *turret = tr_mut(w, gate, Turret);
    return turret->shots++ == 200 && turret->team == TEAM_BLUE && turret->range == 8 && turret->heat == 3 &&
           strcmp(tr_string_get(w, &turret->motto), "none shall pass") == 0 && tr_has(w, gate, tr_transform) &&
           tr_get_single(w, Score)->seen == 3;
}
