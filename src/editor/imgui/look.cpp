// How the GUI looks: its font, whose glyphs come from the engine, and its theme.
#include "shim.h"

#include <troupe/unstable/triangles.h>

#include <initializer_list>

using namespace shim;

// ---- The font ----

namespace {

// Dear ImGui's size is the height of a line. These are parts of that.
constexpr float LINE = 17, EM = 14 / LINE, ASCENT = 13 / LINE;

bool has_glyph(ImFontAtlas *, ImFontConfig *, ImWchar) {
    return true;
}

bool measure(ImFontAtlas *, ImFontConfig *, ImFontBaked *baked, void *) {
    baked->Ascent = roundf(baked->Size * ASCENT);
    baked->Descent = baked->Ascent - baked->Size;
    return true;
}

void place(ImFontAtlas *atlas, ImFontConfig *source, ImFontBaked *baked, const tr_glyph &glyph, ImFontGlyph *out) {
    const tr_image &image = glyph.image;
    out->PackId = ImFontAtlasPackAddRect(atlas, image.width, image.height);
    if (out->PackId == ImFontAtlasRectId_Invalid) return;
    out->Visible = true;
    out->X0 = static_cast<float>(glyph.left);
    out->Y0 = static_cast<float>(glyph.top) + baked->Ascent;
    out->X1 = out->X0 + static_cast<float>(image.width);
    out->Y1 = out->Y0 + static_cast<float>(image.height);
    ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, out, ImFontAtlasPackGetRect(atlas, out->PackId),
                                       image.pixels, ImTextureFormat_RGBA32, image.width * 4);
}

bool load_glyph(ImFontAtlas *atlas, ImFontConfig *source, ImFontBaked *baked, void *, ImWchar character,
                ImFontGlyph *out, float *advance_alone) {
    tr_glyph glyph;
    if (character < ' ' || !tr_glyph_of(character, baked->Size * EM, &glyph)) return false;
    const float advance = roundf(glyph.advance); // or the next would be blurred
    if (advance_alone) {
        *advance_alone = advance;
    } else {
        out->Codepoint = character;
        out->AdvanceX = advance;
        if (glyph.image.pixels) place(atlas, source, baked, glyph, out);
    }
    tr_image_free(&glyph.image);
    return true;
}

} // namespace

void shim::add_font() {
    static ImFontLoader loader;
    loader.Name = "troupe";
    loader.FontSrcContainsGlyph = has_glyph;
    loader.FontBakedInit = measure;
    loader.FontBakedLoadGlyph = load_glyph;
    ImFontConfig config;
    config.FontLoader = &loader;
    config.EllipsisChar = 0x2026;
    ImGui::GetIO().Fonts->AddFont(&config)->FallbackChar = '?';
}

// ---- The theme ----

static tr_color hex(uint32_t rgb, float opacity = 1) {
    const auto part = [rgb](int shift) { return static_cast<float>(rgb >> shift & 0xff) / 255; };
    return tr_rgba(part(16), part(8), part(0), opacity);
}

enum : uint32_t {
    GAP = 0x131419,
    PANEL = 0x1e2027,
    POPUP = 0x272a33,
    FIELD = 0x2d303b,
    RAISED = 0x393d4b,
    LIT = 0x474c5e,
    ACCENT = 0x6b9bff,
    CHOSEN = 0x35508c,
    WHITE = 0xffffff,
};

tr_color gui_color(gui_tone tone) {
    switch (tone) {
    case GUI_TEXT: return hex(0xe1e4ec);
    case GUI_DIM: return hex(0x9097a9);
    case GUI_ACCENT: return hex(ACCENT);
    case GUI_GOOD: return hex(0x6fd08c);
    case GUI_WARNING: return hex(0xf2be5c);
    case GUI_ERROR: return hex(0xff7570);
    case GUI_PREFAB: return hex(0x7fd1e8);
    case GUI_AXIS_X: return hex(0xf0605d);
    case GUI_AXIS_Y: return hex(0x8bd450);
    case GUI_AXIS_Z: return hex(0x549bff);
    case GUI_PANEL: return hex(PANEL);
    case GUI_FIELD: return hex(FIELD);
    case GUI_GAP: break;
    }
    return hex(GAP);
}

static void set_colors(ImGuiStyle &style) {
    const auto paint = [&style](tr_color color, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) style.Colors[part] = im(color);
    };
    paint(gui_color(GUI_TEXT), {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    paint(gui_color(GUI_DIM), {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    paint(hex(GAP), {ImGuiCol_MenuBarBg});
    paint(hex(GAP, 0.6f), {ImGuiCol_ModalWindowDimBg});
    paint(hex(PANEL), {ImGuiCol_WindowBg, ImGuiCol_Tab});
    paint(hex(POPUP), {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
    paint(hex(WHITE, 0.07f), {ImGuiCol_FrameBg, ImGuiCol_CheckboxSelectedBg, ImGuiCol_TableBorderLight});
    paint(hex(WHITE, 0.12f), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered});
    paint(hex(WHITE, 0.025f), {ImGuiCol_TableRowBgAlt});
    paint(hex(0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_NavCursor});
    paint(hex(RAISED), {ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_TitleBg,
                        ImGuiCol_TitleBgActive, ImGuiCol_TabSelected, ImGuiCol_TableBorderStrong});
    paint(hex(LIT), {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_TabHovered});
    paint(hex(CHOSEN), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    paint(hex(ACCENT, 0.55f), {ImGuiCol_SliderGrab});
    paint(hex(ACCENT), {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_DragDropTarget,
                        ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});
}

void shim::apply_theme(float scale) {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {8, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 4};
    style.ItemInnerSpacing = {5, 4};
    style.CellPadding = {6, 2};
    style.WindowMinSize = {1, 1};
    style.IndentSpacing = 14;
    style.ScrollbarSize = 12;
    style.GrabMinSize = 8;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
    style.WindowRounding = style.PopupRounding = style.ScrollbarRounding = 6;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding = {0, 3};
    style.DisabledAlpha = 0.45f;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = roundf(LINE * scale);
    style.HoverFlagsForTooltipMouse =
        ImGuiHoveredFlags_Stationary | ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_AllowWhenDisabled;
    set_colors(style);
}
