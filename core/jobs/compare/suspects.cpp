#include "core/jobs/compare/suspects.h"

#include "core/engines/inputs.h"
#include "core/tensor/statistics.h"

// Counts of elements decide rather than shapes, since a device may flatten its tensors.

namespace shears::compare {
namespace {

/// An array with fewer numbers than this may well be a device's bookkeeping, such as a time or the number of a frame.
constexpr std::int64_t few = 16;

/// Marks the values, and all that they are computed from by ops that pass the test.
Table<ValueId, bool> withTheirSources(const Document& document, std::vector<ValueId> pending,
                                      bool (*isFollowed)(const OpDefinition&))
{
    const Program& program = document.program();
    Table<ValueId, bool> isMarked(program.values.size(), false);
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        const OpId writer = program.values[value].writer;
        if (!isMarked[value] && writer && isFollowed(document.flow().definition(writer))) {
            std::ranges::copy(document.flow().reads(writer), std::back_inserter(pending));
        }
        isMarked[value] = true;
    }
    return isMarked;
}

bool readsNumbers(const OpDefinition& op)
{
    return op.knownValues != KnownValues::Sizes;
}

/// An NMS drops most of what it is given, so its result says little about that.
bool showsItsOperands(const OpDefinition& op)
{
    return readsNumbers(op) && op.category != Category::Detection;
}

/// A detector that goes wrong usually finds another number of things.
bool fitsWithOtherRows(const Type& output, const Tensor& array)
{
    const Dims dims = dimsOf(output.shape.value_or(Shape()));
    if (dims.size() < 2 || dims.back() <= 1 || isFloating(output.dtype) != isFloating(array.dtype)) {
        return false;
    }
    const bool isFlatTable = array.rank() == 1 && dims.size() == 2 && !isKnown(dims.front());
    return isFlatTable ? array.count() % dims.back() == 0 : engines::fitsShape(*output.shape, array.dims);
}

} // namespace

std::vector<std::string> findSuspects(const Document& document, const Dump& dump, const DumpComparison& comparison,
                                      const SeenTensors& seen)
{
    const Program& program = document.program();
    std::set<ValueId> compared;
    for (const DumpMatch& match : comparison.matches) {
        compared.insert(match.value);
    }
    std::vector<ValueId> vouching;
    for (const auto& [value, tensor] : seen) {
        if (tensor.isInDump) {
            compared.insert(value);
        }
        // A few integers, such as a count of boxes, come out the same from wrong operands too.
        if (compared.contains(value) && (tensor.count >= few || isFloating(program.typeOf(value).dtype))) {
            vouching.push_back(value);
        }
    }
    const std::vector<ValueId> outputs = collect(program.outputs, &Endpoint::value);
    const auto isVouchedFor = withTheirSources(document, vouching, showsItsOperands);
    const auto isNeeded = withTheirSources(document, outputs, readsNumbers);

    // For each count, this tells whether some tensor of that size has nothing to vouch for it.
    std::map<std::int64_t, bool> isOpen;
    for (const auto& [value, tensor] : seen) {
        if (isNeeded[value] && tensor.count >= few && program.values[value].origin == Origin::Result &&
            !document.flow().isConstant(value)) {
            isOpen[tensor.count] |= !isVouchedFor[value];
        }
    }
    std::vector<ValueId> missing = outputs;
    std::erase_if(missing, [&](ValueId output) { return compared.contains(output) || !seen.contains(output); });
    // Even a constant output, or one that a later output vouches for, has to be right itself.
    for (const ValueId output : missing) {
        if (seen.at(output).count >= few) {
            isOpen[seen.at(output).count] = true;
        }
    }
    const bool isOfInnerTensors = missing.size() == outputs.size() && outputs.size() > 1;

    const auto isSuspect = [&](const std::string& key) {
        const Tensor& array = dump.tensors.find(key)->second;
        if (const auto size = isOpen.find(array.count()); size != isOpen.end()) {
            return size->second || holdsNan(array);
        }
        return std::ranges::any_of(missing, [&](ValueId output) {
            const Type& type = program.typeOf(output);
            const bool isOfItsKind = isFloating(type.dtype) ? isFloating(array.dtype) : !isOfInnerTensors;
            return (seen.at(output).count == array.count() && isOfItsKind) || fitsWithOtherRows(type, array);
        });
    };
    std::vector<std::string> suspects;
    std::ranges::copy_if(comparison.unmatched, std::back_inserter(suspects), isSuspect);
    return suspects;
}

} // namespace shears::compare
