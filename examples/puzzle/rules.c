// What a move does.
#include "game.h"

#include <string.h>

// It is not yet active while it attaches. A scene with none is an empty board.
const Level *level_of(const tr_world *w) {
    tr_each_object (w, o, .with = TR_TYPES(Level), .inactive = true) return tr_get(w, o, Level);
    return TR_TYPE(Level)->defaults;
}

// Rows are written from the top, and y counts up from the bottom.
char cell_at(const tr_world *w, int x, int y) {
    const Level *level = level_of(w);
    if (x < 0 || y < 0 || y >= (int)level->rows.count) return ' ';
    const char *row = tr_name_text(tr_list_items(w, &level->rows)[level->rows.count - 1 - (uint32_t)y]);
    return x < (int)strlen(row) ? row[x] : ' ';
}

static tr_obj piece_at(const tr_world *w, int x, int y) {
    tr_each_object (w, o, .with = TR_TYPES(Piece))
        if (tr_get(w, o, Piece)->x == x && tr_get(w, o, Piece)->y == y) return o;
    return TR_NO_OBJ;
}

// The sun and the moon push one star, and a star pushes nothing.
static bool can_step(const tr_world *w, tr_obj o, int dx, int dy) {
    const Piece *piece = tr_get(w, o, Piece);
    if (!piece || strchr("# ", cell_at(w, piece->x + dx, piece->y + dy))) return false;
    const tr_obj ahead = piece_at(w, piece->x + dx, piece->y + dy);
    if (!tr_alive(w, ahead)) return true;
    return piece->kind != STAR && tr_get(w, ahead, Piece)->kind == STAR && can_step(w, ahead, dx, dy);
}

bool can_move(const tr_world *w, Move move) {
    if (level_of(w)->solved || (!move.x && !move.y)) return false;
    return can_step(w, tr_find(w, "sun"), move.x, move.y) || can_step(w, tr_find(w, "moon"), -move.x, move.y);
}

static void step(tr_world *w, tr_obj o, int dx, int dy) {
    if (!can_step(w, o, dx, dy)) return;
    Piece *piece = tr_mut(w, o, Piece);
    step(w, piece_at(w, piece->x + dx, piece->y + dy), dx, dy);
    piece->x += dx;
    piece->y += dy;
}

static bool all_stars_are_home(const tr_world *w) {
    tr_each_object (w, o, .with = TR_TYPES(Piece)) {
        const Piece *piece = tr_get(w, o, Piece);
        if (piece->kind == STAR && cell_at(w, piece->x, piece->y) != 'x') return false;
    }
    return true;
}

static void take_turn(tr_world *w, tr_obj o, Level *self, const tr_input *input) {
    tr_each_command (input, Move, move) {
        step(w, tr_find(w, "sun"), move->x, move->y);
        step(w, tr_find(w, "moon"), -move->x, move->y);
        self->moves++;
    }
    if (!(self->solved = all_stars_are_home(w))) return;
    tr_set_active(w, tr_find(w, "tools"), false);
    tr_set_active(w, tr_find(w, "win"), true);
    const char *praise = self->number == LEVELS ? "The sky is whole" : self->moves <= self->par ? "Perfect" : "Solved";
    tr_ui_set_text(w, tr_find(w, "verdict"), "%s in %d moves", praise, self->moves);
}

static void set_up(tr_world *w, tr_obj o, Level *self) {
    int width = 0;
    for (int y = 0; y < (int)self->rows.count; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            const char cell = cell_at(w, x, y);
            if (cell != ' ' && x >= width) width = x + 1;
            if (cell == 'S') tr_spawn_with(w, "sun", (Piece, .kind = SUN, .x = x, .y = y));
            if (cell == 'M') tr_spawn_with(w, "moon", (Piece, .kind = MOON, .x = x, .y = y));
            if (cell == 'o') tr_spawn_with(w, "star", (Piece, .kind = STAR, .x = x, .y = y));
        }
    }
    const tr_vec3 middle = tr_v3((float)(width - 1) / 2, (float)(self->rows.count - 1) / 2, 0);
    tr_spawn_with(w, "camera", (tr_transform, .position = middle)
                  (tr_camera, .height = 9, .pixels_per_unit = 40, .background = tr_rgb(0.05f, 0.05f, 0.14f)));
    tr_spawn_prefab(w, tr_prefab_at("hud.json"), NULL);
}
TR_COMPONENT(Level, .on_attach = set_up, .on_input = take_turn, .on_render = draw_board);
TR_COMPONENT(Piece, .needs = TR_TYPES(Look));
