// Works what changed in a scene into the text that it was loaded from. There are three texts: the written one, its
// canonical form (the base), and the canonical form of the scene as it is now. Where the last two agree, the first is
// copied. The result is only used if it loads as the last does, so no case here needs to be complete.
#include "scene/rewrite.h"

#include "base/hash.h"
#include "base/hush.h"
#include "base/map.h"
#include "reflect/json_comments.h"

enum { MOST_DEPTH = 200, MOST_TRIES = 3 };

typedef struct rewriter {
    tr_json_document *written, *base, *fresh;
    uint32_t *base_of, *fresh_of; // twins, by the nodes of the written text and of the base
    bool *spelled;                // by offset in the fresh text: the ids that cannot be left out
    tr_text out;
} rewriter;

// One value in the three texts. Any may be missing.
typedef struct triple {
    tr_json written, base, fresh;
} triple;

// ---- Text. In a document's, a zero stands for the quote that closes a string ----

typedef struct span {
    const char *start, *end;
} span;

static const char *past_comment(const char *at) {
    if (at[0] != '/') return at;
    return at[1] == '/' ? at + strcspn(at, "\r\n") : strstr(at + 2, "*/") + 2;
}

static const char *past_gap(const char *at) {
    while (at += strspn(at, " \t\r\n,"), *at == '/') at = past_comment(at);
    return at;
}

static const char *past_token(const char *at) {
    if (*at == '/') return past_comment(at);
    if (*at != '"') return at + 1;
    for (at++; *at && *at != '"'; at++) at += *at == '\\';
    return at + 1;
}

static const char *start_of(tr_json value) {
    return value.document_->text + tr_json_node_of(value).offset;
}

static span span_of(tr_json value) {
    const char *start = start_of(value), *at = start;
    if (!strchr("{[\"", *at)) return (span){start, at + strcspn(at, " \t\r\n,]}/")};
    ptrdiff_t depth = 0;
    do {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = past_token(at);
    } while (depth > 0);
    return (span){start, at};
}

// Where an item starts, or a member's key.
static const char *head_of(tr_json container, size_t index) {
    const bool is_object = tr_json_kind_of(container) == TR_JSON_OBJECT;
    return start_of(is_object ? tr_json_key(container, index) : tr_json_at(container, index));
}

static bool is_same(tr_json a, tr_json b) {
    if (!tr_json_exists(a) || !tr_json_exists(b)) return false;
    const span x = span_of(a), y = span_of(b);
    return x.end - x.start == y.end - y.start && memcmp(x.start, y.start, (size_t)(x.end - x.start)) == 0;
}

static bool is_alike(tr_json a, tr_json b) {
    return is_same(a, b) || (!tr_json_exists(a) && !tr_json_exists(b));
}

// The spaces that start the line on which `at` lies.
static span indent_at(const char *text, const char *at) {
    while (at > text && at[-1] != '\n') at--;
    return (span){at, at + strspn(at, " \t")};
}

static void add(rewriter *r, span text) {
    const size_t from = r->out.count;
    tr_text_add_bytes(&r->out, text.start, (size_t)(text.end - text.start));
    for (size_t i = from; i < r->out.count; i++)
        if (r->out.at[i] == '\0') r->out.at[i] = '"';
}

static void add_without_comma(rewriter *r, span gap) {
    for (const char *at = gap.start, *next; at < gap.end; at = next)
        if (next = past_token(at), *at != ',') add(r, (span){at, next});
}

// Text from the fresh form, with its later lines moved to suit the line that it starts on.
static void add_fresh(rewriter *r, span text) {
    const span had = indent_at(r->fresh->text, text.start), has = indent_at(r->out.at, r->out.at + r->out.count);
    char *indent = tr_text_copy_bytes(has.start, (size_t)(has.end - has.start));
    for (const char *end; (end = memchr(text.start, '\n', (size_t)(text.end - text.start))) != NULL;) {
        add(r, (span){text.start, end + 1});
        tr_text_add(&r->out, indent);
        const size_t spaces = strspn(end + 1, " "), most = (size_t)(had.end - had.start);
        text.start = end + 1 + (spaces < most ? spaces : most);
    }
    add(r, text);
    tr_free(indent);
}

// ---- What a container will hold ----

typedef struct piece {
    size_t written, base, fresh; // indices in the three containers, or NONE
} piece;

#define NONE SIZE_MAX

typedef TR_ARRAY(piece) piece_list;

static tr_json child_at(tr_json container, size_t index) {
    return index == NONE ? (tr_json){0} : tr_json_at(container, index);
}

// The index in `container` of the twin of `value`. Items lie side by side, and members after their keys.
static size_t twin_in(tr_json container, const uint32_t *twins, tr_json value) {
    const uint32_t twin = twins[value.node_], first = tr_json_count(container) ? tr_json_at(container, 0).node_ : 0;
    const size_t index = (twin - first) / (tr_json_kind_of(container) == TR_JSON_OBJECT ? 2u : 1u);
    return twin != TR_JSON_NO_NODE && index < tr_json_count(container) ? index : NONE;
}

// Gives a piece for each fresh child, and in `has_moved` whether they are in another order than in the base.
static piece *pair_children(const rewriter *r, triple t, bool *has_moved) {
    const size_t count = tr_json_count(t.fresh);
    piece *pieces = tr_alloc(count * sizeof *pieces);
    for (size_t i = 0; i < count; i++) pieces[i] = (piece){NONE, NONE, i};
    for (size_t i = 0; i < tr_json_count(t.base); i++) {
        const tr_json base = tr_json_at(t.base, i), id = tr_json_get(base, "id"), type = tr_json_get(base, "type");
        const size_t fresh = twin_in(t.fresh, r->fresh_of, base);
        if (fresh == NONE || pieces[fresh].base != NONE) continue;
        const tr_json heir = tr_json_at(t.fresh, fresh);
        if (tr_json_exists(id) && !is_same(id, tr_json_get(heir, "id"))) continue;
        if (!tr_json_exists(type) || is_same(type, tr_json_get(heir, "type"))) pieces[fresh].base = i;
    }
    for (size_t i = 0; i < tr_json_count(t.written); i++) {
        const size_t base = twin_in(t.base, r->base_of, tr_json_at(t.written, i));
        const size_t fresh = base == NONE ? NONE : twin_in(t.fresh, r->fresh_of, tr_json_at(t.base, base));
        if (fresh != NONE && pieces[fresh].base == base) pieces[fresh].written = i;
    }
    for (size_t i = 0, last = 0; i < count; i++) {
        if (pieces[i].base == NONE) continue;
        *has_moved |= pieces[i].base < last;
        last = pieces[i].base;
    }
    return pieces;
}

static bool has_spelled_id(const rewriter *r, tr_json fresh) {
    const span text = span_of(fresh);
    return memchr(r->spelled + (text.start - r->fresh->text), true, (size_t)(text.end - text.start)) != NULL;
}

// Whether the written text has to say what it has left out.
static bool is_news(const rewriter *r, triple t, piece p) {
    const tr_json fresh = tr_json_at(t.fresh, p.fresh);
    return has_spelled_id(r, fresh) || !is_same(child_at(t.base, p.base), fresh);
}

// The written children stay in their order, unless the edit moved them, and new ones follow what they follow now.
static piece_list plan(const rewriter *r, triple t) {
    const size_t count = tr_json_count(t.fresh);
    bool has_moved = false;
    piece *paired = pair_children(r, t, &has_moved);
    piece_list pieces = {0};
    for (size_t i = 0; i < count && (has_moved || paired[i].written == NONE); i++)
        if (paired[i].written != NONE || is_news(r, t, paired[i])) tr_array_push(&pieces, paired[i]);
    for (size_t i = 0; !has_moved && i < tr_json_count(t.written); i++) {
        const size_t base = twin_in(t.base, r->base_of, tr_json_at(t.written, i));
        size_t fresh = base == NONE ? NONE : twin_in(t.fresh, r->fresh_of, tr_json_at(t.base, base));
        // What the canonical form leaves out stays, unless it is now said anew.
        const char *key = tr_json_kind_of(t.written) == TR_JSON_OBJECT ? tr_json_at(t.written, i).key_ : NULL;
        if (base == NONE && !(key && tr_json_exists(tr_json_get(t.fresh, key))))
            tr_array_push(&pieces, (piece){i, NONE, NONE});
        if (fresh == NONE || paired[fresh].written != i) continue;
        tr_array_push(&pieces, paired[fresh]);
        while (++fresh < count && paired[fresh].written == NONE)
            if (is_news(r, t, paired[fresh])) tr_array_push(&pieces, paired[fresh]);
    }
    tr_free(paired);
    return pieces;
}

// ---- Writing ----

// What lies between two children: the rest of the first one's line is its own, and all else the second one's.
typedef struct gap {
    const char *start, *cut, *end;
    bool has_comma;
} gap;

static gap gap_from(const char *start) {
    gap found = {start, NULL, past_gap(start), false};
    for (const char *at = start; at < found.end; at = past_token(at)) {
        found.has_comma |= *at == ',';
        if (!found.cut && (*at == '\r' || *at == '\n')) found.cut = at;
    }
    if (!found.cut) found.cut = start;
    return found;
}

static gap gap_before(tr_json container, size_t index) {
    return gap_from(index ? span_of(tr_json_at(container, index - 1)).end : start_of(container) + 1);
}

static bool starts_line(gap before) {
    return memchr(before.cut, '\n', (size_t)(before.end - before.cut)) != NULL;
}

static void emit(rewriter *r, triple t, int depth);

// A new child gets a line of its own where both texts would give it one.
static void lead_into(rewriter *r, triple t, piece p, bool is_first) {
    const bool is_new = p.written == NONE;
    const gap before = gap_before(t.written, is_new ? 0 : p.written);
    const char *fresh = is_new ? head_of(t.fresh, p.fresh) : NULL;
    const bool on_own_line = starts_line(before);
    if (!is_new && (on_own_line || is_first == (p.written == 0))) {
        add_without_comma(r, (span){before.cut, before.end});
    } else if (on_own_line && (is_first || indent_at(r->fresh->text, fresh).end == fresh)) {
        tr_text_add_char(&r->out, '\n');
        add(r, indent_at(r->written->text, before.end));
    } else if (!is_first) {
        tr_text_add_char(&r->out, ' ');
    }
}

static void emit_children(rewriter *r, triple t, int depth) {
    const size_t count = tr_json_count(t.written);
    const gap first = gap_before(t.written, 0), last = gap_before(t.written, count);
    piece_list pieces = plan(r, t);
    add(r, (span){start_of(t.written), first.cut});
    for (size_t i = 0; i < pieces.count; i++) {
        const piece p = pieces.at[i];
        const triple inner = {child_at(t.written, p.written), child_at(t.base, p.base), child_at(t.fresh, p.fresh)};
        lead_into(r, t, p, i == 0);
        if (p.written == NONE) {
            add_fresh(r, (span){head_of(t.fresh, p.fresh), span_of(inner.fresh).end});
        } else {
            add(r, (span){head_of(t.written, p.written), start_of(inner.written)});
            emit(r, inner, depth + 1);
        }
        if (i + 1 < pieces.count || last.has_comma) tr_text_add_char(&r->out, ',');
        const gap after = p.written == NONE ? (gap){0} : gap_before(t.written, p.written + 1);
        if (after.start) add_without_comma(r, (span){after.start, after.cut});
    }
    add_without_comma(r, (span){last.cut, last.end + 1});
    tr_array_free(&pieces);
}

static void emit(rewriter *r, triple t, int depth) {
    const tr_json_kind kind = tr_json_kind_of(t.written);
    const bool has_objects = kind == TR_JSON_ARRAY && tr_json_kind_of(tr_json_at(t.fresh, 0)) == TR_JSON_OBJECT;
    const bool can_enter = (kind == TR_JSON_OBJECT || has_objects) && kind == tr_json_kind_of(t.fresh) &&
                           kind == tr_json_kind_of(t.base) && tr_json_count(t.written) > 0 && depth < MOST_DEPTH;
    const tr_json id = tr_json_get(t.fresh, "id");
    if (tr_json_exists(id) && !is_alike(tr_json_get(t.fresh, "name"), tr_json_get(t.base, "name")))
        r->spelled[tr_json_node_of(id).offset] = true;
    if (!tr_json_exists(t.fresh) || (is_same(t.base, t.fresh) && !(can_enter && has_spelled_id(r, t.fresh))))
        add(r, span_of(t.written));
    else if (can_enter)
        emit_children(r, t, depth);
    else
        add_fresh(r, span_of(t.fresh));
}

// ---- Ids ----
// An object that is written with no id gets one from its name and its siblings, which an edit can change.

// The text of a node that is a string, or else "".
static const char *text_at(const tr_json_document *document, size_t node) {
    const char *text = tr_json_text((tr_json){document, NULL, (uint32_t)node, TR_JSON_ITEM});
    return text ? text : "";
}

static bool is_id(const tr_json_document *document, size_t node) {
    return node > 0 && strcmp(text_at(document, node - 1), "id") == 0;
}

static void spell_mentioned_ids(rewriter *r) {
    const size_t count = r->fresh->nodes.count;
    tr_map mentioned = {0};
    for (size_t i = 0; i < count; i++) {
        const char *text = text_at(r->fresh, i);
        if (*text && !is_id(r->fresh, i)) tr_map_set(&mentioned, tr_hash_bytes(text, strcspn(text, "/")), 0);
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = text_at(r->fresh, i);
        if (is_id(r->fresh, i) && tr_map_get(&mentioned, tr_hash_bytes(text, strlen(text)), NULL))
            r->spelled[r->fresh->nodes.at[i].offset] = true;
    }
    tr_map_free(&mentioned);
}

// Those that came out otherwise in `loaded`; or all, if that differs in more than ids or is NULL.
static void spell_wrong_ids(rewriter *r, const tr_json_document *loaded) {
    const size_t count = r->fresh->nodes.count;
    for (size_t i = 0; i < count; i++)
        if (is_id(r->fresh, i) &&
            (!loaded || loaded->nodes.count != count || strcmp(text_at(loaded, i), text_at(r->fresh, i)) != 0))
            r->spelled[r->fresh->nodes.at[i].offset] = true;
}

// ---- The file ----

// Whatever these loads would warn of was logged when the scene was opened.
static char *quietly_canonical(const tr_json_document *document, tr_prefabs *prefabs, size_t *size) {
    const bool was_hushed = tr_log_hush(true);
    tr_error ignored;
    char *text = document ? tr_scene_canonical(document, prefabs, size, &ignored) : NULL;
    tr_log_hush(was_hushed);
    return text;
}

static bool try_once(rewriter *r, tr_prefabs *prefabs, const char *canonical, size_t size) {
    const triple roots = {tr_json_root(r->written), tr_json_root(r->base), tr_json_root(r->fresh)};
    const span whole = span_of(roots.written);
    tr_text_truncate(&r->out, 0);
    add(r, (span){r->written->text, whole.start});
    emit(r, roots, 0);
    add(r, (span){whole.end, r->written->text + r->written->size});

    tr_json_document *result = tr_json_load_text(r->out.at, r->out.count, NULL, NULL, NULL);
    size_t loaded_size = 0;
    char *loaded = quietly_canonical(result, prefabs, &loaded_size);
    const bool is_right = loaded && loaded_size == size && memcmp(loaded, canonical, size) == 0;
    tr_json_document *wrong = loaded && !is_right ? tr_json_parse_written(loaded, loaded_size, NULL) : NULL;
    if (!is_right) spell_wrong_ids(r, wrong);
    tr_json_free(wrong);
    tr_free(loaded);
    tr_json_free(result);
    return is_right;
}

// Takes over `text`, and gives it with the byte order mark and the line ends of `written`.
static char *in_style_of(const char *written, size_t written_size, char *text, size_t *size) {
    static const char MARK[] = "\xef\xbb\xbf";
    const char *line_end = memchr(written, '\n', written_size);
    const bool has_returns = line_end && line_end > written && line_end[-1] == '\r';
    const bool lacks_mark =
        written_size >= strlen(MARK) && memcmp(written, MARK, strlen(MARK)) == 0 && !tr_text_starts_with(text, MARK);
    if (!has_returns && !lacks_mark) return text;
    tr_text out = {0};
    tr_text_add(&out, lacks_mark ? MARK : "");
    for (size_t i = 0; i < *size; i++) {
        if (has_returns && text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) tr_text_add_char(&out, '\r');
        tr_text_add_char(&out, text[i]);
    }
    tr_free(text);
    *size = out.count;
    return tr_text_take(&out);
}

char *tr_scene_rewrite(const char *written, size_t written_size, tr_prefabs *prefabs, char *canonical, size_t *size,
                       tr_error *error) {
    rewriter r = {.written = tr_json_load_text(written, written_size, NULL, NULL, NULL)};
    size_t base_size = 0;
    char *base = quietly_canonical(r.written, prefabs, &base_size);
    const bool was_canonical = base && base_size == written_size && memcmp(base, written, base_size) == 0;
    if (base && !was_canonical) {
        r.base = tr_json_parse_written(base, base_size, NULL);
        r.fresh = tr_json_parse_written(canonical, *size, NULL);
    }
    bool is_done = false;
    if (r.base && r.fresh) {
        r.base_of = tr_scene_twins(r.written, r.base);
        r.fresh_of = tr_scene_twins(r.base, r.fresh);
        r.spelled = tr_alloc_zero(*size);
        spell_mentioned_ids(&r);
        for (int i = 0; i < MOST_TRIES && !is_done; i++) is_done = try_once(&r, prefabs, canonical, *size);
    }
    if (is_done) {
        tr_free(canonical);
        *size = r.out.count;
        canonical = tr_text_take(&r.out);
    } else if (r.written && r.written->has_comments) {
        canonical = tr_scene_with_comments(r.written, canonical, size, error);
    }
    tr_text_free(&r.out);
    tr_free(r.spelled);
    tr_free(r.base_of);
    tr_free(r.fresh_of);
    tr_json_free(r.written);
    tr_json_free(r.base);
    tr_json_free(r.fresh);
    tr_free(base);
    return canonical ? in_style_of(written, written_size, canonical, size) : NULL;
}
