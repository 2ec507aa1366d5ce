#pragma once

#include "ui/viewport/colour.h"

#include <array>

namespace understudy::ui {

struct Theme {
    Colour background;
    Colour floorLight;
    Colour floorDark;
    Colour ink; ///< Text, and whatever must stand out from the background.
    float shadowDarkness = 0;

    Colour selected = Colour::hex(0xFFC933);
    Colour highlighted = Colour::hex(0xFF4D6A);
    Colour outline = Colour::hex(0x14161A);
    Colour shell = Colour::hex(0x2FD0B5);
    Colour capsule = Colour::hex(0x9B8CFF);
    Colour goal = Colour::hex(0x4CD964);
    Colour left = Colour::hex(0x3D9BD9); ///< A body's sides, as in the docks.
    Colour right = Colour::hex(0xE8913A);
    Colour wrong = Colour::hex(0xFF2E4D);
    Colour past = Colour::hex(0x4C9AFF);
    Colour future = Colour::hex(0x5FD38D);
    std::array<Colour, 3> axes{Colour::hex(0xF2545B), Colour::hex(0x6BCB3C), Colour::hex(0x3E8EF7)};
};

inline constexpr Theme darkTheme{.background = Colour::hex(0x1D2026),
                                 .floorLight = Colour::hex(0x4B505A),
                                 .floorDark = Colour::hex(0x40454E),
                                 .ink = Colour::hex(0xE8EBF0),
                                 .shadowDarkness = 0.62F};

inline constexpr Theme lightTheme{.background = Colour::hex(0xDDE2E9),
                                  .floorLight = Colour::hex(0xF6F7F9),
                                  .floorDark = Colour::hex(0xE2E5EA),
                                  .ink = Colour::hex(0x23272E),
                                  .shadowDarkness = 0.45F,
                                  .selected = Colour::hex(0xF5A300),
                                  .shell = Colour::hex(0x0FA58D),
                                  .capsule = Colour::hex(0x6F5BE8),
                                  .goal = Colour::hex(0x1FA845)};

} // namespace understudy::ui
