// The components of scenery.h.
#include "view/scenery.h"

TR_COMPONENT(Likeness);
TR_COMPONENT(Repertoire, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Figure);
TR_COMPONENT(Swivel);
TR_COMPONENT(Grip, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Voice);

TR_COMPONENT(Noise);
TR_COMPONENT(Flare, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Trail, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Spin, .needs = TR_TYPES(tr_transform));
TR_COMPONENT(Lasting);
TR_COMPONENT(Mark);
