// A world's Jolt space: making it from the state, and writing back what only Jolt knows.
#include "assets/mesh_data.h"
#include "base/hash.h"
#include "physics/physics.h"
#include "replay/outside.h"
#include "sim/sim.h"

#include <troupe/assets.h>

#define MODULE "physics"

enum { LEAST_BODIES = 1024, CONTACTS_FOR_BODY = 16, MOST_CONTACTS = 1 << 20 };

// Fewer than a contact takes when it is saved.
enum { CONTACT_BYTES = 32 };

// ---- Bodies and joints ----

uint64_t tr_meshes_hash(const tr_world *w, const tr_rigid_part *parts, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        const tr_mesh name = {parts[i].mesh};
        const tr_mesh_data *mesh = name.path.hash ? tr_assets_mesh(tr_world_assets(w), name, NULL) : NULL;
        if (mesh) hash = tr_mix64(hash + mesh->serial + 1);
    }
    return hash;
}

static uint64_t meshes_of(const tr_world *w, const tr_rigid_slot *slot) {
    return tr_meshes_hash(w, tr_list_items(w, &slot->parts), slot->parts.count);
}

bool tr_body_build(tr_physics *p, uint32_t index) {
    const tr_rigid_slot *slot = tr_rigid_at(p, index);
    const tr_rigid_part *parts = tr_list_items(p->w, &slot->parts);
    const size_t count = slot->parts.count;
    tr_jolt_geometry *geometries = tr_alloc(tr_size_of(count, sizeof *geometries));
    for (size_t i = 0; i < count; i++)
        geometries[i] = tr_geometry_of(p->w, &parts[i], tr_list_items(p->w, &slot->points));
    const tr_jolt_body body = {tr_rigid_id(slot, index), slot->make, slot->state, parts, geometries, count};
    p->built.at[index] = (tr_built){slot->stamp, meshes_of(p->w, slot), body.id, slot->make.motion,
                                    .present = p->jolt->add(p->space, &body)};
    for (size_t i = 0; i < count; i++) tr_free((void *)geometries[i].indices);
    tr_free(geometries);
    return p->built.at[index].present;
}

void tr_body_unbuild(tr_physics *p, uint32_t index) {
    if (p->built.at[index].present) p->jolt->remove(p->space, index);
    p->built.at[index] = (tr_built){0};
}

void tr_physics_link(tr_physics *p, const tr_rigid_link *links, size_t count) {
    if (count == p->linked.count && (count == 0 || memcmp(links, p->linked.at, count * sizeof *links) == 0)) return;
    p->jolt->link(p->space, links, count);
    p->linked.count = 0;
    for (size_t i = 0; i < count; i++) tr_array_push(&p->linked, links[i]);
}

// ---- From the state ----

static void drop_space(tr_physics *p) {
    if (p->space) p->jolt->destroy(p->space);
    p->space = NULL;
    p->built.count = p->linked.count = 0;
}

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool has_room(const tr_physics *p, size_t slots, size_t contacts) {
    return lesser(slots, TR_MAX_RIGID_BODIES) <= p->body_room && lesser(2 * contacts, MOST_CONTACTS) <= p->contact_room;
}

static void make_space(tr_physics *p, size_t slots, size_t contacts) {
    drop_space(p);
    for (p->body_room = LEAST_BODIES; p->body_room < lesser(slots, TR_MAX_RIGID_BODIES);) p->body_room *= 2;
    p->contact_room = (uint32_t)lesser((size_t)CONTACTS_FOR_BODY * p->body_room + 4 * contacts, MOST_CONTACTS);
    const tr_workers *workers = p->w->sim->workers;
    p->space = p->jolt->create(p->body_room, p->contact_room, workers ? tr_workers_count(workers) : 1);
    tr_array_resize(&p->built, p->body_room);
}

static void match_body(tr_physics *p, uint32_t index, const tr_rigid_slot *slot) {
    const tr_built *built = &p->built.at[index];
    if (!slot || !slot->obj.index || tr_pose_fault(&slot->state.pose)) {
        tr_body_unbuild(p, index);
        return;
    }
    if (!built->present || built->stamp != slot->stamp || built->id != tr_rigid_id(slot, index) ||
        built->motion != slot->make.motion) {
        tr_body_unbuild(p, index);
        if (tr_rigid_fault(p->w, slot) || !tr_body_build(p, index)) return;
    } else if (built->motion == TR_JOLT_STATIC) {
        p->jolt->place(p->space, index, &slot->state.pose);
        p->built.at[index].print = 0;
    }
    tr_map_set(&p->indices, tr_obj_key(slot->obj), index);
}

static bool has_body(const tr_physics *p, uint32_t id) {
    const uint32_t index = id % (1U << TR_JOLT_INDEX_BITS);
    return index < p->built.count && p->built.at[index].present && p->built.at[index].id == id;
}

static bool can_link(const tr_physics *p, const tr_rigid_link *links, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tr_link_fault(&links[i]) || !has_body(p, links[i].body) || links[i].body == links[i].other ||
            (links[i].other != TR_JOLT_NO_BODY && !has_body(p, links[i].other)))
            return false;
    return true;
}

// Keeps the bodies that are as described. A saved game may describe anything, and what is unsound is left out.
static void match(tr_physics *p, const tr_physics_memory *memory) {
    tr_physics_link(p, NULL, 0);
    tr_map_clear(&p->indices);
    for (uint32_t i = 0; i < p->built.count; i++) match_body(p, i, tr_list_get(p->w, &memory->slots, i));
    const tr_rigid_link *links = tr_list_items(p->w, &memory->links);
    if (can_link(p, links, memory->links.count)) tr_physics_link(p, links, memory->links.count);
    p->jolt->commit(p->space);
}

static void rebuild(tr_physics *p, size_t slots) {
    const tr_physics_memory *memory = tr_get_single(p->w, tr_physics_memory);
    const size_t size = memory->carried.count, contacts = size / CONTACT_BYTES / 2 + p->most_contacts;
    p->unsaved = false;
    if (size > 0 && tr_name_same(memory->build, p->build)) {
        if (!p->space || !has_room(p, slots, contacts)) make_space(p, slots, contacts);
        match(p, memory);
        if (p->jolt->restore(p->space, tr_list_items(p->w, &memory->carried), size)) return;
        tr_log_once(TR_LOG_WARN, "the saved state of the rigid bodies does not fit them: they go on, but not exactly");
    } else if (size > 0) {
        tr_log_once(TR_LOG_WARN, "these rigid bodies were simulated by %s, and this is %s: they go on, but not exactly",
                    tr_name_text(memory->build), p->jolt->build);
    }
    make_space(p, slots, contacts);
    match(p, memory);
}

// ---- To the state ----

static void write_back(tr_physics *p) {
    if (!p->unsaved) return;
    p->unsaved = false;
    size_t size;
    const void *bytes = p->jolt->save(p->space, &size);
    tr_physics_memory *memory = tr_single(p->w, tr_physics_memory);
    if (size == memory->carried.count && memcmp(tr_list_items(p->w, &memory->carried), bytes, size) == 0)
        return; // all is asleep, and the history need keep nothing
    memcpy(tr_list_resize(p->w, &memory->carried, uint8_t, size), bytes, size);
}

static bool has_old_meshes(const tr_physics *p) {
    const size_t count = lesser(tr_get_single(p->w, tr_physics_memory)->slots.count, p->built.count);
    for (uint32_t i = 0; i < count; i++)
        if (p->built.at[i].meshes && p->built.at[i].meshes != meshes_of(p->w, tr_rigid_at(p, i))) return true;
    return false;
}

// By way of the state, so that none of this can show in it.
void tr_physics_renew(tr_physics *p, size_t slots) {
    if (has_room(p, slots, p->most_contacts) && !has_old_meshes(p)) return;
    write_back(p);
    drop_space(p);
    rebuild(p, slots);
}

// ---- The module ----

// The module has no bytes of its own, which a world that has yet to meet a body would not know what to do with. This is
// how the world says that it is about to be read whole: one that keeps no history seldom is.
static size_t before_reading(void *data, void *bytes, size_t capacity) {
    (void)bytes, (void)capacity;
    write_back(data);
    return 0;
}

static void after_time_travel(void *data, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    tr_physics *p = data;
    p->edition = 0;
    p->unsaved = false;
}

static void destroy(void *data) {
    tr_physics *p = data;
    drop_space(p);
    tr_array_free(&p->built);
    tr_array_free(&p->linked);
    tr_map_free(&p->indices);
    tr_array_free(&p->sources);
    tr_array_free(&p->triggers);
    tr_array_free(&p->characters);
    tr_array_free(&p->nested);
    tr_array_free(&p->link_sources);
    tr_map_free(&p->touch_places);
    tr_array_free(&p->touch_seen);
    tr_array_free(&p->sightings);
    tr_array_free(&p->events);
    tr_description_free(&p->description);
    tr_array_free(&p->links);
    tr_array_free(&p->visitors);
    tr_mutex_destroy(&p->rebuilding);
    tr_free(p);
}

static tr_physics *add_module(tr_world *w, const tr_jolt *jolt) {
    tr_physics *p = tr_alloc(sizeof *p);
    *p = (tr_physics){.w = w, .jolt = jolt, .build = tr_intern(jolt->build)};
    tr_mutex_init(&p->rebuilding);
    tr_world_add_module(w, &(tr_module){MODULE, p, before_reading, after_time_travel, destroy});
    tr_world_add_module(w, &(tr_module){.name = TR_PHYSICS_BUILD_MODULE, .data = (void *)jolt->build});
    return p;
}

static bool is_in_line(const tr_physics *p, const tr_physics_memory *memory) {
    const uint64_t edition = p->edition;
    return edition != 0 && edition == memory->syncs + 1;
}

static tr_physics *first_open(const tr_world *w) {
    static tr_mutex adding = TR_MUTEX_INIT;
    tr_error error;
    const tr_jolt *jolt = tr_jolt_load(&error);
    if (!jolt) {
        tr_log_once(TR_LOG_ERROR, "%s", error.message);
        return NULL;
    }
    tr_mutex_lock(&adding);
    tr_physics *p = tr_world_module(w, MODULE);
    if (!p) p = add_module((tr_world *)w, jolt); // a cache is no part of what is const
    tr_mutex_unlock(&adding);
    return p;
}

// A cache that is in line takes no lock, and one world's rebuilding holds up no other.
tr_physics *tr_physics_open(const tr_world *w) {
    tr_physics *p = tr_world_module(w, MODULE);
    if (!p && !(p = first_open(w))) return NULL;
    const tr_physics_memory *memory = tr_get_single(w, tr_physics_memory);
    if (is_in_line(p, memory)) return p;
    tr_mutex_lock(&p->rebuilding);
    if (!is_in_line(p, memory)) rebuild(p, memory->slots.count);
    p->edition = memory->syncs + 1;
    tr_mutex_unlock(&p->rebuilding);
    return p;
}
