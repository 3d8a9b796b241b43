#include "core/tables/expression.h"

#include "core/base/text.h"
#include "core/ops/definition.h"
#include "core/tables/functions.h"
#include "core/tensor/refusal.h"

#include <re2/re2.h>

#include <array>
#include <map>

namespace shears::backends {
namespace {

/// The operators, from those that bind least to those that bind most.
constexpr std::array<std::string_view, 7> levels{"or", "and", "not", "&", "== != < <= > >= in", "+ -", "* / %"};
constexpr std::size_t deepest = 200;

std::optional<Question> questionNamed(std::string_view name)
{
    using enum Question;
    static const std::map<std::string_view, Question> questions{{"has", Has},
                                                                {"operand", IsOperand},
                                                                {"stored", Stored},
                                                                {"rank", Rank},
                                                                {"shape", Shape},
                                                                {"sides", Sides},
                                                                {"dtype", DType},
                                                                {"kind", Kind},
                                                                {"weight", IsWeight},
                                                                {"negative", IsNegative},
                                                                {"overwritten", IsOverwritten},
                                                                {"writer", Writer},
                                                                {"readers", Readers},
                                                                {"roots", Roots}};
    return questions.contains(name) ? std::optional(questions.at(name)) : std::nullopt;
}

std::vector<std::string> tokensOf(std::string_view text)
{
    static const RE2 pattern(R"(\s*('[^']*'|\d+\.?\d*(?:e[-+]?\d+)?|\w+|[=!<>]=|\S))", RE2::Latin1);
    std::vector<std::string> tokens;
    re2::StringPiece rest(text.data(), text.size());
    for (std::string token; RE2::Consume(&rest, pattern, &token);) {
        tokens.push_back(token);
    }
    return tokens;
}

} // namespace

/// Throws a Refusal.
class Expression::Parser {
public:
    explicit Parser(std::string_view text) : m_tokens(tokensOf(text)) {}

    Expression parse()
    {
        readLevel(0, 0);
        check(m_next == m_tokens.size());
        return std::move(m_made);
    }

private:
    std::string_view peek() const { return m_next < m_tokens.size() ? m_tokens[m_next] : std::string_view(); }

    bool skip(std::string_view token)
    {
        const bool isNext = peek() == token;
        m_next += isNext ? 1 : 0;
        return isNext;
    }

    void check(bool isExpected) const
    {
        require(isExpected || m_next < m_tokens.size(), "an expression ends too early");
        require(isExpected, "{} is out of place in an expression", quote(peek()));
    }

    void call(std::string_view name, std::size_t argumentCount)
    {
        const Function* function = findFunction(name, argumentCount);
        require(function != nullptr, "there is no function {} of {}", quote(name), counted(argumentCount, "argument"));
        m_made.m_steps.push_back({.function = function->apply, .argumentCount = argumentCount});
    }

    void readLevel(std::size_t level, std::size_t depth)
    {
        require(depth < deepest, "an expression is nested too deeply");
        if (level == levels.size()) {
            readTerm(depth + 1);
        } else if (levels[level] == "not" && skip("not")) {
            readLevel(level, depth + 1);
            call("not", 1);
        } else {
            readLevel(level + 1, depth + 1);
            for (const auto operators = partsOf(levels[level], ' '); std::ranges::count(operators, peek()) > 0;) {
                const std::string_view name = m_tokens[m_next++];
                readLevel(level + 1, depth + 1);
                call(name, 2);
            }
        }
    }

    void readTerm(std::size_t depth)
    {
        if (skip("-")) {
            readLevel(levels.size(), depth + 1);
            call("-", 1);
            return;
        }
        readAtom(depth);
        while (skip("[")) {
            readList(depth);
            call("[]", 2);
        }
    }

    /// Reads expressions between commas up to `end`, and counts them.
    std::size_t readArguments(std::string_view end, std::size_t depth)
    {
        std::size_t count = 0;
        for (; !skip(end); ++count) {
            check(count == 0 || skip(","));
            readLevel(0, depth);
        }
        return count;
    }

    void readList(std::size_t depth)
    {
        m_made.m_steps.emplace_back();
        for (std::size_t count = readArguments("]", depth); count > 0; --count) {
            call(",", 2);
        }
    }

    void readAtom(std::size_t depth)
    {
        static const RE2 number(R"((\d.*|inf))", RE2::Latin1);
        const std::string token(peek());
        if (double value = 0; RE2::FullMatch(token, number, &value)) {
            m_made.m_steps.push_back({.literal = {value}});
            ++m_next;
        } else if (token.size() > 1 && token.starts_with('\'')) {
            m_made.m_steps.push_back({.literal = {token.substr(1, token.size() - 2)}});
            ++m_next;
        } else if (skip("(")) {
            readLevel(0, depth);
            check(skip(")"));
        } else if (skip("[")) {
            readList(depth);
        } else {
            readNamed(depth);
        }
    }

    std::string readName()
    {
        static const RE2 name(R"([A-Za-z_]\w*)", RE2::Latin1);
        check(RE2::FullMatch(std::string(peek()), name));
        return m_tokens[m_next++];
    }

    void readNamed(std::size_t depth)
    {
        const std::string name = readName();
        if (!skip("(")) {
            m_made.m_steps.push_back({.name = name});
        } else if (const std::optional<Question> question = questionNamed(name)) {
            m_made.m_steps.push_back({.question = *question, .name = readName()});
            check(skip(")"));
        } else {
            call(name, readArguments(")", depth));
        }
    }

    std::vector<std::string> m_tokens;
    std::size_t m_next = 0;
    Expression m_made;
};

Result<Expression> Expression::parse(std::string_view text)
{
    return unlessRefused([text] { return Parser(text).parse(); });
}

Atoms Expression::evaluate(const Subject& subject) const
{
    std::vector<Atoms> stack;
    for (const Step& step : m_steps) {
        if (step.function == nullptr) {
            stack.push_back(step.name.empty() ? step.literal : subject.answer(step.question, step.name));
            continue;
        }
        const auto first = stack.end() - static_cast<std::ptrdiff_t>(step.argumentCount);
        Atoms result = step.function({std::make_move_iterator(first), std::make_move_iterator(stack.end())});
        stack.erase(first, stack.end());
        stack.push_back(std::move(result));
    }
    return stack.empty() ? Atoms() : stack.back();
}

} // namespace shears::backends
