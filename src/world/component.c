// The life of a component: adding, activating and removing it, with their hooks and rules.
//
// A hook can change anything, so after each one the instance is looked for again. Its address identifies it, because no
// address is used twice between sync points.
#include "base/simulating.h"
#include "world/parts.h"

#include <troupe/log.h>

static bool has_hook(const tr_record *type, tr_hook_ hook) {
    return type->hooks & TR_HOOK_BIT(hook);
}

const tr_record *tr_admit_component(tr_world *w, const tr_type *type, const char *call) {
    if (TR_UNLIKELY_(!type->component)) tr_registry_settle();
    TR_ASSERT(type->component, "%s: %s is no component: add TR_COMPONENT(%s) to one source file", call, type->c_name,
              type->c_name);
    if (!type->presentation) tr_check_unlocked(w, call);
    return tr_admit(w, type);
}

const char *tr_call_hook(tr_world *w, tr_obj o, const tr_instance *instance, tr_hook_ hook) {
    if (TR_UNLIKELY_(w->inert) && (hook == TR_ATTACH_ || hook == TR_DETACH_)) return NULL;
    const char *locked = w->locked;
    if (instance->shown) w->locked = "a hook of a presentation component, which may only read the simulation";
    const bool was_simulating = instance->shown && tr_set_simulating(false);
    w->hook_depth++;
    void *self = hook == TR_ENABLE_ ? instance->data : tr_instance_write(w, o, instance);
    const char *refusal = w->timed_call ? w->timed_call(instance->type, hook, w, o, self, NULL)
                                        : instance->type->call(hook, w, o, self, NULL);
    w->hook_depth--;
    w->locked = locked;
    if (was_simulating) tr_set_simulating(true);
    return refusal;
}

static const char *activate(tr_world *w, tr_obj o, tr_instance *instance) {
    // Its other hooks count on what on_attach would have done.
    if (TR_UNLIKELY_(w->inert) && has_hook(instance->type, TR_ATTACH_)) {
        tr_instance_set_flags(w, o.index, instance, instance->flags | TR_PART_WANTED);
        return NULL;
    }
    const bool asks = has_hook(instance->type, TR_ENABLE_) && !(instance->flags & TR_PART_ENABLED);
    const char *refusal = asks ? tr_call_hook(w, o, instance, TR_ENABLE_) : NULL;
    if (refusal)
        tr_log(TR_LOG_WARN, "%s on object %u (\"%s\") stays inactive: %s", instance->type->type.name, o.index,
               tr_name_of(w, o), refusal);
    const uint32_t flags = instance->flags & ~(uint32_t)(TR_PART_WANTED | TR_PART_REFUSED);
    tr_instance_set_flags(w, o.index, instance, flags | (refusal ? TR_PART_REFUSED : TR_PART_ENABLED));
    return refusal;
}

bool tr_announce_one(tr_world *w, tr_obj o, tr_instance instance) {
    if (!tr_instance_refresh(w, o, &instance)) return false;
    if (!(instance.flags & TR_PART_NEW)) return true;
    tr_instance_set_flags(w, o.index, &instance, instance.flags & ~(uint32_t)TR_PART_NEW);
    if (has_hook(instance.type, TR_ATTACH_)) {
        tr_call_hook(w, o, &instance, TR_ATTACH_);
        if (!tr_instance_refresh(w, o, &instance)) return false;
    }
    if (instance.flags & TR_PART_WANTED) activate(w, o, &instance);
    return true;
}

// How many instances of the type the object has that are not on their way out.
static size_t count_staying(const tr_world *w, uint32_t index, const tr_record *type) {
    size_t count = 0;
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(w, index); tr_cursor_next_of(&cursor, type, &instance);)
        count += !(instance.flags & TR_PART_LEAVING);
    return count;
}

static bool add_needs(tr_world *w, tr_obj o, const tr_type *type) {
    for (size_t i = 0; i < type->need_count; i++)
        if (!tr_component_get(w, o, type->needs[i])) tr_component_add(w, o, type->needs[i], NULL);
    if (!tr_is_sound(w, o)) return false;
    // What becomes of a presentation component must not decide anything for the simulation.
    for (size_t i = 0; i < type->need_count; i++)
        if (type->needs[i]->presentation == type->presentation &&
            !count_staying(w, o.index, tr_record_of(type->needs[i])))
            return false;
    return true;
}

static bool has_its_one(const tr_world *w, tr_obj o, const tr_record *type) {
    if (type->type.multiple) return false;
    if (type->type.presentation) return tr_component_get(w, o, &type->type) != NULL;
    return tr_shape_has(tr_shape_of(w, o.index), type->id, 0);
}

__attribute__((noinline)) static void *add(tr_world *w, tr_obj o, const tr_type *type, const void *value) {
    const tr_record *record = tr_admit_component(w, type, "tr_add");
    if (!tr_is_sound(w, o)) return NULL;
    if (type->need_count && !has_its_one(w, o, record) && !add_needs(w, o, type)) return NULL;
    if (has_its_one(w, o, record)) return tr_component_mut(w, o, type);

    const uint32_t flags = tr_first_flags(record, TR_ACTIVATE_BY_DEFAULT);
    void *data = tr_instance_insert(w, o, record, value, flags);
    return !(flags & TR_PART_NEW) || tr_announce_one(w, o, (tr_instance){.type = record, .data = data}) ? data : NULL;
}

void *tr_add_plain(tr_world *w, tr_obj o, const tr_record *type, const void *value) {
    void *data = tr_try_add_plain(w, o, type, value);
    return TR_LIKELY_(data) ? data : add(w, o, &type->type, value);
}

void *tr_component_add(tr_world *w, tr_obj o, const tr_type *type, const void *value) {
    const tr_record *record = tr_record_of(type);
    if (TR_UNLIKELY_(!record->plain || w->locked)) return add(w, o, type, value);
    return record->pooled ? tr_sparse_add(w, o, record, value) : tr_add_plain(w, o, record, value);
}

static bool needs(const tr_type *type, const tr_type *needed) {
    for (size_t i = 0; i < type->need_count; i++)
        if (type->needs[i] == needed) return true;
    return false;
}

static bool is_needed(const tr_world *w, uint32_t index, const tr_record *type) {
    const tr_shape *shape = tr_shape_of(w, index);
    for (uint32_t i = 0; shape->has_needs && i < shape->count; i++)
        if (needs(&tr_part_type(w, shape->parts[i])->type, &type->type)) return true;
    for (const tr_shown *shown = tr_shown_of(w, index); shown; shown = shown->older)
        if (needs(&shown->type->type, &type->type)) return true;
    return false;
}

static bool remove_instance(tr_world *w, tr_obj o, tr_instance *instance) {
    if (!instance->shown) tr_check_unlocked(w, "tr_remove");
    if ((tr_word_of(w, o.index) & TR_WORD_DYING) || (instance->flags & TR_PART_LEAVING)) return false;
    if (is_needed(w, o.index, instance->type) && count_staying(w, o.index, instance->type) == 1) return false;
    if (has_hook(instance->type, TR_DETACH_) && !(instance->flags & TR_PART_NEW)) {
        tr_instance_set_flags(w, o.index, instance, instance->flags | TR_PART_LEAVING);
        tr_call_hook(w, o, instance, TR_DETACH_);
        if (!tr_instance_refresh(w, o, instance)) return true;
    }
    tr_instance_erase(w, o.index, instance);
    return true;
}

__attribute__((noinline)) static bool remove_newest(tr_world *w, tr_obj o, const tr_record *type) {
    tr_instance instance;
    return tr_instance_newest(w, o, type, &instance) && remove_instance(w, o, &instance);
}

bool tr_remove_plain(tr_world *w, tr_obj o, const tr_record *type) {
    return tr_try_remove_plain(w, o, type) || remove_newest(w, o, type);
}

bool tr_component_remove(tr_world *w, tr_obj o, const tr_type *type) {
    const tr_record *record = tr_record_of(type);
    if (TR_UNLIKELY_(!record->plain || w->locked)) return remove_newest(w, o, record);
    return record->pooled ? tr_sparse_remove(w, o, record) : tr_remove_plain(w, o, record);
}

bool tr_detach(tr_world *w, tr_obj o, const void *component) {
    tr_instance instance;
    return tr_instance_find(w, o, component, &instance) && remove_instance(w, o, &instance);
}

const char *tr_enable(tr_world *w, tr_obj o, const void *component, bool on) {
    tr_instance instance;
    if (!tr_instance_find(w, o, component, &instance)) return on ? "it is not attached to this object" : NULL;
    if (!instance.shown) tr_check_unlocked(w, "tr_enable");
    if (on) return activate(w, o, &instance);
    const bool waits = (instance.flags & TR_PART_NEW) || w->inert;
    const uint32_t dropped = waits ? TR_PART_ENABLED | TR_PART_WANTED : TR_PART_ENABLED;
    tr_instance_set_flags(w, o.index, &instance, instance.flags & ~(dropped | TR_PART_REFUSED));
    return NULL;
}

bool tr_enabled(const tr_world *w, tr_obj o, const void *component) {
    tr_instance instance;
    return tr_instance_find(w, o, component, &instance) && (instance.flags & TR_PART_ENABLED);
}
