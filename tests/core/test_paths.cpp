#include "core/platform/links.h"
#include "core/platform/system.h"
#include "tests/support/checks.h"

#include <QProcess>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* twoSteps = R"(
    input x
    weight w:float32[4]
    a = f(x, w); b = tanh(a)
    output b)";

Result<Path> saveFrom(const Path& source, std::string_view flags, const Path& destination)
{
    const auto document = must(Document::open(source));
    return saveCut(*document, must(document->plan(must(requestOf(*document, flags)))), destination, {.replace = true});
}

} // namespace

class TestPaths : public QObject {
    Q_OBJECT

    const TestModel m_model{Form::Legacy, twoSteps};

private slots:
    void aLongChinesePathOpensAndSaves()
    {
        allowLongPaths();
        const Scratch scratch;
        Path deep = scratch.path();
        while (deep.native().size() < 600) {
            deep /= toPath("模型 测试, one of many folders");
        }
        m_model.writeTo(deep / "source");
        QVERIFY(bytesOf(must(saveFrom(deep / "source", "", deep / toPath("子图")))) == m_model.programBytes());
        // The folder in which the files were prepared is gone again.
        QCOMPARE(must(listFolder(deep / toPath("子图"))).size(), 2U);
        QCOMPARE(must(listFolder(deep)).size(), 2U);
    }

    void anEntryHasOnePathHoweverItIsSpelt()
    {
        const Scratch scratch;
        writeFile(scratch / "a/file", "");
        QVERIFY(entryPath(scratch / "a/../a/./new/x") == resolvedPath(scratch / "a") / "new" / "x");
        QVERIFY(entryPath("x") == resolvedPath(".") / "x");
    }

    void aNameThatIsNotUtf8IsStillAPath() { QVERIFY(toPath("a\xff/b").filename() == "b"); }

    void aFileThatIsOpenElsewhereIsReplacedOrNamed()
    {
        const Scratch scratch;
        m_model.writeTo(scratch / "source");
        const Path old = m_model.writeTo(scratch / "cut");
        const std::ifstream reader(scratch / "cut/model.pdiparams");
        const Result<Path> saved = saveFrom(scratch / "source", "--target a", scratch / "cut");
#ifdef Q_OS_WIN
        VERIFY_CONTAINS(errorOf(saved), "model.pdiparams': another program has it open");
#endif
        QCOMPARE(bytesOf(old) == m_model.programBytes(), !saved);
        QCOMPARE(must(listFolder(scratch / "cut")).size(), 2U);
    }

#ifdef Q_OS_WIN
    void aWorkerDoesNotKeepAFileOpen()
    {
        const Scratch scratch;
        QProcess worker;
        {
            FileWriter writer = must(FileWriter::create(scratch / "a", "a"));
            const FileReader reader = must(FileReader::open(scratch / "a"));
            worker.start("cmd", {"/k"});
            QVERIFY(worker.waitForStarted());
        }
        QVERIFY(!isOpenElsewhere(scratch / "a"));
        QCOMPARE(worker.state(), QProcess::Running);
        worker.kill();
        worker.waitForFinished();
    }

    void drivesDevicesAndStreamsAreNoNamesOfFiles()
    {
        for (const char* name : {"C:", "w:0", "NUL", "com1", ".. ", "a."}) {
            QVERIFY2(!isOrdinaryName(name), name);
        }
        QVERIFY(isOrdinaryName("conv2d_0.w_0") && isOrdinaryName("console"));
    }

    void aNetworkPathKeepsItsServer()
    {
        COMPARE_TEXT(toUtf8(absolutePath(R"(\\server\share\a\..\b)")), R"(\\server\share\b)");
    }
#endif
};

QTEST_APPLESS_MAIN(TestPaths)
#include "test_paths.moc"
