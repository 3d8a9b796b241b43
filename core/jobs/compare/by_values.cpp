#include "core/jobs/compare/by_values.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/jobs/compare/layouts.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

namespace shears::compare {
namespace {

/// Gives for each end of the second model that of the first, or none.
std::vector<ValueId> counterpartsOf(std::span<const Endpoint> ofFirst, std::span<const Endpoint> ofSecond)
{
    std::vector<Endpoint> left(ofFirst.begin(), ofFirst.end());
    std::vector<ValueId> found = collect(ofSecond, [&left](const Endpoint& end) {
        const auto namesake = std::ranges::find(left, end.name, &Endpoint::name);
        const ValueId value = namesake != left.end() ? namesake->value : ValueId();
        std::erase_if(left, [&end](const Endpoint& other) { return other.name == end.name; });
        return value;
    });
    if (std::ranges::count(found, ValueId()) == std::ssize(left)) {
        for (auto next = left.begin(); ValueId & value : found) {
            value = value ? value : next++->value;
        }
    }
    return found;
}

/// A second model that ends at inner tensors of the first is a cut of it, which is compared as far as it goes.
void compareOutputs(const Program& first, std::span<const ValueId> counterparts, DumpComparison& comparison)
{
    std::vector<std::string> missing;
    for (const Endpoint& output : first.outputs) {
        if (std::ranges::count(counterparts, output.value) == 0) {
            missing.push_back(quote(output.name));
        }
    }
    const bool isCut = std::ranges::count(counterparts, ValueId()) > 0;
    if (!missing.empty() && isCut) {
        comparison.warnings.push_back(diagnostic(
            {"not-compared"}, "The second model ends elsewhere, so {} could not be compared.", listed(missing)));
    } else if (!missing.empty()) {
        comparison.otherOutputs = say("The second model lacks the output {}", listed(missing));
    } else if (!isCut && !std::ranges::equal(first.outputs, counterparts, {}, &Endpoint::value)) {
        comparison.otherOutputs = say("The second model has its outputs in another order");
    }
}

bool isOnnx(const Document& document)
{
    const Table<OpId, Op>& ops = document.program().ops;
    return !ops.empty() && ops[OpId(0)].semantics == Semantics::Onnx;
}

} // namespace

bool areForeign(const Document& first, const Document& second)
{
    return isOnnx(first) != isOnnx(second);
}

bool comparesByValues(const Document& first, const Document& second)
{
    return isOnnx(first) || isOnnx(second);
}

Result<Dump> dumpOf(const Document& document, const Inputs& inputs, std::span<const ValueId> outputs,
                    const Progress& progress)
{
    const Program& program = document.program();
    const auto plan = planToWatch(document);
    SHEARS_TRY(plan);
    Dump dump{.isWhole = true};
    std::multimap<ValueId, std::size_t> positions;
    for (const Endpoint& output : program.outputs) {
        positions.emplace(output.value, positions.size());
    }
    std::shared_ptr<const std::string> failure;
    const auto isWatched = [&](ValueId value) {
        const Value& own = program.values[value];
        return positions.contains(value) ||
               (own.block == topBlock && own.origin == Origin::Result && !document.flow().isConstant(value));
    };
    const auto keep = [&](ValueId value, const Datum& datum) {
        failure = failure || !positions.contains(value) ? failure : datum.failure;
        if (!datum.tensor.hasData()) {
            return true;
        }
        if (!positions.contains(value)) {
            dump.tensors.emplace(document.names().spell(value, Purpose::Target), inUsualOrder(datum.tensor));
        }
        for (auto [entry, end] = positions.equal_range(value); entry != end; ++entry) {
            const std::string key(program.outputs[entry->second].name);
            dump.tensors.emplace(key, inUsualOrder(datum.tensor));
            if (entry->second < outputs.size() && outputs[entry->second]) {
                dump.outputs.emplace(key, outputs[entry->second]);
            }
        }
        return true;
    };
    SHEARS_TRY(watchRun(document, *plan, inputs, {.isWatched = isWatched, .onValue = keep, .progress = progress}));
    if (failure) {
        return tl::unexpected(document.inFile({*failure}));
    }
    return dump;
}

Result<ValueComparison> compareByValues(const Document& first, const Document& second, const InputSource& source,
                                        const DumpOptions& options)
{
    const Program& a = first.program();
    const Program& b = second.program();
    const std::vector<ValueId> inputs = counterpartsOf(a.inputs, b.inputs);
    // Where only one of them fixes a size, made-up data must have that size.
    const auto isFixed = [](const Program& program) {
        return std::ranges::all_of(program.inputs, [&program](const Endpoint& input) {
            const std::optional<Shape>& shape = program.typeOf(input.value).shape;
            return shape && isKnown(dimsOf(*shape));
        });
    };
    auto ofSecond = isFixed(b) && !isFixed(a) ? completeInputs(second, source) : Inputs();
    Inputs shared;
    for (std::size_t i = 0; ofSecond && i < inputs.size(); ++i) {
        if (const auto given = ofSecond->find(b.inputs[i].value); inputs[i] && given != ofSecond->end()) {
            shared.emplace(inputs[i], given->second);
        }
    }
    const auto ofFirst = completeInputs(first, source, std::move(shared));
    SHEARS_TRY(ofFirst);
    shared = ofSecond.value_or(Inputs());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (const auto given = ofFirst->find(inputs[i]); given != ofFirst->end()) {
            // Converters narrow ids to int32, and inputs to float16.
            const DType dtype = b.typeOf(b.inputs[i].value).dtype;
            const auto tensor = unlessRefused([&] { return converted(given->second, dtype); });
            shared.emplace(b.inputs[i].value, tensor.value_or(given->second));
        }
    }
    ofSecond = completeInputs(second, source, std::move(shared));
    SHEARS_TRY(ofSecond);
    const std::vector<ValueId> outputs = counterpartsOf(a.outputs, b.outputs);
    auto dump = dumpOf(second, *ofSecond, outputs, options.progress);
    SHEARS_TRY(dump);
    auto comparison = compareWithDump(first, *ofFirst, *dump, options);
    SHEARS_TRY(comparison);
    compareOutputs(a, outputs, *comparison);
    // An output that stands for nothing must not pass in silence.
    for (const Endpoint& output : b.outputs) {
        if (std::ranges::count(comparison->unmatched, output.name) > 0) {
            ++comparison->uncomputed;
            comparison->warnings.push_back(
                diagnostic({"not-compared"}, "The output {} of the second model resembles no tensor of the first.",
                           quote(output.name)));
        }
    }
    return ValueComparison{std::move(*comparison), std::move(*dump), *ofFirst};
}

Result<ComparedTensors> tensorsOf(const Document& first, const ValueComparison& compared, const DumpMatch& match,
                                  const Progress& progress)
{
    const auto plan = planToWatch(first);
    SHEARS_TRY(plan);
    ComparedTensors tensors;
    const auto isWatched = [&match](ValueId value) { return value == match.value; };
    const auto keep = [&](ValueId value, const Datum& datum) {
        if (isWatched(value) && datum.tensor.hasData()) {
            tensors.own = inUsualOrder(datum.tensor);
        }
        return true;
    };
    if (WeightLoader weights(first.model()); weights.isStored(match.value)) {
        const auto stored = weights.load(first.program().variableOf(match.value));
        SHEARS_TRY(stored);
        tensors.own = *stored;
    } else {
        SHEARS_TRY(
            watchRun(first, *plan, compared.inputs, {.isWatched = isWatched, .onValue = keep, .progress = progress}));
    }
    tensors.other = inUsualOrder(arrayLike(tensors.own, compared.dump, match.key));
    if (tensors.own.dims == tensors.other.dims) {
        std::vector<double> gaps = tensors.other.numbers();
        std::ranges::transform(gaps, tensors.own.numbers(), gaps.begin(), std::minus());
        tensors.difference = converted(Tensor::of(tensors.own.dims, gaps), DType::Float32);
    }
    return tensors;
}

} // namespace shears::compare
