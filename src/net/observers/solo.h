// Highlights for a game that runs alone.
#ifndef TROUPE_NET_OBSERVERS_SOLO_H
#define TROUPE_NET_OBSERVERS_SOLO_H

#include <troupe/observers.h>

/// A session that only films `w`, or NULL if the game has no TR_HIGHLIGHTS or the world has been online. Of the public
/// calls it takes tr_net_highlight, tr_net_play_highlight and tr_net_close, which must come before the world's end.
tr_net *tr_solo_open(tr_world *w);

/// After each of the world's ticks, before its cues are taken: films that, and plays a tick of the highlight.
void tr_solo_film(tr_net *net);

#endif
