// A misspelled group, a field with no `.net`, and an object with no tr_replicated.
#include "net/oversights.h"

#include "base/text.h"
#include "sim/sim.h"
#include "sim/systems.h"

#include <troupe/log.h>

// ---- Groups ----

static void check_spelling(const char *owner, const tr_names *groups) {
    static const char *const known[] = {"server", "client", TR_EVERYWHERE};
    for (size_t i = 0; i < groups->count; i++) {
        tr_spelling spelling = {.word = tr_name_text(groups->at[i])};
        for (size_t j = 0; j < TR_COUNT(known); j++) tr_spelling_consider(&spelling, known[j]);
        if (spelling.nearest && spelling.distance <= 1)
            tr_log_once(TR_LOG_WARN, "%s is in the group \"%s\", which runs on the server and on clients alike%s",
                        owner, spelling.word, tr_spelling_hint(&spelling));
    }
}

void tr_warn_of_misspelled_groups(void) {
    tr_systems systems = {0};
    tr_systems_list(&systems);
    for (size_t i = 0; i < systems.count; i++) check_spelling(systems.at[i]->name, &systems.at[i]->groups);
    tr_array_free(&systems);

    tr_names groups = {0};
    for (size_t i = 0; i < tr_type_count(); i++) {
        if (!tr_type_at(i)->component) continue;
        groups.count = 0;
        tr_names_parse(&groups, tr_name_text(tr_record_of(tr_type_at(i))->group));
        check_spelling(tr_type_at(i)->name, &groups);
    }
    tr_array_free(&groups);
}

// ---- What is not sent ----

typedef struct listing {
    const tr_realm *server, *client;
    char *text;
    size_t capacity;
} listing;

static void add_item(const listing *list, const char *item) {
    const size_t length = strlen(item), used = strlen(list->text);
    for (const char *at = list->text; (at = strstr(at, item)); at++)
        if ((at == list->text || at[-1] == ' ') && (!at[length] || at[length] == ',')) return;
    if (used + strlen(", ") + length < list->capacity)
        tr_text_print_into(list->text + used, list->capacity - used, "%s%s", used ? ", " : "", item);
}

static bool is_the_games(const tr_record *record) {
    return record && !tr_text_starts_with(record->type.c_name, "tr_");
}

static void add_field(const listing *list, const tr_type *type, size_t offset) {
    const tr_field *field = type->fields;
    while (field + 1 < type->fields + type->field_count && field[1].offset <= offset) field++;
    char item[128];
    tr_text_print_into(item, sizeof item, "%s.%s", type->name, field->name);
    add_item(list, item);
}

// Handles, lists and strings are left out, since their bytes differ between worlds anyway.
static void compare(const listing *list, const tr_net_type *type, const char *ours, const char *theirs) {
    const tr_word_plan *all = &type->plans[TR_EXTENT_WHOLE], *sent = &type->plans[TR_EXTENT_OWNED];
    const char *defaults = type->record->type.defaults;
    for (size_t i = 0, next_sent = 0; i < all->ops.count; i++) {
        const tr_op op = all->ops.at[i];
        if (next_sent < sent->ops.count && sent->ops.at[next_sent].offset == op.offset)
            next_sent++;
        else if (op.kind != TR_OP_OBJ && op.kind < TR_OP_STRING &&
                 memcmp(ours + op.offset, defaults + op.offset, op.size) != 0 &&
                 memcmp(ours + op.offset, theirs + op.offset, op.size) != 0)
            add_field(list, &type->record->type, op.offset);
    }
}

static void survey_object(const listing *list, tr_obj o) {
    const tr_realm *server = list->server;
    const uint32_t id = tr_realm_id_of(server, o);
    const bool replicated = tr_has(server->w, o, tr_replicated);
    tr_instance instance;
    for (tr_cursor cursor = tr_cursor_of(server->w, o.index); tr_cursor_next(&cursor, &instance);) {
        const tr_net_type *type = &server->schema->types.at[tr_schema_number(server->schema, instance.type)];
        if (!type->replicated || !is_the_games(type->record)) continue;
        const void *theirs =
            tr_component_get(list->client->w, tr_realm_object_of(list->client, id), &type->record->type);
        if (replicated && theirs && !type->record->type.multiple) compare(list, type, instance.data, theirs);
        if (replicated || id || tr_parent(server->w, o).index) continue; // a child may come with its prefab
        char item[128];
        tr_text_print_into(item, sizeof item, "objects with a %s", type->record->type.name);
        add_item(list, item);
    }
}

void tr_list_unsent(const tr_realm *server, const tr_realm *client, char *list, size_t capacity) {
    const listing found = {server, client, list, capacity};
    for (size_t i = TR_FIRST_NET_TYPE; i < server->schema->types.count; i++) {
        const tr_net_type *type = &server->schema->types.at[i];
        if (is_the_games(type->record) && tr_type_state_of(server->w, type->record).singleton)
            compare(&found, type, tr_single_get(server->w, &type->record->type),
                    tr_single_get(client->w, &type->record->type));
    }
    for (uint32_t index = 1; index < server->w->state->slot_count; index++)
        if (tr_is_alive(server->w, tr_handle(server->w, index))) survey_object(&found, tr_handle(server->w, index));
}
