#include "core/ik/least_squares.h"

#include <cassert>

namespace understudy {
namespace {

/// Solves for one step. Each but the last may let bounds go, and the last only takes them up, so none is left broken
/// by a choice that swings to and fro.
constexpr int maxSolves = 3;
constexpr int maxDofs = 3;

void growTo(std::vector<WideFloat>& values, std::size_t size) {
    values.resize(std::max(values.size(), size));
}

} // namespace

void LeastSquares::reset(std::span<const int> dofCounts) {
    dofCounts_ = dofCounts;
    firstUnknowns_.assign(1, 0);
    for (const int count : dofCounts)
        firstUnknowns_.push_back(firstUnknowns_.back() + count);
    priors_.resize(dofCounts.size());
    vectorised([&] {
        for (Prior& prior : priors_)
            prior = {WideDofs::zero(), Dofs::Zero()};
    });
    coupled_.resize(dofCounts.size());
    for (std::vector<int>& links : coupled_)
        links.clear();
    lastLinks_.clear();
    rows_.size = columns_.size = slopes_.size = 0;
}

LeastSquares::Columns LeastSquares::columnsOf(std::span<const int> links) {
    const int first = columns_.extend(maxDofs * static_cast<int>(links.size()));
    columns_.size = first;
    for (const int link : links)
        for (int unknown = firstUnknowns_[link + 1] - 1; unknown >= firstUnknowns_[link]; --unknown)
            columns_[columns_.size++] = unknown;
    return {first, columns_.size - first};
}

[[gnu::noinline]] void LeastSquares::couple(int link, std::span<const int> earlier) {
    std::vector<int>& own = coupled_[link];
    if (std::ranges::includes(own, earlier, std::greater()))
        return;
    merged_.clear();
    std::ranges::set_union(own, earlier, std::back_inserter(merged_), std::greater());
    own = merged_;
}

void LeastSquares::addRow(const JacobianRow& row, const WideFloat& wanted, const WideFloat& weight, bool isBound) {
    if (row.size == 0)
        return;
    const std::span<const int> links(row.links.data(), row.size);
    const int index = rows_.extend(1);
    Row& kept = rows_[index];
    if (std::ranges::equal(links, lastLinks_)) {
        kept.columns = rows_[index - 1].columns;
    } else {
        kept.columns = columnsOf(links);
        lastLinks_.assign(links.begin(), links.end());
        couple(links[0], links.subspan(1)); // Its elimination couples the rest.
    }
    kept.slopes = slopes_.extend(kept.columns.count);
    kept.isBound = isBound;
    vectorised([&] {
        kept.wanted = wanted;
        kept.weight = weight;
        kept.active = isBound ? wanted > 0 : WideMask(true);
        WideFloat* slope = &slopes_[kept.slopes];
        for (int i = 0; i < row.size; ++i) {
            const int count = dofCounts_[row.links[i]];
            if (count > 2)
                *slope++ = row.slopes[i].z;
            if (count > 1)
                *slope++ = row.slopes[i].y;
            *slope++ = row.slopes[i].x;
        }
    });
}

void LeastSquares::addEquation(const JacobianRow& row, const WideFloat& wanted, const WideFloat& weight) {
    addRow(row, wanted, weight, false);
}

void LeastSquares::addBound(const JacobianRow& row, const WideFloat& least, const WideFloat& weight) {
    addRow(row, least, weight, true);
}

WideDofs LeastSquares::gradient(int link) const {
    WideDofs sum = priors_[link].pull;
    for (const Row& row : std::span(rows_.items).first(rows_.size))
        for (int k = 0; k < row.columns.count; ++k)
            if (const int dof = columns_[row.columns.first + k] - firstUnknowns_[link];
                dof >= 0 && dof < dofCounts_[link])
                sum[dof] += slopes_[row.slopes + k] * row.wanted * where(row.active, row.weight, 0);
    return sum * -2;
}

/// Finds which entries the elimination will fill, and makes room for them.
void LeastSquares::layOut() {
    const int links = static_cast<int>(dofCounts_.size());
    for (int link = links - 1; link >= 0; --link)
        if (const std::span<const int> own = coupled_[link]; own.size() > 1)
            couple(own[0], own.subspan(1));
    linkColumns_.clear();
    rowOrigins_.clear();
    int entries = 0;
    int mostColumns = maxDofs * JacobianRow::maxLinks;
    for (int link = 0; link < links; ++link) {
        Columns columns = columnsOf({&link, 1});
        columns.count += columnsOf(coupled_[link]).count;
        linkColumns_.push_back(columns);
        mostColumns = std::max(mostColumns, columns.count);
        const int lowest = columns_[columns_.size - 1];
        for (int unknown = firstUnknowns_[link]; unknown < firstUnknowns_[link + 1]; ++unknown) {
            rowOrigins_.push_back(entries - lowest);
            entries += unknown - lowest + 1;
        }
    }
    for (System* system : {&system_, &reduced_}) {
        growTo(system->matrix, entries);
        growTo(system->right, rowOrigins_.size());
    }
    growTo(factors_, links == 0 ? 0 : maxDofs * (columns_.size - linkColumns_[0].first));
    growTo(scratch_, maxDofs * mostColumns);
    growTo(unknowns_, rowOrigins_.size());
    step_.resize(links);
}

/// Calls `visit` with the index of each entry of the matrix that is in use.
template <class Visit>
void LeastSquares::forEachEntry(Visit visit) const {
    for (std::size_t link = 0; link < linkColumns_.size(); ++link) {
        const int* const columns = &columns_[linkColumns_[link].first];
        const int count = linkColumns_[link].count;
        for (int a = 0; a < dofCounts_[link]; ++a)
            for (int k = a, origin = rowOrigins_[columns[a]]; k < count; ++k)
                visit(origin + columns[k]);
    }
}

/// Sets the system to the priors, and lists the rows that are to be added to it.
void LeastSquares::start() {
    WideFloat* const matrix = system_.matrix.data();
    forEachEntry([matrix](int entry) { matrix[entry] = 0; });
    for (std::size_t link = 0; link < priors_.size(); ++link)
        for (int a = 0; a < dofCounts_[link]; ++a) {
            const int unknown = firstUnknowns_[link] + a;
            matrix[rowOrigins_[unknown] + unknown] = priors_[link].weights[a];
            system_.right[unknown] = priors_[link].pull[a];
        }
    changes_.size = 0;
    for (const Row& row : std::span(rows_.items).first(rows_.size))
        if (anyLane(row.active && row.weight > 0))
            changes_[changes_.extend(1)] = {where(row.active, row.weight, 0), &row};
}

/// Adds the sum of `Rank` outer products to the matrix. Three at once take little longer than one.
template <int Rank>
void LeastSquares::addProducts(System& system, const int* columns, int count,
                               const std::array<const WideFloat*, Rank>& left,
                               const std::array<const WideFloat*, Rank>& right) const {
    WideFloat* const matrix = system.matrix.data();
    const auto [first, second, third] = std::array{right[0], right[Rank / 2], right[Rank - 1]};
    const auto factorsOf = [&](int k) { return WideVec3(left[0][k], left[Rank / 2][k], left[Rank - 1][k]); };
    const auto product = [](const WideVec3& a, const WideVec3& b) {
        return Rank == 1 ? a.x * b.x : Rank == 2 ? a.x * b.x + a.y * b.y : a.dot(b);
    };
    // Two rows at a time, which share what they read.
    for (int k = 0; k < count; k += 2) {
        const int origin = rowOrigins_[columns[k]];
        const WideVec3 factors = factorsOf(k);
        matrix[origin + columns[k]] += product(factors, {first[k], second[k], third[k]});
        if (k + 1 == count)
            break;
        const int nextOrigin = rowOrigins_[columns[k + 1]];
        const WideVec3 nextFactors = factorsOf(k + 1);
        for (int m = k + 1; m < count; ++m) {
            const int column = columns[m];
            const WideVec3 values(first[m], second[m], third[m]);
            matrix[origin + column] += product(factors, values);
            matrix[nextOrigin + column] += product(nextFactors, values);
        }
    }
}

/// These rows share their columns.
template <int Rank>
void LeastSquares::applyChanges(const Change* changes) {
    const int* const columns = &columns_[changes->row->columns.first];
    const int count = changes->row->columns.count;
    WideFloat* const right = system_.right.data();
    std::array<const WideFloat*, Rank> weighted;
    std::array<const WideFloat*, Rank> slopes;
    for (int r = 0; r < Rank; ++r) {
        WideFloat* const own = &scratch_[r * count];
        const WideFloat weight = changes[r].weight;
        const WideFloat wanted = changes[r].row->wanted;
        weighted[r] = own;
        slopes[r] = &slopes_[changes[r].row->slopes];
        for (int k = 0; k < count; ++k) {
            own[k] = slopes[r][k] * weight;
            right[columns[k]] += own[k] * wanted;
        }
    }
    addProducts<Rank>(system_, columns, count, weighted, slopes);
}

void LeastSquares::applyChanges() {
    for (int i = 0; i < changes_.size;) {
        int rank = 1;
        while (rank < 3 && i + rank < changes_.size &&
               changes_[i + rank].row->columns.first == changes_[i].row->columns.first)
            ++rank;
        rank == 3   ? applyChanges<3>(&changes_[i])
        : rank == 2 ? applyChanges<2>(&changes_[i])
                    : applyChanges<1>(&changes_[i]);
        i += rank;
    }
}

/// Gaussian elimination of one link's `Count` unknowns from the equations before them. Each is then its entry of
/// `unknowns_`, plus its factors times the unknowns of the columns after its own.
template <int Count>
void LeastSquares::eliminate(int link) {
    const int* const columns = &columns_[linkColumns_[link].first];
    const int count = linkColumns_[link].count;
    WideFloat* const matrix = reduced_.matrix.data();
    WideFloat* const right = reduced_.right.data();
    std::array<const WideFloat*, Count> factorsAbove;
    std::array<const WideFloat*, Count> rowsAbove;
    for (int a = 0; a < Count; ++a) {
        WideFloat* const row = &scratch_[a * count];
        WideFloat* const factors = &factors_[maxDofs * (linkColumns_[link].first - linkColumns_[0].first) + a * count];
        const int origin = rowOrigins_[columns[a]];
        const WideFloat inverse = -1 / matrix[origin + columns[a]];
        const WideFloat own = right[columns[a]];
        unknowns_[columns[a]] = -own * inverse;
        for (int k = a + 1; k < count; ++k) {
            row[k] = matrix[origin + columns[k]];
            factors[k] = row[k] * inverse;
            right[columns[k]] += factors[k] * own;
        }
        for (int b = a + 1; b < Count; ++b) {
            const WideFloat factor = factors[b];
            for (int k = b, other = rowOrigins_[columns[b]]; k < count; ++k)
                matrix[other + columns[k]] += factor * row[k];
        }
        factorsAbove[a] = factors + Count;
        rowsAbove[a] = row + Count;
    }
    addProducts<Count>(reduced_, columns + Count, count - Count, factorsAbove, rowsAbove);
}

void LeastSquares::substitute(int link) {
    const int* const columns = &columns_[linkColumns_[link].first];
    const int count = linkColumns_[link].count;
    WideFloat* const unknowns = unknowns_.data();
    for (int a = dofCounts_[link] - 1; a >= 0; --a) {
        const WideFloat* const factors =
            &factors_[maxDofs * (linkColumns_[link].first - linkColumns_[0].first) + a * count];
        WideFloat sum = unknowns[columns[a]];
        for (int k = count - 1; k > a; --k)
            sum += factors[k] * unknowns[columns[k]];
        unknowns[columns[a]] = sum;
    }
}

void LeastSquares::solveSystem() {
    const int links = static_cast<int>(dofCounts_.size());
    forEachEntry([to = reduced_.matrix.data(), from = system_.matrix.data()](int entry) { to[entry] = from[entry]; });
    std::copy_n(system_.right.begin(), rowOrigins_.size(), reduced_.right.begin());
    for (int link = links - 1; link >= 0; --link)
        dofCounts_[link] == 3 ? eliminate<3>(link) : dofCounts_[link] == 2 ? eliminate<2>(link) : eliminate<1>(link);
    for (int link = 0; link < links; ++link)
        substitute(link);
}

/// Lists the bounds that the step would break, to be taken up, and those that it would pull on, to be let go.
void LeastSquares::reviseBounds(bool mayRelease) {
    for (Row& row : std::span(rows_.items).first(rows_.size)) {
        if (!row.isBound)
            continue;
        WideFloat change = 0;
        for (int k = 0; k < row.columns.count; ++k)
            change += slopes_[row.slopes + k] * unknowns_[columns_[row.columns.first + k]];
        const WideMask active = change < row.wanted || (row.active && !mayRelease);
        const WideFloat weight = where(active, row.weight, 0) - where(row.active, row.weight, 0);
        row.active = active;
        if (anyLane(weight != 0))
            changes_[changes_.extend(1)] = {weight, &row};
    }
}

std::span<const WideDofs> LeastSquares::solve() {
    layOut();
    vectorised([&] {
        start();
        for (int solves = 1; solves == 1 || changes_.size > 0; ++solves) {
            applyChanges();
            changes_.size = 0;
            solveSystem();
            if (solves < maxSolves)
                reviseBounds(solves + 1 < maxSolves);
        }
        for (std::size_t link = 0; link < step_.size(); ++link) {
            const WideFloat* const own = &unknowns_[firstUnknowns_[link]];
            step_[link] = {own[0], dofCounts_[link] > 1 ? own[1] : 0, dofCounts_[link] > 2 ? own[2] : 0};
        }
    });
    return step_;
}

} // namespace understudy
