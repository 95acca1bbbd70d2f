// Telling which cues of a repeated tick are those that presentation already has.
//
// A cue repeats another of its tick and type that has the same source, and the same fields but for two kinds. Measures
// (floats, vectors and colours) shift with every correction, and handles with every object that the repeat adds or
// drops. For that reason too, a source whose birth was undone is known by its name alone.
#include "base/hash.h"
#include "sim/cues.h"
#include "world/obj_key.h"

// Where several would do, the closer ones pair first.
typedef enum likeness { SAME_IN_ALL, SAME_MEASURES, SAME_OTHERWISE, LIKENESSES } likeness;

static const size_t none = SIZE_MAX;

static uint64_t fold(uint64_t key, uint64_t more) {
    return tr_mix64(key + more) + 1;
}

static bool counts(tr_kind kind, likeness wanted) {
    if (kind == TR_KIND_OBJ) return wanted == SAME_IN_ALL;
    return wanted != SAME_OTHERWISE || (kind != TR_KIND_FLOAT && kind != TR_KIND_VECTOR && kind != TR_KIND_COLOR);
}

static uint64_t fold_values(uint64_t key, const tr_type *type, const char *values, size_t count, likeness wanted) {
    if (type->kind != TR_KIND_STRUCT) {
        const size_t size = type->kind == TR_KIND_CHAR ? strnlen(values, count) : count * type->size;
        return counts(type->kind, wanted) ? fold(key, tr_hash_bytes(values, size)) : key;
    }
    for (size_t i = 0; i < count; i++, values += type->size)
        for (const tr_field *field = type->fields; field < type->fields + type->field_count; field++)
            key = fold_values(key, field->type, values + field->offset, tr_field_elements(field), wanted);
    return key;
}

static uint64_t key_of(const tr_cue_log *log, const tr_cue_entry *entry, likeness wanted) {
    return fold_values(fold(tr_record_of(entry->type)->key, entry->tick), entry->type, tr_cue_value(log, entry), 1,
                       wanted);
}

static uint64_t by_handle(uint64_t key, const tr_cue_entry *entry) {
    return fold(key, tr_obj_key(entry->source));
}

static uint64_t by_name(uint64_t key, const tr_cue_entry *entry) {
    return fold(~key, entry->name.hash);
}

// Chains the unpaired taken cues that have one key, the earliest first.
static void chain_taken(tr_cues *cues, size_t first, likeness wanted) {
    tr_map_clear(&cues->first_alike);
    for (size_t i = cues->taken.entries.count; i-- > first;) {
        const tr_cue_entry *entry = &cues->taken.entries.at[i];
        if (entry->paired) continue;
        uint64_t key = key_of(&cues->taken, entry, wanted), next = none;
        if (wanted == SAME_IN_ALL)
            key = by_handle(by_name(key, entry), entry);
        else
            key = entry->newborn ? by_name(key, entry) : by_handle(key, entry);
        tr_map_get(&cues->first_alike, key, &next);
        cues->next_alike.at[i - first] = (size_t)next;
        tr_map_set(&cues->first_alike, key, i);
    }
}

static bool claim(tr_cues *cues, size_t first, uint64_t key, tr_cue_entry *repeat) {
    uint64_t found;
    if (!tr_map_get(&cues->first_alike, key, &found) || found == none) return false;
    tr_map_set(&cues->first_alike, key, cues->next_alike.at[(size_t)found - first]);
    tr_cue_entry *original = &cues->taken.entries.at[found];
    original->paired = repeat->paired = true;
    repeat->id = original->id;
    return true;
}

void tr_cues_pair(tr_cues *cues, size_t first) {
    size_t unpaired = cues->taken.entries.count - first;
    tr_array_resize(&cues->next_alike, unpaired);
    for (likeness wanted = 0; wanted < LIKENESSES && unpaired; wanted++) {
        chain_taken(cues, first, wanted);
        for (size_t i = cues->waiting.first; i < cues->waiting.entries.count; i++) {
            tr_cue_entry *entry = &cues->waiting.entries.at[i];
            if (entry->paired) continue;
            const uint64_t key = key_of(&cues->waiting, entry, wanted);
            if (wanted == SAME_IN_ALL)
                unpaired -= claim(cues, first, by_handle(by_name(key, entry), entry), entry);
            else
                unpaired -=
                    claim(cues, first, by_handle(key, entry), entry) || claim(cues, first, by_name(key, entry), entry);
        }
    }
}

// Gives the first that has no partner, and leaves all unpaired.
static const tr_cue_entry *unpair(tr_cue_log *log) {
    const tr_cue_entry *odd = NULL;
    for (size_t i = log->entries.count; i-- > 0;) {
        if (!log->entries.at[i].paired) odd = &log->entries.at[i];
        log->entries.at[i].paired = false;
    }
    return odd;
}

const tr_cue_entry *tr_cue_logs_differ(tr_cue_log *first, tr_cue_log *repeat, bool *is_of_first) {
    tr_cues both = {.taken = *first, .waiting = *repeat};
    if (first->entries.count > 0) tr_cues_pair(&both, 0);
    tr_map_free(&both.first_alike);
    tr_array_free(&both.next_alike);
    const tr_cue_entry *lost = unpair(first), *gained = unpair(repeat);
    *is_of_first = lost != NULL;
    return lost ? lost : gained;
}
