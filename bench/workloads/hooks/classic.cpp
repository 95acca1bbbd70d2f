// hooks in the classic design. A behaviour keeps a pointer to its object's position.
#include "classic.hpp"
#include "hooks.h"

namespace {

using Position = bench::C<0>;

template <int Kind> struct Behaviour final : classic::Component {
    Behaviour(float first_speed, Position &moved) : speed(first_speed), position(moved) {}

    void update(float dt) override { hooks_rule(Kind, &t, speed, &position.x, dt); }

    float t = 0, speed;
    Position &position;
};

struct Hooks {
    explicit Hooks(size_t n) {
        for (size_t i = 0; i < n; i++) {
            classic::Object &object = scene.spawn();
            Position &position = object.add<classic::Holder<Position>>(Position{BENCH_XYZ(i, 0)}).value;
#define ADD(kind) \
    if (hooks_kind_of(i) == kind) object.add<Behaviour<kind>>(hooks_speed_of(i), position);
            HOOKS_EACH_KIND(ADD)
        }
    }

    void step() { scene.update(BENCH_DT); }
    uint64_t checksum() const { return scene.checksum<Position>(); }

    classic::Scene scene;
};

const bench::Case<Hooks> registered("hooks", BENCH_CLASSIC);

} // namespace
