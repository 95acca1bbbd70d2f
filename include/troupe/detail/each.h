// Preprocessor loops that the declaration macros are built from. Names ending in _ are not for games.
#ifndef TROUPE_DETAIL_EACH_H
#define TROUPE_DETAIL_EACH_H

#include <troupe/detail/compiler.h>

// clang-format off

#define TR_JOIN_(a, b) TR_JOIN_NOW_(a, b)
#define TR_JOIN_NOW_(a, b) a##b
#define TR_OPEN_(...) __VA_ARGS__
#define TR_APPLY_(macro, ...) macro(__VA_ARGS__)
#define TR_SECOND_(a, b, ...) b
#define TR_SECOND_OF_(...) TR_SECOND_(__VA_ARGS__)

// ---- Sequences: (a)(b)(c) ----

// Two macros that end by naming each other eat a sequence of any length. This pastes END on the name left over.
#define TR_WALK_(...) TR_WALK_END_(__VA_ARGS__)
#define TR_WALK_END_(...) __VA_ARGS__##END

// ---- Named arguments: .a = 1, .b = 2 ----

// 0 for an empty argument, 1 for a plain one, 2 for one in parentheses.
#define TR_FORM_(a) TR_SECOND_OF_(TR_FORM_PARENS_ a, TR_SECOND_OF_(TR_FORM_EMPTY_ a(), 1, ), )
#define TR_FORM_PARENS_(...) , 2
#define TR_FORM_EMPTY_(...) , 0

// Calls `macro`0, 1 or 2 on each argument, by its form. One flat step keeps the compiler's error messages short.
#define TR_NAMED_(macro, x, ...) TR_NAMED_24_(macro, x, __VA_ARGS__, , , , , , , , , , , , , , , , , , , , , , , , , )
#define TR_NAMED_24_(m, x, a, b, c, d, e, f, g, h, i, j, k, l, n, o, p, q, r, s, t, u, v, w, y, z, more, ...) \
    TR_STATIC_ASSERT_(sizeof(#more) == 1, "at most 24 named arguments: set the rest through a pointer"); \
    TR_ONE_(m, x, a) TR_ONE_(m, x, b) TR_ONE_(m, x, c) TR_ONE_(m, x, d) TR_ONE_(m, x, e) TR_ONE_(m, x, f) \
    TR_ONE_(m, x, g) TR_ONE_(m, x, h) TR_ONE_(m, x, i) TR_ONE_(m, x, j) TR_ONE_(m, x, k) TR_ONE_(m, x, l) \
    TR_ONE_(m, x, n) TR_ONE_(m, x, o) TR_ONE_(m, x, p) TR_ONE_(m, x, q) TR_ONE_(m, x, r) TR_ONE_(m, x, s) \
    TR_ONE_(m, x, t) TR_ONE_(m, x, u) TR_ONE_(m, x, v) TR_ONE_(m, x, w) TR_ONE_(m, x, y) TR_ONE_(m, x, z)
#define TR_ONE_(macro, x, a) TR_JOIN_(macro, TR_FORM_(a))(x, a)

// Each becomes an assignment, not an initialiser: any order works in C++ too, defaults survive, an explicit zero is a
// zero, and the values are evaluated from left to right by every compiler.
#define TR_ASSIGN_(x, ...) TR_NAMED_(TR_ASSIGN_, x, __VA_ARGS__)
#define TR_ASSIGN_0(x, a)
#define TR_ASSIGN_1(x, a) TR_REFUSE_BRACES_(#a) x a;
#define TR_ASSIGN_2(x, a) TR_APPLY_(TR_ASSIGN_TEXT_, x, TR_OPEN_ a)
#define TR_ASSIGN_TEXT_(x, field, text) tr_set_text_(x field, sizeof(x field), text);

// The preprocessor cuts `.at = {1, 2}` at its comma, and the syntax errors that follow explain nothing.
// In C, older versions of clang take a folded call for a constant only behind __builtin_constant_p.
#define TR_FOLD_(condition) (__builtin_constant_p(condition) ? (condition) : 0)
#define TR_HOLDS_(text, letter) TR_FOLD_(__builtin_strchr(text, letter) != 0)
#define TR_REFUSE_BRACES_(text) \
    __extension__ TR_STATIC_ASSERT_(!TR_HOLDS_(text, '{') || TR_HOLDS_(text, '}') || TR_HOLDS_(text, '"') || \
                                        TR_HOLDS_(text, '\''), \
        "a value in braces cannot be a macro argument: write tr_v2(1, 2), or ((Type){1, 2}) in parentheses");

// ---- Lists of names: A, B, C ----

// Applies `macro` to each name. Every step defers the next, and each rescan takes one more: over a thousand in all.
#define TR_MAP_(macro, ...) TR_SCAN_(TR_MAP_STEP_(macro, __VA_ARGS__, , ))
#define TR_MAP_STEP_(macro, name, ...) TR_JOIN_(TR_MAP_, TR_FORM_(name))(macro, name, __VA_ARGS__)
#define TR_MAP_0(macro, name, ...)
#define TR_MAP_1(macro, name, ...) macro(name) TR_MAP_AGAIN_ TR_LATER_()()(macro, __VA_ARGS__)
#define TR_MAP_AGAIN_() TR_MAP_STEP_
#define TR_LATER_()
#define TR_SCAN_(...) TR_SCAN4_(TR_SCAN4_(TR_SCAN4_(TR_SCAN4_(__VA_ARGS__))))
#define TR_SCAN4_(...) TR_SCAN3_(TR_SCAN3_(TR_SCAN3_(TR_SCAN3_(__VA_ARGS__))))
#define TR_SCAN3_(...) TR_SCAN2_(TR_SCAN2_(TR_SCAN2_(TR_SCAN2_(__VA_ARGS__))))
#define TR_SCAN2_(...) TR_SCAN1_(TR_SCAN1_(TR_SCAN1_(TR_SCAN1_(__VA_ARGS__))))
#define TR_SCAN1_(...) TR_SCAN0_(TR_SCAN0_(TR_SCAN0_(__VA_ARGS__)))
#define TR_SCAN0_(...) __VA_ARGS__

// clang-format on

// A name for a temporary that nested calls do not shadow. With -Wpedantic, clang objects to __COUNTER__ wherever it is
// expanded, so the warning has to stay off.
#ifdef __clang__
#if __has_warning("-Wc2y-extensions")
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif
#endif
#define TR_UNIQUE_ TR_JOIN_(tr_temporary_, __COUNTER__)

#endif
