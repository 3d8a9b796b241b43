#include "core/document/command_text.h"
#include "core/formats/legacy/legacy.h"
#include "core/jobs/export/settings.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* layers = R"(
    input x
    weight w10:float32[4] w2:float32[5] Z:float32[6]
    a = f(x, w2); b = g(a, w10, Z); c = tanh(b)
    output c)";

std::string recordOf(const Model& model, const std::string& name)
{
    const WeightRecord& record = model.weights.records.at(name);
    return bytesOf(model.weights.sources[record.source].file).substr(record.offset, record.size);
}

/// A model in the folder `source` of a scratch folder.
struct OnDisk : Scratch {
    explicit OnDisk(Form form = Form::Legacy) : model(form, layers) { model.writeTo(*this / "source"); }

    std::shared_ptr<const Document> open(std::string_view name = "source") const
    {
        return must(Document::open(*this / name));
    }

    Result<Path> save(std::string_view flags, std::string_view destination, const SaveOptions& options = {},
                      std::string_view source = "source") const
    {
        const auto document = open(source);
        return saveCut(*document, must(document->plan(must(model.request(flags)))), *this / destination, options);
    }

    void rename(std::string_view from, std::string_view to) const { std::filesystem::rename(*this / from, *this / to); }

    TestModel model;
};

} // namespace

class TestSaving : public QObject {
    Q_OBJECT

private slots:
    void uncutModelIsSavedAsItWas_data() { addBothForms(); }
    void uncutModelIsSavedAsItWas()
    {
        QFETCH(Form, form);
        const OnDisk disk(form);
        QVERIFY(disk.save("", "new/deep/"));
        QVERIFY(bytesOf(disk / "new/deep" / disk.model.programName()) == disk.model.programBytes());
        QVERIFY(bytesOf(disk / "new/deep/model.pdiparams") == disk.model.weightBytes());
    }

    void keptWeightsAreWrittenInByteOrder_data() { addBothForms(); }
    void keptWeightsAreWrittenInByteOrder()
    {
        QFETCH(Form, form);
        const OnDisk disk(form);
        QVERIFY(disk.save("--feed $a", form == Form::Pir ? "cut/tail.json" : "cut/tail.pdmodel"));
        const auto source = disk.open();
        QVERIFY(bytesOf(disk / "cut/tail.pdiparams") ==
                recordOf(source->model(), "Z") + recordOf(source->model(), "w10"));
        COMPARE_TEXT(joined(disk.open("cut")->warnings()), "");
    }

    void badDestinationsAreRefused()
    {
        const OnDisk disk;
        writeFile(disk / "notes.txt", "mine");
        const std::string before = filesIn(disk.path());
        VERIFY_CONTAINS(errorOf(disk.save("", "cut.json")), "saved in the legacy format");
        VERIFY_CONTAINS(errorOf(disk.save("", "notes.txt", {.replace = true})), "it is a file");
        VERIFY_CONTAINS(errorOf(disk.save("", "notes.txt/cut")), "notes.txt' is a file");
        VERIFY_CONTAINS(errorOf(disk.save("--target a", "source")), "is the source of this model");
        COMPARE_TEXT(filesIn(disk.path()), before);
    }

    void sourceCanBeReplaced()
    {
        const OnDisk disk;
        const std::string kept = recordOf(disk.open()->model(), "w2");
        QVERIFY(disk.save("--target a", "source", {.replace = true}));
        COMPARE_TEXT(filesIn(disk / "source"), "model.pdiparams model.pdmodel");
        QVERIFY(bytesOf(disk / "source/model.pdiparams") == kept);
    }

    void weightsStayIfNoneAreWritten()
    {
        const OnDisk disk;
        QVERIFY(disk.save("", "cut"));
        QVERIFY(disk.save("--feed b", "cut", {.replace = true}));
        QVERIFY(bytesOf(disk / "cut/model.pdiparams") == disk.model.weightBytes());
    }

    void weightsOfANeighbourAreNeverStale()
    {
        const OnDisk disk;
        disk.rename("source/model.pdiparams", "source/__params__");
        for (int time = 0; time < 2; ++time) {
            QVERIFY(disk.save("--feed b", "source/cut.pdmodel", {.replace = true}, "source/model.pdmodel"));
        }
        COMPARE_TEXT(filesIn(disk / "source"), "__params__ cut.pdmodel model.pdmodel");
    }

    void sideFilesGoAlong()
    {
        const OnDisk disk;
        writeFile(disk / "source/inference.yml", "mode: paddle\r\n");
        // This is how a pickle holds the name 'w2'.
        writeFile(disk / "source/model.pdiparams.info", "\x8c\x02w2");
        writeFile(disk / "source/readme.txt", "not a side file");
        QVERIFY(disk.save("--target a", "cut/head.pdmodel"));
        COMPARE_TEXT(filesIn(disk / "cut"), "head.pdiparams head.pdiparams.info head.pdmodel inference.yml");
        COMPARE_TEXT(bytesOf(disk / "cut/inference.yml"), "mode: paddle\r\n");
        QVERIFY(disk.save("--feed a", "cut/tail.pdmodel"));

        // paddle.jit.load fails on a list that lacks a weight, and on any list if there are no weights.
        QVERIFY(disk.save("--feed a", "unlisted/"));
        COMPARE_TEXT(filesIn(disk / "unlisted"), "inference.yml model.pdiparams model.pdmodel");
        QVERIFY(disk.save("--feed b", "weightless/"));
        COMPARE_TEXT(filesIn(disk / "weightless"), "inference.yml model.pdmodel");

        const auto diagnosticsOf = [&](std::string_view flags) {
            return joined(must(prepareExport({disk.open(), must(disk.model.request(flags))}, {})).diagnostics);
        };
        VERIFY_CONTAINS(diagnosticsOf("--target a"), "outputs have changed");
        COMPARE_TEXT(diagnosticsOf(""), "");
    }

    void namesInSettingsChangeAndNothingElse_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::newRow("a path") << "model: ./model.pdmodel # old\r\n" << "model: ./cut.pdmodel # old\r\n";
        QTest::newRow("another folder") << "det: det/model.pdmodel" << "det: det/model.pdmodel";
        QTest::newRow("no name") << "input_format: image\nfeed_var:\n- {mode: image, name: image}"
                                 << "input_format: image\nfeed_var:\n- {mode: image, name: \"1x\"}";
        QTest::newRow("a key") << "shapes:\n  image: [1]\nkind: image\n" << "shapes:\n  \"1x\": [1]\nkind: image\n";
        QTest::newRow("JSON") << R"({"feed": ["image"], "fetch": "y"})" << R"({"feed": ["1x"], "fetch": "no"})";
        QTest::newRow("a keyword") << "outputs: [y, image]" << R"(outputs: ["no", image])";
        QTest::newRow("after Chinese") << "名: 猫\ninput: &a 'image'" << "名: 猫\ninput: &a \"1x\"";
        QTest::newRow("a mark") << "\uFEFFm: model.pdmodel" << "\uFEFFm: cut.pdmodel";
        QTest::newRow("no YAML") << "m: model.pdmodel\n\t[" << "m: model.pdmodel\n\t[";
    }

    void namesInSettingsChangeAndNothingElse()
    {
        QFETCH(QString, before);
        QFETCH(QString, after);
        const SettingsChanges changes{{{"model.pdmodel", "cut.pdmodel"}}, {{"image", "1x"}}, {{"y", "no"}}};
        COMPARE_TEXT(withNamesChanged(before.toStdString(), changes), after.toStdString());
    }

    void folderKeepsTheLayoutAndAFileCombines()
    {
        const OnDisk disk;
        const auto combined = disk.open();
        writeFile(disk / "old/__model__", disk.model.programBytes());
        for (const char* name : {"w10", "w2", "Z"}) {
            writeFile(disk / "old" / name, recordOf(combined->model(), name));
        }
        QVERIFY(disk.save("--feed a", "cut", {}, "old"));
        COMPARE_TEXT(filesIn(disk / "cut"), "Z __model__ w10");
        QVERIFY(disk.save("", "one/model.pdmodel", {}, "old"));
        QVERIFY(bytesOf(disk / "one/model.pdiparams") == disk.model.weightBytes());
    }

    void textStaysTextOnlyInAFolder()
    {
        const OnDisk disk;
        const std::string text = legacy::binaryToText(disk.model.programBytes(), legacy::Spelling::Paddle3);
        writeFile(disk / "text/net.pbtxt", text);
        QVERIFY(disk.save("", "cut", {}, "text"));
        COMPARE_TEXT(bytesOf(disk / "cut/net.pbtxt"), text);
        QVERIFY(disk.save("", "net.pdmodel", {}, "text"));
        QVERIFY(bytesOf(disk / "net.pdmodel") == disk.model.programBytes());
    }

    void progressEndsAtItsTotal()
    {
        const OnDisk disk;
        std::pair<std::uint64_t, std::uint64_t> last;
        const auto note = [&last](std::uint64_t done, std::uint64_t total) {
            last = {done, total};
            return true;
        };
        QVERIFY(disk.save("", "cut", {.progress = note}));
        QCOMPARE(last.first, disk.model.programBytes().size() + disk.model.weightBytes().size());
        QCOMPARE(last.second, last.first);
    }

    void cancellingLeavesNothing()
    {
        const OnDisk disk;
        const std::string before = filesIn(disk.path());
        const SaveOptions cancelling{true, [](std::uint64_t, std::uint64_t) { return false; }};
        VERIFY_CONTAINS(errorOf(disk.save("--target a", "new/cut", cancelling)), "cancelled");
        VERIFY_CONTAINS(errorOf(disk.save("--target a", "source", cancelling)), "cancelled");
        COMPARE_TEXT(filesIn(disk.path()), before);
        QVERIFY(bytesOf(disk / "source/model.pdiparams") == disk.model.weightBytes());
    }

    void failureMidwayPutsTheOldFilesBack()
    {
        const OnDisk disk;
        writeFile(disk / "cut/model.pdmodel", "old");
        writeFile(disk / "cut/model.pdiparams/in-the-way", "");
        VERIFY_CONTAINS(errorOf(disk.save("", "cut", {.replace = true})), "a folder has that name");
        COMPARE_TEXT(filesIn(disk / "cut"), "model.pdiparams/ model.pdiparams/in-the-way model.pdmodel");
        COMPARE_TEXT(bytesOf(disk / "cut/model.pdmodel"), "old");
    }

    void changedSourceIsNoticed()
    {
        const OnDisk disk;
        const auto document = disk.open();
        const auto rewrite = [&disk](std::uint64_t, std::uint64_t) {
            writeFile(disk / "source/model.pdiparams", disk.model.weightBytes() + "longer");
            return true;
        };
        // First while it is being copied, and then beforehand.
        for (const SaveOptions& options : {SaveOptions{.progress = rewrite}, SaveOptions()}) {
            VERIFY_CONTAINS(errorOf(saveCut(*document, must(document->plan({})), disk / "cut", options)),
                            "has changed");
            QVERIFY(!isTaken(disk / "cut"));
        }
    }

    void commandRepeatsTheCut()
    {
        const TestModel model(Form::Legacy, "input x; t = f(x); t = g(t); it's = h(t); -y = k(t)");
        const Request request = must(model.request("--feed t@0:1 --shape t@0:1=-1,3 --target it's --target -y"));
        const auto flags = [&](Shell shell) {
            const std::string command = commandFor(*model.document(), request, {"my cut"}, shell);
            return command.substr(command.find("--feed"));
        };
        COMPARE_TEXT(flags(Shell::Posix),
                     R"(--feed 't@0:1' --shape 't@0:1=-1,3' --target 'it'\''s' '--target=-y' -o 'my cut')");
        COMPARE_TEXT(flags(Shell::PowerShell),
                     R"(--feed 't@0:1' --shape 't@0:1=-1,3' --target 'it''s' '--target=-y' -o 'my cut')");
    }
};

QTEST_APPLESS_MAIN(TestSaving)
#include "test_saving.moc"
