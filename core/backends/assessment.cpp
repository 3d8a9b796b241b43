#include "core/backends/assessment.h"

#include "core/backends/onnx_support.h"
#include "core/base/text.h"
#include "core/convert/converter.h"
#include "core/document/folded_constants.h"
#include "core/engines/engine.h"
#include "core/formats/file_format.h"
#include "core/prune/apply.h"
#include "core/simplify/finishing.h"
#include "core/tables/adapting.h"

#include <algorithm>

namespace shears::backends {
namespace {

using SupportTable = Table<OpId, OpSupport>;

constexpr std::size_t mostOpsUnasked = 20'000;

/// Orders verdicts, and caveats among themselves, from the best to the worst.
using Badness = std::pair<Verdict, Harm>;

Badness ownBadness(const OpSupport& judged)
{
    return {judged.own, judged.ownHarm};
}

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
    /// With another format than the program's, ops go by their spellings in that one.
    Judge(const Model& model, const DataFlow& flow, const Backend& backend, const Format& format,
          bool forInference = false)
        : m_program(model.program),
          m_flow(flow),
          m_backend(backend),
          m_respelling(&format == m_program.format ? nullptr : &format),
          m_forInference(forInference),
          m_tellers(backend.tellers(format.name())),
          m_caveat(m_respelling != nullptr ? Caveat() : backend.caveat(model, m_program, flow))
    {
        if (m_program.format->name() == "onnx" && backend.table.reads("onnx")) {
            m_onnx.emplace(backend, m_program, flow);
        }
    }

    Judge(const Program& program, const DataFlow& flow, const Backend& backend, std::vector<Teller> tellers)
        : m_program(program), m_flow(flow), m_backend(backend), m_tellers(std::move(tellers))
    {
    }

    /// `support` may hold some own verdicts already.
    SupportTable judge(const Table<OpId, bool>& isJudged, SupportTable support) const
    {
        for (const BlockId block : innermostFirst(m_program)) {
            for (const OpId op : m_program.blocks[block].ops) {
                if (isJudged[op]) {
                    judge(op, support);
                }
            }
        }
        return support;
    }

private:
    bool accepts(const Candidate& candidate) const
    {
        if (const auto answer = m_onnx ? m_onnx->of(candidate.id) : std::nullopt) {
            return answer->refusal.empty() && candidate.areBlocksAccepted;
        }
        // What has no type of its own in the other format becomes a part of its readers.
        return (m_respelling != nullptr && candidate.type.empty()) ||
               std::ranges::any_of(m_tellers, [&candidate](const Teller& teller) { return teller(candidate); });
    }

    void judge(OpId id, SupportTable& support) const
    {
        OpSupport& judged = support[id];
        Badness inside;
        for (const BlockId block : m_program.ops[id].blocks) {
            for (const OpId inner : m_program.blocks[block].ops) {
                if (const Badness badness(support[inner].verdict, support[inner].harm); badness > inside) {
                    inside = badness;
                    judged.culprit = support[inner].culprit ? support[inner].culprit : inner;
                }
            }
        }
        const Op& op = m_program.ops[id];
        Candidate candidate{m_program, m_flow, id,
                            m_respelling != nullptr ? m_respelling->spell(*op.definition) : op.type};
        candidate.forInference = m_forInference;
        if (judged.own == Verdict::Supported) {
            judgeAlone(candidate, judged);
        }
        candidate.areBlocksAccepted = inside.first != Verdict::Unsupported;
        const Badness worst =
            accepts(candidate) ? std::max(ownBadness(judged), inside) : Badness(Verdict::Unsupported, Harm());
        std::tie(judged.verdict, judged.harm) = worst;
        judged.culprit = inside == worst ? judged.culprit : OpId();
    }

    void judgeAlone(const Candidate& candidate, OpSupport& judged) const
    {
        const auto answer = m_onnx ? m_onnx->of(candidate.id) : std::nullopt;
        if (answer && !answer->refusal.empty()) {
            judged = {.culprit = judged.culprit, .own = Verdict::Unsupported, .ownReason = answer->refusal};
            return;
        }
        if (!accepts(candidate)) {
            judged.own = Verdict::Unsupported;
            judged.isMissingType = candidate.type == candidate.op().type;
            judged.ownReason = m_backend.kind == Backend::Kind::Users
                                   ? say("The table does not list {}.", quote(candidate.type))
                                   : say("{} has no {}.", m_backend.title(), quote(candidate.type));
            return;
        }
        if (std::optional<Finding> found = m_caveat ? m_caveat(candidate) : std::nullopt) {
            judged.own = Verdict::Caveat;
            judged.ownHarm = found->harm;
            judged.ownReason = std::move(found->reason);
            judged.isAdaptable = found->mends.has_value();
        } else if (answer && answer->isOnCpu) {
            judged.own = Verdict::Caveat;
            judged.ownReason = say("{} runs {} on the CPU, which is slower.", m_backend.title(), quote(candidate.type));
            judged.isOnCpu = true;
        }
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Backend& m_backend;
    const Format* m_respelling = nullptr;
    bool m_forInference = false;
    std::vector<Teller> m_tellers;
    Caveat m_caveat;
    std::optional<OnnxSupport> m_onnx;
};

/// Respells what has been converted, as saving would. Its origins are the document's ops.
Result<Conversion> respelt(const Document& document, Conversion made)
{
    auto widened = widenFoldedScalars(document, made.model, made.model.program, made.origins);
    SHEARS_TRY(widened);
    if (std::optional<MendedModel>& mended = *widened) {
        made = {.model = std::move(mended->model), .origins = std::move(mended->origins)};
    }
    const OpTable* tool = findTool(document.edits().adaptsTo, made.model.program.format->name());
    auto adaptation = tool != nullptr ? adapt(*tool, made.model, made.model.program) : Adaptation();
    SHEARS_TRY(adaptation);
    if (std::optional<MendedModel>& mended = adaptation->mended) {
        mended->traceThrough(made.origins);
        made = {.model = std::move(mended->model), .origins = std::move(mended->origins)};
    }
    return made;
}

Result<FinishedCut> savedForm(const Document& document, const Plan* plan)
{
    if (plan == nullptr) {
        return finishCut(document, document.program(), {}, engines::evaluate);
    }
    return applyPlan(document.program(), *plan).and_then([&](Program&& cut) {
        return finishCut(document, std::move(cut), plan->frozen, engines::evaluate);
    });
}

ConversionGoal goalOf(const Document& document, std::string_view format)
{
    return {std::string(format), document.savedFormat() == format ? document.edits().opset : 0};
}

/// Converts and adapts for real, and hands each verdict back to the op that it came from. If that cannot be done, the
/// ops' spellings in that format have to serve.
SupportTable judgeAsSaved(const Document& document, const Format& format, const Backend& backend, const Plan* plan,
                          const Table<OpId, bool>& isJudged)
{
    const Program& program = document.program();
    const Judge bySpelling(document.model(), document.flow(), backend, format);
    // A conversion that nobody has asked for yet must not hold up the answer about the format.
    if (document.savedFormat() != format.name() && !backend.table.readsOnlyOnnx() &&
        program.ops.size() > mostOpsUnasked) {
        return bySpelling.judge(isJudged, SupportTable(program.ops.size()));
    }
    const auto cut = savedForm(document, plan);
    const Table<OpId, OpId> sources = cut ? originalsOf(*cut->program, program) : Table<OpId, OpId>();
    auto converted = cut.and_then([&](const FinishedCut& kept) {
        return convertTo(goalOf(document, format.name()), *kept.model, *kept.program);
    });
    if (converted && converted->obstacles.empty()) {
        for (OpId& origin : converted->origins) {
            origin = origin ? sources[origin] : OpId();
        }
        converted = respelt(document, std::move(*converted));
    }
    SupportTable support(program.ops.size());
    // What is no op's fault is held against the last one.
    const std::vector<OpId>& ops = program.blocks[topBlock].ops;
    const auto last = std::find_if(ops.rbegin(), ops.rend(), [&isJudged](OpId op) { return isJudged[op]; });
    if (!converted || !converted->obstacles.empty()) {
        const auto refuse = [&](OpId op, std::string reason) {
            if (op || last != ops.rend()) {
                support[op ? op : *last] = {.own = Verdict::Unsupported, .ownReason = std::move(reason)};
            }
        };
        if (!converted) {
            refuse({}, converted.error().message);
        }
        for (const Obstacle& obstacle : converted ? converted->obstacles : std::vector<Obstacle>()) {
            refuse(obstacle.op ? sources[obstacle.op] : OpId(),
                   say("It has no {} form: {}.", format.name() == "onnx" ? "ONNX" : std::string(format.name()),
                       obstacle.reason));
        }
        return bySpelling.judge(isJudged, std::move(support));
    }
    const Program& result = converted->model.program;
    const DataFlow flow(result);
    const SupportTable found = Judge(converted->model, flow, backend, format)
                                   .judge(Table<OpId, bool>(result.ops.size(), true), SupportTable(result.ops.size()));
    const OpTable* adaptedTo = findTool(document.edits().adaptsTo, format.name());
    const bool isAdapted = adaptedTo != nullptr && argumentOf(*adaptedTo) == backend.argument;
    for (const OpId id : result.ops.ids()) {
        const OpId op = converted->origins[id] || last == ops.rend() ? converted->origins[id] : *last;
        if (op && ownBadness(found[id]) > ownBadness(support[op])) {
            support[op] = {.own = found[id].own,
                           .ownReason = found[id].own == Verdict::Unsupported && format.name() == "onnx"
                                            ? say("{} The ONNX form of this op needs it.", found[id].ownReason)
                                            : found[id].ownReason,
                           .isMissingType = found[id].isMissingType && result.ops[id].type == program.ops[op].type,
                           .ownHarm = found[id].ownHarm,
                           .isAdaptable = found[id].isAdaptable && !isAdapted,
                           .isOnCpu = found[id].isOnCpu};
        }
    }
    // Only what the owners inherit is left to work out.
    const Teller heedsBlocks = [](const Candidate& candidate) { return candidate.areBlocksAccepted; };
    return Judge(program, document.flow(), backend, {heedsBlocks}).judge(isJudged, std::move(support));
}

/// This concerns a whole model only, since a cut drops the weights that no op reads.
std::optional<FormatRefusal> refusalOverWeights(const Document& document, const Backend& backend)
{
    const Program& program = document.program();
    const OpTable* adaptedTo = findTool(document.edits().adaptsTo, program.format->name());
    if (backend.kind != Backend::Kind::Tool ||
        (adaptedTo != nullptr && familyOf(*adaptedTo) == familyOf(backend.table))) {
        return std::nullopt;
    }
    const Finder finder(rulesOf(backend.table), document.model(), program, document.flow());
    const std::optional<Finding> found = foremost(finder.inUnreadWeights());
    if (!found) {
        return std::nullopt;
    }
    return {{FormatRefusal::Cause::UnreadWeight, say("{} No op reads it.", found->reason)}};
}

std::optional<FormatRefusal> refusalOverSizes(const Program& program, const Backend& backend, const Plan* plan)
{
    std::vector<std::string> open;
    const auto note = [&open](std::string_view name, const Type& type) {
        if (!type.shape || !isKnown(dimsOf(*type.shape))) {
            open.push_back(quote(name));
        }
    };
    if (plan != nullptr) {
        std::ranges::for_each(plan->inputs, [&](const CutEnd& input) { note(input.name, input.type); });
    } else {
        std::ranges::for_each(program.inputs,
                              [&](const Endpoint& input) { note(input.name, program.typeOf(input.value)); });
    }
    if (!backend.table.needsFixedSizes || open.empty()) {
        return std::nullopt;
    }
    return {{FormatRefusal::Cause::OpenSize, say("{} takes only inputs of fixed sizes, and some sizes of {} are open.",
                                                 backend.title(), listed(open, 3))}};
}

bool canBeExported(const Document& document, const Plan* plan)
{
    const Program& program = document.program();
    if (program.ops.size() > mostOpsUnasked) {
        return false;
    }
    const auto exported = savedForm(document, plan).and_then([&](const FinishedCut& kept) {
        return convertTo(goalOf(document, "onnx"), *kept.model, *kept.program);
    });
    return exported && exported->obstacles.empty();
}

bool needsExport(const Document& document, const Backend& backend)
{
    return backend.table.readsOnlyOnnx() && document.savedFormat() != "onnx";
}

std::optional<FormatRefusal> refusalOf(const Document& document, const Backend& backend,
                                       const Table<OpId, bool>& isJudged)
{
    using enum FormatRefusal::Cause;
    const Program& program = document.program();
    const std::string_view format = needsExport(document, backend) ? "onnx" : document.savedFormat();
    const std::string title = backend.title();
    if (!backend.table.reads(format)) {
        for (const FileFormat* other : allFormats()) {
            if (backend.table.reads(other->name()) && findConverter(format, other->name()) != nullptr) {
                return {{NeedsConversion,
                         say("{} cannot read {}, only {}.", title, formatNamed(format).noun(), other->noun()), other}};
            }
        }
        return {{OtherFormat,
                 say("{} does not read {} models.", title,
                     format == program.format->name() ? formatText(document.model()) : formatNamed(format).noun())}};
    }
    for (const OpId op : program.ops.ids()) {
        if (isJudged[op] && program.ops[op].isTraining) {
            return {{Training, say("This is a training program, and {} takes only inference models.", title)}};
        }
    }
    if (backend.name() == "openvino" && format != "onnx" &&
        (program.version.starts_with("0.") || program.version.starts_with("1."))) {
        return {
            {OldVersion, say("{} does not read models of Paddle {}, only of 2.0 and later.", title, program.version)}};
    }
    if (backend.kind == Backend::Kind::Tool && format != "onnx" && !document.model().textForm.empty() &&
        document.edits().format.empty()) {
        return {{Text, say("{} cannot read a program in text form, only in binary.", title), program.format}};
    }
    return std::nullopt;
}

} // namespace

std::string_view nameOf(Verdict verdict)
{
    // The names are in the order of the enumeration.
    constexpr std::array names{phrase("supported"), phrase("caveat"), phrase("unsupported")};
    return names[static_cast<std::size_t>(verdict)];
}

std::size_t Assessment::count(Verdict verdict) const
{
    return static_cast<std::size_t>(std::count_if(
        support.begin(), support.end(), [verdict](const OpSupport& judged) { return judged.own == verdict; }));
}

std::size_t Assessment::count(Harm harm) const
{
    return static_cast<std::size_t>(std::count_if(support.begin(), support.end(), [harm](const OpSupport& judged) {
        return ownBadness(judged) == Badness(Verdict::Caveat, harm) && !judged.isOnCpu;
    }));
}

std::size_t Assessment::countOnCpu() const
{
    return static_cast<std::size_t>(std::count_if(support.begin(), support.end(), std::mem_fn(&OpSupport::isOnCpu)));
}

std::size_t Assessment::countAdaptable() const
{
    return static_cast<std::size_t>(
        std::count_if(support.begin(), support.end(), std::mem_fn(&OpSupport::isAdaptable)));
}

bool Assessment::needsCut() const
{
    return std::any_of(support.begin(), support.end(),
                       [](const OpSupport& judged) { return !judged.worksItself() && !judged.isAdaptable; });
}

bool Assessment::isAccepted() const
{
    return !refusal && std::all_of(support.begin(), support.end(), std::mem_fn(&OpSupport::worksItself));
}

Assessment assess(const Document& document, const Backend& backend, const Plan* plan)
{
    const Program& program = document.program();
    Assessment assessment{.isJudged = Table<OpId, bool>(program.ops.size(), true)};
    for (const OpId op : program.ops.ids()) {
        assessment.isJudged[op] = plan == nullptr || plan->keeps(op);
    }
    assessment.refusal = refusalOf(document, backend, assessment.isJudged);
    assessment.needsExport = needsExport(document, backend);
    if (!assessment.refusal) {
        assessment.refusal = refusalOverSizes(program, backend, plan);
    }
    if (!assessment.refusal && plan == nullptr && document.savedFormat() != "onnx") {
        assessment.refusal = refusalOverWeights(document, backend);
    }
    const bool needsConversion = assessment.refusal && assessment.refusal->conversion != nullptr;
    const Format& format = needsConversion ? *assessment.refusal->conversion
                                           : formatNamed(assessment.needsExport ? "onnx" : document.savedFormat());
    const bool isRespelt = !document.edits().adaptsTo.empty() || hasFoldedScalars(document);
    const bool isRewritten =
        &format != program.format || (isRespelt && findConverter(format.name(), format.name()) != nullptr);
    assessment.support =
        isRewritten ? judgeAsSaved(document, format, backend, plan, assessment.isJudged)
                    : Judge(document.model(), document.flow(), backend, format, plan != nullptr && plan->forInference)
                          .judge(assessment.isJudged, SupportTable(program.ops.size()));
    assessment.hasOwnExport = backend.name() == "paddle2onnx" && !assessment.isAccepted() &&
                              !assessment.isOfOtherFormat() &&
                              !(assessment.refusal && assessment.refusal->cause == FormatRefusal::Cause::Training) &&
                              canBeExported(document, plan);
    return assessment;
}

std::string reasonOf(const Program& program, const Assessment& assessment, OpId op)
{
    const OpSupport& judged = assessment.support[op];
    if (!judged.culprit) {
        return judged.ownReason;
    }
    return say("{}{}It holds {}. {}", judged.ownReason, judged.ownReason.empty() ? "" : " ",
               describe(program, judged.culprit), assessment.support[judged.culprit].ownReason);
}

std::vector<Fault> faultsOf(const Program& program, const Assessment& assessment)
{
    std::vector<Fault> faults;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> indices;
    for (const OpId op : program.ops.ids()) {
        if (const OpSupport& judged = assessment.support[op]; judged.own != Verdict::Supported) {
            const auto [index, isNew] = indices.try_emplace({program.ops[op].type, judged.ownReason}, faults.size());
            if (isNew) {
                faults.push_back({judged.own, program.ops[op].type, judged.ownReason, judged.isMissingType,
                                  judged.ownHarm, judged.isAdaptable, judged.isOnCpu});
            }
            faults[index->second].ops.push_back(op);
        }
    }
    std::ranges::stable_sort(faults, std::greater(),
                             [](const Fault& fault) { return Badness(fault.verdict, fault.harm); });
    return faults;
}

} // namespace shears::backends
