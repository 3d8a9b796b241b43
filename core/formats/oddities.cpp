#include "core/formats/oddities.h"

#include "core/base/text.h"
#include "core/program/names.h"

#include <unordered_map>
#include <unordered_set>

namespace shears {
namespace {

bool isImpossiblyLarge(const Type& type)
{
    constexpr double mostElements = 1e15;
    double elements = 1;
    for (const Dimension& dimension : type.shape ? std::span(*type.shape) : std::span<const Dimension>()) {
        elements *= static_cast<double>(std::max<std::int64_t>(dimension.size, 1));
    }
    return elements > mostElements;
}

} // namespace

void warnOfOddities(Program& program)
{
    std::unordered_map<std::string_view, const Variable*> weights;
    for (const Variable& variable : program.variables) {
        if (isImpossiblyLarge(variable.type)) {
            program.warnings.push_back(diagnostic({"odd-size"}, "{} is declared as {}, which no memory could hold.",
                                                  quote(labelOf(variable)), printable(fullText(variable.type))));
        }
        // Where variables have no ids, names are scoped by block, and a reader sees for itself if one is declared
        // twice.
        if (variable.isWeight && variable.number != 0 &&
            weights.try_emplace(variable.name, &variable).first->second->type != variable.type) {
            program.warnings.push_back(
                diagnostic({"name-clash"}, "Two different weights are named {}.", quote(variable.name)));
        }
    }
    for (const Endpoint& input : program.inputs) {
        if (weights.contains(input.name)) {
            program.warnings.push_back(
                diagnostic({"name-clash"}, "An input and a weight are both named {}.", quote(input.name)));
        }
    }
    std::unordered_set<std::string_view> inputs;
    for (const Endpoint& input : program.inputs) {
        if (!inputs.insert(input.name).second) {
            program.warnings.push_back(diagnostic({"name-clash"}, "Two inputs are named {}.", quote(input.name)));
        }
    }
    std::unordered_map<std::string_view, ValueId> outputs;
    for (const Endpoint& output : program.outputs) {
        if (output.op && outputs.try_emplace(output.name, output.value).first->second != output.value) {
            program.warnings.push_back(
                diagnostic({"name-clash"}, "Two different outputs are named {}.", quote(output.name)));
        }
    }
}

void warnOfNegativeSize(Program& program, const Variable& variable)
{
    program.warnings.push_back(diagnostic(
        {"odd-size"}, "{} is declared with a negative size, which is taken as unknown.", quote(labelOf(variable))));
}

} // namespace shears
