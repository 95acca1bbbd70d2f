// Making the changes that a game asks for.
#include "app/app.h"

void tr_app_finish_loads(tr_app *app) {
    (void)app;
}

void tr_app_fill_scenes(tr_app *app) {
    (void)app;
}

void tr_app_grant(tr_app *app, uint64_t ticks) {
    (void)app, (void)ticks;
}
