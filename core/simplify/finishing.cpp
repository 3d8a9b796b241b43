#include "core/simplify/finishing.h"

#include "core/base/text.h"
#include "core/prune/apply.h"
#include "core/simplify/passes.h"

namespace shears {
namespace {

using simplify::Rewriter;

/// A small constant is an op, which converters understand best. Paddle Lite and Paddle's predictor fail on a 0-d one
/// in a legacy program, and Paddle 3 merges equal ones even if one of them is changed in place.
bool storeAsOp(Rewriter& rewriter, OpId feed, const Tensor& contents)
{
    const Op& op = rewriter.program().ops[feed];
    const bool isSafe =
        op.semantics == Semantics::Paddle2 ? contents.rank() > 0 : rewriter.isWrittenOnce(op.outputs.front().variable);
    return op.semantics != Semantics::Onnx && (isSafe || !rewriter.hasWeights()) &&
           rewriter.makeLiteral(feed, contents);
}

void storeFrozen(Rewriter& rewriter, OpId feed, const Tensor& contents)
{
    rewriter.dropInput(feed);
    if (storeAsOp(rewriter, feed, contents)) {
        return;
    }
    const VariableId variable = rewriter.program().ops[feed].outputs.front().variable;
    if (rewriter.isPlain(variable) && !rewriter.isEnd(variable)) {
        rewriter.makeWeight(variable, contents);
        return;
    }
    // A weight would keep what a run writes into it, and not every runtime can return one.
    const VariableId weight =
        rewriter.addWeight(fmt::format("{}.frozen", rewriter.program().variables[variable].name), contents);
    rewriter.replace(feed, {.type = "assign", .inputs = {{.variable = weight}}, .outputs = {{.variable = variable}}});
}

void simplifyAll(Rewriter& rewriter, const Evaluate& evaluate, Diagnostics& diagnostics)
{
    if (!rewriter.hasWeights()) {
        diagnostics.push_back(
            diagnostic({"not-simplified"}, "Without its weights, the model could only be simplified in part."));
    }
    simplify::dropCopies(rewriter, false);
    append(diagnostics, simplify::foldConstants(rewriter, evaluate));
    simplify::dropCopies(rewriter, false);
    simplify::mergeIntoConvolutions(rewriter);
    simplify::dropRepeats(rewriter);
    simplify::rewriteOnnxPatterns(rewriter);
    simplify::dropCopies(rewriter, false);
    simplify::dropRepeats(rewriter);
}

} // namespace

Result<FinishedCut> finishCut(const Document& document, Program cut, std::span<const CutEnd> frozen,
                              const Evaluate& evaluate)
{
    const bool simplifies = document.edits().simplifies;
    if (!simplifies && frozen.empty() && std::ranges::none_of(cut.ops, &Op::isBypassed)) {
        return FinishedCut{{document.shared_from_this(), &document.model()},
                           std::make_shared<const Program>(std::move(cut))};
    }
    const Model& source = document.model();
    const Table<OpId, OpId> originals = originalsOf(cut, source.program);
    const std::vector<Endpoint> inputs = cut.inputs;
    Rewriter rewriter(
        {source.programFile, source.textForm, std::move(cut), source.weights, source.sideFiles, source.unpacked});
    FinishedCut finished;
    auto model = unlessRefused([&] {
        for (std::size_t i = 0; i < frozen.size(); ++i) {
            storeFrozen(rewriter, inputs[inputs.size() - frozen.size() + i].op,
                        *source.program.frozen.at(frozen[i].value));
        }
        simplify::dropCopies(rewriter, true);
        if (simplifies) {
            rewriter.infer();
            simplifyAll(rewriter, evaluate, finished.diagnostics);
        }
        for (const OpId op : originals.ids()) {
            if (simplifies && originals[op] && !rewriter.isThere(op)) {
                finished.simplified.push_back(originals[op]);
            }
        }
        return rewriter.finish();
    });
    SHEARS_TRY(model);
    finished.model = std::make_shared<const Model>(std::move(*model));
    finished.program = {finished.model, &finished.model->program};
    return finished;
}

} // namespace shears
