// What an online game shows over itself: plots of its connection, and why it is waiting or has ended.
#include "app/observing.h"

#include "base/text.h"

#include <troupe/troupe.h>
#include <troupe/unstable/net_session.h>

#include <math.h>

enum { SAMPLES = 100, MAX_TYPES = 32, SHOWN_TYPES = 6 };
#define SAMPLE_PERIOD (TR_SECOND / 10)

typedef enum plot_kind { ROUND_TRIP, LOSS, BUFFER, MISHAPS, SENT, RECEIVED, PLOT_COUNT } plot_kind;

typedef struct type_rate {
    tr_name name;
    uint64_t bytes;
    float per_second;
} type_rate;

typedef struct tr_net_overlay {
    tr_app *app;
    bool shown;
    float dot; // real pixels to a unit of the layout
    char title[256];

    int player; // whose connection is plotted, or zero
    tr_net_stats last;
    uint64_t last_at;
    float samples[PLOT_COUNT][SAMPLES]; // the newest last
    size_t sample_count;
    type_rate types[MAX_TYPES]; // the busiest first
    size_t type_count;
} overlay;

// ---- Measuring ----

// A server stays with one client for as long as that is connected.
static int find_player(const overlay *o, tr_net_stats *stats) {
    const tr_net *net = o->app->online.net;
    if (o->player && tr_net_stats_of(net, o->player, stats)) return o->player;
    for (int player = 1; player < TR_MAX_PLAYERS; player++)
        if (tr_net_stats_of(net, player, stats)) return player;
    return 0;
}

static void sample_connection(overlay *o, const tr_net_stats *now, float seconds) {
    const tr_net_stats *last = &o->last;
    const bool is_client = o->app->online.mode == TR_APP_CLIENT;
    const float values[PLOT_COUNT] = {
        [ROUND_TRIP] = now->round_trip_ms,
        [LOSS] = 100 * now->loss,
        [BUFFER] = now->buffer,
        [MISHAPS] = (float)(is_client ? now->corrections - last->corrections : now->starved - last->starved) / seconds,
        [SENT] = (float)(now->bytes_sent - last->bytes_sent) / seconds / 1000,
        [RECEIVED] = (float)(now->bytes_received - last->bytes_received) / seconds / 1000,
    };
    for (size_t i = 0; i < PLOT_COUNT; i++) {
        memmove(o->samples[i], o->samples[i] + 1, (SAMPLES - 1) * sizeof(float));
        o->samples[i][SAMPLES - 1] = values[i];
    }
    if (o->sample_count < SAMPLES) o->sample_count++;
}

static void sample_types(overlay *o, float seconds) {
    tr_net_traffic traffic[MAX_TYPES];
    type_rate rates[MAX_TYPES];
    const size_t count = tr_net_traffic_of(o->app->online.net, traffic, MAX_TYPES);
    for (size_t i = 0; i < count; i++) {
        type_rate rate = {tr_intern(traffic[i].name), traffic[i].bytes, 0};
        for (const type_rate *was = o->types; was < o->types + o->type_count; was++)
            if (tr_name_same(was->name, rate.name) && was->bytes <= rate.bytes)
                rate.per_second = tr_lerp(was->per_second, (float)(rate.bytes - was->bytes) / seconds, 0.1f);
        size_t place = i;
        for (; place > 0 && rates[place - 1].per_second < rate.per_second; place--) rates[place] = rates[place - 1];
        rates[place] = rate;
    }
    memcpy(o->types, rates, count * sizeof *rates);
    o->type_count = count;
}

static void on_step(void *context) {
    overlay *o = context;
    const uint64_t now = o->app->clock.now(o->app->clock.context);
    if (!o->app->online.net || now - o->last_at < SAMPLE_PERIOD) return;
    const float seconds = (float)(now - o->last_at) / (float)TR_SECOND;
    tr_net_stats stats = {0};
    const int player = find_player(o, &stats);
    const bool goes_on = player && player == o->player && stats.bytes_sent >= o->last.bytes_sent &&
                         stats.corrections >= o->last.corrections && stats.starved >= o->last.starved;
    if (goes_on)
        sample_connection(o, &stats, seconds);
    else
        o->sample_count = 0;
    sample_types(o, seconds);
    o->player = player;
    o->last = stats;
    o->last_at = now;
}

// ---- Drawing ----

static const tr_color SHADE = {0.02f, 0.02f, 0.05f, 0.85f}, TRACK = {1, 1, 1, 0.07f};
static const tr_color WHITE = {1, 1, 1, 1}, GREY = {0.65f, 0.68f, 0.75f, 1}, RED = {1, 0.4f, 0.35f, 1};
static const tr_color AQUA = {0.3f, 0.85f, 0.95f, 1}, GOLD = {1, 0.8f, 0.3f, 1}, GREEN = {0.45f, 0.9f, 0.5f, 1};
static const tr_color VIOLET = {0.7f, 0.6f, 1, 1};

// In dots.
static const float MARGIN = 8, PLOT_WIDTH = 130, PLOT_HEIGHT = 22, TEXT_SIZE = 11, LINE = 15, GAP = 5;
#define WIDTH (2 * PLOT_WIDTH + MARGIN)
#define PLOT_ROW (LINE + PLOT_HEIGHT + GAP)

typedef struct canvas {
    tr_frame *frame;
    tr_vec2 origin;
    float dot;
} canvas;

// Of all that has one layer and order, what is drawn later lies on top.
static void fill(const canvas *c, tr_rect dots, tr_color color) {
    const tr_rect pixels = tr_rect_of(c->origin.x + dots.x * c->dot, c->origin.y + dots.y * c->dot, dots.width * c->dot,
                                      dots.height * c->dot);
    tr_draw_rect(c->frame, pixels, &(tr_pen){.color = color, .screen = true});
}

static TR_PRINTF_(5, 6) void label(const canvas *c, tr_vec2 at, tr_text_align align, tr_color color, const char *format,
                                   ...) {
    char text[96];
    va_list arguments;
    va_start(arguments, format);
    tr_text_vprint_into(text, sizeof text, format, arguments);
    va_end(arguments);
    const tr_text_style style = {
        .size = TEXT_SIZE * c->dot, .align = align, .color = color, .screen = true, .verbatim = true};
    tr_draw_text(c->frame, tr_vec2_add(c->origin, tr_vec2_scale(at, c->dot)), text, &style);
}

static void draw_plot(const overlay *o, const canvas *c, plot_kind kind, tr_vec2 at) {
    const bool is_client = o->app->online.mode == TR_APP_CLIENT;
    const struct {
        const char *name, *unit;
        int decimals;
        float least_top;
        tr_color color;
    } plots[PLOT_COUNT] =
        {
            [ROUND_TRIP] = {"Round trip", "ms", 0, 50, AQUA},
            [LOSS] = {"Loss", "%", 1, 10, GOLD},
            [BUFFER] = {"Buffer", "frames", 1, 4, GREEN},
            [MISHAPS] = {is_client ? "Corrections" : "Starved", "/s", 0, 20, RED},
            [SENT] = {"Sent", "KB/s", 1, 5, VIOLET},
            [RECEIVED] = {"Received", "KB/s", 1, 5, VIOLET},
        },
      plot = plots[kind];
    const float *samples = o->samples[kind], bar = PLOT_WIDTH / (float)SAMPLES;
    float top = plot.least_top, sum = 0, recent = 0;
    for (size_t i = SAMPLES - o->sample_count; i < SAMPLES; i++) {
        top = tr_max(top, 1.25f * fabsf(samples[i]));
        if (i >= SAMPLES - 10) sum += samples[i], recent++;
    }
    label(c, at, TR_TEXT_LEFT, GREY, "%s", plot.name);
    label(c, tr_v2(at.x + PLOT_WIDTH, at.y), TR_TEXT_RIGHT, WHITE, "%.*f %s", plot.decimals,
          (double)(sum / tr_max(recent, 1)), plot.unit);
    fill(c, tr_rect_of(at.x, at.y + LINE, PLOT_WIDTH, PLOT_HEIGHT), TRACK);
    for (size_t i = SAMPLES - o->sample_count; i < SAMPLES; i++) {
        const float height = fabsf(samples[i]) / top * PLOT_HEIGHT;
        const float left = roundf((float)i * bar * c->dot) / c->dot,
                    right = roundf((float)(i + 1) * bar * c->dot) / c->dot;
        fill(c, tr_rect_of(at.x + left, at.y + LINE + PLOT_HEIGHT - height, right - left, height),
             samples[i] < 0 ? RED : plot.color);
    }
}

static void draw_types(const overlay *o, const canvas *c, float y, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const type_rate *type = &o->types[i];
        const float top = y + (float)i * LINE, share = type->per_second / tr_max(o->types[0].per_second, 100);
        fill(c, tr_rect_of(0, top, WIDTH, LINE - 1), TRACK);
        fill(c, tr_rect_of(0, top, share * WIDTH, LINE - 1), (tr_color){VIOLET.r, VIOLET.g, VIOLET.b, 0.35f});
        label(c, tr_v2(3, top + 1), TR_TEXT_LEFT, WHITE, "%.30s", tr_name_text(type->name));
        label(c, tr_v2(WIDTH - 3, top + 1), TR_TEXT_RIGHT, WHITE, "%.0f B/s", (double)type->per_second);
    }
}

static void draw_panel(const overlay *o, tr_frame *frame, const tr_net_status *status) {
    const int rows = PLOT_COUNT / 2;
    const float plots_end = LINE + GAP + (float)rows * PLOT_ROW;
    const float room = tr_screen_size(frame).y / o->dot / 2 - plots_end; // half of a small window stays free
    const size_t fit = (size_t)tr_clamp(room / LINE, 0, SHOWN_TYPES), types = o->type_count < fit ? o->type_count : fit;
    const float height = plots_end + (float)types * LINE;
    const tr_vec2 inset = tr_vec2_scale(tr_v2(WIDTH + 2 * MARGIN, height + 2 * MARGIN), o->dot);
    const canvas c = {frame, tr_vec2_sub(tr_screen_size(frame), inset), o->dot};
    fill(&c, tr_rect_of(-MARGIN, -MARGIN, WIDTH + 2 * MARGIN, height + 2 * MARGIN), SHADE);
    if (o->app->online.mode == TR_APP_CLIENT)
        label(&c, tr_v2(0, 0), TR_TEXT_LEFT, WHITE, "Player %d at %s", status->player, status->address);
    else if (o->player)
        label(&c, tr_v2(0, 0), TR_TEXT_LEFT, WHITE, "Link to player %d, of %d", o->player, status->clients);
    else
        label(&c, tr_v2(0, 0), TR_TEXT_LEFT, WHITE, "No clients at %s", status->address);
    label(&c, tr_v2(WIDTH, 0), TR_TEXT_RIGHT, GREY, "F3");
    for (int i = 0; i < PLOT_COUNT; i++) {
        const int column = i % 2, row = i / 2;
        draw_plot(o, &c, (plot_kind)i,
                  tr_v2((float)column * (PLOT_WIDTH + MARGIN), LINE + GAP + (float)row * PLOT_ROW));
    }
    draw_types(o, &c, plots_end, types);
}

static void draw_notice(const overlay *o, tr_frame *frame, const char *start, const char *rest) {
    const tr_vec2 screen = tr_screen_size(frame);
    const float margin = 2 * MARGIN * o->dot;
    const tr_text_style style = {.size = 1.5f * TEXT_SIZE * o->dot,
                                 .width = screen.x - 2 * margin,
                                 .align = TR_TEXT_CENTER,
                                 .valign = TR_TEXT_MIDDLE,
                                 .screen = true,
                                 .verbatim = true};
    char text[sizeof o->app->online.ending + 32];
    tr_text_print_into(text, sizeof text, "%s%s", start, rest);
    const float height = tr_measure_text(frame, text, &style).y + 2 * margin;
    tr_draw_rect(frame, tr_rect_of(0, (screen.y - height) / 2, screen.x, height),
                 &(tr_pen){.color = SHADE, .screen = true});
    tr_draw_text(frame, tr_vec2_scale(screen, 0.5f), text, &style);
}

static void on_draw(void *context, tr_frame *frame) {
    const overlay *o = context;
    const tr_online *online = &o->app->online;
    if (!online->net) return;
    const tr_net_status status = tr_net_status_of(online->net);
    if (*online->ending)
        draw_notice(o, frame, online->match ? "Disconnected: " : "Cannot join: ", online->ending);
    else if (status.state == TR_NET_CONNECTING)
        draw_notice(o, frame, "Connecting to ", status.address);
    else if (o->shown)
        draw_panel(o, frame, &status);
}

// ---- The tool ----

static void on_frame(void *context, tr_tool_frame *frame) {
    overlay *o = context;
    o->dot = frame->scale;
    if (o->app->online.mode != TR_APP_CLIENT || frame->title) return;
    const tr_net_status status = tr_net_status_of(o->app->online.net);
    if (status.player <= 0 && !status.spectating) return;
    tr_text_print_into(o->title, sizeof o->title, "%s (%splayer %d)", o->app->config->name,
                       status.spectating ? "spectating " : "", status.player);
    frame->title = o->title;
}

// The game hears the key too, since it may have bound it.
static bool on_event(void *context, const tr_tool_event *event) {
    overlay *o = context;
    if (event->kind != TR_TOOL_CONTROL || !event->down || !event->control) return false;
    if (tr_text_same(event->control, "f3")) o->shown = !o->shown;
    if (tr_text_same(event->control, "f4")) tr_app_watch_next(o->app);
    return false;
}

void tr_net_overlay_add(tr_app *app) {
    if (app->online.overlay) return;
    overlay *o = app->online.overlay = tr_alloc(sizeof *o);
    *o = (overlay){.app = app, .dot = 1};
    tr_app_add_tool(app, &(tr_tool){on_event, on_step, on_frame, on_draw, .on_end = tr_free, .context = o});
}

void tr_app_show_net_overlay(tr_app *app, bool shown) {
    tr_net_overlay_add(app);
    app->online.overlay->shown = shown;
}
