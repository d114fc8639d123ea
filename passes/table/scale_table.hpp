// Declares the scale table and reads its entries.
#pragma once

#include "ir/arithmetic.hpp"
#include "passes/table/layout.hpp"

namespace renderscale::passes {

inline constexpr std::string_view kTableTypeName = "RenderScaleTable";
inline constexpr std::string_view kEntryFunctionName = "rs_entry";

/// The slot of a texture that has none. It stays negative when an array index is added.
inline constexpr int32_t kNoSlot = -(1 << 30);

class ScaleTable {
public:
  /// `someLackSlots` says that an instruction may get kNoSlot.
  ScaleTable(Builder& builder, const TableLayout& layout, bool someLackSlots);

  /// (host / native, native), as a vec4.
  Value entry(Value slot);
  /// The same for a fixed slot, read once in each function.
  Value entry(uint32_t slot);
  /// The xy of that entry.
  Value scale(uint32_t slot);
  /// The render target's.
  Value target() { return entry(0U); }
  Value targetScale() { return scale(0); }

private:
  void declareBlock(const TableLayout& layout);
  void growBlock(const TableLayout& layout, as::StructType block);
  Value load(Value slot);
  void describeMember(const Table& table, Id block, Id array);

  Builder& builder_;
  Id variable_;
  uint32_t member_;
  spv::StorageClass storage_ = spv::StorageClass::Uniform;
  bool someLackSlots_;
  bool ownsBlock_;
  Map<uint32_t, Id> scaleKeys_;
};

}  // namespace renderscale::passes
