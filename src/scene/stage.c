// What a world asks of its app, kept as state. Nothing takes a request away again: each bears its tick, so reading them
// leaves the world as it is.
#include <troupe/stage.h>

#include "base/file.h"
#include "sim/outbox.h"

#include <troupe/list.h>
#include <troupe/log.h>
#include <troupe/world.h>

TR_COMPONENT(tr_persistent);
TR_COMPONENT(tr_added_scene);

TR_STRUCT(tr_change_request, (tr_change_kind, kind) (tr_name, name) (bool, background) (bool, clear_stack));

// A singleton: what the last tick to ask anything asked for.
TR_STRUCT(tr_change_requests,
    (uint64_t,                   tick, .unsaved = true, .doc = "How many were complete at the time")
    (tr_list(tr_change_request), list, .unsaved = true)
);

// ---- Added scenes ----

static tr_obj holder_of(const tr_world *w, tr_name file) {
    tr_each_object (w, o, .type = TR_TYPE(tr_added_scene), .inactive = true) {
        const tr_added_scene *scene = tr_get(w, o, tr_added_scene);
        if (tr_name_same(scene->file, file) && scene->status != TR_SCENE_LEAVING) return o;
    }
    return TR_NO_OBJ;
}

tr_obj tr_find_scene(const tr_world *w, const char *path) {
    return holder_of(w, tr_path_intern(path));
}

static void add_scene(tr_world *w, tr_name file, bool background) {
    if (tr_alive(w, holder_of(w, file))) return;
    tr_spawn_with(w, tr_name_text(file), (tr_added_scene, .file = file, .background = background));
}

static void remove_scene(tr_world *w, tr_name file) {
    const tr_obj holder = holder_of(w, file);
    if (!tr_alive(w, holder)) return;
    tr_mut(w, holder, tr_added_scene)->status = TR_SCENE_LEAVING;
    tr_destroy_later(w, holder);
}

// ---- Requests ----

static bool same_request(const tr_change_request *a, const tr_change_request *b) {
    return a->kind == b->kind && tr_name_same(a->name, b->name) && a->background == b->background &&
           a->clear_stack == b->clear_stack;
}

static void list_request(tr_world *w, const tr_change_request *request) {
    tr_change_requests *asked = tr_single(w, tr_change_requests);
    if (asked->tick != tr_tick_count(w)) tr_list_resize(w, &asked->list, tr_change_request, 0);
    asked->tick = tr_tick_count(w);
    for (size_t i = 0; i < asked->list.count; i++)
        if (same_request(tr_list_get(w, &asked->list, i), request)) return;
    if (asked->list.count < TR_MAX_CHANGES)
        tr_list_push(w, &asked->list, tr_change_request, *request);
    else
        tr_log_once(TR_LOG_WARN, "a tick asks for more than the limit of %d changes: the rest are dropped",
                    TR_MAX_CHANGES);
}

static void take_request(tr_world *w, const tr_change_request *request) {
    if (request->kind == TR_CHANGE_ADD)
        add_scene(w, request->name, request->background);
    else if (request->kind == TR_CHANGE_REMOVE)
        remove_scene(w, request->name);
    else
        list_request(w, request);
}

static tr_obj take_command(tr_world *w, tr_obj o, const tr_type *type, const void *request) {
    (void)o, (void)type;
    take_request(w, request);
    return TR_NO_OBJ;
}

static tr_change_request request_for(const tr_scene_change *change) {
    const bool is_added = change->kind == TR_CHANGE_ADD || change->kind == TR_CHANGE_REMOVE;
    return tr_value(tr_change_request, .kind = change->kind,
                    .name = is_added ? tr_path_intern(change->name) : tr_intern(change->name),
                    .background = change->background, .clear_stack = change->clear_stack);
}

void tr_ask(tr_world *w, const tr_scene_change *change) {
    const tr_change_request request = request_for(change);
    take_request(w, &request);
}

void tr_command_ask(tr_commands *commands, const tr_scene_change *change) {
    const tr_change_request request = request_for(change);
    tr_command_call(commands, take_command, TR_NO_OBJ, TR_TYPE(tr_change_request), &request);
}

size_t tr_changes_asked(const tr_world *w, uint64_t ticks, tr_scene_change *changes, size_t capacity) {
    const tr_change_requests *asked = tr_get_single(w, tr_change_requests);
    if (asked->tick >= tr_tick_count(w) || tr_tick_count(w) - asked->tick > ticks) return 0;
    const size_t count = asked->list.count < TR_MAX_CHANGES ? asked->list.count : TR_MAX_CHANGES;
    for (size_t i = 0; i < count && i < capacity; i++) {
        const tr_change_request *request = tr_list_get(w, &asked->list, i);
        changes[i] = (tr_scene_change){request->kind, request->name.hash ? tr_name_text(request->name) : NULL,
                                       request->background, request->clear_stack};
    }
    return count;
}
