#pragma once

#include "core/picture/diagram/badges.h"
#include "ui/workspace/cut_editor.h"

namespace shears::ui {

/// Knows which part of a model is shown and how, and what is selected in it.
class View : public QObject {
    Q_OBJECT

public:
    View(const Loaded& loaded, CutEditor& cut);

    const diagram::Framing& framing() const { return m_framing; }
    const Item& selection() const { return m_selection; }
    /// In Remove, only what the cut keeps is drawn; otherwise the rest is faded.
    bool isRemoving() const { return m_isRemoving; }
    diagram::Level level() const { return m_framing.unfolding.level; }
    bool isClosed(FoldId fold) const { return m_framing.unfolding.closes(fold); }
    /// This is null until the model is summarised. After an edit it is the earlier one for a moment.
    const std::shared_ptr<const Summary>& summary() const { return m_summary; }
    /// Returns the innermost fold around an op or a fold that is drawn open, with a frame.
    FoldId frameAround(const Item& item) const;

    void select(const Item& item);
    /// Selects the item and brings it on screen, whichever block, fold or mode hides it.
    void reveal(const Item& item);
    /// Brings a value and some ops that follow it on screen together, if they fit, and else the last of them.
    void showPath(ValueId start, std::span<const OpId> ops);

    void showBlock(BlockId block);
    /// Undoes one step inwards: shows the whole block again, closes the fold around the selection, or leaves the block.
    void goOut();
    /// Passing no op shows the whole block again.
    void showNeighbours(OpId op);
    void setRemoving(bool isRemoving);
    void setDirection(layout::Direction direction);
    /// Choosing the same level again closes what was opened.
    void setLevel(diagram::Level level);
    void setSummary(std::shared_ptr<const Summary> summary);
    void setClosed(FoldId fold, bool isClosed);
    void setFindings(diagram::Findings findings);
    /// Returns what each owner, such as a panel, has put on the ops.
    const diagram::BadgeLayers& badges() const { return m_badges; }
    /// A null pointer takes the owner's badges away.
    void setBadges(const void* owner, std::shared_ptr<const diagram::Badges> badges);
    /// Goes back to an earlier framing, as far as the cut and the settings still allow.
    void restore(const diagram::Framing& earlier);

signals:
    void selectionChanged();
    void badgesChanged();
    void summaryChanged();
    /// What the toolbar shows may have changed, even if the picture has not.
    void modesChanged();
    /// `anchor` should stay where it is on screen; without one, whatever is in the middle.
    void framingChanged(const shears::Item& anchor);
    /// This is sent before the view goes somewhere else, so that the way back can be noted.
    void aboutToJump();
    /// The last item must be shown; the others too, if they fit.
    void revealRequested(const std::vector<shears::Item>& items);

private:
    void setFraming(diagram::Framing framing, const Item& anchor = {});
    bool isRemoved(const Item& item) const;
    void openFoldsAround(const Item& item, diagram::Framing& framing) const;

    const Folds& folds() const { return *m_loaded.folds; }

    /// Edits change no id of a block, an op or a value, so the view can go by the model as it was loaded.
    const Loaded& m_loaded;
    CutEditor& m_cut;
    diagram::Framing m_framing;
    diagram::BadgeLayers m_badges;
    std::shared_ptr<const Summary> m_summary = m_loaded.summary;
    Item m_selection;
    bool m_isRemoving = false;
};

} // namespace shears::ui
