#include "core/document/best_shapes.h"

#include <algorithm>
#include <unordered_set>

namespace shears {
namespace {

/// A variable has one recorded shape however often it is written, and a loop's result may have that of one iteration.
bool sharesRecord(const Document& document, ValueId value)
{
    const Program& program = document.program();
    const OpId writer = program.values[value].writer;
    return (writer && !program.ops[writer].blocks.empty()) ||
           document.names().valuesOf(program.values[value].variable).size() > 1;
}

using GivenSizes = std::unordered_map<ValueId, Dims>;

void inferEnds(const Document& document, const GivenSizes& given, const std::vector<CutEnd*>& ends,
               const std::stop_token& stop)
{
    if (ends.empty()) {
        return;
    }
    const Shapes shapes = inferShapes(document.program(), document.flow(), given, collect(ends, &CutEnd::value), stop);
    for (CutEnd* end : ends) {
        const Fact& fact = shapes.facts[end->value];
        const bool isRefuted = fact.isDerived && sharesRecord(document, end->value) && fact.type.shape &&
                               onlyRank(fact.type.shape) == onlyRank(end->type.shape);
        if ((fact.isStale() || isRefuted) && end->type.kind == TypeKind::Tensor &&
            end->type == document.program().typeOf(end->value) &&
            !(upholds(fact.type.shape, end->type.shape) && sharesSymbols(fact.type.shape, end->type.shape))) {
            end->type.shape.reset();
        }
        end->type = refined(end->type, fact.dims());
    }
}

/// Adds the feeds that may hold sizes, so that nothing follows from what they used to hold. Tells whether there are
/// any.
bool addFedSizes(const Document& document, Plan& plan, GivenSizes& given, const std::stop_token& stop)
{
    const Program& program = document.program();
    std::vector<CutEnd*> feeds;
    std::vector<CutEnd*> doubtful;
    for (CutEnd& input : plan.inputs) {
        if (input.isFeed && program.values[input.value].origin == Origin::Result &&
            mayHoldSizes(program.typeOf(input.value))) {
            feeds.push_back(&input);
            if (!given.contains(input.value) && sharesRecord(document, input.value)) {
                doubtful.push_back(&input);
            }
        }
    }
    inferEnds(document, given, doubtful, stop);
    for (const CutEnd* feed : feeds) {
        given.emplace(feed->value, dimsOf(feed->type.shape.value_or(*program.typeOf(feed->value).shape)));
    }
    return !feeds.empty();
}

} // namespace

Plan withBestShapes(const Document& document, const Request& request, Plan plan, const std::stop_token& stop)
{
    if (plan.rules != Rules::Safe) {
        return plan;
    }
    const Program& program = document.program();
    GivenSizes given;
    // Runtimes believe the recorded shape of an end, so it has to follow a feed that is given another, or gives sizes.
    bool mayBeStale = false;
    for (const Pick& feed : request.feeds) {
        if (feed.shape) {
            given.emplace(plan.standIn(feed.value), dimsOf(*feed.shape));
            mayBeStale = mayBeStale || !upholds(feed.shape, program.typeOf(feed.value).shape);
        }
    }
    mayBeStale = addFedSizes(document, plan, given, stop) || mayBeStale;
    std::unordered_set<ValueId> ownOutputs;
    for (const Endpoint& output : program.outputs) {
        ownOutputs.insert(output.value);
    }
    // An output that has overwritten an input is recorded with that input's shape.
    std::unordered_set<VariableId> droppedInputs;
    for (const Endpoint& input : program.inputs) {
        if (!plan.isNeeded[input.value]) {
            droppedInputs.insert(program.values[input.value].variable);
        }
    }
    std::vector<CutEnd*> open;
    for (std::vector<CutEnd>* ends : {&plan.inputs, &plan.outputs}) {
        for (CutEnd& end : *ends) {
            const bool isNew = program.values[end.value].origin == Origin::Result &&
                               (end.isFeed || plan.isFed[end.value] || !ownOutputs.contains(end.value));
            const bool isOpen = isNew && !(end.type.shape && isKnown(dimsOf(*end.type.shape)));
            const bool isInDoubt =
                end.type == program.typeOf(end.value) && (mayBeStale || (isNew && sharesRecord(document, end.value)) ||
                                                          droppedInputs.contains(program.values[end.value].variable));
            if (!given.contains(end.value) && (isOpen || isInDoubt)) {
                open.push_back(&end);
            }
        }
    }
    inferEnds(document, given, open, stop);
    return plan;
}

Result<Plan> planWithBestShapes(const Document& document, const Request& request, const std::stop_token& stop)
{
    return document.plan(request).map(
        [&](Plan&& plan) { return withBestShapes(document, request, std::move(plan), stop); });
}

Dims likelyDims(const Type& type)
{
    // Both sides of an image divide by 32, as the usual backbones need.
    constexpr std::int64_t side = 224;
    constexpr std::int64_t textLineWidth = 320;
    constexpr std::int64_t channels = 3;
    constexpr std::int64_t sequenceLength = 16;
    Dims dims = type.shape ? dimsOf(*type.shape) : Dims{1};
    const bool isImage = dims.size() == 4;
    const bool isTextLine = isImage && isKnown(dims[2]) && dims[2] <= 64;
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (isKnown(dims[axis])) {
            continue;
        }
        if (axis == 0) {
            dims[axis] = type.lodLevel > 0 ? sequenceLength : 1;
        } else if (isImage) {
            dims[axis] = axis == 1 ? channels : isTextLine ? textLineWidth : side;
        } else {
            dims[axis] = sequenceLength;
        }
    }
    return dims;
}

} // namespace shears
