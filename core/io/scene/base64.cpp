#include "core/io/scene/base64.h"

#include <array>
#include <openssl/evp.h>

namespace understudy::imported {
namespace {

constexpr std::array<bool, 256> isBase64Digit = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
        table[static_cast<unsigned char>(c)] = true;
    return table;
}();

} // namespace

std::string decodeBase64(std::string_view text) {
    // OpenSSL takes only whole groups of four digits, with nothing between them.
    std::string digits(text);
    std::erase_if(digits, [](char c) { return !isBase64Digit[static_cast<unsigned char>(c)]; });
    const std::size_t size = digits.size() / 4 * 3 + digits.size() % 4 * 3 / 4;
    digits.resize((digits.size() + 3) / 4 * 4, 'A');
    std::string bytes(digits.size() / 4 * 3, '\0');
    EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                    reinterpret_cast<const unsigned char*>(digits.data()), static_cast<int>(digits.size()));
    bytes.resize(size);
    return bytes;
}

} // namespace understudy::imported
