#include "app/manual/usage.h"
#include "core/base/collect.h"

#include <fmt/ranges.h>

namespace shears::app {
namespace {

constexpr const char* bashFrame = R"(# Completion of {program} for bash. It needs the package bash-completion.
_{program}()
{{
    local cur prev words cword split
    _init_completion -s -n :@ || return
    local command='' choices='' paths=''
    ((cword > 1)) && command=${{words[1]}}
    case $command in
{cases}    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    __ltrim_colon_completions "$cur"
    # The shell would escape the @ of a choice if it took the choices for paths.
    if [[ $paths && ${{#COMPREPLY[@]}} == 0 ]]; then
        _filedir
    fi
}}
complete -F _{program} {program}
)";

constexpr const char* bashCase = R"(    {pattern})
        case $prev in
{values}        *) if [[ $cur == -* ]]; then choices='{flags}'; else {rest}; fi ;;
        esac
        ;;
)";

constexpr const char* zshFrame = R"(#compdef {program}
_{program}() {{
    local curcontext=$curcontext context state state_descr line
    local -A opt_args
{body}}}
if [[ $funcstack[1] == _{program} ]]; then
    _{program} "$@"
else
    compdef _{program} {program}
fi
)";

std::string bashCaseOf(std::string_view pattern, const Usage& usage)
{
    std::vector<std::string> flags;
    std::string values;
    for (const Parameter& option : usage.options) {
        flags.insert(flags.end(), option.flags.begin(), option.flags.end());
        if (!option.value.empty()) {
            values += fmt::format("        {}) choices='{}'{} ;;\n", fmt::join(option.flags, " | "),
                                  fmt::join(option.choices, " "), option.takesPath ? " paths=yes" : "");
        }
    }
    const auto commands = collect(usage.commands, &Usage::name);
    const std::string rest = commands.empty() ? "paths=yes" : fmt::format("choices='{}'", fmt::join(commands, " "));
    return fmt::format(bashCase, fmt::arg("pattern", pattern), fmt::arg("values", values),
                       fmt::arg("flags", fmt::format("{}", fmt::join(flags, " "))), fmt::arg("rest", rest));
}

/// Escapes text for use between single quotes, in a place where zsh gives the `special` characters a meaning.
std::string zshText(std::string_view text, std::string_view special = "\\[]:")
{
    std::string result;
    for (const char letter : text) {
        if (special.find(letter) != std::string_view::npos) {
            result += '\\';
        }
        result += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return result;
}

std::string zshValue(const Parameter& parameter)
{
    const std::string choices = zshText(fmt::format("{}", fmt::join(parameter.choices, " ")));
    std::string action = parameter.takesPath ? "_files" : " ";
    if (!choices.empty()) {
        action = fmt::format("{{compadd {}{}}}", choices, parameter.takesPath ? " || _files" : "");
    }
    return fmt::format(":{}:{}", zshText(parameter.value), action);
}

/// Writes a call of `_arguments`, without its line end.
std::string zshArguments(const Usage& usage, std::string_view indent)
{
    std::string text = fmt::format("{}_arguments -S", indent);
    for (const Parameter& option : usage.options) {
        for (const std::string& flag : option.flags) {
            const std::string_view joint = flag.starts_with("--") ? "=" : "+";
            const bool hasValue = !option.value.empty();
            text += fmt::format(" \\\n{}    '{}{}{}[{}]{}'", indent, option.repeats ? "*" : "", flag,
                                hasValue ? joint : "", zshText(option.help), hasValue ? zshValue(option) : "");
        }
    }
    for (const Parameter& positional : usage.positionals) {
        text += fmt::format(" \\\n{}    '{}'", indent, zshValue(positional));
    }
    return text;
}

} // namespace

std::string bashCompletion(const Usage& program)
{
    std::string cases;
    for (const Usage& command : program.commands) {
        cases += bashCaseOf(command.name, command);
    }
    cases += bashCaseOf("*", program);
    return fmt::format(bashFrame, fmt::arg("program", program.name), fmt::arg("cases", cases));
}

std::string zshCompletion(const Usage& program)
{
    std::string body = zshArguments(program, "    ");
    if (!program.commands.empty()) {
        std::string summaries;
        std::string cases;
        for (const Usage& command : program.commands) {
            summaries += fmt::format("            '{}:{}'\n", command.name, zshText(command.summary, ""));
            cases += fmt::format("    rest:{})\n{}\n        ;;\n", command.name, zshArguments(command, "        "));
        }
        body += fmt::format(R"( \
        '(-): :->command' '(-)*:: :->rest' && return
    case $state:$words[1] in
    command:*)
        local -a summaries=(
{}        )
        _describe command summaries
        ;;
{}    esac)",
                            summaries, cases);
    }
    return fmt::format(zshFrame, fmt::arg("program", program.name), fmt::arg("body", body + "\n"));
}

} // namespace shears::app
