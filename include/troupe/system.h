// Systems: stateless code that sweeps columns of components, and reaches only what it declares. A body may run on any
// of its world's threads, and its terms are good until it returns.
#ifndef TROUPE_SYSTEM_H
#define TROUPE_SYSTEM_H

#include <troupe/component.h>
#include <troupe/detail/system.h>
#include <troupe/query.h>

TR_BEGIN_C_

/// Declares and registers a system. The body runs once for each row, and sees its terms by name and the tr_row `it`.
///
///     TR_SYSTEM(fly, (read, Bullet, bullet) (write, tr_transform, at), .after = "aim") {
///         at->position.y += bullet->speed * it.dt;
///     }
///
/// Each term is (access, Type, name). The first of the first three kinds is the primary: the body runs once for each
/// of its active instances whose object has the other ones active too. With no primary and no queue it runs once.
///
///     read, write                    The object's component.
///     changed                        As read, where it was added or handed out writable since this system last saw it.
///                                    Of a multiple type, a change to one instance counts for all that its object has.
///     read_optional, write_optional  The object's component, or NULL.
///     read_single, write_single      A singleton.
///     read_any, write_any            Any object's component, through tr_get_any, tr_mut_any and tr_each_any.
///     push                           A queue, through tr_push.
///     drain, peek                    Each item of a queue, in place of a primary. One system drains it.
///     (command, tr_commands, name)   Changes to make when the phase ends, through the tr_command_ calls.
///     (input, tr_input, name)        The first player's input.
///     (random, tr_rng, name)         A generator for this row and tick, the same on any number of threads.
///     (world, tr_world, name)        Everything. It runs alone, with a sync point after it, and can only also drain.
///
/// A type that one term writes cannot be in another. Systems run by phase, then `.after` and `.before`, then name; side
/// by side or split over threads, the result is that of running them in that order.
///
///     .phase           A tr_phase.
///     .after .before   Systems' names, with commas between.
///     .without         TR_TYPES that the object must not have, active or not.
///     .group           Names, with commas between: it runs only in worlds that choose one of them. For "server",
///                      "client" and "everywhere", see net.h.
#define TR_SYSTEM(id, ...) TR_SYSTEM_(id, __VA_ARGS__, )

/// As TR_SYSTEM, but the body gets the tr_chunk `it`, and each component or queue term points to `it.count` values in a
/// row. How the rows are cut into chunks must not matter to it. It takes no random term.
#define TR_CHUNK_SYSTEM(id, ...) TR_CHUNK_SYSTEM_(id, __VA_ARGS__, )

/// When in a tick a system runs. The default is TR_PHASE_UPDATE.
typedef enum tr_phase { TR_PHASE_EARLY = -1, TR_PHASE_UPDATE, TR_PHASE_PHYSICS, TR_PHASE_LATE } tr_phase;

/// As tr_get and tr_mut, through a read_any or write_any term.
#define tr_get_any(term, o, T) tr_get((term).may_read_##T, o, T)
#define tr_mut_any(term, o, T) tr_mut((term).may_write_##T, o, T)

/// Loops over the active objects that have an active T, as `obj`.
#define tr_each_any(term, obj, T) tr_each_object ((term).may_read_##T, obj, .type = TR_TYPE(T))

/// `tr_push(term, T, .field = value, ...)`: as tr_defer, through a push term.
#define tr_push(term, ...) TR_PUSH_(term, __VA_ARGS__, )

// ---- Commands. When the phase ends they act as the calls of the same names, in the order of systems and rows. ----

/// The handle stands for the new object in further commands from this row, as their target or in their fields. It is
/// good for nothing else.
TR_API tr_obj tr_command_spawn(tr_commands *commands, const char *name);
TR_API tr_obj tr_command_clone(tr_commands *commands, tr_obj o);

/// As tr_destroy, tr_set_parent and tr_set_active.
TR_API void tr_command_destroy(tr_commands *commands, tr_obj o);
TR_API void tr_command_set_parent(tr_commands *commands, tr_obj child, tr_obj parent);
TR_API void tr_command_set_active(tr_commands *commands, tr_obj o, bool active);

/// `tr_command_add(commands, o, T, .field = value, ...)`, and the same for an event.
#define tr_command_add(commands, o, ...) \
    (TR_CALL2_(tr_command_add_value, tr_commands *, commands, tr_obj, o, TR_TYPE_OF_COMPONENT_, __VA_ARGS__, ))
#define tr_command_send(commands, o, ...) \
    (TR_CALL2_(tr_command_send_value, tr_commands *, commands, tr_obj, o, TR_TYPE, __VA_ARGS__, ))
#define tr_command_remove(commands, o, T) tr_command_remove_type(commands, o, TR_TYPE(T))

/// The same by tr_type. The value is copied.
TR_API void tr_command_add_value(tr_commands *commands, tr_obj o, const tr_type *type, const void *value);
TR_API void tr_command_send_value(tr_commands *commands, tr_obj o, const tr_type *type, const void *event);
TR_API void tr_command_remove_type(tr_commands *commands, tr_obj o, const tr_type *type);

TR_END_C_

#endif
