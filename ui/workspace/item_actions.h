#pragma once

#include "ui/workspace/workspace.h"

#include <QCoreApplication>
#include <QIcon>

namespace shears::ui {

/// Describes something that can be done with an op or a value. Menus, buttons and panels all offer the same ones.
struct ItemAction {
    QString text;
    QString hint;
    QIcon icon;
    std::function<void()> act;
    /// Returns the cut that the action would make, which is previewed while it is under the pointer.
    CutEditor::Revise outcome;
    /// If this is set, the action is also a button beside the selection, with this text.
    QString buttonText;
    QString key;
    bool isEnabled = true;
    bool startsGroup = false;
};

class ItemActions {
    Q_DECLARE_TR_FUNCTIONS(ItemActions)

public:
    /// Buttons follow every click, so the actions that take long to find and are never buttons are left out for them.
    enum class Place : std::uint8_t { Menu, Buttons };

    explicit ItemActions(Workspace& workspace, Place place = Place::Menu) : m_workspace(workspace), m_place(place) {}

    std::vector<ItemAction> of(const Item& item) const;
    /// Returns the actions for several items of a list at once.
    std::vector<ItemAction> of(const std::vector<Item>& items) const;

    /// Pins the values, or the results of the ops and folds, as T and F do.
    void pin(const std::vector<Item>& items, Purpose purpose) const;
    /// Returns the text that Ctrl+C copies.
    QString textOf(const std::vector<Item>& items) const;

    /// Opens a menu that previews each action under the pointer, and deletes itself.
    void popUp(const std::vector<ItemAction>& actions, QWidget* parent, QPoint globalPosition) const;

private:
    void addValueActions(ValueId value, std::vector<ItemAction>& actions) const;
    void addEditActions(ValueId value, std::vector<ItemAction>& actions) const;
    void addOpActions(OpId op, std::vector<ItemAction>& actions) const;
    void addFoldActions(const Item& item, std::vector<ItemAction>& actions) const;
    /// The header of a layer's card stands for the whole layer.
    OpId lastOpOnCard(OpId op) const;
    ItemAction pinning(const std::vector<ValueId>& values, Purpose purpose, const QString& text,
                       const QString& key = {}) const;
    ItemAction changing(const QString& text, const QString& hint, const CutEditor::Revise& revise) const;
    ItemAction bypassing(OpId op) const;
    ItemAction copying(const std::vector<Item>& items) const;
    CutEditor::FindValues finderOf(std::vector<Item> items) const;
    std::vector<ValueId> valuesIn(const std::vector<Item>& items) const;

    Workspace& m_workspace;
    Place m_place;
};

} // namespace shears::ui
