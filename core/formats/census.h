#pragma once

#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/program/type.h"
#include "core/tensor/refusal.h"

namespace shears {

/// Counts what a reader meets, before memory is spent on it. Past a limit it throws a Refusal.
class Census {
public:
    void addBlock() { checkLimit(++m_blocks, mostBlocks, "it has more than {} blocks, which is the limit"); }
    void addOp() { checkLimit(++m_ops, mostOps, "it has more than {} ops, which is the limit"); }
    void addVariable()
    {
        checkLimit(++m_variables, mostVariables, "it has more than {} variables, which is the limit");
    }
    void addLink()
    {
        checkLimit(++m_links, mostLinks, "its ops have more than {} operands and results, which is the limit");
    }

private:
    static void checkLimit(std::size_t count, std::size_t limit, fmt::format_string<std::string> clause)
    {
        if (count > limit) {
            refuse(clause, withThousands(limit));
        }
    }

    std::size_t m_blocks = 0;
    std::size_t m_ops = 0;
    std::size_t m_variables = 0;
    std::size_t m_links = 0;
};

inline void checkRank(const Type& type)
{
    if (type.shape && type.shape->size() > mostAxes) {
        refuse("it has a tensor with {} axes, and the limit is {}", withThousands(type.shape->size()), mostAxes);
    }
}

} // namespace shears
