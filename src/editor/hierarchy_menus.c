// What the hierarchy's menus and keys do: creating, copying, and making prefabs.
#include "panels.h"

#include "words.h"

#include <troupe/troupe.h>
#include <troupe/unstable/file.h>

#define PREFAB_DIALOG "Make a prefab"

// ---- Creating ----

static void offer(editor *ed, tr_obj parent, const char *name, const tr_type *type, const void *value) {
    if (!gui_menu_item(name, NULL, false, true)) return;
    const tr_component components[] = {{TR_TYPE(tr_transform), NULL}, {type, value}};
    editor_select(ed, edit_create(ed->document, parent, name, components, type ? 2 : 1));
}

static void offer_mesh(editor *ed, tr_obj parent, const char *name, const char *mesh) {
    tr_mesh_renderer renderer = *(const tr_mesh_renderer *)TR_TYPE(tr_mesh_renderer)->defaults;
    renderer.mesh = tr_mesh_at(mesh);
    offer(ed, parent, name, TR_TYPE(tr_mesh_renderer), &renderer);
}

void hierarchy_create_menu(editor *ed, tr_obj parent) {
    offer(ed, parent, "Object", NULL, NULL);
    offer(ed, parent, "Camera", TR_TYPE(tr_camera), NULL);
    offer(ed, parent, "Sound", TR_TYPE(tr_audio_source), NULL);
    gui_separator();
    offer(ed, parent, "Sprite", TR_TYPE(tr_sprite), NULL);
    offer(ed, parent, "Text", TR_TYPE(tr_text_renderer), NULL);
    offer(ed, parent, "Particles", TR_TYPE(tr_particles), NULL);
    gui_separator();
    offer_mesh(ed, parent, "Box", "box");
    offer_mesh(ed, parent, "Sphere", "sphere");
    offer_mesh(ed, parent, "Plane", "plane");
    offer(ed, parent, "Light", TR_TYPE(tr_light), NULL);
}

// ---- Copying ----

static void copy(editor *ed, tr_obj obj) {
    tr_error error;
    char *text = tr_scene_save_subtree(ed->world, obj, NULL, &error);
    if (text)
        gui_set_clipboard(text);
    else
        editor_report(ed, &error);
    tr_bytes_free(text);
}

static void paste(editor *ed, tr_obj parent) {
    tr_error error;
    const tr_obj obj = edit_paste(ed->document, gui_clipboard(), parent.index ? parent : panel_home(ed), &error);
    if (obj.index)
        editor_select(ed, obj);
    else
        editor_report(ed, &error);
}

void hierarchy_duplicate(editor *ed) {
    TR_ARRAY(tr_obj) copies = {0};
    tr_array_resize(&copies, editor_selection_count(ed));
    edit_duplicate(ed->document, editor_selection(ed), copies.count, copies.at);
    editor_select(ed, TR_NO_OBJ);
    for (size_t i = 0; i < copies.count; i++) editor_set_selected(ed, copies.at[i], true);
    tr_array_free(&copies);
}

// ---- Prefabs ----

static void suggest_path(hierarchy_requests *requests, const char *name) {
    char *path = requests->prefab_path;
    size_t size = (size_t)snprintf(path, sizeof requests->prefab_path, "prefabs/");
    for (name = *name && strlen(name) < 200 ? name : "prefab"; *name; name++)
        path[size++] = (char)(strchr(" /\\:*?\"<>|.", *name) ? '_'
                              : *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a'
                                                             : *name);
    snprintf(path + size, sizeof requests->prefab_path - size, ".json");
    requests->refusal.message[0] = '\0';
}

// Only a file that ends in .json is listed among the assets, and takes overrides.
static bool make_prefab(editor *ed, tr_obj obj, hierarchy_requests *requests) {
    const char *typed = requests->prefab_path;
    char *path = words_format("%s%s", typed, words_has_extension(typed, "json") ? "" : ".json");
    const bool ok =
        (*tr_path_basename(typed) || tr_error_set(&requests->refusal, NULL, 0, 0, "give the file a name")) &&
        edit_make_prefab(ed->document, obj, path, &requests->refusal);
    if (ok) editor_say(ed, "Wrote %s", path);
    free(path);
    return ok;
}

void hierarchy_prefab_dialog(editor *ed, hierarchy_requests *requests) {
    if (requests->make_prefab.index) gui_open_popup(PREFAB_DIALOG);
    requests->make_prefab = TR_NO_OBJ;
    if (!gui_begin_dialog(PREFAB_DIALOG)) return;
    const tr_obj obj = editor_selected(ed);
    gui_text("The file for %s, from the game's folder:", label_of_object(ed->world, obj).text);
    if (gui_appearing()) gui_focus_next();
    gui_next_width(24 * gui_em());
    bool confirmed = gui_input("##path", NULL, requests->prefab_path, sizeof requests->prefab_path, GUI_INPUT_ON_ENTER);
    if (requests->refusal.message[0]) gui_paragraph(GUI_ERROR, "%s", requests->refusal.message);
    confirmed |= gui_button("Make");
    gui_same_line();
    if (gui_button("Cancel") || gui_keys_pressed("Escape")) gui_close_popup();
    if (confirmed && make_prefab(ed, obj, requests)) gui_close_popup();
    gui_end_popup();
}

// ---- The menu and the keys ----

void hierarchy_menu(editor *ed, tr_obj obj, hierarchy_requests *requests) {
    const bool can_edit = edit_is_allowed(ed->document, NULL), can_change = can_edit && obj.index;
    const tr_prefab prefab = tr_prefab_of(ed->world, tr_instance_root(ed->world, obj));
    if (gui_begin_menu(obj.index ? "Create inside" : "Create", can_edit)) {
        hierarchy_create_menu(ed, obj.index ? obj : panel_home(ed));
        gui_end_menu();
    }
    if (gui_menu_item("Copy", "Ctrl+C", false, obj.index != 0)) copy(ed, obj);
    if (gui_menu_item(obj.index ? "Paste inside" : "Paste", obj.index ? NULL : "Ctrl+V", false, can_edit))
        paste(ed, obj);
    gui_separator();
    if (gui_menu_item("Rename", "F2", false, can_change)) requests->rename = obj;
    if (gui_menu_item("Duplicate", "Ctrl+D", false, can_change)) hierarchy_duplicate(ed);
    if (gui_menu_item("Delete", "Delete", false, can_change))
        edit_delete(ed->document, editor_selection(ed), editor_selection_count(ed));
    gui_separator();
    if (gui_menu_item("Make a prefab", NULL, false, can_change && ed->mode == EDITOR_EDITING)) {
        editor_select(ed, requests->make_prefab = obj);
        suggest_path(requests, tr_name_of(ed->world, obj));
    }
    if (gui_menu_item("Open the prefab", NULL, false, prefab.path.hash != 0))
        editor_open(ed, tr_name_text(prefab.path));
}

void hierarchy_shortcuts(editor *ed, hierarchy_requests *requests) {
    const tr_obj selected = editor_selected(ed);
    if (gui_shortcut("F2") && edit_is_allowed(ed->document, NULL)) requests->rename = selected;
    if (gui_shortcut("Ctrl+D") && selected.index && edit_is_allowed(ed->document, NULL)) hierarchy_duplicate(ed);
    if (gui_shortcut("Delete")) edit_delete(ed->document, editor_selection(ed), editor_selection_count(ed));
    if (gui_shortcut("Ctrl+C") && selected.index) copy(ed, selected);
    if (gui_shortcut("Ctrl+V")) paste(ed, tr_parent(ed->world, selected));
}
