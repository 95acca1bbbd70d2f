// The process's types: resolving each library's declarations to them by name, and letting its next build replace them.
#include "reflect/redeclare.h"

#include "base/attempt.h"
#include "base/map.h"
#include "base/text.h"
#include "base/thread.h"

#include <stdlib.h>

static tr_mutex mutex = TR_MUTEX_INIT;
static _Thread_local int lock_depth;

static tr_entry_ *waiting, **waiting_end = &waiting;
static int foreign_version; // of the headers of an entry that was refused
static bool unsettled;      // read without the lock
static bool settling;
static uint32_t version; // read without the lock

static TR_ARRAY(tr_record *) records;
static tr_map by_key;

static TR_ARRAY(tr_record *) unfinished; // being described, each for a field of the one before
static tr_redeclaration *redeclaring;    // or NULL

void tr_registry_lock(void) {
    if (lock_depth++ == 0) tr_mutex_lock(&mutex);
}

void tr_registry_unlock(void) {
    if (--lock_depth == 0) tr_mutex_unlock(&mutex);
}

// Nothing but the version can be read of an entry from other headers.
void tr_enlist_(tr_entry_ *entry) {
    tr_registry_lock();
    if (entry->version / 100 == TR_VERSION / 100) {
        *waiting_end = entry;
        waiting_end = &entry->next;
    } else {
        foreign_version = entry->version;
    }
    __atomic_store_n(&unsettled, true, __ATOMIC_RELEASE);
    tr_registry_unlock();
}

bool tr_registry_check_headers(const char *file, tr_error *error) {
    tr_registry_lock();
    const int theirs = foreign_version;
    foreign_version = 0;
    tr_registry_unlock();
    return theirs == 0 || tr_error_set(error, file, 0, 0,
                                       "compiled with the headers of troupe %d.%d, but this is %d.%d: compile it again",
                                       theirs / 10000, theirs / 100 % 100, TR_VERSION_MAJOR, TR_VERSION_MINOR);
}

uint32_t tr_registry_settle(void) {
    if (__atomic_load_n(&unsettled, __ATOMIC_ACQUIRE)) {
        tr_registry_lock();
        tr_error error;
        TR_ASSERT(tr_registry_check_headers(NULL, &error), "a part of this program was %s", error.message);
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

bool tr_is_built_in(const tr_type *type) {
    return tr_text_starts_with(type->c_name, "tr_");
}

// A game's name wins, so that no type which the engine gains can break a game. Names are interned.
void tr_claim_name(tr_record *record) {
    for (size_t i = 0; record->type.kind == TR_KIND_STRUCT && i < records.count; i++) {
        tr_type *own = &record->type, *other = &records.at[i]->type;
        if (other->kind != TR_KIND_STRUCT || other->name != own->name || tr_is_built_in(own) == tr_is_built_in(other))
            continue;
        tr_type *built_in = tr_is_built_in(own) ? own : other;
        ((tr_record *)built_in)->yielded_name = built_in->name;
        built_in->name = built_in->c_name;
    }
}

// To all who list types, it is one that no value can have.
static tr_record vacancy_for(const tr_record *record) {
    static tr_opaque nothing;
    const char *name = record->type.c_name;
    return (tr_record){
        .type = {.name = name, .c_name = name, .size = sizeof nothing, .kind = TR_KIND_OPAQUE, .defaults = &nothing},
        .id = record->id,
        .key = record->key,
        .defaults = (unsigned char *)&nothing,
        .has_opaque = true,
        .vacant = true,
    };
}

static bool is_redeclared(const tr_record *record) {
    for (size_t i = 0; i < redeclaring->count; i++)
        if (redeclaring->at[i].record == record) return true;
    return false;
}

// Entries run under the lock, and only they change a record.
tr_record *tr_record_to_define(const tr_type *type, const char *macro) {
    TR_ASSERT(!redeclaring || is_redeclared(tr_record_of(type)),
              "%s(%s): the struct is not the game's own, so this needs a restart", macro, type->c_name);
    return (tr_record *)type;
}

// The engine's numbers, enums and lists of them are declared by whoever first uses them, but belong to all.
static bool is_replaceable(const tr_type *type) {
    if (type->kind == TR_KIND_LIST) return is_replaceable(type->item) && !tr_is_built_in(type->item);
    return type->kind == TR_KIND_STRUCT ||
           ((type->kind == TR_KIND_ENUM || type->kind == TR_KIND_ASSET) && !tr_is_built_in(type));
}

static tr_record *record_for(const tr_record *described) {
    uint64_t index;
    if (tr_map_get(&by_key, described->key, &index)) return records.at[index];
    tr_record *record = tr_alloc(sizeof *record);
    tr_map_set(&by_key, described->key, records.count);
    tr_array_push(&records, record);
    *record = vacancy_for(described);
    record->id = (uint32_t)records.count;
    return record;
}

// Takes the contents of `described`, unless the type is known.
static const tr_record *adopt(tr_record *described) {
    tr_record *record = record_for(described);
    if (!record->vacant) {
        TR_ASSERT(record->layout == described->layout,
                  "the type %s is declared twice with different fields or defaults (%zu and %zu bytes): a type is "
                  "known by its name, so rename one, or rebuild both from one header",
                  described->type.c_name, record->type.size, described->type.size);
        return record;
    }
    if (redeclaring && is_replaceable(&described->type) && !is_redeclared(record))
        tr_array_push(redeclaring, (tr_redeclared){record, *record});
    described->id = record->id;
    *record = *described;
    *described = (tr_record){0};
    tr_claim_name(record);
    return record;
}

static void drop_unfinished(void) {
    tr_record *described = tr_array_pop(&unfinished);
    tr_record_release(described);
    tr_free(described);
}

const tr_type *tr_resolve_(tr_declaration_ *declaration) {
    tr_registry_lock();
    tr_registry_settle();
    if (!declaration->type) {
        tr_record *described = tr_alloc_zero(sizeof *described);
        tr_array_push(&unfinished, described);
        tr_record_describe(described, declaration);
        const tr_record *record = adopt(described);
        drop_unfinished();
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

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = (*(const tr_record *const *)a)->key, y = (*(const tr_record *const *)b)->key;
    return (x > y) - (x < y);
}

void tr_sort_records(const tr_record **sorted, size_t count) {
    if (count) qsort((void *)sorted, count, sizeof *sorted, compare_keys);
}

// ---- Redeclaring ----

static void renew(void) {
    for (size_t i = 0; i < records.count; i++) {
        tr_record *record = records.at[i];
        if (record->yielded_name) record->type.name = record->yielded_name;
        record->yielded_name = NULL;
    }
    for (size_t i = 0; i < records.count; i++)
        if (!tr_is_built_in(&records.at[i]->type)) tr_claim_name(records.at[i]);
    __atomic_store_n(&version, version + 1, __ATOMIC_RELAXED);
}

void tr_redeclare_flip(tr_redeclaration *types) {
    tr_registry_lock();
    for (size_t i = 0; i < types->count; i++) {
        const tr_record in_force = *types->at[i].record;
        *types->at[i].record = types->at[i].other;
        types->at[i].other = in_force;
    }
    renew();
    tr_registry_unlock();
}

void tr_redeclare_begin(tr_redeclaration *types, tr_address_range old) {
    tr_registry_lock();
    tr_registry_settle();
    for (size_t i = 0; i < records.count; i++) {
        tr_record *record = records.at[i];
        if (is_replaceable(&record->type) && tr_range_holds(old, record->home))
            tr_array_push(types, (tr_redeclared){record, vacancy_for(record)});
    }
    tr_redeclare_flip(types);
    redeclaring = types;
    tr_registry_unlock();
}

// After a failure the other entries never run, and their library is about to go.
static void abandon_entries(void) {
    while (unfinished.count > 0) drop_unfinished();
    waiting = NULL;
    waiting_end = &waiting;
    settling = false;
    __atomic_store_n(&unsettled, false, __ATOMIC_RELEASE);
}

bool tr_redeclare_run(void (*check)(void), tr_error *error) {
    tr_registry_lock();
    const int depth = lock_depth;
    const bool ok = tr_attempt(check, error);
    lock_depth = depth;
    if (!ok) abandon_entries();
    redeclaring = NULL;
    tr_registry_unlock();
    return ok;
}

void tr_redeclare_end(tr_redeclaration *types) {
    redeclaring = NULL;
    for (size_t i = 0; i < types->count; i++)
        if (!types->at[i].other.vacant) tr_record_release(&types->at[i].other);
    tr_array_free(types);
}
