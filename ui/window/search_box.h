#pragma once

#include <QLabel>
#include <QLineEdit>

namespace shears::ui {

/// The search field also shows its count, and buttons for the next and the previous match.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchBox(QWidget* parent = nullptr);

    void setCount(const QString& text);

signals:
    /// `direction` is 1 for the next match, and -1 for the previous one.
    void stepRequested(int direction);
    void listRequested();
    void left();

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* m_tools = new QWidget(this);
    QLabel* m_count = new QLabel(m_tools);
};

} // namespace shears::ui
