#include "core/edit/seam.h"

#include "core/edit/operations.h"
#include "core/math/rotation.h"
#include "core/math/statistics.h"

#include <complex>

// The two clips are compared as clouds of points over the frames of a seam, after the best turn and move of one onto
// the other (Kovar, Gleicher and Pighin, "Motion Graphs", 2002). On the ground, a point is the complex number z + ix.
namespace understudy::edits {
namespace {

constexpr double searchSeconds = 0.75; ///< Of each clip. Together they hold a whole stride of a slow walk.
constexpr double searchRate = 60;      ///< Candidates a second.
constexpr int comparedFrames = 7;
constexpr int paceSteps = 5; ///< Each way from 1, in even ratios up to the greatest.
constexpr double greatestPace = 3;

// A blend is too short for a change of speed, so the faster clip is slowed beside it and the slower one sped up.
constexpr double rampSeconds = 0.5;
constexpr float easySpeedChange = 0.5F; ///< Heights of the hips a second, which a blend takes with no ramp.
constexpr float rampShare = 0.4F;       ///< Of a greater change, for each ramp.
constexpr float slowestRate = 0.6F;
constexpr float fastestRate = 1.4F;

// Costs are mean squares of lengths, in heights of the hips. Each fault below costs as much as a mismatch of the length
// given.
constexpr float speedSeconds = 0.05F; ///< A difference in speed counts as the distance that it makes in this time.
constexpr float wrongFoot = 0.2F;     ///< A foot stands in one clip and swings in the other, all through the seam.
constexpr float doubledPace = 0.03F;  ///< One clip plays twice as fast as the other.
constexpr float joltSeconds = 0.06F;  ///< The body's greatest acceleration counts times the square of this.
constexpr float lostSecond = 0.08F;   ///< A second of the clips is left out.

using Ground = std::complex<float>;

Ground groundOf(const Vec3& point) {
    return {point.z(), point.x()};
}

/// One clip's motion through a seam, as numbers to compare.
struct PointCloud {
    Ground centre;
    Eigen::VectorXcf ground; ///< Each point from the centre.
    std::vector<Vec3> body;  ///< In each frame, from the centre and in heights of the hips.
    Eigen::VectorXf rest;    ///< What no turn changes: heights, speeds as the body sees them, and plants.
};

float mismatch(const PointCloud& a, const PointCloud& b) {
    return a.ground.squaredNorm() + b.ground.squaredNorm() - 2 * std::abs(b.ground.dot(a.ground)) +
           (a.rest - b.rest).squaredNorm();
}

/// The cost of the body's greatest acceleration, were the two blended over these frames.
float jolt(const PointCloud& a, const PointCloud& b, const std::vector<SeamFrame>& compared, double frameTime) {
    const Quat turn = rotationAbout(Vec3::UnitY(), std::arg(b.ground.dot(a.ground)));
    const auto placeAt = [&](std::size_t i) -> Vec3 {
        return a.body[i] * (1 - compared[i].share) + turn * b.body[i] * compared[i].share;
    };
    const auto secondsTo = [&](std::size_t i) {
        return float((compared[i].frame - compared[i - 1].frame) * frameTime);
    };
    float greatest = 0;
    Vec3 before = Vec3::Zero();
    for (std::size_t i = 1; i < compared.size(); ++i) {
        const Vec3 velocity = (placeAt(i) - placeAt(i - 1)) / secondsTo(i);
        if (i > 1)
            greatest = std::max(greatest, 2 * (velocity - before).norm() / (secondsTo(i) + secondsTo(i - 1)));
        before = velocity;
    }
    return std::pow(greatest * joltSeconds * joltSeconds, 2.0F);
}

float hipHeightOf(const SeamSide& side) {
    return std::max(side.take.character.reference.world.position(side.placement.body()).y(), 0.01F);
}

/// The usual speed over the ground in some frames, in heights of the hips a second.
float speedIn(const SeamSide& side, FrameRange frames) {
    const Clip& clip = side.take.clip;
    std::vector<float> steps;
    for (int frame = frames.begin + 1; frame < frames.end; ++frame)
        steps.push_back(
            onGround(side.placement.position(clip.frame(frame)) - side.placement.position(clip.frame(frame - 1)))
                .norm());
    return steps.empty() ? 0 : quantile(steps, 0.5F) / hipHeightOf(side) / static_cast<float>(clip.frameTime());
}

/// The rate that brings a clip's speed nearer to the other's. One that stands still gains nothing by being hurried.
double rampRate(float speed, float other) {
    const float change = std::copysign(std::max(std::abs(other - speed) - easySpeedChange, 0.0F), other - speed);
    const float rate = std::clamp(1 + rampShare * change / std::max(speed, 0.01F), slowestRate, fastestRate);
    return std::lerp(1.0F, rate, smoothStep(easySpeedChange / 2, 1.5F * easySpeedChange, speed));
}

/// A seam at no place yet, whose ramps take no more than a quarter of the `firstFrames` and of the second clip.
Seam rampedSeam(const SeamSide& first, int firstFrames, const SeamSide& second, int frames) {
    const Clip& next = second.take.clip;
    const auto framesIn = [&](double seconds, double most) { return int(std::min(seconds / next.frameTime(), most)); };
    const int end = first.take.clip.frameCount();
    const float from = speedIn(first, {end - framesIn(searchSeconds, firstFrames), end});
    const float to = speedIn(second, {0, framesIn(searchSeconds, next.frameCount())});
    Seam seam{.frames = frames};
    const auto ramp = [&](double wanted, int room, int& length, double& rate) {
        length = wanted == 1 || frames == 0 ? 0 : framesIn(rampSeconds, room / (2 * (1 + wanted)));
        // A ramp that has little room does less, so that it is no jolt itself.
        rate = std::pow(wanted, std::min(2 * length * next.frameTime() / rampSeconds, 1.0));
    };
    ramp(rampRate(from, to), firstFrames, seam.lead, seam.leadRate);
    ramp(rampRate(to, from), next.frameCount(), seam.tail, seam.tailRate);
    return seam;
}

/// The frames of a blend that are compared, spread evenly. For a cut, it is the one place where the clips meet.
std::vector<SeamFrame> comparedOf(const Seam& seam) {
    if (seam.frames == 0)
        return {{double(seam.leave), double(seam.enter), 0.5F}};
    const std::vector<SeamFrame> frames = framesOf(seam);
    const std::span all = std::span(frames).subspan(seam.lead, seam.frames);
    std::vector<SeamFrame> some(std::min<std::size_t>(all.size(), comparedFrames));
    for (std::size_t i = 0; i < some.size(); ++i)
        some[i] = all[i * (all.size() - 1) / std::max<std::size_t>(some.size() - 1, 1)];
    return some;
}

/// Where a clip's joints are in some of its frames.
class PointCloudMaker {
public:
    PointCloudMaker(const SeamSide& side, double from, double to)
        : side_(side), clip_(side.take.clip), begin_(std::clamp(int(from) - 1, 0, clip_.frameCount() - 1)),
          size_(hipHeightOf(side)) {
        std::vector<JointIndex> joints = jointsToCompare(side.take.character);
        joints.insert(joints.begin(), side.placement.body());
        for (int frame = begin_; frame <= std::clamp(int(to) + 2, begin_, clip_.frameCount() - 1); ++frame) {
            const WorldPose world = toWorld(side.take.character.skeleton, clip_.frame(frame));
            Eigen::Matrix3Xf& points = points_.emplace_back(3, joints.size());
            for (Eigen::Index i = 0; i < points.cols(); ++i)
                points.col(i) = world.position(joints[i]);
            headings_.push_back(side.placement.heading(clip_.frame(frame)));
        }
    }

    /// At the frames `shift + compared[i].*place`, which it passes `pace` times as fast as the second clip does.
    PointCloud at(const std::vector<SeamFrame>& compared, double SeamFrame::*place, int shift, double pace) const {
        const Eigen::Index joints = points_.front().cols();
        const Eigen::Index count = joints * std::ssize(compared);
        const float unit = 1 / (size_ * std::sqrt(float(count)));
        std::vector<float> rest;
        PointCloud cloud{{}, Eigen::VectorXcf(count)};
        for (Eigen::Index i = 0; i < std::ssize(compared); ++i) {
            const double frame = shift + compared[i].*place;
            const double rate = std::pow(pace, compared[i].share - (place == &SeamFrame::second ? 1 : 0));
            const Eigen::Matrix3Xf points = pointsAt(frame);
            const Eigen::Matrix3Xf moves = velocitiesAt(frame) * (float(rate) * speedSeconds * unit);
            for (Eigen::Index joint = 0; joint < joints; ++joint) {
                cloud.ground[i * joints + joint] = groundOf(points.col(joint));
                rest.insert(rest.end(), {points(1, joint) * unit, moves(0, joint), moves(1, joint), moves(2, joint)});
            }
            cloud.body.emplace_back(points.col(0));
            for (const int leg : side_.legs)
                rest.push_back(side_.stands(leg, frame) ? wrongFoot / std::sqrt(float(compared.size())) : 0);
        }
        cloud.centre = cloud.ground.mean();
        for (Vec3& body : cloud.body)
            body = (body - Vec3(cloud.centre.imag(), 0, cloud.centre.real())) / size_;
        cloud.ground = (cloud.ground.array() - cloud.centre) * unit;
        cloud.rest = Eigen::Map<Eigen::VectorXf>(rest.data(), std::ssize(rest));
        return cloud;
    }

private:
    double within(double frame) const { return std::clamp(frame - begin_, 0.0, double(points_.size()) - 1); }

    Eigen::Matrix3Xf pointsAt(double frame) const {
        const double place = within(frame);
        const auto share = static_cast<float>(place - std::floor(place));
        return points_[std::size_t(place)] * (1 - share) + points_[std::size_t(std::ceil(place))] * share;
    }

    Eigen::Matrix3Xf velocitiesAt(double frame) const {
        const double seconds = std::max(within(frame + 1) - within(frame - 1), 1.0) * clip_.frameTime();
        const Mat3 toBody = rotationAbout(Vec3::UnitY(), -headings_[std::lround(within(frame))]).toRotationMatrix();
        return toBody * (pointsAt(frame + 1) - pointsAt(frame - 1)) / static_cast<float>(seconds);
    }

    const SeamSide& side_;
    const Clip& clip_;
    int begin_;
    float size_;
    std::vector<Eigen::Matrix3Xf> points_;
    std::vector<float> headings_;
};

/// One clip's end of a seam, and the cost of the frames that it leaves out.
struct SeamEnd {
    int frame = 0;
    PointCloud cloud;
    float loss = 0;
};

/// How far the second clip's standing feet are from the first's, on average over the seam, once it is moved.
Vec3 footGap(const SeamSide& first, const SeamSide& second, const Seam& seam, const Transform& motion) {
    LocalPose pose(first.take.clip.jointCount());
    const auto pivotAt = [&](const SeamSide& side, int leg, int pivot, double frame) -> Vec3 {
        const Character& character = side.take.character;
        const LimbChain& limb = side.rig->limbs[leg];
        sampleAtFrame(side.take.clip, frame, pose);
        return character.carrier(limb.end(), toWorld(character.skeleton, pose)) * limb.pivots[pivot];
    };
    Vec3 sum = Vec3::Zero();
    float weights = 1e-6F;
    for (const SeamFrame& frame : comparedOf(seam))
        for (const int leg : first.legs)
            for (const int pivot : {0, 1})
                if (first.stands(leg, frame.first) && second.stands(leg, frame.second)) {
                    const float weight = frame.share * (1 - frame.share);
                    const Vec3 stays = pivotAt(first, leg, pivot, frame.first);
                    sum += (stays - motion * pivotAt(second, leg, pivot, frame.second)) * weight;
                    weights += weight;
                }
    return onGround(sum / weights);
}

} // namespace

std::vector<SeamFrame> framesOf(const Seam& seam) {
    const int blendEnd = seam.lead + seam.frames;
    const int count = blendEnd + seam.tail;
    const auto eased = [](int from, int to, double frame) {
        return smoothStep(float(from - 1), float(to), float(frame));
    };
    const auto firstRate = [&](double frame) {
        return std::pow(seam.leadRate, eased(0, seam.lead, frame)) *
               std::pow(seam.pace * seam.tailRate / seam.leadRate, eased(seam.lead, blendEnd, frame));
    };
    std::vector<SeamFrame> frames(count);
    double first = seam.leave - 1;
    for (int i = 0; i < count; ++i)
        frames[i] = {first += firstRate(i - 0.5), 0, eased(seam.lead, blendEnd, i), i};
    double second = seam.enter;
    for (int i = count - 1; i >= 0; --i)
        frames[i].second = second -=
            firstRate(i + 0.5) / seam.pace / std::pow(seam.tailRate, eased(blendEnd, count, i + 0.5));
    return frames;
}

SeamSide::SeamSide(const Take& of) : take(of), placement(of), rig(rigOf(of.character)) {
    for (int limb = 0; rig && limb < rig->limbCount(); ++limb)
        if (rig->limbs[limb].isLeg)
            legs.push_back(limb);
    if (!legs.empty())
        plants = detectPlants(take.character, *rig, take.clip);
}

bool SeamSide::stands(int limb, double frame) const {
    const PlantedPivots& planted = plants.limbs[limb][Moment{frame}.nearest(take.clip.frameCount())];
    return planted[0] || planted[1];
}

bool standsInSeam(const SeamSide& first, const SeamSide& second, int limb, const SeamFrame& frame) {
    constexpr float slightShare = 0.2F;
    return (frame.share > 1 - slightShare || first.stands(limb, frame.first)) &&
           (frame.share < slightShare || second.stands(limb, frame.second));
}

int handoverOf(const SeamSide& first, const SeamSide& second, const Seam& seam) {
    const std::vector<SeamFrame> frames = framesOf(seam);
    std::vector<float> costs{0}; // Of each handover, less that of the earliest.
    for (const SeamFrame& frame : std::span(frames).subspan(seam.lead, seam.frames)) {
        float cost = costs.back() + (frame.share - 0.5F) / 2;
        for (const int leg : first.legs)
            if (!standsInSeam(first, second, leg, frame))
                cost += float(first.stands(leg, frame.first)) - float(second.stands(leg, frame.second));
        costs.push_back(cost);
    }
    return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
}

Seam matchingSeam(const SeamSide& first, const SeamSide& second, int frames, int earliest) {
    const int firstCount = first.take.clip.frameCount();
    const int secondCount = second.take.clip.frameCount();
    const double frameTime = first.take.clip.frameTime();
    // A short clip between two joins keeps a good part of itself.
    const auto firstReach = static_cast<int>(std::min(searchSeconds / frameTime, (firstCount - earliest) / 2.0));
    const auto secondReach = static_cast<int>(std::min(searchSeconds / frameTime, secondCount / 3.0));
    const int stride = std::max(1, int(std::min(1 / (searchRate * frameTime) + 0.01, 1e6)));
    const double longest = (frames + 1) * greatestPace * fastestRate;
    const PointCloudMaker ending(first, firstCount - firstReach - longest, firstCount);
    const PointCloudMaker starting(second, 0, secondReach + longest);
    const auto lossOf = [&](int lost) { return lostSecond * lostSecond * float(lost * frameTime); };

    Seam best{firstCount - frames, frames, frames};
    Seam seam = rampedSeam(first, firstCount - earliest, second, frames);
    float least = std::numeric_limits<float>::max();
    for (int step = -paceSteps; step <= paceSteps; ++step) {
        seam.pace = std::pow(greatestPace, double(step) / paceSteps);
        const std::vector<SeamFrame> compared = comparedOf(seam);
        const int latest = firstCount - 1 - int(std::ceil(compared.back().first - 1e-6));
        const int soonest = int(std::ceil(-compared.front().second - 1e-6));
        std::vector<SeamEnd> leavings;
        for (int lost = 0; lost <= firstReach && latest - lost >= earliest; lost += stride)
            leavings.push_back(
                {latest - lost, ending.at(compared, &SeamFrame::first, latest - lost, seam.pace), lossOf(lost)});
        const auto paceCost = static_cast<float>(std::pow(doubledPace * std::log2(seam.pace), 2));
        for (int lost = 0; lost <= secondReach && soonest + lost <= secondCount; lost += stride) {
            const PointCloud entering = starting.at(compared, &SeamFrame::second, soonest + lost, seam.pace);
            for (const SeamEnd& leaving : leavings) {
                float cost = mismatch(leaving.cloud, entering) + leaving.loss + lossOf(lost) + paceCost;
                cost += cost < least ? jolt(leaving.cloud, entering, compared, frameTime) : 0;
                if (cost < least) {
                    least = cost;
                    best = seam;
                    best.leave = leaving.frame;
                    best.enter = soonest + lost;
                }
            }
        }
    }
    return best;
}

Transform alignment(const SeamSide& first, const SeamSide& second, const Seam& seam) {
    const std::vector<SeamFrame> compared = comparedOf(seam);
    const auto cloudOf = [&](const SeamSide& side, double SeamFrame::*place) {
        return PointCloudMaker(side, compared.front().*place, compared.back().*place).at(compared, place, 0, seam.pace);
    };
    const PointCloud a = cloudOf(first, &SeamFrame::first);
    const PointCloud b = cloudOf(second, &SeamFrame::second);
    const float turn = std::arg(b.ground.dot(a.ground));
    const Ground shift = a.centre - b.centre * std::polar(1.0F, turn);
    Transform motion{rotationAbout(Vec3::UnitY(), turn), {shift.imag(), 0, shift.real()}};
    motion.translation += footGap(first, second, seam, motion);
    return motion;
}

} // namespace understudy::edits
