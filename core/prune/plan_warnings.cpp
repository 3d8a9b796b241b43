#include "core/base/text.h"
#include "core/program/format.h"
#include "core/program/names.h"
#include "core/prune/steps.h"

#include <algorithm>

namespace shears {
namespace {

/// Adds `sentence` with the ops put in for `{}`, if there are any.
void warnOfOps(Diagnostics& warnings, std::string_view code, const Program& program, const std::vector<OpId>& ops,
               fmt::format_string<std::string> sentence)
{
    constexpr std::size_t most = 4;
    std::vector<std::string> described(ops.size());
    for (std::size_t i = 0; i < std::min(ops.size(), most); ++i) {
        described[i] = describe(program, ops[i]);
    }
    if (!ops.empty()) {
        warnings.push_back(diagnostic({code, ops.front()}, sentence, listed(described, most)));
    }
}

/// The body of a function is shared by its calls and is saved as it is, so a mode that lies in it cannot be changed.
Diagnostics checkModes(const Program& program, const Plan& plan)
{
    if (!plan.forInference) {
        return {};
    }
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        const bool isCall = op.semantics == Semantics::Onnx && op.type != "Dropout" && op.type != "BatchNormalization";
        if (isCall && op.isTest == false && plan.keeps(id)) {
            return {diagnostic({"still-trains", id, Severity::Error},
                               "{} calls a function that may be in training mode, which Shears cannot change. Export "
                               "the model in test mode.",
                               describe(program, id))};
        }
    }
    return {};
}

/// Finds the op after which nothing reads what a branch may have left unset.
OpId lastReaderOfUnset(const Program& program, OpId branch)
{
    OpId last;
    for (const OpId id : program.blocks[topBlock].ops) {
        for (const Input& input : program.ops[id].inputs) {
            if (input.value && program.values[input.value].writer == branch && mayBeLeftUnset(program, input.value)) {
                last = id;
            }
        }
    }
    return last;
}

/// Such a target can be computed on some inputs, so only saving it is refused.
Diagnostics checkUnsetOutputs(const Program& program, const Plan& plan)
{
    for (const CutEnd& output : plan.outputs) {
        if (plan.isFed[output.value] || !mayBeLeftUnset(program, output.value) ||
            std::ranges::count(program.outputs, output.value, &Endpoint::value) > 0) {
            continue;
        }
        const OpId branch = program.values[output.value].writer;
        const OpId reader = lastReaderOfUnset(program, branch);
        const std::string place =
            reader ? say("Cut before that op, or after {}.", describe(program, reader)) : say("Cut before that op.");
        return {diagnostic({"unset-output", branch, Severity::Error},
                           "The output {} has no value whenever {} skips its block. {}", quote(output.source),
                           describe(program, branch), place)};
    }
    return {};
}

} // namespace

bool mayBeLeftUnset(const Program& program, ValueId value)
{
    const OpId writer = program.values[value].writer;
    const auto isUnset = [&program](ValueId source) { return program.values[source].origin == Origin::Unset; };
    return writer && program.ops[writer].control == Control::Branch && program.typeOf(value).kind == TypeKind::Tensor &&
           std::ranges::any_of(program.sources[value], isUnset);
}

bool needsUnsetValue(const Program& program, const Plan& plan)
{
    for (const ValueId id : program.values.ids()) {
        if (program.values[id].origin == Origin::Unset && plan.isNeeded[id]) {
            return true;
        }
    }
    return false;
}

Diagnostics checkReads(const Program& program, const Plan* plan)
{
    if (plan != nullptr && !plan->forInference && !needsUnsetValue(program, *plan)) {
        return {};
    }
    Table<ValueId, bool> isExplained(program.values.size(), false);
    if (plan != nullptr) {
        for (const CutEnd& input : plan->inputs) {
            isExplained[input.value] = true;
        }
    } else if (program.inputs.empty() || !program.inputs.front().op) {
        // Without feed ops, whoever runs the program may set any variable.
        return {};
    }
    OpId firstReader;
    std::vector<std::string> names;
    for (const OpId id : program.ops.ids()) {
        if ((plan != nullptr && !plan->keeps(id)) || !program.ops[id].blocks.empty()) {
            continue;
        }
        for (const Input& input : program.ops[id].inputs) {
            const ValueId read = input.value && plan != nullptr ? plan->standIn(input.value) : input.value;
            if (!read || isExplained[read] || (plan != nullptr && input.isPassedOn && !plan->isNeeded[read])) {
                continue;
            }
            const Value& value = program.values[read];
            const bool isDropped = plan != nullptr && plan->forInference && value.origin == Origin::Result &&
                                   isOnlyForTraining(program, read);
            if ((value.origin == Origin::Unset || isDropped) && value.block == topBlock &&
                program.typeOf(read).kind == TypeKind::Tensor) {
                isExplained[read] = true;
                firstReader = firstReader ? firstReader : id;
                names.push_back(quote(labelOf(program, read)));
            }
        }
    }
    if (names.empty()) {
        return {};
    }
    return {diagnostic({"unwritten-read", firstReader, Severity::Error},
                       "Kept ops read {}, which nothing writes or feeds, so the model would not run.", listed(names))};
}

Diagnostics safeWarnings(const Program& program, const DataFlow& flow, const Plan& plan)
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
    Diagnostics warnings;
    warnOfOps(warnings, "side-effects-dropped", program, lostEffects, phrase("The cut drops the side effects of {}."));
    warnOfOps(warnings, "random-op", program, random,
              phrase("The cut keeps the random {}, whose draws may differ from the original's."));
    warnOfOps(warnings, "blocks-kept-whole", program, whole,
              phrase("The blocks of {} are kept whole, since Shears cannot tell how they are run."));
    append(warnings, checkReads(program, &plan));
    append(warnings, checkModes(program, plan));
    append(warnings, checkUnsetOutputs(program, plan));
    for (const CutEnd& output : plan.outputs) {
        if (output.type.kind == TypeKind::Array && !program.format->canBeEnd(output.type)) {
            warnings.push_back(diagnostic({"array-output"},
                                          "The output {} is a tensor array, which Paddle's predictor cannot return.",
                                          quote(output.name)));
        }
    }
    return warnings;
}

Diagnostics differences(const Program& program, const Plan& paddle, const Plan& safe)
{
    std::vector<OpId> missing;
    std::vector<OpId> surplus;
    for (const OpId id : program.ops.ids()) {
        if (isCounted(program.ops[id]) && paddle.keeps(id) != safe.keeps(id)) {
            (safe.keeps(id) ? missing : surplus).push_back(id);
        }
    }
    Diagnostics warnings;
    warnOfOps(
        warnings, "paddle-rules-differ", program, missing,
        phrase("Paddle's rules differ from the safe ones: they drop {}, so the cut may fail or give other values."));
    warnOfOps(warnings, "paddle-rules-differ", program, surplus,
              phrase("Paddle's rules differ from the safe ones: they keep {}, which the targets do not need."));
    const auto isCopied = [](const CutEnd& output) { return static_cast<bool>(output.copyBefore); };
    if (!safe.renamed.empty() || std::ranges::any_of(safe.outputs, isCopied)) {
        warnings.push_back(
            diagnostic({"paddle-rules-differ"},
                       "Paddle's rules differ from the safe ones: they let a kept op overwrite a value that is "
                       "fed or still needed."));
    }
    return warnings;
}

} // namespace shears
