// What ties one device of the layer to the player: settings come in, and status goes out.
//
//   control::Link link([this] { return status(); });  // the device's last member
//   apply(link.settings());
//   ...
//   if (link.endFrame()) apply(link.settings());      // at each present
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <vector>

#include <renderscale/policy.hpp>

#include "settings.hpp"

namespace renderscale::control {

/// An image that the program has drawn to.
struct Target {
  TextureInfo info;
  TextureState state;
  bool isWindow = false;  ///< it is an image of a swapchain
};

struct DeviceStatus {
  std::string name{};           ///< the GPU's
  std::string passedThrough{};  ///< why nothing on this device is scaled, if so
  float scale = 1;              ///< the scale in effect, which `fit` or a lack of memory may have chosen
  std::vector<Target> targets{};
  uint64_t conversions = 0;  ///< so far
  uint64_t addedBytes = 0;
  std::optional<PacerStatus> pacer{};
  std::optional<Duration> latency{};  ///< of a recent frame
};

/// While the process has at least one Link, one thread listens on its control channel. If the channel can't be opened,
/// a line on standard error says why, and the settings stay those of the environment. Any thread may call any function.
class Link {
public:
  /// The channel's thread may call `describe` from now until the destructor returns, so `describe` must take the
  /// device's lock. Neither the constructor nor the destructor may run under that lock; the other functions may.
  explicit Link(std::function<DeviceStatus()> describe);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Returns a copy of the current settings. They belong to the process, and outlive its devices.
  [[nodiscard]] Settings settings();

  /// Notes the time of a present, without locking or allocating. Returns true if the player has set something since the
  /// last call of settings(), which is also the cue to read the rule file again.
  [[nodiscard]] bool endFrame();
  /// Returns what endFrame() would, without counting a frame. It is for a device that presents nothing.
  [[nodiscard]] bool hasNewSettings() const;

  // The channel's thread calls these to report the status.

  [[nodiscard]] DeviceStatus describe() const { return describe_(); }
  [[nodiscard]] uint64_t frames() const { return frames_; }
  /// The intervals between the latest presents, in no particular order.
  [[nodiscard]] std::vector<Duration> frameTimes() const;

private:
  std::function<DeviceStatus()> describe_;
  std::atomic<uint32_t> revision_ = 0;
  std::atomic<uint64_t> frames_ = 0;
  std::atomic<Time> lastPresent_{};
  std::array<std::atomic<Duration>, kFrameHistory> frameTimes_{};
};

/// Saves the program's module in Settings::shaderFolder, if there is one, as HASH.spv, where HASH is its shaderHash().
void dumpShader(const Settings& settings, std::span<const uint32_t> words);

}  // namespace renderscale::control
