// The UI's components, and what their fields allow.
#include "ui/widgets.h"

#include "base/text.h"

#include <troupe/log.h>

#include <string.h>

TR_COMPONENT(tr_widget);
TR_COMPONENT(tr_canvas, .needs = TR_TYPES(tr_widget), .on_input = tr_ui_take_commands);
TR_COMPONENT(tr_stack, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_scroll, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_theme, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_panel, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_ui_image, .name = "Image", .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_label, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_button, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_slider, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_toggle, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_choice, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_text_field, .needs = TR_TYPES(tr_widget));
TR_COMPONENT(tr_rebind_button, .needs = TR_TYPES(tr_widget));

tr_ui_control tr_ui_control_of(const tr_world *w, tr_obj o) {
    tr_ui_control c;
    if ((c.button = tr_get_enabled(w, o, tr_button))) return (tr_ui_control){TR_BUTTON, {c.text}, {0}};
    if ((c.slider = tr_get_enabled(w, o, tr_slider))) return (tr_ui_control){TR_SLIDER, {c.text}, c.slider->setting};
    if ((c.toggle = tr_get_enabled(w, o, tr_toggle))) return (tr_ui_control){TR_TOGGLE, {c.text}, c.toggle->setting};
    if ((c.choice = tr_get_enabled(w, o, tr_choice))) return (tr_ui_control){TR_CHOICE, {c.text}, c.choice->setting};
    if ((c.field = tr_get_enabled(w, o, tr_text_field)))
        return (tr_ui_control){TR_TEXT_FIELD, {c.text}, c.field->setting};
    if ((c.rebind = tr_get_enabled(w, o, tr_rebind_button))) return (tr_ui_control){TR_REBIND_BUTTON, {c.text}, {0}};
    return (tr_ui_control){0};
}

tr_obj tr_ui_canvas_of(const tr_world *w, tr_obj o) {
    while (o.index && !tr_has(w, o, tr_canvas)) o = tr_parent(w, o);
    return o;
}

// A tie goes by index, which stays as it is when rows move.
bool tr_ui_covers(const tr_world *w, tr_obj canvas, tr_obj other) {
    const int32_t layer = tr_get(w, canvas, tr_canvas)->layer, others = tr_get(w, other, tr_canvas)->layer;
    return layer != others ? layer > others : canvas.index > other.index;
}

// ---- Values ----

float tr_slider_nearest(const tr_slider *slider, float value) {
    // The far end can be reached even where it is no whole number of steps away.
    const float low = tr_min(slider->min, slider->max), high = tr_max(slider->min, slider->max);
    if (slider->step > 0 && value > low && value < high)
        value = slider->min + floorf((value - slider->min) / slider->step + 0.5f) * slider->step;
    return tr_clamp(value, low, high);
}

static bool is_printable(uint32_t character) {
    return character >= ' ' && (character < 0x7f || character > 0x9f) && character != 0x2028 && character != 0x2029;
}

size_t tr_text_field_admit(const tr_text_field *field, const char *kept, const char *text, size_t size,
                           char out[TR_UI_TEXT_SIZE]) {
    const size_t kept_size = strlen(kept), most = field->max_length > 0 ? (size_t)field->max_length : SIZE_MAX;
    size_t length = 0, count = tr_utf8_count(kept, kept_size);
    for (size_t at = 0; at < size && count < most;) {
        uint32_t character;
        const size_t bytes = tr_utf8_decode(text + at, size - at, &character);
        if (kept_size + length + bytes >= TR_UI_TEXT_SIZE) break;
        if (bytes && is_printable(character)) {
            memcpy(out + length, text + at, bytes);
            length += bytes;
            count++;
        }
        at += bytes ? bytes : 1;
    }
    out[length] = '\0';
    return length;
}

// ---- For games ----

const tr_ui_event *tr_ui_event_from(const tr_event *event, const char *name) {
    const tr_ui_event *data = tr_event_as(event, tr_ui_event);
    return data && tr_text_same(tr_name_text(data->name), name ? name : "") ? data : NULL;
}

// Gives false if the object shows none.
static bool set_text(tr_world *w, tr_obj o, const char *text) {
    const tr_types types =
        TR_TYPES(tr_label, tr_button, tr_slider, tr_toggle, tr_choice, tr_text_field, tr_rebind_button);
    for (size_t i = 0; types[i]; i++) {
        const tr_type *type = tr_type_of_(types[i]);
        const tr_string *shown = tr_component_get(w, o, type); // the first field of each
        if (!shown) continue;
        if (!tr_text_same(tr_string_get(w, shown), text)) tr_string_set(w, tr_component_mut(w, o, type), text);
        return true;
    }
    return false;
}

void tr_ui_set_text(tr_world *w, tr_obj o, const char *format, ...) {
    char brief[TR_UI_TEXT_SIZE];
    tr_text whole = {0};
    va_list arguments;
    va_start(arguments, format);
    const size_t length = tr_text_vprint_into(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length + 4 >= sizeof brief) { // it may have been cut, before a character of up to four bytes
        va_start(arguments, format);
        tr_text_vprintf(&whole, format, arguments);
        va_end(arguments);
    }
    if (!set_text(w, o, whole.at ? whole.at : brief) && tr_alive(w, o))
        tr_log_once(TR_LOG_WARN, "tr_ui_set_text: \"%s\" is neither a label nor a control", tr_name_of(w, o));
    tr_text_free(&whole);
}

tr_obj tr_ui_adopt_(tr_world *w, tr_obj parent, tr_obj child) {
    set_text(w, child, tr_name_of(w, child));
    tr_set_parent(w, child, parent);
    return child;
}
