// Describing a schedule in words.
#include "base/text.h"
#include "sim/profile.h"

#include <troupe/unstable/schedule.h>

#include <stdlib.h>

typedef struct description {
    tr_schedule schedule;
    TR_ARRAY(tr_schedule_entry) entries;
    TR_ARRAY(tr_schedule_wait) waits; // of all entries, in their order
    TR_ARRAY(const char *) groups;
    TR_ARRAY(char *) texts;
} description;

// What a system does through a term, in the words before and after the name of its type.
static const char *const deeds[][2] = {
    [TR_ACCESS_READ_] = {"reads ", ""},
    [TR_ACCESS_WRITE_] = {"writes ", ""},
    [TR_ACCESS_CHANGED_] = {"reads changed ", ""},
    [TR_ACCESS_READ_OPTIONAL_] = {"reads optional ", ""},
    [TR_ACCESS_WRITE_OPTIONAL_] = {"writes optional ", ""},
    [TR_ACCESS_READ_SINGLE_] = {"reads the singleton ", ""},
    [TR_ACCESS_WRITE_SINGLE_] = {"writes the singleton ", ""},
    [TR_ACCESS_READ_ANY_] = {"reads any ", ""},
    [TR_ACCESS_WRITE_ANY_] = {"writes any ", ""},
    [TR_ACCESS_PUSH_] = {"pushes to the ", " queue"},
    [TR_ACCESS_DRAIN_] = {"drains the ", " queue"},
    [TR_ACCESS_PEEK_] = {"peeks at the ", " queue"},
    [TR_ACCESS_COMMAND_] = {"gives commands", ""},
    [TR_ACCESS_WORLD_] = {"has the whole world", ""},
};

static const char *keep(description *d, char *text) {
    tr_array_push(&d->texts, text);
    return text;
}

static const char *deed(description *d, const tr_term *term) {
    const char *const *words = deeds[term->access];
    return keep(d, tr_text_format("%s%s%s", words[0], term->type ? term->type->type.c_name : "", words[1]));
}

static const char *why_not_split(description *d, const tr_system *system) {
    const tr_term *term = system->alone ? system->alone : system->unsplit;
    if (!term) return system->splits ? "" : "it runs once";
    const char *which = "";
    if (system->alone && term->type)
        which = term->type->has_lists ? ", whose lists or strings may grow" : ", which may move any subtree";
    else if (term == system->primary)
        which = ", of which an object can have several";
    return keep(d, tr_text_format("it %s%s", deed(d, term), which));
}

static const char *why_waiting(description *d, const tr_system *earlier, const tr_system *later, tr_bond bond) {
    if (tr_names_have(&later->after, (tr_name){earlier->key}))
        return keep(d, tr_text_format("%s has .after %s", later->name, earlier->name));
    if (tr_system_precedes(earlier, later))
        return keep(d, tr_text_format("%s has .before %s", earlier->name, later->name));
    if (!bond.earlier) return keep(d, tr_text_format("%s runs alone", earlier->alone ? earlier->name : later->name));
    if (bond.kind == TR_BOND_NOT_BEFORE)
        return keep(d, tr_text_format("each %s, and %s's come first", deed(d, bond.later), earlier->name));
    return keep(
        d, tr_text_format("%s %s, and %s %s", earlier->name, deed(d, bond.earlier), later->name, deed(d, bond.later)));
}

static void add_system(description *d, const tr_scheduled *first_of_phase, const tr_scheduled *entry) {
    const tr_system *system = entry->system;
    const size_t before = d->waits.count;
    for (const tr_scheduled *other = first_of_phase; entry->wave && other < entry; other++) {
        if (other->order > entry->order) continue;
        const tr_bond bond = tr_bond_of(other->system, system);
        if (tr_wave_after(other, bond) == entry->wave)
            tr_array_push(&d->waits,
                          (tr_schedule_wait){other->system->name, why_waiting(d, other->system, system, bond)});
    }
    const tr_sharing beside = system->splits ? TR_SHARING_SPLIT : TR_SHARING_ONE_THREAD;
    tr_array_push(&d->entries, (tr_schedule_entry){.name = system->name,
                                                   .phase = tr_stage_name(tr_stage_of_phase(system->phase)),
                                                   .wave = (int)entry->wave + 1,
                                                   .sharing = system->alone ? TR_SHARING_ALONE : beside,
                                                   .reason = why_not_split(d, system),
                                                   .wait_count = d->waits.count - before});
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const tr_schedule_entry *)a)->name, ((const tr_schedule_entry *)b)->name);
}

static void add_hooks(description *d, const tr_world *w, tr_hook_ hook, tr_stage stage) {
    const size_t first = d->entries.count;
    for (size_t id = 1; id < w->types.count; id++)
        if ((w->types.at[id]->hooks & TR_HOOK_BIT(hook)) && tr_hook_scope(w->sim, id) != TR_SCOPE_NOTHING)
            tr_array_push(&d->entries, (tr_schedule_entry){.name = tr_hook_name(w->types.at[id], hook),
                                                           .phase = tr_stage_name(stage),
                                                           .sharing = TR_SHARING_ALONE,
                                                           .reason = "it is a hook"});
    if (d->entries.count > first)
        qsort(d->entries.at + first, d->entries.count - first, sizeof *d->entries.at, by_name);
}

static void add_groups(description *d) {
    tr_systems systems = {0};
    tr_names seen = {0};
    tr_systems_list(&systems);
    for (size_t i = 0; i < systems.count; i++) {
        const tr_names *groups = &systems.at[i]->groups;
        for (size_t j = 0; j < groups->count; j++) {
            if (tr_names_have(&seen, groups->at[j]) || tr_name_same(groups->at[j], tr_intern(TR_EVERYWHERE))) continue;
            tr_array_push(&seen, groups->at[j]);
            tr_array_push(&d->groups, tr_name_text(groups->at[j]));
        }
    }
    tr_array_free(&seen);
    tr_array_free(&systems);
}

tr_schedule *tr_schedule_describe(tr_world *w) {
    TR_ASSERT(w->hook_depth == 0, "tr_schedule_describe: called from a hook or a system: call it between ticks");
    tr_schedule_update(w);
    const tr_sim *sim = w->sim;
    description *d = tr_alloc_zero(sizeof *d);
    add_hooks(d, w, TR_INPUT_, TR_STAGE_ON_INPUT);
    add_hooks(d, w, TR_UPDATE_, TR_STAGE_ON_UPDATE);
    for (size_t phase = 0; phase < TR_PHASE_COUNT; phase++)
        for (size_t i = sim->phase_starts[phase]; i < sim->phase_starts[phase + 1]; i++)
            add_system(d, &sim->schedule.at[sim->phase_starts[phase]], &sim->schedule.at[i]);
    add_hooks(d, w, TR_LATE_UPDATE_, TR_STAGE_ON_LATE_UPDATE);
    add_groups(d);

    for (size_t i = 0, waits = 0; i < d->entries.count; waits += d->entries.at[i++].wait_count)
        if (d->entries.at[i].wait_count) d->entries.at[i].waits = d->waits.at + waits;
    d->schedule = (tr_schedule){d->entries.at, d->entries.count, d->groups.at, d->groups.count};
    return &d->schedule;
}

void tr_schedule_free(tr_schedule *schedule) {
    description *d = (description *)schedule;
    if (!d) return;
    for (size_t i = 0; i < d->texts.count; i++) tr_free(d->texts.at[i]);
    tr_array_free(&d->texts);
    tr_array_free(&d->groups);
    tr_array_free(&d->waits);
    tr_array_free(&d->entries);
    tr_free(d);
}
