// Sounds as assets: telling their files from others, keeping to the limits, and choosing which to stream.
#include "assets/cache.h"
#include "assets/sound_data.h"

#include "base/file.h"

#include <troupe/unstable/assets.h>

#include <string.h>

// Some 11 seconds of stereo, in 4 MiB. A longer sound is streamed.
enum { MOST_SAMPLES_KEPT = 1 << 20 };

enum { BLOCK_FRAMES = 512 };

tr_sound tr_sound_at(const char *path) {
    return (tr_sound){tr_asset_name(path)};
}

static bool has_at(const uint8_t *bytes, size_t size, size_t offset, const char *mark) {
    return size >= offset + strlen(mark) && memcmp(bytes + offset, mark, strlen(mark)) == 0;
}

bool tr_is_sound_file(const void *bytes, size_t size) {
    const uint8_t *b = bytes;
    if (has_at(b, size, 8, "WAVE") && (has_at(b, size, 0, "RIF") || has_at(b, size, 0, "RF64"))) return true;
    if (has_at(b, size, 0, "OggS") || has_at(b, size, 0, "fLaC") || has_at(b, size, 0, "ID3")) return true;
    // A bare MPEG frame of layer II or III. One of layer I starts like text in UTF-16.
    return size >= 2 && b[0] == 0xff && ((b[1] & 0xe6) == 0xe2 || (b[1] & 0xe6) == 0xe4);
}

// ---- Opening and checking. These errors do not name the file yet. ----

static bool is_within_limits(const tr_sound_info *info, tr_error *error) {
    if (info->channels < 1 || info->channels > TR_SOUND_MAX_CHANNELS)
        return tr_error_set(error, NULL, 0, 0, "the sound has %d channels; the limit is %d", info->channels,
                            TR_SOUND_MAX_CHANNELS);
    if (info->rate < 1 || info->rate > TR_SOUND_MAX_RATE)
        return tr_error_set(error, NULL, 0, 0, "the sound has %d frames a second; the limit is %d", info->rate,
                            TR_SOUND_MAX_RATE);
    if (info->frames != INT64_MAX && info->frames > (int64_t)info->rate * TR_SOUND_MAX_SECONDS)
        return tr_error_set(error, NULL, 0, 0, "the sound is longer than the limit of %d seconds",
                            TR_SOUND_MAX_SECONDS);
    return true;
}

// The caller frees the data's file either way.
static tr_sound_reader *open_file(const char *path, tr_sound_data *data, tr_error *error) {
    if (!(data->file = tr_file_read(path, TR_SOUND_MAX_SIZE, &data->file_size, error))) return NULL;
    if (!tr_is_sound_file(data->file, data->file_size)) {
        tr_error_set(error, NULL, 0, 0, "not a WAV, Ogg, MP3 or FLAC sound");
        return NULL;
    }
    tr_sound_reader *reader = tr_sound_reader_open(data, error);
    if (!reader) return NULL;
    data->info = tr_sound_reader_header(reader);
    if (is_within_limits(&data->info, error)) return reader;
    tr_sound_reader_close(reader);
    return NULL;
}

static bool is_undamaged(const tr_sound_reader *reader, tr_error *error) {
    const char *damage = tr_sound_reader_damage(reader);
    return !damage || tr_error_set(error, NULL, 0, 0, "the sound is damaged: %s", damage);
}

static bool set_length(tr_sound_info *info, int64_t frames, tr_error *error) {
    info->frames = frames;
    info->seconds = (double)frames / info->rate;
    return frames > 0 || tr_error_set(error, NULL, 0, 0, "the sound is empty, or cut short before its first sample");
}

static bool measure(tr_sound_reader *reader, tr_sound_levels *levels, tr_error *error) {
    tr_sound_info *info = &levels->info;
    float block[BLOCK_FRAMES * TR_SOUND_MAX_CHANNELS];
    double energy = 0;
    info->frames = 0;
    for (int64_t count = 1; count > 0;) {
        count = tr_sound_reader_decode(reader, block, BLOCK_FRAMES);
        info->frames += count;
        if (!is_undamaged(reader, error) || !is_within_limits(info, error)) return false;
        for (int64_t i = 0; i < count * info->channels; i++) {
            energy += (double)block[i] * (double)block[i];
            levels->peak = tr_max(levels->peak, fabsf(block[i]));
        }
    }
    if (!set_length(info, info->frames, error)) return false;
    levels->rms = (float)sqrt(energy / (double)(info->frames * info->channels));
    return true;
}

static bool name_file(tr_error *error, const char *path) {
    return error && tr_error_set(error, path, 0, 0, "%s", error->message);
}

bool tr_sound_measure(const char *path, tr_sound_levels *levels, tr_error *error) {
    tr_sound_data data = {0};
    tr_sound_reader *reader = open_file(path, &data, error);
    tr_sound_levels found = {.info = data.info};
    const bool ok = reader && measure(reader, &found, error);
    tr_sound_reader_close(reader);
    tr_free(data.file);
    if (ok) *levels = found;
    return ok || name_file(error, path);
}

// ---- Files that end too soon ----

// One that was written to a pipe gives no size, or the greatest.
static bool wav_is_cut(const uint8_t *file, size_t size) {
    uint32_t rest;
    memcpy(&rest, file + 4, sizeof rest);
    if (has_at(file, size, 0, "RIFX")) rest = __builtin_bswap32(rest);
    return rest < INT32_MAX - 64 && rest > size - 8 + 1;
}

// Its last page is whole, and marked as the last.
static bool ogg_is_cut(const uint8_t *file, size_t size) {
    enum { FLAGS = 5, LAST_PAGE = 4, SEGMENTS = 26, HEADER = 27 };
    bool ended = false;
    for (size_t at = 0; has_at(file, size, at, "OggS");) {
        if (at + HEADER > size || at + HEADER + file[at + SEGMENTS] > size) return true;
        const uint8_t *page = file + at;
        at += HEADER + (size_t)page[SEGMENTS];
        for (size_t i = 0; i < page[SEGMENTS]; i++) at += page[HEADER + i];
        ended = at <= size && (page[FLAGS] & LAST_PAGE);
    }
    return !ended;
}

// An MP3's length is only a guess, unless its first frame has a tag for that.
static bool states_its_frames(const uint8_t *file, size_t size) {
    enum { TAG_REACH = 1 << 16 };
    bool states = has_at(file, size, 0, "fLaC");
    for (size_t at = 0; !states && at < size && at < TAG_REACH; at++)
        states = has_at(file, size, at, "Xing") || has_at(file, size, at, "Info");
    return states;
}

// `promised` is the length by the header.
static bool shows_a_cut(const tr_sound_data *data, int64_t promised) {
    if (has_at(data->file, data->file_size, 8, "WAVE")) return wav_is_cut(data->file, data->file_size);
    if (has_at(data->file, data->file_size, 0, "OggS")) return ogg_is_cut(data->file, data->file_size);
    return promised != INT64_MAX && data->info.frames < promised && states_its_frames(data->file, data->file_size);
}

// A sound that is streamed has not been decoded, so its last frame is tried.
static bool is_cut_short(const void *asset) {
    const tr_sound_data *data = asset;
    if (data->is_cut_short || !data->file || !states_its_frames(data->file, data->file_size)) return data->is_cut_short;
    tr_sound_reader *reader = tr_sound_reader_open(data, NULL);
    float frame[TR_SOUND_MAX_CHANNELS];
    if (reader) tr_sound_reader_seek(reader, data->info.frames - 1);
    const bool is_cut = !reader || tr_sound_reader_decode(reader, frame, 1) == 0;
    tr_sound_reader_close(reader);
    return is_cut;
}

// ---- In the cache ----

static bool prepare(tr_sound_reader *reader, tr_sound_data *data, tr_error *error) {
    tr_sound_info *info = &data->info;
    if (info->frames == INT64_MAX) { // it was written to a pipe, or cut short
        tr_sound_levels counted = {.info = *info};
        if (!measure(reader, &counted, error)) return false;
        *info = counted.info;
        return true;
    }
    const int64_t count = info->frames * tr_sound_width(info);
    if (count > MOST_SAMPLES_KEPT) return set_length(info, info->frames, error);
    if (!(data->samples = tr_try_alloc((size_t)count * sizeof(float))))
        return tr_error_set(error, NULL, 0, 0, "out of memory");
    const int64_t frames = tr_sound_reader_read(reader, data->samples, info->frames);
    return is_undamaged(reader, error) && set_length(info, frames, error);
}

const tr_sound_data *tr_sound_data_hold(const tr_sound_data *data) {
    ((tr_sound_data *)data)->holds++;
    return data;
}

static void release(void *asset) {
    tr_sound_data *data = asset;
    if (data->holds-- > 0) return;
    tr_free(data->samples);
    tr_free(data->file);
    tr_free(data);
}

void tr_sound_data_drop(const tr_sound_data *data) {
    release((tr_sound_data *)data);
}

static void *load(tr_assets *assets, const char *path, const void *head_start, tr_error *error) {
    (void)head_start;
    char *file = tr_assets_locate(assets, path);
    tr_sound_data *data = tr_alloc_zero(sizeof *data);
    tr_sound_reader *reader = open_file(file, data, error);
    const int64_t promised = data->info.frames;
    const bool ok = (reader && prepare(reader, data, error)) || name_file(error, file);
    tr_sound_reader_close(reader);
    tr_free(file);
    if (!ok) {
        release(data);
        return NULL;
    }
    data->is_cut_short = shows_a_cut(data, promised);
    if (data->samples) {
        tr_free(data->file);
        data->file = NULL;
    }
    return data;
}

static bool claims(const char *path, const char *head, size_t size) {
    (void)path;
    return tr_is_sound_file(head, size);
}

TR_ASSET_KIND(sound_kind, tr_sound, .load = load, .release = release, .fallback = "playing nothing", .claims = claims,
              .is_cut_short = is_cut_short, .simulated = true);

const tr_sound_data *tr_assets_sound_data(tr_assets *assets, tr_sound sound) {
    return assets && sound.path.hash ? tr_assets_get(assets, &sound_kind, sound.path, NULL, NULL) : NULL;
}

const tr_sound_info *tr_assets_sound(tr_assets *assets, tr_sound sound) {
    const tr_sound_data *data = tr_assets_sound_data(assets, sound);
    return data ? &data->info : NULL;
}
