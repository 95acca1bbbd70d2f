// Finding what a game's author has likely forgotten, and that no error would show.
#ifndef TROUPE_NET_OVERSIGHTS_H
#define TROUPE_NET_OVERSIGHTS_H

#include "net/realm.h"

/// Warns, once, of a `.group` that is one slip away from one that the network knows.
void tr_warn_of_misspelled_groups(void);

/// Adds to the text `list` what the server has changed or spawned and is never sent, so that the client lacks it. Each
/// is named once, with commas between, for as long as there is room. It writes to neither world.
void tr_list_unsent(const tr_realm *server, const tr_realm *client, char *list, size_t capacity);

#endif
