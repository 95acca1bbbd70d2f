// hooks on EnTT: a loop for each kind of behaviour, which is handed the position. Only one group can own the position,
// so each group owns its behaviour.
#include "entt.hpp"
#include "hooks.h"

namespace {

using Position = bench::C<0>;

template <int Kind> struct Behaviour {
    float t, speed;
};

template <bool Grouped> struct Hooks : bench::EnttWorld {
    explicit Hooks(size_t n) {
        for (size_t i = 0; i < n; i++) {
            entt::entity entity = spawn_with<0>();
#define ADD(kind) \
    if (hooks_kind_of(i) == kind) registry.emplace<Behaviour<kind>>(entity, 0.0f, hooks_speed_of(i));
            HOOKS_EACH_KIND(ADD)
        }
    }

    template <int Kind> void sweep() {
        auto update = [](Behaviour<Kind> &self, Position &position) {
            hooks_rule(Kind, &self.t, self.speed, &position.x, BENCH_DT);
        };
        if constexpr (Grouped) {
            registry.group<Behaviour<Kind>>(entt::get<Position>).each(update);
        } else {
            registry.view<Behaviour<Kind>, Position>().each(update);
        }
    }

    void step() {
#define SWEEP(kind) sweep<kind>();
        HOOKS_EACH_KIND(SWEEP)
    }

    uint64_t checksum() const { return checksum_of<0>(); }
};

const bench::Case<Hooks<false>> view("hooks", BENCH_ENTT_VIEW);
const bench::Case<Hooks<true>> group("hooks", BENCH_ENTT_GROUP);

} // namespace
