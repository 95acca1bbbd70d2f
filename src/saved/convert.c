// Converting one value by its plan. A value arrives whole or not at all: only a real number may be rounded, and that
// is logged.
#include "saved/convert.h"

#include "reflect/floats.h"
#include "world/heap.h"

#include <troupe/list.h>

#include <float.h>
#include <inttypes.h>

// One value on its way.
typedef struct move {
    tr_plan *plan;
    const unsigned char *from;
    unsigned char *to;
    const tr_trail *trail;
} move;

static bool convert(tr_converter *c, move m);

TR_PRINTF_(3, 4) static bool refuse(tr_converter *c, const tr_trail *trail, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tr_trail_text name;
    return tr_error_set(c->error, NULL, 0, 0, "%s %s", tr_trail_print(trail, &name), cause);
}

static bool refuse_kind(tr_converter *c, move m) {
    return refuse(c, m.trail, "was saved as %s, which cannot become %s: give its struct a .version and a .migrate",
                  m.plan->from->c_name, m.plan->to->c_name);
}

// ---- Numbers ----

typedef struct number {
    double real;
    uint64_t bits; // if it is whole, with its sign extended
    bool whole, negative;
} number;

static bool is_number(const tr_type *type) {
    return type->kind == TR_KIND_BOOL || type->kind == TR_KIND_INT || type->kind == TR_KIND_UINT ||
           type->kind == TR_KIND_FLOAT || type->kind == TR_KIND_ENUM;
}

static number number_at(const tr_type *type, const void *value) {
    if (type->kind == TR_KIND_FLOAT) {
        const double real = type->size == sizeof(float) ? *(const float *)value : *(const double *)value;
        if (!(real >= -0x1p63 && real < 0x1p64)) return (number){.real = real};
        const uint64_t bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
        return (number){real, bits, (real < 0 ? (double)(int64_t)bits : (double)bits) == real, real < 0};
    }
    const tr_type *as = type->kind == TR_KIND_ENUM   ? TR_TYPE(int32_t)
                        : type->kind == TR_KIND_BOOL ? TR_TYPE(uint8_t)
                                                     : type;
    const uint64_t bits = tr_whole_get(as, value);
    const bool negative = as->kind == TR_KIND_INT && (int64_t)bits < 0;
    return (number){negative ? (double)(int64_t)bits : (double)bits, bits, true, negative};
}

static bool store_whole(const tr_type *type, number n, void *value) {
    const bool is_signed = type->kind == TR_KIND_INT || type->kind == TR_KIND_ENUM;
    const uint64_t most = type->kind == TR_KIND_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size + is_signed);
    if (!n.whole || (n.negative ? !is_signed || ~n.bits > most : n.bits > most)) return false;
    memcpy(value, &n.bits, type->size);
    return true;
}

static bool store_real(tr_converter *c, move m, number n) {
    const tr_type *type = m.plan->to;
    if (type->size == sizeof(double))
        *(double *)(void *)m.to = n.real;
    else if (!isfinite(n.real) || fabs(n.real) <= FLT_MAX)
        *(float *)(void *)m.to = (float)n.real;
    else
        return false;
    const number kept = number_at(type, m.to);
    const bool exact = n.whole ? kept.whole && kept.bits == n.bits : isnan(n.real) || kept.real == n.real;
    tr_trail_text name;
    if (!exact && !m.plan->rounded)
        tr_converter_warn(c, "%s is rounded from %s to %s", tr_trail_print(m.trail, &name), m.plan->from->c_name,
                          type->c_name);
    m.plan->rounded |= !exact;
    return true;
}

static bool store_rounded(tr_converter *c, move m, number n) {
    const double nearest = round(n.real);
    if (!store_whole(m.plan->to, number_at(TR_TYPE(double), &nearest), m.to)) return false;
    tr_trail_text name;
    if (!m.plan->rounded)
        tr_converter_warn(c, "%s is rounded from %s to %s", tr_trail_print(m.trail, &name), m.plan->from->c_name,
                          m.plan->to->c_name);
    m.plan->rounded = true;
    return true;
}

static bool convert_number(tr_converter *c, move m) {
    const tr_type *from = m.plan->from, *to = m.plan->to;
    const number n = number_at(from, m.from);
    if (to->kind == TR_KIND_FLOAT ? store_real(c, m, n) : store_whole(to, n, m.to)) return true;
    if (c->lenient && to->kind != TR_KIND_FLOAT && store_rounded(c, m, n)) return true;
    char text[TR_NUMBER_SIZE];
    if (from->kind == TR_KIND_FLOAT && from->size == sizeof(float))
        tr_print_float(text, (float)n.real);
    else if (from->kind == TR_KIND_FLOAT)
        tr_print_double(text, n.real);
    else
        tr_text_print_into(text, sizeof text, "%s%" PRIu64, n.negative ? "-" : "", n.negative ? 0 - n.bits : n.bits);
    return refuse(c, m.trail, "is %s, which no longer fits: it is now %s", text, to->c_name);
}

// A value that is no member's may be flags: members of one bit each.
static bool convert_enum(tr_converter *c, move m) {
    const tr_type *from = m.plan->from;
    const uint32_t value = *(const uint32_t *)(const void *)m.from;
    const char *gone = NULL;
    for (size_t i = 0; i < from->member_count; i++) {
        if ((uint32_t)from->members[i].value != value) continue;
        if (m.plan->members[i]) return memcpy(m.to, &m.plan->members[i]->value, sizeof value) != NULL;
        gone = from->members[i].name;
    }
    uint32_t rest = value, flags = 0;
    for (size_t i = 0; i < from->member_count && !gone; i++) {
        const uint32_t bit = (uint32_t)from->members[i].value;
        if ((bit & (bit - 1)) || !(value & bit) || !m.plan->members[i]) continue;
        rest &= ~bit;
        flags |= (uint32_t)m.plan->members[i]->value;
    }
    if (gone)
        return refuse(c, m.trail, "is %s, which %s no longer has: give the member that replaces it a .was", gone,
                      m.plan->to->c_name);
    if (rest)
        return refuse(c, m.trail, "is %" PRId32 ", which has no name, and the members of %s have changed",
                      (int32_t)value, m.plan->to->c_name);
    return memcpy(m.to, &flags, sizeof flags) != NULL;
}

static bool is_zero(const unsigned char *bytes, size_t size) {
    while (size && !bytes[size - 1]) size--;
    return size == 0;
}

static bool convert_vector(tr_converter *c, move m) {
    const size_t from = m.plan->from->size, to = m.plan->to->size;
    for (size_t at = to; at < from && !c->lenient; at += sizeof(float))
        if (*(const float *)(const void *)(m.from + at) != 0)
            return refuse(c, m.trail, "has %zu parts, and no longer fits: it is now %s", from / sizeof(float),
                          m.plan->to->c_name);
    memcpy(m.to, m.from, from < to ? from : to);
    return true;
}

// ---- Text ----

static bool is_text(const tr_type *type) {
    return type->kind == TR_KIND_CHAR || type->kind == TR_KIND_STRING || type->kind == TR_KIND_NAME ||
           type->kind == TR_KIND_ASSET;
}

static bool store_name(tr_converter *c, move m, const char *text, size_t length) {
    char *ended = tr_try_alloc(length + 1);
    if (!ended) return tr_converter_exhaust(c);
    ((char *)memcpy(ended, text, length))[length] = '\0';
    const bool ok = tr_try_intern(ended, (tr_name *)(void *)m.to, c->error);
    tr_free(ended);
    return ok;
}

static bool store_string(tr_converter *c, tr_span_ *span, const char *text, size_t length) {
    tr_span_drop(c->w, span);
    if (length == 0) return true;
    if (!tr_afford(c, 2 * length)) return false;
    *span = (tr_span_){(uint32_t)length, tr_cell_add(c->w, length + 1)};
    ((char *)memcpy(tr_cell_data(c->w, span->cell), text, length))[length] = '\0';
    return true;
}

// The sizes are those of char arrays.
static bool convert_text(tr_converter *c, move m, size_t from_size, size_t to_size) {
    const tr_type *from = m.plan->from, *to = m.plan->to;
    const char *text = (const char *)m.from;
    size_t length;
    if (from->kind == TR_KIND_STRING) {
        text = tr_column_items(from, m.from, &length);
    } else {
        if (from->kind != TR_KIND_CHAR) text = tr_name_text(*(const tr_name *)(const void *)m.from);
        length = from->kind == TR_KIND_CHAR ? strnlen(text, from_size) : strlen(text);
    }
    if (to->kind == TR_KIND_STRING) return store_string(c, (tr_span_ *)(void *)m.to, text, length);
    if (to->kind != TR_KIND_CHAR) return store_name(c, m, text, length);
    if (length >= to_size && !(length == to_size && from_size == to_size))
        return refuse(c, m.trail, "has %zu bytes of text, and no longer fits: there is room for %zu", length,
                      to_size - 1);
    memcpy(memset(m.to, 0, to_size), text, length);
    return true;
}

// ---- Lists, arrays and structs ----

static move element_of(move first, size_t index, const tr_trail *trail) {
    return (move){first.plan, first.from + index * first.plan->from->size, first.to + index * first.plan->to->size,
                  trail};
}

static bool convert_elements(tr_converter *c, move first, size_t count) {
    if (first.plan->verbatim) return memcpy(first.to, first.from, count * first.plan->to->size) != NULL;
    for (size_t i = 0; i < count; i++)
        if (!convert(c, element_of(first, i, &(tr_trail){first.trail, NULL, i}))) return false;
    return true;
}

// `first.to` is the list.
static bool fill_list(tr_converter *c, move first, size_t count) {
    tr_span_ *span = (tr_span_ *)(void *)first.to;
    const tr_type *item = first.plan->to;
    if (span->count) tr_list_resize_(c->w, span, item, 0);
    if (count == 0) return true;
    if (!tr_afford(c, tr_size_of(count, 2 * item->size))) return false;
    first.to = first.plan->verbatim ? tr_span_insert(c->w, span, 0, count, item->size)
                                    : tr_list_resize_(c->w, span, item, count);
    return convert_elements(c, first, count);
}

// Whether an element that an array has no more room for says nothing: it is zero, or what a new one would be.
static bool is_blank(tr_converter *c, move m, const void *fresh) {
    if (is_zero(m.from, m.plan->from->size)) return true;
    const tr_type *type = m.plan->to;
    m.to = tr_try_alloc(type->size);
    if (!m.to) return tr_converter_exhaust(c);
    memcpy(m.to, fresh, type->size);
    const bool blank = convert(c, m) && tr_value_same(c->w, type, m.to, fresh);
    tr_value_release(c->w, type, m.to);
    tr_free(m.to);
    return blank;
}

// A single value counts as an array of one.
static bool fill_array(tr_converter *c, move owner, const tr_field *from, const tr_field *to, move first) {
    const size_t room = tr_field_elements(to);
    size_t count = tr_field_elements(from), used = tr_saved_elements_in_use(from, owner.from);
    const bool was_list = first.plan->from != from->type;
    if (was_list) first.from = tr_column_items(from->type, first.from, &count);
    if (was_list) used = count;
    const void *fresh = (const unsigned char *)owner.plan->to->defaults + to->offset;
    while (used > room && !was_list && !from->count && is_blank(c, element_of(first, used - 1, first.trail), fresh))
        used--;
    if (c->exhausted) return false;
    const bool sets_count = to->count && was_list;
    if (used > room || (sets_count && !store_whole(to->count->type, (number){.bits = used, .whole = true},
                                                   owner.to + to->count->offset)))
        return refuse(c, first.trail, "has %zu items, and no longer fits: there is room for %zu", used, room);
    return convert_elements(c, first, count < room ? count : room);
}

static bool convert_field(tr_converter *c, move owner, const tr_field *from, tr_field_plan step) {
    const tr_field *to = step.to;
    const tr_trail trail = {owner.trail, to->name, 0};
    const move m = {step.plan, owner.from + from->offset, owner.to + to->offset, &trail};
    const bool wraps = m.plan->to != to->type, unwraps = m.plan->from != from->type;
    const bool from_chars = from->type->kind == TR_KIND_CHAR, to_chars = to->type->kind == TR_KIND_CHAR;
    if (from_chars || to_chars) {
        const bool single = !wraps && !unwraps && (from_chars || !from->length) && (to_chars || !to->length);
        if (!single || !is_text(from->type) || !is_text(to->type)) return refuse_kind(c, m);
        return convert_text(c, m, from->length, to->length);
    }
    if (wraps) return fill_list(c, m, tr_saved_elements_in_use(from, owner.from));
    return from->length || to->length || unwraps ? fill_array(c, owner, from, to, m) : convert(c, m);
}

// After a field has failed to convert: gives whether to go on.
static bool reset_field(tr_converter *c, move owner, tr_field_plan *step) {
    if (!c->lenient || c->exhausted) return false;
    if (!step->reset) tr_converter_warn(c, "%s; it starts anew", c->error->message);
    step->reset = true;
    const tr_field *field = step->to;
    const size_t count = tr_field_elements(field), size = field->type->size;
    for (size_t i = 0; i < count; i++) tr_value_release(c->w, field->type, owner.to + field->offset + i * size);
    memcpy(owner.to + field->offset, (const unsigned char *)owner.plan->to->defaults + field->offset, count * size);
    return true;
}

bool tr_can_convert(const tr_type *from, const tr_type *to) {
    if (from->kind == TR_KIND_LIST) from = from->item;
    if (to->kind == TR_KIND_LIST) to = to->item;
    return from->kind == to->kind || (is_number(from) && is_number(to)) || (tr_is_floats(from) && tr_is_floats(to)) ||
           (is_text(from) && is_text(to));
}

// ---- Migrations ----

typedef struct migration {
    tr_converter *c;
    tr_plan *plan;
} migration;

static bool resolve_handle(void *context, tr_json id, tr_obj *obj, tr_error *error) {
    (void)context;
    const char *text = tr_json_text(id), *colon = strchr(text, ':');
    uint64_t index = 0, generation = 0;
    const bool ok = colon && tr_parse_uint64(text, (size_t)(colon - text), &index) &&
                    tr_parse_uint64(colon + 1, strlen(colon + 1), &generation) && (index | generation) <= UINT32_MAX;
    *obj = (tr_obj){(uint32_t)index, (uint32_t)generation};
    return ok || tr_error_set(error, NULL, 0, 0, "\"%s\" is no object's handle", text);
}

static void note_left_over(void *context, tr_json key, const tr_type *owner, const tr_field *unsaved) {
    (void)unsaved;
    const migration *running = context;
    tr_plan *plan = running->plan;
    for (size_t i = 0; owner == plan->to && i < plan->from->field_count; i++) {
        if (strcmp(plan->from->fields[i].name, tr_json_text(key)) != 0) continue;
        plan->fields[i].to = NULL;
        return;
    }
    if (!plan->rounded)
        tr_converter_warn(running->c, "%s has no field \"%s\": it is dropped", owner->name, tr_json_text(key));
    plan->rounded = true;
}

static bool migrate(tr_converter *c, move m) {
    tr_json_writer json = {.text.may_fail = true};
    tr_saved_write_value(&json, m.plan->from, m.from);
    const bool afforded = json.text.failed ? tr_converter_exhaust(c) : tr_afford(c, tr_size_of(json.text.count, 32));
    tr_json_document *old = afforded ? tr_json_load_text(json.text.at, json.text.count, NULL, NULL, c->error) : NULL;
    tr_json_writer_free(&json);
    tr_arena scratch = {0};
    const tr_value_reader reader = {.world = c->w,
                                    .error = c->error,
                                    .scratch = &scratch,
                                    .context = &(migration){c, m.plan},
                                    .resolve = resolve_handle,
                                    .skip = note_left_over,
                                    .is_state = true};
    const bool ok = old && tr_value_read(&reader, m.plan->to, TR_ROLE_FIELD, tr_json_root(old), m.to);
    tr_arena_free(&scratch);
    tr_json_free(old);
    return ok || (afforded && refuse(c, m.trail, "cannot go from version %d to %d: %s", m.plan->from->version,
                                     m.plan->to->version, c->error->message));
}

static bool convert(tr_converter *c, move m) {
    const tr_type *from = m.plan->from, *to = m.plan->to;
    if (m.plan->verbatim) return memcpy(m.to, m.from, to->size) != NULL;
    if (m.plan->migrates) return migrate(c, m);
    if (m.plan->fields) {
        for (size_t i = 0; i < from->field_count; i++) {
            tr_field_plan *step = &m.plan->fields[i];
            if (step->to && !convert_field(c, m, &from->fields[i], *step) && !reset_field(c, m, step)) return false;
        }
        return true;
    }
    if (m.plan->item) {
        size_t count;
        const void *items = tr_column_items(from, m.from, &count);
        return fill_list(c, (move){m.plan->item, items, m.to, m.trail}, count);
    }
    if (m.plan->members) return convert_enum(c, m);
    if (is_number(from) && is_number(to)) return convert_number(c, m);
    if (tr_is_floats(from) && tr_is_floats(to)) return convert_vector(c, m);
    return is_text(from) && is_text(to) ? convert_text(c, m, 1, 1) : refuse_kind(c, m);
}

bool tr_convert(tr_converter *c, tr_plan *plan, const void *from, void *to) {
    return convert(c, (move){plan, from, to, &(tr_trail){NULL, plan->to->name, 0}});
}
