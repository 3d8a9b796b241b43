#include "core/tensor/numpy_files.h"
#include "tests/structure/networks.h"
#include "tests/support/checks.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* detector = R"(
    input image:float32[-1x3] size
    weight w:float32[3]
    a = conv2d(image, w); b = relu(a); boxes = decode(b); scaled = rescale(boxes, size)
    found = nms(scaled, b)
    output found)";

struct Outcome {
    int exitCode = -1;
    std::string out;
    std::string error;

    /// One member of the printed object, as compact JSON with single quotes.
    std::string member(const char* key) const
    {
        const QJsonArray wrapped{QJsonDocument::fromJson(QByteArray::fromStdString(out)).object().value(key)};
        return QJsonDocument(wrapped).toJson(QJsonDocument::Compact).mid(1).chopped(1).replace('"', '\'').toStdString();
    }
};

} // namespace

class TestCli : public QObject {
    Q_OBJECT

    Outcome run(const QString& arguments) const
    {
        QProcess process;
        process.setWorkingDirectory(QString::fromStdString(toUtf8(m_scratch->path())));
        process.start(SHEARS_CLI, QProcess::splitCommand(arguments));
        // Only on Windows may a line end in a carriage return.
        process.setTextModeEnabled(QSysInfo::kernelType() == "winnt");
        const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
        return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    std::optional<Scratch> m_scratch;

private slots:
    void init()
    {
        m_scratch.emplace();
        TestModel(Form::Legacy, detector).writeTo(*m_scratch / "legacy");
        TestModel(Form::Pir, detector).writeTo(*m_scratch / "pir");
        TestModel(Form::Legacy, "input x; a:untyped = f(x); b = g(a); output b").writeTo(*m_scratch / "untyped");
    }

    void onnxRuntimeOpensNoSocketAndLeavesNoFile()
    {
        const QString tracer = QStandardPaths::findExecutable("strace");
        if (tracer.isEmpty() || QProcess::execute(tracer, {"-qq", "-e", "trace=none", "true"}) != 0) {
            QSKIP("It needs strace, and leave to trace.");
        }
        TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(*m_scratch / "plain");
        QCOMPARE(run("convert plain -o plain.onnx").exitCode, 0);
        const Path home = *m_scratch / "home";
        std::filesystem::create_directory(home);
        QProcessEnvironment environment;
        environment.insert("HOME", QString::fromStdString(toUtf8(home)));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(QString::fromStdString(toUtf8(m_scratch->path())));
        // Every call is made to fail, so that not even a fault here would reach a network.
        process.start(tracer,
                      {"-f", "-qq", "-e", "trace=socket,connect,execve", "-e", "inject=socket,connect:error=EPERM",
                       "-o", "calls", SHEARS_CLI, "run", "plain.onnx", "--repeat", "20"});
        QVERIFY(process.waitForFinished(-1));
        VERIFY_CONTAINS(process.readAllStandardOutput().toStdString(), "Outputs");
        const std::string calls = bytesOf(*m_scratch / "calls");
        VERIFY_CONTAINS(calls, "shears-onnx");
        QVERIFY2(calls.find("socket(") == std::string::npos && calls.find("connect(") == std::string::npos,
                 calls.c_str());
        QVERIFY(std::filesystem::is_empty(home));
    }

    void infoAsJson()
    {
        for (const std::string format : {"legacy", "pir"}) {
            const Outcome info = run(QString::fromStdString("info --json " + format));
            QCOMPARE(info.exitCode, 0);
            COMPARE_TEXT(info.member("format"), "'" + format + "'");
            COMPARE_TEXT(info.member("blocks"),
                         fmt::format("[{{'index':0,'ops':{},'owner':null,'parent':-1}}]", format == "pir" ? 9 : 8));
            VERIFY_CONTAINS(info.member("inputs"), "[{'dtype':'float32','lod_level':0,'name':'image','shape':[-1,3]},");
            COMPARE_TEXT(info.member("weights"), "{'bytes':12,'count':1}");
        }
        COMPARE_TEXT(run("info untyped --json").member("weights"), "null");
    }

    void summaryAndSuggestions()
    {
        TestModel(Form::Legacy, pyramidDetector()).writeTo(*m_scratch / "pyramid");
        TestModel(Form::Legacy, "input x:float32[-1x4]; weight w:float32[4x5]; y = matmul(x, Y=w); output y")
            .writeTo(*m_scratch / "dense");
        const Outcome dense = run("info dense --summary --shape x=3,4 --json");
        COMPARE_TEXT(dense.member("parameters") + " " + dense.member("multiply_adds"), "20 60");
        COMPARE_TEXT(dense.member("op_types"), "{'matmul_v2':1}");
        VERIFY_CONTAINS(run("info dense --summary").out, "assuming x 1×4");

        const Outcome summary = run("info pyramid --summary --json");
        VERIFY_CONTAINS(summary.member("outline"), "'title':'neck'");
        VERIFY_CONTAINS(summary.member("suggestions"), "'name':'no-post-processing'");
        QCOMPARE(run("prune pyramid --suggest no-post-processing -o cut").exitCode, 0);
        const auto cut = must(Document::open(*m_scratch / "cut"));
        COMPARE_TEXT(namesOf(cut->program().inputs) + " to " + namesOf(cut->program().outputs),
                     "image to boxes scores");

        const Outcome none = run("prune dense --suggest no-post-processing -o nothing");
        QCOMPARE(none.exitCode, 1);
        VERIFY_CONTAINS(none.error, "suggests no");
        QVERIFY(!std::filesystem::exists(*m_scratch / "nothing"));
    }

    void pruneAsJson()
    {
        const std::string before = filesIn(m_scratch->path());
        const Outcome cut = run("prune pir --json --target %5 --feed size");
        QCOMPARE(cut.exitCode, 0);
        COMPARE_TEXT(cut.member("kept"), "{'0':[2,3,4]}");
        COMPARE_TEXT(cut.member("block_map"), "[0]");
        COMPARE_TEXT(cut.member("outputs"),
                     "[{'dtype':'float32','lod_level':0,'name':'value_5','shape':[2,3],'source':'%5'}]");
        COMPARE_TEXT(cut.member("unused_feeds"), "['size']");
        COMPARE_TEXT(cut.member("weights"), "['w']");
        VERIFY_CONTAINS(cut.member("warnings"), "still needs the original input 'image'");
        COMPARE_TEXT(run("prune legacy --json --rules paddle --feed a --target b").member("variables"),
                     "{'0':['a','b']}");
        COMPARE_TEXT(filesIn(m_scratch->path()), before);
    }

    void flagsKeepTheirOrder()
    {
        QCOMPARE(run("prune --target boxes --before relu --target b legacy -o \"我的 cut\"").exitCode, 0);
        COMPARE_TEXT(namesOf(must(Document::open(*m_scratch / "我的 cut"))->program().outputs), "boxes a b");
    }

    void whyAsJson()
    {
        const Outcome needed = run("why legacy size --json");
        COMPARE_TEXT(needed.member("needed") + needed.member("path"), "true['0:5','0:6']");
        const Outcome unneeded = run("why legacy size --target boxes --json");
        QCOMPARE(unneeded.exitCode, 0);
        COMPARE_TEXT(unneeded.member("needed") + unneeded.member("path"), "false[]");
    }

    void reportsForPeople()
    {
        VERIFY_CONTAINS(run("info legacy").out, "Inputs    image  float32 ?×3\n          size   float32 2×3\n");
        VERIFY_CONTAINS(run("prune legacy --before nms").out, "4 of 5 ops");
        VERIFY_CONTAINS(run("why legacy size --before nms").out, "target 'boxes' instead");
    }

    void aShapeThatAnInputHasIsNoChange()
    {
        VERIFY_CONTAINS(run("edit legacy --shape image=2,3").out, "Shapes");
        QVERIFY(run("edit legacy --shape \"image=[None 3]\"").out.find("Shapes") == std::string::npos);
    }

    void runSavesOutputsUnderTheirSources()
    {
        TestModel(Form::Pir, "input x; a = relu(x); b = mystery(a); output b").writeTo(*m_scratch / "small");
        writeNpz(*m_scratch / "in.npz", {{"x", Tensor::of<float>({2, 3}, {-1, 2, -3, 4, 5, 6})}});
        const QString arguments = "run small --target %2 --inputs in.npz -o out.npz --repeat 3 --threads 1 --json";
        const Outcome outcome = run(arguments);
        COMPARE_TEXT(outcome.member("outputs"),
                     "[{'dtype':'float32','lod_level':0,'name':'value_2','shape':[2,3],'source':'%2'}]");
        QVERIFY(std::stod(outcome.member("seconds")) > 0);
        QVERIFY(must(readArrays(*m_scratch / "out.npz")).at("%2").numbers() == (std::vector<double>{0, 2, 0, 4, 5, 6}));
        VERIFY_CONTAINS(run(arguments).error, "replace it with --force");
        QCOMPARE(run(arguments + " --force").exitCode, 0);
        VERIFY_CONTAINS(run("run small --inputs in.npz").error, "mystery (0:2) cannot run");
        VERIFY_CONTAINS(run("run small --feed %2 --inputs in.npz").error,
                        "lacks the input '%2', which must be float32 2×3");
    }

    void onlyACutThatPassesItsCheckIsSaved()
    {
        TestModel(Form::Legacy, "input x; a = relu(x); b = mystery(a); output b").writeTo(*m_scratch / "small");
        const Outcome unchecked = run("prune small --check -o cut --json");
        QCOMPARE(unchecked.exitCode, 1);
        VERIFY_CONTAINS(unchecked.member("check"), "'largest_difference':null,'message':'Could not check.");
        QVERIFY(!isTaken(*m_scratch / "cut"));
        const Outcome passed = run("prune small --target a --check -o cut --json");
        QCOMPARE(passed.exitCode, 0);
        VERIFY_CONTAINS(passed.member("check"), "'largest_difference':0,");
        VERIFY_CONTAINS(passed.member("check"), "'passed':true");
        QVERIFY(isFile(*m_scratch / "cut/model.pdmodel"));
    }

    void supportAnswersNoAndTheFittedHeadYes()
    {
        writeFile(*m_scratch / "npu.txt", "conv2d, relu, decode\n");
        const Outcome refused = run("support legacy --backend npu.txt --json");
        QCOMPARE(refused.exitCode, 1);
        VERIFY_CONTAINS(refused.member("ops"), "'type':'nms','verdict':'unsupported'");
        COMPARE_TEXT(refused.member("partitions"), "[['0:2','0:3','0:4']]");
        QCOMPARE(run("prune legacy --fit npu.txt -o head --tail tail").exitCode, 0);
        QCOMPARE(run("support head --backend npu.txt").exitCode, 0);
        COMPARE_TEXT(namesOf(must(Document::open(*m_scratch / "tail"))->program().outputs), "found");
        COMPARE_TEXT(run("support pir --backend lite:arm --json").member("format_accepted"), "false");

        writeFile(*m_scratch / "npu.txt", "relu\n");
        QCOMPARE(run("prune legacy --fit npu.txt -o nothing").exitCode, 1);
        QVERIFY(!isTaken(*m_scratch / "nothing"));
    }

    void aRecipeRepeatsTheEdits()
    {
        QCOMPARE(run("edit pir --shape image=2,3 --rename size=scale -o a --save-recipe r.shears").exitCode, 0);
        const Outcome again = run("edit pir --recipe r.shears -o b --json");
        VERIFY_CONTAINS(again.member("inputs"), "'name':'scale'");
        QVERIFY(bytesOf(*m_scratch / "a/model.json") == bytesOf(*m_scratch / "b/model.json"));
    }

    void editsMeetCutsWithoutSurprises()
    {
        const char* sketch = R"(
            input x:float32[2x3] like:float32[3x2]
            a = relu(x); s:int32[2] = shape(Input=like); b:float32[3x2] = reshape2(a, Shape=s)
            c:float32[3x2] = scale(b) scale=2.0 bias=0.0 bias_after_scale=true
            output c)";
        TestModel(Form::Legacy, sketch).writeTo(*m_scratch / "m");
        VERIFY_CONTAINS(run("edit m --fold-shapes -o folded").out, "does not read 'like'");
        COMPARE_TEXT(run("prune m --fold-shapes --feed s --feed a --shape a=6,1 --json").member("kept"), "{'0':[4,5]}");
        VERIFY_CONTAINS(run("prune m --fold-shapes --check").out,
                        "exactly the original's values. Both ran on made-up data");
        VERIFY_CONTAINS(run("prune m --set scale.scale=3.4028235e38 --check").out, "with the edited values");
        VERIFY_CONTAINS(run("prune m --set scale.scale=5 --target b").out, "and with it the new 'scale'");
        QCOMPARE(run("support m --backend lite:arm --shape x=5,3").exitCode, 2);
        QCOMPARE(run("prune m --target a --shape x=5,3 --tail tail").exitCode, 2);
        QCOMPARE(run("prune m --feed x --shape x=5,3 --shape like=3,2 --target b --json").exitCode, 2);

        writeFile(*m_scratch / "npu.txt", "relu");
        VERIFY_CONTAINS(run("prune m --fit npu.txt --rename a=front --json").member("outputs"), "'source':'a'");
        QCOMPARE(run("prune m --target a --output-order a --save-recipe r.shears").exitCode, 0);
        QCOMPARE(run("edit m --recipe r.shears -o whole").exitCode, 0);
    }

    void aRecipeKeepsTheWriteThatPaddlesRulesMark()
    {
        TestModel(Form::Legacy, "input x; y = f(x); y = g(y); output y").writeTo(*m_scratch / "m");
        QCOMPARE(run("prune m --rules paddle --target y@0:1 --save-recipe r.shears").exitCode, 0);
        const Outcome first = run("prune m --rules paddle --target y@0:1 --json");
        COMPARE_TEXT(first.member("kept"), "{'0':[1]}");
        COMPARE_TEXT(run("prune m --recipe r.shears --json").out, first.out);
        const Outcome safe = run("prune m --recipe r.shears --rules safe --json");
        COMPARE_TEXT(safe.out, run("prune m --target y@0:1 --json").out);
        QVERIFY(safe.out != first.out);
    }

    void dropoutFitsTheExecutorOnceItIsInTestMode()
    {
        const char* sketch = "input x; a = relu(x); b = dropout(a) is_test=false dropout_prob=0.5; output b";
        TestModel(Form::Legacy, sketch).writeTo(*m_scratch / "m");
        COMPARE_TEXT(run("prune m --fit shears --json").member("kept"), "{'0':[1]}");
        COMPARE_TEXT(run("prune m --fit shears --for-inference --json").member("kept"), "{'0':[1,2]}");
    }

    void errorsAreOneLineAndWriteNothing_data()
    {
        QTest::addColumn<QString>("says");
        QTest::newRow("") << "Name a command";
        QTest::newRow("cut legacy") << "--help";
        QTest::newRow("info") << "MODEL";
        QTest::newRow("info missing --json") << "'missing'";
        QTest::newRow("info legacy --weights missing") << "'missing'";
        QTest::newRow("prune legacy --target boxse -o cut --json") << "model.pdmodel', no variable is named 'boxse'";
        QTest::newRow("prune legacy --rules fast") << "safe";
        QTest::newRow("prune legacy --feed") << "--feed";
        QTest::newRow("prune legacy -o legacy") << "--force";
        QTest::newRow("prune legacy -o cut/model.json") << ".pdmodel";
        QTest::newRow("prune pir --rules paddle -o cut") << "legacy";
        QTest::newRow("prune untyped --feed a -o cut") << "--dtype a=TYPE";
        QTest::newRow("support legacy --backend lite:arm@1") << "2.12";
        QTest::newRow("support legacy --backend tensorrt") << "openvino";
        QTest::newRow("edit legacy --rename image=size -o cut") << "'size'";
        QTest::newRow("prune legacy -o a.pdmodel --save-recipe a.pdmodel") << "two of the files";
        QTest::newRow("prune legacy --block 1 --save-recipe r.shears") << "--save-recipe";
        QTest::newRow("why legacy nothing") << "'nothing'";
    }

    void errorsAreOneLineAndWriteNothing()
    {
        QFETCH(QString, says);
        const std::string before = filesIn(m_scratch->path());
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.exitCode, 2);
        COMPARE_TEXT(outcome.out, "");
        VERIFY_CONTAINS(outcome.error, says.toStdString());
        QCOMPARE(std::ranges::count(outcome.error, '\n'), 1);
        COMPARE_TEXT(filesIn(m_scratch->path()), before);
    }

    void helpShowsExamplesWhoseFlagsExist()
    {
        VERIFY_CONTAINS(run("--version").out, "shears-cli ");
        for (const char* command : {"", "info", "prune", "why", "run"}) {
            const Outcome help = run(QString(command) + " --help");
            QCOMPARE(help.exitCode, 0);
            const QStringList examples =
                QString::fromStdString(help.out).section("Examples:", 1).split('\n').filter("  shears-cli ");
            QVERIFY(!examples.isEmpty());
            for (const QString& example : examples) {
                VERIFY_CONTAINS(run(example.section("shears-cli ", 1)).error, "There is no file or folder");
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestCli)
#include "test_cli.moc"
