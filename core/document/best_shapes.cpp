#include "core/document/best_shapes.h"

#include <algorithm>
#include <unordered_set>

namespace shears {

Plan withBestShapes(const Document& document, const Request& request, Plan plan, const std::stop_token& stop)
{
    std::unordered_map<ValueId, Dims> given;
    // Runtimes believe the recorded shape of an end, so it has to follow a feed that is given another, or gives sizes.
    bool mayBeStale = false;
    for (const Pick& feed : request.feeds) {
        const Type& recorded = document.program().typeOf(feed.value);
        const bool givesSizes =
            document.program().values[feed.value].origin == Origin::Result && mayHoldSizes(recorded);
        if (feed.shape || givesSizes) {
            given.emplace(plan.standIn(feed.value), dimsOf(feed.shape ? *feed.shape : *recorded.shape));
        }
        mayBeStale = mayBeStale || givesSizes || (feed.shape && !upholds(feed.shape, recorded.shape));
    }
    std::unordered_set<ValueId> ownOutputs;
    for (const Endpoint& output : document.program().outputs) {
        ownOutputs.insert(output.value);
    }
    std::vector<CutEnd*> open;
    std::vector<ValueId> values;
    for (std::vector<CutEnd>* ends : {&plan.inputs, &plan.outputs}) {
        for (CutEnd& end : *ends) {
            const bool isNew = document.program().values[end.value].origin == Origin::Result &&
                               (end.isFeed || plan.isFed[end.value] || !ownOutputs.contains(end.value));
            const bool isOpen = isNew && !(end.type.shape && isKnown(dimsOf(*end.type.shape)));
            const bool isRecorded = end.type == document.program().typeOf(end.value);
            if (!given.contains(end.value) && (isOpen || (mayBeStale && isRecorded))) {
                open.push_back(&end);
                values.push_back(end.value);
            }
        }
    }
    if (open.empty() || plan.rules != Rules::Safe) {
        return plan;
    }
    const Shapes shapes = inferShapes(document.program(), document.flow(), given, std::move(values), stop);
    for (CutEnd* end : open) {
        const Fact& fact = shapes.facts[end->value];
        if (fact.isStale() && end->type.kind == TypeKind::Tensor &&
            end->type == document.program().typeOf(end->value) && !upholds(fact.type.shape, end->type.shape)) {
            end->type.shape.reset();
        }
        end->type = refined(end->type, fact.dims());
    }
    return plan;
}

Result<Plan> planWithBestShapes(const Document& document, const Request& request, const std::stop_token& stop)
{
    return document.plan(request).map(
        [&](Plan&& plan) { return withBestShapes(document, request, std::move(plan), stop); });
}

std::optional<KeptWork> keptWork(const Program& program, const Shapes& shapes, const Plan& plan)
{
    KeptWork work{.total = totalMultiplyAdds(program, shapes)};
    for (const OpId op : program.ops.ids()) {
        work.kept += plan.keeps(op) ? shapes.multiplyAdds[op] : 0;
    }
    return work.total > 0 ? std::optional(work) : std::nullopt;
}

} // namespace shears
