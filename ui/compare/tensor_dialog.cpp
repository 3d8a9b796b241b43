#include "ui/compare/tensor_dialog.h"

#include "ui/base/boxes.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>

#include <cmath>

namespace shears::ui {
namespace {

using compare::DumpMatch;

constexpr int rowHeight = 22;

/// A row sorts by the number behind a cell, where there is one.
class TensorRow : public QTreeWidgetItem {
public:
    void setNumber(int column, double number, const QString& text)
    {
        setText(column, text);
        setData(column, Qt::UserRole, number);
        setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    bool operator<(const QTreeWidgetItem& other) const override
    {
        const int column = treeWidget()->sortColumn();
        const QVariant number = data(column, Qt::UserRole);
        return number.isValid() ? number.toDouble() < other.data(column, Qt::UserRole).toDouble()
                                : QTreeWidgetItem::operator<(other);
    }
};

QLabel* plain(QLabel* label)
{
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

} // namespace

TensorDialog::TensorDialog(Workspace& workspace, Comparer& comparer, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_comparer(comparer)
{
    setWindowTitle(tr("Compared tensors"));
    arrange();
    connect(&comparer, &Comparer::changed, this, &TensorDialog::followComparer);
    connect(m_plot, &ErrorPlot::picked, this, &TensorDialog::selectMatch);
    connect(m_table, &QTreeWidget::currentItemChanged, this, &TensorDialog::followTable);
    connect(m_tolerance, &QComboBox::activated, this, &TensorDialog::takeTolerance);
    connect(m_tolerance->lineEdit(), &QLineEdit::editingFinished, this, &TensorDialog::takeTolerance);
    resize(QSize(920, 680).boundedTo(parent->window()->size() - QSize(40, 40)));
    followComparer();
}

void TensorDialog::arrange()
{
    m_tolerance->setEditable(true);
    m_tolerance->setInsertPolicy(QComboBox::NoInsert);
    m_tolerance->setMinimumWidth(96);
    m_tolerance->addItems({"0.00001", "0.0001", "0.001", "0.01", "0.1"});
    m_tolerance->setCurrentText(QString::number(m_comparer.tolerance()));
    auto* toleranceLabel = new QLabel(tr("&Tolerance"), this);
    toleranceLabel->setBuddy(m_tolerance);

    m_table->setAccessibleName(tr("Compared tensors"));
    m_table->setHeaderLabels(
        {"#", tr("Tensor"), tr("Op"), tr("Compared with"), tr("Difference"), tr("Cosine"), tr("Error added")});
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(Depth, Qt::AscendingOrder);
    QHeaderView* header = m_table->header();
    header->setFrameShape(QFrame::NoFrame);
    header->setStretchLastSection(false);
    header->setDefaultSectionSize(104);
    header->resizeSection(Depth, 56);
    header->resizeSection(OpType, 140);
    header->setSectionResizeMode(Name, QHeaderView::Stretch);
    header->setSectionResizeMode(OtherName, QHeaderView::Stretch);
    for (const Column column : {Depth, Largest, Cosine, Added}) {
        m_table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    QBoxLayout* views = hbox({}, nullptr, {}, 8);
    for (View& view : m_views) {
        view = {plain(new QLabel(this)), new PlaneGrid(this)};
        view.caption->setBuddy(view.grid);
        views->addLayout(vbox({view.caption, {view.grid, 1}}, nullptr, {}, 4), 1);
    }
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        connect(m_views[i].grid->verticalScrollBar(), &QScrollBar::valueChanged,
                m_views[(i + 1) % m_views.size()].grid->verticalScrollBar(), &QScrollBar::setValue);
    }
    vbox({hbox({{plain(m_status), 1}, toleranceLabel, m_tolerance}), m_plot, {m_table, 1}, {views, 1}}, this,
         {14, 12, 14, 14}, 10);
}

void TensorDialog::takeTolerance()
{
    bool isNumber = false;
    const double tolerance = m_tolerance->currentText().replace(',', '.').toDouble(&isNumber);
    if (isNumber && tolerance >= 0 && std::isfinite(tolerance)) {
        m_comparer.setTolerance(tolerance);
    } else {
        m_status->setText(tr("The tolerance is a number that is not negative, such as 0.01."));
    }
}

void TensorDialog::followComparer()
{
    if (m_comparer.subject().empty()) {
        hide();
    }
    const compare::DumpComparison* dump = m_comparer.dump();
    m_status->setText(m_comparer.job().isRunning()                      ? tr("Comparing…")
                      : dump != nullptr && m_comparer.error().isEmpty() ? qt(dump->summary())
                                                                        : m_comparer.error());
    if (m_shown != m_comparer.values()) {
        m_shown = m_comparer.values();
        fillTable();
        if (isVisible()) {
            select({});
        }
    }
}

void TensorDialog::fillTable()
{
    m_rows.clear();
    m_table->clear();
    const auto matches = m_shown ? std::span(m_shown->comparison.matches) : std::span<const DumpMatch>();
    const Program& program = m_workspace.program();
    for (const DumpMatch& match : matches) {
        auto* row = new TensorRow;
        const OpId writer = program.values[match.value].writer;
        m_rows.push_back(row);
        row->setSizeHint(Depth, {0, rowHeight});
        row->setNumber(Depth, static_cast<double>(m_rows.size()), number(m_rows.size()));
        row->setText(Name, shown(captionOf(program, match.value)));
        row->setText(OpType, writer ? shown(program.ops[writer].type) : QString());
        row->setText(OtherName, shown(match.key));
        row->setNumber(Largest, match.gap.largest, brief(match.gap.largest));
        row->setNumber(Cosine, match.likeness.cosine, QString::number(match.likeness.cosine, 'f', 6));
        row->setNumber(Added, match.isFaulty ? match.addedError : 0,
                       match.isFaulty ? brief(match.addedError) : QString());
        for (int column = 0; match.isFaulty && column <= Added; ++column) {
            row->setForeground(column, theme().error);
        }
    }
    m_table->addTopLevelItems({m_rows.begin(), m_rows.end()});
    m_plot->setMatches(matches, m_comparer.tolerance());
    followTable();
}

void TensorDialog::select(ValueId value)
{
    if (m_rows.empty()) {
        return;
    }
    const std::vector<DumpMatch>& matches = m_shown->comparison.matches;
    const auto found = std::ranges::find_if(
        matches, [value](const DumpMatch& match) { return value ? match.value == value : match.isFaulty; });
    selectMatch(std::min(static_cast<std::size_t>(found - matches.begin()), matches.size() - 1));
    m_table->setFocus();
}

void TensorDialog::selectMatch(std::size_t match)
{
    m_table->setCurrentItem(m_rows[match]);
    m_table->scrollToItem(m_rows[match], QAbstractItemView::PositionAtCenter);
}

void TensorDialog::followTable()
{
    m_fetching.cancel();
    showTensors({});
    const auto row = std::ranges::find(m_rows, m_table->currentItem());
    if (row == m_rows.end()) {
        return;
    }
    const auto position = static_cast<std::size_t>(row - m_rows.begin());
    const DumpMatch* match = &m_shown->comparison.matches[position];
    m_plot->setSelected(position);
    m_workspace.view.reveal(match->value);
    const auto work = [document = m_workspace.cut.document(), compared = m_shown, match](const Job::Context& context) {
        return compare::tensorsOf(*document, *compared, *match, context.progress())
            .map([](const compare::ComparedTensors& tensors) {
                const auto inspect = [](const Tensor& tensor) {
                    return tensor.hasData() ? std::make_shared<const Inspection>(tensor) : nullptr;
                };
                return Inspections{inspect(tensors.own), inspect(tensors.other), inspect(tensors.difference)};
            });
    };
    m_fetching.start(work, [this](const Inspections& inspections) { showTensors(inspections); });
}

void TensorDialog::showTensors(const Inspections& inspections)
{
    const std::array titles{tr("This model"), m_comparer.second() != nullptr ? tr("The other model") : tr("The dump"),
                            tr("Difference")};
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        const Statistics* found = inspections[i] ? &inspections[i]->statistics : nullptr;
        m_views[i].caption->setText(found != nullptr && found->finite > 0
                                        ? tr("%1: %2 to %3").arg(titles[i], brief(found->least), brief(found->most))
                                        : titles[i]);
        m_views[i].grid->setInspection(inspections[i]);
    }
}

} // namespace shears::ui
