#pragma once

#include "core/analysis/structure/folds.h"

namespace shears {

/// An item is what can be selected: an op, a value, a fold, or nothing.
class Item {
public:
    Item() = default;
    Item(OpId op) : m_op(op) {}
    Item(ValueId value) : m_value(value) {}
    Item(FoldId fold) : m_fold(fold) {}

    /// Each of these returns no index unless the item is of that kind.
    OpId op() const { return m_op; }
    ValueId value() const { return m_value; }
    FoldId fold() const { return m_fold; }

    explicit operator bool() const { return m_op || m_value || m_fold; }
    bool operator==(const Item&) const = default;

private:
    OpId m_op;
    ValueId m_value;
    FoldId m_fold;
};

/// Returns the op whose card shows the item: the op itself, the value's writer, or else its first reader. An unread
/// input or weight has no such op.
OpId hostOf(const Program& program, const DataFlow& flow, const Item& item);

/// Returns false for a result that would only clutter the picture, such as `XShape`: nothing reads it, and another
/// result of its op is shown.
bool isOfInterest(const Program& program, const DataFlow& flow, ValueId value);

} // namespace shears
