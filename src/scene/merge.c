// A three-way merge of scenes: decides which items stay, in which lists, and in what order.
#include "scene/merger.h"

#include "base/file.h"

#include <troupe/unstable/json.h>

static const char *const SIDE_NAMES[TR_SIDES] = {"the base", "ours", "theirs"};

// The version in which to look at an item.
static tr_merge_side side_with(const tr_item *item) {
    return item->list[TR_OURS] ? TR_OURS : item->list[TR_THEIRS] ? TR_THEIRS : TR_BASE;
}

static tr_item *owner_of(const tr_merger *m, uint32_t list) {
    return &m->items.at[m->lists.at[list].owner];
}

// Such as `Gate (id "7f3a"): Turret: `. Lines would mean little, since git names the versions with passing files.
static void describe(const tr_merger *m, const tr_item *item, tr_text *text) {
    if (item->role == TR_KEY_TROUPE) return;
    const tr_merge_side side = side_with(item);
    const tr_json json = item->json[side];
    const char *name = tr_json_text(tr_json_get(json, "name"));
    if (item->role == TR_KEY_CHILDREN) {
        tr_text_printf(text, "%s (id \"%s\"): ", name && *name ? name : "an object", item->id);
        return;
    }
    const tr_item *owner = owner_of(m, item->list[side]);
    if (owner->role != TR_KEY_OVERRIDES || item->role != TR_KEY_OVERRIDES) describe(m, owner, text);
    tr_text_printf(
        text, "%s: ", tr_json_text(item->role == TR_KEY_WITHOUT ? json : tr_json_get(json, item->id ? "id" : "type")));
}

void tr_merge_conflict(tr_merger *m, const tr_item *item, tr_json where, const char *format, ...) {
    tr_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    describe(m, item, &text);
    tr_text_vprintf(&text, format, arguments);
    va_end(arguments);
    tr_json_fail(where, &m->error, "%s", text.at);
    tr_text_free(&text);
    m->conflicts++;
    if (m->handler) m->handler(m->context, &m->error);
}

// ---- Which list ----

static void choose_home(tr_merger *m, tr_item *item) {
    const uint32_t *list = item->list;
    item->home = list[TR_THEIRS] && list[TR_OURS] == list[TR_BASE] ? list[TR_THEIRS] : list[side_with(item)];
    if (list[TR_THEIRS] && list[TR_THEIRS] != list[TR_BASE] && list[TR_THEIRS] != item->home)
        tr_merge_conflict(m, item, item->json[TR_OURS], "each side put it under another parent; ours is kept");
}

// Two moves that are each fine can make a cycle. Whatever is then cut off from the roots goes back to where we have it.
static void break_cycles(tr_merger *m) {
    enum { UNSEEN, ON_THE_WAY, ROOTED, CUT_OFF };
    unsigned char *states = tr_alloc_zero(m->items.count);
    states[0] = ROOTED;
    for (uint32_t i = 1; i < m->items.count; i++) {
        uint32_t top = i;
        for (; states[top] == UNSEEN; top = m->lists.at[m->items.at[top].home].owner) states[top] = ON_THE_WAY;
        const unsigned char found = states[top] == ROOTED ? ROOTED : CUT_OFF;
        for (uint32_t at = i; states[at] == ON_THE_WAY; at = m->lists.at[m->items.at[at].home].owner)
            states[at] = found;
    }
    for (uint32_t i = 1; i < m->items.count; i++) {
        tr_item *item = &m->items.at[i];
        if (states[i] != CUT_OFF || item->home == item->list[side_with(item)]) continue;
        item->home = item->list[TR_OURS];
        tr_merge_conflict(m, item, item->json[TR_THEIRS], "the moves of the two sides make a cycle; ours is kept");
    }
    tr_free(states);
}

// ---- Which stay ----

// Brings back an item that one side deleted, and those above it.
static void rescue(tr_merger *m, tr_item *item) {
    tr_item *top = NULL;
    for (; !item->stays; item = owner_of(m, item->home)) {
        item->stays = item->is_rescued = true;
        top = item;
    }
    if (!top) return;
    const tr_merge_side kept = side_with(top);
    tr_merge_conflict(m, top, top->json[kept], "%s deleted it, and %s changed it or what is under it; it is kept",
                      SIDE_NAMES[tr_other_side(kept)], SIDE_NAMES[kept]);
}

static void choose_who_stays(tr_merger *m) {
    for (tr_item *item = m->items.at + 1; item < m->items.at + m->items.count; item++)
        item->stays = !item->list[TR_BASE] || (item->list[TR_OURS] && item->list[TR_THEIRS]);
    for (tr_item *item = m->items.at + 1; item < m->items.at + m->items.count; item++) {
        const tr_merge_side kept = side_with(item);
        if (item->stays)
            rescue(m, owner_of(m, item->home));
        else if (item->list[kept] != item->list[TR_BASE] || !tr_merge_is_unchanged(item, TR_BASE, kept))
            rescue(m, item);
    }
    for (tr_merge_side side = TR_OURS; side <= TR_THEIRS; side++) {
        for (size_t i = 1; i < m->order[side].count; i++) {
            tr_item *item = &m->items.at[m->order[side].at[i]];
            if (!item->stays && owner_of(m, item->home)->is_rescued) item->stays = item->is_rescued = true;
        }
    }
}

// ---- In what order ----

// One side gives a list its order: ours, unless only they have changed it.
static tr_merge_side leader_of(const tr_item_list *list) {
    return list->is_reordered[TR_THEIRS] && !list->is_reordered[TR_OURS] ? TR_THEIRS : TR_OURS;
}

// An item goes after the one before it on its side, and after what the other side has put there.
static void place_items(tr_merger *m, tr_merge_side side, bool as_leader) {
    for (size_t i = 0; i < m->lists.count; i++) m->lists.at[i].cursor = 0;
    for (size_t i = 1; i < m->order[side].count; i++) {
        const uint32_t index = m->order[side].at[i];
        tr_item *item = &m->items.at[index];
        tr_item_list *list = &m->lists.at[item->home];
        if (!item->stays || item->list[side] != item->home || (leader_of(list) == side) != as_leader) continue;
        if (!item->is_placed) {
            uint32_t *link = list->cursor ? &m->items.at[list->cursor].next : &list->first;
            while (*link && m->items.at[*link].list[side] != item->home) link = &m->items.at[*link].next;
            item->next = *link;
            item->is_placed = true;
            *link = index;
        }
        list->cursor = index;
    }
}

static void check_orders(tr_merger *m) {
    for (uint32_t i = 1; i < m->lists.count; i++) {
        const tr_item_list *list = &m->lists.at[i];
        if (!list->is_reordered[TR_OURS] || !list->is_reordered[TR_THEIRS]) continue;
        uint32_t reached = 0;
        const tr_item *item = &m->items.at[list->first];
        for (; item != m->items.at; item = &m->items.at[item->next]) {
            if (item->list[TR_THEIRS] != i) continue;
            if (item->place[TR_THEIRS] < reached) break;
            reached = item->place[TR_THEIRS];
        }
        if (item != m->items.at)
            tr_merge_conflict(m, item, item->json[TR_THEIRS],
                              "each side gave it and its siblings another order; ours is kept");
    }
}

// ---- The files ----

static bool read_side(tr_merger *m, tr_merge_side side, const char *path) {
    size_t size;
    char *text = tr_file_read_text(path, TR_JSON_MAX_SIZE, &size, &m->error);
    if (!text) return false;
    const bool is_absent = side == TR_BASE && size == 0;
    if (!is_absent) m->documents[side] = tr_json_load_text(text, size, path, NULL, &m->error);
    tr_free(text);
    if (is_absent) return true;
    if (side != TR_BASE && tr_json_has_comments(m->documents[side]))
        return tr_error_set(&m->error, path, 0, 0, "%s has comments, which a merge by objects would lose",
                            SIDE_NAMES[side]);
    return m->documents[side] && tr_merge_find_items(m, side);
}

static bool merge_into(tr_merger *m, const char *path) {
    for (size_t i = 1; i < m->items.count; i++) choose_home(m, &m->items.at[i]);
    break_cycles(m);
    choose_who_stays(m);
    for (int pass = 0; pass < 4; pass++) place_items(m, pass % 2 ? TR_THEIRS : TR_OURS, pass < 2);
    check_orders(m);
    return tr_merge_write(m, path);
}

tr_merge_result tr_scene_merge(const char *base, const char *ours, const char *theirs, tr_error_handler *handler,
                               void *context) {
    TR_ASSERT(base && ours && theirs, "tr_scene_merge: a path is NULL");
    tr_merger m = {.handler = handler, .context = context};
    tr_array_push(&m.items, (tr_item){.role = TR_KEY_TROUPE, .stays = true});
    tr_array_resize(&m.lists, 1);
    const bool ok = read_side(&m, TR_BASE, base) && read_side(&m, TR_OURS, ours) && read_side(&m, TR_THEIRS, theirs) &&
                    merge_into(&m, ours);
    if (!ok && handler) handler(context, &m.error);
    for (tr_merge_side side = TR_BASE; side < TR_SIDES; side++) {
        tr_json_free(m.documents[side]);
        tr_array_free(&m.order[side]);
        tr_map_free(&m.counts[side]);
    }
    tr_array_free(&m.items);
    tr_array_free(&m.lists);
    tr_map_free(&m.by_key);
    tr_arena_free(&m.ids);
    return !ok ? TR_MERGE_REFUSED : m.conflicts > 0 ? TR_MERGE_CONFLICTS : TR_MERGE_CLEAN;
}
