// The paced, running game, whether its frames go to a window or not.
#pragma once

#include "app/settings.hpp"
#include "game/game.hpp"
#include "host/gpu_load.hpp"
#include "host/mip_readback.hpp"
#include "host/screen.hpp"

namespace renderscale::demo {

class Session {
public:
  /// `refreshRate` is the display's, if there is one.
  Session(const DeviceHandles& device, const GameOptions& options, double refreshRate = 0);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Returns when it is time to read input.
  FrameId waitForFrame(PacingMode mode);
  /// Begins the GPU's frame and records the game's. The caller submits it.
  void record(const Settings& settings, const Input& input);
  /// The whole of the last frame.
  [[nodiscard]] const View& view() const { return view_; }

  [[nodiscard]] Gpu& gpu() { return gpu_; }
  [[nodiscard]] Pacer& pacer() { return pacer_; }
  [[nodiscard]] const GpuLoad& load() const { return load_; }
  [[nodiscard]] const Readings& readings() const { return scaled_.game.readings(); }
  [[nodiscard]] Diagnosis diagnosis() const { return scaled_.emulator.diagnosis(); }

private:
  struct Machine {
    Machine(Gpu& gpu, const GameOptions& options);
    vulkan::Picture render(Scale scale, const Input& input);

    Emulator emulator;
    Game game;
  };

  GameOptions options_;
  Gpu gpu_;
  GpuLoad load_{gpu_};
  MipReadback mipReadback_{gpu_};
  Pacer pacer_;
  Machine scaled_{gpu_, options_};
  std::optional<Machine> native_;  ///< for the split view, a second copy of the game
  View view_;
};

}  // namespace renderscale::demo
