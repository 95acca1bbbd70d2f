// Matching a file's types, fields and enum members with the game's.
#include "saved/convert.h"

#include "base/hash.h"
#include "base/reserve.h"

#include <troupe/log.h>
#include <troupe/unstable/authoring.h>

// ---- Memory and messages ----

bool tr_converter_exhaust(tr_converter *c) {
    c->exhausted = true;
    return tr_error_set(c->error, NULL, 0, 0, "out of memory while loading the file");
}

void *tr_converter_alloc(tr_converter *c, size_t count, size_t size) {
    void *block = tr_arena_try_fill(&c->arena, count, size);
    if (!block) tr_converter_exhaust(c);
    return block;
}

enum {
    SLACK = 1 << 20, // for a block of each size, and the catalogue
    STRIDE = 4 << 20,
    SPARE_BLOCKS = 1 << 12,
};

bool tr_afford(tr_converter *c, size_t size) {
    const tr_store *store = &c->w->store;
    if (store->views.count + size / TR_PAGE / 4 > TR_MAX_BLOCKS - SPARE_BLOCKS && store->views.at) {
        c->exhausted = true;
        return tr_error_set(c->error, NULL, 0, 0, "the world would pass the limit of %d blocks of memory",
                            TR_MAX_BLOCKS);
    }
    if (size > SIZE_MAX / 4) return tr_converter_exhaust(c);
    if (store->used_bytes + size + SLACK <= c->afforded) return true;
    if (!tr_can_afford(size + size / 4 + 2 * (size_t)STRIDE)) return tr_converter_exhaust(c);
    c->afforded = store->used_bytes + size + STRIDE;
    return true;
}

void tr_converter_warn(const tr_converter *c, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(message, sizeof message, format, arguments);
    va_end(arguments);
    tr_log(TR_LOG_WARN, "%s: %s", c->file ? c->file : "saved game", message);
}

void tr_converter_free(tr_converter *c) {
    tr_arena_free(&c->arena);
    tr_map_free(&c->plans);
}

// ---- Types ----

// Its name in files decides, as in a scene. Its C name tells apart types that share one, and is a last resort.
const tr_record *tr_type_today(tr_converter *c, const tr_type *type) {
    const uint64_t key = tr_name_hash(type->c_name).hash;
    const tr_type *found = NULL;
    for (size_t i = 0; i < c->w->sorted_types.count && !found; i++)
        if (c->w->sorted_types.at[i]->key == key && !c->w->sorted_types.at[i]->vacant)
            found = &c->w->sorted_types.at[i]->type;
    const tr_type *named = found && strcmp(found->name, type->name) == 0 ? found : tr_type_find(type->name);
    const tr_record *record = named || found ? tr_admit(c->w, named ? named : found) : NULL;
    return record && tr_type_can_be_state(&record->type) ? record : NULL;
}

// ---- Plans ----

static const tr_member *renamed_member(const tr_plan *plan, size_t i) {
    const tr_member *member = i < plan->to->member_count ? &plan->to->members[i] : NULL;
    return member && member->value == plan->from->members[i].value && !member->was &&
                   !tr_member_named(plan->from, member->name)
               ? member
               : NULL;
}

static bool plan_members(tr_converter *c, tr_plan *plan) {
    const tr_type *from = plan->from;
    plan->members = (const tr_member **)tr_converter_alloc(c, from->member_count, sizeof *plan->members);
    for (size_t i = 0; plan->members && i < from->member_count; i++) {
        plan->members[i] = tr_member_named(plan->to, from->members[i].name);
        if (!plan->members[i] && c->guesses) plan->members[i] = renamed_member(plan, i);
        plan->verbatim &= plan->members[i] && plan->members[i]->value == from->members[i].value;
    }
    return plan->members != NULL;
}

static bool is_renamed(const tr_field *from, const tr_field *to) {
    return from->length == to->length && strcmp(from->type->c_name, to->type->c_name) == 0;
}

// A field whose type is now quite another is left over, where a saved game would be refused.
static void match_leniently(const tr_converter *c, tr_plan *plan, const bool *taken) {
    for (size_t i = 0; i < plan->from->field_count; i++) {
        const tr_field *from = &plan->from->fields[i], **to = &plan->fields[i].to;
        if (*to && !tr_can_convert(from->type, (*to)->type))
            *to = NULL;
        else if (!*to && c->guesses && i < plan->to->field_count && !taken[i] && is_renamed(from, &plan->to->fields[i]))
            *to = &plan->to->fields[i];
    }
}

// A field's present name wins over a former one.
static bool match_fields(tr_converter *c, tr_plan *plan) {
    const tr_type *from = plan->from, *to = plan->to;
    bool *taken = tr_converter_alloc(c, to->field_count, sizeof *taken);
    plan->fields = tr_converter_alloc(c, from->field_count, sizeof *plan->fields);
    if (!taken || !plan->fields) return false;
    for (int formerly = 0; formerly < 2; formerly++) {
        for (size_t i = 0; i < from->field_count; i++) {
            const tr_field *field = plan->fields[i].to ? NULL : tr_field_named(to, from->fields[i].name, 0);
            if (!field || taken[field - to->fields]) continue;
            if (!formerly && strcmp(field->name, from->fields[i].name) != 0) continue;
            taken[field - to->fields] = true;
            plan->fields[i].to = field;
        }
    }
    if (c->lenient) match_leniently(c, plan, taken);
    return true;
}

static bool plan_fields(tr_converter *c, tr_plan *plan) {
    if (!match_fields(c, plan)) return false;
    plan->migrates = plan->from->version != plan->to->version;
    plan->verbatim &= !plan->migrates && plan->from->field_count == plan->to->field_count;
    for (size_t i = 0; i < plan->from->field_count; i++) {
        tr_field_plan *step = &plan->fields[i];
        const tr_field *from = &plan->from->fields[i], *to = step->to;
        if (plan->migrates) step->to = from; // until the migration is seen to leave it over
        plan->verbatim &= to != NULL;
        if (!to || plan->migrates) continue;
        const bool from_list = from->type->kind == TR_KIND_LIST, to_list = to->type->kind == TR_KIND_LIST;
        const bool unwraps = from_list && !from->length && !to_list, wraps = to_list && !to->length && !from_list;
        step->plan = tr_plan_for(c, unwraps ? from->type->item : from->type, wraps ? to->type->item : to->type);
        if (!step->plan) return false;
        plan->verbatim &=
            step->plan->verbatim && from_list == to_list && from->offset == to->offset && from->length == to->length;
    }
    return true;
}

tr_plan *tr_plan_for(tr_converter *c, const tr_type *from, const tr_type *to) {
    const uint64_t key = tr_mix64((uintptr_t)from) + tr_record_of(to)->id;
    uint64_t address;
    if (tr_map_get(&c->plans, key, &address)) return (tr_plan *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    tr_plan *plan = tr_converter_alloc(c, 1, sizeof *plan);
    if (!plan) return NULL;
    *plan =
        (tr_plan){.from = from, .to = to, .verbatim = from->kind == to->kind && from->size == to->size && !from->item};
    if (from->kind == to->kind) {
        if (from->kind == TR_KIND_STRUCT && !plan_fields(c, plan)) return NULL;
        if (from->kind == TR_KIND_ENUM && !plan_members(c, plan)) return NULL;
        if (from->kind == TR_KIND_LIST && !(plan->item = tr_plan_for(c, from->item, to->item))) return NULL;
    }
    return tr_map_try_set(&c->plans, key, (uintptr_t)plan) || tr_converter_exhaust(c) ? plan : NULL;
}
