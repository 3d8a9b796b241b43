#pragma once

#include "app/cli/commands.h"
#include "core/engines/input_files.h"

namespace shears::app {

CLI::Option* addInputsOption(CLI::App& command, CommandOptions& options, const char* help);

/// Reads the files that `--inputs` names, and remembers what had to be done to their arrays.
class GivenInputs {
public:
    explicit GivenInputs(const std::vector<std::string>& arguments);

    bool empty() const { return m_files.empty(); }
    const std::vector<engines::InputFile>& files() const { return m_files; }
    /// Lists the files, as a report does.
    std::string names() const;
    const Diagnostics& notes() const { return m_notes; }

    /// Gives an array for `least` of the inputs or more.
    Result<engines::GivenArrays> some(std::span<const CutEnd> inputs, std::size_t least);
    Result<std::vector<Tensor>> all(std::span<const CutEnd> inputs);

private:
    std::vector<engines::InputFile> m_files;
    Diagnostics m_notes;
};

} // namespace shears::app
