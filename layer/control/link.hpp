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
  bool isWindow = false;  ///< it stands for one of a swapchain's
};

struct DeviceStatus {
  std::string name{};           ///< the GPU's
  std::string passedThrough{};  ///< why nothing on this device is scaled, if so
  float scale = 1;              ///< the one in effect: what `fit` has found, or what memory allows
  std::vector<Target> targets{};
  uint64_t conversions = 0;  ///< so far
  uint64_t addedBytes = 0;
  std::optional<PacerStatus> pacer{};
  std::optional<Duration> latency{};  ///< of a recent frame
};

/// The process listens on its control channel, with one thread, for as long as it has a link. If it can't, one line
/// says why, and the settings stay those of the environment. Any thread may call anything.
class Link {
public:
  /// The channel's thread calls `describe`, from now until the destructor returns, so it takes the device's lock.
  /// Neither the constructor nor the destructor may run under that lock; the other functions may.
  explicit Link(std::function<DeviceStatus()> describe);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// A copy of the process's, which outlive its devices.
  [[nodiscard]] Settings settings();

  /// Notes the time of a present. It takes no lock and allocates nothing. True if the player has set something since
  /// the last settings(), which is also the cue to read the rule file again.
  [[nodiscard]] bool endFrame();
  /// The same answer, for a device that presents nothing.
  [[nodiscard]] bool hasNewSettings() const;

  // For the channel.

  [[nodiscard]] DeviceStatus describe() const { return describe_(); }
  [[nodiscard]] uint64_t frames() const { return frames_; }
  /// From each of the latest presents to the next.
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
