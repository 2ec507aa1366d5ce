#include "core/base/isolation.h"
#include "ui/shell/appearance.h"
#include "ui/shell/main_window.h"
#include "ui/shell/startup.h"
#include "ui/widgets/text.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QRegularExpression>
#include <QSettings>
#include <cstdio>

namespace {

using namespace understudy::ui;

constexpr int badUsage = 2;

/// Qt would abort on finding none.
bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

[[noreturn]] void refuse(const QString& message) {
    fmt::print(stderr, "understudy: {}\nSee understudy --help.\n", message.toStdString());
    std::exit(badUsage); // NOLINT(concurrency-mt-unsafe): there is one thread yet.
}

/// Those that Qt has left. Its own list would lose the bytes of a file's name that is not UTF-8.
QStringList argumentsOf([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
#ifdef Q_OS_WIN
    return QCoreApplication::arguments(); // Here it is `argv` that loses letters.
#else
    QStringList arguments;
    for (int i = 0; i < argc; ++i)
        arguments << pathText(argv[i]);
    return arguments;
#endif
}

QList<QCommandLineOption> playblastOptions() {
    return {{"camera", "Look through this saved camera of the project.", "NAME"},
            {"size", "Record at this size in pixels, such as 1280x720.", "WxH"},
            {"fps", "Record this many pictures for each second of the clip.", "N"},
            {"frames", "Record from frame A up to but not including B. Either may be left out.", "A:B"},
            {"counter", "Whether the recording shows each frame's number.", "yes|no"},
            {"source", "Whether it shows the source beside the result.", "yes|no"}};
}

void readPlayblastOptions(const QCommandLineParser& parser, Startup& startup) {
    // True when the option is given, and then `parts` has what the pattern captures.
    QStringList parts;
    const auto given = [&](const QString& name, const QString& pattern) {
        if (!parser.isSet(name))
            return false;
        if (startup.recording.isEmpty())
            refuse("--" + name + " is about a recording; give --record too.");
        parts =
            QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(parser.value(name)).capturedTexts();
        parts.resize(3);
        return true;
    };
    const auto require = [&](bool holds, const QString& name, const QString& what) {
        if (!holds || parts[0].isEmpty())
            refuse("--" + name + " takes " + what + ", not '" + parser.value(name) + "'.");
    };
    startup.camera = parser.value("camera");
    if (given("size", R"((\d+)x(\d+))")) {
        constexpr int most = understudy::Playblast::mostPixels;
        startup.size = {parts[1].toInt(), parts[2].toInt()};
        require(startup.size.expandedTo({16, 16}).boundedTo({most, most}) == startup.size, "size",
                QString("a width and a height from 16 to %1, such as 1280x720").arg(most));
    }
    if (given("fps", R"([\d.]+)")) {
        startup.fps = parts[0].toDouble();
        require(*startup.fps >= 0.01 && *startup.fps <= 1000, "fps", "a number from 0.01 to 1000");
    }
    if (given("frames", R"((\d{0,9}):(\d{0,9}))")) {
        startup.frames = {parts[1].toInt(), parts[2].isEmpty() ? understudy::edits::clipEnd : parts[2].toInt()};
        require(startup.frames->size() > 0, "frames", "A:B with 0 <= A < B");
    }
    for (const auto& [name, value] : {std::pair("counter", &startup.counter), {"source", &startup.source}})
        if (given(name, "yes|no")) {
            require(true, name, "yes or no");
            *value = parts[0] == "yes";
        }
}

/// Ends the program after --help, --version or bad usage.
Startup readArguments(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.setApplicationDescription("Views motion capture and retargets it. With no file, it opens a sample.\n"
                                     "Example: understudy walk.bvh hero.glb --frame 120 --screenshot hero.png");
    const QCommandLineOption help({"h", "help"}, "Show this text.");
    const QCommandLineOption version("version", "Show the version.");
    const QCommandLineOption frame("frame", "Start paused at this frame, counted from 0.", "N");
    const QCommandLineOption screenshot("screenshot", "Save a picture of the viewport, and exit.", "OUT.png");
    const QCommandLineOption record("record",
                                    "Record the project's playblast, or from --frame to the end, and exit. OUT is a "
                                    "folder or NAME.png for numbered "
                                    "pictures, or a video (.mp4, .mov, .mkv, .webm, .gif), which needs ffmpeg.",
                                    "OUT");
    parser.addOptions({help, version, frame, screenshot, record});
    parser.addOptions(playblastOptions());
    parser.addPositionalArgument("FILE", "A project, a take, a character, or the name of a built-in one.", "[FILE...]");
    if (!parser.parse(arguments))
        refuse(parser.errorText());
    if (parser.isSet(help))
        parser.showHelp();
    if (parser.isSet(version))
        parser.showVersion();

    Startup startup{parser.positionalArguments(), {}, parser.value(screenshot), parser.value(record)};
    if (parser.isSet(frame)) {
        bool whole = false;
        startup.frame = parser.value(frame).toInt(&whole);
        if (!whole || *startup.frame < 0)
            refuse("--frame takes a whole number from 0, not '" + parser.value(frame) + "'.");
    }
    readPlayblastOptions(parser, startup);
    return startup;
}

} // namespace

int main(int argc, char** argv) {
    understudy::serveIsolatedReader(argc, argv);
    QCoreApplication::setOrganizationName("Understudy");
    QCoreApplication::setApplicationName("Understudy");
    QCoreApplication::setApplicationVersion(UNDERSTUDY_VERSION);
    QGuiApplication::setDesktopFileName("understudy");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    if (!hasDisplay()) {
        const QCoreApplication application(argc, argv);
        readArguments(QCoreApplication::arguments());
        std::fputs("understudy: there is no display. Use understudy-cli, or run this under xvfb-run.\n", stderr);
        return 1;
    }

    const QApplication application(argc, argv);
    const Startup startup = readArguments(argumentsOf(argc, argv));
    applyAppearance(savedAppearance());
    MainWindow window;
    window.show();
    startUp(window, startup, [](const QString& failure) {
        if (!failure.isEmpty())
            fmt::print(stderr, "understudy: {}\n", failure.toStdString());
        QCoreApplication::exit(failure.isEmpty() ? 0 : 1);
    });
    return QApplication::exec();
}
