// The process's types: resolving each library's declarations to them by name, and finding them.
#include "reflect/record.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "base/thread.h"

#include <stdlib.h>

static tr_mutex mutex = TR_MUTEX_INIT;
static _Thread_local int lock_depth;

static tr_entry_ *waiting, **waiting_end = &waiting;
static bool unsettled; // read without the lock
static bool settling;
static uint32_t version; // read without the lock

static TR_ARRAY(tr_record *) records;
static tr_map by_key;

void tr_registry_lock(void) {
    if (lock_depth++ == 0) tr_mutex_lock(&mutex);
}

void tr_registry_unlock(void) {
    if (--lock_depth == 0) tr_mutex_unlock(&mutex);
}

void tr_enlist_(tr_entry_ *entry) {
    tr_registry_lock();
    *waiting_end = entry;
    waiting_end = &entry->next;
    __atomic_store_n(&unsettled, true, __ATOMIC_RELEASE);
    tr_registry_unlock();
}

uint32_t tr_registry_settle(void) {
    if (__atomic_load_n(&unsettled, __ATOMIC_ACQUIRE)) {
        tr_registry_lock();
        if (!settling && waiting) {
            settling = true;
            for (const tr_entry_ *entry = waiting; entry; entry = entry->next) entry->run();
            waiting = NULL;
            waiting_end = &waiting;
            settling = false;
            __atomic_store_n(&version, version + 1, __ATOMIC_RELAXED);
            __atomic_store_n(&unsettled, false, __ATOMIC_RELEASE);
        }
        tr_registry_unlock();
    }
    return __atomic_load_n(&version, __ATOMIC_RELAXED);
}

static bool is_built_in(const tr_type *type) {
    return tr_text_starts_with(type->c_name, "tr_");
}

// A game's name wins, so that no type which the engine gains can break a game. Names are interned.
void tr_claim_name(tr_record *record) {
    for (size_t i = 0; record->type.kind == TR_KIND_STRUCT && i < records.count; i++) {
        tr_type *own = &record->type, *other = &records.at[i]->type;
        if (other->kind != TR_KIND_STRUCT || other->name != own->name || is_built_in(own) == is_built_in(other))
            continue;
        tr_type *built_in = is_built_in(own) ? own : other;
        built_in->name = built_in->c_name;
    }
}

static const tr_record *adopt(tr_record *record) {
    uint64_t index;
    if (!tr_map_get(&by_key, record->key, &index)) {
        tr_map_set(&by_key, record->key, records.count);
        tr_array_push(&records, record);
        record->id = (uint32_t)records.count;
        tr_claim_name(record);
        return record;
    }
    const tr_record *known = records.at[index];
    TR_ASSERT(known->layout == record->layout,
              "the type %s is declared twice with different fields or defaults (%zu and %zu bytes): a type is known by "
              "its name, so rename one, or rebuild both from one header",
              record->type.c_name, known->type.size, record->type.size);
    tr_record_free(record);
    return known;
}

const tr_type *tr_resolve_(tr_declaration_ *declaration) {
    tr_registry_lock();
    tr_registry_settle();
    if (!declaration->type) {
        const tr_record *record = adopt(tr_record_describe(declaration));
        __atomic_store_n(&declaration->id, record->id, __ATOMIC_RELAXED);
        __atomic_store_n(&declaration->type, &record->type, __ATOMIC_RELEASE);
    }
    const tr_type *type = declaration->type;
    tr_registry_unlock();
    return type;
}

size_t tr_type_count(void) {
    tr_registry_lock();
    tr_registry_settle();
    const size_t count = records.count;
    tr_registry_unlock();
    return count;
}

const tr_type *tr_type_at(size_t index) {
    tr_registry_lock();
    const tr_type *type = index < records.count ? &records.at[index]->type : NULL;
    tr_registry_unlock();
    return type;
}

static bool spells(const char *known, const char *name, size_t length) {
    return known && strncmp(known, name, length) == 0 && known[length] == '\0';
}

// Higher is a better match, and zero none: a game's type beats the engine's, a name a former one, and a component a
// plain struct.
static int match(const tr_type *type, const char *name, size_t length) {
    if (type->kind != TR_KIND_STRUCT) return 0;
    const bool named = spells(type->name, name, length), former = tr_is_former_name(type->was, name, length);
    if (is_built_in(type)) return named || former || spells(type->c_name, name, length);
    return named ? 4 + type->component : former ? 2 : 0;
}

static const tr_type *find(const char *name, size_t length) {
    const tr_record *best = NULL;
    int best_match = 0;
    for (size_t i = 0; i < records.count; i++) {
        const int score = match(&records.at[i]->type, name, length);
        if (score > best_match || (best && score == best_match && records.at[i]->key < best->key)) {
            best = records.at[i];
            best_match = score;
        }
    }
    return best ? &best->type : NULL;
}

const tr_type *tr_type_find(const char *name) {
    if (!name) return NULL;
    static const char suffix[] = "Component";
    tr_registry_lock();
    tr_registry_settle();
    const tr_type *type = find(name, strlen(name));
    if (!type && tr_text_ends_with(name, suffix)) type = find(name, strlen(name) - strlen(suffix));
    tr_registry_unlock();
    return type;
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = (*(const tr_record *const *)a)->key, y = (*(const tr_record *const *)b)->key;
    return (x > y) - (x < y);
}

void tr_sort_records(const tr_record **sorted, size_t count) {
    if (count) qsort((void *)sorted, count, sizeof *sorted, compare_keys);
}
