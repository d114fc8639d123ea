// Runs a shader before and after patching, and says whether the two agree.
#pragma once

#include <functional>
#include <memory>

#include "tools/verify/difference.hpp"
#include "tools/verify/judge.hpp"
#include "tools/verify/scene.hpp"

namespace renderscale::verify {

class Device;

/// With neither an obstacle nor a mismatch, the shader is right.
struct Verdict {
  std::optional<Obstacle> obstacle{};
  std::optional<Mismatch> mismatch{};
  std::string detail{};  ///< for an obstacle or a driver's fault, what happened
  /// Whether the original, run at host size, fails the test of centres or of buffers. That shows that the run reached
  /// code which needs patching.
  bool needsPatch = false;

  // The run and the output that the verdict and the pictures describe.
  std::string guess{};
  std::string output{};
  Extent size{0, 0};
  float scale = 0;
  std::optional<Pictures> pictures{};
};

/// Which version of the shader is about to run, so that a caller knows which one to blame for a crash.
enum class Turn : uint8_t { Original, Patched };

class Verifier {
public:
  /// Opens the Vulkan device that has `deviceName` in its name, or throws.
  explicit Verifier(std::string deviceName);
  ~Verifier();

  [[nodiscard]] std::string deviceName() const;

  /// Throws Unrunnable if the shader can't be run, and other errors if the settings don't suit it.
  Verdict verify(const Shader& shader, Interface interface, const Settings& settings,
                 const std::function<void(Turn)>& announce);

private:
  std::string wanted_;
  std::unique_ptr<Device> device_;
};

}  // namespace renderscale::verify
