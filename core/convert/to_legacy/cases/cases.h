#pragma once

#include "core/convert/to_legacy/rewrite.h"

#include <unordered_map>

// The ops whose two forms differ in more than spelling.

namespace shears::convert {

/// Converts an op without blocks: as its case says, and if it has none, by its definition alone.
void rewriteOp(Lowered& lowered, OpId op);

class Cases {
public:
    using Case = void (*)(Rewrite& op);

    /// The types are spelt as in PIR. Throws a logic_error for one that has no definition, or has a case already.
    void add(std::initializer_list<std::string_view> types, Case convert);
    /// Returns null for an op that its definition alone converts.
    Case find(const OpDefinition& definition) const;

private:
    std::unordered_map<const OpDefinition*, Case> m_cases;
};

void addArithmetic(Cases& cases);
void addComparing(Cases& cases);
void addComposed(Cases& cases);
void addIndexing(Cases& cases);
void addLayers(Cases& cases);
void addMaking(Cases& cases);
void addMoving(Cases& cases);
void addReductions(Cases& cases);
void addSampling(Cases& cases);
void addSlicing(Cases& cases);

/// Lets the operands of an op that broadcasts keep the shape [1] that stands for 0-d. If the op promotes them, they are
/// also cast to the type of its result.
void prepareElements(Rewrite& op);

/// Passes the axes in an attribute on as `legacyName`, for an op that Paddle 2 cannot count from the end in.
void countAxesFromStart(Rewrite& op, std::string_view attribute, std::string_view legacyName);

/// PIR declares the result of `all` and `any` in the type of the operand, though it holds truths.
DType realResultType(const Rewrite& op);

/// Goes by the attribute `data_format`.
bool hasChannelsLast(const Rewrite& op);

/// Adds a spare op whose result has the type of the result of `op`, but the element type `dtype` if that is given.
DraftId likeResult(Rewrite& op, DraftOp spec, DType dtype = DType::Unknown);

} // namespace shears::convert
