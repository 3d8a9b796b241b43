#include "tests/support/listing.h"

#include "core/formats/legacy/legacy.h"
#include "core/formats/pir/pir.h"
#include "core/prune/apply.h"
#include "tests/support/test_model.h"

#include <algorithm>

namespace shears::test {
namespace {

template <typename Items, typename Describe>
std::string described(const Items& items, const Describe& describeItem, std::string_view separator = " ")
{
    std::vector<std::string> texts;
    for (const auto& item : items) {
        if (std::string text(describeItem(item)); !text.empty()) {
            texts.push_back(std::move(text));
        }
    }
    return joined(texts, separator);
}

} // namespace

std::string keptTypes(const Program& program, const Plan& plan)
{
    return described(program.ops.ids(), [&](OpId id) {
        const Op& op = program.ops[id];
        return plan.keeps(id) && isCounted(op) && op.kind != OpKind::Yield ? op.type : "";
    });
}

std::string listing(const Program& program, BlockId block)
{
    const auto label = [&](const auto& port) {
        return port.variable ? labelOf(program.variables[port.variable]) : "-";
    };
    const auto result = [&](const Output& output) { return output.isImplicit ? "" : label(output); };
    const auto line = [&](OpId id) {
        const Op& op = program.ops[id];
        const std::string results = described(op.outputs, result, ", ");
        const std::string call = fmt::format("{}({})", op.type, described(op.inputs, label, ", "));
        return isCounted(op) ? results + (results.empty() ? "" : " = ") + call : "";
    };
    return described(program.blocks[block].ops, line, "; ");
}

std::string namesOf(const std::vector<CutEnd>& ends)
{
    return described(ends, [](const CutEnd& end) { return end.name; });
}

std::string namesOf(const std::vector<Endpoint>& ends)
{
    return described(ends, [](const Endpoint& end) { return end.name; });
}

std::string labelsOf(const Program& program, const std::vector<ValueId>& values)
{
    return described(values, [&](ValueId value) { return labelOf(program, value); });
}

std::string weightNames(const Program& program, const Plan& plan)
{
    return described(plan.weights, [&](VariableId weight) { return program.variables[weight].name; });
}

std::string joined(const Diagnostics& diagnostics)
{
    std::vector<std::string> messages;
    std::ranges::transform(diagnostics, std::back_inserter(messages), &Diagnostic::message);
    return joined(messages);
}

std::string joined(const std::vector<std::string>& items, std::string_view separator)
{
    std::string text;
    for (const std::string& item : items) {
        text += &item == items.data() ? "" : separator;
        text += item;
    }
    return text;
}

std::string filesIn(const Path& folder)
{
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::u8string name = entry.path().lexically_relative(folder).generic_u8string();
        names.push_back(std::string(name.begin(), name.end()) + (entry.is_directory() ? "/" : ""));
    }
    std::ranges::sort(names);
    return joined(names);
}

std::string cutBytes(const Document& document, const Plan& plan)
{
    const Program pruned = must(applyPlan(document.program(), plan));
    return pruned.format == &pir::format() ? must(pir::write(pruned)) : legacy::write(pruned);
}

std::shared_ptr<const Document> reopenedCut(const Document& document, const Plan& plan)
{
    return std::make_shared<const Document>(must(readModel(cutBytes(document, plan), "cut")));
}

} // namespace shears::test
