#pragma once

#include "core/analysis/structure/folds.h"

namespace shears {

/// Something that can be selected: an op, a value, a fold, or nothing.
class Item {
public:
    Item() = default;
    Item(OpId op) : m_op(op) {}
    Item(ValueId value) : m_value(value) {}
    Item(FoldId fold) : m_fold(fold) {}

    /// Each is none unless the item is of that kind.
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

/// The op whose card shows an op or a value: itself, its writer, or else its first reader. None if there is none.
OpId hostOf(const Program& program, const DataFlow& flow, const Item& item);

/// False for the results that only clutter, such as `XShape`: unread, while another result of their op is shown.
bool isOfInterest(const Program& program, const DataFlow& flow, ValueId value);

} // namespace shears
