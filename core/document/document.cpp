#include "core/document/document.h"

#include "core/analysis/shapes/facts.h"
#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/convert/converter.h"
#include "core/document/best_shapes.h"
#include "core/document/quantisation.h"
#include "core/document/value_edits.h"
#include "core/formats/weight_loader.h"
#include "core/rewrite/apply_edits.h"

#include <algorithm>
#include <cmath>

namespace shears {
namespace {

/// Gives the model's own outputs the sources that they had before they were renamed.
void restoreOutputSources(const Program& renamed, const Program& opened, const Request& request, Plan& plan)
{
    const Positions<ValueId> targets = positionsBy(request.targets, &Pick::value);
    const Positions<OpId> openedOutputs = positionsBy(opened.outputs, &Endpoint::op);
    std::map<std::pair<ValueId, std::string_view>, OpId> fetches;
    for (const Endpoint& output : renamed.outputs) {
        fetches.emplace(std::pair(output.value, output.name), output.op);
    }
    for (CutEnd& output : plan.outputs) {
        const auto fetch = fetches.find({output.value, output.source});
        if (fetch != fetches.end() && !targets.contains(output.value)) {
            const OpId op = fetch->second;
            output.source = op ? std::string(opened.outputs[openedOutputs.at(op)].name) : labelOf(opened, output.value);
        }
    }
}

Request feedsOf(const Request& request)
{
    return {.feeds = request.feeds, .forInference = request.forInference && !request.feeds.empty()};
}

} // namespace

Document::Document(Model model)
    : m_model(std::move(model)),
      m_flow(m_model.program),
      m_graph(OpGraph::of(m_model.program, m_flow)),
      m_names(m_model.program),
      m_weightSizes(m_model.program.variables.size(), 0)
{
    constexpr double largestPlausible = 1e15;
    for (const VariableId id : program().variables.ids()) {
        const Variable& variable = program().variables[id];
        if (!variable.isWeight || variable.storage != id) {
            continue;
        }
        const auto record = m_model.weights.records.find(variable.name);
        m_weightSizes[id] =
            record != m_model.weights.records.end() && !record->second.isMissing()
                ? record->second.payloadSize
                : static_cast<std::uint64_t>(std::fmin(estimatedBytes(variable.type, 1), largestPlausible));
        m_totalWeightSize += m_weightSizes[id];
    }
    constexpr double largestLiteral = 256;
    const WeightLoader loader(m_model);
    for (const ValueId id : program().values.ids()) {
        const Value& value = program().values[id];
        const double size =
            value.origin == Origin::Result && loader.isStored(id) ? estimatedBytes(program().typeOf(id), 1) : 0;
        if (size > largestLiteral) {
            m_largeConstants.push_back(id);
            m_totalWeightSize += m_weightSizes[value.variable] =
                static_cast<std::uint64_t>(std::fmin(size, largestPlausible));
        }
    }
}

bool Document::holdsWeight(ValueId value) const
{
    return program().values[value].origin == Origin::Weight || std::ranges::binary_search(m_largeConstants, value);
}

Result<std::shared_ptr<const Document>> Document::open(const Path& picked, const Path& weights)
{
    try {
        return openModel(picked, weights).map([](Model&& model) {
            return std::make_shared<const Document>(std::move(model));
        });
    } catch (const std::bad_alloc&) {
        return fail("There is not enough memory to open {}.", quotePath(picked));
    }
}

Diagnostics Document::warnings() const
{
    Diagnostics all = weightWarnings(m_model);
    append(all, program().warnings);
    return all;
}

Result<std::shared_ptr<const Document>> Document::withEdits(const Edits& edits, const std::stop_token& stop) const
{
    const Document& source = opened();
    if (edits.empty()) {
        return source.shared_from_this();
    }
    Model model = source.model();
    if (edits.changesTypes()) {
        formatOf(model.program).readSmallWeights(model);
    }
    if (!edits.metadata.empty()) {
        formatOf(model.program).setMetadata(model.program, edits.metadataTexts());
    }
    auto edited = editValues(model, source.flow(), edits).and_then([&](const ChangedValues& changed) {
        return applyEdits(std::move(model), source.flow(), edits, changed, stop);
    });
    if (!edited) {
        return tl::unexpected(inFile(edited.error()));
    }
    const auto document = std::make_shared<Document>(std::move(edited->model));
    document->m_opened = source.shared_from_this();
    document->m_edits = edits;
    document->m_edits.foldsShapes = document->m_edits.simplifies = false;
    document->m_shapeReport = std::move(edited->shapes);
    document->m_clashes = std::move(edited->clashes);
    // A branch that would keep the model from loading goes even if nothing else is folded.
    const bool needsFolding = !document->m_shapeReport.unloadable.empty();
    return edits.folds() || edits.changesValues() || needsFolding ? document->folded(edits, {}, stop) : document;
}

Result<std::shared_ptr<const Document>> Document::forRequest(const Request& request, const std::stop_token& stop) const
{
    return !isFolded() || m_foldedFor == feedsOf(request) ? shared_from_this()
                                                          : m_unfolded->folded(m_edits, feedsOf(request), stop);
}

Result<std::shared_ptr<const Document>> Document::folded(const Edits& edits, const Request& request,
                                                         const std::stop_token& stop) const
{
    Folding folding{.foldsAll = edits.folds(), .stop = stop};
    if (!request.feeds.empty()) {
        Request onlyFeeds = request;
        for (const Pick& feed : request.feeds) {
            onlyFeeds.targets.push_back({feed.value, feed.source});
        }
        const auto declared = planWithBestShapes(*this, onlyFeeds, stop);
        SHEARS_TRY(declared);
        for (const CutEnd& input : declared->inputs) {
            folding.feeds.emplace(input.value, input.type.shape);
        }
    }
    Model model = m_model;
    ShapeReport report = m_shapeReport;
    foldShapes(model.program, m_flow, folding, report);
    const auto document = std::make_shared<Document>(std::move(model));
    document->m_opened = m_opened;
    document->m_edits = edits;
    document->m_shapeReport = std::move(report);
    document->m_clashes = m_clashes;
    document->m_unfolded = shared_from_this();
    document->m_foldedFor = request;
    document->m_folding = std::move(folding);
    return document;
}

Status Document::checkShapes(const Plan* plan) const
{
    for (const ShapeTrouble& conflict : m_shapeReport.conflicts) {
        if (plan != nullptr && !plan->keeps(conflict.op)) {
            continue;
        }
        Error error{conflict.text};
        if (const BatchRemedy& remedy = conflict.remedy; !remedy.json.empty() && remedy.constant) {
            error.code = code::bakedConstant;
            error.variable = fmt::format("{}={}", opened().names().spell(remedy.constant, Purpose::Feed), remedy.json);
        } else if (!remedy.json.empty()) {
            error.code = code::bakedAttribute;
            error.variable = fmt::format("{}.{}={}", placeOf(program(), remedy.op), remedy.attribute, remedy.json);
        }
        return tl::unexpected(inFile(error));
    }
    return {};
}

Status Document::checkNames(const Plan* plan) const
{
    return checkClashes(program(), m_clashes, plan).map_error([this](const Error& error) { return inFile(error); });
}

std::string_view Document::savedFormat() const
{
    const std::string_view own = program().format->name();
    return findConverter(own, m_edits.format) != nullptr ? m_edits.format : own;
}

Result<Plan> Document::plan(const Request& request) const
{
    return planOrClause(request).map_error([this](const Error& error) { return inFile(error); });
}

Result<Plan> Document::planOrClause(const Request& request) const
{
    if (isFolded() && !request.feeds.empty() && m_foldedFor != feedsOf(request)) {
        return fail("shapes are folded for other feeds than {}", quote(request.feeds.front().source));
    }
    auto plan = makePlan(program(), m_flow, request);
    if (!plan || !m_opened) {
        return plan;
    }
    // A source is something that the user could have typed, and so of the file as it was opened.
    const Program& own = opened().program();
    for (CutEnd& input : plan->inputs) {
        input.source = input.isFeed ? input.source : labelOf(own, input.value);
        if (const auto assumed = m_folding.feeds.find(input.value); assumed != m_folding.feeds.end() && input.isFeed) {
            input.type.shape = assumed->second;
        }
    }
    if (!m_edits.names.empty() || !m_edits.outputNames.empty()) {
        restoreOutputSources(program(), own, request, *plan);
    }
    putInOrder(plan->inputs, m_edits.inputOrder);
    putInOrder(plan->outputs, m_edits.outputOrder);
    return plan;
}

std::uint64_t Document::weightSize(const Plan& plan) const
{
    std::uint64_t total = 0;
    for (const VariableId weight : plan.weights) {
        total += m_weightSizes[weight];
    }
    for (const ValueId constant : m_largeConstants) {
        total += plan.computes(constant) ? m_weightSizes[program().values[constant].variable] : 0;
    }
    return total;
}

Diagnostics Document::editWarnings(const Plan* plan) const
{
    const auto isKept = [plan](OpId op) { return plan == nullptr || plan->keeps(op); };
    Diagnostics warnings;
    std::vector<std::string> decided;
    for (const OpId branch : m_shapeReport.decided) {
        if (isKept(branch) && m_shapeReport.onlyArms.contains(branch)) {
            warnings.push_back(diagnostic({"arm-dropped", branch},
                                          "{} now always runs block {}, because its other arm fails on the new shapes.",
                                          describe(program(), branch), m_shapeReport.onlyArms.at(branch).get()));
        } else if (isKept(branch) && !m_edits.folds() && !m_shapeReport.frozen.contains(branch)) {
            decided.push_back(describe(program(), branch));
        }
    }
    for (const auto& entry : m_shapeReport.onlyArms) {
        if (isKept(entry.first) && !program().ops[entry.first].takenArm) {
            warnings.push_back(diagnostic({"arm-fails", entry.first},
                                          "One arm of {} fails on the new shapes, as it does in the original.",
                                          describe(program(), entry.first)));
        }
    }
    if (!decided.empty()) {
        warnings.push_back(diagnostic({"branch-decided"},
                                      "Of {}, only the arms that the new shapes take are left, since runtimes would "
                                      "not load the model otherwise.",
                                      listed(decided, 2)));
    }
    if (m_shapeReport.loss && isKept(m_shapeReport.loss->op)) {
        warnings.push_back(
            diagnostic({"shapes-unknown", m_shapeReport.loss->op}, "The new {}.", m_shapeReport.loss->text));
    }
    for (const auto& [place, attribute] : m_edits.attributes) {
        if (!isKept(place.first)) {
            warnings.push_back(diagnostic({"edit-left-out", place.first},
                                          "The cut leaves out {}, and with it the new {}.",
                                          describe(program(), place.first), quote(attribute.name)));
        }
    }
    for (const auto& entry : m_edits.constants) {
        if (plan != nullptr && !plan->isNeeded[entry.first]) {
            warnings.push_back(diagnostic({"edit-left-out"}, "Nothing that is kept reads the new value of {}.",
                                          quote(labelOf(program(), entry.first))));
        }
    }
    if (m_edits.dropsQuantisation && !isQuantised(opened().program())) {
        warnings.push_back(diagnostic({"not-quantised"}, "The model has no simulated quantisation to drop."));
    }
    std::vector<std::string> unfolded;
    for (const OpId op : m_shapeReport.unfolded) {
        if (isKept(op) && m_edits.foldsShapes) {
            unfolded.push_back(describe(program(), op));
        }
    }
    if (!unfolded.empty()) {
        warnings.push_back(diagnostic({"not-folded"},
                                      "{} could not be folded, since the inputs' shapes leave a size open there.",
                                      listed(unfolded, 2)));
    }
    return warnings;
}

Error Document::inFile(const Error& clause) const
{
    return {say("In {}, {}.", quotePath(m_model.programFile), clause.message), clause.code, clause.variable};
}

} // namespace shears
