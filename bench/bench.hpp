// Registering a side that is written in C++, and the components that such sides share.
#ifndef TROUPE_BENCH_BENCH_HPP
#define TROUPE_BENCH_BENCH_HPP

#include "bench.h"

namespace bench {

/// The components C0, C1 and so on.
template <unsigned Number> struct C {
    float x, y, z;
};

template <class Component> uint64_t digest(size_t object, const Component &component) {
    return bench_digest(object, &component, sizeof component);
}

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
