// Types by the names that people write: which one a file means, and what a script calls one.
#include "reflect/record.h"

#include "base/text.h"

static bool spells(const char *known, const char *name, size_t length) {
    return known && strncmp(known, name, length) == 0 && known[length] == '\0';
}

// Higher is a better match, and zero none: a game's type beats the engine's, a name a former one, and a component a
// plain struct.
static int match(const tr_type *type, const char *name, size_t length) {
    if (type->kind != TR_KIND_STRUCT) return 0;
    const bool named = spells(type->name, name, length), former = tr_is_former_name(type->was, name, length);
    if (tr_is_built_in(type)) return named || former || spells(type->c_name, name, length);
    return named ? 4 + type->component : former ? 2 : 0;
}

static const tr_type *find(const char *name, size_t length) {
    const tr_record *best = NULL;
    int best_match = 0;
    for (size_t i = 0, count = tr_type_count(); i < count; i++) {
        const tr_record *record = tr_record_of(tr_type_at(i));
        const int score = match(&record->type, name, length);
        if (score > best_match || (best && score == best_match && record->key < best->key)) {
            best = record;
            best_match = score;
        }
    }
    return best ? &best->type : NULL;
}

const tr_type *tr_type_find(const char *name) {
    if (!name) return NULL;
    static const char suffix[] = "Component";
    tr_registry_lock();
    const tr_type *type = find(name, strlen(name));
    if (!type && tr_text_ends_with(name, suffix)) type = find(name, strlen(name) - strlen(suffix));
    tr_registry_unlock();
    return type;
}

const char *tr_script_name_of(const tr_type *type, const char *given) {
    if (given) return tr_name_text(tr_intern(given));
    const char *name = type->c_name;
    tr_text word = {0};
    for (const char *c = name; *c; c++) {
        const bool is_capital = *c >= 'A' && *c <= 'Z';
        if (is_capital && c > name && c[-1] >= 'a' && c[-1] <= 'z') tr_text_add_char(&word, '_');
        tr_text_add_char(&word, (char)(is_capital ? *c - 'A' + 'a' : *c));
    }
    const tr_name interned = tr_intern(tr_text_string(&word));
    tr_text_free(&word);
    return tr_name_text(interned);
}
