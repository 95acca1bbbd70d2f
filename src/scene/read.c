// Reads a scene together with the prefabs that it holds or names. It recurses once for each prefab in a chain.
#include "base/file.h"
#include "scene/importer.h"
#include "scene/loader.h"
#include "scene/prefabs.h"

static void free_loader(tr_loader *l) {
    tr_arena_free(&l->scratch);
    tr_array_free(&l->postponed);
    tr_map_free(&l->types);
    tr_array_free(&l->owners);
    tr_map_free(&l->warned);
}

static tr_loader loader_for(tr_reading *reading, const tr_loader *outer, bool is_prefab) {
    return (tr_loader){
        .reading = reading, .error = &reading->error, .outer = outer, .is_prefab = is_prefab, .current = TR_NO_PARENT};
}

// Takes over `document`, which is NULL if the root is the caller's. Gives NULL once the errors are reported.
static tr_scene *read_root(tr_loader *l, tr_json root, tr_json_document *document, tr_prefab path) {
    l->scene = tr_try_alloc(sizeof *l->scene);
    if (!l->scene) {
        tr_loader_needs(l, tr_loader_out_of_memory(l, root));
        tr_json_free(document);
        return NULL;
    }
    *l->scene = (tr_scene){.root = root, .document = document, .path = path};
    const bool ok = tr_loader_check(l) && (!l->is_prefab || tr_loader_needs(l, tr_loader_seal(l)));
    free_loader(l);
    if (!ok) tr_scene_free(l->scene);
    return ok ? l->scene : NULL;
}

static tr_prefabs *cache_of(tr_reading *reading) {
    if (!reading->prefabs) reading->prefabs = tr_prefabs_around(reading->file);
    return reading->prefabs;
}

// ---- Files ----

static const tr_scene_importer *the_importer;

void tr_scene_set_importer(const tr_scene_importer *importer) {
    the_importer = importer;
}

static tr_json_document *load_document(tr_reading *reading, const char *file, tr_error *error) {
    if (!the_importer || !the_importer->claims(file)) return tr_json_load(file, NULL, error);
    char *path = tr_path_relative(tr_prefabs_folder(cache_of(reading)), file);
    tr_json_document *document = the_importer->import(tr_prefabs_library(cache_of(reading)), file, path, error);
    tr_free(path);
    return document;
}

// ---- Assets ----

static void tell_of_asset(tr_reading *reading, const tr_scene *scene, tr_kept_asset asset) {
    if (!reading->options.on_asset) return;
    tr_object_path path;
    asset.use.object = asset.object == TR_NO_PARENT ? "" : tr_outline_path(&scene->outline, asset.object, &path);
    reading->options.on_asset(reading->options.context, &asset.use);
}

// Without the memory, the prefab is read when it is first spawned.
static void read_later(tr_reading *reading, const tr_type *type, tr_name path) {
    if (type == TR_TYPE(tr_prefab)) (void)tr_array_try_push(&reading->named, (tr_prefab){path});
}

void tr_loader_meet_asset(void *context, tr_json json, const tr_type *type, tr_name path) {
    tr_loader *l = context;
    read_later(l->reading, type, path);
    if (!l->is_prefab && !l->reading->options.on_asset) return;
    const tr_kept_asset asset = {{.type = type, .path = path, .place = tr_json_place_of(json)}, l->current};
    tell_of_asset(l->reading, l->scene, asset);
    if (l->is_prefab && !tr_array_try_push(&l->scene->assets, asset))
        tr_loader_needs(l, tr_loader_out_of_memory(l, json));
}

// For a prefab that was in the cache.
static void retell_assets(tr_reading *reading, const tr_scene *prefab) {
    if (tr_map_get(&reading->met, prefab->path.path.hash, NULL)) return;
    tr_map_set(&reading->met, prefab->path.path.hash, (uintptr_t)prefab);
    for (size_t i = 0; i < prefab->assets.count; i++) {
        tr_kept_asset asset = prefab->assets.at[i];
        asset.use.place.file = tr_json_place_of(prefab->root).file;
        read_later(reading, asset.use.type, asset.use.path);
        tell_of_asset(reading, prefab, asset);
    }
    for (size_t i = 0; i < prefab->instances.count; i++) retell_assets(reading, prefab->instances.at[i].prefab);
}

// ---- Prefabs ----

// The instances keep their overrides, as they do any that have lost their targets.
static tr_json_document *stand_in(tr_json asked, const char *path, const char *file, tr_error *error) {
    static const char EMPTY[] =
        "{\"objects\": [{\"name\": \"Missing prefab\", \"components\": [{\"type\": \"tr_transform\"}]}]}";
    tr_json_warn(asked, "the prefab \"%s\" is missing, so its instances are empty until it is back", path);
    return tr_json_load_text(EMPTY, strlen(EMPTY), file, NULL, error);
}

// A file that cannot be opened is the fault of whoever names it.
static const tr_scene *read_prefab_file(tr_reading *reading, tr_loader *outer, tr_json asked, tr_prefab prefab) {
    const char *path = tr_name_text(prefab.path);
    tr_loader l = loader_for(reading, outer, true);
    char *file = tr_path_join(tr_prefabs_folder(cache_of(reading)), path);
    const bool is_excused = outer && tr_prefabs_allows_stand_ins(reading->prefabs) && !tr_file_exists(file);
    tr_json_document *document =
        is_excused ? stand_in(asked, path, file, l.error) : load_document(reading, file, l.error);
    tr_free(file);
    if (document) {
        tr_scene *scene = read_root(&l, tr_json_root(document), document, prefab);
        return scene ? tr_prefabs_add(reading->prefabs, scene) : NULL;
    }
    const bool is_unopened = outer && l.error->line == 0;
    if (is_unopened) tr_json_fail(asked, l.error, "the prefab \"%s\": %s", path, l.error->message);
    tr_loader_report(is_unopened ? outer : &l);
    return NULL;
}

// A broken prefab is reported once, however many instances it has.
static const tr_scene *meet_prefab(tr_reading *reading, tr_loader *outer, tr_json asked, tr_prefab prefab) {
    uint64_t met;
    if (tr_map_get(&reading->met, prefab.path.hash, &met))
        return (const tr_scene *)(uintptr_t)met; // NOLINT(performance-no-int-to-ptr)
    const tr_scene *scene = tr_prefabs_find(cache_of(reading), prefab);
    if (scene)
        retell_assets(reading, scene);
    else
        scene = read_prefab_file(reading, outer, asked, prefab);
    tr_map_set(&reading->met, prefab.path.hash, (uintptr_t)scene);
    return scene;
}

// What a prefab would call the file of `l`, which the caller frees.
static char *path_of(const tr_loader *l) {
    if (l->is_prefab) return tr_text_copy(tr_name_text(l->scene->path.path));
    const char *file = l->reading->file;
    return file && *file ? tr_path_relative(tr_prefabs_folder(cache_of(l->reading)), file) : tr_text_copy("");
}

static void add_chain(tr_text *text, const tr_loader *l, const tr_loader *first) {
    if (l != first) add_chain(text, l->outer, first);
    char *path = path_of(l);
    tr_text_printf(text, "%s -> ", path);
    tr_free(path);
}

static bool check_is_no_cycle(tr_loader *l, tr_json asked, tr_prefab prefab) {
    const tr_loader *first = l;
    while (first->outer && !tr_name_same(first->scene->path.path, prefab.path)) first = first->outer;
    if (!tr_name_same(first->scene->path.path, prefab.path)) return true;
    tr_text chain = {0};
    add_chain(&chain, l, first);
    tr_json_fail(asked, l->error, "a prefab cannot hold itself: %s%s", chain.at, tr_name_text(prefab.path));
    tr_text_free(&chain);
    return false;
}

static bool check_nesting(tr_loader *l, tr_json asked, int below) {
    for (const tr_loader *above = l; above && above->is_prefab; above = above->outer) below++;
    return below <= TR_PREFAB_MAX_NESTING ||
           tr_json_fail(asked, l->error, "prefabs are nested deeper than the limit of %d", TR_PREFAB_MAX_NESTING);
}

static bool read_path(tr_loader *l, tr_json json, tr_prefab *prefab) {
    const char *text = "";
    if (!tr_json_string(json, &text, l->error)) return false;
    if (!*text) return tr_json_mismatch(json, l->error, "the path of a prefab, from the game's folder");
    char *path = tr_try_alloc(strlen(text) + 2);
    if (!path) return tr_loader_out_of_memory(l, json);
    const bool ok = tr_try_intern(tr_path_normalize_into(path, text), &prefab->path, l->error);
    tr_free(path);
    return ok || tr_json_fail(json, l->error, "%s", l->error->message);
}

// The outermost file can be a prefab too, and so be in a cycle.
static void learn_own_path(tr_loader *l) {
    if (l->is_prefab || l->scene->instances.count > 0) return;
    char *path = path_of(l);
    l->scene->path = tr_prefab_at(path);
    tr_free(path);
}

const tr_scene *tr_loader_prefab(tr_loader *l, tr_json path) {
    tr_prefab prefab = {0};
    learn_own_path(l);
    if (!tr_loader_needs(l, read_path(l, path, &prefab) && check_is_no_cycle(l, path, prefab) &&
                                check_nesting(l, path, 1)))
        return NULL;
    const tr_scene *scene = meet_prefab(l->reading, l, path, prefab);
    return scene && tr_loader_needs(l, check_nesting(l, path, scene->nesting)) ? scene : NULL;
}

// ---- A whole reading ----

// Prefabs that fields name may well name each other. If one is broken, that is for its first spawn to say.
static void read_named(tr_reading *reading) {
    reading->options.on_error = NULL;
    while (reading->named.count > 0) {
        reading->has_stopped = false;
        meet_prefab(reading, NULL, (tr_json){0}, tr_array_pop(&reading->named));
    }
}

static void end_reading(tr_reading *reading, bool ok, tr_error *error) {
    if (!ok && error) *error = reading->first_error;
    if (ok || reading->options.on_error) read_named(reading);
    tr_prefabs_release(reading->prefabs);
    tr_map_free(&reading->met);
    tr_array_free(&reading->named);
}

const tr_scene *tr_prefabs_read(tr_prefabs *prefabs, tr_prefab prefab, tr_error *error) {
    const tr_scene *scene = tr_prefabs_find(prefabs, prefab);
    if (scene) return scene;
    prefab = tr_prefab_at(tr_name_text(prefab.path));
    if (prefab.path.hash == 0) {
        tr_error_set(error, NULL, 0, 0, "the prefab has no path");
        return NULL;
    }
    tr_reading reading = {.prefabs = tr_prefabs_hold(prefabs)};
    scene = meet_prefab(&reading, NULL, (tr_json){0}, prefab);
    end_reading(&reading, scene != NULL, error);
    return scene;
}

void tr_prefabs_retype(tr_prefabs *prefabs) {
    tr_scenes old = {0};
    tr_prefabs_withdraw(prefabs, (tr_prefab){0}, &old);
    for (size_t i = 0; i < old.count; i++) {
        tr_reading reading = {.prefabs = tr_prefabs_hold(prefabs)};
        tr_loader l = loader_for(&reading, NULL, true);
        tr_scene *scene = read_root(&l, old.at[i]->root, old.at[i]->document, old.at[i]->path);
        old.at[i]->document = NULL;
        if (scene) tr_prefabs_add(prefabs, scene);
        end_reading(&reading, false, NULL); // those that its fields name have their own turns
        tr_scene_free(old.at[i]);
    }
    tr_array_free(&old);
}

// Reads `file`, unless it is parsed already.
static tr_scene *read_scene(const char *file, tr_json root, bool is_parsed, const tr_scene_options *options,
                            tr_error *error) {
    tr_reading reading = {.file = file};
    if (options) reading.options = *options;
    reading.prefabs = tr_prefabs_hold(reading.options.prefabs);
    tr_loader l = loader_for(&reading, NULL, false);
    tr_json_document *document = is_parsed ? NULL : load_document(&reading, file, l.error);
    tr_scene *scene = NULL;
    if (tr_loader_needs(&l, is_parsed || document))
        scene = read_root(&l, document ? tr_json_root(document) : root, document, (tr_prefab){0});
    if (scene && (reading.prefabs || reading.named.count > 0 || (file && *file)))
        scene->prefabs = tr_prefabs_hold(cache_of(&reading));
    end_reading(&reading, scene != NULL, error);
    return scene;
}

tr_scene *tr_scene_read(const char *path, const tr_scene_options *options, tr_error *error) {
    TR_ASSERT(path, "tr_scene_read: the path is NULL");
    return read_scene(path, (tr_json){0}, false, options, error);
}

tr_scene *tr_scene_read_json(tr_json json, const tr_scene_options *options, tr_error *error) {
    return read_scene(tr_json_place_of(json).file, json, true, options, error);
}
