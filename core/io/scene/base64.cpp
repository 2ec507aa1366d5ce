#include "core/io/scene/base64.h"

extern "C" {
#include <b64/cdecode.h>
}

namespace understudy::imported {

std::string decodeBase64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    base64_decodestate state;
    base64_init_decodestate(&state);
    bytes.resize(base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state));
    return bytes;
}

} // namespace understudy::imported
