#pragma once

#include "core/analysis/matching/spelling.h"

#include <unordered_set>

namespace shears::compare {

using NodeId = Index<struct NodeTag>;
using SettingsId = Index<struct SettingsTag>;

/// Where an operand comes from.
struct Source {
    enum class Kind : std::uint8_t { Unset, Node, Weight, Literal };

    Kind kind = Kind::Unset;
    NodeId node;
    Label label = 0;
    ValueId value;
};

struct Operand {
    std::string_view port;
    /// This is its position among the operands of its port.
    std::uint32_t item = 0;
    Source source;
};

enum class Role : std::uint8_t {
    Op,
    Input,
    Output,
    /// At a joint, values enter or leave the blocks of an op, or go round in its loop.
    Joint,
};

struct SkeletonNode {
    Role role = Role::Op;
    /// Only nodes of one kind can match.
    std::string_view kind;
    /// A joint has its owner or the yield here. An input or output may have no op.
    OpId op;
    /// This is the position of an input or output among the model's.
    std::uint32_t position = 0;
    /// It lies in the block with the number `arm` of the op whose node is `owner`.
    NodeId owner;
    std::uint32_t arm = 0;
    /// The operands of one port follow each other.
    std::vector<Operand> operands;
    std::vector<Spelling::Written> results;
    SettingsId settings{0};
};

/// What a program computes, as one graph over all its blocks, without names and without the ops that only pass values
/// along. Weights and literals are no nodes, but belong to their readers. Every node comes after those that it reads.
struct Skeleton {
    /// Across formats, ops are spelt in shared terms, and what one format needs merely to say the same is left out.
    /// The program and the flow must outlive this.
    Skeleton(const Program& program, const DataFlow& flow, bool isAcrossFormats);
    Skeleton(const Skeleton&) = delete;
    Skeleton& operator=(const Skeleton&) = delete;

    const Settings& settingsOfLiteral(const Source& literal) const;
    /// Returns the input or output that a node stands for.
    const Endpoint& endpointOf(const SkeletonNode& node) const;

    const Program& program;
    const DataFlow& flow;
    bool isAcrossFormats;
    Table<NodeId, SkeletonNode> nodes;
    /// Equal settings are stored once, however many ops have them. The first are empty.
    Table<SettingsId, Settings> settings;
    /// Only a literal has its settings here.
    Table<OpId, SettingsId> literals;
    /// This tells whether a value is some node's operand.
    Table<ValueId, bool> isRead;
    std::unordered_set<std::string> portNames;
};

} // namespace shears::compare
