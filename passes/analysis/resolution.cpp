#include "passes/analysis/resolution.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include "ir/repeats.hpp"

namespace renderscale::passes {
namespace {

// A store that several textures reach is written once for each.
constexpr ptrdiff_t kMaxSharedTargets = 32;

bool hasWholeCentres(const Shader& shader) {
  return llvm::any_of(shader.entries,
                      [&](EntryPoint entry) { return !!shader.modeOf(entry, spv::ExecutionMode::PixelCenterInteger); });
}

class Chooser {
public:
  Chooser(const Shader& shader, const Textures& textures, const Coordinates& coordinates, const SideEffects& effects)
      : shader_(shader),
        textures_(textures),
        coordinates_(coordinates),
        effects_(effects),
        stores_(textures.uses.pool()) {
    for (const uint32_t index : llvm::seq(0U, textures.uses.size())) {
      if (isScalableStore(shader, textures.uses[index])) stores_.push(index);
    }
  }

  [[nodiscard]] Resolution choose() const {
    Resolution resolution;
    if (shader_.stages.has(Stage::Fragment)) resolution.passReason = whyFragmentsStayNative();
    if (shader_.stages.has(Stage::Compute)) {
      const auto [dispatch, reason] = chooseDispatch();
      resolution.dispatch = dispatch;
      resolution.dispatchReason = reason;
      if (dispatch == Dispatch::Native) resolution.storeReason = Reason::NativePass;
    } else if (!shader_.stages.has(Stage::Fragment)) {
      resolution.storeReason = Reason::StoreWithoutPixels;
    } else if (resolution.passReason) {
      resolution.storeReason =
          resolution.passReason == Reason::ScatteredStore ? Reason::ScatteredStore : Reason::NativePass;
    }
    if (textures_.hasUnknownImage) resolution.passReason = Reason::UnknownImage;
    return resolution;
  }

private:
  static bool isWritten(const Descriptor& descriptor) { return descriptor.usage.has(Usage::Write); }

  [[nodiscard]] bool storesAtOwnPosition() const {
    return llvm::all_of(stores_, [&](uint32_t store) { return coordinates_.isOwnPosition(store); });
  }

  /// The written images of a pass share one scale, so one that can't grow holds back all.
  [[nodiscard]] std::optional<Reason> whyImagesStayNative() const {
    for (const Descriptor& descriptor : textures_.descriptors) {
      if (descriptor.usage.has(Usage::Atomic)) return Reason::ImageAtomics;
      if (!isWritten(descriptor)) continue;
      if (descriptor.reason) return Reason::NativeImage;
      // A store is written again in a function of its own, which indexes the descriptor just once.
      const Instruction type = pointeeOf(shader_.module, descriptor.variable);
      if (isArray(type) && isArray(type.operand(2))) return Reason::NativeImage;
    }
    const bool shared = llvm::any_of(stores_, [&](uint32_t store) { return !textures_.uses[store].origins.isOne(); });
    if (!shared) return std::nullopt;
    const auto isExempt = [](const Descriptor& descriptor) { return isWritten(descriptor) && descriptor.exempt; };
    if (llvm::any_of(textures_.descriptors, isExempt)) return Reason::SwitchedOff;
    if (llvm::count_if(textures_.descriptors, isWritten) > kMaxSharedTargets) return Reason::SeveralImages;
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> whyFragmentsStayNative() const {
    if (const auto reason = whyImagesStayNative()) return reason;
    // Whole there, gl_FragCoord could name the right texel or keep the host's detail, but not both.
    if (shader_.decorations.mentions(spv::BuiltIn::FragCoord) && hasWholeCentres(shader_))
      return Reason::WholePixelCentres;
    if (effects_.hasAtomics) return Reason::Atomics;
    if (!effects_.bufferWrites.empty()) return Reason::BufferWrite;
    if (effects_.hasUnknown) return Reason::UnknownInstruction;
    // A primitive may cover only part of a native pixel, or below scale 1 none of it.
    return storesAtOwnPosition() ? std::nullopt : std::optional(Reason::ScatteredStore);
  }

  [[nodiscard]] std::optional<Reason> whyKernelStaysNative() const {
    const auto stores = [](const ImageUse& use) { return use.is(ImageAction::Write); };
    const auto storesFlat = [&](const ImageUse& use) { return stores(use) && use.isFlat(); };
    if (llvm::none_of(textures_.uses, storesFlat)) return Reason::NoImageStore;
    if (textures_.hasUnknownImage) return Reason::UnknownImage;
    if (const auto reason = whyImagesStayNative()) return reason;
    if (!shader_.wants(Feature::Dispatch) || llvm::count_if(textures_.uses, stores) != stores_.size()) {
      return Reason::SwitchedOff;
    }
    if (shader_.stages.hasAny({Stage::Fragment, Stage::Mesh})) return Reason::SeveralEntryPoints;
    const auto escapes = [](const Descriptor& descriptor) { return descriptor.reason == Reason::UnknownInstruction; };
    if (llvm::any_of(textures_.descriptors, escapes)) return Reason::UnknownInstruction;
    return whyNotOnce(shader_, effects_);
  }

  [[nodiscard]] std::optional<Reason> whyReplicated() const {
    if (shader_.entries.size() != 1) return Reason::SeveralEntryPoints;
    if (!effects_.bufferWrites.empty()) return Reason::BufferWrite;
    if (cooperates(shader_)) return Reason::Cooperation;
    if (!storesAtOwnPosition()) return Reason::ComputedPosition;
    // Images of different sizes round their scales differently, so one grid of host texels may not cover them all.
    const auto isWrittenArray = [](const Descriptor& descriptor) {
      return isWritten(descriptor) && descriptor.count != 1;
    };
    const bool several = llvm::count_if(textures_.descriptors, isWritten) > 1 ||
                         (stores_.size() > 1 && llvm::any_of(textures_.descriptors, isWrittenArray));
    return several ? std::optional(Reason::SeveralImages) : std::nullopt;
  }

  /// Whether a use may be at several places in one invocation.
  [[nodiscard]] bool mayMove(uint32_t use) const {
    const Flow& flow = coordinates_.flow;
    return !coordinates_.isOwnPosition(use) && llvm::any_of(coordinates_.position[use], [&](NodeId lane) {
      return mayRepeat(shader_.module, shader_.writes, flow[flow.origin(lane)].point);
    });
  }

  /// At fractional scales a copy without a texel of its own reads another copy's. That is harmless only if what it
  /// read can end nowhere but in that same texel, which it does not store.
  [[nodiscard]] bool copiesWouldRace() const {
    Map written(textures_.uses.pool());
    for (const Descriptor& descriptor : textures_.descriptors) {
      if (isWritten(descriptor)) written[keyOf(descriptor.binding)] = 1;
    }
    const auto readsWritten = [&](const Descriptor& descriptor) {
      return descriptor.usage.has(Usage::Read) && written.find(keyOf(descriptor.binding));
    };
    if (llvm::none_of(textures_.descriptors, readsWritten)) return false;
    if (cooperates(shader_) || mayMove(stores_[0])) return true;
    return llvm::any_of(llvm::seq(0U, textures_.uses.size()), [&](uint32_t index) {
      const ImageUse& use = textures_.uses[index];
      if (!use.is(ImageAction::Read) && !use.is(ImageAction::Write)) return false;
      if (use.is(ImageAction::Read) && use.origins.isOne() &&
          !readsWritten(textures_.descriptors[use.origins.texture])) {
        return false;
      }
      return coordinates_.identityOf(index) != coordinates_.identityOf(stores_[0]);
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
  const Textures& textures_;
  const Coordinates& coordinates_;
  const SideEffects& effects_;
  Vector<uint32_t> stores_;
};

}  // namespace

Resolution chooseResolution(const Shader& shader, const Textures& textures, const Coordinates& coordinates,
                            const SideEffects& effects) {
  return Chooser(shader, textures, coordinates, effects).choose();
}

}  // namespace renderscale::passes
