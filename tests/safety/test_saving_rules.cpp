// The rules that every save keeps, as a user of the command line meets them.

#include "tests/onnx/text_model.h"
#include "tests/safety/program_run.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <sys/stat.h>

using namespace shears::test;
using shears::Path;

namespace {

namespace fs = std::filesystem;

constexpr const char* layers = R"(
    input x
    weight u:float32[3x3] v:float32[3x3]
    a = matmul(x, Y=u); b = relu(a); c = matmul(b, Y=v); d = relu(c)
    output d)";

/// A folder to work in, with a legacy model in `source`.
struct Desk : Scratch {
    Desk() { TestModel(Form::Legacy, layers).writeTo(*this / "source"); }

    ProgramRun run(const QString& arguments, const std::map<QString, QString>& variables = {}) const
    {
        return runProgram(SHEARS_CLI, QProcess::splitCommand(arguments), path(), variables);
    }

    /// Runs a command that has to succeed, and gives what it printed.
    std::string done(const QString& arguments) const
    {
        const ProgramRun ended = run(arguments);
        return ended.exitCode == 0 ? ended.out : throw std::runtime_error(ended.error + ended.out);
    }

    /// Gives the message of a command that ends with an error and changes no file, or else says what it did.
    std::string refusal(const QString& arguments) const
    {
        const auto before = contents("");
        const ProgramRun ended = run(arguments);
        if (ended.exitCode != 2) {
            return fmt::format("(exit code {})", ended.exitCode);
        }
        return contents("") == before ? ended.error : "(files were changed)";
    }

    std::map<Path, std::string> contents(std::string_view folder) const
    {
        std::map<Path, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(*this / folder)) {
            files[entry.path().lexically_relative(*this / folder)] = entry.is_regular_file() ? bytesOf(entry) : "";
        }
        return files;
    }

    /// Writes an ONNX model whose weights `v` and `w` count up from `first`, in the files of those names.
    void writeOnnx(std::string_view file, float first, const std::string& ofV, const std::string& ofW) const
    {
        onnx::ModelProto model = onnxModel("g (float[9] x) => (float[9] y) { b = Add(x, v) y = Mul(b, w) }");
        for (const auto& [name, location] : {std::pair("v", ofV), std::pair("w", ofW)}) {
            onnx::TensorProto& weight = addWeight(*model.mutable_graph(), name, 9, first);
            writeFile((*this / file).parent_path() / location, weight.raw_data());
            makeExternal(weight, location);
        }
        writeFile(*this / file, model.SerializeAsString());
    }
};

QJsonObject jsonOf(const std::string& text)
{
    return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
}

QString listedFiles(const std::string& answer, const char* kind)
{
    QStringList files = jsonOf(answer)["files"].toObject()[kind].toVariant().toStringList();
    files.sort();
    return files.join(' ');
}

} // namespace

class TestSavingRules : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { umask(022); }

    void onlyTheModelsOwnSettingsGoAlong()
    {
        const Desk desk;
        for (const char* name : {"inference.yml", "infer_cfg.yml", "model.txt", "secrets.yaml", "compose.yml"}) {
            writeFile(desk / "source" / name, "a: 1");
        }
        writeFile(desk / "private/token", "a: 2");
        fs::create_symlink(desk / "private/token", desk / "source/deploy.yaml");
        desk.done("prune source -o cut/head.pdmodel");
        COMPARE_TEXT(filesIn(desk / "cut"), "head.pdiparams head.pdmodel head.txt infer_cfg.yml inference.yml");
    }

    void aNeighboursSettingsStayBehind()
    {
        const Desk desk;
        desk.done("prune source -o source/other.pdmodel");
        writeFile(desk / "source/deploy.yaml", "model: other.pdmodel");
        desk.done("prune source/model.pdmodel -o cut");
        COMPARE_TEXT(filesIn(desk / "cut"), "model.pdiparams model.pdmodel");
        desk.done("prune source/other.pdmodel -o own");
        COMPARE_TEXT(filesIn(desk / "own"), "deploy.yaml other.pdiparams other.pdmodel");
    }

    void namesInSettingsFollowTheSave()
    {
        const Desk desk;
        const auto settings = [](std::string_view stem, std::string_view input) {
            return fmt::format("Deploy:\n  model: {0}.pdmodel\n  params: {0}.pdiparams # x\n  axis: x\n"
                               "trt_dynamic_shapes:\n  {1}: [[1, 3]]\n",
                               stem, input);
        };
        writeFile(desk / "source/deploy.yaml", settings("model", "x"));
        desk.done("edit source --rename x=image -o cut/new.pdmodel");
        COMPARE_TEXT(bytesOf(desk / "cut/deploy.yaml"), settings("new", "image"));
    }

    void everyFileIsNamed()
    {
        const Desk desk;
        TestModel(Form::Legacy, layers, 2).writeTo(desk / "cut");
        writeFile(desk / "cut/model.pdiparams.info", "of the old weights");
        writeFile(desk / "source/inference.yml", "a: 1");
        const std::string answer = desk.done("prune source --target b -o cut --tail tail --force --json");
        QCOMPARE(listedFiles(answer, "written"),
                 "cut/inference.yml tail/inference.yml tail/model.pdiparams tail/model.pdmodel");
        QCOMPARE(listedFiles(answer, "replaced"), "cut/model.pdiparams cut/model.pdmodel");
        QCOMPARE(listedFiles(answer, "removed"), "cut/model.pdiparams.info");
        VERIFY_CONTAINS(desk.done("edit source -o other"), "other/inference.yml");
    }

    void diagnosticsHaveACodeASeverityAndAPlace()
    {
        const Desk desk;
        TestModel(Form::Legacy, "input x; var h; y = elementwise_add(x, Y=h); output y").writeTo(desk / "odd");
        const QJsonObject found = jsonOf(desk.done("prune odd --json"))["diagnostics"].toArray().last().toObject();
        QCOMPARE(found["code"].toString(), "unwritten-read");
        QCOMPARE(found["severity"].toString(), "error");
        QCOMPARE(found["op"].toString(), "0:1");
        VERIFY_CONTAINS(found["message"].toString().toStdString(), "'h'");
    }

    void savedFilesAreNoMoreReadableThanTheirSource()
    {
        const Desk desk;
        const auto modeOf = [&](const char* file) { return static_cast<int>(fs::status(desk / file).permissions()); };
        writeFile(desk / "source/inference.yml", "a: 1");
        fs::permissions(desk / "source/model.pdiparams", fs::perms(0600));
        fs::permissions(desk / "source/inference.yml", fs::perms(0640));
        desk.done("prune source --target b -o cut --save-recipe recipe.json");
        desk.done("run source -o results.npz");
        QCOMPARE(modeOf("cut/model.pdiparams"), 0600);
        QCOMPARE(modeOf("cut/inference.yml"), 0640);
        QCOMPARE(modeOf("cut/model.pdmodel"), 0644);
        QCOMPARE(modeOf("recipe.json"), 0600);
        QCOMPARE(modeOf("results.npz"), 0600);
    }

    void aNewFolderIsAsPrivateAsTheSources()
    {
        const Desk desk;
        for (const int mode : {0700, 0750, 0755}) {
            fs::permissions(desk / "source", fs::perms(mode));
            desk.done(QString("prune source -o %1").arg(mode));
            QCOMPARE(static_cast<int>(fs::status(desk / std::to_string(mode)).permissions()), mode);
        }
    }

    void aFileOfNoModelIsNotReplaced()
    {
        const Desk desk;
        writeFile(desk / "source/deploy.yaml", "a: 1");
        writeFile(desk / "cluster/deploy.yaml", "kind: Deployment");
        VERIFY_CONTAINS(desk.refusal("prune source -o cluster --force"), "no part of the model");

        desk.writeOnnx("new/model.onnx", 1, "model.onnx.data", "w.bin");
        desk.writeOnnx("old/top.onnx", 2, "sub/model.onnx.data", "w.bin");
        VERIFY_CONTAINS(desk.refusal("prune new -o old/sub --force"), "no part of the model");
    }

    void aProgramAloneIsNotPairedWithWeightsThatItRenames()
    {
        const Desk desk;
        const std::string weights = bytesOf(desk / "source/model.pdiparams");
        fs::remove(desk / "source/model.pdiparams");
        writeFile(desk / "source/u", weights.substr(0, weights.size() / 2));
        writeFile(desk / "source/v", weights.substr(weights.size() / 2));
        for (const QString renames : {"--rename u=v --rename v=u", "--rename u=z"}) {
            VERIFY_CONTAINS(desk.refusal("edit source -o source --force --program-only " + renames), "old weights");
        }
        desk.done("edit source -o source --force --program-only --rename x=image");
    }

    void weightsAreNeverDeletedWhileNoneAreWritten()
    {
        const Desk desk;
        const std::string weights = bytesOf(desk / "source/model.pdiparams");
        desk.done("prune source -o cut");
        VERIFY_CONTAINS(desk.done("prune source --feed c -o cut --force"), "model.pdiparams' will stay");
        QVERIFY(bytesOf(desk / "cut/model.pdiparams") == weights);

        TestModel(Form::Legacy, layers, std::nullopt).writeTo(desk / "bare");
        VERIFY_CONTAINS(desk.refusal("prune bare --target b -o source --force"), "opened with the old weights");
    }

    void weightsThatANeighbourReadsAreNotChanged()
    {
        const Desk desk;
        TestModel(Form::Pir, layers).writeTo(desk / "both");
        VERIFY_CONTAINS(desk.refusal("prune source --target b -o both --force"), "both/model.json' reads that file");
        // The whole model has the very same weights.
        QCOMPARE(listedFiles(desk.done("prune source -o both --json"), "written"), "both/model.pdmodel");
    }

    void dataThatTwoOnnxModelsShareIsNotChanged()
    {
        const Desk desk;
        desk.writeOnnx("new/model.onnx", 1, "v.bin", "w.bin");
        desk.writeOnnx("old/model.onnx", 2, "v.bin", "w.bin");
        desk.writeOnnx("old/other.onnx", 2, "own.bin", "w.bin");
        VERIFY_CONTAINS(desk.refusal("edit new -o old --force"), "old/other.onnx' reads that file");
    }

    void aNewFileDoesNotBecomeANeighboursWeights()
    {
        const Desk desk;
        TestModel(Form::Pir, layers, 2).writeTo(desk / "both");
        fs::rename(desk / "both/model.pdiparams", desk / "both/__params__");
        VERIFY_CONTAINS(desk.refusal("prune source -o both --force"), "both/model.json' would take it for its weights");
    }

    void replacingTheSourceIsSaid()
    {
        const Desk desk;
        VERIFY_CONTAINS(desk.refusal("prune source --target b -o source"), "is the source of this model");
        VERIFY_CONTAINS(desk.done("prune source --target b -o source --force"), "This replaces the source");
    }

    void otherOutputNeverReplacesAFileOfTheModel_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("results") << "run source --force -o";
        QTest::newRow("a recipe") << "prune source --target b --force --save-recipe";
    }

    void otherOutputNeverReplacesAFileOfTheModel()
    {
        QFETCH(QString, command);
        const Desk desk;
        writeFile(desk / "source/inference.yml", "a: 1");
        fs::create_directory_symlink(desk / "source", desk / "link");
        for (const char* file : {"source/model.pdmodel", "link/model.pdiparams", "source/../source/inference.yml"}) {
            VERIFY_CONTAINS(desk.refusal(command + " " + file), fmt::format("Cannot write '{}'", file));
        }
    }

    /// One save is held at each of its calls in turn, while another one goes to the same place.
    void ofTwoSavesAtOnceOneWinsWhole()
    {
        const Desk desk;
        const QStringList saves{"prune source --target b --force -o ", "prune source --feed b --force -o "};
        desk.done(saves[0] + "first");
        desk.done(saves[1] + "second");
        int refusals = 0;
        for (int call = 1;; ++call) {
            fs::remove_all(desk / "cut");
            TestModel(Form::Legacy, layers, 2).writeTo(desk / "cut");
            std::array<QProcess, 2> processes;
            auto& [held, free] = processes;
            held.setEnvironment(QProcess::systemEnvironment()
                                << "LD_PRELOAD=" SHEARS_FAULTY_DISK << "SHEARS_FAULT=pause"
                                << QString("SHEARS_FAULT_AT=%1").arg(call));
            held.setReadChannel(QProcess::StandardError);
            for (QProcess& process : processes) {
                process.setWorkingDirectory(QString::fromStdString(desk.path()));
            }
            held.start(SHEARS_CLI, QProcess::splitCommand(saves[0] + "cut"));
            if (!held.waitForReadyRead()) {
                break;
            }
            free.start(SHEARS_CLI, QProcess::splitCommand(saves[1] + "cut"));
            // If the held one has the folder's lock, the other cannot end before it goes on.
            free.waitForFinished(300);
            held.closeWriteChannel();
            held.waitForFinished();
            free.waitForFinished();
            QVERIFY(held.exitCode() == 0 || free.exitCode() == 0);
            // Both succeed only if the held one had finished all but its tidying.
            QVERIFY2(desk.contents("cut") == desk.contents(free.exitCode() == 0 ? "second" : "first"),
                     fmt::format("held at call {}", call).c_str());
            refusals += held.exitCode() != 0 || free.exitCode() != 0;
        }
        QVERIFY(refusals >= 6);
    }

    void theFolderIsFlushedBeforeAndAfterTheProgramArrives()
    {
        const Desk desk;
        const ProgramRun run =
            desk.run("prune source -o cut", {{"LD_PRELOAD", SHEARS_FAULTY_DISK}, {"SHEARS_FAULT", "trace"}});
        // The first flushes are those of the new folder and of the one that it was made in.
        COMPARE_TEXT(run.error, "mffmf");
    }

    void aBadWeightBlocksOnlyTheCutsThatNeedIt_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::newRow("a combined file is cut short") << "short";
        QTest::newRow("a weight's own file is missing") << "missing";
        QTest::newRow("an ONNX data file is missing") << "onnx";
    }

    void aBadWeightBlocksOnlyTheCutsThatNeedIt()
    {
        QFETCH(QString, fault);
        const Desk desk;
        const std::string weights = bytesOf(desk / "source/model.pdiparams");
        if (fault == "short") {
            writeFile(desk / "source/model.pdiparams", weights.substr(0, weights.size() - 5));
        } else if (fault == "missing") {
            fs::remove(desk / "source/model.pdiparams");
            writeFile(desk / "source/u", weights.substr(0, weights.size() / 2));
        } else {
            fs::remove_all(desk / "source");
            desk.writeOnnx("source/model.onnx", 1, "v.bin", "w.bin");
            fs::remove(desk / "source/w.bin");
        }
        QCOMPARE(listedFiles(desk.done("prune source --target b -o head --json"), "written").count(' '), 1);
        VERIFY_CONTAINS(desk.refusal("prune source -o whole"), "--program-only");
        desk.done("prune source -o whole --program-only");
        QCOMPARE(desk.contents("whole").size(), 1U);
    }

    void aReadOfWhatNothingWritesIsRefused()
    {
        const Desk desk;
        TestModel(Form::Legacy, "input x; var h; a = relu(x); y = elementwise_add(a, Y=h); output y")
            .writeTo(desk / "odd");
        for (const char* command : {"prune odd -o cut", "edit odd -o cut", "prune odd --rules paddle -o cut",
                                    "prune odd --target a -o cut --tail rest"}) {
            VERIFY_CONTAINS(desk.refusal(command), "'h', which nothing writes");
        }
        desk.done("prune odd --target a -o cut");
    }

    void aFeedOfUnknownRankIsRefused()
    {
        const Desk desk;
        TestModel(Form::Legacy, "input x; var a:untyped; a = mystery(x); y = relu(a); output y").writeTo(desk / "odd");
        VERIFY_CONTAINS(desk.refusal("prune odd --feed a --dtype a=float32 -o cut"), "add --shape a=SIZES");
        desk.done("prune odd --feed a --dtype a=float32 --shape a=2,3 -o cut");
    }
};

QTEST_GUILESS_MAIN(TestSavingRules)
#include "test_saving_rules.moc"
