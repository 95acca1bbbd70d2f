// What is drawn over the world: hearts, gems, the rewind reserve, messages, and the look of time running backwards.
#include "session.h"

typedef enum Icon { HEART, LOST_HEART, GEM, REWIND, HOURGLASS } Icon; // the cells of hud.png
enum { OVER_THE_WORLD = 1 };                                          // a draw layer
static const float HINT = 360;                                        // the steps of play for which the controls show
static const float FONT_SIZE = 10;                                    // at which each of its dots is a pixel

static const tr_color WHITE = {1, 1, 1, 1}, GOLD = {1, 0.84f, 0.42f, 1}, AQUA = {0.5f, 0.93f, 0.93f, 1};
static const tr_color INK = {0.08f, 0.06f, 0.15f, 1}, VIOLET = {0.25f, 0.2f, 0.75f, 1};

static void fill(tr_frame *frame, tr_rect area, tr_color color) {
    if (color.a > 0 && area.width > 0) tr_draw_rect(frame, area, &(tr_pen){.color = color, .screen = true});
}

static void draw_icon(tr_frame *frame, Icon icon, float x, float y) {
    tr_draw_quad(frame, &(tr_quad){.texture = tr_texture_at("assets/hud.png"),
                                   .source = {(float)icon * 16, 0, 16, 16},
                                   .position = {x, y},
                                   .screen = true});
}

// The font has only ASCII. Chinese comes from one of the system's.
static void draw_text(tr_frame *frame, const char *text, tr_vec2 at, tr_text_style style) {
    style.font = tr_font_at("assets/font.ttf");
    style.outline = style.size / FONT_SIZE;
    style.outline_color = INK;
    style.screen = true;
    if (style.color.a > 0) tr_draw_text(frame, at, text, &style);
}

static void draw_centered(tr_frame *frame, const char *text, float y, float scale, tr_color color) {
    draw_text(frame, text, tr_v2(floorf(tr_screen_size(frame).x / 2), y),
              (tr_text_style){.size = FONT_SIZE * scale, .color = color, .align = TR_TEXT_CENTER});
}

// What to press for an action, as a value for a phrase.
static tr_phrase_value control(const tr_app *app, const char *action) {
    return (tr_phrase_value){action, .text = tr_app_prompt(app, action)};
}

static void draw_figure(tr_frame *frame, const tr_sprite *sprite, tr_affine matrix, tr_color tint) {
    tr_draw_quad(frame, &(tr_quad){.texture = sprite->texture,
                                   .source = sprite->source,
                                   .size = sprite->size,
                                   .pivot = sprite->pivot,
                                   .flip_x = sprite->flip_x,
                                   .matrix = &matrix,
                                   .tint = tint,
                                   .layer = OVER_THE_WORLD});
}

// The world turns violet, with the rolling lines of a tape. The player stays bright, and leaves afterimages.
static void draw_rewind(const tr_world *w, tr_frame *frame, const Session *session, tr_vec2 screen) {
    tr_pen violet = {.color = tr_color_fade(VIOLET, 0.35f * session->haze), .layer = OVER_THE_WORLD};
    tr_draw_rect(frame, tr_visible_rect(frame, NULL), &violet);
    for (int y = -(session->rewound % 48); (float)y < screen.y; y += 48)
        fill(frame, tr_rect_of(0, (float)y, screen.x, 2), tr_color_fade(AQUA, 0.14f * session->haze));

    tr_obj player = tr_get_single(w, Level)->player;
    const tr_sprite *sprite = tr_get(w, player, tr_sprite);
    if (!sprite) return;
    const int lifetime = GHOST_COUNT * GHOST_SPACING;
    for (int i = 0; i < GHOST_COUNT && i * GHOST_SPACING < session->rewound; i++) {
        float age = (float)((session->rewound - 1 - i * GHOST_SPACING) % lifetime) / (float)lifetime;
        draw_figure(frame, &session->ghosts[i].sprite, session->ghosts[i].matrix,
                    tr_color_fade(AQUA, 0.8f * (1 - age)));
    }
    draw_figure(frame, sprite, tr_draw_matrix(w, frame, player), tr_color_fade(WHITE, session->haze));
}

static void draw_status(tr_app *app, const tr_world *w, tr_frame *frame, tr_vec2 screen) {
    const Level *level = tr_get_single(w, Level);
    const Health *health = tr_get(w, level->player, Health);
    if (!health) return;
    for (int32_t i = 0; i < health->most; i++)
        draw_icon(frame, i < health->points ? HEART : LOST_HEART, 5 + 14 * (float)i, 4);

    draw_icon(frame, GEM, 5, 19);
    draw_text(frame, tr_format("%d", level->gems), tr_v2(22, 21), (tr_text_style){.size = FONT_SIZE, .color = WHITE});
    if (tr_is_online(w)) return;

    bool rewinding = tr_app_held(app, "rewind");
    float reserve = (float)tr_rewind_reach(w) / tr_max((float)tr_app_config(app)->history, 1);
    float x = floorf(screen.x) - 68;
    draw_icon(frame, rewinding ? REWIND : HOURGLASS, x - 18, 4);
    fill(frame, tr_rect_of(x - 1, 9, 62, 6), INK);
    fill(frame, tr_rect_of(x, 10, roundf(60 * reserve), 4), rewinding ? AQUA : GOLD);
}

// The other players' hearts, and a number over every head.
static void draw_party(const tr_world *w, tr_frame *frame, tr_vec2 screen) {
    float y = 4;
    tr_each_object (w, player, .type = TR_TYPE(tr_controlled)) {
        const char *name = tr_format("P%d", tr_player_of(w, player));
        const tr_text_style style = {
            .size = FONT_SIZE, .color = tr_get(w, player, tr_sprite)->tint, .align = TR_TEXT_CENTER};
        const tr_vec3 feet = tr_draw_matrix(w, frame, player).position;
        const tr_view *view = tr_frame_view(frame);
        if (view)
            draw_text(frame, name, tr_view_to_screen(view, tr_view_to_pixel(view, tr_v2(feet.x, feet.y + 2.5f))),
                      style);
        if (tr_same(player, tr_get_single(w, Level)->player)) continue;
        draw_text(frame, name, tr_v2(floorf(screen.x) - 12, y + 2), style);
        for (int32_t i = 0; i < tr_get(w, player, Health)->points; i++)
            draw_icon(frame, HEART, floorf(screen.x) - 38 - 14 * (float)i, y);
        y += 15;
    }
}

static void draw_banner(tr_frame *frame, const char *title, const char *first, const char *second, float opacity) {
    tr_vec2 screen = tr_screen_size(frame);
    float y = floorf(screen.y) - 62;
    fill(frame, tr_rect_of(0, 0, screen.x, screen.y), tr_color_fade(INK, 0.3f * tr_min(opacity, 1)));
    fill(frame, tr_rect_of(0, y, screen.x, screen.y - y), tr_color_fade(INK, 0.75f * tr_min(opacity, 1)));
    draw_centered(frame, title, y + 3, 2, tr_color_fade(GOLD, opacity));
    draw_centered(frame, first, y + 32, 1, tr_color_fade(WHITE, opacity));
    draw_centered(frame, second, y + 45, 1, tr_color_fade(AQUA, opacity));
}

static void draw_outcome(const tr_app *app, tr_frame *frame, const Level *level, int stopped) {
    const float opacity = (float)stopped / 12;
    const bool alone = tr_app_mode_of(app) == TR_APP_ALONE;
    const tr_phrase_value jump = control(app, "jump");
    if (level->outcome == DIED)
        draw_banner(frame, "Not like that", tr_phrase("died.rewind", control(app, "rewind")),
                    tr_phrase("died.restart", jump), opacity);
    if (level->outcome == WON)
        draw_banner(frame, "The end",
                    tr_phrase("won.tally", {"count", .number = level->gems}, {"total", .number = level->gems_total}),
                    alone ? tr_phrase("won.again", jump) : "", opacity);
    if (level->outcome == LEFT && stopped >= PAUSE)
        draw_banner(frame, "No way on", "The next map did not load: see the log",
                    alone ? tr_phrase("stuck.restart", jump) : "", 1);
}

static void draw_hint(const tr_app *app, tr_frame *frame, float opacity) {
    const char *hint =
        tr_phrase(tr_app_mode_of(app) == TR_APP_ALONE ? "hint" : "hint.online", control(app, "move_left"),
                  control(app, "move_right"), control(app, "jump"), control(app, "rewind"), control(app, "pause"));
    draw_centered(frame, hint, floorf(tr_screen_size(frame).y) - 17, 1, tr_color_fade(WHITE, opacity));
}

static void draw_level_hud(tr_app *app, const tr_world *w, tr_frame *frame, const Session *session) {
    const tr_vec2 screen = tr_screen_size(frame);
    if (session->haze > 0) draw_rewind(w, frame, session, screen);
    if (tr_alive(w, tr_find_scene(w, TITLE_SCENE))) return;

    draw_party(w, frame, screen);
    draw_outcome(app, frame, tr_get_single(w, Level), session->stopped);
    draw_status(app, w, frame, screen);
    if (session->stopped == 0 && tr_app_depth(app) == 1) draw_hint(app, frame, (HINT - (float)session->played) / 30);
    fill(frame, tr_rect_of(0, 0, screen.x, screen.y), tr_color_fade(INK, session->curtain));
}

// It runs for the level, and then for each page of the menu that is open.
void draw_hud(tr_app *app, const tr_world *w, tr_frame *frame) {
    const Session *session = tr_app_state(app);
    if (tr_alive(w, tr_find(w, "camera"))) draw_level_hud(app, w, frame, session);
    if (w != tr_app_world(app)) return;

    const tr_error *failure = tr_app_loading(app).failure;
    if (session->notice_life > 0)
        draw_centered(frame, session->notice, 8, 1, tr_color_fade(WHITE, session->notice_life * 2));
    else if (failure)
        draw_centered(frame, failure->message, 24, 1, GOLD);
}
