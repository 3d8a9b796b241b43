#pragma once

#include "ui/base/list_model.h"
#include "ui/lines/line.h"

#include <QListView>

namespace shears::ui {

/// Shows a panel as lines. Painting them is much quicker than making widgets anew for every click on the canvas.
class LineList : public QListView {
    Q_OBJECT

public:
    explicit LineList(QWidget* parent = nullptr);

    void setLines(Lines lines);
    const Lines& lines() const { return m_model->items(); }
    /// The rectangle is in the viewport's coordinates. With -1 for `button`, it is that of the whole line.
    QRect rectOf(int line, int button = -1) const;
    int contentHeight() const;

    /// Appends the lines that `make` gives for 0 to `count`. A long section ends after a few, in a button that expands
    /// it. The list remembers that under `key`.
    void addCollapsed(Lines& lines, const QString& key, std::size_t count,
                      const std::function<Line(std::size_t)>& make);
    void collapseAll() { m_isExpanded.clear(); }

signals:
    /// The pointer is over something that would make this cut, or has left it.
    void outcomeHovered(const std::optional<shears::Request>& request);
    void dragged(int group, std::size_t from, std::size_t to);
    /// The user has expanded or collapsed a section, so the lines must be made again.
    void expansionChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    class Delegate;

    /// A spot is a line and one of its buttons, or with -1 the line itself.
    struct Spot {
        int line = -1;
        int button = -1;

        bool operator==(const Spot&) const = default;
    };

    static QVariant dataOf(const Line& line, int role);
    const Line& lineAt(int line) const { return lines().at(static_cast<std::size_t>(line)); }
    Spot spotAt(QPoint position) const;
    const LineButton* buttonAt(Spot spot) const;
    void hover(Spot spot);
    void activate(Spot spot);
    /// Returns the line of the dragged one's group that is nearest to the pointer.
    int dropLineAt(QPoint position) const;
    void copyLine(int line) const;
    /// Returns the spot that Return, or else Space, clicks.
    Spot spotOfKeys(bool isReturn) const;
    /// Swaps a line that can be dragged with the one `by` lines from it.
    void shift(int line, int by);

    ListModel<Line>* m_model = new ListModel<Line>(dataOf, this);
    std::map<QString, bool> m_isExpanded;
    Spot m_hovered;
    Spot m_pressed;
    int m_dropLine = -1;
    bool m_isUsingKeys = false;
    /// Left and Right have come to this button of the current line, or with -1 to none.
    int m_focusedButton = -1;
    bool m_isShowingOutcome = false;
};

} // namespace shears::ui
