#include "lib/take_state.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"
#include "understudy/understudy.h"

namespace understudy::test {

/// What only a C++ caller sees of the library. tests/python drives the rest.
class LibraryTest : public QObject {
    Q_OBJECT

    using Kind = api::Message::Kind;

    static api::Message errorIn(const auto& result) { return result.error.value_or(api::Message()); }

private slots:
    void errorsAreValuesThatNameTheirPlace() {
        const Scratch scratch;
        const std::filesystem::path file = scratch.write("bad.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n");
        const api::Message error = errorIn(api::load(toUtf8(file)));
        QCOMPARE(error.kind, Kind::BadInput);
        QCOMPARE(error.file, file);
        QCOMPARE(error.line, 4U);
        const api::Take walk = *api::load("walk");
        for (const api::Setting& wrong : {api::Setting{"trimm", {"1:5"}}, api::Setting{"trim"},
                                          api::Setting{"trim", {walk}}, api::Setting{"mirror", {"a", "b"}}})
            QCOMPARE(errorIn(api::edit(walk, {wrong})).kind, Kind::BadSetting);
    }

    void aBadSettingIsNamedApartFromItsCause() {
        const api::Message error = errorIn(api::retarget("walk", "heavy", {{"metod", {"rotations"}}}));
        QCOMPARE(error.setting, "metod");
        QCOMPARE(error.cures.at(0).setting, "method");
        QCOMPARE(error.text(), "--metod: there is no such setting; replace it with --method");
    }

    void aCancelledRetargetCanBeDoneAgain() {
        const api::Take walk = *api::load("walk");
        const api::Take heavy = *api::load("heavy");
        QCOMPARE(errorIn(api::retarget(walk, heavy, {}, [](float done) { return done < 0.4F; })).kind, Kind::Cancelled);
        QCOMPARE(api::retarget(walk, heavy)->local().frames, walk.local().frames);
    }

    void aCharacterIsPreparedOnceForAllItsTakes() {
        const api::Take heavy = *api::load("heavy");
        const auto prepared = [&](const char* take) {
            const api::Take result = *api::retarget(*api::load(take), heavy);
            return result.state().pipeline.character(*result.state().project.character());
        };
        const LoadedPtr first = prepared("walk");
        QVERIFY(first->surface && first == prepared("touches"));
    }

    void anInspectedTakeCanStillBeUsed() {
        const api::Take walk = *api::inspect("walk");
        QCOMPARE(walk.infoJson(), api::load("walk")->infoJson());
        QCOMPARE(api::retarget(walk, *api::inspect("short"))->local().frames, walk.local().frames);
    }

    void posesAreTheSkeletons() {
        const api::Take walk = *api::load("walk");
        const std::vector<std::string> roles = walk.roles();
        const std::size_t head = std::ranges::find(roles, "head") - roles.begin();
        QCOMPARE(roles.at(walk.parents().at(head)), "neck");
        QVERIFY(std::abs(walk.world().position(10, head)[1] - 1.57F) < 0.06F);
        QCOMPARE(Vec3(walk.local().position(10, head)), Vec3(walk.rest().position(0, head)));
    }
};

UNDERSTUDY_TEST(LibraryTest)

} // namespace understudy::test

#include "library_test.moc"
