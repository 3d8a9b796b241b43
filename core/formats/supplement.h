#pragma once

#include "core/program/program.h"

namespace shears {

/// A part of a model's file that counts for what the model does, but that no attribute or weight shows in full: the
/// body of a function, say, or an entry of the metadata. Two models are compared by these too.
struct Supplement {
    /// It belongs to this op, or holds the contents of this variable, or else belongs to the model as a whole.
    OpId op;
    VariableId variable;
    /// Names it for people, such as "metadata 'character'". Counterparts have the same title.
    std::string title;
    /// Equal contents give equal digests, whatever the names of the values in them. It is never 0.
    std::uint64_t digest = 1;
    /// The contents, if they are text.
    std::optional<std::string> text;
};

} // namespace shears
