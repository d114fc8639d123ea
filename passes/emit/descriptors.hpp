// Which descriptor an image value came from, at run time.
#pragma once

#include "ir/companions.hpp"
#include "passes/analysis/textures.hpp"

namespace renderscale::passes {

class Descriptors final : public Companions {
public:
  Descriptors(const Textures& textures, Builder& builder) : Companions(textures.flow, builder), textures_(textures) {}

  Value slot(const ImageUse& use) { return of(use.source, kSlot); }
  /// An index into Textures::descriptors.
  Value texture(const ImageUse& use) { return of(use.source, kTexture); }
  Value element(const ImageUse& use) { return of(use.source, kElement); }

private:
  enum : Field { kSlot, kTexture, kElement };

  [[nodiscard]] Description describe(Field field) const override;
  Value shortcut(NodeId node, Field field) override;
  Value compute(NodeId operation, Field field) override;

  const Textures& textures_;
};

}  // namespace renderscale::passes
