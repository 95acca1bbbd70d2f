// The layout of states, their memory, and sampling between them.
#include "net/state.h"

// ---- Transforms ----

// The floats of a transform, and the steps of a rotation's in an object whose position has a step.
enum { ROTATION = 3, SCALE = 7 };
static const double TURN_STEPS = 8192;

TR_STATIC_ASSERT_(sizeof(tr_transform) == TR_TRANSFORM_WORDS * sizeof(float), "a transform is its ten floats");

void tr_transform_to_words(const tr_transform *transform, float step, uint32_t words[TR_TRANSFORM_WORDS]) {
    float floats[TR_TRANSFORM_WORDS];
    memcpy(floats, transform, sizeof floats);
    for (int i = 0; i < TR_TRANSFORM_WORDS; i++) words[i] = tr_word_of_float(floats[i]);
    if (!(step > 0)) return;
    const double per_step = 1 / (double)step;
    for (int i = 0; i < SCALE; i++) words[i] = tr_word_of_steps(floats[i] * (i < ROTATION ? per_step : TURN_STEPS));
}

tr_transform tr_transform_of_words(const uint32_t words[TR_TRANSFORM_WORDS], float step) {
    float floats[TR_TRANSFORM_WORDS];
    for (int i = 0; i < TR_TRANSFORM_WORDS; i++) floats[i] = tr_float_of_word(words[i]);
    for (int i = 0; step > 0 && i < SCALE; i++)
        floats[i] = (float)((int32_t)words[i] * (i < ROTATION ? (double)step : 1.0 / TURN_STEPS));
    for (int i = 0; i < TR_TRANSFORM_WORDS; i++)
        if (!isfinite(floats[i])) floats[i] = 0;
    tr_transform transform;
    memcpy(&transform, floats, sizeof floats);
    return transform;
}

static void blend_transform(uint32_t *words, const uint32_t *other, float step, float t) {
    if (memcmp(words, other, sizeof(tr_transform)) == 0) return;
    const tr_transform from = tr_transform_of_words(words, step), to = tr_transform_of_words(other, step);
    const bool turns = memcmp(words + ROTATION, other + ROTATION, sizeof(tr_quat)) != 0;
    const tr_transform between = {
        tr_vec3_add(from.position, tr_vec3_scale(tr_vec3_sub(to.position, from.position), t)),
        turns ? tr_quat_nlerp(from.rotation, to.rotation, t) : from.rotation,
        tr_vec3_add(from.scale, tr_vec3_scale(tr_vec3_sub(to.scale, from.scale), t)),
    };
    tr_transform_to_words(&between, step, words);
}

static bool has_transform(const tr_held_state *state) {
    return state->count > TR_HEAD_END && tr_label_type(state->words[TR_HEAD_END]) == TR_TRANSFORM_TYPE;
}

bool tr_lacks_pose(const uint32_t *words, size_t count) {
    static const uint32_t none[TR_POSE_WORDS];
    return (words[TR_HEAD_FLAGS] & TR_HEAD_PREDICTED_BY_ALL) && count > TR_HEAD_END &&
           tr_label_type(words[TR_HEAD_END]) == TR_TRANSFORM_TYPE &&
           memcmp(words + TR_HEAD_END + 1, none, sizeof none) == 0;
}

// ---- Checking. The labels' lengths are known to add up. ----

static bool fits_plan(const tr_schema *schema, const uint32_t *part) {
    return tr_label_type(*part) >= TR_FIRST_NET_TYPE && tr_label_type(*part) < schema->types.count &&
           tr_label_extent(*part) < TR_EXTENTS &&
           tr_words_check(tr_label_plan(schema, *part), part + 1, tr_label_length(*part));
}

bool tr_is_object_state(const tr_schema *schema, const uint32_t *words, size_t count) {
    if (count == 0 || words[0] != tr_label_for(TR_HEAD_TYPE, TR_EXTENT_OPEN, true, TR_HEAD_END - 1)) return false;
    tr_each_part(words, count, at) {
        if (at == 0 || (at == TR_HEAD_END &&
                        words[at] == tr_label_for(TR_TRANSFORM_TYPE, TR_EXTENT_OPEN, true, TR_TRANSFORM_WORDS)))
            continue;
        if (tr_label_extent(words[at]) == TR_EXTENT_WHOLE || !fits_plan(schema, words + at)) return false;
    }
    return words[TR_HEAD_ID] != 0;
}

bool tr_is_message_state(const tr_schema *schema, const uint32_t *words, size_t count) {
    return count > 0 && tr_label_length(*words) == count - 1 && tr_label_extent(*words) == TR_EXTENT_WHOLE &&
           fits_plan(schema, words);
}

void tr_state_map_ids(const tr_schema *schema, uint32_t *words, size_t count, uint32_t (*map)(void *, uint32_t),
                      void *context) {
    tr_each_part(words, count, at) {
        const tr_record *record = schema->types.at[tr_label_type(words[at])].record;
        if (record && record->has_objs)
            tr_words_map_ids(tr_label_plan(schema, words[at]), words + at + 1, map, context);
    }
}

// ---- Memory ----

static unsigned size_class_of(size_t count, size_t name_count) {
    return tr_top_bit((count + 2 * name_count) | 15) + 1;
}

tr_held_state *tr_state_make(tr_state_pool *pool, const tr_words *words, const tr_name_list *names) {
    const size_t name_count = names ? names->count : 0;
    const unsigned size_class = size_class_of(words->count, name_count);
    tr_held_state *state = pool->free[size_class];
    if (state) {
        pool->free[size_class] = state->next_free;
    } else {
        const size_t size = sizeof *state + (sizeof(uint32_t) << size_class);
        state = tr_alloc(size);
        pool->bytes += size;
    }
    *state = (tr_held_state){NULL, 1, (uint32_t)words->count, (uint32_t)name_count, UINT32_MAX};
    memcpy(state->words, words->at, words->count * sizeof *words->at);
    if (name_count) memcpy(state->words + words->count, names->at, name_count * sizeof *names->at);
    return state;
}

void tr_state_drop(tr_state_pool *pool, tr_held_state *state) {
    if (!state || --state->holders) return;
    const unsigned size_class = size_class_of(state->count, state->name_count);
    state->next_free = pool->free[size_class];
    pool->free[size_class] = state;
}

void tr_state_pool_free(tr_state_pool *pool) {
    for (size_t i = 0; i < TR_COUNT(pool->free); i++) {
        for (tr_held_state *state; (state = pool->free[i]) != NULL; tr_free(state)) pool->free[i] = state->next_free;
    }
}

// ---- Timelines ----

void tr_timeline_add(tr_timeline *timeline, tr_state_pool *pool, uint32_t frame, tr_held_state *state,
                     uint32_t oldest) {
    size_t expired = 0;
    while (expired + 1 < timeline->count && timeline->at[expired + 1].frame < oldest) expired++;
    if (expired > timeline->count / 4) { // so that each key is moved only a few times
        for (size_t i = 0; i < expired; i++) tr_state_drop(pool, timeline->at[i].state);
        memmove(timeline->at, timeline->at + expired, (timeline->count -= expired) * sizeof *timeline->at);
    }
    size_t at = timeline->count;
    while (at && timeline->at[at - 1].frame > frame) at--;
    if (at && timeline->at[at - 1].frame == frame)
        tr_state_drop(pool, state);
    else
        tr_array_insert(timeline, at, (tr_key){frame, frame, state});
}

void tr_timeline_free(tr_timeline *timeline, tr_state_pool *pool) {
    for (size_t i = 0; i < timeline->count; i++) tr_state_drop(pool, timeline->at[i].state);
    tr_array_free(timeline);
}

// Another object, parent or step, or a teleport, is not glided to.
static bool can_blend(const tr_held_state *a, const tr_held_state *b) {
    return a && b && a->words[TR_HEAD_ID] == b->words[TR_HEAD_ID] &&
           memcmp(a->words + TR_HEAD_PARENT, b->words + TR_HEAD_PARENT,
                  (TR_HEAD_NAME - TR_HEAD_PARENT) * sizeof(uint32_t)) == 0;
}

tr_sample tr_timeline_sample(const tr_timeline *timeline, tr_instant when) {
    const tr_key *key = tr_timeline_at(timeline, (uint32_t)(when / TR_INSTANTS));
    if (!key) return (tr_sample){0};
    const tr_instant start = tr_instant_of(key->until);
    if (key + 1 == timeline->at + timeline->count || when <= start || !can_blend(key->state, key[1].state))
        return (tr_sample){.from = key->state};
    return (tr_sample){key->state, key[1].state, (float)(when - start) / (float)(tr_instant_of(key[1].frame) - start)};
}

const uint32_t *tr_sample_words(const tr_schema *schema, tr_sample sample, tr_words *scratch) {
    if (!sample.to) return sample.from->words;
    const size_t count = sample.from->count;
    scratch->count = 0;
    uint32_t *words = memcpy(tr_array_add(scratch, count), sample.from->words, count * sizeof *words);
    const uint32_t *other = sample.to->words;
    tr_each_part(words, count, at) {
        if (at >= sample.to->count || words[at] != other[at]) break;
        const tr_word_plan *plan = tr_label_plan(schema, words[at]);
        if (tr_label_type(words[at]) == TR_TRANSFORM_TYPE)
            blend_transform(words + at + 1, other + at + 1, tr_float_of_word(words[TR_HEAD_STEP]), sample.t);
        else if (plan->stepped)
            tr_words_blend(plan, words + at + 1, other + at + 1, sample.t);
    }
    return words;
}

bool tr_sample_transform(tr_sample sample, tr_transform *transform) {
    if (!sample.from || !has_transform(sample.from)) return false;
    const float step = tr_float_of_word(sample.from->words[TR_HEAD_STEP]);
    uint32_t words[TR_TRANSFORM_WORDS];
    memcpy(words, sample.from->words + TR_HEAD_END + 1, sizeof words);
    if (sample.to && has_transform(sample.to))
        blend_transform(words, sample.to->words + TR_HEAD_END + 1, step, sample.t);
    *transform = tr_transform_of_words(words, step);
    return true;
}
