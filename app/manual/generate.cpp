#include "app/manual/generate.h"

#include "app/manual/usage.h"
#include "app/options/cli11_versions.h"

#include <cctype>

namespace shears::app {
namespace {

bool namesPath(const std::string& value)
{
    static const std::set<std::string> kinds{"MODEL", "SECOND", "OTHERS", "PATH", "FILE", "DEST"};
    return kinds.contains(value) || value.ends_with(".npz");
}

Parameter parameterOf(const CLI::Option& option, const KnownValues& known)
{
    Parameter parameter{.help = option.get_description(),
                        .group = option.get_group(),
                        .isRequired = option.get_required(),
                        .repeats = option.get_trigger_on_parse()};
    for (const std::string& name : option.get_snames()) {
        parameter.flags.push_back("-" + name);
    }
    for (const std::string& name : option.get_lnames()) {
        parameter.flags.push_back("--" + name);
    }
    if (option.get_positional()) {
        parameter.value = option.get_name(true);
    } else if (option.get_items_expected_max() > 0) {
        // After the colon comes what a validator says of itself.
        const std::string type = option.get_type_name();
        parameter.value = type.substr(0, type.find(':'));
    }
    const std::string& value = parameter.value;
    parameter.takesPath = namesPath(value) || known.contains(value);
    if (known.contains(value)) {
        parameter.choices = known.at(value)();
    } else if (std::islower(static_cast<unsigned char>(value[0])) != 0) {
        parameter.choices = CLI::detail::split(value, '|');
    }
    return parameter;
}

Usage usageOf(const CLI::App& command, const KnownValues& known)
{
    Usage usage{command.get_name(), command.get_description(), command.get_footer()};
    for (const CLI::Option* option : command.get_options()) {
        (option->get_positional() ? usage.positionals : usage.options).push_back(parameterOf(*option, known));
    }
    for (const CLI::App* inner : command.get_subcommands({})) {
        usage.commands.push_back(usageOf(*inner, known));
    }
    return usage;
}

} // namespace

void addGenerateOption(CLI::App& program, KnownValues known)
{
    const auto generate = [&program, known = std::move(known)](const std::string& kind) {
        const auto write = kind == "man" ? manualPage : kind == "bash" ? bashCompletion : zshCompletion;
        std::string text = write(usageOf(program, known));
        // As for --version, the parser prints this with a line end, and the program ends.
        text.pop_back();
        throw CLI::CallForVersion(text, 0);
    };
    program.add_option_function<std::string>("--generate", generate, "Print the manual page, or a shell's completion")
        ->check(CLI::IsMember({"man", "bash", "zsh"}).description(""))
        ->type_name("man|bash|zsh");
}

} // namespace shears::app
