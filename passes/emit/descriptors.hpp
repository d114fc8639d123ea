// Writes code that tells at run time which descriptor an image value came from.
#pragma once

#include "ir/companions.hpp"
#include "passes/table/layout.hpp"

namespace renderscale::passes {

class Descriptors final : public Companions {
public:
  Descriptors(const Images& images, const TableLayout& layout, Builder& builder)
      : Companions(images.flow, builder), images_(images), layout_(layout) {}

  Value slot(const ImageUse& use) { return fieldOf(use, kSlot); }
  /// An index into Images::descriptors.
  Value descriptor(const ImageUse& use) { return fieldOf(use, kDescriptor); }
  Value element(const ImageUse& use) { return fieldOf(use, kElement); }

private:
  enum : Field { kSlot, kDescriptor, kElement };

  Value fieldOf(const ImageUse& use, Field field);
  Value ofVariable(uint32_t descriptor, Field field);
  [[nodiscard]] Description describe(Field field) const override;
  Value shortcut(NodeId node, Field field) override;
  Value compute(NodeId operation, Field field) override;

  const Images& images_;
  const TableLayout& layout_;
};

}  // namespace renderscale::passes
