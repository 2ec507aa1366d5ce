#include "core/trace/optics_fit.h"

#include "core/math/statistics.h"

#include <Eigen/Cholesky>

namespace understudy {
namespace {

constexpr std::size_t mostViews = 90;
/// Errors of neighbouring frames are much alike, so many views count as no more than this many.
constexpr double independentViews = 15;
constexpr double finestPixels = 0.02;     ///< No point is trusted further than this.
constexpr double largestFocalError = 0.1; ///< Beyond this share, the usual focal length is the better guess.
constexpr double fixedSpread = 1e-6;

/// The logarithms of the focal length and of the aspect, and the distortion.
using Unknowns = Eigen::Vector3d;

struct Belief {
    Unknowns mean;
    Unknowns spread; ///< Standard deviations.
};

struct OpticsSolution {
    Belief belief;
    double squaredError = 0; ///< The median view's.
};

class OpticsProblem {
public:
    OpticsProblem(const Marker& marker, const Vec2& pictureSize)
        : base_{(pictureSize.array() - 1) / 2, marker.extent.center()} {
        const std::size_t count = std::min(marker.sightings.size(), mostViews);
        for (std::size_t i = 0; i < count; ++i)
            views_.push_back(&marker.sightings[i * marker.sightings.size() / count]);
    }

    Optics opticsOf(const Unknowns& unknowns) const {
        Optics optics = base_;
        optics.focalPixels = std::exp(unknowns[0]);
        optics.aspect = std::exp(unknowns[1]);
        optics.distortion = unknowns[2];
        return optics;
    }

    /// Gauss and Newton's method, with each view's pose solved for at every step.
    OpticsSolution solve(const Belief& prior) const {
        constexpr int mostSteps = 20;
        constexpr double longestStep = 0.25;
        OpticsSolution solution{prior};
        Unknowns& unknowns = solution.belief.mean;
        for (int i = 0; i < mostSteps; ++i) {
            const Unknowns stiffness = prior.spread.cwiseAbs2().cwiseInverse();
            Eigen::Matrix3d normal = stiffness.asDiagonal();
            Unknowns gradient = stiffness.cwiseProduct(unknowns - prior.mean);
            solution.squaredError = addViews(unknowns, normal, gradient);
            const Eigen::Matrix3d covariance = normal.inverse();
            const Unknowns step = -covariance * gradient;
            if (!step.allFinite())
                break;
            solution.belief.spread = covariance.diagonal().cwiseSqrt();
            unknowns += step / std::max(step.norm() / longestStep, 1.0);
            if (step.norm() < 5e-4)
                break;
        }
        return solution;
    }

    /// True when the marker leans in more than one way. From one view, a bent or crooked card passes for perspective.
    bool tiltVaries(const Unknowns& unknowns) const {
        constexpr float leastChange = 0.2F; // The sine of an angle.
        const auto leanOf = [optics = opticsOf(unknowns)](const Sighting* view) -> Eigen::Vector3d {
            const PlanarPose pose = posesOf(*view, optics)[0];
            return pose.rotation.col(2).cross(pose.position.normalized());
        };
        const Eigen::Vector3d first = leanOf(views_.front());
        return quantile(views_, 0.9F, [&](const Sighting* view) {
                   const Eigen::Vector3d lean = leanOf(view); // Its sign is in doubt.
                   return std::min((lean - first).norm(), (lean + first).norm());
               }) > leastChange;
    }

private:
    /// Adds what the views say once their poses are eliminated. A view that fits far worse than most counts for little.
    double addViews(const Unknowns& unknowns, Eigen::Matrix3d& normal, Unknowns& gradient) const {
        constexpr double nudge = 1e-6;
        const Optics optics = opticsOf(unknowns);
        std::vector<PlanarPose> poses;
        for (const Sighting* view : views_)
            poses.push_back(posesOf(*view, optics)[0]);
        const double typical = std::max<double>(
            medianOver(poses, [](const PlanarPose& pose) { return pose.squaredError; }), finestPixels * finestPixels);
        const double share = std::min(1.0, independentViews / static_cast<double>(views_.size()));
        for (std::size_t v = 0; v < views_.size(); ++v) {
            const Eigen::VectorXd errors = reprojectionErrors(*views_[v], optics, poses[v]);
            Eigen::Matrix<double, Eigen::Dynamic, 3> byOptics(errors.size(), 3);
            for (int k = 0; k < 3; ++k)
                byOptics.col(k) =
                    (reprojectionErrors(*views_[v], opticsOf(unknowns + Unknowns::Unit(k) * nudge), poses[v]) -
                     errors) /
                    nudge;
            const auto byPose = poseJacobian(*views_[v], optics, poses[v]);
            const Eigen::Matrix<double, 6, 6> poseNormal = byPose.transpose().lazyProduct(byPose);
            const Eigen::Matrix<double, 6, 3> coupling = byPose.transpose().lazyProduct(byOptics);
            byOptics -= byPose.lazyProduct(poseNormal.llt().solve(coupling).eval());
            const double weight = share / typical / (1 + poses[v].squaredError / (8 * typical));
            if (byOptics.allFinite() && std::isfinite(weight)) {
                normal += weight * byOptics.transpose().lazyProduct(byOptics);
                gradient += weight * byOptics.transpose().lazyProduct(errors);
            }
        }
        return typical;
    }

    Optics base_;
    std::vector<const Sighting*> views_;
};

/// The logarithm of a card's width for its height, as it mostly appears.
double apparentAspect(const Marker& card) {
    return medianOver(card.sightings, [](const Sighting& sighting) {
        Eigen::Matrix2f spread = Eigen::Matrix2f::Zero();
        Eigen::Matrix2f moments = Eigen::Matrix2f::Zero();
        for (const MarkerPoint& point : sighting.points) {
            const Vec2 step = point.onMarker - sighting.points[0].onMarker;
            spread += step * step.transpose();
            moments += (point.pixel - sighting.points[0].pixel) * step.transpose();
        }
        const Eigen::Matrix2f sides = moments * spread.inverse();
        return std::log(sides.col(0).norm() / sides.col(1).norm());
    });
}

/// A card is square unless another shape fits clearly better.
OpticsSolution solveShape(const OpticsProblem& problem, const Marker& marker, Belief prior) {
    constexpr double leastOblong = 0.02;
    constexpr double clearlyBetter = 0.6;
    OpticsSolution square = problem.solve(prior);
    if (marker.kind != MarkerKind::Card)
        return square;
    prior.mean[1] = apparentAspect(marker);
    prior.spread[1] = 0.3;
    OpticsSolution oblong = problem.solve(prior);
    const bool isOblong = std::abs(oblong.belief.mean[1]) > std::max(leastOblong, 2 * oblong.belief.spread[1]) &&
                          oblong.squaredError < clearlyBetter * square.squaredError;
    return isOblong ? oblong : square;
}

} // namespace

FittedOptics fitOptics(const Marker& marker, const Vec2& pictureSize, std::optional<double> fieldOfView) {
    constexpr double halfRadiansInDegree = std::numbers::pi / 360;
    const double halfSide = pictureSize.maxCoeff() / 2;
    const double focal = halfSide / std::tan(fieldOfView.value_or(usualFieldOfView) * halfRadiansInDegree);
    const OpticsProblem problem(marker, pictureSize);
    Belief prior{{std::log(focal), 0, 0}, {fieldOfView ? fixedSpread : 0.5, fixedSpread, 0.05}};
    Belief found = solveShape(problem, marker, prior).belief;
    const bool measured = !fieldOfView && found.spread[0] <= largestFocalError &&
                          (marker.kind != MarkerKind::Card || problem.tiltVaries(found.mean));
    if (!fieldOfView && !measured) {
        prior.spread[0] = fixedSpread;
        found = solveShape(problem, marker, prior).belief;
    }
    const Optics optics = problem.opticsOf(found.mean);
    return {optics, std::atan(halfSide / optics.focalPixels) / halfRadiansInDegree,
            measured ? std::optional(found.spread[0]) : std::nullopt};
}

} // namespace understudy
