// The process's table of interned text. Readers take no lock: entries never change, and a table that has been outgrown
// stays in memory for whoever is still looking at it.
#include "base/arena.h"
#include "base/hash.h"
#include "base/thread.h"

#include <stdatomic.h>

enum { FIRST_CAPACITY = 256 };

typedef struct entry {
    uint64_t hash;
    char text[];
} entry;

typedef struct table {
    size_t capacity; // a power of two, at least twice the count
    _Atomic(const entry *) slots[];
} table;

static _Atomic(table *) newest;
static tr_mutex writing = TR_MUTEX_INIT; // guards the two below, and stores into tables
static tr_arena storage;
static size_t count;

static const entry *find(uint64_t hash) {
    table *names = atomic_load_explicit(&newest, memory_order_acquire);
    if (!names) return NULL;
    for (size_t i = (size_t)hash;; i++) {
        const entry *found = atomic_load_explicit(&names->slots[i & (names->capacity - 1)], memory_order_acquire);
        if (!found || found->hash == hash) return found;
    }
}

static void place(table *names, const entry *added) {
    size_t mask = names->capacity - 1, i = (size_t)added->hash & mask;
    while (atomic_load_explicit(&names->slots[i], memory_order_relaxed)) i = (i + 1) & mask;
    atomic_store_explicit(&names->slots[i], added, memory_order_release);
}

static void *store(size_t size, bool must) {
    return must ? tr_arena_alloc(&storage, size) : tr_arena_try_alloc(&storage, size);
}

static table *table_with_room(bool must) {
    table *old = atomic_load_explicit(&newest, memory_order_relaxed);
    if (old && count < old->capacity / 2) return old;
    size_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    table *grown = store(sizeof *grown + capacity * sizeof *grown->slots, must);
    if (!grown) return NULL;
    grown->capacity = capacity;
    for (size_t i = 0; i < capacity; i++) atomic_init(&grown->slots[i], NULL);
    for (size_t i = 0; old && i < old->capacity; i++) {
        const entry *kept = atomic_load_explicit(&old->slots[i], memory_order_relaxed);
        if (kept) place(grown, kept);
    }
    atomic_store_explicit(&newest, grown, memory_order_release);
    return grown;
}

static const entry *add(uint64_t hash, const char *text, bool must) {
    size_t size = strlen(text) + 1;
    table *names = table_with_room(must);
    entry *added = names ? store(sizeof *added + size, must) : NULL;
    if (!added) return NULL;
    added->hash = hash;
    memcpy(added->text, text, size);
    place(names, added);
    count++;
    return added;
}

static bool intern(const char *text, bool must, tr_name *name, tr_error *error) {
    tr_name hashed = tr_name_hash(text);
    if (hashed.hash != 0) {
        const entry *found = find(hashed.hash);
        if (!found) {
            tr_mutex_lock(&writing);
            found = find(hashed.hash);
            if (!found) found = add(hashed.hash, text, must);
            tr_mutex_unlock(&writing);
        }
        if (!found) return tr_error_set(error, NULL, 0, 0, "out of memory for a name");
        if (strcmp(found->text, text) != 0)
            return tr_error_set(error, NULL, 0, 0, "two names have the same hash, so rename one: \"%s\" and \"%s\"",
                                text, found->text);
    }
    *name = hashed;
    return true;
}

bool tr_try_intern(const char *text, tr_name *name, tr_error *error) {
    return intern(text, false, name, error);
}

tr_name tr_intern(const char *text) {
    tr_name name = {0};
    tr_error error;
    if (!intern(text, true, &name, &error)) tr_fail("tr_intern: %s", error.message);
    return name;
}

const char *tr_name_text(tr_name name) {
    const entry *found = name.hash ? find(name.hash) : NULL;
    return found ? found->text : "";
}
