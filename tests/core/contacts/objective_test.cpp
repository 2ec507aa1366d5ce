#include "core/retarget/make_actor.h"
#include "core/solve/minimiser.h"
#include "tests/core/contacts/odd_bodies.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class ObjectiveTest : public QObject {
    Q_OBJECT

    /// The objective of a built-in clip on the heavy character.
    struct Problem {
        explicit Problem(const char* clip, const RetargetSettings& settings = {}, Scenery around = {})
            : performer(test::subject(clip)), target(test::subject("heavy")),
              rotations(performer.character(), performer.take.clip, target.character(), settings, diagnostics),
              actor(makeActor(performer.body(), performer.take.clip, target.body(), rotations, settings)),
              scenery(std::move(around)), objective(actors, scenery, 0, {}) {}

        const test::Subject& performer;
        const test::Subject& target;
        Diagnostics diagnostics;
        RotationStage rotations;
        Actor actor;
        std::array<Actor*, 1> actors{&actor};
        Scenery scenery;
        Objective objective;
    };

    static bool isOfArm(const Actor& actor, LinkIndex link) {
        return std::ranges::any_of(actor.body.rig().limbs, [&](const LimbChain& limb) {
            return !limb.isLeg &&
                   actor.target.character.skeleton.isAncestor(limb.clavicle, actor.links[link].joints[0]);
        });
    }

    /// How far a term's gradient is from central differences of its cost, as a share of their size; or -1 where the
    /// term is idle. An arm's goals and clearance take the rest of the body as given, so they are checked on the arms.
    static WideFloat gradientError(const Problem& problem, const Term& term, FramePose& pose, bool armsOnly) {
        std::vector<WideDofs> x(problem.actor.links.size(), WideDofs::zero());
        pose.samples.forEach([&](int lane, int sample) {
            std::mt19937 random(sample);
            std::uniform_real_distribution<float> small(0.005F, 0.03F);
            for (std::size_t link = 0; link < x.size(); ++link)
                for (int dof = 0; dof < pose.linkage.dofCounts()[link]; ++dof)
                    x[link][dof].set(lane, link == 0 ? -small(random) : small(random));
        });
        const auto costAt = [&](const std::vector<WideDofs>& at) {
            problem.objective.place(pose, at);
            return term.evaluate(pose);
        };
        const WideMask idle = costAt(x) < 0.1F;
        const LeastSquares step = pose.problem;
        constexpr float h = 5e-4F;
        WideFloat error = 0;
        WideFloat size = 0;
        for (LinkIndex link = 0; link < std::ssize(x); ++link)
            for (int dof = 0; dof < pose.linkage.dofCounts()[link] && (!armsOnly || isOfArm(problem.actor, link));
                 ++dof) {
                std::vector<WideDofs> moved = x;
                moved[link][dof] += h;
                const WideFloat above = costAt(moved);
                moved[link][dof] -= 2 * h;
                const WideFloat slope = (above - costAt(moved)) / (2 * h);
                const WideFloat miss = slope - step.gradient(link)[dof];
                error += miss * miss;
                size += slope * slope;
            }
        return where(idle || size < 1, -1, sqrt(error / max(size, 1)));
    }

    static Scenery wallBesideTheArm() {
        SkinnedMesh mesh;
        test::addBlock(mesh.parts.emplace_back(), 0, {Vec3(0.2F, 0.5F, -50), Vec3(2, 2, 50)});
        return {{}, SceneBody{RigidMesh(mesh), Terrain(mesh)}};
    }

private slots:
    void eachTermsJacobianIsTheSlopeOfItsCost_data() {
        QTest::addColumn<QString>("clip");
        QTest::addColumn<float>("tolerance");
        // The terms that measure from a hull leave out how its outermost place and the obstacle's normal slide.
        QTest::newRow("PostureTerm") << "walk" << 0.01F;
        QTest::newRow("GoalTerm") << "touches" << 0.01F;
        QTest::newRow("ClaspTerm") << "touches" << 0.01F;
        QTest::newRow("SeatTerm") << "walk" << 0.01F;
        QTest::newRow("PlantTerm") << "walk" << 0.05F;
        QTest::newRow("FloorTerm") << "walk" << 0.05F;
        QTest::newRow("SceneryTerm") << "walk" << 0.05F;
        QTest::newRow("SeparationTerm") << "touches" << 0.25F;
    }
    void eachTermsJacobianIsTheSlopeOfItsCost() {
        QFETCH(const QString, clip);
        QFETCH(const float, tolerance);
        const std::string name = QTest::currentDataTag();
        RetargetSettings settings;
        if (name == "SeatTerm")
            settings.corrections = {{ContactKind::Rest, Site::trunk(), {0, 1000}, 1}};
        const Problem problem(qPrintable(clip), settings, name == "SceneryTerm" ? wallBesideTheArm() : Scenery());
        const auto terms = problem.objective.terms();
        const auto term = std::ranges::find_if(terms, [&](const std::unique_ptr<Term>& one) {
            const Term& itself = *one;
            return QString(typeid(itself).name()).contains(name.c_str());
        });
        QVERIFY(term != terms.end());
        std::vector<float> errors(problem.objective.solved().count(), -1);
        std::vector<int> samples;
        for (int sample = 0; sample < std::ssize(errors); sample += 5)
            samples.push_back(sample);
        problem.objective.forEachBundle(samples, {}, [&](FramePose& pose) {
            pose.samples.write(errors,
                               gradientError(problem, **term, pose, name == "GoalTerm" || name == "SeparationTerm"));
        });
        std::erase(errors, -1.0F);
        QCOMPARE_GE(errors.size(), 3U);
        std::ranges::sort(errors);
        QCOMPARE_LT(errors[errors.size() * 2 / 3], tolerance);
    }

    void aLossesWeightGivesItsSlope() {
        for (const RobustLoss& loss : {tuning::plantedFoot, tuning::touchingHand})
            for (const float miss : {0.002F, 0.02F, 0.2F}) {
                const float slope =
                    (loss(1.01F * miss, 0.5F, 0.9F).cost - loss(0.99F * miss, 0.5F, 0.9F).cost)[0] / (0.02F * miss);
                QCOMPARE_LT(std::abs(2 * miss * loss(miss, 0.5F, 0.9F).weight[0] / slope - 1), 0.005F);
            }
    }

    void theStepOverTimeIsAMinimumOfSmoothnessAndCoupling() {
        const Problem problem("walk");
        const Smoothness& smoothness = problem.objective.smoothness();
        std::mt19937 random(1);
        std::normal_distribution<float> noise(0, 0.1F);
        Corrections wanted = problem.objective.copiedPose();
        for (std::vector<Dofs>& track : wanted)
            for (Dofs& value : track)
                value.x() = noise(random);
        Corrections x = wanted;
        constexpr float coupling = 2;
        smoothness.nearest(wanted, coupling, x);
        for (std::size_t link = 0; link < x.size(); ++link)
            for (const std::size_t sample : {std::size_t{0}, std::size_t{1}, x[0].size() / 2, x[0].size() - 1}) {
                const auto costAt = [&](float change) {
                    Corrections moved = x;
                    const float miss = (moved[link][sample].x() += change) - wanted[link][sample].x();
                    return smoothness.cost(moved) + coupling * problem.actor.links[link].stiffness.x() * miss * miss;
                };
                QCOMPARE_LT(costAt(0), std::min(costAt(1e-3F), costAt(-1e-3F)));
            }
    }

    void theCostFallsAndEndsFarBelowTheCopys() {
        for (const char* clip : {"walk", "touches"}) {
            const Problem problem(clip);
            Minimiser minimiser(problem.objective);
            std::vector costs{problem.objective.cost(minimiser.corrections())};
            while (!minimiser.done()) {
                minimiser.iterate({});
                costs.push_back(problem.objective.cost(minimiser.corrections()));
            }
            // ADMM may overshoot in one iteration, and makes that up in the next.
            for (std::size_t i = 2; i < costs.size(); ++i)
                QCOMPARE_LT(costs[i], costs[i - 2]);
            QCOMPARE_LT(costs.back(), costs.front() / 3);
        }
    }

    void aChainTooLongForARowIsRefused() {
        std::vector<Link> links;
        for (int link = 0; link <= JacobianRow::maxLinks; ++link)
            links.push_back({.joints = {0}, .parent = link - 1});
        const Skeleton skeleton({Joint()});
        Linkage linkage;
        linkage.place(linkage.add(links), links.size(), WidePose(toWorld(skeleton, restPose(skeleton))));
        linkage.move(std::vector<WideDofs>(links.size(), WideDofs::zero()));
        QCOMPARE(linkage.turnRow(JacobianRow::maxLinks - 1, noLink, WideVec3::unit(0)).size, JacobianRow::maxLinks);
        QVERIFY_THROWS_EXCEPTION(std::length_error, linkage.turnRow(JacobianRow::maxLinks, noLink, WideVec3::unit(0)));
    }
};

UNDERSTUDY_TEST(ObjectiveTest)

} // namespace understudy

#include "objective_test.moc"
