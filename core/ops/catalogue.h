#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shears {

enum class Category : std::uint8_t {
    Layer,
    Activation,
    Pooling,
    Normalisation,
    Arithmetic,
    Logic,
    Shape,
    Tensor,
    Detection,
    Sequence,
    Quantisation,
    Control,
    Constant,
    Loss,
    Gradient,
    Optimizer,
    Other,
};

inline constexpr std::size_t categoryCount = static_cast<std::size_t>(Category::Other) + 1;

enum class Behaviour : std::uint8_t {
    Plain,
    /// Gives the same value on every run without reading anything.
    Constant,
    Random,
    /// Random, except in test mode.
    RandomInTraining,
    /// Matters even if nothing reads its results.
    SideEffect,
    /// Updates running statistics in place, except in test mode.
    KeepsStatistics,
    /// Changes a part of its output, or may leave it alone.
    WritesPartly,
    /// Writes its one input to its one output.
    Copies,
    /// Makes a list of its operands.
    Packs,
    Branch,
    Loop,
};

/// A result that is one of the operands, changed in place.
struct Alias {
    std::uint8_t result = 0;
    std::uint8_t operand = 0;
};

/// All that Shears knows of one op.
struct OpEntry {
    /// Empty where a format has no such op.
    std::string_view legacy;
    std::string_view pir;
    Category category = Category::Other;
    Behaviour behaviour = Behaviour::Plain;
    /// The names of its PIR operands, with spaces between, since the file gives none.
    std::string_view operands;
    /// For its in-place PIR form, if that does not simply change its first operand.
    std::vector<Alias> aliases;
    /// The slots in which a legacy op lists what its blocks read and write.
    std::string_view captureSlot;
    std::string_view resultSlot;
};

/// Takes the type in either spelling. An unknown op gets an entry that promises nothing.
const OpEntry& lookUp(std::string_view type);

/// Which operands a PIR op changes in place.
std::vector<Alias> aliasesOf(std::string_view type);

/// Empty if the catalogue has no name for that position.
std::string_view operandName(const OpEntry& entry, std::size_t position);

} // namespace shears
