// Runs the commands of the README and of docs/, as they are written, on small models of the names that they use.

#include "tests/onnx/text_model.h"
#include "tests/safety/program_run.h"

#include <QDirIterator>
#include <QRegularExpression>

using namespace shears::test;
using shears::Path;

namespace {

const QDir checkout(SHEARS_CHECKOUT);

QString textOf(const QString& page)
{
    return QString::fromStdString(bytesOf(shears::toPath(checkout.filePath(page).toStdString())));
}

QStringList pages()
{
    QStringList all = checkout.entryList({"*.md"});
    for (QDirIterator page(checkout.filePath("docs"), {"*.md"}, QDir::Files, QDirIterator::Subdirectories);
         page.hasNext();) {
        all << checkout.relativeFilePath(page.next());
    }
    all.sort();
    return all;
}

QStringList capturesIn(const QString& text, const QString& pattern)
{
    QStringList captures;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(text)) {
        captures << match.captured(1);
    }
    return captures;
}

QStringList commandsOf(const QString& page)
{
    const QString blocks = capturesIn(textOf(page), "(?s)```sh\n(.*?)```").join("");
    return QString(blocks).remove("\\\n").split('\n', Qt::SkipEmptyParts);
}

ProgramRun runLine(const QString& line, const Path& folder)
{
    const QString path = QFileInfo(SHEARS_CLI).path() + ':' + qEnvironmentVariable("PATH");
    return runProgram("sh", {"-c", line}, folder, {{"PATH", path}, {"OMP_NUM_THREADS", "1"}});
}

void writeModels(const Path& folder, const Path& detector)
{
    for (const char* name : {"detector", "retrained"}) {
        for (const char* file : {"model.pdmodel", "model.pdiparams"}) {
            writeFile(folder / name / file, bytesOf(detector / file));
        }
    }
    writeFile(folder / "photo.png", bytesOf(shears::toPath(SHEARS_CHECKOUT) / "resources/example/shapes.png"));
    // The file ends with a float, whose third byte holds the highest bits of its fraction.
    std::string weights = bytesOf(detector / "model.pdiparams");
    weights[weights.size() - 2] ^= 0x40;
    writeFile(folder / "retrained/model.pdiparams", weights);
    const TestModel ocr(Form::Pir, "input x:float32[-1x3x-1x-1]; y:float32[-1x3x-1x-1] = sigmoid(x); output y");
    QString program = QString::fromStdString(ocr.programBytes());
    writeFile(folder / "inference.json", program.replace("\"y\"", "\"fetch_name_0\"").toStdString());
    const TestModel looping(Form::Legacy, "input h c:bool[1]; while c {\n h = tanh(h); c = any(h)\n}\n output h");
    looping.writeTo(folder / "decoder");
    const char* faces = "g (float[2] x) => (float[2] boxes) { scores = Relu(x) B460 = Abs(x) boxes = Exp(B460) }";
    ::onnx::ModelProto model = onnxModel(faces);
    model.mutable_graph()->mutable_node(1)->set_output(0, "460");
    model.mutable_graph()->mutable_node(2)->set_input(0, "460");
    writeFile(folder / "version-RFB-320.onnx", model.SerializeAsString());
    const char* voice = "g (float[2] x, float[2] sr) => (float[2] output) { output = Add(x, sr) }";
    writeFile(folder / "silero_vad.onnx", onnxModel(voice).SerializeAsString());

    // A run's outputs are its inputs if those are targeted.
    const char* inputs = "shears-cli run detector --target-matching '^(image|im_shape|scale_factor)$' -o in.npz";
    const char* dump = "shears-cli run detector --inputs in.npz --target-matching '^relu' -o dump.npz";
    for (const char* line : {inputs, dump}) {
        if (const ProgramRun run = runLine(line, folder); run.exitCode != 0) {
            throw std::runtime_error(run.error);
        }
    }
}

/// A heading as its links spell it.
QString anchorOf(const QString& heading)
{
    return heading.toLower().remove(QRegularExpression("[^\\p{L}\\p{N}_ -]")).replace(' ', '-');
}

} // namespace

class TestCommands : public QObject {
    Q_OBJECT

    static void addPages()
    {
        QTest::addColumn<QString>("page");
        for (const QString& page : pages()) {
            QTest::newRow(qPrintable(page)) << page;
        }
    }

    /// The commands that hold one of `refused` must answer no for this detector.
    static void runEveryPage(const Path& detector, const QStringList& refused)
    {
        int count = 0;
        for (const QString& page : pages()) {
            std::optional<Scratch> scratch;
            // A line with square brackets is a synopsis.
            for (QString line : commandsOf(page).filter(QRegularExpression(R"(^(\w+=\S+ )?shears(-cli)? [^[])"))) {
                if (!scratch) {
                    writeModels(scratch.emplace().path(), detector);
                }
                // A window would wait for its user, so its picture is asked for instead.
                if (!line.contains("shears-cli") && !line.contains("--export")) {
                    line = line.section('#', 0, 0) + QString(" --export %1.svg").arg(count);
                }
                const ProgramRun run = runLine(line, scratch->path());
                const bool answersNo =
                    std::ranges::any_of(refused, [&line](const QString& part) { return line.contains(part); }) ||
                    line.contains("diff detector/ retrained/");
                QVERIFY2(run.exitCode == (answersNo ? 1 : 0),
                         qPrintable(page + ": " + line + '\n' + (run.out + run.error).c_str()));
                ++count;
            }
        }
        QVERIFY(count > 30);
        qInfo("ran %d commands", count);
    }

private slots:
    void commandsWorkOnTheExample()
    {
        runEveryPage(shears::toPath(SHEARS_CHECKOUT) / "resources/example", {"support detector/ --backend rknn"});
    }

    void commandsWorkOnTheDetectorOfThePictures()
    {
        SAMPLE_OR_SKIP(sample, "blazeface");
        runEveryPage(sample, {"support detector/ --backend paddle2onnx", "support detector/ --backend rknn"});
    }

    /// The rest build, install or measure, and would each take minutes here. The scripts themselves run most of them.
    void scriptsAndToolsExist_data() { addPages(); }
    void scriptsAndToolsExist()
    {
        QFETCH(QString, page);
        for (const QString& script : capturesIn(textOf(page), R"((?<![\w/])(scripts/[\w-]++(?!/)|\.ci/run))")) {
            QVERIFY2(QFileInfo(checkout.filePath(script)).isExecutable(), qPrintable(script));
        }
        for (QString tool : capturesIn(textOf(page), R"(-m (scripts\.tools\.\w+))")) {
            tool.replace('.', '/');
            QVERIFY2(checkout.exists(tool + "/__main__.py") || checkout.exists(tool + ".py"), qPrintable(tool));
        }
        for (const QString& path : capturesIn(textOf(page), R"(`((?:app|core|resources|scripts|tests|ui)/[\w/.]+)`)")) {
            QVERIFY2(checkout.exists(path), qPrintable(path));
        }
    }

    void linksLeadSomewhere_data() { addPages(); }
    void linksLeadSomewhere()
    {
        QFETCH(QString, page);
        for (const QString& link : capturesIn(textOf(page), R"(\]\(((?!http)[^) ]+)\))")) {
            const QString file = link.section('#', 0, 0);
            const QString target = file.isEmpty() ? page : QFileInfo(page).path() + '/' + file;
            QVERIFY2(checkout.exists(target), qPrintable(link));
            if (link.contains('#')) {
                const QStringList headings = capturesIn(textOf(target), "(?m)^#+ (.*)$");
                QVERIFY2(std::ranges::count(headings, link.section('#', 1), anchorOf) > 0, qPrintable(link));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "test_commands.moc"
