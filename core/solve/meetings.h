#pragma once

#include "core/solve/egocentric.h"
#include "core/solve/terms/term.h"

namespace understudy {

/// Where a hand or the trunk of one actor belongs on another actor, or a hand on a prop.
struct Meeting {
    int actor = 0;
    int other = 0;               ///< The other actor, whose joint `goal.onto` is; or the prop.
    SkinGoal goal;               ///< Of the trunk unless it is of a hand.
    Side otherSide = Side::Left; ///< When it is on a hand.
    float contact = 0;           ///< 1 where the performers surely touch, falling to 0 as they part.
    float part = 1;              ///< Its weight among the hand's meetings.

    bool onProp() const { return goal.obstacle == ContactObstacle::Prop; }
    Side side() const { return limbRoles[goal.limb].side; }
};

/// Those of each lane's frame.
using LaneMeetings = std::array<std::vector<Meeting>, laneCount>;

/// Finds what the performers touch of each other and of the props, and where that is on the characters.
class MeetingFinder {
public:
    /// It refers to all three. An actor with no surface meets nothing.
    MeetingFinder(std::span<Actor* const> actors, const Scenery& scenery, const SolvedFrames& solved);

    /// The performers are posed, and the characters and props are where they stand so far.
    void find(const FramePose& pose, LaneMeetings& meetings) const;

    /// What the user's corrections make of a contact's share, 0 to 1.
    float corrected(const Meeting& meeting, int sample, float share) const;

private:
    /// The corrections of one hand or trunk at each sample, eased; empty when there are none.
    struct Steering {
        std::vector<float> decided; ///< 1 where the user has decided.
        std::vector<float> weight;

        float asked(int sample) const { return decided.empty() ? 0 : weight[sample]; }
        WideMask asked(const Bundle& samples) const { return decided.empty() ? false : samples.read(weight) > 0; }
    };

    struct Party {
        std::optional<BodyPair> bodies;
        EnumArray<Side, Steering> hands;
        Steering trunk;
    };

    /// An actor and another, and their frames.
    struct Encounter {
        int actor;
        int other;
        const FramePair& own;
        const FramePair& others;
    };

    Steering steering(const Actor& actor, ContactKind kind, Site site) const;
    /// Whether two actors, whose performers are within these boxes, may meet in any lane.
    bool mayMeet(int actor, int other, std::span<const WideBox> boxes, const Bundle& samples) const;
    void addHands(LaneMeetings& meetings, const Encounter& pair, const Bundle& samples) const;
    void addTrunks(LaneMeetings& meetings, const Encounter& pair, const Bundle& samples) const;
    void addProp(LaneMeetings& meetings, const HandOf& hand, int actor, int prop, const Bundle& samples) const;
    void settle(std::vector<Meeting>& meetings, int sample) const;
    const Steering& steeringOf(const Meeting& meeting, bool other) const;

    std::span<Actor* const> actors_;
    const Scenery& scenery_;
    const SolvedFrames& solved_;
    std::vector<Party> parties_;
};

} // namespace understudy
