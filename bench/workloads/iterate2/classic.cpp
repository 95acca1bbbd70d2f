// iterate2 in the classic design. C1's hook moves C0, through a pointer that it keeps.
#include "classic.hpp"

namespace {

using bench::C;
using classic::Holder;

struct Velocity final : Holder<C<1>> {
    Velocity(C<1> first, C<0> &moved) : Holder(first), position(moved) {}

    void update(float dt) override {
        position.x += value.x * dt;
        position.y += value.y * dt;
        position.z += value.z * dt;
    }

    C<0> &position;
};

struct Iterate2 {
    explicit Iterate2(size_t n) {
        for (size_t i = 0; i < n; i++) {
            classic::Object &object = scene.spawn();
            C<0> &position = object.add<Holder<C<0>>>(C<0>{BENCH_XYZ(i, 0)}).value;
            object.add<Velocity>(C<1>{BENCH_XYZ(i, 1)}, position);
            object.add<Holder<C<2>>>(C<2>{BENCH_XYZ(i, 2)});
        }
    }

    void step() { scene.update(BENCH_DT); }
    uint64_t checksum() const { return scene.checksum<C<0>>(); }

    classic::Scene scene;
};

const bench::Case<Iterate2> registered("iterate2", BENCH_CLASSIC);

} // namespace
