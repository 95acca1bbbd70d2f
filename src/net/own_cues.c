// Telling which of the server's cues a client has predicted, so that none plays twice and none is missed.
#include "net/predictor.h"

#include "base/hash.h"
#include "sim/cues.h"

// How many frames apart the two may be, as when a press came late.
enum { MOST_APART = 8 };

// As between two runs of a tick, measures and references may differ.
static uint64_t key_of(const tr_schema *schema, const uint32_t *part, uint32_t source) {
    const tr_word_plan *plan = tr_label_plan(schema, *part);
    uint64_t key = (uint64_t)*part << 32 | source;
    for (size_t i = 0; i < plan->ops.count; i++) {
        const tr_op *op = &plan->ops.at[i];
        if (op->kind != TR_OP_FLOAT && op->kind != TR_OP_STEPPED && op->kind != TR_OP_DOUBLE && op->kind != TR_OP_OBJ)
            key = tr_mix64(key) + part[1 + op->word];
    }
    return tr_mix64(key) | 1;
}

static size_t count_alike(const tr_predictor *p, uint64_t key) {
    size_t count = 0;
    for (size_t i = 0; i < TR_COUNT(p->own_cues); i++)
        count += p->own_cues[i].key == key && p->own_cues[i].frame == p->frame;
    return count;
}

// A source that ended in this tick is on the roll before the last.
static uint32_t id_of_source(const tr_realm *realm, tr_obj o) {
    if (tr_is_alive(realm->w, o)) return tr_has(realm->w, o, tr_replicated) ? tr_realm_id_of(realm, o) : 0;
    tr_map_entry entry;
    for (size_t cursor = 0; o.index && tr_map_next(&realm->objects_before, &cursor, &entry);)
        if (entry.value == tr_obj_key(o)) return (uint32_t)entry.key;
    return 0;
}

void tr_own_cues_note(tr_predictor *p, size_t skipped) {
    tr_realm *realm = &p->realm;
    const tr_cue_log *log = &realm->w->sim->cues->waiting;
    for (size_t i = tr_cues_of_last_tick(realm->w) + skipped; i < log->entries.count; i++) {
        const tr_cue_entry *entry = &log->entries.at[i];
        const uint32_t type = tr_schema_number(realm->schema, tr_record_of(entry->type));
        const uint32_t source = id_of_source(realm, entry->source);
        if (!type || (entry->source.index && !source)) continue;
        tr_capture_message(realm, &realm->codec, type, tr_cue_value(log, entry));
        const uint64_t key = key_of(realm->schema, realm->words.at, source);
        if (!realm->muted || count_alike(p, key) == 0)
            p->own_cues[p->own_cue_count++ % TR_COUNT(p->own_cues)] = (tr_own_cue){key, p->frame};
    }
}

bool tr_own_cues_claim(tr_predictor *p, const tr_letter *cue) {
    const uint64_t key = key_of(p->realm.schema, cue->state->words, cue->source);
    tr_own_cue *nearest = NULL;
    uint32_t least = MOST_APART + 1;
    for (tr_own_cue *own = p->own_cues; own < p->own_cues + TR_COUNT(p->own_cues); own++) {
        const uint32_t apart = own->frame > cue->frame ? own->frame - cue->frame : cue->frame - own->frame;
        if (own->key == key && apart < least) nearest = own, least = apart;
    }
    if (nearest) nearest->key = 0;
    return nearest;
}
