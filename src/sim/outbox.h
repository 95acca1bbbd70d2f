// Commands that later layers define.
#ifndef TROUPE_SIM_OUTBOX_H
#define TROUPE_SIM_OUTBOX_H

#include <troupe/system.h>

// Carries out a command, and gives the object that it made, or TR_NO_OBJ.
typedef tr_obj tr_command_function(tr_world *w, tr_obj o, const tr_type *type, const void *value);

// Has `function` called on `o` with a copy of `value`, in its turn among the commands. The handle stands for what that
// gives, as that of tr_command_spawn does, and such handles in the value's fields are the real ones by then.
TR_INTERNAL tr_obj tr_command_call(tr_commands *commands, tr_command_function *function, tr_obj o, const tr_type *type,
                                   const void *value);

#endif
