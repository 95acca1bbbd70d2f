// The inspector panel: the components of the selected object, or with none the singletons. An edit goes to each
// selected object that has such a component.
#include "inspector.h"

#include "words.h"

#include <troupe/unstable/authoring.h>

typedef enum verb { NOTHING, EDIT_FIELD, ENABLE, DISABLE, REMOVE, ADD } verb;

// What is to be done once all is drawn.
typedef struct wish {
    verb verb;
    const tr_type *type;
    size_t nth; // among the components of that type
} wish;

void inspector_free(inspector *in) {
    if (!in) return;
    fields_free(&in->fields);
    tr_array_free(&in->components);
    tr_array_free(&in->overrides);
    free(in);
}

static void list_components(inspector *in, const tr_world *w, tr_obj obj) {
    tr_array_resize(&in->components, tr_components_of(w, obj, NULL, 0));
    tr_components_of(w, obj, in->components.at, in->components.count);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const tr_component *)left)->type->name, ((const tr_component *)right)->type->name);
}

// The component that keeps the one at `index` from being removed, or NULL.
static const tr_type *needer_of(const inspector *in, size_t index) {
    const tr_type *type = in->components.at[index].type, *needer = NULL;
    for (size_t i = 0; i < in->components.count; i++) {
        const tr_type *other = in->components.at[i].type;
        if (other == type && i != index) return NULL;
        for (size_t j = 0; j < other->need_count; j++)
            if (other->needs[j] == type) needer = other;
    }
    return needer;
}

// ---- Doing ----

static void change_object(editor *ed, tr_obj obj, wish asked) {
    inspector *in = ed->inspector;
    list_components(in, ed->world, obj);
    size_t index = 0;
    for (size_t passed = 0; index < in->components.count; index++)
        if (in->components.at[index].type == asked.type && passed++ == asked.nth) break;
    if (asked.verb != ADD && index == in->components.count) return;
    document_touch(ed->document, obj);
    void *component = tr_component_at(ed->world, obj, index);
    if (asked.verb == ADD) tr_component_add(ed->world, obj, asked.type, NULL);
    if (asked.verb == EDIT_FIELD) field_carry_out(&in->fields.request, ed->world, component);
    if (asked.verb == ENABLE || asked.verb == DISABLE) tr_enable(ed->world, obj, component, asked.verb == ENABLE);
    if (asked.verb != REMOVE) return;
    const tr_type *needer = needer_of(in, index);
    if (needer)
        editor_say(ed, "%s keeps its %s, which %s needs", label_of_object(ed->world, obj).text, asked.type->name,
                   needer->name);
    else
        tr_detach(ed->world, obj, component);
}

static void carry_out(editor *ed, wish asked) {
    static const char *const VERBS[] = {
        [EDIT_FIELD] = "Change", [ENABLE] = "Activate", [DISABLE] = "Deactivate", [REMOVE] = "Remove", [ADD] = "Add"};
    inspector *in = ed->inspector;
    const field_request *request = &in->fields.request;
    const tr_field *field = asked.verb == EDIT_FIELD ? request->top : NULL;
    char *name =
        words_format("%s %s%s%s", VERBS[asked.verb], asked.type->name, field ? "." : "", field ? field->name : "");
    document_begin(ed->document, name);
    free(name);
    if (!in->obj.index) {
        document_touch_singleton(ed->document, asked.type);
        void *singleton = tr_single_mut(ed->world, asked.type);
        if (asked.verb == EDIT_FIELD) field_carry_out(request, ed->world, singleton);
    }
    for (size_t i = 0; in->obj.index && i < editor_selection_count(ed); i++)
        change_object(ed, editor_selection(ed)[i], asked);
    document_end_merging(ed->document, asked.verb == EDIT_FIELD ? in->gesture : 0);
    if (asked.verb == ADD || asked.verb == REMOVE) tr_sync(ed->world);
}

// ---- The object itself ----

static void show_labels(editor *ed) {
    inspector *in = ed->inspector;
    tr_world *w = ed->world;
    bool is_active = tr_is_active_self(w, in->obj);
    const bool is_switched = gui_checkbox("##active", &is_active);
    gui_tooltip("Whether the object is active");
    gui_same_line();
    gui_next_width(gui_room().x * 0.64f);
    const char *text = gui_input_any("##name", "Name", tr_name_of(w, in->obj), GUI_INPUT_SELECT_ALL);
    const char *name = text ? tr_name_text(tr_intern(text)) : NULL;
    gui_same_line();
    gui_next_width(-1);
    const char *tag = gui_input_any("##tag", "Tag", tr_tag_of(w, in->obj), GUI_INPUT_SELECT_ALL);
    if (!is_switched && !name && !tag) return;
    document_begin(ed->document, name ? "Rename" : tag ? "Change the tag" : is_active ? "Activate" : "Deactivate");
    for (size_t i = 0; i < editor_selection_count(ed); i++) {
        const tr_obj obj = editor_selection(ed)[i];
        document_touch(ed->document, obj);
        if (is_switched) tr_set_active(w, obj, is_active);
        if (name) tr_set_name(w, obj, name);
        if (tag) tr_set_tag(w, obj, tag);
    }
    document_end_merging(ed->document, is_switched ? 0 : in->gesture);
}

// ---- Components and singletons ----

static bool is_overridden(void *context, const tr_field *field) {
    return inspector_override(context, TR_OVERRIDE_FIELD, field) != NULL;
}

static void show_menu(inspector *in, const slot *value, wish *asked) {
    const tr_type *needer = in->obj.index ? needer_of(in, in->index) : NULL;
    const tr_override *added = inspector_override(in, TR_OVERRIDE_ADDED_COMPONENT, NULL);
    const bool can_change = !in->fields.is_locked;
    if (gui_menu_item("Reset", NULL, false, can_change && !value->type->presentation))
        field_ask(&in->fields, value, FIELD_RESET, value->start, value->type->size);
    if (in->obj.index && gui_menu_item("Remove", NULL, false, can_change && !needer)) asked->verb = REMOVE;
    if (needer) gui_text_in(GUI_DIM, "%s needs it", needer->name);
    if (added && gui_menu_item("Apply to the prefab", NULL, false, true))
        in->wish = (override_request){FIELD_APPLY, false, *added};
}

// Gives whether the component is unfolded.
static bool show_header(editor *ed, const slot *value, wish *asked) {
    inspector *in = ed->inspector;
    const bool is_added = inspector_override(in, TR_OVERRIDE_ADDED_COMPONENT, NULL) != NULL;
    const float right = gui_cursor().x + gui_room().x, y = gui_cursor().y, button = gui_row_height();
    gui_push_text_color(gui_color(is_added ? GUI_PREFAB : GUI_TEXT));
    const bool is_open = gui_node(value->type->name, GUI_NODE_HEADER | GUI_NODE_OPEN);
    gui_pop_text_color();
    if (gui_item_clicked(GUI_RIGHT)) gui_open_popup("component");
    gui_same_line();
    gui_set_cursor(tr_v2(right - button, y));
    if (gui_icon_button("more", GUI_ICON_MORE, false)) gui_open_popup("component");
    if (gui_begin_popup("component")) {
        show_menu(in, value, asked);
        gui_end_popup();
    }
    if (!in->obj.index) return is_open;

    const char *refusal;
    bool is_wanted = tr_wants_enabling(ed->world, in->obj, value->data, &refusal);
    gui_same_line();
    gui_set_cursor(tr_v2(right - 2 * button - gui_spacing() / 2, y));
    gui_begin_disabled(in->fields.is_locked);
    if (gui_checkbox("##active", &is_wanted)) asked->verb = is_wanted ? ENABLE : DISABLE;
    gui_end_disabled();
    gui_tooltip("Whether the component is active");
    if (refusal) gui_paragraph(GUI_WARNING, "Inactive: %s", refusal);
    return is_open;
}

static void show_component(editor *ed, wish *asked) {
    inspector *in = ed->inspector;
    field_request *request = &in->fields.request;
    const tr_component c = in->components.at[in->index];
    const slot value = {.type = c.type, .data = c.data, .start = c.type->defaults};
    const field_verb earlier = request->verb;
    wish own = {NOTHING, c.type, 0};
    for (size_t i = 0; i < in->index; i++) own.nth += in->components.at[i].type == c.type;
    request->verb = FIELD_NOTHING;
    gui_push_name(c.type->name);
    gui_push_id(own.nth);
    gui_space(tr_v2(1, 1));
    if (show_header(ed, &value, &own) && inspector_show_script(ed->world, c)) fields_show(&in->fields, &value);
    gui_pop_id();
    gui_pop_id();
    if (request->verb == FIELD_REVERT || request->verb == FIELD_APPLY)
        in->wish = (override_request){request->verb, false, *inspector_override(in, TR_OVERRIDE_FIELD, request->top)};
    else if (request->verb != FIELD_NOTHING)
        own.verb = EDIT_FIELD;
    if (request->verb == FIELD_NOTHING) request->verb = earlier;
    if (own.verb != NOTHING) *asked = own;
}

// ---- Adding ----

static bool can_be_singleton(const tr_type *type) {
    return type->kind == TR_KIND_STRUCT && tr_type_can_be_state(type) && tr_type_find(type->name) == type;
}

static bool is_engines(const tr_type *type) {
    return strncmp(type->c_name, "tr_", strlen("tr_")) == 0;
}

static bool can_be_added(const editor *ed, const tr_type *type) {
    const inspector *in = ed->inspector;
    if (!words_match(type->name, in->fields.query)) return false;
    // Of the engine's plain structs nearly all are parts of components, so they are only offered to a search.
    if (!in->obj.index) return !type->component && can_be_singleton(type) && (!is_engines(type) || in->fields.query[0]);
    return type->component &&
           (type->multiple || editor_selection_count(ed) > 1 || !tr_component_get(ed->world, in->obj, type));
}

// The game's come first.
static int compare_offers(const void *left, const void *right) {
    const int order = is_engines(((const tr_component *)left)->type) - is_engines(((const tr_component *)right)->type);
    return order ? order : compare_names(left, right);
}

static const tr_type *choose_type(editor *ed) {
    fields *f = &ed->inspector->fields;
    bool is_entered;
    panel_popup_search(f->query, sizeof f->query, &is_entered);
    TR_ARRAY(tr_component) offers = {0};
    for (size_t i = 0; i < tr_type_count(); i++)
        if (can_be_added(ed, tr_type_at(i))) tr_array_push(&offers, (tr_component){tr_type_at(i), NULL});
    if (offers.count > 1) qsort(offers.at, offers.count, sizeof *offers.at, compare_offers);
    const tr_type *chosen = is_entered && offers.count > 0 ? offers.at[0].type : NULL;
    for (size_t i = 0; is_entered && i < offers.count; i++)
        if (strlen(offers.at[i].type->name) == strlen(f->query)) chosen = offers.at[i].type;
    if (gui_begin_child("types", tr_v2(18 * gui_em(), 14 * gui_line_pitch()))) {
        for (size_t i = 0; i < offers.count; i++) {
            const tr_type *type = offers.at[i].type;
            if (i == 0 || is_engines(type) != is_engines(offers.at[i - 1].type))
                gui_heading(is_engines(type) ? "The engine's" : "The game's");
            if (gui_selectable(type->name, false)) chosen = type;
        }
        if (offers.count == 0) gui_text_in(GUI_DIM, "Nothing matches.");
        gui_end_child();
    }
    tr_array_free(&offers);
    return chosen;
}

static void offer_adding(editor *ed, wish *asked) {
    const char *title = ed->inspector->obj.index ? "Add component" : "Add singleton";
    gui_space(tr_v2(1, gui_em() / 4));
    if (gui_button_sized(title, tr_v2(-1, 0))) gui_open_popup("Add");
    if (!gui_begin_popup("Add")) return;
    const tr_type *type = choose_type(ed);
    if (type) *asked = (wish){ADD, type, 0}, gui_close_popup();
    gui_end_popup();
}

// ---- The panel ----

static void list_singletons(inspector *in, const tr_world *w) {
    in->components.count = 0;
    for (size_t i = 0; i < tr_type_count(); i++) {
        const tr_type *type = tr_type_at(i);
        if (type->kind == TR_KIND_STRUCT && tr_single_get(w, type) != type->defaults)
            tr_array_push(&in->components, (tr_component){type, tr_single_get(w, type)});
    }
    if (in->components.count > 1)
        qsort(in->components.at, in->components.count, sizeof *in->components.at, compare_names);
}

static void show_unknown(editor *ed) {
    enum { MOST = 16 };
    const tr_obj obj = ed->inspector->obj;
    tr_name names[MOST];
    const size_t count = tr_unknown_names(ed->world, obj, names, MOST);
    for (size_t i = 0; i < count && i < MOST; i++)
        gui_paragraph(GUI_WARNING, "%s is not in the code, and is kept as it is.", tr_name_text(names[i]));
    if (count == 0 || !obj.index || ed->inspector->fields.is_locked) return;
    const bool drops = gui_button("Drop the unknown");
    gui_tooltip("If it was renamed, give the new name a .was instead, and it keeps its value");
    if (!drops) return;
    document_begin(ed->document, "Drop the unknown");
    document_touch(ed->document, obj);
    tr_drop_unknown(ed->world, obj);
    document_end(ed->document);
}

static void show_top(editor *ed) {
    inspector *in = ed->inspector;
    const size_t count = editor_selection_count(ed);
    if (in->fields.is_locked) gui_paragraph(GUI_DIM, "%s", document_read_only(ed->document));
    if (count > 1) gui_paragraph(GUI_DIM, "%zu objects. An edit goes to each that has the component.", count);
    if (count == 0) gui_paragraph(GUI_DIM, "The singletons show here until an object is selected.");
    gui_begin_disabled(in->fields.is_locked);
    if (count > 0) show_labels(ed);
    gui_end_disabled();
    inspector_show_prefab(ed);
}

void inspector_panel(editor *ed) {
    if (!ed->inspector) ed->inspector = editor_alloc(sizeof *ed->inspector), ed->inspector->gesture = UINT64_C(1) << 63;
    inspector *in = ed->inspector;
    fields *f = &in->fields;
    f->ed = ed, f->is_overridden = is_overridden, f->context = in;
    f->is_locked = document_read_only(ed->document) != NULL;
    f->left = gui_cursor().x, f->width = gui_room().x;
    f->request.verb = FIELD_NOTHING;
    in->gesture += !gui_any_active();

    // With ids of their own for each object, what was being typed for one cannot land in the next.
    in->obj = editor_selected(ed);
    gui_push_id(document_key_of(ed->document, in->obj));
    show_top(ed);
    in->obj.index ? list_components(in, ed->world, in->obj) : list_singletons(in, ed->world);
    wish asked = {0};
    for (in->index = 0; in->index < in->components.count; in->index++) show_component(ed, &asked);
    show_unknown(ed);
    if (!f->is_locked) offer_adding(ed, &asked);
    gui_pop_id();
    if (asked.verb != NOTHING) carry_out(ed, asked);
    inspector_settle_overrides(ed);
}
