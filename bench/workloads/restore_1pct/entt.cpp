// restore_1pct with EnTT's snapshot API, into memory that is allocated once. A group would only add work here.
#include "entt.hpp"
#include "restore_1pct.h"

#include <entt/entity/snapshot.hpp>

#include <array>

namespace {

using bench::C;

struct Writer {
    template <class T> void operator()(const T &value) {
        memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
    std::byte *at;
};

struct Reader {
    template <class T> void operator()(T &value) {
        memcpy(&value, at, sizeof value);
        at += sizeof value;
    }
    const std::byte *at;
};

struct Restore : bench::EnttWorld {
    explicit Restore(size_t n) {
        for (size_t i = 0; i < n; i++) spawn_with<0, 1, 2>();
        // Each of the four storages writes its counts, and then an entity, with its component if any, per object.
        size_t bytes = 64 + n * (4 * sizeof(entt::entity) + 3 * sizeof(C<0>));
        for (auto &slot : slots) slot.resize(bytes);
    }

    void prepare() {
        for (int i = 0; i < RESTORE_TICKS_PER_STEP; i++) {
            for (size_t left = restore_changes_per_tick(entities.size()); left > 0; left--) {
                registry.get<C<0>>(entities[restore_next_object(&changes, entities.size())]).x += 1;
            }
            Writer out{slots[++tick % RESTORE_SLOTS].data()};
            entt::snapshot{registry}.get<entt::entity>(out).get<C<0>>(out).get<C<1>>(out).get<C<2>>(out);
        }
    }

    // The loader wants an empty registry. Emptying the storages is quicker than a new one, as they keep their memory.
    void step() {
        registry.clear<C<0>, C<1>, C<2>>();
        registry.storage<entt::entity>().clear();
        Reader in{slots[--tick % RESTORE_SLOTS].data()};
        entt::snapshot_loader{registry}.get<entt::entity>(in).get<C<0>>(in).get<C<1>>(in).get<C<2>>(in);
    }

    uint64_t checksum() const { return checksum_of<0, 1, 2>(); }

    std::array<std::vector<std::byte>, RESTORE_SLOTS> slots;
    size_t tick = 0;
    uint64_t changes = 0;
};

const bench::Case<Restore> registered("restore_1pct", BENCH_ENTT_VIEW);

} // namespace
