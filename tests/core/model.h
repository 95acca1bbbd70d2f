// A simple model of the rules: arrays of structs, searched from end to end, with a history by copying.
#ifndef TROUPE_TESTS_CORE_MODEL_H
#define TROUPE_TESTS_CORE_MODEL_H

#include "view.h"

enum { MAX_WAITING = 256 };

// Moments are readings of the model's clock, which moves on whenever it is read. They order things, and name parts.
typedef uint32_t moment;

typedef struct part {
    species kind;
    Note note;
    moment added;
    moment last_idle; // when it was last seen unable to run
    bool enabled;
    bool starts_enabled;      // it is still to be activated after its on_attach
    bool refused;             // by its on_enable, and not turned off since
    bool attached, detaching; // those hooks have begun
    bool changed;             // since the system that watches it last saw it
    const void *address;      // where the engine has shown it since the last sync point
} part;

typedef struct object {
    tr_obj handle, parent; // a zero handle marks a free place
    uint32_t name, tag;
    moment spawned, named, tagged, adopted;
    bool active, dying, bags_changed;
    int glows;
    int part_count;
    part parts[MAX_PARTS]; // in attach order
} object;

typedef struct seat {
    bool held, pressed, released;
    uint32_t commands;
} seat;

// All of the simulation. It has no pointers into itself, so assignment takes a snapshot.
typedef struct model_state {
    object objects[MAX_OBJECTS];
    int extent; // no place from here on was ever used
    moment clock;
    uint64_t ticks;
    Ledger ledger;
    seat seats[PLAYER_COUNT];
    uint32_t posts[MAX_WAITING];
    tr_obj doomed[MAX_WAITING]; // by tr_destroy_later
    int post_count, doomed_count;
} model_state;

typedef struct model {
    model_state now;
    const player *player; // whose trace it follows
    size_t cursor;
    tr_obj waiting[MAX_WAITING]; // for the running destruction
    int waiting_count, destroying;
    uint64_t seed; // for failures to show
    int step;
} model;

// Fails the test with the seed, the step and its trace.
#define EXPECT(m, condition) ((condition) ? (void)0 : model_fail(m, #condition, __FILE__, __LINE__))
_Noreturn void model_fail(const model *m, const char *condition, const char *file, int line);

// Loops over the living objects.
#define EACH_OBJECT(m, o) for (object *o = model_next(m, NULL); o; o = model_next(m, o))

// ---- model.c: the state ----

object *model_next(model *m, object *o);
object *model_find(model *m, tr_obj handle);
part *model_newest(object *o, species kind);
part *model_newest_active(object *o, species kind);
part *model_part(object *o, moment added); // `o` may be NULL

// The child of `parent` that was adopted next after a moment.
object *model_child_after(model *m, tr_obj parent, moment after);

// The object that took a name or a tag next after a moment.
tr_obj model_labelled_after(model *m, bool tag, uint32_t label, moment after);

bool model_within(model *m, const object *o, tr_obj root);
bool model_active(model *m, const object *o);
bool model_can_run(model *m, const object *o, const part *p);
tr_affine model_matrix(model *m, tr_obj handle);
view model_view(model *m, tr_obj handle);

// ---- model_rules.c: following a trace ----

// Applies the player's last operation, and checks its result and every hook that it ran.
void model_follow(model *m, const player *p);

// The next entry of the trace, if it is a call of that hook.
const entry *model_peek_call(const model *m, hook hook);

// Follows the call that must come next. True if it handled an event.
bool model_call(model *m, hook hook, object *o, part *p, uint32_t argument);

bool model_add(model *m, tr_obj handle, species kind, Note note);
bool model_remove(model *m, object *o, part *p);
void model_destroy(model *m, tr_obj handle);

// ---- model_tick.c ----

void model_tick(model *m);
bool model_event(model *m, const operation *op);

// ---- model_compare.c ----

// Compares all that can be seen of the world with the model.
void model_compare(model *m, const player *p);

// Differs for states that can be told apart.
uint32_t model_digest(model *m);

// After a sync point.
void model_forget_addresses(model *m);

#endif
