// Rays, sweeps and overlaps. None stops at its first hit: which of two equal ones that is depends on how the trees
// grew.
#ifndef TROUPE_PHYSICS_JOLT_QUERIES_HPP
#define TROUPE_PHYSICS_JOLT_QUERIES_HPP

#include "physics/jolt/shapes.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace shim {

// A ray that wants only its nearest hit still goes on for this part of its length, which covers rounding in the trees.
constexpr float OVERSHOOT = 0.01f;

struct Asking final : BroadPhaseLayerFilter, BodyFilter {
    const tr_jolt_space &space;
    const tr_jolt_query &query;
    Vec3 origin; // which results are measured from, for precision

    Asking(const tr_jolt_space &in_space, const tr_jolt_query &asked)
        : space(in_space), query(asked), origin(in(asked.pose.position)) {}

    bool ShouldCollide(BroadPhaseLayer layer) const override {
        return !query.skip_static || layer.GetValue() == MOVING;
    }

    bool ShouldCollide(const BodyID &id) const override {
        const uint32_t number = id.GetIndex() + 1;
        return number != query.ignored && (!query.only || number == query.only) &&
               (!query.layers || (query.layers & space.entries[id.GetIndex()].layers));
    }
    bool wants(BodyID body, const SubShapeID &id) const {
        const Entry &entry = space.entries[body.GetIndex()];
        return !query.layers || (query.layers & entry.surfaces[entry.part(id)].layers);
    }

    void give(BodyID body, const SubShapeID &id, float fraction, float depth, Vec3Arg point, Vec3Arg normal) const {
        if (!wants(body, id)) return;
        const uint32_t part = space.entries[body.GetIndex()].part(id);
        const tr_jolt_hit hit = {body.GetIndex(), part, id.GetValue(), fraction, depth, out(point), out(normal)};
        query.found(query.context, &hit);
    }
    void give(const RayCastResult &hit) const {
        const Body &body = *space.entries[hit.mBodyID.GetIndex()].body;
        const Vec3 point = origin + hit.mFraction * in(query.travel);
        give(hit.mBodyID, hit.mSubShapeID2, hit.mFraction, 0, point,
             hit.mFraction > 0 ? body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)
                               : -in(query.travel).Normalized());
    }
    void give(const CollideShapeResult &hit, float fraction = 0) const {
        give(hit.mBodyID2, hit.mSubShapeID2, fraction, hit.mPenetrationDepth, origin + hit.mContactPointOn2,
             -hit.mPenetrationAxis.NormalizedOr(-Vec3::sAxisY()));
    }
    void give(const ShapeCastResult &hit) const { give(hit, hit.mFraction); }
};

template <class Collector> struct Passing final : Collector {
    const Asking &asking;
    explicit Passing(const Asking &to) : asking(to) {}
    void AddHit(const typename Collector::ResultType &hit) override {
        asking.give(hit);
        if constexpr (std::is_same_v<Collector, CastRayCollector>)
            if (asking.query.nearest && asking.wants(hit.mBodyID, hit.mSubShapeID2))
                this->UpdateEarlyOutFraction(std::min(this->GetEarlyOutFraction(), hit.mFraction + OVERSHOOT));
    }
};

inline bool query(tr_jolt_space *space, const tr_jolt_query *query) {
    const NarrowPhaseQuery &world = space->system.GetNarrowPhaseQueryNoLock();
    const Asking asking(*space, *query);
    const Vec3 travel = in(query->travel);
    if (!query->shape) {
        Passing<CastRayCollector> hits(asking);
        if (!travel.IsNearZero()) world.CastRay(RRayCast(asking.origin, travel), {}, hits, asking, {}, asking);
        return true;
    }
    const RefConst<Shape> shape = shape_of(*space, *query->shape, query->geometry);
    if (shape == nullptr) return false;
    const tr_rigid_pose &part = query->shape->pose;
    const Mat44 center =
        Mat44::sRotationTranslation(in(query->pose.rotation), asking.origin) *
        Mat44::sRotationTranslation(in(part.rotation), in(part.position)).PreTranslated(shape->GetCenterOfMass());
    if (travel.IsNearZero()) {
        Passing<CollideShapeCollector> hits(asking);
        world.CollideShape(shape, Vec3::sOne(), center, {}, asking.origin, hits, asking, {}, asking);
    } else {
        ShapeCastSettings settings;
        settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
        settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
        Passing<CastShapeCollector> hits(asking);
        world.CastShape(RShapeCast(shape, Vec3::sOne(), center, travel), settings, asking.origin, hits, asking, {},
                        asking);
    }
    return true;
}

} // namespace shim

#endif
