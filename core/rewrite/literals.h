#pragma once

#include "core/platform/files.h"
#include "core/program/program.h"
#include "core/tensor/tensor.h"

namespace shears {

/// The contents that an edit gives a value.
struct Literal {
    /// It is JSON, or the absolute path of an .npy.
    std::string text;
    std::shared_ptr<const Tensor> tensor;

    bool operator==(const Literal& other) const;
};

/// Reads JSON, or the .npy that the text names, as a tensor of the value's element type. One number fills the value's
/// shape. Only a weight or a constant can get another shape than it has. An error is a clause.
Result<Literal> parseLiteral(const Program& program, ValueId value, std::string_view text);

/// Spells a tensor of a common type as nested lists.
std::string jsonOf(const Tensor& tensor);

/// An entry of a model's metadata.
struct MetadataText {
    std::string text;
    /// This is empty if the text was typed.
    Path file;

    bool operator==(const MetadataText&) const = default;
};

/// Reads `TEXT`, or `@FILE`. A text that begins with that sign is spelt with two. An error is a clause.
Result<MetadataText> parseMetadataText(std::string_view typed);
std::string typedForm(const MetadataText& entry);

} // namespace shears
