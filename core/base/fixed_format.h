#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

namespace understudy {

/// Prints numbers with a fixed count of decimals, in any locale, never as "-0". For files of millions of numbers:
/// it looks up three digits at a time, which takes a small part of a general formatter's time.
class FixedFormat {
public:
    static constexpr int maxDecimals = 9;
    /// The most bytes that write() touches.
    static constexpr std::size_t room = 32;

    /// Throws UsageError unless `decimals` is 0 to maxDecimals.
    explicit FixedFormat(int decimals);

    /// Returns the end of the number. Throws Error for a value that is not finite or has more than 18 whole digits.
    char* write(char* out, double value) const {
        *out = '-';
        out += value <= -halfStep_ ? 1 : 0;
        const double rounded = std::abs(value) + halfStep_;
        double fraction = 0;
        if (rounded < 1000) [[likely]] {
            const auto whole = static_cast<int>(rounded);
            const int zeros = int{whole < 100} + int{whole < 10};
            std::memcpy(out, digitsOf(whole) + zeros, 4);
            out += 3 - zeros;
            fraction = rounded - whole;
        } else {
            out = writeWhole(out, rounded);
            fraction = rounded - std::floor(rounded);
        }
        const auto billionths = static_cast<std::uint32_t>(static_cast<int>(fraction * almostBillion));
        *out = '.';
        std::memcpy(out + 1, digitsOf(billionths / 1'000'000), 4);
        std::memcpy(out + 4, digitsOf(billionths / 1000 % 1000), 4);
        if (tailBytes_ > 7)
            std::memcpy(out + 7, digitsOf(billionths % 1000), 4);
        return out + tailBytes_;
    }

    static constexpr std::size_t lanes = 16;

    /// The texts of many numbers, four bytes at a time, before they have a place.
    struct Texts {
        using Words = std::array<std::uint32_t, lanes>;
        Words head;                ///< The sign and the whole part.
        Words headBytes;           ///< 0 for a number of 1000 or more, which has no text here.
        std::array<Words, 3> tail; ///< From the point on.
    };

    /// Works out the same digits as write(), with vector instructions.
    void prepare(const std::array<double, lanes>& values, Texts& texts) const;
    /// `value` is the one that was prepared in that lane.
    char* write(char* out, const Texts& texts, std::size_t lane, const double& value) const {
        const std::uint32_t head = texts.head[lane];
        const std::uint32_t headBytes = texts.headBytes[lane];
        const std::uint64_t tail = texts.tail[0][lane] | std::uint64_t{texts.tail[1][lane]} << 32U;
        const std::uint32_t last = texts.tail[2][lane];
        if (headBytes == 0) [[unlikely]]
            return write(out, value);
        std::memcpy(out, &head, sizeof head);
        std::memcpy(out + headBytes, &tail, sizeof tail);
        std::memcpy(out + headBytes + sizeof tail, &last, sizeof last);
        return out + headBytes + tailBytes_;
    }

    std::string text(double value) const;

private:
    /// The product with a fraction just below 1 must not round up to ten digits.
    static constexpr double almostBillion = 1e9 - 1e-6;
    /// "000 001 ... 999 ", and room to read four bytes from any digit.
    static const std::array<char, 4004> triples;

    static const char* digitsOf(std::size_t belowThousand) { return triples.data() + 4 * belowThousand; }
    static char* writeWhole(char* out, double value);

    double halfStep_;
    int tailBytes_; ///< The point and the decimals.
};

} // namespace understudy
