// The limits of a game's configuration, code, scripts, stage, grids and tokens.
#include "faults/stated.h"

#include "app/code_build.h"
#include "app/code_sources.h"
#include "app/taping.h"

#include <troupe/behavior.h>
#include <troupe/statescript.h>
#include <troupe/unstable/assets.h>

// ---- The configuration and the code ----

static tr_config *configure_with(const char *members, size_t amount, tr_error *error) {
    return tr_config_load(write_pattern("game/troupe.json", test_format("{'troupe': 1, %s}", members), amount), error);
}

static bool configure(size_t amount, tr_error *error) {
    return configure_with(limit_text, amount, error);
}

static bool find_sources(size_t amount, tr_error *error) {
    for (size_t i = 0; i < amount; i++) test_write_text(test_format("game/many/%zu.c", i), "");
    return tr_find_sources(configure_with("'code': ['many']", 0, error), &(tr_paths){0}, NULL, error);
}

// The first load is the game's start.
static bool reload(size_t times, size_t size, tr_error *error) {
    const char *source = test_write_text("empty.c", test_format("char empty[%zu];", size));
    const char *module = test_scratch_path("empty.so"), *compiler = getenv("CC") ? getenv("CC") : "cc";
    assert_int_equal(system(test_format("'%s' -shared -fPIC -o '%s' '%s'", compiler, module, source)), 0); // NOLINT
    tr_built built = {.folder = (char *)test_scratch_path(".")};
    built.module = (void *)test_read_bytes(module, &built.size);
    for (size_t i = 0; i <= times; i++) {
        tr_code_module loaded;
        if (!tr_module_load(&built, &loaded, error)) return false;
        tr_module_succeed(loaded);
    }
    return true;
}

static bool reload_code(size_t amount, tr_error *error) {
    return reload(amount, 1, error);
}

static bool reload_large_code(size_t amount, tr_error *error) {
    return reload(4, nearly(amount, 1 << 20) / 4, error);
}

// ---- A running game ----

static tr_app *start(const char *script, tr_error *error) {
    const tr_app_options options = {.headless = true, .input = script, .save_folder = test_scratch_path("saves")};
    return tr_app_create(configure_with("", 0, error), &options, error);
}

static bool push_scenes(size_t amount, tr_error *error) {
    tr_app *app = start(NULL, error);
    while (tr_app_depth(app) < amount)
        if (!tr_app_change(app, &(tr_scene_change){.kind = TR_CHANGE_PUSH, .name = ""}, error)) return false;
    return true;
}

static bool ask_for_changes(size_t amount, tr_error *error) {
    tr_world *w = tr_world_create(NULL);
    tr_scene_change asked[TR_MAX_CHANGES];
    for (size_t i = 0; i < amount; i++) tr_save_game(w, test_format("%zu", i));
    tr_tick(w);
    return tr_changes_asked(w, 1, asked, TR_MAX_CHANGES) == amount;
}

static bool name_slot(size_t amount, tr_error *error) {
    const tr_scene_change save = {.kind = TR_CHANGE_SAVE, .name = test_format("%*s", (int)amount, "?")};
    return tr_app_change(start(NULL, error), &save, error);
}

static bool play_spaced_script(size_t amount, tr_error *error) {
    return start(write_spaced("a.input", "1 end\n", amount), error);
}

static bool script_players(size_t amount, tr_error *error) {
    return start(test_write_text("a.input", test_format("1 @%zu jump 1\n", amount - 1)), error);
}

static bool note_state(size_t amount, tr_error *error) {
    const tr_app_options options = {.headless = true, .game = &(tr_game){.state_size = amount, .plain_state = true}};
    tr_bytes note = {0};
    tr_step_note_write(tr_app_create(configure_with("", 0, error), &options, error), 0, &note);
    return note.count > amount;
}

// A file that is past the limit is only warned of.
static bool load_settings(const char *path, tr_error *error) {
    const tr_app_options options = {.headless = true, .settings = path};
    return tr_setting_bool(tr_app_create(configure_with("", 0, error), &options, error), "mouse.invert");
}

static bool load_spaced_settings(size_t amount, tr_error *error) {
    return load_settings(write_spaced("settings.json", "{'mouse.invert': true}", amount), error);
}

static bool load_many_settings(size_t amount, tr_error *error) {
    return load_settings(write_pattern("settings.json", "{'mouse.invert': true, <'a@': 1,>}", amount - 1), error);
}

// ---- Statescript ----

// For lines and leaves, by their sizes.
TR_STRUCT(Bytes64, (uint8_t, bytes[64]));
TR_STRUCT(Bytes65, (uint8_t, bytes[65]));
TR_STRUCT(Bytes512, (uint8_t, bytes[512]));
TR_STRUCT(Bytes513, (uint8_t, bytes[513]));

static bool check_script(tr_error *error) {
    return tr_assets_check(tr_assets_create(test_scratch_path(".")), TR_TYPE(tr_statescript_file),
                           tr_intern("a.states"), error);
}

static bool read_script(size_t amount, tr_error *error) {
    write_pattern("a.states", test_format("statescript 1\n%s\n", limit_text), amount);
    return check_script(error);
}

static bool read_spaced_script(size_t amount, tr_error *error) {
    write_spaced("a.states", "statescript 1\nwait 1\n", amount);
    return check_script(error);
}

static bool add_lines(size_t amount, tr_error *error) {
    limit_text = "var a = 0\n<a = 1\n>";
    return read_script(amount - 3, error); // with the first two lines, and the script's end
}

static bool nest_blocks(size_t amount, tr_error *error) {
    limit_text = "var a = 0\n";
    for (int i = 0; i < (int)amount; i++) limit_text = test_format("%s%*sif a == 0:\n", limit_text, i, "");
    limit_text = test_format("%s%*swait 1", limit_text, (int)amount, "");
    return read_script(0, error);
}

static bool use_scripts(size_t amount, tr_error *error) {
    for (size_t i = 0; i < amount; i++) test_write_text(test_format("%zu.states", i), "statescript 1\n");
    return read_script(amount - 1, error);
}

// A sum of n numbers has 2n - 1 parts, and a minus before it one more.
static bool add_parts(size_t amount, tr_error *error) {
    limit_text = amount % 2 ? "var a = 0\na = a< + a>" : "var a = 0\na = -a< + a>";
    return read_script((amount - 1) / 2, error);
}

// ---- Behaviour trees ----

static bool check_tree(tr_error *error) {
    return tr_assets_check(tr_assets_create(test_scratch_path(".")), TR_TYPE(tr_behavior_file), tr_intern("a.tree"),
                           error);
}

static bool read_tree(size_t amount, tr_error *error) {
    write_pattern("a.tree", test_format("behavior 1\n%s\n", limit_text), amount);
    return check_tree(error);
}

static bool read_spaced_tree(size_t amount, tr_error *error) {
    write_spaced("a.tree", "behavior 1\nwait\n", amount);
    return check_tree(error);
}

static bool add_nodes(size_t amount, tr_error *error) {
    limit_text = "sequence\n<  wait\n>";
    return read_tree(amount - 2, error);
}

static bool nest_nodes(size_t amount, tr_error *error) {
    limit_text = "";
    for (int i = 0; i < (int)amount; i++)
        limit_text = test_format("%s%*s%s\n", limit_text, i, "", i + 1 < (int)amount ? "sequence" : "wait");
    return read_tree(0, error);
}

static bool define_leaf(size_t amount, tr_error *error) {
    tr_define_leaf_(tr_type_find(test_format("Bytes%zu", amount)), &(tr_leaf_definition_){"large", .tests = true});
    limit_text = "large";
    return read_tree(0, error);
}

// ---- Grids and tokens ----

static bool make_wide_grid(size_t amount, tr_error *error) {
    return tr_pathfinder_create((int)amount, 1, calloc(amount, 1), true, error);
}

static bool make_large_grid(size_t amount, tr_error *error) {
    enum { SIDE = 2048 };
    return tr_pathfinder_create(SIDE, (int)(amount + SIDE - 1) / SIDE, memset(malloc(amount + SIDE), 1, amount + SIDE),
                                true, error);
}

static bool make_token(size_t servers, size_t user_data, uint64_t match, tr_error *error) {
    const char *addresses[servers];
    for (size_t i = 0; i < servers; i++) addresses[i] = "127.0.0.1:1";
    const tr_token_key key = tr_token_key_make();
    const tr_token_options desc = {
        &key, addresses, servers, .user_data = calloc(user_data, 1), .user_data_size = user_data, .match = match};
    return tr_token_make(&desc, &(tr_token){0}, error);
}

static bool list_servers(size_t amount, tr_error *error) {
    return make_token(amount, 1, 0, error);
}

static bool attach_user_data(size_t amount, tr_error *error) {
    return make_token(1, amount, limit_text != NULL, error);
}

const limit game_limits[] = {
    {"configuration.md: In the desktop's points,", configure, "16384", .text = "'window': {'width': #}"},
    {"configuration.md: can go back,", configure, "1000000", .text = "'history': #"},
    {"configuration.md: Threads that run systems,", configure, "256", .text = "'threads': #"},
    {"configuration.md: #volumes-and-voices),", configure, "256", .text = "'voices': #"},
    {"configuration.md: | `input` | None |", configure, "1024", .text = "'input': {<'a@': 'space',>}"},
    {"configuration.md: (#players),", configure, "16", .text = "'local_players': #"},
    {"settings.md: A game lists", configure, "1024", .text = "'settings': {<'a@': 1,>}"},
    {"settings.md: a flag, or text of", configure, "4096", .text = "'settings': {'a': '<a>'}"},
    {"rollback.md: The most players,", configure, "4", .text = "'rollback': {'peers': #}"},
    {"rollback.md: own input waits,", configure, "30", .text = "'rollback': {'input_delay': #}"},
    {"rollback.md: run on guesses,", configure, "60", .text = "'rollback': {'prediction': #}"},
    {"Ticks a second", configure, "10000", .text = "'tick_rate': #"},
    {"A game's C files", find_sources, "at most 10000", .seconds = 20},
    {"Old versions of the code that stay loaded", reload_code, "limit of 1000", .seconds = 20, .mebibytes = 100},
    {"Old versions of the code that stay loaded|or ", reload_large_code, "1024 MiB", .seconds = 5, .mebibytes = 600},
    {"A step's note|may take ", note_state, .refusal = ""},
    {"Scenes on the stack", push_scenes, .refusal = "limit of 64"},
    {"Changes of scene asked for in a tick", ask_for_changes, .refusal = "limit of 64"},
    {"A slot's name", name_slot, .refusal = "64"},
    {"An input script's file", play_spaced_script, "limit of 256 MiB", .seconds = 20, .mebibytes = 600},
    {"The player's settings file", load_spaced_settings, "limit of 8 MiB", .seconds = 2},
    {"The player's settings file|and ", load_many_settings, "at most 32768 settings", .seconds = 5},
    {"input.md: For each of", script_players, .refusal = "@255"},
    {"A script's file", read_spaced_script, .refusal = "limit of 262144"},
    {"A script's variables", read_script, "256 variables", .text = "<var a@ = 0\n>"},
    {"A script's nodes", add_lines, .refusal = "2048 nodes"},
    {"Nested blocks", nest_blocks, .refusal = "32 blocks"},
    {"Nested parentheses", read_script, "31", .text = "var a = 0\na = <(>1<)>"},
    {"The files of a script", use_scripts, "32 files", .text = "<use '@.states'\n>"},
    {"An expression, with each `let` spelled out", add_parts, .refusal = "256 parts"},
    {"A struct that a line fills in", read_script, "more than 512 bytes", .text = "send Bytes#"},
    {"A leaf's struct", define_leaf, .refusal = "!more than 64 bytes"},
    {"A tree's file", read_spaced_tree, .refusal = "limit of 262144"},
    {"A word or a value in it", read_tree, "127", .text = "has_target name=<a>"},
    {"A tree's nodes", add_nodes, .refusal = "1024 nodes"},
    {"A tree's depth", nest_nodes, .refusal = "32 lines deep"},
    {"A tree's defines", read_tree, "256 defines", .text = "<define a@\n  wait\n>wait"},
    {"Cells on the side of a grid or a surface", make_wide_grid, .refusal = "32"},
    {"Cells in a grid or a surface", make_large_grid, "194", .seconds = 10, .mebibytes = 400},
    {"Servers in a token", list_servers, .refusal = "32"},
    {"A token's user data", attach_user_data, .refusal = "256"},
    {"A token's user data|or ", attach_user_data, "248", .text = "with a match"},
    {0},
};
