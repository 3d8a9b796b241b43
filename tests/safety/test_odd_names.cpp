#include "core/base/text.h"
#include "core/document/command_text.h"
#include "tests/safety/odd_names.h"
#include "tests/safety/program_run.h"
#include "tests/support/checks.h"

#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>

using namespace shears;
using namespace shears::test;

namespace {

std::string fetchOdd()
{
    QFETCH(QByteArray, odd);
    return odd.toStdString();
}

/// JSON has no way to hold bytes that are not UTF-8.
std::vector<std::string> formatsFor(const std::string& odd)
{
    std::vector<std::string> formats{"legacy", "onnx"};
    if (QByteArray::fromStdString(odd).isValidUtf8()) {
        formats.emplace_back("pir");
    }
    return formats;
}

} // namespace

class TestOddNames : public QObject {
    Q_OBJECT

private slots:
    void aTerminalGetsOnlyText_data() { addOddNames(); }
    void aTerminalGetsOnlyText()
    {
        const std::string odd = fetchOdd();
        for (const std::string& format : formatsFor(odd)) {
            const Scratch scratch;
            writeOddModel(format, odd, scratch / "m");
            writeOddModel(format, "other" + odd, scratch / "other");
            writeFile(scratch / "table", "relu");
            std::string printed;
            for (const QString command :
                 {"info m", "prune m", "prune m --start-at 0:3", "why m QZ", "run m", "support m --backend table",
                  "support m --backend table --report", "prune m --fit table", "diff m other", "edit m --set 0:2.a=1",
                  "convert m --to legacy -o legacy --force"}) {
                const ProgramRun plain = runProgram(SHEARS_CLI, QProcess::splitCommand(command), scratch.path());
                QVERIFY2(plain.exitCode >= 0, qPrintable(command));
                printed += plain.out + plain.error;
                if (format != "legacy") {
                    continue;
                }
                const ProgramRun json =
                    runProgram(SHEARS_CLI, QProcess::splitCommand(command + " --json"), scratch.path());
                QVERIFY2(json.exitCode == 2 || QJsonDocument::fromJson(json.out.c_str()).isObject(), json.out.c_str());
                printed += json.error;
                QVERIFY(std::ranges::all_of(json.out, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
            }
            VERIFY_CONTAINS(printed, printable(odd) + "x");
            for (const QByteArray& line : QByteArray::fromStdString(printed).split('\n')) {
                COMPARE_TEXT(printable(line.toStdString()), line.toStdString());
                // A name that was broken over lines, or taken as a format, would show its end without its start.
                QVERIFY2(line.count(oddEnding) == line.count(printable(odd).c_str()) || line.contains("'QZ'"), line);
            }
        }
    }

    void aCopiedCommandSavesTheSameCut_data() { addOddNames(); }
    void aCopiedCommandSavesTheSameCut()
    {
        const QString shell = QStandardPaths::findExecutable("bash");
        if (shell.isEmpty()) {
            QSKIP("needs bash");
        }
        const std::string odd = fetchOdd();
        for (const std::string format : {"legacy", "onnx"}) {
            const Scratch scratch;
            const Path program = writeOddModel(format, odd, scratch / "it's a $model");
            const auto document = must(Document::open(program));
            Request request;
            Diagnostics warnings;
            request.feeds.push_back({must(document->names().findValue(odd + "a", Purpose::Feed, warnings))});
            request.targets.push_back({must(document->names().findValue(odd + "b", Purpose::Target, warnings))});
            must(saveCut(*document, must(document->plan(request)), scratch / "window", {}));

            const std::string command = commandFor(*document, request, {"copied"}, Shell::Posix);
            const QString path = QFileInfo(SHEARS_CLI).path();
            const ProgramRun run = runProgram(shell, {"-c", command.c_str()}, scratch.path(), {{"PATH", path}});
            QVERIFY2(run.exitCode == 0, (command + run.error).c_str());
            QVERIFY(bytesOf(scratch / "copied" / program.filename()) ==
                    bytesOf(scratch / "window" / program.filename()));
            QCOMPARE(must(listFolder(scratch.path())).size(), 3U);
            COMPARE_TEXT(namesOf(must(Document::open(scratch / "copied"))->program().outputs), odd + "b");
        }
    }

    void aWeightsFileStaysInItsFolder_data() { addOddNames(); }
    void aWeightsFileStaysInItsFolder()
    {
        const std::string odd = fetchOdd();
        const Scratch scratch;
        const Path folder = scratch / "a/b/m";
        writeOddModel("legacy", odd, folder);
        std::error_code cannotBeNamed;
        std::filesystem::rename(folder / "model.pdiparams", folder / toPath(odd + "w"), cannotBeNamed);
        if (cannotBeNamed) {
            QSKIP("no file can have this name here");
        }
        const std::string weights = bytesOf(folder / toPath(odd + "w"));
        const auto document = must(Document::open(folder));
        const bool isPlain = printable(odd) == odd && odd.find_first_of("/\\") == std::string::npos;
        QCOMPARE(document->model().weights.found(), isPlain);

        const Scratch destination;
        must(saveCut(*document, must(document->plan({})), destination / "a/b/cut", {}));
        const std::string files = filesIn(destination.path());
        QCOMPARE(QByteArray::fromStdString(files).count(oddEnding), isPlain ? 1 : 0);
        QVERIFY(!isPlain || bytesOf(destination / "a/b/cut" / toPath(odd + "w")) == weights);
    }

    void aWeightCannotBeRenamedOutOfItsFolder()
    {
        const Scratch scratch;
        const std::string weight = fmt::format("a{}w", oddEnding);
        writeOddModel("legacy", fmt::format("a{}", oddEnding), scratch / "m");
        std::filesystem::rename(scratch / "m/model.pdiparams", scratch / "m" / weight);
        const std::string before = filesIn(scratch.path());
        for (const QString name : {"../w", "/w", "a/../../w", "a\\w", ".", "model.pdmodel"}) {
            const ProgramRun run = runProgram(
                SHEARS_CLI, {"edit", "m", "--rename", QString::fromStdString(weight) + "=" + name, "-o", "cut"},
                scratch.path());
            QVERIFY2(run.exitCode == 2, qPrintable(name));
            COMPARE_TEXT(filesIn(scratch.path()), before);
        }
    }
};

QTEST_GUILESS_MAIN(TestOddNames)
#include "test_odd_names.moc"
