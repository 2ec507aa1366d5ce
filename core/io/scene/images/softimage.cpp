#include "core/io/scene/images/decoding.h"
#include "core/io/scene/images/readers.h"

#include <algorithm>

namespace understudy::images {
namespace {

/// Says how some of the channels of each row are stored.
struct SoftimagePacket {
    enum Packing : std::uint8_t { Plain, Runs, Mixed };

    Packing packing = Plain;
    std::vector<int> channels;
};

std::vector<SoftimagePacket> takeSoftimagePackets(std::string_view& rest) {
    std::vector<SoftimagePacket> packets;
    for (bool more = true; more;) {
        more = takeBig(rest, 1) != 0;
        const std::uint32_t bits = takeBig(rest, 1);
        const std::uint32_t packing = takeBig(rest, 1);
        const std::uint32_t mask = takeBig(rest, 1);
        if (bits != 8 || packing > SoftimagePacket::Mixed || mask < 0x10 || packets.size() == 4)
            refuseDamaged();
        packets.push_back({SoftimagePacket::Packing(packing)});
        for (int c = 0; c < 4; ++c)
            if ((mask & 0x80U >> c) != 0)
                packets.back().channels.push_back(c);
    }
    return packets;
}

/// Fills the packet's channels of the image's last row.
void takeSoftimageRow(std::string_view& rest, const SoftimagePacket& packet, Image& image) {
    for (std::size_t left = image.width; left > 0;) {
        const std::size_t code = packet.packing == SoftimagePacket::Plain ? left : takeBig(rest, 1);
        const bool mixed = packet.packing == SoftimagePacket::Mixed;
        const bool repeats = mixed ? code >= 128 : packet.packing == SoftimagePacket::Runs;
        const std::size_t count = !mixed ? code : !repeats ? code + 1 : code == 128 ? takeBig(rest, 2) : code - 127;
        std::string_view pixel;
        for (std::size_t i = 0; i < count && left > 0; ++i, --left) {
            if (i == 0 || !repeats)
                pixel = takeBytes(rest, packet.channels.size());
            for (std::size_t c = 0; c < pixel.size(); ++c)
                image.samples[image.samples.size() - left * image.channels + packet.channels[c]] = pixel[c];
        }
    }
}

} // namespace

Image readSoftimage(std::string_view file, ImagePart part) {
    takeBytes(file, 92);
    const std::uint32_t width = takeBig(file, 2);
    const std::uint32_t height = takeBig(file, 2);
    takeBytes(file, 8);
    const std::vector<SoftimagePacket> packets = takeSoftimagePackets(file);
    const bool alpha = std::ranges::any_of(packets, [](const auto& packet) { return packet.channels.back() == 3; });
    Image image = ofSize(width, height, alpha ? 4 : 3);
    if (part == ImagePart::Header)
        return image;
    for (int y = 0; y < image.height; ++y) {
        image.samples.resize(image.samples.size() + std::size_t{width} * image.channels, 255);
        for (const SoftimagePacket& packet : packets)
            takeSoftimageRow(file, packet, image);
    }
    return image;
}

} // namespace understudy::images
