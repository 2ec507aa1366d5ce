#pragma once

#include "core/math/transform.h"

#include <array>
#include <span>
#include <vector>

namespace understudy {

/// A link's degrees of freedom: up to three numbers, and zeros after them, so that one instruction does all.
using Dofs = Eigen::Vector4f;

/// How fast one residual changes with the links that it depends on: a sparse row of the Jacobian.
struct JacobianRow {
    static constexpr int maxLinks = 48;

    int size = 0;
    std::array<int, maxLinks> links; ///< Descending.
    std::array<Dofs, maxLinks> slopes;
};

/// One Gauss-Newton step. It finds the step d that minimises
///     sum w (J d - r)^2  over the equations,  plus  sum w max(r - J d, 0)^2  over the bounds.
/// The normal equations are kept in blocks of one link by one link. Links come parents first and are eliminated
/// children first, so a tree fills in nothing, and two limbs cost extra only while a row couples them.
class LeastSquares {
public:
    /// Starts a step over links with these numbers of degrees of freedom, 1 to 3 each.
    void reset(std::span<const int> dofCounts);

    /// Asks that a link's own step be `wanted`. Every degree of freedom needs some weight here.
    void addPrior(int link, const Dofs& wanted, const Dofs& weights);
    /// Asks that the row change by `wanted`.
    void addEquation(const JacobianRow& row, float wanted, float weight);
    /// Asks that the row change by at least `least`, which is negative while there is room to spare.
    void addBound(const JacobianRow& row, float least, float weight);

    /// The slope of the cost with each link's degrees of freedom, at no step.
    Dofs gradient(int link) const { return system_.gradient[link] * -2; }
    /// Valid until the next reset.
    std::span<const Dofs> solve();

private:
    /// Row `a` holds the products of the later link's degree `a` with all of the earlier link's.
    using Block = std::array<Dofs, 3>;

    struct System {
        std::vector<Block> blocks; ///< The lower triangle, row by row.
        std::vector<std::uint8_t> coupled;
        std::vector<Dofs> gradient;
    };

    struct Bound {
        JacobianRow row;
        float least;
        float weight;
        bool active;
    };

    static int blockIndex(int later, int earlier) { return later * (later + 1) / 2 + earlier; }
    void eliminate(int link);
    void substitute(int link);
    bool reviseBounds(bool mayRelease);

    std::span<const int> dofCounts_;
    System system_;
    System factors_;
    std::vector<Bound> bounds_; ///< Only the first `boundCount_` are in use: a row is too large to clear.
    std::size_t boundCount_ = 0;
    std::vector<int> neighbours_;
    std::vector<Dofs> step_;
};

} // namespace understudy
