// The animator component, the calls that choose its clip, and the system that advances it.
#include "base/text.h"

#include <troupe/animation.h>
#include <troupe/log.h>

static const float default_duration = 0.1f;

// Six ticks of 1/60 s may add up to a hair under 0.1 s, and must end a frame of that length all the same.
static const float tolerance = 1e-4f;

// A clip with its listed frames at hand.
typedef struct timeline {
    const tr_clip *clip;
    const tr_clip_frame *listed; // NULL for a run of cells
    int32_t count;
    float usual; // a frame's duration, unless it has its own
} timeline;

static timeline timeline_of(const tr_clip *clip, const tr_clip_frame *listed) {
    int32_t count = listed ? (int32_t)clip->frames.count : clip->count;
    return (timeline){clip, listed, count > 0 ? count : 1, clip->duration > 0 ? clip->duration : default_duration};
}

static float duration_of(const timeline *line, int32_t frame) {
    return line->listed[frame].duration > 0 ? line->listed[frame].duration : line->usual;
}

static float length_of(const timeline *line) {
    if (!line->listed) return (float)line->count * line->usual;
    float length = 0;
    for (int32_t frame = 0; frame < line->count; frame++) length += duration_of(line, frame);
    return length;
}

static int32_t frame_at(const timeline *line, float time) {
    time += tolerance;
    if (!line->listed) {
        double frame = (double)time / line->usual;
        return frame >= line->count ? line->count - 1 : frame > 0 ? (int32_t)frame : 0;
    }
    int32_t frame = 0;
    while (frame < line->count - 1 && (time -= duration_of(line, frame)) >= 0) frame++;
    return frame;
}

static tr_rect source_of(const timeline *line, int32_t frame) {
    const tr_clip *clip = line->clip;
    if (line->listed && line->listed[frame].source.width > 0) return line->listed[frame].source;
    int64_t cell = line->listed ? line->listed[frame].cell : (int64_t)clip->first + frame;
    int64_t column = clip->columns > 0 ? cell % clip->columns : cell;
    int64_t row = clip->row + (clip->columns > 0 ? cell / clip->columns : 0);
    return (tr_rect){(float)column * clip->cell.x, (float)row * clip->cell.y, clip->cell.x, clip->cell.y};
}

static void show(const timeline *line, tr_animator *animator, tr_sprite *sprite) {
    animator->frame = frame_at(line, animator->time);
    sprite->source = source_of(line, animator->frame);
    if (line->clip->texture.path.hash != 0) sprite->texture = line->clip->texture;
}

static void advance(const timeline *line, tr_animator *animator, float dt) {
    float length = length_of(line), time = animator->time + dt * animator->speed;
    if (!(time > 0 && isfinite(time))) time = 0;
    bool past_end = time + tolerance >= length;
    animator->finished = past_end && line->clip->once;
    if (past_end) time = line->clip->once ? length : tr_max(0, time - floorf((time + tolerance) / length) * length);
    animator->time = time;
}

static const tr_clip *find(const tr_clip *clips, size_t count, tr_name name) {
    for (size_t i = 0; i < count; i++) {
        if (tr_name_same(clips[i].name, name)) return &clips[i];
    }
    return NULL;
}

static void report_unknown(const tr_clip *clips, size_t count, tr_name name) {
    tr_spelling spelling = {.word = tr_name_text(name)};
    for (size_t i = 0; i < count; i++) tr_spelling_consider(&spelling, tr_name_text(clips[i].name));
    tr_log_once(TR_LOG_WARN, "an Animator has no clip \"%s\" to play%s", spelling.word, tr_spelling_hint(&spelling));
}

// It shows before it advances, so that a clip which began earlier in this tick gets all of its first frame.
TR_SYSTEM(tr_animate, (write, tr_animator, animator) (write, tr_sprite, sprite), .phase = TR_PHASE_LATE) {
    if (animator->playing.hash == 0) return;
    const tr_clip *clips = tr_list_items(it, &animator->clips);
    const tr_clip *clip = find(clips, animator->clips.count, animator->playing);
    if (!clip) {
        report_unknown(clips, animator->clips.count, animator->playing);
        return;
    }
    timeline line = timeline_of(clip, tr_list_items(it, &clip->frames));
    show(&line, animator, sprite);
    advance(&line, animator, it.dt);
}

// ---- From hooks ----

static const tr_clip *clip_named(const tr_world *w, const tr_animator *animator, tr_name name) {
    return find(tr_list_items(w, &animator->clips), animator->clips.count, name);
}

static void show_now(tr_world *w, tr_obj obj, tr_animator *animator, const tr_clip *clip) {
    tr_sprite *sprite = tr_mut(w, obj, tr_sprite);
    timeline line = timeline_of(clip, tr_list_items(w, &clip->frames));
    if (sprite) show(&line, animator, sprite);
}

static void start(tr_world *w, tr_obj obj, const tr_clip *clip) {
    tr_animator *animator = tr_mut(w, obj, tr_animator);
    animator->playing = clip->name;
    animator->time = 0;
    animator->finished = false;
    show_now(w, obj, animator, clip);
}

static bool play(tr_world *w, tr_obj obj, tr_name name, bool again) {
    const tr_animator *animator = tr_get(w, obj, tr_animator);
    const tr_clip *clip = animator ? clip_named(w, animator, name) : NULL;
    if (clip && (again || !tr_name_same(animator->playing, name))) start(w, obj, clip);
    return clip != NULL;
}

bool tr_play(tr_world *w, tr_obj obj, const char *name) {
    return play(w, obj, tr_intern(name), false);
}

bool tr_play_from_start(tr_world *w, tr_obj obj, const char *name) {
    return play(w, obj, tr_intern(name), true);
}

tr_clip *tr_add_clip(tr_world *w, tr_obj obj, const tr_clip *clip) {
    TR_ASSERT(clip->name.hash != 0, "tr_add_clip: the clip has no name; set .name = tr_intern(\"run\")");
    tr_animator *animator = tr_add(w, obj, tr_animator);
    if (!animator) return NULL;
    size_t count = animator->clips.count;
    const tr_clip *old = clip_named(w, animator, clip->name);
    size_t index = old ? (size_t)(old - tr_list_items(w, &animator->clips)) : count;
    tr_list_insert(w, &animator->clips, tr_clip, index, *clip);
    if (index < count) tr_list_remove(w, &animator->clips, tr_clip, index + 1);

    tr_clip *added = tr_list_mut(w, &animator->clips, index);
    if (count == 0 && animator->playing.hash == 0) animator->playing = added->name;
    if (tr_name_same(animator->playing, added->name)) show_now(w, obj, animator, added);
    return added;
}

// A sprite from a scene would otherwise show its whole sheet until the first tick.
static void attach(tr_world *w, tr_obj obj, tr_animator *self) {
    const tr_sprite *sprite = tr_get(w, obj, tr_sprite);
    const tr_clip *clip = clip_named(w, self, self->playing);
    if (clip && sprite && sprite->source.width == 0) show_now(w, obj, self, clip);
}
TR_COMPONENT(tr_animator, .needs = TR_TYPES(tr_sprite), .on_attach = attach);
