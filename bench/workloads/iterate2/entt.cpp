// iterate2 on EnTT, through a view and through a group that owns both components.
#include "entt.hpp"

namespace {

using bench::C;

template <bool Grouped> struct Iterate2 : bench::EnttWorld {
    explicit Iterate2(size_t n) {
        if constexpr (Grouped) registry.group<C<0>, C<1>>();
        for (size_t i = 0; i < n; i++) spawn_with<0, 1, 2>();
    }

    void step() {
        auto move = [](C<0> &c0, const C<1> &c1) {
            c0.x += c1.x * BENCH_DT;
            c0.y += c1.y * BENCH_DT;
            c0.z += c1.z * BENCH_DT;
        };
        if constexpr (Grouped) {
            registry.group<C<0>, C<1>>().each(move);
        } else {
            registry.view<C<0>, const C<1>>().each(move);
        }
    }

    uint64_t checksum() const { return checksum_of<0>(); }
};

const bench::Case<Iterate2<false>> view("iterate2", BENCH_ENTT_VIEW);
const bench::Case<Iterate2<true>> group("iterate2", BENCH_ENTT_GROUP);

} // namespace
