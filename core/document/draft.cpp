#include "core/document/draft.h"

#include "core/base/text.h"
#include "core/document/recipe.h"
#include "core/rewrite/attribute_edits.h"

#include <algorithm>

namespace shears {
namespace {

using Flag = RequestText::Flag;

class EditResolver {
public:
    EditResolver(const Document& opened, const Request& request, Edits& edits)
        : m_names(opened.names()), m_program(opened.program()), m_request(request), m_edits(edits)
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
        case Flag::InputOrder:
            return addToOrder(text, Purpose::Feed, m_edits.inputOrder, m_hasInputOrder);
        case Flag::OutputOrder:
            return addToOrder(text, Purpose::Target, m_edits.outputOrder, m_hasOutputOrder);
        default:
            return {};
        }
    }

private:
    Result<ValueId> find(std::string_view text, Purpose purpose) const
    {
        std::vector<std::string> ignored;
        return m_names.findValue(text, purpose, ignored);
    }

    /// The request has checked the form, and taken the shapes of its feeds.
    Status addShape(std::string_view text)
    {
        const std::size_t equals = text.rfind('=');
        const ValueId value = find(text.substr(0, equals), Purpose::Feed).value();
        const Shape shape = *parseShape(text.substr(equals + 1));
        const Status checked = checkInputShape(m_program, value, shape);
        const bool isFed = std::ranges::count(m_request.feeds, value, &Pick::value) > 0;
        if (checked && (!isFed || m_request.rules == Rules::Safe)) {
            m_edits.shapes[value] = shape;
        }
        return isFed || m_program.values[value].origin != Origin::Input ? Status() : checked;
    }

    Status addName(std::string_view text)
    {
        // Either name may hold an equals sign.
        std::size_t equals = text.find('=');
        if (equals == std::string_view::npos) {
            return fail("{} should have the form OLD=NEW", quote(text));
        }
        for (std::size_t later = equals;
             later != std::string_view::npos && !find(text.substr(0, equals), Purpose::Target);) {
            later = text.find('=', later + 1);
            equals = later != std::string_view::npos && find(text.substr(0, later), Purpose::Target) ? later : equals;
        }
        const std::string_view old = text.substr(0, equals);
        const auto value = find(old, Purpose::Target);
        SHEARS_TRY(value);
        const auto output = std::ranges::find(m_program.outputs, old, &Endpoint::name);
        setName(m_program, m_edits, *value, std::string(text.substr(equals + 1)),
                output == m_program.outputs.end() ? std::nullopt
                                                  : std::optional<std::size_t>(output - m_program.outputs.begin()));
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

    Status addToOrder(std::string_view text, Purpose purpose, std::vector<ValueId>& order, bool& hasBegun)
    {
        // An output's name means that output, whichever write of the name it is.
        const std::vector<Endpoint>& ends = purpose == Purpose::Feed ? m_program.inputs : m_program.outputs;
        const auto end = std::ranges::find(ends, text, &Endpoint::name);
        const auto& picks = purpose == Purpose::Feed ? m_request.feeds : m_request.targets;
        const bool isOwnEnd = end != ends.end() && std::ranges::count(picks, text, &Pick::source) == 0;
        const auto value = isOwnEnd ? end->value : find(text, purpose);
        SHEARS_TRY(value);
        // A recipe's order gives way.
        if (!std::exchange(hasBegun, true)) {
            order.clear();
        }
        if (std::ranges::count(order, *value) > 0) {
            return fail("{} is given two places in the order", quote(text));
        }
        order.push_back(*value);
        return {};
    }

    const Names& m_names;
    const Program& m_program;
    const Request& m_request;
    Edits& m_edits;
    bool m_hasInputOrder = false;
    bool m_hasOutputOrder = false;
};

template <typename End>
Status checkAreEnds(const Document& document, const std::vector<ValueId>& order, const std::vector<End>& ends,
                    std::string_view what)
{
    for (const ValueId value : order) {
        if (std::ranges::count(ends, value, &End::value) == 0) {
            return tl::unexpected(document.inFile({say("{} has a place in the order of the {}, but is not one",
                                                       quote(labelOf(document.opened().program(), value)), what)}));
        }
    }
    return {};
}

} // namespace

Result<Draft> resolveDraft(const Document& opened, const RequestText& text, std::vector<std::string>& warnings)
{
    const auto recipe = text.recipe.empty() ? Recipe() : loadRecipe(opened, toPath(text.recipe), warnings);
    SHEARS_TRY(recipe);
    const auto request = resolveRequest(opened, text, warnings, recipe->request);
    SHEARS_TRY(request);
    Edits edits = recipe->edits;
    edits.foldsShapes = edits.foldsShapes || text.foldsShapes;
    edits.toLegacy = edits.toLegacy || text.toLegacy;
    EditResolver resolver(opened, *request, edits);
    for (const auto& [flag, argument] : text.flags) {
        if (const Status added = resolver.add(flag, argument); !added) {
            return tl::unexpected(opened.inFile(added.error()));
        }
    }
    auto document = opened.withEdits(edits);
    // A feed may have any shape, even one that the ops after it cannot take.
    const auto isFed = [&](const auto& entry) {
        return std::ranges::count(request->feeds, entry.first, &Pick::value) > 0;
    };
    if (document && !(*document)->shapeReport().conflicts.empty() && std::ranges::any_of(edits.shapes, isFed)) {
        const auto plan = (*document)->plan(*request);
        if (const Status fits = plan ? (*document)->checkShapes(&*plan) : Status(); !fits) {
            warnings.push_back(fits.error().message);
            std::erase_if(edits.shapes, isFed);
            document = opened.withEdits(edits);
        }
    }
    SHEARS_TRY(document);
    return Draft{*document, *request};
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
    if (plan == nullptr) {
        SHEARS_TRY(checkAreEnds(document, edits.inputOrder, document.program().inputs, say("inputs")));
        return checkAreEnds(document, edits.outputOrder, document.program().outputs, say("outputs"));
    }
    // The model's own ends may simply have dropped out of the cut.
    std::vector<ValueId> needed = edits.inputOrder;
    std::erase_if(needed, [&](ValueId value) { return document.program().values[value].origin == Origin::Input; });
    SHEARS_TRY(checkAreEnds(document, needed, plan->inputs, say("inputs")));
    needed = edits.outputOrder;
    std::erase_if(needed, [&](ValueId value) {
        return std::ranges::count(document.program().outputs, value, &Endpoint::value) > 0;
    });
    return checkAreEnds(document, needed, plan->outputs, say("outputs"));
}

} // namespace shears
