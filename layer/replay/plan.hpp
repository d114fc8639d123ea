// Collects the draws of a whole pass, or one dispatch, so that the policy can decide them together.
#pragma once

#include "layer/replay/converter.hpp"
#include "layer/replay/state.hpp"

namespace renderscale::layer {

class Plan {
public:
  /// The first of a run of draws that the policy sees as the same.
  struct Draw {
    size_t step = 0;  ///< its place among the commands
    const Pipeline* pipeline = nullptr;
    Viewport viewport{};
    bool linesOrPoints = false;
    bool isQuad = false;
    size_t firstTexture = 0;
    size_t firstArray = 0;
  };

  Plan(Objects& objects, Converter& converter) : objects_(objects), converter_(converter) {}

  void clear();
  void add(Draw draw, const BindPoint& point);
  /// Records the conversions. `groups` is for a dispatch, and `staysNative` for what can't be done at any other scale.
  void decide(Extent groups = {0, 0}, bool staysNative = false);

  std::vector<Attachment> attachments;  ///< for the caller to fill in
  std::vector<Draw> draws;
  // One for each draw, and at least one.
  std::vector<Pass> passes;
  std::span<const Decision> decisions;

private:
  template <class Visit>
  void forEachDescriptor(const BindPoint& point, const Use& use, Visit visit);
  void listTextures(const BindPoint& point);

  Objects& objects_;
  Converter& converter_;
  std::vector<BoundTexture> textures_;
  std::vector<BoundArray> arrays_;
};

}  // namespace renderscale::layer
