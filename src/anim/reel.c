// Finding a clip, and keeping its time.
#include "anim/reel.h"

static const float default_duration = 0.1f;

// Six ticks of 1/60 s may add up to a hair under 0.1 s, and must end a frame of that length all the same.
static const float tolerance = 1e-4f;

// More than any tag repeats.
static const float most_cycles_at_once = 65536;

// ---- Finding ----

const tr_sheet_data *tr_sheet_of(const tr_world *w, const tr_animator *animator) {
    return animator->sheet.path.hash ? tr_assets_sheet(tr_world_assets(w), animator->sheet, NULL) : NULL;
}

const tr_clip *tr_own_clip(const tr_world *w, const tr_animator *animator, tr_name name) {
    const tr_clip *clips = tr_list_items(w, &animator->clips);
    for (size_t i = 0; i < animator->clips.count; i++)
        if (tr_name_same(clips[i].name, name)) return &clips[i];
    return NULL;
}

// A ping-pong shares its end frames between its ways, of which `once` means two.
static int64_t total_of(const tr_sheet_tag *tag, bool once) {
    const int64_t repeat = tag->repeat ? tag->repeat : !once ? 0 : tag->ping_pong ? 2 : 1;
    return repeat && tag->ping_pong ? repeat * (tag->step_count / 2) + 1 : repeat * tag->step_count;
}

bool tr_reel_find(const tr_world *w, const tr_animator *animator, const tr_sheet_data *sheet, tr_name name,
                  tr_reel *reel) {
    static const tr_clip plain;
    const tr_clip *own = tr_own_clip(w, animator, name), *clip = own ? own : &plain;
    const bool has_frames = clip->frames.count > 0 || clip->cell.x > 0;
    const tr_sheet_tag *tag = has_frames ? NULL : tr_sheet_tag_named(sheet, name);
    const int32_t count = tag ? tag->step_count : clip->frames.count ? (int32_t)clip->frames.count : clip->count;
    *reel = (tr_reel){.clip = clip, .sheet = sheet, .tag = tag, .count = count > 0 ? count : 1};
    if (clip->frames.count) reel->listed = tr_list_items(w, &clip->frames);
    if (clip->events.count) reel->events = tr_list_items(w, &clip->events);
    reel->total = tag ? total_of(tag, clip->once) : clip->once ? reel->count : 0;
    return tag || (own && (has_frames || !animator->sheet.path.hash));
}

// ---- Time ----

static float usual_duration(const tr_reel *reel) {
    return reel->clip->seconds > 0 ? reel->clip->seconds : default_duration;
}

static float listed_duration(const tr_reel *reel, int32_t frame) {
    return reel->listed[frame].seconds > 0 ? reel->listed[frame].seconds : usual_duration(reel);
}

// The seconds that the first `count` frames take.
static float length_of(const tr_reel *reel, int32_t count) {
    if (reel->tag) return (float)(count < reel->count ? reel->tag->steps[count].start : reel->tag->seconds);
    if (!reel->listed) return (float)count * usual_duration(reel);
    float length = 0;
    for (int32_t frame = 0; frame < count; frame++) length += listed_duration(reel, frame);
    return length;
}

static int32_t step_at(const tr_sheet_tag *tag, float time) {
    int32_t low = 0;
    for (int32_t high = tag->step_count - 1; low < high;) {
        const int32_t middle = high - (high - low) / 2;
        if (tag->steps[middle].start <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static int32_t frame_at(const tr_reel *reel, float time) {
    if (reel->tag) return step_at(reel->tag, time);
    if (!reel->listed) {
        const double frame = (double)time / usual_duration(reel);
        return frame >= reel->count ? reel->count - 1 : frame > 0 ? (int32_t)frame : 0;
    }
    int32_t frame = 0;
    while (frame < reel->count - 1 && (time -= listed_duration(reel, frame)) >= 0) frame++;
    return frame;
}

static uint32_t last_cycle_of(const tr_reel *reel) {
    return (uint32_t)((reel->total - 1) / reel->count);
}

void tr_reel_settle(const tr_reel *reel, tr_animator *animator) {
    if (reel->total && animator->cycles > last_cycle_of(reel)) animator->cycles = last_cycle_of(reel);
    animator->frame = tr_reel_frame(reel, animator);
}

int32_t tr_reel_frame(const tr_reel *reel, const tr_animator *animator) {
    const int32_t frame = frame_at(reel, animator->time + tolerance);
    const bool past_end = reel->total && (int64_t)animator->cycles * reel->count + frame >= reel->total;
    return past_end ? (int32_t)((reel->total - 1) % reel->count) : frame;
}

void tr_reel_advance(const tr_reel *reel, tr_animator *animator, float dt) {
    const float length = length_of(reel, reel->count);
    float time = animator->time + dt * animator->speed;
    if (!(time > 0 && isfinite(time))) time = 0;
    if (time + tolerance >= length) {
        const float cycles = floorf((time + tolerance) / length);
        animator->cycles += (uint32_t)tr_min(cycles, most_cycles_at_once);
        time = cycles < most_cycles_at_once ? tr_max(0, time - cycles * length) : 0;
    }
    animator->time = time;
    animator->finished = false;
    if (!reel->total) return;

    const uint32_t last_cycle = last_cycle_of(reel);
    if (animator->cycles < last_cycle) return;
    const float end = length_of(reel, (int32_t)((reel->total - 1) % reel->count) + 1);
    if (animator->cycles == last_cycle && time + tolerance < end) return;
    animator->cycles = last_cycle;
    animator->time = end;
    animator->finished = true;
}
