#include "tests/onnx/text_model.h"
#include "tests/safety/program_run.h"

#include <QProcess>

using namespace shears::test;
using shears::Document, shears::Path;

namespace {

namespace fs = std::filesystem;

/// The bytes of each file, under its path in a folder.
using Files = std::map<std::string, std::string>;

// The first weight takes more than one write.
constexpr const char* layers = R"(
    input x
    weight u:float32[300000] v w
    a = mul(x, Y=u); b = relu(a); c = mul(b, Y=v); d = mul(c, Y=w)
    output d)";

/// Of the folders inside, only those whose names begin with `inner`; with none, the folder's own files.
Files filesOf(const Path& folder, std::string_view inner = {})
{
    Files files;
    for (const Path& entry : shears::listFolder(folder).value_or(std::vector<Path>())) {
        const std::string name = shears::toUtf8(entry.filename());
        if (inner.empty() && shears::isFile(entry)) {
            files[name] = bytesOf(entry);
        } else if (!inner.empty() && name.starts_with(inner)) {
            files.merge(filesOf(entry));
        }
    }
    return files;
}

void writeOnnx(const Path& folder, float first)
{
    onnx::ModelProto model = onnxModel("g (float[9] x) => (float[9] y) { b = Add(x, v) y = Mul(b, w) }");
    for (const std::string name : {"v", "w"}) {
        onnx::TensorProto& weight = addWeight(*model.mutable_graph(), name, 9, first);
        writeFile(folder / (name + ".bin"), weight.raw_data());
        makeExternal(weight, name + ".bin");
    }
    writeFile(folder / "model.onnx", model.SerializeAsString());
}

void writeModel(const QString& layout, const Path& folder, unsigned seed)
{
    if (layout == "onnx") {
        writeOnnx(folder, static_cast<float>(seed));
        return;
    }
    const TestModel model(layout == "pir" ? Form::Pir : Form::Legacy, layers, seed);
    model.writeTo(folder);
    writeFile(folder / "infer_cfg.yml", fmt::format("seed: {}", seed));
    if (layout == "per-variable") {
        const auto combined = must(Document::open(folder));
        for (const auto& [name, record] : combined->model().weights.records) {
            writeFile(folder / std::string(name), model.weightBytes().substr(record.offset, record.size));
        }
        fs::remove(folder / "model.pdiparams");
    }
}

/// One save, which is tried again and again from the same files.
class Save {
public:
    Save(const QString& layout, const QString& flags, std::vector<std::string> destinations)
        : m_arguments(QProcess::splitCommand("prune source --force " + flags)), m_destinations(std::move(destinations))
    {
        writeModel(layout, m_scratch / "start/source", 1);
        writeModel(layout, m_scratch / "start/old", 2);
        writeModel(layout, m_scratch / "start/rest", 3);
        if (const ProgramRun whole = run("none", 0); whole.exitCode != 0) {
            throw std::runtime_error(whole.error);
        }
        for (const std::string& name : m_destinations) {
            m_new[name] = filesOf(folder(name));
        }
    }

    ProgramRun run(const QString& fault, int call)
    {
        fs::remove_all(m_scratch / "模型 测试");
        fs::copy(m_scratch / "start", m_scratch / "模型 测试", fs::copy_options::recursive);
        std::map<QString, QString> variables;
        if (call > 0) {
            variables = {{"LD_PRELOAD", SHEARS_FAULTY_DISK},
                         {"SHEARS_FAULT", fault},
                         {"SHEARS_FAULT_AT", QString::number(call)}};
        }
        return runProgram(SHEARS_CLI, m_arguments, m_scratch / "模型 测试", variables);
    }

    /// For each destination, a letter: `o` for the old model, `n` for the new, `a` if it has no program and the old
    /// files are all there or aside, and `!` otherwise.
    std::string states() const
    {
        std::string letters;
        for (const std::string& name : m_destinations) {
            const Files old = filesOf(m_scratch / "start" / name);
            const Files now = filesOf(folder(name));
            Files restored = filesOf(folder(name), "shears-old-");
            restored.insert(now.begin(), now.end());
            const bool hasProgram =
                now.contains("model.pdmodel") || now.contains("model.json") || now.contains("model.onnx");
            const bool isAside = !hasProgram && std::ranges::includes(restored, old);
            letters += now == old ? 'o' : (now == m_new.at(name) ? 'n' : (isAside ? 'a' : '!'));
        }
        return letters;
    }

    bool leftNoTrace() const { return filesIn(m_scratch / "模型 测试") == filesIn(m_scratch / "start"); }
    Path folder(const std::string& name) const { return m_scratch / "模型 测试" / name; }

private:
    Scratch m_scratch;
    QStringList m_arguments;
    std::vector<std::string> m_destinations;
    std::map<std::string, Files> m_new;
};

void addSaves()
{
    QTest::addColumn<QString>("layout");
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QStringList>("destinations");
    QTest::newRow("into a new folder") << "legacy" << "--target b -o new" << QStringList{"new"};
    QTest::newRow("over another model") << "pir" << "--target-op relu -o old" << QStringList{"old"};
    QTest::newRow("over the source") << "legacy" << "--feed b -o source" << QStringList{"source"};
    QTest::newRow("a file for each weight") << "per-variable" << "--feed b -o old" << QStringList{"old"};
    QTest::newRow("ONNX with external data") << "onnx" << "--rename y=z -o old" << QStringList{"old"};
    QTest::newRow("head and tail") << "legacy" << "--target b -o old --tail rest" << QStringList{"old", "rest"};
}

Save fetchSave()
{
    QFETCH(QString, layout);
    QFETCH(QString, flags);
    QFETCH(QStringList, destinations);
    std::vector<std::string> names;
    for (const QString& name : destinations) {
        names.push_back(name.toStdString());
    }
    return {layout, flags, names};
}

bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool isAll(std::string_view states, char state)
{
    return states.find_first_not_of(state) == std::string_view::npos;
}

} // namespace

class TestNothingLost : public QObject {
    Q_OBJECT

    /// Fails each call in turn, until the save gets through without meeting the fault.
    static void tryEveryCall(const QString& fault, const std::string& cause)
    {
        Save save = fetchSave();
        int refusals = 0;
        for (int call = 1;; ++call) {
            const ProgramRun run = save.run(fault, call);
            const std::string states = save.states();
            const std::string where = fmt::format("call {}: {} {}", call, states, run.error);
            if (run.exitCode == 0) {
                QVERIFY2(isAll(states, 'n'), where.c_str());
                if (!holds(run.error, "\a")) {
                    break;
                }
                continue;
            }
            ++refusals;
            QVERIFY2(run.exitCode == 2 && run.out.empty() && holds(run.error, cause), where.c_str());
            if (fault == "read-only") {
                // Nothing can be undone either, so it is as if the process had been killed, but it can tell.
                QVERIFY2(!holds(states, "!") && !(holds(states, "o") && holds(states, "n")), where.c_str());
                const bool hadFiles = QTest::currentDataTag() != std::string_view("into a new folder");
                QVERIFY2(isAll(states, 'o') || !hadFiles || holds(run.error, "shears-old-"), where.c_str());
            } else {
                QVERIFY2(isAll(states, 'o') && save.leftNoTrace(), where.c_str());
            }
        }
        QVERIFY(refusals >= 8);
        qInfo("refused at %d calls", refusals);
    }

private slots:
    void aKillLeavesTheOldModelOrTheNewOrNoProgram_data() { addSaves(); }
    void aKillLeavesTheOldModelOrTheNewOrNoProgram()
    {
        Save save = fetchSave();
        std::string seen;
        int call = 1;
        for (; save.run("kill", call).exitCode == -1; ++call) {
            const std::string states = save.states();
            QVERIFY2(!holds(states, "!") && !(holds(states, "o") && holds(states, "n")),
                     fmt::format("call {}: {}", call, states).c_str());
            seen += states;
            if (states.front() == 'a' && shears::isFolder(save.folder("old")) && filesOf(save.folder("old")).empty()) {
                VERIFY_CONTAINS(errorOf(Document::open(save.folder("old"))), "was cut off; to get the old model back");
            }
        }
        QVERIFY2(holds(seen, "o") && holds(seen, "a") && holds(seen, "n"), seen.c_str());
        qInfo("killed at %d calls", call - 1);
    }

    void aFullDiskChangesNothing_data() { addSaves(); }
    void aFullDiskChangesNothing() { tryEveryCall("full", "No space left on device"); }

    void oneFailedCallChangesNothing_data() { addSaves(); }
    void oneFailedCallChangesNothing() { tryEveryCall("once", "Input/output error"); }

    void aDiskThatTurnsReadOnlyKeepsTheOldFiles_data() { addSaves(); }
    void aDiskThatTurnsReadOnlyKeepsTheOldFiles() { tryEveryCall("read-only", "Read-only file system"); }

    void aSourceThatChangedOrWentIsNamed_data()
    {
        QTest::addColumn<QString>("layout");
        QTest::addColumn<QString>("file");
        QTest::newRow("combined") << "pir" << "model.pdiparams";
        QTest::newRow("per variable") << "per-variable" << "v";
        QTest::newRow("external") << "onnx" << "w.bin";
    }

    void aSourceThatChangedOrWentIsNamed()
    {
        QFETCH(QString, layout);
        QFETCH(QString, file);
        const Scratch scratch;
        writeModel(layout, scratch / "source", 1);
        writeModel(layout, scratch / "old", 2);
        const Files old = filesOf(scratch / "old");
        const auto document = must(Document::open(scratch / "source"));
        const auto save = [&] {
            return saveCut(*document, must(document->plan({})), scratch / "old", {.replace = true});
        };
        const Path weights = scratch / "source" / file.toStdString();

        // Of the same size, as after more training.
        const auto opened = fs::last_write_time(weights);
        writeFile(weights, bytesOf(scratch / "old" / file.toStdString()));
        fs::last_write_time(weights, opened + std::chrono::seconds(1));
        VERIFY_CONTAINS(errorOf(save()), file.toStdString() + "' has changed since the model was opened");
        fs::remove(weights);
        VERIFY_CONTAINS(errorOf(save()), file.toStdString() + "': No such file");
        QVERIFY(filesOf(scratch / "old") == old);
    }

    void aProgramThatWentIsSavedAsItWasOpened()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, layers);
        const Path program = model.writeTo(scratch / "source");
        const auto document = must(Document::open(program));
        fs::remove(program);
        must(saveCut(*document, must(document->plan({})), scratch / "cut", {}));
        QVERIFY(bytesOf(scratch / "cut/model.pdmodel") == model.programBytes());
    }
};

QTEST_GUILESS_MAIN(TestNothingLost)
#include "test_nothing_lost.moc"
