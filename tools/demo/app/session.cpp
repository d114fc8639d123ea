#include "app/session.hpp"

#include <utility>

namespace renderscale::demo {

Session::Machine::Machine(Gpu& gpu, const GameOptions& options)
    : emulator(gpu, options.shaders, options.rules),
      game(emulator, {options.size.width, options.size.height}, options.cubes) {}

vulkan::Picture Session::Machine::render(Scale scale, const Input& input) {
  emulator.runFrame(scale, [&] { game.render(input); });
  return emulator.picture();
}

Session::Session(const DeviceHandles& device, const GameOptions& options, double refreshRate)
    : options_(options),
      gpu_(device),
      pacer_({.refreshRate = refreshRate, .customWait = [this](FrameId next) { mipReadback_.wait(pacer_, next); }}) {}

Session::~Session() { gpu_.waitIdle(); }

FrameId Session::waitForFrame(PacingMode mode) {
  if (PacerOptions options = pacer_.options(); std::exchange(options.mode, mode) != mode) {
    pacer_.setOptions(std::move(options));
  }
  gpu_.waitForRoom();
  return pacer_.beginFrame();
}

void Session::record(const Settings& settings, const Input& input) {
  gpu_.beginFrame();
  load_.record(settings.load);
  view_ = {.crop = {0, 0, options_.size.width, options_.size.height},
           .filter = {settings.filter, settings.sharpness, settings.linearLight},
           .isWholeFit = settings.wholeFit};
  if (settings.split) {
    if (!native_) native_.emplace(gpu_, options_);
    view_.pictures.push_back(native_->render(1, input));
  }
  view_.pictures.push_back(scaled_.render(settings.scale, input));
}

}  // namespace renderscale::demo
