#pragma once

#include "core/document/request_text.h"

#include <optional>

namespace CLI {
class App;
class Option;
} // namespace CLI

// The arguments that the window and the command line share.

namespace shears::app {

inline constexpr int exitDone = 0;
inline constexpr int exitNo = 1;
inline constexpr int exitError = 2;

struct ModelOptions {
    std::string model;
    std::string weights;
    RequestText request;
};

/// A check for a path. Empty text is what an unset variable of a script gives.
std::string complaintIfEmpty(const std::string& text);

/// A shell leaves the `~` alone in `--tail=~/x`, and in any word that is quoted.
std::string withHomeFolder(const std::string& path);

/// Returns the option for MODEL.
CLI::Option* addModelOptions(CLI::App& command, ModelOptions& options);
void addRequestOptions(CLI::App& command, RequestText& request);
/// Call it after addRequestOptions(), if the command has those too.
void addEditOptions(CLI::App& command, RequestText& request);

/// Returns an exit code if the program should end here: after help, the version, or a message about a bad argument.
std::optional<int> parseArguments(CLI::App& program, int argc, char** argv);

/// Adds to a sentence of the core the flag that mends what it tells of, if there is one.
std::string withRemedy(const Error& error);

/// Prints one line on stderr, and returns the exit code for it.
int reportError(std::string_view program, const Error& error);

} // namespace shears::app
