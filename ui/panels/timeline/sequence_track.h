#pragma once

#include "core/project/sequence.h"
#include "ui/widgets/time_view.h"

namespace understudy::ui {

class Document;

/// The active clip and those that it joins, as blocks. A clip that is dropped on it is joined. A block's ends trim it
/// or repeat its loop, and a drag of its middle sets the blend with the block before.
class SequenceTrack : public TimeView {
    Q_OBJECT

public:
    SequenceTrack(Document& document, TimeAxis& axis);

    /// Reads the document again.
    void refresh();
    const std::vector<Block>& blocks() const { return blocks_; }
    /// Blocks alternate between two rows, so that both show where they overlap.
    QRectF rectOf(std::size_t block) const;

protected:
    void paintContent(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum class Part : std::uint8_t { Start, Middle, End };

    struct Grip {
        std::size_t block = 0;
        Part part = Part::Middle;
        double pressedX = 0;
        int frames = 0; ///< Of the result, by which it has been dragged.
    };

    std::optional<Grip> gripAt(QPointF position) const;
    /// The block before which a clip would be put; one past the last for the end.
    std::size_t placeAt(double x) const;
    QString nameOf(const Block& block) const;
    /// The block's span, or its blend in seconds, as the drag has it.
    BlockSpan draggedSpan(const Grip& grip) const;
    double draggedBlend(const Grip& grip) const;
    QString captionOf(std::size_t block) const;
    void paintBlock(QPainter& painter, std::size_t block) const;

    void change(const QString& label, const std::function<void(EditList&)>& apply);
    void finish(const Grip& grip);
    void remove(std::size_t block);

    Document& document_;
    ResultPtr result_;
    std::vector<Block> blocks_;
    std::optional<Grip> drag_;
    std::optional<std::size_t> selected_;
    std::optional<std::size_t> dropPlace_;
};

} // namespace understudy::ui
