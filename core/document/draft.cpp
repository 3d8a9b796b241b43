#include "core/document/draft.h"

#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/document/recipe.h"
#include "core/document/side_inputs.h"
#include "core/document/suggestions.h"
#include "core/rewrite/attribute_edits.h"

#include <algorithm>
#include <unordered_set>

namespace shears {
namespace {

using Flag = RequestText::Flag;

/// Holds what --input-order or --output-order needs to look up, and the places that it has given so far.
struct EndOrder {
    Purpose purpose;
    const std::vector<Endpoint>& ends;
    const std::vector<Pick>& picks;
    std::vector<ValueId>& order;
    Positions<std::string_view> endsByName = positionsBy(ends, &Endpoint::name);
    Positions<std::string> picksBySource = positionsBy(picks, &Pick::source);
    std::unordered_set<ValueId> placed;
};

class EditResolver {
public:
    EditResolver(const Document& opened, const Request& request, Edits& edits, Diagnostics& warnings)
        : m_opened(opened),
          m_warnings(warnings),
          m_names(opened.names()),
          m_program(opened.program()),
          m_request(request),
          m_edits(edits),
          m_feeds(positionsBy(request.feeds, &Pick::value)),
          m_inputs{Purpose::Feed, m_program.inputs, request.feeds, edits.inputOrder},
          m_outputs{Purpose::Target, m_program.outputs, request.targets, edits.outputOrder}
    {
    }

    Status add(Flag flag, const std::string& text)
    {
        switch (flag) {
        case Flag::Shape:
            return addShape(text);
        case Flag::Rename:
            return addName(text);
        case Flag::Set:
            return addAttribute(text);
        case Flag::Freeze:
        case Flag::SetWeight:
            return addConstant(text, flag == Flag::SetWeight);
        case Flag::Bypass:
            return m_names.findOp(text).map([this](OpId op) { m_edits.bypassed.insert(op); });
        case Flag::Metadata:
            return addMetadata(text);
        case Flag::InputOrder:
            return addToOrder(text, m_inputs);
        case Flag::OutputOrder:
            return addToOrder(text, m_outputs);
        default:
            return {};
        }
    }

    bool isFed(ValueId value) const { return m_feeds.contains(value); }

private:
    Result<ValueId> find(std::string_view text, Purpose purpose) const
    {
        Diagnostics ignored;
        return m_names.findValue(text, purpose, ignored);
    }

    /// resolveRequest() has checked the form of the text, and has given the feeds their shapes.
    Status addShape(std::string_view text)
    {
        const std::size_t equals = text.rfind('=');
        const ValueId value = find(text.substr(0, equals), Purpose::Feed).value();
        const Shape shape = *parseShape(text.substr(equals + 1));
        const Status checked = checkInputShape(m_program, value, shape);
        if (checked && (!isFed(value) || m_request.rules == Rules::Safe)) {
            m_edits.shapes[value] = shape;
            // A shape that the input has already is no change, though it does undo a recipe's.
            if (const std::optional<Shape>& own = m_program.typeOf(value).shape;
                own && shapeArgument(*own) == shapeArgument(shape)) {
                m_edits.shapes.erase(value);
            }
        }
        return isFed(value) || m_program.values[value].origin != Origin::Input ? Status() : checked;
    }

    /// Either side may hold an equals sign, so the name is the shortest beginning that names something.
    std::size_t endOfName(std::string_view text) const
    {
        for (std::size_t next = text.find('='); next != std::string_view::npos; next = text.find('=', next + 1)) {
            if (find(text.substr(0, next), Purpose::Target)) {
                return next;
            }
        }
        return text.find('=');
    }

    Status addConstant(std::string_view text, bool isWeight)
    {
        const std::size_t equals = endOfName(text);
        if (equals == std::string_view::npos) {
            return fail("{} should have the form NAME=VALUE, such as scale_factor=[[1,1]]", quote(text));
        }
        const auto value = m_names.findValue(text.substr(0, equals), Purpose::Feed, m_warnings);
        SHEARS_TRY(value);
        if (isWeight && !m_opened.flow().isConstant(*value)) {
            return tl::unexpected(
                Error{say("{} is not a weight or a constant", quote(text.substr(0, equals))), code::notAWeight});
        }
        return parseLiteral(m_program, *value, text.substr(equals + 1)).map([&](Literal&& literal) {
            m_edits.constants[*value] = std::move(literal);
        });
    }

    Status addMetadata(std::string_view text)
    {
        const std::size_t equals = text.find('=');
        if (equals == std::string_view::npos || equals == 0 || !isUtf8(text.substr(0, equals))) {
            return fail("{} should have the form KEY=TEXT or KEY=@FILE", quote(text));
        }
        return parseMetadataText(text.substr(equals + 1)).map([&](MetadataText&& entry) {
            m_edits.metadata[std::string(text.substr(0, equals))] = std::move(entry);
        });
    }

    Status addName(std::string_view text)
    {
        const std::size_t equals = endOfName(text);
        if (equals == std::string_view::npos) {
            return fail("{} should have the form OLD=NEW", quote(text));
        }
        const std::string_view old = text.substr(0, equals);
        const auto value = find(old, Purpose::Target);
        SHEARS_TRY(value);
        const auto output = m_outputs.endsByName.find(old);
        setName(m_program, m_edits, *value, std::string(text.substr(equals + 1)),
                output == m_outputs.endsByName.end() ? std::nullopt : std::optional(output->second));
        return {};
    }

    Status addAttribute(std::string_view text)
    {
        const std::size_t equals = text.find('=');
        const std::size_t dot = text.substr(0, equals).find('.');
        if (equals == std::string_view::npos || dot == std::string_view::npos) {
            return fail("{} should have the form OP.ATTR=JSON, such as multiclass_nms3.nms_threshold=0.5", quote(text));
        }
        const auto op = m_names.findOp(text.substr(0, dot));
        SHEARS_TRY(op);
        const auto attribute =
            parseAttribute(m_program, *op, text.substr(dot + 1, equals - dot - 1), text.substr(equals + 1));
        SHEARS_TRY(attribute);
        m_edits.attributes[{*op, attribute->name}] = *attribute;
        return {};
    }

    Status addToOrder(const std::string& text, EndOrder& side)
    {
        // An output's name means that output, whichever write of the name it is.
        const auto end = side.endsByName.find(text);
        const bool isOwnEnd = end != side.endsByName.end() && !side.picksBySource.contains(text);
        const auto value = isOwnEnd ? side.ends[end->second].value : find(text, side.purpose);
        SHEARS_TRY(value);
        // The first such flag replaces the recipe's order.
        if (side.placed.empty()) {
            side.order.clear();
        }
        if (!side.placed.insert(*value).second) {
            return fail("{} is given two places in the order", quote(text));
        }
        side.order.push_back(*value);
        return {};
    }

    const Document& m_opened;
    Diagnostics& m_warnings;
    const Names& m_names;
    const Program& m_program;
    const Request& m_request;
    Edits& m_edits;
    Positions<ValueId> m_feeds;
    EndOrder m_inputs;
    EndOrder m_outputs;
};

/// The model's own ends may be in the order although the cut drops them.
Status checkAreEnds(const Document& document, const std::vector<ValueId>& order, const std::vector<Endpoint>& ownEnds,
                    const std::vector<CutEnd>* cutEnds, std::string_view what)
{
    if (order.empty()) {
        return {};
    }
    Positions<ValueId> ends = positionsBy(ownEnds, &Endpoint::value);
    if (cutEnds != nullptr) {
        ends.merge(positionsBy(*cutEnds, &CutEnd::value));
    }
    for (const ValueId value : order) {
        if (!ends.contains(value)) {
            return tl::unexpected(document.inFile({say("{} has a place in the order of the {}, but is not one",
                                                       quote(labelOf(document.opened().program(), value)), what)}));
        }
    }
    return {};
}

} // namespace

Result<Draft> resolveDraft(const Document& opened, const RequestText& text, Diagnostics& warnings)
{
    const auto recipe = text.recipe.empty() ? Recipe() : loadRecipe(opened, typedPath(text.recipe), warnings);
    SHEARS_TRY(recipe);
    const auto request = resolveRequest(opened, text, warnings, recipe->request);
    SHEARS_TRY(request);
    Edits edits = recipe->edits;
    edits.foldsShapes = edits.foldsShapes || text.foldsShapes;
    edits.simplifies = edits.simplifies || text.simplifies;
    edits.dropsQuantisation = edits.dropsQuantisation || text.dropsQuantisation;
    edits.format = text.format.empty() ? edits.format : text.format;
    edits.opset = text.opset == 0 ? edits.opset : text.opset;
    edits.adaptsTo = text.adaptsTo.empty() ? edits.adaptsTo : text.adaptsTo;
    EditResolver resolver(opened, *request, edits, warnings);
    for (const auto& [flag, argument] : text.flags) {
        if (const Status added = resolver.add(flag, argument); !added) {
            return tl::unexpected(opened.inFile(added.error()));
        }
    }
    if (std::ranges::count(text.flags, std::pair(Flag::Suggest, std::string(fromImageAlone))) > 0) {
        // This comes last, since it goes by the shapes that the flags give, and yields to what they freeze.
        const auto side = sideInputsOf(opened, edits);
        SHEARS_TRY(side.map_error([&](const Error& clause) { return opened.inFile(clause); }));
        edits.constants.insert(side->begin(), side->end());
    }
    auto draft = draftWith(opened, edits, *request);
    SHEARS_TRY(draft);
    const Document& document = *draft->document;
    // A feed may leave sizes open that the ops after it need fixed, so an export judges its shape by itself.
    const auto isFed = [&resolver](const auto& entry) { return resolver.isFed(entry.first); };
    if (!document.shapeReport().conflicts.empty() && std::ranges::any_of(edits.shapes, isFed)) {
        if (const auto plan = document.plan(*request); plan && !document.checkShapes(&*plan)) {
            std::erase_if(edits.shapes, isFed);
            return draftWith(opened, edits, *request);
        }
    }
    return draft;
}

Result<Draft> draftWith(const Document& document, const Edits& edits, const Request& request,
                        const std::stop_token& stop)
{
    return document.withEdits(edits, stop)
        .and_then([&](const auto& edited) { return edited->forRequest(request, stop); })
        .map([&](const auto& edited) { return Draft{edited, request}; });
}

void setName(const Program& opened, Edits& edits, ValueId value, const std::string& name,
             std::optional<std::size_t> output)
{
    const VariableId variable = opened.values[value].variable;
    const auto set = [&name](auto& names, auto key, std::string_view old) {
        names.erase(key);
        if (name != old || name.empty()) {
            names.emplace(key, name);
        }
    };
    if (output && opened.outputs[*output].name != opened.variables[variable].name) {
        set(edits.outputNames, *output, opened.outputs[*output].name);
    } else {
        set(edits.names, variable, labelOf(opened.variables[variable]));
    }
}

Status checkOrder(const Document& document, const Plan* plan)
{
    const Edits& edits = document.edits();
    const Program& program = document.program();
    SHEARS_TRY(checkAreEnds(document, edits.inputOrder, program.inputs, plan != nullptr ? &plan->inputs : nullptr,
                            say("inputs")));
    return checkAreEnds(document, edits.outputOrder, program.outputs, plan != nullptr ? &plan->outputs : nullptr,
                        say("outputs"));
}

} // namespace shears
