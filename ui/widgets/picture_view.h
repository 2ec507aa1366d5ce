#pragma once

#include <QImage>
#include <QWidget>
#include <functional>

namespace understudy::ui {

/// Shows a picture as large as fits, with dots on it, and reports clicks in the picture's own pixels.
class PictureView : public QWidget {
public:
    /// `placeholder` stands in for a null picture.
    PictureView(QString placeholder, std::function<void(QPoint)> onClick);

    void showPicture(QImage picture, QList<QPointF> dots);
    /// Where the picture is drawn.
    QRect pictureRect() const;

    QSize sizeHint() const override { return {420, 260}; }
    QSize minimumSizeHint() const override { return {240, 150}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QString placeholder_;
    std::function<void(QPoint)> onClick_;
    QImage picture_;
    QList<QPointF> dots_;
};

} // namespace understudy::ui
