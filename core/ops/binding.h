#pragma once

#include "core/ops/definition.h"

namespace shears {

/// An op's operands, results and attributes under the names of its definition, worked out once for all its runs. An
/// input or output that has a slot is bound by that, and any other by its position.
struct Binding {
    Binding() = default;
    /// Throws a Refusal if the op uses a slot, or fuses in a step, that the definition does not know.
    Binding(const Program& program, OpId op, const OpDefinition& definition, bool forInference);

    struct Source {
        VariableId variable;
        ValueId value;
        bool isWeight = false;
    };

    /// An operand is a range of `sources`, because a slot may hold several variables.
    struct Operand {
        std::string_view name;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    /// Says which result one of the op's outputs takes.
    struct Destination {
        std::size_t output = 0;
        std::size_t result = 0;
        /// This is its place in a result that is a list, if the file gives each item a variable.
        std::size_t item = 0;
        bool takesWholeList = false;
    };

    std::vector<Source> sources;
    std::vector<Operand> operands;
    std::vector<Destination> destinations;
    std::vector<Attribute> attributes;
    std::span<const Default> defaults;
    Semantics semantics = Semantics::Paddle3;
};

} // namespace shears
