// What systems put off: each push or command is a letter in its worker's outbox, delivered later in serial order.
#include "sim/outbox.h"

#include "sim/sim.h"
#include "world/transforms.h"
#include "world/value.h"

#include <troupe/event.h>

typedef enum errand { PUSH, ADD, SEND, CALL, NEW_CHUNK, SPAWN, CLONE, DESTROY, SET_PARENT, SET_ACTIVE, REMOVE } errand;

typedef struct envelope {
    _Alignas(16) errand errand;
    bool flag;
    bool owns; // its value's lists are its own
    tr_obj obj, other;
    const tr_record *type;
    union {
        tr_name name;
        tr_command_function *function;
    };
    size_t size; // with its value, which follows
} envelope;

// What tr_command_spawn gives has this above the number of the spawn within its chunk, and a generation that is never
// alive.
#define PROMISED UINT32_C(0x80000000)

static void *value_of(envelope *letter) {
    return letter + 1;
}

static bool has_value(const envelope *letter) {
    return letter->errand <= CALL; // the first four
}

static envelope *letter_at(unsigned char *letters, size_t offset) {
    return (envelope *)(void *)(letters + offset);
}

static void take_ownership(tr_world *w, envelope *letter) {
    if (has_value(letter) && !letter->owns && letter->type->has_lists) tr_value_own(w, letter->type, value_of(letter));
    letter->owns = true;
}

static void post(tr_outbox *outbox, envelope head, const void *value) {
    const size_t size = has_value(&head) ? head.type->type.size : 0;
    head.size = sizeof head + (size + _Alignof(envelope) - 1) / _Alignof(envelope) * _Alignof(envelope);
    envelope *letter = letter_at(tr_array_add(&outbox->letters, head.size), 0);
    *letter = head;
    if (size) tr_copy_small(value_of(letter), value ? value : head.type->defaults, size);
    // Beside other systems nothing can be allocated, but neither can a list change length before it is delivered.
    if (!outbox->w->shared) take_ownership(outbox->w, letter);
}

static void post_command(tr_outbox *outbox, envelope head, const void *value) {
    if (!outbox->commanded) {
        post(outbox, (envelope){.errand = NEW_CHUNK}, NULL);
        outbox->commanded = true;
        outbox->spawns = 0;
    }
    post(outbox, head, value);
}

void tr_push_(tr_outbox *outbox, const tr_type *type, const void *item) {
    post(outbox, (envelope){.errand = PUSH, .type = tr_record_of(type)}, item);
}

tr_obj tr_command_spawn(tr_commands *commands, const char *name) {
    post_command(commands, (envelope){.errand = SPAWN, .name = tr_intern(name)}, NULL);
    return (tr_obj){PROMISED | commands->spawns++, 0};
}

tr_obj tr_command_clone(tr_commands *commands, tr_obj o) {
    post_command(commands, (envelope){.errand = CLONE, .obj = o}, NULL);
    return (tr_obj){PROMISED | commands->spawns++, 0};
}

tr_obj tr_command_call(tr_commands *commands, tr_command_function *function, tr_obj o, const tr_type *type,
                       const void *value) {
    post_command(commands, (envelope){.errand = CALL, .obj = o, .type = tr_record_of(type), .function = function},
                 value);
    return (tr_obj){PROMISED | commands->spawns++, 0};
}

void tr_command_destroy(tr_commands *commands, tr_obj o) {
    post_command(commands, (envelope){.errand = DESTROY, .obj = o}, NULL);
}

void tr_command_set_parent(tr_commands *commands, tr_obj child, tr_obj parent) {
    post_command(commands, (envelope){.errand = SET_PARENT, .obj = child, .other = parent}, NULL);
}

void tr_command_set_active(tr_commands *commands, tr_obj o, bool active) {
    post_command(commands, (envelope){.errand = SET_ACTIVE, .obj = o, .flag = active}, NULL);
}

void tr_command_add_value(tr_commands *commands, tr_obj o, const tr_type *type, const void *value) {
    post_command(commands, (envelope){.errand = ADD, .obj = o, .type = tr_record_of(type)}, value);
}

void tr_command_send_value(tr_commands *commands, tr_obj o, const tr_type *type, const void *event) {
    post_command(commands, (envelope){.errand = SEND, .obj = o, .type = tr_record_of(type)}, event);
}

void tr_command_remove_type(tr_commands *commands, tr_obj o, const tr_type *type) {
    post_command(commands, (envelope){.errand = REMOVE, .obj = o, .type = tr_record_of(type)}, NULL);
}

void tr_outbox_deliver(tr_world *w, const tr_lane *lane) {
    const tr_outbox *outbox = &w->sim->outboxes[lane->worker];
    if (lane->moved_end > lane->moved_begin)
        tr_matrices_moved(w, outbox->moved.at + lane->moved_begin, lane->moved_end - lane->moved_begin);
    unsigned char *letters = outbox->letters.at;
    for (size_t at = lane->begin; at < lane->end; at += letter_at(letters, at)->size) {
        envelope *next = letter_at(letters, at);
        if (next->errand == PUSH) {
            tr_queue_push(w, &next->type->type, value_of(next));
            if (next->owns) tr_value_release(w, &next->type->type, value_of(next));
        } else {
            take_ownership(w, next);
            memcpy(tr_array_add(&w->sim->commands, next->size), next, next->size);
        }
    }
}

static tr_obj redeem(void *context, tr_obj o) {
    const tr_sim *sim = context;
    const bool promised = (o.index & PROMISED) && o.generation == 0 && o.index - PROMISED < sim->spawned.count;
    return promised ? sim->spawned.at[o.index - PROMISED] : o;
}

// What could not be made must stay a dead object: as no object, it would be a valid parent.
static void keep_promise(tr_sim *sim, tr_obj made) {
    tr_array_push(&sim->spawned, made.index ? made : (tr_obj){PROMISED, 0});
}

static void apply(tr_world *w, envelope *command) {
    tr_sim *sim = w->sim;
    const tr_obj o = redeem(sim, command->obj);
    const tr_type *type = command->type ? &command->type->type : NULL;
    if (has_value(command)) tr_value_remap(w, command->type, value_of(command), redeem, sim);
    switch (command->errand) {
    case NEW_CHUNK: sim->spawned.count = 0; break;
    case SPAWN:
        tr_array_push(&sim->spawned, tr_spawn(w, command->name.hash ? tr_name_text(command->name) : NULL));
        break;
    case CLONE: keep_promise(sim, tr_clone(w, o)); break;
    case CALL: keep_promise(sim, command->function(w, o, type, value_of(command))); break;
    case DESTROY: tr_destroy(w, o); break;
    case SET_PARENT: tr_set_parent(w, o, redeem(sim, command->other)); break;
    case SET_ACTIVE: tr_set_active(w, o, command->flag); break;
    case ADD: tr_component_add(w, o, type, value_of(command)); break;
    case REMOVE: tr_component_remove(w, o, type); break;
    case SEND: tr_event_send(w, o, type, value_of(command)); break;
    default: break;
    }
    if (has_value(command)) tr_value_release(w, type, value_of(command));
}

void tr_apply_commands(tr_world *w) {
    tr_sim *sim = w->sim;
    for (size_t at = 0; at < sim->commands.count; at += letter_at(sim->commands.at, at)->size)
        apply(w, letter_at(sim->commands.at, at));
    sim->commands.count = 0;
}
