// Keeping old files alive when types change. Scenes, prefab overrides and saved games all go by these declarations.
//
// Adding, removing or reordering fields and enum members, and widening a number, need no declaration. A new name needs
// `.was`. A new meaning needs a version and a function:
//
//     static void migrate_turret(tr_migration *m, int from) {
//         double degrees;
//         if (from < 2 && tr_migration_number(m, "aim", &degrees)) tr_migration_set_number(m, "aim", degrees / 57.3);
//     }
//     TR_MIGRATION(Turret, .version = 2, .migrate = migrate_turret);
//
// The calls belong to the thread that runs `.migrate`.
#ifndef TROUPE_MIGRATION_H
#define TROUPE_MIGRATION_H

#include <troupe/declare.h>
#include <troupe/json.h>

TR_BEGIN_C_

/// Gives the past of a TR_STRUCT (a component, a singleton or a part of one) or a TR_ENUM. It stands in one source
/// file.
///
///     .was      Former names: "Cannon", or "Cannon, Gun".
///     .version  A struct's, which starts as 1. A value of a later version than this is an error.
///     .migrate  void migrate(tr_migration *m, int from) brings a value of version `from` all the way to this one.
///
/// The function may run on any thread, and several times for one value, so it must depend on nothing but the value. A
/// struct inside the value is migrated afterwards, by its own type's function.
#define TR_MIGRATION(...) TR_MIGRATION_(__VA_ARGS__, )

/// Says more about one member of a TR_ENUM: `TR_ENUM_MEMBER(Team, TEAM_RED, .was = "RED", .doc = "Attacks first");`
#define TR_ENUM_MEMBER(T, member, ...) TR_ENUM_MEMBER_(T, member, __VA_ARGS__, )

/// An old value, spelled as in a scene, during a call of `.migrate`. Any field may be absent: a scene leaves out what
/// has its default, and an override what its prefab decides. So set a field only if what it comes from is there.
///
/// Below, `field` is a name that need not be declared any more, or a path into a struct, such as "size.width". A
/// declared field is found under any of its names. Each call sees what the earlier ones did.
typedef struct tr_migration tr_migration;

/// A field as JSON, which is valid until the function returns. Missing if it is absent.
TR_API tr_json tr_migration_get(const tr_migration *m, const char *field);

/// Each stores a field's value and gives true, or gives false if it is absent. One of another kind also gives false,
/// and fails the load with an error. Text is valid until the function returns; an enum's is the name that the file has.
TR_API bool tr_migration_number(tr_migration *m, const char *field, double *out);
TR_API bool tr_migration_numbers(tr_migration *m, const char *field, double *out, size_t count);
TR_API bool tr_migration_bool(tr_migration *m, const char *field, bool *out);
TR_API bool tr_migration_text(tr_migration *m, const char *field, const char **out);

/// Each replaces or adds a field, with a copy of the value. The load then checks it as if the file had it.
TR_API void tr_migration_set_number(tr_migration *m, const char *field, double value);
TR_API void tr_migration_set_numbers(tr_migration *m, const char *field, const double *values, size_t count);
TR_API void tr_migration_set_bool(tr_migration *m, const char *field, bool value);
TR_API void tr_migration_set_text(tr_migration *m, const char *field, const char *text);

/// The same from JSON in any document. If that is missing, it does nothing.
TR_API void tr_migration_set(tr_migration *m, const char *field, tr_json value);

/// Drops a field, if it is there. One that is neither declared nor dropped is kept as unknown data.
TR_API void tr_migration_remove(tr_migration *m, const char *field);

/// Fails the load, with the place of `field` and a cause of your own. Only the first failure counts.
TR_API void tr_migration_fail(tr_migration *m, const char *field, const char *format, ...) TR_PRINTF_(3, 4);

// ---- What the macros expand to. Names ending in _ are not for games ----

typedef struct tr_migration_options_ {
    const char *was;
    int version;
    void (*migrate)(tr_migration *m, int from);
} tr_migration_options_;

typedef struct tr_member_options_ {
    const char *was, *doc;
} tr_member_options_;

TR_API void tr_define_migration_(const tr_type *type, const tr_migration_options_ *options);
TR_API void tr_define_member_(const tr_type *type, const char *name, const tr_member_options_ *options);

TR_END_C_

// clang-format off

#define TR_MIGRATION_(T, ...) \
    static void tr_past_of_##T(void) { \
        tr_migration_options_ options_ = TR_ZERO_; \
        TR_ASSIGN_(options_, __VA_ARGS__) \
        tr_define_migration_(TR_TYPE(T), &options_); \
    } \
    TR_ENLIST_(tr_past_of_##T) \
    TR_SEMICOLON_

#define TR_ENUM_MEMBER_(T, member, ...) \
    static void tr_member_##T##_##member(void) { \
        TR_UNUSED_ const T exists_ = member; \
        tr_member_options_ options_ = TR_ZERO_; \
        TR_ASSIGN_(options_, __VA_ARGS__) \
        tr_define_member_(TR_TYPE(T), #member, &options_); \
    } \
    TR_ENLIST_(tr_member_##T##_##member) \
    TR_SEMICOLON_

// clang-format on

#endif
