// Puts today's names in place of guessed ones, and leaves the rest of a scene's text as it is.
#include "scene/respell.h"

#include "reflect/guesses.h"
#include "reflect/json_document.h"
#include "scene/value.h"

#include <troupe/unstable/draft.h>

typedef struct place {
    tr_json json;
    const tr_type *type; // of the value or its items, if that is known
    bool names_types;    // as the items of "without" do
} place;

typedef struct respeller {
    const char *source; // as it was parsed, but whole
    size_t copied;
    tr_text out;
    TR_ARRAY(place) waiting; // the next in the text is last
} respeller;

bool tr_is_outranked_guess(const tr_type *type, const tr_field *field, tr_json object, size_t index) {
    if (!field || !field->was) return false;
    const tr_json member = tr_json_member_at(object, index);
    return tr_is_guessed_name(field->was, member.key_, strlen(member.key_)) &&
           tr_member_for(type, field, object).node_ != member.node_;
}

// The type that a string such as "Lamp" or "Lamp#2" names, or NULL.
static const tr_type *type_named(tr_json string) {
    const char *name = tr_json_text(string);
    char *bare = name ? tr_text_copy_bytes(name, strcspn(name, "#")) : NULL;
    const tr_type *type = tr_type_find(bare);
    tr_free(bare);
    return type;
}

// A name that is spelt with escapes stays.
static void replace(respeller *r, tr_json string, const char *was, const char *name) {
    const char *text = tr_json_text(string);
    const size_t start = tr_json_node_of(string).offset + 1, length = strcspn(text, "#");
    if (!tr_is_guessed_name(was, text, length) || strncmp(r->source + start, text, length) != 0) return;
    tr_text_add_bytes(&r->out, r->source + r->copied, start - r->copied);
    tr_text_add(&r->out, name);
    r->copied = start + length;
}

// A string has the type of an enum, or as a key that of its struct.
static void visit_string(respeller *r, place p) {
    const char *text = tr_json_text(p.json);
    const tr_type *named = p.names_types ? type_named(p.json) : NULL;
    const tr_member *member = p.type ? tr_member_named(p.type, text) : NULL;
    const tr_field *field = p.type ? tr_field_named(p.type, text, 0) : NULL;
    if (named) replace(r, p.json, named->was, named->name);
    if (member) replace(r, p.json, member->was, member->name);
    if (field) replace(r, p.json, field->was, field->name);
}

static void visit_object(respeller *r, place p) {
    const tr_type *type = p.type ? p.type : type_named(tr_json_get(p.json, "type"));
    for (size_t i = tr_json_count(p.json); i-- > 0;) {
        const tr_json value = tr_json_member_at(p.json, i);
        const bool names_types = !p.type && strcmp(value.key_, type ? "type" : "without") == 0;
        const tr_field *field = type && !names_types ? tr_field_named(type, value.key_, i) : NULL;
        if (type && !names_types && (!field || tr_is_outranked_guess(type, field, p.json, i))) continue;
        tr_array_push(&r->waiting, (place){value, field ? field->type : NULL, names_types});
        if (field) tr_array_push(&r->waiting, (place){tr_json_key(p.json, i), type, false});
    }
}

static void visit(respeller *r, place p) {
    const tr_json_kind kind = tr_json_kind_of(p.json);
    while (p.type && p.type->item) p.type = p.type->item;
    if (kind == TR_JSON_STRING) visit_string(r, p);
    if (kind == TR_JSON_OBJECT) visit_object(r, p);
    for (size_t i = kind == TR_JSON_ARRAY ? tr_json_count(p.json) : 0; i-- > 0;)
        tr_array_push(&r->waiting, (place){tr_json_at(p.json, i), p.type, p.names_types});
}

char *tr_scene_respell(const char *text, size_t size, size_t *new_size) {
    tr_json_document *document = tr_any_name_is_guessed() ? tr_json_load_text(text, size, NULL, NULL, NULL) : NULL;
    if (!document) return NULL;
    char *source = tr_text_copy_bytes(document->text, document->size);
    for (size_t i = 0; i < document->size; i++)
        if (source[i] == '\0') source[i] = '"'; // in a document's text, a zero closes a string
    respeller r = {.source = source};
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    if (size >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0 && !tr_text_starts_with(source, BYTE_ORDER_MARK))
        tr_text_add(&r.out, BYTE_ORDER_MARK);
    tr_array_push(&r.waiting, (place){.json = tr_json_root(document)});
    while (r.waiting.count > 0) visit(&r, tr_array_pop(&r.waiting));
    tr_text_add_bytes(&r.out, source + r.copied, document->size - r.copied);
    if (r.copied == 0) tr_text_free(&r.out);
    *new_size = r.out.count;
    tr_array_free(&r.waiting);
    tr_free(source);
    tr_json_free(document);
    return r.copied ? tr_text_take(&r.out) : NULL;
}

bool tr_scene_has_guessed_names(const void *text, size_t size) {
    char *respelt = tr_scene_respell(text, size, &size);
    const bool has_any = respelt != NULL;
    tr_free(respelt);
    return has_any;
}
