#pragma once

#include "core/formats/file_format.h"

// Paddle's ProgramDesc. An error here is a clause, to follow the file's name.

namespace shears::legacy {

const FileFormat& format();

/// Paddle's exporter ends each output with a `scale` by 1, whose result has a name that starts so.
inline constexpr std::string_view exportedOutputPrefix = "save_infer_model/scale_";

Result<Program> read(std::string bytes);

/// Copies every record that the program still agrees with, and all that Shears does not know.
std::string write(const Program& program);

/// Paddle 3 renamed a few fields, which shows only in the text form.
enum class Spelling { Paddle2, Paddle3 };

Spelling spellingOf(std::string_view text);
Result<std::string> textToBinary(std::string_view text);
std::string binaryToText(std::string_view bytes, Spelling spelling);

} // namespace shears::legacy
