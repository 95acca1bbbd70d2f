// troupe replay: plays a recording, or verifies it.
#include "cli/command.h"
#include "cli/known.h"
#include "cli/results.h"
#include "cli/subject.h"
#include "cli/terminal.h"

#include <troupe/physics.h>
#include <troupe/unstable/app.h>
#include <troupe/unstable/json.h>
#include <troupe/unstable/recording.h>

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum { GAME, VERIFY, SEEK, PLAYER, HEADLESS, THREADS, CRASH, SAVE, SCREENSHOT, JSON, LOG, OPTION_COUNT };

static const option options[OPTION_COUNT] = {
    [GAME] = {"--game", "GAME", .help = "Play it with this game's code and assets"},
    [VERIFY] = {"--verify", .help = "Open no window, play it all and check every hash"},
    [SEEK] = {"--seek", "TICK", .help = "Start there; with no window, end there", .max = INT64_MAX},
    [PLAYER] = {"--player", "N", .help = "In a match: watch that player", .max = TR_MAX_PLAYERS - 1},
    [HEADLESS] = {"--headless", .help = "Open no window, and play as fast as possible"},
    [THREADS] = {"--threads", "N", .help = "Run systems on N threads", .min = 1, .max = TR_CONFIG_MAX_THREADS},
    [CRASH] = {"--crash", .help = "Open no window, and run the tick that the game crashed in"},
    [SAVE] = {"--save", "FILE", .help = "Write a saved game at the end, or a scene if FILE ends in .json"},
    [SCREENSHOT] = {"--screenshot", "PNG", .help = "Write a picture at the end"},
    [JSON] = {"--json", .help = "Print {ticks, hash, objects, tick_ms: {mean, p99}, ending, parting} and nothing else"},
    [LOG] = {"--log", "LEVEL", .help = "Log from this level up: debug, info, warn or error", .choices = log_levels},
};

typedef struct session {
    const char *file;
    const given *given;
    tr_recording *recording;
    tr_match_recording *match; // in place of that
    const tr_recording_info *info;
    project project;
    tr_app *app;
    const tr_replay *replay;
    const tr_match_replay *match_replay;
    bool headless;
    double seek_ms;
} session;

// Under another build of Jolt it still plays, from key frame to key frame, but cannot be verified.
static bool check_physics(const session *s, tr_error *error) {
    const char *recorded = s->info->physics_build, *own = recorded ? tr_physics_build(NULL) : NULL;
    if (!recorded || (own && strcmp(own, recorded) == 0)) return true;
    tr_error_set(error, s->file, 0, 0,
                 "its rigid bodies were simulated by %s, and this troupe has %s: they replay exactly under the same "
                 "build only",
                 recorded, own ? own : "no physics that it can load");
    if (!s->given[VERIFY].text) tr_log(TR_LOG_WARN, "%s: %s", s->file, error->message);
    return !s->given[VERIFY].text;
}

static bool open_match(session *s, tr_error *error) {
    if (!(s->match = tr_match_recording_open(s->file, error))) return false;
    s->info = &tr_match_recording_info_of(s->match)->recording;
    return !s->given[VERIFY].text || tr_match_recording_check(s->match, error);
}

static bool open_run(session *s, tr_error *error) {
    if (!(s->recording = tr_recording_open(s->file, error))) return false;
    s->info = tr_recording_info_of(s->recording);
    if (s->given[PLAYER].text) return tr_error_set(error, s->file, 0, 0, "--player is for a match recording");
    return (!s->given[VERIFY].text || tr_recording_check(s->recording, error)) && check_physics(s, error);
}

static bool open_recording(session *s, tr_error *error) {
    if (!(is_match_file(s->file) ? open_match : open_run)(s, error)) return false;
    if (s->info->fault) tr_log(TR_LOG_WARN, "%s: %s", s->file, s->info->fault->message);
    return s->given[SEEK].number <= s->info->steps ||
           tr_error_set(error, s->file, 0, 0, "there is no tick %" PRIu64 ": the recording ends at tick %" PRIu64,
                        s->given[SEEK].number, s->info->steps);
}

// No code runs for a FILE, so its assets may come from wherever they are likeliest to be.
static bool open_assets(session *s, tr_error *error) {
    const char *game = s->given[GAME].text;
    if (!project_open(&s->project, game ? game : s->file, error)) return false;
    char folder[PATH_MAX];
    if (!game && find_known_folder(s->info, folder)) memcpy(s->project.folder, folder, sizeof folder);
    s->project.config->scene = NULL;
    return true;
}

static bool open_game(session *s, tr_error *error) {
    const char *game = s->given[GAME].text;
    char folder[PATH_MAX];
    if (!game && !find_known_folder(s->info, folder))
        return tr_error_set(error, s->file, 0, 0,
                            "this is a recording of \"%s\", which has moved or which you have not run here: "
                            "name its folder with --game",
                            s->info->game);
    if (!game) tr_log(TR_LOG_INFO, "playing it with the game in %s", folder);
    if (!project_open(&s->project, game ? game : folder, error)) return false;
    if (s->project.file) return tr_error_set(error, game, 0, 0, "this is no game: name a folder with a troupe.json");
    if (*s->info->game && strcmp(s->project.config->id, s->info->game) != 0)
        tr_log(TR_LOG_WARN, "%s: this is a recording of \"%s\", and the game is \"%s\"", s->file, s->info->game,
               s->project.config->id);
    if (game) remember_project(&s->project);
    return true;
}

static bool start(session *s, tr_error *error) {
    const given *given = s->given;
    const bool of_file = made_from_file(s->info);
    if (!(of_file ? open_assets : open_game)(s, error)) return false;
    tr_config *config = s->project.config;
    if (given[THREADS].text) config->threads = (int)given[THREADS].number;
    if (!given[LOG].text) tr_set_log_level(config->log_level);
    const tr_code_result code = of_file ? TR_CODE_NONE : project_load_code(&s->project, error);
    if (code == TR_CODE_FAILED) return false;

    catch_interrupts();
    s->app = tr_app_create(
        config, &(tr_app_options){.headless = s->headless, .fit_view = code == TR_CODE_NONE, .settings = ""}, error);
    if (s->app && s->match) s->match_replay = tr_app_replay_match(s->app, s->match, (int)given[PLAYER].number, error);
    if (s->app && !s->match) s->replay = tr_app_replay(s->app, s->recording, given[VERIFY].text != NULL, error);
    return s->replay || s->match_replay;
}

static uint64_t position_of(const session *s) {
    return s->match ? tr_match_replay_place(s->match_replay).step : tr_replay_position(s->replay);
}

static bool play_to_the_end(const session *s, tr_error *error) {
    while (!interrupted() && tr_app_update(s->app)) {
        if (s->headless && progress_due())
            progress_show("tick %" PRIu64 " of %" PRIu64, position_of(s), s->info->steps);
    }
    progress_end();
    const tr_error *failure = tr_app_report_of(s->app).failure;
    if (failure) *error = *failure;
    if (!failure && s->given[VERIFY].text && position_of(s) < s->info->steps)
        return tr_error_set(error, s->file, 0, 0, "interrupted at tick %" PRIu64, position_of(s));
    return !failure;
}

static bool seek_timed(session *s, uint64_t step, tr_error *error) {
    const clock_t began = clock();
    const bool ok = tr_app_seek(s->app, step, error);
    s->seek_ms = (double)(clock() - began) * 1000 / CLOCKS_PER_SEC;
    return ok;
}

static bool play(session *s, tr_error *error) {
    const given *given = s->given, *seek = &given[SEEK];
    if (given[SCREENSHOT].text && !seek->text) tr_app_expect_screenshot(s->app);
    if (given[VERIFY].text && !play_to_the_end(s, error)) return false;
    if (seek->text && !seek_timed(s, seek->number, error)) return false;
    if (given[CRASH].text) {
        if (!tr_app_replay_crash(s->app, error)) return false;
        tr_log(TR_LOG_INFO, "the tick that the recorded game crashed in ran to its end");
    }
    return given[VERIFY].text || given[CRASH].text || (s->headless && seek->text) || play_to_the_end(s, error);
}

static bool print_json(FILE *to, const session *s, tr_error *error) {
    const tr_parting of_match = {.types_changed = s->match && tr_match_replay_place(s->match_replay).types_changed};
    const tr_parting *parting = s->match ? &of_match : tr_replay_parting(s->replay);
    begin_summary(to, s->app);
    fprintf(to, ", \"ending\": \"%s\", \"types_changed\": %s, \"parting\": ", recording_endings[s->info->ending],
            parting->types_changed ? "true" : "false");
    if (parting->parted) {
        fprintf(to, "{\"first\": %" PRIu64 ", \"last\": %" PRIu64 ", \"field\": ", parting->first, parting->last);
        tr_json_print_string(to, parting->field);
    }
    fputs(parting->parted ? "}" : "null", to);
    if (s->given[SEEK].text) {
        fputs(", \"seek_ms\": ", to);
        print_milliseconds(to, s->seek_ms);
    }
    return end_summary(to, error);
}

// It holds states and no input, so there is nothing to part from.
static bool judge_match(const session *s, bool quietly) {
    if (tr_match_replay_place(s->match_replay).types_changed)
        tr_log(TR_LOG_WARN, "%s: the game's types have changed since, and what it lacks has its default", s->file);
    if (s->given[VERIFY].text && !quietly)
        printf("%s: all %" PRIu64 " ticks read and play as they were recorded\n", s->file, s->info->steps);
    return true;
}

// A window has told of a parting as it was found.
static bool give_verdict(const session *s, bool quietly, tr_error *error) {
    if (s->match) return judge_match(s, quietly);
    const tr_parting *found = tr_replay_parting(s->replay);
    const char *parting = found->text;
    if (s->given[VERIFY].text && found->types_changed && !found->parted)
        return tr_error_set(error, s->file, 0, 0, "%s, and those are as recorded", parting);
    if (s->given[VERIFY].text && found->parted && !*found->field)
        return tr_error_set(error, s->file, 0, 0,
                            "%s, and no key frame shows how: to see the fields, replay it with --headless --seek "
                            "%" PRIu64
                            " --save FILE under the old code and the new, and compare those with troupe diff",
                            parting, found->last);
    if (s->given[VERIFY].text && *parting) return tr_error_set(error, s->file, 0, 0, "%s", parting);
    if (*parting && s->headless) tr_log(TR_LOG_WARN, "%s: %s", s->file, parting);
    if (s->given[VERIFY].text && !quietly)
        printf("%s: all %" PRIu64 " ticks play as they were recorded\n", s->file, s->info->steps);
    return true;
}

static int replay(const call *call) {
    const given *given = call->options;
    FILE *json = given[JSON].text ? reserve_standard_output() : NULL;
    if (given[LOG].text) tr_set_log_level((tr_log_level)given[LOG].number);

    session s = {.file = call->operand, .given = given};
    s.headless = given[HEADLESS].text || given[VERIFY].text || given[CRASH].text;
    tr_error error;
    const bool ok = open_recording(&s, &error) && check_files(NULL, given[SAVE].text, given[SCREENSHOT].text, &error) &&
                    start(&s, &error) && play(&s, &error) &&
                    write_files(s.app, given[SAVE].text, given[SCREENSHOT].text, &error) &&
                    (!json || print_json(json, &s, &error)) && give_verdict(&s, json != NULL, &error);
    if (!ok) tr_error_print(&error);
    tr_app_destroy(s.app);
    project_close(&s.project);
    tr_recording_close(s.recording);
    tr_match_recording_close(s.match);
    return ok ? STATUS_FINE : STATUS_BAD_DATA;
}

const command replay_command = {
    .name = "replay",
    .operand = "FILE",
    .summary = "Play a recording, or verify it",
    .details =
        "Plays a FILE that --record wrote, of a run or a match. It looks for the game among those you have run,\n"
        "and never in a folder that the file names. Ticks count as for \"run\", paused and rewound ones too.\n"
        "\n"
        "In the window, Space pauses; Left and Right step while paused and else seek five seconds; Up and Down\n"
        "change the speed; B plays backwards; Home, End, the digits and a click on the timeline jump.\n"
        "In a match, F4 goes on to the next player.",
    .options = options,
    .option_count = OPTION_COUNT,
    .run = replay,
};
