#include "ui/cut/format_row.h"

#include "core/convert/converter.h"
#include "core/program/format.h"
#include "ui/base/boxes.h"

#include <QLabel>

namespace shears::ui {

FormatRow::FormatRow(CutEditor& cut, int labelWidth, QWidget* parent) : QWidget(parent), m_cut(cut)
{
    const std::string_view own = cut.document()->program().format->name();
    m_format->addItem(own == "pir" ? tr("Paddle 3 (.json), as it is") : tr("Paddle legacy (.pdmodel), as it is"),
                      QString());
    if (own == "pir") {
        m_format->addItem(tr("Paddle legacy (.pdmodel)"), "legacy");
    }
    if (findConverter(own, "onnx") != nullptr) {
        m_format->addItem(tr("ONNX (.onnx)"), "onnx");
    }
    m_opset->setAccessibleName(tr("Opset"));
    m_opset->addItem(tr("Lowest opset from %1 on").arg(usualOpset), 0);
    for (int opset = firstOpset; opset <= lastOpset; ++opset) {
        m_opset->addItem(tr("Opset %1").arg(opset), opset);
    }
    auto* label = new QLabel(tr("&Format"), this);
    label->setBuddy(m_format);
    label->setMinimumWidth(labelWidth);
    hbox({label, {m_format, 1}, m_opset}, this);

    connect(m_format, &QComboBox::activated, this, &FormatRow::choose);
    connect(m_opset, &QComboBox::activated, this, &FormatRow::choose);
    connect(&cut, &CutEditor::requestChanged, this, &FormatRow::followEdits);
    followEdits();
}

void FormatRow::followEdits()
{
    const Edits& edits = m_cut.edits();
    m_format->setCurrentIndex(std::max(0, m_format->findData(qt(edits.format))));
    m_opset->setCurrentIndex(m_opset->findData(edits.opset));
    m_opset->setVisible(edits.format == "onnx");
}

void FormatRow::choose()
{
    const std::string format = m_format->currentData().toString().toStdString();
    m_cut.convertTo(format, format == "onnx" ? m_opset->currentData().toInt() : 0);
}

} // namespace shears::ui
