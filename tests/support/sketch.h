#pragma once

#include "core/ops/definition.h"

#include <map>

// A program in a few lines, which can be spelt in either format:
//
//     input x n:int64[1]                 a type follows a colon, and is float32[2x3] otherwise
//     weight w:float32[3x3]
//     var h t:array u:untyped            declared, and not written yet
//     a = matmul(x, Y=w)                 legacy slots are X and Out, unless one is named
//     p, q = split(a) axis=1 name="s"    attributes: 1, 0.5, true, "text", ["a"|"b"], or @variable
//     i = increment_(i)                  in place in PIR; legacy drops the underscore
//     while c {                          a name is local to the block in which it first appears
//         c = less_than(i, n)
//     }
//     if c {
//         h = relu(a)
//     } else {
//         h = tanh(a)
//     }
//     y = pylayer(Input=h) {             any op can own a block, and then lists only what is written here
//     }
//     output h y
//
// Ops take either format's name for their type. A semicolon ends a statement as a new line does.

namespace shears::test {

struct Port {
    std::string slot;
    std::string name;
};

struct Statement {
    /// An op's type, or one of `input`, `weight`, `var`, `output`, `while` and `if`.
    std::string type;
    std::vector<Port> operands;
    std::vector<Port> results;
    /// Each with its value as it was written.
    std::vector<std::pair<std::string, std::string>> attributes;
    std::vector<std::vector<Statement>> blocks;
};

struct Sketch {
    /// Throws `std::invalid_argument` on a line that it cannot read.
    explicit Sketch(std::string_view text);

    Type typeOf(const std::string& name) const;

    std::vector<Statement> statements;
    std::map<std::string, Type> statedTypes;
};

/// Takes a type in either spelling, and prefers PIR's.
const OpDefinition& lookUp(std::string_view type);

/// In protobuf's text form.
std::string legacyText(const Sketch& sketch);

/// `ids` gets the id that each name of the top block has at the end.
std::string pirText(const Sketch& sketch, std::map<std::string, std::int64_t>& ids);

} // namespace shears::test
