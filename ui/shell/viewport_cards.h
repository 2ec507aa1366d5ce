#pragma once

namespace understudy::ui {

class ViewState;
class Viewport;

/// Puts the view cube in the viewport's corner, and beside it what the active tool does and its options.
void addViewportCards(Viewport& viewport, ViewState& view);

} // namespace understudy::ui
