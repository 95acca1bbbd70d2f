// Fields that hold an object or an asset: each is a list to search, and takes what is dropped on it.
#include "fields.h"

#include "words.h"

#include <troupe/unstable/file.h>

static const float LIST_WIDTH = 18, LIST_ROWS = 12; // in ems and lines

static bool begin_list(void) {
    return gui_begin_child("choices", tr_v2(LIST_WIDTH * gui_em(), LIST_ROWS * gui_line_pitch()));
}

// ---- Objects ----

static void choose_object(fields *f, const slot *value, tr_obj obj) {
    field_ask(f, value, FIELD_SET, &obj, sizeof obj);
    gui_close_popup();
}

static void list_objects(fields *f, const slot *value, tr_obj held) {
    object_search *search = &f->objects;
    const tr_world *w = f->ed->world;
    bool is_entered;
    if (panel_popup_search(search->query, sizeof search->query, &is_entered)) search_restart(search, f->ed->document);
    search_advance(search, w);
    if (is_entered && search->found.count > 0) choose_object(f, value, search->found.at[0]);
    if (gui_selectable("None", !held.index)) choose_object(f, value, TR_NO_OBJ);
    if (!begin_list()) return;
    const gui_rows shown = gui_begin_rows(search->found.count, gui_line_pitch());
    for (size_t i = shown.first; i < shown.end; i++) {
        const tr_obj obj = search->found.at[i];
        const label name = label_of_object(w, obj);
        gui_push_id(i);
        if (gui_selectable(name.text, tr_same(obj, held))) choose_object(f, value, obj);
        const tr_rect area = gui_item_rect();
        const float used = gui_text_size(name.text).x + gui_em();
        if (used < area.width)
            panel_draw_text((tr_rect){area.x + used, area.y, area.width - used, area.height}, GUI_DIM,
                            tr_name_of(w, tr_parent(w, obj)));
        gui_pop_id();
    }
    gui_end_rows();
    gui_end_child();
}

void field_pick_object(fields *f, const slot *value, const char *id) {
    const tr_obj held = *(const tr_obj *)value->data;
    const bool is_alive = tr_alive(f->ed->world, held);
    if (gui_begin_combo(id, is_alive ? label_of_object(f->ed->world, held).text : held.index ? "(gone)" : "None")) {
        list_objects(f, value, held);
        gui_end_combo();
        return;
    }
    const tr_obj *dropped = f->is_locked ? NULL : gui_drop_target(EDITOR_DRAG_OBJECT, NULL);
    if (dropped) field_ask(f, value, FIELD_SET, dropped, sizeof *dropped);
}

// ---- Assets ----

static void set_asset(fields *f, const slot *value, const char *path) {
    const tr_name name = tr_prefab_at(path).path; // which spells any path as state does
    field_ask(f, value, FIELD_SET, &name, sizeof name);
}

// A scene that names a prefab does not load without it.
static void choose_asset(fields *f, const slot *value, const char *path) {
    tr_error error;
    const bool is_prefab = *path && value->type == TR_TYPE(tr_prefab);
    if (is_prefab && !tr_prefabs_load(tr_world_prefabs(f->ed->world), tr_prefab_at(path), &error))
        editor_report(f->ed, &error);
    else
        set_asset(f, value, path);
}

typedef TR_ARRAY(const char *) paths;

// The caller frees the array.
static paths find_assets(fields *f, const tr_type *type) {
    static const char *const MESHES[] = {"box", "sphere", "capsule", "cylinder", "plane", NULL};
    static const char *const MATERIALS[] = {"matte", "plastic", "metal", "glass", "unlit", NULL};
    const char *const *built_in = type == TR_TYPE(tr_mesh) ? MESHES : type == TR_TYPE(tr_material) ? MATERIALS : NULL;
    paths found = {0};
    for (const char *const *name = built_in; name && *name; name++)
        if (words_match(*name, f->query)) tr_array_push(&found, *name);
    size_t count;
    const asset_file *files = assets_files(f->ed, &count);
    for (size_t i = 0; i < count; i++)
        if (asset_fits(files[i].kind, type) && words_match(files[i].path, f->query))
            tr_array_push(&found, files[i].path);
    return found;
}

// Enter takes the first match, or else the text as it is: not every asset is a file.
static void list_assets(fields *f, const slot *value, const char *held) {
    bool is_entered;
    panel_popup_search(f->query, sizeof f->query, &is_entered);
    paths found = find_assets(f, value->type);
    const char *chosen = !is_entered ? NULL : found.count > 0 ? found.at[0] : f->query;
    if (gui_selectable("None", !*held)) chosen = "";
    if (begin_list()) {
        if (found.count == 0 && f->query[0]) gui_paragraph(GUI_DIM, "No file matches. Enter takes the text as it is.");
        const gui_rows shown = gui_begin_rows(found.count, gui_line_pitch());
        for (size_t i = shown.first; i < shown.end; i++)
            if (gui_selectable(label_of(found.at[i]).text, strcmp(found.at[i], held) == 0)) chosen = found.at[i];
        gui_end_rows();
        gui_end_child();
    }
    if (chosen) choose_asset(f, value, chosen), gui_close_popup();
    tr_array_free(&found);
}

void field_pick_asset(fields *f, const slot *value, const char *id) {
    const char *held = tr_name_text(*(const tr_name *)value->data);
    if (gui_begin_combo(id, *held ? label_of(tr_path_basename(held)).text : "None")) {
        list_assets(f, value, held);
        gui_end_combo();
        return;
    }
    if (*held) gui_tooltip("%s", held);
    const char *dragged = f->is_locked ? NULL : gui_dragged(EDITOR_DRAG_ASSET);
    if (!dragged || !asset_fits(asset_kind_of(document_folder(f->ed->document), dragged), value->type)) return;
    const char *dropped = gui_drop_target(EDITOR_DRAG_ASSET, NULL);
    if (dropped) choose_asset(f, value, dropped);
}
