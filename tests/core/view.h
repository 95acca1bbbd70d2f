// All that can be seen of one object, in a form that the engine and the model can both fill in.
#ifndef TROUPE_TESTS_CORE_VIEW_H
#define TROUPE_TESTS_CORE_VIEW_H

#include "play.h"

// Every member is made of 32-bit words, so there is no padding.
typedef struct view {
    uint32_t alive, active_self, active, name, tag;
    tr_obj parent, first_child, next_sibling, next_tagged;
    int32_t matrix[4][3]; // the images of the origin and of the unit points, which are whole numbers
    uint32_t part_count;
    struct view_part {
        uint32_t kind, enabled;
        Note note;
    } parts[MAX_PARTS];
} view;

view view_object(const tr_world *w, tr_obj o);
void view_set_matrix(view *v, tr_affine matrix);

uint32_t view_fold(uint32_t digest, const view *v);
uint32_t view_digest(const tr_world *w, tr_obj o);

void view_print(const char *title, const view *v);

#endif
