#include "core/contact/contact.h"

#include <tuple>

namespace understudy {
namespace {

constexpr EnumArray<ContactKind, ContactObstacle> usualObstacles{
    {ContactObstacle::Ground, ContactObstacle::Trunk, ContactObstacle::Performer, ContactObstacle::Ground}};

void applyCorrection(std::vector<Contact>& contacts, const ContactCorrection& correction, FrameRange frames) {
    Contact added{correction.kind, correction.site, frames, std::min(correction.weight, 1.0F)};
    added.obstacle = correction.site == Site::bothHands() ? ContactObstacle::Hand : usualObstacles[correction.kind];
    added.corrected = true;
    std::vector<Contact> kept;
    for (const Contact& contact : contacts) {
        if (contact.kind != added.kind || contact.site != added.site || contact.frames.end <= frames.begin ||
            contact.frames.begin >= frames.end) {
            kept.push_back(contact);
            continue;
        }
        added.obstacle = contact.obstacle;
        added.other = contact.other;
        for (const FrameRange rest :
             {FrameRange{contact.frames.begin, frames.begin}, FrameRange{frames.end, contact.frames.end}})
            if (rest.size() > 0) {
                kept.push_back(contact);
                kept.back().frames = rest;
            }
    }
    if (added.weight > 0)
        kept.push_back(added);
    contacts = std::move(kept);
}

} // namespace

std::string_view contactKindName(ContactKind kind) {
    return EnumArray<ContactKind, std::string_view>{{"plant", "touch", "hold", "rest"}}[kind];
}

std::vector<Contact> applyCorrections(std::vector<Contact> contacts, std::span<const ContactCorrection> corrections,
                                      int frameCount) {
    for (const ContactCorrection& correction : corrections) {
        const FrameRange frames{std::max(correction.frames.begin, 0), std::min(correction.frames.end, frameCount)};
        if (frames.begin < frames.end)
            applyCorrection(contacts, correction, frames);
    }
    std::ranges::sort(contacts, {}, [](const Contact& c) { return std::tuple(c.kind, c.site, c.frames.begin); });
    return contacts;
}

} // namespace understudy
