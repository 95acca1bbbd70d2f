// Reads an enum's members and their values from its source text, which is all that the preprocessor can hand over.
#include "reflect/record.h"

#include "base/text.h"

#include <stdlib.h>

typedef struct parser {
    tr_record *record;
    const char *at;
} parser;

static TR_NORETURN_ void refuse(const parser *p) {
    tr_fail("TR_ENUM(%s): cannot work out the value at \"%.24s\": use integers, earlier members and - + ~ * << |",
            p->record->type.c_name, p->at);
}

static bool take(parser *p, const char *token) {
    p->at += strspn(p->at, " ");
    if (!tr_text_starts_with(p->at, token)) return false;
    p->at += strlen(token);
    return true;
}

static const char *take_name(parser *p) {
    p->at += strspn(p->at, " ");
    const size_t length = strcspn(p->at, " ,=()+-~*<>|&^/%'");
    if (length == 0) refuse(p);
    char *copy = tr_text_copy_bytes(p->at, length);
    const char *name = tr_name_text(tr_intern(copy));
    tr_free(copy);
    p->at += length;
    return name;
}

// Arithmetic is unsigned, so that it wraps as two's complement does.
static uint32_t expression(parser *p);

static uint32_t operand(parser *p) {
    if (take(p, "-")) return 0 - operand(p);
    if (take(p, "+")) return operand(p);
    if (take(p, "~")) return ~operand(p);
    if (take(p, "(")) {
        const uint32_t value = expression(p);
        if (!take(p, ")")) refuse(p);
        return value;
    }
    if (*p->at >= '0' && *p->at <= '9') {
        char *end;
        const uint32_t value = (uint32_t)strtoull(p->at, &end, 0);
        p->at = end + strspn(end, "uUlL");
        return value;
    }
    const parser before = *p;
    const char *name = take_name(p);
    for (size_t i = 0; i < p->record->members.count; i++)
        if (p->record->members.at[i].name == name) return (uint32_t)p->record->members.at[i].value;
    refuse(&before);
}

static uint32_t product(parser *p) {
    uint32_t value = operand(p);
    while (take(p, "*")) value *= operand(p);
    return value;
}

static uint32_t sum(parser *p) {
    uint32_t value = product(p);
    for (;;) {
        if (take(p, "+"))
            value += product(p);
        else if (take(p, "-"))
            value -= product(p);
        else
            return value;
    }
}

static uint32_t shift(parser *p) {
    uint32_t value = sum(p);
    while (take(p, "<<")) value <<= sum(p) & 31;
    return value;
}

static uint32_t expression(parser *p) {
    uint32_t value = shift(p);
    while (take(p, "|")) value |= shift(p);
    return value;
}

void tr_parse_members(tr_record *record, const char *text) {
    parser p = {record, text};
    for (uint32_t value = 0; *p.at; value++) {
        const char *name = take_name(&p);
        if (take(&p, "=")) value = expression(&p);
        tr_array_push(&record->members, (tr_member){.name = name, .value = (int32_t)value});
        if (!take(&p, ",") && *p.at) refuse(&p);
    }
}
