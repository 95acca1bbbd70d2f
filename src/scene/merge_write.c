// Writes a merged scene, in the layout of a save, and merges each item's members on the way.
#include "scene/merger.h"

#include "base/file.h"
#include "reflect/json_writer.h"
#include "reflect/migration.h"

// Values are walked this deep, which is more than types are nested. What lies below is taken whole.
enum { DEEPEST = 32 };

// ---- Values ----

static bool is_same_text(tr_json a, tr_json b) {
    tr_json_writer writers[2] = {0};
    tr_json_write_copy(&writers[0], a);
    tr_json_write_copy(&writers[1], b);
    const bool is_same = strcmp(writers[0].text.at, writers[1].text.at) == 0;
    tr_json_writer_free(&writers[0]);
    tr_json_writer_free(&writers[1]);
    return is_same;
}

static bool is_same(tr_json a, tr_json b, int depth) {
    const tr_json_kind kind = tr_json_kind_of(a);
    if (kind != tr_json_kind_of(b) || tr_json_count(a) != tr_json_count(b)) return false;
    if (kind == TR_JSON_MISSING) return true;
    if (kind < TR_JSON_ARRAY) {
        size_t a_size, b_size;
        const char *a_bytes = tr_json_bytes(a, &a_size), *b_bytes = tr_json_bytes(b, &b_size);
        return a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
    }
    if (depth == DEEPEST) return is_same_text(a, b);
    for (size_t i = 0; i < tr_json_count(a); i++)
        if (!is_same(tr_json_key(a, i), tr_json_key(b, i), depth) ||
            !is_same(tr_json_at(a, i), tr_json_at(b, i), depth + 1))
            return false;
    return true;
}

// The member with this key, which is likely to be at `index`.
static tr_json member_like(tr_json object, const char *key, size_t index) {
    const tr_json likely = tr_json_at(object, index);
    return tr_json_exists(likely) && tr_text_same(likely.key_, key) ? likely : tr_json_get(object, key);
}

// An id that a save has written down is no change.
static bool is_merged_as_a_member(const tr_item *item, tr_json member) {
    return !tr_merge_is_list(item, member) && !(item->role == TR_KEY_CHILDREN && tr_text_same(member.key_, "id"));
}

bool tr_merge_is_unchanged(const tr_item *item, tr_merge_side from, tr_merge_side to) {
    const tr_json pair[2] = {item->json[from], item->json[to]};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < tr_json_count(pair[side]); i++) {
            const tr_json member = tr_json_at(pair[side], i);
            if (is_merged_as_a_member(item, member) && !is_same(member, member_like(pair[!side], member.key_, i), 0))
                return false;
        }
    }
    return true;
}

static bool starts_a_line(tr_json value) {
    const char *text = value.document_->text, *at = text + tr_json_node_of(value).offset;
    while (at > text && at[-1] == ' ') at--;
    return at > text && at[-1] == '\n';
}

// Without the types, only the text tells a list, which a save gives lines, from an array.
static void copy_value(tr_json_writer *out, tr_json value, int depth) {
    const size_t count = tr_json_count(value);
    if (count == 0 || depth == DEEPEST) {
        tr_json_write_copy(out, value);
        return;
    }
    const bool is_array = tr_json_kind_of(value) == TR_JSON_ARRAY;
    const bool has_lines = starts_a_line(is_array ? tr_json_at(value, 0) : tr_json_key(value, 0));
    (is_array ? tr_json_begin_array : tr_json_begin_object)(out, has_lines ? TR_JSON_LINES : TR_JSON_ROW);
    for (size_t i = 0; i < count; i++) {
        const tr_json item = tr_json_at(value, i);
        if (has_lines && !starts_a_line(is_array ? item : tr_json_key(value, i))) tr_json_stay_on_line(out);
        if (!is_array) tr_json_write_key(out, item.key_);
        copy_value(out, item, depth + 1);
    }
    tr_json_end(out);
}

// ---- Members ----

static bool is_deleted(const tr_merger *m, const char *id, size_t size) {
    uint64_t index;
    return tr_map_get(&m->by_key, tr_merge_key_of(id, size), &index) && !m->items.at[index].stays;
}

// Without the types, a string is taken for a reference if it is the id of an object, or starts with that and a slash.
static void check_references(tr_merger *m, const tr_item *item, tr_json value, int depth) {
    const char *text = tr_json_text(value);
    if (text && (is_deleted(m, text, strlen(text)) || is_deleted(m, text, strcspn(text, "/"))))
        tr_merge_conflict(m, item, value, "one side made \"%s\" refer to \"%s\", which the other deleted", value.key_,
                          text);
    for (size_t i = 0; depth < DEEPEST && i < tr_json_count(value); i++)
        check_references(m, item, tr_json_at(value, i), depth + 1);
}

static void write_member(tr_merger *m, tr_json_writer *out, const tr_item *item, const tr_json sides[TR_SIDES],
                         const char *key, size_t index) {
    tr_json values[TR_SIDES];
    for (tr_merge_side side = TR_BASE; side < TR_SIDES; side++) values[side] = member_like(sides[side], key, index);
    const bool is_ours = !is_same(values[TR_BASE], values[TR_OURS], 0),
               is_theirs = !is_same(values[TR_BASE], values[TR_THEIRS], 0);
    if (is_ours && is_theirs && !is_same(values[TR_OURS], values[TR_THEIRS], 0))
        tr_merge_conflict(m, item, values[TR_THEIRS], "both sides changed \"%s\"; ours is kept", key);
    const tr_json value = values[is_ours ? TR_OURS : TR_THEIRS];
    if (!tr_json_exists(value)) {
        out->same_line = false;
        return;
    }
    if (is_ours != is_theirs && !item->id && item->role != TR_KEY_TROUPE && strcmp(key, "type") != 0)
        check_references(m, item, value, 0);
    tr_json_write_key(out, key);
    copy_value(out, value, 0);
}

// Whether the fields of a component's versions mean the same, so that they can be mixed.
static bool can_be_mixed(const tr_merger *m, const tr_item *item) {
    if (item->id || item->role == TR_KEY_TROUPE) return true;
    uint64_t peers[TR_SIDES] = {0};
    for (tr_merge_side side = TR_BASE; side < TR_SIDES; side++) tr_map_get(&m->counts[side], item->kind, &peers[side]);
    return peers[TR_OURS] >= peers[TR_BASE] && peers[TR_THEIRS] >= peers[TR_BASE] &&
           is_same(tr_json_get(item->json[TR_OURS], TR_VERSION_KEY), tr_json_get(item->json[TR_THEIRS], TR_VERSION_KEY),
                   0);
}

// The three to merge. Where only one side counts, it stands for the other too.
static void choose_sides(tr_merger *m, const tr_item *item, tr_json sides[TR_SIDES]) {
    memcpy(sides, item->json, sizeof item->json);
    if (!tr_json_exists(sides[TR_OURS])) {
        sides[TR_OURS] = sides[TR_BASE];
    } else if (!tr_json_exists(sides[TR_THEIRS])) {
        sides[TR_THEIRS] = sides[TR_BASE];
    } else if (!can_be_mixed(m, item) && !tr_merge_is_unchanged(item, TR_BASE, TR_OURS) &&
               !tr_merge_is_unchanged(item, TR_BASE, TR_THEIRS) && !tr_merge_is_unchanged(item, TR_OURS, TR_THEIRS)) {
        tr_merge_conflict(
            m, item, sides[TR_THEIRS],
            "both sides changed it, and one also upgraded it or removed another of its type; ours is kept");
        sides[TR_THEIRS] = sides[TR_BASE];
    }
}

// The members that a save puts first, on one line.
static const char *const *leading_keys(const tr_item *item) {
    static const char *const of_files[] = {"troupe", NULL}, *const of_entries[] = {"type", "active", NULL},
                             *const of_objects[] = {"id", "prefab", "name", "tag", "active", "removed", NULL};
    return item->role == TR_KEY_TROUPE ? of_files : item->id ? of_objects : of_entries;
}

static bool is_among(const char *const *keys, const char *key) {
    while (*keys && !tr_text_same(*keys, key)) keys++;
    return *keys != NULL;
}

// Leaves the item open, for its lists.
static void begin_item(tr_merger *m, tr_json_writer *out, const tr_item *item) {
    const char *const *leading = leading_keys(item);
    tr_json sides[TR_SIDES];
    choose_sides(m, item, sides);
    tr_json_begin_object(out, item->id || item->role == TR_KEY_TROUPE ? TR_JSON_LINES : TR_JSON_ROW);
    if (item->role == TR_KEY_CHILDREN) {
        tr_json_write_key(out, "id");
        tr_json_write_string(out, item->id);
    }
    for (size_t i = item->role == TR_KEY_CHILDREN; leading[i]; i++) {
        if (i > 0) tr_json_stay_on_line(out);
        write_member(m, out, item, sides, leading[i], i);
    }
    for (tr_merge_side side = TR_OURS; side <= TR_THEIRS; side++) {
        for (size_t i = 0; i < tr_json_count(sides[side]); i++) {
            const tr_json member = tr_json_at(sides[side], i);
            const bool is_done = side == TR_THEIRS && tr_json_exists(member_like(sides[TR_OURS], member.key_, i));
            if (!is_done && !tr_merge_is_list(item, member) && !is_among(leading, member.key_))
                write_member(m, out, item, sides, member.key_, i);
        }
    }
}

// ---- The walk ----

// An item that is open.
typedef struct level {
    uint32_t item;
    uint32_t lists_begun;
    uint32_t next; // in the last of those
    bool is_in_a_list;
} level;

// Opens the item's next list that has anything, or gives false.
static bool begin_list(const tr_merger *m, tr_json_writer *out, level *open) {
    static const char *const keys[] = {"objects",    "singletons", "changes", "without",
                                       "components", "overrides",  "children"};
    while (open->lists_begun < TR_COUNT(keys) && m->items.at[open->item].lists) {
        const char *text = keys[open->lists_begun++];
        const tr_key key = tr_key_named(text);
        uint32_t list = m->items.at[open->item].lists;
        while (list && m->lists.at[list].key != key) list = m->lists.at[list].next;
        if (!list || (!m->lists.at[list].first && key != TR_KEY_OBJECTS)) continue;
        tr_json_write_key(out, text);
        tr_json_begin_array(out, key == TR_KEY_WITHOUT ? TR_JSON_INLINE : TR_JSON_LINES);
        open->next = m->lists.at[list].first;
        return open->is_in_a_list = true;
    }
    return false;
}

bool tr_merge_write(tr_merger *m, const char *path) {
    tr_json_writer out = {0};
    TR_ARRAY(level) levels = {0};
    begin_item(m, &out, &m->items.at[0]);
    tr_array_push(&levels, (level){0});
    while (levels.count > 0) {
        level *top = &levels.at[levels.count - 1];
        const uint32_t index = top->next;
        const tr_item *item = &m->items.at[index];
        if (index == 0) {
            if (top->is_in_a_list) tr_json_end(&out);
            if (begin_list(m, &out, top)) continue;
            tr_json_end(&out);
            levels.count--;
            continue;
        }
        top->next = item->next;
        if (item->role == TR_KEY_WITHOUT) {
            tr_json_write_copy(&out, item->json[item->list[TR_OURS] ? TR_OURS : TR_THEIRS]);
        } else {
            begin_item(m, &out, item);
            tr_array_push(&levels, (level){.item = index});
        }
    }
    tr_array_free(&levels);
    const bool ok = tr_file_write(path, out.text.at, out.text.count, &m->error);
    tr_json_writer_free(&out);
    return ok;
}
