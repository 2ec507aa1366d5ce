#include "core/live/udp.h"

#include "core/base/text.h"

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <fmt/format.h>

namespace understudy {
namespace {

using asio::ip::udp;

/// Of a name's addresses it takes one of IPv4, as few programs that speak VMC listen on any other.
udp::endpoint resolved(asio::io_context& context, const Endpoint& endpoint) {
    asio::error_code failure;
    const udp::resolver::results_type found = udp::resolver(context).resolve(
        endpoint.host, std::to_string(endpoint.port), udp::resolver::numeric_service, failure);
    if (failure || found.empty())
        throw Error(fmt::format("cannot find the host {}: {}", excerpt(endpoint.host), failure.message()));
    const auto isV4 = [](const auto& entry) { return entry.endpoint().address().is_v4(); };
    const auto first = std::find_if(found.begin(), found.end(), isV4);
    return (first == found.end() ? found.begin() : first)->endpoint();
}

} // namespace

std::string Endpoint::text() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Endpoint parseEndpoint(std::string_view text) {
    text = trimmed(text);
    Endpoint endpoint;
    const std::size_t colon = text.rfind(':');
    if (colon != std::string_view::npos) {
        const bool bracketed = text.starts_with('[') && text[colon - 1] == ']';
        endpoint.host = bracketed ? text.substr(1, colon - 2) : text.substr(0, colon);
    }
    const std::int64_t port = parseInteger(text.substr(colon + 1)).value_or(-1);
    if (port < 0 || port > std::numeric_limits<std::uint16_t>::max() || endpoint.host.empty())
        throw UsageError(fmt::format("expected a port up to 65535, or a host and a port as in 127.0.0.1:39539, not {}",
                                     excerpt(text)));
    endpoint.port = static_cast<std::uint16_t>(port);
    return endpoint;
}

struct UdpListener::State {
    asio::io_context context{1};
    udp::socket socket{context};
    std::string buffer = std::string(std::size_t{1} << 16U, '\0');
};

UdpListener::UdpListener(const Endpoint& endpoint) : state_(std::make_unique<State>()) {
    const udp::endpoint local = resolved(state_->context, endpoint);
    asio::error_code failure;
    if (state_->socket.open(local.protocol(), failure) || state_->socket.bind(local, failure))
        throw Error(
            fmt::format("cannot listen on {}: {}", endpoint.text(),
                        failure == asio::error::address_in_use ? "another program has that port" : failure.message()));
    // Some senders make a hundred datagrams of each frame. A system may grant less.
    state_->socket.set_option(udp::socket::receive_buffer_size(1 << 20), failure);
}

UdpListener::~UdpListener() = default;

Endpoint UdpListener::endpoint() const {
    const udp::endpoint local = state_->socket.local_endpoint();
    return {local.address().to_string(), local.port()};
}

bool UdpListener::hears(const Endpoint& destination) const {
    const udp::endpoint local = state_->socket.local_endpoint();
    const udp::endpoint other = resolved(state_->context, destination);
    return local.port() == other.port() && (local.address() == other.address() || other.address().is_unspecified() ||
                                            (local.address().is_unspecified() && other.address().is_loopback()));
}

std::optional<std::string_view> UdpListener::receive(std::chrono::milliseconds patience) {
    State& state = *state_;
    std::optional<std::string_view> datagram;
    state.socket.async_receive(asio::buffer(state.buffer), [&](const asio::error_code& failure, std::size_t size) {
        if (!failure)
            datagram.emplace(state.buffer.data(), size);
    });
    state.context.restart();
    state.context.run_for(patience);
    if (!state.context.stopped()) {
        state.socket.cancel();
        state.context.run();
    }
    return datagram;
}

struct UdpSender::State {
    std::string name;
    asio::io_context context{1};
    udp::socket socket{context};
    udp::endpoint destination;

    void check(const asio::error_code& failure) const {
        if (failure)
            throw Error(fmt::format("cannot send to {}: {}", name, failure.message()));
    }
};

UdpSender::UdpSender(const Endpoint& destination) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.name = destination.text();
    if (destination.port == 0)
        throw UsageError(fmt::format("cannot send to {}: the port must be from 1 to 65535", state.name));
    state.destination = resolved(state.context, destination);
    asio::error_code failure;
    state.check(state.socket.open(state.destination.protocol(), failure));
    state.check(state.socket.non_blocking(true, failure));
}

UdpSender::~UdpSender() = default;

void UdpSender::send(std::string_view datagram) {
    asio::error_code failure;
    state_->socket.send_to(asio::buffer(datagram), state_->destination, 0, failure);
    state_->check(failure);
}

} // namespace understudy
