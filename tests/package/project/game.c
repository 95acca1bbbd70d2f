// A game to which no other file refers: it is present only if the linker keeps it and it registers itself.
#include <troupe/core.h>

TR_STRUCT(Mover, (float, step, .init = 1));
TR_COMPONENT(Mover, .needs = TR_TYPES(tr_transform));

TR_SYSTEM(move, (read, Mover, mover) (write, tr_transform, at)) {
    at->position.x += mover->step;
}
