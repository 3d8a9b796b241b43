#include "core/tables/rules.h"

#include "core/base/text.h"
#include "core/ops/definition.h"
#include "core/tensor/refusal.h"

#include <yaml-cpp/yaml.h>

#include <array>
#include <mutex>

namespace shears::backends {
namespace {

// These are in the order of their enumerations.
constexpr std::array<std::string_view, 3> harms{phrase("differs"), phrase("wrong"), phrase("fails")};
constexpr std::array<std::string_view, 6> itemTypes{"bool", "int32", "int64", "float32", "float64", "text"};

/// Throws a Refusal, or one of the YAML library's errors.
class RuleReader {
public:
    explicit RuleReader(const YAML::Node& node) : m_entries(node.as<std::map<std::string, std::string>>()) {}

    Rule read()
    {
        m_rule.tools = takeWords("for");
        if (m_entries.contains("weights")) {
            readWeightRule();
        } else {
            m_rule.types = takeWords("ops");
            readOpRule();
        }
        require(m_entries.empty(), "{} has no place in this rule",
                m_entries.empty() ? "" : quote(m_entries.begin()->first));
        return std::move(m_rule);
    }

private:
    std::string take(const std::string& key)
    {
        auto entry = m_entries.extract(key);
        require(entry && !partsOf(entry.mapped(), ' ').empty(), "the rule lacks {}", quote(key));
        return std::move(entry.mapped());
    }

    std::vector<std::string> takeWords(const std::string& key)
    {
        const std::string text = take(key);
        return collect(partsOf(text, ' '), [](std::string_view word) { return std::string(word); });
    }

    static Expression parsed(std::string_view text)
    {
        auto expression = Expression::parse(text);
        require(expression.has_value(), "{}", expression ? "" : expression.error().message);
        return std::move(*expression);
    }

    void readReason()
    {
        const auto* harm =
            std::ranges::find_if(harms, [this](std::string_view key) { return m_entries.contains(std::string(key)); });
        m_rule.harm = harm == harms.end() ? Harm::Fails : static_cast<Harm>(harm - harms.begin());
        m_rule.reason = take(std::string(nameOf(m_rule.harm)));
        m_rule.remedy = m_entries.contains("remedy") ? take("remedy") : "";
    }

    void readWeightRule()
    {
        m_rule.condition = parsed(take("weights"));
        readReason();
        if (m_entries.contains("mend")) {
            const std::string mend = take("mend");
            require(mend == "store as floats" || mend == "make", "{} has no place in this rule", quote(mend));
            m_rule.mend = mend == "make" ? Rule::Mend::Make : Rule::Mend::StoreAsFloats;
        }
    }

    void readValue()
    {
        const std::string type = take("as");
        m_rule.isList = type.ends_with(" list");
        const auto* found = std::ranges::find(itemTypes, std::string_view(type).substr(0, type.rfind(" list")));
        require(found != itemTypes.end(), "{} is not a type", quote(type));
        m_rule.itemType = static_cast<ItemType>(found - itemTypes.begin());
        m_rule.value = parsed(take("to"));
        m_rule.mend = Rule::Mend::Set;
    }

    void readNeed()
    {
        m_rule.names = {take("needs")};
        m_rule.condition = parsed(fmt::format("not has({})", m_rule.names.front()));
        if (m_entries.contains("to")) {
            readValue();
            return;
        }
        const std::string type = take("as");
        m_rule.dtype = dtypeNamed(type);
        require(m_rule.dtype != DType::Unknown, "{} is not a type", quote(type));
        m_rule.mend = Rule::Mend::AddOutput;
    }

    void readOpRule()
    {
        if (m_entries.contains("needs")) {
            readNeed();
            return;
        }
        m_rule.condition = parsed(m_entries.contains("when") ? take("when") : "1");
        readReason();
        if (m_entries.contains("set")) {
            m_rule.names = {take("set")};
            readValue();
        } else if (m_entries.contains("widen")) {
            m_rule.names = takeWords("widen");
            m_rule.mend = Rule::Mend::Widen;
        }
    }

    std::map<std::string, std::string> m_entries;
    Rule m_rule;
};

struct RuleFile {
    /// It begins with the family of tools that the file is about.
    std::string_view name;
    const char* text = nullptr;
};

constexpr auto ruleFiles = std::to_array<RuleFile>({
#include "built_in_rules.inc"
});

} // namespace

std::string_view nameOf(Harm harm)
{
    return harms[static_cast<std::size_t>(harm)];
}

std::string_view nameOf(ItemType type)
{
    return itemTypes[static_cast<std::size_t>(type)];
}

bool Rule::isFor(const OpTable& tool) const
{
    return std::ranges::any_of(tools, [&tool](std::string_view wanted) {
        const std::size_t at = wanted.find('@');
        const std::string_view name = wanted.substr(0, at);
        return (name == tool.name || name == familyOf(tool)) &&
               (at == std::string_view::npos || wanted.substr(at + 1) == tool.version);
    });
}

Result<std::vector<Rule>> parseRules(const std::string& text)
{
    std::vector<Rule> rules;
    try {
        for (const YAML::Node& node : YAML::Load(text).as<std::vector<YAML::Node>>()) {
            auto rule = unlessRefused([&node] { return RuleReader(node).read(); });
            if (!rule) {
                return fail("on line {}, {}", node.Mark().line + 1, rule.error().message);
            }
            rules.push_back(std::move(*rule));
        }
    } catch (const YAML::Exception& error) {
        return fail("on line {}, {}", error.mark.line + 1, printable(error.msg));
    }
    return rules;
}

const std::vector<Rule>& rulesOf(const OpTable& tool)
{
    // A tool's files are parsed only once it is asked for, which keeps the other commands quick.
    static std::mutex mutex;
    static std::map<std::string, std::vector<Rule>> parsed;
    const std::scoped_lock lock(mutex);
    const auto [rules, isNew] = parsed.try_emplace(argumentOf(tool));
    for (const RuleFile& file : ruleFiles) {
        if (isNew && file.name.starts_with(familyOf(tool))) {
            std::ranges::copy_if(parseRules(file.text).value(), std::back_inserter(rules->second),
                                 [&tool](const Rule& rule) { return rule.isFor(tool); });
        }
    }
    return rules->second;
}

} // namespace shears::backends
