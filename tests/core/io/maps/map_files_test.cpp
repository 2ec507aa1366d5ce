#include "core/io/maps/map_files.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

namespace understudy {

using test::replaced;

class MapFilesTest : public QObject {
    Q_OBJECT

    const std::string table_ = test::bytesOf(test::fixture("maps/table_v1.csv"));
    Diagnostics said_;

    MappingTable parse(const std::string& text) {
        said_ = {};
        return parseMappingTable(text, "map", said_);
    }

    std::string refusal(const std::string& text) {
        return test::errorOf([&] { parse(text); });
    }

    QString pairsIn(const char* fixture) {
        std::string pairs;
        for (const MappingRow& row : parse(test::bytesOf(test::fixture(fixture))).rows)
            pairs += std::string(roleName(row.role)) + '=' + row.joint + ' ';
        return QString::fromStdString(pairs).trimmed();
    }

private slots:
    void readsAndWritesOurTable() {
        const MappingTable table = readMappingTable(test::fixture("maps/table_v1.csv"), said_);
        QVERIFY(table.metresPerUnit == 0.0254);
        QVERIFY(table.rows.at(1).role == Role::LeftUpperArm && table.rows[1].line == 7);
        QCOMPARE(table.rows[1].conversion.value()(0, 1), -1);
        VERIFY_CONTAINS(test::allText(said_), ":9: 'tailBase' is not a role");
        QVERIFY(formatMappingTable(table) == table_);
    }

    void readsAndWritesChains() {
        const std::string text = test::bytesOf(test::fixture("maps/table_v2.csv"));
        const std::vector<ChainRow> chains{{"spine", "Spine0", "Spine3"}, {"left wing", "Wing,L", "WingTip"}, {"tail"}};
        QVERIFY(parse(text).chains == chains);
        QVERIFY(formatMappingTable(parse(text)) == text);
        QVERIFY(parse("\xEF\xBB\xBF" + replaced(text, "\n", ",,\r\n")).chains == chains);
        QVERIFY(parse(text.substr(text.find("CHAINS"))).chains == chains);
        VERIFY_CONTAINS(refusal(text + "Spine,A,B\n"), "map:11: the chain 'Spine' is given twice");
        VERIFY_CONTAINS(refusal(text + "neck,A\n"), "map:11: the chain 'neck' needs");
    }

    void readsTheTableAsSpreadsheetsSaveIt() {
        const std::string matrix = "0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1";
        for (const std::string& text :
             {test::bytesOf(test::fixture("maps/spreadsheet.csv")), replaced(table_, ",", "\t"),
              replaced(table_, "25.4", "25,4"),
              replaced(table_, "pScalingFactorToMillimeters,25.4", "25.4,pScalingFactorToMillimetres"),
              replaced(table_, ",25.4", " = 25.4"), replaced(table_, ",25.4", "\n25.4"),
              replaced(table_, "\n", ",,,\r\n,"), replaced(table_, matrix, "\"[" + replaced(matrix, " ", ", ") + "]\""),
              replaced(table_, "BodyPartExtern,BodyPartIntern,ConversionMatrix\n", ""),
              replaced(table_, "BODYPARTS\n", ""), replaced(table_, "leftUpperArm", "LEFT_UPPER_ARM")})
            QVERIFY2(formatMappingTable(parse(text)) == table_, text.c_str());
    }

    void takesBarePairsEitherWayRound() {
        for (const char* text : {"pelvis,hips\nLeftArm,leftUpperArm", "hips,pelvis\nleftUpperArm,LeftArm"})
            QVERIFY(parse(text).rows.at(1).joint == "LeftArm");
    }

    void anExactRoleOutranksAGuess() {
        const MappingTable table = parse("BODYPARTS\na,L upper arm\nb,leftUpperArm\n");
        QVERIFY(table.rows.size() == 1 && table.rows[0].joint == "b" && table.unknownRows.size() == 1);
        VERIFY_CONTAINS(test::allText(said_), "map:2: the role leftUpperArm is given on line 3 too");
    }

    void awkwardNamesComeBack() {
        MappingTable table;
        for (const char* name : {"=cmd()", "a,b;c", "// x", "\"q\"", "骨", "<?x", "a \"bone_map/Hips", "GENERAL",
                                 "pScalingFactorToMillimeters"})
            table.rows.push_back({static_cast<Role>(table.rows.size()), name,
                                  Mat4(Eigen::Vector4f(-1, -1, 1, 1).asDiagonal()), table.rows.size() + 5});
        const std::string text = formatMappingTable(table);
        QVERIFY(parse(text) == table);
        QVERIFY(text.find("\n=") == std::string::npos && text.find(",-") == std::string::npos);
    }

    void readsBvhsdkSlots() {
        QCOMPARE(pairsIn("maps/bvhsdk.csv"),
                 "hips=pelvis spine=back1 chest=back2 upperChest= neck=neck head=skull leftShoulder=collar.L "
                 "leftUpperArm=arm.L leftThumbMetacarpal=thumb1.L rightUpperLeg=thigh.R rightLowerLeg=shin.R "
                 "rightToes=toes.R");
        QVERIFY(said_.all().empty());
    }

    void readsGodotBoneMaps() {
        QCOMPARE(pairsIn("maps/bone_map.tres"), "hips=rig_Hips jaw= leftUpperArm=rig_LeftArm leftThumbMetacarpal=thumb "
                                                "\"one\" rightToes=rig_RightToeBase");
        QVERIFY(
            parse("[remap]\n,\"bone_map/Hips\":&\"a\",\"bone_map/Head\":&\"b\",\"script\":null)").rows.at(1).joint ==
            "b");
    }

    void readsHumanIkDefinitions() {
        QCOMPARE(pairsIn("maps/humanik.xml"),
                 "hips=pelvis leftUpperLeg=thigh_l leftLowerLeg=calf_l spine=spine_01 rightUpperArm=arm & r "
                 "rightShoulder= chest=spine_03 upperChest=spine_04 leftThumbMetacarpal=thumb_01_l "
                 "rightLittleDistal=pinky_03_r");
    }

    void namesTheLineAndTheCause() {
        VERIFY_CONTAINS(refusal(replaced(table_, "version 1", "version 3")), "version 3");
        VERIFY_CONTAINS(refusal(replaced(table_, "25.4", "-3")), "map:3: expected a positive number");
        VERIFY_CONTAINS(refusal(replaced(table_, "25.4", "\"1,000\"")), "map:3: '1,000' may mean");
        VERIFY_CONTAINS(refusal(replaced(table_, " 0 0 0 1\n", "\n")), "map:7: expected 16 numbers");
        VERIFY_CONTAINS(refusal(replaced(table_, "0 -1", "0 nan")), "map:7: expected a finite number");
        VERIFY_CONTAINS(refusal(replaced(table_, "0 -1", "0 0")), "map:7: ConversionMatrix flattens");
        VERIFY_CONTAINS(refusal("<config_root>\n<match_list>\n</config_root>"), "map:3: damaged XML");
        VERIFY_CONTAINS(refusal("[gd_resource]\nbone_map/Hips = &\"a"), "map:2: expected a bone's name");
        VERIFY_CONTAINS(refusal("1,2,3\n4,5,6\n"), "not a map");
    }
};

UNDERSTUDY_TEST(MapFilesTest)

} // namespace understudy

#include "map_files_test.moc"
