#include "core/convert/to_legacy/cases/cases.h"
#include "core/engines/native/executor.h"
#include "core/formats/legacy/registry.h"
#include "core/ops/definition.h"
#include "core/prune/apply.h"
#include "tests/convert/converting.h"

#include <fmt/ranges.h>

#include <random>
#include <set>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* looping = R"(
    input x n:int64[1]
    weight w
    i:int64[1] = full() shape=[1] value=0.0 dtype="int64"
    a = add(x, w); b = square(x)
    c:bool[1] = less_than(i, n)
    while c {
        t = assign(a); a = assign(b); b = subtract(t, x)
        i = increment(i)
        c = less_than(i, n)
        if c {
            a = relu(a)
        }
    }
    output b a)";

constexpr const char* reshaping = R"(
    input x
    s:int64[2] = shape64(x)
    from:int64[1] = full_int_array() value=[1]
    to:int64[1] = full_int_array() value=[2]
    n:int64[] = slice(s, from, to) axes=[0] decrease_axis=[0]
    rest:int64[] = full() shape=[] value=-1.0
    l:list = combine(n, rest)
    dims:int64[2] = stack(l) axis=0
    y:float32[3x2] = reshape(x, dims)
    output y)";

Tensor sixFloats()
{
    return Tensor::of<float>({2, 3}, {-1.5, 0.5, 1, 2.5, 3, 4});
}

/// Returns no items if Paddle 2.6.2 lacks the attribute, or has no default for it but an empty one.
std::vector<Scalar> defaultInPaddle(const OpDefinition& definition, const std::string& name)
{
    const legacy::OpSchema* schema = legacy::findSchema(definition.legacy);
    const auto port = std::ranges::find(definition.ports, name, &shears::Port::name);
    const std::vector<std::string> spellings = port != definition.ports.end() ? port->spellings : std::vector{name};
    for (const std::string& spelling : spellings) {
        const legacy::AttributeSchema* attribute = schema != nullptr ? schema->attribute(spelling) : nullptr;
        if (attribute != nullptr && attribute->defaultValue && *attribute->defaultValue != std::vector{Scalar("")}) {
            return *attribute->defaultValue;
        }
    }
    return {};
}

void saveAsLegacy(const Document& document, const Path& destination)
{
    must(saveExport(exportWhole(*must(document.withEdits({.format = "legacy"}))), {destination}));
}

} // namespace

class TestToLegacy : public QObject {
    Q_OBJECT

private slots:
    void theDefinitionsAgreeWithPaddlesRegistry()
    {
        // Their cases turn them into other ops, or their operands go by the layout of a block.
        const std::set<std::string_view> apart{"shape64", "create_array",    "write_to_array",   "rms_norm",
                                               "while",   "sync_batch_norm", "conditional_block"};
        std::vector<std::string> faults;
        for (const OpDefinition& definition : allOpDefinitions()) {
            if (definition.legacy.empty() || definition.pir.empty() || apart.contains(definition.legacy) ||
                definition.category == Category::Optimizer || definition.category == Category::Other) {
                continue;
            }
            const legacy::OpSchema* schema = legacy::findSchema(definition.legacy);
            if (schema == nullptr) {
                faults.emplace_back(definition.legacy);
                continue;
            }
            const auto isKnown = [schema](const std::string& name) {
                return schema->input(name) != nullptr || schema->attribute(name) != nullptr;
            };
            for (const shears::Port& port : definition.ports) {
                if (port.kind != shears::Port::Kind::Attribute && std::ranges::none_of(port.spellings, isKnown)) {
                    faults.push_back(fmt::format("{}.{}", definition.legacy, port.name));
                }
            }
            for (const std::string_view slot : definition.results) {
                if (schema->output(slot) == nullptr) {
                    faults.push_back(fmt::format("{}.{}", definition.legacy, slot));
                }
            }
        }
        COMPARE_TEXT(joined(faults), "fused_attention fused_feedforward");
    }

    void theDefaultsAreThoseOfPaddlesRegistry()
    {
        const auto textOf = [](const Scalar& item) {
            const auto* text = std::get_if<std::string>(&item);
            return text != nullptr ? *text : fmt::format("{:g}", legacy::realOf(item));
        };
        std::vector<std::string> faults;
        int compared = 0;
        for (const OpDefinition& definition : allOpDefinitions()) {
            for (const Default& stated : definition.defaults) {
                if (const std::vector<Scalar> paddles = defaultInPaddle(definition, stated.name); !paddles.empty()) {
                    ++compared;
                    if (!std::ranges::equal(stated.items, paddles, {}, textOf, textOf)) {
                        faults.push_back(fmt::format("{}.{}", definition.legacy, stated.name));
                    }
                }
            }
        }
        COMPARE_TEXT(joined(faults), "");
        QVERIFY(compared > 200);
    }

    void aCaseForAnUnknownTypeIsAnError()
    {
        convert::Cases cases;
        const auto plain = [](convert::Rewrite& op) { op.addLegacyOp(); };
        cases.add({"hardswish"}, plain);
        QVERIFY(cases.find(legacyDefinition("hard_swish")) != nullptr);
        QVERIFY_THROWS_EXCEPTION(std::logic_error, cases.add({"hard_swish"}, plain));
        QVERIFY_THROWS_EXCEPTION(std::logic_error, cases.add({"hardswish"}, plain));
    }

    void writesWhatOtherToolsDoNotFillIn()
    {
        const Program program = programOf(R"(
            input x; a = add(x, x); b = hardswish(a); c = relu6(b); y:float32[6] = reshape(c) shape=[6]; output y)");
        COMPARE_TEXT(typesOf(program), "elementwise_add hard_swish relu6 reshape2");
        COMPARE_TEXT(attributeOf(program, "elementwise_add", "axis"), "-1");
        COMPARE_TEXT(attributeOf(program, "hard_swish", "offset"), "3");
        COMPARE_TEXT(attributeOf(program, "relu6", "threshold"), "6");
        const Output& last = program.ops[must(Names(program).findOp("reshape2"))].outputs.back();
        COMPARE_TEXT(last.slot, "XShape");
        COMPARE_TEXT(shapeText(program.typeOf(last.value).shape), "0×2×3");
    }

    void constantOperandsBecomeAttributes()
    {
        const Program program = programOf(R"(
            input x
            from:int64[1] = full_int_array() value=[1]
            to:int64[1] = full_int_array() value=[9223372036854775807]
            y:float32[2x2] = slice(x, from, to) axes=[1]
            output y)");
        COMPARE_TEXT(typesOf(program), "slice");
        COMPARE_TEXT(attributeOf(program, "slice", "ends"), "[2147483647]");
    }

    void aConstantThatIsChangedInPlaceIsNotFolded()
    {
        const TestModel model(Form::Pir, R"(
            input x; k:float32[1] = full() shape=[1] value=2.0
            a = scale(x, k); k = increment_(k); b = scale(x, k); output a b)");
        COMPARE_TEXT(convertedOutputs(model, {sixFloats()}),
                     "[2, 3] [-3, 1, 2, 5, 6, 8] | [2, 3] [-4.5, 1.5, 3, 7.5, 9, 12]");
    }

    void computedShapesAreInt32AndNever0d()
    {
        const TestModel model(Form::Pir, reshaping);
        const Program program = converted(model).model.program;
        COMPARE_TEXT(typesOf(program), "shape slice fill_constant reshape2");
        for (const Input& input : program.ops[must(Names(program).findOp("reshape2"))].inputs) {
            COMPARE_TEXT(fullText(program.typeOf(input.value)), input.slot == "X" ? "float32 2×3" : "int32 1");
        }
        COMPARE_TEXT(convertedOutputs(model, {sixFloats()}), "[3, 2] [-1.5, 0.5, 1, 2.5, 3, 4]");
    }

    void a0dOutputStays0d()
    {
        const TestModel model(Form::Pir,
                              "input x; k:float32[] = full() shape=[] value=2.0; q:float32[] = square(k); output q");
        COMPARE_TEXT(attributeOf(converted(model).model.program, "0:1", "shape"), "[1]");
        COMPARE_TEXT(outputsOf(Document(converted(model).model), {}), "[] [4]");
    }

    void halvesStillRoundToEven()
    {
        const TestModel model(Form::Pir, "input x; y = round(x); output y");
        COMPARE_TEXT(convertedOutputs(model, {sixFloats()}), "[2, 3] [-2, 0, 1, 2, 3, 4]");
    }

    void anRmsNormIsSpeltOut()
    {
        const TestModel model(Form::Pir, "input x:float32[2x2] s:float32[2]; y:float32[2x2] = rms_norm(x, s) "
                                         "normalized_shape=[2] epsilon=3.0; output y");
        const Document document(converted(model).model);
        const auto executor = must(engines::Executor::create(document, must(document.plan({}))));
        const std::vector inputs{Tensor::of<float>({2, 2}, {1, -1, 1, 5}), Tensor::of<float>({2}, {1, 8})};
        COMPARE_TEXT(fmt::format("{:.4}", fmt::join(must(executor->runWhole(inputs)).front().tensor.numbers(), " ")),
                     "0.5 -4 0.25 10");
    }

    void anAttentionIsSpeltOut()
    {
        const TestModel model(
            Form::Pir, "input q:float32[1x2x1x3]; y:float32[1x2x1x3] = flash_attn(q, q, q) causal=true; output y");
        // The first position sees only itself, and the second is far more like itself than like the first.
        COMPARE_TEXT(convertedOutputs(model, {Tensor::of<float>({1, 2, 1, 3}, {1, 0, 0, 2, 30, 40})}),
                     "[1, 2, 1, 3] [1, 0, 0, 2, 30, 40]");
    }

    void loopsAndBranchesComputeTheSame()
    {
        const TestModel model(Form::Pir, looping);
        for (const std::int64_t turns : {0, 1, 4}) {
            const std::vector inputs{sixFloats(), Tensor::of({1}, Dims{turns})};
            COMPARE_TEXT(convertedOutputs(model, inputs), outputsOf(*model.document(), inputs));
        }
    }

    void aBranchThatDoesNothingLeavesNoBlock()
    {
        const Program program = programOf("input x c:bool[1]; if c {; }; y = relu(x); output y");
        COMPARE_TEXT(typesOf(program), "relu");
        QCOMPARE(program.blocks.size(), 1U);
    }

    void aWeightChangedInPlaceIsStored()
    {
        COMPARE_TEXT(listing(programOf("input x; weight w; v = add_(w, x); y = relu(v); output y")),
                     "value_3 = elementwise_add(w, x); y = relu(value_3); w = assign(value_3)");
    }

    void endsKeepTheirNamesAndOrder()
    {
        const Program program =
            programOf("input value_4 feed; fetch = relu(feed); a = abs(fetch); b = abs(a); output b feed fetch");
        COMPARE_TEXT(namesOf(program.inputs), "value_4 feed");
        COMPARE_TEXT(namesOf(program.outputs), "b feed fetch");
        COMPARE_TEXT(listing(program), "fetch = relu(feed); value_4_1 = abs(fetch); b = abs(value_4_1)");
    }

    void anOutputWhoseNameIsTakenGetsAnother()
    {
        const Conversion conversion = converted(TestModel(Form::Pir, "input x; x = relu(x); output x"));
        COMPARE_TEXT(namesOf(conversion.model.program.outputs), "x_1");
        VERIFY_CONTAINS(joined(conversion.warnings), "'x' is now named 'x_1'");
    }

    void everyObstacleIsListed()
    {
        COMPARE_TEXT(obstaclesOf(R"(
            input x c:bool[1]
            a = mystery(x); b = relu(a) novelty=1
            if c {
                b = thresholded_relu(b) value=2.0
            }
            y = relu(b); g = relu_grad(y, y); output y)"),
                     "mystery (0:2): Shears knows no legacy form of it; "
                     "relu (0:3): its legacy form has no attribute 'novelty'; "
                     "thresholded_relu (1:0): its attribute 'value' is 2, which Paddle 2 cannot express; "
                     "relu_grad (0:6): it serves only training, which Shears does not convert");
    }

    void aCutAvoidsAnObstacle()
    {
        const TestModel model(Form::Pir, "input x; weight v w; a = add(x, w); b = mystery(a, v); output b");
        const Document& document = *model.document();
        const Program cut = must(applyPlan(document.program(), must(model.plan("--target $a --target $a"))));
        const Conversion conversion = converted(document, cut);
        COMPARE_TEXT(typesOf(conversion.model.program), "elementwise_add assign");
        COMPARE_TEXT(namesOf(conversion.model.program.outputs), namesOf(cut.outputs));
        QCOMPARE(std::ranges::count(conversion.model.program.variables, true, &Variable::isWeight), 1);
    }

    void editsAreFollowed()
    {
        const TestModel model(Form::Pir, "input x z; y = leaky_relu(x) negative_slope=0.5; output y z");
        Program edited = model.document()->program();
        edited.ops[model.op("leaky_relu")].changes.push_back({.name = "negative_slope", .items = {0.25}});
        Variable& input = edited.variables[edited.values[edited.inputs.front().value].variable];
        edited.inputs.front().name = input.name = "image";
        input.type.shape = parseShape("-1,3");
        std::ranges::reverse(edited.inputs);
        std::ranges::reverse(edited.outputs);
        const Program program = converted(*model.document(), edited).model.program;
        COMPARE_TEXT(attributeOf(program, "leaky_relu", "alpha"), "0.25");
        COMPARE_TEXT(namesOf(program.inputs) + "; " + namesOf(program.outputs), "z image; z y");
        COMPARE_TEXT(shapeText(program.typeOf(program.inputs.back().value).shape), "?×3");
    }

    void aTypeThatDisagreesWithItsResultIsAnObstacle()
    {
        VERIFY_CONTAINS(obstaclesOf(R"(input x; y = cast(x) dtype="int32"; output y)"),
                        "but its result is declared as float32");
    }

    void opsKnowTheirOrigins()
    {
        const TestModel model(Form::Pir, looping);
        const Conversion conversion = converted(model);
        const Program& program = conversion.model.program;
        QCOMPARE(conversion.origins.size(), program.ops.size());
        const std::map<std::string_view, std::string_view> pairs{
            {"while", "while"}, {"relu", "relu"}, {"elementwise_sub", "subtract"}, {"select_input", "if"}};
        for (const auto& [legacy, pir] : pairs) {
            QCOMPARE(conversion.origins[must(Names(program).findOp(legacy))].get(), model.op(pir).get());
        }
    }

    void savesWithItsWeightsAndSideFiles()
    {
        const Scratch scratch;
        const TestModel model(
            Form::Pir,
            "input x; weight w_2 w_10 W unused; a = add(x, w_2); b = multiply(a, w_10); y = subtract(b, W); output y");
        writeFile(scratch / "in/inference.yml", "mode: paddle");
        const auto document = must(Document::open(model.writeTo(scratch / "in")));
        saveAsLegacy(*document, scratch / "out");
        COMPARE_TEXT(filesIn(scratch / "out"), "inference.yml model.pdiparams model.pdmodel");
        QVERIFY(bytesOf(scratch / "out/model.pdiparams") == model.weightBytes());
        COMPARE_TEXT(outputsOf(*must(Document::open(scratch / "out")), {sixFloats()}),
                     outputsOf(*document, {sixFloats()}));
    }

    void savesWithoutWeights()
    {
        const Scratch scratch;
        saveAsLegacy(*TestModel(Form::Pir, looping, std::nullopt).document(), scratch / "out");
        COMPARE_TEXT(filesIn(scratch / "out"), "model.pdmodel");
    }

    void aLegacyProgramStaysAsItIs()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, "input x; weight w; y = mystery(x, Y=w); output y");
        const Conversion conversion = converted(model);
        saveAsLegacy(*model.document(), scratch / "out");
        QVERIFY(bytesOf(scratch / "out/model.pdmodel") == model.programBytes());
        VERIFY_CONTAINS(joined(conversion.warnings), "legacy already");
    }

    void anyOpOnAnyOperandsConvertsOrIsRefused()
    {
        const std::vector<std::string> operands{"x", "x", "k", "k", "dims", "n", "l", "none", "array", "omitted"};
        const std::vector<std::string> types{"float32[2x3]", "int64[]", "bool[1]", "list", "array"};
        const std::vector<std::string> attributes{
            "axis=7", "axes=[0]",    "axes=[]",    "shape=[-1]", "value=1.5", "values=[]", "index=1",
            "mode=3", "dtype=\"x\"", "axis=\"x\"", "scale=0.7",  "value=[1]", "shape=[2]", "normalized_shape=[3]"};
        std::mt19937 random(1);
        const auto pick = [&random](const std::vector<std::string>& from, std::size_t count) {
            std::vector<std::string> picked(count);
            std::ranges::generate(picked, [&] { return from[random() % from.size()]; });
            return picked;
        };
        const int tries = std::max(12, qEnvironmentVariableIntValue("SHEARS_TRIES"));
        std::size_t convertedCount = 0;
        for (const OpDefinition& definition : allOpDefinitions()) {
            for (int i = 0; i < tries && !definition.pir.empty() && definition.category != Category::Control; ++i) {
                const std::string sketch = fmt::format(
                    "input x n:int64[]; var omitted; k:int64[1] = full() shape=[1] value=-1.0; l:list = combine(n, k); "
                    "dims:int64[2] = shape64(x); none:list = combine(); array:array = create_array(); "
                    "y:{} = {}({}) {}; output y",
                    pick(types, 1).front(), definition.pir, joined(pick(operands, random() % 6), ", "),
                    joined(pick(attributes, random() % 3)));
                const TestModel model(Form::Pir, sketch);
                const auto conversion = convertTo({"legacy"}, model.document()->model(), model.document()->program());
                QVERIFY2(conversion, sketch.c_str());
                if (conversion->obstacles.empty()) {
                    COMPARE_TEXT(namesOf(conversion->model.program.outputs), "y");
                    ++convertedCount;
                }
            }
        }
        QVERIFY(convertedCount > 100);
    }
};

QTEST_APPLESS_MAIN(TestToLegacy)
#include "test_to_legacy.moc"
