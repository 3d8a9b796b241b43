#pragma once

#include "core/convert/converter.h"
#include "core/engines/native/executor.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

// Converts sketches to legacy, and tells what comes out.

namespace shears::test {

inline Conversion converted(const Document& document, const Program& program)
{
    Conversion conversion = must(convertTo({"legacy"}, document.model(), program));
    if (!conversion.obstacles.empty()) {
        throw std::runtime_error(conversion.obstacles.front().reason);
    }
    return conversion;
}

inline Conversion converted(const TestModel& model)
{
    return converted(*model.document(), model.document()->program());
}

inline Program programOf(std::string_view sketch)
{
    return converted(TestModel(Form::Pir, sketch)).model.program;
}

inline std::string typesOf(const Program& program)
{
    std::vector<std::string> types;
    for (const Op& op : program.ops) {
        if (isCounted(op)) {
            types.emplace_back(op.type);
        }
    }
    return joined(types);
}

inline std::string attributeOf(const Program& program, std::string_view op, std::string_view name)
{
    const std::vector<Attribute> attributes = program.attributes(must(Names(program).findOp(op)));
    const Attribute* found = findAttribute(attributes, name);
    return found != nullptr ? valueText(*found) : "(none)";
}

inline std::string obstaclesOf(std::string_view sketch)
{
    const TestModel model(Form::Pir, sketch);
    const Program& program = model.document()->program();
    std::vector<std::string> texts;
    const Conversion conversion = must(convertTo({"legacy"}, model.document()->model(), program));
    for (const auto& [op, reason] : conversion.obstacles) {
        texts.push_back(describe(program, op) + ": " + reason);
    }
    return joined(texts, "; ");
}

inline std::string outputsOf(const Document& document, const std::vector<Tensor>& inputs)
{
    const auto executor = must(engines::Executor::create(document, must(document.plan({}))));
    std::vector<std::string> texts;
    for (const Datum& output : must(executor->runWhole(inputs))) {
        texts.push_back(fmt::format("{} {}", output.tensor.dims, output.tensor.numbers()));
    }
    return joined(texts, " | ");
}

inline std::string convertedOutputs(const TestModel& model, const std::vector<Tensor>& inputs)
{
    return outputsOf(Document(converted(model).model), inputs);
}

} // namespace shears::test
