// What the shim keeps for one world. The shim is one translation unit, since Jolt's headers are slow to compile.
#ifndef TROUPE_PHYSICS_JOLT_SPACE_HPP
#define TROUPE_PHYSICS_JOLT_SPACE_HPP

#include "physics/jolt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace shim {

using namespace JPH;

inline Vec3 in(tr_vec3 v) {
    return {v.x, v.y, v.z};
}

inline Quat in(tr_quat q) {
    return Quat(q.x, q.y, q.z, q.w).Normalized();
}

inline tr_vec3 out(Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

inline tr_quat out(QuatArg q) {
    return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
}

// Static bodies have a tree of their own, which is seldom rebuilt.
enum : ObjectLayer { STILL, MOVING };

struct Layers final : BroadPhaseLayerInterface, ObjectVsBroadPhaseLayerFilter, ObjectLayerPairFilter {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(uint8(layer)); }
};

// Spares the narrow phase two bodies of which no parts could collide. A group is layers, and a subgroup what blocks.
struct Masks final : GroupFilter {
    Masks() { SetEmbedded(); }
    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return (a.GetGroupID() & b.GetSubGroupID()) && (b.GetGroupID() & a.GetSubGroupID());
    }
};

struct Surface {
    float friction, bounce;
    uint32_t layers, blocked_by;
    bool one_way;
    float top;
    bool operator==(const Surface &) const = default;
};

struct Entry {
    Body *body = nullptr;
    std::vector<Surface> surfaces; // by part
    uint32_t layers = 0;           // of them all
    bool mixed = false;            // they differ, or one is one-way
    bool was_awake = false;        // during a step

    // An id from a restored contact may be any number.
    uint32_t part(const SubShapeID &id) const {
        if (surfaces.size() < 2) return 0;
        const auto *compound = static_cast<const CompoundShape *>(body->GetShape());
        SubShapeID rest;
        return compound->IsSubShapeIDValid(id)
                   ? compound->GetCompoundUserData(compound->GetSubShapeIndexFromID(id, rest))
                   : 0;
    }
};

// A box, a sphere, a capsule or a cylinder that was made lately.
struct Recent {
    uint32_t kind = 0;
    tr_vec3 size = {};
    RefConst<Shape> shape;
};

struct Joint {
    tr_rigid_link link;
    Ref<TwoBodyConstraint> constraint;
};

inline uint64_t pair_of(BodyID a, BodyID b) {
    return uint64_t(std::min(a.GetIndex(), b.GetIndex())) << 32 | std::max(a.GetIndex(), b.GetIndex());
}

} // namespace shim

struct tr_jolt_space final : JPH::ContactListener {
    explicit tr_jolt_space(unsigned scratch_size) : scratch(scratch_size) {}

    // Whether the parts that have met stop each other.
    JPH::ValidateResult judge(const JPH::Body &a, const JPH::Body &b, const JPH::CollideShapeResult &result) const;

    JPH::ValidateResult OnContactValidate(const JPH::Body &a, const JPH::Body &b, JPH::RVec3Arg,
                                          const JPH::CollideShapeResult &result) override;
    void OnContactAdded(const JPH::Body &a, const JPH::Body &b, const JPH::ContactManifold &manifold,
                        JPH::ContactSettings &settings) override;
    void OnContactPersisted(const JPH::Body &a, const JPH::Body &b, const JPH::ContactManifold &manifold,
                            JPH::ContactSettings &settings) override {
        OnContactAdded(a, b, manifold, settings);
    }

    JPH::BodyInterface &bodies() { return system.GetBodyInterfaceNoLock(); }

    shim::Layers layers;
    shim::Masks masks;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JPH::JobSystemSingleThreaded alone{JPH::cMaxPhysicsJobs};
    std::unique_ptr<JPH::JobSystemThreadPool> pool;
    JPH::PhysicsSystem system;

    std::vector<shim::Entry> entries; // by index
    size_t dynamic_count = 0;
    std::vector<shim::Joint> joints;
    std::unordered_set<uint64_t> tied; // pairs that a joint keeps from colliding

    // Waiting for the commit
    std::vector<JPH::BodyID> added, woken;
    std::vector<JPH::AABox> disturbed;
    size_t untidy = 0; // bodies added since the trees were last rebuilt

    // The step
    float dt = 0, substep = 0;
    bool shared = false; // among threads
    std::vector<tr_jolt_move> moves;
    std::vector<tr_jolt_touch> touches;

    shim::Recent recent[16];
    size_t next_recent = 0;
    std::unordered_map<uint64_t, JPH::RefConst<JPH::Shape>> meshes; // by key
    std::mutex lock;                                                // for the touches and the meshes
    std::vector<unsigned char> saved;
};

#endif
