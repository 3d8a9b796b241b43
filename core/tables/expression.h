#pragma once

#include "core/base/result.h"

#include <string>
#include <variant>
#include <vector>

// The language in which a caveat says which uses of an op it is about. resources/backends/README.md describes it.
//
// Every value is a list, and operators work item by item, so `sides(x) * scale % 1 != 0` looks at both sides of a
// picture. What an op lacks is the empty list.

namespace shears::backends {

/// A number, a text, or something that only a run would give. True and false are 1 and 0.
using Atom = std::variant<std::monostate, double, std::string>;
using Atoms = std::vector<Atom>;

enum class Truth : std::uint8_t { No, Maybe, Yes };

/// A list is true if any of its items is.
Truth truthOf(const Atoms& items);

/// What an expression can ask about a name, as in `rank(x)`. The bare name asks for its `Value`.
enum class Question : std::uint8_t {
    Value,
    Has,
    IsOperand,
    Stored,
    Rank,
    Shape,
    Sides,
    DType,
    Kind,
    IsWeight,
    IsNegative,
    IsOverwritten,
    Writer,
    Readers,
    Roots,
};

/// What an expression is about.
class Subject {
public:
    virtual ~Subject() = default;
    virtual Atoms answer(Question question, std::string_view name) const = 0;
};

class Expression {
public:
    /// An error is a clause.
    static Result<Expression> parse(std::string_view text);

    Atoms evaluate(const Subject& subject) const;

private:
    class Parser;

    /// It is one of these three, and takes its arguments from the results of the steps before it.
    struct Step {
        Atoms literal;
        Question question = Question::Value;
        std::string name;
        Atoms (*function)(const std::vector<Atoms>& arguments) = nullptr;
        std::size_t argumentCount = 0;
    };

    /// The steps are in postfix order.
    std::vector<Step> m_steps;
};

} // namespace shears::backends
