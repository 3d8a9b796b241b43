#include "tests/structure/networks.h"
#include "tests/support/checks.h"
#include "tests/ui/models.h"

#include <QDir>
#include <QImage>
#include <QProcess>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace shears;
using namespace shears::test;

class TestExport : public QObject {
    Q_OBJECT

    /// Returns the exit code, and keeps stderr.
    int run(const QString& arguments)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            environment.remove(name);
        }
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(QString::fromStdString(toUtf8(m_scratch->path())));
        process.start(SHEARS_WINDOW, QProcess::splitCommand(arguments));
        const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
        m_error = process.readAllStandardError().toStdString();
        return ended ? process.exitCode() : -1;
    }

    /// The content of each text element; nothing if the file is not well-formed.
    QStringList textsOf(std::string_view svg) const
    {
        QStringList texts;
        QXmlStreamReader reader(QByteArray::fromStdString(bytesOf(*m_scratch / svg)));
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
                texts.append(reader.readElementText());
            }
        }
        return reader.hasError() ? QStringList() : texts;
    }

    void write(std::string_view sketch) { TestModel(Form::Legacy, sketch).writeTo(*m_scratch / "m"); }

    std::optional<Scratch> m_scratch;
    std::string m_error;

private slots:
    void init() { m_scratch.emplace(); }

    void writesEachFormatWithoutADisplay()
    {
        write(detector);
        for (const QString file : {"图 1.SVG", "a.png", "a.pdf", "a.dot"}) {
            QCOMPARE(run("m --export \"" + file + '"'), 0);
            COMPARE_TEXT(m_error, "");
        }
        QVERIFY(textsOf("图 1.SVG").contains("conv2d") && textsOf("图 1.SVG").contains("scaled"));
        QVERIFY(QImage::fromData(QByteArray::fromStdString(bytesOf(*m_scratch / "a.png"))).height() > 500);
        QVERIFY(bytesOf(*m_scratch / "a.pdf").starts_with("%PDF"));
        VERIFY_CONTAINS(bytesOf(*m_scratch / "a.dot"), "label=\"nms\"");
    }

    void drawsABlockACutOrAFold()
    {
        write(looping);
        QCOMPARE(run("m --block 1 --export loop.svg"), 0);
        QVERIFY(textsOf("loop.svg").contains("sigmoid") && !textsOf("loop.svg").contains("tanh"));
        QCOMPARE(run("m --target seed --only-kept --export cut.svg"), 0);
        QVERIFY(textsOf("cut.svg").contains("exp") && !textsOf("cut.svg").contains("tanh"));

        write(layers(100));
        QCOMPARE(run("m --export folded.svg"), 0);
        QCOMPARE(textsOf("folded.svg").filter(QRegularExpression("^100 × ")).size(), 1);
        QCOMPARE(run("m --no-fold --export whole.svg"), 0);
        QCOMPARE(textsOf("whole.svg").count("softmax"), 100);
    }

    void drawsTheLevelThatIsAskedFor()
    {
        write(pyramidDetector());
        QCOMPARE(run("m --export first.svg"), 0);
        for (const QString level : {"architecture", "layers", "ops"}) {
            QCOMPARE(run(QString("m --level %1 --export %1.svg").arg(level)), 0);
        }
        QCOMPARE(textsOf("first.svg"), textsOf("architecture.svg"));
        QVERIFY(textsOf("architecture.svg").contains("neck") && !textsOf("architecture.svg").contains("conv2d"));
        QVERIFY(textsOf("layers.svg").contains("conv2d"));
        QVERIFY(textsOf("layers.svg").size() < textsOf("ops.svg").size());
    }

    void namesStayText()
    {
        std::string program =
            TestModel(Form::Legacy, "input x; AAAAAAAAAAAA = f(x); output AAAAAAAAAAAA").programBytes();
        const std::string hostile = "</text>&\"]\\N";
        for (std::size_t at = 0; (at = program.find("AAAAAAAAAAAA")) != std::string::npos;) {
            program.replace(at, hostile.size(), hostile);
        }
        writeFile(*m_scratch / "m.pdmodel", program);
        QCOMPARE(run("m.pdmodel --export a.svg"), 0);
        QVERIFY(textsOf("a.svg").contains(QString::fromStdString(hostile)));
        QCOMPARE(run("m.pdmodel --export a.dot"), 0);
        VERIFY_CONTAINS(bytesOf(*m_scratch / "a.dot"), "</text>&amp;\\\"]\\\\N");
    }

    void aPictureNeverReplacesAFileOfTheModel()
    {
        const TestModel model(Form::Legacy, "input x; weight w; y = mul(x, Y=w); output y");
        model.writeTo(*m_scratch / "m");
        writeFile(*m_scratch / "weights.png", model.weightBytes());
        QCOMPARE(run("m --weights weights.png --export weights.png --force"), 2);
        VERIFY_CONTAINS(m_error, "reads that file");
        QVERIFY(bytesOf(*m_scratch / "weights.png") == model.weightBytes());
    }

    void refusesWithASentence_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("two models") << "m m --export a.svg" << "Flags apply to one model";
        QTest::newRow("level") << "m --level parts --export a.svg" << "architecture";
        QTest::newRow("format") << "m --export a.gif" << "name a .svg";
        QTest::newRow("block") << "m --block 3 --export a.png" << "there is no block 3";
        QTest::newRow("model") << "missing --export a.png" << "missing";
        QTest::newRow("name") << "m --target h1000x --export a.png" << "h1000x";
        QTest::newRow("size") << "m --no-fold --export a.png" << "too large for PNG; export it as SVG";
        QTest::newRow("taken") << "m --export old.png" << "--force";
#ifndef Q_OS_WIN
        QTest::newRow("display") << "m" << "no display";
#endif
    }
    void refusesWithASentence()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, cause);
        write(layers(300));
        writeFile(*m_scratch / "old.png", "mine");
        QCOMPARE(run(arguments), 2);
        VERIFY_CONTAINS(m_error, cause.toStdString());
        QCOMPARE(std::ranges::count(m_error, '\n'), 1);
        QCOMPARE(must(listFolder(m_scratch->path())).size(), 2U);
        COMPARE_TEXT(bytesOf(*m_scratch / "old.png"), "mine");
    }

    void anInterruptedWindowLeavesNothingUnpacked_data()
    {
        QTest::addColumn<QString>("signal");
        QTest::newRow("logout") << "TERM";
        QTest::newRow("Ctrl+C") << "INT";
        QTest::newRow("closed terminal") << "HUP";
    }
    void anInterruptedWindowLeavesNothingUnpacked()
    {
        QFETCH(QString, signal);
#ifdef Q_OS_WIN
        QSKIP("Windows has no signal that asks a window to end.");
#endif
        write(layers(2));
        const QString folder = QString::fromStdString(toUtf8(m_scratch->path()));
        QCOMPARE(QProcess::execute("tar", {"cf", folder + "/m.tar", "-C", folder, "m"}), 0);
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("QT_QPA_PLATFORM", "offscreen");
        for (const char* name : {"TMPDIR", "XDG_CONFIG_HOME"}) {
            environment.insert(name, folder);
        }
        QProcess window;
        window.setProcessEnvironment(environment);
        // The test itself may run under nohup.
        window.start("env", {"--default-signal", SHEARS_WINDOW, folder + "/m.tar"});
        const auto unpacked = [&] { return QDir(folder).entryList({"shears-*"}).size(); };
        QTRY_COMPARE_WITH_TIMEOUT(unpacked(), 1, 60'000);
        QProcess::execute("sh", {"-c", QString("kill -%1 %2").arg(signal).arg(window.processId())});
        QVERIFY(window.waitForFinished());
        QCOMPARE(unpacked(), 0);
    }
};

QTEST_GUILESS_MAIN(TestExport)
#include "test_export.moc"
