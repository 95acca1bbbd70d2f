// Registering a case that is written in C++, and the components that such cases share.
#ifndef TROUPE_BENCH_PEER_HPP
#define TROUPE_BENCH_PEER_HPP

#include "rules.h"

#include <cstdlib>
#include <memory>

namespace bench {

/// The components C0, C1 and so on.
template <unsigned Number> struct C {
    float x, y, z;
};

template <class Value> uint64_t digest(size_t object, const Value &value) {
    return bench_digest(object, &value, sizeof value);
}

/// Owns a block from bench.h.
struct Free {
    void operator()(void *block) const { std::free(block); }
};
template <class T> using Block = std::unique_ptr<T[], Free>;

/// Registers a class with a constructor from the number of objects, `step`, `checksum` and, if need be, `prepare`.
template <class State> class Case {
public:
    Case(const char *workload, bench_side side) noexcept {
        bench_case added = {};
        added.workload = workload;
        added.side = side;
        added.create = [](size_t n) -> void * { return new State(n); };
        if constexpr (requires(State state) { state.prepare(); }) {
            added.prepare = [](void *state) { static_cast<State *>(state)->prepare(); };
        }
        added.step = step;
        added.checksum = [](void *state) { return static_cast<State *>(state)->checksum(); };
        added.destroy = [](void *state) { delete static_cast<State *>(state); };
        bench_register(added);
    }

private:
    // Left to its own limits the compiler stops inlining inside EnTT's loops, which makes them several times slower.
    [[gnu::flatten]] static void step(void *state) { static_cast<State *>(state)->step(); }
};

} // namespace bench

#endif
