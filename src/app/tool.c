// Giving an app's tools their turns, and doing to the window what they ask.
#include "app/tool.h"

#include "app/app.h"

#include <troupe/unstable/app.h>

void tr_app_add_tool(tr_app *app, const tr_tool *tool) {
    tr_array_push(&app->tools.all, *tool);
}

void tr_tools_end(tr_app *app) {
    tr_tools *tools = &app->tools;
    while (tools->all.count > 0) {
        const tr_tool tool = tr_array_pop(&tools->all);
        if (tool.on_end) tool.on_end(tool.context);
    }
    tr_array_free(&tools->all);
    tr_free(tools->clipboard);
}

// ---- Events ----

static bool offer(tr_app *app, const tr_tool_event *event) {
    for (size_t i = app->tools.all.count; i-- > 0;) {
        const tr_tool tool = app->tools.all.at[i];
        if (tool.on_event && tool.on_event(tool.context, event)) return true;
    }
    return false;
}

// A key that repeats goes where its press went, and the game ignores the repeats of one that it never heard.
static bool take_control(tr_app *app, const tr_device_event *event) {
    const tr_tool_event told = {
        .kind = TR_TOOL_CONTROL,
        .control = tr_control_name(event->control),
        .down = event->value != 0,
        .text = tr_control_is_key(event->control) ? tr_control_label(event->control, 0, TR_PAD_XBOX) : "",
    };
    return told.control && !event->repeat && offer(app, &told) && told.down;
}

bool tr_tools_take(tr_app *app, const tr_device_event *event) {
    if (app->tools.all.count == 0 || event->pad) return false;
    tr_tool_event told = {.pointer = event->pointer, .text = event->text};
    switch (event->kind) {
    case TR_DEVICE_CONTROL: return take_control(app, event);
    case TR_DEVICE_MOTION: return app->tools.frame.frees_pointer;
    case TR_DEVICE_POINTER: told.kind = TR_TOOL_POINTER; break;
    case TR_DEVICE_TEXT: told.kind = TR_TOOL_TEXT; break;
    case TR_DEVICE_COMPOSITION: told.kind = TR_TOOL_COMPOSITION; break;
    case TR_DEVICE_FOCUS_LOST: told.kind = TR_TOOL_FOCUS_LOST; break;
    default: return false;
    }
    return offer(app, &told) && told.kind != TR_TOOL_FOCUS_LOST;
}

void tr_tools_ask_to_close(tr_app *app) {
    if (!offer(app, &(tr_tool_event){.kind = TR_TOOL_CLOSE})) tr_app_quit(app);
}

void tr_app_inject(tr_app *app, const tr_tool_event *event) {
    tr_device_event real = {.value = event->down, .pointer = event->pointer, .text = event->text ? event->text : ""};
    switch (event->kind) {
    case TR_TOOL_CONTROL:
        TR_ASSERT(event->control && tr_control_find(&(tr_spelling){.word = event->control}, &real.control) &&
                      !tr_control_is_pad(real.control),
                  "tr_app_inject: no key or mouse button is called \"%s\"", event->control ? event->control : "");
        break;
    case TR_TOOL_POINTER: real.kind = TR_DEVICE_POINTER; break;
    case TR_TOOL_TEXT: real.kind = TR_DEVICE_TEXT; break;
    case TR_TOOL_COMPOSITION: real.kind = TR_DEVICE_COMPOSITION; break;
    case TR_TOOL_FOCUS_LOST: real.kind = TR_DEVICE_FOCUS_LOST; break;
    case TR_TOOL_CLOSE:
    case TR_TOOL_GAME_QUIT:
        if (!offer(app, event)) tr_app_quit(app);
        return;
    }
    tr_app_take_event(app, &real);
}

// ---- Steps and frames ----

void tr_tools_step(tr_app *app) {
    if (app->quit && !app->failed) app->quit = !offer(app, &(tr_tool_event){.kind = TR_TOOL_GAME_QUIT});
    for (size_t i = 0; i < app->tools.all.count; i++)
        if (app->tools.all.at[i].on_step) app->tools.all.at[i].on_step(app->tools.all.at[i].context);
}

static void adjust_window(tr_app *app, const tr_tool_frame *before) {
    const tr_tool_frame *now = &app->tools.frame;
    const bool types = now->typing_area.height > 0;
    if (types != (before->typing_area.height > 0)) tr_window_set_typing(app->window, types || app->devices.typing);
    if (types) tr_window_set_typing_area(app->window, now->typing_area);
    if (now->frees_pointer != before->frees_pointer)
        tr_window_capture_pointer(app->window, app->devices.captured && !now->frees_pointer);
    if (now->cursor != before->cursor) tr_window_set_cursor(app->window, (tr_window_cursor)now->cursor);
    if (now->title || before->title) tr_window_set_title(app->window, now->title ? now->title : app->config->name);
}

void tr_tools_frame(tr_app *app, const tr_window_state *window, float dt, float alpha) {
    tr_tools *tools = &app->tools;
    if (tools->all.count == 0) return;
    tr_tool_frame frame = {
        .width = window->width, .height = window->height, .scale = window->scale, .dt = dt, .alpha = alpha};
    for (size_t i = 0; i < tools->all.count; i++)
        if (tools->all.at[i].on_frame) tools->all.at[i].on_frame(tools->all.at[i].context, &frame);
    const tr_tool_frame before = tools->frame;
    tools->frame = frame;
    adjust_window(app, &before);
}

void tr_tools_paint(void *app, const tr_world *w, tr_frame *frame) {
    (void)w;
    const tr_tools *tools = &((const tr_app *)app)->tools;
    for (size_t i = 0; i < tools->all.count; i++)
        if (tools->all.at[i].on_draw) tools->all.at[i].on_draw(tools->all.at[i].context, frame);
}

// ---- A text that stands for a scene's file ----

const char *tr_app_draft_of(const tr_app *app, const char *path) {
    return path && app->tools.draft && strcmp(path, app->tools.draft_path) == 0 ? app->tools.draft : NULL;
}

void tr_app_drop_draft(tr_app *app) {
    tr_free(app->tools.draft);
    tr_free(app->tools.draft_path);
    app->tools.draft = app->tools.draft_path = NULL;
}

// ---- Small requests ----

tr_assets *tr_app_assets(const tr_app *app) {
    return app->assets;
}

bool tr_app_pointer_captured(const tr_app *app) {
    return app->devices.captured;
}

tr_profile *tr_app_set_profile(tr_app *app, tr_profile *profile) {
    tr_profile *before = app->profile;
    app->profile = profile;
    for (size_t depth = 0; depth < tr_app_depth(app); depth++)
        tr_world_set_profile(tr_app_level(app, depth)->world, profile);
    return before;
}

static void keep_clipboard(tr_app *app, char *text) {
    tr_free(app->tools.clipboard);
    app->tools.clipboard = text;
}

const char *tr_app_clipboard(tr_app *app) {
    if (app->window) keep_clipboard(app, tr_window_paste());
    return app->tools.clipboard ? app->tools.clipboard : "";
}

void tr_app_set_clipboard(tr_app *app, const char *text) {
    tr_window_copy(app->window, text);
    keep_clipboard(app, tr_text_copy(text));
}

void tr_app_set_frozen(tr_app *app, bool frozen) {
    if (frozen) app->moving = false;
    app->tools.frozen = frozen;
}

bool tr_app_frozen(const tr_app *app) {
    return app->tools.frozen;
}
