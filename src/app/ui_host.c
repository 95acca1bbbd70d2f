// Settings, controls, pictures, saved games and sounds, as the UI asks for them.
#include "app/ui_host.h"

#include "app/app.h"
#include "base/file.h"

#include <troupe/controls.h>
#include <troupe/language.h>
#include <troupe/settings.h>

#define LANGUAGE "language"

enum { MAX_LANGUAGES = 256 };

// ---- Settings ----

static bool get_setting(void *context, const char *name, tr_ui_value *value) {
    const tr_app *app = context;
    const tr_setting_kind kind = tr_setting_kind_of(app, name);
    if (kind == TR_SETTING_NUMBER) value->number = (float)tr_setting_number(app, name);
    if (kind == TR_SETTING_BOOL) value->number = tr_setting_bool(app, name);
    // The language that shows, which is not the setting's if that is empty or has no table.
    if (kind == TR_SETTING_TEXT)
        value->text = tr_text_same(name, LANGUAGE) ? tr_assets_language(app->assets).tag : tr_setting_text(app, name);
    return kind != TR_SETTING_NONE;
}

static void set_setting(void *app, const char *name, tr_ui_value value) {
    const tr_setting_kind kind = tr_setting_kind_of(app, name);
    if (kind == TR_SETTING_NUMBER) tr_setting_set_number(app, name, tr_setting_widen(value.number));
    if (kind == TR_SETTING_BOOL) tr_setting_set_bool(app, name, value.number != 0);
    if (kind == TR_SETTING_TEXT && value.text) tr_setting_set_text(app, name, value.text);
}

static const char *setting_hint(void *context, tr_spelling *spelling) {
    const tr_app *app = context;
    return tr_setting_hint(&app->settings.list, spelling);
}

static const char *option(void *context, const char *setting, size_t index, const char **label) {
    const tr_app *app = context;
    tr_language languages[MAX_LANGUAGES];
    if (!tr_text_same(setting, LANGUAGE) || index >= MAX_LANGUAGES ||
        index >= tr_assets_languages(app->assets, languages, MAX_LANGUAGES))
        return NULL;
    *label = languages[index].name;
    return languages[index].tag;
}

// ---- Controls ----

static tr_rebind rebind_for(int player, const tr_rebind_button *button) {
    return (tr_rebind){
        .action = tr_name_text(button->action),
        .player = player,
        .device = button->gamepad ? TR_GAMEPAD : TR_KEYBOARD,
    };
}

static const char *binding(void *app, int player, const tr_rebind_button *button) {
    const tr_rebind its = rebind_for(player, button);
    const tr_rebinding now = tr_app_rebinding(app);
    if (now.waiting && now.player == player && now.device == its.device && tr_text_same(now.action, its.action))
        return NULL;
    return tr_app_control(app, player, its.action, its.device, 0).label;
}

static void rebind(void *app, int player, const tr_rebind_button *button) {
    const tr_rebind its = rebind_for(player, button);
    tr_app_rebind(app, &its);
}

static void reset_controls(void *app, int player) {
    tr_app_reset_controls(app, player, NULL);
}

static void tap(void *context, int player, tr_name action) {
    tr_app *app = context;
    const tr_bindings *bindings = app->config->bindings;
    tr_spelling spelling = {.word = tr_name_text(action)};
    if (bindings->actions.count > 0 && !tr_bindings_have(bindings, spelling.word))
        tr_log_once(TR_LOG_WARN, "a button taps \"%s\", which is no action in troupe.json%s", spelling.word,
                    tr_bindings_hint(bindings, &spelling));
    tr_app_set_action(app, player, spelling.word, 1);
    tr_app_set_action(app, player, spelling.word, 0);
}

static void set_typing(void *app, const tr_rect *caret) {
    if (caret) tr_app_set_typing_area(app, *caret);
    if (caret && !tr_app_typing(app)) tr_app_start_typing(app, 0);
    if (!caret) tr_app_stop_typing(app);
}

static void copy(void *context, const char *text) {
    const tr_app *app = context;
    tr_window_copy(app->window, text);
}

static void take_over(void *app) {
    tr_app_release_controls(app);
}

// ---- Pictures, saved games and sounds ----

static tr_vec2 target_size(void *app, tr_texture texture) {
    return tr_app_target_size(app, texture);
}

static bool has_saved(void *context, tr_name slot) {
    const tr_app *app = context;
    tr_app_ui *own = app->ui;
    if (own->slot_edits != app->slot_edits) tr_map_clear(&own->slots);
    own->slot_edits = app->slot_edits;
    uint64_t there;
    if (tr_map_get(&own->slots, slot.hash, &there)) return there;
    char *path = tr_app_slot_path(app, tr_name_text(slot), NULL);
    there = path && tr_file_exists(path);
    tr_free(path);
    tr_map_set(&own->slots, slot.hash, there);
    return there;
}

// A world's cues count up from 1, so these count down.
static void play(void *context, tr_sound sound) {
    const tr_app *app = context;
    const tr_world *w = app->level.world;
    const tr_sound_cue cue = tr_value(tr_sound_cue, .sound = sound, .positional = false, .real_time = true);
    tr_audio_cue(app->audio, w,
                 &(tr_cue){.id = UINT64_MAX - app->ui->sounds++,
                           .tick = tr_tick_count(w),
                           .type = TR_TYPE(tr_sound_cue),
                           .data = &cue});
}

tr_ui_host tr_app_ui_host(tr_app *app) {
    return (tr_ui_host){
        .context = app,
        .get_setting = get_setting,
        .set_setting = set_setting,
        .setting_hint = setting_hint,
        .option = option,
        .binding = binding,
        .rebind = rebind,
        .reset_controls = reset_controls,
        .target_size = target_size,
        .has_saved = has_saved,
        .tap = tap,
        .play = play,
        .set_typing = set_typing,
        .copy = copy,
        .take_over = take_over,
    };
}
