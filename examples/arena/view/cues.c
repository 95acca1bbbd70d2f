// Turning the match's cues into effects, marks and speech. A cue that is cancelled takes its mark with it. The rest
// is brief, and left to run its course.
#include "match/match.h"
#include "view/scenery.h"

static const float HOLE_RADIUS = 0.07f, SUBTITLE_SECONDS = 1.8f;

/// A cue, and all that showing it takes.
typedef struct Showing {
    Scenery *scenery;
    tr_world *stage;
    const tr_world *w;
    const tr_cue *cue;
    tr_audio *audio;           ///< NULL while another world is heard in place of this one.
    const StandIn *source;     ///< Never NULL, though its objects may be none.
    const Repertoire *effects; ///< The source's, or an empty one.
    Team team;
} Showing;

static void play_at(const Showing *s, const char *path, tr_vec3 position) {
    tr_defer(s->stage, Play, .effect = tr_prefab_at(path), .position = position, .team = s->team);
}

static void leave_mark(const Showing *s, MarkKind kind, tr_vec3 at, tr_vec3 normal, float radius) {
    Contact contact = {.kind = kind, .at = at, .normal = normal, .radius = radius, .cue = s->cue->id};
    if (fit_contact(s->w, &contact)) tr_queue_push(s->stage, TR_TYPE(Contact), &contact);
}

static void show_firing(const Showing *s) {
    tr_each_mut (s->stage, s->source->look, Likeness, is) is->since_shot = 0;
    tr_defer(s->stage, Play, .effect = s->effects->muzzle, .on = muzzle_of(s->stage, s->source), .attached = true,
             .team = s->team);
}

static void show_shot(const Showing *s, const Shot *shot) {
    static const char *const impacts[] = {
        [STRUCK_WORLD] = "assets/effects/ricochet.json",
        [STRUCK_BODY] = "assets/effects/wound.json",
        [STRUCK_BARRIER] = "assets/effects/deflect.json",
    };
    show_firing(s);
    // A shot that ends at the camera would fill the view, so it is shown only from further off.
    const bool at_camera = tr_vec3_distance(shot->to, eye_of(s->w, viewed_hero(s->w))) < 1.5f;
    const tr_vec3 from = muzzle_position(s->stage, s->source),
                  to = tr_vec3_approach(shot->to, from, at_camera ? 2.5f : 0);
    tr_defer(s->stage, Play, .effect = s->effects->tracer, .position = to, .facing = tr_vec3_sub(from, to),
             .scale = tr_v3(1, 1, tr_max(tr_vec3_distance(from, to), 0.01f)), .team = s->team);
    if (shot->struck != STRUCK_NOTHING && !at_camera)
        play_at(s, impacts[shot->struck], tr_vec3_add(shot->to, tr_vec3_scale(shot->normal, 0.12f)));
    if (shot->struck == STRUCK_WORLD) leave_mark(s, MARK_HOLE, shot->to, shot->normal, HOLE_RADIUS);
}

// What a hero sets off around itself is a shock, with no flames.
static void show_blast(const Showing *s, const Blast *blast) {
    const bool burns = !tr_has(s->w, s->cue->source, Hero);
    tr_defer(s->stage, Play, .effect = tr_prefab_at(burns ? "assets/effects/blast.json" : "assets/effects/shock.json"),
             .position = tr_vec3_add(blast->at, tr_vec3_scale(blast->normal, 0.25f)), .team = blast->team,
             .scale = tr_v3(blast->radius, blast->radius, blast->radius));
    leave_mark(s, MARK_SCORCH, blast->at, blast->normal, blast->radius * 0.4f);
}

static void show_hit(const Showing *s, const Hit *hit) {
    const Seat *own = viewed_seat(s->w);
    const tr_vec3 nowhere = {0};
    if (!hit->heals)
        tr_each_mut (s->stage, s->source->look, Likeness, is) is->since_hurt = 0;
    if (!own || hit->heals) return;
    if (tr_same(s->cue->source, own->hero))
        play_at(s, "assets/effects/hurt.json", nowhere);
    else if (hit->by == own->number && hit->fatal && tr_has(s->w, s->cue->source, Hero))
        play_at(s, "assets/effects/kill.json", nowhere);
    else if (hit->by == own->number)
        play_at(s, hit->critical ? "assets/effects/critical.json" : "assets/effects/hit.json", nowhere);
}

// ---- Speech ----

static const Phrase *phrase_for(const Showing *s, Line line) {
    tr_each_object (s->stage, speaker, .type = TR_TYPE(Voice)) {
        if (line <= LINE_ULTIMATE && !tr_same(speaker, s->source->look)) continue;
        const Voice *voice = tr_get(s->stage, speaker, Voice);
        const Phrase *phrases = tr_list_items(s->stage, &voice->phrases);
        for (size_t i = 0; i < voice->phrases.count; i++)
            if (phrases[i].line == line) return &phrases[i];
    }
    return NULL;
}

// One line is heard at a time. A more important one cuts it short, and any other is dropped.
static void say(const Showing *s, VoiceLine said) {
    const Seat *own = viewed_seat(s->w);
    const Phrase *phrase = phrase_for(s, said.line);
    const Likeness *speaker = tr_get(s->stage, s->source->look, Likeness);
    const float earshot = said.line == LINE_ULTIMATE ? 70 : 18;
    const uint64_t now = tr_tick_count(s->stage);
    if (!phrase || (speaker && speaker->distance > earshot)) return;
    if (said.audience != TEAM_NONE && said.audience != (own ? own->team : TEAM_BLUE)) return;
    if (now < s->scenery->speech.until && said.line <= s->scenery->speech.line) return;

    const tr_sound_cue sound =
        tr_value(tr_sound_cue, .sound = phrase->sound, .bus = tr_intern("voice"), .priority = 1,
                 .positional = speaker != NULL, .min_distance = earshot / 2, .max_distance = 2 * earshot);
    tr_cue heard = {s->scenery->speech.cue, tr_tick_count(s->w), s->cue->source, TR_TYPE(tr_sound_cue), &sound, true};
    if (s->audio) tr_audio_cue(s->audio, s->w, &heard);
    heard.id = s->scenery->speech.cue = s->cue->id;
    heard.cancelled = false;
    if (s->audio) tr_audio_cue(s->audio, s->w, &heard);
    s->scenery->speech.line = said.line;
    s->scenery->speech.text = phrase->text;
    s->scenery->speech.until = now + (uint64_t)((phrase->text.hash ? SUBTITLE_SECONDS : 0.5f) / tr_dt(s->w));
}

static void show_ability(const Showing *s, AbilitySlot slot) {
    tr_defer(s->stage, Play, .effect = s->effects->acts[slot].start, .on = s->source->look, .team = s->team);
    if (slot == SLOT_ULTIMATE) say(s, (VoiceLine){LINE_ULTIMATE, TEAM_NONE});
}

// ---- Any cue ----

static void show(const Showing *s) {
    const tr_cue *cue = s->cue;
    if (cue->type == TR_TYPE(Shot)) show_shot(s, cue->data);
    if (cue->type == TR_TYPE(Launch)) show_firing(s);
    if (cue->type == TR_TYPE(Blast)) show_blast(s, cue->data);
    if (cue->type == TR_TYPE(Hit)) show_hit(s, cue->data);
    if (cue->type == TR_TYPE(AbilityUsed)) show_ability(s, tr_cue_as(cue, AbilityUsed)->slot);
    if (cue->type == TR_TYPE(VoiceLine)) say(s, *tr_cue_as(cue, VoiceLine));
    const Shatter *shatter = tr_cue_as(cue, Shatter);
    if (shatter)
        tr_defer(s->stage, Play, .position = tr_vec3_add(shatter->at, tr_v3(0, 0.6f, 0)), .team = shatter->team,
                 .effect = tr_prefab_at(shatter->team == TEAM_NONE ? "assets/effects/splinter.json"
                                                                   : "assets/effects/shatter.json"));
}

void view_cue(tr_app *app, const tr_world *w, const tr_cue *cue) {
    Scenery *scenery = scenery_of(w);
    if (!scenery) return;
    if (cue->cancelled) {
        tr_defer(scenery->world, Contact, .cue = cue->id, .cancelled = true);
        return;
    }
    const bool heard = app && (!tr_app_highlight(app) || tr_app_highlight(app) == w);
    tr_audio *audio = heard ? tr_app_audio(app) : NULL;
    catch_up(scenery, w, tr_tick_count(w) - 1, audio); // so its next tick is the one that shows this

    const StandIn nobody = {0}, *source = stand_in_of(scenery, cue->source);
    const Repertoire none = tr_value(Repertoire);
    const Repertoire *effects = source ? tr_get(scenery->world, source->look, Repertoire) : NULL;
    show(&(Showing){scenery, scenery->world, w, cue, audio, source ? source : &nobody, effects ? effects : &none,
                    allegiance_of(w, cue->source).team});
}
