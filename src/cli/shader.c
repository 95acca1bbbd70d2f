// troupe shader: compiles shaders ahead, for a game that ships without the compiler.
#include "cli/command.h"

#include <troupe/unstable/assets.h>

static int run(const call *call) {
    int status = STATUS_FINE;
    for (size_t i = 0; i < call->operand_count; i++) {
        tr_error error;
        if (tr_shader_compile(call->operands[i], &error)) continue;
        tr_error_print(&error);
        status = STATUS_BAD_DATA;
    }
    return status;
}

const command shader_command = {
    .name = "shader",
    .operand = "FILE...",
    .summary = "Compile GLSL shaders ahead, for shipping",
    .details =
        "Compiles each GLSL shader into FILE.spv beside it. The game goes on naming the GLSL file, and takes the\n"
        "SPIR-V while that is current or the source is absent. It then needs no compiler.",
    .run = run,
};
