// Keeping cues from when they are emitted until no repeat of their tick is likely, and handing them to presentation.
#include "sim/cues.h"

#include "sim/outbox.h"
#include "world/modules.h"
#include "world/value.h"

enum { REMEMBERED_TICKS = 256, VALUE_ALIGNMENT = 16 };

// ---- Logs ----

static size_t room_for(const tr_type *type) {
    return (type->size + VALUE_ALIGNMENT - 1) / VALUE_ALIGNMENT * VALUE_ALIGNMENT;
}

static void append(tr_cue_log *log, tr_cue_entry entry, const void *value) {
    entry.offset = log->values.count;
    memcpy(tr_array_add(&log->values, room_for(entry.type)), value, entry.type->size);
    tr_array_push(&log->entries, entry);
}

void tr_cue_log_empty(tr_cue_log *log) {
    log->first = log->entries.count = log->values.count = 0;
}

void tr_cue_log_free(tr_cue_log *log) {
    tr_array_free(&log->entries);
    tr_array_free(&log->values);
}

// Where those of `tick` and later start.
static size_t start_of(const tr_cue_log *log, uint64_t tick) {
    size_t start = log->entries.count;
    while (start > log->first && log->entries.at[start - 1].tick >= tick) start--;
    return start;
}

static void drop_from(tr_cue_log *log, size_t start) {
    if (start == log->entries.count) return;
    log->values.count = log->entries.at[start].offset;
    log->entries.count = start;
}

// The rest moves down only once it is the smaller part, so that each cue is moved about once.
static void forget_before(tr_cue_log *log, uint64_t tick) {
    while (log->first < log->entries.count && log->entries.at[log->first].tick < tick) log->first++;
    const size_t kept = log->entries.count - log->first;
    if (log->first <= kept) return;
    const size_t shift = kept ? log->entries.at[log->first].offset : log->values.count;
    memmove(log->values.at, log->values.at + shift, log->values.count -= shift);
    for (size_t i = 0; i < kept; i++) {
        log->entries.at[i] = log->entries.at[log->first + i];
        log->entries.at[i].offset -= shift;
    }
    log->entries.count = kept;
    log->first = 0;
}

// ---- Going back in time ----

// Only now can it be told which sources are older than the ticks that were undone.
static void note_travel(void *data, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    const tr_world *w = data;
    tr_cues *cues = w->sim->cues;
    if (cues->suspended) return;
    cues->travelled = true;
    for (size_t i = start_of(&cues->taken, w->state->tick); i < cues->taken.entries.count; i++) {
        tr_cue_entry *entry = &cues->taken.entries.at[i];
        entry->newborn |= entry->source.index && !tr_is_alive(w, entry->source);
    }
}

static tr_cues *caught_up(tr_world *w) {
    tr_cues *cues = w->sim->cues;
    if (TR_LIKELY_(!cues->travelled)) return cues;
    cues->travelled = false;
    drop_from(&cues->waiting, start_of(&cues->waiting, w->state->tick));
    if (cues->undone_from > w->state->tick) cues->undone_from = w->state->tick;
    return cues;
}

// ---- The world's side ----

static void destroy(void *data) {
    tr_cues *cues = ((tr_world *)data)->sim->cues;
    tr_cue_log_free(&cues->taken);
    tr_cue_log_free(&cues->waiting);
    tr_array_free(&cues->news);
    tr_array_free(&cues->news_values);
    tr_map_free(&cues->first_alike);
    tr_array_free(&cues->next_alike);
    tr_free(cues);
}

// The module has no state to save: it is how the world tells of going back in time.
tr_cues *tr_cues_create(tr_world *w) {
    tr_modules_add(w, (tr_module){.name = "troupe cues", .data = w, .restore = note_travel, .destroy = destroy});
    tr_cues *cues = tr_alloc_zero(sizeof *cues);
    cues->undone_from = UINT64_MAX;
    return cues;
}

void tr_cues_begin_tick(tr_world *w) {
    tr_cues *cues = caught_up(w);
    if (!cues->taken.entries.count && !cues->waiting.entries.count) return;
    const uint64_t history = w->journal.limit > REMEMBERED_TICKS ? w->journal.limit : REMEMBERED_TICKS;
    const uint64_t earlier = cues->wanted ? history - 1 : 0; // ticks to keep, besides the one that begins
    const uint64_t oldest = w->state->tick > earlier ? w->state->tick - earlier : 0;
    forget_before(&cues->taken, oldest);
    forget_before(&cues->waiting, oldest);
}

void tr_emit_value(tr_world *w, tr_obj source, const tr_type *type, const void *value) {
    tr_check_unlocked(w, "tr_emit");
    tr_check_plain(tr_record_of(type), "tr_emit");
    TR_ASSERT(!tr_record_of(type)->has_lists,
              "tr_emit: %s has a list or a string, which cannot leave the world: use an array or a tr_name",
              type->c_name);
    tr_cues *cues = caught_up(w);
    const tr_name name = tr_is_alive(w, source) ? tr_bearer_at(w, TR_LABEL_NAME, source.index).label : (tr_name){0};
    const tr_cue_entry entry = {.tick = w->state->tick, .source = source, .name = name, .type = type};
    if (!value) value = type->defaults;
    if (TR_UNLIKELY_(cues->copy != NULL)) append(cues->copy, entry, value);
    if (!cues->suspended) append(&cues->waiting, entry, value);
}

static tr_obj emit_as_commanded(tr_world *w, tr_obj source, const tr_type *type, const void *value) {
    tr_emit_value(w, source, type, value);
    return TR_NO_OBJ;
}

void tr_command_emit_value(tr_commands *commands, tr_obj source, const tr_type *type, const void *value) {
    (void)tr_command_call(commands, emit_as_commanded, source, type, value);
}

// ---- From one world to the next ----

static void move_waiting(tr_cue_log *from, tr_cue_log *to, uint64_t tick) {
    for (size_t i = from->first; i < from->entries.count; i++) {
        const tr_cue_entry *entry = &from->entries.at[i];
        if (!entry->skipped)
            append(to, (tr_cue_entry){.tick = tick, .type = entry->type, .adopted = true}, tr_cue_value(from, entry));
    }
    tr_cue_log_empty(from);
}

void tr_cues_orphan(tr_world *w, tr_cue_log *orphans) {
    tr_cues *cues = caught_up(w);
    move_waiting(&cues->waiting, orphans, 0);
    tr_cue_log_empty(&cues->taken);
}

void tr_cues_adopt(tr_world *w, tr_cue_log *orphans) {
    if (orphans->entries.count) move_waiting(orphans, &caught_up(w)->waiting, w->state->tick - (w->state->tick > 0));
}

// ---- Presentation's side ----

// Sounds outlast the level that started them, so no two worlds share an id.
static uint64_t new_ids(size_t count) {
    static uint64_t used;
    return __atomic_fetch_add(&used, count, __ATOMIC_RELAXED) + 1;
}

// The caller has made room for the value.
static void tell(tr_cues *cues, const tr_cue_log *log, const tr_cue_entry *entry, bool cancelled) {
    void *data =
        memcpy(tr_array_add(&cues->news_values, room_for(entry->type)), tr_cue_value(log, entry), entry->type->size);
    tr_array_push(&cues->news, (tr_cue){entry->id, entry->tick, entry->source, entry->type, data, cancelled});
}

static void cancel_unpaired(tr_cues *cues, size_t first) {
    for (size_t i = first; i < cues->taken.entries.count; i++) {
        const tr_cue_entry *entry = &cues->taken.entries.at[i];
        if (entry->id && !entry->paired) tell(cues, &cues->taken, entry, true);
    }
    drop_from(&cues->taken, first);
}

static void start_unpaired(tr_cues *cues) {
    tr_cue_log *waiting = &cues->waiting;
    uint64_t id = waiting->first < waiting->entries.count ? new_ids(waiting->entries.count - waiting->first) : 0;
    for (size_t i = waiting->first; i < waiting->entries.count; i++) {
        tr_cue_entry entry = waiting->entries.at[i];
        if (!entry.paired && !entry.skipped) {
            entry.id = id++;
            tell(cues, waiting, &entry, false);
        }
        entry.paired = false;
        if (!entry.adopted) append(&cues->taken, entry, tr_cue_value(waiting, &entry));
    }
    tr_cue_log_empty(waiting);
}

static void check_between_ticks(const tr_world *w, const char *call) {
    TR_ASSERT(w->hook_depth == 0, "%s: called from a hook or a system: call it between ticks", call);
}

const tr_cue *tr_cues_take(tr_world *w, size_t *count) {
    check_between_ticks(w, "tr_cues_take");
    tr_cues *cues = caught_up(w);
    const size_t first = start_of(&cues->taken, cues->undone_from);
    const bool in_doubt = first < cues->taken.entries.count;
    const size_t doubted_bytes = in_doubt ? cues->taken.values.count - cues->taken.entries.at[first].offset : 0;
    cues->wanted = true;
    cues->undone_from = UINT64_MAX;
    cues->news.count = cues->news_values.count = 0;
    tr_array_reserve(&cues->news_values, doubted_bytes + cues->waiting.values.count);

    if (in_doubt) tr_cues_pair(cues, first);
    cancel_unpaired(cues, first);
    start_unpaired(cues);
    *count = cues->news.count;
    return cues->news.at;
}

void tr_cues_skip(tr_world *w) {
    check_between_ticks(w, "tr_cues_skip");
    tr_cue_log *waiting = &caught_up(w)->waiting;
    for (size_t i = waiting->first; i < waiting->entries.count; i++) waiting->entries.at[i].skipped = true;
}
