#include "core/formats/legacy/legacy.h"
#include "core/formats/weights_reader.h"
#include "core/prune/advice.h"
#include "core/prune/boundaries.h"
#include "core/prune/why.h"
#include "tests/support/checks.h"

#include <QJsonDocument>

#include <random>

using namespace shears;
using namespace shears::test;
using namespace std::string_literals;

namespace {

constexpr const char* looping = R"(
    input x n:int64[-1]
    weight w:float32[3x3] b:float32[3]
    h = layer(x, w, b) rate=0.5 mode="same" is_test=true
    c:bool[1] = less_than(h, n)
    while c {
        if c {; h = relu(h); }
        c = less_than(h, n)
    }
    output h)";

std::string summaryOf(const Document& document)
{
    const Program& program = document.program();
    std::vector<std::string> parts{namesOf(program.inputs), namesOf(program.outputs)};
    for (const BlockId block : program.blocks.ids()) {
        parts.push_back(listing(program, block));
    }
    return joined(parts, " | ");
}

std::string replaced(const std::string& text, const char* from, const char* to)
{
    return QByteArray::fromStdString(text).replace(from, to).toStdString();
}

std::string record(std::string_view shape, DType dtype = DType::Float32)
{
    const Type type{.dtype = dtype, .shape = parseShape(shape)};
    return denseRecordHeader(type) + std::string(static_cast<std::size_t>(estimatedBytes(type, 1)), 'v');
}

void tryCut(const Document& document, const Request& request)
{
    const auto plan = document.plan(request);
    if (!plan) {
        return;
    }
    std::ignore = feedsToComplete(document.program(), document.flow(), *plan);
    for (const CutEnd& input : plan->inputs) {
        std::ignore = explain(document.program(), *plan, input.value);
        std::ignore = retargetWithout(document.program(), document.flow(), request, *plan, input.value);
    }
    try {
        std::ignore = cutBytes(document, *plan);
    } catch (const std::runtime_error&) {
        // Refusing to save is a fine answer.
    }
}

/// Does with damaged bytes all that a user might. Returns whether they opened.
bool opensAndSurvives(const std::string& bytes)
{
    auto model = readModel(bytes, "damaged");
    if (!model) {
        return false;
    }
    const Document document(std::move(*model));
    const Program& program = document.program();
    for (const OpId op : program.ops.ids()) {
        std::ignore = program.attributes(op);
        for (const auto boundary : {valuesBefore, valuesAfter, valuesToStartAt, valuesAcross}) {
            std::ignore = boundary(program, document.flow(), op);
        }
    }
    tryCut(document, {});
    tryCut(document, {.forInference = true});
    tryCut(document, {.rules = Rules::Paddle});
    if (const std::size_t count = program.values.size(); count > 0) {
        const std::size_t draw = std::hash<std::string>()(bytes);
        const ValueId feed(draw % count);
        const ValueId target(draw / count % count);
        std::ignore = outerResultsOf(program, document.flow(), target);
        tryCut(document, {.feeds = {{feed}}, .targets = {{target}}, .keepOutputs = true});
    }
    return true;
}

} // namespace

class TestOpening : public QObject {
    Q_OBJECT

private slots:
    void programIsRead_data() { addBothForms(); }
    void programIsRead()
    {
        QFETCH(Form, form);
        const TestModel model(form, looping);
        const Program& program = model.document()->program();
        COMPARE_TEXT(namesOf(program.inputs), "x n");
        COMPARE_TEXT(namesOf(program.outputs), "h");
        COMPARE_TEXT(fullText(program.typeOf(program.inputs.back().value)), "int64 ?");
        QCOMPARE(program.blocks[BlockId(1)].owner, model.op("while"));
        QCOMPARE(program.blocks[BlockId(2)].parent, BlockId(1));
        std::vector<std::string> attributes;
        for (const Attribute& attribute : program.attributes(model.op("layer"))) {
            attributes.push_back(attribute.name + "=" + valueText(attribute));
        }
        COMPARE_TEXT(joined(attributes), "rate=0.5 mode=same is_test=true");
        QCOMPARE(model.document()->totalWeightSize(), 48U);
        COMPARE_TEXT(joined(model.document()->warnings()), "");
    }

    void endsAreInferredWithoutFeedAndFetchOps()
    {
        const TestModel model(Form::Legacy, "weight w; a, spare = f(y, w); b = g(a, x); c = h(a)");
        COMPARE_TEXT(namesOf(model.document()->program().inputs), "y x");
        COMPARE_TEXT(namesOf(model.document()->program().outputs), "b c");
    }

    void textFormHasTwoSpellings()
    {
        const TestModel model(Form::Legacy, looping);
        for (const auto spelling : {legacy::Spelling::Paddle2, legacy::Spelling::Paddle3}) {
            const std::string text = legacy::binaryToText(model.programBytes(), spelling);
            VERIFY_CONTAINS(text.c_str(), spelling == legacy::Spelling::Paddle2 ? "lod_tensor {" : "dense_tensor {");
            for (const std::string& saved : {text, "\xef\xbb\xbf# A note\r\n" + replaced(text, "\n", "\r\n"),
                                             replaced(text, ": ", ":"), replaced(text, "\n", " ")}) {
                QVERIFY(must(readModel(saved, "text")).program.source == model.programBytes());
            }
        }
        VERIFY_CONTAINS(errorOf(readModel("blocks {\n idx: 0\n colour: 3\n}", "text")), "line 3");
    }

    void jsonMayBeLaidOutInAnyWay()
    {
        const TestModel model(Form::Pir, looping);
        const std::string& json = model.programBytes();
        const std::string indented = QJsonDocument::fromJson(QByteArray::fromStdString(json)).toJson().toStdString();
        const std::size_t split = json.find(R"(,"program")");
        const std::string reordered =
            fmt::format("{{{},{}}}", json.substr(split + 1, json.size() - split - 2), json.substr(1, split - 1));
        const auto cutOf = [](const Document& document) {
            return summaryOf(*reopenedCut(document, must(document.plan(must(requestOf(document, "--feed %5"))))));
        };
        for (const std::string& text : {indented, "\xef\xbb\xbf" + replaced(indented, "\n", "\r\n"), reordered}) {
            const Document document(must(readModel(text, "model.json")));
            COMPARE_TEXT(summaryOf(document), summaryOf(*model.document()));
            COMPARE_TEXT(cutOf(document), cutOf(*model.document()));
        }
        VERIFY_CONTAINS(errorOf(readModel(json + json, "twice.json")), "more text follows");
    }

    void anyPartOfAModelMayBePicked_data() { addBothForms(); }
    void anyPartOfAModelMayBePicked()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const Path folder = scratch / "我的 模型";
        const Path program = TestModel(form, looping).writeTo(folder);
        writeFile(folder / "config.json", R"({"threshold": 0.5})");
        for (const Path& picked : {folder, folder / "", program, folder / "model.pdiparams"}) {
            const auto document = must(Document::open(picked));
            QVERIFY(isSameFile(document->model().programFile, program));
            QCOMPARE(document->model().weights.records.size(), 2U);
        }
        VERIFY_CONTAINS(errorOf(Document::open(folder / "model")), "did you mean");
        VERIFY_CONTAINS(errorOf(Document::open(scratch.path())), "folders inside it: '我的 模型'");
    }

    void aProgramKeepsTheLetterCaseOfItsFile()
    {
        const Scratch scratch;
        const Path program = TestModel(Form::Legacy, looping).writeTo(scratch.path());
        const Path typed = scratch / "MODEL.PDMODEL";
        const bool isOneFile = isFile(typed);
        writeFile(typed, bytesOf(program));
        COMPARE_TEXT(toUtf8(must(openModel(typed)).programFile), toUtf8(isOneFile ? program : typed));
        COMPARE_TEXT(toUtf8(must(openModel(program)).programFile), toUtf8(program));
    }

    void weightsAreFoundUnderTheirUsualNames()
    {
        const TestModel model(Form::Legacy, looping);
        for (const char* name : {"NET.PdiParams", "__params__", "params"}) {
            const Scratch scratch;
            writeFile(scratch / "net.bin", model.programBytes());
            writeFile(scratch / name, model.weightBytes());
            QVERIFY(isSameFile(must(openModel(scratch.path())).weights.location, scratch / name));
        }
        const Scratch scratch;
        writeFile(scratch / "a/__model__", model.programBytes());
        writeFile(scratch / "b/w", record("3,3"));
        writeFile(scratch / "b/b", record("3"));
        VERIFY_CONTAINS(joined(weightWarnings(must(openModel(scratch / "a")))), "No weights were found");
        QCOMPARE(must(openModel(scratch / "a", scratch / "b")).weights.payloadSize(), 48U);
        VERIFY_CONTAINS(errorOf(openModel(scratch / "a", scratch / "a")), "holds none of the weights");
    }

    void severalProgramsAreListed()
    {
        const Scratch scratch;
        TestModel(Form::Legacy, looping).writeTo(scratch.path());
        TestModel(Form::Pir, looping).writeTo(scratch.path());
        VERIFY_CONTAINS(errorOf(openModel(scratch.path())), "'model.json' and 'model.pdmodel'");
    }

    void wrongFilesAreExplained_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* says, const std::string& content) {
            QTest::newRow(says) << QByteArray::fromStdString(content) << says;
        };
        row("is empty", "");
        row("Python pickle", "\x80\x04\x95 state");
        row("Paddle Lite", "\x02\x00v2.10\x00\x00"s);
        row("unpack it", "Rar!\x1a");
        row("git lfs pull", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n");
        row("web page", "\n<!DOCTYPE html>");
        row("UTF-16", "\xff\xfe{\x00"s);
        row("not a Paddle program", R"({"layers": []})");
        row("cut short or damaged", "\x08\x07\x12\x04made");
        row("no program lies beside it", record("2"));
        row("damaged or encrypted", "Dear reader,");
    }

    void wrongFilesAreExplained()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, says);
        const Scratch scratch;
        writeFile(scratch / "model.pdmodel", content.toStdString());
        for (const Path& picked : {scratch / "model.pdmodel", scratch.path()}) {
            VERIFY_CONTAINS(errorOf(openModel(picked)), says.toStdString());
            VERIFY_CONTAINS(errorOf(openModel(picked)), "model.pdmodel'");
        }
    }

    void wrongWeightsAreNamed_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* says, const std::string& content) {
            QTest::newRow(says) << QByteArray::fromStdString(content) << says;
        };
        const std::string right = record("3") + record("3,3");
        row("ends too early, and lacks the weight 'w'", record("3"));
        row("is cut short, and lacks the weight 'w'", right.substr(0, right.size() - 1));
        row("float32 3×4 for the weight 'w'", record("3") + record("3,4"));
        row("int64 3 for the weight 'b'", record("3", DType::Int64) + record("3,3"));
        row("more than the program's weights", right + record("1"));
        row("no tensor where the weight 'w'", record("3") + std::string(80, 'x'));
        row("Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n");
    }

    void wrongWeightsAreNamed()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, says);
        const Scratch scratch;
        TestModel(Form::Pir, looping).writeTo(scratch.path());
        writeFile(scratch / "model.pdiparams", content.toStdString());
        const auto document = must(Document::open(scratch.path()));
        VERIFY_CONTAINS(joined(document->warnings()), says.toStdString());
        VERIFY_CONTAINS(errorOf(saveCut(*document, must(document->plan({})), scratch / "cut", {})), says.toStdString());
        QVERIFY(!isTaken(scratch / "cut"));
    }

    void weightNamesCannotLeaveTheFolder()
    {
        for (const char* name : {"../w", "/w", "a/../../w", "a\\w", "", "."}) {
            QVERIFY2(!fileOfWeight(name), name);
        }
        QVERIFY(fileOfWeight("layer/w") == Path("layer/w"));
    }

    void truncatedProgramsAreRefused_data() { addBothForms(); }
    void truncatedProgramsAreRefused()
    {
        QFETCH(Form, form);
        const std::string bytes = TestModel(form, looping).programBytes();
        std::size_t opened = 0;
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            opened += opensAndSurvives(bytes.substr(0, size)) ? 1 : 0;
        }
        // A legacy program that ends just before its version is as whole as one that never had a version.
        QCOMPARE(opened, form == Form::Legacy ? 1U : 0U);
    }

    void damagedProgramsDoNoHarm_data() { addBothForms(); }
    void damagedProgramsDoNoHarm()
    {
        QFETCH(Form, form);
        const std::string bytes = TestModel(form, looping).programBytes();
        const std::string likely = form == Form::Pir ? "0123456789-[]{}\",:%pIO" : "\0\1\2\3\x08\x12\x7f\xff chnx"s;
        std::mt19937 random(7);
        constexpr std::size_t rounds = 6000;
        std::size_t opened = 0;
        for (std::size_t round = 0; round < rounds; ++round) {
            std::string damaged = bytes;
            for (std::size_t count = 1 + random() % 3; count > 0; --count) {
                damaged[random() % damaged.size()] = likely[random() % likely.size()];
            }
            opened += opensAndSurvives(damaged) ? 1 : 0;
        }
        QVERIFY(opened > 0 && opened < rounds);
    }

    void deepNestingIsRefused()
    {
        std::string json = R"({"base_code":{"magic":"pir"},"program":{"regions":[)";
        std::string ends = "]}}";
        for (int depth = 0; depth < 150; ++depth) {
            json += "{\"blocks\":[{\"ops\":[{\"#\":\"1.if\",\"regions\":[";
            ends.insert(0, "]}]}]}");
        }
        VERIFY_CONTAINS(errorOf(readModel(json + ends, "deep.json")), "nested more than 100 deep");
    }

    void realModelsOpenAndAreSavedAsTheyWere()
    {
        const std::vector<std::string> names = paddleSamples();
        if (names.empty()) {
            QSKIP("needs the public models in the folder that SHEARS_MODELS names");
        }
        std::vector<std::string> changed;
        std::size_t compared = 0;
        for (const std::string& name : names) {
            const auto document = must(Document::open(sampleModel(name)));
            const Program& program = document->program();
            COMPARE_TEXT(joined(document->model().weights.problems) + joined(program.warnings), "");
            const Plan plan = must(document->plan({}));
            const Program cut = reopenedCut(*document, plan)->program();
            QCOMPARE(countedOps(cut), plan.opCount);
            if (cut.ops.size() == program.ops.size() && cut.variables.size() == program.variables.size()) {
                ++compared;
                if (cut.source != program.source) {
                    changed.push_back(name);
                }
            }
        }
        QVERIFY(compared > 0);
        COMPARE_TEXT(joined(changed), "");
    }

    void aParameterThatIsNotPersistableIsNoWeight()
    {
        const Scratch scratch;
        const TestModel model(Form::Pir, "input x; weight state w; y = rnn(x, state, w); output y");
        std::string program = model.programBytes();
        program.replace(program.find(R"("OA":[1,0,1])"), 12, R"("OA":[0,1,0])");
        writeFile(scratch / "model.json", program);
        writeFile(scratch / "model.pdiparams", model.weightBytes().substr(model.weightBytes().size() / 2));
        const auto document = must(Document::open(scratch.path()));
        COMPARE_TEXT(joined(document->warnings()), "");
        QCOMPARE(document->model().weights.records.size(), 1U);
    }
};

QTEST_APPLESS_MAIN(TestOpening)
#include "test_opening.moc"
