#include "passes/findings/scaling.hpp"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "ir/repeats.hpp"
#include "passes/phases/mirrors.hpp"

namespace renderscale::passes {
namespace {

// A store that several textures reach is written once for each.
constexpr ptrdiff_t kMaxSharedTargets = 32;

// TileOffsetQCOM, TileDimensionQCOM and TileApronSizeQCOM.
constexpr std::array kTileBuiltIns{BuiltIn{4492}, BuiltIn{4493}, BuiltIn{4494}};

bool readsTiles(const Shader& shader) {
  return std::ranges::any_of(kTileBuiltIns, [&](BuiltIn builtIn) { return shader.decorations.mentions(builtIn); });
}

class Chooser {
public:
  Chooser(const Shader& shader, const Images& images, const Grid& grid, const Coordinates& coordinates,
          const SideEffects& effects)
      : shader_(shader),
        images_(images),
        grid_(grid),
        coordinates_(coordinates),
        effects_(effects),
        stores_(images.uses.pool()) {
    for (const uint32_t index : llvm::seq(0U, images.uses.size())) {
      if (isScalableStore(shader, images.uses[index])) stores_.push(index);
    }
  }

  [[nodiscard]] Scaling choose() const {
    Scaling scaling{.storesAtOwnPosition = storesAtOwnPosition()};
    if (shader_.stages.has(Stage::Fragment)) scaling.passReason = whyFragmentsStayNative();
    if (shader_.stages.has(Stage::Compute)) {
      const auto [dispatch, reason] = chooseDispatch();
      scaling.dispatch = dispatch;
      scaling.dispatchReason = reason;
      if (dispatch == Dispatch::Native) scaling.storeReason = Reason::NativePass;
      if (dispatch != Dispatch::Native) scaling.onlyTarget = onlyTarget();
    } else if (!shader_.stages.has(Stage::Fragment)) {
      scaling.storeReason = Reason::StoreWithoutPixels;
    } else if (scaling.passReason) {
      scaling.storeReason = scaling.passReason == Reason::ScatteredStore ? Reason::ScatteredStore : Reason::NativePass;
    }
    if (shader_.wants(Feature::PointSize) && shader_.options.primitives.has(Primitive::Points) &&
        isCaptured(shader_, BuiltIn::PointSize)) {
      scaling.passReason = Reason::CapturedPointSize;
    }
    if (images_.hasUnknownImage) scaling.passReason = Reason::UnknownImage;
    return scaling;
  }

private:
  static bool isWritten(const Descriptor& descriptor) { return descriptor.usage.has(Usage::Write); }

  [[nodiscard]] bool storesAtOwnPosition() const {
    return std::ranges::all_of(stores_, [&](uint32_t store) { return coordinates_.isOwnPosition(store); });
  }

  [[nodiscard]] bool storesFollowFragment() const {
    return std::ranges::all_of(stores_, [&](uint32_t store) {
      const Position position = coordinates_.position[store];
      return mirrorOf(coordinates_, position[0], 0) && mirrorOf(coordinates_, position[1], 1);
    });
  }

  [[nodiscard]] std::optional<uint32_t> onlyTarget() const {
    const Origins first = images_.uses[stores_[0]].origins;
    const bool isOnly = std::ranges::all_of(stores_, [&](uint32_t store) {
      return images_.uses[store].origins.descriptor == first.descriptor && images_.uses[store].instruction.level() == 0;
    });
    if (!isOnly || !first.isOne() || isArray(pointeeOf(shader_.module, images_.descriptors[first.descriptor].variable)))
      return std::nullopt;
    return first.descriptor;
  }

  /// The written images of a pass share one scale, so one that can't be scaled keeps all of them native.
  [[nodiscard]] std::optional<Reason> whyImagesStayNative() const {
    for (const Descriptor& descriptor : images_.descriptors) {
      if (descriptor.usage.has(Usage::Atomic)) return Reason::ImageAtomics;
      if (!isWritten(descriptor)) continue;
      if (descriptor.reason) return Reason::NativeImage;
      // A store moves into a function of its own, which can index only one level of an array.
      const Instruction type = pointeeOf(shader_.module, descriptor.variable);
      if (isArray(type) && isArray(as::SequenceType(type).element())) return Reason::NativeImage;
    }
    const bool shared =
        std::ranges::any_of(stores_, [&](uint32_t store) { return !images_.uses[store].origins.isOne(); });
    if (!shared) return std::nullopt;
    const auto isExempt = [](const Descriptor& descriptor) { return isWritten(descriptor) && descriptor.exempt; };
    if (std::ranges::any_of(images_.descriptors, isExempt)) return Reason::SwitchedOff;
    if (std::ranges::count_if(images_.descriptors, isWritten) > kMaxSharedTargets) return Reason::SeveralImages;
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> whyFragmentsStayNative() const {
    if (const auto reason = whyImagesStayNative()) return reason;
    // With integer pixel centres, gl_FragCoord could name the right texel or keep the host's detail, but not both.
    if (shader_.decorations.mentions(spv::BuiltIn::FragCoord) &&
        shader_.anyEntryHas(spv::ExecutionMode::PixelCenterInteger))
      return Reason::WholePixelCentres;
    if (readsTiles(shader_)) return Reason::TilePosition;
    if (grid_.takesSteppedDerivative && shader_.wants(Feature::FragCoord) && shader_.wants(Feature::Derivative))
      return Reason::SteppedDerivative;
    if (const auto reason = whyNotRepeated(shader_, effects_)) return reason;
    // A primitive may cover only part of a native pixel, or below scale 1 none of it, so a scattered store could miss
    // texels.
    return storesFollowFragment() ? std::nullopt : std::optional(Reason::ScatteredStore);
  }

  [[nodiscard]] std::optional<Reason> whyKernelStaysNative() const {
    const auto stores = [](const ImageUse& use) { return use.is(ImageAction::Write); };
    const auto storesFlat = [&](const ImageUse& use) { return stores(use) && use.isFlat(); };
    if (std::ranges::none_of(images_.uses, storesFlat)) return Reason::NoImageStore;
    if (images_.hasUnknownImage) return Reason::UnknownImage;
    if (const auto reason = whyImagesStayNative()) return reason;
    if (!shader_.wants(Feature::Dispatch) || std::ranges::count_if(images_.uses, stores) != stores_.size()) {
      return Reason::SwitchedOff;
    }
    if (shader_.stages.hasAny({Stage::Fragment, Stage::Mesh})) return Reason::SeveralEntryPoints;
    if (readsTiles(shader_)) return Reason::TilePosition;
    const auto escapes = [](const Descriptor& descriptor) { return descriptor.reason == Reason::UnknownInstruction; };
    if (std::ranges::any_of(images_.descriptors, escapes)) return Reason::UnknownInstruction;
    return whyNotOnce(shader_, effects_);
  }

  [[nodiscard]] std::optional<Reason> whyReplicated() const {
    if (shader_.entries.size() != 1) return Reason::SeveralEntryPoints;
    if (!effects_.bufferWrites.empty()) return Reason::BufferWrite;
    if (cooperates(shader_)) return Reason::Cooperation;
    if (!storesAtOwnPosition()) return Reason::ComputedPosition;
    // A scaled group would hold parts of several native groups.
    if (coordinates_.kernel.needsUniformGroups) return Reason::GroupDescriptor;
    // Images of different sizes round their scales differently, so one grid of host texels may not cover them all.
    const auto isWrittenArray = [](const Descriptor& descriptor) {
      return isWritten(descriptor) && descriptor.count != 1;
    };
    const bool several = std::ranges::count_if(images_.descriptors, isWritten) > 1 ||
                         (stores_.size() > 1 && std::ranges::any_of(images_.descriptors, isWrittenArray));
    return several ? std::optional(Reason::SeveralImages) : std::nullopt;
  }

  /// Whether a use may be at several places in one invocation.
  [[nodiscard]] bool mayMove(uint32_t use) const {
    const Flow& flow = coordinates_.flow;
    return !coordinates_.isOwnPosition(use) && std::ranges::any_of(coordinates_.position[use], [&](NodeId lane) {
      return mayRepeat(shader_.module, shader_.writes, flow[flow.origin(lane)].point);
    });
  }

  /// At a fractional scale, a copy that has no host texel of its own reads another copy's. That is harmless only if the
  /// value can end up nowhere but in that same texel, which this copy doesn't store to.
  [[nodiscard]] bool copiesWouldRace() const {
    Set<Binding> written(images_.uses.pool());
    for (const Descriptor& descriptor : images_.descriptors) {
      if (isWritten(descriptor)) written.add(descriptor.binding);
    }
    const auto readsWritten = [&](const Descriptor& descriptor) {
      return descriptor.usage.has(Usage::Read) && written.has(descriptor.binding);
    };
    if (std::ranges::none_of(images_.descriptors, readsWritten)) return false;
    if (cooperates(shader_) || mayMove(stores_[0])) return true;
    return llvm::any_of(llvm::seq(0U, images_.uses.size()), [&](uint32_t index) {
      const ImageUse& use = images_.uses[index];
      if (!use.is(ImageAction::Read) && !use.is(ImageAction::Write)) return false;
      if (use.is(ImageAction::Read) && use.origins.isOne() &&
          !readsWritten(images_.descriptors[use.origins.descriptor])) {
        return false;
      }
      return coordinates_.keyOf(index) != coordinates_.keyOf(stores_[0]);
    });
  }

  [[nodiscard]] std::pair<Dispatch, Reason> chooseDispatch() const {
    if (const auto reason = whyKernelStaysNative()) return {Dispatch::Native, *reason};
    const auto reason = whyReplicated();
    if (!reason) return {Dispatch::Scaled, Reason::OwnPosition};
    return copiesWouldRace() ? std::pair(Dispatch::Native, Reason::ImageUpdate)
                             : std::pair(Dispatch::Replicated, *reason);
  }

  const Shader& shader_;
  const Images& images_;
  const Grid& grid_;
  const Coordinates& coordinates_;
  const SideEffects& effects_;
  Vector<uint32_t> stores_;
};

}  // namespace

Scaling chooseScaling(const Shader& shader, const Images& images, const Grid& grid, const Coordinates& coordinates,
                      const SideEffects& effects) {
  return Chooser(shader, images, grid, coordinates, effects).choose();
}

}  // namespace renderscale::passes
