#include "core/backends/assessment.h"

#include "core/base/text.h"
#include "core/convert/to_legacy/to_legacy.h"
#include "core/prune/apply.h"

#include <algorithm>

namespace shears::backends {
namespace {

using Rulings = Table<OpId, Ruling>;

constexpr std::string_view legacyFormat = "legacy";

std::vector<BlockId> innermostFirst(const Program& program)
{
    Table<BlockId, std::size_t> depths(program.blocks.size(), 0);
    std::vector<BlockId> order;
    for (const BlockId block : program.blocks.ids()) {
        for (OpId owner = program.blocks[block].owner; owner; owner = program.blocks[program.ops[owner].block].owner) {
            ++depths[block];
        }
        order.push_back(block);
    }
    std::ranges::stable_sort(order, std::greater(), [&depths](BlockId block) { return depths[block]; });
    return order;
}

class Judge {
public:
    /// With another format than the program's, ops go by their names in the catalogue's legacy column.
    Judge(const Program& program, const DataFlow& flow, const Backend& backend, std::string_view format,
          bool forInference = false)
        : m_program(program),
          m_flow(flow),
          m_backend(backend),
          m_isRespelt(format != program.format->name),
          m_forInference(forInference),
          m_tellers(backend.tellers(format)),
          m_caveats(m_isRespelt ? std::vector<Caveat>() : backend.caveats())
    {
    }

    Judge(const Program& program, const DataFlow& flow, const Backend& backend, std::vector<Teller> tellers)
        : m_program(program), m_flow(flow), m_backend(backend), m_isRespelt(false), m_tellers(std::move(tellers))
    {
    }

    /// `rulings` may hold some own verdicts already.
    Rulings judge(const Table<OpId, bool>& isJudged, Rulings rulings) const
    {
        for (const BlockId block : innermostFirst(m_program)) {
            for (const OpId op : m_program.blocks[block].ops) {
                if (isJudged[op]) {
                    judge(op, rulings);
                }
            }
        }
        return rulings;
    }

private:
    bool accepts(const Hearing& hearing) const
    {
        // What has no legacy type of its own becomes a part of its readers.
        return (m_isRespelt && hearing.type.empty()) ||
               std::ranges::any_of(m_tellers, [&hearing](const Teller& teller) { return teller(hearing); });
    }

    void judge(OpId id, Rulings& rulings) const
    {
        Ruling& ruling = rulings[id];
        Verdict inside = Verdict::Supported;
        for (const BlockId block : m_program.ops[id].blocks) {
            for (const OpId inner : m_program.blocks[block].ops) {
                if (rulings[inner].verdict > inside) {
                    inside = rulings[inner].verdict;
                    ruling.culprit = rulings[inner].culprit ? rulings[inner].culprit : inner;
                }
            }
        }
        Hearing hearing{m_program, m_flow, id, m_isRespelt ? m_flow.definition(id).legacy : m_program.ops[id].type};
        hearing.forInference = m_forInference;
        if (ruling.own == Verdict::Supported) {
            judgeAlone(hearing, ruling);
        }
        hearing.areBlocksAccepted = inside != Verdict::Unsupported;
        ruling.verdict = accepts(hearing) ? std::max(ruling.own, inside) : Verdict::Unsupported;
        ruling.culprit = inside == ruling.verdict ? ruling.culprit : OpId();
    }

    void judgeAlone(const Hearing& hearing, Ruling& ruling) const
    {
        if (!accepts(hearing)) {
            ruling.own = Verdict::Unsupported;
            ruling.isMissingType = hearing.type == hearing.op().type;
            ruling.ownReason = m_backend.kind == Backend::Kind::Users
                                   ? say("The table does not list {}.", quote(hearing.type))
                                   : say("{} has no {}.", m_backend.title(), quote(hearing.type));
            return;
        }
        for (auto caveat = m_caveats.begin(); caveat != m_caveats.end() && ruling.ownReason.empty(); ++caveat) {
            ruling.ownReason = (*caveat)(hearing);
        }
        ruling.own = ruling.ownReason.empty() ? Verdict::Supported : Verdict::Caveat;
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Backend& m_backend;
    bool m_isRespelt;
    bool m_forInference = false;
    std::vector<Teller> m_tellers;
    std::vector<Caveat> m_caveats;
};

/// Converts for real, and hands each ruling back to the op that it came from. If that cannot be done, the catalogue's
/// names have to serve.
Rulings judgeAsLegacy(const Document& document, const Backend& backend, const Plan* plan,
                      const Table<OpId, bool>& isJudged)
{
    const Program& program = document.program();
    // A conversion that nobody has asked for yet must not hold up the answer about the format.
    constexpr std::size_t mostOpsUnasked = 20'000;
    if (!document.edits().toLegacy && program.ops.size() > mostOpsUnasked) {
        return Judge(program, document.flow(), backend, legacyFormat).judge(isJudged, Rulings(program.ops.size()));
    }
    const Result<Program> cut = plan == nullptr ? Result<Program>(program) : applyPlan(program, *plan);
    const auto converted = cut.and_then([&](const Program& kept) { return toLegacy(document.model(), kept); });
    const Table<OpId, OpId> sources = cut ? originalsOf(*cut, program) : Table<OpId, OpId>();
    Rulings rulings(program.ops.size());
    if (!converted || !converted->obstacles.empty()) {
        for (const Obstacle& obstacle : converted ? converted->obstacles : std::vector<Obstacle>()) {
            if (const OpId op = obstacle.op ? sources[obstacle.op] : OpId()) {
                rulings[op] = {.own = Verdict::Unsupported,
                               .ownReason = say("It has no legacy form: {}.", obstacle.reason)};
            }
        }
        return Judge(program, document.flow(), backend, legacyFormat).judge(isJudged, std::move(rulings));
    }
    const Program& legacy = converted->model.program;
    const DataFlow flow(legacy);
    const Rulings found = Judge(legacy, flow, backend, legacyFormat)
                              .judge(Table<OpId, bool>(legacy.ops.size(), true), Rulings(legacy.ops.size()));
    for (const OpId id : legacy.ops.ids()) {
        const OpId op = converted->origins[id] ? sources[converted->origins[id]] : OpId();
        if (op && found[id].own > rulings[op].own) {
            rulings[op] = {.own = found[id].own,
                           .ownReason = found[id].ownReason,
                           .isMissingType = found[id].isMissingType && legacy.ops[id].type == program.ops[op].type};
        }
    }
    // Only what the owners inherit is left to work out.
    const Teller heedsBlocks = [](const Hearing& hearing) { return hearing.areBlocksAccepted; };
    return Judge(program, document.flow(), backend, {heedsBlocks}).judge(isJudged, std::move(rulings));
}

std::optional<FormatRefusal> refusalOf(const Document& document, const Backend& backend,
                                       const Table<OpId, bool>& isJudged)
{
    using enum FormatRefusal::Cause;
    const Program& program = document.program();
    const std::string_view format = document.savedFormat();
    const std::string title = backend.title();
    if (!backend.table.reads(format)) {
        if (format == "pir" && backend.table.reads(legacyFormat)) {
            return {{NeedsLegacy, say("{} cannot read Paddle 3's JSON format, only the legacy one.", title)}};
        }
        return {{OtherFormat, say("{} does not read {} models.", title, formatText(document.model()))}};
    }
    for (const OpId op : program.ops.ids()) {
        if (isJudged[op] && program.ops[op].isTraining) {
            return {{Training, say("This is a training program, and {} takes only inference models.", title)}};
        }
    }
    if (backend.name() == "openvino" && (program.version.starts_with("0.") || program.version.starts_with("1."))) {
        return {
            {OldVersion, say("{} does not read models of Paddle {}, only of 2.0 and later.", title, program.version)}};
    }
    if (backend.kind == Backend::Kind::Tool && document.model().kind == FileKind::LegacyText &&
        !document.edits().toLegacy) {
        return {{Text, say("{} cannot read a program in text form, only in binary.", title)}};
    }
    return std::nullopt;
}

} // namespace

std::string_view nameOf(Verdict verdict)
{
    // In the order of the enumeration.
    constexpr std::array names{phrase("supported"), phrase("caveat"), phrase("unsupported")};
    return names[static_cast<std::size_t>(verdict)];
}

std::size_t Assessment::count(Verdict verdict) const
{
    return static_cast<std::size_t>(std::count_if(rulings.begin(), rulings.end(),
                                                  [verdict](const Ruling& ruling) { return ruling.own == verdict; }));
}

Assessment assess(const Document& document, const Backend& backend, const Plan* plan)
{
    const Program& program = document.program();
    Assessment assessment{.isJudged = Table<OpId, bool>(program.ops.size(), true)};
    for (const OpId op : plan == nullptr ? IndexRange<OpId>(0) : program.ops.ids()) {
        assessment.isJudged[op] = plan->keeps(op);
    }
    assessment.refusal = refusalOf(document, backend, assessment.isJudged);
    const bool needsLegacy = assessment.refusal && assessment.refusal->cause == FormatRefusal::Cause::NeedsLegacy;
    assessment.rulings =
        needsLegacy || document.savedFormat() != program.format->name
            ? judgeAsLegacy(document, backend, plan, assessment.isJudged)
            : Judge(program, document.flow(), backend, program.format->name, plan != nullptr && plan->forInference)
                  .judge(assessment.isJudged, Rulings(program.ops.size()));
    return assessment;
}

std::string reasonOf(const Program& program, const Assessment& assessment, OpId op)
{
    const Ruling& ruling = assessment.rulings[op];
    if (!ruling.culprit) {
        return ruling.ownReason;
    }
    return say("{}{}It holds {}. {}", ruling.ownReason, ruling.ownReason.empty() ? "" : " ",
               describe(program, ruling.culprit), assessment.rulings[ruling.culprit].ownReason);
}

std::vector<Fault> faultsOf(const Program& program, const Assessment& assessment)
{
    std::vector<Fault> faults;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> indices;
    for (const OpId op : program.ops.ids()) {
        if (const Ruling& ruling = assessment.rulings[op]; ruling.own != Verdict::Supported) {
            const auto [index, isNew] = indices.try_emplace({program.ops[op].type, ruling.ownReason}, faults.size());
            if (isNew) {
                faults.push_back({ruling.own, program.ops[op].type, ruling.ownReason, ruling.isMissingType});
            }
            faults[index->second].ops.push_back(op);
        }
    }
    std::ranges::stable_sort(faults, std::greater(), &Fault::verdict);
    return faults;
}

} // namespace shears::backends
