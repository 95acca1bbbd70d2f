// The types of a game that has been refactored since its files were written.
#include <troupe/troupe.h>

TR_ENUM(Team, TEAM_RED, TEAM_BLUE);
TR_ENUM_MEMBER(Team, TEAM_RED, .was = "RED", .doc = "Attacks first");
TR_STRUCT(Stop, (tr_vec2, at) (uint8_t, wait, .max = 9));
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): the enum is no tag of the list
TR_STRUCT(Turret,
    (float,         range, .init = 8, .min = 0.1, .max = 50, .was = "radius", .doc = "In \"metres\"")
    (Team,          team,  .init = TEAM_BLUE)
    (tr_obj,        target)
    (tr_prefab,     shot)
    (char,          label[8])
    (tr_list(Stop), route)
    (int32_t,       heat,  .unsaved = true)
);
TR_COMPONENT(Turret, .needs = TR_TYPES(tr_transform), .was = "Cannon");

TR_STRUCT(Wheel, (float, turns));
TR_COMPONENT(Wheel, .multiple = true);

static void migrate_wheel(tr_migration *m, int from) {
    double degrees;
    if (from < 2 && tr_migration_number(m, "degrees", &degrees)) tr_migration_set_number(m, "turns", degrees / 360);
    tr_migration_remove(m, "degrees");
}
TR_MIGRATION(Wheel, .version = 2, .migrate = migrate_wheel);

TR_STRUCT(Rules, (int32_t, lives, .init = 3));
