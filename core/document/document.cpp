#include "core/document/document.h"

#include "core/analysis/shapes/following.h"
#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/program/inferred.h"
#include "core/rewrite/apply_edits.h"

#include <algorithm>
#include <cmath>

namespace shears {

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
            record != m_model.weights.records.end()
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

std::vector<std::string> Document::warnings() const
{
    constexpr std::size_t most = 5;
    std::vector<std::string> all = weightWarnings(m_model);
    std::ranges::copy_n(program().warnings.begin(), static_cast<long>(std::min(most, program().warnings.size())),
                        std::back_inserter(all));
    return all;
}

Result<std::shared_ptr<const Document>> Document::withEdits(const Edits& edits, const std::stop_token& stop) const
{
    const Document& source = opened();
    if (edits.empty()) {
        return source.shared_from_this();
    }
    auto edited = applyEdits(source.model(), source.flow(), edits, stop);
    if (!edited) {
        return tl::unexpected(inFile(edited.error()));
    }
    if (source.program().format->infer != nullptr) {
        std::map<ValueId, Type> former;
        for (const auto& entry : edits.shapes) {
            former.emplace(entry.first, source.program().typeOf(entry.first));
        }
        const auto misfit = followTypes(edited->model.program, former);
        // New shapes have a report of their own.
        if (misfit && edits.shapes.empty()) {
            edited->warnings.push_back(*misfit);
        }
    }
    const auto document = std::make_shared<Document>(std::move(edited->model));
    document->m_opened = source.shared_from_this();
    document->m_edits = edits;
    document->m_shapeReport = std::move(edited->shapes);
    document->m_editWarnings = std::move(edited->warnings);
    return document;
}

Status Document::checkShapes(const Plan* plan) const
{
    for (const ShapeTrouble& conflict : m_shapeReport.conflicts) {
        if (plan == nullptr || plan->keeps(conflict.op)) {
            return tl::unexpected(inFile({conflict.text}));
        }
    }
    return {};
}

std::string_view Document::savedFormat() const
{
    return m_edits.toLegacy && m_model.kind == FileKind::PirProgram ? "legacy" : program().format->name;
}

Result<Plan> Document::plan(const Request& request) const
{
    return planOrClause(request).map_error([this](const Error& error) { return inFile(error); });
}

Result<Plan> Document::planOrClause(const Request& request) const
{
    for (const Pick& feed : request.feeds) {
        if (m_shapeReport.foldedCount > 0 && feed.shape && !upholds(feed.shape, program().typeOf(feed.value).shape)) {
            return fail("shapes are folded for {} as {}, so it cannot be fed as {}; save the cut first, and fold that",
                        quote(feed.source), shapeText(program().typeOf(feed.value).shape), shapeText(feed.shape));
        }
    }
    auto plan = makePlan(program(), m_flow, request);
    if (!plan || !m_opened) {
        return plan;
    }
    // A source is something that the user could have typed, and so of the file as it was opened.
    const Program& own = opened().program();
    for (CutEnd& input : plan->inputs) {
        input.source = input.isFeed ? input.source : labelOf(own, input.value);
    }
    for (CutEnd& output : plan->outputs) {
        const auto isIt = [&](const Endpoint& end) { return end.value == output.value && end.name == output.source; };
        const bool isRenamed = !m_edits.names.empty() || !m_edits.outputNames.empty();
        const auto end = isRenamed ? std::ranges::find_if(program().outputs, isIt) : program().outputs.end();
        if (end != program().outputs.end() && std::ranges::count(request.targets, output.value, &Pick::value) == 0) {
            output.source =
                end->op ? std::ranges::find(own.outputs, end->op, &Endpoint::op)->name : labelOf(own, output.value);
        }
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

std::vector<std::string> Document::editWarnings(const Plan* plan) const
{
    const auto isKept = [plan](OpId op) { return plan == nullptr || plan->keeps(op); };
    std::vector<std::string> warnings = m_editWarnings;
    if (m_shapeReport.loss && isKept(m_shapeReport.loss->op)) {
        warnings.push_back(say("The new {}.", m_shapeReport.loss->text));
    }
    for (const auto& [place, attribute] : m_edits.attributes) {
        if (!isKept(place.first)) {
            warnings.push_back(say("The cut leaves out {}, and with it the new {}.", describe(program(), place.first),
                                   quote(attribute.name)));
        }
    }
    std::vector<std::string> unfolded;
    for (const OpId op : m_shapeReport.unfolded) {
        if (isKept(op)) {
            unfolded.push_back(describe(program(), op));
        }
    }
    if (!unfolded.empty()) {
        warnings.push_back(say("{} could not be folded, since not all sizes are known there. Are all inputs static?",
                               listed(unfolded, 2)));
    }
    return warnings;
}

std::vector<std::string> Document::saveWarnings(const Plan* plan) const
{
    std::vector<std::string> warnings =
        plan != nullptr ? untypedEndWarnings(program(), *plan) : std::vector<std::string>();
    const auto isSame = [](const auto& end, const Endpoint& own) {
        return end.value == own.value && end.name == own.name;
    };
    const Program& own = opened().program();
    const bool hasItsOutputs = plan != nullptr ? std::ranges::equal(plan->outputs, own.outputs, isSame)
                                               : std::ranges::equal(program().outputs, own.outputs, isSame);
    const bool hasItsInputs = plan != nullptr ? std::ranges::equal(plan->inputs, own.inputs, isSame)
                                              : std::ranges::equal(program().inputs, own.inputs, isSame);
    const auto isWeight = [&own](const auto& renamed) { return own.variables[renamed.first].isWeight; };
    for (const Path& file : m_model.sideFiles) {
        if (lowerCase(toUtf8(file.extension())) == ".info" && std::ranges::any_of(m_edits.names, isWeight)) {
            warnings.push_back(say("{} keeps the weights' old names, which matters only to paddle.jit.load.",
                                   quotePath(file.filename())));
        }
    }
    if (m_model.sideFiles.empty() || (hasItsOutputs && hasItsInputs && m_edits.shapes.empty())) {
        return warnings;
    }
    std::vector<std::string> names;
    for (const Path& file : m_model.sideFiles) {
        names.push_back(quotePath(file.filename()));
    }
    warnings.push_back(say("{} {} along unchanged, but the {} have changed, so check the settings there.",
                           listed(names), names.size() > 1 ? "go" : "goes",
                           hasItsOutputs ? say("inputs") : say("outputs")));
    return warnings;
}

Error Document::inFile(const Error& clause) const
{
    return {say("In {}, {}.", quotePath(m_model.programFile), clause.message)};
}

} // namespace shears
