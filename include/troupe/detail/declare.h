// What TR_STRUCT, TR_ENUM and TR_ASSET expand to. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_DECLARE_H
#define TROUPE_DETAIL_DECLARE_H

#include <float.h>

#include <troupe/detail/each.h>
#include <troupe/type.h>
#include <troupe/version.h>

TR_BEGIN_C_

// Every translation unit has its own declaration of each type that it sees. The registry resolves all those of one
// name to one tr_type, so a type is the same in every executable and shared library.
typedef struct tr_declaration_ {
    const char *name;
    size_t size;
    tr_kind kind;
    void (*describe)(tr_type *type); // a struct's fields
    const char *members;             // an enum's source text
    struct tr_declaration_ *item;    // a list's item type
    const tr_type *type;             // NULL until resolved
    uint32_t id;                     // zero until resolved
} tr_declaration_;

typedef struct tr_field_options_ {
    double min, max, step;
    const char *was, *doc, *count, *text;
    uint8_t net;
    bool unsaved;
} tr_field_options_;

// Something to register. Loading only links it into a list: the work waits until `main` has chosen its allocator.
typedef struct tr_entry_ {
    int version; // the TR_VERSION that it was compiled with, first in every version
    void (*run)(void);
    struct tr_entry_ *next;
} tr_entry_;

TR_API void tr_enlist_(tr_entry_ *entry);
TR_API const tr_type *tr_resolve_(tr_declaration_ *declaration);
TR_API void tr_describe_field_(tr_type *owner, const char *name, const tr_type *type, size_t offset, size_t size,
                               const tr_field_options_ *options, const void *init);
TR_API void tr_set_text_(char *field, size_t size, const char *text);

static inline const tr_type *tr_type_of_(tr_declaration_ *declaration) {
    const tr_type *type = __atomic_load_n(&declaration->type, __ATOMIC_ACQUIRE);
    return TR_LIKELY_(type != NULL) ? type : tr_resolve_(declaration);
}

static inline void tr_copy_defaults_(void *value, tr_declaration_ *declaration, size_t size) {
    __builtin_memcpy(value, tr_type_of_(declaration)->defaults, size);
}

// What a list or a string keeps in its struct: a length, and where in the world its items are.
typedef struct tr_span_ {
    uint32_t count, cell;
} tr_span_;

TR_END_C_

// clang-format off

#ifdef __cplusplus
#define TR_EXTERN_ extern "C"
#else
#define TR_EXTERN_ extern
#endif

// Takes the semicolon after a macro that ends in a function.
#define TR_SEMICOLON_ struct tr_semicolon_

// Has the registry run `function` before the next world starts.
#define TR_ENLIST_(function) \
    __attribute__((constructor)) static void function##_enlist_(void) { \
        static tr_entry_ entry = {TR_VERSION, function, NULL}; \
        tr_enlist_(&entry); \
    }

#define TR_DECLARATION_(T) (&tr_declaration_##T)

// These are no field types, since their sizes vary. The compiler's complaint about the unknown name says what to do.
#define tr_declaration_int use_int32_t_in_place_of_int
#define tr_declaration_short use_int16_t_in_place_of_short
#define tr_declaration_long use_int64_t_in_place_of_long
#define tr_declaration_unsigned use_uint32_t_in_place_of_unsigned
#define tr_declaration_size_t use_uint64_t_in_place_of_size_t

#define TR_LIST_OF_(T) tr_list_of_##T

// Declares T and tr_list(T). The pointer in a list only carries the item type for the macros, and is never stored.
#define TR_DECLARE_(T, kind, describe, members) \
    typedef union tr_list_of_##T { uint64_t bits_; uint32_t count; tr_span_ span_; T *item_; } tr_list_of_##T; \
    TR_UNUSED_ static tr_declaration_ tr_declaration_##T = {#T, sizeof(T), kind, describe, members, NULL, NULL, 0}; \
    TR_UNUSED_ static tr_declaration_ tr_declaration_tr_list_of_##T = { \
        "tr_list(" #T ")", sizeof(tr_span_), TR_KIND_LIST, NULL, NULL, &tr_declaration_##T, NULL, 0}
#define TR_PLAIN_(T, kind) TR_DECLARE_(T, kind, NULL, NULL)

#define TR_ENUM_(T, ...) \
    typedef enum T { __VA_ARGS__ } T; \
    TR_STATIC_ASSERT_(sizeof(T) == 4, "build without -fshort-enums"); \
    TR_DECLARE_(T, TR_KIND_ENUM, NULL, #__VA_ARGS__)

// Only TR_COMPONENT defines this function and adding a T calls it, so the linker's complaint says what is missing.
#define TR_COMPONENT_TYPE_(T) tr_defined_by_TR_COMPONENT_##T

// A description runs once, but is compiled in every file that includes its struct. Optimising or instrumenting it would
// be most of the time that a small file takes.
#ifdef __clang__
#define TR_AS_TYPED_ __attribute__((cold, no_sanitize("address", "thread", "undefined")))
#else
#define TR_AS_TYPED_ __attribute__((cold, no_sanitize("address", "thread", "undefined"), optimize("O0")))
#endif

#define TR_STRUCT_(T, fields, extra, ...) \
    TR_STATIC_ASSERT_(sizeof(#extra) == 1, "no commas between fields: write (float, x) (float, y)"); \
    typedef struct T { TR_WALK_(TR_MEMBER_FIRST_ fields) } T; \
    TR_DESCRIBE_(static, T, fields) \
    TR_DECLARE_STRUCT_(T); \
    TR_REGISTER_STRUCT_(T)

// TR_STRUCT for the headers above the core. They have so many fields that describing them would add a second to the
// compiling of each file of a game, so one file of the library describes and registers them for all.
#define TR_BUILTIN_STRUCT(...) TR_BUILTIN_STRUCT_(__VA_ARGS__, , )
#ifdef TR_DESCRIBES_BUILTINS_
#define TR_BUILTIN_STRUCT_(T, fields, ...) \
    typedef struct T { TR_WALK_(TR_MEMBER_FIRST_ fields) } T; \
    TR_DESCRIBE_(TR_API, T, fields) \
    TR_DECLARE_STRUCT_(T); \
    TR_REGISTER_STRUCT_(T)
#else
#define TR_BUILTIN_STRUCT_(T, fields, ...) \
    typedef struct T { TR_WALK_(TR_MEMBER_FIRST_ fields) } T; \
    TR_EXTERN_ TR_API void tr_describe_##T(tr_type *owner_); \
    TR_DECLARE_STRUCT_(T)
#endif

#define TR_DESCRIBE_(linkage, T, fields) \
    _Pragma("GCC diagnostic push") \
    _Pragma("GCC diagnostic ignored \"-Warray-bounds\"") \
    TR_AS_TYPED_ linkage void tr_describe_##T(TR_UNUSED_ tr_type *owner_) { \
        typedef T TR_UNUSED_ self_; \
        TR_WALK_(TR_FIELD_A_ fields) \
    } \
    _Pragma("GCC diagnostic pop")

// The three small structs are what a system gets for its read_any, write_any and push terms. Their members' names are
// how the compiler holds it to them.
#define TR_DECLARE_STRUCT_(T) \
    TR_DECLARE_(T, TR_KIND_STRUCT, tr_describe_##T, NULL); \
    TR_EXTERN_ TR_API __attribute__((const)) const tr_type *TR_COMPONENT_TYPE_(T)(void); \
    typedef struct { const tr_world *may_read_##T; } tr_reader_##T; \
    typedef union { tr_world *may_write_##T; const tr_world *may_read_##T; } tr_writer_##T; \
    typedef struct { struct tr_outbox *may_push_##T; } tr_queue_##T

#define TR_REGISTER_STRUCT_(T) \
    static void tr_declare_##T(void) { tr_resolve_(TR_DECLARATION_(T)); } \
    TR_ENLIST_(tr_declare_##T) \
    TR_SEMICOLON_

#define TR_MEMBER_(T, name, ...) T name;
#define TR_MEMBER_FIRST_(...) TR_MEMBER_(__VA_ARGS__, ) TR_MEMBER_A_
#define TR_MEMBER_A_(...) TR_MEMBER_(__VA_ARGS__, ) TR_MEMBER_B_
#define TR_MEMBER_B_(...) TR_MEMBER_(__VA_ARGS__, ) TR_MEMBER_A_
#define TR_MEMBER_FIRST_END char marker_; // C has no empty structs
#define TR_MEMBER_A_END
#define TR_MEMBER_B_END

#define TR_TYPE_AND_ACTIVE_ARE_RESERVED_FIELD_NAMES_(T, name) struct TR_UNUSED_ reserved_ { char type, active; T name; }

// For `name[n]`, offsetof gives the array's end, in the real struct as in one that holds nothing else.
#define TR_FIELD_(T, name, ...) { \
    TR_TYPE_AND_ACTIVE_ARE_RESERVED_FIELD_NAMES_(T, name); \
    struct alone_ { T name; }; \
    struct { double min, max, step; const char *was, *doc, *count, *text; uint8_t net; bool unsaved; T init; } \
        field = TR_ZERO_; \
    field.min = -DBL_MAX; \
    field.max = DBL_MAX; \
    tr_copy_defaults_(&field.init, TR_DECLARATION_(T), sizeof(T)); \
    TR_ASSIGN_(field, __VA_ARGS__) \
    const tr_field_options_ options_ = { \
        field.min, field.max, field.step, field.was, field.doc, field.count, field.text, field.net, field.unsaved}; \
    tr_describe_field_(owner_, #name, tr_type_of_(TR_DECLARATION_(T)), \
        offsetof(self_, name) - offsetof(struct alone_, name), sizeof(struct alone_), &options_, &field.init); }
#define TR_FIELD_A_(...) TR_FIELD_(__VA_ARGS__, ) TR_FIELD_B_
#define TR_FIELD_B_(...) TR_FIELD_(__VA_ARGS__, ) TR_FIELD_A_
#define TR_FIELD_A_END
#define TR_FIELD_B_END

// Declares the variable `name`: a T with its defaults and then the named arguments.
#define TR_VALUE_(name, T, ...) \
    T name; \
    tr_copy_defaults_(&name, TR_DECLARATION_(T), sizeof(T)); \
    TR_ASSIGN_(name, __VA_ARGS__)

// Calls function(first, type, value), or function(first, second, type, value). The arguments are evaluated once each,
// from left to right, whatever the compiler.
#define TR_CALL_(function, First, first, type, ...) TR_CALL_AS_(TR_UNIQUE_, function, First, first, type, __VA_ARGS__)
#define TR_CALL_AS_(v, function, First, first, type, T, ...) __extension__({ \
    First TR_JOIN_(v, _first) = (first); \
    TR_VALUE_(v, T, __VA_ARGS__) \
    function(TR_JOIN_(v, _first), type(T), &v); })
#define TR_CALL2_(function, First, first, Second, second, type, ...) \
    TR_CALL2_AS_(TR_UNIQUE_, function, First, first, Second, second, type, __VA_ARGS__)
#define TR_CALL2_AS_(v, function, First, first, Second, second, type, T, ...) __extension__({ \
    First TR_JOIN_(v, _first) = (first); \
    Second TR_JOIN_(v, _second) = (second); \
    TR_VALUE_(v, T, __VA_ARGS__) \
    function(TR_JOIN_(v, _first), TR_JOIN_(v, _second), type(T), &v); })

#define TR_TYPES_ITEM_(T) TR_DECLARATION_(T),
#define TR_TYPES_(...) (__extension__({ \
    static tr_declaration_ *const types_[] = {TR_MAP_(TR_TYPES_ITEM_, __VA_ARGS__) NULL}; \
    &types_[0]; }))

// clang-format on

#endif
