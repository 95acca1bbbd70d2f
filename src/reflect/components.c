// What TR_COMPONENT adds to a type, and the rules that components must keep among themselves.
#include "reflect/record.h"

#include "base/hash.h"
#include "base/map.h"

void tr_define_needs_(const tr_type *type, tr_types needs) {
    if (type->component) return;
    tr_record *record = tr_record_to_define(type, "TR_COMPONENT");
    for (; *needs; needs++) {
        const tr_type *need = tr_type_of_(*needs);
        size_t i = 0;
        while (i < record->needs.count && record->needs.at[i] != need) i++;
        if (i == record->needs.count) tr_array_push(&record->needs, need);
    }
    record->type.needs = record->needs.at;
    record->type.need_count = record->needs.count;
}

static void check_hooks(const tr_record *record) {
    const char *name = record->type.c_name;
    const unsigned simulating =
        TR_HOOK_BIT(TR_INPUT_) | TR_HOOK_BIT(TR_UPDATE_) | TR_HOOK_BIT(TR_LATE_UPDATE_) | TR_HOOK_BIT(TR_EVENT_);
    if (record->type.presentation) {
        TR_ASSERT(!(record->hooks & simulating),
                  "TR_COMPONENT(%s): a presentation component has no input, update or event hook: use .on_frame", name);
        TR_ASSERT(!record->has_lists,
                  "TR_COMPONENT(%s): lists and strings are simulation state: a presentation component can own memory "
                  "through a tr_opaque",
                  name);
    } else {
        TR_ASSERT(!(record->hooks & TR_HOOK_BIT(TR_FRAME_)),
                  "TR_COMPONENT(%s): .on_frame writes at the display's rate, so it needs .presentation = true", name);
        TR_ASSERT(!record->has_opaque,
                  "TR_COMPONENT(%s): a tr_opaque cannot be rewound, so it needs .presentation = true", name);
    }
}

void tr_define_component_(const tr_type *type, const tr_component_definition_ *definition) {
    unsigned hooks = 0;
    for (unsigned hook = 0; hook < TR_HOOK_COUNT_; hook++)
        if (definition->hooks[hook]) hooks |= TR_HOOK_BIT(hook);

    // One source file can be linked into several libraries.
    if (type->component) {
        TR_ASSERT(hooks == tr_record_of(type)->hooks && definition->multiple == type->multiple &&
                      definition->sparse == type->sparse && definition->presentation == type->presentation &&
                      definition->starts_inactive == type->starts_inactive,
                  "TR_COMPONENT(%s) stands in two libraries with different options: keep one", type->c_name);
        return;
    }
    tr_record *record = tr_record_to_define(type, "TR_COMPONENT");
    if (definition->name) record->type.name = tr_name_text(tr_intern(definition->name));
    tr_claim_name(record);
    tr_add_former_names(&record->type.was, definition->was);
    record->type.multiple = definition->multiple;
    record->type.presentation = definition->presentation;
    record->type.sparse = definition->sparse;
    record->type.starts_inactive = definition->starts_inactive;
    record->type.component = true;
    record->pooled = definition->multiple || definition->sparse;
    record->hooks = hooks;
    record->plain = !(hooks & TR_LIFETIME_HOOKS) && !type->multiple && !type->presentation && !type->starts_inactive &&
                    !type->need_count && !record->has_lists;
    record->group = tr_intern(definition->group);
    record->call = definition->call;
    record->sweep = definition->sweep;
    check_hooks(record);
}

enum { VISITING = 1, VISITED };

static void check_needs(const tr_type *type, tr_map *visits) {
    uint64_t visit = 0;
    tr_map_get(visits, tr_record_of(type)->key, &visit);
    TR_ASSERT(visit != VISITING, "TR_COMPONENT(%s) needs itself, by way of what it .needs: break the circle",
              type->c_name);
    if (visit == VISITED) return;
    tr_map_set(visits, tr_record_of(type)->key, VISITING);
    for (size_t i = 0; i < type->need_count; i++) {
        const tr_type *need = type->needs[i];
        TR_ASSERT(need->component, "TR_COMPONENT(%s) needs %s, which is no component: add TR_COMPONENT(%s)",
                  type->c_name, need->c_name, need->c_name);
        TR_ASSERT(!type->presentation || need->presentation,
                  "TR_COMPONENT(%s) is for presentation, so it cannot need %s: adding that would change the simulation",
                  type->c_name, need->c_name);
        check_needs(need, visits);
    }
    tr_map_set(visits, tr_record_of(type)->key, VISITED);
}

static void check_former_names(const tr_type *type) {
    size_t length;
    for (const char *was = type->was, *former; (former = tr_next_former_name(&was, &length));) {
        for (size_t i = 0; i < tr_type_count(); i++) {
            const tr_type *other = tr_type_at(i);
            TR_ASSERT(other == type || other->kind != type->kind || !tr_is_former_name(other->was, former, length),
                      "both %s and %s were \"%.*s\" in files: take it out of the .was of one", type->c_name,
                      other->c_name, (int)length, former);
        }
    }
}

void tr_check_components(void) {
    static tr_map visits, names; // a reload survives a failure, and would lose those on the stack
    tr_registry_lock();
    tr_map_clear(&visits);
    tr_map_clear(&names);
    for (size_t i = 0; i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        check_former_names(type);
        if (!type->component) continue;
        check_needs(type, &visits);
        const uint64_t name = tr_name_hash(type->name).hash;
        uint64_t other;
        if (tr_map_get(&names, name, &other))
            tr_fail("the components %s and %s are both \"%s\" in files: give one another .name in its TR_COMPONENT",
                    tr_type_at((size_t)other)->c_name, type->c_name, type->name);
        tr_map_set(&names, name, i);
    }
    tr_map_free(&visits);
    tr_map_free(&names);
    tr_registry_unlock();
}
