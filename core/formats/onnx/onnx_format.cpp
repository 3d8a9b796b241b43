#include "core/formats/onnx/onnx_format.h"

#include "core/base/text.h"
#include "core/formats/onnx/onnx.h"
#include "core/ops/onnx.h"
#include "core/platform/links.h"
#include "core/prune/naming.h"

#include <algorithm>

namespace shears::onnx {
namespace {

Status checkRanges(const Patchwork& content, const Weights& weights)
{
    for (const auto& [bytes, range] : content.patches()) {
        const WeightSource& source = weights.sources[range.source];
        if (!source.listedAs.empty() &&
            (range.offset > source.stamp.size || range.size > source.stamp.size - range.offset)) {
            const auto problem = std::ranges::find_if(weights.problems, [&](const std::string& sentence) {
                return sentence.find(quotePath(source.file)) != std::string::npos;
            });
            return badWeight(problem != weights.problems.end() ? *problem
                                                               : say("{} ends too early.", quotePath(source.file)));
        }
    }
    return {};
}

} // namespace

const FileFormat& format()
{
    static const OnnxFormat instance;
    return instance;
}

void OnnxFormat::resolve(Op& op) const
{
    op.definition = &onnxDefinition(op.domain, op.type);
    op.semantics = Semantics::Onnx;
}

std::optional<Program> OnnxFormat::functionCalledBy(const Program& model, const Op& op) const
{
    const auto functions = functionsOf(model.source);
    const auto found = functions.find(calledBy(op.source));
    if (found == functions.end()) {
        return std::nullopt;
    }
    const auto body = unlessRefused([&] { return readFunction(found->second); });
    return body ? std::optional(*body) : std::nullopt;
}

void OnnxFormat::enterTestMode(Op& op) const
{
    // Before opset 7 an attribute chooses the mode. Later an operand does, or the number of results, or this one.
    constexpr std::int64_t firstWithoutIsTest = 7;
    if (op.version < firstWithoutIsTest) {
        op.changes.push_back({.name = "is_test", .items = {std::int64_t{1}}});
    } else if (findAttribute(decodeAttributes(op), "training_mode") != nullptr) {
        std::erase_if(op.changes, [](const Attribute& change) { return change.name == "training_mode"; });
        op.changes.push_back({.name = "training_mode", .items = {std::int64_t{0}}});
    }
}

std::vector<ValueId> OnnxFormat::requiredResults(const Program& program, const Plan& plan, OpId op) const
{
    // A loop or a branch must have a result.
    const std::vector<ValueId> results = resultsOf(program, op);
    const bool hasOne = std::ranges::any_of(results, [&](ValueId value) { return plan.computes(value); });
    return program.ops[op].blocks.empty() || hasOne ? std::vector<ValueId>() : results;
}

Status OnnxFormat::applyStatedType(const Pick& target, CutEnd& output) const
{
    // A graph declares the types of its outputs, and inference cannot always find them.
    output.type.dtype = target.dtype == DType::Unknown ? output.type.dtype : target.dtype;
    output.type.shape = target.shape ? target.shape : output.type.shape;
    return {};
}

void OnnxFormat::assignNames(const Program& program, const DataFlow& /*flow*/, Plan& plan) const
{
    // Only a tensor that is an output twice needs another name. Not every opset can copy what is no tensor.
    NamePool pool(&program.variablesByName);
    std::unordered_set<std::string> names;
    for (CutEnd& output : plan.outputs) {
        if (!names.insert(output.name).second && output.type.kind == TypeKind::Tensor) {
            output.name = pool.claim(output.name);
        }
    }
}

Diagnostics OnnxFormat::checkEndTypes(const Plan& plan) const
{
    Diagnostics found;
    for (const auto* ends : {&plan.inputs, &plan.outputs}) {
        for (const CutEnd& end : *ends) {
            const bool hasDType = end.type.dtype != DType::Unknown;
            if (end.type.kind == TypeKind::Tensor && !(hasDType && end.type.shape)) {
                found.push_back(
                    diagnostic({.code = hasDType ? code::unknownRank : code::unknownType, .variable = end.source},
                               "The {} of {} cannot be inferred, so it is saved without. Runtimes accept that, but a "
                               "checker does not.",
                               hasDType ? say("rank") : say("type and rank"), quote(end.name)));
            }
        }
    }
    return found;
}

Endpoint OnnxFormat::addBlockOutput(Program& program, VariableId variable, std::string_view /*suggested*/) const
{
    return {program.variables[variable].name, addOutput(program, variable)};
}

Status OnnxFormat::findWeights(Model& model, const FolderIndex& /*folder*/, const Path& named) const
{
    if (!named.empty()) {
        return tl::unexpected(
            Error{say("{} says itself where its weights are.", quotePath(model.programFile)), code::weightsAreListed});
    }
    return {};
}

Result<ModelFiles> OnnxFormat::write(const Model& source, const Program& program, const Placement& placement) const
{
    const std::string name = toUtf8(placement.program.filename());
    // The first source is the program's own file. Without the others, tensors keep their references to them.
    const Weights embedded{.sources = {source.weights.sources.front()}};
    const Weights& weights = placement.programOnly ? embedded : source.weights;
    // A model that was made in memory has no layout of its own.
    const bool isMade = embedded.sources.front().memory != nullptr;
    auto written = onnx::write(program, weights, {placement.keepsLayout && !isMade, name + ".data"});
    if (!written || written->data.contains(name)) {
        return fail("Cannot save a cut of {}: {}.", quotePath(source.programFile),
                    written ? say("it is its own data file; save to an .onnx file") : written.error().message);
    }
    // A model that has none of its data files is a program alone already.
    if (!written->absent.empty() && weights.sources.size() > 1) {
        return badWeight(say("The data file {} is missing.", quote(*written->absent.begin())));
    }
    ModelFiles files{std::move(written->program)};
    SHEARS_TRY(checkRanges(files.program, weights));
    for (auto& [file, content] : written->data) {
        SHEARS_TRY(checkRanges(content, weights));
        files.weights.emplace_back(toPath(file), std::move(content));
    }
    if (resolvedPath(placement.program.parent_path()) != resolvedPath(source.programFile.parent_path())) {
        files.rivals.assign(written->absent.begin(), written->absent.end());
    }
    return files;
}

} // namespace shears::onnx
