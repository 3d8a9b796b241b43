#pragma once

#include "core/tensor/inspection.h"

#include <QTableView>

namespace shears::ui {

/// Shows every element of a tensor, with its last axis across.
class ElementTable : public QTableView {
    Q_OBJECT

public:
    explicit ElementTable(QWidget* parent = nullptr);

    void setInspection(std::shared_ptr<const Inspection> inspection);
    void showElement(std::int64_t index);

private:
    class Model;

    Model* m_model;
};

} // namespace shears::ui
