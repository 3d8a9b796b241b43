// `shears-cli run` on pictures and on arrays as people have them.

#include "tests/safety/program_run.h"
#include "tests/support/checks.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace shears;
using namespace shears::test;

class TestPictureCommands : public QObject {
    Q_OBJECT

    ProgramRun run(const QString& arguments) const
    {
        const QString home = QString::fromStdString(toUtf8(*m_scratch / "home"));
        const QString temporary = QString::fromStdString(toUtf8(*m_scratch / "tmp"));
        return runProgram("sh", {"-c", QString(arguments).replace("shears-cli", "'" SHEARS_CLI "'")}, m_scratch->path(),
                          {{"HOME", home}, {"TMPDIR", temporary}, {"LC_ALL", "C"}});
    }

    std::optional<Scratch> m_scratch;

private slots:
    void init()
    {
        m_scratch.emplace();
        std::filesystem::copy(toPath(SHEARS_CHECKOUT) / "resources/example", *m_scratch / "检测");
        std::filesystem::create_directory(*m_scratch / "tmp");
    }

    void theExampleFindsItsShapesFromAnArchive()
    {
        const ProgramRun done =
            run("tar czf 模型.tgz 检测 && shears-cli run 模型.tgz --picture 检测/shapes.png --draw a.webp "
                "--save-inputs in.npz -o a.npz --json");
        QVERIFY2(done.exitCode == 0, done.error.c_str());
        const QJsonObject answer = QJsonDocument::fromJson(QByteArray::fromStdString(done.out)).object();
        const QJsonArray found = answer["result"]["found"].toArray();
        QCOMPARE(found.size(), 5);
        QVERIFY(answer["diagnostics"].toArray().isEmpty());
        // The square was drawn from 226, 40 to 314, 128.
        const auto square = std::ranges::find_if(found, [](const QJsonValue& one) { return one["label"] == "square"; });
        for (int side = 0; const double edge : {226, 40, 314, 128}) {
            QVERIFY(std::abs((*square).toObject()["box"].toArray()[side++].toDouble() - edge) < 10);
        }
        // Qt makes a runtime folder there, where the session has none.
        QCOMPARE(run("ls tmp | grep -v ^runtime-").out, "");
        QCOMPARE(run("shears-cli run 检测 --inputs in.npz -o b.npz && cmp a.npz b.npz").exitCode, 0);
        VERIFY_CONTAINS(run("shears-cli run 检测 --picture a.webp").out, "a.webp, resized to 96×128");
    }

    void boxesStayInPlaceWhenTheFactorIsRenamedOrFrozen()
    {
        const auto boxesOf = [this](const QString& edit) {
            const QString command = "shears-cli edit 检测 %1 -o edited --force >/dev/null && "
                                    "shears-cli run edited --picture 检测/shapes.png | grep -A5 ^Result";
            return run(command.arg(edit)).out;
        };
        const std::string boxes = boxesOf("--rename image=x");
        VERIFY_CONTAINS(boxes, "5 boxes");
        COMPARE_TEXT(boxesOf("--rename scale_factor=sf"), boxes);
        COMPARE_TEXT(boxesOf("--freeze 'scale_factor=[[0.5,0.5]]'"), boxes);
    }

    void anOnnxFileKeepsItsSettingsToItself()
    {
        QCOMPARE(run("shears-cli convert 检测 -o all/a.onnx && shears-cli convert 检测 -o all/b.onnx").exitCode, 0);
        COMPARE_TEXT(run("ls all").out, "a.onnx\na.yml\nb.onnx\nb.yml\n");
        writeFile(*m_scratch / "all/infer_cfg.yml", "Preprocess: []");
        VERIFY_CONTAINS(run("shears-cli run all/b.onnx --picture 检测/shapes.png").out, "from b.yml");
    }

    void aFailedRunWritesNoFile()
    {
        const char* picture = "shears-cli run 检测 --picture 检测/shapes.png --save-inputs in.npz ";
        VERIFY_CONTAINS(run(picture + QString("--target relu_0.tmp_0 --draw a.png")).error, "are not boxes, a mask");
        VERIFY_CONTAINS(run(picture + QString("--draw a.doc")).error, "name a .png or a .jpg");
        VERIFY_CONTAINS(run(picture + QString("-o a.npy")).error, "an .npy holds one array");
        VERIFY_CONTAINS(run(picture + QString("--inputs scale=x.npy")).error, "has no input 'scale'");
        VERIFY_CONTAINS(run("shears-cli run 检测 --picture 检测/infer_cfg.yml").error, "is not a picture");
        QVERIFY(!isTaken(*m_scratch / "in.npz"));
    }

    void theFactorOfAnotherPictureIsNotTakenUnasked()
    {
        const QString picture = "shears-cli run 检测 --picture 检测/shapes.png ";
        QCOMPARE(run(picture + "--save-inputs in.npz").exitCode, 0);
        VERIFY_CONTAINS(run(picture + "--inputs in.npz").error, "Both --picture and 'in.npz' give the input 'image'");
        VERIFY_CONTAINS(run(picture + "--inputs image=in.npz").error, "Both --picture and 'in.npz'");
        VERIFY_CONTAINS(run(picture + "--inputs scale_factor=in.npz").out, "5 boxes");
    }

    void filesAreGivenByNameAndFromTheHomeFolder()
    {
        writeFile(*m_scratch / "home/a=b.npy", must(encodeNpy(Tensor::zeros(DType::Float64, {128, 128, 3}))));
        writeFile(*m_scratch / "two.bin", std::string("\0\0\x80\x3f\0\0\x80\x3f", 8));
        const ProgramRun done = run("shears-cli run --inputs 'image=~/a=b.npy' --inputs two.bin 检测 --keep-outputs");
        VERIFY_CONTAINS(done.out + done.error, "was read with its channels last, giving 1×3×128×128");
        VERIFY_CONTAINS(done.out, "The raw bytes for 'scale_factor' were read as float32 1×2");
        QCOMPARE(run("shears-cli prune 检测 --target relu_3.tmp_0 -o=head --tail=~/tail").exitCode, 0);
        VERIFY_CONTAINS(run("shears-cli run 检测 --picture 检测/shapes.png --threshold nan").error, "--threshold");
        QVERIFY(isFile(*m_scratch / "home/tail/model.pdmodel"));
        QCOMPARE(run("shears-cli run head -o x.npy").exitCode, 0);
        QVERIFY(bytesOf(*m_scratch / "x.npy").starts_with("\x93NUMPY"));
    }
};

QTEST_GUILESS_MAIN(TestPictureCommands)
#include "test_picture_commands.moc"
