// troupe schema: prints a JSON Schema of a game's scenes, for text editors.
#include "cli/command.h"
#include "cli/project.h"
#include "cli/terminal.h"

#include <troupe/unstable/authoring.h>

static int run(const call *call) {
    FILE *to = reserve_standard_output();
    tr_error error;
    project project;
    const bool ok = project_open_game(&project, call->operand, &error) && tr_scene_print_schema(to, &error);
    if (!ok) tr_error_print(&error);
    project_close(&project);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command schema_command = {
    .name = "schema",
    .operand = "GAME",
    .summary = "Print a JSON Schema of a game's scenes",
    .details =
        "Prints a JSON Schema of scenes and prefabs with a GAME's own components, ranges, enums, descriptions and\n"
        "defaults. Save it, and name it in a scene as \"$schema\": text editors then complete and check as you type.",
    .run = run,
};
