// What the inspector shows of running scripts: the lines that are in force, and the variables.
#include "inspector.h"

#include <troupe/list.h>
#include <troupe/statescript.h>
#include <troupe/unstable/file.h>

static void show_states(const tr_world *w, const tr_statescript *instance) {
    TR_ARRAY(tr_state_view) states = {0};
    tr_array_resize(&states, tr_statescript_states(w, instance, NULL, 0));
    tr_statescript_states(w, instance, states.at, states.count);
    if (instance->halted) gui_paragraph(GUI_WARNING, "It was stopped in an endless loop, which the log names.");
    for (size_t i = 0; i < states.count; i++) {
        const tr_state_view *state = &states.at[i];
        gui_text_in(state->idle ? GUI_DIM : GUI_TEXT, "%*s%s", 4 * state->depth, "", state->text);
        gui_tooltip("%s:%d", tr_path_basename(state->file), state->line);
        if (state->seconds > 0) gui_same_line(), gui_text_in(GUI_PREFAB, "%.2f s", state->seconds);
    }
    tr_array_free(&states);
}

static void show_variable(const tr_world *w, const tr_variable *variable) {
    const char *name = tr_name_text(variable->name);
    const double x = variable->vector.x, y = variable->vector.y, z = variable->vector.z;
    switch (variable->kind) {
    case TR_VARIABLE_NUMBER: gui_text("%s = %g", name, variable->number); break;
    case TR_VARIABLE_TIMER: gui_text("%s = %.2f s", name, variable->number); break;
    case TR_VARIABLE_VECTOR: gui_text("%s = (%g, %g, %g)", name, x, y, z); break;
    case TR_VARIABLE_COLOR:
    case TR_VARIABLE_ROTATION: gui_text("%s = (%g, %g, %g, %g)", name, x, y, z, (double)variable->vector.w); break;
    case TR_VARIABLE_OBJECT:
        gui_text("%s = %s", name, tr_alive(w, variable->obj) ? label_of_object(w, variable->obj).text : "none");
        break;
    case TR_VARIABLE_TEXT: gui_text("%s = \"%s\"", name, tr_name_text(variable->text)); break;
    case TR_VARIABLE_UNSET: break;
    }
}

static void show_variables(const tr_world *w, const tr_list(tr_variable) * variables) {
    for (size_t i = 0; i < variables->count; i++) show_variable(w, tr_list_get(w, variables, i));
}

bool inspector_show_script(const tr_world *w, tr_component component) {
    const tr_variables *variables = component.type == TR_TYPE(tr_variables) ? component.data : NULL;
    const tr_statescript *instance = component.type == TR_TYPE(tr_statescript) ? component.data : NULL;
    if (variables) {
        show_variables(w, &variables->shared);
        show_variables(w, &variables->published);
    } else if (instance && instance->edition) {
        show_states(w, instance);
        show_variables(w, &instance->variables);
        show_variables(w, &instance->local_variables);
    } else {
        return true;
    }
    return gui_node("Fields", 0);
}
