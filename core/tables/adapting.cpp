#include "core/tables/adapting.h"

#include "core/base/text.h"
#include "core/formats/file_format.h"

namespace shears::backends {
namespace {

/// One mend can bring out another use, as when a new op lacks an output. A use that outlasts these is left.
constexpr int mostRounds = 4;

/// Notes in `adaptation` what is found in the program, and returns what would mend it, if anything would.
std::optional<Mends> survey(const OpTable& tool, const Model& model, const Program& program, bool isLast,
                            Adaptation& adaptation)
{
    const DataFlow flow(program);
    const Finder finder(rulesOf(tool), model, program, flow);
    const TypeSet types = tool.typesFor(program.format->name());
    std::optional<Mends> mends;
    const auto note = [&](OpId op, const Finding& finding) {
        if (finding.mends && !isLast) {
            (mends ? *mends : mends.emplace()).add(*finding.mends);
            adaptation.ops.insert(op);
        } else if (finding.harm != Harm::Differs) {
            adaptation.left.emplace(op, finding.reason);
        }
    };
    adaptation.left.clear();
    for (const OpId id : program.ops.ids()) {
        const OpId op = adaptation.mended ? adaptation.mended->origins[id] : id;
        if (const std::string_view type = program.ops[id].type; !isPlumbing(program, id) && !types.contains(type)) {
            note(op, {Harm::Fails, say("{} has no {}.", titleOf(tool), quote(type))});
            continue;
        }
        for (const Finding& finding : finder.at(id)) {
            note(op, finding);
        }
    }
    for (const Finding& finding : finder.inUnreadWeights()) {
        note(OpId(), finding);
    }
    adaptation.ops.erase(OpId());
    return mends;
}

} // namespace

Result<const OpTable*> toolToAdaptTo(std::string_view text, std::string_view format)
{
    if (const OpTable* tool = findTool(text, format)) {
        return tool;
    }
    const auto names = collect(builtInTables(), argumentOf);
    return fail("Shears cannot adapt a model to {}, only to {}.", quote(text), listed(names, names.size()));
}

Result<Adaptation> adapt(const OpTable& tool, const Model& source, const Program& program)
{
    Adaptation adaptation;
    for (int round = 0;; ++round) {
        const Model& model = adaptation.mended ? adaptation.mended->model : source;
        const Program& now = adaptation.mended ? model.program : program;
        const std::optional<Mends> mends = survey(tool, model, now, round == mostRounds, adaptation);
        if (!mends) {
            return adaptation;
        }
        auto mended = formatOf(now).mend(model, now, *mends);
        SHEARS_TRY(mended);
        if (adaptation.mended) {
            mended->traceThrough(adaptation.mended->origins);
        }
        adaptation.mended = std::move(*mended);
    }
}

} // namespace shears::backends
