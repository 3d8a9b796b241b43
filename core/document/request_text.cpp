#include "core/document/request_text.h"

#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/document/request_edits.h"
#include "core/document/suggestions.h"
#include "core/prune/cut_rules.h"

#include <algorithm>

namespace shears {
namespace {

using Flag = RequestText::Flag;

class Resolver {
public:
    Resolver(const Document& document, Request& request, Diagnostics& warnings)
        : m_document(document),
          m_program(document.program()),
          m_request(request),
          m_warnings(warnings),
          m_feeds(positionsBy(request.feeds, &Pick::value)),
          m_targets(positionsBy(request.targets, &Pick::value))
    {
    }

    Status add(Flag flag, const std::string& text)
    {
        const bool feeds = flag == Flag::Feed || flag == Flag::FeedMatching || flag == Flag::StartAt;
        const Purpose purpose = feeds ? Purpose::Feed : Purpose::Target;
        switch (flag) {
        case Flag::Feed:
        case Flag::Target:
            return addNamed(text, purpose);
        case Flag::FeedMatching:
        case Flag::TargetMatching:
            return m_document.names().findMatching(text, purpose).map([&](const auto& all) { addAll(all, purpose); });
        case Flag::Suggest:
            return addSuggested(text);
        case Flag::DType:
        case Flag::Shape:
            return setType(flag, text);
        case Flag::Rename:
        case Flag::Set:
        case Flag::Freeze:
        case Flag::SetWeight:
        case Flag::Bypass:
        case Flag::Metadata:
        case Flag::InputOrder:
        case Flag::OutputOrder:
            return {};
        default:
            return m_document.names().findOp(text).and_then([&](OpId op) { return addAtOp(flag, op, purpose); });
        }
    }

private:
    Positions<ValueId>& positions(Purpose purpose) { return purpose == Purpose::Feed ? m_feeds : m_targets; }

    void addPick(Pick pick, Purpose purpose)
    {
        positions(purpose).try_emplace(pick.value, picksOf(m_request, purpose).size());
        picksOf(m_request, purpose).push_back(std::move(pick));
    }

    Pick* findPick(ValueId value, Purpose purpose)
    {
        const auto found = positions(purpose).find(value);
        return found == positions(purpose).end() ? nullptr : &picksOf(m_request, purpose)[found->second];
    }

    Status addNamed(const std::string& text, Purpose purpose)
    {
        // Which write a name means plays no part in Paddle's rules.
        Diagnostics ignored;
        const auto value =
            m_document.names().findValue(text, purpose, m_request.rules == Rules::Safe ? m_warnings : ignored);
        SHEARS_TRY(value);
        const bool namesWrite = m_program.variableOf(*value).number == 0 && text != labelOf(m_program, *value);
        addPick({*value, text, namesWrite ? m_program.values[*value].writer : OpId()}, purpose);
        return {};
    }

    /// A value that was picked already is not picked again.
    void addAll(const std::vector<ValueId>& values, Purpose purpose, OpId op = {})
    {
        for (const ValueId value : values) {
            if (!positions(purpose).contains(value)) {
                addPick({value, m_document.names().spell(value, purpose), op}, purpose);
            }
        }
    }

    Status addSuggested(std::string_view name)
    {
        if (std::ranges::count(suggestionNames, name) == 0) {
            return fail("{} is no suggested cut; those are {}", quote(name), listed(collect(suggestionNames, quote)));
        }
        const std::vector<Suggestion> all = suggestCuts(m_document, findFolds(m_program, m_document.flow()));
        const auto found = std::ranges::find(all, name, &Suggestion::name);
        if (found == all.end()) {
            const auto names = collect(all, [](const Suggestion& one) { return quote(one.name); });
            return tl::unexpected(Error{
                all.empty() ? say("Shears suggests no cut for this model")
                            : say("Shears suggests no {} cut for this model, only {}", quote(name), listed(names)),
                code::noSuggestion});
        }
        m_request.forInference = m_request.forInference || found->forInference;
        addAll(found->targets, Purpose::Target);
        return {};
    }

    Status addAtOp(Flag flag, OpId op, Purpose purpose)
    {
        if (flag == Flag::TargetOp) {
            m_request.targetOps.push_back(op);
            addAll(valuesOf(m_document, OpCut::After, op), purpose, op);
            return {};
        }
        const OpCut cut =
            flag == Flag::Before ? OpCut::Before : (flag == Flag::StartAt ? OpCut::StartHere : OpCut::SplitHere);
        const std::vector<ValueId> values = valuesOf(m_document, cut, op);
        if (values.empty() && flag == Flag::SplitAfter) {
            return fail("no computed value crosses the place after {}", describe(m_program, op));
        }
        if (values.empty()) {
            return fail("{} reads only model inputs, weights and constants, so nothing lies before it",
                        describe(m_program, op));
        }
        addAll(values, purpose);
        return {};
    }

    Status setType(Flag flag, std::string_view text)
    {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string_view::npos) {
            return fail("{} should have the form {}", quote(text),
                        flag == Flag::DType ? "VAR=float32" : "VAR=1,3,-1,-1");
        }
        const std::string_view name = text.substr(0, equals);
        const std::string_view given = text.substr(equals + 1);
        Diagnostics ignored;
        const auto value = m_document.names().findValue(name, Purpose::Feed, ignored);
        SHEARS_TRY(value);
        // Whether a target may be given a type is for the format's rules to say, when the cut is planned.
        const bool isTarget = m_program.values[*value].origin == Origin::Result && !m_feeds.contains(*value);
        Pick* feed = findPick(*value, isTarget ? Purpose::Target : Purpose::Feed);
        const bool isEdit = flag == Flag::Shape && m_program.values[*value].origin == Origin::Input;
        if (feed == nullptr && !isEdit) {
            return notAFeed(name);
        }
        if (flag == Flag::Shape) {
            const std::optional<Shape> shape = parseShape(given);
            if (feed != nullptr) {
                feed->shape = shape;
            }
            return shape ? Status() : fail("{} is not a shape such as 1,3,-1,-1", quote(given));
        }
        feed->dtype = dtypeNamed(lowerCase(given));
        const auto known = collect(plainDTypes(), [&](DType dtype) { return std::string(nameOf(dtype)); });
        if (std::ranges::count(known, nameOf(feed->dtype)) == 0) {
            return fail("{} is not a type; the types are {}", quote(given), listed(known, known.size()));
        }
        return {};
    }

    const Document& m_document;
    const Program& m_program;
    Request& m_request;
    Diagnostics& m_warnings;
    Positions<ValueId> m_feeds;
    Positions<ValueId> m_targets;
};

} // namespace

Result<Request> resolveRequest(const Document& document, const RequestText& text, Diagnostics& warnings,
                               Request request)
{
    request.keepOutputs = request.keepOutputs || text.keepOutputs;
    request.forInference = request.forInference || text.forInference;
    request.rules = text.rules.value_or(request.rules);
    Resolver resolver(document, request, warnings);
    // Types come last, because a flag may give one to a feed that a later flag adds.
    for (const bool types : {false, true}) {
        for (const auto& [flag, argument] : text.flags) {
            const bool isType = flag == Flag::DType || flag == Flag::Shape;
            if (const Status added = isType == types ? resolver.add(flag, argument) : Status(); !added) {
                return tl::unexpected(document.inFile(added.error()));
            }
        }
    }
    return request.forInference && request.rules == Rules::Safe ? forInference(document, std::move(request)) : request;
}

} // namespace shears
