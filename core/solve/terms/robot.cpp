#include "core/robot/hinge_angles.h"
#include "core/solve/robot_residuals.h"
#include "core/solve/robot_tuning.h"

namespace understudy {
namespace {

class RobotTerm : public Term {
public:
    RobotTerm(const Actor& actor, const SolvedFrames& solved)
        : actor_(actor), robot_(*actor.robot), solved_(solved),
          residuals_(actor.target.character, actor.body.rig(), actor.links, actor.firstLink),
          angles_(robot_.hinges.size(), solved.count()), memories_(solved.count()) {}

    void observe(const FramePose& pose) override {
        pose.samples.forEach([&](int /*lane*/, int sample) {
            const LocalPoseView local = actor_.result.clip.frame(solved_.frame(sample));
            for (Eigen::Index h = 0; const Hinge& hinge : robot_.hinges)
                angles_(h++, sample) = angleOf(robot_, hinge, local[hinge.joint]);
        });
    }

    WideFloat evaluate(FramePose& pose) const override {
        thread_local std::vector<PlacedConvex> shapes;
        WideFloat cost = 0;
        pose.samples.forEach([&](int lane, int sample) {
            const FrameLane frame{pose, lane};
            residuals_.place(frame, pose.actors[actor_.index].copiedWorld, shapes);
            cost += residuals_.couple(frame, {angles_.col(sample).data(), robot_.hinges.size()});
            if (const float share = actor_.effect(Stage::Floor); share > 0)
                cost += residuals_.keepAbove(frame, shapes, actor_.target.character.floor, share);
            if (const float share = actor_.effect(Stage::PushOut); share > 0)
                cost += residuals_.separate(frame, shapes, memories_[sample], tuning::robot::clearance, share);
        });
        return cost;
    }

    void confine(Corrections& corrections) const override {
        std::vector<float> track(solved_.count());
        for (int h = 0; h < std::ssize(robot_.hinges); ++h) {
            const Hinge& hinge = robot_.hinges[h];
            if (residuals_.linkOf(h) == noLink)
                continue;
            std::vector<Dofs>& own = corrections[residuals_.linkOf(h)];
            for (int sample = 0; sample < solved_.count(); ++sample)
                track[sample] = hinge.clamped(angles_(h, sample) + own[sample][0]);
            limitSteps(track, [&](int sample) {
                return hinge.speed * tuning::robot::speedShare * static_cast<float>(solved_.secondsBefore(sample));
            });
            for (int sample = 0; sample < solved_.count(); ++sample)
                own[sample][0] = track[sample] - angles_(h, sample);
        }
    }

private:
    const Actor& actor_;
    const Robot& robot_;
    const SolvedFrames& solved_;
    RobotResiduals residuals_;
    Eigen::MatrixXf angles_;                               ///< Of the copied pose: a column for each sample.
    mutable std::vector<RobotResiduals::Memory> memories_; ///< For each sample.
};

} // namespace

std::unique_ptr<Term> robotTerm(const Actor& actor, const SolvedFrames& solved) {
    return std::make_unique<RobotTerm>(actor, solved);
}

} // namespace understudy
