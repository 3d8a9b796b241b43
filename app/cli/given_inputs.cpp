#include "app/cli/given_inputs.h"

#include <fmt/ranges.h>

namespace shears::app {
namespace {

/// Either side of NAME=FILE may hold an equals sign, so the file is the longest ending that exists.
engines::InputFile inputFileIn(const std::string& argument)
{
    const std::size_t first = argument.find('=');
    if (first == std::string::npos || first == 0 || isTaken(typedPath(argument))) {
        return {typedPath(argument)};
    }
    std::size_t equals = first;
    while (equals != std::string::npos && !isTaken(typedPath(argument.substr(equals + 1)))) {
        equals = argument.find('=', equals + 1);
    }
    equals = equals == std::string::npos ? first : equals;
    return {typedPath(argument.substr(equals + 1)), argument.substr(0, equals)};
}

} // namespace

CLI::Option* addInputsOption(CLI::App& command, CommandOptions& options, const char* help)
{
    return command.add_option("--inputs", options.inputs, help)
        ->type_name("[NAME=]FILE")
        ->allow_extra_args(false)
        ->check(complaintIfEmpty);
}

GivenInputs::GivenInputs(const std::vector<std::string>& arguments) : m_files(collect(arguments, inputFileIn)) {}

std::string GivenInputs::names() const
{
    const auto nameOfFile = [](const engines::InputFile& one) { return toUtf8(one.file); };
    return fmt::to_string(fmt::join(collect(m_files, nameOfFile), ", "));
}

Result<engines::GivenArrays> GivenInputs::some(std::span<const CutEnd> inputs, std::size_t least)
{
    auto arrays = engines::readInputs(inputs, m_files, least);
    SHEARS_TRY(arrays);
    for (const auto& [input, array] : *arrays) {
        // A check or a comparison reads the files for each model that it runs.
        std::ranges::copy_if(array.notes, std::back_inserter(m_notes), [this](const Diagnostic& note) {
            return std::ranges::count(m_notes, note.message(), &Diagnostic::message) == 0;
        });
    }
    return arrays;
}

Result<std::vector<Tensor>> GivenInputs::all(std::span<const CutEnd> inputs)
{
    const auto arrays = some(inputs, inputs.size());
    SHEARS_TRY(arrays);
    return collect(inputs, [&](const CutEnd& input) { return arrays->at(input.value).tensor; });
}

} // namespace shears::app
