#include "core/solve/minimiser.h"

namespace understudy {
namespace {

float couplingAt(const tuning::Schedule& schedule, int iteration) {
    const float share = static_cast<float>(iteration) / static_cast<float>(schedule.iterations - 1);
    return schedule.firstCoupling * std::pow(schedule.lastCoupling / schedule.firstCoupling, share);
}

Dofs withinLimits(const Link& link, const Dofs& correction) {
    if (link.freedom == Freedom::Hinge)
        return {std::clamp(correction.x(), link.least, link.most), 0, 0, 0};
    return correction.squaredNorm() <= link.most * link.most ? correction : Dofs(correction.normalized() * link.most);
}

} // namespace

Minimiser::Minimiser(const Objective& objective) : objective_(objective), x_(objective.copiedPose()), u_(x_) {}

/// On all cores, unless the take is too short to be worth it.
void Minimiser::forEachLink(const std::function<void(std::size_t)>& visit) const {
    constexpr std::size_t samplesPerRun = 16384;
    parallelFor(x_.size(), samplesPerRun / objective_.solved().count() + 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t link = begin; link < end; ++link)
            visit(link);
    });
}

/// To save time, some iterations step only the odd or the even frames.
bool Minimiser::skips(int sample) const {
    const FrameRange shot = objective_.solved().shotOf(sample);
    return ((objective_.schedule().sparseIterations >> iteration_) & 1U) != 0 &&
           objective_.smoothness().spansFrames() && objective_.solved().period() == 0 && sample > shot.begin &&
           sample + 1 < shot.end && (sample - shot.begin + iteration_) % 2 == 0;
}

void Minimiser::step(FramePose& pose, float coupling, std::vector<WideDofs>& y) {
    y.resize(x_.size());
    vectorised([&] {
        for (std::size_t link = 0; link < y.size(); ++link)
            y[link] = readDofs(x_[link], pose.samples);
        objective_.place(pose, y);
        objective_.evaluate(pose);
        for (LinkIndex link = 0; link < pose.linkage.size(); ++link)
            pose.problem.addPrior(link, -readDofs(u_[link], pose.samples),
                                  pose.linkage.link(link).stiffness * coupling);
        pose.linkage.advance(y, pose.problem.solve());
        for (std::size_t link = 0; link < y.size(); ++link)
            writeDofs(u_[link], pose.samples, readDofs(u_[link], pose.samples) + y[link]);
    });
}

/// The multipliers are kept divided by the coupling, so they shrink as that grows.
[[gnu::flatten]] void Minimiser::updateMultipliers(std::size_t link, float shrink) {
    const Link& own = objective_.link(link);
    Dofs* u = u_[link].data();
    for (Dofs& x : x_[link]) {
        x = withinLimits(own, x);
        *u = (*u - x) * shrink;
        ++u;
    }
}

/// Every turn of an unrolled loop has the same unknowns as the middle one. A shift along the world's axes need not, as
/// the loop may turn.
void Minimiser::closeLoop() {
    const int period = objective_.solved().period();
    const int count = objective_.solved().count();
    const int first = (count - period) / 2;
    for (std::size_t link = 0; link < x_.size() && period > 0; ++link)
        for (int sample = 0; sample < count && objective_.link(link).space != noJoint; ++sample) {
            const int twin = first + ((sample - first) % period + period) % period;
            x_[link][sample] = x_[link][twin];
            u_[link][sample] = u_[link][twin];
        }
}

void Minimiser::iterate(const Progress& progress, const std::function<void(const FramePose&)>& see) {
    assert(!done());
    const float coupling = couplingAt(objective_.schedule(), iteration_);
    std::vector<int> stepped;
    std::vector<int> skipped;
    for (const int sample : objective_.allSamples())
        (skips(sample) ? skipped : stepped).push_back(sample);
    objective_.forEachBundle(stepped, progress, [&](FramePose& pose) {
        thread_local std::vector<WideDofs> y;
        step(pose, coupling, y);
        if (!see)
            return;
        objective_.placeProxies(pose, y);
        see(pose);
    });
    forEachLink([&](std::size_t link) {
        Dofs* const track = u_[link].data();
        for (const int sample : skipped)
            track[sample] = (track[sample - 1] + track[sample + 1]) / 2;
    });
    objective_.smoothness().nearest(u_, coupling, x_);
    for (const auto& term : objective_.terms())
        term->confine(x_);
    const float shrink = coupling / couplingAt(objective_.schedule(), ++iteration_);
    forEachLink([&](std::size_t link) { updateMultipliers(link, shrink); });
    closeLoop();
}

} // namespace understudy
