// Declaring data. One declaration gives a struct its defaults, file form, hash and rewind.
#ifndef TROUPE_DECLARE_H
#define TROUPE_DECLARE_H

#include <troupe/detail/declare.h>
#include <troupe/math.h>
#include <troupe/name.h>
#include <troupe/random.h>

/// All the state of a simulation. See world.h.
typedef struct tr_world tr_world;

/// Declares a struct and describes it to the engine. It can stand in a header.
///
///     TR_STRUCT(Turret,
///         (float,  range, .init = 8, .min = 0, .max = 50)
///         (tr_obj, target)
///         (char,   label[16], .text = "north gate")
///     );
///     TR_STRUCT(Enemy); // a marker, with no fields
///
/// Each field is (type, name, options). The type is one of those at the end of this file, another TR_STRUCT, a TR_ENUM,
/// a TR_ASSET or a tr_list. The name may have array bounds, and cannot be `type` or `active`.
///
///     .init      The default; for an array, that of each element. Otherwise zero, or a struct's own defaults.
///     .text      The default of a `char` array, a tr_name or an asset.
///     .min .max  The range that a file must keep to.
///     .count     For an array: the name of the integer field that says how many elements a file holds.
///     .was       Former names, which files may still use: "radius", or "radius, reach". See migration.h.
///     .doc       A line for tools to show.
///     .unsaved   Left out of scenes, but hashed and rewound.
///     .net       Sends it to clients: `true` to all, or TR_NET_OWNER to its object's player alone. See net.h.
///     .step      The precision that a float or a vector needs there, to which it is rounded after each tick.
#define TR_STRUCT(...) TR_STRUCT_(__VA_ARGS__, , , )

/// Declares an enum that files hold by name: `TR_ENUM(Team, TEAM_RED, TEAM_BLUE);`. A member may be given a value made
/// of integers, earlier members, parentheses and the operators - + ~ * << |.
#define TR_ENUM(T, ...) TR_ENUM_(T, __VA_ARGS__)

/// Declares a type of reference to a file: a struct whose one member is the tr_name `path`.
#define TR_ASSET(T) \
    typedef struct T { \
        tr_name path; \
    } T; \
    TR_PLAIN_(T, TR_KIND_ASSET)

/// The type of a growable list of T that is kept inside the world. Read its `count`; list.h has the rest.
#define tr_list(T) TR_LIST_OF_(T)

/// The `const tr_type *` that describes T.
#define TR_TYPE(T) tr_type_of_(TR_DECLARATION_(T))

/// A list of types, for `.needs`, `.with` and `.without`. It lives as long as the process.
#define TR_TYPES(...) TR_TYPES_(__VA_ARGS__)
typedef tr_declaration_ *const *tr_types;

/// A T with its defaults and the given fields: `Turret turret = tr_value(Turret, .range = 3);`. Here and wherever
/// fields are named, they are set from left to right, and a value with commas in braces needs parentheses around it.
#define tr_value(...) TR_VALUE_AS_(TR_UNIQUE_, __VA_ARGS__, )
#define TR_VALUE_AS_(v, T, ...) __extension__({ TR_VALUE_(v, T, __VA_ARGS__) v; })

/// Sets a `char` array among named fields, where C allows no assignment: `tr_add(w, o, Turret, tr_text(.label, name))`.
/// Text that does not fit is cut at a whole character.
#define tr_text(field, text) (field, text)

/// A handle to an object. All zero is "no object". One that is dead is safe everywhere, and never comes alive again
/// except by going back in time.
typedef struct tr_obj {
    uint32_t index, generation;
} tr_obj;

/// Growable UTF-8 text that is kept inside the world. See list.h.
typedef union tr_string {
    uint64_t bits_;
    uint32_t length; ///< In bytes. Read it only.
    tr_span_ span_;
} tr_string;

/// A pointer to something outside the world, which only a presentation component may hold. It is never saved, and is
/// NULL in a clone.
typedef struct tr_opaque {
    void *pointer;
} tr_opaque;

/// The built-in types that a field can have.
TR_PLAIN_(bool, TR_KIND_BOOL);
TR_PLAIN_(char, TR_KIND_CHAR);
TR_PLAIN_(int8_t, TR_KIND_INT);
TR_PLAIN_(int16_t, TR_KIND_INT);
TR_PLAIN_(int32_t, TR_KIND_INT);
TR_PLAIN_(int64_t, TR_KIND_INT);
TR_PLAIN_(uint8_t, TR_KIND_UINT);
TR_PLAIN_(uint16_t, TR_KIND_UINT);
TR_PLAIN_(uint32_t, TR_KIND_UINT);
TR_PLAIN_(uint64_t, TR_KIND_UINT);
TR_PLAIN_(float, TR_KIND_FLOAT);
TR_PLAIN_(double, TR_KIND_FLOAT);
TR_PLAIN_(tr_vec2, TR_KIND_VECTOR);
TR_PLAIN_(tr_vec3, TR_KIND_VECTOR);
TR_PLAIN_(tr_vec4, TR_KIND_VECTOR);
TR_PLAIN_(tr_quat, TR_KIND_VECTOR);
TR_PLAIN_(tr_rect, TR_KIND_VECTOR);
TR_PLAIN_(tr_color, TR_KIND_COLOR);
TR_PLAIN_(tr_rng, TR_KIND_UINT);
TR_PLAIN_(tr_obj, TR_KIND_OBJ);
TR_PLAIN_(tr_name, TR_KIND_NAME);
TR_PLAIN_(tr_string, TR_KIND_STRING);
TR_PLAIN_(tr_opaque, TR_KIND_OPAQUE);

#endif
