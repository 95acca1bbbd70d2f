// A game as it was first released. second_edition.c is the same game a year later.
#include <troupe/core.h>

TR_ENUM(Team, RED, BLUE, GREEN);
TR_STRUCT(Cannon, (uint8_t, shots) (Team, team) (float, radius) (tr_string, motto));
TR_STRUCT(Mod, (int32_t, secret));
TR_STRUCT(Score, (int16_t, seen));
TR_COMPONENT(Cannon);
TR_COMPONENT(Mod);

TR_SYSTEM(look, (changed, Cannon, cannon) (write_single, Score, score)) {
    score->seen++;
}

TR_API bool edition_play(tr_world *w);
bool edition_play(tr_world *w) {
    const tr_obj gate = tr_find(w, "gate");
    if (tr_alive(w, gate)) {
        return tr_get(w, gate, Mod)->secret == 42 && !tr_has(w, gate, Cannon);
    }
    const tr_obj o = tr_spawn_with(w, "gate", (Cannon, .shots = 200, .team = BLUE, .radius = 8) (Mod, .secret = 42));
    tr_spawn_with(w, "idle", (Cannon));
    tr_tick(w);
    tr_string_set(w, &tr_mut(w, o, Cannon)->motto, "none shall pass");
    return true;
}
