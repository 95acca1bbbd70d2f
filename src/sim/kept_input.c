// Copying input out of a world and back. A command is its player, its type's name, its length and its fields in order.
#include "sim/kept_input.h"

#include "world/value.h"

#include <troupe/history.h>
#include <troupe/input.h>

// A few bytes can stand for a large struct, so those of one command's lists are limited once unpacked.
enum { MOST_LIST_BYTES = 1 << 26 };

// ---- Packing ----

static void pack_text(tr_bytes *out, const void *text, size_t size) {
    tr_bytes_add_number(out, size);
    tr_bytes_add(out, text, size);
}

static void pack_value(const tr_world *w, const tr_type *type, const unsigned char *value, tr_bytes *out);

static void pack_field(const tr_world *w, const tr_field *field, const unsigned char *at, tr_bytes *out) {
    if (field->type->kind == TR_KIND_CHAR) {
        pack_text(out, at, strnlen((const char *)at, tr_field_elements(field)));
        return;
    }
    for (size_t i = 0; i < tr_field_elements(field); i++) pack_value(w, field->type, at + i * field->type->size, out);
}

static void pack_value(const tr_world *w, const tr_type *type, const unsigned char *value, tr_bytes *out) {
    if (type->kind == TR_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++)
            pack_field(w, &type->fields[i], value + type->fields[i].offset, out);
    } else if (type->kind == TR_KIND_LIST || type->kind == TR_KIND_STRING) {
        const tr_span_ span = *(const tr_span_ *)(const void *)value;
        const unsigned char *items = tr_span_items(w, span);
        tr_bytes_add_number(out, span.count);
        if (type->kind == TR_KIND_STRING) tr_bytes_add(out, items, span.count);
        for (size_t i = 0; type->kind == TR_KIND_LIST && i < span.count; i++)
            pack_value(w, type->item, items + i * type->item->size, out);
    } else if (type->kind == TR_KIND_NAME || type->kind == TR_KIND_ASSET) {
        const char *text = tr_name_text(*(const tr_name *)(const void *)value);
        tr_bytes_add_text(out, text);
        if (!*text) tr_bytes_add_number(out, ((const tr_name *)(const void *)value)->hash);
    } else {
        tr_bytes_add(out, value, type->size);
    }
}

void tr_input_pack_commands(const tr_world *w, tr_bytes *out) {
    const tr_input_command *commands = tr_span_items(w, w->state->commands);
    for (size_t i = 0; i < w->state->commands.count; i++) {
        const tr_type *type = &w->types.at[commands[i].type]->type;
        tr_bytes_add_number(out, commands[i].player);
        tr_bytes_add_text(out, type->c_name);
        const size_t start = out->count + sizeof(uint32_t);
        tr_bytes_extend(out, sizeof(uint32_t));
        pack_value(w, type, tr_cell_data(w, commands[i].cell), out);
        const uint32_t size = (uint32_t)(out->count - start);
        if (!out->failed) memcpy(out->at + start - sizeof size, &size, sizeof size);
    }
}

// ---- Unpacking, into values that start as zero and can be released whenever the bytes give out ----

typedef struct unpacking {
    tr_world *w;
    tr_reader in;
    size_t list_bytes;
} unpacking;

static void unpack_value(unpacking *u, const tr_type *type, unsigned char *value);

static void unpack_field(unpacking *u, const tr_field *field, unsigned char *at) {
    if (field->type->kind == TR_KIND_CHAR) {
        tr_read_bytes(&u->in, at, (size_t)tr_read_number(&u->in, tr_field_elements(field)));
        return;
    }
    for (size_t i = 0; i < tr_field_elements(field); i++) unpack_value(u, field->type, at + i * field->type->size);
}

static void unpack_list(unpacking *u, const tr_type *type, tr_span_ *span) {
    const bool text = type->kind == TR_KIND_STRING;
    const uint32_t count = tr_read_count(&u->in, 1);
    const size_t size = text ? (size_t)count + 1 : tr_size_of(count, type->item->size);
    if (size > MOST_LIST_BYTES - u->list_bytes) tr_reader_fail(&u->in);
    if (count == 0 || u->in.failed) return;
    u->list_bytes += size;
    span->cell = tr_cell_add(u->w, size);
    span->count = count;
    unsigned char *items = memset(tr_cell_data(u->w, span->cell), 0, size);
    if (text) tr_read_bytes(&u->in, items, count);
    for (size_t i = 0; !text && i < count; i++) unpack_value(u, type->item, items + i * type->item->size);
}

static void unpack_value(unpacking *u, const tr_type *type, unsigned char *value) {
    if (type->kind == TR_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++)
            unpack_field(u, &type->fields[i], value + type->fields[i].offset);
    } else if (type->kind == TR_KIND_LIST || type->kind == TR_KIND_STRING) {
        unpack_list(u, type, (tr_span_ *)(void *)value);
    } else if (type->kind == TR_KIND_NAME || type->kind == TR_KIND_ASSET) {
        tr_name *name = (tr_name *)(void *)value;
        const char *text = tr_read_text(&u->in);
        if (!*text) name->hash = tr_read_number(&u->in, UINT64_MAX);
        if (*text && !tr_try_intern(text, name, NULL)) tr_reader_fail(&u->in);
    } else {
        tr_read_bytes(&u->in, value, type->size);
        if (type->kind == TR_KIND_BOOL && *value > 1) tr_reader_fail(&u->in);
    }
}

// By its name in C, which unlike that in files does not depend on what else is linked.
static const tr_type *command_type(const char *c_name) {
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_type *type = tr_type_at(i);
        if (strcmp(type->c_name, c_name) == 0)
            return type->presentation || tr_record_of(type)->has_opaque ? NULL : type;
    }
    return NULL;
}

static bool send_one(tr_world *w, tr_reader *in, tr_error *error) {
    const int player = (int)tr_read_number(in, TR_MAX_PLAYERS - 1);
    const char *name = tr_read_text(in);
    uint32_t size;
    tr_read_bytes(in, &size, sizeof size);
    unpacking u = {.w = w, .in = {.at = tr_read_span(in, size), .left = size}};
    if (in->failed) return tr_error_set(error, NULL, 0, 0, "a command is damaged");
    const tr_type *type = command_type(name);
    if (!type) return tr_error_set(error, NULL, 0, 0, "the game has no command %s", name);

    unsigned char *value = memset(tr_alloc_aligned(type->size), 0, type->size);
    unpack_value(&u, type, value);
    const bool fits = !u.in.failed && u.in.left == 0;
    if (fits) tr_input_send_value(w, player, type, value);
    tr_value_release(w, type, value);
    tr_free_aligned(value);
    return fits || tr_error_set(error, NULL, 0, 0, "the command %s had other fields than it has now", name);
}

bool tr_input_send_packed(tr_world *w, tr_reader in, tr_error *error) {
    bool all = true;
    while (in.left > 0) all &= send_one(w, &in, all ? error : NULL);
    return all;
}

// ---- The whole input ----

void tr_input_keep(const tr_world *w, tr_kept_input *kept) {
    const tr_action *actions = tr_span_items(w, w->state->actions);
    kept->actions.count = kept->commands.count = 0;
    for (size_t i = 0; i < w->state->actions.count; i++) tr_array_push(&kept->actions, actions[i]);
    tr_input_pack_commands(w, &kept->commands);
    if (kept->commands.failed) tr_out_of_memory(kept->commands.count);
}

void tr_input_put(tr_world *w, const tr_kept_input *kept) {
    w->state->actions.count = 0;
    for (size_t i = 0; i < kept->actions.count; i++) tr_input_put_action(w, kept->actions.at[i]);
    tr_input_drop_commands(w);
    tr_input_send_packed(w, (tr_reader){.at = kept->commands.at, .left = kept->commands.count}, NULL);
}

void tr_kept_input_free(tr_kept_input *kept) {
    tr_array_free(&kept->actions);
    tr_array_free(&kept->commands);
}

uint64_t tr_hash_without_input(tr_world *w) {
    tr_state *state = w->state;
    const uint32_t actions = state->actions.count, commands = state->commands.count;
    state->actions.count = state->commands.count = 0;
    const uint64_t hash = tr_hash(w);
    state->actions.count = actions;
    state->commands.count = commands;
    return hash;
}
