#include "app/manual/usage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

namespace shears::app {
namespace {

/// Escapes one line of text for roff, so that what is copied from the page works in a shell.
std::string escaped(std::string_view text)
{
    static const std::map<char, std::string> escapes{{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'^', "\\(ha"}};
    std::string result = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text) {
        result += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
    }
    return result;
}

std::string upperCase(std::string text)
{
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return text;
}

std::string spelling(const Parameter& parameter)
{
    std::string text;
    for (const std::string& flag : parameter.flags) {
        text += fmt::format("{}\\fB{}\\fR", text.empty() ? "" : ", ", escaped(flag));
    }
    if (!parameter.value.empty()) {
        text += fmt::format("{}\\fI{}\\fR", text.empty() ? "" : " ", escaped(parameter.value));
    }
    return text;
}

std::string synopsis(const std::string& call, const Usage& usage)
{
    std::string text = fmt::format("\\fB{}\\fR", escaped(call));
    for (const Parameter& positional : usage.positionals) {
        text += positional.isRequired ? " " + spelling(positional) : " [" + spelling(positional) + "]";
    }
    for (Parameter option : usage.options) {
        if (option.isRequired) {
            option.flags.resize(1);
            text += " " + spelling(option);
        }
    }
    return text + " [\\fIOPTION\\fR]...\n";
}

std::string entry(const Parameter& parameter)
{
    return fmt::format(".TP\n{}\n{}.\n{}", spelling(parameter), escaped(parameter.help),
                       parameter.repeats ? "It can be repeated.\n" : "");
}

std::string parameters(const Usage& usage)
{
    std::string text;
    for (const Parameter& positional : usage.positionals) {
        text += entry(positional);
    }
    std::vector<std::string> groups;
    for (const Parameter& option : usage.options) {
        if (std::ranges::count(groups, option.group) == 0) {
            groups.push_back(option.group);
        }
    }
    for (const std::string& group : groups) {
        text += group == groups.front() ? "" : fmt::format(".PP\n{}:\n", escaped(group));
        for (const Parameter& option : usage.options) {
            text += option.group == group ? entry(option) : "";
        }
    }
    return text;
}

/// Indented lines are examples, which must not be filled.
std::string notes(const std::string& footer)
{
    std::string text = footer.empty() ? "" : ".PP\n";
    std::istringstream lines(footer);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(' ')) {
            text += fmt::format(".nf\n{}\n.fi\n", escaped(line));
        } else {
            text += line.empty() ? ".PP\n" : escaped(line) + "\n";
        }
    }
    return text;
}

} // namespace

std::string manualPage(const Usage& program)
{
    std::string page =
        fmt::format(".TH {} 1 \"\" \"Shears {}\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
                    upperCase(program.name), SHEARS_VERSION, escaped(program.name), escaped(program.summary));
    for (const Usage& command : program.commands) {
        page += &command == &program.commands.front() ? "" : ".br\n";
        page += synopsis(program.name + " " + command.name, command);
    }
    page += program.commands.empty() ? synopsis(program.name, program) : "";
    page += ".SH OPTIONS\n" + parameters(program) + notes(program.footer);
    for (const Usage& command : program.commands) {
        page += fmt::format(".SH \"{} {}\"\n{}.\n{}{}", escaped(program.name), command.name, escaped(command.summary),
                            parameters(command), notes(command.footer));
    }
    return page + fmt::format(".SH SEE ALSO\n.BR {} (1)\n", program.name == "shears" ? "shears\\-cli" : "shears");
}

} // namespace shears::app
