#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace understudy {

struct Endpoint {
    std::string host = "127.0.0.1";
    std::uint16_t port = 0;

    std::string text() const;
    bool operator==(const Endpoint&) const = default;
};

/// "39539", "host:39539" or "[::1]:39539". With no host it is the loopback address. Throws UsageError.
Endpoint parseEndpoint(std::string_view text);

class UdpListener {
public:
    /// Port 0 asks for any that is free. Throws Error.
    explicit UdpListener(const Endpoint& endpoint);
    ~UdpListener();

    /// With its host as a number, and its real port.
    Endpoint endpoint() const;
    /// True when what is sent there would arrive here.
    bool hears(const Endpoint& destination) const;
    /// The next datagram, which is valid until the next call; empty when none comes in that time.
    std::optional<std::string_view> receive(std::chrono::milliseconds patience);

private:
    struct State;
    std::unique_ptr<State> state_;
};

class UdpSender {
public:
    /// Throws Error.
    explicit UdpSender(const Endpoint& destination);
    ~UdpSender();

    /// Never waits. That nobody listens is no failure; any other is an Error.
    void send(std::string_view datagram);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace understudy
