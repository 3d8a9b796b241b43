#include "core/jobs/export/settings.h"

#include "core/base/text.h"
#include "core/formats/file_kind.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <re2/re2.h>
#include <sstream>
#include <unordered_set>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace shears {
namespace {

bool mentions(std::string_view key, std::initializer_list<std::string_view> words)
{
    const std::string lower = lowerCase(key);
    return std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

/// Follows the parser through a document, and copies its text with the names changed.
class NameChanger : public YAML::EventHandler {
public:
    NameChanger(std::string_view text, const SettingsChanges& changes) : m_text(text), m_changes(changes) {}

    std::string result() const { return m_result + std::string(m_text.substr(m_copied)); }

    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t, const std::string& value) override
    {
        const Level& level = m_levels.back();
        const bool isKey = level.isMap && level.count % 2 == 0;
        const Topic topic = isKey ? level.topic : level.topicOfValue;
        // A path into any other folder leads to another model's file, or to the source's.
        const std::size_t nameStart = value.starts_with("./") || value.starts_with(".\\") ? 2 : 0;
        const auto file = m_changes.files.find(std::string_view(value).substr(nameStart));
        const Renames& ends = topic == Topic::Outputs ? m_changes.outputs : m_changes.inputs;
        if (const auto end = ends.find(value);
            end != ends.end() && topic != Topic::Other && (isKey || level.holdsNames)) {
            replace(mark, value, end->second);
        } else if (file != m_changes.files.end() && !isKey) {
            replace(mark, value, value.substr(0, nameStart) + file->second);
        }
        advance();
        if (isKey) {
            static const RE2 ofNames("(?i)(name|input|output|feed|fetch|var|tensor|list)(e?s)?$");
            m_levels.back().holdsNames = RE2::PartialMatch(value, ofNames);
        }
        if (isKey && mentions(value, {"output", "fetch"})) {
            m_levels.back().topicOfValue = Topic::Outputs;
        } else if (isKey && topic == Topic::Other && mentions(value, {"input", "feed", "shape"})) {
            m_levels.back().topicOfValue = Topic::Inputs;
        }
    }

    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override
    {
        enter(false);
    }

    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override
    {
        enter(true);
    }

    void OnSequenceEnd() override { m_levels.pop_back(); }
    void OnMapEnd() override { m_levels.pop_back(); }
    void OnNull(const YAML::Mark&, YAML::anchor_t) override { advance(); }
    void OnAlias(const YAML::Mark&, YAML::anchor_t) override { advance(); }
    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}

private:
    enum class Topic { Other, Inputs, Outputs };

    /// A map or a list that is being read. In a map, keys and values take turns.
    struct Level {
        bool isMap = false;
        Topic topic = Topic::Other;
        Topic topicOfValue = Topic::Other;
        /// The last key is one such as `feed_names`, and not one such as `input_format`.
        bool holdsNames = false;
        std::size_t count = 0;
    };

    void advance()
    {
        ++m_levels.back().count;
        m_levels.back().topicOfValue = m_levels.back().topic;
    }

    void enter(bool isMap)
    {
        const Topic topic = m_levels.back().topicOfValue;
        advance();
        m_levels.push_back({isMap, topic, topic, m_levels.back().holdsNames});
    }

    void replace(const YAML::Mark& mark, const std::string& old, const std::string& now)
    {
        // A scalar's mark is that of its anchor or its tag, if it has one.
        static const RE2 properties(R"(([&!]\S*\s+)*)");
        re2::StringPiece rest(m_text.data() + mark.pos, m_text.size() - static_cast<std::size_t>(mark.pos));
        RE2::Consume(&rest, properties);
        const std::size_t start = m_text.size() - rest.size();
        const std::size_t quotes = rest.starts_with("'") || rest.starts_with("\"") ? 1 : 0;
        if (now == old || start < m_copied || m_text.substr(start + quotes, old.size()) != old) {
            return;
        }
        // Any other name could be read as a number, a truth value or syntax.
        static const RE2 plain(R"([A-Za-z_][\w./-]*|\./[\w./-]+)");
        static const RE2 keyword("(?i)yes|no|true|false|on|off|null");
        YAML::Emitter scalar;
        if (quotes > 0 || !RE2::FullMatch(now, plain) || RE2::FullMatch(now, keyword)) {
            scalar << YAML::DoubleQuoted;
        }
        scalar << now;
        m_result.append(m_text.substr(m_copied, start - m_copied)).append(scalar.c_str());
        m_copied = start + old.size() + 2 * quotes;
    }

    std::string_view m_text;
    const SettingsChanges& m_changes;
    std::vector<Level> m_levels{1};
    std::string m_result;
    std::size_t m_copied = 0;
};

} // namespace

std::string withNamesChanged(const std::string& text, const SettingsChanges& changes)
{
    const std::string_view body = withoutByteOrderMark(text);
    // The parser counts its marks in UTF-8, so they mean nothing in UTF-16.
    if (kindOfContent(body.substr(0, 2)) == FileKind::WideText || body.find('\0') != std::string_view::npos) {
        return text;
    }
    std::istringstream stream{std::string(body)};
    NameChanger changer(body, changes);
    try {
        YAML::Parser(stream).HandleNextDocument(changer);
    } catch (const YAML::Exception&) {
        return text;
    }
    return text.substr(0, text.size() - body.size()) + changer.result();
}

bool describesAnotherModel(const std::string& text, const Path& program)
{
    static const RE2 fileName(R"((([^\s"':,/\\\[\]{}]+)\.(?:pdmodel|pdiparams|onnx))\b)");
    re2::StringPiece rest(text);
    bool namesAnother = false;
    for (std::string name, stem; RE2::FindAndConsume(&rest, fileName, &name, &stem);) {
        if (stem == stemOf(program)) {
            return false;
        }
        namesAnother = namesAnother || isFile(program.parent_path() / toPath(name));
    }
    return namesAnother;
}

bool isWeightList(const Path& file)
{
    return lowerCase(toUtf8(file.filename())).ends_with(".pdiparams.info");
}

bool listsWeightsOf(const std::string& pickle, const Program& program)
{
    std::unordered_set<std::string_view> missing;
    for (const Variable& variable : program.variables) {
        if (variable.isWeight) {
            missing.insert(variable.name);
        }
    }
    if (missing.empty()) {
        return false;
    }
    // A pickle holds a text as an opcode, a length of one byte or of four, and the bytes. Nothing else is read here.
    constexpr std::size_t longestWeightName = 4096;
    const std::string_view bytes = pickle;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const std::size_t width = bytes[at] == '\x8c' ? 1 : bytes[at] == 'X' ? 4 : 0;
        if (width > 0 && at + width < bytes.size()) {
            std::size_t length = 0;
            for (std::size_t i = width; i > 0; --i) {
                length = length * 256 + static_cast<unsigned char>(bytes[at + i]);
            }
            if (length < longestWeightName) {
                missing.erase(bytes.substr(at + width + 1, length));
            }
        }
    }
    return missing.empty();
}

std::map<std::string, std::string> metadataOf(const Model& model)
{
    const std::map<std::string, std::string> keys{{"label_list", "labels"}, {"character_dict", "character"}};
    std::map<std::string, std::string> metadata;
    for (const Path& file : model.sideFiles) {
        try {
            const bool isYaml = file.extension() == ".yml" || file.extension() == ".yaml";
            // An alias may lead back to a map around it, so only so many are looked at.
            constexpr std::size_t mostMaps = 1000;
            std::vector<YAML::Node> maps{YAML::Load(isYaml ? readFile(file).value_or("") : "")};
            for (std::size_t next = 0; next < std::min(maps.size(), mostMaps); ++next) {
                for (const auto& entry : maps[next].IsMap() ? maps[next] : YAML::Node()) {
                    const auto key = keys.find(entry.first.Scalar());
                    if (key != keys.end() && entry.second.IsSequence() && entry.second.size() > 0) {
                        metadata.emplace(
                            key->second,
                            fmt::format("{}", fmt::join(entry.second.as<std::vector<std::string>>(), "\n")));
                    } else if (entry.second.IsMap()) {
                        maps.push_back(entry.second);
                    }
                }
            }
        } catch (const YAML::Exception&) {
            // The file is copied beside the model all the same.
            continue;
        }
    }
    return metadata;
}

Diagnostics diagnoseSettings(const Document& document, const ExportPart& part)
{
    const Program& own = document.opened().program();
    Diagnostics found;
    std::vector<std::string> names;
    for (const Path& file : document.model().sideFiles) {
        if (!isWeightList(file)) {
            names.push_back(quotePath(file.filename()));
        }
    }
    const bool hasItsInputs = std::ranges::equal(part.inputs, own.inputs, {}, &CutEnd::name, &Endpoint::name) &&
                              document.edits().shapes.empty();
    const bool hasItsOutputs = std::ranges::equal(part.outputs, own.outputs, {}, &CutEnd::name, &Endpoint::name);
    if (!names.empty() && !(hasItsInputs && hasItsOutputs)) {
        found.push_back(diagnostic({"stale-settings"}, "The {} have changed, so check the settings in {}.",
                                   hasItsOutputs ? say("inputs") : say("outputs"), listed(names)));
    }
    return found;
}

} // namespace shears
