#include "core/base/parallel.h"
#include "core/project/ensemble.h"
#include "core/project/pipeline.h"
#include "core/quality/skin.h"
#include "tests/support/registry.h"

#include <QTest>
#include <fmt/format.h>

namespace understudy {

/// The contacts of the built-in clips, measured on the characters' own meshes.
class EnsembleTest : public QObject {
    Q_OBJECT

    /// Metres.
    static constexpr float touching = 0.03F;
    static constexpr float sunk = 0.04F;

    Pipeline pipeline_; ///< Fits each skin once.

    static Project cast(const std::vector<std::pair<std::string, std::string>>& performers) {
        Project project;
        project.clip().performers.clear();
        for (const auto& [take, character] : performers) {
            const auto place = static_cast<int>(project.takes.size());
            project.clip().performers.push_back({place, place});
            project.takes.push_back({assetNamed(take)});
            project.characters.push_back({assetNamed(character)});
        }
        return project;
    }

    MadeClipPtr make(const Project& project) const {
        MadeClipPtr made = pipeline_.make(project, project.clip());
        if (made->error)
            throw Error(*made->error);
        return made;
    }

    static Skin skinOf(const Take& take) { return Skin::of(take.character).value(); }

    static std::vector<Vec3> verticesAt(const Take& take, int frame) {
        const Skeleton& skeleton = take.character.skeleton;
        return skinPositions(take.character.mesh->parts.front(),
                             skinningTransforms(skeleton, toWorld(skeleton, take.clip.frame(frame))));
    }

    /// Negative inside.
    static float distanceTo(const Eigen::AlignedBox3f& block, const Vec3& point) {
        const Vec3 out = (block.min() - point).cwiseMax(point - block.max());
        return out.cwiseMax(0).norm() + std::min(out.maxCoeff(), 0.0F);
    }

    /// From the blocks to the nearest vertex of `parts`, or of the whole body for none; negative when it is inside.
    static float gapTo(const std::vector<Eigen::AlignedBox3f>& blocks, const Transform& toBlocks, const Take& take,
                       const Skin& skin, int frame, const std::vector<SkinPart>& parts = {}) {
        const std::vector<Vec3> vertices = verticesAt(take, frame);
        float gap = 1;
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            const SkinPart part = skin.partOf(take.character.mesh->parts.front().weights[i].joints[0]);
            if (parts.empty() || std::ranges::count(parts, part) > 0)
                for (const Eigen::AlignedBox3f& block : blocks)
                    gap = std::min(gap, distanceTo(block, toBlocks * vertices[i]));
        }
        return gap;
    }

    /// The built-in meshes are made of blocks, each of 24 vertices.
    static std::vector<Eigen::AlignedBox3f> blocksOf(const Take& object) {
        const std::vector<Vec3>& corners = object.character.mesh->parts.front().positions;
        std::vector<Eigen::AlignedBox3f> blocks(corners.size() / 24);
        for (std::size_t i = 0; i < corners.size(); ++i)
            blocks[i / 24].extend(corners[i]);
        return blocks;
    }

    static bool sameBytes(const Clip& a, const Clip& b) {
        const auto same = [](const Transform& x, const Transform& y) {
            return x.translation == y.translation && x.rotation.coeffs() == y.rotation.coeffs();
        };
        for (int frame = 0; frame < a.frameCount(); ++frame)
            if (!std::ranges::equal(a.frame(frame), b.frame(frame), same))
                return false;
        return a.frameCount() == b.frameCount();
    }

    static std::string miss(std::string_view what, int frame, float metres) {
        return fmt::format("{} in frame {}: {:.1f} cm", what, frame, 100 * metres);
    }

    static void addBodies() {
        QTest::addColumn<QString>("body");
        for (const char* body : {"short", "tall", "heavy"})
            QTest::newRow(body) << body;
    }

private slots:
    void handsMeet_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::newRow("tall and short") << "tall"
                                        << "short";
        QTest::newRow("short and heavy") << "short"
                                         << "heavy";
        QTest::newRow("heavy and tall") << "heavy"
                                        << "tall";
    }

    void handsMeet() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        const MadeClipPtr made =
            make(cast({{"handshake#1", first.toStdString()}, {"handshake#2", second.toStdString()}}));
        const Take& a = *made->cast[0].take;
        const Take& b = *made->cast[1].take;
        const Skin skinA = skinOf(a);
        const Skin skinB = skinOf(b);
        for (int frame = 0; frame < a.clip.frameCount(); frame += 3) {
            const PosedSkin one(skinA, a.clip.frame(frame));
            const PosedSkin other(skinB, b.clip.frame(frame));
            const float gap = one[SkinPart::RightHand].gapTo(other[SkinPart::RightHand]);
            if ((frame >= 90 && frame <= 129) || (frame >= 171 && frame <= 183))
                QVERIFY2(gap < touching, miss("the hands are apart", frame, gap).c_str());
            if (frame >= 90 && frame <= 129) {
                const WorldPose own = toWorld(a.character.skeleton, a.clip.frame(frame));
                const Vec3 toOther = toWorld(b.character.skeleton, b.clip.frame(frame))
                                         .position(b.character.roles[Role::RightMiddleProximal]) -
                                     own.position(a.character.roles[Role::RightMiddleProximal]);
                const float inPalm =
                    toOther.dot(a.character.carrier(a.character.roles[Role::RightHand], own).rotation * -Vec3::UnitY());
                QVERIFY2(inPalm > 0, miss("the hands are back to back", frame, inPalm).c_str());
            }
            for (const SkinPart part : allOf<SkinPart>())
                for (const SkinPart solid : allOf<SkinPart>()) {
                    const float depth = std::max(one[part].depthIn(other[solid]), other[part].depthIn(one[solid]));
                    QVERIFY2(depth < sunk, miss(skinPartName(part), frame, depth).c_str());
                }
            for (const PosedSkin* body : {&one, &other})
                QVERIFY2(std::abs(body->lowest()) < touching, miss("off the floor", frame, body->lowest()).c_str());
        }
    }

    void handsHoldTheBox_data() { addBodies(); }
    void handsHoldTheBox() {
        QFETCH(QString, body);
        Project project = cast({{"carry", body.toStdString()}});
        project.clip().props = {{assetNamed("box"), {assetNamed("box")}}};
        const MadeClipPtr made = make(project);
        const Take& carrier = *made->cast[0].take;
        const Take& box = *made->props[0].result;
        const Skin skin = skinOf(carrier);
        const FrameRange flight{127, 141};
        for (int frame = 0; frame < box.clip.frameCount(); frame += 4) {
            const Transform toBox = box.clip.frame(frame)[0].inverse();
            const float nearest = gapTo(blocksOf(box), toBox, carrier, skin, frame);
            QVERIFY2(nearest > -sunk, miss("the box is in the body", frame, nearest).c_str());
            for (const SkinPart hand : {SkinPart::LeftHand, SkinPart::RightHand}) {
                const float gap = gapTo(blocksOf(box), toBox, carrier, skin, frame, {hand});
                QVERIFY2(gap < touching || (frame >= flight.begin && frame < flight.end),
                         miss("a hand is off the box", frame, gap).c_str());
            }
        }
        const auto height = [&](int frame) { return box.clip.frame(frame)[0].translation.y(); };
        QVERIFY(height((flight.begin + flight.end) / 2) > height(flight.begin - 1) + 0.1F);
    }

    void feetLandOnTheStairsAndTheBodySits_data() { addBodies(); }
    void feetLandOnTheStairsAndTheBodySits() {
        QFETCH(QString, body);
        Project project = cast({{"stairs", body.toStdString()}});
        project.clip().scene = {assetNamed("staircase")};
        const MadeClipPtr made = make(project);
        const Take& climber = *made->cast[0].take;
        const Skin skin = skinOf(climber);
        std::vector<Eigen::AlignedBox3f> blocks = blocksOf(*made->scene);
        const std::vector seat{blocks[3]};
        blocks.emplace_back(Vec3(-9, -9, -9), Vec3(9, 0, 9));
        const std::vector feet{SkinPart::LeftFoot, SkinPart::RightFoot};
        for (int frame = 0; frame < 186; frame += 3) {
            const float gap = gapTo(blocks, {}, climber, skin, frame, feet);
            QVERIFY2(std::abs(gap) < touching, miss("the lower foot is off its stair", frame, gap).c_str());
        }
        for (int frame = 228; frame <= 282; frame += 6) {
            const float gap =
                gapTo(seat, {}, climber, skin, frame, {SkinPart::Trunk, SkinPart::LeftThigh, SkinPart::RightThigh});
            QVERIFY2(gap < touching && gap > -sunk, miss("the body is off its seat", frame, gap).c_str());
        }
    }

    void orderAndThreadsChangeNothing() {
        Project project = cast({{"handshake#1", "tall"}, {"handshake#2", "short"}, {"carry", "heavy"}});
        project.clip().props = {{assetNamed("box"), {assetNamed("box")}}};
        project.clip().performers[2].offset.place.x() = project.clip().props[0].offset.place.x() = 1;
        project.clip().retarget.corrections = {{ContactKind::Plant, Limb::LeftLeg, {100, 140}, 0}};
        project.clip().edits = {{edits::PinLimb{"leftHand", {10, 20}}}};
        MadeClipPtr before;
        MadeClipPtr after;
        withThreads(1, [&] { before = make(project); });
        makeLead(project.clip(), 2);
        withThreads(4, [&] { after = make(project); });
        for (std::size_t i = 0; i < 3; ++i)
            QVERIFY(sameBytes(before->cast[i].take->clip, after->cast[2 - i].take->clip));
        QVERIFY(sameBytes(before->props[0].result->clip, after->props[0].result->clip));
    }
};

UNDERSTUDY_TEST(EnsembleTest)

} // namespace understudy

#include "ensemble_test.moc"
