#include "core/base/fixed_format.h"

#include "core/base/error.h"
#include "core/base/vectorised.h"

#include <bit>
#include <charconv>
#include <fmt/format.h>

namespace understudy {
namespace {

static_assert(std::endian::native == std::endian::little, "text is put together in whole words");

/// The text of a number below 1000, with zeros in front. The products and shifts divide by 100 and by 10.
std::uint32_t threeDigits(std::uint32_t number) {
    const std::uint32_t hundreds = number * 41 >> 12U;
    const std::uint32_t rest = number - 100 * hundreds;
    const std::uint32_t tens = rest * 103 >> 10U;
    return 0x30'3030U | hundreds | tens << 8U | (rest - 10 * tens) << 16U;
}

} // namespace

constinit const std::array<char, 4004> FixedFormat::triples = [] {
    std::array<char, 4004> table{};
    for (std::size_t i = 0; i < 1000; ++i) {
        table[4 * i] = static_cast<char>('0' + i / 100);
        table[4 * i + 1] = static_cast<char>('0' + i / 10 % 10);
        table[4 * i + 2] = static_cast<char>('0' + i % 10);
    }
    return table;
}();

FixedFormat::FixedFormat(int decimals) {
    if (decimals < 0 || decimals > maxDecimals)
        throw UsageError(fmt::format("the precision is {}; choose 0 to {} decimals", decimals, maxDecimals));
    halfStep_ = 0.5 * std::pow(10.0, -decimals);
    tailBytes_ = decimals == 0 ? 0 : decimals + 1;
}

char* FixedFormat::writeWhole(char* out, double value) {
    constexpr int maxDigits = 18;
    if (!(value < 1e18))
        throw Error("the motion holds a value that is too large or not a number; check the units");
    return std::to_chars(out, out + maxDigits, static_cast<std::uint64_t>(value)).ptr;
}

void FixedFormat::prepare(const std::array<double, lanes>& values, Texts& texts) const {
    vectorised([&] {
        const double halfStep = halfStep_;
        Texts::Words wholes;
        Texts::Words fractions;
        Texts::Words signs;
        for (std::size_t i = 0; i < lanes; ++i) {
            const double unbounded = std::abs(values[i]) + halfStep;
            const double rounded = unbounded < 1000 ? unbounded : 1000;
            const auto whole = static_cast<int>(rounded);
            wholes[i] = whole;
            fractions[i] = static_cast<int>((rounded - whole) * almostBillion);
            signs[i] = static_cast<int>(values[i] <= -halfStep ? 1.0 : 0.0);
        }
        for (std::size_t i = 0; i < lanes; ++i) {
            const std::uint32_t whole = wholes[i];
            const std::uint32_t padded = threeDigits(whole);
            const std::uint32_t digits = whole < 10 ? padded >> 16U : whole < 100 ? padded >> 8U : padded;
            const std::uint32_t count = whole < 10 ? 1 : whole < 100 ? 2 : 3;
            texts.head[i] = signs[i] != 0 ? digits << 8U | '-' : digits;
            texts.headBytes[i] = whole < 1000 ? count + signs[i] : 0;
            const std::uint32_t millionths = fractions[i] / 1000;
            const std::uint32_t thousandths = millionths / 1000;
            const std::uint32_t last = threeDigits(fractions[i] - 1000 * millionths);
            texts.tail[0][i] = threeDigits(thousandths) << 8U | '.';
            texts.tail[1][i] = threeDigits(millionths - 1000 * thousandths) | last << 24U;
            texts.tail[2][i] = last >> 8U;
        }
    });
}

std::string FixedFormat::text(double value) const {
    std::array<char, room> buffer{};
    return {buffer.data(), write(buffer.data(), value)};
}

} // namespace understudy
