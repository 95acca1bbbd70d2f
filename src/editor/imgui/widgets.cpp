// The widgets, what can be asked of the last one, and drag and drop.
#include "shim.h"

#include <string>

using namespace shim;

// ---- Text ----

static void show_text(gui_tone tone, bool wraps, const char *format, va_list arguments) {
    ImGuiTextBuffer text;
    text.appendfv(format, arguments);
    if (tone != GUI_TEXT) gui_push_text_color(gui_color(tone));
    if (wraps) ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text.begin(), text.end());
    if (wraps) ImGui::PopTextWrapPos();
    if (tone != GUI_TEXT) gui_pop_text_color();
    seen(text.c_str(), false, true);
}

void gui_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show_text(GUI_TEXT, false, format, arguments);
    va_end(arguments);
}

void gui_text_in(gui_tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show_text(tone, false, format, arguments);
    va_end(arguments);
}

void gui_paragraph(gui_tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show_text(tone, true, format, arguments);
    va_end(arguments);
}

void gui_tooltip(const char *format, ...) {
    if (!ImGui::BeginItemTooltip()) return;
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushTextWrapPos(30 * gui_em());
    ImGui::TextColoredV(im(gui_color(GUI_TEXT)), format, arguments);
    ImGui::PopTextWrapPos();
    va_end(arguments);
    ImGui::EndTooltip();
}

// ---- Buttons ----

// clang-format off
bool gui_button(const char *label) { return seen(label, ImGui::Button(label)); }
bool gui_button_sized(const char *label, tr_vec2 size) { return seen(label, ImGui::Button(label, im(size))); }
bool gui_small_button(const char *label) { return seen(label, ImGui::SmallButton(label)); }
bool gui_checkbox(const char *label, bool *value) { return seen(label, ImGui::Checkbox(label, value)); }
// clang-format on

// What is selected stays so to the eye under the pointer.
static void push_hover_color(bool selected) {
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                          ImGui::GetStyleColorVec4(selected ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
}

bool gui_selectable(const char *label, bool selected) {
    push_hover_color(selected);
    const bool pressed = ImGui::Selectable(label, selected);
    ImGui::PopStyleColor();
    return seen(label, pressed);
}

static bool lit_button(const char *label, ImVec2 size, bool on) {
    for (ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
        ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : part));
    const bool pressed = ImGui::Button(label, size);
    ImGui::PopStyleColor(2);
    return seen(label, pressed);
}

bool gui_toggle(const char *label, bool on) {
    return lit_button(label, {0, 0}, on);
}

bool gui_area(const char *id, tr_vec2 size) {
    ImGui::SetNextItemAllowOverlap();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    return seen(id, ImGui::InvisibleButton(id, ImMax(ImGui::CalcItemSize(im(size), room.x, room.y), ImVec2(1, 1)),
                                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                                               ImGuiButtonFlags_MouseButtonMiddle));
}

// An icon reaches five points from its centre.
static void draw_icon(gui_icon icon, ImVec2 center) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImU32 color = ImGui::GetColorU32(ImGuiCol_Text);
    const auto at = [center](float x, float y) { return center + ImVec2(x, y) * gui_scale(); };
    const auto bar = [&](float x0, float y0, float x1, float y1) {
        list->AddRectFilled(ImTrunc(at(x0, y0)), ImTrunc(at(x1, y1)), color);
    };
    switch (icon) {
    case GUI_ICON_PLAY: return list->AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), color);
    case GUI_ICON_PAUSE: bar(-4, -5, -1, 6); return bar(2, -5, 5, 6);
    case GUI_ICON_STEP: list->AddTriangleFilled(at(-5, -5.5f), at(3, 0), at(-5, 5.5f), color); return bar(3, -5, 5, 6);
    case GUI_ICON_STOP: return bar(-4, -4, 5, 5);
    case GUI_ICON_PLUS: bar(-5, -1, 5, 1); return bar(-1, -5, 1, 5);
    case GUI_ICON_CROSS:
        for (float y : {-3.5f, 3.5f}) list->AddLine(at(-4, y - 0.5f), at(3, -y - 0.5f), color, 1.5f * gui_scale());
        return;
    case GUI_ICON_MORE:
        for (float x : {-4.5f, 0.0f, 4.5f}) list->AddCircleFilled(at(x, 0), 1.4f * gui_scale(), color);
        return;
    }
}

bool gui_icon_button(const char *name, gui_icon icon, bool on) {
    const bool pressed = lit_button((std::string("##") + name).c_str(), {gui_row_height(), gui_row_height()}, on);
    if (ImGui::IsItemVisible()) draw_icon(icon, GImGui->LastItemData.Rect.GetCenter());
    return pressed;
}

// ---- Numbers ----

static_assert(int{GUI_I8} == ImGuiDataType_S8 && int{GUI_U64} == ImGuiDataType_U64 &&
              int{GUI_F64} == ImGuiDataType_Double);

// Dear ImGui takes a number at each keystroke, so that 1 and 12 would come before 125. This holds them back.
template <typename Widget> static bool edit_number(const char *label, gui_number kind, void *value, Widget widget) {
    static struct {
        ImGuiID id;
        int frame;
        uint64_t bits;
    } typed;
    const size_t size = ImGui::DataTypeGetInfo(kind)->Size;
    const ImGuiID id = ImGui::GetID(label);
    const bool resumes = typed.id == id && typed.frame == ImGui::GetFrameCount() - 1;
    uint64_t bits = 0;
    memcpy(&bits, resumes ? &typed.bits : value, size);
    const bool changed = seen(label, widget(&bits)) || resumes;
    if (changed && ImGui::TempInputIsActive(id)) {
        typed = {id, ImGui::GetFrameCount(), bits};
        return false;
    }
    if (!changed || memcmp(value, &bits, size) == 0) return false;
    memcpy(value, &bits, size);
    return true;
}

static const char *or_default(const char *format, gui_number kind) {
    return format || kind < GUI_F32 ? format : "%g";
}

bool gui_drag(const char *label, gui_number kind, void *value, float speed, const void *least, const void *greatest,
              const char *format) {
    return edit_number(label, kind, value, [&](void *copy) {
        return ImGui::DragScalar(label, kind, copy, speed, least, greatest, or_default(format, kind),
                                 ImGuiSliderFlags_AlwaysClamp);
    });
}

bool gui_color_bar(const char *label, tr_color *color, float width) {
    const ImGuiColorEditFlags how = ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_AlphaBar |
                                    ImGuiColorEditFlags_AlphaPreviewHalf;
    if (seen(label, ImGui::ColorButton(label, im(*color), how, {width, gui_row_height()}))) ImGui::OpenPopup(label);
    if (!ImGui::BeginPopup(label)) return false;
    ImGui::SetNextItemWidth(16 * gui_em());
    const bool changed =
        ImGui::ColorPicker4("##picker", &color->r,
                            how | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
    seen("##picker");
    ImGui::EndPopup();
    return changed;
}

// ---- Typing ----

static bool edit_text(const char *label, const char *hint, char *text, size_t capacity, int flags,
                      ImGuiInputTextCallback resize) {
    ImGuiInputTextFlags how = resize ? ImGuiInputTextFlags_CallbackResize : 0;
    if (flags & GUI_INPUT_ON_ENTER) how |= ImGuiInputTextFlags_EnterReturnsTrue;
    if (flags & GUI_INPUT_SELECT_ALL) how |= ImGuiInputTextFlags_AutoSelectAll;
    return seen(label, flags & GUI_INPUT_MULTILINE
                           ? ImGui::InputTextMultiline(label, text, capacity, {0, 4 * gui_em()}, how, resize)
                           : ImGui::InputTextWithHint(label, hint, text, capacity, how, resize));
}

bool gui_input(const char *label, const char *hint, char *text, size_t capacity, int flags) {
    return edit_text(label, hint, text, capacity, flags, nullptr);
}

const char *gui_input_any(const char *label, const char *hint, const char *text, int flags) {
    static std::string edited;
    edited = std::string(text);
    const auto resize = [](ImGuiInputTextCallbackData *data) {
        edited.resize(static_cast<size_t>(data->BufTextLen));
        data->Buf = edited.data();
        return 0;
    };
    return edit_text(label, hint, edited.data(), edited.size() + 1, flags, resize) ? edited.c_str() : nullptr;
}

void gui_focus_next(void) {
    ImGui::SetKeyboardFocusHere();
}

// ---- Lists and trees ----

bool gui_begin_combo(const char *label, const char *shown) {
    return entered(label, ImGui::BeginCombo(label, shown, ImGuiComboFlags_HeightLarge)) || seen(label);
}

void gui_end_combo(void) {
    leave();
    ImGui::EndCombo();
}

bool gui_node(const char *label, int flags) {
    ImGuiTreeNodeFlags how = ImGuiTreeNodeFlags_NoTreePushOnOpen;
    how |= flags & GUI_NODE_SHORT ? ImGuiTreeNodeFlags_SpanLabelWidth : ImGuiTreeNodeFlags_SpanAvailWidth;
    if (flags & GUI_NODE_LEAF) how |= ImGuiTreeNodeFlags_Leaf;
    if (flags & GUI_NODE_SELECTED) how |= ImGuiTreeNodeFlags_Selected;
    if (flags & GUI_NODE_OPEN) how |= ImGuiTreeNodeFlags_DefaultOpen;
    if (flags & GUI_NODE_HEADER) how |= ImGuiTreeNodeFlags_Framed | ImGuiTreeNodeFlags_AllowOverlap;
    if (flags & GUI_NODE_ARROW) how |= ImGuiTreeNodeFlags_OpenOnArrow;
    const bool is_bar = (flags & GUI_NODE_HEADER) && !(flags & GUI_NODE_SELECTED);
    push_hover_color(flags & GUI_NODE_SELECTED);
    ImGui::PushStyleColor(ImGuiCol_Header,
                          is_bar ? im(gui_color(GUI_FIELD)) : ImGui::GetStyleColorVec4(ImGuiCol_Header));
    const bool open = ImGui::TreeNodeEx(label, how);
    ImGui::PopStyleColor(2);
    return seen(label, open);
}

// clang-format off
void gui_next_open(bool open) { ImGui::SetNextItemOpen(open); }

bool gui_item_hovered(void) { return ImGui::IsItemHovered(); }
bool gui_item_active(void) { return ImGui::IsItemActive(); }
bool gui_item_activated(void) { return ImGui::IsItemActivated(); }
bool gui_item_deactivated(void) { return ImGui::IsItemDeactivated(); }
bool gui_item_finished(void) { return ImGui::IsItemDeactivatedAfterEdit(); }
bool gui_item_toggled(void) { return ImGui::IsItemToggledOpen(); }
bool gui_item_clicked(int button) { return ImGui::IsItemClicked(button); }
tr_rect gui_item_rect(void) { return ours(GImGui->LastItemData.Rect); }
bool gui_any_active(void) { return ImGui::IsAnyItemActive(); }
// clang-format on

// ---- Drag and drop ----

bool gui_drag_source(const char *kind, const void *data, size_t size, const char *text) {
    if (!ImGui::BeginDragDropSource()) return false;
    ImGui::SetDragDropPayload(kind, data, size);
    ImGui::TextUnformatted(text);
    ImGui::EndDragDropSource();
    return true;
}

const void *gui_drop_target(const char *kind, bool *hovering) {
    if (hovering) *hovering = false;
    if (!ImGui::BeginDragDropTarget()) return nullptr;
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload(kind, hovering ? ImGuiDragDropFlags_AcceptPeekOnly : 0);
    if (hovering) *hovering = payload != nullptr;

    // Ending the target ends a payload that was delivered.
    static std::string dropped;
    const bool delivered = payload && payload->IsDelivery();
    if (delivered) dropped.assign(static_cast<const char *>(payload->Data), static_cast<size_t>(payload->DataSize));
    ImGui::EndDragDropTarget();
    return delivered ? dropped.data() : nullptr;
}

const void *gui_dragged(const char *kind) {
    const ImGuiPayload *payload = ImGui::GetDragDropPayload();
    return payload && payload->IsDataType(kind) ? payload->Data : nullptr;
}
