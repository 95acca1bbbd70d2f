// Small things that several panels do.
#include "panels.h"

label label_of(const char *text) {
    label made;
    size_t size = 0;
    for (; *text && (size + 8 < sizeof made.text || ((*text & 0xc0) == 0x80 && size + 3 < sizeof made.text)); text++) {
        made.text[size++] = *text == '\n' ? ' ' : *text;
        if (text[0] == '#' && text[1] == '#') made.text[size++] = ' ';
    }
    made.text[size] = '\0';
    return made;
}

label label_of_object(const tr_world *w, tr_obj obj) {
    const char *name = tr_name_of(w, obj);
    if (*name) return label_of(name);
    // What it is made of says more than a number.
    tr_component components[8];
    const size_t count = tr_components_of(w, obj, components, 8);
    label made;
    snprintf(made.text, sizeof made.text, "(%s)", count ? components[count < 8 ? count - 1 : 7].type->name : "empty");
    return made;
}

void panel_draw_text(tr_rect room, gui_tone tone, const char *text) {
    gui_push_clip(room);
    gui_draw_text(tr_v2(room.x, room.y + (room.height - gui_em()) / 2), gui_color(tone), text);
    gui_pop_clip();
}

bool panel_popup_search(char *query, size_t capacity, bool *entered) {
    const bool is_new = gui_appearing();
    char before[256];
    if (is_new) query[0] = '\0', gui_focus_next();
    snprintf(before, sizeof before, "%s", query);
    gui_next_width(18 * gui_em());
    *entered = gui_input("##search", "Search", query, capacity, GUI_INPUT_ON_ENTER);
    return is_new || strcmp(before, query) != 0;
}

void panel_add_asset(editor *ed, const char *path, tr_obj parent, tr_obj before) {
    tr_error error;
    document_begin(ed->document, "Add");
    const tr_obj obj = edit_instantiate(ed->document, path, parent, NULL, &error);
    if (obj.index && before.index) edit_move(ed->document, &obj, 1, parent, before, NULL);
    document_end(ed->document);
    if (obj.index)
        editor_select(ed, obj);
    else
        editor_report(ed, &error);
}

tr_obj panel_home(const editor *ed) {
    const tr_obj root = document_is_prefab(ed->document) ? document_next(ed->document, TR_NO_OBJ) : TR_NO_OBJ;
    return root.index && !document_next(ed->document, root).index ? root : TR_NO_OBJ;
}
