#include "core/ik/least_squares.h"

#include <cassert>

namespace understudy {
namespace {

/// Solves for one step. Each but the last may let bounds go, and the last only takes them up, so none is left broken
/// by a choice that swings to and fro.
constexpr int maxSolves = 3;

} // namespace

void LeastSquares::reset(std::span<const int> dofCounts) {
    dofCounts_ = dofCounts;
    const int links = static_cast<int>(dofCounts.size());
    system_.blocks.assign(blockIndex(links, 0), {Dofs::Zero(), Dofs::Zero(), Dofs::Zero()});
    system_.coupled.assign(system_.blocks.size(), 0);
    system_.gradient.assign(links, Dofs::Zero());
    step_.resize(links);
    neighbours_.resize(links);
    boundCount_ = 0;
}

void LeastSquares::addPrior(int link, const Dofs& wanted, const Dofs& weights) {
    Block& block = system_.blocks[blockIndex(link, link)];
    for (int a = 0; a < 3; ++a)
        block[a][a] += weights[a];
    system_.gradient[link] += wanted.cwiseProduct(weights);
}

[[gnu::flatten]] void LeastSquares::addEquation(const JacobianRow& row, float wanted, float weight) {
    for (int i = 0; i < row.size; ++i) {
        const Dofs weighted = row.slopes[i] * weight;
        const std::array<Dofs, 3> each{Dofs::Constant(weighted[0]), Dofs::Constant(weighted[1]),
                                       Dofs::Constant(weighted[2])};
        const int first = blockIndex(row.links[i], 0);
        system_.gradient[row.links[i]] += weighted * wanted;
        for (int j = i; j < row.size; ++j) {
            Block& block = system_.blocks[first + row.links[j]];
            const Dofs slope = row.slopes[j];
            block[0] += slope.cwiseProduct(each[0]);
            block[1] += slope.cwiseProduct(each[1]);
            block[2] += slope.cwiseProduct(each[2]);
            system_.coupled[first + row.links[j]] = 1;
        }
    }
}

void LeastSquares::addBound(const JacobianRow& row, float least, float weight) {
    if (boundCount_ == bounds_.size())
        bounds_.emplace_back();
    Bound& bound = bounds_[boundCount_++];
    bound.row.size = row.size;
    std::copy_n(row.links.begin(), row.size, bound.row.links.begin());
    std::copy_n(row.slopes.begin(), row.size, bound.row.slopes.begin());
    bound.least = least;
    bound.weight = weight;
    bound.active = least > 0;
    if (bound.active)
        addEquation(row, least, weight);
}

/// Gaussian elimination of one link's unknowns from the equations of the links before it.
[[gnu::flatten]] void LeastSquares::eliminate(int link) {
    Block* const own = &factors_.blocks[blockIndex(link, 0)];
    int count = 0;
    for (int other = 0; other < link; ++other)
        if (factors_.coupled[blockIndex(link, other)] != 0)
            neighbours_[count++] = other;

    // First within the link, which leaves its own block triangular.
    const int dofs = dofCounts_[link];
    Dofs& gradient = factors_.gradient[link];
    std::array<float, 3> inverse{};
    for (int a = dofs - 1; a >= 0; --a) {
        assert(own[link][a][a] > 0);
        inverse[a] = 1 / own[link][a][a];
        for (int b = 0; b < a; ++b) {
            const float factor = own[link][a][b] * inverse[a];
            own[link][b] -= own[link][a] * factor;
            gradient[b] -= gradient[a] * factor;
            for (int n = 0; n < count; ++n)
                own[neighbours_[n]][b] -= own[neighbours_[n]][a] * factor;
        }
    }
    for (int n = 0; n < count; ++n) {
        const int first = blockIndex(neighbours_[n], 0);
        for (int a = 0; a < dofs; ++a) {
            const Dofs factors = own[neighbours_[n]][a] * inverse[a];
            const std::array<Dofs, 3> each{Dofs::Constant(factors[0]), Dofs::Constant(factors[1]),
                                           Dofs::Constant(factors[2])};
            factors_.gradient[neighbours_[n]] -= factors * gradient[a];
            for (int m = 0; m <= n; ++m) {
                Block& block = factors_.blocks[first + neighbours_[m]];
                const Dofs source = own[neighbours_[m]][a];
                block[0] -= source.cwiseProduct(each[0]);
                block[1] -= source.cwiseProduct(each[1]);
                block[2] -= source.cwiseProduct(each[2]);
            }
        }
        for (int m = 0; m < n; ++m)
            factors_.coupled[first + neighbours_[m]] = 1;
    }
}

[[gnu::flatten]] void LeastSquares::substitute(int link) {
    const Block* const own = &factors_.blocks[blockIndex(link, 0)];
    Block known{Dofs::Zero(), Dofs::Zero(), Dofs::Zero()};
    for (int other = 0; other < link; ++other)
        if (factors_.coupled[blockIndex(link, other)] != 0)
            for (int a = 0; a < 3; ++a)
                known[a] += own[other][a].cwiseProduct(step_[other]);
    std::array<float, 3> step{};
    for (int a = 0; a < dofCounts_[link]; ++a) {
        const Dofs& row = own[link][a];
        step[a] = (factors_.gradient[link][a] - known[a].sum() - row[0] * step[0] - row[1] * step[1]) / row[a];
    }
    step_[link] = Dofs(step[0], step[1], step[2], 0);
}

/// Takes up the bounds that the step would break, and lets go of those that it would pull on. True when any changed.
[[gnu::flatten]] bool LeastSquares::reviseBounds(bool mayRelease) {
    bool changed = false;
    for (Bound& bound : std::span(bounds_).first(boundCount_)) {
        Dofs change = Dofs::Zero();
        for (int i = 0; i < bound.row.size; ++i)
            change += bound.row.slopes[i].cwiseProduct(step_[bound.row.links[i]]);
        const bool broken = change.sum() < bound.least;
        if (broken == bound.active || (!broken && !mayRelease))
            continue;
        addEquation(bound.row, bound.least, broken ? bound.weight : -bound.weight);
        bound.active = broken;
        changed = true;
    }
    return changed;
}

std::span<const Dofs> LeastSquares::solve() {
    const int links = static_cast<int>(dofCounts_.size());
    for (int solves = 1;; ++solves) {
        factors_ = system_;
        for (int link = links - 1; link >= 0; --link)
            eliminate(link);
        for (int link = 0; link < links; ++link)
            substitute(link);
        if (solves == maxSolves || !reviseBounds(solves + 1 < maxSolves))
            return step_;
    }
}

} // namespace understudy
