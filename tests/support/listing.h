#pragma once

#include "core/document/document.h"

// Results as short texts, so that a test compares one string and a failure can be read.

namespace shears::test {

/// The types of the kept ops in all blocks, without yields and what isCounted() leaves out: "relu while add".
std::string keptTypes(const Program& program, const Plan& plan);

/// The ops of a block, without feed, fetch and parameter ops: "a = relu(x); %3 = add(a, a)".
std::string listing(const Program& program, BlockId block = topBlock);

std::string namesOf(const std::vector<CutEnd>& ends);
std::string namesOf(const std::vector<Endpoint>& ends);
std::string labelsOf(const Program& program, const std::vector<ValueId>& values);
std::string weightNames(const Program& program, const Plan& plan);
std::string joined(const Diagnostics& diagnostics);
std::string joined(const std::vector<std::string>& items, std::string_view separator = " ");

/// All that lies in a folder at any depth, sorted; folders end in a slash.
std::string filesIn(const Path& folder);

/// The bytes of the program that saving would write.
std::string cutBytes(const Document& document, const Plan& plan);
/// That program, read again.
std::shared_ptr<const Document> reopenedCut(const Document& document, const Plan& plan);

} // namespace shears::test
