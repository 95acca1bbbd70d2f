// Adding, removing, moving and waking bodies.
#ifndef TROUPE_PHYSICS_JOLT_BODIES_HPP
#define TROUPE_PHYSICS_JOLT_BODIES_HPP

#include "physics/jolt/shapes.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

namespace shim {

// A sleeper this near to something that comes, goes or jumps is woken.
constexpr float WAKING_DISTANCE = 0.05f;

// So many additions are worth rebuilding the trees for, which would otherwise run out of nodes in the end.
constexpr size_t MOST_UNTIDY = 64;

inline void disturb(tr_jolt_space &space, const Body &body) {
    AABox bounds = body.GetWorldSpaceBounds();
    bounds.ExpandBy(Vec3::sReplicate(WAKING_DISTANCE));
    space.disturbed.push_back(bounds);
}

inline EAllowedDOFs freedom_of(const tr_rigid_make &make) {
    const EAllowedDOFs moving = EAllowedDOFs::TranslationX | EAllowedDOFs::TranslationY | EAllowedDOFs::TranslationZ;
    if (make.motion != TR_JOLT_DYNAMIC) return EAllowedDOFs::All;
    return (make.flags & TR_JOLT_PLANAR ? EAllowedDOFs::Plane2D : EAllowedDOFs::All) &
           (make.flags & TR_JOLT_FIXED_ROTATION ? moving : EAllowedDOFs::All);
}

inline BodyCreationSettings settings_of(const tr_jolt_body &body, const Shape *shape) {
    static constexpr EMotionType motions[] = {EMotionType::Dynamic, EMotionType::Kinematic, EMotionType::Static};
    const tr_rigid_make &make = body.make;
    BodyCreationSettings settings(shape, in(body.state.pose.position), in(body.state.pose.rotation),
                                  motions[make.motion], make.motion == TR_JOLT_STATIC ? STILL : MOVING);
    settings.mAllowedDOFs = freedom_of(make);
    settings.mAllowSleeping = make.flags & TR_JOLT_CAN_SLEEP;
    settings.mGravityFactor = make.gravity_scale;
    settings.mLinearDamping = make.drag;
    settings.mAngularDamping = make.angular_drag;
    settings.mMaxAngularVelocity = 100;
    if (make.motion == TR_JOLT_DYNAMIC) {
        if (make.flags & TR_JOLT_CONTINUOUS && body.part_count > 0)
            settings.mMotionQuality = EMotionQuality::LinearCast;
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = make.mass;
    } else {
        settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided; // a mesh has none
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(Vec3::sOne(), 1);
        settings.mEnhancedInternalEdgeRemoval = body.part_count > 1; // so that nothing catches on the joins of tiles
    }
    return settings;
}

inline void drive(tr_jolt_space *space, uint32_t index, const tr_rigid_state *state) {
    Body &body = *space->entries[index].body;
    if (state->asleep) return space->bodies().DeactivateBody(body.GetID());
    body.SetLinearVelocityClamped(in(state->velocity));
    body.SetAngularVelocityClamped(in(state->angular_velocity));
    space->woken.push_back(body.GetID());
}

inline bool add(tr_jolt_space *space, const tr_jolt_body *body) {
    const RefConst<Shape> shape = shape_of(*space, *body);
    if (shape == nullptr) return false;
    BodyCreationSettings settings = settings_of(*body, shape);
    Entry entry;
    uint32_t blocked_by = 0;
    for (const tr_rigid_part *part = body->parts; part != body->parts + body->part_count; part++) {
        entry.surfaces.push_back(
            {part->friction, part->bounce, part->layers, part->blocked_by, part->one_way != 0, part->top});
        entry.mixed |= part->one_way || entry.surfaces.back() != entry.surfaces.front();
        entry.layers |= part->layers;
        blocked_by |= part->blocked_by;
    }
    if (entry.surfaces.empty()) entry.surfaces.push_back({});
    settings.mFriction = entry.surfaces[0].friction;
    settings.mRestitution = entry.surfaces[0].bounce;
    settings.mUseManifoldReduction = !entry.mixed; // which would merge the contacts of different parts
    settings.mCollisionGroup = CollisionGroup(&space->masks, entry.layers, blocked_by);

    const BodyID id(body->id);
    entry.body = space->bodies().CreateBodyWithID(id, settings);
    if (!entry.body) return false;
    if (id.GetIndex() >= space->entries.size()) space->entries.resize(id.GetIndex() + 1);
    const Body &added = *(space->entries[id.GetIndex()] = std::move(entry)).body;
    space->added.push_back(id);
    space->dynamic_count += added.IsDynamic();
    if (!added.IsDynamic())
        disturb(*space, added);
    else if (!body->state.asleep)
        drive(space, id.GetIndex(), &body->state);
    return true;
}

inline void remove(tr_jolt_space *space, uint32_t index) {
    Entry &entry = space->entries[index];
    const BodyID id = entry.body->GetID();
    disturb(*space, *entry.body);
    space->dynamic_count -= entry.body->IsDynamic();
    if (entry.body->IsInBroadPhase())
        space->bodies().RemoveBody(id);
    else
        std::erase(space->added, id);
    space->bodies().DestroyBody(id);
    entry = {};
}

// The boxes in the trees depend on the past, so the bodies' own decide.
inline void wake_within(tr_jolt_space &space, const AABox &bounds) {
    AllHitCollisionCollector<CollideShapeBodyCollector> near;
    space.system.GetBroadPhaseQuery().CollideAABox(bounds, near,
                                                   SpecifiedBroadPhaseLayerFilter(BroadPhaseLayer(MOVING)));
    for (const BodyID id : near.mHits) {
        const Body &body = *space.entries[id.GetIndex()].body;
        if (body.IsDynamic() && !body.IsActive() && body.GetWorldSpaceBounds().Overlaps(bounds))
            space.woken.push_back(id);
    }
}

inline void commit(tr_jolt_space *space) {
    BodyInterface &bodies = space->bodies();
    if (space->dynamic_count > 0)
        for (const AABox &bounds : space->disturbed) wake_within(*space, bounds);
    if (const int count = int(space->added.size()))
        bodies.AddBodiesFinalize(space->added.data(), count, bodies.AddBodiesPrepare(space->added.data(), count),
                                 EActivation::DontActivate);
    for (const BodyID id : space->woken)
        if (space->system.GetBodyLockInterfaceNoLock().TryGetBody(id)) bodies.ActivateBodies(&id, 1);
    if ((space->untidy += space->added.size()) > MOST_UNTIDY) {
        space->system.OptimizeBroadPhase();
        space->untidy = 0;
    }
    space->disturbed.clear();
    space->added.clear();
    space->woken.clear();
}

inline void place(tr_jolt_space *space, uint32_t index, const tr_rigid_pose *pose) {
    const Body &body = *space->entries[index].body;
    disturb(*space, body);
    space->bodies().SetPositionAndRotation(body.GetID(), in(pose->position), in(pose->rotation),
                                           EActivation::DontActivate);
    disturb(*space, body);
    if (body.IsDynamic()) space->woken.push_back(body.GetID());
}

inline void glide(tr_jolt_space *space, uint32_t index, const tr_rigid_pose *pose, float dt) {
    Body &body = *space->entries[index].body;
    if (pose) {
        body.MoveKinematic(in(pose->position), in(pose->rotation), dt);
        space->woken.push_back(body.GetID());
    } else {
        body.SetLinearVelocity(Vec3::sZero());
        body.SetAngularVelocity(Vec3::sZero());
    }
}

inline void push(tr_jolt_space *space, uint32_t index, tr_vec3 force, tr_vec3 torque) {
    Body &body = *space->entries[index].body;
    body.AddForce(in(force));
    body.AddTorque(in(torque));
    space->woken.push_back(body.GetID());
}

inline void push_at(tr_jolt_space *space, uint32_t index, tr_vec3 amount, tr_vec3 point, bool impulse) {
    Body &body = *space->entries[index].body;
    if (impulse)
        body.AddImpulse(in(amount), in(point));
    else
        body.AddForce(in(amount), in(point));
    space->woken.push_back(body.GetID());
}

} // namespace shim

#endif
