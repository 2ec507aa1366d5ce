#include "core/project/load.h"
#include "core/rig/body_measures.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <fmt/format.h>
#include <map>

namespace understudy {

/// Counts how often a guess alters a good clip or warns of it, over every clip of every real file and over windows cut
/// from the captures. UNDERSTUDY_CENSUS names another folder of good files to count.
class CensusTest : public QObject {
    Q_OBJECT

    static std::vector<std::filesystem::path> goodFiles() {
        std::vector<std::filesystem::path> folders{qEnvironmentVariable("UNDERSTUDY_CENSUS").toStdString()};
        if (folders.front().empty()) {
            folders.clear();
            for (const char* name : {"amc", "animals", "clips", "fbx", "gestures", "pairs", "rigs", "signing", "steps",
                                     "touches", "vrma", "wild"})
                folders.push_back(test::sharedData(name));
        }
        std::vector<std::filesystem::path> files;
        for (const std::filesystem::path& folder : folders)
            for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
                if (const FileKind kind = kindOfFile(entry.path());
                    kind == FileKind::Motion || kind == FileKind::Character)
                    files.push_back(entry.path());
        std::ranges::sort(files);
        return files;
    }

    static Clip cut(const Clip& clip, FrameRange range) {
        Clip window(clip.frame(0), range.size(), clip.frameTime());
        for (int frame = range.begin; frame < range.end; ++frame)
            std::ranges::copy(clip.frame(frame), window.frame(frame - range.begin).begin());
        return window;
    }

    /// Windows of 1, 2 and 4 seconds, up to twelve of each.
    static std::vector<FrameRange> windowsOf(const Clip& clip) {
        std::vector<FrameRange> windows;
        for (const double seconds : {1.0, 2.0, 4.0}) {
            const int length = static_cast<int>(std::ceil(seconds / clip.frameTime())) + 1;
            const int count = std::min(12, (clip.frameCount() - 2) / length);
            for (int i = 0; i < count; ++i) {
                const int begin = 2 + i * (clip.frameCount() - 2 - length) / std::max(count - 1, 1);
                windows.push_back({begin, begin + length});
            }
        }
        return windows;
    }

    /// Real files that do have a fault for that guess to find, or more floors than one.
    bool isFlawed(std::string_view guess) const {
        static const std::multimap<std::string_view, std::string_view> flawed{
            {"repair", "131_01_walk"},           // A thumb flips by 160 degrees between two frames.
            {"repair", "131_07_jump"},           // The same.
            {"repair", "05_06_cartwheel_dance"}, // A thigh does.
            {"repair", "05_02_dance"},           // A toe and an arm jump at over 3,000 degrees a second.
            {"repair", "pfnn_NewCaptures10"},    // A foot does.
            {"repair", "Cartwheel.bvh"},         // One frame is stored twice, in place of the next.
            {"pinned hips", "walk1.bvh"},        // It has no root translation.
            {"floor", "pfnn_NewCaptures10"},     // It climbs boxes.
            {"floor", "03_01_uneven"},           // It steps down.
            {"floor", "back_lift_a"},            // It rests on a partner's back.
            {"floor", "jesse_dance"},            // Its height drifts by 18 cm.
            {"floor", "MCPM_"}};                 // Its height drifts by 30 cm.
        const auto [first, last] = flawed.equal_range(guess);
        return std::any_of(first, last, [&](const auto& entry) { return subject_.starts_with(entry.second); });
    }

    void fault(const std::string& guess, const std::string& what) {
        if (isFlawed(guess))
            return;
        ++faults_[guess];
        qInfo().noquote() << QString::fromStdString(fmt::format("{}: {}: {}", guess, subject_, what));
    }

    /// `known` is what is right for the file: its character with no clip, or its whole take.
    void judge(const Asset& asset, const Character& known, bool floorIsKnown) {
        Diagnostics said;
        const Character found = understand(asset, {}, said, Purpose::Retarget).character;
        const FileSpace& space = found.skeleton.space();
        if (hasLimbs(found.roles) != hasLimbs(known.roles) || found.chains.size() != known.chains.size())
            fault("kind", fmt::format("{} chains for {}", found.chains.size(), known.chains.size()));
        else if (std::abs(space.metresPerUnit / known.skeleton.space().metresPerUnit - 1) > 0.01)
            fault("units", fmt::format("{} m", space.metresPerUnit));
        else if (space.up != known.skeleton.space().up)
            fault("up axis", upAxisLabel(space.up));
        else if (floorIsKnown && std::abs(found.floor - known.floor) > 0.1F)
            fault("floor", fmt::format("{:.2f} m for {:.2f}", found.floor, known.floor));
        for (const auto& [setting, guess] : {std::pair{UserSetting::UpAxis, "up axis warning"},
                                             {UserSetting::Lean, "lean"},
                                             {UserSetting::NoRepair, "repair"},
                                             {UserSetting::Ground, "pinned hips"}})
            if (test::offers(said, setting))
                fault(guess, test::allText(said));
    }

    void countFile(const std::filesystem::path& file) {
        Diagnostics said;
        const FileContents contents = readAllClips({file}, said);
        if (contents.asset.points)
            return;
        Asset asset = contents.asset;
        const Character known = understand(asset, {}, said).character;
        const bool isCapture = contents.clips.empty();
        for (const Clip& clip : isCapture ? std::vector{asset.clip} : contents.clips) {
            if (clip.empty())
                continue;
            asset.clip = clip;
            const std::string name = toUtf8(file.filename()) + " " + clip.name;
            subject_ = name;
            ++clips_;
            judge(asset, known, false);
            for (const FrameRange& window : isCapture || !asset.mesh ? windowsOf(clip) : std::vector<FrameRange>()) {
                asset.clip = cut(clip, window);
                subject_ = fmt::format("{}[{}:{}]", name, window.begin, window.end);
                ++windows_;
                judge(asset, known, isCapture);
            }
        }
    }

    std::string subject_;
    std::map<std::string, int> faults_;
    int clips_ = 0;
    int windows_ = 0;

private slots:
    void noGuessAltersAGoodClip() {
        REQUIRE_SHARED_DATA();
        for (const std::filesystem::path& file : goodFiles()) {
            try {
                countFile(file);
            } catch (const Error& error) {
                qInfo() << "not counted:" << error.what(); // The readers have tests of their own.
            }
        }
        std::string counts = fmt::format("{} clips and {} windows", clips_, windows_);
        for (const auto& [guess, count] : faults_)
            counts += fmt::format("; {} {}", guess, count);
        qInfo().noquote() << QString::fromStdString(counts);
        QVERIFY(clips_ > 0);
        QVERIFY2(faults_.empty(), counts.c_str());
    }
};

UNDERSTUDY_TEST(CensusTest)

} // namespace understudy

#include "census_test.moc"
