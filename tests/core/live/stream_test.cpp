#include "core/builtin/builtin.h"
#include "core/live/take_recorder.h"
#include "core/live/udp.h"
#include "core/math/rotation.h"
#include "core/project/load.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

#include <QtEndian>

namespace understudy {
namespace {

/// The average mannequin, whose every bone is turned by `angle` about Z.
VmcPose poseAt(float angle, float size = 1) {
    static const Asset average = builtinAsset("average").value_or(Asset());
    const RoleMap roles = average.roles.value_or(RoleMap());
    VmcPose pose;
    for (const Role role : allOf<Role>())
        if (roles.has(role)) {
            pose.bones[role] = {rotationAbout(Vec3::UnitZ(), angle),
                                size * average.skeleton[roles[role]].rest.translation};
            pose.sent.set(role);
        }
    return pose;
}

using Datagrams = std::vector<std::string>;

/// The root, the bones, the status and the time, each as a datagram.
Datagrams messagesOf(const VmcPose& pose, double seconds) {
    const std::string bundle = poseDatagram(pose, seconds);
    Datagrams messages;
    for (std::size_t at = 16; at < bundle.size(); at += 4 + messages.back().size())
        messages.push_back(bundle.substr(at + 4, qFromBigEndian<quint32>(&bundle[at])));
    return messages;
}

std::string bundleOf(std::span<const std::string> elements) {
    std::string bundle("#bundle\0\0\0\0\0\0\0\0\1", 16);
    for (const std::string& element : elements) {
        std::string size(4, '\0');
        qToBigEndian(static_cast<quint32>(element.size()), size.data());
        bundle += size + element;
    }
    return bundle;
}

/// The ways in which senders are known to lay a frame out.
enum class Layout : std::uint8_t { OneBundle, TimeFirst, SingleMessages, NoTime, SplitBundles, Count };

Datagrams laidOut(Layout layout, const VmcPose& pose, double seconds) {
    Datagrams messages = messagesOf(pose, seconds);
    if (layout == Layout::TimeFirst)
        std::rotate(messages.begin(), messages.end() - 2, messages.end());
    if (layout == Layout::NoTime)
        messages.resize(messages.size() - 2);
    if (layout == Layout::SplitBundles) {
        const std::span<const std::string> all(messages);
        Datagrams last{all[0], bundleOf(all.subspan(27, all.size() - 29)), all.back()};
        return {bundleOf(all.subspan(1, 13)), bundleOf(all.subspan(14, 13)), bundleOf(last)};
    }
    return layout == Layout::OneBundle || layout == Layout::TimeFirst ? Datagrams{bundleOf(messages)} : messages;
}

struct Receiver {
    std::vector<VmcFrame> frames;
    VmcStream stream{{[this](const VmcFrame& frame) { frames.push_back(frame); }, [](const Expressions&) {}}};

    void take(const Datagrams& datagrams, double arrival) {
        for (const std::string& datagram : datagrams)
            stream.take(datagram, arrival);
    }
};

/// True when all its bones are of that one frame.
bool isAt(const VmcFrame& frame, float angle) {
    return std::ranges::all_of(allOf<Role>(), [&](Role role) {
        return !frame.pose.sent.has(role) ||
               frame.pose.bones[role].rotation.isApprox(rotationAbout(Vec3::UnitZ(), angle));
    });
}

} // namespace

class StreamTest : public QObject {
    Q_OBJECT

    static void record(TakeRecorder& recorder, const std::shared_ptr<const StreamBody>& body, float size, double start,
                       double seconds) {
        for (int frame = 0; frame < std::lround(seconds * 50); ++frame) {
            const double time = start + frame / 50.0;
            if (frame % 10 != 5 || frame < 30)
                recorder.add({poseAt(0.001F * static_cast<float>(frame), size), {}, time}, body, time);
            recorder.keepUp(time);
        }
    }

    static std::shared_ptr<const StreamBody> bodyOf(const VmcPose& pose) {
        return std::make_shared<StreamBody>(skeletonOf(pose), pose);
    }

    static Clip clipOf(const std::filesystem::path& file) {
        Diagnostics diagnostics;
        return readAsset({.file = file}, diagnostics).clip;
    }

private slots:
    void aFrameLeavesWithItsLastBoneInAnyLayout() {
        for (const Layout layout : allOf<Layout>()) {
            Receiver receiver;
            for (int frame = 0; frame < 20; ++frame) {
                const float angle = 0.01F * static_cast<float>(frame);
                receiver.take(laidOut(layout, poseAt(angle), 100 + frame / 60.0), frame / 60.0);
                if (frame == 0)
                    receiver.stream.flush();
                QCOMPARE(std::ssize(receiver.frames), frame + 1);
                QVERIFY(isAt(receiver.frames.back(), angle));
                QCOMPARE_LT(std::abs(receiver.frames.back().seconds - frame / 60.0), 1e-4);
            }
            QVERIFY(receiver.frames.back().pose.sent == poseAt(0).sent);
            QCOMPARE(receiver.stream.tally().damaged + receiver.stream.tally().stale, 0U);
        }
    }

    void aLostOrDoubledPacketHarmsOnlyItsFrame() {
        for (const int packet : {0, 1, 2})
            for (const bool lost : {true, false}) {
                Receiver receiver;
                for (int frame = 0; frame < 6; ++frame) {
                    const float angle = 0.01F * static_cast<float>(frame);
                    Datagrams datagrams = laidOut(Layout::SplitBundles, poseAt(angle), frame / 60.0);
                    if (frame == 3 && lost)
                        datagrams.erase(datagrams.begin() + packet);
                    else if (frame == 3)
                        datagrams.insert(datagrams.begin() + packet, std::string(datagrams[packet]));
                    receiver.take(datagrams, frame / 60.0);
                    receiver.stream.flush();
                    QCOMPARE(std::ssize(receiver.frames), frame + 1);
                    QCOMPARE(isAt(receiver.frames.back(), angle), frame != 3 || !lost);
                }
            }
    }

    void lateFramesAreDroppedButARestartIsNot() {
        Receiver receiver;
        double arrival = 0;
        for (const double seconds : {5.0, 5.1, 5.3, 5.2, 5.3, 5.4, 0.0, 0.1}) {
            receiver.take({poseDatagram(poseAt(0), seconds)}, arrival += 0.01);
            receiver.stream.flush();
        }
        QCOMPARE(receiver.stream.tally().stale, 2U);
        QCOMPARE(receiver.frames.size(), 6U);
        QCOMPARE_LT(std::abs(receiver.frames.back().seconds - 0.51), 1e-5);
    }

    void aClockThatStandsStillGivesWayToArrival() {
        Receiver receiver;
        for (int frame = 0; frame < 10; ++frame) {
            receiver.take({poseDatagram(poseAt(0.01F * static_cast<float>(std::min(frame, 3))), 1.7e9)}, frame / 30.0);
            receiver.stream.flush();
        }
        QCOMPARE(receiver.frames.size(), 10U);
        QCOMPARE(receiver.frames.back().seconds, 0.3);
    }

    void anotherAvatarLosesTheBonesThatItLacks() {
        Receiver receiver;
        VmcPose other = poseAt(0, 0.7F);
        other.sent.set(Role::UpperChest, false);
        receiver.take({poseDatagram(poseAt(0), 9)}, 0);
        receiver.take({poseDatagram(other, 0)}, 2);
        receiver.stream.flush();
        QVERIFY(receiver.frames.back().afterPause);
        QVERIFY(receiver.frames.back().pose.sent == other.sent);
    }

    void thumbsAreReadByEitherVersionsNames() {
        const auto boneNamed = [](std::string name) {
            name.resize(name.size() / 4 * 4 + 4);
            return std::string("/VMC/Ext/Bone/Pos\0\0\0,sfffffff\0\0\0", 32) + name + std::string(24, '\0') +
                   std::string("\x3f\x80\0\0", 4);
        };
        VmcReader reader;
        const auto reads = [&](const char* name, Role role) {
            return reader.read(boneNamed(name)).pose.sent.has(role);
        };
        QVERIFY(reads("LeftThumbProximal", Role::LeftThumbMetacarpal));
        QVERIFY(reads("leftThumbMetacarpal", Role::LeftThumbMetacarpal));
        QVERIFY(reads("RightThumbProximal", Role::RightThumbProximal));
        QVERIFY(reads("RightThumbIntermediate", Role::RightThumbProximal));
        QVERIFY(reads("RightThumbProximal", Role::RightThumbMetacarpal));
    }

    void unusableValuesLeaveTheRestOfTheirPacket() {
        VmcPose pose = poseAt(0);
        pose.bones[Role::Head].rotation.coeffs().setZero();
        pose.bones[Role::Neck].translation.x() = std::numeric_limits<float>::quiet_NaN();
        const VmcPacket packet = VmcReader().read(poseDatagram(pose, 1));
        QVERIFY(packet.damaged);
        QCOMPARE(packet.pose.sent.size(), pose.sent.size() - 2);
    }

    void endlessNamesOfExpressionsAreCapped() {
        Receiver receiver;
        receiver.take({poseDatagram(poseAt(0), 0)}, 0);
        for (int i = 0; i < 2000; ++i)
            receiver.take(expressionDatagrams(Expressions{{std::to_string(i), 1}}), 0);
        receiver.stream.flush();
        QCOMPARE(receiver.frames.back().expressions.size(), mostExpressions);
        const Expressions longest(mostExpressions, {std::string(mostExpressionNameBytes, 'x'), 1});
        for (const std::string& datagram : expressionDatagrams(longest))
            QCOMPARE_LE(datagram.size(), 8192U);
    }

    void aSenderOfRotationsAloneStandsOnTheFloor() {
        VmcPose pose;
        pose.sent.set(Role::Head);
        pose.sent.set(Role::LeftIndexDistal);
        const auto body = bodyOf(pose);
        const Character& character = body->character();
        const WorldPose world = toWorld(character.skeleton, body->localPose(pose));
        QCOMPARE_LT(std::abs(world.position(character.roles[Role::LeftFoot]).y() - 0.08F), 0.03F);
        QCOMPARE_LT(std::abs(world.position(character.roles[Role::Head]).y() - 1.58F), 0.03F);
    }

    void centimetresAreRecognised() {
        const VmcPose pose = poseAt(0, 100);
        QVERIFY(isSameSkeleton(skeletonOf(pose), skeletonOf(poseAt(0))));
        QCOMPARE_LT(std::abs(bodyOf(pose)->localPose(pose)[0].translation.y() - 0.97F), 1e-3F);
    }

    void aRecordingIsEvenAndNeverASecondBehind() {
        const test::Scratch scratch;
        TakeRecorder recorder(scratch.path("take.bvh"));
        const auto body = bodyOf(poseAt(0));
        record(recorder, body, 1, 0, 2);
        QCOMPARE_GT(clipOf(scratch.path("take.bvh")).frameCount(), 75);
        record(recorder, body, 1, 3600, 1);
        Diagnostics diagnostics;
        QCOMPARE(recorder.finish(diagnostics).size(), 1U);
        const Clip clip = clipOf(scratch.path("take.bvh"));
        QCOMPARE(clip.frameCount(), 150);
        QCOMPARE_LT(std::abs(clip.frameTime() - 0.02), 1e-6);
        QCOMPARE_LT(std::abs(twistAngle(clip.frame(45)[1].rotation, Vec3::UnitZ()) - 0.045F), 1e-4F); // It was lost.
    }

    void anotherSkeletonGoesToAFileOfItsOwn() {
        const test::Scratch scratch;
        scratch.write("take-2.glb", "older");
        TakeRecorder recorder(scratch.path("take.glb"));
        record(recorder, bodyOf(poseAt(0)), 1, 0, 1);
        record(recorder, bodyOf(poseAt(0, 0.6F)), 0.6F, 1, 2);
        Diagnostics diagnostics;
        QVERIFY(recorder.finish(diagnostics) == (std::vector{scratch.path("take.glb"), scratch.path("take-3.glb")}));
        QCOMPARE(clipOf(scratch.path("take-3.glb")).frameCount(), 100);
        QCOMPARE(test::bytesOf(scratch.path("take-2.glb")), "older");
    }

    void anAddressIsTheLoopbackUnlessItNamesAHost() {
        QCOMPARE(parseEndpoint("39539").text(), "127.0.0.1:39539");
        QCOMPARE(parseEndpoint("[::1]:80").host, "::1");
        for (const char* wrong : {"", ":80", "host", "host:", "65536", "[]:1"})
            QVERIFY_THROWS_EXCEPTION(UsageError, parseEndpoint(wrong));
        QCOMPARE(UdpListener(parseEndpoint("0")).endpoint().host, "127.0.0.1");
    }
};

UNDERSTUDY_TEST(StreamTest)

} // namespace understudy

#include "stream_test.moc"
