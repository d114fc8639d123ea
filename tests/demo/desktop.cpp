#include "demo/desktop.hpp"

#include <cstdlib>

#include "support/golden.hpp"

namespace renderscale::test {

Desktop::Desktop() { setenv("DISPLAY", startXvfb(server_).c_str(), 1); }

void Desktop::act(const std::string& commands) {
  if (std::system(("xdotool " + commands).c_str()) != 0) throw std::runtime_error("xdotool failed: " + commands);
}

demo::Screenshot Desktop::screenshot(Extent size) const {
  // The file ends with the pixels, each as blue, green, red and a spare byte.
  const std::string file = readFile(server_.folder() / "Xvfb_screen0");
  const auto* pixels =
      reinterpret_cast<const uint8_t*>(file.data() + file.size()) - size_t{4} * kXvfbWidth * kXvfbHeight;
  demo::Screenshot shot{size, {}};
  for (size_t y = 0; y < size.height; ++y) {
    for (size_t x = 0; x < size.width; ++x) {
      const uint8_t* pixel = pixels + 4 * (y * kXvfbWidth + x);
      shot.rgba.insert(shot.rgba.end(), {pixel[2], pixel[1], pixel[0], 255});
    }
  }
  return shot;
}

}  // namespace renderscale::test
