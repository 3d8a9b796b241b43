#include "ui/contents/item_order.h"

namespace shears::ui {

ItemMeasure::ItemMeasure(ItemOrder order, const Workspace& workspace, const Runner& runner)
    : m_order(order),
      m_document(workspace.cut.document()),
      m_summary(workspace.view.summary()),
      m_recording(runner.recording())
{
}

double ItemMeasure::amountOf(const Item& item) const
{
    const Program& program = m_document->program();
    if (item.value() && m_order == ItemOrder::Size) {
        return static_cast<double>(m_document->weightSize(program.values[item.value()].variable));
    }
    const std::span<const OpId> readers =
        item.value() ? m_document->flow().readers(item.value()) : std::span<const OpId>();
    const OpId op = readers.empty() ? item.op() : readers.front();
    if (m_order == ItemOrder::Time) {
        return op && m_recording ? m_recording->seconds[op] : 0;
    }
    const Amount amount = op && m_summary ? m_summary->figures.ops[op] : Amount();
    return m_order == ItemOrder::Size ? static_cast<double>(amount.parameters) : amount.multiplyAdds;
}

void ItemMeasure::sort(std::vector<Item>& items) const
{
    auto measured = collect(items, [this](const Item& item) { return std::pair(amountOf(item), item); });
    std::ranges::stable_sort(measured, std::greater(), [](const auto& entry) { return entry.first; });
    items = collect(measured, [](const auto& entry) { return entry.second; });
}

QString ItemMeasure::textOf(const Item& item) const
{
    const double amount = amountOf(item);
    if (amount <= 0) {
        return {};
    }
    if (m_order == ItemOrder::Size) {
        return qt(item.value() ? byteSize(static_cast<std::uint64_t>(amount)) : say("{} params", roundedCount(amount)));
    }
    return qt(m_order == ItemOrder::Time ? durationText(amount) : say("{} MACs", roundedCount(amount)));
}

} // namespace shears::ui
