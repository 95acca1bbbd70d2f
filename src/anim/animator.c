// The animator component, the calls that choose its clip, and the system that advances it.
#include "anim/pose.h"
#include "anim/reel.h"

#include "base/hash.h"
#include "base/text.h"
#include "world/puppet.h"

#include <troupe/log.h>

// ---- The system ----

static tr_spelling nearest_clip(const tr_world *w, const tr_animator *animator, const tr_sheet_data *sheet,
                                const char *name) {
    const tr_clip *clips = tr_list_items(w, &animator->clips);
    tr_spelling spelling = {.word = name};
    for (size_t i = 0; i < animator->clips.count; i++) tr_spelling_consider(&spelling, tr_name_text(clips[i].name));
    for (size_t i = 0; sheet && i < sheet->tag_count; i++)
        tr_spelling_consider(&spelling, tr_name_text(sheet->tags[i].name));
    return spelling;
}

static void report_missing(tr_spelling spelling) {
    tr_log_once(TR_LOG_WARN, "an Animator has no clip \"%s\" to play%s", spelling.word, tr_spelling_hint(&spelling));
}

static void report_unknown(const tr_world *w, const tr_animator *animator, const tr_sheet_data *sheet) {
    if (animator->sheet.path.hash && !sheet && tr_world_assets(w)) return; // the cache has said why
    report_missing(nearest_clip(w, animator, sheet, tr_name_text(animator->playing)));
}

// It shows before it advances, so that a clip which began earlier in this tick gets all of its first frame.
static void play_on(const tr_reel *reel, tr_animator *animator, tr_sprite *sprite, tr_obj obj, float dt,
                    tr_commands *commands) {
    const bool had_finished = animator->finished;
    tr_reel_show(reel, animator, sprite);
    tr_reel_announce(reel, animator, obj, commands);
    tr_reel_advance(reel, animator, dt);
    if (!animator->finished || had_finished) return;
    tr_reel_announce(reel, animator, obj, commands); // another clip may play by the next tick
    tr_command_send(commands, obj, tr_clip_end, .obj = obj, .clip = animator->playing);
}

// By the chunk, so that neighbours with one sheet ask the cache once.
TR_CHUNK_SYSTEM(tr_animate, (write, tr_animator, animators) (write, tr_sprite, sprites) (command, tr_commands, commands),
                .phase = TR_PHASE_LATE, .group = "everywhere") {
    const tr_world *w = TR_WORLD_(it);
    const tr_sheet_data *sheet = NULL;
    for (size_t i = 0; i < it.count; i++) {
        tr_animator *animator = &animators[i];
        if (i == 0 || !tr_name_same(animator->sheet.path, animators[i - 1].sheet.path))
            sheet = tr_sheet_of(w, animator);
        if (!animator->playing.hash) continue;
        tr_reel reel;
        if (tr_reel_find(w, animator, sheet, animator->playing, &reel))
            play_on(&reel, animator, &sprites[i], it.objs[i], it.dt, commands);
        else if (!tr_is_simulated_elsewhere(w, it.objs[i])) // a puppet is sent its sprite, and not its clips
            report_unknown(w, animator, sheet);
    }
}

// ---- From hooks ----

static bool find(const tr_world *w, const tr_animator *animator, tr_name name, tr_reel *reel) {
    return animator && tr_reel_find(w, animator, tr_sheet_of(w, animator), name, reel);
}

static void show_now(tr_world *w, tr_obj obj, tr_animator *animator) {
    tr_reel reel;
    tr_sprite *sprite = find(w, animator, animator->playing, &reel) ? tr_mut(w, obj, tr_sprite) : NULL;
    if (sprite) tr_reel_show(&reel, animator, sprite);
}

bool tr_has_clip(const tr_world *w, tr_obj obj, const char *name) {
    tr_reel reel;
    const tr_animator *animator = tr_get(w, obj, tr_animator);
    return animator ? find(w, animator, tr_name_hash(name), &reel) : tr_model_has_clip(w, obj, name);
}

// A game may try a clip that only some of its objects have, so only what looks like a slip is told of.
static void warn_if_misspelt(const tr_world *w, const tr_animator *animator, const char *name) {
    const tr_spelling spelling = nearest_clip(w, animator, tr_sheet_of(w, animator), name);
    if (spelling.nearest) report_missing(spelling);
}

bool tr_restart_clip(tr_world *w, tr_obj obj, const char *name) {
    if (!tr_get(w, obj, tr_animator)) return tr_model_restart(w, obj, name);
    if (!tr_has_clip(w, obj, name)) {
        warn_if_misspelt(w, tr_get(w, obj, tr_animator), name);
        return false;
    }
    tr_animator *animator = tr_mut(w, obj, tr_animator);
    animator->playing = tr_intern(name);
    animator->time = 0;
    animator->cycles = 0;
    animator->reached = 0;
    animator->finished = false;
    show_now(w, obj, animator);
    return true;
}

bool tr_play_clip(tr_world *w, tr_obj obj, const char *name) {
    const tr_animator *animator = tr_get(w, obj, tr_animator);
    if (!animator) return name && tr_cross_fade(w, obj, name, 0);
    const bool is_playing = tr_name_same(animator->playing, tr_name_hash(name));
    return is_playing ? tr_has_clip(w, obj, name) : tr_restart_clip(w, obj, name);
}

tr_clip *tr_add_clip(tr_world *w, tr_obj obj, const tr_clip *clip) {
    TR_ASSERT(clip->name.hash != 0, "tr_add_clip: the clip has no name; set .name = tr_intern(\"run\")");
    tr_animator *animator = tr_add(w, obj, tr_animator);
    if (!animator) return NULL;
    size_t count = animator->clips.count;
    const tr_clip *old = tr_own_clip(w, animator, clip->name);
    size_t index = old ? (size_t)(old - tr_list_items(w, &animator->clips)) : count;
    tr_list_insert(w, &animator->clips, tr_clip, index, *clip);
    if (index < count) tr_list_remove(w, &animator->clips, tr_clip, index + 1);

    tr_clip *added = tr_list_mut(w, &animator->clips, index);
    if (count == 0 && animator->playing.hash == 0) animator->playing = added->name;
    if (tr_name_same(animator->playing, added->name)) show_now(w, obj, animator);
    return added;
}

// A sprite from a scene would otherwise show its whole picture, or none, until the first tick.
static void attach(tr_world *w, tr_obj obj, tr_animator *self) {
    const tr_sprite *sprite = tr_get(w, obj, tr_sprite);
    if (!sprite || sprite->source.width != 0) return;
    const tr_sheet_data *sheet = tr_sheet_of(w, self);
    if (sheet && !self->playing.hash) self->playing = sheet->tags[0].name;
    show_now(w, obj, self);
}

static const char *check_sheet(const tr_world *w, tr_obj obj, const tr_animator *self) {
    (void)obj;
    if (!self->sheet.path.hash || tr_sheet_of(w, self)) return NULL;
    return tr_world_assets(w) ? "its sheet cannot be loaded" : "sheets need an asset cache (see tr_world_set_assets)";
}
TR_COMPONENT(tr_animator, .needs = TR_TYPES(tr_sprite), .on_attach = attach, .on_enable = check_sheet);
