#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace shears::app {

/// Gives, for a kind of value such as "BACKEND", the words that a shell should offer beside paths.
using KnownValues = std::map<std::string, std::function<std::vector<std::string>()>>;

/// Adds `--generate`, which prints a manual page or a shell's completion. They are made from the options that the
/// program parses with, and so cannot differ from those.
void addGenerateOption(CLI::App& program, KnownValues known = {});

} // namespace shears::app
