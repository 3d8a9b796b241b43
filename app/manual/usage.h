#pragma once

#include <string>
#include <vector>

namespace shears::app {

/// An option, or an argument that is known by its position.
struct Parameter {
    /// An option has flags such as "-o" and "--output". A positional argument has none.
    std::vector<std::string> flags;
    /// What stands for the value, such as "DEST". It is empty if there is no value.
    std::string value;
    std::string help;
    std::string group;
    bool isRequired = false;
    bool repeats = false;
    bool takesPath = false;
    /// The words that the value can be, if it is not a path.
    std::vector<std::string> choices;
};

/// What a program, or one of its commands, accepts.
struct Usage {
    std::string name;
    std::string summary;
    /// Notes and examples, as `--help` ends with them.
    std::string footer;
    std::vector<Parameter> positionals;
    std::vector<Parameter> options;
    std::vector<Usage> commands;
};

std::string manualPage(const Usage& program);
std::string bashCompletion(const Usage& program);
std::string zshCompletion(const Usage& program);

} // namespace shears::app
