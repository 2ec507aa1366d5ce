#include "core/live/stream_body.h"
#include "core/live/vmc_stream.h"
#include "tests/fuzz/fuzz_target.h"

namespace understudy::fuzz {
namespace {

void checkFrame(const VmcFrame& frame) {
    require(frame.expressions.size() <= mostExpressions, "expressions are capped");
    require(std::isfinite(frame.seconds) && frame.seconds >= 0, "time runs forward");
    const VmcPacket again = VmcReader().read(poseDatagram(frame.pose, frame.seconds));
    require(again.pose.sent == frame.pose.sent, "what is read can be sent");
    if (const auto body = unlessRefused([&] { return StreamBody(skeletonOf(frame.pose), frame.pose); }))
        for (const LocalPose& pose : {body->localPose(frame.pose), body->character().reference.local})
            for (const Transform& joint : pose)
                require(joint.rotation.coeffs().allFinite() && joint.translation.allFinite(), "a pose is finite");
}

void checkExpressions(const Expressions& expressions) {
    for (const std::string& datagram : expressionDatagrams(expressions))
        require(!VmcReader().read(datagram).damaged, "expressions can be sent on");
}

} // namespace

/// The datagrams are parted by "NEXT". An empty one stands for a second's silence.
void tryInput(std::string_view bytes) {
    constexpr std::string_view separator = "NEXT";
    VmcStream stream({checkFrame, checkExpressions});
    for (double arrival = 0; !bytes.empty();) {
        const std::string_view part = bytes.substr(0, bytes.find(separator));
        const std::vector<char> datagram(part.begin(), part.end()); // So that a read beyond it is found.
        stream.take({datagram.data(), datagram.size()}, arrival += part.empty() ? 1 : 0.01);
        bytes.remove_prefix(std::min(part.size() + separator.size(), bytes.size()));
    }
    stream.flush();
}

} // namespace understudy::fuzz
