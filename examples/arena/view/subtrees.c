// Changing how a whole subtree of the scenery is drawn.
#include "view/scenery.h"

#include <string.h>

tr_color glow_of(Team team) {
    if (team == TEAM_NONE) return tr_rgb(1, 0.8f, 0.3f);
    return team == TEAM_BLUE ? tr_rgb(0.2f, 0.6f, 1) : tr_rgb(1, 0.25f, 0.2f);
}

static void recolor(tr_color *color, tr_color to) {
    *color = tr_rgba(to.r, to.g, to.b, color->a);
}

void dye(tr_world *w, tr_obj root, Team team) {
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root)) {
        if (strcmp(tr_name_of(w, o), "team") != 0 && strcmp(tr_name_of(w, o), "outline") != 0) continue;
        tr_each_mut (w, o, tr_mesh_renderer, mesh) recolor(&mesh->color, glow_of(team));
        tr_each_mut (w, o, tr_sprite, sprite) recolor(&sprite->tint, glow_of(team));
        tr_each_mut (w, o, tr_particles, particles) recolor(&particles->color, glow_of(team));
    }
}

void shed_shadows(tr_world *w, tr_obj root, const char *name) {
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root))
        if (!name || strcmp(tr_name_of(w, o), name) == 0)
            tr_each_mut (w, o, tr_mesh_renderer, mesh) mesh->casts_shadow = false;
}

void hide(tr_world *w, tr_obj root, bool hidden) {
    const int32_t layer = hidden ? UNSEEN_LAYER : 0;
    for (tr_obj o = root; tr_alive(w, o); o = tr_next_within(w, o, root)) {
        tr_each_mut (w, o, tr_mesh_renderer, mesh) mesh->layer = layer;
        tr_each_mut (w, o, tr_sprite, sprite) sprite->layer = layer;
        tr_each_mut (w, o, tr_particles, particles) particles->layer = layer;
    }
}
