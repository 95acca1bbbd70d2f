// Sun and Moon: push each star into a socket. A tick is a move, so undo is tr_rewind.
#ifndef PUZZLE_GAME_H
#define PUZZLE_GAME_H

#include <troupe/troupe.h>

enum { LEVELS = 4, COLUMNS = 16 }; // a level is at most so wide

TR_STRUCT(Level,
    (int32_t,          number, .init = 1, .min = 1, .max = LEVELS)
    (int32_t,          par,    .doc = "The fewest moves that solve it")
    (tr_name,          title)
    (tr_name,          hint)
    (tr_list(tr_name), rows,   .doc = "# wall, . floor, x socket, o star, S sun, M moon")
    (int32_t,          moves,  .unsaved = true)
    (bool,             solved, .unsaved = true)
);

TR_ENUM(Kind, SUN, MOON, STAR);
TR_STRUCT(Piece, (Kind, kind) (int32_t, x) (int32_t, y));

// Where a piece is seen, which lags behind where it is.
TR_STRUCT(Look, (tr_vec2, at) (float, glow) (bool, placed));

// The only input that a tick gets.
TR_STRUCT(Move, (int32_t, x) (int32_t, y));

// rules.c
const Level *level_of(const tr_world *w);
char cell_at(const tr_world *w, int x, int y);
bool can_move(const tr_world *w, Move move);

// look.c
void draw_board(const tr_world *w, tr_obj o, const Level *self, tr_frame *frame);

#endif
