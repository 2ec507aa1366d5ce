#pragma once

#include "core/math/wide_transform.h"

#include <span>
#include <vector>

namespace understudy {

/// A link's degrees of freedom: up to three numbers, and zeros after them, so that one instruction does all.
using Dofs = Eigen::Vector4f;
/// The same in each lane.
using WideDofs = WideVec3;

inline WideDofs inAllLanes(const Dofs& dofs) {
    return {dofs[0], dofs[1], dofs[2]};
}

inline Dofs dofsInLane(const WideDofs& dofs, int lane) {
    return {dofs.x[lane], dofs.y[lane], dofs.z[lane], 0};
}

/// Each item's entry of a track.
inline WideDofs readDofs(std::span<const Dofs> track, const Bundle& items) {
    const WideFour four = WideFour::load([&](int lane) { return track[items[lane]].data(); });
    return {four.a, four.b, four.c};
}

inline void writeDofs(std::span<Dofs> track, const Bundle& items, const WideDofs& dofs) {
    WideFour{dofs.x, dofs.y, dofs.z, 0}.store([&](int lane) { return track[items[lane]].data(); });
}

/// How fast one residual changes with the links that it depends on: a sparse row of the Jacobian.
struct JacobianRow {
    static constexpr int maxLinks = 48;

    int size = 0;
    std::array<int, maxLinks> links; ///< Descending.
    std::array<WideDofs, maxLinks> slopes;
};

/// One Gauss-Newton step for each lane. It finds the step d that minimises
///     sum w (J d - r)^2  over the equations,  plus  sum w max(r - J d, 0)^2  over the bounds.
/// A lane that has no use for a row gives it no weight. Links come parents first and are eliminated children first, so
/// a tree fills in nothing, and two limbs or two bodies cost extra only while a row couples them.
class LeastSquares {
public:
    /// Starts a step over links with these numbers of degrees of freedom, 1 to 3 each.
    void reset(std::span<const int> dofCounts);

    /// Asks that a link's own step be `wanted`. Every degree of freedom needs some weight here.
    void addPrior(int link, const WideDofs& wanted, const Dofs& weights) {
        priors_[link].weights += weights;
        priors_[link].pull += wanted.cwiseProduct(inAllLanes(weights));
    }
    /// Asks that the row change by `wanted`.
    void addEquation(const JacobianRow& row, const WideFloat& wanted, const WideFloat& weight);
    /// Asks that the row change by at least `least`, which is negative while there is room to spare.
    void addBound(const JacobianRow& row, const WideFloat& least, const WideFloat& weight);

    /// The slope of the cost with a link's degrees of freedom, at no step.
    WideDofs gradient(int link) const;
    /// Valid until the next reset.
    std::span<const WideDofs> solve();

private:
    /// A list that keeps its memory, and never clears what it holds.
    template <class Item>
    struct Pool {
        std::vector<Item> items;
        int size = 0;

        /// Returns the index of the first.
        int extend(int count) {
            if (size + count > std::ssize(items)) [[unlikely]]
                items.resize(2 * (size + count));
            return std::exchange(size, size + count);
        }
        Item& operator[](int index) { return items[index]; }
        const Item& operator[](int index) const { return items[index]; }
    };

    /// Some of the unknowns, in descending order: a run of `columns_`. An unknown is one degree of freedom.
    struct Columns {
        int first = 0;
        int count = 0;
    };

    struct Prior {
        WideDofs pull;
        Dofs weights;
    };

    struct Row {
        WideFloat wanted;
        WideFloat weight;
        WideMask active; ///< Where it is part of the normal equations.
        Columns columns; ///< Rows that follow each other share these if they can.
        int slopes;      ///< The first, in `slopes_`.
        bool isBound;
    };

    /// A row's share in the normal equations changes by a weight.
    struct Change {
        WideFloat weight;
        const Row* row;
    };

    /// The normal equations. Of the matrix, only entries that can be other than zero are ever set or read.
    struct System {
        std::vector<WideFloat> matrix; ///< The lower triangle, each row from its first such entry.
        std::vector<WideFloat> right;
    };

    void addRow(const JacobianRow& row, const WideFloat& wanted, const WideFloat& weight, bool isBound);
    Columns columnsOf(std::span<const int> links);
    void couple(int link, std::span<const int> earlier);
    void layOut();
    template <class Visit>
    void forEachEntry(Visit visit) const;
    void start();
    void applyChanges();
    template <int Rank>
    void applyChanges(const Change* changes);
    template <int Rank>
    void addProducts(System& system, const int* columns, int count, const std::array<const WideFloat*, Rank>& left,
                     const std::array<const WideFloat*, Rank>& right) const;
    template <int Count>
    void eliminate(int link);
    void substitute(int link);
    void solveSystem();
    void reviseBounds(bool mayRelease);

    std::span<const int> dofCounts_;
    std::vector<int> firstUnknowns_; ///< For each link, and one more.
    std::vector<Prior> priors_;
    Pool<Row> rows_;
    Pool<int> columns_;
    Pool<WideFloat> slopes_;
    Pool<Change> changes_;
    std::vector<int> lastLinks_;            ///< Of the last row.
    std::vector<std::vector<int>> coupled_; ///< For each link, the earlier ones that its equations have, descending.
    std::vector<int> merged_;
    std::vector<Columns> linkColumns_; ///< For each link: its own unknowns, and then those of the links above.
    std::vector<int> rowOrigins_;      ///< Where column 0 of each row of the matrix is, or would be.
    System system_;
    System reduced_;
    std::vector<WideFloat> factors_; ///< For each link, three for each of its columns.
    std::vector<WideFloat> scratch_;
    std::vector<WideFloat> unknowns_;
    std::vector<WideDofs> step_;
};

} // namespace understudy
