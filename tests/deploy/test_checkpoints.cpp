#include "tests/deploy/exports.h"
#include "tests/support/pickles.h"

using namespace shears;
using namespace shears::test;

namespace {

std::string arrayOf(const std::vector<float>& elements, int protocol = 4)
{
    return pickledArray("f4", {static_cast<char>(elements.size())},
                        {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(float)}, protocol);
}

constexpr const char* training = R"(
    input x:float32[2]
    weight w:float32[2] rate:float32[1]
    y:float32[2] = add(x, Y=w)
    w = sgd(Param=w, Grad=y, LearningRate=rate) op_role=2
    output y)";

/// A training program with a checkpoint beside it.
class Trained {
public:
    explicit Trained(const std::string& checkpoint, Form form = Form::Legacy)
    {
        TestModel(form, training, std::nullopt).writeTo(m_scratch.path());
        writeFile(m_scratch / "model.pdparams", checkpoint);
    }

    std::shared_ptr<const Document> open(const char* picked = "") const
    {
        return must(Document::open(m_scratch / picked));
    }

    std::string whyItIsNotSaved() const
    {
        const auto saved = saveExport(exportWith(*open(), "--for-inference"), {m_scratch / "saved"});
        return saved ? "saved" : saved.error().message;
    }

private:
    Scratch m_scratch;
};

} // namespace

class TestCheckpoints : public QObject {
    Q_OBJECT

private slots:
    void eachFormGivesTheWeights_data() { addBothForms(); }
    void eachFormGivesTheWeights()
    {
        QFETCH(Form, form);
        const std::string w = arrayOf({-1.5, 3});
        const std::string slices = pickledEntries(
            {{"OriginShape", "K\x02\x85"}, {"slices", "](" + pickledText("a") + pickledText("b") + "e"}});
        for (const PickledEntries& entries : std::vector<PickledEntries>{
                 {{"w", w}},
                 {{"w", arrayOf({-1.5, 3}, 2)}},
                 {{"fc.bias", w},
                  {"w", arrayOf({0, 0})},
                  {"StructuredToParameterName@@", pickledEntries({{"fc.bias", pickledText("w")}})}},
                 {{"fc.bias", "c__builtin__\ntuple\n" + pickledText("w") + w + "\x86\x85R"}},
                 {{"w", "cbuiltins\neval\n" + pickledText("data") + pickledEntries({{"data", w}}) + "\x86R"}},
                 {{"a", arrayOf({-1.5})},
                  {"b", arrayOf({3})},
                  {"UnpackBigParamInfor@@", pickledEntries({{"w", slices}})}}}) {
            const Trained trained(checkpointOf(entries), form);
            QVERIFY(trained.open()->warnings().empty());
            for (const char* goal : {"", " --to onnx"}) {
                const Saved saved(*trained.open("model.pdparams"), std::string("--for-inference") + goal);
                QCOMPARE(saved.run({floats({1, 1})}), (std::vector{-0.5, 4.0}));
            }
        }
    }

    void allElseIsRefused()
    {
        const auto why = [](const PickledEntries& entries) { return Trained(checkpointOf(entries)).whyItIsNotSaved(); };
        VERIFY_CONTAINS(why({{"w", "cos\nsystem\n" + pickledText("true") + "\x85R"}}), "it would call 'os.system'");
        VERIFY_CONTAINS(why({{"w", "cbuiltins\neval\n" + pickledText("1 + 1") + "\x85R"}}),
                        "it would call 'builtins.eval'");
        VERIFY_CONTAINS(why({{"w", arrayOf({1, 2})}, {"epoch", "K\x05"}}), "'epoch' is none");
        VERIFY_CONTAINS(why({{"w", pickledArray("O8", {2}, std::string(16, 'x'))}}), "not plain numbers");
        VERIFY_CONTAINS(why({{"w", pickledArray("f4", {2}, "short")}}), "damaged or cut short");
        VERIFY_CONTAINS(why({{"w", arrayOf({1, 2, 3})}}), "has 'w' as float32 3, and the program as float32 2");
        VERIFY_CONTAINS(why({{"other", arrayOf({1, 2})}}), "lacks the weight 'w'");
        const std::string intact = checkpointOf({{"w", arrayOf({1, 2})}});
        for (std::size_t size = 0; size < intact.size(); size += 7) {
            VERIFY_CONTAINS(Trained(intact.substr(0, size)).whyItIsNotSaved(), "damaged");
        }
    }

    void aReadersResultsAreFedAndThePredictionsGiven()
    {
        const TestModel model(Form::Legacy, R"(
            weight w:float32[3x3]
            var queue:untyped
            image, label = read(Reader=queue)
            scores = matmul(image, Y=w)
            errors = log_loss(scores, Labels=label)
            loss = mean(errors)
            hits = accuracy(scores, Label=label)
            g = mean_grad(loss) op_role=1)");
        const Saved saved(*model.document(), "--for-inference");
        COMPARE_TEXT(saved.inputs(), "image");
        COMPARE_TEXT(namesOf(saved.program().outputs), "scores");
    }
};

QTEST_APPLESS_MAIN(TestCheckpoints)
#include "test_checkpoints.moc"
