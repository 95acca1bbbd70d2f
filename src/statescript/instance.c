// The component that runs a script, and what code can ask of it.
#include "statescript/flow.h"

#include "assets/cache.h"
#include "base/hash.h"

#include <troupe/event.h>
#include <troupe/net.h>

// ---- The active states, in the order of their lines ----

// It goes from the last to the first, through both lists at once.
typedef struct walk {
    const tr_active_state *sent, *local;
    size_t sent_left, local_left;
} walk;

static walk walk_of(const tr_world *w, const tr_statescript *self, bool is_puppet) {
    return (walk){tr_list_items(w, &self->states), tr_list_items(w, &self->local_states),
                  is_puppet ? 0 : self->states.count, self->local_states.count};
}

static const tr_active_state *previous(walk *at) {
    if (at->sent_left && (!at->local_left || at->sent[at->sent_left - 1].node > at->local[at->local_left - 1].node))
        return &at->sent[--at->sent_left];
    return at->local_left ? &at->local[--at->local_left] : NULL;
}

// ---- Turns ----

// A puppet is sent no states, but only which of its client blocks are active.
static void note_shown(tr_flow *flow) {
    tr_statescript *self = flow->self;
    size_t count = 0;
    for (size_t i = 0; i < self->states.count; i++) {
        const uint16_t node = tr_list_get(flow->w, &self->states, i)->node;
        if (node >= flow->graph->nodes.count || flow->graph->nodes.at[node].verb != TR_VERB_CLIENT) continue;
        if (count == self->shown.count) tr_list_push(flow->w, &self->shown, uint16_t, node);
        if (*tr_list_get(flow->w, &self->shown, count) != node) *tr_list_mut(flow->w, &self->shown, count) = node;
        count++;
    }
    if (count < self->shown.count) tr_list_resize(flow->w, &self->shown, uint16_t, count);
}

static void end_turn(tr_flow *flow) {
    if (!flow->is_over && !flow->is_puppet && (flow->graph->has_client_blocks || flow->self->shown.count))
        note_shown(flow);
    tr_flow_close(flow);
}

static bool needs_ticks(tr_verb verb) {
    return verb != TR_VERB_SCRIPT && verb != TR_VERB_STATE && verb != TR_VERB_ON && verb != TR_VERB_REPEAT &&
           verb != TR_VERB_ATTACH;
}

// No time has passed for a script that has just started, but it must not miss this tick's presses.
static void poll_all(tr_flow *flow, bool has_just_started) {
    const tr_graph *graph = flow->graph;
    for (size_t i = flow->is_puppet ? flow->self->shown.count : 0; i-- > 0;) {
        const size_t node = *tr_list_get(flow->w, &flow->self->shown, i);
        if (node < graph->nodes.count && graph->nodes.at[node].verb == TR_VERB_CLIENT)
            tr_flow_push(flow, node | TR_TASK_POLL);
    }
    walk at = walk_of(flow->w, flow->self, flow->is_puppet);
    for (const tr_active_state *state; (state = previous(&at));) {
        const tr_verb verb = graph->nodes.at[state->node].verb;
        if (has_just_started ? verb == TR_VERB_WHEN : needs_ticks(verb)) tr_flow_push(flow, state->node | TR_TASK_POLL);
    }
    tr_flow_drain(flow);
}

static void end_all(tr_world *w, tr_obj o, tr_statescript *self, bool is_removed) {
    tr_flow flow;
    tr_flow_open(&flow, w, o, self, NULL);
    self->edition = 0;
    self->halted = is_removed;
    tr_active_end_for_good(&flow, 0);
    if (is_removed) tr_flow_abandon(&flow);
    tr_flow_close(&flow);
}

static void update(tr_world *w, tr_obj o, tr_statescript *self, float dt) {
    const tr_graph *graph = tr_graph_of(w, self);
    if (!graph) {
        if (self->edition) end_all(w, o, self, false);
        return;
    }
    tr_flow flow;
    tr_flow_open(&flow, w, o, self, graph);
    if (graph->has_timers) {
        tr_timers_count_down(w, &self->variables, dt);
        tr_timers_count_down(w, &self->local_variables, dt);
    }
    const bool has_just_started = tr_flow_adapt(&flow);
    if (!flow.is_over && !self->halted) poll_all(&flow, has_just_started);
    end_turn(&flow);
}

// ---- Events ----

static bool hears(const tr_graph *graph, const tr_type *type) {
    for (size_t i = 0; graph && i < graph->heard.count; i++)
        if (graph->heard.at[i] == type) return true;
    return false;
}

// The handlers are listed first, so that one which this event begins does not get it too.
static void deliver(tr_flow *flow, const tr_event *event) {
    uint16_t handlers[TR_GRAPH_MAX_NODES];
    size_t count = 0;
    walk at = walk_of(flow->w, flow->self, flow->is_puppet);
    for (const tr_active_state *state; count < TR_COUNT(handlers) && (state = previous(&at));) {
        const tr_node *node = &flow->graph->nodes.at[state->node];
        if (node->verb != TR_VERB_ON || node->type != event->type) continue;
        if (!node->name.hash || tr_name_same(node->name, tr_event_as(event, tr_signal)->name))
            handlers[count++] = state->node;
    }
    while (count > 0) {
        const size_t index = handlers[--count];
        if (!tr_active_get(flow, index)) continue;
        tr_state_restart(flow, index);
        tr_flow_give_out(flow, flow->graph->nodes.at[index].arguments, event->data);
        tr_flow_drain(flow);
    }
}

static void hear(tr_world *w, tr_obj o, tr_statescript *self, tr_event *event) {
    const tr_graph *graph = self->halted ? NULL : tr_graph_of(w, self);
    if (!hears(graph, event->type)) return;
    tr_flow flow;
    tr_flow_open(&flow, w, o, self, graph);
    tr_flow_adapt(&flow);
    if (!flow.is_over) deliver(&flow, event);
    end_turn(&flow);
}

// ---- The component ----

static void arrive(tr_world *w, tr_obj o, tr_statescript *self) {
    if (self->serial)
        tr_instance_carry_on(w, o, self);
    else
        self->serial = ++tr_mut(w, o, tr_variables)->started;
}

static void stop(tr_world *w, tr_obj o, tr_statescript *self) {
    end_all(w, o, self, true);
}
TR_COMPONENT(tr_statescript, .multiple = true, .needs = TR_TYPES(tr_variables), .group = "everywhere",
             .on_attach = arrive, .on_detach = stop, .on_update = update, .on_event = hear);

tr_statescript *tr_start_statescript(tr_world *w, tr_obj o, const char *path) {
    return tr_add(w, o, tr_statescript, .script.path = tr_asset_name(path));
}

// ---- Looking on ----

bool tr_in_state(const tr_world *w, tr_obj o, const char *name) {
    const tr_name wanted = tr_name_hash(name);
    tr_each (w, o, tr_statescript, instance) {
        const tr_graph *graph = tr_graph_of(w, instance);
        walk at = walk_of(w, instance, tr_is_puppet(w, o));
        for (const tr_active_state *state; (state = previous(&at));) {
            const tr_node *node = tr_active_node(graph, state);
            if (node && node->verb == TR_VERB_STATE && tr_name_same(node->name, wanted)) return true;
        }
    }
    return false;
}

static bool is_a_line(const tr_node *node) {
    return node && node->verb != TR_VERB_SCRIPT && node->verb != TR_VERB_LOCAL;
}

static tr_state_view view_of(const tr_graph *graph, const tr_node *node, const tr_active_state *state) {
    const bool is_entry = node->verb == TR_VERB_WHEN || node->verb == TR_VERB_ON || node->verb == TR_VERB_WHILE;
    const bool is_timed = node->verb == TR_VERB_WAIT || node->verb == TR_VERB_EVERY;
    tr_state_view view = {node->text, node->file, node->line, .idle = is_entry && state->phase == TR_BLOCK_IDLE,
                          .seconds = is_timed ? state->time : 0};
    for (; node->scope; node = &graph->nodes.at[node->scope]) view.depth += is_a_line(&graph->nodes.at[node->scope]);
    return view;
}

size_t tr_statescript_states(const tr_world *w, const tr_statescript *instance, tr_state_view *states,
                             size_t capacity) {
    const tr_graph *graph = tr_graph_of(w, instance);
    walk at = walk_of(w, instance, false), again = at;
    size_t count = 0;
    for (const tr_active_state *state; (state = previous(&at));) count += is_a_line(tr_active_node(graph, state));
    size_t place = count;
    for (const tr_active_state *state; (state = previous(&again));)
        if (is_a_line(tr_active_node(graph, state)) && --place < capacity)
            states[place] = view_of(graph, tr_active_node(graph, state), state);
    return count;
}
