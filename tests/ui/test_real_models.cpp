#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "ui/canvas/picture_export.h"

using namespace shears;
using namespace shears::test;

namespace {

std::string inputsOf(const Plan& plan)
{
    std::string names;
    for (const CutEnd& input : plan.inputs) {
        names += (names.empty() ? "" : " ") + input.name;
    }
    return names;
}

} // namespace

class TestRealModels : public QObject {
    Q_OBJECT

private slots:
    void cutsThePostProcessingOffADetector()
    {
        SAMPLE_OR_SKIP(folder, "blazeface");
        const Scratch scratch;
        Driver user(folder);
        user.click(user.op("multiclass_nms3"));
        user.clickButton("Cut before");
        COMPARE_TEXT(inputsOf(*user.cut().plan()), "im_shape image scale_factor");
        user.clickLine(user.cutPanel(), "scale_factor", "Why?");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Target stack_0.tmp_0 instead: drops scale_factor and im_shape");
        user.click(user.value("stack_0.tmp_0"));
        user.clickButton("Move tmp_28 here");
        user.clickButton("Remove");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 198 of 213 ops");
        user.saveTo(scratch / "cut");
        const auto saved = must(Document::open(scratch / "cut"));
        QCOMPARE(countedOps(saved->program()), 198U);
        QCOMPARE(saved->program().inputs.size(), 1U);
    }

    void completesACutBeforeALoop()
    {
        SAMPLE_OR_SKIP(folder, "pir-slanet");
        Driver user(folder);
        user.search("%1077");
        user.press(Qt::Key_Return);
        user.clickButton("Feed");
        QTRY_VERIFY(!user.model().analysis.completion().empty());
        user.clickLine(user.cutPanel(), "Complete the cut");
        COMPARE_TEXT(inputsOf(*user.cut().plan()), "value_1077 value_1067");
    }

    void feedsTheValueThatEntersALoop()
    {
        SAMPLE_OR_SKIP(folder, "slanet");
        Driver user(folder);
        const OpId loop = user.op("while");
        const std::span<const ValueId> reads = user.workspace().document().flow().reads(loop);
        const auto entering = std::ranges::find(
            reads, "transpose_0.tmp_0", [&](ValueId value) { return labelOf(user.workspace().program(), value); });
        QVERIFY(entering != reads.end());
        user.click(*entering);
        user.clickButton("Feed");
        QVERIFY(user.cut().plan()->keeps(loop) && user.cut().plan()->isFed[*entering]);
        QVERIFY(!user.cut().plan()->keeps(user.workspace().program().values[*entering].writer));
    }

    void feedsHundredsOfLookupsInTwoActions()
    {
        SAMPLE_OR_SKIP(folder, "ctr-wide-infer");
        SAMPLE_OR_SKIP(prunedFolder, "ctr-wide-infer-pruned");
        Driver user(folder);
        user.search("lookup_table");
        user.clickButton("Feed all");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 429 of 837 ops");
        QVERIFY(std::ranges::equal(user.cut().plan()->inputs, must(Document::open(prunedFolder))->program().inputs, {},
                                   &CutEnd::name, &Endpoint::name));
    }

    void everyBlockIsDrawnWholeAndClean_data()
    {
        QTest::addColumn<QString>("name");
        for (const std::string& name : paddleSamples()) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
        if (paddleSamples().empty()) {
            QSKIP("needs public models in the folder that SHEARS_MODELS names");
        }
    }
    void everyBlockIsDrawnWholeAndClean()
    {
        QFETCH(QString, name);
        const ui::Loaded loaded = must(ui::load({sampleModel(name.toStdString())}));
        const Program& program = loaded.document->program();
        for (const BlockId block : program.blocks.ids()) {
            for (const diagram::Framing& framing :
                 {diagram::Framing{.block = block},
                  diagram::Framing{.block = block, .direction = layout::Direction::LeftToRight},
                  diagram::Framing{.block = block,
                                   .unfolding = unfoldingAt(diagram::Level::Layers, program, *loaded.folds)},
                  diagram::Framing{.block = block,
                                   .unfolding = unfoldingAt(diagram::Level::Architecture, program, *loaded.folds)}}) {
                const auto picture = ui::completePicture(diagram::diagramOfOps(loaded.document, loaded.folds, framing),
                                                         Driver::solver());
                for (const OpId op : program.blocks[block].ops) {
                    QVERIFY2(!isCounted(program.ops[op]) || picture->rectOf(op), describe(program, op).c_str());
                }
                const layout::Quality quality = qualityOf(*picture);
                QCOMPARE(quality.boxOverlaps, 0U);
                QCOMPARE(quality.routesThroughBoxes, 0U);
            }
        }
    }
};

QTEST_MAIN(TestRealModels)
#include "test_real_models.moc"
