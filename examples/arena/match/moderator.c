// Checking and carrying out a moderator's orders. The badge is only for show: an order counts by its connection.
#include "match/moderator.h"

#include <stdlib.h>
#include <string.h>

// Zero for a player who is not connected.
static uint64_t client_id_of(const tr_net *net, int player) {
    tr_net_stats stats;
    return tr_net_stats_of(net, player, &stats) ? stats.client_id : 0;
}

static bool is_moderator(const tr_net *net, const Moderation *moderation, int player) {
    if (player == 0) return tr_net_status_of(net).player == 0;
    return moderation->client_id && client_id_of(net, player) == moderation->client_id;
}

static bool is_banned(const Moderation *moderation, uint64_t client_id) {
    for (size_t i = 0; client_id && i < MOST_BANNED; i++)
        if (moderation->banned[i] == client_id) return true;
    return false;
}

static void ban(Moderation *moderation, uint64_t client_id) {
    if (client_id) moderation->banned[moderation->bans++ % MOST_BANNED] = client_id;
}

static bool may_spectate(void *moderation, const tr_spectator *who) {
    return !is_banned(moderation, who->client_id);
}

static bool ban_spectator(void *moderation, const tr_spectator *who) {
    ban(moderation, who->client_id);
    return false;
}

// A new rule is put to all who are there. They have no names to be told apart by, so they go together.
static void kick_spectators(tr_net *net, Moderation *moderation) {
    tr_net_set_spectator_rule(net, ban_spectator, moderation);
    tr_net_set_spectator_rule(net, may_spectate, moderation);
}

static void kick(tr_net *net, Moderation *moderation, const char *number) {
    char *end;
    const long player = strtol(number, &end, 10);
    if (*end || player < 1 || player >= TR_MAX_PLAYERS || is_moderator(net, moderation, (int)player)) return;
    ban(moderation, client_id_of(net, (int)player));
    tr_net_kick(net, (int)player, "the moderator's decision");
}

static void obey(tr_net *net, Moderation *moderation, const char *order) {
    tr_log(TR_LOG_INFO, "the moderator orders: %s", order);
    if (strcmp(order, "pause") == 0) tr_net_set_paused(net, true);
    if (strcmp(order, "resume") == 0) tr_net_set_paused(net, false);
    if (strcmp(order, "kick spectators") == 0)
        kick_spectators(net, moderation);
    else if (strncmp(order, "kick ", strlen("kick ")) == 0)
        kick(net, moderation, order + strlen("kick "));
}

// What changes in a paused world is still sent.
static void mark_badges(const tr_net *net, tr_world *match, const Moderation *moderation) {
    tr_each_object (match, o, .type = TR_TYPE(Badge)) {
        const Badge *badge = tr_get(match, o, Badge);
        const bool moderates = is_moderator(net, moderation, badge->player);
        const bool gone = badge->player > 0 && badge->player < FIRST_BOT && !client_id_of(net, badge->player);
        if (badge->moderator != moderates) tr_mut(match, o, Badge)->moderator = moderates;
        if (badge->gone != gone) tr_mut(match, o, Badge)->gone = gone;
    }
}

void moderate(tr_net *net, tr_world *match, Moderation *moderation) {
    for (tr_net_asked asked; tr_net_take_request(net, &asked);) {
        if (is_moderator(net, moderation, asked.player))
            obey(net, moderation, asked.text);
        else
            tr_log_once(TR_LOG_WARN, "player %d gives orders, but is not the moderator", asked.player);
    }

    bool is_present = false;
    for (int player = 0; player < FIRST_BOT; player++) {
        is_present |= is_moderator(net, moderation, player);
        if (moderation->bans && is_banned(moderation, client_id_of(net, player)))
            tr_net_kick(net, player, "the moderator's decision");
    }
    if (moderation->bans) tr_net_set_spectator_rule(net, may_spectate, moderation);
    if (!is_present) tr_net_set_paused(net, false); // or nobody could end the pause

    mark_badges(net, match, moderation);
}

void give_order(tr_net *net, Moderation *moderation, const char *order) {
    const tr_net_status status = tr_net_status_of(net);
    if (status.player == 0 && !status.spectating && status.state == TR_NET_PLAYING)
        obey(net, moderation, order);
    else
        tr_net_request(net, order);
}
