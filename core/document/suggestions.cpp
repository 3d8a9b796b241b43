#include "core/document/suggestions.h"

#include "core/analysis/graph/min_cut.h"
#include "core/analysis/structure/contents.h"
#include "core/base/text.h"
#include "core/document/predictions.h"
#include "core/document/request_edits.h"
#include "core/document/side_inputs.h"
#include "core/prune/boundaries.h"

#include <algorithm>

// Post-processing begins to hurt at the first op that picks by value, as NMS does, or that needs another input, as the
// division by `scale_factor` does. All that follows such an op goes. The targets are the fewest tensors that hold what
// those ops got from the network: decoded boxes and scores if those come before, and else what the heads give.

namespace shears {
namespace {

using ValueSet = Table<ValueId, bool>;

class Suggester {
public:
    Suggester(const Document& document, const Folds& folds)
        : m_program(document.program()), m_flow(document.flow()), m_folds(folds)
    {
        for (const OpId op : m_program.blocks[topBlock].ops) {
            if (m_program.ops[op].kind == OpKind::Compute) {
                m_ops.push_back(op);
            }
        }
    }

    std::optional<Suggestion> withoutPostProcessing() const
    {
        // A second stage needs the boxes of the first, so no cut leaves all its layers and no NMS.
        if (!find(Part::PostProcessing) || find(Part::Proposals)) {
            return std::nullopt;
        }
        const ValueSet isUnwanted = unwantedValues();
        const ValueSet fromLayers = valuesFromLayers();
        std::vector<ValueId> targets = lastValuesBefore(isUnwanted, fromLayers, true);
        constexpr std::size_t mostTargets = 6;
        if (targets.size() > mostTargets) {
            targets = lastValuesBefore(isUnwanted, fromLayers, false);
        }
        const auto goes = [&](const Endpoint& output) -> bool { return isUnwanted[output.value]; };
        bool findsBoxes = std::ranges::any_of(m_ops, [this](OpId op) { return isSuppression(jobOf(op)); });
        if (std::ranges::none_of(m_program.outputs, goes)) {
            // A detector without an NMS may still decode its boxes, which an NPU does badly too.
            findsBoxes = hasSeveralHeads();
            targets = findsBoxes ? valuesIntoPostProcessing(fromLayers) : std::vector<ValueId>();
        }
        if (targets.empty()) {
            return std::nullopt;
        }
        const std::string outcome = !findsBoxes                  ? say("the scores that it picks from")
                                    : holdsDecodedBoxes(targets) ? say("decoded boxes and scores, before NMS")
                                                                 : say("what the heads give, before boxes are decoded");
        return Suggestion{suggestionNames[0], say("Without post-processing"), outcome, std::move(targets)};
    }

    /// This goes further than the cut without post-processing, where only an input of image sizes stood in its way.
    std::optional<Suggestion> boxesFromImage() const
    {
        const auto isSide = [this](const Endpoint& input) { return isSideInput(m_program, input.value); };
        const auto without = std::ranges::any_of(m_program.inputs, isSide) ? withoutPostProcessing() : std::nullopt;
        if (!without || holdsDecodedBoxes(without->targets)) {
            return std::nullopt;
        }
        std::vector<ValueId> targets = lastValuesBefore(unwantedValues(true), valuesFromLayers(), true);
        if (targets.empty() || !holdsDecodedBoxes(targets)) {
            return std::nullopt;
        }
        return Suggestion{fromImageAlone,
                          say("Boxes from the image alone"),
                          say("decoded, before NMS; freezes the other inputs"),
                          std::move(targets),
                          false,
                          true};
    }

    std::optional<Suggestion> backbone() const
    {
        const FoldId fold = find(Part::Backbone);
        if (!fold) {
            return std::nullopt;
        }
        const auto usesData = [&](OpId reader) {
            const Part part = partAt(reader);
            return part > Part::Backbone && part <= Part::Head && !takesSizes(reader);
        };
        const ValueSet fromLayers = valuesFromLayers();
        std::vector<ValueId> targets = throughLists(m_program, m_flow, resultsOf(m_program, m_flow, m_folds, fold));
        std::erase_if(targets, [&](ValueId value) {
            return !fromLayers[value] || std::ranges::none_of(m_flow.readers(value), usesData);
        });
        if (targets.empty()) {
            return std::nullopt;
        }
        const std::string outcome = counted(targets.size(), "feature map");
        return Suggestion{suggestionNames[1], say("Backbone only"), outcome, std::move(targets), isTraining()};
    }

    /// These are what a model's one last layer reads, if that gives one row of scores.
    std::optional<Suggestion> features() const
    {
        std::vector<OpId> layers;
        std::ranges::copy_if(m_ops, std::back_inserter(layers), [this](OpId op) {
            return m_flow.definition(op).category == Category::Layer && partAt(op) == Part::Head;
        });
        if (layers.empty() || find(Part::Neck) || find(Part::PostProcessing) || !givesOneRow(layers.back()) ||
            hasSeveralHeads() || isJoinedLater(layers.back())) {
            return std::nullopt;
        }
        ValueId value = dataOf(layers.back());
        while (value && m_program.values[value].origin == Origin::Result &&
               onlyPassesOn(m_program.values[value].writer)) {
            value = dataOf(m_program.values[value].writer);
        }
        if (!value || m_program.values[value].origin != Origin::Result) {
            return std::nullopt;
        }
        return Suggestion{suggestionNames[2], say("Features"), say("what the last layer reads"), {value}, isTraining()};
    }

    /// The predictions are what the forward part gives to the loss.
    std::vector<ValueId> predictions() const
    {
        const ValueSet fromLayers = valuesFromLayers();
        std::vector<ValueId> targets = valuesIntoLoss(m_program, m_flow, m_folds);
        std::erase_if(targets, [&fromLayers](ValueId value) { return !fromLayers[value]; });
        return targets;
    }

    std::optional<Suggestion> forward() const
    {
        if (!isTraining()) {
            return std::nullopt;
        }
        std::vector<ValueId> targets = predictions();
        const std::string outcome =
            targets.empty() ? say("no backward or optimizer ops") : say("the predictions, without loss or training");
        return Suggestion{suggestionNames[3], say("Forward part"), outcome, std::move(targets), true};
    }

private:
    bool isTraining() const { return isTrainingProgram(m_program); }
    bool takesSizes(OpId op) const { return m_flow.definition(op).knownValues == KnownValues::Sizes; }

    std::string_view jobOf(OpId op) const
    {
        const std::string_view equivalent = m_flow.definition(op).equivalent;
        return equivalent.empty() ? m_program.ops[op].type : equivalent;
    }

    FoldId find(Part part) const
    {
        for (const FoldId id : m_folds.all.ids()) {
            if (m_folds.all[id].part == part && m_folds.all[id].block == topBlock) {
                return id;
            }
        }
        return {};
    }

    bool hasSeveralHeads() const
    {
        return std::ranges::count_if(
                   m_folds.all, [](const Fold& fold) { return fold.part == Part::Head && fold.block == topBlock; }) > 1;
    }

    Part partAt(OpId op) const
    {
        return m_program.ops[op].block == topBlock ? partAround(m_folds, m_folds.innermost[op]) : Part::None;
    }

    ValueId dataOf(OpId op) const
    {
        const std::span<const ValueId> reads = m_flow.reads(op);
        const auto data = std::ranges::find_if(reads, [this](ValueId value) { return !m_flow.isConstant(value); });
        return data == reads.end() ? ValueId() : *data;
    }

    bool onlyPassesOn(OpId op) const
    {
        const OpDefinition& definition = m_flow.definition(op);
        return definition.category == Category::Quantisation || definition.behaviour == Behaviour::RandomInTraining;
    }

    /// Tells whether a layer's result meets other data on its way out, as that of one of two towers does.
    bool isJoinedLater(OpId layer) const
    {
        ValueSet follows(m_program.values.size(), false);
        addResults(layer, follows);
        const ValueSet fromLayers = valuesFromLayers();
        const auto isOther = [&](ValueId value) { return fromLayers[value] && !follows[value]; };
        for (const OpId op : m_ops) {
            if (readsAny(op, follows) && !m_program.ops[op].isTraining) {
                if (std::ranges::any_of(m_flow.reads(op), isOther)) {
                    return true;
                }
                addResults(op, follows);
            }
        }
        return false;
    }

    bool givesOneRow(OpId layer) const
    {
        const std::vector<ValueId> results = resultsOf(m_program, layer);
        const std::optional<Shape> shape = results.empty() ? std::nullopt : m_program.typeOf(results.front()).shape;
        if (!shape) {
            return jobOf(layer).find("conv") == std::string_view::npos;
        }
        return shape->size() >= 2 &&
               std::ranges::all_of(*shape | std::views::drop(2), [](const Dimension& size) { return size.size == 1; });
    }

    bool readsAny(OpId op, const ValueSet& set) const
    {
        return std::ranges::any_of(m_flow.reads(op), [&set](ValueId value) -> bool { return set[value]; });
    }

    void addResults(OpId op, ValueSet& set) const
    {
        for (const ValueId value : resultsOf(m_program, op)) {
            set[value] = true;
        }
    }

    /// Finds the values that hold data from the layers, and not merely their sizes.
    ValueSet valuesFromLayers() const
    {
        ValueSet set(m_program.values.size(), false);
        for (const OpId op : m_ops) {
            const OpDefinition& definition = m_flow.definition(op);
            const bool isLayer = definition.category == Category::Layer || definition.has(Trait::Recurrent) ||
                                 partAt(op) == Part::Decoder;
            if (isLayer || (readsAny(op, set) && !takesSizes(op) && !makesPriors(op))) {
                addResults(op, set);
            }
        }
        return set;
    }

    /// These take no more than the sizes of a feature map.
    bool makesPriors(OpId op) const { return jobOf(op).ends_with("prior_box") || jobOf(op) == "anchor_generator"; }

    ValueSet unwantedValues(bool freezesSideInputs = false) const
    {
        ValueSet set(m_program.values.size(), false);
        const auto isAtEnd = [this](OpId reader) {
            return m_program.ops[reader].block != topBlock || partAt(reader) == Part::PostProcessing;
        };
        for (const Endpoint& input : m_program.inputs) {
            set[input.value] = !(freezesSideInputs && isSideInput(m_program, input.value)) &&
                               std::ranges::all_of(m_flow.readers(input.value), isAtEnd);
        }
        for (const OpId op : m_ops) {
            // The peaks of a heat map and the best class of a box are selections too.
            const bool picksLargest = jobOf(op) == "max" || jobOf(op) == "pool2d";
            const bool hurts = isSelection(jobOf(op)) || picksLargest || !m_program.ops[op].blocks.empty() ||
                               m_flow.definition(op).category == Category::Other ||
                               m_flow.definition(op).category == Category::Control;
            if (readsAny(op, set) || (hurts && !onlyLists(op) && partAt(op) == Part::PostProcessing && dataOf(op))) {
                addResults(op, set);
            }
        }
        return set;
    }

    bool onlyLists(OpId op) const
    {
        const OpDefinition& definition = m_flow.definition(op);
        return definition.has(Trait::HandlesList) || definition.behaviour == Behaviour::Packs ||
               definition.behaviour == Behaviour::Copies;
    }

    /// Of the smallest sets of values that part the network from the unwanted ops and the outputs, this finds the last.
    /// With `keepsWork`, nothing is computed after them.
    std::vector<ValueId> lastValuesBefore(const ValueSet& isUnwanted, const ValueSet& fromLayers, bool keepsWork) const
    {
        CutProblem problem;
        std::vector<ValueId> values;
        std::unordered_map<ValueId, std::size_t> nodes;
        const auto nodeOf = [&](ValueId value) {
            const auto [node, isNew] = nodes.try_emplace(value, values.size());
            if (isNew) {
                values.push_back(value);
                problem.costs.push_back(m_program.typeOf(value).kind == TypeKind::Tensor ? 1 : CutProblem::uncuttable);
            }
            return node->second;
        };
        const auto isCandidate = [&](ValueId value) { return fromLayers[value] && !isUnwanted[value]; };
        // The problem is posed backwards, so that the cut nearest to its sources is the last in the model.
        for (const Endpoint& output : m_program.outputs) {
            if (isCandidate(output.value)) {
                problem.sources.push_back(nodeOf(output.value));
            }
        }
        for (const OpId op : m_ops | std::views::reverse) {
            for (const ValueId result : resultsOf(m_program, op)) {
                if (!isUnwanted[result] && !nodes.contains(result)) {
                    continue;
                }
                if (!isUnwanted[result] && mustStay(op, keepsWork)) {
                    problem.sinks.push_back(nodeOf(result));
                    continue;
                }
                for (const ValueId read : takesSizes(op) ? std::span<const ValueId>() : m_flow.reads(op)) {
                    if (isCandidate(read) && isUnwanted[result]) {
                        problem.sources.push_back(nodeOf(read));
                    } else if (isCandidate(read)) {
                        problem.edges.emplace_back(nodeOf(result), nodeOf(read));
                    }
                }
            }
        }
        auto targets = collect(cheapestCut(problem).value_or(std::vector<std::size_t>()),
                               [&](std::size_t node) { return values[node]; });
        std::ranges::sort(targets);
        std::ranges::stable_partition(targets, [this](ValueId value) { return holdsBoxes(value); });
        return targets;
    }

    std::vector<ValueId> valuesIntoPostProcessing(const ValueSet& fromLayers) const
    {
        const auto usesData = [this](OpId reader) {
            return m_program.ops[reader].kind == OpKind::Fetch ||
                   (partAt(reader) == Part::PostProcessing && !takesSizes(reader) && !makesPriors(reader));
        };
        std::vector<ValueId> values;
        for (const OpId op : m_ops) {
            std::ranges::copy_if(resultsOf(m_program, op), std::back_inserter(values), [&](ValueId value) {
                return fromLayers[value] && partAt(op) != Part::PostProcessing &&
                       std::ranges::any_of(m_flow.readers(value), usesData);
            });
        }
        return throughLists(m_program, m_flow, values);
    }

    bool mustStay(OpId op, bool keepsWork) const
    {
        const Category category = m_flow.definition(op).category;
        const bool computes =
            category == Category::Arithmetic || category == Category::Activation || category == Category::Detection;
        return partAt(op) != Part::PostProcessing || category == Category::Layer || (keepsWork && computes);
    }

    bool holdsBoxes(ValueId value) const
    {
        const std::optional<Shape>& shape = m_program.typeOf(value).shape;
        return shape && (shape->size() == 2 || shape->size() == 3) && shape->back().size == 4;
    }

    bool holdsDecodedBoxes(std::span<const ValueId> targets) const
    {
        return targets.size() <= 3 && std::ranges::all_of(targets, [this](ValueId value) {
                   const std::optional<Shape>& shape = m_program.typeOf(value).shape;
                   return partAt(m_program.values[value].writer) == Part::PostProcessing &&
                          (!shape || shape->size() <= 3);
               });
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Folds& m_folds;
    std::vector<OpId> m_ops;
};

} // namespace

std::vector<Suggestion> suggestCuts(const Document& document, const Folds& folds)
{
    const Suggester suggester(document, folds);
    std::vector<Suggestion> all;
    for (const auto suggest : {&Suggester::forward, &Suggester::withoutPostProcessing, &Suggester::boxesFromImage,
                               &Suggester::features, &Suggester::backbone}) {
        std::optional<Suggestion> one = (suggester.*suggest)();
        if (one && document.unfolded().planOrClause(withSuggestion(document, {}, *one))) {
            all.push_back(std::move(*one));
        }
    }
    return all;
}

Request forInference(const Document& document, Request request)
{
    const Program& program = document.program();
    request.forInference = true;
    const bool namesOutputs = !program.outputs.empty() && program.outputs.front().op;
    if (!request.hasTargets() && !request.keepOutputs && !namesOutputs) {
        const Folds folds = findFolds(program, document.flow());
        request = withPinned(document, request, Suggester(document, folds).predictions(), Purpose::Target);
    }
    const auto isReader = [](const Op& op) { return op.type == "read" && op.block == topBlock; };
    const auto plan = std::ranges::any_of(program.ops, isReader) ? document.unfolded().planOrClause(request)
                                                                 : Result<Plan>(tl::unexpect, Error());
    for (const OpId op : plan ? std::span(program.blocks[topBlock].ops) : std::span<const OpId>()) {
        std::vector<ValueId> read = isReader(program.ops[op]) ? resultsOf(program, op) : std::vector<ValueId>();
        std::erase_if(read, [&](ValueId value) { return !plan->computes(value); });
        request = read.empty() ? std::move(request) : withPinned(document, std::move(request), read, Purpose::Feed);
    }
    return request;
}

Request withSuggestion(const Document& document, Request request, const Suggestion& suggestion)
{
    request = withPinned(document, std::move(request), suggestion.targets, Purpose::Target);
    return suggestion.forInference ? forInference(document, std::move(request)) : request;
}

} // namespace shears
