#include "core/rig/joint_name.h"

#include <map>
#include <sstream>

namespace understudy {
namespace {

enum class WordKind : std::uint8_t {
    Unknown,
    Number,
    Part,
    Left,
    Right,
    Upper,
    Lower,
    Twist,
    Helper,
    Attachment,
    Ik,
    Metacarpal,
    Phalanx,
    Filler
};

struct NameWord {
    std::string text;
    WordKind kind = WordKind::Unknown;
    NamedPart part = NamedPart::None;
};

using Vocabulary = std::map<std::string, NameWord, std::less<>>;

Vocabulary makeVocabulary() {
    Vocabulary words;
    const auto add = [&](WordKind kind, const char* list, NamedPart part = NamedPart::None) {
        std::istringstream stream(list);
        for (std::string word; stream >> word;)
            words[word] = {word, kind, part};
    };
    const auto part = [&](NamedPart named, const char* list) { add(WordKind::Part, list, named); };
    part(NamedPart::Hip, "hip hips pelvis 下半身");
    part(NamedPart::Spine, "spine abdomen ab waist torso back belly 上半身");
    part(NamedPart::Chest, "chest thorax ribcage");
    part(NamedPart::Neck, "neck 首");
    part(NamedPart::Head, "head skull 頭");
    part(NamedPart::Jaw, "jaw");
    part(NamedPart::Eye, "eye 目");
    part(NamedPart::Clavicle, "clavicle clav collar collarbone 肩");
    part(NamedPart::Shoulder, "shoulder");
    part(NamedPart::Arm, "arm");
    part(NamedPart::UpperArm, "shldr humerus bicep 腕");
    part(NamedPart::Forearm, "elbow radius ulna ひじ 肘");
    part(NamedPart::Wrist, "wrist 手首");
    part(NamedPart::Hand, "hand");
    part(NamedPart::Leg, "leg");
    part(NamedPart::Thigh, "thigh femur 足");
    part(NamedPart::Shin, "shin calf knee tibia shank ひざ 膝");
    part(NamedPart::Ankle, "ankle 足首");
    part(NamedPart::Foot, "foot");
    part(NamedPart::Toe, "toe toes ball つま先 足先");
    part(NamedPart::Thumb, "thumb 親指");
    part(NamedPart::Index, "index pointer 人指 人差指");
    part(NamedPart::Middle, "middle mid 中指");
    part(NamedPart::Ring, "ring 薬指");
    part(NamedPart::Little, "little pinky pinkie 小指");
    add(WordKind::Left, "left l lf lft 左");
    add(WordKind::Right, "right r rt rgt 右");
    add(WordKind::Upper, "upper up upr");
    add(WordKind::Lower, "lower low lo lwr fore");
    add(WordKind::Twist, "twist roll 捩");
    add(WordKind::Helper, "fk ctrl ctl control mch tweak end nub tip top leaf site share helper dummy 先");
    add(WordKind::Attachment, "socket slot prop weapon att attach attachment marker mkr locator holder");
    add(WordKind::Ik, "ik pole target effector ＩＫ");
    add(WordKind::Metacarpal, "metacarpal carpal palm in");
    add(WordKind::Phalanx, "proximal intermediate medial distal");
    add(WordKind::Filler, "joint jnt bone base bend stretch offset def bind phalanx finger root ０ １ ２ ３");
    return words;
}

const Vocabulary& vocabulary() {
    static const Vocabulary words = makeVocabulary();
    return words;
}

enum class Letter : std::uint8_t { Separator, Digit, Small, Capital, Wide };

Letter letterOf(char c) {
    if (static_cast<unsigned char>(c) >= 0x80)
        return Letter::Wide;
    if (c >= '0' && c <= '9')
        return Letter::Digit;
    if (c >= 'A' && c <= 'Z')
        return Letter::Capital;
    return c >= 'a' && c <= 'z' ? Letter::Small : Letter::Separator;
}

char smallLetter(char c) {
    return letterOf(c) == Letter::Capital ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string_view withoutNamespace(std::string_view name) {
    return name.substr(name.find_last_of(":|") + 1);
}

/// "LHipJoint_02" gives l, hip, joint, 02.
std::vector<std::string> nameTokens(std::string_view name) {
    std::vector<std::string> tokens;
    Letter before = Letter::Separator;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const Letter letter = letterOf(name[i]);
        const bool startsWord =
            letter == Letter::Capital && i + 1 < name.size() && letterOf(name[i + 1]) == Letter::Small;
        const bool continues = letter == before || (letter == Letter::Small && before == Letter::Capital);
        before = letter;
        if (letter == Letter::Separator)
            continue;
        if (startsWord || !continues)
            tokens.emplace_back();
        tokens.back() += smallLetter(name[i]);
    }
    return tokens;
}

/// Splits a run such as "lupperarm" wholly into known words, longest first, or leaves `words` as it was.
bool splitIntoWords(std::string_view token, std::vector<NameWord>& words) {
    if (token.empty())
        return true;
    for (std::size_t length = token.size(); length > 0; --length) {
        const auto found = vocabulary().find(token.substr(0, length));
        if (found == vocabulary().end())
            continue;
        words.push_back(found->second);
        if (splitIntoWords(token.substr(length), words))
            return true;
        words.pop_back();
    }
    return false;
}

std::vector<NameWord> nameWords(std::string_view name) {
    constexpr std::size_t longestRun = 32;
    std::vector<NameWord> words;
    for (const std::string& token : nameTokens(withoutNamespace(name))) {
        if (letterOf(token[0]) == Letter::Digit)
            words.push_back({token, WordKind::Number});
        else if (token.size() > longestRun || !splitIntoWords(token, words))
            words.push_back({token, token.size() == 1 ? WordKind::Filler : WordKind::Unknown});
    }
    return words;
}

NamedPart refinedPart(NamedPart part, bool upper, bool lower) {
    if (upper == lower)
        return part;
    if (part == NamedPart::Arm)
        return upper ? NamedPart::UpperArm : NamedPart::Forearm;
    if (part == NamedPart::Leg)
        return upper ? NamedPart::Thigh : NamedPart::Shin;
    return part;
}

} // namespace

JointName parseJointName(std::string_view name) {
    JointName parsed;
    parsed.helper = name.starts_with("__");
    const std::vector<NameWord> words = nameWords(name);
    for (const NameWord& word : words) {
        // The last part counts ("HandIndex"), but a toe may be called after a finger.
        if (word.kind == WordKind::Part && parsed.part != NamedPart::Toe) {
            parsed.part = word.part;
            parsed.qualified = false;
            parsed.number = -1;
        }
        if (word.kind == WordKind::Left || word.kind == WordKind::Right)
            parsed.side = word.kind == WordKind::Left ? Side::Left : Side::Right;
        if (word.kind == WordKind::Number && word.text.size() < 6)
            parsed.number = std::stoi(word.text);
        if (word.kind == WordKind::Phalanx)
            parsed.number = word.text == "proximal" ? 1 : word.text == "distal" ? 3 : 2;
        parsed.qualified |= word.kind == WordKind::Unknown;
        parsed.twist |= word.kind == WordKind::Twist;
        parsed.attachment |= word.kind == WordKind::Attachment;
        parsed.ik |= word.kind == WordKind::Ik;
        parsed.helper |= word.kind == WordKind::Helper || parsed.attachment || parsed.ik;
        parsed.metacarpal |= word.kind == WordKind::Metacarpal;
    }
    const auto has = [&](WordKind kind) { return std::ranges::count(words, kind, &NameWord::kind) > 0; };
    parsed.part = refinedPart(parsed.part, has(WordKind::Upper), has(WordKind::Lower));
    return parsed;
}

std::string nameKey(std::string_view name) {
    std::string key;
    for (const char c : withoutNamespace(name))
        if (letterOf(c) != Letter::Separator)
            key += smallLetter(c);
    return key;
}

std::string nameStem(std::string_view name) {
    std::string stem;
    for (const NameWord& word : nameWords(name))
        stem += word.kind == WordKind::Number ? "" : word.text;
    return stem;
}

std::string nameFamily(std::string_view name) {
    std::string family;
    const NameWord* part = nullptr;
    for (const std::vector<NameWord> words = nameWords(name); const NameWord& word : words) {
        if (word.kind == WordKind::Unknown || word.text == "def")
            family += word.text;
        if (word.kind != WordKind::Part)
            continue;
        // The first of two parts is no part in "BackLeg", but says where the second is in "HandIndex".
        const bool isDigit =
            part != nullptr && part->part == (word.part == NamedPart::Toe ? NamedPart::Foot : NamedPart::Hand);
        if (part != nullptr && part->part != word.part && !isDigit)
            family += part->text;
        part = &word;
    }
    return family;
}

std::string sidelessName(std::string_view name) {
    std::string key;
    for (const NameWord& word : nameWords(name))
        key += word.kind == WordKind::Left || word.kind == WordKind::Right ? "*" : word.text;
    return key;
}

} // namespace understudy
