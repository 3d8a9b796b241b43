#include "tests/fuzz/jobs.h"

#include "core/analysis/shapes/shapes.h"
#include "core/backends/assessment.h"
#include "core/backends/fit.h"
#include "core/backends/partitions.h"
#include "core/backends/report.h"
#include "core/document/best_shapes.h"
#include "core/document/command_text.h"
#include "core/document/draft.h"
#include "core/document/recipe.h"
#include "core/document/search.h"
#include "core/document/split.h"
#include "core/document/summary.h"
#include "core/engines/engine.h"
#include "core/engines/inputs.h"
#include "core/engines/recording.h"
#include "core/formats/weight_loader.h"
#include "core/formats/weights_reader.h"
#include "core/jobs/check/check.h"
#include "core/jobs/compare/comparison.h"
#include "core/picture/diagram/labels.h"
#include "core/picture/diagram/measure.h"
#include "core/picture/diagram/picture.h"
#include "core/prune/advice.h"
#include "core/prune/boundaries.h"
#include "core/prune/why.h"
#include "core/rewrite/attribute_edits.h"
#include "core/rewrite/input_shapes.h"
#include "core/tensor/inspection.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

namespace {

/// The callers have seen to it that the table is not empty.
template <typename Id, typename Row>
Id anyOf(const Table<Id, Row>& table, Dice& dice)
{
    return Id(dice.below(table.size()));
}

Shape anyShape(const Type& like, Dice& dice)
{
    Shape shape = like.shape && !dice.oneIn(6) ? *like.shape : Shape(dice.below(5));
    for (Dimension& dimension : shape) {
        dimension = {dimension.size < 0 || dice.oneIn(3) ? std::max<std::int64_t>(dice.integer(4), -1)
                                                         : dimension.size};
    }
    return shape;
}

/// A loop may be endless, so a run is cancelled as a user would.
Progress forAFewSteps()
{
    return [steps = std::make_shared<int>(0)](std::uint64_t, std::uint64_t) { return ++*steps < 150; };
}

void save(const Document& document, const Result<Export>& product, Dice& dice)
{
    if (!succeeds(product) || !product->obstacles.empty()) {
        return;
    }
    expectSentences(product->diagnostics);
    const auto saved = test::saveExport(product, {scratchPath("saved")}, {.replace = true});
    if (succeeds(saved) && dice.oneIn(2)) {
        const auto again = Document::open(*saved);
        expect(succeeds(again) || !document.program().warnings.empty(), again ? "" : again.error().message);
    }
}

void cut(const Document& document, Dice& dice)
{
    tryCut(document, anyRequest(document, dice), dice);
}

void advise(const Document& document, Dice& dice)
{
    const Program& program = document.program();
    const Request request = anyRequest(document, dice);
    const ValueId value = anyOf(program.values, dice);
    needsOf(program, value);
    outerResultsOf(program, document.flow(), value);
    commandFor(document, request, {.destination = "cut"}, Shell::Posix);
    const auto plan = document.plan(request);
    if (!succeeds(plan) || request.rules != Rules::Safe) {
        return;
    }
    explain(program, *plan, value);
    feedsToComplete(program, document.flow(), *plan);
    if (!plan->inputs.empty()) {
        retargetWithout(program, document.flow(), request, *plan, dice.among(plan->inputs).value);
    }
    keptWork(summarise(document, findFolds(program, document.flow())).figures, *plan);
    Plan head = withBestShapes(document, request, *plan);
    if (const auto tail = tailOf(document, head); succeeds(tail)) {
        save(document, prepareExport(*tail->document, tail->plan), dice);
    }
}

void saveBlock(const Document& document, Dice& dice)
{
    save(document, test::exportWhole(document, anyOf(document.program().blocks, dice)), dice);
}

void execute(const Document& document, Dice& dice)
{
    const bool records = dice.oneIn(4);
    const auto plan = records ? engines::planForEverything(document, dice.oneIn(2))
                              : document.plan(dice.oneIn(4) ? anyRequest(document, dice) : Request());
    if (!succeeds(engines::engineFor(document)) || !succeeds(plan)) {
        return;
    }
    const auto inputs = engines::supplyInputs(document, plan->inputs);
    if (succeeds(inputs) && records) {
        succeeds(engines::record(document, *plan, *inputs, {.progress = forAFewSteps()}));
    } else if (const auto runner = engines::makeRunner(document, *plan); inputs && succeeds(runner)) {
        succeeds((*runner)->runWhole(*inputs, {.threads = 1, .progress = forAFewSteps()}));
    }
}

void check(const Document& document, Dice& dice)
{
    const auto prepared = prepareExport({document.shared_from_this(), anyRequest(document, dice)}, {});
    if (succeeds(prepared)) {
        succeeds(engines::checkExport(*prepared, {}, forAFewSteps()));
    }
}

Edits anyEdits(const Document& document, Dice& dice)
{
    const Program& program = document.program();
    Edits edits{.foldsShapes = dice.oneIn(3), .format = engines::engineFor(document) && dice.oneIn(4) ? "legacy" : ""};
    for (const Endpoint& input : program.inputs) {
        const Shape shape = anyShape(program.typeOf(input.value), dice);
        if (dice.oneIn(2) && succeeds(checkInputShape(program, input.value, shape))) {
            edits.shapes[input.value] = shape;
        }
    }
    if (dice.oneIn(3)) {
        setName(program, edits, anyOf(program.values, dice), dice.word());
    }
    const OpId op = anyOf(program.ops, dice);
    if (const std::vector<Attribute> attributes = program.attributes(op); !attributes.empty()) {
        const Attribute& old = dice.among(attributes);
        const std::string number = std::to_string(dice.integer(1));
        const std::string json = dice.among(std::array{jsonOf(old), number, "[" + number + "]"});
        if (const auto attribute = parseAttribute(program, op, old.name, json); succeeds(attribute)) {
            edits.attributes[{op, old.name}] = *attribute;
        }
    }
    if (!program.outputs.empty() && dice.oneIn(4)) {
        edits.outputOrder.push_back(dice.among(program.outputs).value);
    }
    return edits;
}

void edit(const Document& document, Dice& dice)
{
    const auto edited = document.withEdits(anyEdits(document, dice));
    if (!succeeds(edited)) {
        return;
    }
    expectSentences((*edited)->editWarnings(nullptr));
    if (dice.oneIn(4)) {
        Diagnostics warnings;
        carriedOver(**edited, anyRequest(document, dice), document, warnings);
    } else if (dice.oneIn(3)) {
        cut(**edited, dice);
    } else {
        save(**edited, test::exportWhole(**edited), dice);
    }
}

void convert(const Document& document, Dice& dice)
{
    if (const auto edited = document.withEdits({.format = "legacy"}); succeeds(edited)) {
        save(document, test::exportWhole(**edited), dice);
    }
}

void judge(const Document& document, Dice& dice)
{
    const backends::Backend& backend = dice.among(backends::builtInBackends());
    const backends::Assessment assessment = backends::assess(document, backend);
    backends::reportOf(document, backend, assessment);
    for (const backends::Partition& partition : backends::findPartitions(document, assessment, nullptr, 1)) {
        backends::requestFor(document, partition, {});
    }
    succeeds(backends::fit(document, {}, backend));
}

void compareWithCut(const Document& document, Dice& dice)
{
    const auto saved = document.plan(anyRequest(document, dice)).and_then([&](const Plan& plan) {
        return test::saveCut(document, plan, scratchPath("other"), {.replace = true});
    });
    const auto other = saved ? Document::open(*saved) : document.shared_from_this();
    if (succeeds(other)) {
        succeeds(dice.oneIn(2) ? compare::compareModels(document, **other) : compare::compareModels(**other, document));
    }
}

void draw(const Document& document, Dice& dice)
{
    const auto folds = std::make_shared<const Folds>(findFolds(document.program(), document.flow()));
    diagram::Framing framing{.block = anyOf(document.program().blocks, dice)};
    if (dice.oneIn(2)) {
        framing.unfolding = unfoldingAt(dice.oneIn(2) ? diagram::Level::Architecture : diagram::Level::Layers,
                                        document.program(), *folds);
    }
    if (const auto plan = document.plan(anyRequest(document, dice)); plan && dice.oneIn(3)) {
        framing.onlyKept = std::make_shared<const Plan>(*plan);
    }
    diagram::Diagram drawn = dice.oneIn(5)
                                 ? diagram::diagramOfBlocks(document.shared_from_this(), framing.onlyKept.get())
                                 : diagram::diagramOfOps(document.shared_from_this(), folds, framing);
    diagram::measure(drawn, {});
    diagram::layOutInChunks(drawn, {}, {}, [](const auto&) {});
    search(document, dice.oneIn(2) ? "" : dice.word());
}

} // namespace

std::shared_ptr<const Document> opened(const std::string& program)
{
    auto model = readModel(program, kindOfContent(program) == FileKind::Onnx ? "model.onnx" : "model");
    if (!succeeds(model)) {
        return nullptr;
    }
    std::string weights;
    for (const VariableId id : weightsInFileOrder(model->program)) {
        const Type& type = model->program.variables[id].type;
        if (const double size = estimatedBytes(type, 1); size < 20'000) {
            // These bytes make a usual number of every floating-point type.
            weights += denseRecordHeader(type).append(static_cast<std::size_t>(size), '\x3c');
        }
    }
    if (model->program.format->name() != "onnx" && !weights.empty()) {
        model->weights = indexCombinedWeights(
            model->program, {.file = "model.pdiparams", .memory = std::make_shared<const std::string>(weights)});
    }
    auto document = std::make_shared<const Document>(std::move(*model));
    expectSentences(document->warnings());
    return document;
}

Request anyRequest(const Document& document, Dice& dice)
{
    using enum RequestText::Flag;
    const Program& program = document.program();
    RequestText text{.keepOutputs = dice.oneIn(6),
                     .forInference = dice.oneIn(5),
                     .rules = dice.oneIn(8) ? Rules::Paddle : Rules::Safe};
    for (std::size_t count = dice.below(3); count > 0 && !program.values.empty() && !program.ops.empty(); --count) {
        const auto flag = dice.among(std::array{Feed, Feed, Target, Target, Before, TargetOp, StartAt, SplitAfter});
        const Purpose purpose = flag == Feed ? Purpose::Feed : Purpose::Target;
        text.flags.emplace_back(flag, flag == Feed || flag == Target
                                          ? document.names().spell(anyOf(program.values, dice), purpose)
                                          : placeOf(program, anyOf(program.ops, dice)));
    }
    Diagnostics warnings;
    const auto request = resolveRequest(document, text, warnings);
    expectSentences(warnings);
    return succeeds(request) ? *request : Request();
}

void tryCut(const Document& document, const Request& request, Dice& dice)
{
    save(document, prepareExport({document.shared_from_this(), request}, {}), dice);
}

void inspect(const Document& document, Dice& /*dice*/)
{
    const Program& program = document.program();
    for (const OpId op : program.ops.ids()) {
        for (const Attribute& attribute : program.attributes(op)) {
            valueText(attribute);
            callSite(attribute);
        }
    }
    WeightLoader loader(document.model());
    for (const ValueId value : program.values.ids()) {
        if (!loader.isStored(value)) {
            continue;
        }
        if (const auto tensor = loader.load(program.variableOf(value)); succeeds(tensor)) {
            succeeds(unlessRefused([&] { Inspection(*tensor).shadesOf(0, 8, 8); }));
        }
    }
}

void tryAnyJob(const Document& document, Dice& dice)
{
    const Program& program = document.program();
    if (program.values.empty() || program.ops.empty()) {
        dice.among(std::array{cut, draw, judge, compareWithCut, execute})(document, dice);
    } else if (engines::engineFor(document) && dice.oneIn(3)) {
        execute(document, dice);
    } else {
        dice.among(std::array{cut, cut, cut, advise, saveBlock, check, edit, edit, convert, judge, compareWithCut, draw,
                              inspect})(document, dice);
    }
}

} // namespace shears::fuzz
