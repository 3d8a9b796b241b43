#pragma once

#include "ui/run/runner.h"

namespace shears::ui {

/// What a list of ops or weights is sorted by. A weight has the work and the time of the op that reads it.
enum class ItemOrder { Program, Size, Work, Time };

/// Holds what it needs to tell the amount of any item, so it may be used on any thread.
class ItemMeasure {
public:
    ItemMeasure(ItemOrder order, const Workspace& workspace, const Runner& runner);

    /// Puts the largest first.
    void sort(std::vector<Item>& items) const;
    QString textOf(const Item& item) const;

private:
    double amountOf(const Item& item) const;

    ItemOrder m_order;
    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Summary> m_summary;
    std::shared_ptr<const engines::Recording> m_recording;
};

} // namespace shears::ui
