#include "core/vision/pipeline/settings.h"

#include "core/base/text.h"
#include "core/tensor/refusal.h"

#include <yaml-cpp/yaml.h>

#include <cmath>

namespace shears::vision {
namespace {

// Aliases can make a small file a huge tree, so only so much of it is looked at.
constexpr std::size_t mostSteps = 64;
constexpr std::size_t mostOptions = 64;
constexpr std::size_t mostValues = 16;
constexpr std::size_t longestWord = 256;

/// Gives a null node where the path leads nowhere.
YAML::Node nodeAt(const YAML::Node& root, std::initializer_list<const char*> path)
{
    YAML::Node node = root;
    for (const char* key : path) {
        const YAML::Node& parent = node;
        // Assigning to a node would overwrite what it refers to.
        node.reset(parent.IsMap() && parent[key] ? parent[key] : YAML::Node());
    }
    return node;
}

std::string wordOf(const YAML::Node& node)
{
    return node.IsScalar() ? node.Scalar().substr(0, longestWord) : "";
}

Step stepOf(const std::string& name, const YAML::Node& options)
{
    Step step{name};
    if (!options.IsMap()) {
        return step;
    }
    require(options.size() <= mostOptions, "a step has more than {} options", mostOptions);
    for (const auto& option : options) {
        if (option.second.IsNull()) {
            continue;
        }
        std::vector<std::string>& values = step.options[wordOf(option.first)];
        for (std::size_t i = 0; option.second.IsSequence() && i < std::min(option.second.size(), mostValues); ++i) {
            values.push_back(wordOf(option.second[i]));
        }
        if (!option.second.IsSequence()) {
            values.push_back(wordOf(option.second));
        }
    }
    step.options.erase("type");
    return step;
}

/// A step is a map with a `type`, a map under its name, or only a name.
std::vector<Step> stepsOf(const YAML::Node& list)
{
    require(list.IsSequence(), "its steps are not a list");
    require(list.size() <= mostSteps, "it lists more than {} steps", mostSteps);
    std::vector<Step> steps;
    for (const YAML::Node& item : list) {
        if (const std::string type = wordOf(nodeAt(item, {"type"})); !type.empty()) {
            steps.push_back(stepOf(type, item));
        } else if (item.IsMap() && item.size() == 1) {
            steps.push_back(stepOf(wordOf(item.begin()->first), item.begin()->second));
        } else {
            require(item.IsScalar(), "one of its steps has no name");
            steps.push_back({wordOf(item)});
        }
    }
    return steps;
}

std::vector<std::string> labelsOf(const YAML::Node& root)
{
    for (const YAML::Node& list :
         {nodeAt(root, {"label_list"}), nodeAt(root, {"PostProcess", "character_dict"}),
          nodeAt(root, {"PostProcess", "Topk", "label_list"}), nodeAt(root, {"_Attributes", "labels"})}) {
        if (list.IsSequence()) {
            std::vector<std::string> labels;
            for (const YAML::Node& label : list) {
                labels.push_back(wordOf(label));
            }
            return labels;
        }
    }
    return {};
}

Settings settingsIn(const YAML::Node& root)
{
    Settings settings{.paddleX3Name = wordOf(nodeAt(root, {"Global", "model_name"})),
                      .architecture = wordOf(nodeAt(root, {"arch"})) + wordOf(nodeAt(root, {"Model"})),
                      .isBgr = wordOf(nodeAt(root, {"TransformsMode"})) == "BGR",
                      .labels = labelsOf(root)};
    const bool isOfPaddleX2 = wordOf(nodeAt(root, {"version"})).starts_with('2');
    for (const auto& [toolkit, list] :
         {std::pair(Toolkit::Detection, nodeAt(root, {"Preprocess"})),
          std::pair(Toolkit::OcrOrClas, nodeAt(root, {"PreProcess", "transform_ops"})),
          std::pair(Toolkit::Segmentation, nodeAt(root, {"Deploy", "transforms"})),
          std::pair(isOfPaddleX2 ? Toolkit::PaddleX2 : Toolkit::PaddleX1, nodeAt(root, {"Transforms"}))}) {
        if (!list.IsNull() && settings.toolkit == Toolkit::None) {
            settings.toolkit = toolkit;
            settings.steps = stepsOf(list);
        }
    }
    // PaddleX 2 pads for a feature pyramid as it makes a batch, and does not list that.
    if (settings.toolkit == Toolkit::PaddleX2 && settings.architecture.ends_with("RCNN") &&
        nodeAt(root, {"_init_params", "with_fpn"}).as<bool>(true)) {
        settings.steps.push_back({"PadStride"});
    }
    if (settings.toolkit == Toolkit::Detection) {
        settings.decoder = stepOf("", nodeAt(root, {"NMS"}));
    } else {
        settings.decoder = stepOf(wordOf(nodeAt(root, {"PostProcess", "name"})), nodeAt(root, {"PostProcess"}));
    }
    if (const std::string threshold = wordOf(nodeAt(root, {"draw_threshold"})); !threshold.empty()) {
        settings.decoder.options["draw_threshold"] = {threshold};
    }
    return settings;
}

/// PaddleOCR writes "1./255.", for Python to work out.
double numberIn(const std::string& text)
{
    const std::size_t slash = text.find('/');
    const auto partOf = [](const std::string& part) {
        return YAML::Node(part.substr(std::min(part.find_first_not_of(' '), part.size()))).as<double>(std::nan(""));
    };
    return slash == std::string::npos ? partOf(text) : partOf(text.substr(0, slash)) / partOf(text.substr(slash + 1));
}

} // namespace

bool Step::has(std::string_view key) const
{
    asked.emplace(key);
    return options.contains(key);
}

std::string Step::text(std::string_view key, std::string_view otherwise) const
{
    if (!has(key)) {
        return std::string(otherwise);
    }
    const std::vector<std::string>& values = options.find(key)->second;
    require(values.size() == 1, "its {} is not one value", quote(key));
    return values.front();
}

bool Step::flag(std::string_view key, bool otherwise) const
{
    const std::string word = lowerCase(text(key, otherwise ? "true" : "false"));
    const bool isSet = word == "true" || word == "yes" || word == "1";
    require(isSet || word == "false" || word == "no" || word == "0", "its {} is neither true nor false", quote(key));
    return isSet;
}

std::vector<double> Step::numbers(std::string_view key) const
{
    const std::vector<double> all = has(key) ? collect(options.find(key)->second, numberIn) : std::vector<double>();
    require(std::ranges::all_of(all, [](double one) { return std::isfinite(one); }), "its {} is not a number",
            quote(key));
    return all;
}

double Step::number(std::string_view key, std::optional<double> otherwise) const
{
    const std::vector<double> all = numbers(key);
    require(all.size() == 1 || (all.empty() && otherwise), "its {} is not one number", quote(key));
    return all.empty() ? *otherwise : all.front();
}

Result<Settings> parseSettings(const std::string& yaml)
try {
    return unlessRefused([&] { return settingsIn(YAML::Load(yaml)); });
} catch (const YAML::Exception& error) {
    return fail("it is not valid YAML at line {}", error.mark.line + 1);
}

Settings settingsOf(const Model& model)
{
    constexpr std::uint64_t largestFile = 8'000'000;
    Diagnostics problems;
    Settings found;
    std::vector<std::string> withoutSteps;
    for (const Path& file : model.sideFiles) {
        if (!lowerCase(toUtf8(file.extension())).starts_with(".y") || found.toolkit != Toolkit::None) {
            continue;
        }
        const auto text = readFile(file, largestFile + 1);
        auto settings = text && text->size() <= largestFile
                            ? parseSettings(*text)
                            : fail("it cannot be read, or has more than {}", byteSize(largestFile));
        if (settings && !std::ranges::all_of(settings->labels, isUtf8)) {
            problems.push_back(diagnostic({settingsCode}, "The labels in {} are not UTF-8 text; save it as UTF-8.",
                                          quotePath(file.filename())));
            settings->labels.clear();
        }
        if (settings && settings->toolkit == Toolkit::None) {
            withoutSteps.push_back(quotePath(file.filename()));
        }
        if (!settings) {
            problems.push_back(diagnostic({settingsCode}, "{} is not followed, since {}.", quotePath(file.filename()),
                                          settings.error().message));
        } else if (settings->toolkit != Toolkit::None || found.labels.empty()) {
            found = std::move(*settings);
            found.file = file;
        }
    }
    if (found.toolkit == Toolkit::None && !withoutSteps.empty()) {
        problems.push_back(diagnostic({settingsCode}, "Shears finds no list of steps in {}.", listed(withoutSteps)));
    }
    found.problems = std::move(problems);
    return found;
}

} // namespace shears::vision
