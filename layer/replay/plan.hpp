// Collects the draws of a whole render pass, or one dispatch, so that the policy can give them one scale.
#pragma once

#include "layer/replay/converter.hpp"
#include "layer/replay/state.hpp"

namespace renderscale::layer {

class Plan {
public:
  /// One kind of draw. Draw commands with the same pipeline, viewport, kind of primitive and listed textures look the
  /// same to the policy, so they share one Draw, unless only some of them are quads.
  struct Draw {
    const Pipeline* pipeline = nullptr;
    VkPipeline variant = VK_NULL_HANDLE;  ///< if not null, it is bound in place of the program's pipeline
    Viewport viewport{};
    bool linesOrPoints = false;
    bool isQuad = false;
    size_t firstTexture = 0;
    size_t firstArray = 0;
  };

  /// Says that from the command with index `step` up to the next Run, all draw commands are of the kind draws[draw].
  struct Run {
    size_t step = 0;
    size_t draw = 0;
  };

  Plan(Objects& objects, Converter& converter) : objects_(objects), converter_(converter) {}

  void clear();
  void add(size_t step, const Draw& draw, const BindPoint& point);
  /// Has the policy decide the scale, and records the conversions. `groups` is the group count of a dispatch.
  /// `staysNative` forces scale 1, for a command that can't be scaled.
  void decide(Extent groups = {0, 0}, bool staysNative = false);

  // The caller fills in these two: drawsToWindow before add(), and attachments before decide().
  std::vector<Attachment> attachments;
  bool drawsToWindow = false;

  std::vector<Draw> draws;
  std::vector<Run> runs;
  // decide() fills these in, with one element for each of `draws`. A render pass without draws still gets one.
  std::vector<Pass> passes;
  std::span<const Decision> decisions;

private:
  /// Sums up the separate samplers that are bound. A report doesn't say which of them goes with which image, so any
  /// sampler may go with any image.
  struct SeparateSamplers {
    bool allLinear = false;
    bool anyUnnormalized = false;
    bool allUnnormalized = false;
  };

  template <class Visit>
  void forEachDescriptor(const BindPoint& point, const Use& use, Visit visit);
  SeparateSamplers separateSamplers(const BindPoint& point);
  void listTextures(Draw& draw, const BindPoint& point);
  /// Adds the draw to `draws`, unless it is the same as the last one there. Returns its index.
  size_t list(Draw draw, const BindPoint& point);

  Objects& objects_;
  Converter& converter_;
  std::vector<BoundTexture> textures_;
  std::vector<BoundArray> arrays_;
  /// A cache from a hash of what a draw binds to its index in `draws`. It saves listing the same textures again, since
  /// programs go back and forth between a few materials.
  std::array<std::array<std::pair<uint64_t, size_t>, 2>, 128> recent_{};
  uint64_t id_ = 0;
};

}  // namespace renderscale::layer
