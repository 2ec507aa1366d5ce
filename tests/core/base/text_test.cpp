#include "core/base/csv.h"
#include "core/base/fixed_format.h"
#include "core/base/text.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <fmt/format.h>
#include <random>

namespace understudy {

using namespace std::string_literals;

class TextTest : public QObject {
    Q_OBJECT

    using Cells = std::vector<std::string>;

private slots:
    void decodesEachEncoding() {
        for (const std::string& bytes :
             {"hip é"s, "\xEF\xBB\xBFhip é"s, "\xFF\xFEh\0i\0p\0 \0\xE9\0"s, "\xFE\xFF\0h\0i\0p\0 \0\xE9"s,
              "h\0i\0p\0 \0\xE9\0"s, "\xFF\xFE\0\0h\0\0\0i\0\0\0p\0\0\0 \0\0\0\xE9\0\0\0"s, "hip é\x1A"s})
            QCOMPARE(decodeText(bytes, "f"), "hip é"s);
        QCOMPARE(decodeText("\xFF\xFE\x3D\xD8\x83\xDC"s, "f"), "💃"s);
        QCOMPARE(validUtf8("\x80 \x96"), "€ –"s);
    }

    void detectsOrIsToldAnEncodingThatIsNotUnicode() {
        struct Case {
            std::string encoding, bytes, text;
        };
        const std::vector<Case> cases{
            {"Shift_JIS", "\x83\x5A\x83\x93\x83\x5E\x81\x5B \x83\x7B\x81\x5B\x83\x93", "センター ボーン"},
            {"GB18030", "\xD7\xF3\xCA\xD6 \xC9\xCF\xB0\xEB\xC9\xED \xD6\xD0\xD0\xC4", "左手 上半身 中心"},
            {"EUC-KR", "\xB8\xD3\xB8\xAE \xB0\xA1\xBD\xBF \xB4\xD9\xB8\xAE", "머리 가슴 다리"},
            {"ISO-8859-1", "H\xFC\x66te T\xEAte", "Hüfte Tête"}};
        const std::string start = "HIERARCHY\nROOT ";
        for (const Case& one : cases) {
            Diagnostics said;
            QCOMPARE(decodeText(start + one.bytes, "f", {one.encoding, &said}), start + one.text);
            QCOMPARE(decodeText(start + one.text, "f", {one.encoding, &said}), start + one.text);
            QVERIFY(said.all().empty());
            QCOMPARE(decodeText(start + one.bytes, "f", {{}, &said}), start + one.text);
            VERIFY_CONTAINS(said.warnings().at(0), "read as " + one.encoding);
            QVERIFY(test::offers(said, UserSetting::Encoding));
        }
        VERIFY_CONTAINS(test::errorOf([] { checkEncodingName("klingon"); }), "no encoding called 'klingon'");
        VERIFY_CONTAINS(test::errorOf([] { decodeText("hip \xE9", "f", {"utf-8"}); }), "f: the text is not in utf-8");
    }

    void numbersWithOneAccentAreNoUtf16() {
        const std::string numbers = "\r\n1\r\nroot 22.6974 17.5849 23.9645 -174.319 -44.1348 172.202\r\n";
        QCOMPARE(decodeText("#\xFC" + numbers, "f"), "#ü" + numbers);
    }

    void refusesWhatIsNoText() {
        VERIFY_CONTAINS(test::errorOf([] { decodeText("glTF\2\0\0\0abcdefgh"s, "f"); }), "f: this is a binary file");
        VERIFY_CONTAINS(
            test::errorOf([] { decodeText("\x56\xB1\x40\x56\xB1\x40\x56\xB1\x40"s, "f"); }), // Arabic EBCDIC.
            "f: this is a binary file, or text in an unknown encoding");
        VERIFY_CONTAINS(test::errorOf([] { decodeText("PK\3\4x", "f"); }), "workbook");
        VERIFY_CONTAINS(test::errorOf([] { decodeText("\xEF\xBB\xBF \r\n", "f"); }), "empty");
    }

    void numbersLinesWithAnyEnds() {
        std::string seen;
        for (LineReader lines("a\r\nb\rc\n\nd\r\r\ne"); const std::optional<Line> line = lines.next();)
            seen += fmt::format("{}{} ", line->number, line->text);
        QCOMPARE(seen, "1a 2b 3c 4 5d 6e "s);
    }

    void parsesOnlyWholeFiniteNumbers() {
        QVERIFY(parseNumber(" +.5e1 ") == 5);
        QVERIFY(parseSpreadsheetNumber("-2,5") == -2.5);
        for (const char* bad : {"", "-", "1x", "nan", "inf", "1e999", "+-1", "1,5", "0x10"})
            QVERIFY2(!parseNumber(bad), bad);
        QVERIFY(!parseInteger("1.5") && !parseInteger("99999999999999999999"));
    }

    void readsCsvAsSpreadsheetsSaveIt() {
        for (const char* text : {"// a, b\nx y,\"1,5\"\n\n,,\nz,\"q\"\"\",,\n", "x y;1,5\r\n;\r\nz;\"q\"\"\"",
                                 "x y\t1,5\rz\tq\"", "sep=|\n x y | 1,5\nz|q\"", "x y,\t\"1,5\"\nz,\tq\""}) {
            const std::vector<CsvRow> rows = parseCsv(text, "f");
            QCOMPARE(rows.size(), 2U);
            QCOMPARE(rows[0].cells, (Cells{"x y", "1,5"}));
            QCOMPARE(rows[1].cells, (Cells{"z", "q\""}));
        }
        QCOMPARE(parseCsv("\"a\nb\",c\nd", "f")[1].line, 3U);
        VERIFY_CONTAINS(test::errorOf([] { parseCsv("a\n\"b\nc", "f"); }), "f:2: a quote");
    }

    void aSpreadsheetsErrorIsNoComment() {
        for (const char* row : {"#", "# x,y", "#1,2", "#note", "#! made by a script", "# N/A"})
            QVERIFY2(isHashComment(row), row);
        for (const char* row : {"#N/A,1", "#DIV/0!;2", "#NAME?\t3", "#WERT!", "#NV;4", "1,#N/A", ""})
            QVERIFY2(!isHashComment(row), row);
    }

    void cellsStayText() {
        QCOMPARE(csvCell("=SUM(A1)"), "'=SUM(A1)"s);
        for (const std::string name :
             {"plain", "=1+1", "-x", "@a", "'=a", "'b", "a,b", "a;b", " pad ", "\"q\"", "//c", "l\nm"})
            QCOMPARE(parseCsv(csvCell(name) + ",end", "f").at(0).cells, (Cells{name, "end"}));
    }

    void printsFixedDecimalsAsAGeneralFormatterDoes() {
        std::mt19937 random(3);
        for (int i = 0; i < 20'000; ++i) {
            const double value = std::uniform_real_distribution(-1.0, 1.0)(random) * std::pow(10, i % 7 - 1);
            const int decimals = i % 10;
            std::string expected = fmt::format("{:.{}f}", value, decimals);
            if (expected.find_first_not_of("-0.") == std::string::npos && value < 0)
                expected.erase(0, 1);
            const std::string printed = FixedFormat(decimals).text(value);
            // Only a value within rounding of a tie may go the other way.
            const double miss = std::abs(parseNumber(printed).value_or(1e9) - value);
            QVERIFY2(printed == expected || miss < 0.5 * std::pow(10, -decimals) + 1e-15 * (1 + std::abs(value)),
                     printed.c_str());
            const FixedFormat format(decimals);
            FixedFormat::Texts texts;
            format.prepare({0, 0, 0, value}, texts);
            std::array<char, FixedFormat::room> buffer{};
            QCOMPARE(std::string(buffer.data(), format.write(buffer.data(), texts, 3, value)), printed);
        }
        QCOMPARE(FixedFormat(3).text(999.9996), "1000.000"s);
        QCOMPARE(FixedFormat(3).text(-0.0001), "0.000"s);
        VERIFY_CONTAINS(test::errorOf([] { FixedFormat(3).text(std::nan("")); }), "not a number");
        VERIFY_CONTAINS(test::errorOf([] { FixedFormat(10); }), "0 to 9");
    }
};

UNDERSTUDY_TEST(TextTest)

} // namespace understudy

#include "text_test.moc"
