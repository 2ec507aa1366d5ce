#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

// The part of Open Sound Control 1.0 that VMC uses. Debian and conda-forge have no library for it in common.
namespace understudy {

using OscArgument = std::variant<std::string_view, float, std::int32_t>;

struct OscMessage {
    std::string_view address;
    /// Every number is read as a float. They end before the first that is cut short, or is neither text nor a number.
    std::span<const OscArgument> arguments;
};

/// Visits each message of a datagram, in bundles too. Any bytes will do: it returns false when some are no OSC.
/// A bundle's time is ignored, as senders fill it in carelessly.
bool readOsc(std::string_view datagram, const std::function<void(const OscMessage&)>& visit);

/// Messages that are to take effect at once.
class OscBundle {
public:
    OscBundle();

    void add(std::string_view address, std::initializer_list<OscArgument> arguments = {});
    const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

} // namespace understudy
