// Joints. Each is made in its bodies' own frames, so it comes out the same wherever they are at the time.
#ifndef TROUPE_PHYSICS_JOLT_JOINTS_HPP
#define TROUPE_PHYSICS_JOLT_JOINTS_HPP

#include "physics/jolt/space.hpp"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <string_view>

namespace shim {

// One end of a joint, from its body's centre of mass.
struct End {
    Body &body;
    Vec3 point, axis, across;

    End(tr_jolt_space &space, uint32_t id, const tr_rigid_pose &frame)
        : body(id == TR_JOLT_NO_BODY ? Body::sFixedToWorld : *space.entries[BodyID(id).GetIndex()].body),
          point(in(frame.position) - body.GetShape()->GetCenterOfMass()), axis(in(frame.rotation).RotateAxisZ()),
          across(in(frame.rotation).RotateAxisX()) {}
};

template <class Settings> TwoBodyConstraint *between(Settings &settings, const End &base, const End &end) {
    settings.mSpace = EConstraintSpace::LocalToBodyCOM;
    settings.mPoint1 = base.point;
    settings.mPoint2 = end.point;
    return settings.Create(base.body, end.body);
}

template <class Settings>
void limit_travel(Settings &settings, const tr_rigid_link &link, const End &base, const End &end) {
    settings.mNormalAxis1 = base.across;
    settings.mNormalAxis2 = end.across;
    if (link.lower == 0 && link.upper == 0) return;
    settings.mLimitsMin = std::max(settings.mLimitsMin, link.lower);
    settings.mLimitsMax = std::min(settings.mLimitsMax, link.upper);
    settings.mLimitsSpringSettings = {ESpringMode::FrequencyAndDamping, link.spring, link.damping};
}

// Jolt's point and cone constraints have no spring. This one twists about its x.
inline TwoBodyConstraint *ball_of(const tr_rigid_link &link, const End &base, const End &end) {
    using Axis = SixDOFConstraintSettings::EAxis;
    SixDOFConstraintSettings ball;
    ball.mSpace = EConstraintSpace::LocalToBodyCOM;
    ball.mPosition1 = base.point;
    ball.mAxisX1 = base.axis;
    ball.mAxisY1 = base.across;
    ball.mPosition2 = end.point;
    ball.mAxisX2 = end.axis;
    ball.mAxisY2 = end.across;
    for (const Axis along : {Axis::TranslationX, Axis::TranslationY, Axis::TranslationZ}) {
        ball.MakeFixedAxis(along);
        ball.mLimitsSpringSettings[along] = {ESpringMode::FrequencyAndDamping, link.spring, link.damping};
    }
    if (link.upper > 0 && link.upper < JPH_PI)
        for (const Axis about : {Axis::RotationY, Axis::RotationZ}) ball.SetLimitedAxis(about, -link.upper, link.upper);
    return ball.Create(base.body, end.body);
}

inline TwoBodyConstraint *constraint_of(tr_jolt_space &space, const tr_rigid_link &link) {
    const End base(space, link.other, link.other_frame), end(space, link.body, link.frame);
    if (link.kind == TR_JOLT_BALL) return ball_of(link, base, end);
    if (link.kind == TR_JOLT_HINGE) {
        HingeConstraintSettings hinge;
        hinge.mHingeAxis1 = base.axis;
        hinge.mHingeAxis2 = end.axis;
        limit_travel(hinge, link, base, end);
        return between(hinge, base, end);
    }
    if (link.kind == TR_JOLT_SLIDER) {
        SliderConstraintSettings slider;
        slider.mSliderAxis1 = base.axis;
        slider.mSliderAxis2 = end.axis;
        limit_travel(slider, link, base, end);
        return between(slider, base, end);
    }
    if (link.kind == TR_JOLT_DISTANCE) {
        DistanceConstraintSettings distance;
        distance.mMinDistance = link.lower;
        distance.mMaxDistance = link.upper;
        distance.mLimitsSpringSettings = {ESpringMode::FrequencyAndDamping, link.spring, link.damping};
        return between(distance, base, end);
    }
    FixedConstraintSettings fixed;
    fixed.mAxisX1 = base.axis;
    fixed.mAxisY1 = base.across;
    fixed.mAxisX2 = end.axis;
    fixed.mAxisY2 = end.across;
    return between(fixed, base, end);
}

inline void set_motor(const Joint &joint) {
    const EMotorState state = joint.link.motor_force > 0 ? EMotorState::Velocity : EMotorState::Off;
    if (joint.link.kind == TR_JOLT_HINGE) {
        auto &hinge = static_cast<HingeConstraint &>(*joint.constraint);
        hinge.GetMotorSettings().SetTorqueLimit(joint.link.motor_force);
        hinge.SetTargetAngularVelocity(joint.link.motor_speed);
        hinge.SetMotorState(state);
    } else if (joint.link.kind == TR_JOLT_SLIDER) {
        auto &slider = static_cast<SliderConstraint &>(*joint.constraint);
        slider.GetMotorSettings().SetForceLimit(joint.link.motor_force);
        slider.SetTargetVelocity(joint.link.motor_speed);
        slider.SetMotorState(state);
    }
}

inline std::string_view without_motor(const tr_rigid_link &link) {
    return {reinterpret_cast<const char *>(&link), offsetof(tr_rigid_link, motor_speed)};
}

inline void wake_ends(tr_jolt_space &space, const tr_rigid_link &link) {
    space.woken.emplace_back(link.body);
    if (link.other != TR_JOLT_NO_BODY) space.woken.emplace_back(link.other);
}

// All are taken out and put back, since Jolt solves and saves them in the order of their arrival.
inline void link(tr_jolt_space *space, const tr_rigid_link *links, size_t count) {
    std::vector<Joint> old;
    old.swap(space->joints);
    std::unordered_map<std::string_view, const Joint *> spare;
    for (const Joint &joint : old) {
        space->system.RemoveConstraint(joint.constraint);
        spare.emplace(without_motor(joint.link), &joint);
    }
    space->tied.clear();
    for (const tr_rigid_link *link = links; link != links + count; link++) {
        const auto same = spare.extract(without_motor(*link));
        const Joint *was = same ? same.mapped() : nullptr;
        if (!was || was->link.motor_speed != link->motor_speed || was->link.motor_force != link->motor_force)
            wake_ends(*space, *link);
        space->joints.push_back({*link, was ? was->constraint.GetPtr() : constraint_of(*space, *link)});
        set_motor(space->joints.back());
        space->system.AddConstraint(space->joints.back().constraint);
        if (!link->collide && link->other != TR_JOLT_NO_BODY)
            space->tied.insert(pair_of(BodyID(link->body), BodyID(link->other)));
    }
    for (const auto &gone : spare) wake_ends(*space, gone.second->link);
}

inline float strain(const tr_jolt_space *space, size_t link) {
    const TwoBodyConstraint *constraint = space->joints[link].constraint;
    switch (space->joints[link].link.kind) {
    case TR_JOLT_HINGE: return static_cast<const HingeConstraint *>(constraint)->GetTotalLambdaPosition().Length();
    case TR_JOLT_SLIDER: return static_cast<const SliderConstraint *>(constraint)->GetTotalLambdaPosition().Length();
    case TR_JOLT_BALL: return static_cast<const SixDOFConstraint *>(constraint)->GetTotalLambdaPosition().Length();
    case TR_JOLT_DISTANCE:
        return std::abs(static_cast<const DistanceConstraint *>(constraint)->GetTotalLambdaPosition());
    default: return static_cast<const FixedConstraint *>(constraint)->GetTotalLambdaPosition().Length();
    }
}

} // namespace shim

#endif
