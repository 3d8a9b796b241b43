#include "core/jobs/check/check.h"

#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/engines/remarks.h"
#include "core/jobs/check/decisions.h"
#include "core/jobs/check/rounding.h"
#include "core/jobs/export/save.h"
#include "core/platform/temporary_folder.h"
#include "core/tensor/difference.h"
#include "core/tensor/statistics.h"

#include <cmath>
#include <set>
#include <unordered_map>

namespace shears::engines {
namespace {

using Values = std::vector<Datum>;

Result<Values> runOnce(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                       const RunOptions& options)
{
    // A run may change weights, so each gets a runner of its own.
    return makeRunner(document, plan).and_then([&](const auto& runner) { return runner->runWhole(inputs, options); });
}

/// Plans the run of the original that computes both ends of a cut.
Result<Plan> planForEnds(const Document& original, const Plan& cut)
{
    Request request{.forInference = cut.forInference};
    for (const std::vector<CutEnd>* ends : {&cut.inputs, &cut.outputs}) {
        for (const CutEnd& end : *ends) {
            // A feed may be a value that the original never computes, and is then an input of both.
            const Origin origin = original.program().values[end.value].origin;
            if (ends == &cut.inputs && (origin == Origin::Input || origin == Origin::Unset)) {
                request.feeds.push_back({end.value, end.source, {}, end.type.dtype, end.type.shape});
            }
            request.targets.push_back({end.value, end.source});
        }
    }
    return original.plan(request);
}

bool holdsNumber(const Datum& datum)
{
    return std::ranges::any_of(
        datum.tensors(), [](const Tensor& tensor) { return tensor.hasData() && statisticsOf(tensor).finite > 0; });
}

bool holdsOnlyNans(const Datum& datum)
{
    return !holdsNumber(datum) && bytesOf(datum) > 0;
}

/// What the runs so far have shown of one target.
struct Evidence {
    bool hasNumber = false;
    bool hasVaried = false;
    std::optional<Datum> first;
};

/// Checks one of the models of an export.
class ModelCheck {
public:
    /// `cut` is a plan of `document`, and `part` is what was made of it.
    ModelCheck(const Export& prepared, const ExportPart& part, const Document& document, const Plan& cut,
               const Progress& progress)
        : m_export(prepared),
          m_part(part),
          m_document(document),
          m_original(document.unfolded()),
          m_cut(cut),
          m_progress(progress),
          m_decisions(document.program(), cut),
          m_isEntered(document.program().blocks.size(), false),
          m_evidence(cut.outputs.size())
    {
        m_verdict.isEdited = !document.edits().attributes.empty() || document.edits().changesValues();
        m_verdict.isCut = prepared.plan.has_value();
        for (std::size_t i = 0; i < cut.outputs.size(); ++i) {
            // No input can change a constant, or give elements to what is declared without any.
            const std::optional<Shape>& shape = cut.outputs[i].type.shape;
            const ValueId value = cut.outputs[i].value;
            m_evidence[i].hasNumber = shape && std::ranges::count(*shape, 0, &Dimension::size) > 0;
            m_evidence[i].hasVaried =
                m_evidence[i].hasNumber || (document.flow().isConstant(value) && !cut.isFed[value]);
        }
    }

    Result<Verdict> run(const CheckInputs& source)
    {
        auto ends = planForEnds(m_original, m_cut);
        SHEARS_TRY(ends);
        m_ends = std::move(*ends);
        m_verdict.inputs = source.name;
        m_verdict.remarks = remarksOnRunning(m_original.program(), m_ends);
        std::optional<Error> firstFailure;
        for (const Spread spread : std::span(allSpreads).first(source.name.empty() ? allSpreads.size() : 1)) {
            const auto inputs = source.supply ? source.supply(m_ends.inputs, spread)
                                              : supplyInputs(m_original, m_ends.inputs, {}, spread);
            SHEARS_TRY(inputs);
            if (const auto expected = runOriginal(*inputs, {})) {
                SHEARS_TRY(compare(*expected, {}, *inputs));
                SHEARS_TRY(enterOtherBlocks(*inputs));
            } else if (!firstFailure || m_isCancelled) {
                firstFailure = expected.error();
            }
            if (m_isCancelled) {
                return fail("The check was cancelled.");
            }
            if (!m_verdict.passed() || (m_saved && isComplete())) {
                break;
            }
        }
        if (!m_saved) {
            return tl::unexpected(*firstFailure);
        }
        return conclude();
    }

private:
    bool isAcrossEngines() const { return m_verdict.engines.size() > 1; }

    /// Nobody knows how many runs are needed, so each takes a third of the way that is left.
    Progress nextStep()
    {
        constexpr double whole = 1e6;
        const double left = std::pow(2.0 / 3, m_steps++);
        return [this, left](std::uint64_t done, std::uint64_t total) {
            const double share = 1 - left + left / 3 * shareOf(done, total);
            m_isCancelled = m_isCancelled || (m_progress && !m_progress(static_cast<std::uint64_t>(share * whole),
                                                                        static_cast<std::uint64_t>(whole)));
            return !m_isCancelled;
        };
    }

    /// Gives the cut's inputs, and then its targets.
    Result<Values> runOriginal(std::span<const Tensor> inputs, const Decisions::Choices& choices)
    {
        m_lastEntered.clear();
        const auto note = [this](OpId op, double) { m_lastEntered.insert(m_original.program().ops[op].block); };
        return runOnce(
            m_original, m_ends, inputs,
            {.keepsOrder = true, .onOp = note, .forced = m_decisions.forcedOps(choices), .progress = nextStep()});
    }

    /// Saves the model into a folder, as a user would, and opens what was saved.
    Status save()
    {
        auto folder = TemporaryFolder::create();
        SHEARS_TRY(folder);
        m_folder.emplace(std::move(*folder));
        const Export alone{.draft = m_export.draft, .parts = {m_part}, .diagnostics = m_export.diagnostics};
        const auto save = Save::plan(alone, {m_folder->path() / "cut"});
        SHEARS_TRY(save);
        SHEARS_TRY(save->commit(false, nextStep()));
        const auto saved = Document::open(save->programs().front());
        SHEARS_TRY(saved);
        auto plan = (*saved)->plan({});
        SHEARS_TRY(plan);
        for (const Document* document : {&m_original, saved->get()}) {
            const auto engine = engineFor(*document);
            SHEARS_TRY(engine);
            if (m_verdict.engines.empty() || m_verdict.engines.front().first != (*engine)->name()) {
                m_verdict.engines.emplace_back((*engine)->name(), (*engine)->title());
            }
        }
        m_saved = *saved;
        m_savedPlan = std::move(*plan);
        std::set<OpId> madeOfPlainOps;
        for (const OpId op : m_part.origins.ids()) {
            const OpId origin = m_part.origins[op];
            if (isAcrossEngines() && origin && m_document.program().ops[origin].blocks.empty()) {
                madeOfPlainOps.insert(op);
            }
        }
        m_savedDecisions.emplace(m_saved->program(), m_savedPlan, madeOfPlainOps);
        return {};
    }

    Result<Values> runSaved(const Values& original, const Decisions::Choices& choices)
    {
        std::unordered_map<std::string_view, const Tensor*> byName;
        for (std::size_t i = 0; i < m_cut.inputs.size(); ++i) {
            byName.emplace(m_cut.inputs[i].name, &original[i].tensor);
        }
        m_lastFed.clear();
        for (const CutEnd& input : m_savedPlan.inputs) {
            const auto own = byName.find(input.name);
            if (own == byName.end()) {
                return fail("It also needs {}, which is not one of its inputs.", quote(input.name));
            }
            const auto tensor = fitted(input, *own->second);
            if (!tensor) {
                return fail("It cannot take the original's value: {}.", tensor.error().message);
            }
            m_lastFed.push_back(*tensor);
        }
        auto outputs =
            runOnce(*m_saved, m_savedPlan, m_lastFed,
                    {.keepsOrder = true, .forced = m_savedDecisions->forcedOps(choices), .progress = nextStep()});
        if (outputs && outputs->size() != m_cut.outputs.size()) {
            return fail("It has {} instead of {}.", counted(outputs->size(), "output"), m_cut.outputs.size());
        }
        return outputs;
    }

    /// Runs the saved model as the original has just run, and weighs what comes out.
    Status compare(const Values& original, const Decisions::Choices& choices, std::span<const Tensor> inputs)
    {
        SHEARS_TRY(m_saved ? Status() : save());
        const std::span<const Datum> expected = std::span(original).subspan(m_cut.inputs.size());
        const auto actual = runSaved(original, choices);
        if (!actual) {
            m_verdict.outcome = Verdict::Outcome::Differs;
            m_verdict.largestDifference = std::numeric_limits<double>::infinity();
            m_verdict.failure = actual.error().message;
            return {};
        }
        bool isNear = true;
        SHEARS_TRY(unlessRefused([&] {
            for (std::size_t i = 0; i < expected.size(); ++i) {
                Datum own = expected[i];
                for (Tensor& tensor : isAcrossEngines() ? own.tensors() : std::span<Tensor>()) {
                    // ONNX has no LoD.
                    tensor.lod.clear();
                }
                const Difference difference = differenceOf(own, (*actual)[i], Strictness::Types);
                addDifference(difference, m_cut.outputs[i].source);
                isNear = isNear && (difference.isWithin(usualTolerance) ||
                                    mayBeRounding(m_original.program(), m_ends, own, (*actual)[i]));
                addEvidence(m_evidence[i], expected[i], choices.empty());
            }
            for (const BlockId block : m_lastEntered) {
                m_isEntered[block] = m_isEntered[block] || std::ranges::none_of(expected, holdsOnlyNans);
            }
        }));
        if (m_verdict.passed() || !isAcrossEngines() || !choices.empty()) {
            return {};
        }
        const auto fault = findOpAtFault({m_original, m_ends, inputs}, {*m_saved, m_savedPlan, m_lastFed},
                                         collect(m_cut.outputs, &CutEnd::value), nextStep());
        m_verdict.opAtFault = fault.value_or("");
        if (isNear && fault && fault->empty()) {
            m_verdict.outcome = Verdict::Outcome::Agrees;
            m_verdict.isAmplified = true;
        }
        return {};
    }

    void addDifference(const Difference& difference, const std::string& target)
    {
        const bool agrees = difference.isWithin(usualTolerance);
        if (m_verdict.passed() &&
            (!agrees || (!m_verdict.isAmplified && difference.largest > m_verdict.largestDifference))) {
            m_verdict.target = target;
        }
        m_verdict.outcome = agrees ? m_verdict.outcome : Verdict::Outcome::Differs;
        m_verdict.largestDifference = std::max(m_verdict.largestDifference, difference.largest);
    }

    static void addEvidence(Evidence& evidence, const Datum& datum, bool isUnforced)
    {
        if (!holdsNumber(datum)) {
            return;
        }
        evidence.hasNumber = true;
        if (isUnforced && !evidence.hasVaried && evidence.first) {
            evidence.hasVaried = !differenceOf(*evidence.first, datum, Strictness::Types).isWithin(0);
        } else if (isUnforced && !evidence.hasVaried) {
            evidence.first = datum;
        }
    }

    std::vector<BlockId> blocksLeft() const
    {
        std::vector<BlockId> left;
        const Program& program = m_document.program();
        for (const BlockId block : m_cut.blockMap) {
            const bool hasWork =
                std::ranges::any_of(program.blocks[block].ops, [&](OpId op) { return m_ends.keeps(op); });
            if (program.blocks[block].owner && !m_isEntered[block] && hasWork) {
                left.push_back(block);
            }
        }
        return left;
    }

    /// Blocks are entered one at a time, so that none hides another's fault, unless there are too many for that.
    Status enterOtherBlocks(std::span<const Tensor> inputs)
    {
        constexpr std::size_t mostRuns = 24;
        if (!m_decisions.isLike(*m_savedDecisions)) {
            return {};
        }
        // The choices lead through the blocks that these very inputs leave out.
        Table<BlockId, bool> isNatural(m_isEntered.size(), false);
        for (const BlockId block : m_lastEntered) {
            isNatural[block] = true;
        }
        std::vector<BlockId> left = blocksLeft();
        const std::size_t together = (left.size() + mostRuns - 1) / mostRuns;
        while (!left.empty() && m_verdict.passed() && !m_isCancelled) {
            const BlockId first = left.front();
            const Decisions::Choices choices = takeChoices(left, together, isNatural);
            const auto expected =
                choices.empty() ? Result<Values>(tl::unexpect, Error()) : runOriginal(inputs, choices);
            SHEARS_TRY(expected ? compare(*expected, choices, inputs) : Status());
            if (!m_verdict.passed()) {
                m_verdict.forcedOp = describe(m_original.program(), m_original.program().blocks[first].owner);
            }
            std::erase_if(left, [this](BlockId block) { return m_isEntered[block]; });
        }
        return {};
    }

    /// Takes the first block out of `left`, and up to `count` in all that one run can enter.
    Decisions::Choices takeChoices(std::vector<BlockId>& left, std::size_t count,
                                   const Table<BlockId, bool>& isNatural) const
    {
        Decisions::Choices choices;
        std::vector<BlockId> later;
        for (const BlockId block : left) {
            if (count > 0 && (m_decisions.leadInto(block, isNatural, choices) || choices.empty())) {
                --count;
            } else {
                later.push_back(block);
            }
        }
        left = std::move(later);
        return choices;
    }

    bool isComplete() const
    {
        const auto isProved = [](const Evidence& evidence) { return evidence.hasNumber && evidence.hasVaried; };
        return std::ranges::all_of(m_evidence, isProved) && blocksLeft().empty();
    }

    Verdict conclude()
    {
        for (std::size_t i = 0; i < m_evidence.size(); ++i) {
            if (!m_evidence[i].hasNumber && m_verdict.passed()) {
                m_verdict.outcome = Verdict::Outcome::Undecided;
                m_verdict.target = m_cut.outputs[i].source;
            } else if (!m_evidence[i].hasVaried && m_verdict.inputs.empty()) {
                m_verdict.constantTargets.push_back(m_cut.outputs[i].source);
            }
        }
        std::set<OpId> owners;
        for (const BlockId block : blocksLeft()) {
            owners.insert(m_original.program().blocks[block].owner);
        }
        for (const OpId owner : owners) {
            m_verdict.untested.emplace_back(owner, describe(m_original.program(), owner));
        }
        return std::move(m_verdict);
    }

    const Export& m_export;
    const ExportPart& m_part;
    const Document& m_document;
    /// It has no folded shapes, since only a run without them can prove them.
    const Document& m_original;
    const Plan& m_cut;
    const Progress& m_progress;
    const Decisions m_decisions;
    Plan m_ends;

    std::optional<TemporaryFolder> m_folder;
    std::shared_ptr<const Document> m_saved;
    Plan m_savedPlan;
    std::optional<Decisions> m_savedDecisions;

    int m_steps = 0;
    bool m_isCancelled = false;
    std::vector<Tensor> m_lastFed;
    std::set<BlockId> m_lastEntered;
    Table<BlockId, bool> m_isEntered;
    std::vector<Evidence> m_evidence;
    Verdict m_verdict;
};

} // namespace

Result<Verdicts> checkExport(const Export& prepared, const CheckInputs& inputs, const Progress& progress)
{
    const Document& document = *prepared.draft.document;
    SHEARS_TRY(engineFor(document));
    SHEARS_TRY(engineFor(*prepared.parts.front().program));
    const auto head = prepared.plan ? *prepared.plan : document.plan({});
    SHEARS_TRY(head);
    if (head->outputs.empty()) {
        return fail("The cut has no outputs to compare.");
    }
    auto verdict = ModelCheck(prepared, prepared.parts.front(), document, *head, progress).run(inputs);
    SHEARS_TRY(verdict);
    Verdicts verdicts{{std::move(*verdict)}};
    // The tail is fed the original's values too, so both being right makes the chain right.
    if (const std::optional<Tail>& tail = prepared.tail; tail && verdicts.passed()) {
        verdict = ModelCheck(prepared, prepared.parts.back(), *tail->document, tail->plan, progress).run(inputs);
        SHEARS_TRY(verdict);
        verdicts.parts.push_back(std::move(*verdict));
    }
    return verdicts;
}

} // namespace shears::engines
