// Collects the draws of a whole pass, or one dispatch, so that the policy can decide them together.
#pragma once

#include "layer/replay/converter.hpp"
#include "layer/replay/state.hpp"

namespace renderscale::layer {

class Plan {
public:
  /// It stands for all that the policy sees as the same.
  struct Draw {
    const Pipeline* pipeline = nullptr;
    VkPipeline variant = VK_NULL_HANDLE;  ///< to bind in place of the program's
    Viewport viewport{};
    bool linesOrPoints = false;
    bool isQuad = false;
    size_t firstTexture = 0;
    size_t firstArray = 0;
  };

  /// From this step among the commands on, draws are of this kind.
  struct Run {
    size_t step = 0;
    size_t draw = 0;
  };

  Plan(Objects& objects, Converter& converter) : objects_(objects), converter_(converter) {}

  void clear();
  void add(size_t step, const Draw& draw, const BindPoint& point);
  /// Records the conversions. `groups` is for a dispatch, and `staysNative` for what can't be done at any other scale.
  void decide(Extent groups = {0, 0}, bool staysNative = false);

  // For the caller to fill in.
  std::vector<Attachment> attachments;
  bool drawsToWindow = false;

  std::vector<Draw> draws;
  std::vector<Run> runs;
  // One for each draw, and at least one.
  std::vector<Pass> passes;
  std::span<const Decision> decisions;

private:
  /// A report doesn't say which sampler goes with which image, so any of them may.
  struct SeparateSamplers {
    bool allLinear = false;
    bool anyUnnormalized = false;
    bool allUnnormalized = false;
  };

  template <class Visit>
  void forEachDescriptor(const BindPoint& point, const Use& use, Visit visit);
  SeparateSamplers separateSamplers(const BindPoint& point);
  void listTextures(Draw& draw, const BindPoint& point);
  /// Returns its index among the draws.
  size_t list(Draw draw, const BindPoint& point);

  Objects& objects_;
  Converter& converter_;
  std::vector<BoundTexture> textures_;
  std::vector<BoundArray> arrays_;
  /// Recent draws by a hash of what they bind, since programs go back and forth between a few materials.
  std::array<std::array<std::pair<uint64_t, size_t>, 2>, 128> recent_{};
  uint64_t id_ = 0;
};

}  // namespace renderscale::layer
