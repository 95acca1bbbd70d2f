// Input scripts: text files of changes to the input, each on its step.
#ifndef TROUPE_APP_SCRIPT_H
#define TROUPE_APP_SCRIPT_H

#include "app/live_input.h"
#include "base/arena.h"

enum { TR_SCRIPT_MAX_SIZE = 1 << 28 };

typedef enum tr_script_verb {
    TR_SCRIPT_ACTION,
    TR_SCRIPT_POINTER,
    TR_SCRIPT_VIEW,
    TR_SCRIPT_COMMAND,
    TR_SCRIPT_END,
} tr_script_verb;

typedef struct tr_script_line {
    uint64_t step;
    int number, player;
    tr_script_verb verb;
    union {
        struct {
            tr_name name;
            float value;
        } action;
        tr_vec2 aim;
        tr_live_command command;
    };
} tr_script_line;

/// All zero is empty.
typedef struct tr_script {
    TR_ARRAY(tr_script_line) lines; // by step, and then as in the file
    size_t played;
    tr_arena commands;
} tr_script;

/// Reads a file into an empty script, which stays empty on failure. If `bindings` has actions, only those are allowed.
bool tr_script_load(tr_script *script, const char *path, const tr_bindings *bindings, tr_error *error);

void tr_script_free(tr_script *script);

/// The step of the last line, or zero.
uint64_t tr_script_last_step(const tr_script *script);

/// Makes the changes up to and including `step`. The script must outlast the input's waiting commands.
void tr_script_play(tr_script *script, uint64_t step, tr_live_input *input);

#endif
