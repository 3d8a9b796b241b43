// Only the public header is used here. The command line is the judge, since real Paddle checks what that saves.

#include <shears/shears.h>

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <future>

using namespace shears;

namespace {

std::filesystem::path pathOf(const QString& text)
{
    return text.toStdU16String();
}

QString textOf(const std::vector<TensorInfo>& tensors)
{
    QStringList lines;
    for (const TensorInfo& tensor : tensors) {
        QStringList sizes;
        for (const std::int64_t size : tensor.shape.value()) {
            sizes << QString::number(size);
        }
        lines << QString::fromStdString(tensor.name + " " + tensor.dtype + " ") + sizes.join(',');
    }
    return lines.join("; ");
}

QMap<QString, QByteArray> filesIn(const QDir& folder)
{
    QMap<QString, QByteArray> files;
    for (const QString& name : folder.entryList(QDir::Files)) {
        QFile file(folder.filePath(name));
        files[name] = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }
    return files;
}

template <typename Action>
QString errorOf(Action action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

} // namespace

class TestLibrary : public QObject {
    Q_OBJECT

    QString place(const QString& name) const
    {
        return m_scratch.filePath(QString("模型 测试/%1/%2").arg(QTest::currentTestFunction(), name));
    }

    void compareWithCommand(const QString& model, const Request& request, const QString& flags)
    {
        const QString own = place(QString("library %1").arg(++m_saves));
        const QString other = place(QString("command %1").arg(m_saves));
        Model::open(pathOf(model)).plan(request).save(pathOf(own));
        QProcess command;
        command.start(SHEARS_CLI, QStringList{"prune", model, "-o", other} + flags.split(' ', Qt::SkipEmptyParts));
        QVERIFY(command.waitForFinished(-1));
        QVERIFY2(command.exitCode() == 0, command.readAllStandardError());
        QVERIFY(!filesIn(own).isEmpty());
        QVERIFY2(filesIn(own) == filesIn(other), qPrintable(flags));
    }

    QTemporaryDir m_scratch;
    int m_saves = 0;
    const Model m_model = Model::open(pathOf(SHEARS_EXAMPLE));

private slots:
    void describesAModel()
    {
        QCOMPARE(m_model.format(), "legacy");
        QCOMPARE(textOf(m_model.inputs()), "image float32 -1,3,128,128; scale_factor float32 -1,2");
        QCOMPARE(textOf(m_model.outputs()),
                 "save_infer_model/scale_0.tmp_0 float32 -1,6; save_infer_model/scale_1.tmp_0 int32 -1");
        QVERIFY(m_model.warnings().empty());
    }

    void describesACut()
    {
        const Cut cut = m_model.plan(Request().feed("scale_factor").target("relu_0.tmp_0"));
        QCOMPARE(textOf(cut.inputs()), "image float32 -1,3,128,128");
        QCOMPARE(textOf(cut.outputs()), "relu_0.tmp_0 float32 -1,8,64,64");
        QVERIFY(cut.unusedFeeds() == std::vector<std::string>{"scale_factor"});
    }

    void savesWhatTheCommandLineSaves()
    {
        compareWithCommand(SHEARS_EXAMPLE, {}, "");
        compareWithCommand(SHEARS_EXAMPLE, Request().before("multiclass_nms3"), "--before multiclass_nms3");
        compareWithCommand(SHEARS_EXAMPLE, Request().startAt("multiclass_nms3"), "--start-at multiclass_nms3");
        compareWithCommand(SHEARS_EXAMPLE, Request().target("relu_0.tmp_0").keepOutputs(),
                           "--target relu_0.tmp_0 --keep-outputs");
        compareWithCommand(SHEARS_EXAMPLE, Request().feed("relu_0.tmp_0", "float16", {-1, 8, 64, 64}),
                           "--feed relu_0.tmp_0 --dtype relu_0.tmp_0=float16 --shape relu_0.tmp_0=-1,8,64,64");
    }

    void savesPublicModelsAsTheCommandLineDoes()
    {
        const QDir models(qEnvironmentVariable("SHEARS_MODELS"));
        if (!models.exists("pir-ifelse") || !models.exists("onnx-mnist") || !models.exists("train-ctr-join")) {
            QSKIP("needs the public models in the folder that SHEARS_MODELS names");
        }
        QCOMPARE(Model::open(pathOf(models.filePath("pir-ifelse"))).format(), "pir");
        compareWithCommand(models.filePath("pir-ifelse"), {}, "");
        QCOMPARE(Model::open(pathOf(models.filePath("onnx-mnist"))).format(), "onnx");
        compareWithCommand(models.filePath("onnx-mnist"), Request().before("0:5"), "--before 0:5");
        compareWithCommand(models.filePath("train-ctr-join"), Request().forInference().target("ctr.tmp_0"),
                           "--for-inference --target ctr.tmp_0");
    }

    void replacesOnlyWhenAsked()
    {
        const auto destination = pathOf(place("子图.pdmodel"));
        QVERIFY(m_model.plan({}).save(destination) == destination);
        const auto whole = filesIn(place(""));
        const Cut cut = m_model.plan(Request().target("relu_0.tmp_0"));
        QVERIFY(errorOf([&] { cut.save(destination); }).contains("exists already"));
        QVERIFY(filesIn(place("")) == whole);
        cut.save(destination, IfExists::Replace);
        QCOMPARE(textOf(Model::open(destination).outputs()), textOf(cut.outputs()));
    }

    void namesTheFilesAndKeepsTheSavingRules()
    {
        const auto program = m_model.plan({}).save(pathOf(place("model")));
        const auto folder = program.parent_path();
        QVERIFY(QFile::copy(place("model/model.pdmodel"), place("model/secrets.yaml")));
        const Cut cut = Model::open(program).plan(Request().target("relu_0.tmp_0"));
        const auto elsewhere = pathOf(place("cut"));
        const auto settings = elsewhere / "infer_cfg.yml";
        QVERIFY(cut.files(elsewhere).written ==
                std::vector({elsewhere / "model.pdmodel", settings, elsewhere / "model.pdiparams"}));
        QVERIFY(cut.files(elsewhere, Contents::ProgramOnly).written ==
                std::vector({elsewhere / "model.pdmodel", settings}));
        QVERIFY(!std::filesystem::exists(elsewhere));

        const Files own = cut.files(folder);
        QVERIFY(own.replaced == std::vector({program, folder / "model.pdiparams"}));
        QVERIFY(QString::fromStdString(own.warnings.at(0)).contains("replaces the source"));

        // This program has the same stem, so it reads the same weights.
        std::filesystem::copy(program, folder / "model.pbtxt");
        QVERIFY(errorOf([&] { cut.save(folder, IfExists::Replace); }).contains("model.pbtxt' reads that file"));
    }

    void takesWeightsFromElsewhere()
    {
        const auto program = m_model.plan({}).save(pathOf(place("model")));
        QVERIFY(QFile::rename(place("model/model.pdiparams"), place("权重")));
        QCOMPARE(Model::open(program).warnings().size(), 1U);
        QVERIFY(Model::open(program, pathOf(place("权重"))).warnings().empty());
    }

    void throwsSentences()
    {
        QVERIFY(errorOf([&] { Model::open(pathOf(place("无"))); }).contains(place("无")));
        QVERIFY(errorOf([&] { m_model.plan(Request().target("nothing")); }).contains("'nothing'"));
        QVERIFY(errorOf([&] { m_model.plan(Request().feed("image", "real", {})); }).contains("not a type"));
        QVERIFY(errorOf([&] { m_model.plan(Request().feed("image", "float32", {-7})); }).contains("not a shape"));
        QVERIFY(errorOf([&] { m_model.plan({}).save({}); }).contains("empty path"));
    }

    void copiesOfARequestAreApart()
    {
        const Request first = Request().target("relu_0.tmp_0");
        Request second = first;
        second.target("image");
        QCOMPARE(m_model.plan(first).outputs().size(), 1U);
        QCOMPARE(m_model.plan(second).outputs().size(), 2U);
    }

    void threadsShareAModel()
    {
        const auto save = [this](const QString& folder) {
            m_model.plan(Request().before("multiclass_nms3")).save(pathOf(folder));
            return filesIn(folder);
        };
        auto other = std::async(std::launch::async, save, place("a"));
        const auto own = save(place("b"));
        QCOMPARE(own.size(), 3);
        QVERIFY(own == other.get());
    }
};

QTEST_GUILESS_MAIN(TestLibrary)
#include "test_library.moc"
