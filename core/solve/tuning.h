#pragma once

#include "core/math/transform.h"
#include "core/solve/robust_loss.h"

// The solve's tuned numbers. Lengths are metres on a body 175 cm tall, angles are radians and times are seconds.
// A loss is {tolerance, force}: see RobustLoss.
namespace understudy::tuning {

// ---- Posture: how far each joint leaves the copied pose.

struct JointRange {
    float tolerance; ///< The turn that costs 1.
    float limit;     ///< Of its whole correction.
};
// An arm gives way before a leg, and either before the trunk, whose line carries the character of a pose.
inline constexpr JointRange pelvisRange{0.035F, radians(20)};
inline constexpr JointRange spineRange{0.05F, radians(25)};
inline constexpr JointRange neckRange{0.08F, radians(45)};
inline constexpr JointRange tailRange{0.3F, radians(70)};
inline constexpr JointRange clavicleRange{0.12F, radians(20)};
inline constexpr JointRange shoulderRange{0.25F, radians(100)};
inline constexpr JointRange elbowRange{0.28F, radians(120)};
inline constexpr JointRange wristRange{0.3F, radians(60)};
inline constexpr JointRange hipRange{0.13F, radians(60)};
inline constexpr JointRange kneeRange{0.2F, radians(90)};
inline constexpr JointRange ankleRange{0.17F, radians(45)};
inline constexpr JointRange toeRange{0.5F, radians(60)};
inline constexpr float toesDown = radians(5); ///< Any more, and a short leg would reach the floor on clawed toes.
// The pelvis's place. Its height says least about a pose, so that is what meets the floor.
inline constexpr float swayTolerance = 0.025F;
inline constexpr float riseTolerance = 0.08F;
inline constexpr float furthestShift = 1;

// ---- Smoothness. A correction that comes and goes over a joint's time costs as much in smoothness as in posture.

inline constexpr float bodyTime = 0.055F;      ///< Short, as a foot must stop within a frame or two.
inline constexpr float pawTime = 0.015F;       ///< A paw's whole stance may be three frames.
inline constexpr float armTime = 0.08F;        ///< The eye forgives a quick correction in a quick gesture,
inline constexpr float restingArmTime = 0.28F; ///< and no tremor in an arm at rest.
inline constexpr float damping = 0.5F;       ///< The weight of speed beside acceleration, which alone would overshoot.
inline constexpr float halfRestSpeed = 1.2F; ///< Metres a second at which an arm is half at rest.
inline constexpr double speedSpread = 0.07;  ///< The time over which that speed is taken.

// ---- The minimiser.

inline constexpr double samplesPerSecond = 30; ///< Corrections are smooth, so the frames between are interpolated.
struct Schedule {
    int iterations;
    float firstCoupling; ///< Loose, so that the first steps find the pose,
    float lastCoupling;  ///< and tight, so that the last only mend it.
    /// These iterations step only every other frame, which saves time. One bit stands for each.
    unsigned sparseIterations;
};
inline constexpr Schedule schedule{7, 0.5F, 24, 0b0011101};
// A hand that leaps this far and this fast, beside a step three times as short, shows a cut.
inline constexpr double shortestLeap = 0.45;
inline constexpr double fastestHand = 15; ///< Metres a second.
inline constexpr float suddenness = 3;

// ---- Touches of a body's own skin.

inline constexpr RobustLoss touchingHand{0.005F, 110, 0.055F};  ///< Given up once it would cost a large turn.
inline constexpr RobustLoss claspedHands{0.005F, 1000, 0.048F}; ///< Hands that part ruin a clap or a grip.
inline constexpr RobustLoss restingJoint{0.015F, 25};           ///< An elbow, a knee or a foot.
inline constexpr RobustLoss touchAngle{0.06F, 25};
inline constexpr RobustLoss claspAngle{0.06F, 100}; ///< Two hands move as one piece.
inline constexpr float foldedPast = 0.08F; ///< Hands that have gone this far past each other belong to folded arms.
inline constexpr float overlappingPalms = 0.45F; ///< Palms this many hand lengths beside each other cannot pass,
inline constexpr float alignedPalms = 0.25F;     ///< and these lie flat on each other.
/// The balls that stand for a hand are rounder than it, so they overlap by this share.
inline constexpr float claspPress = 0.25F;
inline constexpr float slimPalms = 0.04F;     ///< Flat palms thinner than this are not pressed, or a clap would cross.
inline constexpr float gripAngleShare = 0.3F; ///< Unless palm lies on palm, the wrists may give.
inline constexpr RobustLoss claspHeight{0.024F, 1500}; ///< Hands that are together stay as high as the copy has them,
/// and the shoulders do not roll forward to bring them there.
inline constexpr RobustLoss claspShoulders{0.005F, 2000};

/// They also point as they were copied, and so does a weapon that they hold.
inline constexpr RobustLoss claspAim{0.13F, 30};

/// The gaps over which a hand's place by the skin comes to matter.
struct Nearness {
    float touching; ///< A touch begins here,
    float parted;   ///< and ends here.
    float near;     ///< Within this a hand keeps its place as firmly as a touching one,
    float far;      ///< and beyond this it is left as copied.
};
// A goal pulls only as far as the evidence goes. A bare skeleton's skin is a guess, so to be near it means little.
inline constexpr Nearness measuredSkin{0.015F, 0.025F, 0.06F, 0.22F};
inline constexpr Nearness guessedSkin{0.02F, 0.035F, 0.02F, 0.1F};
inline constexpr Nearness betweenHands{0.06F, 0.1F, 0.11F, 0.18F}; ///< Hands on one hilt need not touch.

inline constexpr float halfWeightGap = 0.04F;   ///< A goal's weight is the fourth power of 1 / (1 + gap / this).
inline constexpr float negligible = 0.02F;      ///< A goal with less than this share of a hand's weight is left out.
inline constexpr float jointRange = 0.08F;      ///< Elbows, knees and feet have goals only within this gap.
inline constexpr float askedRange = 3;          ///< A contact that the user asks for finds the nearest thing.
inline constexpr float gripError = 0.13F;       ///< The same between two hands, which may have a hilt between them.
inline constexpr float guessError = 0.05F;      ///< Guessed skins that come nearer than this are drawn together.
inline constexpr double touchEase = 0.15;       ///< A touch takes hold and lets go over this long.
inline constexpr double placedTouchEase = 0.3;  ///< And one that the user has placed, which may be far to go.
inline constexpr double restSeconds = 0.3;      ///< What stays this long is at rest.
inline constexpr float restingTravel = 0.015F;  ///< In that time, a palm that rests on a thigh moves less than this,
inline constexpr float swingingTravel = 0.045F; ///< and one that swings past it moves more than this.
inline constexpr float liftedFoot = 0.12F; ///< The ankle of a leg that rests on the other is this far above its own.

// ---- Holds on other performers and props.

inline constexpr RobustLoss holdingHand{0.005F, 160, 0.048F}; ///< Worth a lean, as a touch of one's own body is not.
inline constexpr RobustLoss holdAngle{0.1F, 15};
inline constexpr RobustLoss leaningTrunk{0.005F, 900};
inline constexpr float trunkPress = 0.02F; ///< Two trunks flatten against each other by this much.
inline constexpr double holdEase = 0.2;    ///< A hold is reached for and let go over this long.
/// Held hands are always near each other's wrists, which must not outvote them.
inline constexpr float handsFirst = 10;

/// Two takes are captured apart and their skins are mostly guessed, so a real touch may show a gap of several
/// centimetres; and people seldom hold a hand that near to another's without touching.
struct Closeness {
    float touching;
    float parted;
    float range; ///< A goal is known within this, so that a touch can be eased in.
};
inline constexpr Closeness handOnHand{0.07F, 0.16F, 0.6F};
inline constexpr Closeness handOnBody{0.03F, 0.1F, 0.3F};
inline constexpr Closeness handOnProp{0.06F, 0.13F, 0.5F};
inline constexpr Closeness trunkOnTrunk{0.04F, 0.1F, 0.2F};

// ---- Plants, seats and the floor. A foot that slides or sinks is the first flaw that anyone sees.

inline constexpr RobustLoss plantedFoot{0.002F, 2500};
inline constexpr RobustLoss plantedHand{0.006F, 90}; ///< An arm that is too short lets go before it bends the trunk.
inline constexpr RobustLoss heelDown{0.02F, 40};     ///< Enough to bend toes, and not to turn an ankle.
inline constexpr RobustLoss soleDown{0.005F, 1500};  ///< Enough to make the other leg bend.
inline constexpr RobustLoss flatSole{0.025F, 90};
inline constexpr RobustLoss flatPalm{0.12F, 20};
inline constexpr float surelyFlat = radians(4);    ///< A sole or palm this near level was meant to be level,
inline constexpr float surelyTilted = radians(30); ///< and one that is tilted this much was not.
inline constexpr float onFloorHeight = 0.08F; ///< A performer's hand or foot that rests below this is on the floor.
inline constexpr float anchorSlack = 0.08F;   ///< A planted foot has one place while the copy's stays this near to it,
inline constexpr double anchorReach = 0.6;    ///< and beyond that follows the copy's mean over this long, each way.
inline constexpr double plantRelease = 0.3;   ///< A foot goes back to the copied path over this long.
inline constexpr double coasting = 0.06;      ///< It keeps still for about this long as it lifts.
inline constexpr float stillSpeed = 0.02F;    ///< Metres a second below which a heel and a toe are equally still.
/// A stance widens by this many times its mean overlap, which peaks mid-way.
inline constexpr float stanceWidening = 1.8F;
inline constexpr float longestLever = 2; ///< A foot makes way by at most this many times its thigh's overlap.
/// What an ankle does apart from its mean over this long, each way, is jitter,
inline constexpr double jitterTime = 0.051;
inline constexpr float largestJitter = 0.015F;  ///< unless it goes further than this.
inline constexpr float halfYieldingBend = 0.3F; ///< The sine of the bend at which a knee takes up half of it.
inline constexpr float kneelingHeight = 0.12F;  ///< A knee joint this near the floor is on it.
inline constexpr float raisedHeel = 0.02F;      ///< A heel modelled this far off the floor bears no weight.
// An animal's steps are low and a few frames long.
inline constexpr float furthestSwivel = radians(30); ///< A body that turns further on a planted paw takes it along.
inline constexpr float clearanceTime = 0.05F;        ///< A lifted paw is as high as it travels in this time,
inline constexpr float fullClearance = 0.04F;        ///< up to this.

inline constexpr RobustLoss solidFloor{0.003F, 3000};
inline constexpr RobustLoss restingBody{0.01F, 120}; ///< Draws a back or a knee down to the floor.
inline constexpr float floorWatch = 0.05F;    ///< Skin this near the floor could be taken through it by one step.
inline constexpr float skinGive = 0.008F;     ///< A back, a knee or a seat flattens this much under the body's weight.
inline constexpr float restingHeight = 0.04F; ///< A performer's trunk or knee below this is on the floor,
inline constexpr float clearHeight = 0.14F;   ///< and above this has nothing to do with it.

inline constexpr RobustLoss seatHeight{0.004F, 1500};
inline constexpr RobustLoss seatPlace{0.01F, 300};
inline constexpr double seatEase = 0.3;      ///< A body settles on a seat over this long.
inline constexpr float carriedHips = 0.85F;  ///< One who sits at this share of their standing height is being carried.
inline constexpr float underHips = 0.2F;     ///< Skin within this of the hips is sat on,
inline constexpr float furthestSeat = 0.15F; ///< and a scene has the seat within this below that.

// ---- Clearance, which comes last.

inline constexpr RobustLoss armClearance{0.003F, 150, 0.05F}; ///< Firm on a graze, and weak on a deep overlap.
inline constexpr RobustLoss bodyClearance{0.003F, 1100};      ///< From other performers.
inline constexpr RobustLoss legClearance{0.008F, 250}; ///< Thick legs brush in every step, and would shudder if firm.
inline constexpr float guessedClearance = 2.7F;        ///< So much wider and weaker is the loss of a body with no mesh.
inline constexpr RobustLoss solidScene{0.003F, 2000};
inline constexpr RobustLoss solidProp{0.004F, 700};
inline constexpr float skinWatch = 0.035F;  ///< Skin this near an obstacle could be taken into it by one step.
inline constexpr float ownDepth = 0.015F;   ///< A hand that was in the performer's own skin may stay up to this deep.
inline constexpr float plainDepth = 0.012F; ///< From deeper than this, the nearest way out may be the wrong one,
inline constexpr float leaning = 2;         ///< so it is sought this many depths toward the performer's side.
inline constexpr float tieBreak = 0.008F;   ///< Bones nearer than this are merged in the take too.
// While the hands are together, only these shares of that force are left.
inline constexpr float upperArmSoftening = 0.2F; ///< Upper arms press into a chest that is in their way,
inline constexpr float armOnArmSoftening = 0.2F; ///< and hands and forearms into each other.
inline constexpr float buriedSoftening = 0.15F;  ///< So do hands into a trunk that they could clear only by rising:
inline constexpr float clearableDepth = 0.25F;   ///< not where the copy has them less deep than this, in arm lengths,
inline constexpr float buriedDepth = 0.31F;      ///< and wholly where it has them deeper than this.

// ---- A live solve, which knows only the past.

namespace live {
inline constexpr int steps = 2;            ///< Of Gauss-Newton for a frame, which starts from the last one's answer,
inline constexpr int firstSteps = 12;      ///< and for one that has none before it.
inline constexpr float stepDamping = 0.5F; ///< Times a joint's stiffness, against a step that overshoots.
// See Smoothness::LiveTimes. The body has no inertia and no lag, which would let a planted foot slide.
inline constexpr float bodyDecay = 0.06F;
inline constexpr float armDecay = 0.08F;
inline constexpr float restingArmDecay = 0.2F;
inline constexpr float armInertia = 0.9F; ///< As a share of the decay's time.
inline constexpr float armLag = 0.025F;   ///< Any longer, and an arm would enter the body before it is pushed out.
inline constexpr float restingArmLag = 0.045F;
inline constexpr float touchEase = 0.1F;
inline constexpr float palmLag = 0.04F;     ///< A palm's speed is taken over this long,
inline constexpr float stillLag = 0.08F;    ///< and whether it is passing over this.
inline constexpr float approach = 1.5F;     ///< A palm that lands on the skin travels up to this many times its fall.
inline constexpr float landingTime = 0.12F; ///< A foot that is found planted comes down to the floor over this long.
inline constexpr float coasting = 0.03F;    ///< Shorter than otherwise, as a foot is seen to lift only once it has.
inline constexpr float creepTime = 0.3F;    ///< In which a planted foot makes up what is beyond anchorSlack.
} // namespace live

// ---- Blocking: where performers stand. Weights are beside 1 for a character's usual place.

inline constexpr int blockingTurns = 30;
inline constexpr float propWeight = 0.03F;  ///< A prop goes where it is taken.
inline constexpr float groundWeight = 1e4F; ///< What stands on the ground stays on it.
inline constexpr float holdWeight = 25;     ///< Arms make up what this leaves,
inline constexpr float restWeight = 80;     ///< but trunks have little else to meet
inline constexpr float clearWeight = 120;   ///< or to part by.
// The times over which a shift follows its usual place. A relation of weight w is met sqrt(w) times as fast.
inline constexpr float steppingTime = 1.2F;
inline constexpr float standingTime = 40; ///< Planted feet would slide.
inline constexpr float risingTime = 0.5F;
inline constexpr float propTime = 0.4F;
inline constexpr float restingPropTime = 400;
inline constexpr double standSpread = 0.1;
inline constexpr float stillProp = 0.04F;     ///< Metres a second below which a prop lies still,
inline constexpr float movingProp = 0.12F;    ///< and above which it is carried.
inline constexpr float highestShelf = 0.05F;  ///< A prop within this of the ground is on it.
inline constexpr float squareOn = 0.6F;       ///< Hulls that pass within this share of their radii would meet.
inline constexpr float neighbourGap = 0.5F;   ///< Characters whose copied poses never come this near do not meet.
inline constexpr float clearanceGive = 0.01F; ///< Trunks may press into each other by this much.

} // namespace understudy::tuning
