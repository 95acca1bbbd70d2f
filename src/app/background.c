// The threads of background loads.
#include "app/background.h"

static void *read_file(void *argument) {
    tr_load *load = argument;
    load->ok = tr_level_file_read(&load->file, &load->error);
    load->finished = true;
    return NULL;
}

static void start_first(const tr_loads *queue) {
    tr_load *load = queue->count > 0 ? queue->at[0] : NULL;
    if (!load || load->started) return;
    load->started = true;
    load->has_thread = pthread_create(&load->thread, NULL, read_file, load) == 0;
    if (!load->has_thread) read_file(load);
}

static void join(tr_load *load) {
    if (load->has_thread) pthread_join(load->thread, NULL);
    load->has_thread = false;
}

static tr_load *take_out(tr_loads *queue, size_t index) {
    tr_load *load = queue->at[index];
    tr_array_remove(queue, index);
    return load;
}

void tr_loads_add(tr_loads *queue, tr_scene_change change, uint64_t asked, tr_level_file file) {
    tr_load *load = tr_alloc(sizeof *load);
    change.name = tr_name_text(tr_intern(change.name));
    *load = (tr_load){.change = change, .asked = asked, .file = file};
    load->file.reading = &load->reading;
    tr_array_push(queue, load);
    start_first(queue);
}

bool tr_loads_have(const tr_loads *queue, tr_change_kind kind, const char *name) {
    for (size_t i = 0; i < queue->count; i++)
        if (queue->at[i]->change.kind == kind && strcmp(queue->at[i]->change.name, name ? name : "") == 0) return true;
    return false;
}

tr_load *tr_loads_take(tr_loads *queue, bool wait) {
    start_first(queue);
    if (queue->count == 0 || !(wait || queue->at[0]->finished)) return NULL;
    tr_load *load = take_out(queue, 0);
    join(load);
    return load;
}

void tr_loads_cancel(tr_loads *queue, size_t index, tr_loads *cancelled) {
    tr_load *load = take_out(queue, index);
    load->reading.cancelled = true;
    tr_array_push(cancelled, load);
}

void tr_loads_reap(tr_loads *cancelled, bool wait) {
    for (size_t i = cancelled->count; i-- > 0;)
        if (wait || !cancelled->at[i]->has_thread || cancelled->at[i]->finished) tr_load_free(take_out(cancelled, i));
}

void tr_load_free(tr_load *load) {
    join(load);
    tr_level_file_free(&load->file);
    tr_free(load);
}
