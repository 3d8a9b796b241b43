#include "core/base/text.h"
#include "core/program/names.h"
#include "core/prune/rules.h"

#include <algorithm>

namespace shears {
namespace {

/// Adds `sentence` with the ops put in for `{}`, if there are any.
void warnOfOps(std::vector<std::string>& warnings, const Program& program, const std::vector<OpId>& ops,
               fmt::format_string<std::string> sentence)
{
    constexpr std::size_t most = 4;
    std::vector<std::string> described(ops.size());
    for (std::size_t i = 0; i < std::min(ops.size(), most); ++i) {
        described[i] = describe(program, ops[i]);
    }
    if (!ops.empty()) {
        warnings.push_back(say(sentence, listed(described, most)));
    }
}

/// Tensors that kept ops read, though nothing in the cut gives them a value.
std::vector<std::string> unsetReads(const Program& program, const Plan& plan)
{
    if (!plan.forInference && !needsUnsetValue(program, plan)) {
        return {};
    }
    Table<ValueId, bool> isExplained(program.values.size(), false);
    for (const CutEnd& input : plan.inputs) {
        isExplained[input.value] = true;
    }
    std::vector<std::string> names;
    for (const OpId id : program.ops.ids()) {
        if (!plan.keeps(id) || !program.ops[id].blocks.empty()) {
            continue;
        }
        for (const Input& input : program.ops[id].inputs) {
            const ValueId read = input.value ? plan.standIn(input.value) : ValueId();
            if (!read || isExplained[read]) {
                continue;
            }
            const Value& value = program.values[read];
            const bool isLost = value.origin == Origin::Unset ||
                                (value.origin == Origin::Result && plan.fates[value.writer] == Fate::Training);
            if (isLost && value.block == topBlock && program.typeOf(read).kind == TypeKind::Tensor) {
                isExplained[read] = true;
                names.push_back(quote(labelOf(program, read)));
            }
        }
    }
    return names;
}

} // namespace

bool needsUnsetValue(const Program& program, const Plan& plan)
{
    for (const ValueId id : program.values.ids()) {
        if (program.values[id].origin == Origin::Unset && plan.isNeeded[id]) {
            return true;
        }
    }
    return false;
}

std::vector<std::string> safeWarnings(const Program& program, const DataFlow& flow, const Plan& plan)
{
    std::vector<OpId> lostEffects;
    std::vector<OpId> random;
    std::vector<OpId> whole;
    for (const OpId id : program.ops.ids()) {
        const Behaviour behaviour = flow.definition(id).behaviour;
        const bool mayDraw =
            behaviour == Behaviour::Random || (behaviour == Behaviour::RandomInTraining && !plan.forInference);
        if (behaviour == Behaviour::SideEffect && !plan.keeps(id)) {
            lostEffects.push_back(id);
        } else if (mayDraw && plan.keeps(id) && isRandom(program.ops[id], flow.definition(id))) {
            random.push_back(id);
        }
    }
    for (const BlockId block : plan.blockMap) {
        const OpId owner = program.blocks[block].owner;
        if (owner && plan.keeps(owner) && program.ops[owner].control == Control::Whole &&
            program.ops[owner].blocks.front() == block) {
            whole.push_back(owner);
        }
    }
    std::vector<std::string> warnings;
    warnOfOps(warnings, program, lostEffects, phrase("The cut drops the side effects of {}."));
    warnOfOps(warnings, program, random,
              phrase("The cut keeps the random {}, whose draws may differ from the original's."));
    warnOfOps(warnings, program, whole,
              phrase("The blocks of {} are kept whole, since Shears cannot tell how they are run."));
    if (const std::vector<std::string> unset = unsetReads(program, plan); !unset.empty()) {
        warnings.push_back(say("Kept ops read {}, which nothing writes or feeds.", listed(unset)));
    }
    for (const CutEnd& output : plan.outputs) {
        if (output.type.kind == TypeKind::Array && !program.format->hasLooseEnds) {
            warnings.push_back(
                say("The output {} is a tensor array, which Paddle's predictor cannot return.", quote(output.name)));
        }
    }
    for (const auto* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : *ends) {
            if (program.format->rewritesNames && end.name != program.variableOf(end.value).name) {
                warnings.push_back(say("{} is saved as {}, because another value has its name at the same time.",
                                       quote(end.source), quote(end.name)));
            }
        }
    }
    return warnings;
}

std::vector<std::string> untypedEndWarnings(const Program& program, const Plan& plan)
{
    std::vector<std::string> warnings;
    for (const auto* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : program.format->hasLooseEnds ? std::span(*ends) : std::span<const CutEnd>()) {
            const bool hasDType = end.type.dtype != DType::Unknown;
            if (end.type.kind != TypeKind::Tensor || (hasDType && end.type.shape)) {
                continue;
            }
            const std::string name = printable(end.source);
            warnings.push_back(
                say("The {} of {} cannot be inferred, so it is saved without. Runtimes accept that, but a checker does "
                    "not; add {}--shape {}=SIZES.",
                    hasDType ? say("rank") : say("type and rank"), quote(end.name),
                    hasDType ? "" : say("--dtype {}=TYPE and ", name), name));
        }
    }
    return warnings;
}

std::vector<std::string> differences(const Program& program, const Plan& paddle, const Plan& safe)
{
    std::vector<OpId> missing;
    std::vector<OpId> surplus;
    for (const OpId id : program.ops.ids()) {
        if (isCounted(program.ops[id]) && paddle.keeps(id) != safe.keeps(id)) {
            (safe.keeps(id) ? missing : surplus).push_back(id);
        }
    }
    std::vector<std::string> warnings;
    warnOfOps(
        warnings, program, missing,
        phrase("Paddle's rules differ from the safe ones: they drop {}, so the cut may fail or give other values."));
    warnOfOps(warnings, program, surplus,
              phrase("Paddle's rules differ from the safe ones: they keep {}, which the targets do not need."));
    const auto isCopied = [](const CutEnd& output) { return static_cast<bool>(output.copyBefore); };
    if (!safe.renamed.empty() || std::ranges::any_of(safe.outputs, isCopied)) {
        warnings.emplace_back(
            say("Paddle's rules differ from the safe ones: they let a kept op overwrite a value that is "
                "fed or still needed."));
    }
    return warnings;
}

} // namespace shears
