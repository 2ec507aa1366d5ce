#include "core/base/isolation.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <mutex>

namespace understudy::test {
namespace {

std::mutex heldByTheParent;

std::string echo(const std::filesystem::path& file, std::string_view option) {
    std::fputs("a library's chatter", stdout);
    std::fflush(stdout);
    return toUtf8(file) + '\0' + std::string(option) + std::string(1U << 20U, 'x');
}

std::string tryTheLock(const std::filesystem::path& /*file*/, std::string_view /*option*/) {
    return std::unique_lock(heldByTheParent, std::try_to_lock) ? "free" : "held";
}

std::string crashOrSpin(const std::filesystem::path& /*file*/, std::string_view option) {
    for (const volatile bool spinning = option == "spin"; spinning;) {
    }
    std::abort();
}

const IsolatedReader echoReader("echo", echo);
const IsolatedReader lockReader("lock", tryTheLock);
const IsolatedReader failingReader("fail", crashOrSpin);

constexpr Allowance ample{std::chrono::seconds(10), 1U << 30U};

} // namespace

class IsolationTest : public QObject {
    Q_OBJECT

private slots:
    void passesNamesAndRepliesWhole() {
        for (const std::string option : {"", "--help", "Tanz für 2; $HOME", R"(say "a\" in C:\b\)"})
            QVERIFY(echoReader.run(pathFromUtf8("-ü b.fbx"), option, ample) ==
                    std::string("-ü b.fbx") + '\0' + option + std::string(1U << 20U, 'x'));
    }

    void inheritsNoLock() {
        const std::lock_guard lock(heldByTheParent);
        QCOMPARE(lockReader.run("a.fbx", {}, ample), "free");
    }

    void outlivesACrashOrAHang() {
        const auto failure = [](std::string_view how, const Allowance& allowance) {
            return QString::fromStdString(errorOf([&] { return failingReader.run("bad.fbx", how, allowance); }));
        };
        QVERIFY(failure("crash", ample).contains("bad.fbx: the importer crashed"));
        QVERIFY(failure("spin", {std::chrono::seconds(1), ample.memoryBytes}).contains("stopped after 1 s"));
    }
};

UNDERSTUDY_TEST(IsolationTest)

} // namespace understudy::test

#include "isolation_test.moc"
