#include "core/document/command_text.h"

#include "core/base/text.h"
#include "core/formats/locate.h"
#include "core/rewrite/attribute_edits.h"

namespace shears {
namespace {

std::string posixWord(std::string_view word)
{
    // Only this form can hold control characters and stray bytes on one line.
    const bool needsEscapes = printable(word) != word;
    std::string quoted;
    for (const char c : word) {
        if (needsEscapes && (c == '\'' || c == '\\')) {
            quoted += '\\';
        }
        quoted += c == '\'' && !needsEscapes ? std::string_view("'\\''") : std::string_view(&c, 1);
    }
    return needsEscapes ? fmt::format("$'{}'", printable(quoted)) : fmt::format("'{}'", quoted);
}

std::string powerShellWord(std::string_view word)
{
    std::string quoted = printable(word);
    // PowerShell takes curly quotes for straight ones.
    for (const std::string_view mark : {"'", "‘", "’", "‚", "‛"}) {
        for (std::size_t at = 0; (at = quoted.find(mark, at)) != std::string::npos; at += 2 * mark.size()) {
            quoted.insert(at, mark);
        }
    }
    return fmt::format("'{}'", quoted);
}

std::string shellWord(std::string_view word, Shell shell)
{
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:%-";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string_view::npos) {
        return std::string(word);
    }
    return shell == Shell::Posix ? posixWord(word) : powerShellWord(word);
}

bool hasWeightsElsewhere(const Model& model)
{
    const Path& location = model.weights.location;
    if (model.weights.layout == Weights::Layout::Listed) {
        return false;
    }
    if (model.weights.layout == Weights::Layout::PerVariable) {
        return location != model.programFile.parent_path();
    }
    const FolderIndex folder(model.programFile.parent_path());
    for (const std::string& name : combinedWeightsNames(model.programFile)) {
        if (const Path found = folder.find(name); !found.empty()) {
            return model.weights.found() && !isSameFile(found, location);
        }
    }
    return model.weights.found();
}

class CommandWriter {
public:
    CommandWriter(const Document& document, std::string_view name, Shell shell)
        : m_program(document.opened().program()),
          m_names(document.opened().names()),
          m_shell(shell),
          m_text(fmt::format("shears-cli {} {}", name,
                             shellWord(toUtf8(absolutePath(knownPath(document.model().programFile))), shell)))
    {
    }

    void add(std::string_view flag, const std::string& argument)
    {
        m_text += argument.starts_with('-') ? " " + shellWord(fmt::format("{}={}", flag, argument), m_shell)
                                            : fmt::format(" {} {}", flag, shellWord(argument, m_shell));
    }

    void addRequest(const Request& request)
    {
        m_text += request.forInference ? " --for-inference" : "";
        m_text += request.rules == Rules::Paddle ? " --rules paddle" : "";
        for (const Pick& feed : request.feeds) {
            addPick(feed, Purpose::Feed);
        }
        m_text += request.keepOutputs && request.hasTargets() ? " --keep-outputs" : "";
        for (const Pick& target : request.targets) {
            addPick(target, Purpose::Target);
        }
        for (const OpId op : request.targetOps) {
            add("--target-op", placeOf(m_program, op));
        }
    }

    void addEdits(const Edits& edits)
    {
        for (const auto& [input, shape] : edits.shapes) {
            add("--shape", fmt::format("{}={}", m_names.spell(input, Purpose::Feed), shapeArgument(shape)));
        }
        for (const auto& [variable, name] : edits.names) {
            add("--rename",
                fmt::format("{}={}", m_names.spell(m_names.valuesOf(variable).back(), Purpose::Target), name));
        }
        for (const auto& [position, name] : edits.outputNames) {
            add("--rename", fmt::format("{}={}", m_program.outputs[position].name, name));
        }
        for (const auto& [place, attribute] : edits.attributes) {
            add("--set", fmt::format("{}.{}={}", placeOf(m_program, place.first), attribute.name, jsonOf(attribute)));
        }
        for (const auto& [value, literal] : edits.constants) {
            add(m_program.values[value].origin == Origin::Weight ? "--set-weight" : "--freeze",
                fmt::format("{}={}", m_names.spell(value, Purpose::Feed), literal.text));
        }
        for (const OpId op : edits.bypassed) {
            add("--bypass", placeOf(m_program, op));
        }
        for (const auto& [key, entry] : edits.metadata) {
            add("--metadata", fmt::format("{}={}", key, typedForm(entry)));
        }
        for (const ValueId input : edits.inputOrder) {
            add("--input-order", m_names.spell(input, Purpose::Feed));
        }
        for (const ValueId output : edits.outputOrder) {
            add("--output-order", m_names.spell(output, Purpose::Target));
        }
        m_text += edits.foldsShapes ? " --fold-shapes" : "";
        m_text += edits.dropsQuantisation ? " --drop-quantisation" : "";
        m_text += edits.simplifies ? " --simplify" : "";
        m_text += edits.format.empty() ? "" : " --to " + edits.format;
        m_text += edits.opset == 0 ? "" : fmt::format(" --opset {}", edits.opset);
        if (!edits.adaptsTo.empty()) {
            add("--adapt", edits.adaptsTo);
        }
    }

    const std::string& text() const { return m_text; }

private:
    void addPick(const Pick& pick, Purpose purpose)
    {
        const std::string name = m_names.spell(pick.value, purpose);
        add(purpose == Purpose::Feed ? "--feed" : "--target", name);
        if (pick.dtype != DType::Unknown) {
            add("--dtype", fmt::format("{}={}", name, nameOf(pick.dtype)));
        }
        if (pick.shape) {
            add("--shape", fmt::format("{}={}", name, shapeArgument(*pick.shape)));
        }
    }

    const Program& m_program;
    const Names& m_names;
    Shell m_shell;
    std::string m_text;
};

} // namespace

std::string commandFor(const Document& document, const Request& request, const SaveText& saving, Shell shell)
{
    const Model& model = document.model();
    const bool prunes = request.cuts() || document.edits().folds() || document.edits().changesValues() ||
                        saving.block || !saving.tail.empty();
    CommandWriter command(document, prunes ? "prune" : "edit", shell);
    if (hasWeightsElsewhere(model)) {
        command.add("--weights", toUtf8(absolutePath(model.weights.location)));
    }
    if (saving.block) {
        command.add("--block", std::to_string(saving.block.get()));
    } else {
        command.addRequest(request);
    }
    command.addEdits(document.edits());
    command.add("-o", toUtf8(saving.destination));
    if (!saving.tail.empty()) {
        command.add("--tail", toUtf8(saving.tail));
    }
    return command.text() + (saving.programOnly ? " --program-only" : "");
}

} // namespace shears
