// Laying and reading a tripwire.
#include "world/tripwire.h"

// A write sets a block's `marked` to 1. The journal takes any other number for the same, so that is how what was marked
// before the wire was laid is told apart.
enum { MARKED_SINCE = 1, MARKED_BEFORE };

void tr_tripwire_lift(const tr_tripwire *wire, tr_world *w) {
    for (size_t block = 1; wire->marks.at && block < w->store.views.count; block++) {
        tr_block_ *view = &w->store.views.at[block];
        if (view->marks != wire->marks.at) continue;
        view->marks = NULL;
        view->marked = 0;
    }
}

void tr_tripwire_lay(tr_tripwire *wire, tr_world *w) {
    tr_tripwire_lift(wire, w);
    size_t largest = 0;
    for (size_t block = 1; block < w->store.views.count; block++)
        if (w->store.infos.at[block].size > largest) largest = w->store.infos.at[block].size;
    tr_array_reserve(&wire->marks, largest / TR_LINE);

    for (size_t block = 1; block < w->store.views.count; block++) {
        tr_block_ *view = &w->store.views.at[block];
        if (view->data && !view->marks) view->marks = wire->marks.at;
        if (view->marked) view->marked = MARKED_BEFORE;
    }
    memcpy(wire->root, w->state, sizeof wire->root);
}

// A block that is newer than the wire has no marks, but an older one was written to refer to it.
bool tr_tripwire_tripped(const tr_tripwire *wire, const tr_world *w) {
    if (w->unsettled || memcmp(wire->root, (const unsigned char *)w->state, sizeof wire->root) != 0) return true;
    for (size_t i = 0; i < w->modules.count; i++)
        if (w->modules.at[i].save) return true;
    for (size_t block = 1; block < w->store.views.count; block++)
        if (w->store.views.at[block].marked == MARKED_SINCE) return true;
    return false;
}
