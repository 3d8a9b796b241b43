#pragma once

#include "core/formats/legacy/registry.h"
#include "core/program/program.h"

// A legacy program that is written from nothing, and so has no records to copy.

namespace shears::legacy {

using DraftId = Index<struct DraftTag>;

struct DraftVariable {
    enum class Kind : std::uint8_t { Plain, Input, Weight, Scopes, FeedList, FetchList };

    std::string name;
    Type type;
    BlockId block;
    Kind kind = Kind::Plain;
};

struct DraftSlot {
    std::string_view name;
    std::vector<DraftId> variables;
};

struct DraftAttribute {
    std::string_view name;
    /// Numbers of any kind serve, and are made the type that the op's schema states.
    std::vector<Scalar> items;
    /// Supplies the value at run time instead.
    DraftId variable;
};

/// Lists only what differs from its schema: encoding adds the empty input slots and the default attributes.
struct DraftOp {
    std::string_view type;
    std::vector<DraftSlot> inputs;
    std::vector<DraftAttribute> attributes;
    std::vector<DraftSlot> outputs;
    const OpSchema* schema = nullptr;
    BlockId block;
    std::string_view scope;
    /// The block that it runs.
    BlockId body;
    /// The op of another program that it stands for.
    OpId origin;
    /// Goes if nothing reads its results.
    bool isSpare = false;
};

struct Draft {
    Table<BlockId, BlockId> parents;
    /// One without a name is not declared.
    Table<DraftId, DraftVariable> variables;
    /// Those of each block are in their order.
    std::vector<DraftOp> ops;
};

/// The number that attributes such as `dtype` give a type; -1 for none.
std::int64_t dtypeCode(DType dtype);

/// Rounds toward zero and stops at the ends of the range. Text counts as 0.
std::int64_t integerOf(const Scalar& item);
std::int32_t int32Of(const Scalar& item);
double realOf(const Scalar& item);

/// The bytes of a ProgramDesc. They list every attribute, because only Paddle itself fills in defaults.
std::string encode(const Draft& draft);

} // namespace shears::legacy
