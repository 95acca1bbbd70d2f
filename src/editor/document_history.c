// A document's edits, and the steps that they leave to be undone and redone.
#include "document_state.h"

#include "words.h"

#include <troupe/unstable/file.h>

enum { BEFORE, AFTER };

static void free_act(act a) {
    tr_edit_free(a.change);
    free(a.path);
    free(a.texts[BEFORE]);
    free(a.texts[AFTER]);
    tr_bytes_free(a.scene);
}

static void free_step(step *s) {
    for (size_t i = 0; i < s->acts.count; i++) free_act(s->acts.at[i]);
    tr_array_free(&s->acts);
}

static void keep_steps(document *doc, size_t count) {
    while (doc->steps.count > count) free_step(&doc->steps.at[--doc->steps.count]);
    if (doc->saved > count) doc->saved = SIZE_MAX;
}

void document_forget_history(document *doc) {
    keep_steps(doc, 0);
    free_step(&doc->open);
    doc->done = doc->saved = 0;
    doc->depth = 0;
    doc->gesture = 0;
}

// ---- Going back and forth ----

// Gives the file its text of that side, unless someone else has written it.
static bool swap_file(document *doc, const act *a, int side, tr_error *error) {
    char *found = tr_file_load(a->path, TR_JSON_MAX_SIZE, NULL, error);
    if (!found) return false;
    const bool is_expected = strcmp(found, a->texts[!side]) == 0;
    tr_bytes_free(found);
    if (!is_expected) return tr_error_set(error, a->path, 0, 0, "the prefab has been changed by something else since");
    if (!tr_file_save(a->path, a->texts[side], strlen(a->texts[side]), error)) return false;
    if (side == AFTER ? document_refresh(doc, error) : document_load(doc, a->scene, strlen(a->scene), error))
        return true;
    tr_file_save(a->path, a->texts[!side], strlen(a->texts[!side]), NULL);
    return false;
}

static bool perform(document *doc, const act *a, int side, tr_error *error) {
    if (!a->change) return swap_file(doc, a, side, error);
    (side == AFTER ? tr_draft_redo : tr_draft_undo)(doc->draft, a->change);
    doc->revision++;
    doc->shape_revision += tr_edit_reach_of(a->change) == TR_EDIT_OUTLINE;
    return true;
}

// All of its acts, or none.
static bool take_step(document *doc, const step *s, int side, tr_error *error) {
    document_end_preview(doc);
    const size_t count = s->acts.count;
    size_t done = 0;
    while (done < count && perform(doc, &s->acts.at[side == AFTER ? done : count - 1 - done], side, error)) done++;
    if (done == count) return true;
    while (done-- > 0) perform(doc, &s->acts.at[side == AFTER ? done : count - 1 - done], !side, NULL);
    return false;
}

const char *document_undo_label(const document *doc) {
    return document_draft(doc) && doc->depth == 0 && doc->done > 0 ? doc->steps.at[doc->done - 1].label : NULL;
}

const char *document_redo_label(const document *doc) {
    return document_draft(doc) && doc->depth == 0 && doc->done < doc->steps.count ? doc->steps.at[doc->done].label
                                                                                  : NULL;
}

bool document_undo(document *doc, tr_error *error) {
    if (!document_undo_label(doc)) return tr_error_set(error, NULL, 0, 0, "there is nothing to undo");
    doc->gesture = 0;
    if (!take_step(doc, &doc->steps.at[doc->done - 1], BEFORE, error)) return false;
    doc->done--;
    return true;
}

bool document_redo(document *doc, tr_error *error) {
    if (!document_redo_label(doc)) return tr_error_set(error, NULL, 0, 0, "there is nothing to redo");
    if (!take_step(doc, &doc->steps.at[doc->done], AFTER, error)) return false;
    doc->done++;
    return true;
}

// ---- Edits ----

bool document_is_editing(const document *doc) {
    return doc->depth > 0;
}

void document_begin(document *doc, const char *label) {
    document_end_preview(doc);
    if (doc->depth++ > 0) return;
    snprintf(doc->open.label, sizeof doc->open.label, "%s", label);
    doc->begun_revision = doc->revision;
    if (doc->live.before_live_edit) doc->live.before_live_edit(doc->live.context);
}

void document_touch(document *doc, tr_obj obj) {
    doc->revision++;
    if (doc->depth > 0 && obj.index && document_draft(doc)) tr_draft_touch(doc->draft, obj);
}

void document_touch_singleton(document *doc, const tr_type *type) {
    (void)type; // they are kept as one
    doc->revision++;
    if (doc->depth > 0 && document_draft(doc)) tr_draft_touch(doc->draft, TR_NO_OBJ);
}

static bool commit(document *doc, tr_error *error) {
    document_end_preview(doc);
    tr_edit *change = tr_draft_commit(doc->draft, error);
    const tr_edit_reach reach = change ? tr_edit_reach_of(change) : TR_EDIT_OUTLINE;
    doc->revision++;
    doc->shape_revision += reach == TR_EDIT_OUTLINE;
    if (change && reach != TR_EDIT_NOTHING)
        tr_array_push(&doc->open.acts, (act){.change = change});
    else
        tr_edit_free(change);
    return change != NULL;
}

bool document_rewrite_prefab(document *doc, const char *path, const char *before, const char *after, tr_error *error) {
    act swap = {.path = words_format("%s", path), .texts = {words_format("%s", before), words_format("%s", after)}};
    const bool ok = commit(doc, error) && (swap.scene = document_text(doc, NULL, error)) != NULL &&
                    swap_file(doc, &swap, AFTER, error);
    if (ok)
        tr_array_push(&doc->open.acts, swap);
    else
        free_act(swap);
    return ok;
}

void document_cancel(document *doc) {
    document_end_preview(doc);
    if (doc->depth > 0 && doc->live.after_live_edit) doc->live.after_live_edit(doc->live.context, NULL, 0);
    if (doc->depth > 0 && document_draft(doc)) {
        tr_draft_cancel(doc->draft);
        take_step(doc, &doc->open, BEFORE, NULL);
        doc->revision++, doc->shape_revision++;
    }
    free_step(&doc->open);
    doc->depth = 0;
}

static void close_step(document *doc, uint64_t gesture) {
    if (doc->open.acts.count == 0) return;
    keep_steps(doc, doc->done);
    if (gesture == 0 || gesture != doc->gesture) {
        tr_array_push(&doc->steps, doc->open);
        doc->done++;
    } else {
        step *last = &doc->steps.at[doc->done - 1];
        for (size_t i = 0; i < doc->open.acts.count; i++) tr_array_push(&last->acts, doc->open.acts.at[i]);
        tr_array_free(&doc->open.acts);
    }
    doc->open = (step){0};
    doc->gesture = gesture;
}

void document_end_merging(document *doc, uint64_t gesture) {
    if (doc->depth == 0) return; // it was cancelled
    tr_error error;
    if (doc->depth == 1 && document_draft(doc) && !commit(doc, &error)) {
        tr_log(TR_LOG_ERROR, "\"%s\" was taken back: %s", doc->open.label, error.message);
        document_cancel(doc);
    } else if (--doc->depth == 0) {
        const char *label = doc->revision != doc->begun_revision ? doc->open.label : NULL;
        if (doc->live.after_live_edit) doc->live.after_live_edit(doc->live.context, label, gesture);
        close_step(doc, gesture);
        doc->shape_revision += doc->kind == KIND_LIVE;
    }
}

void document_end(document *doc) {
    document_end_merging(doc, 0);
}
