// Runs the commands of the README and of docs/, as they are written, on the example and on small models of the names
// that they use.

#include "tests/safety/program_run.h"
#include "tests/support/checks.h"
#include "tests/support/test_model.h"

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

/// This is all that a job page may count on: the example, and a model of Paddle 3.
void writeModelsOfJobs(const Path& folder)
{
    std::filesystem::copy(shears::toPath(SHEARS_CHECKOUT) / "resources/example", folder / "detector");
    const TestModel ocr(Form::Pir, "input x:float32[-1x3x-1x-1]; y:float32[-1x3x-1x-1] = sigmoid(x); output y");
    writeFile(folder / "inference.json", ocr.programBytes());
}

/// The reference pages also name these files, without telling how they are made.
void writeFilesOfReference(const Path& folder)
{
    const TestModel looping(Form::Legacy, "input h c:bool[1]; while c {\n h = tanh(h); c = any(h)\n}\n output h");
    looping.writeTo(folder / "decoder");
    for (const char* line : {"shears-cli edit detector --set-weight conv2d_5.w_0=0 -o retrained",
                             "shears-cli run detector --save-inputs in.npz",
                             "shears-cli run detector --inputs in.npz --target-matching '^relu' -o dump.npz"}) {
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

private slots:
    void commandsWork()
    {
        int count = 0;
        for (const QString& page : pages()) {
            std::optional<Scratch> scratch;
            // A line with square brackets is a synopsis.
            for (QString line : commandsOf(page).filter(QRegularExpression(R"(^(\w+=\S+ )?shears(-cli)? [^[])"))) {
                if (!scratch) {
                    writeModelsOfJobs(scratch.emplace().path());
                    if (page.startsWith("docs/") && !page.startsWith("docs/jobs/")) {
                        writeFilesOfReference(scratch->path());
                    }
                }
                // A window would wait for its user, so its picture is asked for instead.
                if (!line.contains("shears-cli") && !line.contains("--export")) {
                    line = line.section('#', 0, 0) + QString(" --export %1.svg").arg(count);
                }
                const ProgramRun run = runLine(line, scratch->path());
                QVERIFY2(run.exitCode == (line.endsWith("# exits with 1") ? 1 : 0),
                         qPrintable(page + ": " + line + '\n' + (run.out + run.error).c_str()));
                ++count;
            }
        }
        QVERIFY(count > 30);
        qInfo("ran %d commands", count);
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
