// Destroying objects. A subtree is condemned as a whole before any hook runs, which fixes its members and their order.
#include "world/destroy.h"

#include "world/hierarchy.h"
#include "world/parts.h"

static void detach_all(tr_world *w, tr_obj o) {
    const size_t base = tr_instances_stack(w, o.index, TR_HOOK_BIT(TR_DETACH_)), end = w->instances.count;
    for (size_t i = base; i < end; i++) {
        // A dying object gains and loses nothing, but an earlier hook may have changed this one's flags.
        tr_instance instance = w->instances.at[i];
        if (!tr_instance_refresh(w, o, &instance)) continue;
        if (instance.flags & (TR_PART_NEW | TR_PART_LEAVING)) continue;
        tr_instance_set_flags(w, o.index, &instance, instance.flags | TR_PART_LEAVING);
        tr_call_hook(w, o, &instance, TR_DETACH_);
    }
    w->instances.count = base;
}

static void end(tr_world *w, uint32_t index, uint32_t word) {
    tr_shape *shape = tr_word_shape(w, word);
    if (shape->pooled || shape->has_lists || w->shown.count) tr_instances_erase_all(w, index);
    if (word & TR_WORD_LINKED) tr_unlink(w, index);
    if (word & TR_WORD_LABELLED) {
        for (tr_label_kind kind = 0; kind < TR_LABEL_KINDS; kind++) tr_set_label(w, index, kind, (tr_name){0});
        tr_notes_clear(w, index);
    }
    tr_slot_end(w, index, shape);
}

static uint32_t deepest_first(const tr_world *w, uint32_t index) {
    for (uint32_t child; (child = tr_links_of(w, index).first_child) != 0;) index = child;
    return index;
}

// Stacks the subtree, children before their parent. False if part of it is already being destroyed.
static bool stack_subtree(tr_world *w, uint32_t top) {
    for (uint32_t index = deepest_first(w, top);;) {
        if (tr_word_of(w, index) & TR_WORD_DYING) return false;
        tr_array_push(&w->objects, tr_handle(w, index));
        if (index == top) return true;
        const tr_links links = tr_links_of(w, index);
        index = links.next ? deepest_first(w, links.next) : links.parent;
    }
}

static void destroy_subtree(tr_world *w, tr_obj top) {
    const size_t base = w->objects.count;
    if (stack_subtree(w, top.index)) {
        const size_t count = w->objects.count;
        for (size_t i = base; i < count; i++) tr_set_flags(w, w->objects.at[i].index, TR_WORD_DYING, true);
        for (size_t i = base; i < count; i++) {
            const tr_obj o = w->objects.at[i];
            detach_all(w, o);
            end(w, o.index, tr_word_of(w, o.index));
        }
    } else {
        tr_array_push(&w->delayed, top);
    }
    w->objects.count = base;
}

void tr_destroy(tr_world *w, tr_obj o) {
    tr_check_unlocked(w, "tr_destroy");
    const uint32_t word = tr_word_if_alive(w, o);
    if (!word || (word & TR_WORD_DYING)) return;
    if (!(word & TR_WORD_LINKED) && !(tr_word_shape(w, word)->hooks & TR_HOOK_BIT(TR_DETACH_)) &&
        !tr_shown_of(w, o.index)) {
        end(w, o.index, word);
        return;
    }
    w->destroy_depth++;
    destroy_subtree(w, o);
    if (w->destroy_depth == 1) {
        for (size_t i = 0; i < w->delayed.count; i++)
            if (tr_is_alive(w, w->delayed.at[i])) destroy_subtree(w, w->delayed.at[i]);
        w->delayed.count = 0;
    }
    w->destroy_depth--;
}

void tr_destroy_later(tr_world *w, tr_obj o) {
    tr_check_unlocked(w, "tr_destroy_later");
    if (tr_is_sound(w, o)) tr_span_push(w, &w->state->doomed, tr_obj, o);
}

void tr_destroy_doomed(tr_world *w) {
    for (size_t i = 0; i < w->state->doomed.count; i++)
        tr_destroy(w, ((const tr_obj *)tr_span_items(w, w->state->doomed))[i]);
    w->state->doomed.count = 0;
}

static bool any_detach_hook(const tr_world *w) {
    for (size_t id = 0; id < w->shapes.count; id++)
        if (w->shapes.at[id] && (w->shapes.at[id]->hooks & TR_HOOK_BIT(TR_DETACH_))) return true;
    return w->shown.count != 0;
}

void tr_destroy_all(tr_world *w) {
    w->closing = true;
    if (!any_detach_hook(w)) return;
    for (uint32_t index = 1; index < w->state->slot_count; index++) {
        // A hook may take it from under its root, hence the loop.
        while (tr_is_alive(w, tr_handle(w, index))) {
            uint32_t root = index;
            while (tr_links_of(w, root).parent) root = tr_links_of(w, root).parent;
            tr_destroy(w, tr_handle(w, root));
        }
    }
}
