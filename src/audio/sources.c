// Following the running world's AudioSources. A voice runs on the device's clock, and is moved only when the state
// jumps: a game that stalls or rolls back a little would otherwise stutter.
#include "audio/plays.h"

#include "base/hash.h"
#include "world/obj_key.h"

#include <troupe/transform.h>
#include <troupe/world.h>

// A source that has a voice keeps it against one that is hardly louder, or the two would take turns.
static const float HEAD_START = 1.25f;

static tr_heard_source *find(tr_audio *audio, uint64_t key) {
    uint64_t place;
    return tr_map_get(&audio->source_places, key, &place) ? &audio->sources.at[place] : NULL;
}

static tr_heard_source *add(tr_audio *audio, uint64_t key, const tr_sound_data *data) {
    tr_map_set(&audio->source_places, key, audio->sources.count);
    tr_array_push(&audio->sources,
                  (tr_heard_source){.play.data = tr_sound_data_hold(data), .key = key, .shift = 1, .distance = NAN});
    return &audio->sources.at[audio->sources.count - 1];
}

// Whether the state is somewhere else than the ticks since the last update would have taken it.
static bool has_jumped(const tr_heard_source *heard, const tr_audio_source *source, const tr_hearing_now *now) {
    const tr_sound_loop loop = heard->play.tone.loop;
    const double passed = now->elapsed * (double)tr_sound_factor(source->pitch);
    double gap = fabs(source->time - tr_sound_wrap(loop, heard->time + passed));
    if (loop.end > 0) gap = fmin(gap, fabs(loop.end - loop.start - gap));
    return gap > 0.5 * fabs(passed) + 0.005;
}

static void keep_time(tr_heard_source *heard, const tr_audio_source *source, const tr_hearing_now *now) {
    tr_playing *play = &heard->play;
    const bool is_new = heard->update == 0 || has_jumped(heard, source, now);
    if (is_new) heard->played_out = false;
    if (!is_new && play->voice && tr_voice_ended(play->voice)) heard->played_out = true;
    if (is_new || heard->played_out) tr_playing_let_go(play, true);

    heard->time = source->time;
    play->time = tr_sound_wrap(play->tone.loop, source->time);
    const double ticked = fmax(now->elapsed, (double)tr_dt(now->world)) * (double)tr_sound_factor(source->pitch);
    if (is_new && play->time <= fmin(ticked * 1.01, TR_ONSET)) play->time = 0;
}

static void place(tr_heard_source *heard, tr_obj obj, const tr_audio_source *source, const tr_hearing_now *now) {
    tr_tone *tone = &heard->play.tone;
    const tr_vec3 position = tr_world_position(now->world, obj);
    const tr_placement placement = tr_ears_place(&now->ears, position, source->min_distance, source->max_distance);
    if (now->elapsed > 0) {
        const float speed = (placement.distance - heard->distance) / (float)now->elapsed;
        heard->shift = tr_ears_doppler(&now->ears, speed * source->doppler);
    }
    heard->distance = placement.distance;
    tone->placed = true;
    tone->direction = placement.direction;
    tone->gain *= placement.gain * tr_ears_cone(&now->ears, source, position, tr_world_rotation(now->world, obj));
    tone->pitch *= heard->shift;
}

static void follow(tr_audio *audio, tr_heard_source *heard, tr_obj obj, const tr_audio_source *source,
                   const tr_hearing_now *now) {
    tr_playing *play = &heard->play;
    play->tone = (tr_tone){
        .gain = source->volume,
        .pitch = source->pitch * now->speed,
        .loop = tr_sound_loop_of(&play->data->info, source->loop, source->loop_start, source->loop_end),
    };
    keep_time(heard, source, now);
    if (source->positional) place(heard, obj, source, now);
    play->tone.gain = tr_audio_gain(audio, source->bus, play->tone.gain);
    play->tone.pitch = tr_playable_pitch(play->tone.pitch);
    play->priority = source->priority;
    const bool moves = source->pitch > 0 && !heard->played_out;
    play->claim = moves ? play->tone.gain * (play->voice ? HEAD_START : 1) : 0;
    heard->update = audio->updates;
}

// A source is known by its object and its sound, and by how many newer ones there have the same sound.
static uint64_t key_of(const tr_world *w, tr_obj obj, const tr_audio_source *source) {
    uint64_t key = tr_mix64(tr_obj_key(obj)) + source->sound.path.hash;
    tr_each (w, obj, tr_audio_source, other) {
        if (other == source) break;
        key += tr_name_same(other->sound.path, source->sound.path);
    }
    return key;
}

static void visit(tr_audio *audio, tr_obj obj, const tr_audio_source *source, const tr_hearing_now *now) {
    const uint64_t key = key_of(now->world, obj, source);
    tr_heard_source *heard = find(audio, key);
    if (!source->playing) {
        // The device is a little behind the simulation, and has the very end still to play.
        if (heard && source->finished && heard->play.tone.loop.end == 0) tr_playing_let_go(&heard->play, false);
        return;
    }
    const tr_sound_data *data = tr_assets_sound_data(tr_world_assets(now->world), source->sound);
    if (!data) return;
    if (!heard) heard = add(audio, key, data);
    tr_playing_set_data(&heard->play, data);
    follow(audio, heard, obj, source, now);
}

void tr_audio_follow_sources(tr_audio *audio, const tr_hearing_now *now) {
    const tr_world *w = now->world;
    if (w && !now->frame->paused && audio->reversing_for <= 0) {
        tr_each_object (w, obj, .type = TR_TYPE(tr_audio_source)) {
            tr_each (w, obj, tr_audio_source, source)
                if (tr_enabled(w, obj, source)) visit(audio, obj, source, now);
        }
    }
    for (size_t i = audio->sources.count; i-- > 0;) {
        tr_heard_source *heard = &audio->sources.at[i];
        if (heard->update == audio->updates) continue;
        tr_playing_set_data(&heard->play, NULL);
        tr_map_remove(&audio->source_places, heard->key);
        *heard = tr_array_pop(&audio->sources);
        if (i < audio->sources.count) tr_map_set(&audio->source_places, heard->key, i);
    }
}
