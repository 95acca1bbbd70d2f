// Finding types, fields and enum members by their names or their former ones.
#include "reflect/record.h"

#include "base/text.h"

const char *tr_next_former_name(const char **was, size_t *length) {
    if (!*was) return NULL;
    const char *name = *was + strspn(*was, ", ");
    *length = strcspn(name, ",");
    *was = name + *length;
    while (*length > 0 && name[*length - 1] == ' ') --*length;
    return *length > 0 ? name : NULL;
}

bool tr_is_former_name(const char *was, const char *name, size_t length) {
    size_t size;
    for (const char *former; (former = tr_next_former_name(&was, &size));)
        if (size == length && memcmp(former, name, length) == 0) return true;
    return false;
}

void tr_add_former_names(const char **was, const char *more) {
    size_t length;
    for (const char *name; (name = tr_next_former_name(&more, &length));) {
        if (tr_is_former_name(*was, name, length)) continue;
        char *joined = tr_text_format("%s%s%.*s", *was ? *was : "", *was ? ", " : "", (int)length, name);
        *was = tr_name_text(tr_intern(joined));
        tr_free(joined);
    }
}

bool tr_type_is_called(const tr_type *type, const char *name) {
    return strcmp(type->name, name) == 0 || strcmp(type->c_name, name) == 0 ||
           tr_is_former_name(type->was, name, strlen(name));
}

const tr_field *tr_field_named(const tr_type *type, const char *name, size_t likely) {
    if (likely < type->field_count && strcmp(type->fields[likely].name, name) == 0) return &type->fields[likely];
    for (size_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0) return &type->fields[i];
    for (size_t i = 0, length = strlen(name); i < type->field_count; i++)
        if (tr_is_former_name(type->fields[i].was, name, length)) return &type->fields[i];
    return NULL;
}

const tr_member *tr_member_named(const tr_type *type, const char *name) {
    for (size_t i = 0; i < type->member_count; i++)
        if (tr_text_same(type->members[i].name, name)) return &type->members[i];
    for (size_t i = 0, length = strlen(name); i < type->member_count; i++)
        if (tr_is_former_name(type->members[i].was, name, length)) return &type->members[i];
    return NULL;
}

typedef struct names {
    const char *present, *was;
} names;

static names names_at(const tr_type *type, size_t index) {
    if (type->kind == TR_KIND_ENUM) return (names){type->members[index].name, type->members[index].was};
    return (names){type->fields[index].name, type->fields[index].was};
}

void tr_check_former_names(const tr_type *type) {
    const size_t count = type->field_count + type->member_count;
    for (size_t i = 0, length; i < count; i++) {
        names own = names_at(type, i);
        for (const char *former; (former = tr_next_former_name(&own.was, &length));) {
            for (size_t j = 0; j < count; j++) {
                const names other = names_at(type, j);
                TR_ASSERT(j == i || !(tr_is_former_name(other.present, former, length) ||
                                      tr_is_former_name(other.was, former, length)),
                          "in a file, \"%.*s\" could mean both %s and %s of %s: take it out of the .was, and move the "
                          "value in a TR_MIGRATION",
                          (int)length, former, own.present, other.present, type->c_name);
            }
        }
    }
}

void tr_define_member_(const tr_type *type, const char *name, const tr_member_options_ *options) {
    tr_member *member = (tr_member *)tr_member_named(type, name); // only entries change a record, under the lock
    TR_ASSERT(member && strcmp(member->name, name) == 0, "TR_ENUM_MEMBER(%s, %s): %s has no such member", type->c_name,
              name, type->c_name);
    tr_add_former_names(&member->was, options->was);
    if (options->doc) member->doc = tr_name_text(tr_intern(options->doc));
    tr_check_former_names(type);
}
