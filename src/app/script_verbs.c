// The verbs of an input script, and what each takes.
#include "app/script_read.h"

#include <troupe/scene.h>

static bool at_end(tr_script_reader *r) {
    tr_script_skip_blanks(r);
    return r->at == r->end;
}

static bool read_pair(tr_script_reader *r, const char *x, const char *y, tr_vec2 *pair) {
    return tr_script_number(r, x, &pair->x) && tr_script_number(r, y, &pair->y);
}

// A JSON string.
static bool read_string(tr_script_reader *r, const char **text) {
    if (at_end(r) || *r->at != '"') return tr_script_word(r), tr_script_expected(r, "text in double quotes");
    const char *end = r->at + 1;
    while (end < r->end && *end != '"') end += *end == '\\' && end + 1 < r->end ? 2 : 1;
    if (end == r->end) return TR_SCRIPT_FAIL(r, "this text has no closing quote");
    tr_error cause;
    tr_json_document *string = tr_json_load_text(r->at, (size_t)(end + 1 - r->at), NULL, NULL, &cause);
    const bool ok = string && tr_json_string(tr_json_root(string), text, &cause);
    if (ok) *text = tr_script_keep(r, *text);
    tr_json_free(string);
    r->at = end + 1;
    return ok || TR_SCRIPT_FAIL(r, "%s", cause.message);
}

// ---- Commands ----

static const tr_type *read_command_type(tr_script_reader *r) {
    tr_spelling spelling = {.word = tr_script_word(r)};
    const tr_type *type = *spelling.word ? tr_type_find(spelling.word) : NULL;
    if (type) return type;
    for (size_t i = 0; i < tr_type_count(); i++) {
        if (tr_type_at(i)->kind == TR_KIND_STRUCT) tr_spelling_consider(&spelling, tr_type_at(i)->name);
    }
    if (*spelling.word)
        TR_SCRIPT_FAIL(r, "there is no struct \"%s\"%s", spelling.word, tr_spelling_hint(&spelling));
    else
        tr_script_expected(r, "the name of a struct");
    return NULL;
}

static bool read_command(tr_script_reader *r, tr_script_line *line) {
    const tr_type *type = read_command_type(r);
    if (!type) return false;
    void *value = memcpy(tr_arena_alloc(&r->script->values, type->size), type->defaults, type->size);
    line->verb = TR_SCRIPT_COMMAND;
    line->command = (tr_live_command){line->player, type, value};
    tr_script_skip_blanks(r);
    if (r->at == r->end) return true;

    tr_error cause;
    tr_json_document *fields = tr_json_load_text(r->at, (size_t)(r->end - r->at), NULL, NULL, &cause);
    bool ok = fields && tr_value_from_json(type, tr_json_root(fields), value, &cause);
    tr_json_free(fields);
    r->at = r->end;
    if (ok) return true;
    int column = tr_script_column(r) + (cause.column > 0 ? cause.column - 1 : 0);
    return tr_error_set(r->error, r->path, r->number, column, "%s", cause.message);
}

// ---- Input as a tick has it ----

static bool read_pointer(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_POINTER;
    return read_pair(r, "the x", "the y", &line->pair);
}

static bool read_view(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_VIEW;
    return read_pair(r, "the yaw", "the pitch", &line->pair);
}

static bool read_end(tr_script_reader *r, tr_script_line *line) {
    (void)r;
    line->verb = TR_SCRIPT_END;
    return true;
}

// ---- Keys and buttons ----

static bool read_control(tr_script_reader *r, tr_script_line *line, tr_script_verb verb) {
    const char *word = tr_script_word(r);
    if (!*word) return tr_script_expected(r, "a key, a button or an axis");
    tr_binding read;
    tr_error cause;
    if (!tr_binding_parse(word, &read, &cause)) {
        if (!tr_bindings_find(r->bindings, word)) return TR_SCRIPT_FAIL(r, "%s", cause.message);
        return TR_SCRIPT_FAIL(r,
                              "\"%s\" is an action: name one of its keys, or set it as in \"30 %s 1\" and \"31 %s 0\"",
                              word, word, word);
    }
    if (line->player > 0 && !tr_control_is_pad(read.control))
        return TR_SCRIPT_FAIL(r, "the bindings say whose \"%s\" is: only a gamepad's controls take a player", word);
    line->verb = verb;
    line->control.which = read.control;
    line->control.value = read.half < 0 ? -1 : 1;
    return true;
}

static bool read_tap(tr_script_reader *r, tr_script_line *line) {
    return read_control(r, line, TR_SCRIPT_TAP);
}

static bool read_hold(tr_script_reader *r, tr_script_line *line) {
    if (!read_control(r, line, TR_SCRIPT_CONTROL)) return false;
    const tr_control control = line->control.which;
    if (at_end(r) || !tr_control_is_axis(control)) return true;
    const float least = tr_control_is_stick(control) ? -1 : 0;
    float value;
    if (!tr_script_number(r, "how far it is pushed", &value)) return false;
    line->control.value *= value;
    return (value >= least && value <= 1) || TR_SCRIPT_FAIL(r, "this axis goes from %g to 1", (double)least);
}

static bool read_release(tr_script_reader *r, tr_script_line *line) {
    const bool ok = read_control(r, line, TR_SCRIPT_CONTROL);
    line->control.value = 0;
    return ok;
}

static bool read_plug(tr_script_reader *r, tr_script_line *line) {
    static const char *const kinds[] = {"xbox", "playstation", "nintendo"};
    line->verb = TR_SCRIPT_PLUG;
    const char *word = tr_script_word(r);
    for (size_t i = 0; i < TR_COUNT(kinds); i++) {
        line->pad_kind = (tr_pad_kind)i;
        if (!*word || tr_text_same(word, kinds[i])) return true;
    }
    return tr_script_expected(r, "xbox, playstation or nintendo");
}

static bool read_unplug(tr_script_reader *r, tr_script_line *line) {
    (void)r;
    line->verb = TR_SCRIPT_UNPLUG;
    return true;
}

// ---- The mouse, text and the window ----

static bool read_mouse(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_MOUSE;
    return read_pair(r, "the x in pixels", "the y in pixels", &line->pair);
}

static bool read_click(tr_script_reader *r, tr_script_line *line) {
    const bool ok = read_mouse(r, line);
    line->verb = TR_SCRIPT_CLICK;
    return ok;
}

static bool read_motion(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_MOTION;
    return read_pair(r, "the counts to the right", "the counts down", &line->pair);
}

static bool read_text(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_TEXT;
    return read_string(r, &line->text);
}

static bool read_compose(tr_script_reader *r, tr_script_line *line) {
    line->verb = TR_SCRIPT_COMPOSE;
    return read_string(r, &line->text);
}

static bool read_blur(tr_script_reader *r, tr_script_line *line) {
    (void)r;
    line->verb = TR_SCRIPT_BLUR;
    return true;
}

static bool read_widget(tr_script_reader *r, tr_script_line *line) {
    tr_script_widget *widget = tr_arena_alloc(&r->script->values, sizeof *widget);
    *widget = (tr_script_widget){.player = line->player, .file = r->path, .line = r->number};
    line->verb = TR_SCRIPT_WIDGET;
    line->widget = widget;
    if (at_end(r)) return tr_script_word(r), tr_script_expected(r, "a widget's name");
    if (*r->at != '"')
        widget->name = tr_script_keep(r, tr_script_word(r));
    else if (!read_string(r, &widget->name))
        return false;
    if (at_end(r)) return true;
    if (*r->at == '"') return read_string(r, &widget->text);
    const char *word = tr_script_word(r);
    widget->has_number = tr_parse_double(word, r->word.count, &widget->number);
    return widget->has_number || tr_script_expected(r, "a number, or text in double quotes");
}

tr_script_verb_reader *tr_script_find_verb(tr_spelling *spelling) {
    static const struct {
        const char *name;
        tr_script_verb_reader *read;
    } verbs[] = {
        {"pointer", read_pointer}, {"view", read_view},       {"command", read_command}, {"end", read_end},
        {"tap", read_tap},         {"hold", read_hold},       {"release", read_release}, {"plug", read_plug},
        {"unplug", read_unplug},   {"mouse", read_mouse},     {"click", read_click},     {"motion", read_motion},
        {"text", read_text},       {"compose", read_compose}, {"blur", read_blur},       {"ui", read_widget},
    };
    for (size_t i = 0; i < TR_COUNT(verbs); i++) {
        if (tr_text_same(verbs[i].name, spelling->word)) return verbs[i].read;
    }
    for (size_t i = 0; i < TR_COUNT(verbs); i++) tr_spelling_consider(spelling, verbs[i].name);
    return NULL;
}
