// The demo without a window. Time passes by the frame, so the same calls give the same picture.
#pragma once

#include "app/session.hpp"

namespace renderscale::demo {

struct Screenshot {
  Extent size;
  std::vector<uint8_t> rgba;

  void savePng(const std::string& path) const;
};

class Headless {
public:
  /// Enough for what the game reads back to have reached its picture.
  static constexpr uint32_t kSettlingFrames = 2 * Gpu::kQueueLength;

  Headless(const DeviceHandles& device, const GameOptions& options);

  void frame(const Settings& settings);
  /// Of the last frame. By default all of it, at its host size.
  Screenshot screenshot(std::optional<Rect> crop = {}, std::optional<Extent> size = {});

  [[nodiscard]] Session& session() { return session_; }

private:
  Session session_;
  vulkan::Presenter presenter_;
  uint64_t frames_ = 0;
};

}  // namespace renderscale::demo
