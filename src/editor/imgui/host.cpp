// The GUI's life and frames, its drawing by the engine, and the editor's panels.
#include "shim.h"

#include <troupe/unstable/triangles.h>

#include <string>
#include <vector>

using namespace shim;

static_assert(sizeof(ImDrawVert) == sizeof(tr_vertex) && sizeof(ImDrawIdx) == sizeof(uint16_t));

namespace {

struct host {
    tr_app *app;
    float scale;
    std::string scope;
    std::vector<size_t> scope_ends;
    std::vector<int> panel_flags;
};

host *the;
void (*watcher)(const gui_sighting *);

// What is shown of a label, or else what is hidden.
std::string name_of(const char *label) {
    const char *end = ImGui::FindRenderedTextEnd(label);
    return end > label ? std::string(label, end) : label + strspn(label, "#");
}

// ---- Textures ----

void drop_texture(ImTextureData *texture) {
    auto *image = reinterpret_cast<tr_image *>(texture->TexID);
    if (image) tr_image_free(image);
    delete image;
    texture->SetTexID(ImTextureID_Invalid);
    texture->SetStatus(ImTextureStatus_Destroyed);
}

void update_texture(ImTextureData *texture) {
    if (texture->Status == ImTextureStatus_WantDestroy && texture->UnusedFrames > 0) drop_texture(texture);
    if (texture->Status == ImTextureStatus_WantCreate)
        texture->SetTexID(reinterpret_cast<ImTextureID>(new tr_image(tr_image_make(texture->Width, texture->Height))));
    else if (texture->Status != ImTextureStatus_WantUpdates)
        return;
    auto *image = reinterpret_cast<tr_image *>(texture->TexID);
    memcpy(image->pixels, texture->Pixels, static_cast<size_t>(texture->GetSizeInBytes()));
    image->revision++;
    texture->SetStatus(ImTextureStatus_OK);
}

// Dear ImGui does that only where the keys also move between its widgets. A dialog sees to the key itself.
void close_menu_on_escape() {
    const ImVector<ImGuiPopupData> &popups = GImGui->OpenPopupStack;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape) && !popups.empty() && popups.back().Window &&
        !(popups.back().Window->Flags & ImGuiWindowFlags_Modal))
        ImGui::ClosePopupToLevel(popups.Size - 1, true);
}

tr_pointer_shape cursor_wanted() {
    switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput: return TR_POINTER_TEXT;
    case ImGuiMouseCursor_ResizeEW: return TR_POINTER_ACROSS;
    case ImGuiMouseCursor_ResizeNS: return TR_POINTER_UP_DOWN;
    default: return TR_POINTER_ARROW;
    }
}

} // namespace

// ---- Watching ----

tr_app *shim::app() {
    return the->app;
}

void shim::enter(const char *name) {
    the->scope_ends.push_back(the->scope.size());
    if (watcher && *name) the->scope += name_of(name) + "/";
}

void shim::leave() {
    the->scope.resize(the->scope_ends.back());
    the->scope_ends.pop_back();
}

bool shim::seen(const char *label, bool result, bool is_text) {
    if (!watcher || ImGui::GetCurrentWindowRead()->SkipItems) return result;
    ImRect rect = GImGui->LastItemData.Rect;
    rect.ClipWithFull(ImGui::GetCurrentWindowRead()->ClipRect);
    const std::string name = is_text ? label : name_of(label);
    const gui_sighting sighting = {the->scope.c_str(), name.c_str(), ours(rect), is_text,
                                   GImGui->BeginPopupStack.Size > 0};
    if (rect.GetArea() > 0) watcher(&sighting);
    return result;
}

void gui_watch(void (*function)(const gui_sighting *)) {
    watcher = function;
}

// ---- Life and frames ----

void gui_start(tr_app *app) {
    TR_ASSERT(!the, "gui_start: there is a GUI already");
    IMGUI_CHECKVERSION();
    the = new host{};
    the->app = app;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset |
                       ImGuiBackendFlags_HasMouseCursors;
    io.ConfigDragClickToInputText = true;
    io.ConfigDebugHighlightIdConflicts = false;
    GImGui->ConfigNavWindowingKeyNext = GImGui->ConfigNavWindowingKeyPrev = ImGuiKey_None;
    connect_input();
    add_font();
}

void gui_stop(void) {
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures) drop_texture(texture);
    ImGui::DestroyContext();
    delete the;
    the = nullptr;
}

void gui_begin_frame(const tr_tool_frame *frame) {
    if (frame->scale != the->scale) apply_theme(the->scale = frame->scale);
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(frame->width), static_cast<float>(frame->height)};
    io.DeltaTime = ImMax(frame->dt, 1e-5f);
    ImGui::NewFrame();
    close_menu_on_escape();
}

void gui_end_frame(tr_tool_frame *frame) {
    ImGui::Render();
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures) update_texture(texture);
    frame->cursor = cursor_wanted();
    const ImGuiPlatformImeData &typing = GImGui->PlatformImeData;
    if (typing.WantTextInput)
        frame->typing_area = {typing.InputPos.x, typing.InputPos.y, 1, ImMax(typing.InputLineHeight, 1.0f)};
}

void gui_paint(tr_frame *frame) {
    const ImDrawData *data = ImGui::GetDrawData();
    if (!data) return;
    for (const ImDrawList *list : data->CmdLists) {
        for (const ImDrawCmd &command : list->CmdBuffer) {
            if (command.ElemCount == 0) continue;
            tr_push_scissor(frame, ours(ImRect(command.ClipRect)));
            tr_draw_triangles(frame, reinterpret_cast<const tr_image *>(command.GetTexID()),
                              reinterpret_cast<const tr_vertex *>(list->VtxBuffer.Data + command.VtxOffset),
                              list->IdxBuffer.Data + command.IdxOffset, command.ElemCount);
            tr_pop_scissor(frame);
        }
    }
}

float gui_scale(void) {
    return the->scale;
}

// ---- Panels ----

void gui_begin_panel(const char *title, tr_rect rect, int flags) {
    ImGuiWindowFlags how = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                           ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoFocusOnAppearing;
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (flags & ~GUI_PANEL_OVER) {
        how |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
        padding = {flags & GUI_PANEL_MENUS ? padding.x : 0, 0};
    }
    if (flags & GUI_PANEL_CLEAR) how |= ImGuiWindowFlags_NoBackground;
    if (flags & GUI_PANEL_MENUS) how |= ImGuiWindowFlags_MenuBar;
    if (!(flags & GUI_PANEL_OVER)) how |= ImGuiWindowFlags_NoBringToFrontOnFocus;

    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({ImMax(rect.width, 1.0f), ImMax(rect.height, 1.0f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleColor(ImGuiCol_WindowBg,
                          im(gui_color(flags & (GUI_PANEL_BAR | GUI_PANEL_MENUS) ? GUI_GAP : GUI_PANEL)));
    ImGui::Begin(title, nullptr, how);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(3);
    if ((flags & GUI_PANEL_MENUS) && !ImGui::BeginMenuBar()) flags &= ~GUI_PANEL_MENUS;
    the->panel_flags.push_back(flags);
    enter(title);
}

void gui_end_panel(void) {
    leave();
    if (the->panel_flags.back() & GUI_PANEL_MENUS) ImGui::EndMenuBar();
    the->panel_flags.pop_back();
    ImGui::End();
}

bool gui_panel_tab(const char *label, bool selected) {
    const ImVec2 text = ImGui::CalcTextSize(label, nullptr, true), at = ImGui::GetCursorScreenPos();
    const ImVec2 size = {text.x + 1.5f * gui_em(), ImGui::GetWindowHeight()};
    const bool pressed = ImGui::InvisibleButton(label, size);
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (selected)
        list->AddRectFilled(at, at + size, packed(gui_color(GUI_PANEL)), 5 * the->scale, ImDrawFlags_RoundCornersTop);
    list->AddText(ImTrunc(at + (size - text) / 2),
                  packed(gui_color(selected || ImGui::IsItemHovered() ? GUI_TEXT : GUI_DIM)), label,
                  ImGui::FindRenderedTextEnd(label));
    seen(label);
    ImGui::SameLine(0, 0);
    return pressed;
}

float gui_splitter(const char *id, tr_rect rect, bool across) {
    gui_begin_panel(id, rect, GUI_PANEL_BAR);
    seen(id, ImGui::InvisibleButton(id, {ImMax(rect.width, 1.0f), ImMax(rect.height, 1.0f)}));
    const bool held = ImGui::IsItemActive();
    if (held || ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(across ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        gui_draw_rect(rect, 0, gui_color(held ? GUI_ACCENT : GUI_FIELD), 0);
    }
    const ImVec2 moved = ImGui::GetMousePos() - GImGui->ActiveIdClickOffset - im(rect).Min;
    gui_end_panel();
    return !held || !ImGui::IsMousePosValid() ? 0 : across ? moved.x : moved.y;
}
