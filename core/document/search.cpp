#include "core/document/search.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <sstream>

namespace shears {
namespace {

enum class Field { Any, Type, Name, Scope, DType, Shape, Attribute };

class Pattern {
public:
    explicit Pattern(const std::string& text)
    {
        RE2::Options options(RE2::Quiet);
        options.set_case_sensitive(false);
        m_expression = std::make_unique<RE2>(text, options);
        if (!m_expression->ok()) {
            m_expression = std::make_unique<RE2>(RE2::QuoteMeta(text), options);
        }
    }

    bool isIn(std::string_view text) const { return RE2::PartialMatch({text.data(), text.size()}, *m_expression); }
    bool isAllOf(std::string_view text) const { return RE2::FullMatch({text.data(), text.size()}, *m_expression); }

private:
    std::unique_ptr<RE2> m_expression;
};

/// Turns "?x96x*" into an expression that matches whole dimensions, with `*` for any one of them.
std::string shapePattern(const std::string& text)
{
    std::string pattern = text;
    RE2::GlobalReplace(&pattern, R"([\[\]])", "");
    RE2::GlobalReplace(&pattern, "[xX,]", "×");
    RE2::GlobalReplace(&pattern, R"(\?|-1)", "[?]");
    RE2::GlobalReplace(&pattern, R"(\*)", "[^×]+");
    return fmt::format("(^|×){}(×|$)", pattern);
}

struct Term {
    Field field;
    Pattern pattern;
    /// If this is set, the whole of the attribute's value must match it.
    std::optional<Pattern> value;
};

Term parseTerm(const std::string& word)
{
    static const std::map<std::string, Field> prefixes{{"type", Field::Type},   {"name", Field::Name},
                                                       {"scope", Field::Scope}, {"dtype", Field::DType},
                                                       {"shape", Field::Shape}, {"attr", Field::Attribute}};
    static const RE2 looksLikeShape(R"((\d+|\?|-1|\*)((x|×|,)(\d+|\?|-1|\*))+)");
    const std::size_t colon = word.find(':');
    const auto prefix = colon == std::string::npos ? prefixes.end() : prefixes.find(word.substr(0, colon));
    const std::string text = prefix == prefixes.end() ? word : word.substr(colon + 1);
    const Field field = prefix == prefixes.end() ? Field::Any : prefix->second;
    if (field == Field::Shape || (field == Field::Any && RE2::FullMatch(text, looksLikeShape))) {
        return {Field::Shape, Pattern(shapePattern(text))};
    }
    const std::size_t equals = text.find('=');
    if (equals != std::string::npos && (field == Field::Any || field == Field::Attribute)) {
        const std::string value = text.substr(equals + 1);
        return {Field::Attribute, Pattern(text.substr(0, equals)),
                Pattern(value.starts_with('[') ? RE2::QuoteMeta(value) : value)};
    }
    return {field, Pattern(text)};
}

class Matcher {
public:
    Matcher(const Program& program, std::string_view query) : m_program(program)
    {
        std::istringstream words{std::string(query)};
        for (std::string word; words >> word;) {
            m_terms.push_back(parseTerm(word));
        }
    }

    /// Makes the plain words look in attributes too. Returns whether there are any.
    bool widen()
    {
        m_isWide = true;
        return std::ranges::count(m_terms, Field::Any, &Term::field) > 0;
    }

    template <typename Id>
    bool matches(Id id) const
    {
        return std::ranges::all_of(m_terms, [&](const Term& term) { return matches(term, id); });
    }

private:
    bool matches(const Term& term, OpId id) const
    {
        const Op& op = m_program.ops[id];
        switch (term.field) {
        case Field::Any:
            return term.pattern.isIn(op.type) ||
                   (m_isWide && (term.pattern.isIn(op.scope) || term.pattern.isIn(op.name) || hasAttribute(term, id)));
        case Field::Type:
            return term.pattern.isIn(op.type);
        case Field::Scope:
            return term.pattern.isIn(op.scope);
        case Field::Attribute:
            return hasAttribute(term, id);
        default:
            return std::ranges::any_of(
                op.outputs, [&](const Output& output) { return output.value && matches(term, output.value); });
        }
    }

    bool matches(const Term& term, ValueId value) const
    {
        const Variable& variable = m_program.variableOf(value);
        const auto isInName = [&] {
            return term.pattern.isIn(variable.name) ||
                   (variable.number != 0 && term.pattern.isIn(fmt::format("%{}", variable.number)));
        };
        switch (term.field) {
        case Field::Any:
            return isInName() || term.pattern.isAllOf(nameOf(variable.type.dtype));
        case Field::Name:
            return isInName();
        case Field::DType:
            return term.pattern.isIn(nameOf(variable.type.dtype));
        case Field::Shape:
            return term.pattern.isIn(shapeText(variable.type.shape));
        default:
            return m_program.values[value].writer && matches(term, m_program.values[value].writer);
        }
    }

    bool hasAttribute(const Term& term, OpId op) const
    {
        return std::ranges::any_of(m_program.attributes(op), [&](const Attribute& attribute) {
            if (attribute.name == "op_callstack") {
                return false;
            }
            std::string text = valueText(attribute);
            std::erase(text, ' ');
            return term.value ? term.pattern.isAllOf(attribute.name) && term.value->isAllOf(text)
                              : term.pattern.isIn(attribute.name) || term.pattern.isAllOf(text);
        });
    }

    const Program& m_program;
    std::vector<Term> m_terms;
    bool m_isWide = false;
};

Item findExact(const Document& document, std::string_view query)
{
    // Only a place or an id can name what the lists do not show by that text.
    static const RE2 place(R"(\d+:\d+)");
    static const RE2 write(R"(.*@\d+:\d+|%-?\d+)");
    const re2::StringPiece text(query.data(), query.size());
    if (RE2::FullMatch(text, place)) {
        return document.names().findOp(query).value_or(OpId());
    }
    const auto isNamed = [query](const Variable& variable) { return variable.name == query; };
    if (RE2::FullMatch(text, write) || std::ranges::any_of(document.program().variables, isNamed)) {
        Diagnostics ignored;
        return document.names().findValue(query, Purpose::Target, ignored).value_or(ValueId());
    }
    return {};
}

void findOps(const Program& program, const Matcher& matcher, const std::stop_token& stop, SearchHits& found)
{
    for (const OpId op : program.ops.ids()) {
        if (!stop.stop_requested() && (op == found.exact.op() || (isCounted(program.ops[op]) && matcher.matches(op)))) {
            found.ops.emplace_back(op);
        }
    }
}

} // namespace

SearchHits search(const Document& document, std::string_view query, const std::stop_token& stop)
{
    const Program& program = document.program();
    query.remove_prefix(std::min(query.find_first_not_of(' '), query.size()));
    query = query.substr(0, query.find_last_not_of(' ') + 1);
    Matcher matcher(program, query);
    SearchHits found{.exact = query.empty() ? Item() : findExact(document, query)};

    for (const Endpoint& input : program.inputs) {
        if (input.value == found.exact.value() || matcher.matches(input.value)) {
            found.variables.emplace_back(input.value);
        }
    }
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        const TypeKind kind = program.typeOf(id).kind;
        const bool isListed =
            value.origin == Origin::Weight || (value.origin != Origin::Unset && kind != TypeKind::List &&
                                               kind != TypeKind::Opaque && isOfInterest(program, document.flow(), id));
        if (value.origin != Origin::Input && !stop.stop_requested() &&
            (id == found.exact.value() || (isListed && matcher.matches(id)))) {
            (document.holdsWeight(id) ? found.weights : found.variables).emplace_back(id);
        }
    }
    findOps(program, matcher, stop, found);
    if (found.variables.empty() && found.weights.empty() && found.ops.empty() && matcher.widen()) {
        findOps(program, matcher, stop, found);
    }
    return found;
}

} // namespace shears
