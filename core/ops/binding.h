#pragma once

#include "core/ops/catalogue.h"
#include "core/program/program.h"

namespace shears {

/// An op of either format under its entry's names, worked out once for all its runs.
struct Binding {
    Binding() = default;
    /// Throws a Refusal if the op uses a slot, or fuses in a step, that the entry does not know.
    Binding(const Program& program, OpId op, const OpDefinition& entry, bool forInference);

    struct Source {
        VariableId variable;
        ValueId value;
        bool isWeight = false;
    };

    /// A range of `sources`.
    struct Operand {
        std::string_view name;
        std::size_t first = 0;
        std::size_t count = 0;
    };

    /// Where one of the op's outputs comes from.
    struct Destination {
        std::size_t output = 0;
        std::size_t result = 0;
        /// Its place in a result that is a list, if the file gives each item a variable.
        std::size_t item = 0;
        bool takesWholeList = false;
    };

    std::vector<Source> sources;
    std::vector<Operand> operands;
    std::vector<Destination> destinations;
    std::vector<Attribute> attributes;
    /// Some ops mean something else where names can be written again, which is in Paddle 2's format.
    bool isLegacy = false;
};

} // namespace shears
