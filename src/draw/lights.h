// The lights of a view, and the views that their shadows are drawn from.
#ifndef TROUPE_DRAW_LIGHTS_H
#define TROUPE_DRAW_LIGHTS_H

#include "draw/lens.h"
#include "draw/mesh_list.h"

/// Whether any of the worlds has an object that matches.
bool tr_any_in(tr_worlds worlds, const tr_query_options *query);

/// Sets the list's sky, lights and shadow views, but not their casters.
void tr_find_lights(tr_mesh_list *list, tr_worlds worlds, const tr_frame *frame, const tr_view *view);

/// Gives the light its shadow views, if there is room for them. `reach` is how far from the eye cascades go.
void tr_add_shadows(tr_mesh_list *list, tr_list_light *light, const tr_view *view, float reach);

/// Roughly how many lux the world's lights bring to a ball, wherever they point and whatever their range.
float tr_light_on(const tr_world *w, tr_vec3 middle, float radius);

#endif
