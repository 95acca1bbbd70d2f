// From states to a world. An object is captured first and only what differs is written, so conforming to the same state
// again costs the history nothing, and mends whatever the local simulation has done to it.
#include "net/realm.h"

#include "sim/sim.h"

#include <troupe/prefab.h>

// ---- Values ----

static const tr_record *record_of(const tr_realm *realm, const uint32_t *part) {
    return realm->schema->types.at[tr_label_type(*part)].record;
}

void *tr_conform_value(tr_realm *realm, const tr_codec *codec, const uint32_t *part) {
    const tr_record *record = record_of(realm, part);
    realm->value.count = 0;
    void *value = memcpy(tr_array_add(&realm->value, record->type.size), record->defaults, record->type.size);
    tr_words_apply(codec, tr_label_plan(realm->schema, *part), part + 1, value);
    return value;
}

void tr_conform_release(tr_realm *realm, const uint32_t *part) {
    tr_value_release(realm->w, &record_of(realm, part)->type, realm->value.at);
}

void tr_conform_command(tr_realm *realm, const tr_codec *codec, int player, const tr_held_state *message) {
    tr_input_post(realm->w, player, &record_of(realm, message->words)->type,
                  tr_conform_value(realm, codec, message->words));
    tr_conform_release(realm, message->words);
}

static bool same_part(const uint32_t *a, const uint32_t *b) {
    return *a == *b && memcmp(a + 1, b + 1, tr_label_length(*a) * sizeof *a) == 0;
}

// ---- Objects ----

tr_obj tr_conform_spawn(tr_realm *realm, const uint32_t *words) {
    tr_world *w = realm->w;
    const tr_prefab prefab = {tr_name_of_words(words + TR_HEAD_PREFAB)};
    tr_obj o = *tr_name_text(prefab.path) ? tr_spawn_prefab(w, prefab, NULL) : TR_NO_OBJ;
    if (!tr_add(w, o, tr_replicated)) o = tr_spawn_with(w, NULL, (tr_replicated));
    tr_realm_enrol(realm, o, words[TR_HEAD_ID]);
    return o;
}

// `has` is the object's own head.
static void conform_head(tr_realm *realm, tr_obj o, const uint32_t *has, const uint32_t *head) {
    tr_world *w = realm->w;
    tr_replicated *replicated = tr_mut(w, o, tr_replicated);
    replicated->predicted = head[TR_HEAD_FLAGS] & TR_HEAD_PREDICTED;
    replicated->predicted_by_all = head[TR_HEAD_FLAGS] & TR_HEAD_PREDICTED_BY_ALL;
    replicated->owner = (uint8_t)head[TR_HEAD_PLAYER];
    replicated->step = tr_float_of_word(head[TR_HEAD_STEP]);
    if ((has[TR_HEAD_FLAGS] ^ head[TR_HEAD_FLAGS]) & TR_HEAD_SWITCHED_OFF)
        tr_set_active(w, o, !(head[TR_HEAD_FLAGS] & TR_HEAD_SWITCHED_OFF));
    if (has[TR_HEAD_PARENT] != head[TR_HEAD_PARENT])
        tr_set_parent(w, o, tr_realm_object_of(realm, head[TR_HEAD_PARENT]));

    const tr_name name = tr_name_of_words(head + TR_HEAD_NAME), tag = tr_name_of_words(head + TR_HEAD_TAG);
    if (!tr_name_same(name, tr_name_of_words(has + TR_HEAD_NAME))) tr_set_name(w, o, tr_name_text(name));
    if (!tr_name_same(tag, tr_name_of_words(has + TR_HEAD_TAG))) tr_set_tag(w, o, tr_name_text(tag));
}

static void conform_transform(tr_world *w, tr_obj o, const uint32_t *words, size_t count) {
    tr_transform transform = tr_transform_of_words(words + TR_HEAD_END + 1, tr_float_of_word(words[TR_HEAD_STEP]));
    tr_transform *own = tr_mut(w, o, tr_transform);
    if (tr_lacks_pose(words, count)) {
        transform.position = own ? own->position : tr_v3(0, 0, 0);
        transform.rotation = own ? own->rotation : tr_quat_identity();
    }
    if (own)
        *own = transform;
    else
        tr_add_value(w, o, tr_transform, &transform);
}

static void add_component(tr_realm *realm, tr_obj o, const uint32_t *part) {
    if (!realm->schema->types.at[tr_label_type(*part)].replicated) return;
    if (tr_shape_of(realm->w, o.index)->count >= TR_MAX_COMPONENTS / 2) return; // what it needs must fit too
    const tr_component component = {&record_of(realm, part)->type, tr_conform_value(realm, &realm->codec, part)};
    const tr_activation activation = tr_label_enabled(*part) ? TR_ACTIVATE_ALWAYS : TR_ACTIVATE_NEVER;
    tr_attach_quietly(realm->w, o, &component, &activation, 1);
    tr_conform_release(realm, part);
    tr_array_push(&realm->unannounced, o);
}

// Pairs a part with the oldest captured instance of its type that has none yet, which it then crosses out.
static void conform_component(tr_realm *realm, tr_obj o, const uint32_t *part) {
    size_t number = realm->instances.count;
    tr_each_part(realm->words.at, realm->words.count, at) {
        const uint32_t *has = realm->words.at + at;
        if (tr_label_type(*has) < TR_FIRST_NET_TYPE) continue;
        tr_instance *instance = &realm->instances.at[--number];
        if (!instance->data || tr_label_type(*has) != tr_label_type(*part)) continue;
        if (!same_part(has, part)) {
            void *value = tr_instance_write(realm->w, o, instance);
            tr_words_apply(&realm->codec, tr_label_plan(realm->schema, *part), part + 1, value);
            if (tr_label_enabled(*has) != tr_label_enabled(*part))
                tr_enable(realm->w, o, value, tr_label_enabled(*part));
        }
        instance->data = NULL;
        return;
    }
    add_component(realm, o, part);
}

void tr_conform_object(tr_realm *realm, tr_obj o, const uint32_t *words, size_t count) {
    tr_world *w = realm->w;
    const tr_replicated *replicated = tr_get(w, o, tr_replicated);
    if (!replicated) return; // a hook of another has ended it
    const bool own_look = words[TR_HEAD_FLAGS] & TR_HEAD_OWN_LOOK;
    if (replicated->own_look != own_look) tr_mut(w, o, tr_replicated)->own_look = own_look;
    tr_capture_object(realm, o, words[TR_HEAD_FLAGS] & TR_HEAD_OWNED);
    uint32_t *has = realm->words.at;
    has[TR_HEAD_JUMPS] = words[TR_HEAD_JUMPS];
    if (realm->words.count == count && memcmp(has, words, count * sizeof *words) == 0) return;

    if (!same_part(has, words)) conform_head(realm, o, has, words);
    const bool had_transform = realm->words.count > TR_HEAD_END && tr_label_type(has[TR_HEAD_END]) == TR_TRANSFORM_TYPE;
    const bool has_transform = count > TR_HEAD_END && tr_label_type(words[TR_HEAD_END]) == TR_TRANSFORM_TYPE;
    if (has_transform && !(had_transform && has[TR_HEAD_STEP] == words[TR_HEAD_STEP] &&
                           same_part(has + TR_HEAD_END, words + TR_HEAD_END)))
        conform_transform(w, o, words, count);
    tr_each_part(words, count, at) if (tr_label_type(words[at]) >= TR_FIRST_NET_TYPE)
        conform_component(realm, o, words + at);

    // Newest first, so that each goes before those that it needs.
    for (size_t i = 0; i < realm->instances.count; i++)
        if (realm->instances.at[i].data) tr_detach(w, o, realm->instances.at[i].data);
    if (had_transform && !has_transform) tr_remove(w, o, tr_transform);
}

bool tr_conform_announce(tr_realm *realm) {
    const bool any = realm->unannounced.count > 0;
    tr_announce(realm->w, realm->unannounced.at, realm->unannounced.count);
    realm->unannounced.count = 0;
    return any;
}

// ---- Singletons ----

void tr_conform_singletons(tr_realm *realm, const uint32_t *words, size_t count) {
    tr_each_part(words, count, at) {
        const uint32_t *part = words + at, type = tr_label_type(*part);
        if (type < TR_FIRST_NET_TYPE) continue;
        const tr_type *single = &record_of(realm, part)->type;
        realm->words.count = realm->names.count = 0;
        tr_capture_part(realm, &realm->codec, type, tr_label_extent(*part), true, tr_single_get(realm->w, single));
        if (!same_part(realm->words.at, part))
            tr_words_apply(&realm->codec, tr_label_plan(realm->schema, *part), part + 1,
                           tr_single_mut(realm->w, single));
    }
}
