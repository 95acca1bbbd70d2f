// What the EnTT sides share.
#ifndef TROUPE_BENCH_ENTT_HPP
#define TROUPE_BENCH_ENTT_HPP

#include "bench.hpp"

#include <entt/entity/registry.hpp>

#include <vector>

namespace bench {

/// A registry, and its entities in the order of the workload's objects.
struct EnttWorld {
    /// Spawns the next object with the components C<Numbers>..., at their first values.
    template <unsigned... Numbers> entt::entity spawn_with() {
        size_t object = entities.size();
        entt::entity entity = entities.emplace_back(registry.create());
        (registry.emplace<C<Numbers>>(entity, C<Numbers>{BENCH_XYZ(object, Numbers)}), ...);
        return entity;
    }

    /// The checksum of components that every object has.
    template <unsigned... Numbers> uint64_t checksum_of() const {
        uint64_t sum = 0;
        for (size_t i = 0; i < entities.size(); i++) sum += (digest(i, registry.get<C<Numbers>>(entities[i])) + ...);
        return sum;
    }

    entt::registry registry;
    std::vector<entt::entity> entities;
};

} // namespace bench

#endif
