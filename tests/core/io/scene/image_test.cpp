#include "core/anim/png.h"
#include "core/base/text.h"
#include "core/io/scene/base64.h"
#include "core/io/scene/image.h"
#include "core/io/scene/texture.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <numeric>
#include <random>

namespace understudy::test {

using namespace std::string_literals;

class ImageTest : public QObject {
    Q_OBJECT

    using Samples = std::vector<std::uint8_t>;

    static std::string fileOfRow() {
        QFETCH(const QString, name);
        return readBytes(fixture("images/" + name.toStdString()));
    }

    static void addFixtures() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"rgba.png", "rgba.webp", "rgba-runs.tga", "rgb-from-top.tga", "rgb.bmp", "rgb.ppm",
                                 "rgb.jpg", "rgb-inks.jpg", "rgb-palette.png", "rgb-palette.tga", "rgb-palette.bmp",
                                 "rgb-palette.gif", "grey.png", "grey.tga", "grey.pgm"})
            QTest::newRow(name) << name;
    }

private slots:
    void readsEachFormat_data() { addFixtures(); }
    void readsEachFormat() {
        QFETCH(const QString, name);
        const Image image = decodeImage(fileOfRow());
        QVERIFY(image.width == 5 && image.height == 9);
        QCOMPARE(decodeImage(fileOfRow(), ImagePart::Header).channels, image.channels);
        for (int pixel = 0; pixel < 45; ++pixel) {
            const int step = pixel % 5 / 2;
            std::array expected{step * 100, pixel / 5 * 30, 200, name.startsWith("rgba") ? 255 - step * 60 : 255};
            if (name.startsWith("grey"))
                expected[1] = expected[2] = expected[0];
            for (int c = 0; c < 4; ++c)
                QVERIFY(std::abs(image.sample(pixel, ImageChannel(c)) - expected[c]) <= (name.endsWith("jpg") ? 3 : 0));
        }
    }

    void damageGivesAnErrorOrAWholeImage_data() { addFixtures(); }
    void damageGivesAnErrorOrAWholeImage() {
        const std::string sound = fileOfRow();
        QVERIFY(errorOf([&] { decodeImage(sound.substr(0, sound.size() / 8)); }) != "no error");
        std::mt19937 random(1);
        for (int i = 0; i < 200; ++i) {
            std::string damaged = sound;
            damaged[random() % sound.size()] ^= static_cast<char>(1U << random() % 8);
            Image image;
            errorOf([&] { image = decodeImage(damaged); });
            QCOMPARE(image.samples.size(), image.pixelCount() * image.channels);
        }
    }

    void readsAFlattenedPsd() {
        const std::string header = "8BPS\0\1\0\0\0\0\0\0\0\4\0\0\0\1\0\0\0\2\0\x08\0\3"s + std::string(12, '\0');
        const Samples expected{10, 20, 30, 255, 0, 255, 255, 51};
        QCOMPARE(decodeImage(header + "\0\0\x0A\xCC\x14\xFF\x1E\xFF\xFF\x33"s).samples, expected);
        const std::string rows = "\1\x0A\xCC\1\x14\xFF\0\x1E\xFF\xFF\0\x33"s;
        QCOMPARE(decodeImage(header + "\0\1"s + std::string(8, '\0') + rows).samples, expected);
    }

    void readsRadiancePlainAndInRuns() {
        const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X ";
        QCOMPARE(decodeImage(header + "1\n\x80\x40\0\x81"s).samples, (Samples{255, 186, 0}));
        const Image image = decodeImage(header + "8\n\2\2\0\x08\x88\x80\x87\x40\1\0\x88\0\x88\x81"s);
        QCOMPARE(Samples(image.samples.end() - 6, image.samples.end()), (Samples{255, 186, 0, 255, 0, 0}));
    }

    void readsSoftimageInEachPacking() {
        const std::string header = "\x53\x80\xF6\x34" + std::string(84, '\0') + "PICT\0\3\0\1\0\0\0\0\0\0\0\0"s;
        const Samples expected{1, 2, 3, 9, 1, 2, 3, 9, 4, 5, 6, 7};
        QCOMPARE(decodeImage(header + "\1\x08\2\xE0\0\x08\1\x10\x81\1\2\3\0\4\5\6\2\x09\1\7"s).samples, expected);
        QCOMPARE(decodeImage(header + "\0\x08\0\xF0\1\2\3\x09\1\2\3\x09\4\5\6\7"s).samples, expected);
    }

    void refusesWhatIsNoImageOrTooLarge() {
        QVERIFY(errorOf([] { decodeImage("root:x:0:0:root:/root:/bin/sh"); }).starts_with("it is not a PNG"));
        QVERIFY(errorOf([] { decodeImage("P6 30000 30000 255 "); }).find("too large") != std::string::npos);
    }

    void aWrittenPngKeepsItsChannels() {
        for (int channels = 1; channels <= 4; ++channels) {
            Samples samples(std::size_t{6} * channels);
            std::iota(samples.begin(), samples.end(), 100);
            const Texture png = pngTexture(samples.data(), 3, 2, channels);
            QCOMPARE(decodeImage(std::string(png.bytes.begin(), png.bytes.end())).samples, samples);
            QCOMPARE(hasAlphaChannel(png), channels % 2 == 0);
        }
    }

    void base64PassesOverOtherCharacters() {
        using imported::decodeBase64;
        QCOMPARE(decodeBase64(""), "");
        QCOMPARE(decodeBase64("TQ=="), "M");
        QCOMPARE(decodeBase64("TWE"), "Ma");
        QCOMPARE(decodeBase64(" TW\r\nFu\"\xFF+/8A"), "Man\xFB\xFF\0"s);
    }
};

UNDERSTUDY_TEST(ImageTest)

} // namespace understudy::test

#include "image_test.moc"
