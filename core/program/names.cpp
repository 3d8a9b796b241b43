#include "core/program/names.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <ranges>

namespace shears {
namespace {

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Reads "0:12" as a block and a position in it.
std::optional<std::pair<std::size_t, std::size_t>> parsePlace(std::string_view text)
{
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) {
        return std::nullopt;
    }
    const auto block = parseInteger(text.substr(0, colon));
    const auto position = parseInteger(text.substr(colon + 1));
    if (!block || !position || *block < 0 || *position < 0) {
        return std::nullopt;
    }
    return std::pair(static_cast<std::size_t>(*block), static_cast<std::size_t>(*position));
}

std::string suggestion(std::string_view text, const std::vector<std::string_view>& candidates)
{
    const auto nearest = collect(nearestNames(text, candidates), quote);
    return nearest.empty() ? "" : say("; the nearest {} {}", nearest.size() > 1 ? "are" : "is", listed(nearest));
}

} // namespace

std::string placeOf(const Program& program, OpId op)
{
    return fmt::format("{}:{}", program.ops[op].block.get(), program.ops[op].position);
}

std::vector<std::string> placesOf(const Program& program, std::span<const OpId> ops)
{
    return collect(ops, [&](OpId op) { return placeOf(program, op); });
}

std::string describe(const Program& program, OpId op)
{
    return fmt::format("{} ({})", printable(program.ops[op].type), placeOf(program, op));
}

std::string labelOf(const Variable& variable)
{
    return variable.name.empty() && variable.number != 0 ? fmt::format("%{}", variable.number)
                                                         : std::string(variable.name);
}

std::string labelOf(const Program& program, ValueId value)
{
    return labelOf(program.variableOf(value));
}

std::string captionOf(const Program& program, ValueId id)
{
    const Value& value = program.values[id];
    const Variable& variable = program.variableOf(id);
    if (!variable.name.empty()) {
        return labelOf(variable);
    }
    if (value.writer) {
        return fmt::format("{} {}", program.ops[value.writer].type, labelOf(variable));
    }
    const std::vector<VariableId>& states = program.blocks[value.block].parameters;
    const auto state = std::ranges::find(states, value.variable);
    return state == states.end() ? labelOf(variable) : say("loop state {}", state - states.begin() + 1);
}

std::string exportedName(const Variable& variable)
{
    return variable.name.empty() ? fmt::format("value_{}", variable.number) : std::string(variable.name);
}

Names::Names(const Program& program) : m_program(&program)
{
    for (const OpId id : program.ops.ids()) {
        if (const Op& op = program.ops[id]; !op.name.empty() && !op.isImplied) {
            m_opsByName.emplace(op.name, id);
        }
    }
    if (!m_opsByName.empty()) {
        std::ranges::for_each(program.ops, [this](const Op& op) { m_opsByName.erase(op.type); });
    }
    Grouped<VariableId, ValueId>::Pairs values;
    values.reserve(program.values.size());
    for (const ValueId value : program.values.ids()) {
        values.emplace_back(program.values[value].variable, value);
    }
    m_values = {program.variables.size(), values};
    for (const Endpoint& output : program.outputs) {
        if (const Variable& variable = program.variableOf(output.value);
            variable.number != 0 || variable.name != output.name) {
            m_byFetchName.emplace(output.name, output.value);
        }
    }
    if (std::ranges::all_of(program.variables, [](const Variable& variable) { return variable.number == 0; })) {
        return;
    }
    std::erase_if(values, [&](const auto& entry) { return !program.values[entry.second].previous; });
    for (auto& [variable, value] : values) {
        variable = program.storageOf(value);
    }
    m_rewrites = {program.variables.size(), values};
    m_byNumber.reserve(program.variables.size());
    for (const VariableId id : program.variables.ids()) {
        if (program.variables[id].number != 0) {
            m_byNumber[program.variables[id].number] = id;
        }
    }
}

VariableId Names::findVariable(std::string_view text) const
{
    VariableId variable = m_program->variablesByName.find(text);
    if (const auto number = text.starts_with('%') ? parseInteger(text.substr(1)) : std::nullopt; number && !variable) {
        variable = m_byNumber.find(*number);
    }
    return variable && !m_values[variable].empty() ? variable : VariableId();
}

ValueId Names::meaningOf(VariableId variable, Purpose purpose) const
{
    const std::span<const ValueId> values = m_values[variable];
    const Variable& declared = m_program->variables[variable];
    if (declared.number != 0) {
        // A fetch has a result of its own, which is only its operand again.
        const OpId writer = m_program->values[values.front()].writer;
        const bool isFetched = writer && m_program->ops[writer].kind == OpKind::Fetch;
        return isFetched ? m_program->ops[writer].inputs.front().value : values.front();
    }
    const Origin stored = declared.isWeight ? Origin::Weight : Origin::Input;
    if (declared.isWeight || purpose == Purpose::Feed) {
        const auto first =
            std::ranges::find_if(values, [&](ValueId v) { return m_program->values[v].origin == stored; });
        if (first != values.end()) {
            return *first;
        }
    }
    for (const ValueId value : values | std::views::reverse) {
        if (m_program->values[value].block == declared.block) {
            return value;
        }
    }
    return values.back();
}

ValueId Names::findBare(std::string_view text, Purpose purpose) const
{
    const VariableId variable = findVariable(text);
    const ValueId meant = variable ? meaningOf(variable, purpose) : ValueId();
    // A fetch may give a name to a value that has another, or that was changed in place after it got its id.
    const auto fetched = text.empty() ? m_byFetchName.end() : m_byFetchName.find(text);
    const bool isInputOrWeight = meant && m_program->values[meant].origin != Origin::Result;
    return fetched == m_byFetchName.end() || isInputOrWeight ? meant : fetched->second;
}

Result<ValueId> Names::findValue(std::string_view text, Purpose purpose, Diagnostics& warnings) const
{
    if (const ValueId value = findBare(text, purpose)) {
        warnOfOtherWrites(text, value, warnings);
        return value;
    }
    const std::size_t at = text.rfind('@');
    if (at == std::string_view::npos || !parsePlace(text.substr(at + 1))) {
        return unknown(text);
    }
    const auto op = findOp(text.substr(at + 1));
    return op ? findWrite(text.substr(0, at), *op) : fail(op);
}

Result<ValueId> Names::findWrite(std::string_view name, OpId op) const
{
    const VariableId variable = findVariable(name);
    if (!variable) {
        return unknown(name);
    }
    for (const Output& output : m_program->ops[op].outputs) {
        if (output.value && (m_program->variables[output.variable].storage == m_program->variables[variable].storage ||
                             m_program->variables[output.variable].name == name)) {
            return output.value;
        }
    }
    std::vector<std::string> writers;
    for (const ValueId value : m_values[variable]) {
        if (const OpId writer = m_program->values[value].writer) {
            writers.push_back(placeOf(*m_program, writer));
        }
    }
    return fail("{} does not write {}, which is written by {}", describe(*m_program, op), quote(name),
                writers.empty() ? say("no op") : listed(writers));
}

void Names::warnOfOtherWrites(std::string_view text, ValueId chosen, Diagnostics& warnings) const
{
    const Value& meant = m_program->values[chosen];
    constexpr std::size_t most = 12;
    const bool isByName = m_program->variableOf(chosen).number == 0;
    std::vector<std::string> others;
    for (const ValueId id : isByName ? m_values[meant.variable] : m_rewrites[m_program->storageOf(chosen)]) {
        const Value& value = m_program->values[id];
        // An id never means a write that came before its own.
        if ((isByName ? id != chosen : id > chosen) && value.writer && value.block == meant.block) {
            others.push_back(others.size() < most ? quote(fmt::format("{}@{}", text, placeOf(*m_program, value.writer)))
                                                  : "");
        }
    }
    if (others.empty()) {
        return;
    }
    std::string meaning = meant.origin == Origin::Weight ? say("the stored weight") : say("the arriving input");
    if (meant.origin == Origin::Result) {
        meaning = say("what {} writes", describe(*m_program, meant.writer));
    }
    warnings.push_back(diagnostic(
        {"ambiguous-name", meant.writer}, "{} is written more than once, and is taken to mean {}. The other {} {}.",
        quote(text), meaning, others.size() > 1 ? "writes are" : "write is", listed(others, most)));
}

tl::unexpected<Error> Names::unknown(std::string_view text) const
{
    if (text.starts_with('%') && parseInteger(text.substr(1))) {
        return fail("no value has the id {}", quote(text));
    }
    if (parseInteger(text) && findVariable(fmt::format("%{}", text))) {
        return fail("no variable is named {}; the value with that id is '%{}'", quote(text), text);
    }
    std::vector<std::string_view> candidates;
    for (const Variable& variable : m_program->variables) {
        if (!variable.name.empty() && !variable.isHolder) {
            candidates.push_back(variable.name);
        }
    }
    return fail("no variable is named {}{}", quote(text), suggestion(text, candidates));
}

Result<OpId> Names::findOp(std::string_view text) const
{
    if (const auto place = parsePlace(text)) {
        const auto [block, position] = *place;
        if (block >= m_program->blocks.size()) {
            return fail("there is no op {}: the program has {}", text, counted(m_program->blocks.size(), "block"));
        }
        const std::span<const OpId> ops = listedOps(*m_program, BlockId(block));
        if (position >= ops.size()) {
            return fail("there is no op {}: block {} has {}", text, block, counted(ops.size(), "op"));
        }
        return ops[position];
    }
    if (const auto unique = m_opsByName.find(text); unique != m_opsByName.end()) {
        return unique->second;
    }
    OpId found;
    OpId named;
    std::vector<std::string> places;
    std::vector<std::string_view> types;
    for (const OpId op : m_program->ops.ids()) {
        if (m_program->ops[op].isImplied) {
            continue;
        }
        named = !named && !text.empty() && m_program->ops[op].name == text ? op : named;
        types.push_back(m_program->ops[op].type);
        if (types.back() == text) {
            found = op;
            places.push_back(placeOf(*m_program, op));
        }
    }
    if (named && places.size() != 1) {
        return named;
    }
    if (places.size() > 1) {
        return fail("{} ops have the type {}, so name one by its place: {}", places.size(), quote(text),
                    listed(places, 8));
    }
    if (!found) {
        std::ranges::sort(types);
        types.erase(std::unique(types.begin(), types.end()), types.end());
        return fail("no op has the type {}{}", quote(text), suggestion(text, types));
    }
    return found;
}

Result<std::vector<ValueId>> Names::findMatching(const std::string& pattern, Purpose purpose) const
{
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok()) {
        return fail("{} is not a regular expression ({})", quote(pattern), printable(expression.error()));
    }
    const auto matches = [&](std::string_view name) {
        return !name.empty() && RE2::PartialMatch(re2::StringPiece(name.data(), name.size()), expression);
    };
    const bool wantsIds = pattern.find('%') != std::string::npos;

    std::vector<ValueId> found;
    for (const VariableId id : m_program->variables.ids()) {
        const Variable& variable = m_program->variables[id];
        if (variable.block != topBlock || variable.type.kind == TypeKind::Opaque || m_values[id].empty()) {
            continue;
        }
        ValueId value;
        if (matches(variable.name)) {
            value = findBare(variable.name, purpose);
        } else if (wantsIds && variable.number != 0 && matches(fmt::format("%{}", variable.number))) {
            value = meaningOf(id, purpose);
        }
        if (value && m_program->values[value].origin != Origin::Unset) {
            found.push_back(value);
        }
    }
    if (found.empty()) {
        return fail("no variable matches {}", quote(pattern));
    }

    // Feed ops may stand in any order; what counts is the order of the model's inputs.
    std::unordered_map<ValueId, std::size_t> columns;
    for (const Endpoint& input : m_program->inputs) {
        columns.emplace(input.value, columns.size());
    }
    std::ranges::sort(found, {}, [&](ValueId value) {
        const auto column = columns.find(value);
        return column != columns.end() ? column->second : columns.size() + value.get();
    });
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

std::string Names::spell(ValueId value, Purpose purpose) const
{
    const Variable& variable = m_program->variableOf(value);
    std::string label = labelOf(variable);
    if (findBare(label, purpose) == value) {
        return label;
    }
    label = variable.number != 0 ? fmt::format("%{}", variable.number) : label;
    const OpId writer = m_program->values[value].writer;
    const bool needsPlace = writer && findBare(label, purpose) != value;
    return needsPlace ? fmt::format("{}@{}", label, placeOf(*m_program, writer)) : label;
}

} // namespace shears
